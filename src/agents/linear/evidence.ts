// How strongly the bars speak for an effect, and how large it is likely to be.

/** Sums over the bars, of centred terms and of a target whose noise has a variance of 1. */
export interface Moments {
  gram: Float64Array[];
  scores: Float64Array;
}

/** An effect's size, as the standard deviation of its true t-statistic, and the prior weight of each. */
const SIZES = [2, 4, 8, 16, 32];
const SIZE_PRIORS = [0.3, 0.4, 0.17, 0.08, 0.05];

/** Turns log odds into probabilities, and gives the log of their total. */
export function normalise(logOdds: number[]): { probabilities: number[]; logTotal: number } {
  const most = Math.max(...logOdds);
  const odds = logOdds.map((value) => Math.exp(value - most));
  const total = odds.reduce((sum, value) => sum + value, 0);
  return { probabilities: odds.map((value) => value / total), logTotal: most + Math.log(total) };
}

/** The log of the Bayes factor for an effect with this t-statistic, and the posterior mean of its true one. */
export function evidenceOf(t: number): { logFactor: number; mean: number } {
  const most = (t * t) / 2 / (1 + 1 / SIZES[SIZES.length - 1] ** 2);
  let [factor, mean] = [0, 0];
  for (let i = 0; i < SIZES.length; i++) {
    const kept = 1 / (1 + 1 / SIZES[i] ** 2);
    const weight = SIZE_PRIORS[i] * Math.sqrt(1 - kept) * Math.exp((kept * t * t) / 2 - most);
    factor += weight;
    mean += weight * kept * t;
  }
  return { logFactor: Math.log(factor) + most, mean: mean / factor };
}

/** The posterior mean of a t-statistic that is only noise, but for these prior odds. */
export function shrunk(t: number, priorOdds: number): number {
  const { logFactor, mean } = evidenceOf(t);
  return mean / (1 + Math.exp(-logFactor) / priorOdds);
}

/** Solves (matrix + penalty x I) x = right by Cholesky's method, and gives the log of that matrix's determinant. */
function solve(matrix: Float64Array[], penalty: number, right: Float64Array) {
  const lower = matrix.map((row) => row.slice());
  const x = right.slice();
  let logDeterminant = 0;
  lower.forEach((row, i) => {
    row[i] += penalty;
    for (let j = 0; j <= i; j++) {
      for (let k = 0; k < j; k++) row[j] -= row[k] * lower[j][k];
      // Rounding can take a pivot under the least that it could truly be.
      row[j] = j < i ? row[j] / lower[j][j] : Math.sqrt(Math.max(penalty, row[j]));
      x[i] = j < i ? x[i] - row[j] * x[j] : x[i] / row[j];
    }
    logDeterminant += 2 * Math.log(row[i]);
  });
  for (let i = x.length - 1; i >= 0; i--) {
    for (let j = i + 1; j < x.length; j++) x[i] -= lower[j][i] * x[j];
    x[i] /= lower[i][i];
  }
  return { x, logDeterminant };
}

export const dot = (a: ArrayLike<number>, b: ArrayLike<number>): number => {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += a[i] * b[i];
  return sum;
};

/** The same for an effect that is spread over several terms: ridge regressions, each weighed by its marginal likelihood. */
export function ridgeEvidence({ gram, scores }: Moments): { logFactor: number; weights: Float64Array } {
  const trace = gram.reduce((sum, row, i) => sum + row[i], 0);
  if (!(trace > 0)) return { logFactor: -Infinity, weights: new Float64Array(scores.length) };
  const fits = SIZES.map((size) => {
    const penalty = trace / size ** 2;
    const { x, logDeterminant } = solve(gram, penalty, scores);
    return { x, logFactor: (dot(x, scores) - logDeterminant + scores.length * Math.log(penalty)) / 2 };
  });
  const { probabilities, logTotal } = normalise(fits.map(({ logFactor }, i) => logFactor + Math.log(SIZE_PRIORS[i])));
  const weights = scores.map((_, term) => fits.reduce((sum, { x }, i) => sum + probabilities[i] * x[term], 0));
  return { logFactor: logTotal, weights };
}
