// One symbol may have several series: a share and its block deals, or a future's expiries. Their rows share times.
import { UserError } from '../../contract/errors';
import { cellsOf, type Table } from '../2-decode/table';
import { columnLabel } from '../3-detect/header';
import type { Layout } from '../3-detect/layout';
import { type Frame, inTimeOrder } from '../shared/frame';
import type { QualityReport } from '../shared/quality-report';

/**
 * Stops where rows of one time differ in their values and in a label. Labels are read only then, in a second pass,
 * so that a sound file pays nothing. `rows` are those of this table.
 */
export async function refuseSeveralSeries(table: Table, layout: Layout, rows: Frame, report: QualityReport) {
  const { header, labels } = layout;
  const { time, open, close, volume, origin } = inTimeOrder(rows);
  const differs = (row: number): boolean =>
    open[row] !== open[row - 1] || close[row] !== close[row - 1] || !Object.is(volume?.[row], volume?.[row - 1]);
  const pairs: { time: number; rows: number[] }[] = [];
  for (let row = 1; row < time.length && pairs.length < 1000; row++)
    if (time[row] === time[row - 1] && differs(row))
      pairs.push({ time: time[row], rows: [row - 1, row].map((at) => report.rowOf(origin[at])) });
  if (pairs.length === 0) return;

  const cells = new Map(pairs.flatMap(({ rows }) => rows.map((row) => [row, [] as string[]])));
  const last = Math.max(...cells.keys());
  for await (const { start, count, column } of table.blocks({ start: header.start, columns: labels })) {
    const columns = labels.map((index) => cellsOf(column(index)));
    for (let row = 0; row < count; row++) cells.get(start + row)?.push(...columns.map((one) => `${one[row]}`));
    if (start + count > last) break;
  }
  for (const [at, index] of labels.entries()) {
    const valuesOf = (rows: number[]): string[] => [...new Set(rows.map((row) => cells.get(row)?.[at] ?? ''))];
    const clashes = pairs.filter(({ rows }) => valuesOf(rows).length > 1);
    if (clashes.length === 0) continue;
    // The usual series comes first, as the likeliest choice.
    const usual = (value: string): number => header.sample.filter((row) => `${row[index]}` === value).length;
    const values = valuesOf(clashes.flatMap(({ rows }) => rows)).sort((a, b) => usual(b) - usual(a));
    throw new UserError('several-series', {
      file: table.name,
      column: columnLabel(header, index),
      values,
      time: clashes[0].time,
    });
  }
}
