// From a plan and its bars to a model in memory.
import { setImmediate } from 'node:timers/promises';
import type { RoundTraining, TrainingInput } from '../agents/agent';
import type { Monitor } from '../contract/events';
import { simdLabel } from '../nn/backends';
import { endToEnd } from './end-to-end';
import { type Scorer, solve } from './solve';
import { barsToFit, portfolioScorer, solveBasket } from './solve-basket';
import { agentFor } from '../agents/registry';
import { scoreOf } from './checkpoint-selection';
import { diagnose } from './diagnoses';
import { Diverged, type RunOptions, train } from './trainer';
import type { Dataset } from '../contract/datasets';
import { Cancelled } from '../contract/errors';
import { joinedFor } from '../contract/joins';
import { basisOf } from '../contract/made-on';
import type { Member, Scale } from '../contract/members';
import type { ModelInfo } from '../contract/models';
import type { RangeName, RangeResults } from '../contract/results';
import { formatTime } from '../contract/time';
import { columnsRead } from '../features/catalogue';
import { pooledScaler } from '../features/pooled';
import { buildFeatures, type FeatureTable } from '../features/table';
import { widthOf } from '../market/basket';
import type { BasketAccount } from '../trading/portfolio/allocation';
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
  'backend' | 'steps' | 'stepsPerSecond' | 'chosenStep' | 'stopped' | 'curve' | 'diagnoses' | 'published' | 'refit'
>;

export interface FitResult {
  /** One, or a study's seeds. */
  members: Member[];
  summary: TrainingSummary;
  features?: FeatureTable;
  /** Of a member that was fitted to validation too: the positions that it took there before. */
  heldOut?: Float32Array;
  /** Set if the run blew up after the checkpoint that was kept. */
  diverged?: Diverged;
}

/** The summary of a run that has no rounds. */
function inOneGo(steps: number, started: number, backend: string): TrainingSummary {
  const stepsPerSecond = (1000 * steps) / (performance.now() - started);
  return { backend, steps, stepsPerSecond, chosenStep: steps, stopped: false, curve: [], diagnoses: [] };
}

async function runRounds(
  training: RoundTraining,
  input: TrainingInput,
  scaler: Scale[],
  options: RunOptions,
): Promise<FitResult> {
  const { kept, ending, design, backend, steps, seconds, curve, history } = await train(training, input, options);
  if (!kept) throw ending instanceof Diverged ? ending : new Cancelled();
  const { evaluation } = kept;
  const flat = evaluation.validation && scoreOf(evaluation) < 0 ? training.flatten?.(design, kept.weights) : undefined;
  const run = { steps, stepsPerSecond: steps / seconds, chosenStep: kept.step, stopped: ending !== 'finished' };
  return {
    members: [{ design, scaler, weights: flat ?? kept.weights }],
    summary: { backend, ...run, curve, diagnoses: diagnose({ history, curve }, flat ? 'flat' : evaluation) },
    diverged: ending instanceof Diverged ? ending : undefined,
  };
}

/** What an agent of one instrument learns from. A basket's members are laid end to end for it. */
function inputOf(
  plan: Plan,
  whole: Market,
  start: Start | null,
): { input: TrainingInput; scaler: Scale[]; scorer?: Scorer } {
  const { settings, split, accounting: account, features: names } = plan;
  const { train, validation } = split;
  const [market, startFrom] = [barsToFit(plan, whole), start?.weights ?? null];
  if (!market.basket) {
    const { table: features, scaler } = buildFeatures(whole, names, start?.scaler ?? train);
    return { input: { settings, market, account, features, train, validation, startFrom }, scaler };
  }
  const scaler = start?.scaler ?? pooledScaler(market.basket, names, train);
  const laid = endToEnd(market, account as BasketAccount, split, names, scaler);
  return { input: { ...laid, settings, startFrom }, scaler, scorer: portfolioScorer(plan, market, scaler, whole) };
}

export async function fitModel(
  plan: Plan,
  market: Market,
  start: Start | null,
  options: RunOptions,
): Promise<FitResult> {
  const { settings, split, features: names } = plan;
  const { training, solver, panelSolver } = agentFor(plan);
  const started = performance.now();
  if ('fit' in training) {
    const { member, ...own } = await training.fit({ settings, market, features: names, ...split }, options);
    return { members: [member], summary: { ...inOneGo(settings.steps, started, own.backend), ...own } };
  }

  if (panelSolver) {
    options.report({ stage: 'Fitting the trader', fraction: null });
    // Nothing else lets a stop be heard between the runs of a study.
    await setImmediate();
    if (options.signal.aborted) throw new Cancelled();
    const { member, heldOut, ...found } = await solveBasket(panelSolver, plan, market);
    const summary = inOneGo(widthOf(market) * (split.validation.end - split.train.start), started, simdLabel());
    return { members: [member], summary: { ...summary, ...found }, heldOut };
  }

  options.report({ stage: 'Building features', fraction: null });
  const { input, scaler, scorer } = inputOf(plan, market, start);
  const { train, validation } = input;
  const features = market.basket ? undefined : input.features;
  if (!solver) return { ...(await runRounds(training as RoundTraining, input, scaler, options)), features };

  // The faults of a checkpoint are not those of the model that the solver makes of it.
  const report: Monitor['report'] = (progress) => options.report({ ...progress, diagnoses: undefined });
  const rounds =
    'prepare' in training ? await runRounds(training as RoundTraining, input, scaler, { ...options, report }) : null;
  // A stopped run leaves a model only if it is being saved, and was not paused.
  const isKept = options.save && (options.signal.reason !== 'pause' || rounds?.diverged);
  if (rounds?.summary.stopped && !isKept) return { ...rounds, features };
  options.report({ stage: 'Fitting the trader', fraction: null });
  const { member, heldOut, ...found } = await solve(
    solver,
    { ...input, names, scaler },
    rounds?.members[0] ?? null,
    scorer,
  );
  const summary = rounds?.summary ?? inOneGo(validation.end - train.start, started, simdLabel());
  return { ...rounds, members: [member], summary: { ...summary, ...found }, features, heldOut };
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
    ...(plan.trainingNotes?.length ? { trainingNotes: plan.trainingNotes } : {}),
    notes: '',
    ...summary,
  };
  const strategy = { ...createStrategy(tradable, dataset), accounting };
  const decisions = await decide(strategy, market, features);
  const signals = { source: modelSource(info, strategy), market, series: modelSeries(info, strategy, decisions) };
  const backtest = runBacktest(signals, { ranges: rangesOfSplit(split) });
  return { model: { info: { ...info, ...storedResults(backtest) }, members }, decisions, backtest };
}
