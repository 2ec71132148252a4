// The parts of an ONNX step that agents share: from one bar's raw features to the position wanted.
import type { Scale } from '../../contract/members';
import type { PolicySettings } from '../../contract/settings';
import type { Port } from '../ports';
import type { Graph } from './graph';

export const POSITION = {
  name: 'position',
  width: 1,
  about: 'The position held into this bar, from -1 to 1. 0 at first.',
};
export const TARGET = { name: 'target', width: 1, about: "The position wanted at this bar's close." };

/** In float64, because float32 cannot tell the ticks of a large price apart. */
export const featuresPort = (width: number): Port => ({
  name: 'features',
  type: 'float64',
  width,
  about: "One bar's features, unscaled and in the order listed. NaN where one is missing.",
});

export function addScaledFeatures(graph: Graph, scaler: Scale[]): string {
  const raw = graph.input(featuresPort(scaler.length));
  const each = (valueOf: (scale: Scale) => number): string => graph.constant('float64', scaler.map(valueOf));
  const mean = each((scale) => scale.mean);
  // False for NaN and infinity, and for any value of a feature that never varied.
  const counts = graph.apply('Less', [graph.apply('Abs', [raw]), each(({ deviation }) => deviation && Infinity)]);
  const centred = graph.apply('Sub', [graph.apply('Where', [counts, raw, mean]), mean]);
  const score = graph.apply('Div', [centred, each(({ deviation }) => deviation || 1)]);
  const capped = graph.apply('Min', [score, each(({ clip }) => clip ?? Infinity)]);
  return graph.cast(graph.apply('Max', [capped, each(({ clip }) => -(clip ?? Infinity))]), 'float32');
}

/** Joins a bar's row to those of the bars before it, oldest first. */
export function addWindow(graph: Graph, row: string, width: number, bars: number): string {
  if (bars === 1) return row;
  const about = `What it keeps of the ${bars - 1} bars before. Zeros at first.`;
  const [history, setNext] = graph.state({ name: 'history', type: 'float32', width: (bars - 1) * width, about });
  const window = graph.apply('Concat', [history, row], { axis: 1 });
  setNext(graph.columns(window, width, bars * width));
  return window;
}

export function addTarget(graph: Graph, type: Port['type'], wanted: string, { longOnly }: PolicySettings): void {
  graph.output({ ...TARGET, type }, longOnly ? graph.apply('Max', [wanted, graph.constant(type, [0])]) : wanted);
}
