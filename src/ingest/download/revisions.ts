// What a source now says of the bars, splits and dividends that a dataset already has.
import type { Adjustment } from '../../contract/datasets';
import { UserError } from '../../contract/errors';
import { message } from '../../contract/messages';
import type { Feed } from '../../contract/sources';
import { DAY } from '../../contract/time';
import type { WrittenBars } from '../../market/bars';
import { parseTime } from '../../market/clock';
import { firstRowFrom } from '../../market/ranges';
import { type Jumps, slotOf } from '../6-append/carry-adjustments';
import { keepRows, toBars, toFrame } from '../shared/frame';
import { warning } from '../shared/stored-notes';

/** A close that differs by more than this in most of the bars is another series, and no revision. */
const RESTATED = 0.01;
/** How far a source may move the date of a split or a dividend. */
const MOVED = 7 * DAY;

/** Those of the fetched bars that the dataset lacks, or has with other values. */
export function news(old: WrittenBars, fetched: WrittenBars, noise: number, { source, symbol }: Feed) {
  const [was, now] = [toFrame(old), toFrame(fetched)];
  const differs = (name: string, oldRow: number, row: number, by: number): boolean =>
    Math.abs((now[name]?.[row] ?? 0) - (was[name]?.[oldRow] ?? 0)) > by * (was[name]?.[oldRow] ?? 0);
  const restated: { time: number; old: number; now: number }[] = [];
  let [shared, revised] = [0, 0];
  const kept = keepRows(now, (row) => {
    const time = now.time[row];
    const oldRow = firstRowFrom(was.time, time);
    if (was.time[oldRow] !== time) return true;
    shared++;
    if (differs('close', oldRow, row, RESTATED)) restated.push({ time, old: was.close[oldRow], now: now.close[row] });
    const isRevised =
      ['open', 'high', 'low', 'close'].some((name) => differs(name, oldRow, row, noise)) ||
      differs('volume', oldRow, row, 100 * noise);
    if (isRevised) revised++;
    return isRevised;
  });
  if (restated.length > Math.max(2, shared / 2))
    throw new UserError('source-disagrees', { source, symbol, ...restated[0] });
  const notes = restated.slice(0, 1).map((one) => warning(message('closes-moved', { ...one, count: restated.length })));
  return { bars: toBars(kept), added: kept.time.length - revised, revised, notes };
}

/**
 * Without those that the source now lists on a nearby date instead, which would otherwise count twice.
 * @param listed all that it has from the time `from` on
 */
export function withoutMoved({ adjustments, realJumps = [] }: Jumps, listed: Adjustment[], from: number): Adjustment[] {
  const [had, has] = [adjustments, listed].map((all) => new Set(all.map(slotOf)));
  const fresh = listed.filter((one) => !had.has(slotOf(one)) && !realJumps.includes(one.time));
  return adjustments.filter((one) => {
    const time = parseTime(one.time);
    const isNear = (other: Adjustment) => other.kind === one.kind && Math.abs(parseTime(other.time) - time) <= MOVED;
    return time < from || has.has(slotOf(one)) || !fresh.some(isNear);
  });
}
