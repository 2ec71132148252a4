import { z } from 'zod';
import { instrument } from './instrument';
import { filePath, force, isoTime, itemName, operation } from './operation';

const bar = z.object({
  time: isoTime,
  open: z.number(),
  high: z.number(),
  low: z.number(),
  close: z.number(),
  volume: z.number().nullable(),
});

export type Bar = z.infer<typeof bar>;

/** A jump in the written prices that nobody gained or lost by. */
export const adjustment = z.object({
  /** Of the first bar at the new level. */
  time: isoTime,
  kind: z.enum(['split', 'roll']),
  /** The new level over the old: 0.5 for a two-for-one split. */
  ratio: z.number().positive(),
  /** Import only proposes; an adjustment acts once the user has confirmed it. */
  confirmed: z.boolean(),
});
export type Adjustment = z.infer<typeof adjustment>;

export const dataset = z.object({
  name: itemName,
  /** Of the bars themselves; a model names its data by this. */
  hash: z.string().regex(/^[0-9a-f]{64}$/),
  bars: z.number(),
  first: bar,
  last: bar,
  /** A bar's length in microseconds; null for ticks. */
  interval: z.number().nullable(),
  /** The extra numeric columns. */
  columns: z.array(z.string()),
  instrument,
  /** The source gave a close adjusted for splits and dividends. */
  hasAdjustedClose: z.boolean(),
  adjustments: z.array(adjustment),
  simulated: z.boolean(),
  /** Where the bars came from: file names, or a sample's credit. */
  source: z.string(),
  notes: z.array(z.string()),
  createdAt: isoTime,
});
export type Dataset = z.infer<typeof dataset>;

/** A stored item that would not open. It is listed apart, so that it hides no other. */
export const unreadable = z.object({ name: z.string(), reason: z.string() });

export const SAMPLE_NAMES = { simulated: 'simulated-trend', real: 'sp500-daily' } as const;

export const datasetOperations = {
  importDataset: operation({
    summary: 'Read market files into a dataset',
    kind: 'job',
    command: 'import <files...>',
    input: z.object({
      files: z.array(filePath).min(1),
      name: itemName.describe('what to call the dataset'),
      zone: z.string().optional().describe('the zone of times that name none (default: UTC)'),
      interval: z.string().optional().describe('make bars of this length, such as 1m or 1d; "tick" keeps each trade'),
      force,
    }),
    output: dataset,
  }),

  addSamples: operation({
    summary: 'Add the sample datasets that the workspace lacks',
    kind: 'job',
    command: 'datasets samples',
    input: z.object({}),
    output: z.array(dataset),
  }),

  listDatasets: operation({
    summary: 'List the datasets',
    kind: 'query',
    command: 'datasets list',
    input: z.object({}),
    output: z.object({ datasets: z.array(dataset), unreadable: z.array(unreadable) }),
  }),
};
