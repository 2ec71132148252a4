import { quotedIdentifier } from '@duckdb/node-api';
import { UserError } from '../contract/errors';
import type { WrittenBars } from '../market/bars';
import { writeColumns } from '../market/duckdb';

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
  const pattern = time.some((instant) => instant % 1e6 !== 0) ? '%Y-%m-%dT%H:%M:%S.%fZ' : '%Y-%m-%dT%H:%M:%SZ';
  const stamp =
    format === '.parquet' ? 'make_timestamptz(c0::BIGINT)' : `strftime(make_timestamp(c0::BIGINT), '${pattern}')`;
  const selected = columns.map(
    ([name], index) => `${index ? `nullif(c${index}, 'nan'::DOUBLE)` : stamp} AS ${quotedIdentifier(name)}`,
  );
  const values = columns.map(([, column]) => column);
  await writeColumns(path, values, { selected, format: FORMATS[format] });
}
