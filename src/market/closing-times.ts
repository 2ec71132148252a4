// When the bars of two datasets close, so that one is never shown a bar of the other too soon.
import type { Dataset } from '../contract/datasets';
import { hasKnownClose, isResampled, isSeries } from '../contract/joins';
import { DAY, HOUR } from '../contract/time';
import { dayOf, isDaily } from '../contract/trading-dates';
import type { Market } from './bars';
import { clockTime, fromWallClock, wallClock } from './clock';
import { tradingDayOf } from './trading-hours';

export interface Timed {
  dataset: Dataset;
  market: Market;
}

/** A value is dropped when nothing has followed it for two of its bars and this long, which no holiday lasts. */
const LONGEST_CLOSURE = 14 * DAY;

/** A week, two weeks, a month, two months, or a quarter and more. Dates that are otherwise apart are those of events. */
function isCalendarPeriod(interval: number): boolean {
  const days = interval / DAY;
  return days === 7 || days === 14 || (days >= 28 && days <= 31) || (days >= 59 && days <= 62) || days >= 84;
}

/** Each bar's closing time. Where that is unknown, it is the earliest or the latest that it could be. */
export function closingTimes({ dataset, market }: Timed, bound: 'earliest' | 'latest'): Float64Array {
  const { time } = market.bars;
  const { zone, hours } = dataset.instrument;
  const interval = dataset.interval ?? 0;
  const dateOf = (at: number): number => DAY * dayOf(at + (market.dateShift ?? 0));
  // A series' value holds from its time, unless that is the start of a period which it describes.
  const { stamp, found } = dataset.reading ?? {};
  const isOfMoments = isSeries(dataset) && !stamp && !found?.atClose && !isResampled(dataset);

  if (!isDaily(dataset)) {
    // Too few dates show no interval, and are still no times of day.
    const areDates = isOfMoments && interval === 0 && time.every((at) => at % DAY === 0);
    if (areDates && bound === 'latest') return time.map((at) => at + DAY);
    if (isOfMoments) return time;
    // A trade at the very moment of a close belongs to the next bar.
    if (interval === 0) return bound === 'latest' ? time.map((at) => at + 1) : time;
    if (!hours || bound === 'latest') return time.map((at) => at + interval);
    // The last bar of a session may be cut short by its close.
    const [toWall, { tradedLength }] = [wallClock(zone), tradingDayOf(dataset.instrument)];
    return time.map((at) => at + tradedLength(toWall(at), interval));
  }
  if (!hasKnownClose(dataset)) {
    // Every exchange closes between the midnights, in UTC, of its trading date. A month may have 31 days.
    const length = isOfMoments && !isCalendarPeriod(interval) ? DAY : interval + (interval >= 28 * DAY ? DAY : 0);
    return time.map((at) => (bound === 'earliest' ? dateOf(at) : Math.max(at, dateOf(at)) + length));
  }
  if (!hours) return time.map((at) => at + interval);
  const closes = clockTime(hours.close);
  const isPastMidnight = closes <= clockTime(hours.open) && closes < 12 * HOUR;
  return time.map((at) => fromWallClock(zone, dateOf(at) + closes + (isPastMidnight ? DAY : 0)));
}

/** For each of a dataset's bars, the row of the other's last bar that has surely closed by its close; -1 for none. */
export function rowsAsOf(own: Timed, other: Timed): Int32Array {
  const [ownTimes, otherTimes] = [own.market.bars.time, other.market.bars.time];
  if (own.dataset.hash === other.dataset.hash) return Int32Array.from(ownTimes.keys());
  const [closes, known] = [closingTimes(own, 'earliest'), closingTimes(other, 'latest')];
  const { interval } = other.dataset;
  // Two bars that a session's close cuts short end together.
  const endAlike =
    !isDaily(own.dataset) &&
    !isSeries(other.dataset) &&
    interval === own.dataset.interval &&
    [own, other].every(({ dataset }) => dataset.instrument.hours) &&
    (['zone', 'hours'] as const).every(
      (key) => JSON.stringify(own.dataset.instrument[key]) === JSON.stringify(other.dataset.instrument[key]),
    );
  const [seen, by] = endAlike && interval !== null ? [otherTimes, ownTimes] : [known, closes];
  const oldest = LONGEST_CLOSURE + 2 * (interval ?? 0);
  const rows = new Int32Array(ownTimes.length);
  for (let row = 0, last = -1; row < rows.length; row++) {
    while (last + 1 < seen.length && seen[last + 1] <= by[row]) last++;
    rows[row] = closes[row] - known[last] <= oldest ? last : -1;
  }
  return rows;
}
