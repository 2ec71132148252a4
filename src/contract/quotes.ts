// Which of a dataset's extra columns tell the bid, the ask or the spread between them. It goes by their names.
import type { Dataset } from './datasets';
import type { AccountConfig, Side } from './results';

export type QuotedDataset = Pick<Dataset, 'instrument'> & Partial<Pick<Dataset, 'columns' | 'side' | 'reading'>>;

/** The columns that tell one end of a bar. Where one side is missing, the bars are that side. */
export interface QuoteColumns {
  bid?: string;
  ask?: string;
  spread?: string;
}

const lettersOf = (name: string): string => name.toLowerCase().replace(/[^a-z]/g, '');
const [OPEN, HIGH, LOW, CLOSE] = ['(open|o)', '(high|h)', '(low|l)', '(close|c|)'];
const sidePattern = (side: string, end: string): RegExp =>
  new RegExp(`^(best)?(${side}${end}|${end}${side})(price|px)?$`);
const spreadPattern = (end: string): RegExp =>
  new RegExp(`^(bidask|avg|average|mean|max|min)?spread${end}(points|pts)?$`);

const find = (columns: string[], pattern: RegExp): string | undefined =>
  columns.find((name) => pattern.test(lettersOf(name)));

function sidesAt(columns: string[], end: string): QuoteColumns {
  const [bid, ask] = ['bid', '(ask|offer)'].map((side) => find(columns, sidePattern(side, end)));
  return { bid, ask };
}

function columnsAt(columns: string[], end: string): QuoteColumns | undefined {
  const { bid, ask } = sidesAt(columns, end);
  const spread = find(columns, spreadPattern(end));
  if (bid && ask) return { bid, ask };
  return spread ? { spread } : bid || ask ? { bid, ask } : undefined;
}

export const isOpeningQuote = (name: string): boolean => columnsAt([name], OPEN) !== undefined;

export function quoteColumnsOf({ columns = [], instrument }: QuotedDataset) {
  const usable = instrument.ignoresQuotes ? [] : columns;
  const [open, close] = [columnsAt(usable, OPEN), columnsAt(usable, CLOSE)];
  const names = [open, close].flatMap((end) => Object.values(end ?? {})).filter((name) => name !== undefined);
  // These only tell whether a stop was reached, so they are not among the columns that are charged.
  const [high, low] = [sidesAt(usable, HIGH), sidesAt(usable, LOW)];
  return { open, high, low, close, names };
}

/** MetaTrader's bars are bids, and it counts the spread in points: units of the price's last decimal place. */
export const isMetaTrader = (columns: string[] = []): boolean =>
  columns.includes('SPREAD') ||
  (columns.includes('spread') && columns.some((name) => /^(tick|real)_volume$/.test(name)));

export const hasTickVolume = ({ instrument, columns }: QuotedDataset): boolean =>
  instrument.hasTickVolume ?? isMetaTrader(columns);

function sideByColumns(dataset: QuotedDataset): Side {
  const { open, close = open } = quoteColumnsOf(dataset);
  if (close?.spread) return isMetaTrader(dataset.columns) ? 'bid' : 'mid';
  return !close || (close.bid && close.ask) ? 'mid' : close.ask ? 'bid' : 'ask';
}

export const sideOfBars = (dataset: QuotedDataset): Side =>
  dataset.instrument.side ?? dataset.side ?? sideByColumns(dataset);

/** What an account on this dataset knows of its spread. */
export function quotesCharged(dataset: QuotedDataset): AccountConfig['quotes'] {
  const [{ names: columns }, side] = [quoteColumnsOf(dataset), sideOfBars(dataset)];
  return columns.length > 0 || side !== 'mid' ? { columns, side } : undefined;
}
