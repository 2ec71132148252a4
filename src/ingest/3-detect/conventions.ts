// The habits of writing that one cell cannot settle: the order of a date's parts, the decimal mark and the zone.
// Each is taken from evidence or from the user. None is guessed where a wrong guess would give other numbers.
import { UserError } from '../../contract/errors';
import type { DateOrder, DecimalMark, ReadingOptions } from '../../contract/importing';
import type { Fields } from '../../contract/messages';
import type { AmbiguousDate, Place } from '../../contract/messages/ingest';
import { DATE_ORDERS, parseZone } from '../2-decode/dates';
import { type FractionForm, fractionFormOf, looksLikeFraction } from '../2-decode/fractions';
import { markShownBy } from '../2-decode/numbers';
import type { Cell, ColumnKind, Table } from '../2-decode/table';
import { dateReader } from '../2-decode/time-forms';
import type { TimeColumns } from '../2-decode/time-reader';
import { placeIn } from '../shared/quality-report';
import { fractionOf } from '../shared/statistics';
import { isNoPrice, rank } from './column-names';
import { roughness } from './column-shapes';
import { filledCells, type Header } from './header';

/** What a table shows of one habit. With neither field, it has no cell that the habit bears on. */
interface Evidence<Value, Doubt> {
  shown?: Value;
  /** A cell that can be read in two ways, where no other settles which. */
  doubt?: Doubt;
}

/** `harmless` is set where the doubt makes no difference to this table, as when its only date is 01/01/2024. */
type DateEvidence = Evidence<DateOrder, AmbiguousDate> & { harmless?: DateOrder };
type MarkEvidence = Evidence<DecimalMark, Fields['ambiguous-decimal']>;

/** The sample, then the whole of some columns, a block at a time. Cells of the kind given may be left out. */
async function* cellsIn(table: Table, header: Header, columns: number[], kind?: ColumnKind): AsyncGenerator<Cell[]> {
  const { start, sample, names } = header;
  const kinds = kind && names.map((_, index) => (columns.includes(index) ? kind : undefined));
  yield columns.flatMap((index) => sample.map((row) => row[index] ?? ''));
  for await (const block of table.blocks({ start, columns, kinds })) {
    yield columns.flatMap((index) => [block.column(index)].filter(Array.isArray).flat());
  }
}

function firstPlaceOf(table: Table, { start }: Header, cell: Cell): Place {
  const row = table.head.findIndex((cells, index) => index >= start && cells.includes(cell));
  return placeIn(table, Math.max(row, start));
}

/** The orders that a date of this shape could be in. */
function ordersFor(date: string): readonly DateOrder[] {
  if (/^\d{4}\D|^\d{8}/.test(date)) return [];
  if (/^\D*\d{3}\D/.test(date)) return ['roc'];
  const hasFullYear = /^[^:]*\b\d{4}\b/.test(date);
  // A month's name shows its own place, and nobody writes 01.02.2024 with the month first.
  const mayBeMonthFirst = /(?:^|[^\d/.-])\d\d?([/-])\d\d?\1\d|^\d\d? \d\d? \d|^\d{6}$/.test(date);
  if (!mayBeMonthFirst && /^\p{L}{3}/u.test(date)) return ['dmy'];
  return (['dmy', 'mdy', 'ymd'] as const).filter((order) =>
    order === 'ymd' ? !hasFullYear : order === 'dmy' || mayBeMonthFirst,
  );
}

