import { z } from 'zod';
import { contributions } from './contributions';
import { unreadable } from './datasets';
import { inputReport } from './importance';
import { madeOn } from './made-on';
import { metrics } from './metrics';
import { addedFeatures } from './formulas';
import { text, type Worded } from './messages';
import { destinationPath, force, isoTime, itemName, operation, trials } from './operation';
import { accounting, range } from './results';
import { against, rival } from './rivals';
import { nextSteps } from './scan';
import { givenSettings, presetName, settingSource } from './settings';
import { ifJudged } from './verdict';
import { queue } from './workers';

const fold = z.object({ train: range, validation: range, test: range });
export type Fold = z.infer<typeof fold>;

/** One point of the search. */
const candidate = z.object({
  preset: presetName,
  /** Everything given for it, the study's common settings included. */
  settings: z.record(z.string(), z.unknown()),
  /** Its value of each varied key, `preset` among them. A key that its agent does not have is left out. */
  varied: z.record(z.string(), z.unknown()),
  /** Format 1 stored some defaults here, in place of plans. */
  pinned: z.unknown().optional(),
});
export type Candidate = z.infer<typeof candidate>;

/** All of a study that is fixed before its first run, the record to be judged included. */
export const studyDesign = z.object({
  dataset: z.object({
    name: z.string(),
    hash: z.string(),
    importedAt: isoTime.optional(),
    key: z.string(),
    simulated: z.boolean(),
  }),
  /** Studies of the first release have none. */
  madeOn: madeOn.optional(),
  accounting,
  window: z.enum(['anchored', 'rolling']),
  folds: z.array(fold),
  seeds: z.array(z.number()),
  candidates: z.array(candidate),
  /** The varied keys. */
  axes: z.array(z.string()),
  /** Those of its plans, each once. */
  trainingNotes: z.array(text).optional(),
});
export type StudyDesign = z.infer<typeof studyDesign>;

const numbers = z.array(z.number());

/** What the folds finished so far show. */
export const studyResults = z.object({
  /** For the first folds, as many as are finished. Test figures are the fold's part of the one running account. */
  byFold: z.array(
    z.object({
      /** An index of `candidates`. */
      chosen: z.number(),
      /** Of each candidate's ensemble on this fold's validation range; null if one of its runs diverged. */
      validationProfits: z.array(z.number().nullable()),
      netProfit: z.number(),
      buyAndHold: z.number(),
      trades: z.number(),
    }),
  ),
  /** At up to 500 times. The seeds are given as a range, since choosing among them would be more trials. */
  equity: z.object({
    time: numbers,
    vote: numbers,
    buyAndHold: numbers,
    lowestSeed: numbers,
    medianSeed: numbers,
    highestSeed: numbers,
  }),
  /** These are null until the last run is done. */
  metrics: metrics.nullable(),
  buyAndHold: metrics.nullable(),
  /** Of a basket. */
  contributions: contributions.optional(),
  /** The probability of backtest overfitting; null too where there are no distinct settings to choose among. */
  pbo: z.number().nullable(),
  /** The name that the last fold's ensemble was saved under. A report gives its name of today, or null if it is gone. */
  model: z.string().nullable(),
  /** Added after the verdict. Studies of the first release have none until they are resumed. */
  rivals: z.array(rival).nullish(),
});
export type StudyResults = z.infer<typeof studyResults>;

/** Once finished, it is judged by the workspace's count of trials as it stands now. */
export const study = studyDesign.extend({
  ...studyResults.shape,
  ...ifJudged,
  ...inputReport.shape,
  name: z.string(),
  createdAt: isoTime,
  runs: z.object({ done: z.number(), total: z.number() }),
  finished: z.boolean(),
  changed: text.optional(),
  /** One sentence on whether it beat its rivals. */
  rivalsSummary: text.nullable(),
  /** The costs, sizing and criteria that were given for it. They go with a rival that is taken up. */
  accountSettings: z.record(z.string(), z.unknown()),
  /** The settings that give its folds and seeds, where they are not the defaults. */
  layout: z.record(z.string(), z.unknown()),
  /** What to ask for, to run it again. */
  recipe: z.object({
    preset: presetName,
    settings: z.record(z.string(), z.unknown()),
    vary: z.array(z.string()),
    against: z.array(z.string()),
  }),
  /** Where it did not pass. A list of studies leaves it out. */
  nextSteps: nextSteps.optional(),
  warnings: z.array(text),
});
export type Study = Worded<z.infer<typeof study>>;

