import { fma, times } from './vector';

// V8 rebuilds a vector constant at each use, which is slower than loading it.
// prettier-ignore
const CONSTANTS = memory.data<f32>([
  1, -1.442695041, -2.885390082, -40, 40, 12582912,
  // ln(2)^k / k!, for k from 1 to 6
  0.6931471806, 0.2402265070, 0.05550410866, 0.009618129108, 0.001333355815, 0.0001540353039,
]);

function constant(index: usize): v128 {
  return v128.load32_splat(CONSTANTS + 4 * index);
}

/** 1 + 2^power, to float32's precision. */
function onePlusExp2(power: v128): v128 {
  const bounded = f32x4.pmin(f32x4.pmax(power, constant(3)), constant(4));
  // Adding 1.5 x 2^23 rounds to a whole number and leaves that number in the low bits.
  const shifted = f32x4.add(bounded, constant(5));
  const rest = f32x4.sub(bounded, f32x4.sub(shifted, constant(5)));
  let series = fma(constant(11), rest, constant(10));
  series = fma(series, rest, constant(9));
  series = fma(series, rest, constant(8));
  series = fma(series, rest, constant(7));
  series = fma(series, rest, constant(6));
  series = fma(series, rest, constant(0));
  return f32x4.add(constant(0), i32x4.add(series, i32x4.shl(shifted, 23)));
}

function sigmoid(x: v128): v128 {
  return f32x4.div(constant(0), inline.always(onePlusExp2(times(x, constant(1)))));
}

export function tanh(x: v128): v128 {
  const half = f32x4.div(constant(0), inline.always(onePlusExp2(times(x, constant(2)))));
  return f32x4.sub(f32x4.add(half, half), constant(0));
}

/** Slopes, from the function's output. */
function sigmoidSlope(y: v128): v128 {
  return f32x4.relaxed_nmadd(y, y, y);
}

export function tanhSlope(y: v128): v128 {
  return f32x4.relaxed_nmadd(y, y, constant(0));
}

export function low(at: usize): v128 {
  return v128.load(at);
}

export function high(at: usize): v128 {
  return v128.load(at, 16);
}

export function storePair(at: usize, first: v128, second: v128): void {
  v128.store(at, first);
  v128.store(at, second, 16);
}

function applySigmoid(at: usize, width: usize): void {
  for (const end = at + width; at < end; at += 32) {
    const first = low(at);
    const second = high(at);
    storePair(at, inline.always(sigmoid(first)), inline.always(sigmoid(second)));
  }
}

function applyTanh(to: usize, from: usize, width: usize): void {
  for (const end = from + width; from < end; from += 32, to += 32) {
    const first = low(from);
    const second = high(from);
    storePair(to, inline.always(tanh(first)), inline.always(tanh(second)));
  }
}

export function tanhForward(values: usize, stride: usize, rows: i32, width: usize): void {
  for (; rows > 0; rows--, values += stride) inline.always(applyTanh(values, values, width));
}

/** Turns the gradient of a tanh's outputs into that of its inputs, in place. */
export function tanhBackward(gradient: usize, outputs: usize, bytes: usize): void {
  for (const end = gradient + bytes; gradient < end; gradient += 32, outputs += 32) {
    storePair(gradient, times(low(gradient), tanhSlope(low(outputs))), times(high(gradient), tanhSlope(high(outputs))));
  }
}

export function scale(to: usize, from: usize, factors: usize, bytes: usize): void {
  for (const end = to + bytes; to < end; to += 32, from += 32, factors += 32) {
    storePair(to, times(low(from), low(factors)), times(high(from), high(factors)));
  }
}

/** A unit gets `factor` if its sixteen bits reach `lowestKept`, and otherwise 0. */
export function dropoutFactors(to: usize, bits: usize, units: i32, lowestKept: i32, factor: f32): void {
  for (; units >= 4; units -= 4, to += 16, bits += 8) {
    v128.store(to, v128.and(f32x4.splat(factor), i32x4.ge_s(v128.load16x4_u(bits), i32x4.splat(lowestKept))));
  }
  for (; units > 0; units--, to += 4, bits += 2) store<f32>(to, factor * <f32>(<i32>load<u16>(bits) >= lowestKept));
}

