// From a plan and its bars to a model in memory.
import { agentFor } from '../agents/registry';
import { diagnose } from './diagnoses';
import { Diverged, type RunOptions, train } from './trainer';
import type { Dataset } from '../contract/datasets';
import { Cancelled } from '../contract/errors';
import { joinedFor } from '../contract/joins';
import { basisOf } from '../contract/made-on';
import type { Member } from '../contract/members';
import type { ModelInfo } from '../contract/models';
import type { RangeName, RangeResults } from '../contract/results';
import { formatTime } from '../contract/time';
import { columnsRead } from '../features/catalogue';
import { buildFeatures, type FeatureTable } from '../features/table';
import type { Market } from '../market/bars';
import { parseTime } from '../market/clock';
import { describeRows } from '../market/ranges';
import { hashWeights, type ModelFile } from '../workspace/model-file';
import { decide, type ModelDecisions } from '../simulation/decisions';
import { createStrategy, type Strategy } from '../simulation/strategy';
import { isRepeatable, type Plan, readBy } from './plan';
import { type BacktestResult, runBacktest } from '../simulation/backtest';
import { modelSeries, modelSource } from '../simulation/sources/model';
import { rangesOfSplit } from '../simulation/split';

/** A model's scaler and weights to go on from. A resumed run has its weights in its snapshot. */
export type Start = Pick<Member, 'scaler'> & Partial<Pick<Member, 'weights'>>;

type TrainingSummary = Pick<
  ModelInfo,
  'backend' | 'steps' | 'stepsPerSecond' | 'chosenStep' | 'stopped' | 'curve' | 'diagnoses' | 'published'
>;

export interface FitResult {
  /** One, or a study's seeds. */
  members: Member[];
  summary: TrainingSummary;
  features?: FeatureTable;
  /** Set if the run blew up after the checkpoint that was kept. */
  diverged?: Diverged;
}

export async function fitModel(
  plan: Plan,
  market: Market,
  start: Start | null,
  options: RunOptions,
): Promise<FitResult> {
  const { settings, split, accounting: account } = plan;
  const { training } = agentFor(plan);
  if ('fit' in training) {
    const [{ steps }, started] = [settings, performance.now()];
    const { member, ...own } = await training.fit({ settings, market, features: plan.features, ...split }, options);
    const stepsPerSecond = (1000 * steps) / (performance.now() - started);
    const summary = { ...own, steps, stepsPerSecond, chosenStep: steps, stopped: false, curve: [], diagnoses: [] };
    return { members: [member], summary };
  }

  options.report({ stage: 'Building features', fraction: null });
  const { table: features, scaler } = buildFeatures(market, plan.features, start?.scaler ?? split.train);
  const input = { settings, market, account, features, ...split, startFrom: start?.weights ?? null };
  const { kept, ending, design, backend, steps, seconds, curve, history } = await train(training, input, options);
  if (!kept) throw ending instanceof Diverged ? ending : new Cancelled();
  const run = { steps, stepsPerSecond: steps / seconds, chosenStep: kept.step, stopped: ending !== 'finished' };
  return {
    members: [{ design, scaler, weights: kept.weights }],
    summary: { backend, ...run, curve, diagnoses: diagnose(history, kept.evaluation) },
    features,
    diverged: ending instanceof Diverged ? ending : undefined,
  };
}

export function tradableModel(plan: Plan, members: Member[]): Strategy['model'] {
  const { settings, features, accounting } = plan;
  const info = { settings: readBy(plan, settings), features, accounting, weightsHash: hashWeights(members) };
  return { info, members };
}

/** The part of a backtest that a model's file keeps. */
function storedResults({ ranges }: BacktestResult): Omit<RangeResults, 'accounting'> {
  const each = <Part extends 'range' | 'metrics' | 'buyAndHold'>(part: Part) => {
    const of = (wanted: RangeName) => ranges.find(({ name }) => name === wanted)?.[part] ?? null;
    return { train: ranges[0][part], validation: of('validation'), test: of('test') };
  };
  return { ranges: each('range'), metrics: each('metrics'), buyAndHold: each('buyAndHold') };
}

/** Backtests the fitted members over the whole dataset, and puts the model's file together. */
export async function buildModel(
  plan: Plan,
  dataset: Dataset,
  market: Market,
  { members, summary, features }: FitResult,
): Promise<{ model: ModelFile; decisions: ModelDecisions; backtest: BacktestResult }> {
  const { split, accounting, lineage, preset } = plan;
  const own = describeRows(market, { start: split.train.start, end: split.validation.end });
  const span = [own, ...(lineage ? [lineage.seen] : [])].flatMap(({ from, to }) => [parseTime(from), parseTime(to)]);
  const tradable = tradableModel(plan, members);
  const info = {
    createdAt: new Date().toISOString(),
    preset,
    ...tradable.info,
    ...basisOf(joinedFor(dataset, columnsRead(plan.features)), accounting),
    seen: { from: formatTime(Math.min(...span)), to: formatTime(Math.max(...span)) },
    ancestors: lineage?.ancestors ?? [],
    repeatable: isRepeatable(plan),
    notes: '',
    ...summary,
  };
  const strategy = { ...createStrategy(tradable, dataset), accounting };
  const decisions = await decide(strategy, market, features);
  const signals = { source: modelSource(info, strategy), market, series: modelSeries(info, strategy, decisions) };
  const backtest = runBacktest(signals, { ranges: rangesOfSplit(split) });
  return { model: { info: { ...info, ...storedResults(backtest) }, members }, decisions, backtest };
}
