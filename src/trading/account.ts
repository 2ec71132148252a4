import type { AccountConfig } from '../contract/results';
import { type ExitReason, hasStops } from '../contract/stops';
import { HOUR } from '../contract/time';
import { type Bar, BarRule } from '../market/bars';
import { carryOf, feeOf, fundingOf, type Paid, paysToHold, slippageOf, valueOf } from './costs';
import { acceptsOrders, type FillPoint, fillPrice, fillsAtClose, hasTraded, worstPrice } from './fills';
import { impactOf } from './impact';
import { fullPosition, isPlain, resizesOnRoll, unitsOf } from './sizing';
import { distanceToQuote, paysSpread } from './spread';
import { blankStops, type StopExit, Stops, type StopState, targetAfterStop } from './stops';
import { allowedTarget, heldInto } from './targets';
import type { Trade, TradeLog } from './trade-log';

/** Funding is paid at least this often, so a longer bar has payments inside it. */
const FUNDING_PERIOD = 8 * HOUR;

/** All that an account remembers, as plain data. */
export interface AccountState extends Paid {
  /** The latest bar's number, and the time and price of the latest that has closed. */
  row: number;
  time: number;
  close: number;
  /** The latest target, and the scale that it was ordered at. While their product is not the one that was filled, an order is waiting. */
  target: number;
  scale: number;
  filledWeight: number;
  /** The average true range at the latest order. */
  atr: number;
  stops: StopState;
  /** Signed, and at adjusted prices. */
  units: number;
  /** The price of the last fill, before slippage. Gains up to it have been realised. */
  basis: number;
  /** After every cost. */
  realised: number;
  /** The value of all fills. */
  traded: number;
  /** The old contract's adjustment, while a roll waits for its fill. */
  rollFrom: number | null;
  /** Where equity reached zero, before slippage. The account was closed out there, and does nothing more. */
  ruin: { row: number; price: number } | null;
}

export const gainOf = (units: number, from: number, to: number, multiplier: number): number =>
  units * (to - from) * multiplier;

const reasonAt = ({ rules }: Bar, at: FillPoint): ExitReason =>
  rules & (at === 'open' ? BarRule.overdue : BarRule.flatten) ? 'session-end' : 'signal';

/** An account that has seen no bar. */
// prettier-ignore
const blankState = (): AccountState => ({
  row: -1, time: 0, close: 0, target: 0, scale: 1, filledWeight: 0, atr: 0, stops: blankStops(), units: 0, basis: 0,
  realised: 0, fees: 0, slippage: 0, spread: 0, impact: 0, carry: 0, funding: 0, traded: 0, rollFrom: null, ruin: null,
});

/**
 * The one definition of what a decision earns: sessions, backtests and training's rewards all step it.
 * For each bar, call `onOpen`, `onClose` and then `placeOrder`. It is given no other bar, so it cannot look ahead.
 */
export class Account {
  state = blankState();
  /** Whether the latest order has met a price at which it could be filled, and whether a roll was paid there. */
  couldFill = false;
  rolled = false;
  /** Null if it has neither a stop nor a target. */
  readonly stops: Stops | null;
  private readonly hasCarry: boolean;
  /** Whether it pays a spread or impact. */
  private readonly meetsMarket: boolean;
  private readonly isPlainlySized: boolean;

  /**
   * @param interval a bar's length; null for ticks
   * @param lossLimit the loss that ruins it. With no limit, it sizes as if its equity were always the capital
   */
  constructor(
    private readonly config: AccountConfig,
    private readonly interval: number | null,
    private readonly log: TradeLog | null = null,
    private readonly lossLimit = config.capital,
  ) {
    this.stops = hasStops(config) ? new Stops(config) : null;
    this.hasCarry = config.costs.carryLong !== 0 || config.costs.carryShort !== 0 || Boolean(config.rollsPerYear);
    this.meetsMarket = paysSpread(config) || Boolean(config.costs.impact);
    this.isPlainlySized = isPlain(config);
  }

  /** At the latest close, with the position valued there. */
  get netProfit(): number {
    return this.netProfitAt(this.state.close);
  }

  get openTrade(): Trade | null {
    const { row, close, units } = this.state;
    return this.log?.valuedAt(row, close, units, this.unrealisedAt(close)) ?? null;
  }

