// Whether a file of positions is a model's own signals, though cut, rounded, shifted, filtered or blended on the way.
import type { AccountConfig } from '../contract/results';
import type { Market } from '../market/bars';
import { sha256 } from '../workspace/hash';
import { firstRowFrom, type Rows } from '../market/ranges';
import { mean, sampleDeviation } from '../trading/ratios';

const SAMPLES = 1024;
const [LEAST_Z, FEWEST_HELD] = [3, 50];
/** A correlation at which two records are the same but for rounding. */
export const SAME = 0.9999;
const LAGS = [0, 1, -1, 2];
const EDITS = [(position: number) => position, Math.sign, (position: number) => Math.max(0, position)];

export interface Sample {
  times: number[];
  positions: number[];
}

/**
 * A record as one position a row. A basket's is a sum of its members', each with a factor that its symbol draws, so two records
 * are about as alike in that sum as they are member by member, whatever other members they have.
 */
export function asOneSeries(market: Market, config: AccountConfig, positions: ArrayLike<number>): ArrayLike<number> {
  if (!market.basket || !config.portfolio) return positions;
  const factors = config.portfolio.members.map(({ symbol }) => parseInt(sha256(symbol).slice(0, 4), 16) / 0x8000 - 1);
  const least = config.longOnly ? 0 : -Infinity;
  return new Float64Array(positions.length / factors.length).map((_, row) => {
    let sum = 0;
    for (let i = 0; i < factors.length; i++) sum += factors[i] * Math.max(least, positions[row * factors.length + i]);
    return sum;
  });
}

export function sampleOf(time: Float64Array, positions: ArrayLike<number>): Sample {
  const count = Math.min(SAMPLES, positions.length);
  const rows = Array.from({ length: count }, (_, index) => Math.floor((index * positions.length) / count));
  return { times: rows.map((row) => time[row]), positions: rows.map((row) => Number(positions[row].toPrecision(4))) };
}

function correlation(xs: number[], ys: number[]): number {
  const [meanX, meanY] = [mean(xs), mean(ys)];
  const product = (as: number[], meanA: number, bs: number[], meanB: number): number =>
    mean(as.map((a, index) => (a - meanA) * (bs[index] - meanB)));
  return product(xs, meanX, ys, meanY) / Math.sqrt(product(xs, meanX, xs, meanX) * product(ys, meanY, ys, meanY)) || 0;
}

export interface Likeness {
  /** The correlation with the sample as it is. */
  plain: number;
  /** The highest with any usual edit of it, whatever its sign. */
  edited: number;
}

/** How like a sample the positions in these rows are; 0 where they share too little to tell. */
export function likeness(
  sample: Sample,
  time: Float64Array,
  positions: ArrayLike<number>,
  { start, end }: Rows,
): Likeness {
  const shared = sample.times
    .map((at, index) => ({ row: firstRowFrom(time, at), at, position: sample.positions[index] }))
    .filter(({ row, at }) => row > start && row + 2 < end && time[row] === at);
  const correlationOf = (pairs: typeof shared, lag: number, edit: (position: number) => number): number => {
    const own = pairs.map(({ position }) => edit(position));
    const changes = own.filter((position, index) => index > 0 && position !== own[index - 1]).length;
    const found = correlation(
      own,
      pairs.map(({ row }) => positions[row + lag]),
    );
    // A few samples agree by chance, unless they agree exactly, and are many or are fractions.
    const isExact = Math.abs(found) > SAME && changes >= 4 && (own.length >= 16 || new Set(own).size > 4);
    return isExact || Math.abs(found) * Math.sqrt(changes) >= LEAST_Z ? found : 0;
  };
  // The first is the sample as it is: on all the shared rows, with no lag and no edit.
  const found = LAGS.flatMap((lag) => {
    // A filter leaves the signals as they were wherever it lets them through.
    const held = shared.filter(({ row }) => positions[row + lag] !== 0);
    const parts = held.length >= FEWEST_HELD ? [shared, held] : [shared];
    return parts.flatMap((pairs) => EDITS.map((edit) => correlationOf(pairs, lag, edit)));
  });
  return { plain: found[0], edited: Math.max(...found.map(Math.abs)) };
}

/** The z-score by which positions do better on the bars that a model saw than on their other bars. Gains count from the first row. */
export function gainFromSeen(gains: Float64Array, rows: Rows, seen: Rows): number {
  const [inside, outside]: number[][] = [[], []];
  for (let row = rows.start; row < rows.end - 1; row++)
    (row >= seen.start && row < seen.end ? inside : outside).push(gains[row - rows.start]);
  // With nothing to compare, the worse reading stands.
  if (outside.length < FEWEST_HELD) return Infinity;
  const variance = (some: number[]): number => sampleDeviation(some) ** 2 / some.length;
  return (mean(inside) - mean(outside)) / Math.sqrt(variance(inside) + variance(outside));
}
