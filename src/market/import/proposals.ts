// What import suggests from the bars, for the user to confirm: splits, rolls and the length of a year.
import type { Adjustment } from '../../contract/datasets';
import { DAY, formatTime, HOUR } from '../../contract/time';
import { isAdjustedByVendor } from '../adjust';
import type { Bars, WrittenBars } from '../bars';
import { wallClock } from '../clock';
import { firstRowFrom } from '../ranges';
import { median } from './inspect';

const SPLITS = [1.5, 2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 20, 25, 30, 40, 50, 100].flatMap((shares) => [
  shares,
  1 / shares,
]);

export const jumpAt = ({ open, close }: Bars, row: number): number => open[row] / close[row - 1];

/** The usual ratio that a jump is within a night's move of, if any. */
export function splitRatio(jump: number): number | undefined {
  const miss = (ratio: number): number => Math.abs(Math.log(jump / ratio));
  const nearest = SPLITS.reduce((best, ratio) => (miss(ratio) < miss(best) ? ratio : best));
  return miss(nearest) < (nearest > 0.6 && nearest < 1.6 ? 0.03 : 0.07) ? nearest : undefined;
}

/** The quarter whose contract expires about now: in the third week of March, June, September or December. */
function expiringQuarter(time: number): number | undefined {
  const date = new Date(time / 1000);
  const isNear = date.getUTCMonth() % 3 === 2 && date.getUTCDate() >= 7 && date.getUTCDate() <= 22;
  return isNear ? date.getUTCFullYear() * 12 + date.getUTCMonth() : undefined;
}

/** One large gap near an expiry is news. One near most expiries, and seldom elsewhere, is a roll. */
function rollRows(bars: Bars, breaks: number[]): number[] {
  const size = (row: number): number => Math.abs(Math.log(jumpAt(bars, row)));
  const largest = new Map<number, number>();
  const ordinary: number[] = [];
  for (const row of breaks) {
    const quarter = expiringQuarter(bars.time[row]);
    if (quarter === undefined) ordinary.push(size(row));
    else if (size(row) >= size(largest.get(quarter) ?? row)) largest.set(quarter, row);
  }
  const rare = ordinary.sort((a, b) => a - b)[Math.floor(0.97 * ordinary.length)];
  const rows = [...largest.values()].filter((row) => size(row) > Math.max(0.002, rare));
  const isHabit = rows.length >= 2 && rows.length >= 0.75 * largest.size;
  return isHabit && median(rows.map(size)) > 1.5 * rare ? rows : [];
}

export function proposeAdjustments(bars: WrittenBars, interval: number | null): Adjustment[] {
  const { time, close } = bars;
  if (interval === null || isAdjustedByVendor(bars)) return [];
  const breaks: number[] = [];
  for (let row = 1; row < time.length; row++)
    if (time[row] - time[row - 1] >= Math.min(interval + HOUR / 2, 20 * HOUR)) breaks.push(row);
  const proposal = (row: number, kind: Adjustment['kind'], ratio: number): Adjustment => ({
    time: formatTime(time[row]),
    kind,
    ratio,
    confirmed: false,
  });

  const isLevel = (a: number, b: number): boolean => Math.abs(Math.log(a / (b ?? a))) < 0.25;
  const splits = breaks.flatMap((row) => {
    const jump = jumpAt(bars, row);
    const ratio = isLevel(jump, 1) ? undefined : splitRatio(jump);
    // A bad print comes straight back.
    const lasts = isLevel(bars.open[row], close[row + 1]) && isLevel(close[row - 1], close[row - 2]);
    return ratio && lasts ? [proposal(row, 'split', ratio)] : [];
  });
  const calm = breaks.filter((row) => isLevel(jumpAt(bars, row), 1));
  const rolls = interval > DAY ? [] : rollRows(bars, calm).map((row) => proposal(row, 'roll', jumpAt(bars, row)));
  return [...splits, ...rolls].sort((a, b) => a.time.localeCompare(b.time));
}

/** 365, 312 or 252, from the weekdays that usually have bars. */
export function proposeDaysPerYear(time: Float64Array, zone: string): number {
  const toWall = wallClock(zone);
  const days = new Array<number>(7).fill(0);
  for (let row = 0; row < time.length;) {
    const wall = toWall(time[row]);
    const day = Math.floor(wall / DAY);
    // Day 2 after the start of 1970 was a Saturday.
    days[(((day - 2) % 7) + 7) % 7]++;
    row = firstRowFrom(time, time[row] + (day + 1) * DAY - wall);
  }
  const usual = Math.max(...days) / 2;
  return [252, 312, 365][Number(days[0] >= usual) + Number(days[1] >= usual)];
}
