// Inputs that mean the same in every member of a basket.
import type { Scale } from '../contract/members';
import type { Basket } from '../market/bars';
import { memberRows, type Rows, sliceMarket } from '../market/ranges';
import { formulaOfFeature, isFormula } from './catalogue';
import { BUILT_IN } from './built-in';
import { fitScale } from './scaler';
import { rawFeatures } from './table';

/** A column may be noisy from bar to bar, so it is also given as these exponential averages. */
const SMOOTHINGS = [19, 127];

/** A user's column or formula has each member's own unit, so it is divided by its usual size there. A rank has no unit. */
export function inOwnUnits(name: string): string[] {
  if (BUILT_IN.has(name) || /\b(rank|relative)\s*\(/.test(name)) return [name];
  const relative = `relative(${formulaOfFeature(name)})`;
  return isFormula(name) ? [relative] : [relative, ...SMOOTHINGS.map((bars) => `ema(${relative}, ${bars})`)];
}

/** One scaler for all members, fitted on these rows of the basket. */
export function pooledScaler(basket: Basket, names: string[], rows: Rows): Scale[] {
  const sums = names.map(() => ({ count: 0, total: 0, squares: 0 }));
  basket.members.forEach(({ market }, member) => {
    const { start, end } = memberRows(basket, member, rows);
    if (start === end) return;
    let feature = 0;
    for (const values of rawFeatures(sliceMarket(market, { start: 0, end }), names)) {
      const [own, sum] = [values.subarray(start), sums[feature++]];
      const { mean, deviation } = fitScale(own);
      let count = 0;
      for (let i = 0; i < own.length; i++) if (Number.isFinite(own[i])) count++;
      sum.count += count;
      sum.total += count * mean;
      sum.squares += count * (deviation ** 2 + mean ** 2);
    }
  });
  // Two points with the pooled mean and deviation have the pooled scale.
  return sums.map(({ count, total, squares }) => {
    const [mean, variance] = [total / count, squares / count - (total / count) ** 2];
    const deviation = variance > 1e-12 * mean ** 2 ? Math.sqrt(variance) : 0;
    return fitScale(Float64Array.of(mean - deviation, mean + deviation));
  });
}
