import { z } from 'zod';
import { addedFeatures } from './formulas';
import { text, type Worded } from './messages';
import { itemName, operation, trials } from './operation';
import { accounting, range } from './results';
import { givenSettings, presetName } from './settings';

export const edgeKind = z.enum(['slow-trend', 'trend', 'reversal', 'regimes']);
export type EdgeKind = z.infer<typeof edgeKind>;

export const [DEFAULT_SHARPES, DEFAULT_REPEATS] = [[1, 2, 3, 4], 12];

/** `found` of the repeats ended in the verdict `edge`. */
const tally = z.object({ repeats: z.number(), found: z.number() });

const strength = tally.extend({
  /** The annual Sharpe ratio of the planted edge, before costs. 0 is the control. */
  sharpe: z.number(),
  rate: z.number(),
  /** The exact (Clopper-Pearson) 95% interval of the rate. */
  interval: z.object({ low: z.number(), high: z.number() }),
  /** The repeats in which it made no trade, was too good to be believed, or diverged in training. */
  flat: z.number(),
  suspect: z.number(),
  diverged: z.number(),
  /** Of its records on the test bars, after costs. One that did not trade counts as 0. */
  medianSharpe: z.number(),
  /** How many times a rule that knows the planted edge passed, on the same bars and costs. */
  foundIfKnown: z.number(),
  byEdge: z.array(tally.extend({ edge: edgeKind })),
});
export type Strength = z.infer<typeof strength>;

const powerResult = z.object({
  dataset: z.object({ name: z.string(), simulated: z.boolean() }),
  preset: z.string(),
  folds: z.number(),
  seeds: z.number(),
  /** The bars of each copy on which the verdict is given. */
  range,
  /** The count that each verdict allows for. */
  trials: z.number(),
  /** The control first, and then from the weakest up. */
  strengths: z.array(strength),
  /** The weakest that was found more than half of the time, as was every stronger one. Null if there is none. */
  smallestSharpe: z.number().nullable(),
  /** It was stopped, so it has fewer repeats than were asked for. */
  stopped: z.boolean(),
  accounting,
  warnings: z.array(text),
});
export type PowerResult = z.infer<typeof powerResult>;
export type Power = Worded<PowerResult>;

export const powerOperations = {
  power: operation({
    summary: 'Plant edges of known sizes in copies of these bars, and say how often this recipe finds them',
    kind: 'job',
    long: true,
    command: 'power <dataset>',
    input: z.object({
      dataset: itemName,
      preset: presetName.optional().describe('the agent and settings to start from'),
      settings: givenSettings,
      feature: addedFeatures,
      sharpe: z
        .array(z.number().min(0.1).max(10))
        .min(1)
        .max(20)
        .default(DEFAULT_SHARPES)
        .describe('an annual Sharpe ratio to plant, before costs; repeat it for more (default: 1, 2, 3 and 4)'),
      edge: z
        .array(edgeKind)
        .default([])
        .describe(
          `a kind of edge to plant: ${edgeKind.options.join(', ')}; repeat it for more (default: each in turn)`,
        ),
      repeats: z
        .int()
        .min(1)
        .max(500)
        .default(DEFAULT_REPEATS)
        .describe(`copies at each strength (default: ${DEFAULT_REPEATS})`),
      trials,
    }),
    output: powerResult,
  }),
};
