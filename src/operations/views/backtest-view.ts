// A backtest's result as the window and the exports read it.
import { symbolKey } from '../../contract/baskets';
import type { BasketMember } from '../../contract/datasets';
import { UserError } from '../../contract/errors';
import type { Breakdown } from '../../contract/inspection';
import type { Result } from '../../contract/operations';
import { formulaOfFeature } from '../../features/catalogue';
import type { Basket } from '../../market/bars';
import { endingAtClose, type Rows } from '../../market/ranges';
import { timeframesOf } from '../../market/timeframes';
import { fixedZoneOf } from '../../market/trading-dates';
import { describeRange } from '../../presentation/labels';
import type { BacktestResult, RangeResult } from '../../simulation/backtest';
import { memberResult } from '../../simulation/member-result';
import { breakDown, memberSideLedger } from '../../trading/breakdowns';
import { classesOf } from '../../trading/contributions';
import type { BasketAccount } from '../../trading/portfolio/allocation';
import type { Ledger, PortfolioLedger } from '../../trading/statement';
import type { Trade } from '../../trading/trade-log';
import { type BasketLayer, ChartData } from './chart-window';
import { lanesOf, portfolioOver } from './portfolio-candles';
import { TradeList } from './trade-list';

const LATEST_TRADES = 8;
const MOST_GAPS = 50;
const FEWEST_BARS_AROUND_TRADES = 10;

/** The portfolio that a member's result was cut from. */
export interface Part {
  whole: BacktestResult;
  member: number;
}

export interface BacktestView {
  result: BacktestResult;
  part?: Part;
  inspection: Result<'inspect'>;
  trades: TradeList;
  chart: ChartData;
}

/** The last few trades, or fewer if two of one side would then be too close to tell apart. */
function rowsAround(trades: Trade[], bounds: Rows): Rows | null {
  if (trades.length === 0) return null;
  const [start, end] = [trades[0].entryBar, trades[trades.length - 1].exitBar + 1];
  const isTight = (a: Trade, b: Trade): boolean =>
    a.side === b.side && (b.entryBar - a.entryBar) * MOST_GAPS < end - start;
  if (trades.some((trade, i) => trades.slice(i + 1).some((later) => isTight(trade, later)))) {
    return rowsAround(trades.slice(1), bounds);
  }
  const margin = Math.max(FEWEST_BARS_AROUND_TRADES, Math.round((end - start) / 20));
  return { start: Math.max(bounds.start, start - margin), end: Math.min(bounds.end, end + margin) };
}

function portfolioLayer(result: BacktestResult): BasketLayer {
  const known = new Map<string | undefined, ReturnType<typeof lanesOf>>();
  return (ofClass) => {
    const lanes = known.get(ofClass) ?? lanesOf(result, ofClass);
    known.set(ofClass, lanes);
    return {
      lanes: lanes.map(({ label }) => ({ label })),
      over: (rows, ledger) => ({ portfolio: portfolioOver(result, ledger, rows, lanes) }),
    };
  };
}

/** The portfolio's range of which a member's is a part. */
export const wholeRange = ({ whole }: Part, { name }: RangeResult) =>
  whole.ranges.find((one) => one.name === name) as RangeResult;

function memberLayer({ ranges }: BacktestResult, part: Part): BasketLayer {
  const { members, origin } = part.whole.market.basket as Basket;
  const { slots } = members[part.member];
  function over({ start, end }: Rows, ledger: Ledger) {
    const own = ranges.find(({ ledgers }) => ledgers.strategy === ledger) as RangeResult;
    const { portfolio, ruinedAt } = wholeRange(part, own).ledgers.strategy;
    let sum = 0;
    for (let bar = start; bar < end && slots[bar] - origin < (ruinedAt ?? Infinity); bar++)
      sum += (portfolio as PortfolioLedger).weights[(slots[bar] - origin) * members.length + part.member];
    return { weight: sum / (end - start) };
  }
  return () => ({ lanes: [], over });
}

function describeMember({ whole, member: index }: Part) {
  const own = (whole.source.dataset.members as BasketMember[])[index];
  return { index, symbol: own.name, class: own.class };
}

export function viewOf(result: BacktestResult, version: string, part?: Part): BacktestView {
  const { source, market, series, basis, ranges, compared, warnings } = result;
  const { title, dataset, criteria, diagnoses = [], published, segments } = source;
  const ledgers = ranges.map((range) => range.ledgers);
  const trades = new TradeList(
    market,
    ledgers.map(({ strategy }) => strategy),
    { members: dataset.members, fillsAtNextClose: basis.accounting.portfolio?.fillsAtNextClose },
  );
  const layer = part ? memberLayer(result, part) : market.basket && portfolioLayer(result);
  const chart = new ChartData(market, ledgers, trades, series, basis.accounting.capital, layer);
  const inputs = new Set(segments.flatMap(({ strategy }) => strategy.model.info.features));
  const inspection = {
    ...{ version, title, ...basis, criteria, warnings, diagnoses, published },
    fixedZone: fixedZoneOf(market, dataset.reading),
    ranges: ranges.map(({ name, isPart, range, outOfSample, metrics, buyAndHold, compared, ledgers }) => ({
      ...{ ...endingAtClose(market, range), name, ...describeRange(name, isPart) },
      ...{ outOfSample, metrics, buyAndHold, compared },
      latestTrades: rowsAround(ledgers.strategy.trades.slice(-LATEST_TRADES), range),
    })),
    resultIndex: ranges.indexOf(result.headline),
    compared: compared.map(({ title, inSampleOn }) => ({ name: title, inSampleOn })),
    handovers: segments.slice(1).map(({ rows }) => rows.start),
    explainable: segments.length > 0,
    rows: chart.rows,
    timeframes: timeframesOf(market, []).map(({ label }) => label),
    inputs: [...inputs].map((name) => ({ name, formula: formulaOfFeature(name) })),
    portfolio: dataset.members && { classes: [...new Set(classesOf(dataset.members))].sort() },
    member: part && describeMember(part),
  };
  return { result, part, inspection, trades, chart };
}

export function memberView({ result: whole, inspection }: BacktestView, symbol: string): BacktestView {
  const member = whole.source.dataset.members?.findIndex(({ name }) => symbolKey(name) === symbolKey(symbol)) ?? -1;
  if (member < 0) throw new UserError('no-such-part', { symbol });
  return viewOf(memberResult(whole, member), inspection.version, { whole, member });
}

export function breakdownOf(
  { market, source, series }: BacktestResult,
  range: RangeResult,
  zone: string,
  part?: Part,
): Breakdown {
  const { strategy } = range.ledgers;
  const ofMember =
    part &&
    ((side: 1 | -1): Ledger => {
      const { whole, member } = part;
      const all = wholeRange(part, range).ledgers.strategy;
      const own = memberSideLedger(whole.market, whole.source.accounting as BasketAccount, all, side, member);
      // The portfolio may have been ruined before this member began.
      return own.equity.length > 0 ? own : strategy;
    });
  return breakDown(market, source.accounting, series.positions, strategy, zone, ofMember);
}
