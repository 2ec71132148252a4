// Look-ahead in what Holdout did not compute: a dataset's extra columns, and positions from a file.
import { DAY, MINUTE } from '../../contract/time';
import { dayOf, modulo, monthOf, weekOf } from '../../contract/trading-dates';
import type { Market } from '../../market/bars';
import { wallClock } from '../../market/clock';
import { firstRowFrom } from '../../market/ranges';
import { addCall, type Calls, type Foresight, foresightOfOneBar, foresightOver } from './foresight';
import { LONGEST_LAG, noCalls, PricePath, type Search, strongest, thinned } from './foresight';

/** Honest indicators agree with the next move to a few hundredths, and the best funds reach a Sharpe ratio of 3. */
const BELIEF = { correlation: 0.2, sharpe: 3 };
const BUSIEST_TIMES = 24;
const LEVELS_SAMPLED = 4000;
const COPIES_SAMPLED = 60;

/** The calls made at each time of day, and on the first bar of a week or month. A leak in a longer bar shows only there. */
function byTheClock({ bars: { time }, instrument }: Market, { rows, directions }: Calls): Calls[] {
  const groups = new Map<string | number, number[]>();
  const add = (key: string | number, call: number) => groups.get(key)?.push(call) ?? groups.set(key, [call]);
  const clock = wallClock(instrument.zone);
  const stride = Math.ceil(rows.length / 200_000);
  for (let i = 0; i < rows.length; i += stride) {
    const row = rows[i];
    // A call is dated by the bar before its first move or by that bar itself, so either may begin the period.
    const before = dayOf(clock(time[Math.max(0, row - 1)]));
    const wall = clock(time[row]);
    const after = dayOf(clock(time[Math.min(time.length - 1, row + 1)]));
    add(Math.floor(modulo(wall, DAY) / MINUTE), i);
    if (before === after) continue;
    if (weekOf(before) !== weekOf(after)) add(`week ${weekOf(dayOf(wall)) === weekOf(after)}`, i);
    if (monthOf(before) !== monthOf(after)) add(`month ${monthOf(dayOf(wall)) === monthOf(after)}`, i);
  }
  const parts = [...groups.values()].filter(({ length }) => length < rows.length).sort((a, b) => b.length - a.length);
  return parts.slice(0, BUSIEST_TIMES + 4).map((places) => {
    const part = noCalls();
    for (const call of places) addCall(part, rows[call], directions[call]);
    return part;
  });
}

function oneWay({ rows, directions }: Calls, way: number): Calls {
  const kept = noCalls();
  for (let i = 0; i < rows.length; i++) if (directions[i] === way) addCall(kept, rows[i], way);
  return kept;
}

/**
 * Whether the changes of a series know later moves: all of them, its rises or falls alone, or those at one time.
 * @param kinds more parts of them to try
 */
export function foresightOfChanges(
  path: PricePath,
  changes: Calls,
  search: Omit<Search, 'belief' | 'searches'>,
  kinds: Calls[] = [],
) {
  const { horizons } = path;
  const parts = [oneWay(changes, 1), oneWay(changes, -1), ...byTheClock(path.market, changes)];
  const whole = { ...search, belief: BELIEF, searches: 1 };
  const strict = { ...whole, lenience: 0 };
  return (
    strongest([foresightOver(path, changes, horizons, whole), foresightOfOneBar(path, changes, strict)]) ??
    strongest(kinds.map((kind) => foresightOver(path, kind, horizons, whole))) ??
    strongest(parts.map((part) => foresightOver(path, part, horizons, { ...strict, searches: parts.length })))
  );
}

/** An empty cell keeps the value before it. */
function changesOf(values: Float64Array): Calls {
  const changes = noCalls();
  for (let row = 0, last = NaN; row < values.length; row++) {
    if (Number.isNaN(values[row])) continue;
    addCall(changes, row, values[row] - last);
    last = values[row];
  }
  return changes;
}

/** Each new value's rank among them all, from -1 to 1. */
function levelsOf(changes: Calls, valueAt: (row: number) => number): Calls {
  const levels = thinned(changes, Math.ceil(changes.rows.length / LEVELS_SAMPLED) | 1);
  const values = levels.rows.map(valueAt);
  const sorted = new Float64Array(values).sort();
  // How many values are above each, since equal ones share a rank.
  const above = new Int32Array(sorted.length);
  for (let i = sorted.length - 2; i >= 0; i--)
    above[i] = sorted[i] < sorted[i + 1] ? sorted.length - 1 - i : above[i + 1];
  for (let i = 0; i < values.length; i++) {
    const below = firstRowFrom(sorted, values[i]);
    levels.directions[i] = (below - above[below]) / values.length;
  }
  return levels;
}

/** A copy of a later close needs no statistics, so it shows in a file of a few weeks. */
function copiedClose(close: Float64Array, values: Float64Array, changes: Calls): Foresight | null {
  const { rows } = thinned(changes, Math.ceil(changes.rows.length / COPIES_SAMPLED));
  const sample = rows.filter((row) => values[row] !== close[row]);
  if (sample.length < 8) return null;
  for (let bars = 1; bars <= LONGEST_LAG; bars++) {
    let misses = 0;
    for (let i = 0; i < sample.length && misses <= sample.length / 4; i++)
      if (values[sample[i]] !== close[sample[i] + bars]) misses++;
    if (misses <= sample.length / 4) return { bars, correlation: 1, excess: Infinity };
  }
  return null;
}

export interface Leak extends Foresight {
  column: string;
}

/**
 * Those of these extra columns that know later prices.
 * @param known those that import found in some of the bars, of which only the horizon is wanted
 */
export function findLeaks(market: Market, columns: string[], simulated: boolean, known: string[] = []): Leak[] {
  const { bars, adjustment, interval } = market;
  if (columns.length === 0) return [];
  const path = new PricePath(market, bars.close, { start: 0, end: bars.close.length });
  // A column is as it was written, and so must be the close that it is compared with.
  const close = adjustment ? bars.close.map((price, row) => price / adjustment[row]) : bars.close;
  return columns.flatMap((column) => {
    // A trade's side foretells the bounce between bid and ask, honestly.
    const search = {
      simulated: simulated || interval === null,
      eitherWay: true,
      lenience: known.includes(column) ? 1000 : 0,
    };
    const values = bars.columns.get(column) as Float64Array;
    const changes = changesOf(values);
    const byLevel = [(row: number) => values[row], (row: number) => values[row] / close[row]].map((valueAt) =>
      foresightOver(path, levelsOf(changes, valueAt), path.horizons, { ...search, belief: BELIEF, searches: 2 }),
    );
    const found =
      copiedClose(close, values, changes) ?? strongest([foresightOfChanges(path, changes, search), ...byLevel]);
    return found ? [{ ...found, column }] : [];
  });
}
