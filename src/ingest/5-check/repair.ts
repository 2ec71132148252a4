// Makes rows into sound bars, counting each repair.
import { UserError } from '../../contract/errors';
import { formatTime, HOUR, MINUTE } from '../../contract/time';
import { columnsOf, EXTRA, type Frame, keepRows } from '../shared/frame';
import type { QualityReport } from '../shared/quality-report';

export function repairRanges({ open, high, low, close, origin }: Frame, report: QualityReport): void {
  let first: number | undefined;
  let wild = 0;
  for (let row = 0; row < close.length; row++) {
    const top = high[row];
    const bottom = low[row];
    if (bottom > 0 && top > 5 * bottom && wild++ === 0) first ??= origin[row];
    if (top >= open[row] && top >= close[row] && bottom <= open[row] && bottom <= close[row]) continue;
    report.add(top < bottom ? 'highUnderLow' : 'outsideRange', origin[row]);
    first ??= origin[row];
    high[row] = Math.max(top, bottom, open[row], close[row]);
    low[row] = Math.min(top, bottom, open[row], close[row]);
  }
  const unsound = wild + report.count('highUnderLow') + report.count('outsideRange');
  if (first !== undefined && unsound > Math.max(3, close.length / 3))
    throw new UserError('unsound-bars', { place: report.placeOf(first, true), count: unsound, rows: close.length });
}

export function repairAdjustedClose({ adjustedClose, close, origin }: Frame, report?: QualityReport): void {
  if (!adjustedClose) return;
  const first = adjustedClose.findIndex((price) => price > 0);
  let factor = adjustedClose[first] / close[first];
  for (let row = 0; row < close.length; row++) {
    if (adjustedClose[row] > 0) factor = adjustedClose[row] / close[row];
    else {
      adjustedClose[row] = factor * close[row];
      report?.add('missingAdjustment', origin[row]);
    }
  }
}

export function dropEmptyColumns(frame: Frame, report: QualityReport): Frame {
  const isEmpty = (name: string, column: Float64Array): boolean => {
    if (name.startsWith(EXTRA)) return column.every(Number.isNaN);
    return name === 'volume'
      ? !column.some((value) => value >= 0)
      : name === 'adjustedClose' && !column.some((value) => value > 0);
  };
  const empty = columnsOf(frame).flatMap(([name, column]) => (isEmpty(name, column) ? [name] : []));
  if (empty.length > 0) report.note('columns-empty', { columns: empty.map((name) => name.replace(EXTRA, '')) });
  return { ...frame, ...Object.fromEntries(empty.map((name) => [name, undefined])) };
}

/** Looks, before sorting, for the clock going back an hour in a file that was read with no daylight saving. */
export function noteRepeatedHours({ time, origin }: Frame, interval: number, report: QualityReport): void {
  for (let row = 1, noted = 0; row < time.length && interval <= HOUR && noted < 5; row++) {
    if (time[row] > time[row - 1]) continue;
    const back = time[row - 1] + interval - time[row];
    const isSeason = /^\d+-(?:03|04|09|10|11)/.test(formatTime(time[row]));
    if (back > HOUR || back < 45 * MINUTE || !isSeason || report.fileOf(origin[row]) !== report.fileOf(origin[row - 1]))
      continue;
    noted++;
    report.note('hour-written-twice', { time: time[row], place: report.placeOf(origin[row]) });
  }
}

function isSameBar(one: Frame, row: number, other: Frame, otherRow: number): boolean {
  return (['open', 'high', 'low', 'close', 'volume'] as const).every(
    (name) => one[name]?.[row] === other[name]?.[otherRow],
  );
}

/** The rows must be in time order. */
export function dropDuplicates(frame: Frame, report: QualityReport): Frame {
  const { time, origin } = frame;
  const dropped = new Uint8Array(time.length);
  let conflict: [number, number] | undefined;
  for (let row = 1, kept = 0; row < time.length; row++) {
    if (time[row] !== time[kept]) {
      kept = row;
      continue;
    }
    const isSame = isSameBar(frame, row, frame, kept);
    if (!isSame) conflict ??= [kept, row];
    // A later download completes the bar that an earlier one caught half made.
    const loser = report.fileOf(origin[row]) > report.fileOf(origin[kept]) ? kept : row;
    if (loser === kept) kept = row;
    dropped[loser] = 1;
    report.add(isSame ? 'duplicate' : 'conflict', origin[loser]);
  }
  if (conflict && report.count('conflict') > Math.max(2, 0.05 * time.length)) {
    const places = conflict.map((row) => report.placeOf(origin[row], true));
    throw new UserError('conflicting-rows', { count: report.count('conflict'), places });
  }
  return report.count('duplicate') + report.count('conflict') === 0 ? frame : keepRows(frame, (row) => !dropped[row]);
}
