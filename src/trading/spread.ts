// A buy fills at the ask, and a sale at the bid.
import type { AccountConfig } from '../contract/results';
import { type Bar, blankBar, type Market, readBar } from '../market/bars';
import { partAbove } from '../market/quotes';
import type { FillPoint } from './fills';

type Spread = Pick<AccountConfig, 'quotes'> & { costs: { spread?: number } };

export const paysSpread = ({ quotes, costs }: Spread): boolean => Boolean(quotes?.columns.length || costs.spread);

/** How far from the bar's own price a fill is. A stated spread is the least that there ever is. */
export function distanceToQuote(config: Spread, bar: Bar, at: FillPoint, bought: number): number {
  if (at === 'within')
    return Math.max(distanceToQuote(config, bar, 'open', bought), distanceToQuote(config, bar, 'close', bought));
  const { quotes, costs } = config;
  const multiple = quotes?.columns.length ? (quotes.multiple ?? 1) : 0;
  const bid = multiple * (at === 'open' ? bar.bidOpen : bar.bidClose);
  const ask = multiple * (at === 'open' ? bar.askOpen : bar.askClose);
  const lacking = Math.max(0, (costs.spread ?? 0) * bar.adjustment - (bid + ask));
  const above = partAbove(quotes?.side ?? 'mid');
  return bought > 0 ? ask + lacking * above : bid + lacking * (1 - above);
}

/** No fill of this direction in this bar is quoted further than this from its price. */
export function widestQuote({ quotes, adjustment }: Market, config: Spread, row: number, bought: number): number {
  const stated = (config.costs.spread ?? 0) * (adjustment === null ? 1 : adjustment[row]);
  if (quotes === undefined) return stated;
  const atOpen = (bought > 0 ? quotes.askOpen : quotes.bidOpen)[row];
  const atClose = (bought > 0 ? quotes.askClose : quotes.bidClose)[row];
  return stated + (config.quotes?.multiple ?? 1) * (atOpen > atClose ? atOpen : atClose);
}

/**
 * The same fills, on bars that lie midway between their bid and ask. There a buy and a sale cost alike, and a spread
 * that widens moves no price.
 */
export function atMid(market: Market, config: Spread): Market {
  if (!market.quotes || !config.quotes?.columns.length) return market;
  const { bars } = market;
  const [open, high, low, close] = [bars.open, bars.high, bars.low, bars.close].map((prices) => prices.slice());
  const halves = { open: new Float64Array(open.length), close: new Float64Array(open.length) };
  const bar = blankBar();
  const centre = (at: 'open' | 'close', prices: Float64Array, half: Float64Array, row: number): number => {
    const ask = distanceToQuote(config, bar, at, 1);
    const bid = distanceToQuote(config, bar, at, -1);
    half[row] = (ask + bid) / 2;
    prices[row] += (ask - bid) / 2;
    return (ask - bid) / 2;
  };
  for (let row = 0; row < open.length; row++) {
    readBar(market, row, bar);
    const shift = (centre('open', open, halves.open, row) + centre('close', close, halves.close, row)) / 2;
    high[row] = Math.max(high[row] + shift, open[row], close[row]);
    low[row] = Math.min(low[row] + shift, open[row], close[row]);
  }
  const quotes = { bidOpen: halves.open, askOpen: halves.open, bidClose: halves.close, askClose: halves.close };
  return { ...market, bars: { ...bars, open, high, low, close }, quotes };
}
