// Leaks and false prices have one thing in common: something known now tells the next move better than any forecast can.
import { DAY, HOUR } from '../../contract/time';
import type { Market } from '../../market/bars';
import { YEAR } from '../../market/calendar';
import type { Rows } from '../../market/ranges';
import { upperMedian } from '../../market/median';
import { normalQuantile } from '../statistics';

const SAMPLES_A_BLOCK = 64;
const MOST_BLOCKS = 4000;
const MOST_CALLS = 4000;
const FEWEST_CALLS = 20;
const SCREENING = { calls: 100, correlation: 0.15 };
export const LONGEST_LAG = 1500;
/** The median size of a normal draw. */
export const MEDIAN_SIZE = 0.6745;

/** No honest forecast has this correlation at any horizon. */
const NEVER_BELIEVABLE = 0.5;
/** A planted edge may have this Sharpe ratio a bar, and so a correlation that grows with the horizon up to this. */
const PLANTED = { perBar: 0.35, most: 0.75 };

/** Prices over some rows, with their usual move at each time. */
export class PricePath {
  /** The mean time from one bar to the next, closed hours included. */
  readonly step: number;
  /** Of one bar's return, about each row. */
  readonly volatility: Float32Array;
  /** Log prices, less the drift. */
  readonly logs: Float64Array;

  constructor(
    readonly market: Market,
    readonly prices: Float64Array,
    readonly rows: Rows,
  ) {
    const { start, end } = rows;
    const steps = Math.max(1, end - start - 1);
    this.step = (market.bars.time[end - 1] - market.bars.time[start]) / steps;
    const drift = Math.log(prices[end - 1] / prices[start]) / steps;
    const logs = (this.logs = new Float64Array(end));
    for (let row = start; row < end; row++) logs[row] = Math.log(prices[row]) - drift * row;

    this.volatility = new Float32Array(end);
    const block = Math.max(SAMPLES_A_BLOCK, Math.ceil(steps / MOST_BLOCKS));
    const [sizes, stride] = [new Float64Array(SAMPLES_A_BLOCK), Math.floor(block / SAMPLES_A_BLOCK)];
    for (let first = start; first === start || first + block < end; first += block) {
      let count = 0;
      for (let i = 0, row = first; i < SAMPLES_A_BLOCK && row < end - 1; i++, row += stride) {
        if (prices[row + 1] !== prices[row]) sizes[count++] = Math.abs(prices[row + 1] / prices[row] - 1);
      }
      // A median, so that the wrong prices being looked for do not raise it. The last block takes in the rows left over.
      const median = count > 0 ? upperMedian(sizes.subarray(0, count)) : Infinity;
      this.volatility.fill(median / MEDIAN_SIZE, first, first + 2 * block + 1);
    }
  }

  /** In bars: a ladder, and the lengths of the longer bars that people merge into shorter ones. */
  get horizons(): number[] {
    const { start, end } = this.rows;
    const interval = this.market.interval ?? this.step;
    const ladder = [1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 128, 256, 512];
    const intraday = [HOUR / 4, HOUR, 4 * HOUR, DAY].map((span) => span / interval);
    const longer = [(7 * DAY) / 5, 7 * DAY, YEAR / 12, YEAR / 4].map((span) => span / this.step);
    // A column is first seen at the close of a longer bar's first bar, with one bar fewer still to come.
    const all = new Set([...ladder, ...intraday, intraday[3] - 1, ...longer].map(Math.round));
    return [...all].filter((bars) => bars >= 1 && bars * FEWEST_CALLS < end - start).sort((a, b) => a - b);
  }
}

/** Forecasts, each made at a row's price: up to 1 for a rise, and down to -1 for a fall. Rows rise. */
export interface Calls {
  rows: number[];
  directions: number[];
}

/** Its directions are doubles from the start, or V8 would compile `correlate` for whole ones and again for fractions. */
export const noCalls = (): Calls => ({ rows: [], directions: [0.5].slice(1) });

export function addCall(calls: Calls, row: number, direction: number): void {
  if (!direction) return;
  calls.rows.push(row);
  calls.directions.push(Math.sign(direction));
}

/** Every so many of the calls. */
export function thinned({ rows, directions }: Calls, stride: number): Calls {
  const kept = noCalls();
  for (let i = 0; i < rows.length; i += stride) {
    kept.rows.push(rows[i]);
    kept.directions.push(directions[i]);
  }
  return kept;
}

/** Of calls at all these rows, those that `foresightOver` would read. */
export function sampledCalls(rows: Int32Array, directionAt: (row: number) => number): Calls {
  const [calls, stride] = [noCalls(), Math.ceil(rows.length / MOST_CALLS)];
  for (let i = 0; i < rows.length; i += stride) {
    calls.rows.push(rows[i]);
    calls.directions.push(directionAt(rows[i]));
  }
  return calls;
}

export interface Foresight {
  /** How many bars ahead the calls see. */
  bars: number;
  /** Of the calls with that move. */
  correlation: number;
  /** Standard errors by which it exceeds what is believable, after allowing for the search. Above 0 is a finding. */
  excess: number;
}

