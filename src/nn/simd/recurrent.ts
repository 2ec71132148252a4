import { LINE } from '../arena';
import { type Frame, type Layer, signal, type Signal, tensorOf, weightsOf } from './layers';
import { Matrix, panelsFor, Weights } from './matrix';

export interface Recurrent extends Layer {
  /** Each row holds what its step starts from, so a step's output is one batch further on. */
  readonly state: Matrix[];
}

function hiddenState(frame: Frame, units: number) {
  const { values, gradient } = signal({ ...frame, rows: frame.rows + frame.batch }, units);
  const output = { width: units, values: values.from(frame.batch), gradient: gradient.from(frame.batch) };
  return { hidden: values, hiddenGradient: gradient, output };
}

export class Lstm implements Recurrent {
  readonly output: Layer['output'];
  readonly weights: [kernel: Weights, recurrent: Weights, bias: Weights];
  readonly state: Matrix[];
  /** What later steps pass back to the cell; zero at a rollout's end. */
  readonly cellGradient: Matrix;
  private readonly hidden: Matrix;
  private readonly hiddenGradient: Matrix;
  private readonly cell: Matrix;
  private readonly squashed: Matrix;
  private readonly gates: Matrix;
  private readonly gateBytes: number;

  constructor(
    private readonly frame: Frame,
    name: string,
    private readonly input: Signal,
    units: number,
  ) {
    const { arena, rows, batch } = frame;
    const panels = panelsFor(units);
    ({ hidden: this.hidden, hiddenGradient: this.hiddenGradient, output: this.output } = hiddenState(frame, units));
    this.cell = Matrix.zeros(arena, rows + batch, panels);
    this.state = [this.hidden, this.cell];
    this.cellGradient = Matrix.zeros(arena, batch, panels);
    this.squashed = Matrix.zeros(arena, rows, panels);
    this.gates = Matrix.zeros(arena, rows, 4 * panels);
    this.gateBytes = panels * LINE;
    this.weights = [
      weightsOf(frame, `${name}/kernel`, 4, input.gradient !== null, input.isSparse),
      weightsOf(frame, `${name}/recurrent_kernel`, 4, true),
      weightsOf(frame, `${name}/bias`, 4, false),
    ];
  }

  forward(row: number): void {
    const { gates, cell, hidden, weights } = this;
    const { batch, arena } = this.frame;
    weights[0].forward(this.input.values, gates, row, batch, weights[2]);
    weights[1].forward(hidden, gates, row, batch, null);
    // prettier-ignore
    arena.kernels.lstmForward(gates.at(row), gates.rowBytes, cell.at(row), cell.at(row + batch), this.squashed.at(row),
      hidden.at(row + batch), cell.rowBytes, batch, this.gateBytes);
  }

  backward(first: number, rows: number): void {
    const { gates, cell, hiddenGradient, input } = this;
    const { batch, arena } = this.frame;
    const [kernel, recurrent, bias] = this.weights;
    for (let row = first + rows - batch; row >= first; row -= batch) {
      // prettier-ignore
      arena.kernels.lstmBackward(gates.at(row), gates.rowBytes, cell.at(row), this.squashed.at(row),
        hiddenGradient.at(row + batch), this.cellGradient.at(0), cell.rowBytes, batch, this.gateBytes);
      if (row > 0) recurrent.passBack(gates, hiddenGradient, row, batch);
    }
    kernel.accumulate(input.values, gates, first, rows);
    recurrent.accumulate(this.hidden, gates, first, rows);
    bias.accumulate(null, gates, first, rows);
    if (input.gradient) kernel.passBack(gates, input.gradient, first, rows);
  }
}

/** Forward only. TensorFlow trains a GRU, but would take minutes over the bars that this steps through in a second. */
export class Gru implements Recurrent {
  readonly output: Layer['output'];
  readonly weights: [kernel: Weights, bias: Weights, toGates: Weights, toCandidate: Weights];
  readonly state: Matrix[];
  private readonly reset: Matrix;
  private readonly gates: Matrix;
  private readonly candidate: Matrix;
  private readonly gateBytes: number;

  constructor(
    private readonly frame: Frame,
    name: string,
    private readonly input: Signal,
    units: number,
  ) {
    const { arena, rows } = frame;
    const panels = panelsFor(units);
    const { hidden, output } = hiddenState(frame, units);
    this.output = output;
    this.state = [hidden];
    this.reset = Matrix.zeros(arena, rows, panels);
    this.gates = Matrix.zeros(arena, rows, 3 * panels);
    this.candidate = this.gates.rightOf(2 * panels);
    this.gateBytes = panels * LINE;

    const recurrent = tensorOf(frame, `${name}/recurrent_kernel`);
    const part = (first: number, groups: number): Weights => {
      const columns = { ...recurrent, offset: recurrent.offset + first * units, columns: groups * units };
      return new Weights(arena, columns, groups, { learning: false, passesBack: false });
    };
    const [kernel, bias] = [weightsOf(frame, `${name}/kernel`, 3, false), weightsOf(frame, `${name}/bias`, 3, false)];
    this.weights = [kernel, bias, part(0, 2), part(2, 1)];
  }

  forward(first: number): void {
    const { gates, reset, gateBytes, weights } = this;
    const { batch, arena } = this.frame;
    const hidden = this.state[0];
    weights[0].forward(this.input.values, gates, first, batch, weights[1]);
    weights[2].forward(hidden, gates, first, batch, null);
    for (let row = first; row < first + batch; row++) {
      arena.kernels.gruGates(gates.at(row), hidden.at(row), reset.at(row), gateBytes);
      weights[3].forward(reset, this.candidate, row, 1, null);
      arena.kernels.gruBlend(gates.at(row), hidden.at(row), hidden.at(row + batch), gateBytes);
    }
  }
}
