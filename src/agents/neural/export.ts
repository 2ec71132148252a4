import type { Member } from '../../contract/members';
import type { PolicySettings } from '../../contract/settings';
import type { Exporters } from '../../export/formats';
import { addNetworkLayers, type LayersModel, type Link } from '../../export/layers-model';
import type { Graph } from '../../export/onnx/graph';
import { addNetwork } from '../../export/onnx/network';
import { addScaledFeatures, addTarget, addWindow, POSITION } from '../../export/onnx/step';
import { PROBABILITIES } from '../../export/ports';
import { inputWidth } from './inputs';
import type { NeuralDesign } from './policy';

function onnx(
  graph: Graph,
  { design: { depth, network }, scaler, weights }: Member<NeuralDesign>,
  settings: PolicySettings,
): void {
  const number = (value: number): string => graph.constant('float32', [value]);
  const scaled = addScaledFeatures(graph, scaler);
  const held = graph.input({ ...POSITION, type: 'float32' });
  const window = addWindow(graph, graph.apply('Concat', [scaled, held], { axis: 1 }), scaler.length + 1, depth);
  const { logits, values } = addNetwork(graph, network, weights, window);

  const probabilities = graph.apply('Softmax', [logits], { axis: 1 });
  graph.output(PROBABILITIES, probabilities);
  const value =
    network.values === 1
      ? values
      : graph.apply('ReduceSum', [graph.apply('Mul', [probabilities, values]), graph.constant('int64', [1])]);
  graph.output({ name: 'value', type: 'float32', width: 1, about: "The critic's value, in units of reward." }, value);

  // ArgMax takes the first of equals, and the agent breaks a tie for flat, then long.
  const byPreference = graph.apply('Gather', [probabilities, graph.constant('int64', [1, 2, 0])], { axis: 1 });
  const choice = graph.apply('ArgMax', [byPreference], { axis: 1 });
  let wanted = graph.apply('Gather', [graph.constant('float32', [0, 1, -1]), choice]);
  if (settings.confidence > 0) {
    const top = graph.apply('GatherElements', [byPreference, choice], { axis: 1 });
    wanted = graph.apply('Where', [graph.apply('Less', [top, number(settings.confidence)]), held, wanted]);
  }
  addTarget(graph, 'float32', wanted, settings);
}

/** The input of a TF.js model. */
export function addWindowInput(model: LayersModel, depth: number, features: number): Link {
  const bars = depth === 1 ? 'A bar' : `For each of the last ${depth} bars, oldest first`;
  const about = `${bars}: its scaled features, then the position held into it. Bars before the first are zeros.`;
  return model.input({ name: 'window', about, type: 'float32', width: inputWidth(features, depth) }, [null, null]);
}

/** @param choice how the probabilities give a position */
export const howToUse = (choice: string, { confidence, longOnly }: PolicySettings): string[] => [
  'window, probabilities and value are [batch, steps, width], and the state is [batch, width].',
  `Holdout takes ${choice}` +
    (confidence > 0 ? `, but keeps its position if no action is as likely as ${confidence}` : '') +
    (longOnly ? ', and is flat instead of short.' : '.'),
];

function tfjs(
  model: LayersModel,
  { design: { depth, network }, scaler, weights }: Member<NeuralDesign>,
  settings: PolicySettings,
) {
  const window = addWindowInput(model, depth, scaler.length);
  const { logits, values, nextState } = addNetworkLayers(model, network, weights, window, true);
  model.output(PROBABILITIES, logits as Link, 'softmax');
  const about = `The critic's value${network.values > 1 ? ' of short, flat and long' : ''}, in units of reward.`;
  model.output({ name: 'value', type: 'float32', width: network.values, about }, values);
  for (const [port, link] of nextState) model.output(port, link);
  return { use: howToUse('the likeliest action', settings), metadata: { depth } };
}

export const exporters: Exporters<NeuralDesign> = { onnx, tfjs };
