// Yahoo's splits and dividends, placed on its bars and held against their prices.
import type { Adjustment } from '../../contract/datasets';
import { DAY } from '../../contract/time';
import type { Row } from './provider';

/** By trading date. A split's size is the new price level over the old, and a dividend's is its amount. */
export type Listed = { date: number; size: number }[];

export interface Action extends Pick<Adjustment, 'kind' | 'ratio'> {
  /** Of the first bar at the new level. A split may be past the last. */
  row: number;
  doubt?: 'no-fall' | 'repeat';
}

/** In logs. The price falls by a dividend this large, plainly enough to show over a day's move. */
const LARGE_DIVIDEND = 0.05;
/** Some funds pay the same each week, or a little each day. A repeat is sooner than the one and larger than the other. */
const REPEAT = { within: 5 * DAY, least: 0.002 };

/** Yahoo leaves some cells empty, or puts 0 in them. */
const closeBefore = (rows: Row[], row: number): number =>
  rows.findLast((one, at) => at < row && one[4] > 0)?.[4] ?? NaN;

/** The log moves into a bar: to its open and to its close, as far as it has them. */
const movesInto = (rows: Row[], row: number): number[] =>
  [rows[row]?.[1], rows[row]?.[4]].filter((price) => price > 0).map((to) => Math.log(to / closeBefore(rows, row)));

/** Those that fall on one bar become one. */
function byRow(rows: Row[], listed: Listed, join: (a: number, b: number) => number): [row: number, size: number][] {
  const sizes = new Map<number, number>();
  for (const { date, size } of listed.toSorted((a, b) => a.date - b.date)) {
    const row = rows.findLastIndex(([at]) => at < date) + 1;
    const other = sizes.get(row);
    sizes.set(row, other === undefined ? size : join(other, size));
  }
  return [...sizes].filter(([row]) => row > 0);
}

export const splitsIn = (rows: Row[], listed: Listed): Action[] =>
  byRow(rows, listed, (a, b) => a * b).flatMap(([row, ratio]) => (ratio === 1 ? [] : { row, kind: 'split', ratio }));

/** Their amounts are restated for splits as the prices are. Some come 100 times too large, and some twice. */
export function dividendsIn(rows: Row[], listed: Listed): Action[] {
  const paid = byRow(rows, listed, (a, b) => a + b).filter(([row, amount]) => amount > 0 && row < rows.length);
  return paid.flatMap(([row, amount], at): Action | [] => {
    const ratio = 1 - amount / closeBefore(rows, row);
    if (Number.isNaN(ratio)) return [];
    const size = -Math.log(Math.max(0, ratio));
    const showsNoFall = size > LARGE_DIVIDEND && !movesInto(rows, row).some((move) => move < -size / 2);
    const [rowBefore, amountBefore] = paid[at - 1] ?? [];
    const repeats =
      amount === amountBefore && size > REPEAT.least && rows[row][0] - rows[rowBefore][0] <= REPEAT.within;
    return { row, kind: 'dividend', ratio, doubt: showsNoFall ? 'no-fall' : repeats ? 'repeat' : undefined };
  });
}

/** Undoes the splits. Now and then Yahoo lists one and has not restated the prices, which then show its jump. */
export function asTraded(rows: Row[], splits: Action[]): Row[] {
  const restated = splits.filter(({ row, ratio }) => {
    const [jump] = movesInto(rows, row);
    return !(Math.abs(Math.log(ratio)) > 0.3 && jump / Math.log(ratio) > 0.5);
  });
  return rows.map(([time, open, high, low, close, volume], at) => {
    const factor = restated.reduce((product, { row, ratio }) => (row > at ? product * ratio : product), 1);
    // It keeps prices in 32 bits, so that 129.04 comes as 129.0399932861328.
    const prices = [open, high, low, close].map((price) => Number((price / factor).toPrecision(7)));
    return [time, ...prices, Math.round(volume * factor)];
  });
}
