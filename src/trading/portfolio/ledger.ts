// A basket's backtest: its positions become weights, and the portfolio steps through the rows with them.
import type { AccountConfig } from '../../contract/results';
import { hasStops, withoutStops } from '../../contract/stops';
import { type Basket, type Market, readBar, SOURCE_RULES } from '../../market/bars';
import { memberRows, type Rows } from '../../market/ranges';
import { type Paid, paidBy } from '../costs';
import type { Ledger } from '../statement';
import type { KeptFills, Trade } from '../trade-log';
import { tradedMarket } from '../traded-market';
import { allocate, type BasketAccount } from './allocation';
import { type Holding, Portfolio } from './portfolio';

type Curves = Pick<Ledger, 'rows' | 'equity' | 'units' | 'exposed' | 'trail'>;

/** A member's trades, on its own bars. */
function tradesOf({ log, account }: Holding, isLate: boolean, lastBar: number): Trade[] {
  const { openTrade } = account;
  return [...log.closed, ...(openTrade ? [openTrade] : [])].map((trade) => ({
    ...trade,
    decisionBar: trade.decisionBar - Number(isLate),
    exitReason: trade.exitBar === lastBar && trade.exitReason === 'session-end' ? 'last-bar' : trade.exitReason,
  }));
}

function curvesFor(rows: Rows, { config, account }: Holding): Curves {
  const curve = (): Float64Array => new Float64Array(rows.end - rows.start);
  const units = curve();
  const trail = account.stops?.trails ? curve() : null;
  return { rows, equity: curve(), units, exposed: hasStops(config) ? curve() : units, trail };
}

function record({ rows, equity, units, exposed, trail }: Curves, holding: Holding): void {
  const { account, config } = holding;
  const { row, stops } = account.state;
  units[row - rows.start] = holding.held;
  exposed[row - rows.start] = holding.exposed;
  equity[row - rows.start] = config.capital + account.netProfit;
  if (trail && account.stops) trail[row - rows.start] = account.stops.levelsOf(stops).stop ?? NaN;
}

/** @param keepsCurves whether to keep each member's, beside the whole portfolio's */
function trade(
  market: Market,
  config: BasketAccount,
  weights: Float32Array,
  rows: Rows,
  keepsCurves: boolean,
  kept?: KeptFills & { member: number },
) {
  const basket = market.basket as Basket;
  const { members, origin } = basket;
  const portfolio = new Portfolio(config, market.interval);
  const { holdings } = portfolio;
  if (kept) holdings[kept.member].log.kept = kept;
  const markets = members.map((member, index) => tradedMarket(member.market, holdings[index].config));
  const own = members.map((_, index) => memberRows(basket, index, rows));
  const curves = keepsCurves ? holdings.map((holding, index) => curvesFor(own[index], holding)) : [];
  holdings.forEach(({ account }, index) => (account.state.row = own[index].start - 1));

  const [equity, gross, net] = [0, 1, 2].map(() => new Float64Array(rows.end - rows.start));
  const delay = Number(config.portfolio.fillsAtNextClose);
  const due: number[] = [];
  let row = rows.start;
  for (; row < rows.end && !portfolio.isRuined; row++) {
    due.length = 0;
    for (let index = 0; index < holdings.length; index++) {
      const { account, bar } = holdings[index];
      if (members[index].slots[account.state.row + 1] !== origin + row) continue;
      readBar(markets[index], account.state.row + 1, bar);
      portfolio.onBar(index);
      due.push(index);
    }
    portfolio.settle();
    for (const { value } of holdings) {
      gross[row - rows.start] += Math.abs(value);
      net[row - rows.start] += value;
    }
    for (const index of due) {
      const weight = row - delay < rows.start ? 0 : weights[(row - delay) * holdings.length + index];
      portfolio.order(index, weight, origin + row === members[index].end);
      if (keepsCurves) record(curves[index], holdings[index]);
    }
    equity[row - rows.start] = portfolio.equity;
  }
  equity.fill(portfolio.equity, row - rows.start);

  const totals = holdings.map((holding, index) => {
    const { state, netProfit } = holding.account;
    const { slots, end } = members[index];
    curves[index]?.equity.fill(config.capital + netProfit, state.row + 1 - own[index].start);
    const trades = tradesOf(holding, delay > 0, slots.at(-1) === end ? slots.length - 1 : -1);
    const [ruinedAt, ruinPrice] = [state.ruin?.row ?? null, state.ruin?.price ?? null];
    return { ...curves[index], trades, netProfit, ...paidBy(state), traded: state.traded, ruinedAt, ruinPrice };
  });
  return { equity, gross, net, totals, ruinedAt: portfolio.isRuined ? row - 1 : null };
}

