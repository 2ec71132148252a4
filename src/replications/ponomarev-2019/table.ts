// The paper's table of results, under its accounting and under ours.
import { oneUnitAccount } from '../../agents/reward';
import type { PaperFigures } from '../../contract/paper';
import type { AccountConfig } from '../../contract/results';
import { DAY } from '../../contract/time';
import type { Market } from '../../market/bars';
import { monthsAfter } from '../../market/calendar';
import { describeRows, firstRowFrom, type Rows } from '../../market/ranges';
import { allCosts } from '../../trading/costs';
import { runLedger } from '../../trading/ledger';
import { periodReturns, spanOf, tradeFigures } from '../../trading/metrics';
import { type Figure, sharpe } from '../../trading/ratios';

export const TEST_MONTHS = [3, 6];
/** Roubles a fill, on a contract priced near 80,000. */
const PAPERS_FEE = 1.25;

/** The fee per unit of the paper's accounting, where none is given. */
export const feeFor = ({ costs }: AccountConfig): number => costs.perUnit || PAPERS_FEE;

/** Months seldom end on a trading day, so bars that stop within five days of the end of one count as reaching it. */
export const reaches = (lastBar: number, monthEnd: number): boolean => lastBar + 5 * DAY >= monthEnd;

/** The first three and six months of a test range, as far as it has them; otherwise the whole of it. */
function testPeriods({ bars: { time } }: Market, { start, end }: Rows): [string, Rows][] {
  const periods = TEST_MONTHS.flatMap((months): [string, Rows][] => {
    const until = monthsAfter(time[start], months);
    const rows = { start, end: Math.min(end, firstRowFrom(time, until)) };
    return reaches(time[end - 1], until) ? [[`Test, ${months} months`, rows]] : [];
  });
  return periods.length > 0 ? periods : [['Test', { start, end }]];
}

/** @param base the money that an annual return is a fraction of */
function paperFigures(
  market: Market,
  config: AccountConfig,
  positions: ArrayLike<number>,
  rows: Rows,
  base: number,
): PaperFigures {
  const ledger = runLedger(market, config, positions, rows);
  const { netProfit, trades, ruinedAt } = ledger;
  const gross = netProfit + allCosts(ledger);
  const yearly = (365 * DAY) / Math.max(1, spanOf(market, rows)) / base;
  const orNull = (figure: Figure): number | null => (typeof figure === 'number' ? figure : null);
  return {
    yearlyGross: gross * yearly,
    yearlyNet: netProfit * yearly,
    meanOverDeviation: orNull(sharpe(periodReturns(market, config, ledger).returns, 1)),
    trades: trades.length,
    winRate: orNull(tradeFigures(trades).winRate),
    meanTrade: trades.length > 0 ? gross / trades.length : null,
    ruined: ruinedAt !== null,
  };
}

/** One model's part of the table. */
export function tableRow(
  market: Market,
  positions: ArrayLike<number>,
  { train, test }: { train: Rows; test: Rows | null },
  ours: AccountConfig,
  paperFee: number | null,
) {
  const paper = oneUnitAccount(market, ours, paperFee ?? feeFor(ours));
  const cuts: [string, Rows][] = [['Train (in sample)', train], ...(test ? testPeriods(market, test) : [])];
  const periods = cuts.map(([label, rows]) => {
    const firstPrice = market.bars.close[rows.start] / (market.adjustment?.[rows.start] ?? 1);
    return {
      label,
      range: describeRows(market, rows),
      paper: paperFigures(market, paper, positions, rows, firstPrice * paper.multiplier),
      ours: paperFigures(market, ours, positions, rows, ours.capital),
    };
  });
  return { terms: { paper, ours }, periods };
}
