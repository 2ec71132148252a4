// What a reader must know of a result's stops.
import { message, type Message } from '../contract/messages';
import type { AccountConfig } from '../contract/results';
import type { Market } from '../market/bars';
import { gainOf } from '../trading/account';
import type { Ledger } from '../trading/ledger';

/** The part of a profit, and the z-score, from which it is worth telling. */
const [LEAST_PART, LEAST_Z] = [0.25, 2];

/**
 * Prices that move smoothly end a bar as often above a stop as below it. Where they end far below it time after time, they
 * jumped past it, and no real order would have been filled at its price.
 */
export function stopWarnings({ bars }: Market, { multiplier }: AccountConfig, ledger: Ledger): Message[] {
  const { rows, trades, exposed, netProfit } = ledger;
  let [count, gain, squares] = [0, 0, 0];
  for (const { exitReason, exitAtClose, exitBar, exitPrice } of trades) {
    if (!exitAtClose || (exitReason !== 'stop-loss' && exitReason !== 'trailing-stop')) continue;
    const saved = gainOf(exposed[exitBar - rows.start], bars.close[exitBar], exitPrice, multiplier);
    [count, gain, squares] = [count + 1, gain + saved, squares + saved ** 2];
  }
  const matters = gain > LEAST_PART * Math.abs(netProfit) && gain > LEAST_Z * Math.sqrt(squares);
  return matters ? [message('stops-filled-well', { count, gain })] : [];
}
