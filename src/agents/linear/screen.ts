// Scores every term of a dictionary against a target, in one pass over the bars.
import type { FeatureTable } from '../../features/table';
import type { Rows } from '../../market/ranges';
import type { Candidate, Dictionary } from './dictionary';
import { barByBar, BLOCK, type Side, sumProducts } from './products';
import { OPEN_GATE, Ramps, type Term } from './terms';

export type Entry = Term & { prior: number };

/** The singles, and then each signal with each gate. Whatever is given by term is in this order. */
export const entriesOf = ({ singles, signals, gates }: Dictionary): Entry[] => [
  ...singles.map(({ ramp, prior }) => ({ signal: ramp, gate: OPEN_GATE, prior })),
  ...signals.flatMap((signal) =>
    gates.map((gate) => ({ signal: signal.ramp, gate: gate.ramp, prior: signal.prior * gate.prior })),
  ),
];

const compiled = (candidates: Candidate[]): Ramps => new Ramps(candidates.map(({ ramp }) => ramp));

/** These ramps at each bar, each times the bar's target if one is given. */
function rampsSide(candidates: Candidate[], { data, width }: FeatureTable, target?: Float32Array): Side {
  const fours = Math.ceil(candidates.length / 4);
  const writerIn: Side['writerIn'] = (arena) => {
    const [packed, inputs, factors] = [32 * fours, BLOCK * width, BLOCK].map((length) => arena.floats(length));
    const places = new Uint32Array(packed.buffer, packed.byteOffset, packed.length);
    candidates.forEach(({ ramp: { inputs, weights, from, to, mirror, offset } }, index) => {
      const at = 32 * (index >> 2) + (index & 3);
      inputs.forEach((input, field) => (places[at + 4 * field] = 4 * input));
      [...weights, from, to, mirror, offset].forEach((value, field) => (packed[at + 4 * (2 + field)] = value));
    });
    factors.fill(1);
    return (first, bars, block) => {
      inputs.set(data.subarray(first * width, (first + bars) * width));
      if (target) factors.set(target.subarray(first, first + bars));
      // prettier-ignore
      arena.kernels.writeRamps(block.at(0), block.rowBytes, inputs.byteOffset, 4 * width, bars, packed.byteOffset, fours, factors.byteOffset);
    };
  };
  return { width: candidates.length, writerIn };
}

/** For each term, the sum over bars of its value times the target. */
export function scoresOf(
  { singles, signals, gates }: Dictionary,
  features: FeatureTable,
  target: Float32Array,
  rows: Rows,
) {
  const alone = barByBar(1, (bar, out, at) => void (out[at] = target[bar]));
  const sums = [
    ...sumProducts(rows, alone, rampsSide(singles, features)),
    ...sumProducts(rows, rampsSide(signals, features, target), rampsSide(gates, features)),
  ];
  return Float64Array.from(sums.flatMap((row) => [...row]));
}

/** Roughly, each term's variance: a signal and its gate are taken to be independent. */
export function variancesOf(dictionary: Dictionary, { data, width }: FeatureTable, bars: number): number[] {
  const [singles, signals, gates] = [dictionary.singles, dictionary.signals, dictionary.gates].map((candidates) => {
    const [ramps, values] = [compiled(candidates), new Float32Array(candidates.length)];
    const [means, squares] = [0, 1].map(() => new Float64Array(candidates.length));
    for (let bar = 0; bar < bars; bar++) {
      ramps.write(data, bar * width, values, 0);
      for (let i = 0; i < values.length; i++) {
        means[i] += values[i] / bars;
        squares[i] += values[i] ** 2 / bars;
      }
    }
    return { means, squares: [...squares] };
  });
  return [
    ...singles.squares.map((square, i) => square - singles.means[i] ** 2),
    ...signals.squares.flatMap((signal) => gates.squares.map((gate) => signal * gate)),
  ];
}
