// A model as the files of ONNX or of TF.js. The agent's definition supplies its own part.
import { createHash } from 'node:crypto';
import { parse } from 'node:path';
import type { Design, Member } from '../contract/members';
import type { Model } from '../contract/models';
import type { PolicySettings } from '../contract/settings';
import { formatInterval } from '../contract/time';
import { describeCarried } from '../presentation/refit';
import { describeStops } from '../presentation/stops';
import { LayersModel } from './layers-model';
import { addEnsemble } from './onnx/ensemble';
import { Graph } from './onnx/graph';
import { memberPrefix, type Port } from './ports';

/** An agent has one for each format that can hold it. */
export interface Exporters<Own extends Design = Design> {
  /** Adds one step, from a bar's raw features to the position wanted. */
  onnx?(graph: Graph, member: Member<Own>, settings: PolicySettings): void;
  /** Adds its layers, and returns sentences on how to use them. */
  tfjs?(model: LayersModel, member: Member<Own>, settings: PolicySettings): { use: string[]; metadata: object };
}

interface Source {
  info: Model;
  /** One, or an ensemble of one agent. */
  members: Member[];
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

/** What its results rest on that the account does, and not the model. */
function leftOut({ accounting }: Model): string[] {
  const stops = describeStops(accounting);
  return [
    ...(stops.length > 0
      ? [`Its stops (${stops.join(', ')}) are not in it: apply them yourself, and give it a position of 0 after one.`]
      : []),
    ...(accounting.portfolio
      ? ON_A_BASKET
      : accounting.volTarget
        ? ['Its output is a position before its volatility target is applied: "holdout signals" prints the weight.']
        : []),
  ];
}

function describe(info: Model, use: string[], { inputs, outputs }: Record<'inputs' | 'outputs', Port[]>) {
  const listed = (ports: Port[]): string[] =>
    ports.map(({ name, type, width, about }) => `  ${name} (${type}, ${width} wide): ${about}`);
  return [
    `A Holdout agent, trained on ${info.dataset.name} (${formatInterval(info.dataset.interval)}).`,
    ...(info.refitted ? [describeCarried(info, info.refitted)] : []),
    ...use,
    ...leftOut(info),
    "An instrument's trading hours and flat-by-close rule are not in it: apply them to the position yourself.",
    'Inputs:',
    ...listed(inputs),
    'Outputs:',
    ...listed(outputs),
    `Features, as "holdout features" prints them: ${info.features.join(', ')}`,
  ].join('\n');
}

export function asOnnx({ info, members, settings }: Source, addStep: Required<Exporters>['onnx']): Exported {
  const graph = new Graph();
  const steps = members.map((member) => (own: Graph) => addStep(own, member, settings));
  if (steps.length > 1) addEnsemble(graph, info.features.length, steps);
  else steps[0](graph);
  const use = [
    ...(steps.length > 1 ? [`It is an ensemble of ${steps.length}, and its target is their median.`] : []),
    'Run it once at the close of each bar, in order. Every input and output is [batch, width].',
    'The scaler is built in. To trade as Holdout does, feed each target back as the next position.',
  ];
  const description = describe(info, use, graph);
  const metadata = { features: JSON.stringify(info.features), weightsHash: info.weightsHash };
  return { content: graph.encode(description, metadata), beside: {}, description };
}

/** A single model is its one member. An ensemble has them side by side, and its metadata lists each one's. */
function layersOf({ members, settings }: Source, addLayers: Required<Exporters>['tfjs']) {
  const parts = members.map((member) => {
    const model = new LayersModel();
    const { use, metadata } = addLayers(model, member, settings);
    return { model, use, metadata: { scaler: member.scaler, ...metadata } };
  });
  if (parts.length === 1) return parts[0];
  const model = new LayersModel();
  parts.forEach((part, index) => model.include(part.model, memberPrefix(index)));
  const use = [
    `It is an ensemble of ${parts.length}. Each member has its own inputs and outputs, and its own entry in the metadata's members.`,
    "Work out each member's position as below, and feed it back to that member alone. The ensemble's position is their median.",
    ...parts[0].use,
  ];
  const listed = parts.map(({ metadata }, index) => ({ prefix: memberPrefix(index), ...metadata }));
  return { model, use, metadata: { members: listed } };
}

export function asLayersModel(source: Source, addLayers: Required<Exporters>['tfjs'], file: string): Exported {
  const { info, settings } = source;
  const [{ features, weightsHash }, { model, ...layers }] = [info, layersOf(source, addLayers)];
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
    userDefinedMetadata: { description, features, ...layers.metadata, ...settings, weightsHash },
  };
  return { content: JSON.stringify(content), beside: { [weightsFile]: bytes }, description };
}
