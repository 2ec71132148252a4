// Finds the table in a JSON document, whichever way round it was laid out.
import { UserError } from '../../contract/errors';
import type { Source } from '../1-unpack/unpack';
import { MAX_COLUMNS, refuseTooLargeToHold } from '../shared/limits';
import { isDateText } from './dates';
import { readText } from './lines';
import { type Cell, RECORDS, type Table, tableOfRows, toCell } from './table';

type Nested = Record<string, unknown>;
const isNested = (value: unknown): value is Nested => typeof value === 'object' && value !== null;
const isStamp = (key: string): boolean => /^-?\d{9,}$/.test(key) || isDateText(key);
const isKeyedByTime = (value: unknown): boolean => isNested(value) && isStamp(Object.keys(value)[0] ?? '');

/** Lifts the fields of nested objects, as in { time, mid: { o, h, l, c } }. */
function flatten(record: unknown): [string, unknown][] {
  return Object.entries(isNested(record) ? record : {}).flatMap(([key, value]): [string, unknown][] =>
    isNested(value) ? Object.entries(value).map(([inner, cell]) => [`${key} ${inner}`, cell]) : [[key, value]],
  );
}

function fromRecords(records: unknown[]): unknown[][] {
  const indexes = new Map<string, number>();
  const rows = records.map((record) => {
    const row: unknown[] = [];
    for (const [name, value] of flatten(record)) {
      if (!indexes.has(name) && indexes.size <= MAX_COLUMNS) indexes.set(name, indexes.size);
      row[indexes.get(name) ?? MAX_COLUMNS] = value;
    }
    return row;
  });
  return [[...indexes.keys()], ...rows];
}

/** Columns as arrays of one length, or as objects with the same keys. */
function fromColumns(value: Nested): unknown[][] {
  const columns = Object.entries(value).filter(
    (entry): entry is [string, Nested] => isNested(entry[1]) && !isNested(Object.values(entry[1])[0]),
  );
  const keys = Object.keys(columns[0]?.[1] ?? {});
  const hasTimes = isKeyedByTime(columns[0]?.[1]);
  const isTable = columns.every(([, cells]) => Object.keys(cells).length === keys.length);
  if (!isTable || columns.length < (hasTimes ? 1 : 2)) return [];
  const rows = keys.map((key) => [hasTimes ? key : '', ...columns.map(([, cells]) => cells[key])]);
  return [[hasTimes ? 'time' : '', ...columns.map(([name]) => name)], ...rows];
}

/** The longest table within a value. Its first row holds the names, and is empty if there are none. */
function findRows(value: unknown, depth = 0): unknown[][] {
  if (!isNested(value) || depth > 6) return [];
  if (Array.isArray(value)) {
    if (value.length === 1 && findRows(value[0], depth + 1).length > 2) return findRows(value[0], depth + 1);
    if (Array.isArray(value[0])) return [[], ...value.filter(Array.isArray)];
    return isNested(value[0]) ? fromRecords(value) : [];
  }
  if (isKeyedByTime(value)) {
    const entries = Object.entries(value);
    return fromRecords(entries.map(([time, fields]) => ({ time, ...(isNested(fields) ? fields : { close: fields }) })));
  }
  const { data, index } = value;
  const names = value.columns ?? value.column_names;
  if (Array.isArray(names) && Array.isArray(data)) {
    return [['', ...names], ...data.map((row, at) => [Array.isArray(index) ? index[at] : ''].concat(row))];
  }
  return [fromColumns(value), ...Object.values(value).map((inner) => findRows(inner, depth + 1))].reduce(
    (longest, rows) => (rows.length > longest.length ? rows : longest),
  );
}

function parseJson(file: string, json: string): unknown {
  try {
    return JSON.parse(json);
  } catch (error) {
    // The error has no field for where it happened.
    const at = Number(/at position (\d+)/.exec((error as Error).message)?.[1]);
    throw new UserError('invalid-json', { file, near: at ? json.slice(Math.max(0, at - 30), at + 10) : undefined });
  }
}

export async function jsonTable(source: Source): Promise<Table> {
  const { name, bytes } = source;
  refuseTooLargeToHold(name, bytes);
  const content = [...readText(source)].join('').trim();
  // JSON Lines: a whole value on each line.
  const isLines = /^[[{].*[\]}]\s*\n\s*[[{]/.test(content.slice(0, 100_000));
  const document = parseJson(name, isLines ? `[${content.split(/\s*\n\s*/).join()}]` : content);
  const rows = findRows(document).map((row): Cell[] => Array.from(row, toCell));
  return {
    ...tableOfRows(name, rows, RECORDS),
    caption: /"[^"]*time ?zone"\s*:\s*"[^"]*"/i.exec(content.slice(0, 2000))?.[0],
  };
}
