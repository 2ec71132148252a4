// One agent as the files of ONNX or of TF.js. The agent's definition supplies its own part.
import { createHash } from 'node:crypto';
import { parse } from 'node:path';
import type { Design, Member } from '../contract/members';
import type { ModelInfo } from '../contract/models';
import type { PolicySettings } from '../contract/settings';
import { formatInterval } from '../contract/time';
import { LayersModel } from './layers-model';
import { Graph } from './onnx/graph';
import type { Port } from './ports';

/** An agent has one for each format that can hold it. */
export interface Exporters<Own extends Design = Design> {
  /** Adds one step, from a bar's raw features to the position wanted. */
  onnx?(graph: Graph, member: Member<Own>, settings: PolicySettings): void;
  /** Adds its layers, and returns sentences on how to use them. */
  tfjs?(model: LayersModel, member: Member<Own>, settings: PolicySettings): { use: string[]; metadata: object };
}

interface Source {
  info: ModelInfo;
  member: Member;
  settings: PolicySettings;
}

export interface Exported {
  content: string | Uint8Array;
  /** Further files, by name. */
  beside: Record<string, Uint8Array>;
  description: string | null;
}

const ON_A_BASKET = [
  'It was trained on a basket, and trades one instrument. Keep a state for each instrument, and step it only when that instrument has a bar.',
  'Its output is a position before allocation, and not a fraction of capital. Sizing by volatility, correlations and limits are not in it: "holdout signals" prints the weights.',
];

function describe(info: ModelInfo, use: string[], { inputs, outputs }: Record<'inputs' | 'outputs', Port[]>) {
  const listed = (ports: Port[]): string[] =>
    ports.map(({ name, type, width, about }) => `  ${name} (${type}, ${width} wide): ${about}`);
  return [
    `A Holdout agent, trained on ${info.dataset.name} (${formatInterval(info.dataset.interval)}).`,
    ...use,
    ...(info.accounting.portfolio ? ON_A_BASKET : []),
    "An instrument's trading hours and flat-by-close rule are not in it: apply them to the position yourself.",
    'Inputs:',
    ...listed(inputs),
    'Outputs:',
    ...listed(outputs),
    `Features, as "holdout features" prints them: ${info.features.join(', ')}`,
  ].join('\n');
}

export function asOnnx({ info, member, settings }: Source, addStep: Required<Exporters>['onnx']): Exported {
  const graph = new Graph();
  addStep(graph, member, settings);
  const use = [
    'Run it once at the close of each bar, in order. Every input and output is [batch, width].',
    'The scaler is built in. To trade as Holdout does, feed each target back as the next position.',
  ];
  const description = describe(info, use, graph);
  const metadata = { features: JSON.stringify(info.features), weightsHash: info.weightsHash };
  return { content: graph.encode(description, metadata), beside: {}, description };
}

export function asLayersModel(
  { info, member, settings }: Source,
  addLayers: Required<Exporters>['tfjs'],
  file: string,
): Exported {
  const [{ features, weightsHash }, { scaler }, model] = [info, member, new LayersModel()];
  const layers = addLayers(model, member, settings);
  const use = [
    "Scale each feature by the metadata's scaler: (x - mean) / deviation, cut off at ±clip, and 0 where x is missing or the deviation is 0.",
    ...layers.use,
  ];
  const description = describe(info, use, model);

  const bytes = new Uint8Array(Float32Array.from(model.weights.flatMap(({ values }) => Array.from(values))).buffer);
  // Named by its content, so that it never replaces a file that the user did not choose, nor another export's.
  const stem = parse(file).name.replace(/[^\w.-]+/g, '_');
  const weightsFile = `${stem}.${createHash('sha256').update(bytes).digest('hex').slice(0, 8)}.bin`;
  const content = {
    format: 'layers-model',
    generatedBy: 'Holdout',
    modelTopology: model.topology(),
    weightsManifest: [
      { paths: [weightsFile], weights: model.weights.map(({ name, shape }) => ({ name, dtype: 'float32', shape })) },
    ],
    userDefinedMetadata: { description, features, scaler, ...layers.metadata, ...settings, weightsHash },
  };
  return { content: JSON.stringify(content), beside: { [weightsFile]: bytes }, description };
}
