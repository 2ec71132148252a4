import { join } from 'node:path';
import { quotedIdentifier, quotedString } from '@duckdb/node-api';
import { UserError } from '../contract/errors';
import type { WrittenBars } from '../market/bars';
import { literalPath, writeColumns, writeQuery } from '../market/duckdb';

const FORMATS = {
  '.csv': 'FORMAT csv, HEADER, COMPRESSION none',
  '.csv.gz': 'FORMAT csv, HEADER, COMPRESSION gzip',
  '.parquet': 'FORMAT parquet, COMPRESSION zstd',
};
export type ExportFormat = keyof typeof FORMATS;

export function exportFormatOf(file: string): ExportFormat {
  const format = (Object.keys(FORMATS) as ExportFormat[]).find((ending) => file.toLowerCase().endsWith(ending));
  if (!format) throw new UserError('bad-bars-extension', { file, endings: Object.keys(FORMATS) });
  return format;
}

const hasFractions = (time: Float64Array): boolean => time.some((instant) => instant % 1e6 !== 0);

/** The SQL of an instant, as this format holds it. */
function stampIn(format: ExportFormat, instant: string, withFractions: boolean): string {
  const pattern = withFractions ? '%Y-%m-%dT%H:%M:%S.%fZ' : '%Y-%m-%dT%H:%M:%SZ';
  return format === '.parquet' ? instant : `strftime(make_timestamp(epoch_us(${instant})), '${pattern}')`;
}

/** Writes bars so that an import reads them back the same. Import has made the column names safe for a spreadsheet. */
export async function exportBars(
  path: string,
  format: ExportFormat,
  bars: WrittenBars,
  kind: 'bars' | 'ticks' | 'series',
): Promise<void> {
  const { time, open, high, low, close, volume, adjustedClose } = bars;
  const prices = { bars: { open, high, low, close }, ticks: { price: close }, series: {} }[kind];
  const columns = [...Object.entries({ time, ...prices, volume, adj_close: adjustedClose }), ...bars.columns].filter(
    (entry): entry is [string, Float64Array] => Boolean(entry[1]),
  );
  const stamp = stampIn(format, 'make_timestamptz(c0::BIGINT)', hasFractions(time));
  const selected = columns.map(
    ([name], index) => `${index ? `nullif(c${index}, 'nan'::DOUBLE)` : stamp} AS ${quotedIdentifier(name)}`,
  );
  const values = columns.map(([, column]) => column);
  await writeColumns(path, values, { selected, format: FORMATS[format] });
}

/** Writes a long file, with a `symbol` column. Only one member's bars are in memory at a time. */
export async function exportMembers<Member extends { name: string }>(
  path: string,
  format: ExportFormat,
  members: Member[],
  barsOf: (member: Member) => Promise<WrittenBars>,
  scratch: string,
): Promise<void> {
  const parts = members.map((_, index) => join(scratch, `${index}.parquet`));
  let withFractions = false;
  for (const [index, member] of members.entries()) {
    const bars = await barsOf(member);
    withFractions ||= hasFractions(bars.time);
    await exportBars(parts[index], '.parquet', bars, 'bars');
  }
  const listOf = (texts: string[]): string => `[${texts.map(quotedString).join()}]`;
  const symbol = `${listOf(members.map(({ name }) => name))}[file_index::BIGINT + 1]`;
  const from = `read_parquet(${listOf(parts.map(literalPath))}, union_by_name = true, hive_partitioning = false)`;
  const query = `SELECT ${stampIn(format, 'time', withFractions)} AS time, ${symbol} AS symbol, * EXCLUDE (time) FROM ${from}`;
  await writeQuery(path, () => query, FORMATS[format]);
}
