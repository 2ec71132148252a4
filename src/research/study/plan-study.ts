// A request for a study, resolved and checked before any run.
import { datasetWarnings } from '../../contract/dataset-warnings';
import type { Dataset } from '../../contract/datasets';
import { UserError } from '../../contract/errors';
import { madeOnOf } from '../../contract/made-on';
import type { Input } from '../../contract/operations';
import { catalogue, checkSettings } from '../../agents/registry';
import type { StudyDesign } from '../../contract/studies';
import { describeRows } from '../../market/ranges';
import { pickedInputs, refuseScanned } from '../scan/picked';
import { sharesFrom, walkForward } from './folds';
import { candidatesOf, FIXED_BY_STUDY } from './search';
import { readDataset } from '../../workspace/datasets';
import { loadMarket, marketKey } from '../../workspace/markets';
import { basketWarnings } from '../../simulation/cost-warnings';
import { type Resolved, resolveSettings, withTrials } from '../../simulation/resolve';
import { columnsRead } from '../../features/catalogue';
import { scopeOf, settleFormula } from '../../features/formula/compile';
import { givenFeatures, type Plan, planRun, readBy, withAddedFeatures } from '../../training/plan';
import { hashOf } from '../../workspace/hash';
import { joinsKey, withJoins } from '../../workspace/joins';
import type { Store } from '../../workspace/store';
import { rowsOf, type StudyInput } from './runs';

const MOST_RUNS = 10_000;
const SIZING_OF_PRESETS = ['allocation', 'volTarget'];

/** The other settings lay a study out, or judge it. */
const shapesRuns = (key: string): boolean =>
  !['study', 'verdict'].includes(catalogue.setting(key).group) && !FIXED_BY_STUDY.includes(key);

/** Equal keys mean the same runs, whatever the dataset is called now. */
export function keyOfPlans({ dataset, seeds, madeOn }: StudyDesign, plans: Plan[][]): string {
  const essence = plans.flat().map((plan) => {
    const { preset, agent, features, split, accounting } = plan;
    const settings = Object.entries(readBy(plan, plan.settings)).filter(([key]) => shapesRuns(key));
    const { currency, daysPerYear, assumed, quotes, funding, lot } = accounting;
    return [preset, agent, features, split, settings.sort(), currency, daysPerYear, assumed, quotes, funding, lot];
  });
  return hashOf([dataset.key, seeds, essence, ...(madeOn ? joinsKey(madeOn) : [])]);
}

/** @param columns those that were chosen, once that is known */
export const warningsOf = (
  { dataset, plans, design }: Pick<StudyInput, 'dataset' | 'plans' | 'design'>,
  columns = columnsRead(plans[0].flatMap(({ features }) => features)),
) => [
  ...datasetWarnings(dataset, columns),
  ...basketWarnings(design.accounting, dataset.simulated),
  ...(design.trainingNotes ?? []),
];

export async function settleAgainst(workspace: Store, typed: string[], dataset: Dataset): Promise<string[]> {
  const scope = scopeOf(await withJoins(workspace, dataset, typed));
  return [...new Set(typed.map((formula) => settleFormula(formula, scope)))];
}

/** Refuses a rival that a scan found on the study's test bars and, in a study that is new, such an input. */
export function refuseHindsight(
  { workspace, design, dataset, market, plans }: Omit<StudyInput, 'name'>,
  against: string[] = [],
  isNew = true,
): Promise<void> {
  const inputs = isNew ? plans[0].flatMap((plan) => pickedInputs(plan, dataset)) : [];
  const begins = market.bars.time[design.folds[0].test.start];
  return refuseScanned(workspace, dataset, [...inputs, ...against], begins, 'testFrom');
}

export async function planStudy<Where extends Store>(
  workspace: Where,
  request: Input<'planStudy'>,
): Promise<Omit<StudyInput<Where>, 'name'> & { resolved: Resolved }> {
  const stored = await readDataset(workspace, request.dataset);
  await settleAgainst(workspace, request.against ?? [], stored);
  const given = withTrials(request);
  const { preset = catalogue.presetFor(given, stored), vary } = request;
  // A preset may say how its positions are sized. The study has one account, whichever presets it searches.
  const sizing = Object.entries(catalogue.preset(preset).settings).filter(([key]) => SIZING_OF_PRESETS.includes(key));
  const layers = { given, preset: Object.fromEntries(sizing), instrument: stored.instrument, dataset: stored };
  const resolved = resolveSettings(layers);
  const { settings, sources, accounting } = resolved;
  if (sources.split === 'given') throw new UserError('not-for-study', { key: 'split' });
  if (settings.tensorboard) throw new UserError('not-for-study', { key: 'tensorboard' });

  const common = Object.fromEntries(Object.entries(checkSettings(given)).filter(([key]) => shapesRuns(key)));
  const { axes, candidates: searched } = candidatesOf(preset, common, vary, settings);
  const candidates = searched.map((one) => ({ ...one, settings: withAddedFeatures(one, request.feature, stored) }));
  const dataset = await withJoins(workspace, stored, [...new Set(candidates.flatMap(givenFeatures))]);
  const market = await loadMarket(workspace, dataset);
  const { name, hash, importedAt, simulated } = dataset;
  const design: StudyDesign = {
    dataset: { name, hash, importedAt, key: marketKey(dataset), simulated },
    madeOn: madeOnOf(dataset),
    accounting,
    window: settings.window,
    folds: walkForward(dataset.bars, { ...settings, ...sharesFrom(market, resolved) }).map(
      ({ train, validation, test }) => ({
        train: describeRows(market, train),
        validation: describeRows(market, validation),
        test: describeRows(market, test),
      }),
    ),
    seeds: Array.from({ length: settings.seeds }, (_, index) => (settings.seed + index) % 2 ** 32),
    candidates,
    axes,
  };

  const runs = design.folds.length * design.candidates.length * design.seeds.length;
  if (runs > MOST_RUNS) throw new UserError('too-many-runs', { runs, most: MOST_RUNS });
  // The runs of one fold and candidate differ only in their seeds.
  // Left unnamed, a run's plan comes to the same preset, and says why.
  const isChosen = preset !== (request.preset ?? catalogue.presetFor({}, stored)) && !axes.includes('preset');
  const recipes = isChosen ? candidates.map(({ settings }) => ({ settings })) : candidates;
  const plans = design.folds.map((fold) =>
    recipes.map((recipe) => planRun(recipe, dataset, market.bars.time, null, rowsOf(fold, 0))),
  );
  const notes = new Map(plans[0].flatMap((plan) => plan.trainingNotes ?? []).map((note) => [hashOf(note), note]));
  if (notes.size > 0) design.trainingNotes = [...notes.values()];
  return { workspace, design, plans, dataset, market, resolved };
}
