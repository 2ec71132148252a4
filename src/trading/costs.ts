// What a fill costs, and what holding a position costs. Each is money, and a cost is positive.
import type { AccountConfig } from '../contract/results';
import { YEAR } from '../market/calendar';

type Costs = Pick<AccountConfig, 'costs' | 'multiplier' | 'rollsPerYear'>;

export const valueOf = ({ multiplier }: Costs, units: number, price: number): number =>
  Math.abs(units * price) * multiplier;

/** The fee per unit is on units as the exchange counts them, and the rate is on the value at the price paid. */
export function feeOf({ costs, multiplier }: Costs, bought: number, paid: number, adjustment: number): number {
  return Math.abs(bought) * (costs.perUnit * adjustment + costs.rate * Math.abs(paid) * multiplier);
}

/** What `fillPrice` loses against the quote. */
export const slippageOf = (config: Costs, bought: number, price: number): number =>
  valueOf(config, bought, price) * config.costs.slippage;

/** What an account has paid, by kind. */
export type Paid = Record<'fees' | 'slippage' | 'spread' | 'impact' | 'carry' | 'funding', number>;

export function paidBy({ fees, slippage, spread, impact, carry, funding }: Paid): Paid {
  return { fees, slippage, spread, impact, carry, funding };
}

export const fillCosts = ({ fees, slippage, spread, impact }: Paid): number => fees + slippage + spread + impact;

export const allCosts = (paid: Paid): number => fillCosts(paid) + paid.carry + paid.funding;

/** A fraction of the position's value, each year. */
export const carryRate = ({ costs }: Costs, units: number): number =>
  units > 0 ? costs.carryLong : units < 0 ? costs.carryShort : 0;

export const paysToHold = (config: Costs, units: number): boolean =>
  carryRate(config, units) !== 0 || (units !== 0 && Boolean(config.rollsPerYear));

/** Rolls whose dates are unknown are paid evenly through the year, each as two fills. */
export function carryOf(config: Costs, units: number, price: number, elapsed: number): number {
  const rolls = config.rollsPerYear
    ? 2 * config.rollsPerYear * (feeOf(config, units, price, 1) + slippageOf(config, units, price))
    : 0;
  return ((valueOf(config, units, price) * carryRate(config, units) + rolls) * elapsed) / YEAR;
}

/** Longs pay a positive rate, and shorts receive it. */
export const fundingOf = ({ multiplier }: Costs, units: number, price: number, rate: number): number =>
  units * Math.abs(price) * multiplier * rate;
