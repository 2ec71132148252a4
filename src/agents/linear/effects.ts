// Sparse Bayesian regression as a sum of single effects, after Wang, Sarkar, Carbonetto and Stephens (2020).
// Each effect is one term, one group of terms, or nothing, and is fitted to what the earlier ones leave. Where the bars cannot
// tell similar terms apart they are averaged, and weak evidence shrinks a weight where a threshold would drop it.
import { dot, evidenceOf, type Moments, normalise, ridgeEvidence } from './evidence';

const MOST_EFFECTS = 20;
/** No more are looked for once one is as likely as this to be nothing, or has less than this t-statistic. */
const [DOUBTFUL, SLIGHT] = [0.4, 0.8];
/** The prior odds that an edge, once found, has another part among the terms that resemble it. */
const NEIGHBOUR_ODDS = 2;

/** Terms that may all have a small part in one edge. */
export interface Group {
  members: number[];
  prior: number;
}

/** @param correlations of each term with the forecast so far */
export function priorsNear(priors: number[], correlations: ArrayLike<number>): number[] {
  const nearness = priors.map((prior, i) => Math.sqrt(prior) * correlations[i] ** 4);
  const total = nearness.reduce((sum, value) => sum + value, 1e-9);
  return priors.map((prior, i) => prior + (NEIGHBOUR_ODDS * nearness[i]) / total);
}

/** The posterior mean weights of each effect. Their forecasts are uncorrelated. */
export function fitEffects({ gram, scores }: Moments, priors: number[], groups: Group[]): Float64Array[] {
  // The moments, less the parts that the effects so far explain.
  const left = { gram: gram.map((row) => row.slice()), scores: scores.slice() };
  const found: { direction: Float64Array; overlaps: Float64Array }[] = [];
  const effects: Float64Array[] = [];
  while (effects.length < MOST_EFFECTS) {
    const unexplained = gram.map((row, i) => (row[i] > 0 ? Math.min(1, left.gram[i][i] / row[i]) : 0));
    const norms = unexplained.map((fraction, i) => (fraction > 1e-3 ? Math.sqrt(left.gram[i][i]) : Infinity));
    const alone = norms.map((norm, i) => evidenceOf(left.scores[i] / norm));
    const together = groups.map(({ members }) => {
      const pick = (row: Float64Array): Float64Array => Float64Array.from(members, (i) => row[i]);
      return ridgeEvidence({ gram: members.map((i) => pick(left.gram[i])), scores: pick(left.scores) });
    });
    const correlations = unexplained.map((fraction, i) => (norms[i] < Infinity ? Math.sqrt(1 - fraction) : 0));
    const odds = [...priorsNear(priors, correlations), ...groups.map(({ prior }) => prior)];
    const logOdds = [...alone, ...together].map(({ logFactor }, i) => logFactor + Math.log(odds[i]));
    const { probabilities } = normalise([...logOdds, 0]);

    const weights = Float64Array.from(norms, (norm, i) => (probabilities[i] * alone[i].mean) / norm);
    groups.forEach(({ members }, group) =>
      members.forEach((term, i) => (weights[term] += probabilities[norms.length + group] * together[group].weights[i])),
    );
    for (const { direction, overlaps } of found) {
      const shared = dot(overlaps, weights);
      direction.forEach((value, i) => (weights[i] -= shared * value));
    }
    effects.push(weights);

    const products = Float64Array.from(gram, (row) => dot(row, weights));
    const length = Math.sqrt(dot(products, weights));
    if (probabilities[logOdds.length] > DOUBTFUL || !(length > SLIGHT)) break;
    const [direction, overlaps] = [weights, products].map((values) => values.map((value) => value / length));
    const explained = dot(direction, scores);
    left.gram.forEach((row, i) => {
      left.scores[i] -= overlaps[i] * explained;
      for (let j = 0; j < row.length; j++) row[j] -= overlaps[i] * overlaps[j];
    });
    found.push({ direction, overlaps });
  }
  return effects;
}
