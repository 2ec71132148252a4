// A dataset's adjustments, costs and dependants, in words.
import type { Adjustment, Dataset, Dependants } from '../contract/datasets';
import type { Changes } from '../contract/download';
import { displacedCarry, displacedFee, type Funding, type Instrument } from '../contract/instrument';
import { quotesCharged } from '../contract/quotes';
import type { CostName } from '../contract/results';
import { formatInterval } from '../contract/time';
import { dateAt, tradingDate } from '../contract/trading-dates';
import { counted, fixed, percent, plural, signed, timeSpan } from './format';

export function describeDataset(dataset: Dataset): string {
  const { bars, interval, first, last } = dataset;
  const size = interval === null ? counted(bars, 'tick') : `${counted(bars, 'bar')} of ${formatInterval(interval)}`;
  const members = dataset.members ? `${counted(dataset.members.length, 'member')}, ` : '';
  return `${members}${size}, ${tradingDate(dataset, first.time)} to ${tradingDate(dataset, last.time)}`;
}

/** "4:1" for a split, new shares to old; "+9.89%" for a roll; "0.41%" of the price for a dividend. */
export function adjustmentSize({ kind, ratio }: Adjustment): string {
  if (kind === 'roll') return `${signed(100 * (ratio - 1), (change) => fixed(change, 2))}%`;
  if (kind === 'dividend') return `${fixed(100 * (1 - ratio), 2)}%`;
  const isWhole = (old: number): boolean => Math.abs(old / ratio - Math.round(old / ratio)) < 1e-9 * (old / ratio);
  const old = Array.from({ length: 20 * Math.ceil(Math.min(ratio, 50)) }, (_, less) => less + 1).find(isWhole);
  if (old) return `${Math.round(old / ratio)}:${old}`;
  return ratio < 1 ? `${Number((1 / ratio).toPrecision(6))}:1` : `1:${Number(ratio.toPrecision(6))}`;
}

export const describeAdjustment = (adjustment: Adjustment, dateShift: number | undefined): string =>
  `${adjustment.kind} of ${adjustmentSize(adjustment)} on ${dateAt(adjustment.time, dateShift)}`;

/** 'the models a, b; the study c', or nothing if there are none. */
export function describeDependants({ models, runs, studies }: Dependants): string {
  const kinds = [
    [models, 'model', 'models'],
    [runs, 'unfinished run', 'unfinished runs'],
    [studies, 'study', 'studies'],
  ] as const;
  return kinds
    .filter(([names]) => names.length > 0)
    .map(([names, one, many]) => `the ${plural(names.length, one, many)} ${names.join(', ')}`)
    .join('; ');
}

const AFTERMATH = {
  edit: (names: string) =>
    `Made before this edit: ${names}. Their stored results are unchanged; new backtests use the dataset as it is now.`,
  replace: (names: string) =>
    `Made before this import: ${names}. They still open on the bars that they were made on, with their results unchanged.`,
  rezone: (names: string) =>
    `Made before the bars moved: ${names}. They still open on the bars as they were, with their results unchanged. Train again on the moved bars.`,
  undo: (names: string) =>
    `Made on the undone version: ${names}. They still open on its bars, with their results unchanged.`,
  delete: (names: string) => `Made on it: ${names}. They stay, but cannot be shown or resumed on its bars.`,
};

/** What a change to a dataset means for what was trained on it, or nothing if nothing was. */
export function describeAftermath(change: keyof typeof AFTERMATH, affected: Dependants): string {
  const names = describeDependants(affected);
  return names && AFTERMATH[change](names);
}

/** What fills will pay of the spread, or nothing where the dataset does not speak of one. */
export function describeQuotes(dataset: Dataset): string | undefined {
  const quotes = quotesCharged(dataset);
  if (!quotes) return undefined;
  const stated = dataset.instrument.costs.spread === undefined ? 'needs to be stated' : 'as stated';
  const source = quotes.columns.length > 0 ? `from ${quotes.columns.join(', ')}` : stated;
  return quotes.side === 'mid' ? source : `${source}; the bars are ${quotes.side}s`;
}

export function describeFunding({
  source,
  count,
  every,
  first,
  last,
  longestGap,
  skipped,
  annualRate,
}: Funding): string {
  const gap = longestGap > 3 * every ? `, with a gap of ${timeSpan(longestGap)}` : '';
  const mean = `${annualRate < 0 ? 'Shorts' : 'Longs'} paid ${percent(Math.abs(annualRate), 1)} a year on average`;
  return `${counted(count, 'rate')} from ${source}, ${timeSpan(every)} apart, ${first.slice(0, 10)} to ${last.slice(0, 10)}${gap}. ${skipped ? `${counted(skipped, 'row')} had no rate. ` : ''}${mean}`;
}

/** How a cost is marked wherever it is shown. */
export function costMark(instrument: Instrument, cost: CostName): string | undefined {
  if (cost === displacedFee(instrument)) return '(assumed; the stated fee replaces it)';
  if (displacedCarry(instrument).includes(cost)) return '(assumed; funding replaces it)';
  return instrument.assumed?.includes(cost) ? '(assumed)' : undefined;
}

/** What an update from a source did. */
export function describeChanges({ added, revised, fundingRates }: Changes): string {
  const parts = [added > 0 && counted(added, 'bar'), fundingRates > 0 && counted(fundingRates, 'funding rate')];
  const news = parts.some(Boolean) ? `Added ${parts.filter(Boolean).join(' and ')}.` : 'No new bar has closed.';
  return revised > 0 ? `${news} The source revised ${counted(revised, 'bar')}.` : news;
}
