// What the contract's keys are called on screen.
import type { BacktestRangeName } from '../contract/inspection';
import type { BacktestExport } from '../contract/backtest-exports';
import type { ExportFormat } from '../contract/exports';
import type { ColumnRole, DateOrder } from '../contract/importing';
import type { InstrumentPreset } from '../contract/instrument';

export const VERDICTS = { edge: 'Edge', 'no-edge': 'No edge', unproven: 'Unproven', suspect: 'Suspect' } as const;

export const MONTH_NAMES = ['Jan', 'Feb', 'Mar', 'Apr', 'May', 'Jun', 'Jul', 'Aug', 'Sep', 'Oct', 'Nov', 'Dec'];

export const DATE_ORDER_LABELS: Record<DateOrder, string> = {
  dmy: 'Day first (dmy)',
  mdy: 'Month first (mdy)',
  ymd: 'Year first (ymd)',
  roc: 'Taiwan’s years (roc)',
};

export const COLUMN_ROLES: Record<ColumnRole, string> = {
  date: 'Date',
  time: 'Time of day',
  year: 'Year',
  month: 'Month',
  day: 'Day',
  hour: 'Hour',
  minute: 'Minute',
  second: 'Second',
  open: 'Open',
  high: 'High',
  low: 'Low',
  close: 'Close',
  price: 'Trade price',
  adjustedClose: 'Adjusted close',
  volume: 'Volume',
  side: 'Side',
  symbol: 'Symbol',
  extra: 'Extra',
  sum: 'Extra, added up',
  last: 'Extra, last value',
  ignore: 'Ignore',
};

export const BACKTEST_EXPORTS: Record<BacktestExport, { label: string; extension: string; summary: string }> = {
  report: {
    label: 'Report',
    extension: 'html',
    summary: 'One page on the range that is shown. It needs nothing else to open.',
  },
  trades: { label: 'Trades', extension: 'csv', summary: 'A row a trade, in every range.' },
  equity: { label: 'Equity', extension: 'csv', summary: 'A row a bar, with the benchmark and drawdown.' },
  signals: { label: 'Signals', extension: 'csv', summary: 'The position wanted at each close.' },
};

export const INSTRUMENT_LABELS: Record<InstrumentPreset, string> = {
  crypto: 'Crypto spot',
  'crypto-perp': 'Crypto perpetual',
  'us-shares': 'US shares',
  fx: 'FX',
  rts: 'RTS index future',
};

export const EXPORT_LABELS: Record<ExportFormat, string> = {
  holdout: 'Holdout model',
  onnx: 'ONNX',
  tfjs: 'TensorFlow.js',
};

/** Each range of a model or a backtest, and how far its figures can be trusted. */
export const RANGES: Record<BacktestRangeName, { label: string; role: string }> = {
  train: { label: 'Train', role: 'in sample' },
  validation: { label: 'Validation', role: 'in sample' },
  test: { label: 'Test', role: 'out of sample' },
  earlier: { label: 'Earlier', role: 'before its training' },
  overlap: { label: 'Overlap', role: 'dates it trained on' },
  later: { label: 'Later', role: 'out of sample' },
  'walk-forward': { label: 'Walk forward', role: 'out of sample' },
  all: { label: 'All bars', role: 'taken as out of sample' },
  file: { label: "File's dates", role: 'taken as out of sample' },
  period: { label: 'Chosen dates', role: 'taken as out of sample' },
  'before-shared': { label: 'Before shared', role: 'not out of sample for all' },
  shared: { label: 'Shared', role: 'taken as out of sample for all' },
  'after-shared': { label: 'After shared', role: 'not out of sample for all' },
};

export const isInSample = (name: string): boolean => ['train', 'validation', 'overlap'].includes(name);

export const describeRange = (name: BacktestRangeName, isPart = false): { label: string; role: string } => ({
  ...RANGES[name],
  label: `${isPart ? 'Part of ' : ''}${RANGES[name].label}`,
});

/** Over a result: "Test range", but "All bars". */
export const rangeHeading = ({ name, label }: { name: string; label: string }): string =>
  ['train', 'validation', 'test', 'earlier', 'overlap', 'later', 'shared'].includes(name) ? `${label} range` : label;

/** For a range that is not the result. */
export function whyNoVerdict(ranges: { label: string; outOfSample: boolean }[]): string {
  const result = ranges.find(({ outOfSample }) => outOfSample);
  return result
    ? `These figures are no result, and have no verdict. The result is "${result.label}".`
    : 'No bars here are out of sample, so there is no result.';
}

export const LAST_FOLD_CAUTION =
  "This model's test range is only the last fold of its study. Judge it by the whole study's result.";

export const PUBLISHED_CAUTION =
  "The post's figures are sums of standardised price changes, not money. The account's figures show what the same positions made.";
