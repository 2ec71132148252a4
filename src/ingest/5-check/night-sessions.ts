// Night sessions that carry the date of their trading day. Sorted as they are written, a night would come after the day
// that followed it, and a strategy would see that day before it traded the night.
import { UserError } from '../../contract/errors';
import type { ReadingOptions } from '../../contract/importing';
import { DAY, HOUR } from '../../contract/time';
import { modulo } from '../../contract/trading-dates';
import { fromWallClock, wallClock } from '../../market/clock';
import type { ImportPlan } from '../4-read/import-plan';
import type { FileRead } from '../4-read/read-tables';
import type { Frame } from '../shared/frame';

/** No night session opens before the first of these, or runs on past the second. */
const [AFTERNOON, DAWN] = [15 * HOUR, 7 * HOUR];
/** Dates further apart than this have a hole in the data between them, and not a holiday. */
const LONGEST_HOLIDAY = 11;

const dateOf = (wall: number): number => Math.floor(wall / DAY);
const clockOf = (wall: number): number => modulo(wall, DAY);

/** Day 4 after the start of 1970 was a Monday. */
const weekdayBefore = (date: number): number => date - ([3, 1, 1, 1, 1, 1, 2][modulo(date - 4, 7)] ?? 1);

/** The exchanges of the Americas open their week on Sunday evening. Those of Asia and Moscow have a Friday night. */
function nightIn(zone: string | number): ReadingOptions['night'] {
  if (/^(?:America|US)\//.test(`${zone}`)) return 'sunday';
  return /^Asia\/|^Europe\/Moscow$/.test(`${zone}`) ? 'friday' : undefined;
}

/** By how many days each row's date is to move, where the rows from `evening` on open the trading day. */
function shiftsBack(walls: Float64Array, evening: number, night: 'friday' | 'sunday'): Float64Array {
  const dates = [...new Set(walls.filter((wall) => clockOf(wall) >= DAWN && clockOf(wall) < evening).map(dateOf))].sort(
    (a, b) => a - b,
  );
  const eves = new Map<number, number>();
  function eveOf(date: number): number {
    const traded = eves.get(date) ?? dates.findLast((other) => other < date) ?? -Infinity;
    eves.set(date, traded);
    return night === 'sunday' ? date - 1 : date - traded > LONGEST_HOLIDAY ? weekdayBefore(date) : traded;
  }
  return walls.map((wall) => {
    const [date, clock] = [dateOf(wall), clockOf(wall)];
    return clock >= evening ? eveOf(date) - date : clock < DAWN ? eveOf(date) + 1 - date : 0;
  });
}

/** Gives such rows their calendar dates, in place. The rows are in the order of their files. True if any moved. */
export function moveNights({ time, origin }: Frame, files: FileRead[], { options, report }: ImportPlan): boolean {
  const { zone, ticks } = files[0].layout;
  const toWall = typeof zone === 'number' ? (at: number) => at + zone : wallClock(zone);
  const steps = files.flatMap(({ stepsBack }) => stepsBack);
  const daily = steps.filter(({ from, to }) => dateOf(toWall(from)) === dateOf(toWall(to)));
  const isKnown = options.night !== undefined || options.found?.hasMovedNights === true;
  // Shuffled rows go back many times a day, and days that come newest first go back to another date.
  const dates = new Set(daily.map(({ to }) => dateOf(toWall(to))));
  const isHabit =
    dates.size >= 0.9 * daily.length &&
    daily.length > steps.length / 2 &&
    steps.length >= 0.5 * report.count('outOfOrder');
  if (daily.length < (isKnown ? 1 : 2) || !isHabit) return false;

  const place = report.placeOf(daily[0].origin, true);
  const refusal = (mend: 'night' | 'bars' | 'dates') =>
    new UserError('clock-runs-back', { place, count: daily.length, mend });
  const walls = time.map(toWall);
  // The earliest hour at which a date's rows begin, among the dates that go back.
  const begins = new Map<number, number>();
  for (const wall of walls)
    if (dates.has(dateOf(wall)) && !begins.has(dateOf(wall))) begins.set(dateOf(wall), clockOf(wall));
  const evening = Math.min(...begins.values());
  const isLate = daily.every(({ from }) => clockOf(toWall(from)) >= AFTERNOON);
  // A few stray rows are not a session.
  if (!isKnown && daily.length < 0.1 * new Set(walls.map(dateOf)).size && !(isLate && evening >= AFTERNOON))
    return false;
  if (ticks) throw refusal('bars');
  if (!isLate) throw refusal('dates');

  // Where the day comes first, it is only the hours after midnight that have kept its date.
  const night = evening < AFTERNOON ? 'small-hours' : (options.night ?? nightIn(zone));
  if (!night) throw refusal('night');
  const shifts =
    night === 'small-hours' ? walls.map((wall) => Number(clockOf(wall) < DAWN)) : shiftsBack(walls, evening, night);
  for (let row = 0; row < time.length; row++) {
    const wall = walls[row] + shifts[row] * DAY;
    if (shifts[row]) time[row] = typeof zone === 'number' ? wall - zone : fromWallClock(zone, wall);
  }
  const goesBack = (at: number, row: number): boolean =>
    at < time[row - 1] && report.fileOf(origin[row]) === report.fileOf(origin[row - 1]);
  if (time.some(goesBack)) throw refusal('dates');
  report.forget('outOfOrder');
  report.note('nights-moved', { count: shifts.filter(Boolean).length, night });
  return true;
}
