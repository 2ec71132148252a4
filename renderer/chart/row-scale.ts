import type { Candle } from '../../src/contract/chart';

/** Rows from `start` up to `end`; in a view they may be fractions. */
export interface Span {
  start: number;
  end: number;
}

/**
 * Converts between a dataset's rows and places along a window's candles, where candle i runs from place i to i + 1.
 * Beyond the window it carries on at the window's mean rate, so the view can move before the next window has come.
 */
export class RowScale {
  readonly loaded: Span;
  readonly #rowsPerCandle: number;

  constructor(readonly candles: Candle[]) {
    this.loaded = { start: candles[0].start, end: candles[candles.length - 1].end };
    this.#rowsPerCandle = (this.loaded.end - this.loaded.start) / candles.length;
  }

  placeOf(row: number): number {
    const { candles, loaded } = this;
    if (row < loaded.start) return (row - loaded.start) / this.#rowsPerCandle;
    if (row >= loaded.end) return candles.length + (row - loaded.end) / this.#rowsPerCandle;
    let index = 0;
    for (let last = candles.length - 1; index < last;) {
      const middle = (index + last) >>> 1;
      if (row < candles[middle].end) last = middle;
      else index = middle + 1;
    }
    const { start, end } = candles[index];
    return index + (row - start) / (end - start);
  }

  rowAt(place: number): number {
    const { candles, loaded } = this;
    if (place < 0) return loaded.start + place * this.#rowsPerCandle;
    if (place >= candles.length) return loaded.end + (place - candles.length) * this.#rowsPerCandle;
    const { start, end } = candles[Math.floor(place)];
    return start + (place % 1) * (end - start);
  }

  /** The middle of the candle that holds a row. */
  middleOf(row: number): number {
    return Math.floor(this.placeOf(row)) + 0.5;
  }
}
