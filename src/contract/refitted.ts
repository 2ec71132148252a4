// What a refitted model keeps of where it came from. It is enough to judge the model and refit it again with no study at hand.
import { z } from 'zod';
import { expectation } from './expectation';
import { footprint } from './footprint';
import { basis } from './made-on';
import { text } from './messages';
import { metrics } from './metrics';
import { presetName } from './settings';
import { criteria, evidence } from './verdict';

export const sourceKind = z.enum(['study', 'model']);
export type SourceKind = z.infer<typeof sourceKind>;

/** How a model is made from bars. */
const recipe = z.object({
  /** More than one for a search. */
  candidates: z
    .array(
      z.object({
        preset: presetName,
        agent: z.string().max(80),
        features: z.array(z.string()),
        settings: z.record(z.string(), z.unknown()),
        /** Its value of each key that the search varies. */
        varied: z.record(z.string(), z.unknown()),
        /** The length of its training was left to follow the number of bars. */
        growsWithBars: z.boolean(),
      }),
    )
    .min(1)
    .max(10_000),
  seeds: z.array(z.int().min(0)).min(1).max(64),
  /** How many of the latest bars a rolling window takes; null for all of them. */
  window: z.int().positive().nullable(),
  gap: z.int().min(0),
  validationShare: z.number().min(0).lt(1),
});
export type Recipe = z.infer<typeof recipe>;

/** The out-of-sample record of the study or the model that first had the recipe. It holds no verdict: that is given on each reading. */
const record = basis.extend({
  kind: sourceKind,
  name: z.string(),
  evidence,
  metrics,
  buyAndHold: metrics,
  expectation: expectation.nullable(),
  /** Its trial, and the count of trials when this file was written, declared ones included. */
  trialKey: z.string(),
  footprint,
  trials: z.int().min(1),
  declared: z.int().min(0),
  minSharpe: criteria.shape.minSharpe,
  /** What had been said of the dataset's jumps, and whether it was simulated, when the evidence was gathered. */
  auditBasis: z.string(),
  /** Where the first bar that bore on it opened. */
  from: z.iso.datetime(),
});
export type CarriedRecord = z.infer<typeof record>;

export const refitted = z
  .object({
    recipe,
    record,
    /** An index of the recipe's candidates. */
    chosen: z.int().min(0),
    /** How its bars, hours and costs differ from the record's. Any difference keeps it from the verdict `edge`, and from an expected range. */
    differences: z.array(text),
    /** It learned from another instrument or bar length, so the record's figures say nothing of it. */
    isOtherMarket: z.boolean(),
  })
  .refine(({ chosen, recipe }) => chosen < recipe.candidates.length, { path: ['chosen'] });
export type Refitted = z.infer<typeof refitted>;
