// A stop changes what a policy holds, and so what it decides next. So under stops, a policy is stepped beside an account.
import type { Design, Weights } from '../contract/members';
import type { AccountConfig } from '../contract/results';
import { hasStops } from '../contract/stops';
import type { FeatureTable } from '../features/table';
import { type Bar, BarRule, blankBar, type Market, readBar } from '../market/bars';
import type { Rows } from '../market/ranges';
import { Account } from '../trading/account';
import { tradedMarket } from '../trading/traded-market';
import type { AgentPolicy, PolicyInput, Stepper } from './policy';

/** The account that a policy with stops watches. It is never ruined, since signals go on after ruin. */
export const watchedAccount = (config: AccountConfig, interval: number | null): Account =>
  new Account(config, interval, null, Infinity);

/** Takes an account through a bar. Returns what the policy holds: its last target, unless the account has dropped that. */
export function heldAfter(account: Account, bar: Bar, last: number): number {
  const ordered = account.state.target;
  account.onOpen(bar);
  account.onClose(bar);
  return account.state.target === ordered ? last : account.state.target;
}

/** Whether these members learned under stops, and so may enter again one bar after one. */
export const mayReenter = (members: { design: Design }[]): boolean => members.every(({ design }) => design.reenters);

/**
 * Flat, in place of an order that the account would refuse after a stop. That ends the wait, so the next bar may enter again.
 * Otherwise training, which samples actions, would end the wait by chance in a few bars, and trading only when the market turned.
 */
export const reentering = ({ state }: Account, wanted: number): number =>
  wanted * state.stops.stoppedSide > 0 ? 0 : wanted;

/** Places a policy's order. Returns its target: flat, for as long as the account refuses it after a stop. */
export function targetOrdered(account: Account, bar: Bar, wanted: number, reenters: boolean): number {
  const order = reenters ? reentering(account, wanted) : wanted;
  account.placeOrder(bar, order);
  return account.isStopped ? 0 : order;
}

export interface StoppedDecisions {
  positions: Float32Array;
  /** 1 at each bar at which the policy held nothing, though it had chosen otherwise. */
  overruled: Float32Array;
}

/** @param tables the policy's features, side by side */
export function stepUnderStops(
  policy: Stepper,
  whole: Market,
  config: AccountConfig,
  tables: FeatureTable[],
  { start, end }: Rows,
  reenters: boolean,
): StoppedDecisions {
  const [market, account, bar] = [tradedMarket(whole, config), watchedAccount(config, whole.interval), blankBar()];
  const [positions, overruled] = [new Float32Array(end), new Float32Array(end)];
  const features = new Float32Array(tables.length * tables[0].width);
  for (let row = start, wanted = 0; row < end; row++) {
    let next = 0;
    for (const { data, width } of tables) for (let i = 0; i < width; i++) features[next++] = data[row * width + i];
    const held = heldAfter(account, readBar(market, row, bar), row > start ? positions[row - 1] : 0);
    overruled[row] = Number(held !== wanted);
    wanted = Math.fround(policy.step(features, held, bar.rules));
    positions[row] = targetOrdered(account, bar, wanted, reenters);
  }
  return { positions, overruled };
}

/** The bars on which a policy, with no account beside it, decides as it did under stops: its target lapses where it was overruled. */
export function withOverruling(market: Market, overruled?: Float32Array): Market {
  if (!overruled) return market;
  const rules = market.rules?.slice() ?? new Uint8Array(overruled.length);
  for (let row = 0; row < rules.length; row++) if (overruled[row]) rules[row] |= BarRule.reset;
  return { ...market, rules };
}

/** One policy's positions over some rows, from flat, under this account's stops if it has any. */
export function positionsOf(
  policy: AgentPolicy,
  member: { design: Design; weights: Weights },
  input: PolicyInput & { account: AccountConfig },
  rows: Rows,
): Float32Array {
  const { weights } = member;
  if (!hasStops(input.account)) return policy.decide(weights, input, rows).positions;
  policy.load(weights, input.settings);
  return stepUnderStops(policy, input.market, input.account, [input.features], rows, mayReenter([member])).positions;
}
