// An interval for the difference of two Sharpe ratios on the same days: the studentised circular block bootstrap of
// Ledoit and Wolf. Both sides are resampled together, so what they share cancels. Every ratio here is that of one period.
import { Random } from '../market/random';
import { sharpe } from '../trading/ratios';

const RESAMPLES = 2000;
const CONFIDENCE = 0.95;
/** The means of one side's returns and of their squares, and then the other side's. */
const MOMENTS = 4;

/** The moments of the block that begins at each period, wrapping round the end. */
function blockMoments(sides: Float64Array[], length: number): Float64Array {
  const count = sides[0].length;
  const moments = new Float64Array(MOMENTS * count);
  sides.forEach((returns, side) => {
    for (let start = 0; start < count; start++) {
      for (let period = start; period < start + length; period++) {
        moments[MOMENTS * start + 2 * side] += returns[period % count] / length;
        moments[MOMENTS * start + 2 * side + 1] += returns[period % count] ** 2 / length;
      }
    }
  });
  return moments;
}

/** A ratio, and its slopes in the two moments. Returns that do not vary have a ratio of 0. */
function ratioOf(mean: number, meanSquare: number) {
  const variance = meanSquare - mean ** 2;
  if (!(variance > 1e-12 * meanSquare)) return { ratio: 0, slopes: [0, 0] };
  return { ratio: mean / Math.sqrt(variance), slopes: [meanSquare, -mean / 2].map((top) => top / variance ** 1.5) };
}

/** The difference over some blocks, and by the delta method the standard deviation of one block's part in it. */
function differenceOver(moments: Float64Array, starts: Uint32Array) {
  const means = new Float64Array(MOMENTS);
  for (const start of starts)
    for (let i = 0; i < MOMENTS; i++) means[i] += moments[MOMENTS * start + i] / starts.length;
  const [own, other] = [ratioOf(means[0], means[1]), ratioOf(means[2], means[3])];
  const slopes = [...own.slopes, ...other.slopes.map((slope) => -slope)];
  let squares = 0;
  for (const start of starts) {
    let part = 0;
    for (let i = 0; i < MOMENTS; i++) part += slopes[i] * (moments[MOMENTS * start + i] - means[i]);
    squares += part ** 2;
  }
  return { difference: own.ratio - other.ratio, deviation: Math.sqrt(squares / starts.length) };
}

/** The first side's ratio less the second's, and its 95% interval. Null where too few periods vary to bound it. */
export function sharpeDifference(own: Float64Array, other: Float64Array) {
  const [ownRatio, otherRatio] = [own, other].map((returns) => {
    const ratio = sharpe(returns, 1);
    return typeof ratio === 'number' ? ratio : 0;
  });
  const difference = ownRatio - otherRatio;

  const length = Math.ceil(1.5 * Math.cbrt(own.length));
  const moments = blockMoments([own, other], length);
  const found = differenceOver(moments, Uint32Array.from(own.keys()));
  // One side is the other, at some size.
  if (found.deviation < 1e-9) return Math.abs(difference) < 1e-9 ? { difference: 0, low: 0, high: 0 } : null;

  const [random, starts] = [new Random(1), new Uint32Array(Math.ceil(own.length / length))];
  const errors = Float64Array.from({ length: RESAMPLES }, () => {
    for (let block = 0; block < starts.length; block++) starts[block] = random.uniform() * own.length;
    const drawn = differenceOver(moments, starts);
    return Math.abs(drawn.difference - found.difference) / drawn.deviation;
  }).sort();
  const reach = errors[CONFIDENCE * RESAMPLES] * found.deviation;
  return Number.isFinite(reach) ? { difference, low: difference - reach, high: difference + reach } : null;
}
