// Market impact by the square-root law: an order moves the price by volatility × √(its units / the bar's volume).
import { UserError } from '../contract/errors';
import { hasTickVolume } from '../contract/quotes';
import type { AccountConfig } from '../contract/results';
import type { Market } from '../market/bars';
import { reachesZero } from '../market/below-zero';

/** Volatility is of about this many bars. */
const BARS = 50;
/** The law holds for small orders. This only keeps a sale's price above zero. */
const MOST_IMPACT = 0.5;

/** It survives JSON. */
export interface ImpactState {
  close: number;
  /** A fading sum of squared log returns, and of their weights. */
  squares: number;
  weights: number;
  /** The latest that was recorded. */
  volume: number;
}

export class ImpactMeter {
  state: ImpactState = { close: 0, squares: 0, weights: 0, volume: 0 };

  /** Returns the fraction by which one unit moves the price in this bar. @param volume as the exchange counts units */
  update(close: number, volume: number): number {
    const { state } = this;
    if (state.close > 0 && close > 0) {
      state.squares = (1 - 1 / BARS) * state.squares + Math.log(close / state.close) ** 2;
      state.weights = (1 - 1 / BARS) * state.weights + 1;
    }
    state.close = close;
    if (volume > 0) state.volume = volume;
    return state.volume > 0 && state.weights > 0 ? Math.sqrt(state.squares / state.weights / state.volume) : 0;
  }
}

/** The fraction by which an order of so many units, as the exchange counts them, moves its own price. */
export const impactOf = ({ costs }: AccountConfig, ofOneUnit: number, units: number): number =>
  Math.min(MOST_IMPACT, (costs.impact ?? 0) * ofOneUnit * Math.sqrt(units));

/** The units that traded in each bar, as the exchange counts them. Null where the volume is missing, or is something else. */
export function tradedVolume({ bars, writtenVolume, interval, instrument }: Market): Float64Array | null {
  const countsTicks = hasTickVolume({ instrument, columns: [...bars.columns.keys()] });
  const volume = writtenVolume ?? bars.volume;
  return interval !== null && !countsTicks && volume?.some((units) => units > 0) ? volume : null;
}

/** A verdict runs a dozen accounts on the same bars. */
const known = new WeakMap<Float64Array, Float64Array>();

/** The market with its `impact`, if this account pays any. */
export function withImpact(market: Market, { costs }: AccountConfig): Market {
  if (!costs.impact) return market;
  const [{ close }, volume, meter] = [market.bars, tradedVolume(market), new ImpactMeter()];
  if (!volume) throw new UserError('impact-needs-volume');
  if (!known.has(close) && reachesZero(market.bars)) throw new UserError('needs-prices-above-zero', { what: 'impact' });
  const impact = known.get(close) ?? close.map((price, row) => meter.update(price, volume[row]));
  known.set(close, impact);
  return { ...market, impact };
}
