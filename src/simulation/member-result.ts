// One member's part of a portfolio, as the result of one instrument. It is cut from the portfolio, and never traded alone.
import type { BasketMember, Dataset } from '../contract/datasets';
import { UserError } from '../contract/errors';
import type { Text } from '../contract/messages';
import { withoutStops } from '../contract/stops';
import { withCrossSections } from '../features/cross-sections';
import { columnOf } from '../market/basket';
import type { Basket, Market } from '../market/bars';
import { describeRows, memberRows } from '../market/ranges';
import type { Ledger } from '../trading/ledger';
import { metricsOf } from '../trading/metrics';
import type { BasketAccount } from '../trading/portfolio/allocation';
import { memberAccount } from '../trading/portfolio/portfolio';
import type { PortfolioLedger } from '../trading/statement';
import type { BacktestResult, RangeResult } from './backtest';
import { barsOfPass, decide } from './decisions';
import type { Strategy } from './strategy';

const partOf = ({ portfolio }: Ledger, member: number): Ledger => (portfolio as PortfolioLedger).ledgerOf(member);

/** Its inputs may read the other members, so its hash is the basket's too. */
function datasetOfMember({ name, hash, members }: Dataset, member: number): Dataset {
  const own = (members as BasketMember[])[member];
  return { ...own, name, hash: `${hash}/${own.name}` };
}

function bearsOn(warning: Text, symbol: string): boolean {
  if (typeof warning === 'string') return true;
  const { symbols } = warning.fields as { symbols?: string[] };
  return warning.code !== 'survivors' && (symbols?.includes(symbol) ?? true);
}

/** It keeps the portfolio's basis, and has no record, so it can get no verdict. Ranges without its bars are left out. */
export function memberResult(whole: BacktestResult, member: number): BacktestResult {
  const { source, series } = whole;
  const basket = whole.market.basket as Basket;
  const { market } = basket.members[member];
  const config = source.accounting as BasketAccount;
  const [accounting, { symbol }] = [memberAccount(config, member), config.portfolio.members[member]];

  const ranges = whole.ranges.flatMap(({ name, isPart, range, outOfSample, ledgers }): RangeResult[] => {
    const rows = memberRows(basket, member, range);
    if (rows.start === rows.end) return [];
    const parts = [ledgers.strategy, ledgers.benchmark, ...ledgers.compared].map((ledger) => partOf(ledger, member));
    const [metrics, buyAndHold, ...compared] = parts.map((part) => metricsOf(market, accounting, part));
    const own = { strategy: parts[0], benchmark: parts[1], compared: parts.slice(2) };
    return [
      { name, isPart, range: describeRows(market, rows), outOfSample, metrics, buyAndHold, compared, ledgers: own },
    ];
  });
  if (ranges.length === 0) throw new UserError('member-has-no-bars', { symbol });

  const segments = source.segments
    .map((segment) => ({ ...segment, rows: memberRows(basket, member, segment.rows) }))
    .filter(({ rows }) => rows.start < rows.end);
  return {
    ...{ market, ranges, basis: whole.basis, compared: whole.compared, records: [] },
    source: { ...source, dataset: datasetOfMember(source.dataset, member), accounting, segments },
    series: {
      ...series,
      positions: columnOf(basket, series.positions, member),
      rows: memberRows(basket, member, series.rows),
    },
    headline: ranges.find(({ outOfSample }) => outOfSample) ?? ranges[ranges.length - 1],
    warnings: whole.warnings.filter((warning) => bearsOn(warning, symbol)),
  };
}

/** A model's pass over one member, made again with all that explains it. As in the basket, it hears of no stop. */
export async function decideMember(strategy: Strategy, whole: Market, member: number) {
  const pass = withCrossSections(barsOfPass(strategy, whole), strategy.model.info.features);
  const { market } = (pass.basket as Basket).members[member];
  const own: Strategy = {
    ...strategy,
    dataset: datasetOfMember(strategy.dataset, member),
    accounting: withoutStops(memberAccount(strategy.accounting as BasketAccount, member)),
  };
  const firstBar = strategy.rows ? memberRows(whole.basket as Basket, member, strategy.rows).start : 0;
  return { strategy: own, market, firstBar, decisions: await decide(own, market) };
}
