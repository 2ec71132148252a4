// Moody and Saffell's trader: position = tanh(bias + weights x recent inputs + feedback x last position).
// Theta is laid out in that order. The kernel steps two thetas at once, for the time of one.
import type { Rows } from '../../market/ranges';
import type { Arena } from '../../nn/arena';
import { PNL_COLUMNS } from '../pnl-table';

export const PAIR = 2;

type Numbers = Float32Array | Float64Array;

export interface TraderInput {
  /** A row of `width` for each bar. */
  inputs: Numbers;
  width: number;
  depth: number;
  /** The post's input ends a bar early. */
  skipsNewest: boolean;
  rules: Uint8Array | null;
  longOnly: boolean;
}

/** The bars before a decision's own that its input reaches back to. The trader is flat until it has seen them. */
export const lookBackOf = ({ depth, skipsNewest }: Pick<TraderInput, 'depth' | 'skipsNewest'>): number =>
  depth - 1 + Number(skipsNewest);

/** Room in the arena for a block of bars. It is plain data, which threads share. */
export class BarBlock {
  readonly inputs: Numbers;
  /** With one row more, before the first bar's. */
  readonly pnl: Numbers;
  readonly rules: Uint8Array;
  readonly width: number;
  readonly count: number;
  readonly least: number;
  /** The bars that are traded, and how many before them are flat for want of a window. */
  bars = 0;
  flatBars = 0;

  constructor(arena: Arena, view: TraderInput, capacity: number) {
    const room = (length: number): Numbers =>
      view.inputs instanceof Float64Array ? arena.doubles(length) : arena.floats(length);
    this.inputs = room((capacity + lookBackOf(view)) * view.width);
    this.pnl = room((capacity + 1) * PNL_COLUMNS);
    const { buffer, byteOffset } = arena.floats(Math.ceil(capacity / 4));
    this.rules = new Uint8Array(buffer, byteOffset, capacity);
    this.width = view.width;
    this.count = view.depth * view.width;
    this.least = view.longOnly ? 0 : -1;
  }

  /** @param pnl indexed by the view's bars; without it every return is 0 */
  load(view: TraderInput, { start, end }: Rows, pnl?: Numbers): this {
    const first = Math.min(end, Math.max(start, lookBackOf(view)));
    [this.flatBars, this.bars] = [first - start, end - first];
    if (this.bars === 0) return this;
    this.inputs.set(view.inputs.subarray((first - lookBackOf(view)) * view.width, end * view.width));
    this.rules.set(view.rules?.subarray(first, end) ?? []);
    this.pnl.set(pnl?.subarray(first * PNL_COLUMNS, end * PNL_COLUMNS) ?? [], PNL_COLUMNS);
    return this;
  }
}

/** The mean of a trader's returns, and the objective's measure of their risk. */
export interface Ratio {
  mean: number;
  risk: number;
}

/** One thread's pair of traders on a block. Its arrays hold the two traders' values in turn. */
export class TraderPair {
  /** With one pair more, in front: the positions held into the bars last traded. */
  readonly positions: Float64Array;
  /** At each bar: what the last position earned, less the cost of moving to the new one. */
  readonly returns: Float64Array;
  private readonly theta: Float64Array;
  private readonly gradient: Float64Array;
  private readonly figures: Float64Array;

  constructor(
    private readonly arena: Arena,
    private readonly block: BarBlock,
    private readonly objective: 'sharpe' | 'sortino' = 'sharpe',
  ) {
    [this.positions, this.returns] = [1, 0].map((extra) => arena.doubles(PAIR * (block.rules.length + extra)));
    [this.theta, this.gradient] = [0, 1].map(() => arena.doubles(PAIR * (block.count + 2)));
    this.figures = arena.doubles(4 * PAIR);
  }

  /** Trades some of the block's bars with one theta or two. */
  forward(thetas: ArrayLike<number>[], feeFactor = 1, window = this.whole): Ratio[] {
    const { theta, figures } = this;
    for (let i = 0; i < theta.length; i++) theta[i] = (thetas[i % PAIR] ?? thetas[0])[Math.floor(i / PAIR)];
    this.step(feeFactor, window, 0);
    return thetas.map((_, own) => {
      const [mean, squares, losses] = [0, 1, 2].map((sum) => figures[PAIR * sum + own] / this.lengthOf(window));
      return { mean, risk: Math.sqrt(this.objective === 'sharpe' ? squares - mean * mean : losses) };
    });
  }

  /**
   * Goes forward, and takes the gradient of each trader's mean over risk. Where there is no risk, it is zero.
   * @param overall the ratio of a longer range. The gradient is then the window's estimate of that ratio's.
   */
  gradients(
    thetas: ArrayLike<number>[],
    feeFactor = 1,
    window = this.whole,
    overall?: Ratio[],
  ): (Ratio & { gradient: Float64Array })[] {
    const { figures, gradient } = this;
    const ratios = this.forward(thetas, feeFactor, window);
    const bars = this.lengthOf(window);
    figures.fill(0);
    (overall ?? ratios).forEach(({ mean, risk }, own) => {
      const [centre, cap] = this.objective === 'sharpe' ? [mean, Infinity] : [0, 0];
      const slopes = risk > 0 ? [1 / (risk * bars), mean / (risk ** 3 * bars), centre, cap] : [];
      slopes.forEach((value, index) => (figures[PAIR * index + own] = value));
    });
    gradient.fill(0);
    this.step(feeFactor, window, gradient.byteOffset);
    return ratios.map(({ mean, risk }, own) => {
      const slopes = new Float64Array(gradient.length / PAIR);
      for (let i = 0; i < slopes.length; i++) slopes[i] = gradient[PAIR * i + own];
      return { mean, risk, gradient: slopes };
    });
  }

  private get whole(): Rows {
    return { start: 0, end: this.block.bars };
  }

  private lengthOf({ start, end }: Rows): number {
    return end - start + (start === 0 ? this.block.flatBars : 0);
  }

  private step(feeFactor: number, { start, end }: Rows, gradient: number): void {
    const { inputs, pnl, rules, width, count, least } = this.block;
    const bytes = inputs.BYTES_PER_ELEMENT;
    // prettier-ignore
    this.arena.kernels.trader(bytes, this.theta.byteOffset, count, inputs.byteOffset + bytes * width * start,
      bytes * width, pnl.byteOffset + bytes * PNL_COLUMNS * (start + 1), rules.byteOffset + start, least, feeFactor,
      this.positions.byteOffset + 8 * PAIR, this.returns.byteOffset, end - start, this.figures.byteOffset, gradient);
  }
}
