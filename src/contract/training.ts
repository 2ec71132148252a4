import { z } from 'zod';
import { model } from './models';
import { force, itemName, operation } from './operation';
import { presetName } from './presets';
import { accounting, byRange, range } from './results';
import { givenSettings, settingSource } from './settings';

const recipe = z.object({
  dataset: itemName,
  preset: presetName.default('default').describe('the agent and settings to start from'),
  settings: givenSettings,
});

export const trainingOperations = {
  planTraining: operation({
    summary: 'Resolve and check a run without starting it',
    kind: 'query',
    input: recipe,
    output: z.object({
      settings: z.record(z.string(), z.unknown()),
      sources: z.record(z.string(), settingSource),
      ranges: byRange(range),
      accounting,
      features: z.array(z.string()),
      /** How many threads the run can fill. */
      threads: z.number(),
    }),
  }),

  train: operation({
    summary: 'Train an agent and save it as a model; stopping keeps the best weights so far',
    kind: 'job',
    command: 'train <dataset>',
    input: recipe.extend({ name: itemName.describe('what to call the model'), force }),
    output: model,
  }),

  demo: operation({
    summary: 'Train the default agent on the simulated sample market',
    kind: 'job',
    command: 'demo',
    input: z.object({}),
    output: model,
  }),
};
