// From a dataset's bid, ask or spread columns to the quotes that each bar's fills meet.
import type { Fields } from '../contract/messages';
import { isMetaTrader, type QuoteColumns, quoteColumnsOf, type QuotedDataset, sideOfBars } from '../contract/quotes';
import type { Side } from '../contract/results';
import type { Bars, Market } from './bars';

/** As fractions of the price: a usual spread above the first must be in points, and one above the second is no spread. */
const [WIDEST_IN_PRICE_UNITS, WIDEST] = [0.005, 0.1];
/** Real quotes cross now and then. A spread between yields or contracts goes below zero for long. */
const MOST_CROSSED = 0.05;

/** How far the bid is under the bars' price, and the ask above it. Both are NaN where a cell is empty. */
type Distances = Record<'bid' | 'ask', Float64Array>;

function sampleOf(length: number, valueAt: (row: number) => number): number[] {
  const step = Math.ceil(length / 2000);
  return Array.from({ length: Math.ceil(length / step) }, (_, index) => valueAt(index * step));
}

function positiveMedian(length: number, valueAt: (row: number) => number): number {
  const sorted = Float64Array.from(sampleOf(length, valueAt).filter((value) => value > 0)).sort();
  return sorted[sorted.length >> 1] ?? 0;
}

/** The last decimal place that prices are written to, though they have passed through float32. */
function pointOf(prices: Float64Array): number {
  const sample = sampleOf(prices.length, (row) => prices[row]);
  const isWhole = (value: number): boolean => Math.abs(value - Math.round(value)) <= 1e-7 * Math.abs(value);
  const places = [0, 1, 2, 3, 4, 5, 6, 7].find((places) => sample.every((price) => isWhole(price * 10 ** places)));
  return 10 ** -(places ?? 8);
}

function unitOf(name: string, { columns, close }: Bars, { reading }: QuotedDataset): number {
  const spread = columns.get(name) as Float64Array;
  // Import works out a spread of its own in price units.
  if (reading?.found?.atMid || spread.some((value) => value % 1)) return 1;
  const isInPoints =
    isMetaTrader([...columns.keys()]) ||
    /points|pts/i.test(name) ||
    positiveMedian(close.length, (row) => spread[row] / close[row]) > WIDEST_IN_PRICE_UNITS;
  return isInPoints ? Math.min(pointOf(close), reading?.found?.point ?? 1) : 1;
}

/** The part of a spread that lies above the bars' price. */
export const partAbove = (side: Side): number => (side === 'bid' ? 1 : side === 'ask' ? 0 : 0.5);

function distancesOf(names: QuoteColumns, prices: Float64Array, bars: Bars, dataset: QuotedDataset): Distances {
  const [bid, ask, spread] = [names.bid, names.ask, names.spread].map((name) => bars.columns.get(name ?? ''));
  if (names.spread && spread) {
    const [unit, above] = [unitOf(names.spread, bars, dataset), partAbove(sideOfBars(dataset))];
    return { bid: spread.map((width) => width * unit * (1 - above)), ask: spread.map((width) => width * unit * above) };
  }
  // Some vendors write a missing quote as 0.
  const from = (quotes: Float64Array | undefined, sign: number): Float64Array =>
    prices.map((price, row) =>
      !quotes ? 0 : quotes[row] > 0 || (quotes[row] < 0 && price <= 0) ? sign * (quotes[row] - price) : NaN,
    );
  return { bid: from(bid, -1), ask: from(ask, 1) };
}

/** An empty or crossed quote takes the last sound one. No fill is better than the bar's own price, stale as a quote may be. */
function mend({ bid, ask }: Distances): void {
  const isSound = (row: number): boolean => bid[row] + ask[row] >= 0;
  for (let row = 0, last = bid.findIndex((_, at) => isSound(at)); row < bid.length; row++) {
    if (isSound(row)) last = row;
    bid[row] = Math.max(0, bid[last]);
    ask[row] = Math.max(0, ask[last]);
  }
}

