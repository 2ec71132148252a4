// AssemblyScript. Sums and extremes of the last n values, for ../windows.ts.
//
// The values are kept in laps of n. A window is the end of the last lap and the start of this one, so its total is a
// suffix total plus a running one. Nothing is ever taken out of a total, so rounding cannot build up, and an outlier is
// forgotten with its window. Sums are taken about the lap's first value, which keeps them exact at any level of price.
//
// Each function reads `count` values, none of them empty, of which the first has the place `at` in its lap.

/** The most values in one call. */
export const CHUNK = 4096;
/** Where things are in memory, counted in doubles. The state's first number is not the kernels'. */
export const X = 128;
export const Y = X + CHUNK + 24;
export const VALUES = Y + CHUNK + 24;
export const STATE = VALUES + CHUNK + 24;
/** The state's running totals, and then the lap, with the numbers of one place side by side. */
const RUNNING = STATE + 1;
const LAP = STATE + 8;

function get(index: i32): f64 {
  return load<f64>(index << 3);
}
function set(index: i32, value: f64): void {
  store<f64>(index << 3, value);
}
/** Infinity less itself is NaN. */
function finite(value: f64): f64 {
  return value + (value - value);
}

export function sums(count: i32, n: i32, at: i32, isMean: bool): void {
  const divisor: f64 = isMean ? n : 1;
  let origin = get(RUNNING);
  let total = get(RUNNING + 1);
  for (let i = 0; i < count; at = 0) {
    if (at === 0) {
      origin = isMean ? get(X + i) : 0;
      total = 0;
      for (let j = n - 1, suffix = 0.0; j > 0; j--) set(LAP + j, (suffix += get(LAP + j) - origin));
    }
    for (const end = min(count, i + n - at); i < end; i++, at++) {
      const value = get(X + i);
      set(LAP + at, value);
      total += value - origin;
      set(VALUES + i, finite(origin + (total + get(LAP + at + 1)) / divisor));
    }
  }
  set(RUNNING, origin);
  set(RUNNING + 1, total);
}

/** `wanted` is 0 for the standard deviation, 1 for the z-score, and 2 for the mean plus `k` deviations. */
export function deviations(count: i32, n: i32, at: i32, wanted: i32, k: f64): void {
  const weight = 1.0 / n;
  let origin = get(RUNNING);
  let total = get(RUNNING + 1);
  let squares = get(RUNNING + 2);
  for (let i = 0; i < count; at = 0) {
    if (at === 0) {
      origin = get(X + i);
      total = squares = 0;
      for (let j = LAP + 2 * (n - 1), suffix = 0.0, suffixSquares = 0.0; j > LAP; j -= 2) {
        const offset = get(j) - origin;
        set(j, (suffix += offset));
        set(j + 1, (suffixSquares += offset * offset));
      }
    }
    for (let j = LAP + 2 * at, end = min(count, i + n - at); i < end; i++, j += 2) {
      const offset = get(X + i) - origin;
      set(j, get(X + i));
      total += offset;
      squares += offset * offset;
      const mean = (total + get(j + 2)) * weight;
      // The origin is in the window, so the variance is 0 or far above what rounding could take off it.
      const deviation = finite(sqrt((squares + get(j + 3)) * weight - mean * mean));
      if (wanted === 2) set(VALUES + i, finite(origin + mean + k * deviation));
      else set(VALUES + i, wanted === 1 && deviation > 0 ? (offset - mean) / deviation : deviation);
    }
  }
  set(RUNNING, origin);
  set(RUNNING + 1, total);
  set(RUNNING + 2, squares);
}

/** The mean with weights 1 to n, or the slope of the least-squares line. */
export function weighted(count: i32, n: i32, at: i32, isSlope: bool): void {
  const weights = (<f64>n * (n + 1)) / 2;
  let origin = get(RUNNING);
  let total = get(RUNNING + 1);
  let weightedTotal = get(RUNNING + 2);
  for (let i = 0; i < count; at = 0) {
    if (at === 0) {
      origin = get(X + i);
      total = weightedTotal = 0;
      for (let j = LAP + 2 * (n - 1), suffix = 0.0, weightedSuffix = 0.0; j > LAP; j -= 2) {
        set(j, (suffix += get(j) - origin));
        set(j + 1, (weightedSuffix += suffix));
      }
    }
    for (let j = LAP + 2 * at, end = min(count, i + n - at); i < end; i++, j += 2) {
      const offset = get(X + i) - origin;
      set(j, get(X + i));
      total += offset;
      weightedTotal += <f64>++at * offset;
      const mean = (get(j + 3) + weightedTotal + <f64>(n - at) * total) / weights;
      set(VALUES + i, finite(isSlope ? (6 * (mean - (total + get(j + 2)) / n)) / (n - 1) : origin + mean));
    }
  }
  set(RUNNING, origin);
  set(RUNNING + 1, total);
  set(RUNNING + 2, weightedTotal);
}

