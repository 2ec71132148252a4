// The linear path's ramps, four at a time, for screening thousands of terms. A test holds it to `Ramps`, which defines them.
import { fma, times } from './vector';

// Four ramps are a vector of each of these. The first two are where in a bar their inputs lie, in bytes.
// prettier-ignore
const INPUT = 0, OTHER_INPUT = 16, WEIGHT = 32, OTHER_WEIGHT = 48, FROM = 64, TO = 80, MIRROR = 96, OFFSET = 112;
const FOUR = 128;

function gather(bar: usize, places: usize): v128 {
  let values = v128.load32_zero(bar + load<u32>(places));
  values = v128.load32_lane(bar + load<u32>(places, 4), values, 1);
  values = v128.load32_lane(bar + load<u32>(places, 8), values, 2);
  return v128.load32_lane(bar + load<u32>(places, 12), values, 3);
}

function between(z: v128, from: v128, to: v128): v128 {
  return f32x4.sub(f32x4.pmin(f32x4.pmax(z, from), to), from);
}

/** Writes each ramp at each bar, times the bar's factor. */
// prettier-ignore
export function writeRamps(
  out: usize, outRow: usize, bar: usize, barRow: usize, bars: i32, ramps: usize, fours: usize, factor: usize,
): void {
  for (; bars > 0; bars--, out += outRow, bar += barRow, factor += 4) {
    for (let four: usize = 0; four < fours; four++) {
      const at = ramps + four * FOUR, from = v128.load(at, FROM), to = v128.load(at, TO);
      const z = fma(inline.always(gather(bar, at + INPUT)), v128.load(at, WEIGHT),
        times(inline.always(gather(bar, at + OTHER_INPUT)), v128.load(at, OTHER_WEIGHT)));
      const value = fma(v128.load(at, MIRROR), inline.always(between(f32x4.neg(z), from, to)), inline.always(between(z, from, to)));
      v128.store(out + 16 * four, times(f32x4.sub(value, v128.load(at, OFFSET)), v128.load32_splat(factor)));
    }
  }
}
