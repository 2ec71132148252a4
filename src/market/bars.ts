import type { Bar as ShownBar } from '../contract/datasets';
import type { Instrument } from '../contract/instrument';
import { formatTime } from '../contract/time';

/** Columns of equal length, in time order. A bar is identified by its row. Prices are finite, and may be zero or less. */
export interface Bars {
  /** Opening time in UTC microseconds. Only ticks may share one. */
  time: Float64Array;
  open: Float64Array;
  high: Float64Array;
  low: Float64Array;
  close: Float64Array;
  /** Null where the source has none; otherwise finite and not negative. */
  volume: Float64Array | null;
  /** Extra numeric columns by name, with NaN for an empty cell. */
  columns: Map<string, Float64Array>;
}

/**
 * Bits that say what happens at a bar. Only `hold`, `flatten` and `reset` bear on decisions; the rest, on fills.
 * Those of `SOURCE_RULES` come with the data. The others follow from the clock and earlier bars: see `TradingHours`.
 */
export const BarRule = {
  /** The fill would fall outside trading hours: the target stays as it is. */
  hold: 1,
  /** The bar reaches the scheduled close: any position is closed at this bar's close. */
  flatten: 2,
  /** The contract's last bar, by the roll schedule: a position kept past it pays a round trip. */
  roll: 4,
  /** The last session's bars stopped short of its close: its target lapses before this bar. */
  reset: 8,
  /** The first price since a session that could not be flattened: its position is closed at this bar's open. */
  overdue: 16,
  /** Nothing traded, so nothing is filled. */
  untraded: 32,
  /** Outside trading hours, so an order waits. */
  closed: 64,
} as const;

/** What the bars so far cannot tell: when a contract is rolled, and whether volume 0 means no trade or no record. */
export const SOURCE_RULES = BarRule.roll | BarRule.untraded;

/** How far the bid is under a bar's open and close, and the ask above them. They are adjusted, and never negative. */
export type Quotes<Value = Float64Array> = Record<'bidOpen' | 'askOpen' | 'bidClose' | 'askClose', Value>;

/** The same at its high and its low. Only stops and targets read them, and in a `Bar` that has none they are NaN. */
export type ExtremeQuotes<Value = Float64Array> = Record<'bidHigh' | 'askHigh' | 'bidLow' | 'askLow', Value>;

/** The sums of the funding rates that are paid in the gap before a bar, and within it or at its end. */
export type FundingColumns<Value = Float64Array> = Record<'gapFunding' | 'funding', Value>;

/** The average true range at a bar's close, and how many moving bars in a row have had no wick. */
export type RangeColumns<Value = Float64Array> = Record<'atr' | 'wickless', Value>;

/** What the account's annual rates of carry are multiplied by. */
export type CarryColumns<Value = Float64Array> = Record<'carryLong' | 'carryShort', Value>;

/** One bar, and all that an account may know while it lasts. Prices are adjusted. */
export interface Bar
  extends Quotes<number>, ExtremeQuotes<number>, FundingColumns<number>, RangeColumns<number>, CarryColumns<number> {
  time: number;
  open: number;
  high: number;
  low: number;
  close: number;
  /** Adjusted price over written price. */
  adjustment: number;
  /** On a roll, that of the contract rolled into. Both contracts are quoted then, so it is no news from the future. */
  nextAdjustment: number;
  /** The value of a full position that is ordered at its close, as a multiple of capital. */
  scale: number;
  /** The fraction by which an order of one unit moves its price, before `costs.impact`. */
  impact: number;
  /** `BarRule` bits. */
  rules: number;
}

/** A dataset as training and backtests see it. */
export interface Market {
  /** Adjusted for splits and rolls. */
  bars: Bars;
  /** Adjusted price over written price, a row a bar; null where nothing is adjusted. */
  adjustment: Float64Array | null;
  /** Adjusted over written at the dataset's first bar, even in a slice. Formulas undo these, since they tell of later splits. */
  firstFactors?: { price: number; volume: number };
  /** `BarRule` bits, a row a bar; null where no rule applies. */
  rules: Uint8Array | null;
  /** A row a bar, where the dataset's columns tell the spread. */
  quotes?: Quotes & Partial<ExtremeQuotes>;
  /** A row a bar, where the instrument has funding. */
  funding?: FundingColumns;
  /** A row a bar, for an account that targets volatility: see `withScale`. */
  scale?: Float64Array;
  /** A row a bar, for an account that pays it: see `withImpact`. */
  impact?: Float64Array;
  /** A row a bar, for an account with stops: see `withRanges`. */
  ranges?: Partial<RangeColumns>;
  /** A row a bar, where the bars are of several instruments in turn: see `endToEnd`. */
  carry?: CarryColumns;
  /** The volume before splits were adjusted for, where there are any. */
  writtenVolume?: Float64Array;
  /** A bar's length in microseconds; null for ticks. */
  interval: number | null;
  /** For daily and longer bars: what to add to their times so that their dates in UTC are their trading dates. */
  dateShift?: number;
  instrument: Instrument;
  /** Set on a basket, whose own bars are only an index on the clock of all its members: see `basketOf`. */
  basket?: Basket;
}

/** One instrument of a basket, on its own bars, in the order of its dataset's `members`. In a slice it may have none. */
export interface MemberMarket {
  market: Market;
  /** For each of its bars, the row of the whole basket. */
  slots: Int32Array;
  /** The slot of its last bar, if it stops before the basket does; otherwise Infinity. */
  end: number;
}

