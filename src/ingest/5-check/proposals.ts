// What import suggests from the bars, for the user to confirm: splits, rolls and the length of a year.
import type { Adjustment } from '../../contract/datasets';
import { DAY, formatTime, HOUR } from '../../contract/time';
import { isAdjustedByVendor, jumpAt } from '../../market/adjust';
import type { Bars, WrittenBars } from '../../market/bars';
import { reachesZero } from '../../market/below-zero';
import { wallClock } from '../../market/clock';
import { firstRowFrom } from '../../market/ranges';
import { upperMedian } from '../../market/median';

const SPLITS = [1.5, 2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 20, 25, 30, 40, 50, 100].flatMap((shares) => [
  shares,
  1 / shares,
]);

/** The usual ratio that a jump is within a night's move of, if any. */
function splitRatio(jump: number): number | undefined {
  const miss = (ratio: number): number => Math.abs(Math.log(jump / ratio));
  const nearest = SPLITS.reduce((best, ratio) => (miss(ratio) < miss(best) ? ratio : best));
  return miss(nearest) < (nearest > 0.6 && nearest < 1.6 ? 0.03 : 0.07) ? nearest : undefined;
}

/** A jump over a pause in trading. */
interface Gap {
  row: number;
  size: number;
  /** Counted from year 0. */
  month: number;
  day: number;
}

/** Names the contract that expires about the time of a gap, if any does. */
type Calendar = (gap: Gap) => number | undefined;

/** The third week of March, June, September and December. */
const quarterly: Calendar = ({ month, day }) => (month % 3 === 2 && day >= 7 && day <= 22 ? month : undefined);

/** Monthly contracts expire at any point of the month, within about nine days that depend on the product. */
const MONTHLY = Array.from({ length: 30 }, (_, before): Calendar => ({ month, day }) => {
  if (day > before) return day <= before + 9 ? month : undefined;
  return day + 30 <= before + 9 ? month - 1 : undefined;
});

/** One large gap near an expiry is news. One near most expiries, and seldom elsewhere, is a roll. Gaps come smallest first. */
function rollsOn(calendar: Calendar, gaps: Gap[], fewest: number): Gap[] {
  const largest = new Map<number, Gap>();
  const ordinary: number[] = [];
  for (const gap of gaps) {
    const contract = calendar(gap);
    if (contract === undefined) ordinary.push(gap.size);
    else largest.set(contract, gap);
  }
  const rare = ordinary[Math.floor(0.97 * ordinary.length)];
  const rolls = [...largest.values()].filter(({ size }) => size > Math.max(0.002, rare));
  const isHabit = rolls.length >= fewest && rolls.length >= 0.75 * largest.size;
  return isHabit && upperMedian(rolls.map(({ size }) => size)) > 1.5 * rare ? rolls : [];
}

function rollRows(bars: Bars, breaks: number[]): number[] {
  const gaps = breaks
    .map((row) => {
      const date = new Date(bars.time[row] / 1000);
      const month = date.getUTCFullYear() * 12 + date.getUTCMonth();
      return { row, size: Math.abs(Math.log(jumpAt(bars, row))), month, day: date.getUTCDate() };
    })
    .sort((a, b) => a.size - b.size);
  const total = (rolls: Gap[]): number => rolls.reduce((sum, { size }) => sum + size, 0);
  // Thirty calendars are thirty chances of a coincidence, so they need more rolls to show for it.
  const [monthly] = MONTHLY.map((calendar) => rollsOn(calendar, gaps, 9)).sort((a, b) => total(b) - total(a));
  return (monthly.length > 0 ? monthly : rollsOn(quarterly, gaps, 2)).map(({ row }) => row);
}

export function proposeAdjustments(bars: WrittenBars, interval: number | null): Adjustment[] {
  const { time, close } = bars;
  if (interval === null || isAdjustedByVendor(bars) || reachesZero(bars)) return [];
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
