// Joins more bars to a dataset's own: after them, before them, or in a hole.
import type { Dataset, Span } from '../../contract/datasets';
import { UserError } from '../../contract/errors';
import { message, type Message } from '../../contract/messages';
import { DAY, HOUR } from '../../contract/time';
import { modulo } from '../../contract/trading-dates';
import { isAdjustedByVendor } from '../../market/adjust';
import type { WrittenBars } from '../../market/bars';
import { firstRowFrom } from '../../market/ranges';
import type { ReadBars } from '../4-read/import-plan';
import { type Joins, resample } from '../4-read/resample';
import { repairAdjustedClose } from '../5-check/repair';
import { columnsOf, EXTRA, type Frame, FrameBuilder, mapColumns, toBars, toFrame } from '../shared/frame';
import { refuseTooMany } from '../shared/limits';
import { commonest } from '../shared/statistics';
import { type Seam, seriesDoubt, symbolDoubt } from './same-series';
import { addSpan, type Outcome, settle } from './shared-bars';

/** For each joined bar, its row in the old bars and in the new; -1 where they lack it. */
interface Rows {
  old: Int32Array;
  fresh: Int32Array;
}

interface Shared extends Seam {
  /** In the joined bars. */
  row: number;
  outcome: Outcome;
}

/** Ticks may share a time, so they are never paired. */
function pairRows(old: Float64Array, fresh: Float64Array, areTicks: boolean): Rows {
  const rows = { old: new Int32Array(old.length + fresh.length), fresh: new Int32Array(old.length + fresh.length) };
  const tie = !areTicks ? 0 : fresh[0] < old[old.length - 1] && !old.includes(fresh[0]) ? 1 : -1;
  let row = 0;
  for (let o = 0, f = 0; o < old.length || f < fresh.length; row++) {
    const order = (o < old.length ? old[o] : Infinity) - (f < fresh.length ? fresh[f] : Infinity) || tie;
    rows.old[row] = order <= 0 ? o++ : -1;
    rows.fresh[row] = order >= 0 ? f++ : -1;
  }
  return { old: rows.old.subarray(0, row), fresh: rows.fresh.subarray(0, row) };
}

function refuseOtherKind(old: Frame, fresh: Frame, interval: number | null, added: ReadBars): void {
  // A few bars with a weekend between them do not show their length.
  const isFew =
    fresh.time.length < 5 && interval !== null && !added.ticks && (added.interval ?? interval) % interval === 0;
  if (added.interval !== interval && !isFew)
    throw new UserError('append-other-interval', { old: interval, added: added.interval });
  if (Boolean(old.volume) !== Boolean(fresh.volume))
    throw new UserError('append-other-volume', { datasetHasIt: Boolean(old.volume) });
}

/** Trades have no identity. Files may meet in one instant, so long as no trade of it looks like one in the other. */
function refuseRepeatedTicks(old: Frame, fresh: Frame): void {
  const [from, to] = [fresh.time[0], fresh.time[fresh.time.length - 1]];
  for (let row = firstRowFrom(old.time, from); old.time[row] <= to; row++) {
    const time = old.time[row];
    let isRepeat = time > from && time < to;
    for (let other = firstRowFrom(fresh.time, time); fresh.time[other] === time && !isRepeat; other++)
      isRepeat = fresh.close[other] === old.close[row] && fresh.volume?.[other] === old.volume?.[row];
    if (isRepeat) throw new UserError('append-repeats-ticks', { time });
  }
}

