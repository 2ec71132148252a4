// What a vendor's adjusted close must be before it is trusted.
import { UserError } from '../../contract/errors';
import { upperMedian } from '../../market/median';
import type { Frame } from '../shared/frame';
import type { QualityReport } from '../shared/quality-report';

/** Beyond what rounding to a few decimals explains. */
const TOLERANCE = 1e-3;

/**
 * A vendor adjusts to the day of each download, so two files need not be on one scale. This puts them on the latest
 * file's, by the bars that they share. The rows are in time order, duplicates still in.
 */
export function joinAdjustedCloses({ time, close, adjustedClose, origin }: Frame, report: QualityReport): void {
  if (!adjustedClose) return;
  const factorAt = (row: number): number => adjustedClose[row] / close[row];
  const scales = new Map<number, number>();
  let [last, scale] = [-1, 1];
  const rows = new Uint32Array(time.length).map((_, row) => row).filter((row) => adjustedClose[row] > 0);

  // Of the rows that share a time, that of the file which began earlier goes first.
  const began = new Map<number, number>();
  const fileOf = (row: number): number => report.fileOf(origin[row]);
  for (const row of rows) if (!began.has(fileOf(row))) began.set(fileOf(row), row);
  rows.sort((a, b) => time[a] - time[b] || (began.get(fileOf(a)) ?? 0) - (began.get(fileOf(b)) ?? 0) || a - b);

  for (const row of rows) {
    const file = fileOf(row);
    if (last >= 0 && !scales.has(file)) {
      const ratio = factorAt(last) / factorAt(row);
      // Within one download the factor only rises, as dividends and splits drop out of it.
      if (time[row] !== time[last] && ratio > 1 + TOLERANCE)
        throw new UserError('adjusted-close-changes-scale', {
          places: [last, row].map((at) => report.placeOf(origin[at], true)),
        });
      scales.set(file, scale * (time[row] === time[last] ? ratio : 1));
    }
    scales.set(file, (scale = scales.get(file) ?? 1));
    last = row;
  }
  if ([...scales.values()].every((each) => Math.abs(each / scale - 1) < 1e-9)) return;
  for (const row of rows) adjustedClose[row] *= (scales.get(fileOf(row)) ?? 1) / scale;
  report.note('adjusted-closes-joined');
}

const LONGEST_RUN_OF_STEPS = 4;

/** Each step of the difference is a dividend or a roll, and becomes a ratio. False if one is as large as the price. */
function restateByRatios(adjusted: Float64Array, close: Float64Array, rows: Uint32Array): boolean {
  const factors = new Float64Array(rows.length).fill(1);
  for (let at = rows.length - 1; at > 0; at--) {
    const [before, row] = [rows[at - 1], rows[at]];
    const step = adjusted[before] - close[before] - (adjusted[row] - close[row]);
    factors[at - 1] = factors[at] * (Math.abs(step) < 1e-9 * close[row] ? 1 : 1 + step / close[before]);
  }
  if (!factors.every((factor) => factor > 0)) return false;
  rows.forEach((row, at) => (adjusted[row] = close[row] * factors[at]));
  return true;
}

/**
 * An adjusted close must be the close times a factor that seldom changes. Some vendors subtract dividends or rolls
 * instead, which makes every earlier return larger, and without bound as the result nears zero.
 */
export function checkAdjustedClose({ close, adjustedClose: adjusted, origin }: Frame, report: QualityReport): void {
  if (!adjusted) return;
  const rows = new Uint32Array(close.length)
    .map((_, row) => row)
    .filter((row) => Boolean(adjusted[row]) && close[row] > 0);
  const [gains, distances]: number[][] = [[], []];
  let [parallel, run, longestRun, worst] = [0, 0, 0, -1];
  for (let at = 1; at < rows.length; at++) {
    const [before, row] = [rows[at - 1], rows[at]];
    const [move, adjustedMove] = [close[row] - close[before], adjusted[row] - adjusted[before]];
    if (move === 0 || adjusted[before] === close[before]) continue;
    run = Math.abs(adjustedMove - move) < 1e-6 * close[row] ? 0 : run + 1;
    if (run === 0) parallel++;
    longestRun = Math.max(longestRun, run);
    gains.push(adjustedMove / adjusted[before] / (move / close[before]));
    distances.push(Math.abs(adjusted[before] / close[before] - 1));
    if (worst < 0 || distances[distances.length - 1] > Math.abs(adjusted[worst] / close[worst] - 1)) worst = before;
  }
  const negative = rows.find((row) => adjusted[row] < 0);
  if (gains.length < 5 && negative === undefined) return;
  // Within 2% of the close, rounding hides which way it was made, and it hardly matters.
  const isSubtracted =
    parallel >= 0.8 * gains.length && longestRun <= LONGEST_RUN_OF_STEPS && upperMedian(distances) > 0.02;
  if (isSubtracted && restateByRatios(adjusted, close, rows)) return report.note('adjusted-close-by-subtraction');
  if (negative === undefined && Math.abs(upperMedian(gains) - 1) < 0.1) return;
  const row = negative ?? worst;
  throw new UserError('adjusted-close-unsound', {
    place: report.placeOf(origin[row], true),
    close: close[row],
    adjusted: adjusted[row],
  });
}
