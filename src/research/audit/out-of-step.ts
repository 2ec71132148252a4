// A member whose times are late, by a wrong zone or wrong dates, repeats what the others did some rows before.
import { HOUR } from '../../contract/time';
import type { Rows } from '../../market/ranges';
import { type Foresight, strongest } from './foresight';
import type { Part } from './parts';

/** A true lead fades from one row to the next. No market's correlation at one lag stands this far above that at the lag before. */
const BELIEVABLE_PEAK = 0.06;
const STANDARD_ERRORS = 4;
const [LONGEST_LAG, LONGEST_HOURS] = [30, 24];
const [FEWEST_MOVES, MOST_MOVES] = [100, 1_000_000];

/** Calls back with a member's moves in standard deviations. One that spans rows on which it had no bar takes in their news, and is left out. */
function eachMove({ fills, rowOf }: Part, start: number, take: (row: number, move: number) => void): void {
  const { market, rows, volatility } = fills.path;
  const { close } = market.bars;
  for (let bar = rows.start + 1; bar < rows.end; bar++) {
    const move = (close[bar] / close[bar - 1] - 1) / volatility[bar];
    if (move && rowOf(bar) === rowOf(bar - 1) + 1) take(rowOf(bar) - start, Math.max(-3, Math.min(3, move)));
  }
}

/** Of a member's moves on some rows with the other members' moves so many rows before. */
function correlate(own: Float32Array, all: Float32Array, rows: number[], lag: number) {
  let [sum, scatter, ownSquares, squares] = [0, 0, 0, 0];
  for (let i = 0; i < rows.length; i++) {
    if (rows[i] < lag) continue;
    const move = own[rows[i]];
    const others = all[rows[i] - lag] - own[rows[i] - lag];
    sum += move * others;
    scatter += (move * others) ** 2;
    ownSquares += move * move;
    squares += others * others;
  }
  const size = Math.sqrt(ownSquares * squares) || Infinity;
  return { correlation: sum / size, variance: scatter / size ** 2 };
}

/** For each part, the rows by which it follows the others, if it does. A lag of one row is left to the tests of delay. */
export function lagsBehindOthers(parts: Part[], { start, end }: Rows, interval: number | null): (Foresight | null)[] {
  const [all, own] = [new Float32Array(end - start), new Float32Array(end - start)];
  for (const part of parts) eachMove(part, start, (row, move) => (all[row] += move));
  const zones = Array.from({ length: LONGEST_HOURS }, (_, i) => Math.round(((i + 1) * HOUR) / (interval ?? HOUR)));
  const lags = [...Array(LONGEST_LAG + 1).keys(), ...zones.filter((lag) => lag > LONGEST_LAG)].slice(2);
  return parts.map((part) => {
    const moved: number[] = [];
    own.fill(0);
    eachMove(part, start, (row, move) => ((own[row] = move), moved.push(row)));
    if (moved.length < FEWEST_MOVES) return null;
    const stride = Math.ceil((moved.length * parts.length) / MOST_MOVES);
    const rows = moved.filter((_, i) => i % stride === 0);
    const peaks = lags.map((bars) => {
      const { correlation, variance } = correlate(own, all, rows, bars);
      if (correlation < BELIEVABLE_PEAK) return null;
      const peak = correlation - Math.max(0, correlate(own, all, rows, bars - 1).correlation);
      return { bars, correlation, excess: (peak - BELIEVABLE_PEAK) / Math.sqrt(variance) - STANDARD_ERRORS };
    });
    return strongest(peaks);
  });
}
