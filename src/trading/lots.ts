import type { Fields } from '../contract/messages';
import type { AccountConfig } from '../contract/results';
import type { Market } from '../market/bars';
import type { Rows } from '../market/ranges';
import { valueOf } from './costs';
import { leverageLimit } from './sizing';
import { withScale } from './volatility-target';

/** On what fraction of these rows the starting capital cannot buy one lot, and what capital could on all. Null if on none. */
export function lotShortfall(
  market: Market,
  config: AccountConfig,
  { start, end }: Rows,
): Fields['capital-under-one-lot'] | null {
  const { lot, capital, quantity, currency } = config;
  if (!lot) return null;
  const { bars, adjustment, scale } = withScale(market, config);
  let [short, needed] = [0, 0];
  for (let row = start; row < end; row++) {
    const leverage = Math.min(leverageLimit(config), quantity === null ? (scale?.[row] ?? 1) : Infinity);
    const least = leverage > 0 ? valueOf(config, lot / (adjustment?.[row] ?? 1), bars.close[row]) / leverage : 0;
    short += Number(least > capital);
    needed = Math.max(needed, least);
  }
  return short > 0 ? { fraction: short / (end - start), capital, needed, currency } : null;
}
