// The linear path: a weighted sum of terms, each the product of two ramps of the inputs.
import { z } from 'zod';

const input = z.int().min(0);

/**
 * With z = weights . inputs, and clip(z) the part of z between `from` and `to`: clip(z) + mirror x clip(-z) - offset.
 * So one form gives an input itself, its sign, its tails, its size, a threshold, and a time of day.
 */
export const ramp = z.object({
  inputs: z.tuple([input, input]),
  weights: z.tuple([z.number(), z.number()]),
  from: z.number(),
  to: z.number(),
  mirror: z.literal([-1, 0, 1]),
  offset: z.number(),
});
export type Ramp = z.infer<typeof ramp>;

export const MOST_TERMS = 512;
export const term = z.object({ signal: ramp, gate: ramp });
export type Term = z.infer<typeof term>;

export const rampOf = (input: number, from: number, to: number, mirror: Ramp['mirror'], weight = 1): Ramp => ({
  inputs: [input, input],
  weights: [weight, 0],
  from,
  to,
  mirror,
  offset: 0,
});

/** Always 1. */
export const OPEN_GATE = rampOf(0, -1, 0, 0, 0);
/** A standardised input as it is. */
export const plain = (input: number): Ramp => rampOf(input, 0, 6, -1);

/** Ramps laid out for a quick pass over a bar's inputs. */
export class Ramps {
  readonly count: number;
  private readonly inputs: Int32Array;
  private readonly numbers: Float64Array;

  constructor(ramps: Ramp[]) {
    this.count = ramps.length;
    this.inputs = Int32Array.from(ramps.flatMap(({ inputs }) => inputs));
    this.numbers = Float64Array.from(
      ramps.flatMap(({ weights, from, to, mirror, offset }) => [...weights, from, to, mirror, offset]),
    );
  }

  write(data: Float32Array, row: number, out: Float32Array, at: number): void {
    const { inputs, numbers, count } = this;
    for (let i = 0, n = 0; i < count; i++, n += 6) {
      const z = numbers[n] * data[row + inputs[2 * i]] + numbers[n + 1] * data[row + inputs[2 * i + 1]];
      const from = numbers[n + 2];
      const to = numbers[n + 3];
      // By absolute values, since a branch on noise is mispredicted half of the time.
      const own = Math.abs(z - from) - Math.abs(z - to) + to - from;
      const mirrored = Math.abs(z + from) - Math.abs(z + to) + to - from;
      out[at + i] = (own + numbers[n + 4] * mirrored) / 2 - numbers[n + 5];
    }
  }
}

/** Terms laid out likewise. A ramp that several share is worked out once. */
export class Terms {
  readonly count: number;
  private readonly ramps: Ramps;
  private readonly values: Float32Array;
  private readonly signals: Int32Array;
  private readonly gates: Int32Array;

  constructor(terms: Term[]) {
    const places = new Map<string, number>();
    const ramps: Ramp[] = [];
    const placeOf = (ramp: Ramp): number => {
      const key = JSON.stringify(ramp);
      if (!places.has(key)) places.set(key, ramps.push(ramp) - 1);
      return places.get(key) as number;
    };
    this.count = terms.length;
    this.signals = Int32Array.from(terms, ({ signal }) => placeOf(signal));
    this.gates = Int32Array.from(terms, ({ gate }) => placeOf(gate));
    this.ramps = new Ramps(ramps);
    this.values = new Float32Array(ramps.length);
  }

  /** @param row where the bar's inputs begin in `data` */
  write(data: Float32Array, row: number, out: Float32Array, at: number): void {
    const { values, signals, gates, count } = this;
    this.ramps.write(data, row, values, 0);
    for (let i = 0; i < count; i++) out[at + i] = values[signals[i]] * values[gates[i]];
  }

  sum(data: Float32Array, row: number, weights: ArrayLike<number>): number {
    const { values, signals, gates, count } = this;
    this.ramps.write(data, row, values, 0);
    let sum = 0;
    for (let i = 0; i < count; i++) sum += weights[i] * values[signals[i]] * values[gates[i]];
    return sum;
  }
}