export async function findDateOrder(table: Table, header: Header, { date }: TimeColumns): Promise<DateEvidence> {
  const { form } = date;
  if (form !== 'text' && form !== 'short') return {};
  const reader = (order: DateOrder) => ({
    order,
    read: dateReader(form, order),
    failed: 0,
    travelled: 0,
    last: NaN,
  });
  const dates = header.sample.map((row) => row[date.index] ?? '');
  const isDate = (cell: Cell): boolean => DATE_ORDERS.some((order) => reader(order).read(cell));
  // Taiwan's years had two digits until 2010.
  const first = dates.find((cell) => /^\d{3}\D/.test(`${cell}`) && isDate(cell)) ?? dates.find(isDate);
  let readings = ordersFor(String(first)).map(reader);
  if (readings.length === 0) return {};

  let doubtful: Cell | undefined;
  let dated = 0;
  for await (const cells of cellsIn(table, header, [date.index])) {
    for (const cell of cells) {
      const walls = readings.map(({ read }) => read(cell)?.wall ?? NaN);
      if (walls.every(Number.isNaN)) continue;
      dated++;
      if (doubtful === undefined && walls.some((wall) => wall !== walls[0])) doubtful = cell;
      readings.forEach((reading, index) => {
        if (Number.isNaN(walls[index])) return void reading.failed++;
        reading.travelled += Math.abs(walls[index] - reading.last) || 0;
        reading.last = walls[index];
      });
    }
    const fewest = Math.min(...readings.map(({ failed }) => failed));
    if (fewest > Math.max(1, 0.01 * dated)) throw new UserError('mixed-date-orders', { file: table.name });
    readings = readings.filter(({ failed }) => failed === fewest);
    // Taking the day for the year makes a year pass with each day.
    const shortest = Math.min(...readings.map(({ travelled }) => travelled));
    readings = readings.filter(({ travelled }) => shortest === 0 || travelled < 100 * shortest);
    if (readings.length === 1) return { shown: readings[0].order };
  }

  const cell = dates.find((cell) => new Set(readings.map(({ read }) => read(cell)?.wall)).size > 1) ?? doubtful ?? '';
  const times = readings.map(({ order, read }) => ({ order, time: read(cell)?.wall ?? 0 }));
  return {
    doubt: { place: firstPlaceOf(table, header, cell), cell: String(cell), readings: times },
    harmless: doubtful === undefined ? readings[0].order : undefined,
  };
}

const isUngrouped = (cell: Cell): boolean => /^\d{4,}$/.test(String(cell));

/** Prices such as 148.171 have a decimal point, which leaves the comma of a volume such as 61,546 to group it. */
function groupsOnlyVolume({ separator }: Table, header: Header, columns: number[]): boolean {
  const has = (mark: string, index: number): boolean =>
    filledCells(header, index).some((cell) => `${cell}`.includes(mark));
  const others = columns.filter((index) => rank(header.names[index], 'volume') === Infinity);
  return separator === ',' && others.some((index) => has('.', index)) && !others.some((index) => has(',', index));
}

export async function findDecimalMark(table: Table, header: Header, columns: number[]): Promise<MarkEvidence> {
  let doubtful: Cell | undefined;
  for await (const cells of cellsIn(table, header, columns, 'whole')) {
    const counts = { point: 0, comma: 0, either: 0 };
    for (const cell of cells) {
      const shown = markShownBy(cell);
      if (shown) counts[shown]++;
      if (shown === 'either' && !String(doubtful).includes(',')) doubtful = cell;
    }
    if (counts.point + counts.comma > 0) return { shown: counts.comma > counts.point ? 'comma' : 'point' };
    // Only where semicolons separate the cells is 1.234 as likely a thousand and more.
    const isPlain = doubtful !== undefined && !String(doubtful).includes(',');
    if (isPlain && (table.separator !== ';' || cells.some((cell) => /^\d{4,}$|^0$/.test(String(cell)))))
      return { shown: 'point' };
    // A table that does not group its thousands has no other use for a comma.
    if (doubtful !== undefined && table.separator === ';' && cells.some(isUngrouped)) return { shown: 'comma' };
    if (doubtful === undefined && table.separator !== ';') return {};
  }
  if (doubtful === undefined) return {};
  if (groupsOnlyVolume(table, header, columns)) return { shown: 'point' };
  return { doubt: { place: firstPlaceOf(table, header, doubtful), cell: String(doubtful) } };
}

