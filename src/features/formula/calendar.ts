// When a bar opens, on the instrument's clock.
import type { Instrument } from '../../contract/instrument';
import { DAY, HOUR, MINUTE } from '../../contract/time';
import { dayOf, isDaily, modulo, monthOf, weekdayOf } from '../../contract/trading-dates';
import { clockTime, wallClock } from '../../market/clock';
import { combine, field, type Indicator } from '../indicator';

/** What to add to a reading of the clock so that its date is the trading date. A day that ends in the evening begins then too. */
export function toTradingDate({ dayEnd }: Instrument): number {
  const end = clockTime(dayEnd);
  return end >= 12 * HOUR ? DAY - end : -end;
}

/** Daily and longer bars stand at the midnight of their trading dates. */
const wall = field('wall', (market) => {
  const toWall = isDaily(market)
    ? (time: number) => DAY * dayOf(time + (market.dateShift ?? 0))
    : wallClock(market.instrument.zone);
  return market.bars.time.map((time) => toWall(time));
});

const shift = field('toTradingDate', (market) =>
  new Float64Array(market.bars.time.length).fill(isDaily(market) ? 0 : toTradingDate(market.instrument)),
);

/** In days since 1970. */
export const tradingDay = combine('tradingDay', [wall, shift], (at, by) => dayOf(at + by));

export const CALENDAR: Record<string, Indicator> = {
  hour: combine('hour', [wall], (at) => Math.floor(modulo(at, DAY) / HOUR)),
  minute: combine('minute', [wall], (at) => Math.floor(modulo(at, HOUR) / MINUTE)),
  weekday: combine('weekday', [tradingDay], (day) => weekdayOf(day) + 1),
  day: combine('day', [tradingDay], (day) => new Date((day * DAY) / 1000).getUTCDate()),
  month: combine('month', [tradingDay], (day) => modulo(monthOf(day), 12) + 1),
};
