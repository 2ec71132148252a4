// Trades into bars, and bars into longer bars.
import type { ColumnJoin } from '../../contract/importing';
import type { Grid } from '../../market/intervals';
import { isAdditive } from '../3-detect/column-names';
import { quotedPrice } from '../3-detect/quotes';
import { columnsOf, EXTRA, type Frame } from '../shared/frame';

/** By the names of extra columns. Those that Holdout itself makes of trades and order logs go by their names alone. */
export type Joins = Record<string, ColumnJoin | undefined>;

function addsUp(name: string, joins: Joins): boolean {
  const extra = name.slice(EXTRA.length);
  return (
    name === 'volume' ||
    (name.startsWith(EXTRA) && (Object.hasOwn(joins, extra) ? joins[extra] === 'sum' : isAdditive(extra)))
  );
}

/**
 * Joins the rows of each bar, which must be in time order. A joined row keeps the time of its first row, and in
 * `until` that of its last, so that the parts of a bar can be joined again whatever order they were read in.
 */
export function joinRows(frame: Frame, { startOf }: Grid, joins: Joins): Frame {
  const { time, until = time } = frame;
  const firsts: number[] = [];
  const lasts: number[] = [];
  for (let row = 0, bar = NaN; row < time.length; row++) {
    const start = startOf(time[row]);
    if (start !== bar) {
      bar = start;
      firsts.push(row);
      lasts.push(row);
    } else if (until[row] >= until[lasts[lasts.length - 1]]) lasts[lasts.length - 1] = row;
  }

  const join = (name: string, column: Float64Array): Float64Array => {
    const joined = new Float64Array(firsts.length);
    const [adds, isExtra] = [addsUp(name, joins), name.startsWith(EXTRA)];
    const part = (isExtra && !adds && quotedPrice(name.slice(EXTRA.length))) || name;
    const rows = name === 'time' || part === 'open' || name === 'origin' ? firsts : lasts;
    for (let bar = 0; bar < joined.length; bar++) {
      const end = firsts[bar + 1] ?? time.length;
      let value = adds ? NaN : column[rows[bar]];
      // A column that is filled only now and then keeps the last value that it had within the bar.
      if (isExtra && !adds)
        for (let row = end - 1; Number.isNaN(value) && row >= firsts[bar]; row--) value = column[row];
      if (part === 'high') for (let row = firsts[bar]; row < end; row++) value = Math.max(value, column[row]);
      if (part === 'low') for (let row = firsts[bar]; row < end; row++) value = Math.min(value, column[row]);
      if (adds)
        for (let row = firsts[bar]; row < end; row++)
          if (!Number.isNaN(column[row])) value = (value || 0) + column[row];
      joined[bar] = value;
    }
    return joined;
  };
  return Object.fromEntries(
    columnsOf({ ...frame, until }).map(([name, column]) => [name, join(name, column)]),
  ) as Frame;
}

/** Sums depend in their last bits on where the blocks of a file were cut; twelve digits do not. */
const tidy = (sum: number): number => (Number.isInteger(sum) ? sum : Number(sum.toPrecision(12)));

export function resample(frame: Frame, grid: Grid, joins: Joins): Frame {
  const joined = joinRows(frame, grid, joins);
  for (const [name, column] of columnsOf(joined)) if (addsUp(name, joins)) joined[name] = column.map(tidy);
  return { ...joined, time: joined.time.map(grid.startOf), until: undefined };
}
