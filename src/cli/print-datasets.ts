import type { Dataset } from '../contract/datasets';
import { isSeries } from '../contract/joins';
import { COST_NAMES } from '../contract/results';
import { formatInterval } from '../contract/time';
import { barLabel } from '../contract/trading-dates';
import {
  adjustmentSize,
  costMark,
  describeAftermath,
  describeDependants,
  describeFunding,
  describeQuotes,
} from '../presentation/datasets';
import { grouped } from '../presentation/format';
import type { Printers } from './printers';
import { paragraphs, table, unreadableLines } from './table';

function datasetTable(datasets: Dataset[]): string {
  const rows = datasets.map((dataset) => [
    dataset.name + (dataset.simulated ? ' (simulated)' : isSeries(dataset) ? ' (series)' : ''),
    formatInterval(dataset.interval),
    barLabel(dataset, dataset.first.time),
    barLabel(dataset, dataset.last.time),
    grouped(dataset.bars),
  ]);
  return table([['Dataset', 'Interval', 'First', 'Last', 'Bars'], ...rows], 4);
}

function instrumentTable(dataset: Dataset): string {
  const { instrument, columns } = dataset;
  const { zone, currency, multiplier, dayEnd, daysPerYear, hours, flatByClose, costs } = instrument;
  const set = COST_NAMES.filter((cost) => costs[cost] !== undefined).map((cost) =>
    `${cost}=${costs[cost]} ${costMark(instrument, cost) ?? ''}`.trim(),
  );
  return table(
    [
      ['Day', `ends ${dayEnd} in ${zone}; ${daysPerYear} a year`],
      ['Hours', `${hours ? `${hours.open}-${hours.close}` : 'all'}${flatByClose ? ', flat by the close' : ''}`],
      ['Unit', `price x ${multiplier} ${currency}${instrument.lot ? `, in lots of ${instrument.lot}` : ''}`],
      ['Costs', set.join(', ') || 'none set, so the defaults are assumed'],
      ['Spread', describeQuotes(dataset) ?? ''],
      ['Funding', instrument.funding ? describeFunding(instrument.funding) : ''],
      ['Columns', columns.join(', ') || 'no extra ones'],
    ].filter(([, text]) => text),
    2,
  );
}

const costAdvice = ({ name, instrument }: Dataset): string | false =>
  Boolean(instrument.assumed?.length) &&
  `Assumed costs are a preset's. State yours with: holdout datasets edit "${name}" --cost NAME=VALUE (or --confirm-costs)`;

function adjustmentLines(dataset: Dataset): string | false {
  const { name, adjustments, realJumps = [] } = dataset;
  const rows = adjustments.map((one) => [
    barLabel(dataset, one.time),
    one.kind,
    one.confirmed ? 'confirmed' : 'proposed',
    adjustmentSize(one),
  ]);
  rows.push(...realJumps.map((time) => [barLabel(dataset, time), 'jump', 'real move', '']));
  const advice = `Settle the proposals with: holdout datasets edit "${name}" --confirm all (or a date; or --drop)`;
  const isOpen = adjustments.some(({ confirmed }) => !confirmed);
  return rows.length > 0 && paragraphs(table([['From', 'Kind', 'State', 'Size'], ...rows], 3), isOpen && advice);
}

const summary = (dataset: Dataset): string =>
  isSeries(dataset)
    ? datasetTable([dataset])
    : paragraphs(datasetTable([dataset]), instrumentTable(dataset), costAdvice(dataset), adjustmentLines(dataset));
const report = (dataset: Dataset): string => paragraphs(summary(dataset), dataset.notes.join('\n'));

export const datasetPrinters: Printers = {
  importDataset: (dataset) => paragraphs(report(dataset), describeAftermath('replace', dataset)),
  resampleDataset: (dataset) => paragraphs(report(dataset), describeAftermath('replace', dataset)),
  showDataset: (dataset) =>
    paragraphs(
      report(dataset),
      `Versions: ${dataset.versions}. Trained on it: ${describeDependants(dataset) || 'nothing'}.`,
    ),
  editDataset: (dataset) => paragraphs(summary(dataset), describeAftermath('edit', dataset)),
  undoDataset: (dataset) =>
    paragraphs(
      `"${dataset.name}" is back at its earlier version.`,
      summary(dataset),
      describeAftermath('undo', dataset),
    ),
  renameDataset: (dataset) => datasetTable([dataset]),
  exportDataset: ({ file, bars }) => `Wrote ${grouped(bars)} bars to ${file}.`,
  deleteDataset: (output) => paragraphs(`Deleted "${output.deleted}".`, describeAftermath('delete', output)),
  addSamples: datasetTable,
  listDatasets: ({ datasets, unreadable }) =>
    paragraphs(
      datasets.length > 0 ? datasetTable(datasets) : 'No datasets yet. Try "holdout import".',
      unreadableLines(unreadable),
    ),
};