/** Given their weights, members are tied only by compounding and by ruin. Null if this one alone would be ruined. */
export function tradeAlone(market: Market, config: BasketAccount, weights: Float32Array, rows: Rows, member: number) {
  const { members, origin } = market.basket as Basket;
  const { totals, ruinedAt } = trade(
    { ...market, basket: { members: [members[member]], origin } },
    { ...config, portfolio: { ...config.portfolio, members: [config.portfolio.members[member]] } },
    Float32Array.from({ length: rows.end }, (_, row) => weights[row * members.length + member]),
    rows,
    true,
  );
  return ruinedAt === null ? totals[0] : null;
}

/** @param positions a row for each of the basket's, and a column for each member */
export function runPortfolio(market: Market, account: AccountConfig, positions: ArrayLike<number>, rows: Rows): Ledger {
  const [config, { members, origin }] = [account as BasketAccount, market.basket as Basket];
  const weights = allocate(market, config, positions);
  const { equity, gross, net, totals, ruinedAt } = trade(market, config, weights, rows, false);
  const sum = (figure: keyof Paid | 'netProfit' | 'traded'): number =>
    totals.reduce((total, member) => total + member[figure], 0);
  const trades = totals.flatMap((own, member) => {
    const rowOf = (bar: number): number => members[member].slots[bar] - origin;
    return own.trades.map((trade) => {
      const entryBar = rowOf(trade.entryBar);
      const decisionBar = config.portfolio.fillsAtNextClose ? entryBar - 1 : rowOf(trade.decisionBar);
      return { ...trade, member, decisionBar, entryBar, exitBar: rowOf(trade.exitBar) };
    });
  });
  const ledgers = () => trade(market, config, weights, rows, true).totals;
  const { close } = market.bars;
  const units = gross.map((value, i) => value / (close[rows.start + i] * config.multiplier));
  const paid = Object.fromEntries(Object.keys(paidBy(totals[0])).map((cost) => [cost, sum(cost as keyof Paid)]));
  return {
    ...{ rows, equity, units, exposed: units, trail: null, ...(paid as Paid) },
    trades: trades.sort((a, b) => a.entryBar - b.entryBar),
    ...{ netProfit: sum('netProfit'), traded: sum('traded') },
    ...{ ruinedAt, ruinPrice: ruinedAt === null ? null : close[ruinedAt] },
    portfolio: {
      weights,
      net,
      members: totals.map((own) => ({
        ...paidBy(own),
        ...{ netProfit: own.netProfit, traded: own.traded, trades: own.trades.length },
      })),
      ledgers,
      ledgerOf: (member) =>
        (config.compound || ruinedAt !== null ? null : tradeAlone(market, config, weights, rows, member)) ??
        ledgers()[member],
      fillsOf(member, index) {
        const kept = { member, trade: index, fills: [] };
        trade(market, config, weights, rows, false, kept);
        return kept.fills;
      },
    },
  };
}

/** An account that takes its positions for weights, as they are. */
export function withGivenWeights(config: AccountConfig): AccountConfig {
  if (!config.portfolio) return config;
  const portfolio = {
    ...config.portfolio,
    allocation: 'none',
    maxWeight: undefined,
    marketNeutral: undefined,
  } as const;
  return { ...config, volTarget: undefined, maxLeverage: undefined, portfolio };
}

/** Sized as a rule is, by this allocation alone, with no limit and no stop. */
export function plainlyAllocated(config: AccountConfig, allocation: 'equal-weight' | 'equal-risk'): AccountConfig {
  const plain = withGivenWeights(withoutStops(config)) as BasketAccount;
  return { ...plain, portfolio: { ...plain.portfolio, allocation } };
}

/** A basket that keeps no trading hours, as a holder of all of it would not. */
function heldThroughout(market: Market): Market {
  const basket = market.basket as Basket;
  if (basket.members.every(({ market }) => market.rules === null)) return market;
  const members = basket.members.map((member) => {
    const rules = member.market.rules?.map((rule) => rule & SOURCE_RULES) ?? null;
    return { ...member, market: { ...member.market, rules } };
  });
  return { ...market, basket: { ...basket, members } };
}

/**
 * A basket's benchmark: the capital, shared equally among its members, all long. To top it up through a long fall is to
 * borrow. Where that ruins it, it holds only its equity instead, or any strategy would seem to beat a market that rose.
 */
export function equalWeight(market: Market, config: AccountConfig, rows: Rows): Ledger {
  const long = new Float32Array(rows.end * (market.basket as Basket).members.length).fill(1);
  const [held, plain] = [heldThroughout(market), plainlyAllocated(config, 'equal-weight')];
  const ledger = runPortfolio(held, plain, long, rows);
  return ledger.ruinedAt === null || plain.compound
    ? ledger
    : runPortfolio(held, { ...plain, compound: true }, long, rows);
}
