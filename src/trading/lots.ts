import type { Fields } from '../contract/messages';
import type { AccountConfig } from '../contract/results';
import type { Market } from '../market/bars';
import type { Rows } from '../market/ranges';
import { valueOf } from './costs';
import { leverageLimit, unitsOf } from './sizing';
import { allowedTarget } from './targets';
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

/** Of the positions wanted on these rows, summed by size: the fraction that rounds to no lot on the starting capital. */
export function roundedAway(
  market: Market,
  config: AccountConfig,
  positions: ArrayLike<number>,
  { start, end }: Rows,
): number {
  if (!config.lot) return 0;
  const { bars, adjustment, scale } = withScale(market, config);
  let [lost, wanted] = [0, 0];
  for (let row = start; row < end; row++) {
    const [size, full] = [Math.abs(allowedTarget(0, config.longOnly, positions[row], 0)), scale?.[row] ?? 1];
    wanted += size * full;
    if (unitsOf(config, size, full, config.capital, bars.close[row], adjustment?.[row] ?? 1) === 0) lost += size * full;
  }
  return lost / wanted || 0;
}
