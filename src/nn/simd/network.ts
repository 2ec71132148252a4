import type { Arena } from '../arena';
import type { Network, NetworkShape, Table } from '../network';
import { ACTIONS, layoutOf } from '../spec';
import { Dense, Dropout, type Frame, type Layer, type Signal } from './layers';
import { Matrix, panelsFor } from './matrix';
import { Gru, Lstm, type Recurrent } from './recurrent';

/** The backward pass takes about this many rows through every layer at once, so that they stay in the cache. */
const SPAN_ROWS = 200;
/** With less dropout than this, a dense product is faster. */
const SPARSE_FROM = 0.4;

/** Any network on WebAssembly kernels; a GRU only forward. It keeps a rollout's activations, and allocates only here. */
export class SimdNetwork implements Network {
  readonly inputs: Table;
  readonly keep: Network['keep'] = null;
  readonly logits: Table;
  readonly values: Table;
  readonly logitGradients: Table;
  readonly valueGradients: Table;
  private readonly batch: number;
  private readonly layers: Layer[] = [];
  private readonly recurrent: Recurrent[] = [];
  /** Gradients that layers add to. */
  private readonly sums: Matrix[] = [];

  constructor(arena: Arena, { spec, batch, steps, learning }: NetworkShape) {
    if (learning && spec.cell === 'gru' && spec.recurrent.length > 0)
      throw new Error('The kernels cannot train a GRU.');
    const tensors = new Map(layoutOf(spec).tensors.map((tensor) => [tensor.name, tensor]));
    const frame: Frame = { arena, batch, rows: batch * steps, learning, tensors };
    const hidden = (name: string, input: Signal, units: number): Signal =>
      units === 0 ? input : this.addHidden(new Dense(frame, name, input, units, true));

    const inputs = Matrix.zeros(arena, frame.rows, panelsFor(spec.inputs));
    let trunk = hidden('dense', { width: spec.inputs, values: inputs, gradient: null }, spec.dense);
    if (learning && spec.dropout > 0) {
      const dropout = new Dropout(frame, trunk, spec.dropout);
      this.keep = dropout.keep;
      this.layers.push(dropout);
      if (trunk.gradient) this.sums.push(dropout.output.gradient);
      trunk = {
        ...dropout.output,
        gradient: trunk.gradient && dropout.output.gradient,
        isSparse: spec.dropout >= SPARSE_FROM,
      };
    }
    spec.recurrent.forEach((units, index) => {
      const layer = new (spec.cell === 'lstm' ? Lstm : Gru)(frame, `recurrent${index}`, trunk, units);
      if (layer instanceof Lstm) this.sums.push(layer.cellGradient);
      this.recurrent.push(layer);
      trunk = this.addHidden(layer);
    });
    const actor = new Dense(frame, 'logits', hidden('actor', trunk, spec.denseAction), ACTIONS, false);
    const critic = new Dense(frame, 'values', hidden('critic', trunk, spec.denseValue), spec.values, false);
    this.layers.push(actor, critic);

    this.batch = batch;
    this.inputs = inputs;
    ({ values: this.logits, gradient: this.logitGradients } = actor.output);
    ({ values: this.values, gradient: this.valueGradients } = critic.output);
  }

  private addHidden(layer: Layer): Signal {
    this.layers.push(layer);
    this.sums.push(layer.output.gradient);
    return layer.output;
  }

  setWeights(weights: Float32Array): void {
    for (const layer of this.layers) for (const packed of layer.weights) packed.load(weights);
  }

  setState(state: Float32Array): void {
    this.eachStatePart(0, state, (own, outside) => own.set(outside));
  }

  getState(step: number, state: Float32Array): void {
    this.eachStatePart(step, state, (own, outside) => outside.set(own));
  }

  private eachStatePart(step: number, state: Float32Array, visit: (own: Float32Array, outside: Float32Array) => void) {
    for (let agent = 0, at = 0; agent < this.batch; agent++) {
      for (const { state: parts, output } of this.recurrent) {
        for (const { data, stride } of parts) {
          const start = (step * this.batch + agent) * stride;
          visit(data.subarray(start, start + output.width), state.subarray(at, (at += output.width)));
        }
      }
    }
  }

  forward(step: number): void {
    for (const layer of this.layers) layer.forward(step * this.batch);
  }

  backward(steps: number, gradient: Float32Array): void {
    const { batch, layers } = this;
    for (const sum of this.sums) sum.data.fill(0);
    const span = Math.ceil(SPAN_ROWS / batch);
    for (let end = steps; end > 0; end -= span) {
      const first = Math.max(0, end - span);
      for (let i = layers.length - 1; i >= 0; i--) layers[i].backward?.(first * batch, (end - first) * batch);
    }
    for (const layer of layers) for (const packed of layer.weights) packed.flush(gradient);
  }
}
