// From a recipe to its bars and its plan, for a run in a workspace and for one in memory.
import type { Dataset } from '../contract/datasets';
import type { Input } from '../contract/operations';
import { withJoinsOf } from '../simulation/strategy';
import { givenFeatures, type Parent, planRun, withAddedFeatures } from '../training/plan';
import { loadMarket } from '../workspace/markets';
import { withJoins } from '../workspace/joins';
import type { Store } from '../workspace/store';
import { pickedInputs, refuseScanned } from './scan/picked';

/** @param isOwn the dataset is the parent's own, however it was renamed and extended, so the parent takes its name of today */
export async function planTraining(
  store: Store,
  stored: Dataset,
  recipe: Pick<Input<'planTraining'>, 'preset' | 'settings' | 'feature'>,
  from: Parent | null,
  isOwn: boolean,
) {
  const parent =
    from && isOwn ? { ...from, info: { ...from.info, dataset: { ...from.info.dataset, name: stored.name } } } : from;
  const settings = withAddedFeatures(recipe, recipe.feature, stored, parent);
  const dataset = await (parent
    ? withJoinsOf(store, stored, parent.info)
    : withJoins(store, stored, givenFeatures({ settings })));
  const market = await loadMarket(store, dataset);
  const plan = planRun({ ...recipe, settings }, dataset, market.bars.time, parent);
  // Whatever follows validation counts as unseen, in a later backtest too.
  const unseenFrom = market.bars.time[plan.split.validation.end] ?? Infinity;
  await refuseScanned(store, dataset, pickedInputs(plan, dataset), unseenFrom, 'split');
  return { dataset, market, parent, plan };
}
