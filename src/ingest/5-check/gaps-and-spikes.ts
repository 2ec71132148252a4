// What a trader should know of bars that are sound in form: gaps and spikes.
import { DAY } from '../../contract/time';
import { reachesZero } from '../../market/below-zero';
import { upperMedian } from '../../market/median';
import type { Frame } from '../shared/frame';
import type { QualityReport } from '../shared/quality-report';

export function noteGaps({ time, origin }: Frame, interval: number, report: QualityReport, neverShuts = false): void {
  // A long weekend is no gap in daily bars.
  const allowed = interval < DAY || neverShuts ? 1.5 * interval : Math.max(4.5 * DAY, 1.5 * interval);
  const step = (row: number): number => time[row] - time[row - 1];
  let [count, longest] = [0, [] as number[]];
  for (let row = 1; row < time.length; row++) {
    if (step(row) <= allowed) continue;
    if (++count <= 3 || step(row) > step(longest[2]))
      longest = [...longest, row].sort((a, b) => step(b) - step(a)).slice(0, 3);
  }
  if (count === 0) return;
  const gaps = longest.map((row) => ({
    length: step(row) - interval,
    before: time[row],
    place: report.placeOf(origin[row]),
  }));
  report.note('gaps-found', { count, intraday: interval < DAY, longest: gaps });
}

/** At most so many rows, evenly spread, each with a row on both sides. */
function sampleRows(length: number, most: number): number[] {
  const stride = Math.ceil(length / most);
  return Array.from({ length: Math.max(0, Math.floor((length - 2) / stride)) }, (_, index) => 1 + index * stride);
}

export function noteSpikes({ high, low, close, origin }: Frame, report: QualityReport): void {
  // Near zero, any move is a large part of the price.
  if (reachesZero({ low })) return;
  const moves = sampleRows(close.length, 5000).map((row) => Math.abs(close[row] / close[row - 1] - 1));
  const limit = 1 + Math.max(0.02, 25 * upperMedian(moves.filter(Boolean)));
  for (let row = 1; row + 1 < close.length; row++) {
    const isAbove = high[row] > limit * close[row - 1] && high[row] > limit * close[row + 1];
    const isBelow = low[row] * limit < close[row - 1] && low[row] * limit < close[row + 1];
    if (isAbove || isBelow) report.add('spike', origin[row]);
  }
}
