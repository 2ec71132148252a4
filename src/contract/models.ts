import { z } from 'zod';
import { exitReason } from './stops';
import { unreadable } from './datasets';
import { diagnosis, trainingPoint } from './events';
import { expectation, outlook } from './expectation';
import { inputReport } from './importance';
import { basis, madeOn } from './made-on';
import { message, type Text, text } from './messages';
import { filePath, force, isoTime, itemName, operation } from './operation';
import { published } from './published';
import { type Refitted, refitted } from './refitted';
import { rangeResults } from './results';
import { presetName } from './settings';
import { ifJudged } from './verdict';

const tag = z.string().trim().min(1).max(40);
export const MOST_TAGS = 20;
const tags = z.array(tag).max(MOST_TAGS);

/** All that a model file says of itself, apart from its members' scalers and weights. */
export const modelInfo = rangeResults.extend({
  createdAt: isoTime,
  preset: presetName,
  /** Every setting as the run resolved it, by dotted key. */
  settings: z.record(z.string(), z.unknown()),
  /** The inputs of one bar, in order. */
  features: z.array(z.string()),
  dataset: basis.shape.dataset,
  /** Models of the first release have none. */
  madeOn: madeOn.optional(),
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
  /** It was fitted to the training and validation ranges together. Before that, it made this on validation. */
  refit: z.object({ validationProfit: z.number() }).optional(),
  /** The run was stopped before its last step. */
  stopped: z.boolean(),
  /** A study saved it, so its results are those of one fold and not the study's. */
  isLastFold: z.boolean().optional(),
  /** It was refitted on all bars to date. It has no test range, and its result is the record that it carries. */
  refitted: refitted.optional(),
  /** Of a refitted model: what that record says of the bars to come, if it says anything. */
  expectation: expectation.optional(),
  /** Where nothing but unsettled jumps made its results suspect: their times. */
  suspectJumps: z.array(isoTime).optional(),
  weightsHash: z.string(),
  curve: z.array(trainingPoint),
  diagnoses: z.array(diagnosis),
  /** Why its preset was chosen, and what its agent could not see of the account while it learned. */
  trainingNotes: z.array(text).optional(),
  published: published.optional(),
  notes: z.string(),
  tags: tags.optional(),
});
export type ModelInfo = z.infer<typeof modelInfo>;

/** A refitted model has the verdict of its record. */
export const model = modelInfo.extend({ name: z.string(), file: z.string(), ...ifJudged });
export type Model = z.infer<typeof model>;

/** The out-of-sample figures that stand for a model in a list: its test range's, or those that a refit carries. */
export const resultOf = ({
  refitted,
  metrics,
  buyAndHold,
}: Pick<ModelInfo, 'metrics' | 'buyAndHold'> & { refitted?: Pick<Refitted, 'record' | 'isOtherMarket'> }) =>
  refitted && !refitted.isOtherMarket
    ? { metrics: refitted.record.metrics, buyAndHold: refitted.record.buyAndHold }
    : { metrics: metrics.test, buyAndHold: buyAndHold.test };

/** What a reader of the figures that a refitted model carries must know, wherever they are shown. */
export function refitWarnings({ refitted, metrics, ranges }: ModelInfo): Text[] {
  if (!refitted) return [];
  const { record, differences } = refitted;
  const { start, end } = ranges.validation ?? ranges.train;
  return [
    ...(differences.length > 0
      ? [message('refit-differs', { kind: record.kind, name: record.name, differences })]
      : []),
    ...((metrics.validation ?? metrics.train).trades === 0 ? [message('refit-flat', { bars: end - start })] : []),
  ];
}

/** With what has changed in its dataset since it was made. */
export const openedModel = model.extend({ warnings: z.array(text), outlook: outlook.optional() });
export type OpenedModel = z.infer<typeof openedModel>;

/** How long a deleted or replaced model is kept in the workspace's trash, at the least. */
export const TRASH_DAYS = 30;

