// Prices at or below zero, as in back-adjusted futures. Their differences mean what they always do, and their ratios nothing.
import type { Bars, Market } from './bars';

/** Undefined where every price is above zero. */
export function lowestUnderZero({ low }: Pick<Bars, 'low'>): number | undefined {
  let lowest = Infinity;
  for (let row = 0; row < low.length; row++) if (low[row] < lowest) lowest = low[row];
  return lowest <= 0 ? lowest : undefined;
}

export const reachesZero = (bars: Pick<Bars, 'low'>): boolean => lowestUnderZero(bars) !== undefined;

/**
 * Gives the same moves at a level where they can be read as returns: the lowest price becomes the width of the whole range.
 * That level is known only afterwards, so this serves to check prices and to judge a record, and never to make one.
 * Null where these prices are all above zero.
 */
export function liftFor(...series: Float64Array[]): ((prices: Float64Array) => Float64Array) | null {
  const lowest = Math.min(...series.map((low) => lowestUnderZero({ low }) ?? Infinity));
  if (lowest === Infinity) return null;
  const highest = Math.max(...series.map((prices) => prices.reduce((most, price) => Math.max(most, price))));
  return (prices) => prices.map((price) => price - lowest + (highest - lowest || 1));
}

export function aboveZero<Priced extends Pick<Market, 'bars'>>(market: Priced): Priced {
  const { bars } = market;
  const lift = liftFor(bars.low);
  if (!lift) return market;
  const [open, high, low, close] = [bars.open, bars.high, bars.low, bars.close].map(lift);
  return { ...market, bars: { ...bars, open, high, low, close } };
}
