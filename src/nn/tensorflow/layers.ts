import type { layers, Tensor, Variable } from '@tensorflow/tfjs';
import type { NetworkSpec } from '../../contract/members';
import { ACTIONS, layoutOf } from '../spec';
import type { TensorFlow } from './runtime';

/** The plain definition of the network, from TF.js layers. */
export class LayerStack {
  private readonly layers = new Map<string, layers.Layer>();
  /** Each variable, with its place in the flat vector of weights. */
  readonly places: { variable: Variable; start: number; end: number }[];
  /** The width of each piece of recurrent state, in the order of `stateSize`. */
  readonly stateWidths: number[];

  constructor(
    private readonly tf: TensorFlow,
    private readonly spec: NetworkSpec,
  ) {
    // Weights are always set afterwards, and the default orthogonal start takes seconds.
    const zeros = { kernelInitializer: 'zeros', recurrentInitializer: 'zeros' } as const;
    const dense = (name: string, units: number, activation: 'tanh' | 'linear'): void => {
      if (units > 0) this.layers.set(name, tf.layers.dense({ name, units, activation, ...zeros }));
    };
    dense('dense', spec.dense, 'tanh');
    spec.recurrent.forEach((units, index) => {
      const name = `recurrent${index}`;
      const options = {
        name,
        units,
        recurrentActivation: 'sigmoid',
        returnSequences: true,
        returnState: true,
      } as const;
      this.layers.set(name, tf.layers[spec.cell]({ ...options, ...zeros }));
    });
    dense('actor', spec.denseAction, 'tanh');
    dense('logits', ACTIONS, 'linear');
    dense('critic', spec.denseValue, 'tanh');
    dense('values', spec.values, 'linear');
    this.stateWidths = spec.recurrent.flatMap((units) => (spec.cell === 'lstm' ? [units, units] : [units]));

    this.places = layoutOf(spec).tensors.map(({ name, offset, rows, columns }) => {
      const layer = this.layers.get(name.split('/')[0]) as layers.Layer;
      if (name.endsWith('/kernel')) layer.build([null, null, rows]);
      const index = name.endsWith('/kernel') ? 0 : name.endsWith('/bias') ? layer.weights.length - 1 : 1;
      layer.built = true;
      return { variable: layer.weights[index].read() as Variable, start: offset, end: offset + rows * columns };
    });
  }

  setWeights(weights: Float32Array): void {
    this.tf.tidy(() => {
      for (const { variable, start, end } of this.places) {
        variable.assign(this.tf.tensor(weights.slice(start, end), variable.shape));
      }
    });
  }

  /**
   * Sequences are [batch, steps, width], and each piece of state is [batch, width].
   * The layers are applied by hand because a LayersModel would run a recurrent one again for each of its outputs.
   */
  apply(inputs: Tensor, keep: Tensor | null, state: Tensor[]) {
    const through = (name: string, input: Tensor): Tensor => (this.layers.get(name)?.apply(input) as Tensor) ?? input;
    let trunk = through('dense', inputs);
    if (keep) trunk = this.tf.mul(trunk, keep);
    const nextState: Tensor[] = [];
    const pieces = state.length / this.spec.recurrent.length;
    this.spec.recurrent.forEach((_, index) => {
      const layer = this.layers.get(`recurrent${index}`) as layers.Layer;
      const initialState = state.slice(index * pieces, (index + 1) * pieces);
      const [sequence, ...after] = layer.apply(trunk, { initialState }) as Tensor[];
      nextState.push(...after);
      trunk = sequence;
    });
    const [logits, values] = [through('logits', through('actor', trunk)), through('values', through('critic', trunk))];
    return { logits, values, state: nextState };
  }
}
