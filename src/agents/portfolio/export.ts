import type { Member } from '../../contract/members';
import type { PolicySettings } from '../../contract/settings';
import type { Exporters } from '../../export/formats';
import type { Graph } from '../../export/onnx/graph';
import { addScaledFeatures, addTarget } from '../../export/onnx/step';
import { MOST_INPUT, type PooledDesign } from './policy';

function onnx(graph: Graph, { design, scaler, weights }: Member<PooledDesign>, settings: PolicySettings): void {
  const number = (value: number): string => graph.constant('float64', [value]);
  const bounded = scaler.map((scale) => ({ ...scale, clip: Math.min(scale.clip ?? Infinity, MOST_INPUT) }));
  const inputs = graph.cast(addScaledFeatures(graph, bounded), 'float64');
  const sum = graph.apply('MatMul', [inputs, graph.constant('float64', weights.subarray(1), [scaler.length, 1])]);
  const aim = graph.apply('Tanh', [graph.apply('Add', [sum, number(weights[0])])]);
  const about = "This instrument's smoothed position at the bar before. 0 at first.";
  const [before, setNext] = graph.state({ name: 'smoothed', type: 'float64', width: 1, about });
  const move = graph.apply('Div', [graph.apply('Sub', [aim, before]), number(design.smoothing)]);
  const smoothed = graph.apply('Add', [before, move]);
  setNext(smoothed);
  addTarget(graph, 'float64', smoothed, settings);
}

export const exporters: Exporters<PooledDesign> = { onnx };
