// Many instruments on one clock. A basket is a market whose own bars are an equal-weight index of its members.
import type { BasketMember, Dataset } from '../contract/datasets';
import { UserError } from '../contract/errors';
import { hasKnownClose } from '../contract/joins';
import { DAY } from '../contract/time';
import { dayOf, isDaily } from '../contract/trading-dates';
import type { Bars, Basket, Market, MemberMarket } from './bars';

/** A member whose bars stop longer than this before the basket's has ended, and is not just on holiday. */
export const LONGEST_CLOSURE = 14 * DAY;
const INDEX_START = 100;

/** Given the times of a member's last bar and of the basket's. */
export const hasEnded = (own: number, last: number, interval: number | null): boolean =>
  last - own > LONGEST_CLOSURE + (interval ?? 0);

/** How many positions a row of this market has. Those of a basket are laid out row by row, a column for each member. */
export const widthOf = ({ basket }: Pick<Market, 'basket'>): number => basket?.members.length ?? 1;

/** For what has no meaning on a basket, and must not run on its index. */
export function refuseBasket({ name, members }: Pick<Dataset, 'name' | 'members'>): void {
  if (members) throw new UserError('not-for-basket', { name });
}

/** Daily and longer bars meet by trading date, whatever their exchanges' clocks. */
export const rowTimeOf = (time: number, dateShift: number | undefined): number =>
  dateShift === undefined ? time : DAY * dayOf(time + dateShift);

function clockOf({ bars: { time }, dateShift }: Market): Float64Array {
  return dateShift === undefined ? time : time.map((at) => rowTimeOf(at, dateShift));
}

function union(a: Float64Array, b: Float64Array): Float64Array {
  const merged = new Float64Array(a.length + b.length);
  let count = 0;
  for (let i = 0, j = 0; i < a.length || j < b.length;) {
    const next = (merged[count++] = j === b.length || a[i] <= b[j] ? a[i] : b[j]);
    while (a[i] === next) i++;
    while (b[j] === next) j++;
  }
  return count === a.length ? a : merged.slice(0, count);
}

function slotsOn(time: Float64Array, own: Float64Array): Int32Array {
  const slots = new Int32Array(own.length);
  for (let bar = 0, row = 0; bar < own.length; bar++) {
    while (time[row] < own[bar]) row++;
    slots[bar] = row;
  }
  return slots;
}

/** The mean return of the members that have begun and not ended, compounded. It is only drawn, and never traded. */
function indexOf(time: Float64Array, members: MemberMarket[]): Bars {
  const [moves, joined] = [new Float64Array(time.length), new Int32Array(time.length + 1)];
  for (const { market, slots, end } of members) {
    const { close } = market.bars;
    for (let bar = 1; bar < close.length; bar++) moves[slots[bar]] += close[bar] / close[bar - 1] - 1;
    joined[slots[0] + 1]++;
    joined[Math.min(time.length, end + 1)]--;
  }
  let [level, alive] = [INDEX_START, 0];
  const close = moves.map((move, row) => (level *= 1 + move / Math.max(1, (alive += joined[row]))));
  return { time, open: close, high: close, low: close, close, volume: null, columns: new Map() };
}

/** Whether every member's bar of one row is known to close at one moment. */
export function closeTogether(members: BasketMember[]): boolean {
  const clock = ({ instrument: { zone, dayEnd, hours } }: BasketMember) => JSON.stringify([zone, dayEnd, hours?.close]);
  return !isDaily(members[0]) || members.every((one) => hasKnownClose(one) && clock(one) === clock(members[0]));
}

/** @param members of one interval, each with at least one bar */
export function basketOf(members: { market: Market }[], instrument: Market['instrument']): Market {
  const clocks = members.map(({ market }) => clockOf(market));
  const time = clocks.reduce(union);
  const { interval, dateShift } = members[0].market;
  const laid = members.map(({ market }, index): MemberMarket => {
    const slots = slotsOn(time, clocks[index]);
    const last = slots[slots.length - 1];
    return { market, slots, end: hasEnded(time[last], time[time.length - 1], interval) ? last : Infinity };
  });
  return {
    ...{ bars: indexOf(time, laid), adjustment: null, rules: null, interval, instrument },
    dateShift: dateShift === undefined ? undefined : 0,
    basket: { members: laid, origin: 0 },
  };
}

/** One instrument as a basket of one. */
export function asBasket(market: Market): Market & { basket: Basket } {
  const alone = () => ({ market, slots: Int32Array.from(market.bars.time.keys()), end: Infinity });
  return { ...market, basket: market.basket ?? { members: [alone()], origin: 0 } };
}

/**
 * Values for a market: one instrument's as they are made, and a basket's with a column for each member.
 * @param absent the value before a member begins, and after it ends
 */
export function byMember<Values extends Float32Array | Float64Array>(
  market: Market,
  make: (own: Market) => Values,
  absent = 0,
): Values | Float32Array {
  const { basket } = market;
  if (!basket) return make(market);
  const all = new Float32Array(market.bars.time.length * basket.members.length).fill(absent);
  basket.members.forEach(
    ({ market: own, slots }, member) => slots.length > 0 && setColumn(basket, all, member, make(own)),
  );
  return all;
}

/** One member's column of a basket's positions or weights, at its own bars. */
export function columnOf<Values extends Float32Array | Float64Array>(
  { members, origin }: Basket,
  values: Values,
  member: number,
): Values {
  const { slots } = members[member];
  const own = new (values.constructor as new (length: number) => Values)(slots.length);
  for (let bar = 0; bar < slots.length; bar++) own[bar] = values[(slots[bar] - origin) * members.length + member] ?? 0;
  return own;
}

/** Writes one member's values into its column. Each stands until the member's next bar, and none outlasts the member. */
export function setColumn(
  { members, origin }: Basket,
  values: Float32Array | Float64Array,
  member: number,
  own: ArrayLike<number>,
): void {
  const [{ slots, end }, width] = [members[member], members.length];
  const rows = Math.min(values.length / width, end - origin);
  for (let bar = 0; bar < own.length; bar++) {
    const until = bar + 1 < slots.length ? slots[bar + 1] - origin : rows;
    for (let row = slots[bar] - origin; row < Math.min(rows, until); row++) values[row * width + member] = own[bar];
  }
}
