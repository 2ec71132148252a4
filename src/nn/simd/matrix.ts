import { type Arena, LINE } from '../arena';
import type { Kernels } from '../kernel-check';
import type { Table } from '../network';
import type { Tensor } from '../spec';

/** The kernels work on panels of sixteen columns, and tiles of five rows. */
const PANEL = 16;
export const TILE = 5;

/** The floats that a sparse product needs to list one row. */
const LIST = 256;

export const panelsFor = (columns: number): number => Math.ceil(columns / PANEL);

/** Rows in the arena, padded with zeros to whole panels. */
export class Matrix implements Table {
  readonly rowBytes: number;
  private readonly address: number;

  private constructor(
    readonly data: Float32Array,
    readonly stride: number,
  ) {
    this.rowBytes = 4 * stride;
    this.address = data.byteOffset;
  }

  static zeros(arena: Arena, rows: number, panels: number): Matrix {
    // An odd number of cache lines a row spreads a column over all the cache's sets.
    const stride = (panels | 1) * PANEL;
    return new Matrix(arena.floats(rows * stride), stride);
  }

  /** The same memory, from a later row on. */
  from(row: number): Matrix {
    return new Matrix(this.data.subarray(row * this.stride), this.stride);
  }

  /** The same memory, from a later panel on. */
  rightOf(panels: number): Matrix {
    return new Matrix(this.data.subarray(panels * PANEL), this.stride);
  }

  at(row: number): number {
    return this.address + row * this.rowBytes;
  }
}

/** Calls `visit` for each panel of a tensor whose columns are `groups` equal runs, each padded on its own. */
function eachPanel(
  tensor: Tensor,
  groups: number,
  visit: (panel: number, column: number, width: number) => void,
): void {
  const run = tensor.columns / groups;
  for (let group = 0, panel = 0; group < groups; group++) {
    for (let done = 0; done < run; done += PANEL) visit(panel++, group * run + done, Math.min(PANEL, run - done));
  }
}

interface Use {
  learning: boolean;
  passesBack: boolean;
  /** Where the input is largely zeros: the most rows of it that go forward at once. */
  sparseRows?: number;
}

/** A weight matrix or a bias, packed for the kernels, with its gradient. An LSTM's has four groups of columns. */
export class Weights {
  private readonly kernels: Kernels;
  readonly panels: number;
  /** Panel after panel, so that a product reads straight through. For a bias this is simply a padded row. */
  readonly packed: number;
  private readonly transposed: number | null;
  private readonly gradient: Matrix;
  private readonly tiledRows: number;
  private readonly multiply: Kernels['multiply'];
  private readonly lists: number;

  constructor(
    arena: Arena,
    private readonly tensor: Tensor,
    private readonly groups: number,
    { learning, passesBack, sparseRows = 0 }: Use,
  ) {
    this.kernels = arena.kernels;
    this.panels = groups * panelsFor(tensor.columns / groups);
    this.packed = arena.floats(this.panels * PANEL * tensor.rows).byteOffset;
    const padded = this.panels * PANEL * panelsFor(tensor.rows) * PANEL;
    this.transposed = learning && passesBack ? arena.floats(padded).byteOffset : null;
    this.tiledRows = Math.ceil(tensor.rows / TILE) * TILE;
    this.gradient = Matrix.zeros(arena, learning ? this.tiledRows : 0, this.panels);
    this.multiply = sparseRows ? this.kernels.multiplySparse : this.kernels.multiply;
    this.lists = arena.floats(sparseRows && LIST * Math.max(sparseRows, this.tiledRows)).byteOffset;
  }

  load(weights: Float32Array): void {
    const { kernels, tensor, transposed } = this;
    const { rows, stride } = tensor;
    eachPanel(tensor, this.groups, (panel, column, width) => {
      const packed = this.packed + panel * rows * LINE;
      kernels.copy(packed, LINE, weights.byteOffset + 4 * (tensor.offset + column), 4 * stride, 4, rows, width);
      for (let row = 0; transposed !== null && row < rows; row += PANEL) {
        const to = transposed + (row * this.panels + panel * PANEL) * LINE;
        kernels.copy(to, LINE, packed + row * LINE, 4, LINE, width, Math.min(PANEL, rows - row));
      }
    });
  }

  /** Rows of `out` = bias + the same rows of `input` x weights. With no bias, it adds to `out`. */
  forward(input: Matrix, out: Matrix, row: number, rows: number, bias: Weights | null): void {
    const depth = this.tensor.rows;
    // prettier-ignore
    this.multiply(out.at(row), out.rowBytes, bias ? bias.packed : out.at(row), bias ? 0 : out.rowBytes,
      input.at(row), input.rowBytes, 4, this.packed, LINE, depth * LINE, rows, this.panels, depth, this.lists);
  }

  /** Adds `outGradient` x transposed weights to the same rows of `inputGradient`. */
  passBack(outGradient: Matrix, inputGradient: Matrix, row: number, rows: number): void {
    if (this.transposed === null) return;
    const depth = this.groups === 1 ? this.tensor.columns : this.panels * PANEL;
    const to = inputGradient.at(row);
    // prettier-ignore
    this.kernels.multiply(to, inputGradient.rowBytes, to, inputGradient.rowBytes,
      outGradient.at(row), outGradient.rowBytes, 4, this.transposed, LINE, this.panels * PANEL * LINE,
      rows, panelsFor(this.tensor.rows), depth);
  }

  /** Adds these rows' share to the gradient. A bias has no input. */
  accumulate(input: Matrix | null, outGradient: Matrix, row: number, rows: number): void {
    const [to, toRow] = [this.gradient.at(0), this.gradient.rowBytes];
    if (input === null) {
      this.kernels.addColumnSums(to, outGradient.at(row), outGradient.rowBytes, rows, this.panels);
    } else {
      // prettier-ignore
      this.multiply(to, toRow, to, toRow, input.at(row), 4, input.rowBytes,
        outGradient.at(row), outGradient.rowBytes, LINE, this.tiledRows, this.panels, rows, this.lists);
    }
  }

  /** Moves the gradient into the flat vector, and starts it again from zero. */
  flush(flat: Float32Array): void {
    const { kernels, tensor, gradient } = this;
    eachPanel(tensor, this.groups, (panel, column, width) => {
      const to = flat.byteOffset + 4 * (tensor.offset + column);
      kernels.copy(to, 4 * tensor.stride, gradient.at(0) + panel * LINE, gradient.rowBytes, 4, tensor.rows, width);
    });
    gradient.data.fill(0);
  }
}