export const modelOperations = {
  listModels: operation({
    summary: 'List the models, newest first',
    kind: 'query',
    repeatable: true,
    command: 'models list',
    input: z.object({}),
    output: z.object({ models: z.array(model), unreadable: z.array(unreadable) }),
  }),

  listModelChanges: operation({
    summary: 'List the models, newest first, sending as JSON only those whose stamps the caller does not know',
    kind: 'query',
    repeatable: true,
    input: z.object({ known: z.array(z.string()) }),
    output: z.object({
      models: z.array(z.object({ stamp: z.string(), json: z.string().nullable() })),
      unreadable: z.array(unreadable),
    }),
  }),

  showModel: operation({
    summary: "Show a model's results, settings, ancestry and notes",
    kind: 'query',
    repeatable: true,
    command: 'models show <model>',
    input: z.object({ model: itemName }),
    /** `datasetNow` is the name of the dataset that holds its bars, if one does. */
    output: openedModel.extend({ ...inputReport.shape, datasetNow: z.string().nullable() }),
  }),

  compareModels: operation({
    summary: 'Show the settings that differ between models, and their results side by side',
    kind: 'query',
    repeatable: true,
    command: 'models compare <models...>',
    input: z.object({ models: z.array(itemName).min(2) }),
    output: z.object({
      models: z.array(model),
      /** A value for each model, as text; null where its agent has no such setting. */
      differences: z.array(z.object({ key: z.string(), values: z.array(z.string().nullable()) })),
      /** Why the results are not like for like. */
      warnings: z.array(text),
    }),
  }),

  lastPosition: operation({
    summary: 'Say what position a model wants at the newest bar of its own dataset, or of another',
    kind: 'job',
    command: 'models position <model> [dataset]',
    input: z.object({ model: itemName, dataset: itemName.optional() }),
    output: z.object({
      dataset: z.string(),
      /** When the last bar opened. The position is chosen at its close. */
      time: isoTime,
      /** Seconds since that bar closed; below zero while it is still open. */
      age: z.number(),
      /** Of a basket, this and `weight` are the sum of its members' weights. */
      position: z.number(),
      /** Under a volatility target: the signed fraction of capital that it stands for. */
      weight: z.number().optional(),
      /** Of a basket: each member that has begun and not ended, the largest weight first. */
      members: z.array(z.object({ symbol: z.string(), position: z.number(), weight: z.number() })).optional(),
      /** With stops: the levels for the next bar, and what closed the last trade if it has been flat since. */
      stop: z.number().nullish(),
      target: z.number().nullish(),
      stoppedBy: exitReason.nullish(),
      /** The first bar of the unbroken run of bars on this side: long, flat or short. Of a basket, for every member. */
      since: isoTime,
      /** For daily and longer bars: the trading dates of those two. */
      dates: z.object({ time: z.iso.date(), since: z.iso.date() }).optional(),
      warnings: z.array(text),
    }),
  }),

  renameModel: operation({
    summary: 'Rename a model, and its unfinished run with it',
    kind: 'query',
    command: 'models rename <model> <name>',
    input: z.object({ model: itemName, name: itemName }),
    output: model,
  }),

  duplicateModel: operation({
    summary: 'Copy a model under another name',
    kind: 'query',
    command: 'models duplicate <model> [name]',
    input: z.object({ model: itemName, name: itemName.optional() }),
    output: model,
  }),

  editModel: operation({
    summary: "Change a model's notes and tags",
    kind: 'query',
    command: 'models edit <model>',
    input: z.object({
      model: itemName,
      notes: z.string().max(20_000).optional().describe('replace its notes'),
      tag: tags.default([]).describe('add a tag; repeat it for more'),
      untag: tags.default([]).describe('remove a tag; repeat it for more'),
    }),
    output: model,
  }),

  locateModel: operation({
    summary: "Give the path of a model's file, readable or not, and of its unfinished run",
    kind: 'query',
    repeatable: true,
    input: z.object({ model: itemName }),
    output: z.object({ file: z.string(), checkpoint: z.string().nullable() }),
  }),

  openModelFile: operation({
    summary: 'Bring a .holdout file into the workspace under a free name, unless that very model is there already',
    kind: 'query',
    input: z.object({ file: filePath }),
    output: z.object({ name: z.string(), isNew: z.boolean() }),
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
    summary: `Move a model and its unfinished run to the workspace's trash, for ${TRASH_DAYS} days`,
    kind: 'query',
    command: 'models delete <model>',
    input: z.object({ model: itemName }),
    /** It is not restorable if the disk was too full for the trash. */
    output: z.object({ deleted: z.string(), restorable: z.boolean() }),
  }),

  restoreModel: operation({
    summary: 'Bring back the model that was last deleted or replaced under this name',
    kind: 'query',
    command: 'models restore <model>',
    input: z.object({
      model: itemName,
      name: itemName.optional().describe('what to call it (default: its own name, with a number if that is taken)'),
    }),
    output: z.object({ restored: z.string() }),
  }),

  listTrash: operation({
    summary: 'List the deleted and replaced models that can be restored, newest first',
    kind: 'query',
    repeatable: true,
    command: 'trash list',
    input: z.object({}),
    output: z.object({ models: z.array(z.object({ name: z.string(), deletedAt: isoTime })) }),
  }),

  emptyTrash: operation({
    summary: "Remove the models in the workspace's trash for good",
    kind: 'query',
    command: 'trash empty',
    input: z.object({}),
    output: z.object({ deleted: z.array(z.string()) }),
  }),
};
