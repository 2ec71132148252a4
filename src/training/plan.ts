// A request to train, resolved and checked before any work is done.
import type { Agent } from '../agents/agent';
import { agentFor, agentOf, catalogue, checkSettings } from '../agents/registry';
import type { Dataset } from '../contract/datasets';
import { UserError } from '../contract/errors';
import type { Design } from '../contract/members';
import type { Text } from '../contract/messages';
import type { ModelInfo } from '../contract/models';
import type { Input } from '../contract/operations';
import { itemsOf } from '../contract/setting-fields';
import { COMMON_SETTINGS, type SettingKey, type Settings } from '../contract/settings';
import { formatTime } from '../contract/time';
import { featureNames, formulaAsItem, orderFlowNames, streamOf } from '../features/catalogue';
import { scopeOf } from '../features/formula/compile';
import { parseFormula } from '../features/formula/parse';
import { inOwnUnits } from '../features/pooled';
import { checkFeatures } from '../features/table';
import { parseTime } from '../market/clock';
import { splitRows } from '../market/ranges';
import { dateShiftOn } from '../market/trading-dates';
import { spanOn } from '../simulation/in-sample';
import { type Resolved, resolveSettings } from '../simulation/resolve';
import type { Split } from '../simulation/split';
import type { ModelFile } from '../workspace/model-file';
import { furtherSplit } from './further-split';
import { dataSizeOf, runsThatFit } from './memory';
import { trainingNotes } from './training-notes';

const FEWEST_TRAINING_BARS = 100;
export const fewestTrainingBars = ({ depth }: Settings): number => FEWEST_TRAINING_BARS + depth - 1;

/** With its bars, all that a run depends on. It is plain JSON, which checkpoints and studies store. */
export interface Plan extends Resolved {
  preset: string;
  /** So that the plan outlives a change to its preset. */
  agent: string;
  features: string[];
  split: Split;
  threads: number;
  /** What a model that is trained further brings with it. */
  lineage: Pick<ModelInfo, 'ancestors' | 'seen'> | null;
  trainingNotes?: Text[];
}

/** A model to train further. */
export type Parent = ModelFile & { info: { name: string } };

/** Only what belongs to the settings that a plan's agent reads. */
export function readBy<Value>(plan: Plan, bySetting: Record<SettingKey, Value>): Record<SettingKey, Value> {
  return Object.fromEntries(catalogue.keysOf(agentFor(plan)).map((key) => [key, bySetting[key]]));
}

export const isRepeatable = (plan: Plan): boolean => agentFor(plan).isRepeatable?.(plan.settings) ?? true;

/** @param budget how many it may have, unless its settings say */
export const threadsOf = (plan: Plan, budget: number): number =>
  Math.min(plan.threads, plan.settings.threads ?? budget);

const givenKeys = ({ sources }: Resolved): SettingKey[] => catalogue.keys.filter((key) => sources[key] === 'given');

/** @param split stands in for a parent's, which was made for its own bars */
function resolveRun(
  preset: string,
  given: Record<string, unknown>,
  dataset: Dataset,
  parent: Parent | null,
  split = COMMON_SETTINGS.split.default,
): Resolved {
  const own = catalogue.preset(preset).settings;
  const lacksOrderFlow = own.features === 'orderflow' && orderFlowNames(dataset.columns).length === 0;
  const features = lacksOrderFlow ? 'ohlcv' : catalogue.presetValue(preset, 'features');
  // One set of weights serves calm members and wild ones only if their inputs are in units of volatility.
  const inputs = dataset.members && features === 'ohlcv' ? 'scaled' : lacksOrderFlow ? features : own.features;
  const resolved = resolveSettings({
    given,
    model: parent ? { ...parent.info, settings: { ...parent.info.settings, split } } : undefined,
    preset: { ...own, features: inputs } as Partial<Settings>,
    instrument: dataset.instrument,
    dataset,
  });
  const key = givenKeys(resolved).find((key) => !catalogue.reads(preset, key));
  if (key && catalogue.setting(key).readBy === 'studies') throw new UserError('setting-for-study', { key });
  if (key) throw new UserError('setting-unused', { key, preset });
  return resolved;
}

/** A recipe's settings, with the formulas of `--feature` after the inputs that it would have had. */
export function withAddedFeatures(
  { preset, settings }: Pick<Input<'planTraining'>, 'preset' | 'settings'>,
  formulas: string[] = [],
  dataset: Dataset,
  parent: Parent | null = null,
): Record<string, unknown> {
  if (formulas.length === 0) return settings;
  // In a list, a bracket that is never closed would swallow the next formula.
  for (const formula of formulas) if (!dataset.columns.includes(formula)) parseFormula(formula);
  const { features } = resolveRun(
    parent?.info.preset ?? preset ?? catalogue.presetFor(settings, dataset),
    settings,
    dataset,
    parent,
  ).settings;
  return { ...settings, features: [features, ...formulas.map(formulaAsItem)].join(',') };
}

/** The items of a recipe's setting `features`, as far as the user gave them. No preset's reads another dataset. */
export const givenFeatures = ({ settings }: Pick<Input<'planTraining'>, 'settings'>): string[] =>
  itemsOf(checkSettings(settings).features ?? '');

