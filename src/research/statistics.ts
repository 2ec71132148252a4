// Bailey and Lopez de Prado's statistics of overfitting. Every Sharpe ratio here is that of one period.
import jStat from 'jstat';
import type { Evidence } from '../contract/verdict';
import { Random } from '../market/random';
import { mean, sharpe } from '../trading/ratios';

export type Moments = NonNullable<Evidence['moments']>;

const EULER = 0.5772156649;
const RESAMPLES = 2000;

export const normalQuantile = (probability: number): number => jStat.normal.inv(probability, 0, 1);
export const normalCdf = (z: number): number => jStat.normal.cdf(z, 0, 1);

export function momentsOf(returns: Float64Array): Moments | null {
  const ratio = sharpe(returns, 1);
  if (typeof ratio !== 'number') return null;
  const centre = mean(returns);
  const [second, third, fourth] = [2, 3, 4].map((power) => mean(returns.map((value) => (value - centre) ** power)));
  return { sharpe: ratio, skewness: third / second ** 1.5, kurtosis: fourth / second ** 2 };
}

/** The deviation of a Sharpe ratio's estimate, times the root of one less than the periods. */
export function sharpeDeviation({ sharpe, skewness, kurtosis }: Moments): number {
  // It cannot be negative, but for returns that take two values rounding can make it so.
  return Math.sqrt(Math.max(1e-12, 1 - skewness * sharpe + ((kurtosis - 1) / 4) * sharpe ** 2));
}

/** The chance that the true ratio is above the threshold. */
export function probabilisticSharpe(moments: Moments, periods: number, threshold = 0): number {
  return normalCdf(((moments.sharpe - threshold) * Math.sqrt(periods - 1)) / sharpeDeviation(moments));
}

/** The expected best of this many draws from a standard normal. */
export function expectedBest(trials: number): number {
  if (trials <= 1) return 0;
  return (1 - EULER) * normalQuantile(1 - 1 / trials) + EULER * normalQuantile(1 - 1 / (trials * Math.E));
}

/**
 * @param variance of the trials' ratios. The default is that of a ratio with no skill. The authors measure it from the
 * trials, but then one churning run in the log can hide a true edge, and many copies of a middling one can pass a false edge.
 */
export function deflatedSharpe(
  moments: Moments,
  periods: number,
  trials: number,
  variance = 1 / (periods - 1),
): number {
  return probabilisticSharpe(moments, periods, Math.sqrt(variance) * expectedBest(trials));
}

/** A 95% interval, from resampling runs of returns that wrap round the end. The runs keep volatile days together. */
export function bootstrapSharpe(returns: Float64Array): { low: number; high: number } {
  const count = returns.length;
  const [block, random, centre] = [Math.ceil(Math.cbrt(count)), new Random(1), mean(returns)];
  // Running totals about the mean, so that a run takes two subtractions.
  const [sums, squares] = [new Float64Array(count + block), new Float64Array(count + block)];
  for (let at = 1; at < sums.length; at++) {
    const value = returns[(at - 1) % count] - centre;
    sums[at] = sums[at - 1] + value;
    squares[at] = squares[at - 1] + value * value;
  }
  const ratios = Float64Array.from({ length: RESAMPLES }, () => {
    let [sum, square] = [0, 0];
    for (let at = 0; at < count; at += block) {
      const from = Math.floor(random.uniform() * count);
      const to = from + Math.min(block, count - at);
      sum += sums[to] - sums[from];
      square += squares[to] - squares[from];
    }
    const spread = square - (sum * sum) / count;
    // Equal returns have no ratio, though rounding leaves them a spread.
    return spread > 1e-9 * square ? (centre + sum / count) / Math.sqrt(spread / (count - 1)) : 0;
  }).sort();
  return { low: ratios[0.025 * RESAMPLES], high: ratios[0.975 * RESAMPLES - 1] };
}

/**
 * The probability of backtest overfitting: over every way to halve the blocks, how often the trial that is best on one
 * half is no better than the median on the other.
 */
export function overfittingProbability(trials: Float64Array[], blocks: number): number {
  const edge = (block: number): number => Math.round((block * trials[0].length) / blocks);
  const sums = trials.map((returns) =>
    Array.from({ length: blocks }, (_, block) => {
      const part = returns.subarray(edge(block), edge(block + 1));
      return [part.length, part.length * mean(part), part.length * mean(part.map((value) => value * value))];
    }),
  );
  const ratiosOn = (chosen: number): number[] =>
    sums.map((parts) => {
      let [count, sum, squares] = [0, 0, 0];
      parts.forEach((part, block) => {
        if ((chosen >> block) & 1) [count, sum, squares] = [count + part[0], sum + part[1], squares + part[2]];
      });
      return sum / Math.sqrt(count * squares - sum * sum) || 0;
    });

  let [halves, overfitted] = [0, 0];
  for (let half = 0; half < 1 << blocks; half++) {
    if (half.toString(2).replaceAll('0', '').length !== blocks / 2) continue;
    const [inside, outside] = [ratiosOn(half), ratiosOn(~half)];
    const best = outside[inside.indexOf(Math.max(...inside))];
    // Ties share their ranks.
    const rank = outside.reduce((sum, ratio) => sum + (ratio < best ? 1 : ratio === best ? 0.5 : 0), 0.5);
    halves++;
    if (rank / (trials.length + 1) <= 0.5) overfitted++;
  }
  return overfitted / halves;
}

/** The exact (Clopper-Pearson) 95% interval of a rate, which holds for few tries too. */
export const binomialInterval = (hits: number, tries: number): { low: number; high: number } => ({
  low: hits === 0 ? 0 : jStat.beta.inv(0.025, hits, tries - hits + 1),
  high: hits === tries ? 1 : jStat.beta.inv(0.975, hits + 1, tries - hits),
});
