// Parquet and Feather, whose columns have names and types.
import { readFile } from 'node:fs/promises';
import { DuckDBTypeId } from '@duckdb/node-api';
import { type Schema, TimeUnit, Type } from '@uwdata/flechette';
import { isZone } from '../../market/clock';
import { asDouble, doublesOf, literalPath, openDatabase, streamQuery } from '../../market/duckdb';
import type { Source } from '../1-unpack/unpack';
import { refuseTooLargeToHold } from '../shared/limits';
import { readArrow } from './arrow';
import { type Block, BLOCK_ROWS, cellsOf, type Column, type Table, toCell, typedTable } from './table';

const PARQUET = 'read_parquet($1, hive_partitioning = false)';

/** Parquet keeps only instants. pandas and Polars add the Arrow schema, which has their zone. */
const ARROW_SCHEMA = "SELECT decode(value) FROM parquet_kv_metadata($1) WHERE key = 'ARROW:schema'";

function zoneIn({ fields }: Schema): string | undefined {
  const zones = fields.map(({ type }) => (type.typeId === Type.Timestamp ? type.timezone : null));
  return zones.find((zone): zone is string => Boolean(zone) && isZone(String(zone)));
}

export async function parquetTable({ path, name }: Source): Promise<Table> {
  const values = [literalPath(path)];
  const { connection, close } = await openDatabase();
  const describe = async () => {
    const result = await connection.run(`FROM ${PARQUET} LIMIT 0`, values);
    const [[count]] = await (await connection.run(`SELECT count(*) FROM ${PARQUET}`, values)).getRows();
    const [[schema] = []] = await (await connection.run(ARROW_SCHEMA, values)).getRows();
    return { schema, names: result.columnNames(), types: result.columnTypes(), length: Number(count) };
  };
  const { schema, names, types, length } = await describe().finally(close);
  const kinds = types.map(({ typeId }) => DuckDBTypeId[typeId]);
  const isStamp = (index: number): boolean => /^DATE|^TIMESTAMP/.test(kinds[index]);
  const isNumeric = (index: number): boolean => /INT$|^U?INTEGER|DOUBLE|FLOAT|DECIMAL/.test(kinds[index]);
  // Columns go by position: their names are the user's text.
  const select = (index: number): string =>
    isStamp(index)
      ? asDouble(`epoch_us(#${index + 1}${kinds[index].includes('TZ') ? '::TIMESTAMPTZ' : ''})`)
      : isNumeric(index)
        ? asDouble(`#${index + 1}`)
        : `#${index + 1}::VARCHAR`;

  const table = await typedTable(name, names, length, async function* (columns) {
    let start = 1;
    for await (const chunk of streamQuery(`SELECT ${columns.map(select).join()} FROM ${PARQUET}`, values)) {
      const column = (index: number): Column => {
        const at = columns.indexOf(index);
        if (isStamp(index)) return { micros: doublesOf(chunk, at), utc: kinds[index].includes('TZ') };
        return isNumeric(index) ? doublesOf(chunk, at) : chunk.getColumnValues(at).map(toCell);
      };
      yield { start, count: chunk.rowCount, column };
      start += chunk.rowCount;
    }
  });
  return { ...table, shownIn: schema ? zoneIn(readArrow(Buffer.from(String(schema), 'base64')).schema) : undefined };
}

const CLOCK_MICROS = {
  [TimeUnit.SECOND]: 1e6,
  [TimeUnit.MILLISECOND]: 1e3,
  [TimeUnit.MICROSECOND]: 1,
  [TimeUnit.NANOSECOND]: 1e-3,
};

export async function featherTable({ path, name, bytes }: Source): Promise<Table> {
  refuseTooLargeToHold(name, bytes);
  const arrow = readArrow(await readFile(path));
  const arrays = arrow.children.map((child) => child.toArray() as ArrayLike<unknown>);
  const slice = (index: number, start: number, count: number): Column => {
    const { type } = arrow.schema.fields[index];
    const cells = Array.from({ length: count }, (_, row) => toCell(arrays[index][start + row]));
    const scaled = (unit: number): Float64Array =>
      Float64Array.from(cells, (cell) => (cell === '' ? NaN : Math.round(Number(cell) * unit)));
    if (type.typeId === Type.Timestamp) return { micros: scaled(1000), utc: Boolean(type.timezone) };
    if (type.typeId === Type.Date) return { micros: scaled(1000), utc: false };
    if (type.typeId !== Type.Time) return cells;
    return cellsOf({ micros: scaled(CLOCK_MICROS[type.unit]), utc: false }).map((stamp) => String(stamp).slice(11));
  };
  const table = await typedTable(name, arrow.names.map(String), arrow.numRows, function* (): Generator<Block> {
    for (let start = 0; start < arrow.numRows; start += BLOCK_ROWS) {
      const count = Math.min(BLOCK_ROWS, arrow.numRows - start);
      yield { start: start + 1, count, column: (index) => slice(index, start, count) };
    }
  });
  return { ...table, shownIn: zoneIn(arrow.schema) };
}
