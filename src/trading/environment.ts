import type { AccountConfig } from '../contract/results';
import { type Bar, type Market, readBar } from '../market/bars';
import { Account } from './account';
import { fillCosts } from './costs';
import { fillsAtClose } from './fills';
import { blankStops, type StopState } from './stops';
import { tradedMarket } from './traded-market';

const STOP_FIELDS = Object.keys(blankStops()) as (keyof StopState)[];
/** How many numbers `saveStops` writes. */
export const STOP_STATE_SIZE = STOP_FIELDS.length;

/**
 * An account on stored bars, as reinforcement learning steps it: an action at one close, and the profit up to the next.
 * It knows neither ruin nor compounding, since a rollout may start at any bar.
 */
export class Environment {
  readonly account: Account;
  /** What the last step's fills cost. */
  stepCosts = 0;
  private readonly market: Market;
  private readonly bar: Bar;
  /** Whether `bar` has opened, and has yet to close. */
  private isInBar = false;

  constructor(
    market: Market,
    private readonly config: AccountConfig,
  ) {
    this.market = tradedMarket(market, config);
    this.account = new Account(config, market.interval, null, Infinity);
    this.bar = readBar(this.market, 0);
  }

  /** What an agent sees as its position. It is 0 once a stop or a target has closed it. */
  get target(): number {
    return this.account.state.target;
  }

  get units(): number {
    return this.account.state.units;
  }

  /** Since `reset`, and up to the latest price. */
  get netProfit(): number {
    return this.account.netProfitAt(this.isInBar ? this.bar.open : this.bar.close);
  }

  /** What fills have cost since `reset`. */
  get costs(): number {
    return fillCosts(this.account.state);
  }

  /** Goes to a bar's close: flat, or with a full position that an earlier step left. Its stops start from this close. */
  reset(row: number, target = 0, units = 0): void {
    this.account.restart(row, readBar(this.market, row, this.bar), target, units, this.market.scale?.[row - 1] ?? 1);
    this.isInBar = false;
  }

  /** Writes the trade's levels and any wait after a stop, for a rollout that goes on later or on another thread. */
  saveStops(into: Float64Array, at: number): void {
    STOP_FIELDS.forEach((field, index) => (into[at + index] = this.account.state.stops[field]));
  }

  /** After `reset`. Zeros are the state of a flat account. */
  restoreStops(from: Float64Array, at: number): void {
    STOP_FIELDS.forEach((field, index) => (this.account.state.stops[field] = from[at + index]));
  }

  /** Returns the change in equity, after every cost. */
  step(wanted: number): number {
    const { netProfit, costs } = this;
    this.submit(wanted);
    this.advance();
    this.stepCosts = this.costs - costs;
    return this.netProfit - netProfit;
  }

  /** The first half of a step: places the order, and goes on to the price at which it is due to be filled. */
  submit(wanted: number): void {
    this.account.placeOrder(this.bar, wanted);
    if (!fillsAtClose(this.config.fill, this.bar.rules)) this.openNext();
  }

  /** The second half: goes on to the next close. */
  advance(): void {
    if (!this.isInBar) this.openNext();
    if (this.isInBar) this.account.onClose(this.bar);
    this.isInBar = false;
  }

  private openNext(): void {
    const row = this.account.state.row + 1;
    this.isInBar = row < this.market.bars.time.length;
    if (this.isInBar) this.account.onOpen(readBar(this.market, row, this.bar));
  }
}
