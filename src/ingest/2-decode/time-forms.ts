// The forms in which a column can write dates and times of day, and how to read a cell of each.
import type { DateOrder } from '../../contract/importing';
import { DAY, SECOND } from '../../contract/time';
import { fractionOf } from '../shared/statistics';
import { EARLIEST, isDateText, LATEST, parseClock, parseDate, type Reading, stampParser } from './dates';
import { PLAIN_NUMBER } from './numbers';
import type { Cell } from './table';

/** How a column writes its dates: as words and digits, since 1970, as 20240131, as 240131, or in spreadsheet days. */
export type DateForm = 'text' | 'epoch' | 'packed' | 'short' | 'serial';

/** How a column writes times of day: with separators, as 93000 in so many digits, or as a fraction of the day. */
export type ClockForm = 'text' | 2 | 4 | 6 | 9 | 'fraction';

const SERIAL_OF_1970 = 25569;
/** Taiwan's 1130304. */
const PACKED_ROC = /^(1[01]\d)(\d\d)(\d\d)$/;

function numberIn(cell: Cell): number {
  if (typeof cell === 'number' || PLAIN_NUMBER.test(cell)) return Number(cell);
  const text = cell
    .replace(/^(\d{1,3})((?:[,\s.]\d{3}){2,})$/, (digits) => digits.replace(/\D/g, ''))
    .replace(',', '.');
  return PLAIN_NUMBER.test(text) ? Number(text) : NaN;
}

/** With milliseconds there are more digits than a double holds, so text is taken as it stands. */
function unpack(cell: Cell): number {
  const digits = /^\d+$/.test(String(cell)) ? String(cell) : String(numberIn(cell));
  if (PACKED_ROC.test(digits)) return parseDate(digits.replace(PACKED_ROC, '$1/$2/$3'), 'roc');
  if (![8, 10, 12, 14, 17].includes(digits.length) || !/^(?:1[89]|20)\d+$/.test(digits)) return NaN;
  return parseDate(digits.slice(0, 8), 'ymd') + parseClock(digits.slice(8) || '0');
}

/** Short and serial dates look like prices, so they are taken only from a column known to hold dates. */
export function dateFormOf(cells: Cell[], known: boolean): DateForm | null {
  const mostly = (test: (value: number, row: number) => boolean): boolean => fractionOf(values, test) > 0.7;
  const values = cells.map(numberIn);
  if (fractionOf(cells, (cell, row) => Number.isNaN(values[row]) && isDateText(String(cell))) > 0.7) return 'text';
  const soon = Date.now() / 1000 + (366 * DAY) / SECOND;
  // 1901010100 is also a number of seconds, but one that lies years ahead.
  if (
    mostly((value, row) => !Number.isNaN(unpack(cells[row])) && (known || value > 1e7) && (value < 1e9 || value > soon))
  )
    return 'packed';
  const isRecent = (value: number): boolean =>
    [1, 1e3, 1e6, 1e9].some((unit) => value / unit > 6e8 && value / unit < soon);
  if (mostly(isRecent) || (known && mostly((value) => Math.abs(value) > 1e6))) return 'epoch';
  if (!known) return null;
  const isShort = (cell: Cell): boolean =>
    /^\d{6}$/.test(String(cell)) && isDateText(String(cell).replace(/\d\d\B/g, '$&/'));
  if (fractionOf(cells, isShort) > 0.7) return 'short';
  // Lower numbers are more likely years or row counts than days before 1920.
  return mostly((value) => value > 7300 && value < 80_000) ? 'serial' : null;
}

/** A spreadsheet stores a time of day as a moment of its day zero. */
const withoutDayZero = (cell: Cell): string => String(cell).replace(/^(?:1899-12-3\d|190[04]-01-01)T/, '');

/** Less what a spreadsheet adds to a time that it takes for a number. */
const clockDigits = (cell: Cell): string => String(cell).replace(/[.,]0$|[,\s](?=\d{3}$)/g, '');

