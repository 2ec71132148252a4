// Functions of the last n values. An empty value is passed over: it gives an empty result, and takes no place in a window.
//
// The values are kept in laps of n. A window is the end of the last lap and the start of this one, so its total is a
// suffix total plus a running one. Nothing is ever taken out of a total, so rounding cannot build up, and an outlier is
// forgotten with its window. Sums are taken about the lap's first value, which keeps them exact at any level of price.
import { type Indicator, indicator } from '../indicator';

/** A state begins with the count of values seen, and then a few running totals. */
const HEAD = 8;

const lane = (state: Float64Array, n: number, index: number): Float64Array =>
  state.subarray(HEAD + index * (n + 1), HEAD + (index + 1) * (n + 1));

type Kernel = (x: Float64Array, state: Float64Array, n: number, values: Float64Array) => void;

/** @param lanes how many arrays of n it keeps */
const rolling =
  (name: string, lanes: number, kernel: Kernel) =>
  (input: Indicator, n: number): Indicator =>
    indicator(name, [input, n], HEAD + lanes * (n + 1), ([x], state) => {
      const values = new Float64Array(x.length);
      kernel(x, state, n, values);
      return values;
    });

function sums(x: Float64Array, state: Float64Array, n: number, values: Float64Array, isMean: boolean): void {
  const lap = lane(state, n, 0);
  let [count, origin, total] = [state[0], state[1], state[2]];
  let at = (count % n) | 0;
  for (let i = 0; i < x.length; i++) {
    const value = x[i];
    if (value !== value) {
      values[i] = NaN;
      continue;
    }
    if (at === 0) {
      origin = isMean ? value : 0;
      total = 0;
      for (let j = n - 1, suffix = 0; j > 0; j--) lap[j] = suffix += lap[j] - origin;
    }
    lap[at++] = value;
    total += value - origin;
    const sum = total + lap[at];
    values[i] = ++count < n || sum - sum !== 0 ? NaN : isMean ? origin + sum / n : sum;
    if (at === n) at = 0;
  }
  state.set([count, origin, total]);
}

export const sum = rolling('sum', 1, (x, state, n, values) => sums(x, state, n, values, false));
export const sma = rolling('sma', 1, (x, state, n, values) => sums(x, state, n, values, true));

function deviations(x: Float64Array, state: Float64Array, n: number, values: Float64Array, isScore: boolean): void {
  const [lap, lapSquares] = [lane(state, n, 0), lane(state, n, 1)];
  let [count, origin, total, squares] = [state[0], state[1], state[2], state[3]];
  let at = (count % n) | 0;
  const weight = 1 / n;
  for (let i = 0; i < x.length; i++) {
    const value = x[i];
    if (value !== value) {
      values[i] = NaN;
      continue;
    }
    if (at === 0) {
      origin = value;
      total = squares = 0;
      for (let j = n - 1, suffix = 0, suffixSquares = 0; j > 0; j--) {
        const offset = lap[j] - origin;
        lap[j] = suffix += offset;
        lapSquares[j] = suffixSquares += offset * offset;
      }
    }
    lap[at++] = value;
    const offset = value - origin;
    total += offset;
    squares += offset * offset;
    const mean = (total + lap[at]) * weight;
    const variance = (squares + lapSquares[at]) * weight - mean * mean;
    const deviation = variance > 0 ? Math.sqrt(variance) : 0;
    if (++count < n || variance - variance !== 0) values[i] = NaN;
    else values[i] = isScore && deviation > 0 ? (offset - mean) / deviation : deviation;
    if (at === n) at = 0;
  }
  state.set([count, origin, total, squares]);
}

export const std = rolling('std', 2, (x, state, n, values) => deviations(x, state, n, values, false));
export const zscore = rolling('zscore', 2, (x, state, n, values) => deviations(x, state, n, values, true));

/** The weighted mean, with weights 1 to n, or the slope of the least-squares line. */
function weighted(x: Float64Array, state: Float64Array, n: number, values: Float64Array, isSlope: boolean): void {
  const [lap, lapWeighted] = [lane(state, n, 0), lane(state, n, 1)];
  let [count, origin, total, weightedTotal] = [state[0], state[1], state[2], state[3]];
  let at = (count % n) | 0;
  const weights = (n * (n + 1)) / 2;
  for (let i = 0; i < x.length; i++) {
    const value = x[i];
    if (value !== value) {
      values[i] = NaN;
      continue;
    }
    if (at === 0) {
      origin = value;
      total = weightedTotal = 0;
      for (let j = n - 1, suffix = 0, weightedSuffix = 0; j > 0; j--) {
        lap[j] = suffix += lap[j] - origin;
        lapWeighted[j] = weightedSuffix += suffix;
      }
    }
    lap[at++] = value;
    total += value - origin;
    weightedTotal += at * (value - origin);
    const mean = (lapWeighted[at] + weightedTotal + (n - at) * total) / weights;
    if (++count < n || mean - mean !== 0) values[i] = NaN;
    else values[i] = isSlope ? (6 * (mean - (total + lap[at]) / n)) / (n - 1) : origin + mean;
    if (at === n) at = 0;
  }
  state.set([count, origin, total, weightedTotal]);
}

export const wma = rolling('wma', 2, (x, state, n, values) => weighted(x, state, n, values, false));
export const slope = rolling('slope', 2, (x, state, n, values) => weighted(x, state, n, values, true));

