import { z } from 'zod';
import { text } from './messages/text';
import { isoTime } from './operation';

/** What a forward test tells the user: as a JSON line, a notification and a POST. */
export const forwardEvent = z.object({
  /** Counts a test's events from 1. A POST that is sent twice has one id. */
  id: z.number(),
  test: z.string(),
  at: isoTime,
  type: z.enum(['position', 'stale', 'held-up', 'recovered', 'range', 'inputs', 'funding', 'refit', 'ruin']),
  text,
  /** The rest is of `position` alone. `time` is the bar's. Of a basket, the positions are sums of weights. */
  time: isoTime.optional(),
  late: z.boolean().optional(),
  position: z.number().optional(),
  previous: z.number().optional(),
  weight: z.number().optional(),
  /** The members whose weight has changed. */
  members: z.array(z.object({ symbol: z.string(), weight: z.number(), previous: z.number() })).optional(),
});
export type ForwardEvent = z.infer<typeof forwardEvent>;
