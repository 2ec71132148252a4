import type { Dataset } from '../contract/datasets';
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

export const datasetPrinters: Printers = {
  importDataset: (dataset) => paragraphs(datasetTable([dataset]), dataset.notes.join('\n')),
  addSamples: datasetTable,
  listDatasets: ({ datasets, unreadable }) =>
    paragraphs(
      datasets.length > 0 ? datasetTable(datasets) : 'No datasets yet. Try "holdout import".',
      unreadableLines(unreadable),
    ),
};
