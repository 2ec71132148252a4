import { DAY, formatInterval, HOUR, MINUTE, SECOND } from '../contract/time';
import type { Market } from './bars';
import { fromWallClock, zoneOffset } from './clock';
import { firstRowFrom, type Rows } from './ranges';

/** A way to group bars into candles. */
export interface Timeframe {
  label: string;
  /** The rows of the candle that holds this row. */
  candleAt(row: number): Rows;
}

/** 1970 began on a Thursday, and weeks begin on Mondays. */
const FIRST_MONDAY = 4 * DAY;

const LENGTHS = [
  ...[10, 100].map((milliseconds) => milliseconds * 1000),
  ...[1, 5, 15, 30].map((seconds) => seconds * SECOND),
  ...[1, 3, 5, 15, 30].map((minutes) => minutes * MINUTE),
  ...[1, 2, 4, 8, 12].map((hours) => hours * HOUR),
  ...[1, 3, 7, 14].map((days) => days * DAY),
];
const MONTHS = [1, 3, 6, 12, 60];

type Period = [from: number, to: number];

/** Of an hour or less, so that an hour which the clocks show twice stays two. */
function shortPeriod(length: number, time: number, zone: string): Period {
  const offset = length > 15 * MINUTE ? zoneOffset(zone, time) : 0;
  const from = Math.floor((time + offset) / length) * length - offset;
  return [from, from + length];
}

function longPeriod(length: number, wall: number): Period {
  const from = Math.floor((wall - FIRST_MONDAY) / length) * length + FIRST_MONDAY;
  return [from, from + length];
}

function calendarPeriod(months: number, wall: number): Period {
  const date = new Date(Math.floor(wall / 1000));
  const first = Math.floor((12 * date.getUTCFullYear() + date.getUTCMonth()) / months) * months;
  const startOf = (month: number): number => Date.UTC(Math.floor(month / 12), month % 12) * 1000;
  return [startOf(first), startOf(first + months)];
}

/**
 * The market's own bars, then every longer timeframe on a zone's clock, shortest first.
 * No candle runs across one of the `cuts`, which are rows.
 */
export function timeframesOf({ bars: { time }, interval }: Market, cuts: number[], zone = 'UTC'): Timeframe[] {
  const merging = (label: string, periodAt: (time: number) => number[]): Timeframe => ({
    label,
    candleAt(row) {
      const [start, end] = periodAt(time[row]).map((edge) => firstRowFrom(time, edge));
      return {
        start: Math.max(Math.min(start, row), ...cuts.filter((cut) => cut <= row)),
        end: Math.min(Math.max(end, row + 1), ...cuts.filter((cut) => cut > row)),
      };
    },
  });
  const onTheWall = (periodAt: (wall: number) => Period) => (at: number) =>
    periodAt(at + zoneOffset(zone, at)).map((edge) => fromWallClock(zone, edge));
  const fixed = (length: number) =>
    length <= HOUR ? (at: number) => shortPeriod(length, at, zone) : onTheWall((wall) => longPeriod(length, wall));
  const holdsWholeBars = (length: number): boolean => !interval || (length > interval && length % interval === 0);
  return [
    { label: formatInterval(interval), candleAt: (row) => ({ start: row, end: row + 1 }) },
    ...LENGTHS.filter(holdsWholeBars).map((length) => merging(formatInterval(length), fixed(length))),
    ...MONTHS.filter((months) => months * 28 * DAY > (interval ?? 0)).map((months) =>
      merging(
        months < 12 ? `${months}mo` : `${months / 12}y`,
        onTheWall((wall) => calendarPeriod(months, wall)),
      ),
    ),
  ];
}

/** The first candles, up to a limit, of those that cover some rows. */
export function candlesFrom(timeframe: Timeframe, { start, end }: Rows, limit = Infinity): Rows[] {
  const candles: Rows[] = [];
  for (let row = start; row < end && candles.length < limit; row = candles[candles.length - 1].end) {
    candles.push(timeframe.candleAt(row));
  }
  return candles;
}

/** The last candles, up to a limit, of those that cover some rows. */
export function candlesUpTo(timeframe: Timeframe, { start, end }: Rows, limit: number): Rows[] {
  const candles: Rows[] = [];
  for (let row = end; row > start && candles.length < limit; row = candles[candles.length - 1].start) {
    candles.push(timeframe.candleAt(row - 1));
  }
  return candles.reverse();
}

export const fits = (timeframe: Timeframe, rows: Rows, most: number): boolean =>
  candlesFrom(timeframe, rows, most + 1).length <= most;

/** The shortest timeframe that covers these rows in no more than so many candles, or else the longest. */
export function fittingTimeframe(timeframes: Timeframe[], rows: Rows, most: number): Timeframe {
  if (rows.end - rows.start <= most) return timeframes[0];
  // From the longest down, since those that fit are quick to count.
  const tooShort = timeframes.findLastIndex((timeframe) => !fits(timeframe, rows, most));
  return timeframes[Math.min(tooShort + 1, timeframes.length - 1)];
}
