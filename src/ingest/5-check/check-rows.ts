// From the rows as they were read to sound bars of the length that was asked for.
import { UserError } from '../../contract/errors';
import type { Found } from '../../contract/importing';
import { DAY } from '../../contract/time';
import { dateShift } from '../../contract/trading-dates';
import { usualStep } from '../../market/intervals';
import type { ImportPlan, ReadBars } from '../4-read/import-plan';
import { repairVolume } from '../4-read/read-rows';
import type { FileRead, RowsRead } from '../4-read/read-tables';
import { resample } from '../4-read/resample';
import { EXTRA, type Frame, inTimeOrder, keepRows, toBars, withoutExtras } from '../shared/frame';
import type { QualityReport } from '../shared/quality-report';
import { checkAdjustedClose, joinAdjustedCloses } from './adjusted-closes';
import { isStampedAtClose, moveToOpen } from './close-stamps';
import { clockOf } from './file-clock';
import { noteGaps, noteSpikes } from './gaps-and-spikes';
import { noteLayout, noteZone, sideRead } from './layout-notes';
import { moveNights } from './night-sessions';
import { dropDuplicates, dropEmptyColumns, noteRepeatedHours, repairAdjustedClose, repairRanges } from './repair';

/** Trades have no identity, so files that overlap would count some twice. */
function refuseOverlap(files: FileRead[]): void {
  const sorted = files.toSorted((a, b) => a.span.from - b.span.from);
  const at = sorted.findIndex(({ span }, index) => index > 0 && span.from < sorted[index - 1].span.to);
  if (at > 0) throw new UserError('overlapping-trades', { files: [sorted[at - 1].name, sorted[at].name] });
}

function refuseMixedIntervals(files: FileRead[]): void {
  const steps = files.filter(({ rows }) => rows >= 20).map(({ name, span }) => ({ file: name, interval: span.step }));
  steps.sort((a, b) => a.interval - b.interval);
  const [finest, coarsest] = [steps[0], steps[steps.length - 1]];
  if (finest && coarsest.interval >= 1.9 * finest.interval && coarsest.interval < Infinity)
    throw new UserError('mixed-intervals', { files: [finest, coarsest] });
}

export function checkRows({ frame: asRead, files, symbol }: RowsRead, plan: ImportPlan): ReadBars {
  const { options, grid, report, monitor } = plan;
  const [{ name: file, layout }] = files;
  const { ticks } = layout;
  monitor.report({ stage: 'Checking', fraction: null });
  noteLayout(files, report);

  // Sort and repair.
  const hasMovedNights = moveNights(asRead, files, plan) || undefined;
  let frame = dropEmptyColumns(inTimeOrder(asRead), report);
  let interval = ticks ? null : usualStep(frame.time);
  if (ticks) refuseOverlap(files);
  else {
    if (options.interval === 'tick') throw new UserError('bars-as-ticks', { file });
    refuseMixedIntervals(files);
    if (files.length > 1) joinAdjustedCloses(frame, report);
    frame = dropDuplicates(frame, report);
    if (interval !== null && frame.time !== asRead.time) noteRepeatedHours(asRead, interval, report);
    repairRanges(frame, report);
    interval ??= grid?.interval ?? null;
  }
  repairVolume(frame, report);
  checkAdjustedClose(frame, report);
  repairAdjustedClose(frame, report);

  // Stamp each bar with its open.
  const atClose = interval !== null && isStampedAtClose(files, frame, interval, plan);
  if (interval !== null && atClose) moveToOpen(frame, interval, report);
  const found: Found = {
    clock: clockOf(files, options.zone),
    atClose,
    inferred: atClose && !options.stamp && !layout.stampedAtClose,
    interval,
    series: layout.isSeries || undefined,
    atMid: layout.quotes !== undefined,
    point: layout.point,
    joins: Object.assign({}, ...files.map(({ layout }) => layout.joins).reverse()),
    inFractions: layout.fraction && true,
    hasMovedNights,
  };
  if ((interval ?? 0) < DAY) noteZone(files, options.zone, report);
  const zoneAssumed = options.zone === undefined && files.some(({ usedZone }) => usedZone);

  // Resample. Trades are joined into parts of bars as they are read, so only their files know the last one's time.
  const to = ticks
    ? files.reduce((last, { span }) => Math.max(last, span.to), -Infinity)
    : frame.time[frame.time.length - 1];
  const span = { from: frame.time[0], to };
  const resampled = grid !== null && grid.interval !== interval;
  if (resampled) {
    if (interval !== null && grid.interval % interval !== 0)
      throw new UserError('interval-does-not-divide', { file, interval, wanted: grid.interval });
    const { joins = {} } = found;
    const names = new Set(files.flatMap(({ layout }) => [...layout.extras.values()]));
    const unknown = [...names].filter((name) => !Object.hasOwn(joins, name) && frame[EXTRA + name]);
    if (unknown.length > 0) report.note('columns-not-joined', { columns: unknown });
    [frame, interval] = [resample(withoutExtras(frame, unknown), grid, joins), grid.interval];
    const rows = files.reduce((sum, { rows }) => sum + rows, 0);
    report.note('rows-resampled', { rows, ticks, bars: frame.time.length, interval });
  } else if (ticks) report.note('kept-as-ticks');

  if ((interval ?? 0) >= DAY) found.dateShift = dateShift(frame.time, atClose && !resampled);
  if (interval !== null) noteGaps(frame, interval, report);
  noteSpikes(frame, report);
  return { bars: toBars(frame), interval, ticks, resampled, span, zoneAssumed, symbol, side: sideRead(layout), found };
}

/** The same for rows whose source states their length and their clock: opening times in UTC, and prices above zero. */
export function checkStatedRows(rows: Frame, interval: number, report: QualityReport, neverShuts: boolean): ReadBars {
  const { open, high, low, close, origin } = rows;
  const priced = keepRows(rows, (row) => {
    const least = Math.min(open[row], high[row], low[row], close[row]);
    if (least > 0 && Number.isFinite(open[row] + high[row] + low[row] + close[row])) return true;
    report.add(least <= 0 ? 'notPositive' : 'missingPrice', origin[row]);
    return false;
  });
  const frame = dropDuplicates(inTimeOrder(priced), report);
  repairRanges(frame, report);
  repairVolume(frame, report);
  noteGaps(frame, interval, report, neverShuts);
  noteSpikes(frame, report);
  const span = { from: frame.time[0], to: frame.time[frame.time.length - 1] };
  const found = { clock: 'UTC', atClose: false, interval, atMid: false, dateShift: interval < DAY ? undefined : 0 };
  return { bars: toBars(frame), interval, ticks: false, resampled: false, span, zoneAssumed: false, found };
}
