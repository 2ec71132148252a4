// What import can tell of bars before anything is traded on them: false prices, and columns that see ahead.
import { type Message, message } from '../../contract/messages';
import { quotesCharged } from '../../contract/quotes';
import { formatTime } from '../../contract/time';
import type { Market } from '../../market/bars';
import { aboveZero } from '../../market/below-zero';
import { sliceMarket } from '../../market/ranges';
import { atMid } from '../../trading/spread';
import { sightOf } from './audit';
import { type Fault, findFalsePrices } from './false-prices';
import { PricePath } from './foresight';
import { findLeaks } from './leaks';

/** The latest bars stand for the rest, so that a large import stays quick. A verdict looks at all that it judges. */
const MOST_BARS = 50_000;
/** With many extra columns, each is tested on fewer bars. */
const [MOST_CELLS, FEWEST_BARS] = [100_000, 2500];

/** Any market has a few leaps that come back, and a few closes that repeat. */
function isWorthTelling({ kind, starts, ends, isFaint }: Fault, bars: number): boolean {
  if (isFaint) return false;
  const covered = starts.reduce((sum, start, index) => sum + ends[index] - start, 0) / bars;
  return kind === 'spikes' ? starts.length >= 10 && covered > 0.015 : kind !== 'carried-forward' || covered > 0.2;
}

export function inspectBars(whole: Market, simulated: boolean): { leaks: string[]; notes: Message[] } {
  const { length } = whole.bars.time;
  const latest = sliceMarket(whole, { start: Math.max(0, length - MOST_BARS), end: length });
  const quotes = quotesCharged({ instrument: whole.instrument, columns: [...whole.bars.columns.keys()] });
  const market = aboveZero(quotes?.side === 'mid' ? latest : atMid(latest, { quotes, costs: {} }));
  const { time, close, columns } = market.bars;
  const path = new PricePath(market, close, { start: 0, end: time.length });
  const forEach = Math.max(FEWEST_BARS, Math.floor(MOST_CELLS / columns.size));
  const recent = sliceMarket(market, { start: Math.max(0, time.length - forEach), end: time.length });
  const leaks = findLeaks(recent, [...columns.keys()], simulated);
  // Every series of trades bounces between the bid and the ask.
  const faults = market.interval === null ? [] : findFalsePrices(path, simulated, 0);
  const fault = faults.find((one) => isWorthTelling(one, time.length));
  const notes = leaks.map((leak) => message('column-sees-ahead', { column: leak.column, ...sightOf(leak, path) }));
  if (fault) {
    const { kind, starts } = fault;
    notes.push(message('false-prices', { kind, count: starts.length, first: formatTime(time[starts[0]]) }));
  }
  return { leaks: leaks.map(({ column }) => column), notes };
}
