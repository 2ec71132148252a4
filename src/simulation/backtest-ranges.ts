// Which rows a backtest covers, and where they are cut into accounts. No range mixes bars in and out of sample.
import type { Period } from '../contract/backtest-request';
import { UserError } from '../contract/errors';
import { formatTime } from '../contract/time';
import { parseTime } from '../market/clock';
import { type Rows, rowsBetween } from '../market/ranges';
import { fixedZoneOf } from '../market/trading-dates';
import { overlapsSeen, seenRows, unseenRows } from './in-sample';
import type { NamedRows, Signals } from './signals';

const hasRows = ({ start, end }: Rows): boolean => start < end;
const overlap = (a: Rows, b: Rows): Rows => ({ start: Math.max(a.start, b.start), end: Math.min(a.end, b.end) });
const isSame = (a: Rows, b: Rows): boolean => a.start === b.start && a.end === b.end;
export const spanOf = (ranges: Rows[]): Rows => ({ start: ranges[0].start, end: ranges[ranges.length - 1].end });

/** A source's own ranges. Other bars are cut where what its model saw begins and ends. */
function ownRanges({ source: { title, ranges }, market, series }: Signals): NamedRows[] {
  const { seen } = series.provenance;
  const bars = market.bars.time.length;
  const misfit = ranges?.find(
    ({ start, end }, i) => start !== (ranges[i - 1]?.end ?? Math.max(0, start)) || end <= start || end > bars,
  );
  if (misfit) throw new UserError('range-does-not-fit', { name: title, range: misfit.name });
  // A model that was trained further from another may have test bars that its parent saw.
  if (ranges?.every((rows) => rows.name !== 'test' || !overlapsSeen(seen, market, rows))) return ranges;
  if (!seen) return [{ name: 'all', start: 0, end: bars }];
  const { start, end } = seenRows(seen, market);
  const cuts: NamedRows[] = [
    { name: 'earlier', start: 0, end: start },
    { name: 'overlap', start, end },
    { name: 'later', start: end, end: bars },
  ];
  return cuts.filter(hasRows);
}

/** The times that were asked for. An end that is left open is the source's own. */
export function periodOf({ source, market, series: { covers } }: Signals, asked: Period): NamedRows {
  const zone = asked.zone ?? fixedZoneOf(market, source.dataset.reading) ?? 'UTC';
  const [from, to] = [asked.from, asked.to].map((time) => (time === undefined ? time : parseTime(time, zone)));
  const rows = rowsBetween(market.bars.time, from, to);
  const closed = covers && {
    start: (from === undefined ? covers : rows).start,
    end: (to === undefined ? covers : rows).end,
  };
  return { name: 'period', ...(closed && hasRows(closed) ? closed : rows) };
}

/** A source's own ranges, as far as they fall in the period. */
export function rangesOf(signals: Signals, period: Period = {}): NamedRows[] {
  const [own, rows] = [ownRanges(signals), periodOf(signals, period)];
  const isChosen = (period.from ?? period.to) !== undefined;
  const ranges = own
    .map((range): NamedRows => {
      const part = overlap(range, rows);
      if (isSame(part, range)) return range;
      if (range.name === 'all') return { name: isChosen ? 'period' : 'file', ...part };
      return { name: range.name, isPart: isChosen, ...part };
    })
    .filter(hasRows);
  if (ranges.length > 0) return ranges;
  const { start, end } = spanOf(own);
  const [first, last] = [start, end - 1].map((row) => formatTime(signals.market.bars.time[row]));
  throw new UserError('no-bar-between', { first, last });
}

/** The part of some rows that a source has positions for and never saw. */
function unseenBy({ market, series: { covers, provenance } }: Signals, rows: Rows): Rows | null {
  const own = overlap(rows, covers ?? rows);
  return hasRows(own) ? unseenRows(provenance.seen, market, own) : null;
}

/**
 * Cuts the dates that none of them saw out of the range that is out of sample, so that each profit there has a verdict
 * of its own. A source that would leave no such dates is left out.
 */
export function shareRanges(signals: Signals, ranges: NamedRows[], compared: Signals[]) {
  const whole = unseenRows(signals.series.provenance.seen, signals.market, spanOf(ranges));
  const at = whole ? ranges.findIndex((range) => isSame(range, whole)) : -1;
  if (!whole || at < 0) return { ranges, kept: compared, shared: null };
  let shared = whole;
  const kept = compared.filter((other) => {
    const rows = unseenBy(other, shared);
    shared = rows ?? shared;
    return rows !== null;
  });
  if (isSame(shared, whole)) return { ranges, kept, shared };
  const parts: NamedRows[] = [
    { name: 'before-shared', start: whole.start, end: shared.start },
    { name: 'shared', ...shared },
    { name: 'after-shared', start: shared.end, end: whole.end },
  ];
  return { ranges: ranges.toSpliced(at, 1, ...parts.filter(hasRows)), kept, shared };
}
