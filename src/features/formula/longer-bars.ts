// on("1d", x): an indicator of longer bars, each seen from the close that finishes it.
//
// A longer bar is finished when the clock and the instrument's schedule leave no time for another bar in it. Where bars
// stop sooner, as on a half day, that is known only when one of the next period comes. No later bar's time is read.
import { DAY } from '../../contract/time';
import { dayOf, isDaily, monthOf, weekdayOf } from '../../contract/trading-dates';
import type { Market } from '../../market/bars';
import { fromWallClock, wallClock } from '../../market/clock';
import { gridOf } from '../../market/intervals';
import { tradingDayOf } from '../../market/trading-hours';
import { FLOW_COLUMNS } from '../../market/order-flow';
import { type Indicator, indicator } from '../indicator';
import { FeatureStream } from '../stream';
import { toTradingDate } from './calendar';

/** In microseconds. Calendar months count as 30 days each. */
export interface BarLength {
  interval: number;
  months?: number;
}

/** An instrument with fewer trading days in a year is shut at weekends. */
const FEWEST_DAYS_WITH_WEEKENDS = 300;
/** Bits for the ways in which bars have broken the schedule, which is then no longer relied on. */
const [OUTSIDE_HOURS, ON_WEEKEND] = [1, 2];

interface Schedule {
  /** A number for the longer bar that a bar opening at this time belongs to. */
  periodOf(time: number): number;
  /** That of the earliest bar that could follow. */
  periodAfter(time: number, broken: number): number;
  breaks(time: number): number;
}

const isWeekend = (day: number): boolean => weekdayOf(day) >= 5;

function scheduleOf(market: Market, { interval: length, months }: BarLength): Schedule {
  const { instrument, dateShift = 0 } = market;
  const interval = market.interval ?? 0;
  const restsAtWeekends = (broken: number): boolean =>
    instrument.daysPerYear < FEWEST_DAYS_WITH_WEEKENDS && !(broken & ON_WEEKEND);
  // 1970 began on a Thursday, and weeks begin on Mondays.
  const periodOfDay = (day: number): number =>
    Math.floor(months ? monthOf(day) / months : ((day - (length % (7 * DAY) === 0 ? 4 : 0)) * DAY) / length);

  if (isDaily(market)) {
    return {
      periodOf: (time) => periodOfDay(dayOf(time + dateShift)),
      breaks: (time) => (isWeekend(dayOf(time + dateShift)) ? ON_WEEKEND : 0),
      periodAfter(time, broken) {
        // Monthly bars are stored as 30 days long, and a month has up to 31.
        let day = dayOf(time + dateShift) + Math.round(interval / DAY) + Number(interval === 30 * DAY);
        while (restsAtWeekends(broken) && isWeekend(day)) day++;
        return periodOfDay(day);
      },
    };
  }

  const { zone } = instrument;
  const shift = toTradingDate(instrument);
  const { untilOpen } = tradingDayOf(instrument);
  const isOpen = (wall: number): boolean => untilOpen(wall) === 0;
  // A clock is quick only when it is read in time order, so bars and what may follow them have one each.
  const [own, ahead] = [0, 1].map(() => {
    const toWall = wallClock(zone);
    const periodOf =
      length % DAY === 0
        ? (time: number) => periodOfDay(dayOf(toWall(time) + shift))
        : gridOf(length, instrument).startOf;
    return { toWall, periodOf };
  });
  return {
    periodOf: own.periodOf,
    breaks(time) {
      const wall = own.toWall(time);
      const isInHours = isOpen(wall) || isOpen(wall + Math.max(0, interval - 1));
      return (isInHours ? 0 : OUTSIDE_HOURS) | (isWeekend(dayOf(wall + shift)) ? ON_WEEKEND : 0);
    },
    periodAfter(time, broken) {
      const closes = ahead.toWall(time + interval);
      let next = broken & OUTSIDE_HOURS ? closes : closes + untilOpen(closes);
      // Only a market that has reached a weekend is shut for it. A shorter bar ends by the clock.
      while (length > DAY && restsAtWeekends(broken) && isWeekend(dayOf(next + shift))) next += DAY;
      return ahead.periodOf(next === closes ? time + interval : fromWallClock(zone, next));
    },
  };
}

/** A state holds these, then the bar being built, then the inner indicator's own. */
const [STARTED, VALUE, BROKEN, PERIOD, IS_BUILDING, HEAD] = [0, 1, 2, 3, 4, 5];
const [TIME, OPEN, HIGH, LOW, CLOSE, VOLUME, ADJUSTMENT, WRITTEN_VOLUME, COLUMNS] = [0, 1, 2, 3, 4, 5, 6, 7, 8];