function sharedBars(old: Frame, fresh: Frame, rows: Rows, base: Dataset, span: Span | null, revises = false): Shared[] {
  const length = base.interval ?? 0;
  const shared: Shared[] = [];
  const spans = base.spans ?? [];
  let passed = 0;
  for (let row = 0; row < rows.old.length; row++) {
    const [o, f] = [rows.old[row], rows.fresh[row]];
    if (o < 0 || f < 0) continue;
    const from = old.time[o];
    // A bar of some hours is an hour longer when clocks go back.
    const end = from + length + (length > HOUR ? HOUR : 0);
    const period = { from, to: Math.min(end, old.time[o + 1] ?? end, fresh.time[f + 1] ?? end) - 1 };
    const [volume, oldVolume] = [fresh.volume?.[f] ?? 0, old.volume?.[o] ?? 0];
    const opensAlike = fresh.open[f] === old.open[o];
    const isFuller = volume >= oldVolume && fresh.high[f] >= old.high[o] && fresh.low[f] <= old.low[o];
    const endsAlike = fresh.high[f] === old.high[o] && fresh.low[f] === old.low[o] && fresh.close[f] === old.close[o];
    const bar = {
      period,
      isSame: opensAlike && endsAlike && volume === oldVolume,
      isFuller,
      opensAlike,
      oldStarts: !(rows.old[row - 1] >= 0),
      oldEnds: !(rows.old[row + 1] >= 0),
      freshStarts: f === 0,
      freshEnds: f === fresh.time.length - 1,
    };
    while (spans[passed]?.to < from) passed++;
    let reached = passed;
    while (spans[reached]?.from <= period.to) reached++;
    const outcome = revises ? 'replace' : settle(bar, spans.slice(passed, reached), span);
    shared.push({ row, old: o, fresh: f, outcome: outcome === 'replace' && bar.isSame ? 'keep' : outcome });
  }
  return shared;
}

/** The places where a bar that only the new files have is next to one of the dataset's. */
function seamsOf({ old, fresh }: Rows): Seam[] {
  const seams: Seam[] = [];
  for (let row = 0; row < old.length; row++) {
    if (old[row] >= 0) continue;
    if (old[row - 1] >= 0) seams.push({ old: old[row - 1], fresh: fresh[row] });
    if (old[row + 1] >= 0) seams.push({ old: old[row + 1], fresh: fresh[row] });
  }
  return seams;
}

/** Bars on another clock fall between the dataset's, and would tell each period twice. */
function refuseOtherGrid(old: Frame, fresh: Frame, seams: Seam[], interval: number): void {
  const isDaily = interval >= DAY;
  const close = seams.filter(
    (seam) => Math.abs(fresh.time[seam.fresh] - old.time[seam.old]) < (isDaily ? 0.8 : 0.99) * interval,
  );
  // A session's first or last bar may be a short one.
  if (close.length < (isDaily ? 1 : Math.max(2, seams.length / 2))) return;
  throw new UserError('append-other-grid', { old: old.time[close[0].old], added: fresh.time[close[0].fresh] });
}

/** One shift gives every bar its trading date, so daily bars must be stamped at about one time of day. */
function refuseOtherTimeOfDay(old: Frame, fresh: Frame): void {
  const [was, now] = [old, fresh].map(({ time }) => commonest(Array.from(time, (at) => modulo(at, DAY))).item ?? 0);
  if (Math.abs(modulo(now - was + DAY / 2, DAY) - DAY / 2) < 6 * HOUR) return;
  throw new UserError('append-other-time-of-day', { old: was, added: now });
}

/** Returns how many of the settled bars were revised, which a few may be. */
function refuseDisagreement(old: Frame, fresh: Frame, settled: Shared[]): number {
  const differing = settled.filter((bar) => Math.abs(fresh.close[bar.fresh] / old.close[bar.old] - 1) > 1e-6);
  if (differing.length <= 0.1 * settled.length) return differing.length;
  const [first] = differing;
  throw new UserError('append-disagrees', {
    time: old.time[first.old],
    old: old.close[first.old],
    added: fresh.close[first.fresh],
    count: differing.length,
    shared: settled.length,
  });
}

