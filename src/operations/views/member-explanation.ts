// Why a member of a basket was given its weight at one close, and what came of that.
import type { Result } from '../../contract/operations';
import { isStopExit } from '../../contract/stops';
import type { Basket } from '../../market/bars';
import { firstRowFrom } from '../../market/ranges';
import type { BacktestResult } from '../../simulation/backtest';
import { decideMember } from '../../simulation/member-result';
import type { Strategy } from '../../simulation/strategy';
import { explain, unexplained } from '../../simulation/why';
import { weightsAt } from '../../trading/contributions';
import { allocationSteps, type BasketAccount } from '../../trading/portfolio/allocation';
import type { PortfolioLedger } from '../../trading/statement';
import { rangeAt } from './account-decision';
import type { BacktestView, Part } from './backtest-view';
import { baseAt } from './portfolio-candles';

type Explanation = Result<'explainBar'>;

/** The pass that was last asked about. */
const passes = new WeakMap<Part, { of: Strategy; pass: ReturnType<typeof decideMember> }>();

async function decisionAt({ source, series }: BacktestResult, part: Part, bar: number) {
  const of = source.segments.find(({ rows }) => rows.start <= bar && bar < rows.end)?.strategy;
  if (!of) return unexplained(series.positions, bar);
  const known = passes.get(part);
  const pass = known?.of === of ? known.pass : decideMember(of, part.whole.market, part.member);
  passes.set(part, { of, pass });
  const { strategy, market, decisions, firstBar } = await pass;
  return explain(strategy, market, decisions, bar - firstBar);
}

/** All but the steps is read from the ledgers, so it is what was traded. */
function allocationAt(result: BacktestResult, { whole, member }: Part, bar: number): Explanation['allocation'] {
  const config = whole.source.accounting as BasketAccount;
  const { members, origin } = whole.market.basket as Basket;
  const rowOf = (own: number): number => members[member].slots[own] - origin;
  const [{ time, close }, row] = [result.market.bars, rowOf(bar)];
  const portfolio = rangeAt(whole, row).ledgers.strategy;
  const { rows, units, exposed, trades } = rangeAt(result, bar).ledgers.strategy;
  const asWeight = (held: number, at: number): number =>
    (held * close[at] * result.source.accounting.multiplier) / baseAt(whole, portfolio, rowOf(at));

  const { fillsAtNextClose, allocation } = config.portfolio;
  const isAtOpen = !fillsAtNextClose && config.fill === 'next-open';
  const fillBar = fillsAtNextClose || isAtOpen ? bar + 1 : bar;
  // What a fill at a close leaves is what the next bar begins with.
  const after = (isAtOpen ? fillBar : fillBar + 1) - rows.start;
  const isOver = portfolio.ruinedAt !== null && row >= portfolio.ruinedAt;
  const order = fillBar < rows.end && {
    time: time[fillBar],
    weight: weightsAt(portfolio, fillsAtNextClose ? rowOf(fillBar) - 1 : row)[member],
    held: after < exposed.length ? asWeight(exposed[after], isAtOpen ? bar : fillBar) : null,
  };
  const last = trades.findLast(({ entryBar }) => entryBar <= fillBar);
  const isStopped = last && isStopExit(last.exitReason) && last.exitBar <= (isAtOpen ? bar : fillBar);
  const { weights } = portfolio.portfolio as PortfolioLedger;
  return {
    ...{ method: allocation, weight: weightsAt(portfolio, row)[member] },
    ...(isOver
      ? { steps: [], volatility: null }
      : allocationSteps(whole.market, config, whole.series.positions, weights, row, member)),
    held: asWeight(units[bar - rows.start], bar),
    order: order || null,
    endsAtFill: fillsAtNextClose && members[member].slots[fillBar] === members[member].end,
    stoppedBy: isStopped ? last.exitReason : null,
    isOver,
  };
}

export async function explainMember(result: BacktestResult, part: Part, bar: number) {
  return { ...(await decisionAt(result, part, bar)), allocation: allocationAt(result, part, bar) };
}

/** A portfolio at one close: each member that has a position or a weight, the largest weights first. */
export function holdingsAt({ result }: BacktestView, row: number): Result<'listHoldings'> {
  const { market, source, series } = result;
  const { members, origin } = market.basket as Basket;
  const weights = weightsAt(rangeAt(result, row).ledgers.strategy, row);
  const holdings = (source.dataset.members ?? []).flatMap(({ name, class: group }, member) => {
    const [position, weight] = [series.positions[row * members.length + member], weights[member]];
    const bar = firstRowFrom(members[member].slots, origin + row + 1) - 1;
    return bar < 0 || (position === 0 && weight === 0) ? [] : [{ symbol: name, class: group, bar, position, weight }];
  });
  return { time: market.bars.time[row], holdings: holdings.sort((a, b) => Math.abs(b.weight) - Math.abs(a.weight)) };
}
