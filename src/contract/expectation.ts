import { z } from 'zod';

/** What an out-of-sample record says of the bars to come. `expectedRange` reads it. */
export const expectation = z.object({
  /** The record's length. Its mean is less sure the shorter it is. */
  bars: z.number().positive(),
  barsPerYear: z.number().positive(),
  /** Of one bar's net profit over the capital, or of its log return if the account compounds. */
  mean: z.number(),
  /** Of the same, with serial correlation counted: a sum of n bars varies by `deviation × sqrt(n)`. */
  deviation: z.number().min(0),
  /** How many standard deviations the range reaches on each side. */
  below: z.number().min(0),
  above: z.number().min(0),
  compound: z.boolean(),
});
export type Expectation = z.infer<typeof expectation>;

/** Cumulative net profit, in fractions of the capital. */
const range = z.object({ low: z.number(), middle: z.number(), high: z.number() });
export type ExpectedRange = z.infer<typeof range>;

/** The range at a few times in the first year, for a table. */
export const outlook = z.array(range.extend({ months: z.number() }));
export type Outlook = z.infer<typeof outlook>;

/** The chance that a path like the record leaves its range at any bar of its first year, on either side. */
export const EXIT_RATE = 0.1;
