// Whose bars a file holds: one symbol's, a symbol's a row (a long file) or a symbol's a column (a wide file).
import { symbolKey } from '../../contract/baskets';
import { UserError } from '../../contract/errors';
import type { ReadingOptions } from '../../contract/importing';
import { isMissing, isNumber, parseNumber } from '../2-decode/numbers';
import type { Cell, Table } from '../2-decode/table';
import { timeKindOf } from '../2-decode/time-reader';
import { isBookkeeping, rank, words } from '../3-detect/column-names';
import { Roles } from '../3-detect/column-roles';
import { findPrices } from '../3-detect/column-shapes';
import { markOfColumn } from '../3-detect/conventions';
import { findHeader, type Header } from '../3-detect/header';
import { groupBy, stepsOf } from '../shared/statistics';

/** One of a member's columns in a wide file, and what it would be called in a file of its own. */
export interface Field {
  index: number;
  name: string;
}

export type Shape = { header: Header } & (
  | { kind: 'single' }
  | { kind: 'long'; column: number }
  | { kind: 'wide'; times: number[]; members: { symbol: string; fields: Field[] }[] }
);

const FIELD = '(adj(?:usted)?[ ._]?close|adjusted|open|high|low|close|volume)';
const [FIELD_FIRST, FIELD_LAST] = [`^${FIELD}[ ._:-]+(.+)$`, `^(.+?)[ ._:-]+${FIELD}$`].map(
  (one) => new RegExp(one, 'i'),
);
/** What stands beside "close" in the file of one instrument. */
const QUALIFIER = /^(?:bid|ask|mid|adj|adjusted|prev|previous|last|price|time|real|tick|base|quote|unadjusted|raw)\b/;

type Labelled = Field & { symbol: string };

/** "AAPL.Close" or "close_AAPL". */
function inOneName(name: string, index: number): Labelled[] {
  const [, field, symbol] = FIELD_FIRST.exec(name) ?? [];
  const [, before = symbol, after = field] = FIELD_LAST.exec(name) ?? [];
  if (!before || QUALIFIER.test(words(before))) return [];
  return [{ index, symbol: before, name: /^adjusted$/i.test(after) ? 'adj close' : after }];
}

const isPriceName = (name: string): boolean =>
  name.length > 2 && (['close', 'price', 'adjustedClose'] as const).some((role) => rank(name, role) < Infinity);

function grouped(columns: Labelled[]) {
  const groups = groupBy(columns, ({ symbol }) => symbolKey(symbol));
  return [...groups.values()].map((fields) => ({ symbol: fields[0].symbol, fields }));
}

/** One stock may always cost more than another, but a bar's range is about as wide as its move. */
function holdsBars(free: number[], values: number[][]): boolean {
  const { high, low, close } = findPrices(free, values, false) ?? {};
  if (high === undefined || low === undefined || close === undefined) return false;
  const total = (sizes: number[]): number => sizes.reduce((sum, size) => sum + (Math.abs(size) || 0), 0);
  return total(values[high].map((price, row) => price - values[low][row])) < 6 * total(stepsOf(values[close]));
}

/** The columns of each symbol, where a table has several side by side. */
function sideBySide(header: Header, free: number[], values: number[][]): ReturnType<typeof grouped> {
  const { names, others } = header;
  const priced = (columns: Labelled[]) =>
    grouped(columns).filter(({ fields }) => fields.some(({ name }) => isPriceName(name)));

  // pandas writes the symbols in one header row and the fields in another, in either order.
  for (const row of others.filter((cells) => free.every((index) => cells[index]))) {
    const isFields = (cells: string[]): boolean => free.filter((index) => isPriceName(cells[index])).length > 1;
    const [fields, symbols] = isFields(names) ? [names, row] : [row, names];
    const members = priced(free.map((index) => ({ index, name: fields[index], symbol: symbols[index] })));
    if (members.length > 1 && members.every(({ symbol }) => !isNumber(symbol) || /^\d+$/.test(symbol))) return members;
  }

  const named = priced(free.flatMap((index) => inOneName(names[index], index)));
  if (named.length > 1) return named;

  // A few tickers, such as LOW and OPEN, are also the names of prices.
  const prices = free.filter((index) => isPriceName(names[index]));
  const isBars =
    prices.some((index) => /^(?:adj|close|price)/.test(words(names[index]))) || (prices.length > 0 && free.length < 12);
  if (isBars || (free.length < 12 && holdsBars(free, values))) return [];
  const closes = free.filter((index) => names[index] !== '');
  return grouped(closes.map((index) => ({ index, name: 'close', symbol: names[index] })));
}

