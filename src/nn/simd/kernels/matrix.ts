import { fma } from './vector';

/** A panel is sixteen columns: one cache line of a row. */
const PANEL: usize = 64;

// A tile's sums must stay in registers. The sixteen 128-bit registers of an x64 processor hold only half of them, so it has
// a build with `HALF_TILES`. There the other half is never stored, and the compiler drops it. The results have the same bits.
const TILE_BYTES: usize = HALF_TILES ? PANEL / 2 : PANEL;
const ROW_PANELS: usize = HALF_TILES ? 2 : 4;

/** A sparse product takes at most this many rows of `b` at once, so that a few panels of them stay in the first cache. */
const LONGEST_RUN: i32 = 127;
/** An entry of a list is a value of `a` and the offset of its row in `b`. A list has its length before its entries. */
const ENTRY: usize = 8;
const LIST: usize = ENTRY * (LONGEST_RUN + 1);

function storeTileRow(at: usize, v0: v128, v1: v128, v2: v128, v3: v128): void {
  v128.store(at, v0, 0);
  v128.store(at, v1, 16);
  if (HALF_TILES) return;
  v128.store(at, v2, 32);
  v128.store(at, v3, 48);
}

/** A tile: five rows by one panel. */
// prettier-ignore
function fiveRows(
  out: usize, outRow: usize, start: usize, startRow: usize,
  a: usize, aRow: usize, aStep: usize, b: usize, bStep: usize, depth: i32,
): void {
  let p0 = v128.load(start, 0), p1 = v128.load(start, 16), p2 = v128.load(start, 32), p3 = v128.load(start, 48);
  start += startRow;
  let q0 = v128.load(start, 0), q1 = v128.load(start, 16), q2 = v128.load(start, 32), q3 = v128.load(start, 48);
  start += startRow;
  let r0 = v128.load(start, 0), r1 = v128.load(start, 16), r2 = v128.load(start, 32), r3 = v128.load(start, 48);
  start += startRow;
  let s0 = v128.load(start, 0), s1 = v128.load(start, 16), s2 = v128.load(start, 32), s3 = v128.load(start, 48);
  start += startRow;
  let t0 = v128.load(start, 0), t1 = v128.load(start, 16), t2 = v128.load(start, 32), t3 = v128.load(start, 48);
  const a1 = a + aRow, a2 = a1 + aRow, a3 = a2 + aRow, a4 = a3 + aRow;
  let along: usize = 0;
  do {
    const b0 = v128.load(b, 0), b1 = v128.load(b, 16);
    const b2 = HALF_TILES ? b0 : v128.load(b, 32), b3 = HALF_TILES ? b0 : v128.load(b, 48);
    let x = v128.load32_splat(a + along);
    p0 = fma(x, b0, p0); p1 = fma(x, b1, p1); p2 = fma(x, b2, p2); p3 = fma(x, b3, p3);
    x = v128.load32_splat(a1 + along);
    q0 = fma(x, b0, q0); q1 = fma(x, b1, q1); q2 = fma(x, b2, q2); q3 = fma(x, b3, q3);
    x = v128.load32_splat(a2 + along);
    r0 = fma(x, b0, r0); r1 = fma(x, b1, r1); r2 = fma(x, b2, r2); r3 = fma(x, b3, r3);
    x = v128.load32_splat(a3 + along);
    s0 = fma(x, b0, s0); s1 = fma(x, b1, s1); s2 = fma(x, b2, s2); s3 = fma(x, b3, s3);
    x = v128.load32_splat(a4 + along);
    t0 = fma(x, b0, t0); t1 = fma(x, b1, t1); t2 = fma(x, b2, t2); t3 = fma(x, b3, t3);
    along += aStep;
    b += bStep;
  } while (--depth);
  inline.always(storeTileRow(out, p0, p1, p2, p3));
  inline.always(storeTileRow(out + outRow, q0, q1, q2, q3));
  inline.always(storeTileRow(out + 2 * outRow, r0, r1, r2, r3));
  inline.always(storeTileRow(out + 3 * outRow, s0, s1, s2, s3));
  inline.always(storeTileRow(out + 4 * outRow, t0, t1, t2, t3));
}

