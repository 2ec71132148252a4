import type { Scale } from '../contract/members';

const CLIP = 6;

/** Empty cells are left out. */
export function fitScale(values: Float64Array): Scale {
  let [count, sum, squares] = [0, 0, 0];
  for (let i = 0; i < values.length; i++) {
    if (!Number.isFinite(values[i])) continue;
    count++;
    sum += values[i];
  }
  const mean = count > 0 ? sum / count : 0;
  for (let i = 0; i < values.length; i++) if (Number.isFinite(values[i])) squares += (values[i] - mean) ** 2;
  const deviation = Math.sqrt(squares / count);
  // Rounding gives a constant a deviation just above zero, and dividing by that would make a signal of it.
  return { mean, deviation: deviation > 1e-9 * Math.abs(mean) ? deviation : 0, clip: CLIP };
}

/** An empty cell, and a feature that the agent never saw vary, both read as the mean. */
export function standardise(value: number, { mean, deviation, clip }: Scale): number {
  const score = deviation === 0 || !Number.isFinite(value) ? 0 : (value - mean) / deviation;
  return clip === null ? score : score > clip ? clip : score < -clip ? -clip : score;
}
