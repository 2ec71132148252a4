// The times of a file of many symbols. A symbol's own rows may be too few to show what those times mean.
import type { WrittenPositions } from './read-file';

/** Lists of a whole portfolio differ in size by no more than their rounding. */
const ROUNDING = 0.02;
const LEAST_WHOLE = 0.9;

/** One of the file's times: a row that has it, and the size of all the positions that are written at it. */
interface Rebalance {
  rows: WrittenPositions;
  at: number;
  gross: number;
}
export type Rebalances = Map<number, Rebalance>;

const keyOf = ({ time, wall }: WrittenPositions, at: number): number => (Number.isNaN(time[at]) ? wall[at] : time[at]);

export function rebalancesOf(all: WrittenPositions[]): Rebalances {
  const found: Rebalances = new Map();
  for (const rows of all) {
    rows.position.forEach((position, at) => {
      const known = found.get(keyOf(rows, at));
      if (known) known.gross += Math.abs(position || 0);
      else found.set(keyOf(rows, at), { rows, at, gross: Math.abs(position || 0) });
    });
  }
  return found;
}

/**
 * What a file means by leaving a symbol out of some times. One that never writes a 0, and has a portfolio of one size at
 * every time, lists all that is held. With sizes that differ, it may do so too.
 */
export function meaningOfGaps(all: WrittenPositions[], times: Rebalances): 'held' | 'closed' | 'unclear' {
  if (!all.every(({ position }) => position.every(Boolean))) return 'held';
  let [least, most] = [Infinity, 0];
  for (const { gross } of times.values()) [least, most] = [Math.min(least, gross), Math.max(most, gross)];
  let [heldAtEnd, count, hasGap] = [0, 0, false];
  const keys = Float64Array.from(times.keys()).sort();
  for (const rows of all) {
    const own = rows.position.map((_, at) => keyOf(rows, at));
    const latest = own.reduce((best, key, at) => (key > own[best] ? at : best), 0);
    const first = own.reduce((a, b) => Math.min(a, b));
    hasGap ||= new Set(own).size < keys.length - keys.indexOf(first);
    heldAtEnd += Math.abs(rows.position[latest]);
    count += own.length;
  }
  // One row at a time, on either side, is a list of reversals.
  const isReversals = count === times.size && all.some(({ position }) => position.some((one) => one < 0));
  if (!hasGap || isReversals) return 'held';
  if (least >= LEAST_WHOLE && most - least <= ROUNDING * most) return 'closed';
  return heldAtEnd > 1.5 * most ? 'unclear' : 'held';
}

/** A symbol's rows, with one more at each of the file's times that it lacks. */
export function atEveryTime(own: WrittenPositions, times: Rebalances, isClosed: boolean): WrittenPositions {
  const lines = Array.from(own.row, (_, at) => ({ key: keyOf(own, at), rows: own, at, isOwn: true }));
  const known = new Set(lines.map(({ key }) => key));
  if (known.size === times.size) return own;
  for (const [key, { rows, at }] of times) if (!known.has(key)) lines.push({ key, rows, at, isOwn: false });
  lines.sort((a, b) => a.key - b.key);

  const column = (name: keyof WrittenPositions) => Float64Array.from(lines, ({ rows, at }) => rows[name][at]);
  let held: number | undefined;
  const position = Float64Array.from(lines, ({ at, isOwn }) => {
    if (!isOwn) return isClosed ? 0 : (held ?? 0);
    if (!Number.isNaN(own.position[at])) held = own.position[at];
    // An empty cell before the first position is flat, as the rows that are added there are.
    return held === undefined ? 0 : own.position[at];
  });
  return { wall: column('wall'), time: column('time'), isDate: column('isDate'), row: column('row'), position };
}
