import type { AccountConfig } from '../contract/results';
import { withoutStops } from '../contract/stops';
import { BarRule, type Bars, type Market, readBar, SOURCE_RULES } from '../market/bars';
import { type Rows, sliceMarket } from '../market/ranges';
import { Account, gainOf } from './account';
import { paidBy } from './costs';
import { worstPrice } from './fills';
import { equalWeight, runPortfolio } from './portfolio/ledger';
import { widestQuote } from './spread';
import type { Ledger } from './statement';
import type { Stops, StopState } from './stops';
import { allowedTarget } from './targets';
import { TradeLog } from './trade-log';
import { tradedMarket } from './traded-market';

export type { Ledger };

/** Trades a range: it starts flat and acts on `positions[row]`, the target wanted at each bar's close. */
export function runLedger(whole: Market, config: AccountConfig, positions: ArrayLike<number>, rows: Rows): Ledger {
  if (whole.basket) return runPortfolio(whole, config, positions, rows);
  const { start, end } = rows;
  const market = sliceMarket(tradedMarket(whole, config), { start: 0, end });
  const curves = { rows, equity: new Float64Array(end - start), units: new Float64Array(end - start) };
  const log = new TradeLog();
  const account = new Account(config, market.interval, log);
  const { state, stops } = account;
  /** Each holds rows and their values, in turn. */
  const [stoppedIn, trailSteps]: number[][] = [[], []];
  const bar = readBar(market, start);
  let due = market.funding || market.scale ? start : end;
  let [until, steady] = [start, 0];

  for (state.row = start - 1; state.row + 1 < end && state.ruin === null;) {
    account.onOpen(readBar(market, state.row + 1, bar));
    const held = state.units;
    account.onClose(bar);
    if (stops !== null && state.units !== held) stoppedIn.push(state.row, held);
    curves.units[state.row - start] = state.units;
    account.placeOrder(bar, positions[state.row]);
    curves.equity[state.row - start] = config.capital + account.netProfit;
    if (stops?.trails) trailSteps.push(state.row, (state.stops.side || NaN) * stops.stopOf(state.stops));
    if (!account.isIdle) continue;
    if (due <= state.row) due = nextDue(market, state.row + 1, end);
    const { row } = state;
    // After a stop, it is the refused target that must stay as it is.
    const target = state.target || state.stops.stoppedTarget;
    if (until <= row || steady !== target)
      until = steadyUntil(market.rules, config.longOnly, positions, (steady = target), row + 1, due);
    const clear =
      stops === null || state.units === 0 ? until : clearUntil(market, config, stops, state.stops, row + 1, until);
    skipIdleBars(market.bars, config, account, log, curves, clear);
  }

  const { netProfit, openTrade } = account;
  const { traded, ruin } = state;
  curves.equity.fill(config.capital + netProfit, state.row + 1 - start);
  if (openTrade) log.closed.push(openTrade);
  const [ruinedAt, ruinPrice] = [ruin?.row ?? null, ruin?.price ?? null];
  const exposed = stops === null ? curves.units : curves.units.slice();
  for (let i = 0; i < stoppedIn.length; i += 2) exposed[stoppedIn[i] - start] = stoppedIn[i + 1];
  let trail: Float64Array | undefined;
  return {
    ...{ ...curves, exposed, trades: log.closed, netProfit, ...paidBy(state), traded, ruinedAt, ruinPrice },
    // Only a chart reads it.
    get trail() {
      return stops?.trails ? (trail ??= heldBetween(trailSteps, rows)) : null;
    },
  };
}

/** A value a row, from the rows at which it was set. */
function heldBetween(steps: number[], { start, end }: Rows): Float64Array {
  const values = new Float64Array(end - start);
  for (let i = 0; i < steps.length; i += 2) values.fill(steps[i + 1], steps[i] - start, (steps[i + 2] ?? end) - start);
  return values;
}

/** The first row from this one on in which funding is paid, or a full position changes size; at most `end`. */
function nextDue({ funding, scale }: Market, row: number, end: number): number {
  for (; row < end; row++) {
    if (funding && (funding.gapFunding[row] !== 0 || funding.funding[row] !== 0)) break;
    if (scale && scale[row] !== scale[row - 1]) break;
  }
  return row;
}

/** The rules that move an account whose target is steady. */
const ACTING_RULES = BarRule.reset | BarRule.overdue | BarRule.flatten | BarRule.roll;

/** The first row from this one on at which the target changes or a rule acts; at most `end`. */
function steadyUntil(
  rules: Market['rules'],
  longOnly: boolean,
  positions: ArrayLike<number>,
  target: number,
  row: number,
  end: number,
): number {
  for (; row < end; row++) {
    const wanted = positions[row];
    if (wanted !== target && allowedTarget(0, longOnly, wanted, target) !== target) break;
    if (rules !== null && rules[row] & ACTING_RULES) break;
  }
  return row;
}

/** The first row from this one on that may reach a stop or the target, or move a trailing stop; at most `end`. */
function clearUntil(market: Market, config: AccountConfig, stops: Stops, state: StopState, row: number, end: number) {
  const { side, peak } = state;
  if (stops.waitsForAtr(state)) return row;
  const { high, low } = market.bars;
  const [worst, best] = [worstPrice(high, low, side), worstPrice(high, low, -side)];
  const [floor, ceiling] = [stops.stopOf(state), Math.min(stops.targetOf(state), stops.trails ? peak : Infinity)];
  while (
    row < end &&
    side * worst[row] - widestQuote(market, config, row, -side) > floor &&
    side * best[row] <= ceiling
  )
    row++;
  return row;
}

/** Most bars only move the price, and need no step. It stops short of ruin. The figures are stepping's, to the last bit. */
function skipIdleBars(
  { time, high, low, close }: Bars,
  { capital, multiplier }: AccountConfig,
  account: Account,
  log: TradeLog,
  { rows: { start }, equity, units }: Pick<Ledger, 'rows' | 'equity' | 'units'>,
  end: number,
): void {
  const { state } = account;
  const { units: held, realised, basis } = state;
  const worst = worstPrice(high, low, held);
  let row = state.row + 1;
  let lowest = Infinity;
  let highest = -Infinity;
  if (held === 0) for (; row < end; row++) equity[row - start] = capital + realised;
  for (; row < end && realised + gainOf(held, basis, worst[row], multiplier) > -capital; row++) {
    const unrealised = gainOf(held, basis, close[row], multiplier);
    equity[row - start] = capital + (realised + unrealised);
    units[row - start] = held;
    if (unrealised < lowest) lowest = unrealised;
    if (unrealised > highest) highest = unrealised;
  }
  if (lowest <= highest) {
    log.onClose(lowest);
    log.onClose(highest);
  }
  state.row = row - 1;
  state.time = time[row - 1];
  state.close = close[row - 1];
}

/** The benchmark: one full long position, on the same bars and costs. It keeps no trading hours and has no stops, but it does roll. */
export function buyAndHold(market: Market, config: AccountConfig, rows: Rows): Ledger {
  if (market.basket) return equalWeight(market, config, rows);
  const rules = market.rules?.map((rule) => rule & SOURCE_RULES) ?? null;
  return runLedger({ ...market, rules }, withoutStops(config), new Float32Array(rows.end).fill(1), rows);
}
