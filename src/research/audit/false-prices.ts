// Prices that nobody could trade at. Such a price is off the true one for a while, so the bars alone tell where it goes next.
import { DAY, HOUR, MINUTE } from '../../contract/time';
import { modulo } from '../../contract/trading-dates';
import type { FalsePrice } from '../../contract/verdict';
import { wallClock } from '../../market/clock';
import { addCall, type Calls, type Foresight, foresightOver, noCalls, type PricePath, sampledCalls } from './foresight';

/** What the bars alone tell of the next move in a market that trades: in general, and after a large move. */
const BELIEF = { correlation: 0.1, sharpe: 1.5 };
const AFTER_LARGE = { correlation: 0.3, sharpe: 1.5 };
const SHORT_HORIZONS = [1, 2, 3, 5, 10];
/** In standard deviations of a bar's return. */
const [LARGE_MOVE, SPIKE] = [3, 6];
const LONGEST_SPIKE = 12;
/** The rollover of currencies and CFDs keeps New York's time. */
const ROLLOVER_ZONE = 'America/New_York';
const MOST_SLOTS = 288;

export interface Fault {
  kind: FalsePrice;
  /** Stretches whose prices are off: each from a row, up to the row at which the price is sound again. Starts rise. */
  starts: number[];
  ends: number[];
  /** Where it was found by a correlation. */
  correlation?: number;
  /** It is in every bar, so that no result on them means anything. */
  throughout?: boolean;
  /** It is likely, but not proven. */
  isFaint?: boolean;
  /** Where it is in every move: the fraction by which it makes the price at a row likely to rise. */
  expectedMove?(row: number): number;
}

const after = (kind: FalsePrice, rows: number[], { bars, correlation }: Foresight): Fault => ({
  kind,
  correlation,
  starts: rows,
  ends: rows.map((row) => row + bars),
});

/** An average carries on the way that it went, and a noisy or wrong price comes back. */
function afterMoves(path: PricePath, simulated: boolean, delay: number): Fault[] {
  const { close } = path.market.bars;
  /** In standard deviations. */
  const moveBefore = (row: number): number =>
    (close[row - delay] / close[row - delay - 1] - 1) / path.volatility[row] || 0;
  const [room, large] = [new Int32Array(path.rows.end - path.rows.start), noCalls()];
  let count = 0;
  for (let row = path.rows.start + 1 + delay; row < path.rows.end; row++) {
    const move = moveBefore(row);
    if (move !== 0) room[count++] = row;
    if (Math.abs(move) > LARGE_MOVE) addCall(large, row, move);
  }
  const moved = room.subarray(0, count);
  const all = sampledCalls(moved, (row) => Math.max(-1, Math.min(1, moveBefore(row) / 2)));
  const search = { belief: BELIEF, simulated, searches: 2, eitherWay: true };
  // Delaying by the horizon where it is strongest would leave some of a long average's lag.
  const faultOf = (rows: number[], found: Foresight): Fault =>
    after(found.correlation > 0 ? 'smoothed' : 'bouncing', rows, { ...found, bars: 3 * found.bars });
  const inEveryMove = (found: Foresight): Fault => ({
    ...faultOf(Array.from(moved), found),
    expectedMove: (row) => found.correlation * Math.sqrt(found.bars) * path.volatility[row] * moveBefore(row),
  });

  const plain = foresightOver(path, all, SHORT_HORIZONS, search);
  if (plain) return [{ ...inEveryMove(plain), throughout: plain.correlation > 0.4 }];
  const afterLarge = foresightOver(path, large, SHORT_HORIZONS, { ...search, belief: AFTER_LARGE });
  const faint = foresightOver(path, all, [1], { ...search, lenience: 1.5 });
  return [afterLarge && faultOf(large.rows, afterLarge), faint && { ...inEveryMove(faint), isFaint: true }].filter(
    (fault) => fault !== null,
  );
}

/** The first bar of each day in each slot of its clock, as a call of a rise. */
function slotsOfDay({ market, rows }: PricePath, zone: string, slot: number): Calls[] {
  const [{ time }, clock, slots] = [market.bars, wallClock(zone), new Map<number, Calls>()];
  for (let row = rows.start, last = NaN; row < rows.end; row++) {
    const now = Math.floor(clock(time[row]) / slot);
    if (now === last) continue;
    last = now;
    const ofDay = Math.floor(modulo(now * slot, DAY) / slot);
    if (!slots.has(ofDay)) slots.set(ofDay, noCalls());
    addCall(slots.get(ofDay) as Calls, row, 1);
  }
  return [...slots.values()];
}

