// A program's arrays as a source that the importer reads like any file, so that they get the same checks.
import { isDate } from 'node:util/types';
import { UserError } from '../contract/errors';
import type { SourcePart } from '../ingest/2-decode/open-table';
import {
  BLOCK_ROWS,
  type Column,
  RECORDS,
  type Table,
  tableOfRows,
  toCell,
  typedTable,
} from '../ingest/2-decode/table';
import { toMicroseconds } from './calls';

type Values = ArrayLike<unknown>;

const isObject = (value: unknown): value is Record<string, unknown> => typeof value === 'object' && value !== null;
export const isList = (value: unknown): value is Values =>
  Array.isArray(value) || (ArrayBuffer.isView(value) && 'length' in value);
const isEmpty = (value: unknown): boolean => value === null || value === undefined;

function readerOf(values: Values): (start: number, count: number) => Column {
  const isOf = (test: (value: unknown) => boolean): boolean =>
    Array.prototype.every.call(values, (value) => test(value) || isEmpty(value));
  const doubles = (read: (value: never) => number) => (start: number, count: number) =>
    new Float64Array(count).map((_, row) => (isEmpty(values[start + row]) ? NaN : read(values[start + row] as never)));
  if (isOf((value) => typeof value === 'number')) return doubles((value) => (Number.isFinite(value) ? value : NaN));
  if (isOf(isDate)) return (start, count) => ({ micros: doubles(toMicroseconds)(start, count), utc: true });
  return (start, count) => Array.from({ length: count }, (_, row) => cellOf(values[start + row]));
}

const cellOf = (value: unknown) => toCell(isDate(value) ? value.toJSON() : value);

function tableOfColumns(name: string, columns: [string, Values][]): Promise<Table> {
  const [[first, { length }]] = columns;
  const odd = columns.find(([, values]) => values.length !== length);
  if (odd)
    throw new UserError('column-lengths-differ', { column: odd[0], length: odd[1].length, first, expected: length });
  const [names, readers] = [columns.map(([column]) => column), columns.map(([, values]) => readerOf(values))];
  return typedTable(name, names, length, function* () {
    for (let start = 0; start < length; start += BLOCK_ROWS) {
      const count = Math.min(BLOCK_ROWS, length - start);
      yield { start: start + 1, count, column: (index: number) => readers[index](start, count) };
    }
  });
}

function columnsOfRecords(records: Record<string, unknown>[]): [string, Values][] {
  const names = new Set<string>();
  for (const record of records) for (const name in record) names.add(name);
  return Array.from(names, (name) => [name, records.map((record) => record[name])]);
}

async function tableOf(name: string, given: unknown): Promise<Table | undefined> {
  if (!isObject(given)) return undefined;
  if (Array.isArray(given) && given.every(isList))
    return tableOfRows(name, [[], ...given.map((row) => Array.from(row, cellOf))], RECORDS);
  if (isList(given) && !(Array.isArray(given) && given.every(isObject))) return undefined;
  const columns = (Array.isArray(given) ? columnsOfRecords(given) : Object.entries(given)).filter(
    ([, values]) => !isEmpty(values),
  );
  const isTable = columns.length > 0 && columns.every(([, values]) => isList(values) && values.length > 0);
  return isTable ? tableOfColumns(name, columns as [string, Values][]) : undefined;
}

/** @param name what messages call it */
export async function sourceOfTable(
  what: 'bars' | 'positions',
  given: unknown,
  name: string = what,
): Promise<SourcePart> {
  const table = isList(given) && given.length === 0 ? undefined : await tableOf(name, given);
  if (!table) throw new UserError('not-a-table', { what });
  return { path: name, name, bytes: table.length, format: 'json', open: async () => table };
}
