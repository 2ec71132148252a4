// Tells a table's titles and header rows from its data.
import { UserError } from '../../contract/errors';
import { isDateText, isWeekday } from '../2-decode/dates';
import { isMissing, isNumber } from '../2-decode/numbers';
import { type Cell, filledWidth, isBlank, isTotals, type Table } from '../2-decode/table';
import { MAX_COLUMNS } from '../shared/limits';
import { commonest, fractionOf } from '../shared/statistics';
import { isKnownName, rank, words } from './column-names';

export interface Header {
  /** The row of the first data. */
  start: number;
  /** The row of the names; -1 if there is none. */
  row: number;
  width: number;
  /** Empty for a column that has none. */
  names: string[];
  /** The other header rows, such as tickers or units. */
  others: string[][];
  /** The first rows of data. */
  sample: Cell[][];
  /** Whether a row holds totals. */
  isSummary(cells: Cell[]): boolean;
}

export const columnLabel = ({ names }: Header, index: number): string => names[index] || `column ${index + 1}`;

/** As many as a message can list. */
export const listColumns = (header: Header): string[] =>
  header.names.slice(0, 20).map((_, index) => columnLabel(header, index));

/** By its name, or its number from 1. */
export function columnNamed(file: string, header: Header, wanted: string): number {
  const labels = header.names.map((_, index) => columnLabel(header, index));
  const named = labels.includes(wanted)
    ? labels.indexOf(wanted)
    : labels.findIndex((name) => words(name) === words(wanted));
  const index = /^\d+$/.test(wanted) ? Number(wanted) - 1 : named;
  if (!(index in labels)) throw new UserError('no-such-column', { file, wanted, columns: listColumns(header) });
  return index;
}

/** The sampled cells of a column that hold something. */
export const filledCells = ({ sample }: Header, index: number): Cell[] =>
  sample.map((row) => row[index] ?? '').filter((cell) => !isMissing(cell));

const SAMPLE_ROWS = 400;

const isValue = (cell: Cell): boolean => isNumber(cell) || isDateText(String(cell));

function findRows({ head, hasNames }: Table): { row: number; start: number } {
  if (hasNames) return { row: 0, start: 1 };
  const values = head.slice(0, 200).map((row) => row.filter(isValue).length);
  const usual = commonest(values.filter((count) => count > 1)).item;
  const firstFull = values.findIndex((count) => count >= (usual ?? Infinity));
  if (firstFull < 0) return { row: -1, start: head.length };

  const width = filledWidth(head[firstFull]);
  const scores = head.slice(0, firstFull).map((row, index) => {
    const labels = row.filter((cell) => !isMissing(cell) && !isValue(cell));
    const known = labels.filter((label) => isKnownName(String(label))).length;
    const spansTable = labels.length > width / 2 - 1 && filledWidth(row) >= width - 1;
    return labels.length > values[index] && (spansTable || known > 2) ? 1 + known : 0;
  });
  const best = Math.max(1, ...scores);
  // Names that nobody knows are those nearest the data; known ones come above a row of units.
  const row = best > 1 ? scores.indexOf(best) : scores.lastIndexOf(best);
  // A row of data with empty cells is still data, and must be counted.
  const isData = (index: number): boolean => values[index] > 0 && (row >= 0 || head[index].length >= width);
  return { row, start: values.findIndex((_, index) => index > row && isData(index)) };
}

/** In a short file, a line of credits or a second small table would outweigh the data. */
function withoutFooter(rows: Cell[][]): Cell[][] {
  const width = filledWidth(rows[0] ?? []);
  return rows.slice(0, rows.findLastIndex((cells) => filledWidth(cells) > width / 2) + 1);
}

/** Makes room for the columns that have no name, where it is plain which they are. */
function withUnnamed(
  names: string[],
  [firstRow, second = []]: Cell[][],
  width: number,
  { separator }: Table,
): string[] {
  const dated = names.findIndex((name) => /date|time/i.test(name) || rank(name, 'date') < Infinity);
  const holdsDate = (index: number): boolean => isDateText(String(firstRow[index] ?? ''));
  const next = String(firstRow[dated + 1]);
  const hasTime = rank(names[dated + 1] ?? '', 'time') < Infinity;
  const goesOn = (/^\d\d?:\d\d/.test(next) || isWeekday(next)) && !hasTime;
  const isOneShort = names.length === width - 1;
  // 093000 is a time if it moves on under one date. Among commas, a point shows that it is not half of a price.
  const isPackedClock =
    /^(?:[01]?\d|2[0-3])(?:[0-5]\d){1,2}$/.test(next) &&
    second[dated] === firstRow[dated] &&
    `${second[dated + 1]}` !== next &&
    names.length > 4 &&
    (separator !== ',' || firstRow.some((cell) => /^\d+\.\d+$/.test(`${cell}`)));
  // One name may stand over both a date and its time of day or weekday.
  if (isOneShort && ((holdsDate(dated) && goesOn) || (isPackedClock && !hasTime)))
    return names.toSpliced(dated + 1, 0, '');
  // R writes no name above its row names.
  if (isOneShort && !holdsDate(dated) && (dated !== 0 || holdsDate(1))) return ['', ...names];
  // Among commas or spaces, a cell too many may be half of a number or of a time.
  const isPlain = separator !== ',' && separator !== ' ' && holdsDate(dated) && !goesOn;
  return isPlain ? [...names, ...new Array<string>(width - names.length).fill('')] : names;
}

export function findHeader(table: Table): Header {
  const { head, name: file } = table;
  if (head.every(isBlank))
    throw new UserError('no-rows', { file, holds: table.separator && head.length === 0 ? 'nothing' : 'no-table' });
  if (head.some((row) => row.length > MAX_COLUMNS))
    throw new UserError('file-over-limit', { file, limit: 'columns', most: MAX_COLUMNS });
  const { row, start } = findRows(table);
  // SUM and TOTAL are tickers too, and data does not begin with its totals.
  const isSummary = isTotals(head[start] ?? []) ? () => false : isTotals;
  const sample = withoutFooter(
    head.slice(start, start + SAMPLE_ROWS).filter((cells) => !isBlank(cells) && !isSummary(cells)),
  );
  if (sample.length === 0) throw new UserError('no-rows', { file, holds: 'no-data' });

  const dataWidth = commonest(sample.map(filledWidth)).item ?? 0;
  const written = row < 0 ? [] : head[row].map(String);
  const names = row >= 0 && written.length < dataWidth ? withUnnamed(written, sample, dataWidth, table) : written;
  const width = row < 0 ? Math.max(dataWidth, commonest(sample.map(({ length }) => length)).item ?? 0) : names.length;
  if (row >= 0 && fractionOf(sample, (cells) => filledWidth(cells) > width) > 0.5)
    throw new UserError('rows-wider-than-header', { file, names: width, cells: dataWidth, row: sample[0].map(String) });
  const others = head.slice(0, start).flatMap((cells, index) => (index === row ? [] : [cells.map(String)]));

  const below = others.slice(Math.max(0, row));
  // pandas puts the name of its index on a row of its own.
  const indexName = below.findLast((cells) => filledWidth(cells) === 1)?.[0];
  const named = Array.from(
    { length: width },
    (_, index) => (index === 0 && row >= 0 && indexName) || (names[index] ?? ''),
  );
  return { start, row, width, names: named, others, sample, isSummary };
}