  /** Whether a stop or a target has closed its position, and it is waiting for a new target position. */
  get isStopped(): boolean {
    return this.state.stops.stoppedSide !== 0;
  }

  /** The open trade's stop and target. Neither holds once an order to leave its side is waiting. */
  get levels(): Pick<Trade, 'stop' | 'target'> {
    const { stops, target } = this.state;
    return this.stops !== null && stops.side * target > 0 ? this.stops.levelsOf(stops) : { stop: null, target: null };
  }

  /** Whether only the price will move it, for as long as its target stays and no bar has a rule that acts. */
  get isIdle(): boolean {
    const { target, scale, filledWeight, rollFrom, units, ruin, stops } = this.state;
    if (stops.stoppedSide !== 0 && stops.stoppedTarget === 0) return false;
    return target * scale === filledWeight && rollFrom === null && !paysToHold(this.config, units) && ruin === null;
  }

  unrealisedAt(price: number): number {
    return gainOf(this.state.units, this.state.basis, price, this.config.multiplier);
  }

  netProfitAt(price: number): number {
    return this.state.realised + this.unrealisedAt(price);
  }

  isRuinedAt(price: number): boolean {
    return this.netProfitAt(price) <= -this.lossLimit;
  }

  /** Goes to a bar's close with nothing paid yet. Training does so at every bar, so the state is not made anew. */
  restart(row: number, { time, close, atr }: Bar, target: number, units: number, scale: number): void {
    const { state } = this;
    state.row = row;
    state.time = time;
    state.close = state.basis = close;
    state.target = target;
    state.scale = scale;
    state.filledWeight = Math.sign(units) * scale;
    state.units = units;
    state.realised = state.fees = state.slippage = state.spread = state.impact = 0;
    state.carry = state.funding = state.traded = 0;
    state.rollFrom = state.ruin = null;
    if (this.stops === null) return;
    state.atr = atr;
    state.stops.stoppedSide = state.stops.stoppedTarget = 0;
    this.setLevels(Math.sign(units), close);
  }

  /** A bar begins: the order that was waiting is filled. */
  onOpen(bar: Bar): void {
    const { state, config } = this;
    state.row++;
    if (state.ruin !== null) return;
    state.target = heldInto(bar.rules, state.target);
    if (bar.rules & BarRule.reset) state.stops.stoppedSide = state.stops.stoppedTarget = 0;
    if (bar.gapFunding !== 0) this.payFunding(bar.open, bar.gapFunding);
    if (config.fill === 'close' && !(bar.rules & BarRule.overdue)) return;

    // The old position is carried over the gap between two bars.
    if (this.hasCarry) this.payCarry(bar, state.close, Math.max(0, bar.time - state.time - (this.interval ?? 0)));
    if (this.isRuinedAt(bar.open)) this.closeOut(bar, 'open', bar.open, 'ruin');
    else if (config.fill === 'close') this.closeOut(bar, 'open', bar.open, 'session-end');
    else {
      // A stop that the gap has passed comes before an order to resize the position.
      if (this.stops !== null && this.isWatching(bar)) this.stopOut(bar, this.stops.atOpen(state.stops, bar));
      if (state.ruin === null) this.execute(bar, 'open', bar.open);
    }
    if (this.isRuinedAt(bar.open)) this.ruinAt(bar, 'open', bar.open);
  }

  /** The bar has run its course: the position pays carry and funding, must survive its stops and the worst price, and is marked to the close. */
  onClose(bar: Bar): void {
    const { state } = this;
    if (state.units !== 0 && this.hasCarry) this.carryThrough(bar);
    if (this.stops !== null && this.isWatching(bar)) {
      this.stopOut(bar, this.stops.atOpen(state.stops, bar) ?? this.stops.within(state.stops, bar));
      this.trailStop(bar);
    }
    if (state.units !== 0) {
      const worst = worstPrice(bar.high, bar.low, state.units);
      if (bar.funding !== 0 && !this.isRuinedAt(worst)) this.payFunding(bar.close, bar.funding);
      if (!this.isRuinedAt(worst)) this.markRange(bar.low, bar.high);
      else if (this.isRuinedAt(bar.open)) this.ruinAt(bar, 'open', bar.open);
      else this.ruinAt(bar, 'within', worst);
    }
    state.time = bar.time;
    state.close = bar.close;
  }

