import { z } from 'zod';

/** Where a trial was run. An instrument is known by its prices, which outlast any name, file or bar length. */
export const footprint = z.object({
  dataset: z.string(),
  from: z.number(),
  to: z.number(),
  /** The lowest and highest written price in each equal part of the span; null where it has no bar. */
  prices: z.array(z.tuple([z.number(), z.number()]).nullable()),
  /** How far apart in time two copies of one price may be stamped. */
  slack: z.number(),
  simulated: z.boolean().optional(),
});
export type Footprint = z.infer<typeof footprint>;
