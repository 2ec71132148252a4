import { UserError } from '../contract/errors';
import type { Range, RangeName } from '../contract/results';
import { itemsOf } from '../contract/setting-fields';
import { formatTime } from '../contract/time';
import { dateAt } from '../contract/trading-dates';
import { type Basket, mapMarket, type Market } from './bars';
import { parseTime } from './clock';

/** Rows `start` up to but not including `end`. */
export interface Rows {
  start: number;
  end: number;
}

/** The first row whose value is at least this one, or the length if there is none. */
export function firstRowFrom(sorted: ArrayLike<number>, value: number): number {
  let low = 0;
  // With no branch on the comparison, which a processor could only guess.
  for (let left = sorted.length; left > 0; left >>>= 1) {
    const half = left >>> 1;
    low += +(sorted[low + half] < value) * (left - half);
  }
  return low;
}

export function describeRows({ bars: { time }, interval, dateShift }: Market, { start, end }: Rows): Range {
  const to = end < time.length ? time[end] : time[end - 1] + (interval ?? 1);
  const range = { start, end, from: formatTime(time[start]), to: formatTime(to) };
  if (dateShift === undefined) return range;
  const [first, last] = [start, Math.max(start, end - 1)].map((row) => dateAt(formatTime(time[row]), dateShift));
  return { ...range, dates: { first, last } };
}

/** The same rows, ending as their last bar closes. Otherwise a range that ends on a Friday is shown to end on the Monday. */
export function endingAtClose({ bars: { time }, interval }: Market, range: Range): Range {
  if (range.dates || range.end >= time.length) return range;
  return { ...range, to: formatTime(Math.min(time[range.end], time[range.end - 1] + (interval ?? 1))) };
}

/** The rows from one time, inclusive, to another, exclusive. */
export function rowsBetween(time: Float64Array, from = -Infinity, to = Infinity): Rows {
  const rows = { start: firstRowFrom(time, from), end: firstRowFrom(time, to) };
  if (rows.start >= rows.end) {
    throw new UserError('no-bar-between', { first: formatTime(time[0]), last: formatTime(time[time.length - 1]) });
  }
  return rows;
}

/** Where train, validation and test begin. */
function splitPoints(time: Float64Array, items: string[], dateShift: number): number[] {
  if (items.length === 2) {
    const dates = items.map((date) => parseTime(date) - (date.includes(':') ? 0 : dateShift));
    if (dates[1] < dates[0]) throw new UserError('split-out-of-order', { first: items[0], second: items[1] });
    return [0, ...dates.map((date) => firstRowFrom(time, date))];
  }
  const [train, validation, test] = items.map(Number);
  const total = train + validation + test;
  if (total < 2) {
    // Ticks that share a time stay together, so that each range can be named by its times too.
    const rowAt = (fraction: number): number =>
      firstRowFrom(time, time[Math.round(fraction * time.length)] ?? Infinity);
    return [0, rowAt(train), rowAt(validation > 0 ? 1 - test : train)];
  }
  if (total > time.length) throw new UserError('split-too-long', { asked: total, bars: time.length });
  return [total, validation + test, test].map((count) => time.length - count);
}

/** Cuts the bars by the `split` setting. A range may come out empty. On daily bars, a date is a trading date. */
export function splitRows(time: Float64Array, split: string, dateShift = 0): Record<RangeName, Rows> {
  const [train, validation, test] = splitPoints(time, itemsOf(split), dateShift);
  return {
    train: { start: train, end: validation },
    validation: { start: validation, end: test },
    test: { start: test, end: time.length },
  };
}

/** The bars of a basket's member that fall in these rows of the basket. */
export function memberRows({ members, origin }: Basket, member: number, { start, end }: Rows): Rows {
  const { slots } = members[member];
  return { start: firstRowFrom(slots, origin + start), end: firstRowFrom(slots, origin + end) };
}

function sliceBasket(basket: Basket, rows: Rows): Basket {
  const members = basket.members.map((member, index) => {
    const own = memberRows(basket, index, rows);
    return { ...member, market: sliceMarket(member.market, own), slots: member.slots.subarray(own.start, own.end) };
  });
  return { members, origin: basket.origin + rows.start };
}

/** A market that begins and ends with these rows. It shares the bars' memory. */
export function sliceMarket(market: Market, { start, end }: Rows): Market {
  const cut = (column: Float64Array): Float64Array => column.subarray(start, end);
  const basket = market.basket && { basket: sliceBasket(market.basket, { start, end }) };
  return { ...mapMarket(market, cut), rules: market.rules?.subarray(start, end) ?? null, ...basket };
}