function checkParent(
  { info, members }: Parent,
  dataset: Dataset,
  resolved: Resolved,
  split: Split,
  time: Float64Array,
) {
  const model = info.name;
  if (members.length > 1 || !agentFor(info).can.trainFurther) {
    throw new UserError('cannot-train-further', { model, isEnsemble: members.length > 1 });
  }
  if (info.dataset.interval !== dataset.interval) {
    throw new UserError('parent-other-interval', { model, dataset: dataset.name });
  }
  const shapesWeights = (key: SettingKey): boolean =>
    key === 'features' || (catalogue.setting(key).group === 'network' && key !== 'dropout');
  const key = givenKeys(resolved).find((key) => shapesWeights(key) && resolved.settings[key] !== info.settings[key]);
  if (key) throw new UserError('parent-keeps-setting', { key });
  // Else weights would be selected, or tested, on bars that the parent had learned from or been selected on.
  for (const [range, until] of [
    ['validation', spanOn(dataset, info, info.ranges.train).to],
    ['test', spanOn(dataset, info, info.seen).to],
  ] as const) {
    const { start, end } = split[range];
    if (start < end && time[start] < parseTime(until)) {
      throw new UserError('parent-has-seen', { model, range, begins: formatTime(time[start]), until });
    }
  }
}

/** Has the agent settle what depends on the size of the data. */
export function fitToData(draft: Omit<Plan, 'threads'>): Plan {
  const agent = agentFor(draft);
  const settings = agent.plan?.(draft.settings, draft.sources, dataSizeOf(draft)) ?? draft.settings;
  const usable = agent.training.threadsFor(settings);
  return { ...draft, settings, threads: Math.min(usable, settings.threads ?? usable) };
}

/** Format 1 named no agent, and its presets may have passed to other agents since. */
export function agentOfFormat1({ preset, settings }: Pick<Plan, 'preset' | 'settings'>): string {
  if (preset === 'rrl') return 'rrl';
  return settings.critic === 'actions' ? 'q-learning' : preset === 'default' ? 'a3c' : 'a3c-published';
}

/** The agent that trained a stored member. Its preset may have passed to another since. */
export function agentOfModel(run: Pick<Plan, 'preset' | 'settings'>, design: Design): Agent {
  const named = agentFor(run);
  return named.model.design.safeParse(design).success ? named : agentOf({ agent: agentOfFormat1(run) });
}

/** A plan as it was stored, where each setting that has been added since takes its default. */
export function restorePlan(stored: Plan): Plan {
  const defaults = Object.fromEntries(catalogue.keys.map((key) => [key, catalogue.setting(key).default]));
  return { ...stored, agent: stored.agent ?? agentOfFormat1(stored), settings: { ...defaults, ...stored.settings } };
}

export function planRun(
  request: Pick<Input<'planTraining'>, 'preset' | 'settings'>,
  dataset: Dataset,
  time: Float64Array,
  parent: Parent | null,
  /** A study's fold, in place of the `split` setting. */
  fold?: Split,
): Plan {
  const namedPreset = parent?.info.preset ?? request.preset;
  const preset = namedPreset ?? catalogue.presetFor(request.settings, dataset);
  if (parent && request.preset && request.preset !== preset) {
    throw new UserError('parent-keeps-preset', { model: parent.info.name, preset });
  }
  const isOnOwnBars = parent?.info.dataset.name === dataset.name;
  const further = isOnOwnBars && request.settings.split === undefined ? furtherSplit(parent.info, dataset, time) : null;
  const resolved = resolveRun(preset, request.settings, dataset, parent, further?.split);
  const run = { preset, ...resolved };
  const agent = parent ? agentOfModel(run, parent.members[0].design) : agentFor(run);

  if (dataset.members && agent.replicates) throw new UserError('preset-not-for-basket', { preset });
  if (dataset.members && resolved.settings.paperFee !== null)
    throw new UserError('basket-setting-refused', { key: 'paperFee' });

  const notes = trainingNotes(agent, preset, resolved, preset !== (namedPreset ?? catalogue.presetFor({}, dataset)));
  notes.push(...(further?.notes ?? []));

  const split = fold ?? splitRows(time, resolved.settings.split, dateShiftOn(time, dataset));
  const trainBars = split.train.end - split.train.start;
  const needed = fewestTrainingBars(resolved.settings);
  if (trainBars < needed) throw new UserError('training-range-short', { bars: trainBars, of: time.length, needed });
  if (parent) checkParent(parent, dataset, resolved, split, time);

  const features = parent?.info.features ??
    agent.features ?? [
      ...new Set([
        ...featureNames(resolved.settings.features, dataset.columns, scopeOf(dataset)).flatMap((name) =>
          dataset.members ? inOwnUnits(name) : name,
        ),
        ...(dataset.lowest === undefined ? (agent.needs ?? []) : []),
      ]),
    ];
  checkFeatures(features, dataset.columns, dataset.bars);
  if (dataset.lowest !== undefined && streamOf(features, dataset.columns).readsReturns)
    throw new UserError('needs-prices-above-zero', { what: 'features' });
  const lineage = parent && {
    ancestors: [{ name: parent.info.name, weightsHash: parent.info.weightsHash }, ...parent.info.ancestors],
    seen: spanOn(dataset, parent.info, parent.info.seen),
  };
  const plan = fitToData({ ...resolved, preset, agent: agent.name, features, split, lineage, trainingNotes: notes });
  runsThatFit(plan, dataset.bars);
  return plan;
}
