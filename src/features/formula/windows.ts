// Functions of the last n values. An empty value is passed over: it gives an empty result, and takes no place in a window.
//
// The values are kept in laps of n. A window is the end of the last lap and the start of this one, so its total is a
// suffix total plus a running one. Nothing is ever taken out of a total, so rounding cannot build up, and an outlier is
// forgotten with its window. Sums are taken about the lap's first value, which keeps them exact at any level of price.
//
// Numbers that a loop carries are read from the state one by one: destructuring them makes V8 box each at every step.
import { firstRowFrom } from '../../market/ranges';
import { type Indicator, indicator } from '../indicator';
import { finite } from './arithmetic';

/** A state begins with the count of values seen, and then a few running totals. */
const HEAD = 8;

const lane = (state: Float64Array, n: number, index: number): Float64Array =>
  state.subarray(HEAD + index * (n + 1), HEAD + (index + 1) * (n + 1));

/** It is given no empty value, and need not mind that its first windows are short. `at` is its place in the lap. */
type Kernel = (inputs: Float64Array[], state: Float64Array, n: number, at: number, values: Float64Array) => void;

function hasEmpty(values: Float64Array): boolean {
  let i = 0;
  while (i < values.length && values[i] === values[i]) i++;
  return i < values.length;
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
    if (!inputs.some(hasEmpty)) return run(inputs, state, room());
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

function sums(x: Float64Array, state: Float64Array, n: number, at: number, values: Float64Array, isMean: boolean) {
  const lap = lane(state, n, 0);
  const divisor = isMean ? n : 1;
  let origin = state[1];
  let total = state[2];
  for (let i = 0; i < x.length; at = 0) {
    if (at === 0) {
      origin = isMean ? x[i] : 0;
      total = 0;
      for (let j = n - 1, suffix = 0; j > 0; j--) lap[j] = suffix += lap[j] - origin;
    }
    for (const end = Math.min(x.length, i + n - at); i < end; i++) {
      total += (lap[at++] = x[i]) - origin;
      values[i] = finite(origin + (total + lap[at]) / divisor);
    }
  }
  state.set([origin, total], 1);
}

export const sum = (input: Indicator, n: number): Indicator =>
  rolling('sum', [input], n, 1, ([x], state, n, at, values) => sums(x, state, n, at, values, false));
export const sma = (input: Indicator, n: number): Indicator =>
  rolling('sma', [input], n, 1, ([x], state, n, at, values) => sums(x, state, n, at, values, true));

const [DEVIATION, SCORE, BAND] = [0, 1, 2];

/** @param k a band's distance from the mean, in deviations */
// prettier-ignore
function deviations(x: Float64Array, state: Float64Array, n: number, at: number, values: Float64Array, wanted: number, k: number) {
  const lap = lane(state, n, 0);
  const lapSquares = lane(state, n, 1);
  const weight = 1 / n;
  let origin = state[1];
  let total = state[2];
  let squares = state[3];
  for (let i = 0; i < x.length; at = 0) {
    if (at === 0) {
      origin = x[i];
      total = squares = 0;
      for (let j = n - 1, suffix = 0, suffixSquares = 0; j > 0; j--) {
        const offset = lap[j] - origin;
        lap[j] = suffix += offset;
        lapSquares[j] = suffixSquares += offset * offset;
      }
    }
    for (const end = Math.min(x.length, i + n - at); i < end; i++) {
      const offset = (lap[at++] = x[i]) - origin;
      const mean = ((total += offset) + lap[at]) * weight;
      // The origin is in the window, so this is 0 or far above what rounding could take off it.
      const deviation = finite(Math.sqrt(((squares += offset * offset) + lapSquares[at]) * weight - mean * mean));
      if (wanted === BAND) values[i] = finite(origin + mean + k * deviation);
      else values[i] = wanted === SCORE && deviation > 0 ? (offset - mean) / deviation : deviation;
    }
  }
  state.set([origin, total, squares], 1);
}

const ofDeviations =
  (name: string, wanted: number) =>
  (input: Indicator, n: number, k = 0): Indicator =>
    rolling(`${name} ${k}`, [input], n, 2, ([x], state, n, at, values) =>
      deviations(x, state, n, at, values, wanted, k),
    );

export const std = ofDeviations('std', DEVIATION);
export const zscore = ofDeviations('zscore', SCORE);
export const band = ofDeviations('band', BAND);

/** The weighted mean, with weights 1 to n, or the slope of the least-squares line. */
function weighted(x: Float64Array, state: Float64Array, n: number, at: number, values: Float64Array, isSlope: boolean) {
  const lap = lane(state, n, 0);
  const lapWeighted = lane(state, n, 1);
  const weights = (n * (n + 1)) / 2;
  let origin = state[1];
  let total = state[2];
  let weightedTotal = state[3];
  for (let i = 0; i < x.length; at = 0) {
    if (at === 0) {
      origin = x[i];
      total = weightedTotal = 0;
      for (let j = n - 1, suffix = 0, weightedSuffix = 0; j > 0; j--) {
        lap[j] = suffix += lap[j] - origin;
        lapWeighted[j] = weightedSuffix += suffix;
      }
    }
    for (const end = Math.min(x.length, i + n - at); i < end; i++) {
      const offset = (lap[at++] = x[i]) - origin;
      total += offset;
      weightedTotal += at * offset;
      const mean = (lapWeighted[at] + weightedTotal + (n - at) * total) / weights;
      values[i] = finite(isSlope ? (6 * (mean - (total + lap[at]) / n)) / (n - 1) : origin + mean);
    }
  }
  state.set([origin, total, weightedTotal], 1);
}

export const wma = (input: Indicator, n: number): Indicator =>
  rolling('wma', [input], n, 2, ([x], state, n, at, values) => weighted(x, state, n, at, values, false));
export const slope = (input: Indicator, n: number): Indicator =>
  rolling('slope', [input], n, 2, ([x], state, n, at, values) => weighted(x, state, n, at, values, true));

/** @param way 1 for the highest, and -1 for the lowest, which is the highest of the values turned over */
function extremes(x: Float64Array, state: Float64Array, n: number, at: number, values: Float64Array, way: number) {
  const lap = lane(state, n, 0);
  let best = state[1];
  for (let i = 0; i < x.length; at = 0) {
    if (at === 0) {
      best = lap[n] = way * x[i];
      for (let j = n - 1, suffix = best; j > 0; j--) lap[j] = suffix = lap[j] > suffix ? lap[j] : suffix;
    }
    for (const end = Math.min(x.length, i + n - at); i < end; i++) {
      const value = (lap[at++] = way * x[i]);
      if (value > best) best = value;
      values[i] = way * (lap[at] > best ? lap[at] : best);
    }
  }
  state[1] = best;
}

export const highest = (input: Indicator, n: number): Indicator =>
  rolling('highest', [input], n, 1, ([x], state, n, at, values) => extremes(x, state, n, at, values, 1));
export const lowest = (input: Indicator, n: number): Indicator =>
  rolling('lowest', [input], n, 1, ([x], state, n, at, values) => extremes(x, state, n, at, values, -1));

function correlations(
  x: Float64Array,
  y: Float64Array,
  state: Float64Array,
  n: number,
  at: number,
  values: Float64Array,
) {
  // Five sums a place, side by side: of x, y, x², y² and xy.
  const lap = state.subarray(HEAD);
  let originX = state[1];
  let originY = state[2];
  let sumX = state[3];
  let sumY = state[4];
  let sumXX = state[5];
  let sumYY = state[6];
  let sumXY = state[7];
  for (let i = 0; i < x.length; at = 0) {
    if (at === 0) {
      originX = x[i];
      originY = y[i];
      sumX = sumY = sumXX = sumYY = sumXY = 0;
      for (let j = 5 * (n - 1); j > 0; j -= 5) {
        const a = lap[j] - originX;
        const b = lap[j + 1] - originY;
        lap[j] = sumX += a;
        lap[j + 1] = sumY += b;
        lap[j + 2] = sumXX += a * a;
        lap[j + 3] = sumYY += b * b;
        lap[j + 4] = sumXY += a * b;
      }
      sumX = sumY = sumXX = sumYY = sumXY = 0;
    }
    for (let j = 5 * at, end = Math.min(x.length, i + n - at); i < end; i++, j += 5) {
      const a = (lap[j] = x[i]) - originX;
      const b = (lap[j + 1] = y[i]) - originY;
      const totalX = (sumX += a) + lap[j + 5];
      const totalY = (sumY += b) + lap[j + 6];
      const spreadX = n * ((sumXX += a * a) + lap[j + 7]) - totalX * totalX;
      const spreadY = n * ((sumYY += b * b) + lap[j + 8]) - totalY * totalY;
      const scale = finite(Math.sqrt(spreadX * spreadY));
      const ratio = scale === 0 ? 0 : (n * (sumXY + a * b + lap[j + 9]) - totalX * totalY) / scale;
      sumXY += a * b;
      values[i] = ratio > 1 ? 1 : ratio < -1 ? -1 : ratio;
    }
  }
  state.set([originX, originY, sumX, sumY, sumXX, sumYY, sumXY], 1);
}

/** Pearson's correlation. It is 0 where either has not varied. */
export const corr = (first: Indicator, second: Indicator, n: number): Indicator =>
  rolling('corr', [first, second], n, 5, ([x, y], state, n, at, values) => correlations(x, y, state, n, at, values));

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