  /** Sets the target at the close of the latest bar. The order waits for the next open, unless it is filled at once. */
  placeOrder(bar: Bar, wanted: number): void {
    const { state, config } = this;
    this.couldFill = this.rolled = false;
    if (state.ruin !== null) return;
    state.target = allowedTarget(bar.rules, config.longOnly, wanted, state.target);
    state.scale = bar.scale;
    if (this.stops !== null) this.orderUnderStops(this.stops, bar);
    if (bar.rules & BarRule.roll) state.rollFrom ??= bar.adjustment;
    if (!fillsAtClose(config.fill, bar.rules)) return;
    this.execute(bar, 'close', bar.close);
    if (this.isRuinedAt(bar.close)) this.ruinAt(bar, 'close', bar.close);
  }

  /** A trailing stop follows a bar that the position has outlived. */
  trailStop(bar: Bar): void {
    if (this.stops?.trails && this.isWatching(bar)) this.stops.follow(this.state.stops, bar);
  }

  /** The position was held at both these prices, so they count for its trade's MAE and MFE. */
  markRange(one: number, other: number): void {
    this.log?.onMark(this.unrealisedAt(one));
    this.log?.onMark(this.unrealisedAt(other));
  }

  private orderUnderStops(stops: Stops, { rules, atr }: Bar): void {
    const { state } = this;
    state.atr = atr;
    if (this.isStopped) state.target = targetAfterStop(state.stops, rules, state.target);
    if (!stops.waitsForAtr(state.stops)) return;
    state.stops.atr = atr;
    this.log?.onLevels(stops.levelsOf(state.stops));
  }

  /** Stops and targets are orders too: they need a bar that traded, inside the trading hours. */
  private isWatching({ rules }: Bar): boolean {
    return this.state.units !== 0 && hasTraded(rules) && acceptsOrders(rules, 'within');
  }

  private setLevels(side: number, entry: number): void {
    const { stops, atr } = this.state;
    stops.side = side;
    stops.entry = stops.peak = side * entry + 0;
    stops.atr = atr;
    if (this.stops !== null) this.log?.onLevels(this.stops.levelsOf(stops));
  }

  private stopOut(bar: Bar, exit: StopExit | null): void {
    if (exit === null) return;
    const { state } = this;
    const { reason, at, price } = exit;
    const { side } = state.stops;
    if (at === 'within') {
      // The worst price may have come before the target.
      const worst = reason === 'take-profit' ? worstPrice(bar.high, bar.low, side) : null;
      if (worst !== null && this.isRuinedAt(worst)) return;
      this.markRange(bar.open, worst ?? bar.open);
      // So may a payment inside a long bar. It counts only if it is a cost.
      if ((this.interval ?? 0) > FUNDING_PERIOD && side * bar.funding > 0) this.payFunding(bar.close, bar.funding);
    }
    this.closeOut(bar, at, price, this.isRuinedAt(price) ? 'ruin' : reason, state.rollFrom ?? bar.adjustment);
    state.rollFrom = null;
    if (this.isRuinedAt(price)) state.ruin = { row: state.row, price };
    // An order that leaves this side is a new target already.
    if (state.target * side <= 0) return;
    state.target = 0;
    state.stops.stoppedSide = side;
  }

  /** Fills the order and the roll that are waiting, as far as the bar lets it. */
  private execute(bar: Bar, at: FillPoint, price: number): void {
    if (!hasTraded(bar.rules)) return;
    const { state, config } = this;
    const { units: held, filledWeight, rollFrom } = state;
    this.couldFill = acceptsOrders(bar.rules, at);
    const rolls = (this.rolled = rollFrom !== null);
    const weight = this.couldFill ? state.target * state.scale : filledWeight;
    if (weight === filledWeight && !rolls) return;

    const adjustment = at === 'close' && bar.rules & BarRule.roll ? bar.nextAdjustment : bar.adjustment;
    const resizes = weight !== filledWeight || resizesOnRoll(config);
    const units = !resizes
      ? held
      : this.isPlainlySized
        ? weight * fullPosition(config, price, adjustment)
        : this.sized(weight, price, adjustment);
    const keepsSide = held * units > 0;
    // A flip and a roll each trade twice: out of the old position, and into the new one.
    const kept = keepsSide && !rolls ? Math.sign(held) * Math.min(Math.abs(held), Math.abs(units)) : 0;
    // The two legs of a flip push one price the same way. Those of a roll are in different contracts.
    const order = rolls ? 0 : Math.abs(units - held);
    if (kept !== held)
      this.fill(bar, kept, at, price, rollFrom ?? adjustment, keepsSide ? null : reasonAt(bar, at), order);
    if (units !== kept) this.fill(bar, units, at, price, adjustment, null, order);
    state.filledWeight = weight;
    state.rollFrom = null;
  }

