// What a position that is chosen at each close goes on to earn, from one fill to the next.
import type { AccountConfig } from '../../contract/results';
import { rawFeatures } from '../../features/table';
import { BarRule, type Market, rulesAt } from '../../market/bars';
import { acceptsOrders, fillsAtClose, hasTraded } from '../../trading/fills';
import { mean } from '../../trading/ratios';

/** Volatility is not known before this many bars. */
const WARM_UP = 20;
/** In standard deviations. A few crashes would otherwise hide what all the other bars show. */
const LARGEST_MOVE = 2;
/** A move beyond this must not set the drift, even. */
const WRONG_PRICE = 20;

export interface ForwardReturns {
  /** The closes at which a position can be chosen and then filled. */
  rows: Int32Array;
  /** For each of them: in units of the volatility known at that close, less the drift, and cut off. No two overlap. */
  returns: Float64Array;
  /** If the drift grows with volatility, a larger move has this much more of it for its size. */
  driftPerSize: number;
}

/** The price that fills an order placed at this close; NaN if a later order would take its place first. */
function fillAfter(market: Market, fill: AccountConfig['fill'], row: number): number {
  const [{ open, close }, now, next] = [market.bars, rulesAt(market, row), rulesAt(market, row + 1)];
  if (next & BarRule.overdue) return open[row + 1];
  if (now & BarRule.hold) return NaN;
  if (fillsAtClose(fill, now)) return hasTraded(now) && acceptsOrders(now, 'close') ? close[row] : NaN;
  return hasTraded(next) && acceptsOrders(next, 'open') ? open[row + 1] : NaN;
}

/**
 * A steady drift is larger in units of a low volatility, so any measure of volatility would seem to foretell it.
 * That much of the slope on 1 / volatility is taken out, and no more. Then the mean is, and that is returned.
 */
function removeDrift(returns: Float64Array, weights: Float64Array): number {
  const count = returns.length;
  let [sum, weight, product, squares] = [0, 0, 0, 0];
  for (let i = 0; i < count; i++) {
    sum += returns[i];
    weight += weights[i];
    product += returns[i] * weights[i];
    squares += weights[i] ** 2;
  }
  const drift = product / squares;
  const fitted = (product - (sum * weight) / count) / (squares - weight ** 2 / count) || 0;
  const slope = Math.max(Math.min(0, drift), Math.min(Math.max(0, drift), fitted));
  for (let i = 0; i < count; i++) returns[i] -= slope * weights[i] + (sum - slope * weight) / count;
  return sum / count;
}

/**
 * Where falls are larger than rises, cutting them off leaves a gain that grows with volatility, which is easy to
 * foretell. Weighing the two sides so that a change of volatility leaves their sum alone takes that away.
 */
function cutOff(returns: Float64Array): void {
  let [sum, size] = [0, 0];
  for (let i = 0; i < returns.length; i++) {
    if (Math.abs(returns[i]) >= LARGEST_MOVE) continue;
    sum += returns[i];
    size += Math.abs(returns[i]);
  }
  const lean = sum / size || 0;
  for (let i = 0; i < returns.length; i++) {
    const cut = Math.max(-LARGEST_MOVE, Math.min(LARGEST_MOVE, returns[i]));
    returns[i] = cut - lean * Math.abs(cut);
  }
  const centre = mean(returns);
  for (let i = 0; i < returns.length; i++) returns[i] -= centre;
}

export function forwardReturns(market: Market, fill: AccountConfig['fill']): ForwardReturns {
  const bars = market.bars.time.length;
  const [recent, usual] = rawFeatures(market, ['volatility16', 'volatility256']);
  const [rows, returns, weights] = [new Int32Array(bars), new Float64Array(bars), new Float64Array(bars)];
  let first = bars;
  for (let row = bars - 2, exit = NaN; row >= WARM_UP; row--) {
    const entry = fillAfter(market, fill, row);
    if (Number.isNaN(entry)) continue;
    const endsFlat = rulesAt(market, row) & BarRule.flatten || rulesAt(market, row + 1) & BarRule.reset;
    // A normal move's deviation is 1.25 times its mean size.
    const weight = 1 / (1.25 * ((recent[row] + usual[row]) / 2));
    const scaled = (exit / entry - 1) * weight;
    exit = entry;
    if (endsFlat || !Number.isFinite(scaled)) continue;
    rows[--first] = row;
    returns[first] = Math.max(-WRONG_PRICE, Math.min(WRONG_PRICE, scaled));
    weights[first] = weight;
  }
  const kept = returns.subarray(first);
  const drift = removeDrift(kept, weights.subarray(first));
  const driftPerSize = drift / mean(kept.map(Math.abs)) || 0;
  cutOff(kept);
  return { rows: rows.subarray(first), returns: kept, driftPerSize };
}
