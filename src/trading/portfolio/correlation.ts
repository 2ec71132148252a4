// Correlations, shrunk towards none and kept as a Cholesky factor.

/** A few years cannot measure thousands of correlations, and an inverse magnifies their errors. So most of each is given up. */
const SHRINKAGE = 0.7;

/** Where a row of a lower triangle begins. */
const rowAt = (row: number): number => (row * (row + 1)) >> 1;

/** Four sums at once, since each addition waits for the one before it. */
function dot(a: Float32Array, from: number, b: Float32Array | Float64Array, at: number, count: number): number {
  let [first, second, third, fourth, k] = [0, 0, 0, 0, 0];
  for (; k + 3 < count; k += 4) {
    first += a[from + k] * b[at + k];
    second += a[from + k + 1] * b[at + k + 1];
    third += a[from + k + 2] * b[at + k + 2];
    fourth += a[from + k + 3] * b[at + k + 3];
  }
  for (; k < count; k++) first += a[from + k] * b[at + k];
  return first + second + (third + fourth);
}

export class CorrelationMatrix {
  constructor(
    readonly factor: Float32Array,
    private readonly size: number,
  ) {}

  /** @param products the sums of the products of the members' moves, as a lower triangle */
  static of(products: Float64Array, size: number): CorrelationMatrix {
    const factor = new Float32Array(products.length);
    const deviations = Float64Array.from({ length: size }, (_, i) => Math.sqrt(products[rowAt(i) + i]) || 1);
    for (let i = 0; i < size; i++) {
      for (let j = 0, own = rowAt(i); j <= i; j++) {
        const other = rowAt(j);
        const shrunk = i === j ? 1 : ((1 - SHRINKAGE) * products[own + j]) / (deviations[i] * deviations[j]);
        const rest = shrunk - dot(factor, own, factor, other, j);
        factor[own + j] = i === j ? Math.sqrt(rest) : rest / factor[other + j];
      }
    }
    return new CorrelationMatrix(factor, size);
  }

  /** Multiplies by the inverse of the shrunk matrix, in place. Members that move together then share one bet. */
  diversify(bets: Float64Array): void {
    const { factor, size } = this;
    for (let i = 0; i < size; i++) bets[i] = (bets[i] - dot(factor, rowAt(i), bets, 0, i)) / factor[rowAt(i) + i];
    for (let i = size - 1; i >= 0; i--) {
      const own = rowAt(i);
      const solved = (bets[i] /= factor[own + i]);
      for (let k = 0; k < i; k++) bets[k] -= factor[own + k] * solved;
    }
  }

  /**
   * The volatility of a portfolio, by the correlations as they were measured: shrunk ones would understate it.
   * @param risks each position's own volatility, signed
   * @param room is overwritten
   */
  volatilityOf(risks: Float64Array, room: Float64Array): number {
    const { factor, size } = this;
    let [alone, shrunk] = [0, 0];
    room.fill(0);
    for (let i = 0; i < size; i++) {
      const own = rowAt(i);
      const risk = risks[i];
      if (risk !== 0) for (let k = 0; k <= i; k++) room[k] += factor[own + k] * risk;
      alone += risk * risk;
    }
    for (let k = 0; k < size; k++) shrunk += room[k] * room[k];
    // A hedge that was perfect in the past is not trusted to stay so.
    return Math.sqrt(Math.max(alone / 4, (shrunk - SHRINKAGE * alone) / (1 - SHRINKAGE)));
  }
}