  private sized(weight: number, price: number, adjustment: number): number {
    const { config, state } = this;
    if (weight === 0) return 0;
    const equity = config.capital + (this.lossLimit < Infinity ? this.netProfitAt(price) : 0);
    const target = this.couldFill ? state.target : weight / state.scale;
    return unitsOf(config, target, state.scale, equity, price, adjustment) + 0;
  }

  /** Closes the position at once. It waits for neither volume nor trading hours. */
  private closeOut(bar: Bar, at: FillPoint, price: number, reason: ExitReason, adjustment = bar.adjustment): void {
    this.fill(bar, 0, at, price, adjustment, reason);
    this.state.filledWeight = 0;
  }

  /** Closes the position for good. A portfolio calls it too, when the capital that its accounts share is gone. */
  ruinAt(bar: Bar, at: FillPoint, price: number): void {
    this.closeOut(bar, at, price, 'ruin');
    this.state.ruin = { row: this.state.row, price };
  }

  /**
   * Buys or sells whatever it takes to hold this position.
   * @param order the units of the whole order, where this is one leg of it
   */
  private fill(
    bar: Bar,
    position: number,
    at: FillPoint,
    price: number,
    adjustment: number,
    exit: ExitReason | null,
    order = 0,
  ): void {
    const { state, config, log } = this;
    const bought = position - state.units;
    if (bought === 0) return;
    const gain = this.unrealisedAt(price);
    const distance = this.meetsMarket
      ? this.meetMarket(bar, at, price, bought, (order || Math.abs(bought)) * adjustment)
      : 0;
    const quote = bought > 0 ? price + distance : price - distance;
    const paid = fillPrice(config.costs, quote, bought);
    const fee = feeOf(config, bought, paid, adjustment);
    const slippage = slippageOf(config, bought, quote);
    const priceCost = slippage + valueOf(config, bought, distance);
    state.units = position;
    state.basis = price;
    state.realised += gain - (fee + priceCost);
    state.fees += fee;
    state.slippage += slippage;
    state.traded += valueOf(config, bought, price);
    log?.onProfit(gain);
    log?.onFill({ row: state.row, at, price: paid, fee, priceCost, bought, position, exit });
    // Only a trade's first fill sets its levels. Adding to it, or rolling it, moves none.
    if (this.stops !== null && (exit !== null || state.stops.side === 0)) this.setLevels(Math.sign(position), paid);
  }

  /** Counts a fill's spread and impact, and returns how far they put it from the bar's price. */
  private meetMarket(bar: Bar, at: FillPoint, price: number, bought: number, order: number): number {
    const { state, config } = this;
    const toQuote = distanceToQuote(config, bar, at, bought);
    const impact = Math.abs(price) * impactOf(config, bar.impact, order);
    state.spread += valueOf(config, bought, toQuote);
    state.impact += valueOf(config, bought, impact);
    return toQuote + impact;
  }

  private payFunding(price: number, rate: number): void {
    const { state, config } = this;
    if (config.funding === undefined || state.units === 0) return;
    const funding = fundingOf(config, state.units, price, rate);
    state.funding += funding;
    state.realised -= funding;
    this.log?.onCarry(funding);
  }

  private carryThrough(bar: Bar): void {
    const elapsed = bar.time - this.state.time;
    if (this.config.fill === 'close') this.payCarry(bar, this.state.close, elapsed);
    else this.payCarry(bar, bar.open, Math.min(elapsed, this.interval ?? 0));
  }

  private payCarry(bar: Bar, price: number, elapsed: number): void {
    const { state, config } = this;
    if (!paysToHold(config, state.units)) return;
    const carry = carryOf(config, state.units, price, elapsed) * (state.units > 0 ? bar.carryLong : bar.carryShort);
    state.carry += carry;
    state.realised -= carry;
    this.log?.onCarry(carry);
  }
}
