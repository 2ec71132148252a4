// The part of the report that says how the files were understood.
import type { ColumnRole } from '../../contract/importing';
import type { Side } from '../../contract/results';
import { columnLabel } from '../3-detect/header';
import type { Layout } from '../3-detect/layout';
import { sideOf } from '../3-detect/quotes';
import type { FileRead } from '../4-read/read-tables';
import type { QualityReport } from '../shared/quality-report';

function noteColumns({ header, roles }: Layout, report: QualityReport): void {
  const columns = roles.map((role, index) => [role, columnLabel(header, index)] as const);
  const labelsOf = (wanted: ColumnRole): string[] => columns.flatMap(([role, label]) => (role === wanted ? label : []));
  report.note('columns-read', {
    used: Object.fromEntries(
      columns
        .filter(([role]) => role !== 'extra' && role !== 'ignore')
        .map(([role]) => [role, labelsOf(role).join(' + ')]),
    ),
    unused: labelsOf('ignore'),
  });
}

const lastPriceOf = ({ roles }: Layout): number => roles.indexOf(roles.includes('close') ? 'close' : 'price');

/** Undefined for trades and mids. */
export const sideRead = (layout: Layout): Side | undefined =>
  layout.isSeries || layout.quotes?.mids.size
    ? undefined
    : (sideOf(layout.header.names[lastPriceOf(layout)]) as Side | undefined);

function noteQuotes(layout: Layout, report: QualityReport): void {
  const [{ header, quotes }, side] = [layout, sideRead(layout)];
  if (quotes?.mids.size)
    report.note('prices-are-mids', { bid: columnLabel(header, quotes.bid), ask: columnLabel(header, quotes.ask) });
  else if (side) report.note('prices-are-one-side', { side, hasSpread: quotes !== undefined });
}

export function noteLayout(files: FileRead[], report: QualityReport): void {
  const [{ layout }] = files;
  const has = (role: ColumnRole): boolean => layout.roles.includes(role);
  noteColumns(layout, report);
  noteQuotes(layout, report);
  for (const { encoding = 'utf-8' } of files.map(({ layout }) => layout))
    if (!encoding.startsWith('utf-')) report.note('read-in-encoding', { encoding });
  if (layout.fraction) report.note('prices-in-fractions', layout.fraction);
  if (layout.ticks && has('open')) report.note('flat-bars-as-trades');
  if (files.some(({ layout }) => layout.newestFirst)) report.note('newest-first');
  if (layout.isSeries) {
    const columns = layout.roles.flatMap((role, index) => (role === 'extra' ? columnLabel(layout.header, index) : []));
    return report.note('read-as-series', { columns });
  }
  if (!layout.ticks && !has('open')) report.note('column-missing', { column: 'open' });
  if (has('open') && !(has('high') && has('low'))) report.note('column-missing', { column: 'high-or-low' });
  if (!has('volume') && has('extra')) report.note('column-missing', { column: 'volume' });
}

export function noteZone(files: FileRead[], zone: string | undefined, report: QualityReport): void {
  const stated = files.find(({ layout }) => layout.statesZone)?.layout.zone;
  if (stated !== undefined) report.note('zone-stated', { zone: stated });
  if (!files.some(({ usedZone }) => usedZone)) return;
  if (zone) report.note('zone-given', { zone });
  else report.note('zone-assumed');
}