/**
 * One row by `panels` panels: 1, 2 or 4, and known when it is compiled.
 * If `isListed`, `a` holds the entries of a list, which say where in `b` to read.
 */
// prettier-ignore
function oneRow(
  out: usize, start: usize, a: usize, aStep: usize, b: usize, bStep: usize, bPanel: usize, depth: i32,
  panels: usize, isListed: bool,
): void {
  let p0 = v128.load(start, 0), p1 = v128.load(start, 16), p2 = v128.load(start, 32), p3 = v128.load(start, 48);
  let q0 = p0, q1 = p0, q2 = p0, q3 = p0, r0 = p0, r1 = p0, r2 = p0, r3 = p0, s0 = p0, s1 = p0, s2 = p0, s3 = p0;
  if (panels > 1) {
    q0 = v128.load(start, 64); q1 = v128.load(start, 80); q2 = v128.load(start, 96); q3 = v128.load(start, 112);
  }
  if (panels > 2) {
    r0 = v128.load(start, 128); r1 = v128.load(start, 144); r2 = v128.load(start, 160); r3 = v128.load(start, 176);
    s0 = v128.load(start, 192); s1 = v128.load(start, 208); s2 = v128.load(start, 224); s3 = v128.load(start, 240);
  }
  do {
    const x = v128.load32_splat(a);
    let at = isListed ? b + load<u32>(a, 4) : b;
    p0 = fma(x, v128.load(at, 0), p0); p1 = fma(x, v128.load(at, 16), p1);
    p2 = fma(x, v128.load(at, 32), p2); p3 = fma(x, v128.load(at, 48), p3);
    if (panels > 1) {
      at += bPanel;
      q0 = fma(x, v128.load(at, 0), q0); q1 = fma(x, v128.load(at, 16), q1);
      q2 = fma(x, v128.load(at, 32), q2); q3 = fma(x, v128.load(at, 48), q3);
    }
    if (panels > 2) {
      at += bPanel;
      r0 = fma(x, v128.load(at, 0), r0); r1 = fma(x, v128.load(at, 16), r1);
      r2 = fma(x, v128.load(at, 32), r2); r3 = fma(x, v128.load(at, 48), r3);
      at += bPanel;
      s0 = fma(x, v128.load(at, 0), s0); s1 = fma(x, v128.load(at, 16), s1);
      s2 = fma(x, v128.load(at, 32), s2); s3 = fma(x, v128.load(at, 48), s3);
    }
    a += aStep;
    b += bStep;
  } while (--depth);
  v128.store(out, p0, 0); v128.store(out, p1, 16); v128.store(out, p2, 32); v128.store(out, p3, 48);
  if (panels > 1) {
    v128.store(out, q0, 64); v128.store(out, q1, 80); v128.store(out, q2, 96); v128.store(out, q3, 112);
  }
  if (panels > 2) {
    v128.store(out, r0, 128); v128.store(out, r1, 144); v128.store(out, r2, 160); v128.store(out, r3, 176);
    v128.store(out, s0, 192); v128.store(out, s1, 208); v128.store(out, s2, 224); v128.store(out, s3, 240);
  }
}

/**
 * out = start + a x b. Every stride is free, so this one product serves the forward pass, the backward pass and,
 * with `a` read by columns, weight gradients. A `startRow` of 0 adds the same bias to every row.
 */
