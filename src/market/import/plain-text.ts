// The quick way through a large text file whose cells are all as a program writes them. DuckDB parses it on every
// core, and hands back to the general reader at the first row that is anything else.
import { open } from 'node:fs/promises';
import type { DuckDBValue } from '@duckdb/node-api';
import { asDouble, doublesOf, literalPath, streamQuery } from '../duckdb';
import { isNumber, PLAIN_NUMBER } from './numbers';
import type { Source } from './sources';
import type { Block, Body, Cell, Column } from './table';

/** Below this, starting DuckDB costs more than it saves. */
const WORTHWHILE_BYTES = 1e6;

interface PlainColumn {
  type: 'DOUBLE' | 'VARCHAR';
  /** Gives a double, and fails on a cell unlike those sampled. */
  sql: string;
  wrap(values: Float64Array): Column;
}

const ISO = /^\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d{1,6})?)?(Z|[+-]\d\d:\d\d)?)?$/;

function plainColumn(name: string, cells: string[], bind: (value: string) => string): PlainColumn | null {
  const filled = cells.filter(Boolean);
  if (filled.every((cell) => PLAIN_NUMBER.test(cell))) {
    return { type: 'DOUBLE', sql: name, wrap: (values) => values };
  }
  const otherwise = "ELSE error('not plain') END";
  const utc = Boolean(ISO.exec(cells[0])?.[1]);
  if (
    cells.every((cell) => ISO.test(cell) && cell.length === cells[0].length && Boolean(ISO.exec(cell)?.[1]) === utc)
  ) {
    // DuckDB's casts take or drop an offset without a word, so each cell must have the shape of the first.
    const shape = bind(cells[0].replace(/[^:.Z]/g, '_'));
    const sql = `CASE WHEN ${name} LIKE ${shape} THEN epoch_us(${name}::${utc ? 'TIMESTAMPTZ' : 'TIMESTAMP'}) ${otherwise}`;
    return { type: 'VARCHAR', sql, wrap: (micros) => ({ micros, utc }) };
  }
  const words = [...new Set(cells)];
  if (words.length > 4 || words.some((word) => isNumber(word) || /^\d/.test(word))) return null;
  const sql = `CASE ${name} ${words.map((word, index) => `WHEN ${bind(word)} THEN ${index}`).join(' ')} ${otherwise}`;
  return { type: 'VARCHAR', sql, wrap: (values) => Array.from(values, (index) => words[index]) };
}

/** DuckDB passes over blank lines uncounted, which would put every later line number out. */
async function hasBlankLine(path: string): Promise<boolean> {
  const file = await open(path);
  const buffer = Buffer.allocUnsafe(2 ** 22);
  try {
    for (let position = 0; ; position += buffer.length - 2) {
      const { bytesRead } = await file.read(buffer, 0, buffer.length, position);
      const isLast = bytesRead < buffer.length;
      let end = bytesRead;
      while (isLast && buffer[end - 1] <= 32) end--;
      const text = buffer.subarray(0, end);
      if (text.includes('\n\n') || (text.includes('\r') && /\n\r|\r\r/.test(text.toString('latin1')))) return true;
      if (isLast) return false;
    }
  } finally {
    await file.close();
  }
}

/** Returns the row at which it gave up, or null if it read them all. */
export async function* plainBlocks(
  source: Source,
  head: Cell[][],
  separator: string,
  body: Body,
): AsyncGenerator<Block, number | null> {
  let start = body.start;
  if (source.bytes < WORTHWHILE_BYTES || source.partial || separator === ' ' || !body.plainNumbers) return start;
  const rows = head.slice(start) as string[][];
  const values: DuckDBValue[] = [literalPath(source.path), separator, start];
  const bind = (value: string): string => `$${values.push(value)}`;
  const columns = new Map<number, PlainColumn>();
  for (const index of body.columns) {
    const column = plainColumn(
      `c${index}`,
      rows.map((row) => row[index] ?? ''),
      bind,
    );
    if (!column) return start;
    columns.set(index, column);
  }
  if (await hasBlankLine(source.path)) return start;

  const types = rows[0].map((_, index) => `c${index}: '${columns.get(index)?.type ?? 'VARCHAR'}'`);
  const sql = `SELECT ${[...columns.values()].map(({ sql }) => asDouble(sql)).join()}
    FROM read_csv($1, delim = $2, skip = $3, columns = {${types.join()}}, header = false, auto_detect = false,
      quote = '', escape = '', compression = 'none', hive_partitioning = false, buffer_size = 4000000)`;
  const order = [...columns.keys()];
  try {
    for await (const chunk of streamQuery(sql, values)) {
      const column = (index: number): Column => columns.get(index)?.wrap(doublesOf(chunk, order.indexOf(index))) ?? [];
      yield { start, count: chunk.rowCount, column };
      start += chunk.rowCount;
    }
  } catch {
    return start;
  }
  return null;
}
