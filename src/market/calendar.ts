import { DAY } from '../contract/time';
import type { Market } from './bars';
import { clockTime, fromWallClock, zoneOffset } from './clock';
import { firstRowFrom, type Rows } from './ranges';

export const YEAR = 365.25 * DAY;

/** The periods that returns are measured over: the instrument's days, or single bars where those are longer. */
export function periodsOf({ bars: { time }, interval, instrument }: Market, { start, end }: Rows) {
  const { zone, dayEnd, daysPerYear } = instrument;
  /** The last row of each period. */
  const lastRows: number[] = [];
  if (interval !== null && interval >= DAY) {
    for (let row = start; row < end; row++) lastRows.push(row);
    const perYear =
      interval < 7 * DAY ? (daysPerYear * DAY) / interval : Math.round(YEAR / interval) || YEAR / interval;
    return { lastRows, perYear };
  }
  const shift = clockTime(dayEnd);
  for (let row = start; row < end;) {
    const day = Math.floor((time[row] + zoneOffset(zone, time[row]) - shift) / DAY);
    const nextDay = firstRowFrom(time, fromWallClock(zone, (day + 1) * DAY + shift));
    row = Math.min(end, Math.max(row + 1, nextDay));
    lastRows.push(row - 1);
  }
  return { lastRows, perYear: daysPerYear };
}

/** The same time of day, some calendar months later in UTC. */
export function monthsAfter(time: number, months: number): number {
  const date = new Date(time / 1000);
  return date.setUTCMonth(date.getUTCMonth() + months) * 1000;
}
