// The quick way through a large text file whose cells are all as a program writes them. DuckDB parses it on every
// core, and hands back to the general reader at the first row that is anything else.
import { open } from 'node:fs/promises';
import type { DuckDBValue } from '@duckdb/node-api';
import { asDouble, doublesOf, literalPath, streamQuery } from '../duckdb';
import { isNumber, PLAIN_NUMBER } from './numbers';
import type { Source } from './sources';
import { type Block, type Body, type Cell, type Column, isTotals } from './table';

/** Below this, starting DuckDB costs more than it saves. */
const WORTHWHILE_BYTES = 1e6;

/** Up to this, reading a file whole takes too little time and memory to need progress. */
const WHOLE_BYTES = 256e6;
const EMPTY = ['', 'null', 'NaN', 'NA', 'N/A'];
const RETURN = 13;

interface PlainColumn {
  type: 'DOUBLE' | 'VARCHAR';
  /** Gives a double, and fails on a cell unlike those sampled. */
  sql: string;
  wrap(values: Float64Array): Column;
}

const ISO = /^\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d{1,6})?)?(Z|[+-]\d\d:\d\d)?)?$/;
const FIXED_WIDTH = /^(?:\d{4}([./-]?)\d\d\1\d\d|\d\d([./-])\d\d\2\d{4})(?:([ T]+)\d\d(:?)\d\d(\4\d\d(\.\d{3})?)?)?$/;

/** SQL for the microseconds that a column of cells shaped like this one holds; null for other shapes. */
function stampSql(name: string, cell: string, { order }: Body, bind: (value: string) => string): string | null {
  if (ISO.test(cell)) return `epoch_us(${name}::${ISO.exec(cell)?.[1] ? 'TIMESTAMPTZ' : 'TIMESTAMP'})`;
  if (/^\d\d:\d\d(?::\d\d(?:\.\d{1,6})?)?$/.test(cell)) return `epoch_us(${name}::TIME)`;
  const [isFixed, afterYear, beforeYear, beforeClock, colon, seconds, millis] = FIXED_WIDTH.exec(cell) ?? [];
  if (!isFixed || !order || (beforeYear && order === 'ymd')) return null;
  const date = beforeYear
    ? (order === 'dmy' ? ['%d', '%m', '%Y'] : ['%m', '%d', '%Y']).join(beforeYear)
    : ['%Y', '%m', '%d'].join(afterYear);
  const clock = beforeClock ? `${beforeClock}%H${colon}%M${seconds ? `${colon}%S` : ''}${millis ? '.%g' : ''}` : '';
  return `epoch_us(strptime(${name}, ${bind(date + clock)}))`;
}

function plainColumn(name: string, cells: string[], body: Body, bind: (value: string) => string): PlainColumn | null {
  if (cells.every((cell) => PLAIN_NUMBER.test(cell) || EMPTY.includes(cell))) {
    return { type: 'DOUBLE', sql: name, wrap: (values) => values };
  }
  const otherwise = "ELSE error('not plain') END";
  const shapeOf = (cell: string): string => cell.replace(/[^:.Z]/g, '_');
  const shape = shapeOf(cells[0]);
  const stamp = cells.every((cell) => shapeOf(cell) === shape) && stampSql(name, cells[0], body, bind);
  if (stamp) {
    // DuckDB's casts take or drop an offset without a word, so each cell must have the shape of the first.
    const utc = Boolean(ISO.exec(cells[0])?.[1]);

    return {
      type: 'VARCHAR',
      sql: `CASE WHEN ${name} LIKE ${bind(shape)} THEN ${stamp} ${otherwise}`,
      wrap: (micros) => ({ micros, utc }),
    };
  }
  const words = [...new Set(cells)];
  if (words.length > 4 || words.some((word) => isNumber(word) || /^\d/.test(word))) return null;
  const sql = `CASE ${name} ${words.map((word, index) => `WHEN ${bind(word)} THEN ${index}`).join(' ')} ${otherwise}`;
  return { type: 'VARCHAR', sql, wrap: (values) => Array.from(values, (index) => words[index]) };
}

/** DuckDB passes over blank lines uncounted, which would put every later line number out; and takes totals for data. */
async function hasOddLine(path: string): Promise<boolean> {
  const file = await open(path);
  const buffer = Buffer.allocUnsafe(2 ** 20);
  try {
    for (let position = 0; ; position += buffer.length - 2) {
      const { bytesRead } = await file.read(buffer, 0, buffer.length, position);
      const isLast = bytesRead < buffer.length;
      let end = bytesRead;
      while (isLast && buffer[end - 1] <= 32) end--;
      const text = buffer.subarray(0, end);
      const pairs = text.includes(RETURN) ? ['\n\n', '\n\r', '\r\r'] : ['\n\n'];
      if (pairs.some((pair) => text.includes(pair))) return true;
      if (isLast) return isTotals([text.toString('utf8', text.lastIndexOf('\n') + 1)]);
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
  if (source.bytes < WORTHWHILE_BYTES || source.forPreview || separator === ' ' || !body.plainNumbers) return start;
  const rows = head.slice(start) as string[][];
  const values: DuckDBValue[] = [literalPath(source.path), separator, start];
  const bind = (value: string): string => `$${values.push(value)}`;
  const columns = new Map<number, PlainColumn>();
  for (const index of body.columns) {
    const column = plainColumn(
      `c${index}`,
      rows.map((row) => row[index] ?? ''),
      body,
      bind,
    );
    if (!column) return start;
    columns.set(index, column);
  }
  const isOdd = hasOddLine(source.path);

  const types = rows[0].map((_, index) => `c${index}: '${columns.get(index)?.type ?? 'VARCHAR'}'`);
  const sql = `SELECT ${[...columns.values()].map(({ sql }) => asDouble(sql)).join()}
    FROM read_csv($1, delim = $2, skip = $3, columns = {${types.join()}}, header = false, auto_detect = false,
      nullstr = [${EMPTY.map((word) => `'${word}'`).join()}], quote = '', escape = '', compression = 'none', hive_partitioning = false, buffer_size = 4000000)`;
  const order = [...columns.keys()];
  try {
    for await (const chunk of streamQuery(sql, values, source.bytes < WHOLE_BYTES)) {
      if (await isOdd) return start;
      const column = (index: number): Column => columns.get(index)?.wrap(doublesOf(chunk, order.indexOf(index))) ?? [];
      yield { start, count: chunk.rowCount, column };
      start += chunk.rowCount;
    }
  } catch {
    return start;
  }
  return null;
}
