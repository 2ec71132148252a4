import { z } from 'zod';
import { unreadable } from './datasets';
import { diagnosis, trainingPoint } from './events';
import { filePath, force, isoTime, itemName, operation } from './operation';
import { presetName } from './presets';
import { published } from './published';
import { rangeResults } from './results';

/** All that a model file says of itself, apart from its members' scalers and weights. */
export const modelInfo = rangeResults.extend({
  createdAt: isoTime,
  preset: presetName,
  /** Every setting as the run resolved it, by dotted key. */
  settings: z.record(z.string(), z.unknown()),
  /** The inputs of one bar, in order. */
  features: z.array(z.string()),
  dataset: z.object({
    name: z.string(),
    hash: z.string(),
    interval: z.number().nullable(),
    simulated: z.boolean(),
  }),
  /** The span that it, or any model it came from, trained or was chosen on. A result inside it is in sample. */
  seen: z.object({ from: isoTime, to: isoTime }),
  /** The models that it was trained further from, nearest first. */
  ancestors: z.array(z.object({ name: z.string(), weightsHash: z.string() })),
  /** What it was trained on, for the user to read. */
  backend: z.string(),
  /** False for the async schedule, where the same seed gives other weights each time. */
  repeatable: z.boolean(),
  steps: z.number(),
  /** Of learning alone: features, validation and saving are left out. */
  stepsPerSecond: z.number(),
  /** The step whose weights were kept. */
  chosenStep: z.number(),
  /** The run was stopped before its last step. */
  stopped: z.boolean(),
  weightsHash: z.string(),
  curve: z.array(trainingPoint),
  diagnoses: z.array(diagnosis),
  published: published.optional(),
  notes: z.string(),
});
export type ModelInfo = z.infer<typeof modelInfo>;

export const model = modelInfo.extend({ name: z.string(), file: z.string() });
export type Model = z.infer<typeof model>;

export const modelOperations = {
  listModels: operation({
    summary: 'List the models, newest first',
    kind: 'query',
    command: 'models list',
    input: z.object({}),
    output: z.object({ models: z.array(model), unreadable: z.array(unreadable) }),
  }),

  importModel: operation({
    summary: 'Copy a .holdout file into the workspace',
    kind: 'query',
    command: 'models import <file>',
    input: z.object({
      file: filePath,
      name: itemName.optional().describe("what to call it (default: the file's name)"),
      force,
    }),
    output: model,
  }),

  deleteModel: operation({
    summary: 'Delete a model',
    kind: 'query',
    command: 'models delete <model>',
    input: z.object({ model: itemName }),
    output: z.object({ deleted: z.string() }),
  }),
};
