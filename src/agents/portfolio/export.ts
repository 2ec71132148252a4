import type { Member, Scale } from '../../contract/members';
import type { PolicySettings } from '../../contract/settings';
import type { Exporters } from '../../export/formats';
import type { LayersModel, Link } from '../../export/layers-model';
import type { Graph } from '../../export/onnx/graph';
import { addScaledFeatures, addTarget, POSITION } from '../../export/onnx/step';
import { nextOf, type Port, PROBABILITIES } from '../../export/ports';
import { addWindowInput } from '../neural/export';
import { MOST_INPUT, type PooledDesign } from './policy';

const SMOOTHED = {
  name: 'smoothed',
  width: 1,
  about: "This instrument's smoothed position at the bar before. 0 at first.",
};

const bounded = (scaler: Scale[]): Scale[] =>
  scaler.map((scale) => ({ ...scale, clip: Math.min(scale.clip ?? Infinity, MOST_INPUT) }));

function onnx(graph: Graph, { design, scaler, weights }: Member<PooledDesign>, settings: PolicySettings): void {
  const number = (value: number): string => graph.constant('float64', [value]);
  const inputs = graph.cast(addScaledFeatures(graph, bounded(scaler)), 'float64');
  // So that one loop runs the export of any agent.
  graph.input({ ...POSITION, type: 'float64', about: `${POSITION.about} This agent does not read it.` });
  const sum = graph.apply('MatMul', [inputs, graph.constant('float64', weights.subarray(1), [scaler.length, 1])]);
  const aim = graph.apply('Tanh', [graph.apply('Add', [sum, number(weights[0])])]);
  const [before, setNext] = graph.state({ ...SMOOTHED, type: 'float64' });
  const move = graph.apply('Div', [graph.apply('Sub', [aim, before]), number(design.smoothing)]);
  const smoothed = graph.apply('Add', [before, move]);
  setNext(smoothed);
  addTarget(graph, 'float64', smoothed, settings);
}

function tfjs(model: LayersModel, { design, scaler, weights }: Member<PooledDesign>, { longOnly }: PolicySettings) {
  const dense = (name: string, activation: string, from: Link, kernel: number[], bias: number[]): Link => {
    model.weights.push(
      { name: `${name}/kernel`, shape: [kernel.length / bias.length, bias.length], values: kernel },
      { name: `${name}/bias`, shape: [bias.length], values: bias },
    );
    return model.dense(name, bias.length, activation, from);
  };
  // The last of a window is the position held, which has no weight.
  const aim = dense('sum', 'tanh', addWindowInput(model, 1, scaler.length), [...weights.subarray(1), 0], [weights[0]]);
  const state: Port = { ...SMOOTHED, type: 'float32' };
  const smoothed = model.layer('SimpleRNN', 'smoothing', [aim, model.input(state, [null])], {
    ...{ units: 1, activation: 'linear', use_bias: false },
    ...{ return_sequences: true, return_state: true },
  });
  model.weights.push(
    { name: 'smoothing/kernel', shape: [1, 1], values: [1 / design.smoothing] },
    { name: 'smoothing/recurrent_kernel', shape: [1, 1], values: [1 - 1 / design.smoothing] },
  );
  const sides = dense('sides', 'relu', smoothed, [longOnly ? 0 : -1, 1], [0, 0]);
  const about = 'The position as a mix of short, flat and long: it is long less short.';
  model.output({ ...PROBABILITIES, about }, dense('mix', 'linear', sides, [1, -1, 0, 0, -1, 1], [0, 1, 0]));
  model.output({ name: 'aim', type: 'float32', width: 1, about: 'What the position is moving towards.' }, aim);
  model.output(nextOf(state), ['smoothing', 0, 1]);
  return {
    use: ['window, probabilities and aim are [batch, steps, width], and the state is [batch, width].'],
    metadata: { depth: 1, fractional: true, scaler: bounded(scaler) },
  };
}

export const exporters: Exporters<PooledDesign> = { onnx, tfjs };
