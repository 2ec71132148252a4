// Whether two sets of bars can be of one instrument, judged by their prices alone.
import { message, type Message } from '../../contract/messages';
import type { Bars } from '../../market/bars';
import { firstRowFrom } from '../../market/ranges';
import { liftFor } from '../../market/below-zero';
import { upperMedian } from '../../market/median';
import { stepsOf } from '../shared/statistics';

type Prices = Pick<Bars, 'time' | 'open' | 'close'>;

/** Both at one level above zero, so that their moves can be compared as returns. */
function comparable(...both: [Prices, Prices]): Prices[] {
  const lift = liftFor(...both.flatMap(({ open, close }) => [open, close]));
  return lift ? both.map(({ time, open, close }) => ({ time, open: lift(open), close: lift(close) })) : both;
}

/** The mean absolute log return of the bars from `start` up to `end`, less the largest 2%, which may be splits. */
function meanMove({ close }: Prices, start: number, end: number): number {
  const prices = close.subarray(Math.max(0, start - 1), end);
  const moves = prices.subarray(1).map((price, row) => Math.abs(Math.log(price / prices[row])));
  const usual = moves.sort().subarray(0, Math.floor(0.98 * moves.length));
  return usual.reduce((sum, move) => sum + move, 0) / usual.length;
}

/** Where one set of bars hands over to the other: a row of each. */
export interface Seam {
  old: number;
  fresh: number;
}

const NEARBY = 500;
/** For a normal distribution. */
const DEVIATIONS_PER_MEAN_MOVE = 1.3;
/** Spread evenly over a longer history. */
const MOST_STRETCHES = 400;

/** The largest log move over a seam that passes unasked. It grows with the time between, but never to a 2:1 split. */
function largestMove(old: Prices, fresh: Prices, seam: Seam, interval: number | null): number {
  const [bars, row] = old.time.length >= Math.min(NEARBY, fresh.time.length) ? [old, seam.old] : [fresh, seam.fresh];
  const { time } = bars;
  if (time.length < 20) return 0.25;
  const deviation = DEVIATIONS_PER_MEAN_MOVE * meanMove(bars, row - NEARBY, row + NEARBY);
  const step = interval ?? (time[time.length - 1] - time[0]) / time.length;
  const steps = Math.abs(fresh.time[seam.fresh] - old.time[seam.old]) / Math.max(1, step);
  return Math.min(0.6, Math.max(0.03, 8 * deviation, 4 * deviation * Math.sqrt(steps)));
}

function levelDoubt(old: Prices, fresh: Prices, seams: Seam[], interval: number | null): Message | undefined {
  const [tried, lifted] = [seams.slice(0, 20), comparable(old, fresh)];
  const doubts = tried.flatMap((seam) => {
    const [oldTime, freshTime] = [old.time[seam.old], fresh.time[seam.fresh]];
    const atSeam = ([old, fresh]: Prices[]): number[] =>
      oldTime > freshTime
        ? [old.open[seam.old], fresh.close[seam.fresh]]
        : [old.close[seam.old], fresh.open[seam.fresh]];
    const [[oldPrice, freshPrice], [from, to]] = [atSeam([old, fresh]), atSeam(lifted)];
    if (Math.abs(Math.log(to / from)) <= largestMove(lifted[0], lifted[1], seam, interval)) return [];
    return message('other-price-level', {
      old: { time: oldTime, price: oldPrice },
      added: { time: freshTime, price: freshPrice },
    });
  });
  return 2 * doubts.length >= tried.length ? doubts[0] : undefined;
}

/** Volatility comes and goes, so the new bars are held against the calmest and wildest stretches of the old. */
function volatilityDoubt(old: Prices, fresh: Prices): Message | undefined {
  const length = Math.min(fresh.time.length, old.time.length, NEARBY);
  if (length < 50) return undefined;
  const extremes = (bars: Prices): number[] => {
    const count = Math.floor(bars.time.length / length);
    const stride = length * Math.ceil(count / MOST_STRETCHES);
    const moves: number[] = [];
    for (let end = bars.time.length; end >= length; end -= stride) moves.push(meanMove(bars, end - length, end));
    return [Math.min(...moves), Math.max(...moves)];
  };
  const [[oldLeast, oldMost], [least, most]] = comparable(old, fresh).map(extremes);
  if (oldMost > 0 && least > 3 * oldMost)
    return message('other-volatility', { wilder: 'added', ratio: least / oldMost });
  if (most > 0 && oldLeast > 3 * most) return message('other-volatility', { wilder: 'old', ratio: oldLeast / most });
  return undefined;
}

/** Why bars that share no settled bar are unlikely to be one series, if they are. */
export const seriesDoubt = (old: Prices, fresh: Prices, seams: Seam[], interval: number | null): Message | undefined =>
  levelDoubt(old, fresh, seams, interval) ?? volatilityDoubt(old, fresh);

export function symbolDoubt(old?: string, fresh?: string): Message | undefined {
  const bare = (symbol: string): string => symbol.toUpperCase().replace(/[^\p{L}\p{N}]/gu, '');
  return old && fresh && bare(old) !== bare(fresh) ? message('other-symbol', { old, added: fresh }) : undefined;
}

export const overlap = (old: Prices, fresh: Prices) => ({
  from: Math.max(old.time[0], fresh.time[0]),
  to: Math.min(old.time[old.time.length - 1], fresh.time[fresh.time.length - 1]),
});

const SAMPLES = 60;

/** Whether a download is of the same instrument, though it be on another clock or interval, or restated after a split. */
export function isSameSeries(old: Prices, fresh: Prices, interval: number | null): boolean {
  const { from, to } = overlap(old, fresh);
  if (from >= to) {
    const [oldLast, freshLast] = [old.time.length - 1, fresh.time.length - 1];
    const seam = fresh.time[0] >= old.time[oldLast] ? { old: oldLast, fresh: 0 } : { old: 0, fresh: freshLast };
    return !levelDoubt(old, fresh, [seam], interval);
  }
  const pathOf = ({ time, close }: Prices): number[] =>
    Array.from({ length: SAMPLES }, (_, index) => {
      const row = firstRowFrom(time, from + ((to - from) * index) / SAMPLES);
      return Math.log(close[row]);
    });
  const [oldPath, path] = comparable(old, fresh).map(pathOf);
  const gaps = path.map((price, index) => price - oldPath[index]);
  const sizes = (values: number[]): number[] => values.map(Math.abs);
  const changes = (values: number[]): number[] => sizes(stepsOf(values));
  const misses = changes(gaps);
  const fractions = changes(oldPath).flatMap((move, index) => (move > 0 ? misses[index] / move : []));
  const movesAlike = fractions.length >= 5 && upperMedian(fractions) < 0.4;
  return movesAlike || upperMedian(sizes(gaps)) < 0.02;
}
