// Look-ahead that is too faint to prove in any one member of a basket, and plain in all of them together.
import type { Rows } from '../../market/ranges';
import { normalQuantile } from '../statistics';
import { addCall, type Calls, type Foresight, noCalls, type PricePath, strongest, thinned } from './foresight';
import type { Part } from './parts';

/**
 * The highest believable correlation of a series' changes with the whole move over some bars, and with the move of one later bar.
 * An honest forecast of a month cannot tell its twelfth day from its thirteenth; a series that is shifted by twelve bars can.
 */
const BELIEF = { horizon: 0.15, laterBar: 0.03 };
const [LONGEST_SHIFT, LONGEST_HORIZON] = [260, 70];
const MOST_CALLS = 100_000;
/** Members move together, so errors are measured over blocks of time. */
const [FEWEST_BLOCKS, MOST_BLOCKS] = [20, 2000];
/** The chance that a series with no foresight is found to have some. */
const FALSE_ALARMS = 0.005;

/** The larger changes of a member's series in its range, each at the first price that it could be traded at. */
function callsOf(values: ArrayLike<number>, { start, end }: Rows, delay: number): Calls {
  const changes = new Float64Array(end - start);
  let [squares, count] = [0, 0];
  for (let bar = start, last = NaN; bar < end; bar++) {
    if (!Number.isFinite(values[bar])) continue;
    const change = (changes[bar - start] = values[bar] - last || 0);
    squares += change * change;
    count += Number(change !== 0);
    last = values[bar];
  }
  const [calls, least] = [noCalls(), Math.sqrt(squares / count) / 3];
  changes.forEach((change, i) => Math.abs(change) >= least && addCall(calls, start + i + delay, change));
  return calls;
}

/** A member's calls, and the row of the record that each was made at. */
interface Called {
  path: PricePath;
  bars: Int32Array;
  directions: Int8Array;
  rows: Int32Array;
}

/** Adds to `gains` and `counts`, by blocks of rows, and returns the sum of the squared gains. */
function addGains(
  called: Called,
  skip: number,
  ahead: number,
  length: number,
  gains: Float64Array,
  counts: Int32Array,
) {
  const { path, bars, directions, rows } = called;
  const { logs, volatility } = path;
  const root = Math.sqrt(ahead - skip);
  let squares = 0;
  for (let i = 0; i < bars.length && bars[i] + ahead < logs.length; i++) {
    const from = bars[i] + skip;
    const whole = (logs[bars[i] + ahead] - logs[from]) / (volatility[from] * root);
    const gain = directions[i] * (whole > 3 ? 3 : whole < -3 ? -3 : whole);
    const block = (rows[i] / length) | 0;
    gains[block] += gain;
    counts[block]++;
    squares += gain * gain;
  }
  return squares;
}

/** Correlates every member's calls with its move from `skip` bars after each to `bars` after it. */
function correlate(members: Called[], { start, end }: Rows, skip: number, bars: number) {
  const length = Math.max(2 * (bars - skip), Math.ceil((end - start) / MOST_BLOCKS));
  const blocks = Math.ceil((end - start) / length);
  const [gains, counts] = [new Float64Array(blocks), new Int32Array(blocks)];
  let [sum, count, squares, used, scatter] = [0, 0, 0, 0, 0];
  for (const called of members) squares += addGains(called, skip, bars, length, gains, counts);
  for (let block = 0; block < blocks; block++) {
    sum += gains[block];
    count += counts[block];
    used += Number(counts[block] > 0);
  }
  if (squares === 0 || used < FEWEST_BLOCKS) return null;
  for (let block = 0; block < blocks; block++) scatter += (gains[block] - (counts[block] * sum) / count) ** 2;
  const size = Math.sqrt(count * squares);
  return { correlation: sum / size, standardError: Math.sqrt(Math.max(scatter, squares)) / size };
}

/**
 * How far ahead a series sees, if its changes in all members together call later moves beyond belief.
 * @param seriesOf a member's values, at its own bars
 * @param delay the bars from a value to the price that it is first traded at
 * @param searches how many series are tried, since one of many will look good by chance
 */
export function pooledForesight(
  parts: Part[],
  rows: Rows,
  seriesOf: (part: Part) => ArrayLike<number>,
  { delay, searches, eitherWay }: { delay: number; searches: number; eitherWay: boolean },
): Foresight | null {
  const most = MOST_CALLS / parts.length;
  const members = parts.map((part): Called => {
    const { path } = part.fills;
    const all = callsOf(seriesOf(part), path.rows, delay);
    const calls = thinned(all, Math.ceil(all.rows.length / most));
    const [bars, directions] = [Int32Array.from(calls.rows), Int8Array.from(calls.directions)];
    return { path, bars, directions, rows: bars.map((bar) => part.rowOf(bar - delay) - rows.start) };
  });
  const horizons = [...new Set(parts.flatMap(({ fills }) => fills.path.horizons))];
  const looks = [
    ...horizons.filter((bars) => bars <= LONGEST_HORIZON).map((bars) => ({ skip: 0, bars, belief: BELIEF.horizon })),
    ...Array.from({ length: LONGEST_SHIFT }, (_, i) => ({ skip: i + 1, bars: i + 2, belief: BELIEF.laterBar })),
  ];
  const hurdle = normalQuantile(1 - FALSE_ALARMS / (searches * looks.length));
  const all = looks.map(({ skip, bars, belief }) => {
    const found = correlate(members, rows, skip, bars);
    if (!found) return null;
    const { correlation, standardError } = found;
    const strength = eitherWay ? Math.abs(correlation) : correlation;
    return { bars, correlation, excess: (strength - belief) / standardError - hurdle };
  });
  return strongest(all);
}
