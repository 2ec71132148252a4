import { type Arena, LINE } from '../arena';
import { DropoutMask } from '../dropout-mask';
import type { Kernels } from '../kernel-check';
import type { Tensor } from '../spec';
import { Matrix, panelsFor, Weights } from './matrix';

/** What passes between layers, a row for each step of each agent. The network's input takes no gradient. */
export interface Signal {
  width: number;
  values: Matrix;
  gradient: Matrix | null;
  /** Dropout has left so many zeros that skipping them pays. */
  isSparse?: boolean;
}

/** What the layers of one network share. */
export interface Frame {
  arena: Arena;
  batch: number;
  rows: number;
  learning: boolean;
  tensors: Map<string, Tensor>;
}

/** `backward` adds to its input's gradient, and goes through a rollout in spans, the last span first. */
export interface Layer {
  readonly output: Signal & { gradient: Matrix };
  readonly weights: Weights[];
  forward(row: number): void;
  backward?(row: number, rows: number): void;
}

export function signal({ arena, rows, learning }: Frame, width: number): Layer['output'] {
  const panels = panelsFor(width);
  return {
    width,
    values: Matrix.zeros(arena, rows, panels),
    gradient: Matrix.zeros(arena, learning ? rows : 0, panels),
  };
}

export const tensorOf = ({ tensors }: Frame, name: string): Tensor => tensors.get(name) as Tensor;

export function weightsOf(frame: Frame, name: string, groups: number, passesBack: boolean, isSparse = false): Weights {
  const use = { learning: frame.learning, passesBack, sparseRows: isSparse ? frame.batch : 0 };
  return new Weights(frame.arena, tensorOf(frame, name), groups, use);
}

export class Dense implements Layer {
  readonly output: Layer['output'];
  readonly weights: [kernel: Weights, bias: Weights];
  private readonly kernels: Kernels;

  constructor(
    private readonly frame: Frame,
    name: string,
    private readonly input: Signal,
    units: number,
    private readonly squashes: boolean,
  ) {
    this.kernels = frame.arena.kernels;
    this.output = signal(frame, units);
    this.weights = [
      weightsOf(frame, `${name}/kernel`, 1, input.gradient !== null),
      weightsOf(frame, `${name}/bias`, 1, false),
    ];
  }

  forward(row: number): void {
    const { values } = this.output;
    const kernel = this.weights[0];
    kernel.forward(this.input.values, values, row, this.frame.batch, this.weights[1]);
    if (this.squashes)
      this.kernels.tanhForward(values.at(row), values.rowBytes, this.frame.batch, kernel.panels * LINE);
  }

  backward(row: number, rows: number): void {
    const { values, gradient } = this.output;
    const [kernel, bias] = this.weights;
    if (this.squashes) this.kernels.tanhBackward(gradient.at(row), values.at(row), rows * values.rowBytes);
    kernel.accumulate(this.input.values, gradient, row, rows);
    bias.accumulate(null, gradient, row, rows);
    if (this.input.gradient) kernel.passBack(gradient, this.input.gradient, row, rows);
  }
}

export class Dropout implements Layer {
  readonly output: Layer['output'];
  readonly weights = [];
  readonly keep: DropoutMask;

  constructor(
    private readonly frame: Frame,
    private readonly input: Signal,
    rate: number,
  ) {
    this.output = signal(frame, input.width);
    this.keep = new DropoutMask(frame.arena, frame.rows, input.values.stride, input.width, rate);
  }

  forward(row: number): void {
    this.scale(this.output.values, this.input.values, row, this.frame.batch);
  }

  backward(row: number, rows: number): void {
    // Nothing else reads this layer's input, so its gradient can be written and need not be added.
    if (this.input.gradient) this.scale(this.input.gradient, this.output.gradient, row, rows);
  }

  private scale(to: Matrix, from: Matrix, row: number, rows: number): void {
    this.frame.arena.kernels.scale(to.at(row), from.at(row), this.keep.at(row), rows * from.rowBytes);
  }
}
