// Where a trade's stop and target lie, and whether a bar reaches them.
// Prices here are signed: a short's are negated. So a stop is always below, and each rule is written for a long.
import type { AccountConfig } from '../contract/results';
import { type ExitReason, type StopDistance, usesAtr } from '../contract/stops';
import { type Bar, BarRule } from '../market/bars';
import type { FillPoint } from './fills';
import { distanceToQuote, paysSpread } from './spread';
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

  /** The exit at a bar's open, if that is already beyond a level. Otherwise the trailing stop follows the open. */
  atOpen(state: StopState, bar: Bar): StopExit | null {
    const quote = state.side * bar.open - this.toQuote(state, bar, 'open');
    if (quote <= this.stopOf(state)) return { reason: this.reasonOf(state), at: 'open', price: bar.open };
    if (quote > this.targetOf(state)) return { reason: 'take-profit', at: 'open', price: bar.open };
    if (this.trails && quote > state.peak) state.peak = quote;
    return null;
  }

  /** The exit after a bar's open. Bars do not say whether the high or the low came first, so the worse order is taken. */
  within(state: StopState, bar: Bar): StopExit | null {
    const { side } = state;
    const toQuote = this.toQuote(state, bar, 'within');
    const worst = side * (side > 0 ? bar.low : bar.high) - toQuote;
    const best = side * (side > 0 ? bar.high : bar.low) - toQuote;
    const target = this.targetOf(state);
    // Such bars hide the dips that recovered. A fill at the stop's own price would cut the losses and keep those.
    const hidesPath = bar.wickless >= WICKLESS_BARS;

    let stop = this.stopOf(state);
    if (worst > stop && this.trails && best > state.peak) {
      state.peak = Math.min(best, target);
      if (!hidesPath) stop = this.stopOf(state);
    }
    if (worst <= stop) {
      const reason = this.reasonOf(state);
      if (hidesPath) return { reason, at: 'within', price: side > 0 ? bar.low : bar.high };
      // A spread that widens can reach a stop that the price does not.
      return { reason, at: 'within', price: side * (Math.min(stop, best) + toQuote) };
    }
    return best > target ? { reason: 'take-profit', at: 'within', price: side * (target + toQuote) } : null;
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

  /** A long is closed at the bid, and a short at the ask. */
  private toQuote({ side }: StopState, bar: Bar, at: FillPoint): number {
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
