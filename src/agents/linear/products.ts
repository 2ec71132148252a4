import type { Rows } from '../../market/ranges';
import { Arena, LINE } from '../../nn/arena';
import { Matrix, panelsFor } from '../../nn/simd/matrix';

/** Small enough for the cache, and for float32 to keep a block's sums. */
export const BLOCK = 256;

/** Values for each bar, written a block of bars at a time. */
export interface Side {
  width: number;
  /** @param arena that of the blocks, for any room that the side needs */
  writerIn(arena: Arena): (first: number, bars: number, block: Matrix) => void;
}

export const barByBar = (width: number, write: (bar: number, out: Float32Array, at: number) => void): Side => ({
  width,
  writerIn: () => (first, bars, block) => {
    for (let i = 0; i < bars; i++) write(first + i, block.data, i * block.stride);
  },
});

/** Sums over bars of every left value times every right value, a row for each left one. With no right, the Gram matrix. */
export function sumProducts({ start, end }: Rows, left: Side, right = left): Float64Array[] {
  const arena = new Arena();
  const panels = panelsFor(right.width);
  const a = Matrix.zeros(arena, BLOCK, panelsFor(left.width));
  const b = right === left ? a : Matrix.zeros(arena, BLOCK, panels);
  const [product, zeros] = [left.width, 1].map((rows) => Matrix.zeros(arena, rows, panels));
  const sums = Array.from({ length: left.width }, () => new Float64Array(right.width));
  const [writeLeft, writeRight] = [left.writerIn(arena), right.writerIn(arena)];
  const gather = (): void =>
    sums.forEach((row, i) => {
      for (let j = 0; j < row.length; j++) row[j] += product.data[i * product.stride + j];
    });
  for (let first = start, blocks = 0; first < end; first += BLOCK, blocks++) {
    const bars = Math.min(BLOCK, end - first);
    writeLeft(first, bars, a);
    if (b !== a) writeRight(first, bars, b);
    const from = blocks % 16 === 0 ? [zeros.at(0), 0] : [product.at(0), product.rowBytes];
    // prettier-ignore
    arena.kernels.multiply(product.at(0), product.rowBytes, from[0], from[1], a.at(0), 4, a.rowBytes,
      b.at(0), b.rowBytes, LINE, left.width, panels, bars);
    if (blocks % 16 === 15 || first + BLOCK >= end) gather();
  }
  return sums;
}
