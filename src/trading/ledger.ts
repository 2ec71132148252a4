import type { Accounting } from '../contract/results';
import { BarRule, type Market } from '../market/bars';
import type { Rows } from '../market/ranges';
import { Account, type Leg } from './account';

export interface Trade {
  side: 1 | -1;
  /** The bar whose decision opened it. */
  decisionBar: number;
  /** The bars in which its first and last fills fell; for an open trade, the range's last bar. */
  entryBar: number;
  exitBar: number;
  /** Adjusted, with slippage. An open trade is valued at the last close. */
  entryPrice: number;
  exitPrice: number;
  /** The exit was at its bar's close, not at the open. */
  exitAtClose: boolean;
  /** The most it held, at adjusted prices. */
  units: number;
  fees: number;
  /** After every cost. */
  profit: number;
  /** The lowest and highest that its profit stood at any close, or at its exit. */
  worst: number;
  best: number;
  open: boolean;
}

export interface Ledger {
  rows: Rows;
  /** At each close of the range; index 0 is `rows.start`. */
  equity: Float64Array;
  /** Signed units held into each close of the range, before any fill at that close. */
  units: Float64Array;
  trades: Trade[];
  netProfit: number;
  fees: number;
  slippage: number;
  carry: number;
  /** The value of all fills. */
  traded: number;
  /** The bar at whose close equity reached zero and the account was closed out. */
  ruinedAt: number | null;
}

/** Trades a range: it starts flat and acts on `positions[bar]`, the target wanted at each bar's close. */
export function runLedger(market: Market, terms: Accounting, positions: ArrayLike<number>, rows: Rows): Ledger {
  const { start, end } = rows;
  const [equity, units] = [new Float64Array(end - start), new Float64Array(end - start)];
  const totals = { netProfit: 0, fees: 0, slippage: 0, carry: 0, traded: 0 };
  const ledger: Ledger = { rows, equity, units, trades: [], ...totals, ruinedAt: null };
  const account = new Account(market, terms);
  const { leaving, entering } = account;
  let trade: Trade | null = null;

  for (let bar = start; bar < end; bar++) {
    bar = coast(ledger, account, trade, terms.capital, bar, account.quietUntil(bar, end - 1, positions));
    const before = terms.capital + ledger.netProfit;
    const held = account.units;
    if (before <= 0) ledger.ruinedAt ??= bar;
    ledger.netProfit += account.step(bar, positions[bar], bar === end - 1, ledger.ruinedAt !== null);
    const atClose = account.fillBar === bar;
    const paidAtClose = atClose ? leaving.cost + entering.cost : 0;
    equity[bar - start] = before - paidAtClose;
    units[bar - start] = held;

    const side = Math.sign(account.units);
    if (trade !== null) {
      book(ledger, trade, leaving);
      if (side !== trade.side) {
        trade.exitBar = account.fillBar;
        trade.exitPrice = leaving.price;
        trade.exitAtClose = atClose;
        trade.open = false;
        markExcursion(trade);
        trade = null;
      }
    }
    if (side !== 0) {
      if (trade === null) ledger.trades.push((trade = openTrade(market, account, bar, end - 1)));
      book(ledger, trade, entering);
      trade.units = Math.max(trade.units, side * account.units);
      markExcursion(trade);
    }
  }
  // The last bar's own costs can take equity to zero too.
  if (equity[equity.length - 1] <= 0) ledger.ruinedAt ??= end - 1;
  return ledger;
}

/** Most bars only move the price, and need no step. Stops short at ruin, and returns the bar that it reached. */
function coast(
  ledger: Ledger,
  account: Account,
  trade: Trade | null,
  capital: number,
  from: number,
  to: number,
): number {
  const { rows, equity, units } = ledger;
  const opening = capital + ledger.netProfit;
  let [bar, gain, lowest, highest] = [from, 0, 0, 0];
  while (bar < to && opening + gain > 0) {
    equity[bar - rows.start] = opening + gain;
    units[bar - rows.start] = account.units;
    gain = account.gainBetween(from, ++bar);
    lowest = Math.min(lowest, gain);
    highest = Math.max(highest, gain);
  }
  ledger.netProfit += gain;
  if (trade !== null) {
    trade.worst = Math.min(trade.worst, trade.profit + lowest);
    trade.best = Math.max(trade.best, trade.profit + highest);
    trade.profit += gain;
  }
  return bar;
}

function openTrade(market: Market, account: Account, decisionBar: number, lastBar: number): Trade {
  return {
    side: account.units > 0 ? 1 : -1,
    decisionBar,
    entryBar: account.fillBar,
    exitBar: lastBar,
    entryPrice: account.entering.price,
    exitPrice: market.bars.close[lastBar],
    exitAtClose: true,
    units: 0,
    fees: 0,
    profit: 0,
    worst: 0,
    best: 0,
    open: true,
  };
}

function book(ledger: Ledger, trade: Trade, leg: Leg): void {
  trade.profit += leg.profit;
  trade.fees += leg.fee;
  ledger.fees += leg.fee;
  ledger.slippage += leg.slippage;
  ledger.carry += leg.carry;
  ledger.traded += leg.value;
}

function markExcursion(trade: Trade): void {
  if (trade.profit < trade.worst) trade.worst = trade.profit;
  else if (trade.profit > trade.best) trade.best = trade.profit;
}

/** The benchmark: one full long position, on the same bars and costs. It keeps no trading hours, but it does roll. */
export function buyAndHold(market: Market, terms: Accounting, rows: Rows): Ledger {
  const rules = market.rules?.map((rule) => rule & BarRule.roll) ?? null;
  return runLedger({ ...market, rules }, terms, new Float32Array(rows.end).fill(1), rows);
}
