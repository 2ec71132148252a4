// From a stored recipe to the plans of its runs on today's bars.
import { agentFor, catalogue } from '../../agents/registry';
import type { Dataset } from '../../contract/datasets';
import { UserError } from '../../contract/errors';
import type { Recipe, Refitted } from '../../contract/refitted';
import { checkFeatures } from '../../features/table';
import { type Resolved, resolveSettings } from '../../simulation/resolve';
import type { Split } from '../../simulation/split';
import { fewestTrainingBars, fitToData, type Plan, readBy } from '../../training/plan';
import { trainingNotes } from '../../training/training-notes';
import { rangesBefore } from '../study/folds';

type Candidate = Recipe['candidates'][number];
type Draft = Omit<Plan, 'threads'>;

/** The settings that an agent fits to the number of bars, unless they are given. */
const LENGTH_KEYS = ['steps', 'epochs'];

/** As it was before its agent fitted its length to its bars. */
function withUsualLength(plan: Draft): Draft {
  const own = catalogue.preset(plan.preset).settings;
  const each = <Value>(valueOf: (key: string) => Value) =>
    Object.fromEntries(LENGTH_KEYS.map((key) => [key, valueOf(key)]));
  return {
    ...plan,
    settings: { ...plan.settings, ...each((key) => catalogue.presetValue(plan.preset, key)) },
    sources: { ...plan.sources, ...each((key) => (key in own ? 'preset' : 'default')) },
  };
}

/** A model does not record which settings were given, so a length that the defaults explain is taken as theirs. */
export function candidateOf(plan: Plan, varied: Candidate['varied'] = {}): Candidate {
  const { preset, agent, features, settings, sources } = plan;
  const usual = fitToData(withUsualLength(plan)).settings;
  const growsWithBars = LENGTH_KEYS.every((key) => sources[key] !== 'given' && usual[key] === settings[key]);
  return { preset, agent, features, settings: readBy(plan, settings), varied, growsWithBars };
}

export function splitOf({ window, gap, validationShare }: Recipe, bars: number): Split {
  const start = Math.max(0, bars - (window ?? bars));
  return { ...rangesBefore({ start, end: bars }, gap, validationShare), test: { start: bars, end: bars } };
}

/** The costs are the dataset's of today, but for those that were given for the tested market. */
function resolvedOn(dataset: Dataset, settings: Candidate['settings'], from: Tested): Resolved {
  const { accounting, dataset: tested } = from.record;
  const model = { settings, accounting, dataset: from.isOtherMarket ? tested : dataset };
  return resolveSettings({ given: {}, model, instrument: dataset.instrument, dataset });
}
type Tested = Pick<Refitted, 'recipe' | 'record' | 'isOtherMarket'>;

/** A study trades one account, whichever presets it searches, and so does its refit. */
export function accountOn(dataset: Dataset, { settings }: Candidate, from: Tested): Resolved {
  const { volTarget, portfolio } = from.record.accounting;
  return resolvedOn(
    dataset,
    { ...settings, volTarget: volTarget ?? null, ...(portfolio && { allocation: portfolio.allocation }) },
    from,
  );
}

/** @param isCut the caller chose an earlier last bar */
export function plansOn(dataset: Dataset, split: Split, from: Tested, isCut: boolean): Plan[] {
  return from.recipe.candidates.map(({ preset, agent, features, settings, growsWithBars }) => {
    const draft = { ...resolvedOn(dataset, settings, from), preset, agent, features, split, lineage: null };
    if (dataset.members && agentFor(draft).replicates) throw new UserError('preset-not-for-basket', { preset });
    const [bars, needed] = [Math.max(0, split.train.end - split.train.start), fewestTrainingBars(draft.settings)];
    if (bars < needed) throw new UserError('refit-too-few-bars', { bars, needed, isCut });
    checkFeatures(features, dataset.columns, dataset.bars);
    const plan = fitToData(growsWithBars ? withUsualLength(draft) : draft);
    return { ...plan, trainingNotes: trainingNotes(agentFor(draft), preset, draft, false) };
  });
}
