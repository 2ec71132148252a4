// An instrument's trading hours: one session a day, or several with breaks between them.
import { z } from 'zod';

export const timeOfDay = z.string().regex(/^([01]\d|2[0-3]):[0-5]\d$/, 'a time of day is written HH:MM');

/** From the first session's open to the last one's close, which may span midnight. */
export const hours = z.object({
  open: timeOfDay,
  close: timeOfDay,
  breaks: z
    .array(z.object({ from: timeOfDay, to: timeOfDay }))
    .min(1)
    .optional(),
});
export type Hours = z.infer<typeof hours>;

export const sessionsOf = ({ open, close, breaks = [] }: Hours): { open: string; close: string }[] =>
  [open, ...breaks.map(({ to }) => to)].map((open, index) => ({ open, close: breaks.at(index)?.from ?? close }));

/** "09:00-11:30, 12:30-15:30" */
export const formatHours = (hours: Hours): string =>
  sessionsOf(hours)
    .map(({ open, close }) => `${open}-${close}`)
    .join(', ');
