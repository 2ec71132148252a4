// How long a market has been open, as far as its hours and weekends tell. Holidays are not known.
import type { Instrument } from '../contract/instrument';
import { DAY, MINUTE } from '../contract/time';
import { dayOf, weekdayOf } from '../contract/trading-dates';
import { wallClock } from './clock';
import { isOpenAt } from './trading-hours';

/** No market that trades at all stays shut for longer. */
const LONGEST_SHUT = 5 * DAY;

/**
 * The instant by which so many more bars should have passed, since one closed.
 * @param bars may be a fraction
 */
export function afterBars(instrument: Instrument, interval: number, closed: number, bars: number): number {
  const [toWall, isInHours] = [wallClock(instrument.zone), isOpenAt(instrument)];
  const isOpen = (time: number): boolean =>
    isInHours(time) && (instrument.daysPerYear > 300 || weekdayOf(dayOf(toWall(time))) < 5);
  // A bar at a time when the market should be shut shows that its hours are not known.
  const wasOpen = interval === DAY || isOpen(closed - interval) || isOpen(closed - 1);
  if (interval > DAY || !wasOpen) return closed + bars * interval;

  const minutesADay = () =>
    Array.from({ length: DAY / MINUTE }, (_, at) => closed + at * MINUTE).filter(isInHours).length;
  let [time, left] = [closed, bars * (interval === DAY ? MINUTE * minutesADay() : interval)];
  for (; time < closed + bars * DAY + LONGEST_SHUT; time += MINUTE) {
    if (!isOpen(time)) continue;
    if (left <= MINUTE) return time + left;
    left -= MINUTE;
  }
  return time;
}
