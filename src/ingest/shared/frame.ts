// Rows on their way to being bars: named columns of equal length.
import type { WrittenBars } from '../../market/bars';
import { refuseTooMany } from './limits';

type Required = 'time' | 'open' | 'high' | 'low' | 'close' | 'origin';

/** `origin` is a row's file and line, for the quality report. Extra columns carry a prefix, so that no name can clash. */
export type Frame = Record<Required, Float64Array> & Record<string, Float64Array | undefined>;

export const EXTRA = 'extra ';

export const columnsOf = (frame: Frame): [string, Float64Array][] =>
  Object.entries(frame).filter((entry): entry is [string, Float64Array] => entry[1] !== undefined);

/** Columns that are one array, as a trade's four prices are, stay one array. */
export function mapColumns(frame: Frame, change: (column: Float64Array) => Float64Array): Frame {
  const changed = new Map<Float64Array, Float64Array>();
  for (const [, column] of columnsOf(frame)) if (!changed.has(column)) changed.set(column, change(column));
  return Object.fromEntries(columnsOf(frame).map(([name, column]) => [name, changed.get(column)])) as Frame;
}

function pickRows(frame: Frame, rows: ArrayLike<number>): Frame {
  return mapColumns(frame, (column) => {
    const picked = new Float64Array(rows.length);
    for (let row = 0; row < rows.length; row++) picked[row] = column[rows[row]];
    return picked;
  });
}

/** The frame itself if every row passes. */
export function keepRows(frame: Frame, keeps: (row: number) => boolean): Frame {
  const { length } = frame.time;
  let kept = 0;
  while (kept < length && keeps(kept)) kept++;
  if (kept === length) return frame;
  const rows = new Uint32Array(length).map((_, row) => row);
  for (let row = kept + 1; row < length; row++) if (keeps(row)) rows[kept++] = row;
  return pickRows(frame, rows.subarray(0, kept));
}

export const withoutExtras = (frame: Frame, names: string[]): Frame => ({
  ...frame,
  ...Object.fromEntries(names.map((name) => [EXTRA + name, undefined])),
});

export const reversed = (frame: Frame): Frame => mapColumns(frame, (column) => column.toReversed());

/** Rows that share a time keep their order. */
export function inTimeOrder(frame: Frame): Frame {
  const { time } = frame;
  let row = 1;
  while (row < time.length && time[row] >= time[row - 1]) row++;
  if (row >= time.length) return frame;
  const rows = new Uint32Array(time.length).map((_, index) => index);
  return pickRows(
    frame,
    rows.sort((a, b) => time[a] - time[b] || a - b),
  );
}

/** Joins frames end to end. A column that a frame lacks is NaN there. */
export class FrameBuilder {
  length = 0;
  private capacity = 0;
  private readonly columns = new Map<string, Float64Array>();

  /** Memory that is never written costs nothing, so a generous guess saves copying. */
  reserve(more: number): void {
    if (this.length + more <= this.capacity) return;
    this.capacity = Math.ceil(Math.max(this.length + more, 1.5 * this.capacity));
    for (const [name, column] of this.columns) {
      const larger = new Float64Array(this.capacity);
      larger.set(column.subarray(0, this.length));
      this.columns.set(name, larger);
    }
  }

  add(frame: Frame): void {
    const [start, end] = [this.length, this.length + frame.time.length];
    refuseTooMany(end, this.columns.size);
    this.reserve(end - start);
    for (const [name] of columnsOf(frame)) {
      if (!this.columns.has(name)) this.columns.set(name, new Float64Array(this.capacity).fill(NaN, 0, start));
    }
    for (const [name, column] of this.columns) {
      const values = frame[name];
      if (values) column.set(values, start);
      else column.fill(NaN, start, end);
    }
    this.length = end;
  }

  reverseFrom(start: number): void {
    for (const column of this.columns.values()) column.subarray(start, this.length).reverse();
  }

  build(): Frame {
    return Object.fromEntries(
      [...this.columns].map(([name, column]) => [name, column.subarray(0, this.length)]),
    ) as Frame;
  }
}

export function toBars(frame: Frame): WrittenBars {
  const { time, open, high, low, close, volume = null, adjustedClose } = frame;
  const extras = columnsOf(frame).filter(([name]) => name.startsWith(EXTRA));
  const columns = new Map(extras.map(([name, column]) => [name.slice(EXTRA.length), column]));
  return { time, open, high, low, close, volume, adjustedClose, columns };
}

export function toFrame({ columns, volume, ...prices }: WrittenBars): Frame {
  const extras = Object.fromEntries([...columns].map(([name, column]) => [EXTRA + name, column]));
  return { ...prices, volume: volume ?? undefined, origin: new Float64Array(prices.time.length).fill(NaN), ...extras };
}