export interface Basket {
  members: MemberMarket[];
  /** The row of the whole basket at which this slice begins. */
  origin: number;
}

export function mapColumns(bars: Bars, change: (column: Float64Array) => Float64Array): Bars {
  const [time, open, high, low, close] = [bars.time, bars.open, bars.high, bars.low, bars.close].map(change);
  const columns = new Map([...bars.columns].map(([name, column]) => [name, change(column)]));
  return { time, open, high, low, close, volume: bars.volume && change(bars.volume), columns };
}

/** Changes the bars, and what else a market has a float of for each bar. */
export function mapMarket(market: Market, change: (column: Float64Array) => Float64Array): Market {
  const each = <Columns extends Record<string, Float64Array>>(columns: Columns): Columns =>
    Object.fromEntries(Object.entries(columns).map(([name, column]) => [name, change(column)])) as Columns;
  const { bars, adjustment, quotes, funding, scale, impact, ranges, carry, writtenVolume } = market;
  return {
    ...market,
    bars: mapColumns(bars, change),
    adjustment: adjustment && change(adjustment),
    ...(quotes && { quotes: each(quotes) }),
    ...(funding && { funding: each(funding) }),
    ...(scale && { scale: change(scale) }),
    ...(impact && { impact: change(impact) }),
    ...(ranges && { ranges: each(ranges) }),
    ...(carry && { carry: each(carry) }),
    ...(writtenVolume && { writtenVolume: change(writtenVolume) }),
  };
}

/** A series' first column in place of its prices, for formulas and sketches. It may be empty, zero or negative. */
export function seriesAsPrices<Series extends Bars>(bars: Series): Series {
  const [values] = bars.columns.values();
  return { ...bars, open: values, high: values, low: values, close: values };
}

export const rulesAt = ({ rules }: Pick<Market, 'rules'>, row: number): number => (rules === null ? 0 : rules[row]);

// prettier-ignore
export const blankBar = (): Bar => ({
  time: NaN, open: NaN, high: NaN, low: NaN, close: NaN, adjustment: 1, nextAdjustment: 1, rules: 0,
  bidOpen: 0, askOpen: 0, bidClose: 0, askClose: 0, bidHigh: NaN, askHigh: NaN, bidLow: NaN, askLow: NaN,
  gapFunding: 0, funding: 0, scale: 1, impact: 0, atr: 0, wickless: 0, carryLong: 1, carryShort: 1,
});

/** @param bar is overwritten, so that a loop allocates nothing */
export function readBar(market: Market, row: number, bar = blankBar()): Bar {
  const { bars, adjustment } = market;
  bar.time = bars.time[row];
  bar.open = bars.open[row];
  bar.high = bars.high[row];
  bar.low = bars.low[row];
  bar.close = bars.close[row];
  // Bars that are cut off at a roll have no contract to roll into.
  bar.rules = rulesAt(market, row) & (row + 1 < bars.time.length ? ~0 : ~BarRule.roll);
  bar.adjustment = adjustment === null ? 1 : adjustment[row];
  bar.nextAdjustment = adjustment === null ? 1 : adjustment[bar.rules & BarRule.roll ? row + 1 : row];
  // Kept apart, so that what every bar needs is small enough to be inlined.
  if (market.quotes || market.funding || market.scale || market.impact || market.ranges || market.carry)
    readCostsAndScale(market, row, bar);
  return bar;
}

function readCostsAndScale({ quotes, funding, scale, impact, ranges, carry }: Market, row: number, bar: Bar): void {
  if (scale !== undefined) bar.scale = scale[row];
  if (impact !== undefined) bar.impact = impact[row];
  if (ranges !== undefined) {
    bar.atr = ranges.atr?.[row] ?? 0;
    bar.wickless = ranges.wickless?.[row] ?? 0;
  }
  if (carry !== undefined) {
    bar.carryLong = carry.carryLong[row];
    bar.carryShort = carry.carryShort[row];
  }
  if (quotes !== undefined) {
    bar.bidOpen = quotes.bidOpen[row];
    bar.askOpen = quotes.askOpen[row];
    bar.bidClose = quotes.bidClose[row];
    bar.askClose = quotes.askClose[row];
    if (quotes.bidLow !== undefined) readExtremeQuotes(quotes as ExtremeQuotes, row, bar);
  }
  if (funding !== undefined) {
    bar.gapFunding = funding.gapFunding[row];
    bar.funding = funding.funding[row];
  }
}

function readExtremeQuotes({ bidHigh, askHigh, bidLow, askLow }: ExtremeQuotes, row: number, bar: Bar): void {
  bar.bidHigh = bidHigh[row];
  bar.askHigh = askHigh[row];
  bar.bidLow = bidLow[row];
  bar.askLow = askLow[row];
}

/** Bars as their source wrote them, which is how they are stored. */
export interface WrittenBars extends Bars {
  /** The vendor's close after splits and dividends. */
  adjustedClose?: Float64Array;
}

export function barAt({ time, open, high, low, close, volume }: Bars, row: number): ShownBar {
  const prices = { open: open[row], high: high[row], low: low[row], close: close[row] };
  return { time: formatTime(time[row]), ...prices, volume: volume?.[row] ?? null };
}
