import { fma } from './vector';

/** A panel is sixteen columns: one cache line of a row. */
const PANEL: usize = 64;

/** Five rows by one panel: twenty sums that stay in registers. */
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
    const b0 = v128.load(b, 0), b1 = v128.load(b, 16), b2 = v128.load(b, 32), b3 = v128.load(b, 48);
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
  v128.store(out, p0, 0); v128.store(out, p1, 16); v128.store(out, p2, 32); v128.store(out, p3, 48);
  out += outRow;
  v128.store(out, q0, 0); v128.store(out, q1, 16); v128.store(out, q2, 32); v128.store(out, q3, 48);
  out += outRow;
  v128.store(out, r0, 0); v128.store(out, r1, 16); v128.store(out, r2, 32); v128.store(out, r3, 48);
  out += outRow;
  v128.store(out, s0, 0); v128.store(out, s1, 16); v128.store(out, s2, 32); v128.store(out, s3, 48);
  out += outRow;
  v128.store(out, t0, 0); v128.store(out, t1, 16); v128.store(out, t2, 32); v128.store(out, t3, 48);
}

/** One row by four panels, for stepping a single agent. */
// prettier-ignore
function oneRow(
  out: usize, start: usize, a: usize, aStep: usize, b: usize, bStep: usize, bPanel: usize, depth: i32,
): void {
  let p0 = v128.load(start, 0), p1 = v128.load(start, 16), p2 = v128.load(start, 32), p3 = v128.load(start, 48);
  let q0 = v128.load(start, 64), q1 = v128.load(start, 80), q2 = v128.load(start, 96), q3 = v128.load(start, 112);
  let r0 = v128.load(start, 128), r1 = v128.load(start, 144), r2 = v128.load(start, 160), r3 = v128.load(start, 176);
  let s0 = v128.load(start, 192), s1 = v128.load(start, 208), s2 = v128.load(start, 224), s3 = v128.load(start, 240);
  do {
    const x = v128.load32_splat(a);
    let at = b;
    p0 = fma(x, v128.load(at, 0), p0); p1 = fma(x, v128.load(at, 16), p1);
    p2 = fma(x, v128.load(at, 32), p2); p3 = fma(x, v128.load(at, 48), p3);
    at += bPanel;
    q0 = fma(x, v128.load(at, 0), q0); q1 = fma(x, v128.load(at, 16), q1);
    q2 = fma(x, v128.load(at, 32), q2); q3 = fma(x, v128.load(at, 48), q3);
    at += bPanel;
    r0 = fma(x, v128.load(at, 0), r0); r1 = fma(x, v128.load(at, 16), r1);
    r2 = fma(x, v128.load(at, 32), r2); r3 = fma(x, v128.load(at, 48), r3);
    at += bPanel;
    s0 = fma(x, v128.load(at, 0), s0); s1 = fma(x, v128.load(at, 16), s1);
    s2 = fma(x, v128.load(at, 32), s2); s3 = fma(x, v128.load(at, 48), s3);
    a += aStep;
    b += bStep;
  } while (--depth);
  v128.store(out, p0, 0); v128.store(out, p1, 16); v128.store(out, p2, 32); v128.store(out, p3, 48);
  v128.store(out, q0, 64); v128.store(out, q1, 80); v128.store(out, q2, 96); v128.store(out, q3, 112);
  v128.store(out, r0, 128); v128.store(out, r1, 144); v128.store(out, r2, 160); v128.store(out, r3, 176);
  v128.store(out, s0, 192); v128.store(out, s1, 208); v128.store(out, s2, 224); v128.store(out, s3, 240);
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
  for (let panel: usize = 0; panel < panels; panel++) {
    for (let row: usize = 0; row < tiled; row += 5) {
      inline.always(fiveRows(out + row * outRow + panel * PANEL, outRow, start + row * startRow + panel * PANEL, startRow,
        a + row * aRow, aRow, aStep, b + panel * bPanel, bStep, depth));
    }
  }
  for (let row = tiled; row < rows; row++) {
    const to = out + row * outRow, from = start + row * startRow, left = a + row * aRow;
    let panel: usize = 0;
    for (; panel + 4 <= panels; panel += 4) {
      inline.always(oneRow(to + panel * PANEL, from + panel * PANEL, left, aStep, b + panel * bPanel, bStep, bPanel, depth));
    }
    // One panel waits on the multiplier's latency anyway, so doing the same row five times over costs little.
    for (; panel < panels; panel++) {
      inline.always(fiveRows(to + panel * PANEL, 0, from + panel * PANEL, 0, left, 0, aStep, b + panel * bPanel, bStep, depth));
    }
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
