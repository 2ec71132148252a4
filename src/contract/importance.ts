import { z } from 'zod';
import type { Worded } from './messages';
import { text } from './messages/text';

/** Which inputs a model's positions depend on. It says nothing of profit. */
export const importance = z.object({
  /** Largest effect first. Empty where the position never changed, or nothing could be measured. */
  inputs: z.array(
    z.object({
      /** One input, or a family of built-in ones that were held together. */
      name: z.string(),
      members: z.array(z.string()),
      /** The mean change in the position with it held at its training mean, over the mean size of the position. */
      effect: z.number(),
    }),
  ),
  /** How many bars were compared. */
  bars: z.number(),
  /** What was measured, or why nothing was. */
  summary: text,
});
export type Importance = Worded<z.infer<typeof importance>>;

/** What a model or a finished study says of its inputs. */
export const inputReport = z.object({
  importance: importance.optional(),
  /** The dataset's extra columns that no input reads, apart from bids and asks. */
  unusedColumns: z.array(z.string()).optional(),
});
export type InputReport = z.infer<typeof inputReport>;
