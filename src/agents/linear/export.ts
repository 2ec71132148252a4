import type { Member } from '../../contract/members';
import type { PolicySettings } from '../../contract/settings';
import type { Exporters } from '../../export/formats';
import { addNetworkLayers, type LayersModel, type Link } from '../../export/layers-model';
import type { Graph } from '../../export/onnx/graph';
import { addNetwork } from '../../export/onnx/network';
import { addScaledFeatures, addTarget, addWindow, POSITION } from '../../export/onnx/step';
import { type Port, PROBABILITIES } from '../../export/ports';
import { ACTIONS } from '../../nn/spec';
import { addWindowInput, howToUse } from '../neural/export';
import { addTrader, type Layers, matrixOf } from './as-layers';
import type { TraderDesign } from './policy';

const MIX: Port = { ...PROBABILITIES, about: 'The position as a mix of short, flat and long: it is long less short.' };
const VALUE: Port = {
  name: 'value',
  type: 'float32',
  width: 1,
  about: 'The reward expected of that position, before costs.',
};

type Wide<Value> = { value: Value; width: number };
const widthOf = (inputs: Wide<unknown>[]): number => inputs.reduce((sum, { width }) => sum + width, 0);

function onnx(graph: Graph, member: Member<TraderDesign>, settings: PolicySettings): void {
  const layers: Layers<Wide<string>> = {
    affine(inputs, outputs) {
      const { kernel, bias } = matrixOf(widthOf(inputs), outputs);
      const joined = graph.apply(
        'Concat',
        inputs.map(({ value }) => value),
        { axis: 1 },
      );
      const matrix = graph.constant('float32', kernel, [widthOf(inputs), outputs.length]);
      return { value: graph.apply('Gemm', [joined, matrix, graph.constant('float32', bias)]), width: outputs.length };
    },
    relu: ({ value, width }) => ({ value: graph.apply('Relu', [value]), width }),
    times: (left, right) => ({ ...left, value: graph.apply('Mul', [left.value, right.value]) }),
  };
  const {
    design: { lstm },
    scaler,
    weights,
  } = member;
  const scaled = addScaledFeatures(graph, scaler);
  const held = graph.input({ ...POSITION, type: 'float32' });
  const bar = { value: graph.apply('Concat', [scaled, held], { axis: 1 }), width: scaler.length + 1 };
  const network = lstm && addNetwork(graph, lstm.network, weights, addWindow(graph, bar.value, bar.width, lstm.depth));
  const made = addTrader(layers, member, bar, scaler.length, network && { value: network.values, width: ACTIONS });
  graph.output(MIX, made.probabilities.value);
  graph.output(VALUE, made.value.value);

  let wanted = made.wanted.value;
  if (settings.confidence > 0) {
    const { value } = made.probabilities;
    const top = graph.apply('GatherElements', [value, graph.apply('ArgMax', [value], { axis: 1 })], { axis: 1 });
    const isUnsure = graph.apply('Less', [top, graph.constant('float32', [settings.confidence])]);
    wanted = graph.apply('Where', [isUnsure, held, wanted]);
  }
  addTarget(graph, 'float32', wanted, settings);
}

function tfjs(model: LayersModel, member: Member<TraderDesign>, settings: PolicySettings) {
  let count = 0;
  const add = (kind: string, inputs: Wide<Link>[], config: object): Link =>
    model.layer(
      kind,
      `trader${count++}`,
      inputs.map(({ value }) => value),
      config,
    );
  const layers: Layers<Wide<Link>> = {
    affine(inputs, outputs) {
      const { kernel, bias } = matrixOf(widthOf(inputs), outputs);
      const joined = inputs.length > 1 ? add('Concatenate', inputs, { axis: -1 }) : inputs[0].value;
      const name = `trader${count++}`;
      model.weights.push(
        { name: `${name}/kernel`, shape: [widthOf(inputs), outputs.length], values: kernel },
        { name: `${name}/bias`, shape: [outputs.length], values: bias },
      );
      return { value: model.dense(name, outputs.length, 'linear', joined), width: outputs.length };
    },
    relu: (input) => ({ ...input, value: add('Activation', [input], { activation: 'relu' }) }),
    times: (left, right) => ({ ...left, value: add('Multiply', [left, right], {}) }),
  };
  const {
    design: { lstm },
    scaler,
    weights,
  } = member;
  const [depth, width] = [lstm?.depth ?? 1, scaler.length + 1];
  const window = { value: addWindowInput(model, depth, scaler.length), width: depth * width };
  const newest = Array.from({ length: width }, (_, i) => ({
    weights: [[window.width - width + i, 1] as [number, number]],
  }));
  const network = lstm && addNetworkLayers(model, lstm.network, weights, window.value, false);
  const values = network && { value: network.values, width: ACTIONS };
  const made = addTrader(layers, member, layers.affine([window], newest), scaler.length, values);
  model.output(MIX, made.probabilities.value);
  model.output(VALUE, made.value.value);
  for (const [port, link] of network?.nextState ?? []) model.output(port, link);
  return { use: howToUse('long less short as its position', settings), metadata: { depth, fractional: true } };
}

export const exporters: Exporters<TraderDesign> = { onnx, tfjs };
