// Whether a ledger's stops were filled better than real orders would have been.
import type { AccountConfig } from '../contract/results';
import { hasStops } from '../contract/stops';
import type { Market } from '../market/bars';
import { gainOf } from './account';
import { membersIn } from './portfolio/portfolio';
import type { Ledger } from './statement';

const LEAST_Z = 2;

/** For each stop that was filled inside a bar: what it made over an exit at that bar's close. */
function gainsOverCloses(market: Market, config: AccountConfig, ledger: Ledger): number[] {
  const { rows, trades, exposed, portfolio } = ledger;
  if (portfolio) {
    const ledgers = portfolio.ledgers();
    return membersIn(market, config, rows).flatMap((own) =>
      gainsOverCloses(own.market, own.config, ledgers[own.member]),
    );
  }
  return trades
    .filter(
      ({ exitAtClose, exitReason }) => exitAtClose && (exitReason === 'stop-loss' || exitReason === 'trailing-stop'),
    )
    .map(({ exitBar, exitPrice }) =>
      gainOf(exposed[exitBar - rows.start], market.bars.close[exitBar], exitPrice, config.multiplier),
    );
}

/**
 * Prices that move smoothly end a bar as often above a stop as below it. Where they end far below it time after time, they
 * jumped past it, and no real order would have been filled at its price. Null where the gain is no more than luck.
 */
export function jumpedStops(
  market: Market,
  config: AccountConfig,
  ledger: Ledger,
): { count: number; gain: number } | null {
  if (!hasStops(config)) return null;
  const gains = gainsOverCloses(market, config, ledger);
  const gain = gains.reduce((sum, one) => sum + one, 0);
  const squares = gains.reduce((sum, one) => sum + one * one, 0);
  return gain > LEAST_Z * Math.sqrt(squares) ? { count: gains.length, gain } : null;
}