/** A spread often widens just as a bar opens, so an open with no quote takes the wider of the two closes around it. */
function atOpens({ bid, ask }: Distances): Distances {
  const wider = (row: number): number => (bid[row - 1] + ask[row - 1] > bid[row] + ask[row] ? row - 1 : row);
  return { bid: bid.map((_, row) => bid[wider(row)]), ask: ask.map((_, row) => ask[wider(row)]) };
}

/** The distances at a bar's high or its low. Where one is missing or on the wrong side, the wider of those at its ends stands in. */
function atExtreme(names: QuoteColumns, read: Distances, open: Distances, close: Distances): Distances {
  const [bid, ask] = (['bid', 'ask'] as const).map((side) =>
    read[side].map((distance, row) =>
      names[side] && distance >= 0 ? distance : Math.max(open[side][row], close[side][row]),
    ),
  );
  return { bid, ask };
}

export interface QuotesRead {
  columns: string[];
  /** Missing where the columns cannot be a quote's, and then `fault` says why. */
  quotes?: Market['quotes'];
  fault?: Fields['spread-not-charged']['fault'];
  /** The rows whose ask is under their bid. */
  crossed: number[];
  /** The median spread that is not 0, in price units. */
  usual: number;
}

/**
 * Null where no column tells the spread.
 * @param written the bars before any adjustment, as the quotes are
 */
export function readQuotes(
  written: Bars,
  dataset: QuotedDataset & { interval: number | null },
  adjustment: Float64Array | null = null,
): QuotesRead | null {
  const named = quoteColumnsOf(dataset);
  const { length } = written.time;
  const [open, close] = (['open', 'close'] as const).map(
    (end) => named[end] && distancesOf(named[end], written[end], written, dataset),
  );
  const known = close ?? open;
  if (!known) return null;

  const widthAt = (row: number): number => known.bid[row] + known.ask[row];
  const crossed: number[] = [];
  let [quoted, positive] = [0, 0];
  for (let row = 0; row < length; row++) {
    if (widthAt(row) < 0 || (open && open.bid[row] + open.ask[row] < 0)) crossed.push(row);
    quoted += Number(!Number.isNaN(widthAt(row)));
    positive += Number(widthAt(row) > 0);
  }
  const read = { columns: named.names, crossed, usual: positiveMedian(length, widthAt) };
  const reach = (row: number): number =>
    (Math.abs(known.bid[row]) + Math.abs(known.ask[row])) / Math.abs(written.close[row]);
  if (crossed.length > Math.max(1, MOST_CROSSED * quoted)) return { ...read, fault: 'crossed' };
  if (positive === 0) return { ...read, fault: 'empty' };
  if (positiveMedian(length, reach) > WIDEST) return { ...read, fault: 'too-wide' };

  // Bars that an earlier release joined kept the opening quotes of their last part, which are far from their open.
  const fitsOpens = ({ bid, ask }: Distances): boolean => {
    const fits = sampleOf(length, (row) => Number(bid[row] + ask[row] >= 0 && Math.min(bid[row], ask[row]) >= 0));
    return fits.reduce((sum, fit) => sum + fit) > fits.length / 2;
  };
  const opening = open && (!close || fitsOpens(open)) ? open : undefined;
  for (const end of [opening, close]) if (end) mend(end);
  const atOpen = opening ?? (dataset.interval === null ? known : atOpens(known));
  const adjusted = (distances: Float64Array): Float64Array =>
    adjustment ? distances.map((distance, row) => distance * adjustment[row]) : distances;
  const [bidOpen, askOpen, bidClose, askClose] = [atOpen.bid, atOpen.ask, known.bid, known.ask].map(adjusted);
  const quotes = { bidOpen, askOpen, bidClose, askClose };
  // Where the opening quotes are of a bar's last part, so are the highest and the lowest.
  const hasExtremes = open === opening && [named.high, named.low].some(({ bid, ask }) => bid ?? ask);
  if (!hasExtremes) return { ...read, quotes };
  const [high, low] = (['high', 'low'] as const).map((end) =>
    atExtreme(named[end], distancesOf(named[end], written[end], written, dataset), atOpen, known),
  );
  const [bidHigh, askHigh, bidLow, askLow] = [high.bid, high.ask, low.bid, low.ask].map(adjusted);
  return { ...read, quotes: { ...quotes, bidHigh, askHigh, bidLow, askLow } };
}