/** A vendor adjusts to the day of each download, so two are put on the scale of the one that ends later. */
function joinAdjustedCloses(old: Frame, fresh: Frame, shared: Seam[], seams: Seam[]): Message[] {
  const [oldAdjusted, adjusted] = [old.adjustedClose, fresh.adjustedClose];
  if (!oldAdjusted && !adjusted) return [];
  if (!oldAdjusted || !adjusted) return [message('adjusted-close-unshared', { having: oldAdjusted ? 'old' : 'added' })];
  const scaleAt = (at: Seam): number =>
    adjusted[at.fresh] / fresh.close[at.fresh] / (oldAdjusted[at.old] / old.close[at.old]);
  const endsLater = fresh.time[fresh.time.length - 1] > old.time[old.time.length - 1];
  if (shared.length === 0) {
    if (!endsLater && seams.every((seam) => Math.abs(scaleAt(seam) - 1) < 1e-4)) return [];
    throw new UserError('append-needs-shared-bar', { time: old.time[seams[0].old] });
  }
  const scale = scaleAt(shared[shared.length - 1]);
  if (scale === 1) return [];
  if (endsLater) old.adjustedClose = oldAdjusted.map((price) => price * scale);
  else fresh.adjustedClose = adjusted.map((price) => price / scale);
  return [message('adjusted-close-rescaled', { rescaled: endsLater ? 'old' : 'added', scale })];
}

/** One bar from two parts of it, in the order given. */
function joinParts(joins: Joins, ...parts: [Frame, number][]): Frame {
  const builder = new FrameBuilder();
  for (const [frame, row] of parts) builder.add(mapColumns(frame, (column) => column.subarray(row, row + 1)));
  return resample(builder.build(), { interval: 0, startOf: (time) => time }, joins);
}

/** The joined bars, and how many cells that the dataset's own bars had empty were filled. */
function joinFrames(
  old: Frame,
  fresh: Frame,
  rows: Rows,
  shared: Shared[],
  joins: Joins,
): { frame: Frame; cells: number } {
  const names = columnsOf({ ...old, ...Object.fromEntries(columnsOf(fresh)) }).map(([name]) => name);
  refuseTooMany(rows.old.length, names.length);
  const completed = shared.flatMap((bar) => {
    const [was, added]: [Frame, number][] = [
      [old, bar.old],
      [fresh, bar.fresh],
    ];
    if (bar.outcome === 'after') return { row: bar.row, whole: joinParts(joins, was, added) };
    if (bar.outcome !== 'before' && bar.outcome !== 'within') return [];
    const whole = joinParts(joins, added, was);
    if (bar.outcome === 'within') whole.open[0] = old.open[bar.old];
    return { row: bar.row, whole };
  });
  let cells = 0;
  const join = (name: string): Float64Array => {
    const [oldValues, values] = [old[name], fresh[name]];
    const joined = new Float64Array(rows.old.length);
    for (let row = 0; row < joined.length; row++)
      joined[row] = (rows.old[row] >= 0 ? oldValues?.[rows.old[row]] : values?.[rows.fresh[row]]) ?? NaN;
    for (const { row, fresh: freshRow, outcome } of shared) {
      if (!values || Number.isNaN(values[freshRow])) continue;
      const fills = Number.isNaN(joined[row]);
      if (fills && name.startsWith(EXTRA)) cells++;
      if (fills || outcome === 'replace') joined[row] = values[freshRow];
    }
    for (const { row, whole } of completed) {
      const value = whole[name]?.[0] ?? NaN;
      if (!Number.isNaN(value)) joined[row] = value;
    }
    return joined;
  };
  const frame = Object.fromEntries(names.map((name) => [name, join(name)])) as Frame;
  repairAdjustedClose(frame);
  return { frame, cells };
}

function describeNewBars(old: Frame, fresh: Frame, count: number): Message {
  const [first, last] = [old.time[0], old.time[old.time.length - 1]];
  const before = firstRowFrom(fresh.time, first);
  const after = Math.min(count, fresh.time.length - firstRowFrom(fresh.time, last + 1));
  return message('bars-appended', { before, within: count - before - after, after, first, last });
}

export interface Appended extends Pick<Dataset, 'spans' | 'appended' | 'notes'> {
  bars: WrittenBars;
  /** Whether the dataset had no bar of this time. */
  isNew(row: number): boolean;
}

