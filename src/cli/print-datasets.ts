import { proposalCount } from '../contract/baskets';
import type { BasketMember, Dataset } from '../contract/datasets';
import { formatHours } from '../contract/hours';
import { isSeries } from '../contract/joins';
import { COST_NAMES } from '../contract/results';
import { formatInterval } from '../contract/time';
import { barLabel } from '../contract/trading-dates';
import {
  adjustmentSize,
  costMark,
  describeAftermath,
  describeChanges,
  describeDependants,
  describeFunding,
  describeQuotes,
} from '../presentation/datasets';
import { grouped } from '../presentation/format';
import { memberColumns } from '../presentation/member-columns';
import { formatBar } from '../presentation/times';
import type { Printers } from './printers';
import { paragraphs, table, unreadableLines } from './table';

function labelOf(dataset: Dataset): string {
  const { name, simulated, members } = dataset;
  const marks = [
    simulated ? 'simulated' : isSeries(dataset) && 'series',
    members && `basket of ${grouped(members.length)}`,
  ];
  return marks.some(Boolean) ? `${name} (${marks.filter(Boolean).join(' ')})` : name;
}

function datasetTable(datasets: Dataset[]): string {
  const rows = datasets.map((dataset) => [
    labelOf(dataset),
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
      ['Hours', `${hours ? formatHours(hours) : 'all'}${flatByClose ? ', flat by the close' : ''}`],
      ['Unit', `price x ${multiplier} ${currency}${instrument.lot ? `, in lots of ${instrument.lot}` : ''}`],
      ['Rolls', instrument.rollsPerYear ? `${instrument.rollsPerYear} a year` : ''],
      ['Costs', set.join(', ') || 'none set, so the defaults are assumed'],
      ['Spread', describeQuotes(dataset) ?? ''],
      ['Funding', instrument.funding ? describeFunding(instrument.funding) : ''],
      ['Columns', columns.join(', ') || 'no extra ones'],
    ].filter(([, text]) => text),
    2,
  );
}

const editOf = ({ name }: Dataset): string => `holdout datasets edit "${name}"`;

const costAdvice = (datasets: Dataset[], edit: string): string | false =>
  datasets.some(({ instrument }) => instrument.assumed?.length) &&
  `Assumed costs are a preset's. State yours with: ${edit} --cost NAME=VALUE (or --confirm-costs)`;

/** @param edit the command that changes it */
function adjustmentLines(dataset: Dataset, edit: string): string | false {
  const { adjustments, realJumps = [] } = dataset;
  const rows = adjustments.map((one) => [
    barLabel(dataset, one.time),
    one.kind,
    one.confirmed ? 'confirmed' : 'proposed',
    adjustmentSize(one),
  ]);
  rows.push(...realJumps.map((time) => [barLabel(dataset, time), 'jump', 'real move', '']));
  const advice = `Settle the proposals with: ${edit} --confirm all (or a date; or --drop)`;
  const isOpen = adjustments.some(({ confirmed }) => !confirmed);
  return rows.length > 0 && paragraphs(table([['From', 'Kind', 'State', 'Size'], ...rows], 3), isOpen && advice);
}

function basketLines(basket: Dataset, members: BasketMember[]): string {
  const columns = memberColumns(members);
  const rows = members.map((member) => columns.map(({ text }) => text(member)));
  const edit = editOf(basket);
  const advice = [
    basket.columns.length > 0 && `Extra columns: ${basket.columns.join(', ')}.`,
    members.some(({ instrument }) => Object.keys(instrument.costs).length === 0) &&
      `A member with no costs is given the defaults, as assumed. State yours with: ${edit} --instruments FILE`,
    costAdvice(members, edit),
    proposalCount(basket) > 0 && `Settle the proposals with: ${edit} --confirm all (or --drop; or for one --symbol)`,
    `See one member with: holdout datasets show "${basket.name}" --symbol ${members[0].name}`,
  ];
  const words = columns.filter(({ isFigure }) => !isFigure).length;
  return paragraphs(table([columns.map(({ label }) => label), ...rows], words), advice.filter(Boolean).join('\n'));
}

function summary(dataset: Dataset, edit = editOf(dataset)): string {
  const head = datasetTable([dataset]);
  if (dataset.members) return paragraphs(head, basketLines(dataset, dataset.members));
  if (isSeries(dataset)) return head;
  return paragraphs(head, instrumentTable(dataset), costAdvice([dataset], edit), adjustmentLines(dataset, edit));
}

const report = (dataset: Dataset, edit?: string): string =>
  paragraphs(summary(dataset, edit), dataset.notes.join('\n'));

const downloadReport: Printers['download'] = (dataset) =>
  dataset.isNew
    ? paragraphs(report(dataset), describeAftermath('replace', dataset))
    : paragraphs(describeChanges(dataset.changes), datasetTable([dataset]), dataset.warnings.join('\n'));

export const datasetPrinters: Printers = {
  download: downloadReport,
  updateDownload: downloadReport,
  importDataset: (dataset) => paragraphs(report(dataset), describeAftermath('replace', dataset)),
  makeBasket: (dataset) => paragraphs(report(dataset), describeAftermath('replace', dataset)),
  resampleDataset: (dataset) => paragraphs(report(dataset), describeAftermath('replace', dataset)),
  showDataset: (dataset) =>
    paragraphs(
      dataset.member ? report(dataset.member, `${editOf(dataset)} --symbol ${dataset.member.name}`) : report(dataset),
      `Versions: ${dataset.versions}. Trained on it: ${describeDependants(dataset) || 'nothing'}.`,
    ),
  editDataset: (dataset) =>
    paragraphs(
      (dataset.members ? report : summary)(dataset),
      ...(dataset.doubts ?? []),
      describeAftermath('edit', dataset),
    ),
  rezoneDataset: (dataset) => paragraphs(report(dataset), describeAftermath('rezone', dataset)),
  previewJoin({ join, problem }) {
    if (!join) return problem ? `The append would be refused. ${problem}` : 'That member is new to the basket.';
    const rows = join.rows.map(({ time, isNew, open, high, low, close }) => [
      formatBar(time, join.dateShift),
      isNew ? 'new' : 'stored',
      ...[open, high, low, close].map(String),
    ]);
    const bars = table([['Time', 'Bar', 'Open', 'High', 'Low', 'Close'], ...rows], 2);
    return paragraphs('Nothing was saved. The append would give:', bars, join.notes.join('\n'));
  },
  undoDataset: (dataset) =>
    paragraphs(
      `"${dataset.name}" is back at its earlier version.`,
      summary(dataset),
      describeAftermath('undo', dataset),
    ),
  renameDataset: (dataset) => datasetTable([dataset]),
  exportDataset: ({ file, bars, warnings }) => paragraphs(`Wrote ${grouped(bars)} bars to ${file}.`, ...warnings),
  deleteDataset: (output) => paragraphs(`Deleted "${output.deleted}".`, describeAftermath('delete', output)),
  addSamples: datasetTable,
  listDatasets: ({ datasets, unreadable }) =>
    paragraphs(
      datasets.length > 0 ? datasetTable(datasets) : 'No datasets yet. Try "holdout import".',
      unreadableLines(unreadable),
    ),
};
