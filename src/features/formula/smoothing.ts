// Averages that fade, and other functions with a long memory. Each passes over an empty value and goes on after it.
// Numbers that a loop carries are read from the state one by one: destructuring them makes V8 box each at every step.
import { type Indicator, indicator } from '../indicator';

/**
 * It starts at the plain mean of its first n values.
 * @param weight of each value after those
 * @param skipped values that come before the first n
 */
export const smoothed = (input: Indicator, n: number, weight: number, skipped = 0): Indicator =>
  indicator('smoothed', [input, n, weight, skipped], 2, ([x], state, _block, room) => {
    const values = room();
    const ready = skipped + n;
    const kept = 1 - weight;
    let count = state[0];
    let mean = state[1];
    for (let i = 0; i < x.length; i++) {
      const value = x[i];
      if (value !== value) values[i] = NaN;
      // The usual form would drift off a constant by rounding, and a flat price would then be above its own average.
      else if (count >= ready) values[i] = mean = value === mean ? mean : kept * mean + weight * value;
      else {
        if (++count > skipped) mean += value / (count - skipped) - mean / (count - skipped);
        values[i] = count < ready ? NaN : mean;
      }
    }
    state.set([count, mean]);
    return values;
  });

export const ema = (input: Indicator, n: number, skipped = 0): Indicator => smoothed(input, n, 2 / (n + 1), skipped);
export const wilder = (input: Indicator, n: number): Indicator => smoothed(input, n, 1 / n);

export const rsi = (input: Indicator, n: number): Indicator =>
  indicator('rsi', [input, n], 4, ([x], state, _block, room) => {
    const values = room();
    const weight = 1 / n;
    let count = state[0];
    let last = state[1];
    let gain = state[2];
    let size = state[3];
    for (let i = 0; i < x.length; i++) {
      const value = x[i];
      if (value !== value) {
        values[i] = NaN;
        continue;
      }
      // Quarters, so that no two finite values overflow.
      const move = count > 0 ? 0.25 * value - 0.25 * last : 0;
      const distance = Math.abs(move);
      const kept = count > n ? 1 - weight : 1;
      gain = kept * gain + weight * (0.5 * (move + distance));
      size = kept * size + weight * distance;
      last = value;
      if (count <= n) count++;
      values[i] = count <= n ? NaN : size > 0 ? 100 * (gain / size) : 0;
    }
    state.set([count, last, gain, size]);
    return values;
  });

/** Kaufman's average. `speed` is the weight of each value, and it starts from the value before the first that has one. */
export const adaptive = (input: Indicator, speed: Indicator): Indicator =>
  indicator('adaptive', [input, speed], 2, ([x, weights], state, _block, room) => {
    const values = room().fill(NaN);
    for (let i = 0; i < x.length; i++) {
      if (x[i] !== x[i]) continue;
      if (weights[i] === weights[i]) [state[0], values[i]] = [1, (state[1] += weights[i] * (x[i] - state[1]))];
      else if (state[0] === 0) state[1] = x[i];
    }
    return values;
  });

/** A function of its own last result, which is empty at first. */
const recurring =
  (name: string, next: (last: number, a: number, b: number) => number) =>
  (first: Indicator, second: Indicator = first): Indicator =>
    indicator(name, [first, second], 2, ([a, b], state, _block, room) => {
      const values = room();
      let last = state[0] ? state[1] : NaN;
      for (let i = 0; i < a.length; i++) values[i] = last = next(last, a[i], b[i]);
      state.set([1, last]);
      return values;
    });

export const lastKnown = recurring('lastKnown', (last, value) => (value === value ? value : last));
export const barsSince = recurring('barsSince', (last, event) => (event ? 0 : last + 1));
export const valueWhen = recurring('valueWhen', (last, event, value) => (event ? value : last));
export const hold = recurring('hold', (last, enter, exit) => {
  if (last !== last && (enter !== enter || exit !== exit)) return NaN;
  return exit ? 0 : enter ? 1 : last || 0;
});

/** A running total. It starts again where `group` changes. */
export const runningTotal = (input: Indicator, group?: Indicator): Indicator =>
  indicator('runningTotal', group ? [input, group] : [input], 2, ([x, groups], state, _block, room) => {
    const values = room();
    let total = state[0];
    let current = state[1];
    for (let i = 0; i < x.length; i++) {
      if (groups && groups[i] !== current) {
        total = 0;
        current = groups[i];
      }
      const next = total + x[i];
      values[i] = next - next === 0 ? (total = next) : NaN;
    }
    state.set([total, current]);
    return values;
  });
