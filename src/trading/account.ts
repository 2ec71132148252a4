import type { Accounting } from '../contract/results';
import { BarRule, type Market } from '../market/bars';
import { YEAR } from '../market/calendar';

/** The target that the instrument's rules and the long-only switch leave of the one wanted at a bar. */
export function allowedTarget(market: Market, longOnly: boolean, bar: number, wanted: number, held: number): number {
  const rule = market.rules === null ? 0 : market.rules[bar];
  if (rule & BarRule.flatten) return 0;
  if (rule & BarRule.hold) return held;
  return longOnly && wanted < 0 ? 0 : wanted;
}

/** One side of a fill: the part that leaves the old position, or the part that enters the new one. */
export class Leg {
  /** Money moved by the position over its part of the step, before costs. */
  gain = 0;
  fee = 0;
  slippage = 0;
  carry = 0;
  /** The traded value, at the bar's own price. */
  value = 0;
  /** With slippage. */
  price = 0;

  get cost(): number {
    return this.fee + this.slippage;
  }

  get profit(): number {
    return this.gain - this.cost - this.carry;
  }

  clear(): void {
    this.gain = this.fee = this.slippage = this.carry = this.value = 0;
  }
}

/**
 * The one definition of what a decision earns. Training rewards, backtests, the chart and exports all step it.
 * A step runs from a bar's close to the next close, with at most one fill on the way.
 */
export class Account {
  target = 0;
  /** Signed, and at adjusted prices. */
  units = 0;

  /** What the last step did before its fill, and after it. They are reused, so that a step allocates nothing. */
  readonly leaving = new Leg();
  readonly entering = new Leg();
  /** The bar in which the last step's fill fell. */
  fillBar = 0;

  constructor(
    private readonly market: Market,
    private readonly terms: Accounting,
  ) {}

  /** Acts on the target wanted at a bar's close, and returns the change in equity up to the next close. */
  step(bar: number, wanted: number, isLast = false, closeOut = false): number {
    const { market, terms, leaving, entering, units: held } = this;
    const { open, close, time } = market.bars;
    const rule = closeOut ? BarRule.flatten : market.rules === null ? 0 : market.rules[bar];
    const atClose = terms.fill === 'close' || (rule & BarRule.flatten) !== 0;
    leaving.clear();
    entering.clear();
    if (isLast && !atClose) return 0;

    this.fillBar = atClose ? bar : bar + 1;
    const price = atClose ? close[bar] : open[bar + 1];
    const target = closeOut ? 0 : allowedTarget(market, terms.longOnly, bar, wanted, this.target);
    const rolls = (rule & BarRule.roll) !== 0 && !isLast;
    if (target !== this.target || rolls) this.trade(bar, target, price, rolls);

    leaving.gain = held * (price - close[bar]) * terms.multiplier;
    if (!isLast) {
      entering.gain = this.units * (close[bar + 1] - price) * terms.multiplier;
      // Time between bars is carried by whichever position spans the gap: the old one, if the fill waits for the open.
      const elapsed = time[bar + 1] - time[bar];
      const inBar = atClose ? elapsed : Math.min(elapsed, market.interval ?? 0);
      leaving.carry = this.carry(held, close[bar], elapsed - inBar);
      entering.carry = this.carry(this.units, price, inBar);
    }
    return leaving.profit + entering.profit;
  }

  /** The first bar from this one on at which anything but the price can move the account; at most `last`. */
  quietUntil(bar: number, last: number, positions: ArrayLike<number>): number {
    const {
      market: { rules },
      terms: { costs, longOnly },
      target,
    } = this;
    if (this.units > 0 ? costs.carryLong !== 0 : this.units < 0 && costs.carryShort !== 0) return bar;
    const least = longOnly ? 0 : -Infinity;
    while (bar < last && Math.max(least, positions[bar]) === target && (rules === null || rules[bar] === 0)) bar++;
    return bar;
  }

  /** What the position makes from one close to a later one, with no step between them. */
  gainBetween(from: number, to: number): number {
    const { close } = this.market.bars;
    return this.units * (close[to] - close[from]) * this.terms.multiplier;
  }

  private trade(bar: number, target: number, price: number, rolls: boolean): void {
    const { capital, quantity, multiplier } = this.terms;
    // On a roll, the old contract is left and the new one entered.
    const [leaveBar, enterBar] = rolls ? [bar, bar + 1] : [this.fillBar, this.fillBar];
    const held = this.units;
    const full = quantity === null ? capital / (price * multiplier) : quantity / this.adjustment(enterBar);
    const units = rolls && target === this.target && quantity === null ? held : target * full;
    const kept = rolls || held * units <= 0 ? 0 : Math.sign(held) * Math.min(Math.abs(held), Math.abs(units));
    this.fill(this.leaving, kept - held, price, leaveBar);
    this.fill(this.entering, units - kept, price, enterBar);
    this.target = target;
    this.units = units;
  }

  private fill(leg: Leg, bought: number, price: number, bar: number): void {
    const { costs, multiplier } = this.terms;
    const size = Math.abs(bought);
    leg.price = price * (1 + Math.sign(bought) * costs.slippage);
    leg.value = size * price * multiplier;
    leg.slippage = leg.value * costs.slippage;
    leg.fee = size * (costs.perUnit * this.adjustment(bar) + costs.rate * leg.price * multiplier);
  }

  private carry(units: number, price: number, elapsed: number): number {
    const { costs, multiplier } = this.terms;
    const rate = units > 0 ? costs.carryLong : costs.carryShort;
    return rate === 0 ? 0 : (Math.abs(units) * price * multiplier * rate * elapsed) / YEAR;
  }

  private adjustment(bar: number): number {
    return this.market.adjustment === null ? 1 : this.market.adjustment[bar];
  }
}
