import { MINUTE } from '../../src/contract/time';
import type { Random } from '../../src/market/random';
import { barsOf } from './markets';

/** A random walk with wicks and volume. `times` are the bars' own, in place of even steps. */
export function roughBars(
  random: Random,
  count: number,
  { level = 100, move = 0.01, interval = MINUTE, times = null } = {},
) {
  let price = level;
  const closes = Array.from({ length: count }, () => (price *= Math.exp(move * random.normal())));
  const bars = barsOf(closes, undefined, interval);
  return {
    ...bars,
    time: times ? Float64Array.from(times) : bars.time,
    high: bars.high.map((high) => high * (1 + (move * random.uniform()) / 2)),
    low: bars.low.map((low) => low * (1 - (move * random.uniform()) / 2)),
    volume: bars.close.map(() => Math.round(1000 * random.uniform())),
  };
}
