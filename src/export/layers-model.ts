// A network as the JSON that tf.loadLayersModel reads. It is written without TF.js, which is slow to load and cannot
// serialise the call of a recurrent layer on state that is an input.
import type { NetworkSpec, Weights } from '../contract/members';
import { nextOf, type Port, prefixed, prefixedPort, statePorts } from './ports';
import { ACTIONS, layoutOf } from '../nn/spec';

/** A layer's name, which call of it, and which of that call's results. */
export type Link = [layer: string, call: 0, result: number];

// The weights are loaded afterwards, and the default orthogonal start takes seconds.
const ZEROS = { class_name: 'Zeros', config: {} };

export class LayersModel {
  readonly inputs: Port[] = [];
  readonly outputs: Port[] = [];
  /** As the manifest lists them, each with its values. */
  readonly weights: { name: string; shape: number[]; values: ArrayLike<number> }[] = [];
  private readonly layers: { kind: string; name: string; from: Link[]; config: object }[] = [];
  private readonly outputLinks: Link[] = [];

  layer(kind: string, name: string, from: Link[], config: object): Link {
    this.layers.push({ kind, name, from, config });
    return [name, 0, 0];
  }

  input(port: Port, leading: null[]): Link {
    this.inputs.push(port);
    return this.layer('InputLayer', port.name, [], { batch_input_shape: [...leading, port.width], dtype: port.type });
  }

  dense(name: string, units: number, activation: string, from: Link): Link {
    return units > 0 ? this.layer('Dense', name, [from], { units, activation, kernel_initializer: ZEROS }) : from;
  }

  /** Through a layer of its own, which gives the output its name. */
  output(port: Port, from: Link, activation = 'linear'): void {
    this.outputs.push(port);
    this.outputLinks.push(this.layer('Activation', port.name, [from], { activation }));
  }

  /** Copies another model in beside what is here, with a prefix on its names. */
  include(other: LayersModel, prefix: string): void {
    const moved = ([name, ...rest]: Link): Link => [prefixed(prefix, name), ...rest];
    for (const { kind, name, from, config } of other.layers)
      this.layer(kind, prefixed(prefix, name), from.map(moved), config);
    this.inputs.push(...other.inputs.map((port) => prefixedPort(prefix, port)));
    this.outputs.push(...other.outputs.map((port) => prefixedPort(prefix, port)));
    this.outputLinks.push(...other.outputLinks.map(moved));
    this.weights.push(...other.weights.map((tensor) => ({ ...tensor, name: prefixed(prefix, tensor.name) })));
  }

  topology(): object {
    const layers = this.layers.map(({ kind, name, from, config }) => ({
      class_name: kind,
      name,
      config: { name, ...config },
      inbound_nodes: from.length > 0 ? [from.map((link) => [...link, {}])] : [],
    }));
    const inputLinks = this.inputs.map(({ name }) => [name, 0, 0]);
    const config = { name: 'holdout', layers, input_layers: inputLinks, output_layers: this.outputLinks };
    return { class_name: 'Model', config };
  }
}

/**
 * Adds the network on an input of [batch, steps, width]. `nextState` is for the caller to make outputs of, after its own.
 * @param withActor false where no output reads the logits, since TF.js refuses the weights of a layer that is not used
 */
export function addNetworkLayers(
  model: LayersModel,
  spec: NetworkSpec,
  weights: Weights,
  input: Link,
  withActor: boolean,
) {
  let trunk = model.dense('dense', spec.dense, 'tanh', input);
  const nextState = spec.recurrent.flatMap((units, layer) => {
    const [name, ports] = [`recurrent${layer}`, statePorts(spec, layer)];
    trunk = model.layer(spec.cell.toUpperCase(), name, [trunk, ...ports.map((port) => model.input(port, [null]))], {
      units,
      recurrent_activation: 'sigmoid',
      return_sequences: true,
      return_state: true,
      kernel_initializer: ZEROS,
      recurrent_initializer: ZEROS,
    });
    return ports.map((port, index): [Port, Link] => [nextOf(port), [name, 0, 1 + index]]);
  });
  const logits = withActor
    ? model.dense('logits', ACTIONS, 'linear', model.dense('actor', spec.denseAction, 'tanh', trunk))
    : null;
  const values = model.dense('values', spec.values, 'linear', model.dense('critic', spec.denseValue, 'tanh', trunk));
  for (const { name, rows, columns, offset } of layoutOf(spec).tensors) {
    if (!withActor && /^(actor|logits)\//.test(name)) continue;
    const shape = name.endsWith('/bias') ? [columns] : [rows, columns];
    model.weights.push({ name, shape, values: weights.subarray(offset, offset + rows * columns) });
  }
  return { logits, values, nextState };
}
