// A fitted linear path, and the sums that it is fitted from.
import type { FeatureTable } from '../../features/table';
import type { Rows } from '../../market/ranges';
import { barByBar, sumProducts } from './products';
import type { Moments } from './evidence';
import { type Term, Terms } from './terms';

/** A forecast in parts, which the trader may weigh differently: a fast part costs more to follow than a slow one. */
export interface Path {
  terms: Term[];
  means: number[];
  /** Each has a weight for every term, less its mean. */
  effects: number[][];
}

export function momentsOf(
  list: Term[],
  { data, width }: FeatureTable,
  target: Float32Array,
  rows: Rows,
): Moments & { means: number[] } {
  const [terms, count] = [new Terms(list), list.length];
  const sums = sumProducts(
    rows,
    barByBar(count + 2, (bar, out, at) => {
      terms.write(data, bar * width, out, at);
      out[at + count] = target[bar];
      out[at + count + 1] = 1;
    }),
  );
  const totals = sums[count + 1];
  const bars = totals[count + 1];
  const centred = (i: number): Float64Array =>
    sums[i].slice(0, count).map((sum, j) => sum - (totals[i] * totals[j]) / bars);
  return { gram: list.map((_, i) => centred(i)), scores: centred(count), means: list.map((_, i) => totals[i] / bars) };
}

/** Each effect's forecast at each bar of a range, indexed from its start. */
export function forecastsOf({ terms, means, effects }: Path, { data, width }: FeatureTable, { start, end }: Rows) {
  const [compiled, values] = [new Terms(terms), new Float32Array(terms.length)];
  const forecasts = effects.map(() => new Float32Array(end - start));
  const used = effects.map((weights) => {
    const least = 1e-4 * Math.max(...weights.map(Math.abs));
    const places = Int32Array.from(weights.keys()).filter((i) => Math.abs(weights[i]) > least);
    const level = weights.reduce((sum, weight, i) => sum + weight * means[i], 0);
    return { places, weights: Float64Array.from(places, (i) => weights[i]), level };
  });
  for (let bar = start; bar < end; bar++) {
    compiled.write(data, bar * width, values, 0);
    for (let effect = 0; effect < used.length; effect++) {
      const { places, weights, level } = used[effect];
      let sum = -level;
      for (let i = 0; i < places.length; i++) sum += weights[i] * values[places[i]];
      forecasts[effect][bar - start] = sum;
    }
  }
  return forecasts;
}

export function totalOf(forecasts: Float32Array[], bars: number): Float32Array {
  const total = new Float32Array(bars);
  for (const forecast of forecasts) for (let i = 0; i < bars; i++) total[i] += forecast[i];
  return total;
}
