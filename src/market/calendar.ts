import { DAY } from '../contract/time';
import type { Market } from './bars';
import { clockTime, fromWallClock, zoneOffset } from './clock';
import { firstRowFrom, type Rows } from './ranges';

export const YEAR = 365.25 * DAY;

/** With fewer days or bars than fill this, a weekend or a holiday more or less would sway their count. */
const SHORTEST_TO_COUNT = 28 * DAY;
/** A longer gap is missing data, and not the calendar. */
const LONGEST_CLOSURE = 10 * DAY;
/** Holidays move the days in a year by less than this fraction; one more day each week moves them by more. */
const HOLIDAYS = 0.12;

/** The last row of each period, and when the period begins. */
function cutPeriods({ bars: { time }, interval, instrument: { zone, dayEnd } }: Market, { start, end }: Rows) {
  const lastRows: number[] = [];
  if (interval !== null && interval >= DAY) {
    for (let row = start; row < end; row++) lastRows.push(row);
    return { lastRows, begins: time.subarray(start, end) };
  }
  const begins: number[] = [];
  const shift = clockTime(dayEnd);
  for (let row = start; row < end;) {
    const day = Math.floor((time[row] + zoneOffset(zone, time[row]) - shift) / DAY);
    const nextDay = firstRowFrom(time, fromWallClock(zone, (day + 1) * DAY + shift));
    row = Math.min(end, Math.max(row + 1, nextDay));
    lastRows.push(row - 1);
    begins.push(day * DAY);
  }
  return { lastRows, begins };
}

/** How many periods a year of these bars has; NaN if they are too few to tell. */
function countPerYear(market: Market): number {
  const { begins } = cutPeriods(market, { start: 0, end: market.bars.time.length });
  let [count, span] = [0, 0];
  for (let period = 1; period < begins.length; period++) {
    const gap = begins[period] - begins[period - 1];
    if (gap <= LONGEST_CLOSURE + (market.interval ?? 0)) [count, span] = [count + 1, span + gap];
  }
  return span >= SHORTEST_TO_COUNT ? (count * YEAR) / span : NaN;
}

/** Counting reads the clock once a day, and a study asks for every run. */
const counts = new WeakMap<Market, number>();

function periodsPerYear(market: Market): number {
  const interval = market.interval ?? 0;
  // A bar of a week or more is seldom empty. Rounding gives the usual 52 weeks, 12 months and 4 quarters.
  if (interval >= 7 * DAY) return Math.round(YEAR / interval) || YEAR / interval;
  const counted = counts.get(market) ?? countPerYear(market);
  counts.set(market, counted);
  if (interval > DAY) return counted || YEAR / interval;

  const { daysPerYear } = market.instrument;
  const isNear = (days: number, to: number): boolean => Math.abs(days / to - 1) <= HOLIDAYS;
  // More days than the bars have would flatter. Fewer may be the user's convention, unless Sunday stubs explain them.
  const hasStubs = isNear(counted, (6 / 7) * (YEAR / DAY)) && isNear(daysPerYear, (5 / 7) * (YEAR / DAY));
  return !isNear(counted, daysPerYear) && (counted < daysPerYear || hasStubs) ? counted : daysPerYear;
}

/** The periods that returns are measured over: the instrument's days, or single bars where those are longer. */
export function periodsOf(market: Market, rows: Rows) {
  return { lastRows: cutPeriods(market, rows).lastRows, perYear: periodsPerYear(market) };
}

export function barsPerYear(market: Market): number {
  const bars = market.bars.time.length;
  const { lastRows, perYear } = periodsOf(market, { start: 0, end: bars });
  return (perYear * bars) / lastRows.length;
}

/** The same time of day, some calendar months later in UTC. */
export function monthsAfter(time: number, months: number): number {
  const date = new Date(time / 1000);
  return date.setUTCMonth(date.getUTCMonth() + months) * 1000;
}
