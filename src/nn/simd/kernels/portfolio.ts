// The pooled trader, on eight members of a basket at once. A bar's cell is a run of vector pairs, with a lane for each member:
// its rate of smoothing (0 where it has no bar), earnings, carry, the cost of a fill, and then its inputs.
// Reading the cells takes most of the time, so inputs are 16-bit integers, two to a lane. `inputs` counts such twos.
import { high, low, storePair, tanh, tanhSlope } from './activations';
import { fma, times } from './vector';

const PAIR: usize = 32;
const RATE: usize = 0;
const EARNED: usize = PAIR;
const CARRY: usize = 2 * PAIR;
const COST: usize = 3 * PAIR;
const INPUTS: usize = 4 * PAIR;
/** What the forward pass keeps of a bar for the backward one: the tanh, and the smoothed position. */
const KEPT: usize = 2 * PAIR;

/** `value`, negated where `by` is under 0. */
function signed(value: v128, by: v128): v128 {
  return v128.xor(value, v128.xor(by, f32x4.abs(by)));
}

/** The two inputs of each lane, times 2^16. The second takes the first for its fraction, which is under one step. */
function first(packed: v128): v128 {
  return f32x4.convert_i32x4_s(i32x4.shl(packed, 16));
}

function second(packed: v128): v128 {
  return f32x4.convert_i32x4_s(packed);
}

function reward(position: v128, before: v128, earned: v128, carry: v128, cost: v128): v128 {
  const paid = fma(f32x4.abs(position), carry, times(f32x4.abs(f32x4.sub(position, before)), cost));
  return f32x4.sub(times(position, earned), paid);
}

/**
 * Trades some bars from flat, and adds each bar's rewards to its pair in `rewards`.
 * @param theta the bias, and then a weight for each input
 * @param kept has a bar of zeros before it
 */
// prettier-ignore
export function portfolioForward(
  cells: usize, bars: i32, inputs: usize, theta: usize, least: f32, kept: usize, rewards: usize,
): void {
  const floor = f32x4.splat(least);
  let old0 = low(kept - PAIR), old1 = high(kept - PAIR);
  for (; bars > 0; bars--, cells += INPUTS + inputs * PAIR, kept += KEPT, rewards += PAIR) {
    let sum0 = v128.load32_splat(theta), sum1 = sum0;
    for (let i: usize = 0; i < inputs; i++) {
      const one = v128.load32_splat(theta + 8 * i, 4), other = v128.load32_splat(theta + 8 * i, 8);
      const at = cells + INPUTS + i * PAIR, packed0 = low(at), packed1 = high(at);
      sum0 = f32x4.add(sum0, fma(one, first(packed0), times(other, second(packed0))));
      sum1 = f32x4.add(sum1, fma(one, first(packed1), times(other, second(packed1))));
    }
    const aim0 = inline.always(tanh(sum0)), aim1 = inline.always(tanh(sum1));
    storePair(kept, aim0, aim1);
    const new0 = fma(low(cells + RATE), f32x4.sub(aim0, old0), old0), new1 = fma(high(cells + RATE), f32x4.sub(aim1, old1), old1);
    storePair(kept + PAIR, new0, new1);
    storePair(rewards,
      f32x4.add(low(rewards), inline.always(reward(f32x4.pmax(new0, floor), f32x4.pmax(old0, floor), low(cells + EARNED), low(cells + CARRY), low(cells + COST)))),
      f32x4.add(high(rewards), inline.always(reward(f32x4.pmax(new1, floor), f32x4.pmax(old1, floor), high(cells + EARNED), high(cells + CARRY), high(cells + COST)))));
    old0 = new0;
    old1 = new1;
  }
}

/**
 * Goes back through the bars of a forward pass, and adds to `gradient`, which has a pair for each weight.
 * @param pulls the objective's slope in each bar's reward
 */
// prettier-ignore
export function portfolioBackward(
  cells: usize, bars: usize, inputs: usize, least: f32, kept: usize, pulls: usize, gradient: usize,
): void {
  const floor = f32x4.splat(least);
  let carried0 = f32x4.splat(0), carried1 = carried0, later0 = carried0, later1 = carried0;
  while (bars-- > 0) {
    const cell = cells + bars * (INPUTS + inputs * PAIR), own = kept + bars * KEPT, pull = v128.load32_splat(pulls + 4 * bars);
    const new0 = low(own + PAIR), new1 = high(own + PAIR);
    const paid0 = times(pull, signed(low(cell + COST), f32x4.sub(f32x4.pmax(new0, floor), f32x4.pmax(low(own - PAIR), floor))));
    const paid1 = times(pull, signed(high(cell + COST), f32x4.sub(f32x4.pmax(new1, floor), f32x4.pmax(high(own - PAIR), floor))));
    const slope0 = fma(pull, f32x4.sub(low(cell + EARNED), signed(low(cell + CARRY), new0)), f32x4.sub(later0, paid0));
    const slope1 = fma(pull, f32x4.sub(high(cell + EARNED), signed(high(cell + CARRY), new1)), f32x4.sub(later1, paid1));
    later0 = paid0;
    later1 = paid1;
    const total0 = f32x4.add(carried0, v128.and(slope0, f32x4.gt(new0, floor)));
    const total1 = f32x4.add(carried1, v128.and(slope1, f32x4.gt(new1, floor)));
    const taken0 = times(total0, low(cell + RATE)), taken1 = times(total1, high(cell + RATE));
    carried0 = f32x4.sub(total0, taken0);
    carried1 = f32x4.sub(total1, taken1);
    const step0 = times(taken0, tanhSlope(low(own))), step1 = times(taken1, tanhSlope(high(own)));
    storePair(gradient, f32x4.add(low(gradient), step0), f32x4.add(high(gradient), step1));
    for (let i: usize = 0; i < inputs; i++) {
      const at = cell + INPUTS + i * PAIR, packed0 = low(at), packed1 = high(at);
      const one = gradient + PAIR + 2 * i * PAIR, other = one + PAIR;
      storePair(one, fma(step0, first(packed0), low(one)), fma(step1, first(packed1), high(one)));
      storePair(other, fma(step0, second(packed0), low(other)), fma(step1, second(packed1), high(other)));
    }
  }
}
