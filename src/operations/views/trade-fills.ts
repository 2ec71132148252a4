// A ledger keeps no fills, since it may have millions. Those of one trade are found by trading its range again.
import { UserError } from '../../contract/errors';
import type { ShownFill } from '../../contract/trades';
import type { Fill } from '../../trading/fills';
import { runLedger } from '../../trading/ledger';
import type { PortfolioLedger } from '../../trading/statement';
import { type BacktestView, wholeRange } from './backtest-view';

/** Of one instrument, or of one member of a basket. */
export function fillsOf({ result, part, trades }: BacktestView, number: number): ShownFill[] {
  const { source, market, series, ranges } = result;
  if (market.basket) throw new UserError('not-for-basket', { name: source.dataset.name });
  if (number > trades.all.length) throw new UserError('no-such-trade', { number });
  const range = ranges[trades.shown(number - 1).range];
  const trade = range.ledgers.strategy.trades.indexOf(trades.all[number - 1]);

  function replay(): Fill[] {
    if (part)
      return (wholeRange(part, range).ledgers.strategy.portfolio as PortfolioLedger).fillsOf(part.member, trade);
    const kept = { trade, fills: [] };
    runLedger(market, source.accounting, series.positions, range.range, kept);
    return kept.fills;
  }
  return replay().map(({ row, at, bought, price, fee, position }) => ({
    time: market.bars.time[row],
    ...{ at, bought, price, fee, position },
  }));
}