// prettier-ignore
export function multiply(
  out: usize, outRow: usize, start: usize, startRow: usize,
  a: usize, aRow: usize, aStep: usize, b: usize, bStep: usize, bPanel: usize,
  rows: usize, panels: usize, depth: i32,
): void {
  const tiled = rows - (rows % 5);
  for (let at: usize = 0; at < panels * PANEL; at += TILE_BYTES) {
    for (let row: usize = 0; row < tiled; row += 5) {
      inline.always(fiveRows(out + row * outRow + at, outRow, start + row * startRow + at, startRow,
        a + row * aRow, aRow, aStep, b + (at / PANEL) * bPanel + (at % PANEL), bStep, depth));
    }
  }
  for (let row = tiled; row < rows; row++) {
    const to = out + row * outRow, from = start + row * startRow, left = a + row * aRow;
    let panel: usize = 0;
    for (; panel + ROW_PANELS <= panels; panel += ROW_PANELS) {
      inline.always(oneRow(to + panel * PANEL, from + panel * PANEL, left, aStep, b + panel * bPanel, bStep, bPanel, depth,
        ROW_PANELS, false));
    }
    for (; panel < panels; panel++) {
      inline.always(oneRow(to + panel * PANEL, from + panel * PANEL, left, aStep, b + panel * bPanel, bStep, 0, depth, 1, false));
    }
  }
}

/** Lists the values that are not zero, or else one zero. There is no branch on them, since half would be mispredicted. */
function listRow(list: usize, a: usize, aStep: usize, bStep: usize, depth: i32): void {
  let end = list + ENTRY;
  for (let offset: usize = 0; depth > 0; depth--, a += aStep, offset += bStep) {
    const bits = load<u32>(a);
    store<u32>(end, bits);
    store<u32>(end, <u32>offset, 4);
    end += ENTRY * <usize>(bits << 1 !== 0);
  }
  store<i32>(list, max(1, <i32>((end - list) / ENTRY) - 1));
}

/**
 * The same product, to the same bits, where dropout has left many zeros in `a`. `panels` is a multiple of four.
 * @param lists room for a list for each row
 */
// prettier-ignore
export function multiplySparse(
  out: usize, outRow: usize, start: usize, startRow: usize,
  a: usize, aRow: usize, aStep: usize, b: usize, bStep: usize, bPanel: usize,
  rows: usize, panels: usize, depth: i32, lists: usize,
): void {
  for (let runs = (depth + LONGEST_RUN - 1) / LONGEST_RUN; runs > 0; runs--) {
    const run = depth / runs;
    for (let row: usize = 0; row < rows; row++) inline.always(listRow(lists + row * LIST, a + row * aRow, aStep, bStep, run));
    for (let panel: usize = 0; panel < panels; panel += ROW_PANELS) {
      for (let row: usize = 0; row < rows; row++) {
        const list = lists + row * LIST;
        inline.always(oneRow(out + row * outRow + panel * PANEL, start + row * startRow + panel * PANEL,
          list + ENTRY, ENTRY, b + panel * bPanel, 0, bPanel, load<i32>(list), ROW_PANELS, true));
      }
    }
    depth -= run;
    a += <usize>run * aStep;
    b += <usize>run * bStep;
    start = out;
    startRow = outRow;
  }
}

export function addColumnSums(sums: usize, from: usize, fromRow: usize, rows: i32, panels: usize): void {
  for (; rows > 0; rows--, from += fromRow) {
    for (let at: usize = 0; at < panels * PANEL; at += 32) {
      const low = f32x4.add(v128.load(sums + at), v128.load(from + at));
      const high = f32x4.add(v128.load(sums + at, 16), v128.load(from + at, 16));
      v128.store(sums + at, low);
      v128.store(sums + at, high, 16);
    }
  }
}

/** Copies a block between layouts. A `fromColumn` other than 4 transposes. */
// prettier-ignore
export function copy(
  to: usize, toRow: usize, from: usize, fromRow: usize, fromColumn: usize, rows: i32, columns: usize,
): void {
  const vectorised: usize = fromColumn === 4 ? columns & ~3 : 0;
  for (; rows > 0; rows--, to += toRow, from += fromRow) {
    let column: usize = 0;
    for (; column < vectorised; column += 4) v128.store(to + column * 4, v128.load(from + column * 4));
    for (; column < columns; column++) store<f32>(to + column * 4, load<f32>(from + column * fromColumn));
  }
}
