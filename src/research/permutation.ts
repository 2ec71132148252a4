// A permutation test of timing. Each copy keeps the positions and the size of every move, and draws the moves' signs afresh.
// Moving the positions in time would not do: a copy that lands on calmer days is too easy to beat.
//
// With stops, a trade whose moves are turned over ends at another bar: where the opposite trade would have ended. Both are
// followed to the first price after their exits, so that no copy or record gains by a stop's fill inside a bar.
import type { AccountConfig } from '../contract/results';
import { hasStops } from '../contract/stops';
import type { Evidence } from '../contract/verdict';
import type { Market } from '../market/bars';
import { Random } from '../market/random';
import type { Rows } from '../market/ranges';
import { type Ledger, runLedger } from '../trading/ledger';
import { allowedTarget } from '../trading/targets';
import type { Fills } from './audit/fills';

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
  const opposite = new Float64Array(rows.end).map(
    (_, row) => -allowedTarget(0, accounting.longOnly, positions[row], 0),
  );
  return runLedger(market, { ...accounting, longOnly: false }, opposite, rows);
}

/** What each block made by holding more or less than the mean position. The mean itself earns the drift, which is no skill. */
function timingProfits(fills: Fills, mirrored: Ledger | null): Float64Array {
  const { prices, rows } = fills.path;
  const { exposed } = fills.ledger;
  const units = mirrored ? exposed.map((own, i) => (own - mirrored.exposed[i]) / 2) : exposed;
  const [offset, count] = [rows.start - 1 + fills.delay, units.length - 1];
  const stakes = new Float64Array(count);
  let [mean, drift] = [0, 0];
  for (let i = 1; i < count; i++) {
    // A position counts at the value that it was given, or a rising price would look like a growing bet.
    stakes[i] = units[i] === units[i - 1] ? stakes[i - 1] : units[i] * prices[offset + i] * fills.config.multiplier;
    mean += stakes[i] / (count - 1);
    drift += fills.moveFrom(offset + i) / prices[offset + i] / (count - 1);
  }
  // Blocks hold equal parts of the exposure, so that a record which seldom trades still has many.
  const exposure = stakes.reduce((sum, stake, i) => sum + (i > 0 ? (stake - mean) ** 2 : 0), 0);
  const blocks = new Float64Array(MOST_BLOCKS);
  for (let i = 1, before = 0; i < count && exposure > 0; i++) {
    const move = fills.moveFrom(offset + i) / prices[offset + i] - drift;
    blocks[Math.min(MOST_BLOCKS - 1, Math.floor((MOST_BLOCKS * before) / exposure))] += (stakes[i] - mean) * move;
    before += (stakes[i] - mean) ** 2;
  }
  return blocks;
}

export function permutedProfits(fills: Fills, mirrored: Ledger | null = null): Evidence['shifted'] {
  const [blocks, random, own] = [timingProfits(fills, mirrored), new Random(1), fills.ledger.netProfit];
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
