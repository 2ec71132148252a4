// What import suggests from the bars, for the user to confirm: splits, rolls, dividends and the length of a year.
import type { Adjustment } from '../../contract/datasets';
import { message, type Message } from '../../contract/messages';
import { DAY, formatTime, HOUR } from '../../contract/time';
import { adjust, jumpAt } from '../../market/adjust';
import type { Bars, WrittenBars } from '../../market/bars';
import { reachesZero } from '../../market/below-zero';
import { wallClock } from '../../market/clock';
import { firstRowFrom } from '../../market/ranges';
import { upperMedian } from '../../market/median';
import { type Action, listedActions } from './listed-actions';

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

/** Bonus issues, as new shares for each old one. Prices fall that far on news too, so the jump must stand alone. */
const BONUS_ISSUES = [1.1, 1.2, 1.25, 1.3, 4 / 3, 1.4, 1.5, 1.6, 5 / 3, 1.7, 1.75, 1.8, 2.2, 2.5].map(
  (shares) => 1 / shares,
);

/**
 * The least jump that is proposed on its own: in logs, and in median overnight gaps. A share's gap on its earnings may
 * be 20 of those, but then its volume is about twice the usual or more.
 */
const LONE = { least: 0.04, gaps: 12, gapsUnlessQuiet: 25, quietVolume: 1.7, mostVolume: 2.5 };
const NEIGHBOURS = 60;

