// Whether a file's times mark the close of each bar. Taken for opens, they would put every bar one bar late.
import { UserError } from '../../contract/errors';
import { sessionsOf } from '../../contract/hours';
import type { ReadingOptions } from '../../contract/importing';
import { DAY, HOUR, MINUTE, SECOND } from '../../contract/time';
import { modulo } from '../../contract/trading-dates';
import { clockTime, wallClock } from '../../market/clock';
import type { ImportPlan } from '../4-read/import-plan';
import type { FileRead } from '../4-read/read-tables';
import type { Frame } from '../shared/frame';
import type { QualityReport } from '../shared/quality-report';
import { commonest, fractionOf } from '../shared/statistics';

/** The times of day of the bars on either side of each night or weekend. */
function sessionEdges(time: Float64Array, interval: number, zone: string) {
  const toWall = wallClock(zone);
  const [lasts, firsts]: number[][] = [[], []];
  for (let row = 1; row < time.length; row++) {
    if (time[row] - time[row - 1] <= Math.max(4 * HOUR, interval)) continue;
    lasts.push(modulo(toWall(time[row - 1]), DAY));
    firsts.push(modulo(toWall(time[row]), DAY));
  }
  return { lasts, firsts };
}

/** Sessions open on the hour or half hour, so first bars that come one bar later were stamped at their close. */
function stampShownBy(firsts: number[], interval: number): ReadingOptions['stamp'] {
  const { item, count } = commonest(firsts.map((clock) => clock % (30 * MINUTE)));
  if (interval >= 30 * MINUTE || count < 2 || count <= firsts.length / 2) return undefined;
  return item === interval ? 'close' : item === 0 ? 'open' : undefined;
}

/** Sessions end at a round time. That is the last stamp if stamps are closes, and one bar later if they are opens. */
function stampShownByEnds(lasts: number[], interval: number): ReadingOptions['stamp'] {
  const roundness = (clock: number): number => [30, 15, 10, 5].find((minutes) => clock % (minutes * MINUTE) === 0) ?? 0;
  const lead = (clock: number): number => roundness(clock) - roundness(clock + interval);
  if (fractionOf(lasts, (clock) => lead(clock) > 0) > 0.5) return 'close';
  return fractionOf(lasts, (clock) => lead(clock) < 0) > 0.5 ? 'open' : undefined;
}

/** Sessions begin within a bar after the instrument opens, and end with a bar at the moment that it closes. */
function endsAtTheBell(
  { firsts, lasts }: ReturnType<typeof sessionEdges>,
  interval: number,
  { hours }: ImportPlan['clock'],
): boolean {
  if (!hours || firsts.length < 2) return false;
  const sessions = sessionsOf(hours).map(({ open, close }) => [open, close].map(clockTime));
  const isLate = (clock: number): boolean => sessions.some(([open]) => clock > open && clock <= open + interval);
  const isClose = (clock: number): boolean => sessions.some(([, close]) => clock === close);
  return fractionOf(firsts, isLate) > 0.8 && fractionOf(lasts, isClose) > 0.8;
}

/** New York, Hong Kong and Shanghai open at 09:30, and close at 16:00 or 15:00. */
function followsHalfPastNine({ firsts, lasts }: ReturnType<typeof sessionEdges>, interval: number): boolean {
  return (
    fractionOf(firsts, (clock) => clock === 9.5 * HOUR + interval) > 0.8 &&
    fractionOf(lasts, (clock) => clock === 15 * HOUR || clock === 16 * HOUR) > 0.8
  );
}

/** NinjaTrader stamps the close. HistData writes the same layout and stamps the open, but has no volume. */
function isNinjaLayout({ layout }: FileRead, { volume }: Frame): boolean {
  return layout.isPackedWithSemicolons && Boolean(volume?.some((amount) => amount > 0));
}

/** For bars in time order. It stops to ask where a close is likely but not shown. */
export function isStampedAtClose(
  files: FileRead[],
  frame: Frame,
  interval: number,
  { options: { found, stamp }, clock, report }: ImportPlan,
): boolean {
  if (stamp) return stamp === 'close';
  if (files[0].layout.stampedAtClose) return true;
  const isNinja = interval < DAY && isNinjaLayout(files[0], frame);
  // Appended files go with the first ones, though they may be too short to show it.
  if (found) return found.atClose && found.inferred === true;
  if (interval >= DAY) return false;

  const edges = sessionEdges(frame.time, interval, clock.zone);
  const shown = stampShownBy(edges.firsts, interval);
  const endsDays = files.some(({ has2400 }) => has2400) && modulo(wallClock(clock.zone)(frame.time[0]), DAY) !== 0;
  if (endsDays || endsAtTheBell(edges, interval, clock) || (isNinja && shown === 'close')) return true;
  const needed = (sign: 'layout' | 'sessions' | 'bell') =>
    new UserError('stamp-needed', { file: files[0].name, interval, sign });
  if (shown === 'close') {
    // India opens at 09:15, so the start alone does not tell.
    const atEnds = stampShownByEnds(edges.lasts, interval);
    if (!atEnds) throw needed('sessions');
    return atEnds === 'close';
  }
  if (isNinja && !shown) {
    // One session has no pause, but it has a start and an end.
    const [first, last] = [0, frame.time.length - 1].map((row) => modulo(wallClock(clock.zone)(frame.time[row]), DAY));
    if (first % (30 * MINUTE) === interval && stampShownByEnds([last], interval) === 'close') return true;
    if (interval > MINUTE) throw needed('layout');
    report.note('may-be-closes', { interval });
  }
  if (!shown && !clock.hours && followsHalfPastNine(edges, interval)) throw needed('bell');
  return false;
}

/** Some vendors end a bar a millisecond early. */
export function moveToOpen({ time }: Frame, interval: number, report: QualityReport): void {
  for (let row = 0; row < time.length; row++) {
    const whole = Math.ceil(time[row] / SECOND) * SECOND;
    time[row] = (whole - time[row] <= 1000 ? whole : time[row]) - interval;
  }
  report.note('moved-to-open', { interval });
}
