import type { MetricName, Metrics } from '../contract/metrics';
import type { AccountConfig } from '../contract/results';
import { DAY, formatTime } from '../contract/time';
import type { Market } from '../market/bars';
import { periodsOf, YEAR } from '../market/calendar';
import type { Rows } from '../market/ranges';
import { allCosts, fillCosts, paidBy } from './costs';
import type { Ledger } from './ledger';
import type { Trade } from './trade-log';
import { because, drawdown, type Figure, sharpe, sortino } from './ratios';

/** A ruined account's equity has no logarithm, so it counts as this fraction of the capital. */
const LEAST_EQUITY = 1e-4;

/**
 * For each of the instrument's days or each longer bar: the change in equity over starting capital, or the log return
 * of an account that compounds. Either way their sum has the sign of the profit.
 */
export function periodReturns(market: Market, { capital, compound }: AccountConfig, { rows, equity }: Ledger) {
  const { lastRows, perYear } = periodsOf(market, rows);
  const at = (period: number): number => (period < 0 ? capital : equity[lastRows[period] - rows.start]);
  const logAt = (period: number): number => Math.log(Math.max(LEAST_EQUITY, at(period) / capital));
  return {
    returns: Float64Array.from(lastRows, (_, period) =>
      compound ? logAt(period) - logAt(period - 1) : (at(period) - at(period - 1)) / capital,
    ),
    lastRows,
    perYear,
  };
}

/** From the first bar's open to the last one's close. */
export function spanOf({ bars: { time }, interval }: Market, { start, end }: Rows): number {
  return time[end - 1] - time[start] + (interval ?? 0);
}

/** The figures that need only a list of trades, so that they serve for one side too. */
export function tradeFigures(trades: Trade[]) {
  let [wins, won, lost] = [0, 0, 0];
  for (const { profit } of trades) {
    if (profit > 0) wins++;
    won += Math.max(0, profit);
    lost -= Math.min(0, profit);
  }
  const ifTraded = (figure: Figure): Figure => (trades.length > 0 ? figure : because('there was no trade'));
  return {
    trades: trades.length,
    winRate: ifTraded(wins / trades.length),
    profitFactor: ifTraded(lost > 0 ? won / lost : because('no trade lost money')),
    meanTrade: ifTraded((won - lost) / trades.length),
  };
}

function holdingFigures(
  { bars: { close } }: Market,
  { multiplier }: AccountConfig,
  { rows, equity, units, exposed }: Ledger,
) {
  let [held, peakLeverage] = [0, 0];
  for (let i = 0; i < units.length; i++) {
    if (exposed[i] === 0) continue;
    held++;
    const value = Math.abs(units[i] * close[rows.start + i]) * multiplier;
    if (value > peakLeverage * equity[i]) peakLeverage = Math.max(peakLeverage, value / equity[i]);
  }
  return { exposure: held / units.length, peakLeverage };
}

export function metricsOf(market: Market, config: AccountConfig, ledger: Ledger): Metrics {
  const { rows, netProfit, traded, ruinedAt } = ledger;
  const time = market.bars.time.subarray(rows.start, rows.end);
  const { returns, perYear } = periodReturns(market, config, ledger);
  const { deepest, largest, longest } = drawdown(config.capital, ledger.equity, time);
  const { exposure, peakLeverage } = holdingFigures(market, config, ledger);
  const span = spanOf(market, rows);
  const totalReturn = netProfit / config.capital;
  const yearlyReturn = config.compound
    ? Math.max(0, 1 + totalReturn) ** (YEAR / span) - 1
    : (totalReturn * YEAR) / span;
  const calmar = config.compound ? yearlyReturn / deepest : (yearlyReturn * config.capital) / largest;
  const ifADay = (figure: Figure): Figure => (span >= DAY ? figure : because('the range is shorter than a day'));
  // A ruined account stopped trading, so its ratios would describe only a part of the range.
  const ifSolvent = (figure: Figure): Figure => (ruinedAt === null ? figure : because('the account was ruined'));

  const figures: Record<MetricName, Figure> = {
    netProfit,
    totalReturn,
    yearlyReturn: ifSolvent(ifADay(yearlyReturn)),
    grossProfit: netProfit + allCosts(ledger),
    ...paidBy(ledger),
    sharpe: ifSolvent(sharpe(returns, perYear)),
    sortino: ifSolvent(sortino(returns, perYear)),
    calmar: ifSolvent(ifADay(largest > 0 ? calmar : because('there was no drawdown'))),
    maxDrawdown: deepest,
    maxDrawdownMoney: largest,
    drawdownDays: longest / DAY,
    ...tradeFigures(ledger.trades),
    exposure,
    peakLeverage: ifSolvent(peakLeverage),
    turnover: traded / config.capital,
    breakEvenCost: ifSolvent(traded > 0 ? (netProfit + fillCosts(ledger)) / traded : because('there was no trade')),
  };
  const entries = Object.entries(figures);
  return {
    ...Object.fromEntries(entries.map(([name, figure]) => [name, typeof figure === 'number' ? figure : null])),
    undefinedBecause: Object.fromEntries(
      entries.flatMap(([name, figure]) => (typeof figure === 'number' ? [] : [[name, figure.undefinedBecause]])),
    ),
    ruinedAt: ruinedAt === null ? null : formatTime(market.bars.time[ruinedAt]),
  } as Metrics;
}