export interface Search {
  /** Beyond belief is above this correlation, and above the one that would give this annual Sharpe ratio. */
  belief: { correlation: number; sharpe: number };
  /** A simulated market may hold any edge that was planted in it. */
  simulated: boolean;
  /** How many such searches are made, since one of many will look good by chance. */
  searches: number;
  /** Calls that are always wrong tell as much as calls that are always right. */
  eitherWay: boolean;
  /** Standard errors by which a finding may fall short. */
  lenience?: number;
}

/** The highest correlation with the move over so many bars that a forecast can have. */
function believable({ step }: PricePath, bars: number, { belief, simulated }: Search): number {
  const sharpe = simulated ? PLANTED.perBar * Math.sqrt(bars) : belief.sharpe * Math.sqrt((bars * step) / YEAR);
  const [least, most] = simulated ? [NEVER_BELIEVABLE, PLANTED.most] : [belief.correlation, NEVER_BELIEVABLE];
  return Math.max(least, Math.min(most, sharpe / Math.hypot(1, sharpe)));
}

/**
 * Correlates calls with the move from `skip` bars after each to `bars` after it. No two of those moves overlap.
 * A move is in standard deviations, less the drift, and cut off at 3. Null where they are too few to tell.
 */
function correlate(path: PricePath, { rows, directions }: Calls, skip: number, bars: number) {
  const { logs, prices, volatility } = path;
  const stride = Math.ceil(rows.length / (skip > 0 ? MOST_CALLS / 8 : MOST_CALLS));
  const last = path.rows.end - bars;
  const root = Math.sqrt(bars - skip);
  let count = 0,
    sum = 0,
    squares = 0,
    weights = 0,
    hits = 0;
  for (let i = 0, to = 0; i < rows.length && rows[i] < last; i += stride) {
    const from = rows[i] + skip;
    if (from < to) continue;
    to = rows[i] + bars;
    const whole = (logs[to] - logs[from]) / (volatility[from] * root);
    const move = whole > 3 ? 3 : whole < -3 ? -3 : whole;
    const gain = directions[i] * move;
    count++;
    sum += gain;
    weights += directions[i] * directions[i];
    squares += move * move;
    // `Math.sign` would branch, on what is a coin's toss.
    if (prices[to] !== prices[from]) hits += +(gain > 0) - +(gain < 0);
  }
  // A copy of a later move is right every time, which its direction shows sooner than its size does.
  const bySize = sum / Math.sqrt(weights * squares);
  const byHits = hits / (count + 2);
  const correlation = Math.abs(byHits) > Math.max(0.7, Math.abs(bySize)) ? byHits : bySize;
  return count < FEWEST_CALLS || squares === 0 ? null : { count, correlation };
}

/** Its excess makes no allowance for the search yet. */
function score(path: PricePath, calls: Calls, skip: number, bars: number, search: Search): Foresight | null {
  const found = correlate(path, calls, skip, bars);
  if (!found) return null;
  const { count, correlation } = found;
  const strength = Math.min(0.999, search.eitherWay ? Math.abs(correlation) : correlation);
  const lead = Math.atanh(strength) - Math.atanh(believable(path, bars - skip, search));
  return { bars, correlation, excess: lead * Math.sqrt(count - 3) + (search.lenience ?? 0) };
}

export const strongest = <Found extends Foresight>(found: (Found | null)[]): Found | null =>
  found.reduce((best, next) => (next && next.excess > (best?.excess ?? 0) ? next : best), null);

/** The best of some scores, if it is more than chance gives in so many looks. */
function beyondChance(scores: (Foresight | null)[], looks: number): Foresight | null {
  const best = strongest(scores);
  return best && strongest([{ ...best, excess: best.excess - normalQuantile(1 - 0.02 / Math.max(1, looks)) }]);
}

/** The horizon over which calls know the move beyond belief, if there is one. */
export function foresightOver(path: PricePath, calls: Calls, horizons: number[], search: Search): Foresight | null {
  if (calls.rows.length < FEWEST_CALLS) return null;
  const scores = horizons.map((bars) => score(path, calls, 0, bars, search));
  return beyondChance(scores, search.searches * horizons.length);
}

/** The one later bar whose move the calls know, as happens when a series is shifted by that many bars. */
export function foresightOfOneBar(path: PricePath, calls: Calls, search: Search): Foresight | null {
  const lags = Math.min(LONGEST_LAG, (path.rows.end - path.rows.start) >> 2);
  // A shifted series is so plain that a few calls rule out nearly every lag.
  const few = thinned(calls, Math.ceil(calls.rows.length / SCREENING.calls));
  const scores = [];
  for (let skip = 0; skip < lags; skip++) {
    const glimpse = correlate(path, few, skip, skip + 1)?.correlation ?? 0;
    if (Math.abs(glimpse) > SCREENING.correlation) scores.push(score(path, calls, skip, skip + 1, search));
  }
  return beyondChance(scores, search.searches * lags);
}
