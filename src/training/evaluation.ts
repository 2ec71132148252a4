import type { Weights } from '../contract/members';
import type { Settings } from '../contract/settings';
import { widthOf } from '../market/basket';
import type { Rows } from '../market/ranges';
import { allCosts } from '../trading/costs';
import { runLedger } from '../trading/ledger';
import type { TrainingState } from '../agents/agent';
import type { AgentPolicy } from '../agents/policy';
import { positionsOf } from '../agents/stopped-policy';
import { objectiveOf } from '../agents/reward';
import type { RewardSettings } from '../agents/reward-settings';

/** How a set of weights traded a range, at real costs. */
export interface Outcome {
  bars: number;
  netProfit: number;
  costs: number;
  trades: number;
  /** Means of the position's long part and of its short part, from 0 to 1. */
  long: number;
  short: number;
  /** Of the profit, if these positions had no edge: a bar's standard deviation x sqrt(sum of squared positions). */
  standardError: number;
  /** What checkpoints compete on: the profit, as the run's reward counts it. Older checkpoints lack them. */
  objective?: number;
  objectiveError?: number;
}
export type Evaluation = { train: Outcome; validation: Outcome | null };

const FIELDS = [
  'bars',
  'netProfit',
  'costs',
  'trades',
  'long',
  'short',
  'standardError',
  'objective',
  'objectiveError',
] as const;
export const EVALUATION_SIZE = 2 * FIELDS.length;

/** A pass starts at most this far before validation. No agent remembers so far back, and large datasets stay quick. */
const LONGEST_WARM_UP = 100_000;

export const evaluatedRows = ({ train, validation }: TrainingState): Rows => ({
  start: Math.max(0, train.end - LONGEST_WARM_UP),
  end: validation.end,
});

export function outcomeOf(
  { market, account, barDeviation, settings }: Pick<TrainingState, 'market' | 'account' | 'barDeviation' | 'settings'>,
  positions: Float32Array,
  rows: Rows,
): Required<Outcome> {
  const ledger = runLedger(market, account, positions, rows);
  const { netProfit, trades } = ledger;
  let [long, short, squares] = [0, 0, 0];
  const width = widthOf(market);
  for (let bar = rows.start * width; bar < rows.end * width; bar++) {
    long += Math.max(0, positions[bar]);
    short += Math.max(0, -positions[bar]);
    squares += positions[bar] ** 2;
  }
  const bars = (rows.end - rows.start) * width;
  const [costs, standardError] = [allCosts(ledger), barDeviation * Math.sqrt(squares)];
  return {
    bars,
    netProfit,
    costs,
    trades: trades.length,
    long: long / bars,
    short: short / bars,
    standardError,
    ...objectiveOf(settings as Settings & RewardSettings, ledger, barDeviation, standardError),
  };
}

/** Writes its result as numbers, for another thread to read. */
export function evaluate(training: TrainingState, policy: AgentPolicy, weights: Weights, result: Float64Array): void {
  const pass = evaluatedRows(training);
  const positions = positionsOf(policy, { design: training.design, weights }, training, pass);
  const train = { start: Math.max(pass.start, training.train.start), end: training.train.end };
  const outcomes = [train, training.validation].map((rows) => outcomeOf(training, positions, rows));
  result.set(outcomes.flatMap((outcome) => FIELDS.map((field) => outcome[field])));
}

export function readEvaluation(result: Float64Array): Evaluation {
  const [train, validation] = [0, FIELDS.length].map(
    (from) => Object.fromEntries(FIELDS.map((field, i) => [field, result[from + i]])) as unknown as Outcome,
  );
  return { train, validation: validation.bars > 0 ? validation : null };
}
