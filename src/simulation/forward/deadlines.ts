// When a bar is whole, how long it is waited for, and when a decision on it is late.
import type { BasketMember } from '../../contract/datasets';
import { hasKnownClose } from '../../contract/joins';
import { DAY, HOUR, MINUTE } from '../../contract/time';
import { dateShiftOf } from '../../contract/trading-dates';
import { rowTimeOf } from '../../market/basket';
import type { Market } from '../../market/bars';
import { fromWallClock, parseTime } from '../../market/clock';
import { closingTimes } from '../../market/closing-times';
import { afterBars } from '../../market/open-time';

/** When a dataset's newest file was written, if that was before it was imported. */
export type WrittenAt = (dataset: BasketMember) => number | undefined;

/** How long a row waits for a bar that is due, before its member is taken to be on holiday. */
export const graceOf = (interval: number): number => Math.min(interval / 4, 15 * MINUTE);

/** Whether the last bar was still forming when it was stored. It is final once a later version has it, or a later bar. */
export function isUnfinished(dataset: BasketMember, market: Market, writtenAt: WrittenAt): boolean {
  // A download stores only closed bars.
  if (dataset.simulated || dataset.feed) return false;
  const closes = closingTimes({ dataset, market }, 'earliest');
  return Math.min(writtenAt(dataset) ?? Infinity, parseTime(dataset.createdAt)) < closes[closes.length - 1];
}

/** The end of a daily bar's last date, on its own market's clock. */
const midnightAfter = ({ instrument, interval }: BasketMember, row: number): number =>
  fromWallClock(instrument.zone, row + (interval ?? 0));

/** When a member's bar of this row should have come. */
export function dueAt(dataset: BasketMember, row: number): number {
  const [dateShift, last] = [dateShiftOf(dataset), parseTime(dataset.last.time)];
  const bars = { time: Float64Array.of(last + row - rowTimeOf(last, dateShift)) };
  const [closes] = closingTimes({ dataset, market: { bars, dateShift } as Market }, 'latest');
  if (!dataset.feed) return closes;
  // A source gives a quiet market's bar a minute after its close, and a fund's on the next day.
  return dateShift === undefined ? closes + MINUTE : Math.max(closes, midnightAfter(dataset, row)) + HOUR;
}

/**
 * A decision is late once half of the next bar has passed.
 * @param closedAt at the latest, which for a daily bar with no hours may be well into the next day of its own market
 */
export function isOverdue(dataset: BasketMember, row: number, closedAt: number, now: number): boolean {
  const interval = dataset.interval ?? 0;
  const isUnsure = interval === DAY && !hasKnownClose(dataset);
  const closed = isUnsure ? Math.min(closedAt, midnightAfter(dataset, row)) : closedAt;
  // The first test spares a prompt decision the walk through the trading hours.
  return now > closed + Math.min(interval / 2, HOUR) && now > afterBars(dataset.instrument, interval, closed, 0.5);
}
