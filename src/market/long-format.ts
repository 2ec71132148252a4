// A basket as a long table: a line for each time and member, in time order.
import { columnOf, widthOf } from './basket';
import type { Basket, Market } from './bars';
import type { Rows } from './ranges';

/** For each line, its place among values that have a row for each of the basket's and a column for each member. */
export type Cells = Uint32Array;

/**
 * Every row from a member's first bar on, and to its last if it ends. Its holidays are there too: the allocation moves its
 * weight on them, and that is the weight which its next bar fills.
 */
export function listedCells(market: Market, { start, end }: Rows): Cells {
  const { members, origin } = market.basket as Basket;
  const cells = new Uint32Array((end - start) * members.length);
  let count = 0;
  for (let row = start; row < end; row++) {
    for (let member = 0; member < members.length; member++) {
      const { slots, end: last } = members[member];
      if (slots[0] <= origin + row && origin + row <= last) cells[count++] = row * members.length + member;
    }
  }
  return cells.subarray(0, count);
}

/** The time and the symbol of each line. */
export function labelsOf(market: Market, symbols: string[], cells: Cells) {
  const [width, { time }] = [widthOf(market), market.bars];
  return {
    time: Float64Array.from(cells, (cell) => time[Math.floor(cell / width)]),
    symbol: Array.from(cells, (cell) => symbols[cell % width]),
  };
}

/**
 * Columns that are made on each member's own bars, with a line for each of those bars. One instrument's have no symbol.
 * @param symbols of a basket's members
 */
export function longColumns(
  market: Market,
  symbols: string[],
  make: (own: Market) => Iterable<Float64Array>,
): { time: Float64Array; symbol?: string[]; columns: Float64Array[] } {
  const { basket } = market;
  if (!basket) return { time: market.bars.time, columns: [...make(market)] };
  const { members, origin } = basket;
  const cells = new Uint32Array(members.reduce((sum, { slots }) => sum + slots.length, 0));
  const lines = new Float64Array(market.bars.time.length * members.length);
  let count = 0;
  members.forEach(({ slots }, member) =>
    slots.forEach((slot) => (cells[count++] = (slot - origin) * members.length + member)),
  );
  cells.sort().forEach((cell, line) => (lines[cell] = line));

  const columns: Float64Array[] = [];
  members.forEach(({ market: own }, member) => {
    const ownLines = columnOf(basket, lines, member);
    let index = 0;
    for (const values of make(own)) {
      const column = (columns[index++] ??= new Float64Array(cells.length));
      ownLines.forEach((line, bar) => (column[line] = values[bar]));
    }
  });
  return { ...labelsOf(market, symbols, cells), columns };
}
