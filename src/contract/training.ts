import { z } from 'zod';
import { type AgentInfo, DEFAULT_PRESET } from './catalogue';
import { unreadable } from './datasets';
import { inputReport } from './importance';
import { addedFeatures } from './formulas';
import { text, type Worded } from './messages';
import { model } from './models';
import { force, itemName, operation } from './operation';
import { accounting, byRange, range } from './results';
import { givenSettings, presetName, settingSource } from './settings';
import { ifJudged } from './verdict';

const recipe = z.object({
  dataset: itemName,
  preset: presetName.optional().describe('the agent and settings to start from; "holdout presets" lists them'),
  fromModel: itemName.optional().describe('train this finished model further, in place of a preset'),
  feature: addedFeatures,
  settings: givenSettings,
});

/** A model, with the verdict on its test range if it has one. */
const trained = model.extend({ ...ifJudged, ...inputReport.shape, warnings: z.array(text) });
export type TrainedModel = Worded<z.infer<typeof trained>>;

export const trainingOperations = {
  planTraining: operation({
    summary: 'Resolve and check a run without starting it',
    kind: 'query',
    repeatable: true,
    input: recipe,
    output: z.object({
      preset: presetName,
      /** Why that preset, if none was named, and what its agent will not see of the account. */
      trainingNotes: z.array(text),
      settings: z.record(z.string(), z.unknown()),
      sources: z.record(z.string(), settingSource),
      ranges: byRange(range),
      accounting,
      features: z.array(z.string()),
      /** How many threads the run can fill. */
      threads: z.number(),
      /** Whether one seed gives the same weights each time. */
      repeatable: z.boolean(),
    }),
  }),

  train: operation({
    summary: 'Train an agent and save it as a model; stopping keeps the best weights so far',
    kind: 'job',
    long: true,
    command: 'train <dataset>',
    input: recipe.extend({ name: itemName.describe('what to call the model'), force }),
    output: trained,
  }),

  resume: operation({
    summary: 'Take a stopped or interrupted run on to the weights that it would have reached',
    kind: 'job',
    long: true,
    command: 'resume <name>',
    input: z.object({ name: itemName }),
    output: trained,
  }),

  listUnfinished: operation({
    summary: 'List the runs that can be resumed',
    kind: 'query',
    repeatable: true,
    command: 'runs list',
    input: z.object({}),
    output: z.object({
      runs: z.array(
        z.object({
          name: z.string(),
          /** Its name of today. */
          dataset: z.string(),
          preset: presetName,
          fraction: z.number(),
          threads: z.number(),
          /** The user paused it. Otherwise it was stopped or cut short, or is still going on. */
          paused: z.boolean(),
          /** What its model will say of how it was trained. */
          origin: model.pick({ dataset: true, settings: true, accounting: true, ancestors: true, curve: true }).extend({
            dataset: model.shape.dataset.pick({ name: true, hash: true, importedAt: true }),
          }),
        }),
      ),
      unreadable: z.array(unreadable),
    }),
  }),

  discardUnfinished: operation({
    summary: "Delete a run's checkpoint; a model saved from it stays",
    kind: 'query',
    command: 'runs discard <name>',
    input: z.object({ name: itemName }),
    output: z.object({ deleted: z.string() }),
  }),

  describeBackend: operation({
    summary: 'Say what the default back end runs on here',
    kind: 'query',
    repeatable: true,
    input: z.object({}),
    output: z.object({ backend: z.string() }),
  }),

  listAgents: operation({
    summary: 'Describe each agent: its settings, its presets and what it can do',
    kind: 'query',
    repeatable: true,
    input: z.object({}),
    output: z.array(z.custom<AgentInfo>()),
  }),

  listPresets: operation({
    summary: 'List the presets that --preset takes',
    kind: 'query',
    command: 'presets',
    input: z.object({}),
    output: z.array(z.object({ name: presetName, agent: z.string(), summary: z.string() })),
  }),

  listSettings: operation({
    summary: 'List the keys that --set takes',
    kind: 'query',
    repeatable: true,
    command: 'settings',
    input: z.object({
      preset: presetName.default(DEFAULT_PRESET).describe('the preset whose settings and values to show'),
    }),
    output: z.array(z.object({ key: z.string(), value: z.unknown(), expects: z.string(), help: z.string() })),
  }),

  demo: operation({
    summary: 'Train the default agent on the simulated sample market',
    kind: 'job',
    long: true,
    command: 'demo',
    input: z.object({}),
    output: trained,
  }),
};