/**
 * Every bar of both, once. The old bars stand, but for one that was caught half made or that its source has revised.
 * @param isVouchedFor the user says that it is one instrument, whatever it looks like
 */
export function appendBars(existing: WrittenBars, base: Dataset, added: ReadBars, isVouchedFor: boolean): Appended {
  const { interval } = base;
  const [old, fresh] = [toFrame(existing), toFrame(added.bars)];
  function refuseDoubt(sign: Message | undefined): void {
    if (sign && !isVouchedFor) throw new UserError('append-other-instrument', { sign });
  }
  refuseDoubt(symbolDoubt(base.symbol, added.symbol));
  refuseOtherKind(old, fresh, interval, added);
  if (interval === null) refuseRepeatedTicks(old, fresh);

  const span = added.resampled ? added.span : null;
  const rows = pairRows(old.time, fresh.time, interval === null);
  const shared = sharedBars(old, fresh, rows, base, span, added.revises);
  const settled = shared.filter(({ outcome }) => outcome === 'settled');
  const seams = seamsOf(rows);
  const revised = refuseDisagreement(old, fresh, settled);
  if (settled.length === 0) {
    if (interval !== null) refuseOtherGrid(old, fresh, seams, interval);
    if ((interval ?? 0) >= DAY) refuseOtherTimeOfDay(old, fresh);
    const agrees = shared.some((bar) => fresh.open[bar.fresh] === old.open[bar.old]);
    if (!agrees) refuseDoubt(seriesDoubt(old, fresh, shared.length > 0 ? shared : seams, interval));
  }
  const overlap = shared.find(({ outcome }) => outcome === 'overlap');
  if (overlap) throw new UserError('append-repeats-trades', { time: old.time[overlap.old] });

  const notes: Message[] = [];
  // This adjusted close says nothing of the old bars, which have adjustments of their own.
  if (fresh.adjustedClose && base.adjustments.length > 0 && !isAdjustedByVendor(existing)) {
    fresh.adjustedClose = undefined;
    notes.push(message('adjusted-close-left-out'));
  } else notes.push(...joinAdjustedCloses(old, fresh, shared, seams));

  const { frame, cells } = joinFrames(old, fresh, rows, shared, added.found.joins ?? {});
  const count = frame.time.length - old.time.length;
  const changed = shared.filter(({ outcome }) => outcome !== 'settled' && outcome !== 'keep');
  if (count + changed.length + cells === 0) throw new UserError('append-nothing-new', { last: base.last.time });

  notes.unshift(describeNewBars(old, fresh, count));
  const repeats = shared.length - changed.length;
  if (repeats > 0) notes.push(message('bars-repeated', { count: repeats, revised }));
  if (changed.length > 0)
    notes.push(
      message(added.revises ? 'bars-revised' : 'bars-completed', {
        time: old.time[changed[0].old],
        count: changed.length,
      }),
    );
  if (cells > 0) notes.push(message('cells-filled', { count: cells }));
  for (const [one, other, lacking] of [
    [existing, added.bars, 'added'],
    [added.bars, existing, 'old'],
  ] as const) {
    const columns = [...one.columns.keys()].filter((name) => !other.columns.has(name));
    if (columns.length > 0) notes.push(message('columns-unshared', { lacking, columns }));
  }

  const last = frame.time.length - 1;
  const [firstNew, lastNew] = count > 0 ? [rows.old.indexOf(-1), rows.old.lastIndexOf(-1)] : [last, last];
  // Bars that came whole from a vendor cover their whole periods.
  const covered = span ?? (base.spans && { from: added.span.from, to: added.span.to + (interval ?? 1) - 1 });
  return {
    bars: toBars(frame),
    notes,
    spans: covered && addSpan(base.spans ?? [], covered),
    appended: { from: frame.time[firstNew], to: frame.time[Math.min(last, lastNew + 1)] },
    isNew: (row) => rows.old[row] < 0,
  };
}