/** Gives the longer bars that a block finishes, a field an array, and the row of the block from which each is seen. */
function gather(block: Market, length: BarLength, names: string[], state: Float64Array) {
  const { time, open, high, low, close, volume, columns } = block.bars;
  const schedule = scheduleOf(block, length);
  const bar = state.subarray(HEAD, HEAD + COLUMNS + names.length);
  const extras = names.map((name) => ({ values: columns.get(name) as Float64Array, isCount: FLOW_COLUMNS.has(name) }));
  const [fields, rows] = [Array.from(bar, (): number[] => []), [] as number[]];
  const finish = (row: number): void => {
    bar.forEach((value, index) => fields[index].push(value));
    rows.push(row);
    state[IS_BUILDING] = 0;
  };

  for (let row = 0; row < time.length; row++) {
    state[BROKEN] |= schedule.breaks(time[row]);
    const period = schedule.periodOf(time[row]);
    if (state[IS_BUILDING] && period > state[PERIOD]) finish(row);
    // A bar that comes against the schedule, after its longer bar was finished, goes into the next one.
    const isLate = state[STARTED] && !state[IS_BUILDING] && period <= state[PERIOD];
    if (!state[IS_BUILDING]) {
      bar.fill(NaN).set([time[row], open[row], high[row], low[row], close[row], 0]);
      state[PERIOD] = isLate ? schedule.periodAfter(time[row], 0) : period;
      state[STARTED] = state[IS_BUILDING] = 1;
    }
    bar[HIGH] = Math.max(bar[HIGH], high[row]);
    bar[LOW] = Math.min(bar[LOW], low[row]);
    bar[CLOSE] = close[row];
    bar[VOLUME] += volume ? volume[row] : 0;
    bar[ADJUSTMENT] = block.adjustment ? block.adjustment[row] : 1;
    // The whole bar's volume, in the shares of its last trade.
    if (volume?.[row]) bar[WRITTEN_VOLUME] = bar[VOLUME] * ((block.writtenVolume ?? volume)[row] / volume[row]);
    for (let index = 0; index < extras.length; index++) {
      const { values, isCount } = extras[index];
      if (values[row] === values[row]) bar[COLUMNS + index] = values[row] + ((isCount && bar[COLUMNS + index]) || 0);
    }
    if (schedule.periodAfter(time[row], state[BROKEN]) > state[PERIOD]) finish(row);
  }
  return { fields: fields.map((values) => Float64Array.from(values)), rows };
}

function marketOf(block: Market, { interval }: BarLength, names: string[], fields: Float64Array[]): Market {
  const [time, open, high, low, close, volume] = [TIME, OPEN, HIGH, LOW, CLOSE, VOLUME].map((index) => fields[index]);
  const columns = new Map(names.map((name, index) => [name, fields[COLUMNS + index]]));
  const bars = { time, open, high, low, close, volume, columns };
  const scale = { adjustment: fields[ADJUSTMENT], writtenVolume: block.writtenVolume && fields[WRITTEN_VOLUME] };
  const longer = { ...block, bars, interval, ...scale, rules: null };
  if (isDaily(block) || !isDaily(longer)) return longer;
  const [toWall, shift] = [wallClock(block.instrument.zone), toTradingDate(block.instrument)];
  return { ...longer, bars: { ...bars, time: time.map((at) => DAY * dayOf(toWall(at) + shift)) }, dateShift: 0 };
}

export function onLongerBars(length: BarLength, inner: Indicator): Indicator {
  const { columns } = inner;
  const own = HEAD + COLUMNS + columns.length;
  const streams = new WeakMap<Float64Array, FeatureStream>();
  const update: Indicator['update'] = (_inputs, state, block, room) => {
    const stream = streams.get(state) ?? new FeatureStream([inner], state.subarray(own));
    streams.set(state, stream);
    if (length.interval <= (block.interval ?? 0)) return [...stream.update(block)][0];

    if (!state[STARTED]) state[VALUE] = NaN;
    const { fields, rows } = gather(block, length, columns, state);
    const values = room().fill(state[VALUE], 0, rows[0]);
    if (rows.length === 0) return values;
    const [finished] = stream.update(marketOf(block, length, columns, fields));
    rows.forEach((row, index) => values.fill((state[VALUE] = finished[index]), row, rows[index + 1]));
    return values;
  };
  const name = `on(${length.interval}, ${length.months ?? 0}, ${inner.key})`;
  return { ...indicator(name, [], own + FeatureStream.memoryOf([inner]), update), columns };
}
