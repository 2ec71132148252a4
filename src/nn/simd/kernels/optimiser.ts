import { fma, times } from './vector';

// These run on to the end of a vector; every allocation is padded with zeros that far.

export function add(to: usize, from: usize, bytes: usize): void {
  for (let at: usize = 0; at < bytes; at += 16)
    v128.store(to + at, f32x4.add(v128.load(to + at), v128.load(from + at)));
}

export function sumOfSquares(values: usize, bytes: usize): f32 {
  let sums = f32x4.splat(0);
  for (let at: usize = 0; at < bytes; at += 16) sums = fma(v128.load(values + at), v128.load(values + at), sums);
  return (
    f32x4.extract_lane(sums, 0) +
    f32x4.extract_lane(sums, 1) +
    f32x4.extract_lane(sums, 2) +
    f32x4.extract_lane(sums, 3)
  );
}

/** One RMSProp step on `gradient` x `factor`. Weights then shrink to `keep` of themselves, and `average` follows them. */
// prettier-ignore
export function rmsProp(
  weights: usize, squares: usize, average: usize, gradient: usize, bytes: usize,
  factor: f32, stepSize: f32, decay: f32, epsilon: f32, keep: f32, follow: f32,
): void {
  for (let at: usize = 0; at < bytes; at += 16) {
    const g = times(v128.load(gradient + at), f32x4.splat(factor));
    const square = fma(v128.load(squares + at), f32x4.splat(decay), times(times(g, g), f32x4.splat(1 - decay)));
    const step = f32x4.div(g, f32x4.sqrt(f32x4.add(square, f32x4.splat(epsilon))));
    const weight = fma(step, f32x4.splat(-stepSize), times(v128.load(weights + at), f32x4.splat(keep)));
    v128.store(squares + at, square);
    v128.store(weights + at, weight);
    v128.store(average + at, fma(weight, f32x4.splat(follow), times(v128.load(average + at), f32x4.splat(1 - follow))));
  }
}
