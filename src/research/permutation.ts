// A permutation test of timing. Each copy keeps the positions and the size of every move, and draws the moves' signs afresh.
// Moving the positions in time would not do: a copy that lands on calmer days is too easy to beat.
//
// With stops, a trade whose moves are turned over ends at another bar: where the opposite trade would have ended. Both are
// followed to the first price after their exits, so that no copy or record gains by a stop's fill inside a bar.
import type { AccountConfig } from '../contract/results';
import { hasStops } from '../contract/stops';
import type { Evidence } from '../contract/verdict';
import { widthOf } from '../market/basket';
import type { Market } from '../market/bars';
import { Random } from '../market/random';
import type { Rows } from '../market/ranges';
import { type Ledger, runLedger } from '../trading/ledger';
import { allowedTarget } from '../trading/targets';
import type { Part } from './audit/parts';

const COPIES = 500;
/** Neighbouring bars share a sign, so that millions of bars take no longer. */
const MOST_BLOCKS = 512;

/** The opposite trades, under the same stops. Null where there are none, since it would hold just the opposite. */
export function mirroredLedger(record: {
  market: Market;
  accounting: AccountConfig;
  positions: ArrayLike<number>;
  rows: Rows;
}): Ledger | null {
  const { market, accounting, positions, rows } = record;
  if (!hasStops(accounting)) return null;
  const opposite = new Float64Array(widthOf(market) * rows.end).map(
    (_, row) => -allowedTarget(0, accounting.longOnly, positions[row], 0),
  );
  return runLedger(market, { ...accounting, longOnly: false }, opposite, rows);
}

/** For each row of a record: what it made by timing, and the squared stakes that it made it with. */
type Timing = Record<'profits' | 'exposures', Float64Array>;

/** Takes out of each stake, but the first, the mean of them all. */
function lessTheirMean(stakes: Float64Array): void {
  const mean = stakes.reduce((sum, stake) => sum + stake, 0) / (stakes.length - 1);
  for (let i = 1; i < stakes.length; i++) stakes[i] -= mean;
}

/**
 * The same, from earlier stakes alone. The mean of them all knows later moves: a rule that fades a rise ends up short on average,
 * and seems to have timed it. That is slight in one instrument, but adds up over a basket's members. So each stake loses the mean
 * of those before it, and is hedged evenly over the bars that are left: recursive demeaning. The results still sum to 0.
 */
function lessTheirPast(stakes: Float64Array): void {
  for (let i = 1, mean = stakes[1], hedge = 0; i < stakes.length; i++) {
    const extra = stakes[i] - mean;
    mean += extra / i;
    hedge += extra / (stakes.length - i);
    stakes[i] = extra - hedge;
  }
}

/** Adds what an instrument made by holding more or less than its mean position. The mean itself earns the drift, which is no skill. */
function addTiming(
  { profits, exposures }: Timing,
  { fills, rowOf }: Part,
  mirrored: Ledger | null,
  { rows: { start }, portfolio }: Ledger,
): void {
  const { prices, rows } = fills.path;
  const { exposed } = fills.ledger;
  const units = mirrored ? exposed.map((own, i) => (own - mirrored.exposed[i]) / 2) : exposed;
  const [offset, count] = [rows.start - 1 + fills.delay, units.length - 1];
  const stakes = new Float64Array(count);
  let drift = 0;
  for (let i = 1; i < count; i++) {
    // A position counts at the value that it was given, or a rising price would look like a growing bet.
    stakes[i] = units[i] === units[i - 1] ? stakes[i - 1] : units[i] * prices[offset + i] * fills.config.multiplier;
    drift += fills.moveFrom(offset + i) / prices[offset + i] / (count - 1);
  }
  (portfolio ? lessTheirPast : lessTheirMean)(stakes);
  for (let i = 1; i < count; i++) {
    const row = rowOf(rows.start + i) - start;
    profits[row] += stakes[i] * (fills.moveFrom(offset + i) / prices[offset + i] - drift);
    exposures[row] += stakes[i] ** 2;
  }
}

/** Blocks hold equal parts of the exposure, so that a record which seldom trades still has many. */
function inBlocks({ profits, exposures }: Timing): Float64Array {
  const exposure = exposures.reduce((sum, own) => sum + own, 0);
  const blocks = new Float64Array(MOST_BLOCKS);
  for (let row = 0, before = 0; row < profits.length && exposure > 0; before += exposures[row++])
    blocks[Math.min(MOST_BLOCKS - 1, Math.floor((MOST_BLOCKS * before) / exposure))] += profits[row];
  return blocks;
}

/** A basket's members share each block's sign, since they move together. */
export function permutedProfits(parts: Part[], ledger: Ledger, mirrored: Ledger | null = null): Evidence['shifted'] {
  const { start, end } = ledger.rows;
  const timing = { profits: new Float64Array(end - start), exposures: new Float64Array(end - start) };
  const opposites = mirrored?.portfolio?.ledgers() ?? [mirrored];
  for (const part of parts) addTiming(timing, part, opposites[part.member] ?? null, ledger);
  const [blocks, random, own] = [inBlocks(timing), new Random(1), ledger.netProfit];
  const copies = Array.from({ length: COPIES }, () => {
    let flipped = 0;
    for (let block = 0, bits = 0; block < blocks.length; block++, bits >>= 1) {
      if (block % 32 === 0) bits = random.bits();
      flipped += (bits & 1) * blocks[block];
    }
    return own - 2 * flipped;
  });
  return { own, copies };
}
