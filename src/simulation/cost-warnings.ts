// What a reader must know of the costs that a result did not pay.
import { message, type Message } from '../contract/messages';
import type { AccountConfig } from '../contract/results';
import type { Market } from '../market/bars';

/** Empty where the spread is paid, or where nothing says that there is one. */
export function spreadWarnings(market: Market, { quotes, costs }: AccountConfig): Message[] {
  if (!quotes || costs.spread !== undefined) return [];
  if (quotes.columns.length === 0) return [message('spread-needed', { side: quotes.side })];
  return market.quotes ? [] : [message('spread-not-charged', { columns: quotes.columns })];
}