const FRACTION_MARK = /^\d+['’^:-]\d/;

/** So many prices would not all read as 32nds by chance. */
const ENOUGH_PRICES = 12;

/**
 * The columns of prices in fractions of a point, and their form. 110'210 is also how the Swiss write 110,210, but
 * their prices do not pass from one thousand to the next without ever ending in 320 or more.
 */
export function findFractions(table: Table, header: Header, columns: number[], given: ReadingOptions['decimal']) {
  const marked = (index: number): string[] =>
    filledCells(header, index)
      .map(String)
      .filter((text) => !/^\d+$/.test(text));
  const isCalm = (index: number): boolean =>
    roughness(filledCells(header, index).map((cell) => parseInt(`${cell}`))) < 0.1;
  const isMarked = (index: number): boolean =>
    header.sample.some((row) => FRACTION_MARK.test(`${row[index]}`)) &&
    fractionOf(marked(index), (text) => FRACTION_MARK.test(text)) > 0.9;
  const indexes = columns.filter(
    (index) =>
      isMarked(index) &&
      isCalm(index) &&
      rank(header.names[index], 'volume') === Infinity &&
      !isNoPrice(header.names[index]),
  );
  const cells = indexes.flatMap(marked).filter((text) => FRACTION_MARK.test(text));
  const mayBeGrouped = cells.every((text) => /^\d+(?:['’]\d{3})+(?:[.,]\d*)?$/.test(text));
  const form: FractionForm | undefined = fractionFormOf(mayBeGrouped ? cells : cells.filter(looksLikeFraction));
  if (cells.length === 0) return undefined;
  if (!mayBeGrouped || given === '32nds') return { indexes, form: form ?? '32nds' };
  if (given || !form || !cells.every(looksLikeFraction)) return undefined;
  if (new Set(cells).size >= ENOUGH_PRICES && new Set(cells.map((text) => parseInt(text))).size > 1)
    return { indexes, form };
  throw new UserError('ambiguous-32nds', { place: firstPlaceOf(table, header, cells[0]), cell: cells[0] });
}

/** A spreadsheet rewrites its numbers in the user's locale but leaves text such as 27.72K, so columns can differ. */
export function markOfColumn({ sample }: Header, index: number): DecimalMark | undefined {
  const shown = new Set(sample.slice(0, 50).map((row) => markShownBy(row[index] ?? '')));
  return shown.has('point') === shown.has('comma') ? undefined : shown.has('point') ? 'point' : 'comma';
}

/** In a heading these name a region's clock the year round, not its winter time. */
const REGIONS: Record<string, string> = { CET: 'Europe/Berlin', EET: 'Europe/Athens', EST: 'America/New_York' };

function zoneIn(text: string): string | number | undefined {
  const [offset] = /(?<![a-z])(?:utc|gmt)(?![a-z])(?: ?[+-]\d\d?(?::?\d\d)?)?/i.exec(text) ?? [];
  const [name = ''] = /[A-Z][A-Za-z]+\/[\w/]+|\b[A-Z]{2,4}\b(?=\)|$)/.exec(text) ?? [];
  return offset ? parseZone(offset.toUpperCase()) : (REGIONS[name] ?? parseZone(name));
}

/**
 * The zone that a table names for its own times: in their column's name, or in a title that speaks of them.
 * Against a zone that the user gave, only UTC or an offset from it in the column's name stands.
 */
export function statedZone(
  table: Table,
  { names, others }: Header,
  { date, clock }: TimeColumns,
  userGaveOne: boolean,
) {
  const headings = [names[date.index], clock ? names[clock.index] : ''];
  if (userGaveOne)
    return headings
      .filter((name) => /utc|gmt/i.test(name))
      .map(zoneIn)
      .at(0);
  const titles = [table.caption ?? '', ...others.map((row) => row.join(' ').trim())];
  const onTimes = titles.filter((title) => /time ?zone|timestamps? (?:are|in)|times (?:are|in)/i.test(title));
  return [...headings, ...onTimes].map(zoneIn).find((zone) => zone !== undefined);
}
