// What stops make of a series of target positions, for those who trade the signals elsewhere.
import type { AccountConfig } from '../contract/results';
import { type ExitReason, isStopExit, type StopLevels } from '../contract/stops';
import { blankBar, type Market, readBar } from '../market/bars';
import type { Rows } from '../market/ranges';
import { Account } from './account';
import { TradeLog } from './trade-log';
import { tradedMarket } from './traded-market';

export interface StopSignals extends StopLevels {
  /** 0 wherever a target is refused after a stop. */
  positions: Float64Array;
  /** The target that stood at the close, before the new one. */
  held: Float64Array;
}

/** The account starts flat at the first of the rows, and is never ruined. */
export function stopSignals(whole: Market, config: AccountConfig, wanted: ArrayLike<number>, rows: Rows): StopSignals {
  const [market, log, bar] = [tradedMarket(whole, config), new TradeLog(), blankBar()];
  const account = new Account(config, market.interval, log, Infinity);
  const [positions, held, stop, target] = [0, 0, NaN, NaN].map((blank) => new Float64Array(rows.end).fill(blank));
  const stoppedBy = new Array<ExitReason | null>(rows.end).fill(null);
  for (let row = rows.start, reason: ExitReason | null = null; row < rows.end; row++) {
    account.onOpen(readBar(market, row, bar));
    account.onClose(bar);
    held[row] = account.state.target;
    account.placeOrder(bar, wanted[row]);
    const { state } = account;
    for (const { exitReason } of log.closed.splice(0)) reason = isStopExit(exitReason) ? exitReason : null;
    if (state.target !== 0) reason = null;
    positions[row] = account.isStopped ? 0 : wanted[row];
    stoppedBy[row] = reason;
    const levels = account.levels;
    stop[row] = (levels.stop ?? NaN) / bar.nextAdjustment;
    target[row] = (levels.target ?? NaN) / bar.nextAdjustment;
  }
  return { positions, held, stop, target, stoppedBy };
}
