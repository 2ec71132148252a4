// The policy's step as affine maps, ReLUs and products, which ONNX and TF.js both have.
import type { Learned } from '../agent';
import { type TraderDesign, unpack } from './policy';
import { SIZES } from './rewards';
import { OPEN_GATE, type Ramp } from './terms';

/** One output of an affine map: a constant, and weights by the index of the inputs laid side by side. */
export interface Sum {
  constant?: number;
  weights: [input: number, weight: number][];
}

/** What a format must supply. A value knows its width. */
export interface Layers<Value> {
  affine(inputs: Value[], outputs: Sum[]): Value;
  relu(input: Value): Value;
  times(left: Value, right: Value): Value;
}

/** An affine map as a matrix, a row for each input, and a bias. */
export function matrixOf(width: number, outputs: Sum[]): { kernel: Float32Array; bias: Float32Array } {
  const kernel = new Float32Array(width * outputs.length);
  outputs.forEach(({ weights }, output) => {
    for (const [input, weight] of weights) kernel[input * outputs.length + output] += weight;
  });
  return { kernel, bias: Float32Array.from(outputs, ({ constant = 0 }) => constant) };
}

const sum = (weights: number[], constant = 0, first = 0): Sum => ({
  constant,
  weights: weights.map((weight, i) => [first + i, weight]),
});

/**
 * @param bar a bar's scaled features, and then the position held into it
 * @param values the LSTM's, of short, flat and long
 */
export function addTrader<Value>(
  { affine, relu, times }: Layers<Value>,
  member: Learned<TraderDesign>,
  bar: Value,
  features: number,
  values: Value | null,
): { wanted: Value; probabilities: Value; value: Value } {
  const { terms, termWeights, sizing, bias, ofLean, band, boldness } = unpack(member);
  /** Each ramp is four ReLUs. */
  const ramps = (list: Ramp[]): Value => {
    const knees = list.flatMap(({ inputs, weights, from, to }) =>
      [1, -1].flatMap((side) =>
        [from, to].map((knee): Sum => ({
          constant: -knee,
          weights: inputs.map((input, i) => [input, side * weights[i]]),
        })),
      ),
    );
    const joined = list.map(({ mirror, offset }, i) => sum([1, -1, mirror, -mirror], -offset, 4 * i));
    return affine([relu(affine([bar], knees))], joined);
  };
  // The bias is a term too, so that there is always one.
  const all = [...terms, { signal: OPEN_GATE, gate: OPEN_GATE }];
  const products = times(ramps(all.map(({ signal }) => signal)), ramps(all.map(({ gate }) => gate)));
  const lean = values ? [-ofLean / 2, 0, ofLean / 2] : [];
  const forecast = affine([products, ...(values ? [values] : [])], [sum([...Array.from(termWeights), bias, ...lean])]);

  const beyond = relu(
    affine(
      [bar],
      SIZES.map((limit) => sum([sizing.slope], 1 - limit, sizing.input)),
    ),
  );
  const scale = affine(
    [beyond],
    [0, 1].map(() => sum([boldness, -boldness], boldness * SIZES[0])),
  );
  const edges = times(scale, affine([forecast], [sum([1], -band), sum([1], band)]));
  const held = affine([bar], [sum([1], 0, features)]);
  const moves = relu(affine([held, edges], [sum([-1, 1, 0]), sum([1, 0, -1])]));
  // How far the position would be past 0 and past 1, on each side.
  const past = relu(
    affine(
      [held, moves],
      [-1, 1].flatMap((side) => [0, -1].map((limit) => sum([side, side, -side], limit))),
    ),
  );
  const probabilities = affine([past], [sum([1, -1]), sum([-1, 1, -1, 1], 1), sum([0, 0, 1, -1])]);
  const wanted = affine([past], [sum([-1, 1, 1, -1])]);
  return { wanted, probabilities, value: times(wanted, forecast) };
}