/** One side of the market moves at the same time each day, as the spread widens and narrows again. */
function byTheClock(path: PricePath, simulated: boolean): Fault[] {
  const { interval, instrument } = path.market;
  if (interval === null || interval >= DAY) return [];
  const slot = Math.max(interval, DAY / MOST_SLOTS);
  const horizons = [...new Set([5 * MINUTE, 15 * MINUTE, HOUR, 2 * HOUR].map((span) => Math.ceil(span / interval)))];
  const ends = new Map<number, number>();
  let correlation = 0;
  for (const zone of new Set(['UTC', instrument.zone, ROLLOVER_ZONE])) {
    const slots = slotsOfDay(path, zone, slot);
    const search = { belief: BELIEF, simulated, searches: slots.length, eitherWay: true };
    for (const calls of slots) {
      const found = foresightOver(path, calls, horizons, search);
      if (!found) continue;
      correlation = Math.max(correlation, Math.abs(found.correlation));
      for (const row of calls.rows) ends.set(row, Math.max(ends.get(row) ?? 0, row + found.bars));
    }
  }
  const starts = [...ends.keys()].sort((a, b) => a - b);
  return [{ kind: 'one-sided', correlation, starts, ends: starts.map((row) => ends.get(row) as number) }];
}

/** Each unbroken run of rows that pass, up to the first that does not. */
function runsOf(kind: FalsePrice, { rows }: PricePath, first: number, passes: (row: number) => boolean): Fault {
  const fault: Fault = { kind, starts: [], ends: [] };
  for (let row = rows.start + first; row < rows.end; row++) {
    if (!passes(row)) continue;
    fault.starts.push(row);
    while (row < rows.end && passes(row)) row++;
    fault.ends.push(row);
  }
  return fault;
}

/** The bars around the daily rollover, when spreads are widest. They are no fault, but they are where one would be. */
export function aroundRollover(path: PricePath): Fault {
  const { bars, interval } = path.market;
  const clock = wallClock(ROLLOVER_ZONE);
  const isNear = (row: number): boolean => Math.abs((clock(bars.time[row]) % DAY) - 18.25 * HOUR) <= 1.75 * HOUR;
  return runsOf('one-sided', path, 0, (row) => (interval ?? 0) <= HOUR && isNear(row));
}

/** Bars of one price, which is the close before. The bar that ends them may still open there. */
function carriedForward(path: PricePath): Fault {
  const { high, low, close } = path.market.bars;
  const isFlat = (row: number): boolean => high[row] === low[row] && close[row] === close[row - 1];
  const isStale = (row: number): boolean => isFlat(row) || (isFlat(row - 1) && path.prices[row] === close[row - 1]);
  return runsOf('carried-forward', path, 2, isStale);
}

/** Equal steps. Prices on a coarse grid make some by chance, but then the step after is seldom the same again. */
function interpolated(path: PricePath): Fault[] {
  const { prices } = path;
  const isStraight = (row: number): boolean => {
    const step = prices[row] - prices[row - 1];
    return Math.abs(step - (prices[row - 1] - prices[row - 2])) < 0.03 * Math.abs(step);
  };
  const fault = runsOf('interpolated', path, 2, isStraight);
  const long = fault.starts.filter((start, run) => fault.ends[run] - start > 1).length;
  // The line's last point is the next real price.
  const found = { ...fault, starts: fault.starts.map((row) => row - 1), ends: fault.ends.map((row) => row - 1) };
  const bars = fault.starts.reduce((sum, start, run) => sum + fault.ends[run] - start, 0);
  return long >= 3 && bars > 1.6 * fault.starts.length ? [found] : [];
}

/** A leap that one later leap undoes, with ordinary bars between. */
function spikes(path: PricePath): Fault {
  const { prices, rows } = path;
  const fault: Fault = { kind: 'spikes', starts: [], ends: [] };
  const moveTo = (row: number): number => Math.log(prices[row] / prices[row - 1]);
  for (let row = rows.start + 1; row < rows.end; row++) {
    if (Math.abs(prices[row] - prices[row - 1]) < SPIKE * path.volatility[row] * prices[row - 1]) continue;
    const leap = moveTo(row);
    for (let end = row + 1; end < Math.min(rows.end, row + 1 + LONGEST_SPIKE); end++) {
      const undone = -moveTo(end) / leap;
      if (Math.abs(undone) < 0.4) continue;
      if (Math.abs(undone - 1) < 0.3) {
        fault.starts.push(row);
        fault.ends.push((row = end));
      }
      break;
    }
  }
  return fault;
}

/**
 * The plainest faults come first, since a statistical one may be only their shadow.
 * @param delay the rows from a decision to the price that fills it: 1 for opens, 0 for closes
 */
export function findFalsePrices(path: PricePath, simulated: boolean, delay: number): Fault[] {
  return [
    ...interpolated(path),
    spikes(path),
    ...byTheClock(path, simulated),
    ...afterMoves(path, simulated, delay),
    carriedForward(path),
  ].filter(({ starts }) => starts.length > 0);
}