/** What a table shows of a study. */
const studyRow = study
  .pick({ name: true, createdAt: true, dataset: true, runs: true, finished: true, verdict: true, heading: true })
  .extend({ presets: z.array(presetName), metrics: metrics.nullable(), currency: z.string() });
export type StudyRow = Worded<z.infer<typeof studyRow>>;

const recipe = z.object({
  dataset: itemName,
  preset: presetName.optional().describe('the agent and settings to start from'),
  feature: addedFeatures,
  settings: givenSettings,
  trials,
  against,
  vary: z
    .array(z.string())
    .default([])
    .describe('a setting to search, as KEY=A,B,C or, with samples set, KEY=LOW..HIGH; "preset" is a key too'),
});
const named = z.object({ name: itemName });

export const studyOperations = {
  planStudy: operation({
    summary: 'Say what a study would run, how long it would take, and what it could confirm',
    kind: 'query',
    repeatable: true,
    command: 'studies plan <dataset>',
    input: recipe,
    output: studyDesign.extend({
      /** The study's own settings and the account's, as resolved. */
      settings: z.record(z.string(), z.unknown()),
      sources: z.record(z.string(), settingSource),
      runs: z.number(),
      /** An estimate, from a moment's training on this machine. */
      seconds: z.number(),
      warnings: z.array(text),
      /** The count that it would be judged by, itself included. */
      trials: z.number(),
      /** The least annual Sharpe ratio that its test ranges could confirm; null if they are too short for any. */
      smallestSharpe: z.number().nullable(),
    }),
  }),

  study: operation({
    summary: 'Walk forward over several seeds, and say whether the edge is real; the same command resumes it',
    kind: 'job',
    long: true,
    command: 'study <dataset>',
    input: recipe.extend({ name: itemName.optional().describe('what to call the study'), force, queue }),
    output: study,
  }),

  resumeStudy: operation({
    summary: 'Do the runs that a stopped or interrupted study has left, or give a finished one its rivals',
    kind: 'job',
    long: true,
    command: 'studies resume <name>',
    input: named.extend({ against, queue }),
    output: study,
  }),

  listStudies: operation({
    summary: 'List the studies, newest first',
    kind: 'query',
    repeatable: true,
    command: 'studies list',
    input: z.object({}),
    output: z.object({ studies: z.array(study), unreadable: z.array(unreadable) }),
  }),

  listStudyRows: operation({
    summary: 'List the studies in brief, newest first',
    kind: 'query',
    repeatable: true,
    input: z.object({}),
    output: z.object({ studies: z.array(studyRow), unreadable: z.array(unreadable) }),
  }),

  showStudy: operation({
    summary: "Show a study's report, as far as it has got",
    kind: 'query',
    repeatable: true,
    command: 'studies show <name>',
    input: named,
    output: study,
  }),

  peekStudy: operation({
    summary: 'Show a study as a list does, without what its own job has yet to work out',
    kind: 'query',
    repeatable: true,
    input: named,
    output: study,
  }),

  exportStudy: operation({
    summary: "Write a study's report as one HTML file that needs nothing else",
    kind: 'query',
    command: 'studies export <name> <file>',
    input: z.object({ name: itemName, file: destinationPath, force }),
    output: z.object({ file: z.string() }),
  }),

  deleteStudy: operation({
    summary: 'Delete a study; its model stays, and so does its trial',
    kind: 'query',
    command: 'studies delete <name>',
    input: named,
    output: z.object({ deleted: z.string() }),
  }),
};
