// When an order is filled, and at what price.
import type { AccountConfig } from '../contract/results';
import type { ExitReason } from '../contract/stops';
import { BarRule } from '../market/bars';

/** Where in its bar a fill falls. Only stops, targets and ruin are filled within it. */
export type FillPoint = 'open' | 'within' | 'close';

export interface Fill {
  row: number;
  at: FillPoint;
  /** With the spread and slippage. */
  price: number;
  fee: number;
  /** What that price lost against the bar's own. */
  priceCost: number;
  /** Signed units: those that it traded, and those held after it. */
  bought: number;
  position: number;
  /** Why it leaves a side for good; null if it does not. A roll also passes through flat, but its trade goes on. */
  exit: ExitReason | null;
}

/** Whether an order placed at a close is filled there. Otherwise it waits for the next open. */
export function fillsAtClose(fill: AccountConfig['fill'], rules: number): boolean {
  return fill === 'close' || (rules & (BarRule.flatten | BarRule.untraded)) === BarRule.flatten;
}

export const hasTraded = (rules: number): boolean => (rules & BarRule.untraded) === 0;

/** Outside trading hours an order waits. The exception is the open at which a position is overdue. */
export function acceptsOrders(rules: number, at: FillPoint): boolean {
  return (rules & BarRule.closed) === 0 || (at === 'open' && (rules & BarRule.overdue) !== 0);
}

/** The quote, moved against the trader by the slippage. */
export function fillPrice({ slippage }: AccountConfig['costs'], price: number, bought: number): number {
  return price * (1 + (bought * price > 0 ? slippage : -slippage));
}

export const worstPrice = <Price>(high: Price, low: Price, units: number): Price => (units > 0 ? low : high);
