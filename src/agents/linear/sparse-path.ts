// Finds the few terms, among thousands, that foretell the next bar's reward.
//
// Only the scores need every bar. How terms relate to each other is free of the rewards' noise, so a sample tells it.
import type { FeatureTable } from '../../features/table';
import type { Rows } from '../../market/ranges';
import type { Dictionary } from './dictionary';
import { fitEffects, priorsNear } from './effects';
import { dot, evidenceOf } from './evidence';
import { forecastsOf, momentsOf, type Path, totalOf } from './path';
import { entriesOf, scoresOf, variancesOf } from './screen';

const SAMPLE = 24_000;
const SAMPLE_FOR_VARIANCES = 4000;
/** Each search adds this many terms to those that are fitted together: the likeliest, given the forecast so far. */
const [MOST_SEARCHES, ADDED_TERMS] = [3, 80];
/** Another fit is made only if a term that was left out has these log odds of being real. */
const PROMISING = -3;
/** A term is dropped if its part in the forecast is less than this fraction. */
const NEGLIGIBLE = 0.003;

/** Any first part of it is spread evenly too. It goes by the golden ratio, since a fixed stride could keep step with a clock. */
function sampleOf({ data, width }: FeatureTable, { start, end }: Rows): FeatureTable {
  const bars = end - start;
  const gcd = (a: number, b: number): number => (b === 0 ? a : gcd(b, a % b));
  let stride = Math.round(0.618 * bars);
  while (gcd(stride, bars) > 1) stride++;
  const sample = new Float32Array(Math.min(SAMPLE, bars) * width);
  for (let i = 0; i * width < sample.length; i++) {
    const row = (start + ((i * stride) % bars)) * width;
    sample.set(data.subarray(row, row + width), i * width);
  }
  return { data: sample, width };
}

/** @param scores each term's, over these rows, against a centred target whose noise has a variance of 1 */
export function fitSparsePath(dictionary: Dictionary, features: FeatureTable, scores: Float64Array, rows: Rows): Path {
  const entries = entriesOf(dictionary);
  const sample = sampleOf(features, rows);
  const [bars, sampled] = [rows.end - rows.start, { start: 0, end: sample.data.length / sample.width }];
  const weight = bars / sampled.end;
  const norms = variancesOf(dictionary, sample, Math.min(SAMPLE_FOR_VARIANCES, sampled.end)).map((variance) =>
    variance > 1e-6 ? Math.sqrt(variance * bars) : Infinity,
  );

  /** The terms that are likeliest to add to a path, with their log odds. */
  function search(path: Path): { term: number; logOdds: number }[] {
    const forecast = totalOf(forecastsOf(path, sample, sampled), sampled.end);
    const length = Math.sqrt(weight * dot(forecast, forecast));
    const explained =
      length > 0 ? scoresOf(dictionary, sample, forecast, sampled).map((score) => weight * score) : null;
    const correlations = norms.map((norm, i) =>
      explained ? Math.min(0.95, Math.abs(explained[i]) / norm / length) : 0,
    );
    return priorsNear(
      entries.map(({ prior }) => prior),
      correlations,
    )
      .map((prior, term) => {
        const t = (scores[term] - (explained?.[term] ?? 0)) / norms[term] / Math.sqrt(1 - correlations[term] ** 2);
        return { term, logOdds: evidenceOf(t).logFactor + Math.log(prior) };
      })
      .filter(({ term }) => norms[term] < Infinity)
      .sort((a, b) => b.logOdds - a.logOdds);
  }

  /** Fits these terms together. The first of them are the groups' members. */
  function fit(chosen: number[]): { path: Path; kept: number[] } {
    const terms = chosen.map((term) => ({ signal: entries[term].signal, gate: entries[term].gate }));
    const { gram, means } = momentsOf(terms, sample, new Float32Array(sampled.end), sampled);
    const moments = {
      gram: gram.map((row) => row.map((sum) => weight * sum)),
      scores: Float64Array.from(chosen, (term) => scores[term]),
    };
    const groups = dictionary.groups.map(({ members, prior }) => ({
      members: members.map((term) => chosen.indexOf(term)),
      prior,
    }));
    const effects = fitEffects(
      moments,
      chosen.map((term) => entries[term].prior),
      groups,
    );
    const parts = terms.map((_, i) => Math.hypot(...effects.map((weights) => weights[i])) * Math.sqrt(gram[i][i]));
    const least = NEGLIGIBLE * Math.hypot(...parts);
    const large = <Item>(items: ArrayLike<Item>): Item[] => Array.from(items).filter((_, i) => parts[i] > least);
    return { path: { terms: large(terms), means: large(means), effects: effects.map(large) }, kept: large(chosen) };
  }

  const grouped = dictionary.groups.flatMap(({ members }) => members);
  const tried = new Set<number>();
  let found: ReturnType<typeof fit> = { path: { terms: [], means: [], effects: [] }, kept: [] };
  for (let round = 0; round < MOST_SEARCHES; round++) {
    const held = new Set([...grouped, ...found.kept]);
    const added = search(found.path)
      .filter(({ term }) => !held.has(term))
      .slice(0, ADDED_TERMS);
    if (round > 0 && !added.some(({ term, logOdds }) => logOdds > PROMISING && !tried.has(term))) break;
    for (const { term } of added) tried.add(term);
    found = fit([...held, ...added.map(({ term }) => term)]);
    // With nothing found, another search would be the same one.
    if (found.path.effects.length === 1) break;
  }
  return found.path;
}