/** @param way 1 for the highest, and -1 for the lowest, which is the highest of the values turned over */
function extremes(x: Float64Array, state: Float64Array, n: number, values: Float64Array, way: number): void {
  const lap = lane(state, n, 0);
  let [count, best] = [state[0], state[1]];
  let at = (count % n) | 0;
  for (let i = 0; i < x.length; i++) {
    const value = way * x[i];
    if (value !== value) {
      values[i] = NaN;
      continue;
    }
    if (at === 0) {
      best = lap[n] = value;
      for (let j = n - 1, suffix = value; j > 0; j--) lap[j] = suffix = Math.max(suffix, lap[j]);
    }
    lap[at++] = value;
    best = Math.max(best, value);
    values[i] = ++count < n ? NaN : way * Math.max(best, lap[at]);
    if (at === n) at = 0;
  }
  state.set([count, best]);
}

export const highest = rolling('highest', 1, (x, state, n, values) => extremes(x, state, n, values, 1));
export const lowest = rolling('lowest', 1, (x, state, n, values) => extremes(x, state, n, values, -1));

/** Pearson's correlation. It is 0 where either has not varied. */
export const corr = (first: Indicator, second: Indicator, n: number): Indicator =>
  indicator('corr', [first, second, n], HEAD + 5 * (n + 1), ([x, y], state) => {
    const values = new Float64Array(x.length);
    const [lapX, lapY, lapXX, lapYY, lapXY] = [0, 1, 2, 3, 4].map((index) => lane(state, n, index));
    let [count, originX, originY] = [state[0], state[1], state[2]];
    let [sumX, sumY, sumXX, sumYY, sumXY] = [state[3], state[4], state[5], state[6], state[7]];
    let at = (count % n) | 0;
    for (let i = 0; i < x.length; i++) {
      if (x[i] !== x[i] || y[i] !== y[i]) {
        values[i] = NaN;
        continue;
      }
      if (at === 0) {
        originX = x[i];
        originY = y[i];
        sumX = sumY = sumXX = sumYY = sumXY = 0;
        for (let j = n - 1; j > 0; j--) {
          const a = lapX[j] - originX;
          const b = lapY[j] - originY;
          lapX[j] = lapX[j + 1] + a;
          lapY[j] = lapY[j + 1] + b;
          lapXX[j] = lapXX[j + 1] + a * a;
          lapYY[j] = lapYY[j + 1] + b * b;
          lapXY[j] = lapXY[j + 1] + a * b;
        }
      }
      const a = (lapX[at] = x[i]) - originX;
      const b = (lapY[at++] = y[i]) - originY;
      const totalX = (sumX += a) + lapX[at];
      const totalY = (sumY += b) + lapY[at];
      const spreadX = n * ((sumXX += a * a) + lapXX[at]) - totalX * totalX;
      const spreadY = n * ((sumYY += b * b) + lapYY[at]) - totalY * totalY;
      const together = n * ((sumXY += a * b) + lapXY[at]) - totalX * totalY;
      const scale = spreadX * spreadY;
      if (++count < n || scale - scale !== 0) values[i] = NaN;
      else values[i] = scale > 0 ? Math.max(-1, Math.min(1, together / Math.sqrt(scale))) : 0;
      if (at === n) at = 0;
    }
    state.set([count, originX, originY, sumX, sumY, sumXX, sumYY, sumXY]);
    return values;
  });

/** It counts bars, empty or not. */
export const lag = rolling('lag', 1, (x, state, n, values) => {
  const [lap, count] = [lane(state, n, 0), state[0]];
  const kept = Math.min(n, x.length);
  for (let i = 0; i < kept; i++) values[i] = count + i < n ? NaN : lap[(count + i) % n];
  values.set(x.subarray(0, x.length - kept), kept);
  for (let i = x.length - kept; i < x.length; i++) lap[(count + i) % n] = x[i];
  state[0] += x.length;
});

/** For what must read its whole window at each bar. The window is `lap` from `start`, oldest first. */
const rereading = (name: string, read: (lap: Float64Array, start: number, n: number) => number) =>
  rolling(name, 2, (x, state, n, values) => {
    // Each value is kept twice, so that every window is in one piece.
    const lap = state.subarray(HEAD);
    let count = state[0];
    let at = (count % n) | 0;
    for (let i = 0; i < x.length; i++) {
      values[i] = NaN;
      if (x[i] !== x[i]) continue;
      lap[at] = lap[at + n] = x[i];
      at = at + 1 === n ? 0 : at + 1;
      if (++count >= n) values[i] = read(lap, at, n);
    }
    state[0] = count;
  });

/** The last value's distance from the mean, in units of 0.015 mean absolute deviations. */
export const channelIndex = rereading('channelIndex', (lap, start, n) => {
  const last = lap[start + n - 1];
  let [total, distance] = [0, 0];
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

export const median = rolling('median', 2, (x, state, n, values) => {
  const [lap, sorted] = [lane(state, n, 0), lane(state, n, 1)];
  let count = state[0];
  for (let i = 0; i < x.length; i++) {
    const value = x[i];
    values[i] = NaN;
    if (value !== value) continue;
    const size = Math.min(count + 1, n);
    // The new value takes the place of the one that leaves, and moves to where it belongs.
    let at = count < n ? count : sorted.indexOf(lap[count % n]);
    for (; at > 0 && sorted[at - 1] > value; at--) sorted[at] = sorted[at - 1];
    for (; at < size - 1 && sorted[at + 1] < value; at++) sorted[at] = sorted[at + 1];
    sorted[at] = lap[count % n] = value;
    if (++count >= n) values[i] = sorted[(n - 1) >> 1] / 2 + sorted[n >> 1] / 2;
  }
  state[0] = count;
});
