import type { Tensor } from '@tensorflow/tfjs';
import type { Arena } from '../arena';
import { DropoutMask } from '../dropout-mask';
import type { Network, NetworkShape, Table } from '../network';
import { ACTIONS, stateSize, trunkWidth } from '../spec';
import { LayerStack } from './layers';
import type { TensorFlow } from './runtime';

/** Any network of the family, from TF.js layers and differentiated automatically. It is the check on the kernels. */
export class TensorFlowNetwork implements Network {
  readonly inputs: Table;
  readonly keep: DropoutMask | null;
  readonly logits: Table;
  readonly values: Table;
  readonly logitGradients: Table;
  readonly valueGradients: Table;
  /** Each row holds what its step starts from. */
  private readonly state: Table;
  private readonly stack: LayerStack;

  constructor(
    private readonly tf: TensorFlow,
    arena: Arena,
    private readonly shape: NetworkShape,
  ) {
    const { spec, batch, steps, learning } = shape;
    const table = (stride: number): Table => ({ data: new Float32Array((steps + 1) * batch * stride), stride });
    this.inputs = table(spec.inputs);
    const width = trunkWidth(spec);
    this.keep =
      learning && spec.dropout > 0 ? new DropoutMask(arena, (steps + 1) * batch, width, width, spec.dropout) : null;
    [this.logits, this.logitGradients] = [table(ACTIONS), table(ACTIONS)];
    [this.values, this.valueGradients] = [table(spec.values), table(spec.values)];
    this.state = table(stateSize(spec));
    this.stack = new LayerStack(tf, spec);
  }

  setWeights(weights: Float32Array): void {
    this.stack.setWeights(weights);
  }

  setState(state: Float32Array): void {
    this.state.data.set(state);
  }

  getState(step: number, state: Float32Array): void {
    state.set(this.rows(this.state, step, 1));
  }

  forward(step: number): void {
    this.tf.tidy(() => {
      const { logits, values, state } = this.run(step, 1);
      this.rows(this.logits, step, 1).set(logits.dataSync());
      this.rows(this.values, step, 1).set(values.dataSync());
      if (state.length > 0) this.rows(this.state, step + 1, 1).set(this.tf.concat(state, 1).dataSync());
    });
  }

  backward(steps: number, gradient: Float32Array): void {
    const { tf, stack } = this;
    tf.tidy(() => {
      const variables = stack.places.map(({ variable }) => variable);
      // The gradient of this sum is the outputs' gradients taken back through the network.
      const { grads } = tf.variableGrads(() => {
        const { logits, values } = this.run(0, steps);
        const ofLogits = tf.sum(tf.mul(logits, this.sequence(this.logitGradients, 0, steps)));
        return tf.add(ofLogits, tf.sum(tf.mul(values, this.sequence(this.valueGradients, 0, steps))));
      }, variables);
      for (const { variable, start } of stack.places) gradient.set(grads[variable.name].dataSync(), start);
    });
  }

  private run(first: number, steps: number): ReturnType<LayerStack['apply']> {
    const { tf, shape, stack, keep } = this;
    const joined = (): Tensor => tf.tensor2d(this.rows(this.state, first, 1).slice(), [shape.batch, this.state.stride]);
    const state = stack.stateWidths.length > 0 ? tf.split(joined(), stack.stateWidths, 1) : [];
    return stack.apply(this.sequence(this.inputs, first, steps), keep && this.sequence(keep, first, steps), state);
  }

  /** Tables run step by step, and layers want agent by agent. */
  private sequence(table: Table, first: number, steps: number): Tensor {
    const { tf, shape } = this;
    const values = this.rows(table, first, steps).slice();
    if (steps === 1) return tf.tensor3d(values, [shape.batch, 1, table.stride]);
    return tf.transpose(tf.tensor3d(values, [steps, shape.batch, table.stride]), [1, 0, 2]);
  }

  private rows({ data, stride }: Table, first: number, steps: number): Float32Array {
    const perStep = this.shape.batch * stride;
    return data.subarray(first * perStep, (first + steps) * perStep);
  }
}
