// What every file format is turned into: rows of cells, with no meaning yet.

import type { DecimalMark } from '../../contract/importing';
import { formatTime } from '../../contract/time';
import type { Numbered } from '../shared/quality-report';

/** An empty cell is the empty string. */
export type Cell = string | number;

/** Times that the format itself has parsed: clock readings in microseconds, or instants if `utc`. */
export interface Stamps {
  micros: Float64Array;
  utc: boolean;
}

/** Times as text. A row's is that of `cells[codes[row]]`, and so many microseconds `later`. */
export interface Runs {
  cells: string[];
  codes: Int32Array;
  later: Float64Array;
}

export type Column = Cell[] | Float64Array | Stamps | Runs;

/** What a column is expected to hold: any text, dates or times as text, whole numbers, or numbers with this mark. */
export type ColumnKind = 'text' | 'time' | 'whole' | DecimalMark;

/** Consecutive rows of a table. They last until the next block is asked for. */
export interface Block {
  /** The index of its first row in the table. */
  start: number;
  count: number;
  column(index: number): Column;
  /** Given where rows may be blank or differ in length. */
  rows?: Cell[][];
  /** A row as it was written, where the table has text. */
  cellsAt?(row: number): Cell[];
}

/** The part of a table that holds data. */
export interface Body {
  start: number;
  /** Only these will be asked for. */
  columns: number[];
  /** For each column of the table. Given these, it may hand over text as numbers or `Runs`. */
  kinds?: (ColumnKind | undefined)[];
}

export interface Table extends Numbered {
  /** The first rows, enough to tell what the columns are. */
  head: Cell[][];
  /** Exact or estimated. */
  length: number;
  /** The first row holds the column names and every other is data. */
  hasNames?: boolean;
  separator?: string;
  encoding?: string;
  /** Text from outside the rows, which may name a time zone. */
  caption?: string;
  /** The zone that a typed column of instants is meant to be shown in. */
  shownIn?: string;
  /** The sheet that was taken from a workbook of several. */
  longestSheet?: string;
  blocks(body: Body): AsyncIterable<Block> | Iterable<Block>;
}

export const HEAD_ROWS = 1000;
export const BLOCK_ROWS = 8192;

/** For formats whose first row is made of the column names. */
export const RECORDS = { unit: 'record', first: 0 } as const;

export const isBlank = (row: Cell[]): boolean => row.every((cell) => cell === '');

const TOTALS = /^\W*(?:(?:grand |sub-?)?totals?|sum|summe|gesamt|average|итого|合计)\s*:?(?:$|[\t,;|"])/iu;

/** A spreadsheet sums every numeric column, and a sum of times can pass for a time. */
export const isTotals = (row: Cell[]): boolean => TOTALS.test(String(row.find((cell) => cell !== '')));

/** The length of a row, less its trailing empty cells. */
export const filledWidth = (row: Cell[]): number => row.findLastIndex((cell) => cell !== '') + 1;

export function blockOfRows(rows: Cell[][], start: number): Block {
  return {
    start,
    count: rows.length,
    rows,
    cellsAt: (row) => rows[row],
    column: (index) => rows.map((row) => row[index] ?? ''),
  };
}

export function tableOfRows(name: string, rows: Cell[][], numbering: Table['numbering']): Table {
  return {
    name,
    numbering,
    head: rows.slice(0, HEAD_ROWS),
    length: rows.length,
    *blocks({ start }) {
      for (let row = start; row < rows.length; row += BLOCK_ROWS) {
        yield blockOfRows(rows.slice(row, row + BLOCK_ROWS), row);
      }
    },
  };
}

/** Any value that a library hands over, as a cell. */
export function toCell(value: unknown): Cell {
  if (typeof value === 'number') return Number.isFinite(value) ? value : '';
  if (typeof value === 'bigint') return Number(value);
  // As DuckDB writes bytes.
  if (value instanceof Uint8Array) return Buffer.from(value).toString('hex').toUpperCase().replace(/../g, '\\x$&');
  return value === null || value === undefined ? '' : String(value).trim();
}

/** A column that is not `Runs`, as the head shows it. */
export function cellsOf(column: Column): Cell[] {
  if (!('micros' in column)) return Array.from(column as ArrayLike<Cell>, toCell);
  const written = (time: number): string => (column.utc ? formatTime(time) : formatTime(time).slice(0, -1));
  return Array.from(column.micros, (time) => (Math.abs(time) < 2 ** 53 ? written(time) : ''));
}

/** `blocks` gives every record, with the first as row 1. */
export async function typedTable(
  name: string,
  names: string[],
  length: number,
  blocks: (columns: number[]) => ReturnType<Table['blocks']>,
): Promise<Table> {
  const head: Cell[][] = [names];
  for await (const block of blocks([...names.keys()])) {
    const columns = names.map((_, index) => cellsOf(block.column(index)));
    for (let row = 0; row < Math.min(block.count, HEAD_ROWS); row++) head.push(columns.map((cells) => cells[row]));
    break;
  }
  return { name, head, length, numbering: RECORDS, hasNames: true, blocks: ({ columns }) => blocks(columns) };
}
