import { adjustmentSize, type Dataset } from '../contract/datasets';
import { formatInterval } from '../contract/time';
import type { Printers } from './print';
import { paragraphs, table, unreadableLines } from './table';

function datasetTable(datasets: Dataset[]): string {
  const rows = datasets.map(({ name, simulated, interval, first, last, bars }) => [
    simulated ? `${name} (simulated)` : name,
    formatInterval(interval),
    first.time,
    last.time,
    bars.toLocaleString('en-US'),
  ]);
  return table([['Dataset', 'Interval', 'First', 'Last', 'Bars'], ...rows], 4);
}

function terms({ instrument, columns }: Dataset): string {
  const { zone, currency, multiplier, dayEnd, daysPerYear, hours, flatByClose, costs } = instrument;
  const set = Object.entries(costs).filter(([, value]) => value !== undefined);
  return table(
    [
      ['Day', `ends ${dayEnd} in ${zone}; ${daysPerYear} a year`],
      ['Hours', `${hours ? `${hours.open}-${hours.close}` : 'all'}${flatByClose ? ', flat by the close' : ''}`],
      ['Unit', `price x ${multiplier} ${currency}`],
      ['Costs', set.map(([name, value]) => `${name}=${value}`).join(', ') || 'none set, so the defaults are assumed'],
      ['Columns', columns.join(', ') || 'no extra ones'],
    ],
    2,
  );
}

function adjustmentLines({ name, adjustments }: Dataset): string | false {
  const rows = adjustments.map((one) => [
    one.time,
    one.kind,
    one.confirmed ? 'confirmed' : 'proposed',
    adjustmentSize(one),
  ]);
  const advice = `Settle the proposals with: holdout datasets edit "${name}" --confirm all (or a date; or --drop)`;
  const isOpen = adjustments.some(({ confirmed }) => !confirmed);
  return rows.length > 0 && paragraphs(table([['From', 'Kind', 'State', 'Size'], ...rows], 3), isOpen && advice);
}

const summary = (dataset: Dataset): string =>
  paragraphs(datasetTable([dataset]), terms(dataset), adjustmentLines(dataset));
const report = (dataset: Dataset): string => paragraphs(summary(dataset), dataset.notes.join('\n'));

export const datasetPrinters: Printers = {
  importDataset: report,
  showDataset: ({ versions, models, ...dataset }) =>
    paragraphs(report(dataset), `Versions: ${versions}. Models trained on it: ${models.join(', ') || 'none'}.`),
  editDataset: summary,
  renameDataset: (dataset) => datasetTable([dataset]),
  exportDataset: ({ file, bars }) => `Wrote ${bars.toLocaleString('en-US')} bars to ${file}.`,
  deleteDataset: ({ deleted }) => `Deleted "${deleted}".`,
  addSamples: datasetTable,
  listDatasets: ({ datasets, unreadable }) =>
    paragraphs(
      datasets.length > 0 ? datasetTable(datasets) : 'No datasets yet. Try "holdout import".',
      unreadableLines(unreadable),
    ),
};