export function findShape(table: Table, options: ReadingOptions): Shape {
  const header = findHeader(table);
  const { names, sample } = header;
  const roles = new Roles(table.name, header, { column: options.column });
  const chosen = roles.all;
  const times = roles.findTimes();
  const marks = names.map((_, index) => options.decimal ?? markOfColumn(header, index) ?? 'point');
  try {
    roles.findValues(marks, { newestFirst: false, sharesTimes: false }, false);
  } catch (error) {
    // A wide file has no one price. Any other fault comes up again when the member is read.
    if (!(error instanceof UserError)) throw error;
  }
  const cellsAt = (index: number): Cell[] => sample.map((row) => row[index] ?? '').filter((cell) => !isMissing(cell));
  const column = roles.all.indexOf('symbol');
  const holdsPrices = column >= 0 && cellsAt(column).every((cell) => isNumber(cell) && !/^\d+$/.test(String(cell)));
  if (column >= 0 && (!holdsPrices || chosen[column] === 'symbol')) return { header, kind: 'long', column };
  if (header.row < 0 || chosen.includes('close') || chosen.includes('price')) return { header, kind: 'single' };

  const ignored = (options.column ?? []).flatMap((choice) => /^ignore=(.+)/.exec(choice)?.[1] ?? []);
  const free = [...names.keys()].filter((index) => {
    const cells = cellsAt(index);
    const isCounter =
      isBookkeeping(names[index]) && !isPriceName(names[index]) && cells.every((cell) => /^\d+$/.test(String(cell)));
    const isIgnored = ignored.some((one) => one === `${index + 1}` || words(one) === words(names[index]));
    return !timeKindOf(times, index) && !isIgnored && (cells.length === 0 || (cells.some(isNumber) && !isCounter));
  });
  const values = names.map((_, index) => sample.map((row) => parseNumber(row[index] ?? '', marks[index])));
  const members = sideBySide(header, free, values);
  if (members.length < 2) return { header, kind: 'single' };
  const repeated = members.find(({ fields }) => new Set(fields.map(({ name }) => name)).size < fields.length);
  if (repeated) throw new UserError('symbol-repeats', { file: table.name, symbol: repeated.symbol });
  return { header, kind: 'wide', times: [...names.keys()].filter((index) => timeKindOf(times, index)), members };
}

const EXTENSIONS = /(?:\.(?:csv|tsv|txt|dat|json|jsonl|ndjson|parquet|pq|feather|arrow|xlsx|gz|zip))+$/i;
const INTERVAL = '\\d+(?:m|min|h|d|w|[HDW])|[MHDW]\\d{1,2}|[dD]aily|[hH]ourly|[wW]eekly';
const YEAR = '(?:19|20)\\d\\d';
const DATE = `${YEAR}(?:[-_]?\\d\\d){1,2}`;
/** As in BTCUSDT-1h-2024-01. A year alone may be part of a ticker. */
const SUFFIX = new RegExp(`[-_ ](?:(?:${INTERVAL})(?:[-_ ](?:${DATE}|${YEAR}))*|${DATE}(?:[-_ ]${DATE})?)$`);
const NO_SYMBOL = new RegExp(`^(?:${DATE}|${YEAR}|${INTERVAL}|data|prices?|bars|history|ohlcv?|part[-_.].*)$`, 'i');

/** The symbol that each file is named by. Where files of one name such as 2024.csv lie in several folders, the folders name them. */
export function symbolsOfFiles(files: string[]): string[] {
  const paths = files.map((file) =>
    file
      .split(/[\\/]/)
      .map((part) => part.replace(EXTENSIONS, ''))
      .reverse(),
  );
  const byStem = groupBy(paths, ([stem]) => stem);
  const byFolder = [...byStem].some(([stem, { length }]) => NO_SYMBOL.test(stem) && length > 1);
  return paths.map(([stem, folder]) =>
    byFolder && folder && NO_SYMBOL.test(stem) ? folder.replace(/^\w+=/, '') : stem.replace(SUFFIX, '') || stem,
  );
}
