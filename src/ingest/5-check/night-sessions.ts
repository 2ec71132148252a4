// Night sessions that carry the date of their trading day. Sorted as they are written, a night would come after the day
// that followed it, and a strategy would see that day before it traded the night.
import { UserError } from '../../contract/errors';
import type { Fields } from '../../contract/messages';
import { DAY, HOUR } from '../../contract/time';
import { modulo } from '../../contract/trading-dates';
import { fromWallClock, wallClock } from '../../market/clock';
import { firstRowFrom } from '../../market/ranges';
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
function nightIn(zone: string | number): 'friday' | 'sunday' | undefined {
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

const EVENINGS = [16, 17, 18, 19, 20].map((hour) => hour * HOUR);
/** So many dates tell as much as all of them. */
const DATES_COMPARED = 40;

/**
 * In rows that were sorted by such dates, only the prices tell: a day opens where the evening of its own date closed,
 * and the next date's evening where that day closed. Gives the hour from which that is so, if there is one.
 */
function eveningShownByPrices({ time, open, close }: Frame, toWall: (at: number) => number, fewest: number) {
  const startOf = (row: number, clock: number): number =>
    firstRowFrom(time, time[row] - clockOf(toWall(time[row])) + clock);
  const firsts = [0];
  while (firsts.length <= DATES_COMPARED && firsts[firsts.length - 1] < time.length)
    firsts.push(startOf(firsts[firsts.length - 1], DAY));
  return EVENINGS.find((evening) => {
    const dates = firsts.slice(1).map((end, at) => ({ day: firsts[at], night: startOf(firsts[at], evening), end }));
    const gap = (before: number, after: number): number => Math.abs(open[after] - close[before - 1]);
    let [pairs, asWritten, turned] = [0, 0, 0];
    dates.slice(1).forEach((next, at) => {
      const own = dates[at];
      if (![own, next].every(({ day, night, end }) => day + 1 < night && night < end)) return;
      pairs++;
      asWritten += gap(own.night, own.night) + gap(own.end, next.day);
      turned += gap(own.end, own.day) + gap(own.night, next.night);
    });
    // Over few dates, gaps can be half as large by chance.
    return pairs >= fewest && turned < asWritten * (pairs < 20 ? 0.3 : 0.6);
  });
}

/** Gives such rows their calendar dates, in place. The rows are in the order of their files. True if any moved. */
export function moveNights(frame: Frame, files: FileRead[], { options, report }: ImportPlan): boolean {
  if (options.night === 'calendar') return false;
  const { time, origin } = frame;
  const { zone, ticks } = files[0].layout;
  const toWall = typeof zone === 'number' ? (at: number) => at + zone : wallClock(zone);
  const steps = files.flatMap(({ stepsBack }) => stepsBack);
  const daily = steps.filter(({ from, to }) => dateOf(toWall(from)) === dateOf(toWall(to)));
  const isKnown = options.night !== undefined || options.found?.hasMovedNights === true;
  const move = (walls: Float64Array, shifts: Float64Array, night: Fields['nights-moved']['night']): true => {
    for (let row = 0; row < time.length; row++) {
      const wall = walls[row] + shifts[row] * DAY;
      if (shifts[row]) time[row] = typeof zone === 'number' ? wall - zone : fromWallClock(zone, wall);
    }
    report.note('nights-moved', { count: shifts.filter(Boolean).length, night });
    return true;
  };

  const isSorted =
    !ticks && report.count('outOfOrder') === 0 && files.every(({ span }, at) => !(span.from < files[at - 1]?.span.to));
  const shown = isSorted ? eveningShownByPrices(frame, toWall, isKnown ? 2 : 5) : undefined;
  if (shown !== undefined) {
    if (!options.night) throw new UserError('nights-come-first', { file: files[0].name });
    const walls = time.map(toWall);
    return move(walls, shiftsBack(walls, shown, options.night), options.night);
  }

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
  move(walls, shifts, night);
  const goesBack = (at: number, row: number): boolean =>
    at < time[row - 1] && report.fileOf(origin[row]) === report.fileOf(origin[row - 1]);
  if (time.some(goesBack)) throw refusal('dates');
  report.forget('outOfOrder');
  return true;
}
