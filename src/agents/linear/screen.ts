// Scores every term of a dictionary against a target, in one pass over the bars.
import type { FeatureTable } from '../../features/table';
import type { Rows } from '../../market/ranges';
import type { Candidate, Dictionary } from './dictionary';
import { sumProducts } from './products';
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

/** For each term, the sum over bars of its value times the target. */
export function scoresOf(dictionary: Dictionary, { data, width }: FeatureTable, target: Float32Array, rows: Rows) {
  const [singles, signals, gates] = [dictionary.singles, dictionary.signals, dictionary.gates].map(compiled);
  const sideOf = (ramps: Ramps) => ({
    width: ramps.count,
    write: (bar: number, out: Float32Array, at: number) => ramps.write(data, bar * width, out, at),
  });
  const alone = { width: 1, write: (bar: number, out: Float32Array, at: number) => void (out[at] = target[bar]) };
  const timesSignals = {
    width: signals.count,
    write(bar: number, out: Float32Array, at: number): void {
      signals.write(data, bar * width, out, at);
      for (let i = at, end = at + signals.count; i < end; i++) out[i] *= target[bar];
    },
  };
  const sums = [...sumProducts(rows, alone, sideOf(singles)), ...sumProducts(rows, timesSignals, sideOf(gates))];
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
