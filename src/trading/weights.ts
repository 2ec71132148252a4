import type { AccountConfig } from '../contract/results';
import type { Market } from '../market/bars';
import { allocate, type BasketAccount } from './portfolio/allocation';
import { withScale } from './volatility-target';

/** The signed fraction of capital that each position stands for. Undefined where that is the position itself. */
export function weightsOf(
  market: Market,
  config: AccountConfig,
  positions: ArrayLike<number>,
): Float64Array | undefined {
  if (market.basket) return Float64Array.from(allocate(market, config as BasketAccount, positions));
  return withScale(market, config).scale?.map((scale, row) => scale * positions[row] + 0);
}
