// Rewards in units of the current volatility, so that every bar weighs the same however wild the market is.
import type { FeatureTable } from '../../features/table';
import type { Rows } from '../../market/ranges';
import type { SolverInput } from '../agent';
import { dot } from './evidence';
import { FILL_COST, LONG_PNL, PNL_COLUMNS, pnlTableOf, SHORT_PNL } from '../pnl-table';

/** The position that bears the usual risk: 1 + slope x one standardised input, within `SIZES`. */
export interface Sizing {
  input: number;
  slope: number;
}
export const SIZING_INPUT = 'calm';
export const SIZES = [0.1, 4] as const;

export const sizeAt = ({ input, slope }: Sizing, data: Float32Array, row: number): number =>
  Math.max(SIZES[0], Math.min(SIZES[1], 1 + slope * data[row + input]));

/** By bar. A position p earns p / size x reward - |p| x carry - |change| x cost. */
export interface ScaledRewards {
  sizing: Sizing;
  size: Float32Array;
  reward: Float32Array;
  carry: Float32Array;
  cost: Float32Array;
}

/** What sizing leaves of a full position's risk, such as the price level under a fixed quantity, changes about this slowly. */
const LEVEL_SPAN = 2000;

function scaledRewards(pnl: Float32Array, { data, width }: FeatureTable, sizing: Sizing, { start, end }: Rows) {
  const [size, reward, carry, cost] = Array.from({ length: 4 }, () => new Float32Array(end));
  for (let bar = start; bar < end; bar++) {
    size[bar] = sizeAt(sizing, data, bar * width);
    reward[bar] = (size[bar] * (pnl[PNL_COLUMNS * bar + LONG_PNL] - pnl[PNL_COLUMNS * bar + SHORT_PNL])) / 2;
  }
  const meanSize = (values: Float32Array): number =>
    values.reduce((sum, value) => sum + Math.abs(value), 0) / values.length;
  const floor = 0.05 * meanSize(reward.subarray(start));
  let level = meanSize(reward.subarray(start, start + LEVEL_SPAN));
  for (let bar = start; bar < end; bar++) {
    // A normal's standard deviation is 1.25 mean absolute ones.
    const unit = 1.25 * Math.max(level, floor);
    level += (Math.abs(reward[bar]) - level) / LEVEL_SPAN;
    reward[bar] /= unit;
    carry[bar] = -(pnl[PNL_COLUMNS * bar + LONG_PNL] + pnl[PNL_COLUMNS * bar + SHORT_PNL]) / 2 / unit;
    cost[bar] = pnl[PNL_COLUMNS * bar + FILL_COST] / unit;
  }
  return { sizing, size, reward, carry, cost };
}

/** Sizes by volatility, unless that makes the rewards no more even, as when the account does it already. */
export function evenRewards({
  market,
  account,
  names,
  scaler,
  features,
  train,
  validation,
}: SolverInput): ScaledRewards {
  const rows = { start: train.start, end: validation.end };
  const { pnl } = pnlTableOf(market, account, rows);
  const input = names.indexOf(SIZING_INPUT);
  if (input < 0) return scaledRewards(pnl, features, { input: 0, slope: 0 }, rows);
  const { mean, deviation } = scaler[input];
  const unevenness = ({ reward }: ScaledRewards): number =>
    dot(reward, reward) / reward.reduce((sum, value) => sum + Math.abs(value), 0) ** 2;
  const [sized, plain] = [mean > 0 ? deviation / mean : 0, 0].map((slope) =>
    scaledRewards(pnl, features, { input, slope }, rows),
  );
  return unevenness(sized) < unevenness(plain) ? sized : plain;
}

/** Where the tails of a reward begin to be pulled in, in its standard deviations. */
const SOFTNESS = [100, 2, 1, 0.6];
/** A smaller reward is only rounding. */
const STILL = 1e-8;

/**
 * The rewards with their tails pulled in (pseudo-Huber), as far as makes a shift of their mean easiest to see on the first of
 * some ranges. Each range is centred, and the target is a reward over `noise`, so that its variance is 1.
 */
export function robustTarget(reward: Float32Array, ranges: Rows[]): { target: Float32Array; noise: number } {
  const pullOn = (value: number, softness: number): number => 1 / Math.sqrt(1 + (value / softness) ** 2);
  const first = reward.subarray(ranges[0].start, ranges[0].end);
  const tries = SOFTNESS.map((softness) => {
    let [sum, squares, slope, moves] = [0, 0, 0, 0];
    for (let i = 0; i < first.length; i++) {
      // An edge shifts the moves, and not the bars where the price stands still, as it does at most ticks.
      if (Math.abs(first[i]) < STILL) continue;
      const pull = pullOn(first[i], softness);
      moves++;
      sum += first[i] * pull;
      squares += (first[i] * pull) ** 2;
      slope += pull * pull * pull;
    }
    const deviation = Math.sqrt(squares / first.length - (sum / first.length) ** 2) || 1;
    return { softness, deviation, noise: (deviation * moves) / slope || 1 };
  });
  const { softness, deviation, noise } = tries.reduce((best, next) => (next.noise < best.noise ? next : best));
  const target = reward.map((value) => (value * pullOn(value, softness)) / deviation);
  for (const { start, end } of ranges) {
    const mean = target.subarray(start, end).reduce((sum, value) => sum + value, 0) / (end - start);
    for (let bar = start; bar < end; bar++) target[bar] -= mean;
  }
  return { target, noise };
}
