// Trains the recipe of a study or a model again, on all bars to date. The new model is no trial: it carries its source's record.
import type { Dataset } from '../contract/datasets';
import { Cancelled, hasCode, UserError } from '../contract/errors';
import type { Model } from '../contract/models';
import type { SourceKind } from '../contract/refitted';
import { formatTime } from '../contract/time';
import { columnsRead } from '../features/catalogue';
import type { Market } from '../market/bars';
import { parseTime } from '../market/clock';
import { describeRows, firstRowFrom, sliceMarket } from '../market/ranges';
import { versionsOf } from '../simulation/dataset-versions';
import { cacheDecisions } from '../simulation/decisions';
import { continuesOriginal } from '../simulation/same-prices';
import { provenanceOf } from '../simulation/sources/model';
import { createStrategy } from '../simulation/strategy';
import { buildModel } from '../training/fit';
import { readDataset } from '../workspace/datasets';
import { loadMarket, marketKey } from '../workspace/markets';
import { markInUse } from '../workspace/in-use';
import { withNewestJoins } from '../workspace/joins';
import type { ModelFile } from '../workspace/model-file';
import { freeModelName, modelNameToStore, refuseTakenModelName, saveModel } from '../workspace/models';
import { hasRun } from '../workspace/runs';
import { withCarriedVerdict } from './refit/carried-verdict';
import { differencesOf, likenessTo } from './refit/differences';
import { accountOn, plansOn, splitOf } from './refit/recipe';
import { fitEnsemble } from './refit/runs';
import { openRefitSource, type RefitSource } from './refit/source';
import type { StudyOptions } from './study/run-study';
import { planOf, type StudyInput } from './study/runs';
import { noteSignals } from './trials';

export interface RefitRequest {
  /** A study or a model. */
  source: string;
  /** Needed only where a study and an unrelated model have that name. */
  kind?: SourceKind;
  /** By default the source's own, as it is today. */
  dataset?: string;
  /** The time of the last bar to learn from, as text or in microseconds. */
  until?: string | number;
  name?: string;
  /** Replaces a model of that name. */
  force?: boolean;
}

/** Its own bars under whatever name they have now. In a workspace that lacks them, a dataset of their name stands in. */
async function ownDataset(workspace: string, { origin }: RefitSource, name: string) {
  try {
    const versions = await versionsOf(workspace, origin);
    if (await continuesOriginal(workspace, versions)) return { dataset: versions.current, isGuess: false };
    throw new UserError('refit-bars-replaced', { dataset: versions.current.name, name });
  } catch (error) {
    if (!hasCode(error, 'training-bars-missing')) throw error;
    return { dataset: await readDataset(workspace, origin.dataset.name), isGuess: true };
  }
}

async function openBars(workspace: string, source: RefitSource, request: RefitRequest) {
  const { dataset: stored, isGuess }: { dataset: Dataset; isGuess: boolean } =
    request.dataset === undefined
      ? await ownDataset(workspace, source, request.source)
      : { dataset: await readDataset(workspace, request.dataset), isGuess: false };
  const columns = columnsRead(source.recipe.candidates.flatMap(({ features }) => features));
  const dataset = await withNewestJoins(workspace, stored, columns, source.record.madeOn.joins);
  await markInUse(workspace, request.source, dataset);
  const market = await loadMarket(workspace, dataset);
  const likeness = await likenessTo(workspace, source.record, dataset, market, columns);
  if (isGuess && likeness.isOtherMarket)
    throw new UserError('refit-bars-replaced', { dataset: dataset.name, name: request.source });
  return { dataset, market, likeness };
}

/** On daily bars, a date is a trading date. */
function barsUntil({ bars: { time }, dateShift = 0 }: Market, until?: string | number): number {
  if (until === undefined) return time.length;
  const last = typeof until === 'number' ? until : parseTime(until) - (until.includes(':') ? 0 : dateShift);
  return firstRowFrom(time, last + 1);
}

function nameOrRefuse(workspace: string, wanted: string, force = false): string {
  const name = modelNameToStore(workspace, wanted);
  if (hasRun(workspace, name)) throw new UserError('model-name-in-use', { name });
  if (!force) refuseTakenModelName(workspace, name);
  return name;
}

/** The model alone, which is not stored. */
export async function trainRefit(
  workspace: string,
  source: RefitSource,
  request: RefitRequest,
  options: StudyOptions,
): Promise<ModelFile> {
  const { recipe, record } = source;
  const { dataset, market: whole, likeness } = await openBars(workspace, source, request);
  const tested = { recipe, record, isOtherMarket: likeness.isOtherMarket };

  const bars = barsUntil(whole, request.until);
  const [split, isCut] = [splitOf(recipe, bars), bars < whole.bars.time.length];
  const plans = plansOn(dataset, split, tested, isCut);
  const market = isCut ? sliceMarket(whole, { start: 0, end: bars }) : whole;
  const train = describeRows(market, split.train);
  const design = {
    dataset: { ...dataset, key: marketKey(dataset) },
    accounting: accountOn(dataset, recipe.candidates[0], tested).accounting,
    folds: [{ train, validation: { ...train, ...split.validation }, test: { ...train, ...split.test } }],
    ...{ window: 'anchored' as const, seeds: recipe.seeds, candidates: recipe.candidates, axes: [] },
  };
  const input: StudyInput = { workspace, name: request.source, design, plans: [plans], dataset, market };
  const { chosen, fitted } = await fitEnsemble(input, options);

  options.report({ stage: 'Saving the model', fraction: null });
  const fittedPlan = planOf(input, { fold: 0, candidate: chosen, seed: 0 });
  const { accounting, settings } = accountOn(
    dataset,
    { ...recipe.candidates[chosen], settings: fittedPlan.settings },
    tested,
  );
  // A model's ranges adjoin, so the gap counts as seen, with the range before it.
  const plan = {
    ...fittedPlan,
    accounting,
    settings,
    split: { ...split, train: { ...split.train, end: split.validation.start } },
  };
  const { model, decisions } = await buildModel(plan, dataset, market, fitted);
  const { info } = model;
  // Bars before a rolling window are no test either: the recipe was chosen with them in sight.
  info.seen.from = formatTime(Math.min(parseTime(record.from), parseTime(info.seen.from)));
  const differences = differencesOf(tested, { dataset, accounting, bars: bars - split.train.start }, likeness);
  info.refitted = { ...tested, chosen, differences };
  // The record says nothing of what other costs or other bars will make.
  info.expectation = (differences.length === 0 && record.expectation) || undefined;
  // These are figures of bars that it has now learned from.
  delete info.published;
  delete info.refit;

  const strategy = createStrategy(model, dataset);
  await noteSignals(workspace, { market, accounting, positions: decisions.positions, ...provenanceOf(info, strategy) });
  if (!isCut) await cacheDecisions(workspace, strategy, decisions);
  if (options.signal.aborted) throw new Cancelled();
  return model;
}

/** Stores the model and returns its info, with its carried verdict. A stop saves nothing. */
export async function refit(workspace: string, request: RefitRequest, options: StudyOptions): Promise<Model> {
  const wanted = request.name === undefined ? undefined : nameOrRefuse(workspace, request.name, request.force);
  options.report({ stage: 'Reading bars', fraction: null });
  const source = await openRefitSource(workspace, request.source, request.kind);
  const model = await trainRefit(workspace, source, request, options);
  const name = wanted ?? freeModelName(workspace, source.record.name, '-refit');
  return withCarriedVerdict(
    workspace,
    await saveModel(workspace, name, model, wanted && request.force ? 'replace' : 'rename'),
  );
}
