// Where a trade's stop and target lie, and whether a bar reaches them.
// Prices here are signed: a short's are negated. So a stop is always below, and each rule is written for a long.
import type { AccountConfig } from '../contract/results';
import { type ExitReason, type StopDistance, usesAtr } from '../contract/stops';
import { type Bar, BarRule } from '../market/bars';
import { type FillPoint, worstPrice } from './fills';
import { distanceToQuote, paysSpread, type QuotePoint } from './spread';
import { WICKLESS_BARS } from './true-range';

/** After a stop, a target on the same side is a new one once it has moved by this part of a full position. */
const NEW_TARGET = 0.5;

/** It survives JSON. */
export interface StopState {
  /** The side of the open trade; 0 if there is none. */
  side: number;
  /** Signed: its first fill, and the best quote at which it could have been closed since. */
  entry: number;
  peak: number;
  /** The average true range that its levels were set by. */
  atr: number;
  /** The side that the account stays out of after a stop or a target; otherwise 0. */
  stoppedSide: number;
  /** The first target on that side since then; 0 until there has been one. */
  stoppedTarget: number;
}

export const blankStops = (): StopState => ({ side: 0, entry: 0, peak: 0, atr: 0, stoppedSide: 0, stoppedTarget: 0 });

/** An exit that a bar forces. The price is the bar's own, at which the quote is the level. */
export interface StopExit {
  reason: ExitReason;
  at: FillPoint;
  price: number;
}

/** One of the two is 0, or both where the level is not set. */
interface Distance {
  fraction: number;
  atrs: number;
}

const distanceOf = (distance: StopDistance | undefined): Distance =>
  typeof distance === 'string' ? { fraction: 0, atrs: parseFloat(distance) } : { fraction: distance ?? 0, atrs: 0 };

/** How far a level is from this price. One that is not set, or that waits for an ATR, is out of reach. */
const reachOf = ({ fraction, atrs }: Distance, price: number, atr: number): number =>
  fraction > 0 ? fraction * Math.abs(price) : atrs * atr || Infinity;

export class Stops {
  readonly trails: boolean;
  private readonly loss: Distance;
  private readonly profit: Distance;
  private readonly trail: Distance;
  private readonly usesAtr: boolean;
  private readonly paysSpread: boolean;

  constructor(private readonly config: AccountConfig) {
    this.trails = config.trailingStop !== undefined;
    [this.loss, this.profit, this.trail] = [config.stopLoss, config.takeProfit, config.trailingStop].map(distanceOf);
    this.usesAtr = usesAtr(config);
    this.paysSpread = paysSpread(config);
  }

  /** Whether a trade began before prices had ever moved, and so has yet to get a level. */
  waitsForAtr({ side, atr }: StopState): boolean {
    return this.usesAtr && side !== 0 && atr === 0;
  }

  /** Signed. The nearer of the stop loss and the trailing stop. */
  stopOf(state: StopState): number {
    return Math.max(this.lossOf(state), this.trailOf(state));
  }

  /** Signed. */
  targetOf({ entry, atr }: StopState): number {
    return entry + reachOf(this.profit, entry, atr);
  }

  /** As prices. Null where there is none. */
  levelsOf(state: StopState): { stop: number | null; target: number | null } {
    const priceOf = (level: number) => (state.side !== 0 && Number.isFinite(level) ? state.side * level : null);
    return { stop: priceOf(this.stopOf(state)), target: priceOf(this.targetOf(state)) };
  }

  /** The exit at a bar's open, if that is already beyond a level. */
  atOpen(state: StopState, bar: Bar): StopExit | null {
    const quote = this.quoteAt(state, bar, 'open');
    if (quote <= this.stopOf(state)) return { reason: this.reasonOf(state), at: 'open', price: bar.open };
    return quote > this.targetOf(state) ? { reason: 'take-profit', at: 'open', price: bar.open } : null;
  }

  /** The exit after a bar's open. Bars do not say whether the high or the low came first, so the stop is tried first. */
  within(state: StopState, bar: Bar): StopExit | null {
    const { side } = state;
    const stop = this.stopOf(state);
    const target = this.targetOf(state);
    const isStopped = this.quoteAt(state, bar, side > 0 ? 'low' : 'high') <= stop;
    const best = this.bestQuote(state, bar);
    if (!isStopped && best <= target) return null;
    const toQuote = this.toQuote(state, bar, 'within');
    if (!isStopped) return { reason: 'take-profit', at: 'within', price: side * (target + toQuote) };
    // Bars with no wicks hide the dips that recovered. A fill at the stop's own price would cut the losses and keep those.
    // Otherwise no fill is better than the best quote: a spread that widens can reach a stop that the price does not.
    const price =
      bar.wickless >= WICKLESS_BARS ? worstPrice(bar.high, bar.low, side) : side * (Math.min(stop, best) + toQuote);
    return { reason: this.reasonOf(state), at: 'within', price };
  }

  /**
   * Moves a trailing stop once its bar has closed, and no sooner. Any guess at the path inside a bar is biased: a tight stop
   * that followed the high would sell near the top of every bar that only rose, and a wide one would end trades that were never stopped.
   */
  follow(state: StopState, bar: Bar): void {
    state.peak = Math.max(state.peak, this.bestQuote(state, bar));
  }

  private lossOf({ entry, atr }: StopState): number {
    return entry - reachOf(this.loss, entry, atr);
  }

  private trailOf({ peak, atr }: StopState): number {
    return peak - reachOf(this.trail, peak, atr);
  }

  private reasonOf(state: StopState): ExitReason {
    return this.trailOf(state) > this.lossOf(state) ? 'trailing-stop' : 'stop-loss';
  }

  private bestQuote(state: StopState, bar: Bar): number {
    return this.quoteAt(state, bar, state.side > 0 ? 'high' : 'low');
  }

  /** Signed. */
  private quoteAt(state: StopState, bar: Bar, at: 'open' | 'high' | 'low'): number {
    return state.side * (at === 'open' ? bar.open : at === 'high' ? bar.high : bar.low) - this.toQuote(state, bar, at);
  }

  /** A long is closed at the bid, and a short at the ask. */
  private toQuote({ side }: StopState, bar: Bar, at: QuotePoint): number {
    return this.paysSpread ? distanceToQuote(this.config, bar, at, -side) : 0;
  }
}

/** What is left of a target after a stop. It ends the wait if the target is a new one. */
export function targetAfterStop(state: StopState, rules: number, target: number): number {
  // Outside trading hours no target is chosen.
  if ((rules & (BarRule.hold | BarRule.flatten)) === BarRule.hold) return target;
  if (target * state.stoppedSide > 0) {
    const refused = (state.stoppedTarget ||= target);
    if (Math.abs(target - refused) < NEW_TARGET * Math.max(1, Math.abs(refused))) return 0;
  }
  state.stoppedSide = state.stoppedTarget = 0;
  return target;
}