export function clockFormOf(cells: Cell[], known: boolean): ClockForm | null {
  const isClock = (text: string): boolean =>
    (known ? /[:時时시]|m$|\..*\./i : /[:時时시]|m$/i).test(text) && !Number.isNaN(parseClock(text));
  // Most columns are prices, and an import may have thousands of files.
  if (
    !known &&
    cells.length > 20 &&
    fractionOf(cells.slice(0, 20), (cell) => /^\d+\.\d*[1-9]\d*$/.test(`${cell}`)) > 0.5
  )
    return null;
  if (fractionOf(cells.map(withoutDayZero), isClock) > 0.7) return 'text';
  if (known && cells.some(numberIn) && cells.map(numberIn).every((value) => value >= 0 && value < 1)) return 'fraction';
  const whole = cells.map(clockDigits).filter((text) => /^\d{1,9}$/.test(text));
  if (whole.length <= 0.7 * cells.length) return null;
  const longest = Math.max(...whole.map((text) => text.length));
  const form = ([2, 4, 6, 9] as const).find((digits) => digits >= longest) ?? 9;
  if (whole.some((text) => Number.isNaN(readClock(text, form)))) return null;
  // Unnamed, whole prices could pass for times; but bars begin on the minute, and trades are stamped in order.
  const isRising = fractionOf(whole, (text, row) => Number(text) >= Number(whole[row - 1] ?? 0)) > 0.9;
  return known || (form > 2 && (isRising || whole.every((text) => /^0+$|00$/.test(text)))) ? form : null;
}

export function readClock(cell: Cell, form: ClockForm): number {
  if (form === 'text') return parseClock(withoutDayZero(cell));
  if (form === 'fraction') return Math.round((numberIn(cell) * DAY) / SECOND) * SECOND;
  const digits = clockDigits(cell).padStart(form, '0');
  return cell !== '' && digits.length === form ? parseClock(digits) : NaN;
}

/** Returns a reader of stamps since 1970 in seconds to nanoseconds, whose unit may change from row to row. */
export function epochReader(): (value: number) => number {
  let [unit, previous] = [0, NaN];
  const inUnit = (value: number, unit: number): number => Math.round(unit < 1 ? value / 1000 : value * unit);
  return (value) => {
    const size = Math.abs(value);
    const likely = size < 1e10 ? 1e6 : size < 1e13 ? 1e3 : size < 1e16 ? 1 : 1e-3;
    // Near 1970 every unit gives small numbers, so a change of unit has to bring the time closer to the last.
    const keeps =
      likely !== unit && Math.abs(inUnit(value, unit) - previous) <= Math.abs(inUnit(value, likely) - previous);
    const time = inUnit(value, keeps ? unit : likely);
    const isPlaceholder = value === 0 && !(Math.abs(previous) < 40 * DAY);
    if (isPlaceholder || !(time > EARLIEST && time < LATEST)) return NaN;
    if (!keeps) unit = likely;
    return (previous = time);
  };
}

/** Returns a reader of one date cell. */
export function dateReader(
  form: DateForm,
  order: DateOrder,
  fromEpoch = epochReader(),
): (cell: Cell) => Reading | null {
  const parse = stampParser(order);
  const reading = (wall: number, zone: 0 | null = null): Reading | null => (Number.isNaN(wall) ? null : { wall, zone });
  let [lastCell, lastDay]: [Cell, number] = ['', NaN];
  return (cell) => {
    if (form === 'text') return parse(String(cell));
    if (form === 'epoch') return reading(fromEpoch(numberIn(cell)), 0);
    if (form === 'serial') return reading(Math.round(((numberIn(cell) - SERIAL_OF_1970) * DAY) / SECOND) * SECOND);
    if (cell !== lastCell) {
      lastCell = cell;
      lastDay = form === 'packed' ? unpack(cell) : parseDate(String(cell).padStart(6, '0'), order);
    }
    return reading(lastDay);
  };
}
