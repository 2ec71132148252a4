// Which columns hold the date and the time of day.
import { UserError } from '../../contract/errors';
import type { ColumnRole } from '../../contract/importing';
import { DAY, MINUTE } from '../../contract/time';
import { DATE_ORDERS } from '../2-decode/dates';
import type { Cell } from '../2-decode/table';
import { clockFormOf, type DateForm, dateFormOf, dateReader } from '../2-decode/time-forms';
import { DATE_PARTS } from '../2-decode/time-parts';
import type { TimeColumns } from '../2-decode/time-reader';
import { fractionOf, lowest } from '../shared/statistics';
import { isClosingTime, isSideTime, isSplitName, rank } from './column-names';
import { columnLabel, type Header, listColumns } from './header';
import { PartFinder } from './time-part-columns';

function showsTimeOfDay(cells: Cell[], form: DateForm): boolean {
  const readers = DATE_ORDERS.map((order) => dateReader(form, order));
  return cells.some((cell) => {
    let reading = null;
    for (const read of readers) reading ??= read(cell);
    return reading && reading.wall % DAY;
  });
}

/** As 13:59:59.999 is. */
export const isLastMoment = (time: number): boolean => time % MINUTE >= MINUTE - 1000;

function endsJustShort(cells: Cell[], form: DateForm): boolean {
  const read = dateReader(form, 'dmy');
  return cells.every((cell) => isLastMoment(read(cell)?.wall ?? NaN));
}

/** A volume can look like seconds since 1970, but it does not keep rising or falling. */
function keepsOrder(cells: Cell[]): boolean {
  const steps = cells.slice(1).map((cell, row) => Number(cell) - Number(cells[row]));
  return fractionOf(steps, (step) => step > 0) < 0.1 || fractionOf(steps, (step) => step < 0) < 0.1;
}

/** `cells` are the filled cells sampled from each column. `others` are further times, such as a bar's close. */
export function findTimeColumns(
  file: string,
  header: Header,
  cells: Cell[][],
  given: (ColumnRole | undefined)[],
): TimeColumns & { others: number[] } {
  const { names } = header;
  const free = [...names.keys()].filter((index) => !given[index] && !isSplitName(names[index]));
  const isNamed = (index: number, role: 'date' | 'time'): boolean =>
    given[index] === 'date' || given[index] === 'time' || rank(names[index], role) < Infinity;
  const sampled = (index: number) => ({
    file,
    cell: String(cells[index][0] ?? ''),
    column: columnLabel(header, index),
    number: index + 1,
  });
  const clockForms = cells.map((column, index) => clockFormOf(column, isNamed(index, 'time')));
  const forms = cells.map((column, index) => dateFormOf(column.slice(0, 50), isNamed(index, 'date')));

  // 93000 and 10.30.15 could be dates too; beside a column that can only be a date, they are times of day.
  const dated = free.filter(
    (index) => forms[index] && (forms[index] === 'text' || isNamed(index, 'date') || keepsOrder(cells[index])),
  );
  const surely = dated.filter(
    (index) => !clockForms[index] || !(isNamed(index, 'time') || clockForms[index] === 'text'),
  );
  const candidates = surely.length > 0 ? surely : dated.filter((index) => clockForms[index] !== 'text');
  const hasClock = (index: number): boolean => showsTimeOfDay(cells[index], forms[index] ?? 'text');
  const doubt = (index: number): number => {
    const unnamed = !isNamed(index, 'date');
    const mayBeId = unnamed && forms[index] === 'epoch' && (names[index] !== '' || Number(cells[index][0]) < 1e11);
    const mayBePrice = forms[index] === 'serial' || forms[index] === 'short';
    const isOtherTime =
      isClosingTime(names[index]) || isSideTime(names[index]) || endsJustShort(cells[index], forms[index] ?? 'text');
    return 8 * Number(mayBeId || mayBePrice) + 4 * Number(isOtherTime) + 2 * Number(unnamed) + Number(!hasClock(index));
  };
  // A user may well call a column of full stamps the time.
  const chosen = given.includes('date')
    ? given.indexOf('date')
    : given.findIndex((role, index) => role === 'time' && !clockForms[index]);
  const whole = chosen >= 0 ? chosen : lowest(candidates, doubt);
  const finder = new PartFinder(names, cells, given);
  // Beside a whole date, a year and a month are only features that were made of it.
  const isDoubtful = chosen < 0 && (whole === undefined || doubt(whole) >= 8);
  const isGiven = DATE_PARTS.some((part) => given.includes(part));
  if (isDoubtful || isGiven) finder.findDate(!isGiven && whole !== undefined && isNamed(whole, 'date'));
  const { parts } = finder;
  const index = parts.year ?? whole;
  const form = parts.year !== undefined ? 'parts' : whole === undefined ? null : forms[whole];
  if (index === undefined || !form) {
    const suspect = index ?? lowest(free, (other) => rank(names[other], 'date'));
    if (suspect !== undefined) throw new UserError('not-a-date', sampled(suspect));
    throw new UserError('no-date-column', { file, columns: listColumns(header) });
  }

  const hasOwnClock = form !== 'parts' && hasClock(index);
  const hasMinutes = (other: number): boolean =>
    clockForms[other] === 'text' || (isNamed(other, 'time') && Number(clockForms[other]) > 2);
  const hasClockColumn = given.includes('time') || free.some((other) => other !== index && hasMinutes(other));
  if (given.includes('hour') || !(hasOwnClock || hasClockColumn)) finder.findClock();
  // An hour that stands alone may be written 1330.
  if (parts.minute === undefined && !given.includes('hour') && clockForms[parts.hour ?? -1] !== 2)
    parts.hour = undefined;
  const inParts = Object.values(parts);
  const rest = free.filter(
    (other) => other !== index && !hasOwnClock && parts.hour === undefined && !inParts.includes(other),
  );
  const isClock = (other: number): boolean =>
    clockForms[other] === 'text' ||
    (clockForms[other] !== null && (isNamed(other, 'time') || (other === (parts.day ?? index) + 1 && !names[other])));
  const clock =
    [...given.keys()].find((other) => given[other] === 'time' && other !== index) ??
    rest.find(hasMinutes) ??
    rest.find(isClock) ??
    rest.find((other) => rank(names[other], 'time') < 100 && cells[other].length > 0 && !forms[other]);
  const halfOfDay = free.find((other) => fractionOf(cells[other], (cell) => /^[ap]\.?m\.?$/i.test(String(cell))) > 0.9);
  if (halfOfDay !== undefined && (hasOwnClock || (clock ?? parts.hour) !== undefined))
    throw new UserError('am-pm-apart', sampled(halfOfDay));
  const others = candidates.filter((other) => other !== index && other !== clock && doubt(other) < 8);
  const found = {
    date: { index, form },
    parts: inParts.some((at) => at !== undefined) ? parts : undefined,
    others,
  } as const;
  if (clock === undefined) return found;
  const clockForm = clockForms[clock];
  if (!clockForm) throw new UserError('not-a-time-of-day', sampled(clock));
  return { ...found, clock: { index: clock, form: clockForm } };
}