/** News brings wide bars and heavy volume with it. Round a split or a roll, the market is as calm as ever. */
function standsAlone(bars: Bars, breaks: number[], at: number): boolean {
  const { open, high, low, close, volume } = bars;
  const row = breaks[at];
  const size = (ratio: number): number => Math.abs(Math.log(ratio));
  const jump = size(jumpAt(bars, row));
  if (jump < LONE.least || row < 5 || row + 3 > close.length) return false;
  const near = breaks.slice(Math.max(0, at - NEIGHBOURS), at + NEIGHBOURS).filter((other) => other !== row);
  if (near.length < 10) return false;
  const usual = (measure: (row: number) => number): number => upperMedian(near.map(measure));
  const gaps = near.map((other) => size(jumpAt(bars, other)));
  // A session is a bar, or all the bars between two breaks.
  const moves = breaks
    .slice(Math.max(0, at - 2), at + 3)
    .map((first, index, firsts) => size(close[(firsts[index + 1] ?? first + 1) - 1] / open[first]));
  const nextGaps = [breaks[at - 1], breaks[at + 1]].map((other) => size(jumpAt(bars, other)) || 0);
  const range = (other: number): number => size(high[other] / low[other]);
  const usualVolume = volume ? usual((other) => volume[other]) : 0;
  const turnover = volume && usualVolume > 0 ? (volume[row] * Math.min(1, jumpAt(bars, row))) / usualVolume : undefined;
  // With closes alone, nothing tells a crash from a split.
  if (turnover === undefined ? usual(range) === 0 : turnover > LONE.mostVolume) return false;
  const isQuiet = turnover !== undefined && turnover < LONE.quietVolume;
  return (
    jump > (isQuiet ? LONE.gaps : LONE.gapsUnlessQuiet) * upperMedian(gaps) &&
    jump > (isQuiet ? 1.5 : 3) * Math.max(...moves, ...nextGaps) &&
    jump > 2 * gaps.sort((a, b) => b - a)[2] &&
    range(row) <= Math.max(2.5 * usual(range), jump / 8)
  );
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

/** The rows that follow a pause in trading. */
function breaksIn(time: Float64Array, pause: number): number[] {
  const breaks: number[] = [];
  for (let row = 1; row < time.length; row++) if (time[row] - time[row - 1] >= pause) breaks.push(row);
  return breaks;
}

/** In logs: a 6:5 split, less a day's move. */
const LEAST_FALL = 0.15;

/** Where the adjusted close jumps and the close does not: a split that is counted twice or a day late, or a change of unit. */
function inventedJumps({ close, adjustedClose }: WrittenBars): Action[] {
  const jumps: Action[] = [];
  for (let row = 1; adjustedClose && row < close.length; row++) {
    const move = close[row] / close[row - 1];
    const ratio = adjustedClose[row] / adjustedClose[row - 1] / move;
    const size = Math.abs(Math.log(ratio));
    if (size > LEAST_FALL && Math.abs(Math.log(move)) < size / 3) jumps.push({ row, kind: 'split', ratio });
  }
  return jumps;
}

export interface Proposals {
  adjustments: Adjustment[];
  /** Of listed dividends and of falls that are not proposed. */
  notes: Message[];
}

/**
 * Of prices that have an adjusted close, only what that has missed is proposed.
 * @param paysDividends the dataset has confirmed dividends already
 * @param isWanted the bars at which to look
 */
export function proposeAdjustments(
  written: WrittenBars,
  interval: number | null,
  paysDividends = false,
  isWanted: (row: number) => boolean = () => true,
): Proposals {
  if (interval === null || reachesZero(written)) return { adjustments: [], notes: [] };
  const invented = interval <= DAY ? inventedJumps(written) : [];
  const proposal = ({ row, kind, ratio }: Action): Adjustment => ({
    time: formatTime(written.time[row]),
    kind,
    ratio,
    confirmed: false,
  });
  const { bars, adjustment } = adjust(
    written,
    invented.map((jump) => ({ ...proposal(jump), confirmed: true, missedByVendor: true })),
  );
  const { time, open, high, low, close } = bars;
  const breaks = breaksIn(time, Math.min(interval + HOUR / 2, 20 * HOUR));
  const gaps = breaks.map((row) => Math.abs(Math.log(jumpAt(bars, row)))).sort((a, b) => a - b);
  // A normal deviation is 1/1.28 of the size that four gaps in five stay under.
  const noise = (gaps[Math.floor(0.8 * gaps.length)] ?? 0) / 1.28;
  const { actions, uncounted } = listedActions(written, bars, noise, paysDividends);
  const listed = new Set(actions.map(({ row }) => row));
  const listedSplits = new Set(actions.filter(({ kind }) => kind === 'split').map(({ row }) => row));

  const isLevel = (a: number, b: number): boolean => Math.abs(Math.log(a / (b ?? a))) < 0.25;
  const calm = breaks.filter((row) => isLevel(jumpAt(bars, row), 1) && !listed.has(row));
  const mayRoll = interval <= DAY && !adjustment;
  const rolls = new Set(mayRoll ? rollRows(bars, calm) : []);
  const hasRanges = breaks.some((row) => high[row] > low[row]);
  const unlisted = breaks.flatMap((row, at): Action | [] => {
    const jump = jumpAt(bars, row);
    if (rolls.has(row)) return { row, kind: 'roll', ratio: jump };
    if (listedSplits.has(row)) return [];
    const ratio = isLevel(jump, 1) ? undefined : splitRatio(jump);
    // A bad print comes straight back.
    const lasts = isLevel(open[row], close[row + 1]) && isLevel(close[row - 1], close[row - 2]);
    const isUsual = ratio !== undefined && lasts;
    if (listed.has(row) || !standsAlone(bars, breaks, at))
      return isUsual && !actions.some((one) => one.row === row && isLevel(one.ratio, jump))
        ? { row, kind: 'split', ratio }
        : [];
    const miss = (other: number): number => Math.abs(Math.log(jump / other));
    const [nearest] = [...BONUS_ISSUES, ...(isUsual ? [ratio] : [])].sort((a, b) => miss(a) - miss(b));
    if (isUsual) return { row, kind: 'split', ratio: miss(ratio) < Math.max(0.03, 3 * noise) ? ratio : nearest };
    if (rolls.size === 0 && miss(nearest) < Math.min(0.03, Math.max(0.005, 3 * noise)))
      return { row, kind: 'split', ratio: nearest };
    // With closes alone, a day's move cannot be told from a gap.
    return mayRoll && hasRanges ? { row, kind: 'roll', ratio: jump } : [];
  });

  const missed = adjustment && { missedByVendor: true };
  const found = [...invented, ...actions, ...unlisted];
  const adjustments = found
    .filter(({ row }) => isWanted(row))
    .sort((a, b) => a.row - b.row)
    .map((action) => ({ ...proposal(action), ...missed }));
  const notes = uncounted.flatMap(({ column, rows }) => {
    const count = rows.filter(isWanted).length;
    return count > 0 ? message('dividends-not-counted', { column, count }) : [];
  });
  // With closes alone or few bars beside it, nothing tells such a fall from news.
  const falls = breaks.filter((row, at) => {
    const fall = -Math.log(jumpAt(bars, row));
    const canTell = (hasRanges || bars.volume) && at > 10 && at + 3 < breaks.length;
    if (canTell || fall < Math.max(LEAST_FALL, 8 * noise)) return false;
    const isCalm = [-2, -1, 1, 2].every(
      (by) => !(Math.abs(Math.log(close[row + by] / close[row + by - 1])) > fall / 4),
    );
    return isCalm && isWanted(row) && !found.some((one) => one.row === row);
  });
  if (falls.length > 0 && interval <= DAY)
    notes.push(message('may-be-splits', { times: falls.slice(0, 5).map((row) => time[row]) }));
  return { adjustments, notes };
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
