import { z } from 'zod';

function isZone(timeZone: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat('en-US', { timeZone }));
  } catch {
    return false;
  }
}

/** What the window may change by itself. The workspace is a path, so only a dialog changes that. */
export const adjustable = z.object({
  /** The budget that long jobs share; null for all of the machine's. */
  threads: z.int().min(1).nullable(),
  theme: z.enum(['system', 'light', 'dark']),
  /** The IANA zone that the window shows times in. */
  zone: z.string().refine(isZone, 'it is not a time zone. Choose one such as America/New_York'),
  /** The URL of the server whose workers do studies; null for threads. The window reads it back without its password. */
  queue: z.string().nullable(),
});

export interface Preferences extends z.infer<typeof adjustable> {
  workspace: string;
}

export const DEFAULT_PREFERENCES: z.infer<typeof adjustable> = {
  threads: null,
  theme: 'system',
  zone: 'UTC',
  queue: null,
};