// Only a vector's maximum needs no branch, and prices would mislead a branch at every other bar.
function getTwice(index: i32): v128 {
  return v128.load64_splat(index << 3);
}
function setOnce(index: i32, value: v128): void {
  v128.store64_lane(index << 3, value, 0);
}

/** The lowest is the highest of the values turned over. */
export function extremes(count: i32, n: i32, at: i32, isLowest: bool): void {
  const way = f64x2.splat(isLowest ? -1 : 1);
  let best = getTwice(RUNNING);
  for (let i = 0; i < count; at = 0) {
    if (at === 0) {
      best = f64x2.mul(way, getTwice(X + i));
      setOnce(LAP + n, best);
      for (let j = n - 1, suffix = best; j > 0; j--) setOnce(LAP + j, (suffix = f64x2.pmax(suffix, getTwice(LAP + j))));
    }
    for (const end = min(count, i + n - at); i < end; i++, at++) {
      const value = f64x2.mul(way, getTwice(X + i));
      setOnce(LAP + at, value);
      best = f64x2.pmax(best, value);
      setOnce(VALUES + i, f64x2.mul(way, f64x2.pmax(best, getTwice(LAP + at + 1))));
    }
  }
  setOnce(RUNNING, best);
}

/** A place holds five sums: of x, y, x², y² and xy. The pairs are worked on together. */
export function correlations(count: i32, n: i32, at: i32): void {
  const size = f64x2.splat(n);
  let origin = v128.load(RUNNING << 3);
  let totals = v128.load((RUNNING + 2) << 3);
  let squares = v128.load((RUNNING + 4) << 3);
  let products = get(RUNNING + 6);
  for (let i = 0; i < count; at = 0) {
    if (at === 0) {
      origin = f64x2(get(X + i), get(Y + i));
      totals = squares = f64x2.splat((products = 0));
      for (let j = LAP + 5 * (n - 1); j > LAP; j -= 5) {
        const offsets = f64x2.sub(v128.load(j << 3), origin);
        v128.store(j << 3, (totals = f64x2.add(totals, offsets)));
        v128.store((j + 2) << 3, (squares = f64x2.add(squares, f64x2.mul(offsets, offsets))));
        set(j + 4, (products += productOf(offsets)));
      }
      totals = squares = f64x2.splat((products = 0));
    }
    for (let j = LAP + 5 * at, end = min(count, i + n - at); i < end; i++, j += 5) {
      const pair = f64x2(get(X + i), get(Y + i));
      v128.store(j << 3, pair);
      const offsets = f64x2.sub(pair, origin);
      totals = f64x2.add(totals, offsets);
      squares = f64x2.add(squares, f64x2.mul(offsets, offsets));
      products += productOf(offsets);
      const sums = f64x2.add(totals, v128.load((j + 5) << 3));
      const spreads = f64x2.sub(f64x2.mul(size, f64x2.add(squares, v128.load((j + 7) << 3))), f64x2.mul(sums, sums));
      const scale = finite(sqrt(productOf(spreads)));
      const ratio = scale === 0 ? 0 : (<f64>n * (products + get(j + 9)) - productOf(sums)) / scale;
      set(VALUES + i, abs(ratio) > 1 ? copysign(1.0, ratio) : ratio);
    }
  }
  v128.store(RUNNING << 3, origin);
  v128.store((RUNNING + 2) << 3, totals);
  v128.store((RUNNING + 4) << 3, squares);
  set(RUNNING + 6, products);
}

function productOf(pair: v128): f64 {
  return f64x2.extract_lane(pair, 0) * f64x2.extract_lane(pair, 1);
}