/**
 * One LSTM step. A row of `gates` holds the input, forget, candidate and output sums, each `width` bytes, and is left
 * holding their activations. `cell`, `squashed` (tanh of the cell) and `hidden` are written; they share one stride.
 */
// prettier-ignore
export function lstmForward(
  gates: usize, gatesRow: usize, before: usize, cell: usize, squashed: usize, hidden: usize,
  stride: usize, rows: usize, width: usize,
): void {
  for (let row: usize = 0; row < rows; row++) {
    const input = gates + row * gatesRow, forget = input + width, candidate = forget + width, output = candidate + width;
    const offset = row * stride;
    inline.always(applySigmoid(input, 2 * width));
    inline.always(applyTanh(candidate, candidate, width));
    inline.always(applySigmoid(output, width));
    for (let at: usize = 0; at < width; at += 32) {
      const i = input + at, f = forget + at, g = candidate + at, c = before + offset + at;
      storePair(cell + offset + at,
        fma(low(f), low(c), times(low(i), low(g))), fma(high(f), high(c), times(high(i), high(g))));
    }
    inline.always(applyTanh(squashed + offset, cell + offset, width));
    inline.always(scale(hidden + offset, squashed + offset, output, width));
  }
}

/** Replaces a step's gate activations by the gradients of their sums, and carries `cellGradient` one step back. */
// prettier-ignore
export function lstmBackward(
  gates: usize, gatesRow: usize, before: usize, squashed: usize, hiddenGradient: usize, cellGradient: usize,
  stride: usize, rows: usize, width: usize,
): void {
  for (let row: usize = 0; row < rows; row++) {
    for (let at: usize = 0; at < width; at += 32) {
      const input = gates + row * gatesRow + at, forget = input + width, candidate = forget + width;
      const output = candidate + width, unit = row * stride + at;
      const old = before + unit, tanhAt = squashed + unit, fromAbove = hiddenGradient + unit, carried = cellGradient + unit;

      const i0 = low(input), i1 = high(input), f0 = low(forget), f1 = high(forget);
      const g0 = low(candidate), g1 = high(candidate), o0 = low(output), o1 = high(output);
      const c0 = low(old), c1 = high(old), t0 = low(tanhAt), t1 = high(tanhAt), h0 = low(fromAbove), h1 = high(fromAbove);
      const d0 = fma(times(h0, o0), tanhSlope(t0), low(carried)), d1 = fma(times(h1, o1), tanhSlope(t1), high(carried));

      storePair(candidate, times(times(d0, i0), tanhSlope(g0)), times(times(d1, i1), tanhSlope(g1)));
      storePair(input, times(times(d0, g0), sigmoidSlope(i0)), times(times(d1, g1), sigmoidSlope(i1)));
      storePair(forget, times(times(d0, c0), sigmoidSlope(f0)), times(times(d1, c1), sigmoidSlope(f1)));
      storePair(output, times(times(h0, t0), sigmoidSlope(o0)), times(times(h1, t1), sigmoidSlope(o1)));
      storePair(carried, times(d0, f0), times(d1, f1));
    }
  }
}

/** A GRU's first half: activates the update and reset gates, and writes the reset state for its candidate's product. */
export function gruGates(gates: usize, before: usize, reset: usize, width: usize): void {
  inline.always(applySigmoid(gates, 2 * width));
  inline.always(scale(reset, before, gates + width, width));
}

/** Its second half: blends the old state with the candidate, by the update gate. */
export function gruBlend(gates: usize, before: usize, hidden: usize, width: usize): void {
  const candidate = gates + 2 * width;
  inline.always(applyTanh(candidate, candidate, width));
  for (let at: usize = 0; at < width; at += 16) {
    const fresh = low(candidate + at);
    v128.store(hidden + at, fma(low(gates + at), f32x4.sub(low(before + at), fresh), fresh));
  }
}
