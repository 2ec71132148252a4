// What a reader must know of a result's stops.
import { message, type Message } from '../contract/messages';
import type { AccountConfig } from '../contract/results';
import type { Market } from '../market/bars';
import type { Ledger } from '../trading/ledger';
import { jumpedStops } from '../trading/stop-fills';

/** The part of a profit from which it is worth telling. */
const LEAST_PART = 0.25;

export function stopWarnings(market: Market, config: AccountConfig, ledger: Ledger): Message[] {
  const jumped = jumpedStops(market, config, ledger);
  return jumped && jumped.gain > LEAST_PART * Math.abs(ledger.netProfit) ? [message('stops-filled-well', jumped)] : [];
}
