// A buy fills at the ask, and a sale at the bid.
import type { AccountConfig } from '../contract/results';
import { type Bar, blankBar, type Market, readBar } from '../market/bars';
import { partAbove } from '../market/quotes';
import type { FillPoint } from './fills';

type Spread = Pick<AccountConfig, 'quotes'> & { costs: { spread?: number } };

export const paysSpread = ({ quotes, costs }: Spread): boolean => Boolean(quotes?.columns.length || costs.spread);

export type QuotePoint = FillPoint | 'high' | 'low';

/**
 * How far a quote is from the bar's own price. A stated spread is the least that there ever is.
 * Inside a bar it is the wider of those at its open and its close, unless the bar tells the quotes at its high and its low.
 */
export function distanceToQuote(config: Spread, bar: Bar, at: QuotePoint, bought: number): number {
  if (at === 'open') return charged(config, bar, bar.bidOpen, bar.askOpen, bought);
  if (at === 'close') return charged(config, bar, bar.bidClose, bar.askClose, bought);
  if (at === 'high' && bar.bidHigh >= 0) return charged(config, bar, bar.bidHigh, bar.askHigh, bought);
  if (at === 'low' && bar.bidLow >= 0) return charged(config, bar, bar.bidLow, bar.askLow, bought);
  return Math.max(
    charged(config, bar, bar.bidOpen, bar.askOpen, bought),
    charged(config, bar, bar.bidClose, bar.askClose, bought),
  );
}

function charged({ quotes, costs }: Spread, { adjustment }: Bar, toBid: number, toAsk: number, bought: number): number {
  const multiple = quotes?.columns.length ? (quotes.multiple ?? 1) : 0;
  const bid = multiple * toBid;
  const ask = multiple * toAsk;
  const lacking = Math.max(0, (costs.spread ?? 0) * adjustment - (bid + ask));
  const above = partAbove(quotes?.side ?? 'mid');
  return bought > 0 ? ask + lacking * above : bid + lacking * (1 - above);
}

/** In this bar, no quote at which this side would be closed is further than this beyond its worst price. */
export function widestQuote({ quotes, adjustment }: Market, config: Spread, row: number, side: number): number {
  const stated = (config.costs.spread ?? 0) * (adjustment === null ? 1 : adjustment[row]);
  if (quotes === undefined) return stated;
  const atOpen = (side > 0 ? quotes.bidOpen : quotes.askOpen)[row];
  const atClose = (side > 0 ? quotes.bidClose : quotes.askClose)[row];
  const atWorst = (side > 0 ? quotes.bidLow : quotes.askHigh)?.[row] ?? 0;
  return stated + (config.quotes?.multiple ?? 1) * Math.max(atOpen, atClose, atWorst);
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
