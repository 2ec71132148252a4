// Functions of the last n values. An empty value is passed over: it gives an empty result, and takes no place in a window.
import { firstRowFrom } from '../../market/ranges';
import { type Indicator, indicator } from '../indicator';
import { compiled, type Kernel } from './window-kernel';

/** A state begins with the count of values seen, and then a few running totals. */
const HEAD = 8;

const lane = (state: Float64Array, n: number, index: number): Float64Array =>
  state.subarray(HEAD + index * (n + 1), HEAD + (index + 1) * (n + 1));

/** An empty value spoils a sum. Adding four at a time is several times quicker than a test of each value. */
function mayHaveEmpty(x: Float64Array): boolean {
  let total = 0;
  let i = 0;
  for (; i + 3 < x.length; i += 4) total += x[i] + x[i + 1] + (x[i + 2] + x[i + 3]);
  for (; i < x.length; i++) total += x[i];
  return total !== total;
}

/** @param lanes how many arrays of n it keeps */
function rolling(name: string, series: Indicator[], n: number, lanes: number, kernel: Kernel): Indicator {
  function run(inputs: Float64Array[], state: Float64Array, values: Float64Array): Float64Array {
    const count = state[0];
    kernel(inputs, state, n, (count % n) | 0, values);
    state[0] += values.length;
    return values.fill(NaN, 0, Math.max(0, n - 1 - count));
  }
  return indicator(name, [...series, n], HEAD + lanes * (n + 1), (inputs, state, _block, room) => {
    if (!inputs.some(mayHaveEmpty)) return run(inputs, state, room());
    const [x, y = x] = inputs;
    const rows: number[] = [];
    for (let i = 0; i < x.length; i++) if (x[i] === x[i] && y[i] === y[i]) rows.push(i);
    const packed = inputs.map((input) => {
      const own = new Float64Array(rows.length);
      for (let i = 0; i < rows.length; i++) own[i] = input[rows[i]];
      return own;
    });
    const results = run(packed, state, new Float64Array(rows.length));
    const values = room().fill(NaN);
    for (let i = 0; i < rows.length; i++) values[rows[i]] = results[i];
    return values;
  });
}

export const sum = (input: Indicator, n: number) => rolling('sum', [input], n, 1, compiled('sums', 0));
export const sma = (input: Indicator, n: number) => rolling('sma', [input], n, 1, compiled('sums', 1));
export const std = (input: Indicator, n: number) => rolling('std', [input], n, 2, compiled('deviations', 0, 0));
export const zscore = (input: Indicator, n: number) => rolling('zscore', [input], n, 2, compiled('deviations', 1, 0));
export const band = (input: Indicator, n: number, k: number) =>
  rolling(`band ${k}`, [input], n, 2, compiled('deviations', 2, k));
export const wma = (input: Indicator, n: number) => rolling('wma', [input], n, 2, compiled('weighted', 0));
export const slope = (input: Indicator, n: number) => rolling('slope', [input], n, 2, compiled('weighted', 1));
export const highest = (input: Indicator, n: number) => rolling('highest', [input], n, 1, compiled('extremes', 0));
export const lowest = (input: Indicator, n: number) => rolling('lowest', [input], n, 1, compiled('extremes', 1));
/** Pearson's correlation. It is 0 where either has not varied. */
export const corr = (x: Indicator, y: Indicator, n: number) => rolling('corr', [x, y], n, 5, compiled('correlations'));

/** It counts bars, empty or not. */
export const lag = (input: Indicator, n: number): Indicator =>
  indicator('lag', [input, n], 1 + n, ([x], state, _block, room) => {
    const [values, count, lap] = [room(), state[0], state.subarray(1)];
    const kept = Math.min(n, x.length);
    for (let i = 0; i < kept; i++) values[i] = count + i < n ? NaN : lap[(count + i) % n];
    values.set(x.subarray(0, x.length - kept), kept);
    for (let i = x.length - kept; i < x.length; i++) lap[(count + i) % n] = x[i];
    state[0] += x.length;
    return values;
  });

/** For what must read its whole window at each bar. The window is `lap` from `start`, oldest first. */
const rereading =
  (name: string, read: (lap: Float64Array, start: number, n: number) => number) =>
  (input: Indicator, n: number): Indicator =>
    rolling(name, [input], n, 2, ([x], state, n, at, values) => {
      // Each value is kept twice, so that every window is in one piece.
      const lap = state.subarray(HEAD);
      for (let i = 0; i < x.length; i++) {
        lap[at] = lap[at + n] = x[i];
        at = at + 1 === n ? 0 : at + 1;
        values[i] = read(lap, at, n);
      }
    });

/** The last value's distance from the mean, in units of 0.015 mean absolute deviations. */
export const channelIndex = rereading('channelIndex', (lap, start, n) => {
  const last = lap[start + n - 1];
  let total = 0;
  let distance = 0;
  for (let j = start; j < start + n; j++) total += lap[j] - last;
  const mean = total / n;
  for (let j = start; j < start + n; j++) distance += Math.abs(lap[j] - last - mean);
  return distance > 0 ? -total / (0.015 * distance) : 0;
});

/** The percentage of the earlier values that are below the last. */
export const percentBelow = rereading('percentBelow', (lap, start, n) => {
  let below = 0;
  for (let j = start; j < start + n - 1; j++) below += +(lap[j] < lap[start + n - 1]);
  return (100 * below) / (n - 1);
});

/** From 0 if the highest value is the oldest, to 100 if it is the last. Of equal ones the later counts. */
export const recencyOfHigh = rereading('recencyOfHigh', (lap, start, n) => {
  let best = start;
  for (let j = start + 1; j < start + n; j++) if (lap[j] >= lap[best]) best = j;
  return (100 * (best - start)) / (n - 1);
});

export const median = (input: Indicator, n: number): Indicator =>
  rolling('median', [input], n, 2, ([x], state, n, at, values) => {
    // Both start as n zeros, which have left by the first full window.
    const lap = lane(state, n, 0);
    const sorted = lane(state, n, 1).subarray(0, n);
    for (let i = 0; i < x.length; i++) {
      const value = x[i];
      // The new value takes the place of the one that leaves, and moves to where it belongs.
      let place = firstRowFrom(sorted, lap[at]);
      for (; place > 0 && sorted[place - 1] > value; place--) sorted[place] = sorted[place - 1];
      for (; place < n - 1 && sorted[place + 1] < value; place++) sorted[place] = sorted[place + 1];
      sorted[place] = lap[at] = value;
      at = at + 1 === n ? 0 : at + 1;
      values[i] = sorted[(n - 1) >> 1] / 2 + sorted[n >> 1] / 2;
    }
  });
