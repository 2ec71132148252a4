import { z } from 'zod';

const clockTime = z.string().regex(/^([01]\d|2[0-3]):[0-5]\d$/, 'a time of day is written HH:MM');

/** What is being traded. It belongs to a dataset and can be edited without changing the bars. */
export const instrument = z.object({
  /** IANA name; the clock that `dayEnd` and the trading hours are read on. */
  zone: z.string(),
  currency: z.string(),
  multiplier: z.number().positive(),
  dayEnd: clockTime,
  daysPerYear: z.number().positive(),
  /** Positions change only between these times, which may span midnight. Bars of a day or more ignore them. */
  hours: z.object({ open: clockTime, close: clockTime }).optional(),
  /** Close any position at the end of the trading hours, or else of the day. */
  flatByClose: z.boolean().optional(),
  /** A cost left out falls to its default, and is shown as assumed. */
  costs: z
    .object({
      perUnit: z.number(),
      rate: z.number(),
      slippage: z.number(),
      carryLong: z.number(),
      carryShort: z.number(),
    })
    .partial(),
});
export type Instrument = z.infer<typeof instrument>;
