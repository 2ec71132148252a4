import { type Indicator, indicator } from '../indicator';

const FEWEST_VALUES = 20;

/** A z-score among all the values so far. It is 0 for an empty cell, and until there are enough values that differ. */
export const standardize = (input: Indicator): Indicator =>
  indicator('standardize', [input], 3, ([values], state) => {
    const scores = new Float64Array(values.length);
    let count = state[0];
    let mean = state[1];
    let squares = state[2];
    for (let i = 0; i < values.length; i++) {
      const value = values[i];
      if (!Number.isFinite(value)) continue;
      const step = value - mean;
      mean += step / ++count;
      squares += step * (value - mean);
      const deviation = Math.sqrt(squares / count);
      // Rounding gives a constant a deviation just above zero.
      if (count >= FEWEST_VALUES && deviation > 1e-9 * Math.abs(mean)) scores[i] = (value - mean) / deviation;
    }
    state.set([count, mean, squares]);
    return scores;
  });

const USUAL_SIZE_SPAN = 1024;

/** A value over its own usual size: the root of a slow mean of its squares. It keeps its sign, and loses its unit. */
export const relative = (input: Indicator): Indicator =>
  indicator('relative', [input], 2, ([values], state) => {
    const ratios = new Float64Array(values.length).fill(NaN);
    let [count, squares] = state;
    for (let i = 0; i < values.length; i++) {
      if (!Number.isFinite(values[i] ** 2)) continue;
      squares += (values[i] ** 2 - squares) / Math.min(USUAL_SIZE_SPAN, ++count);
      ratios[i] = squares > 0 ? values[i] / Math.sqrt(squares) : 0;
    }
    state.set([count, squares]);
    return ratios;
  });
