import { z } from 'zod';
import { readQueueAddress } from '../src/contract/entries/queue-address';
import { adjustable, DEFAULT_PREFERENCES } from '../src/contract/preferences';
import { preferencesFile, readPreferences, writeAtomicallySync } from '../src/operations/front-end';

const { threads, theme, zone, queue } = adjustable.shape;
const bounds = z.object({ x: z.int(), y: z.int(), width: z.int(), height: z.int(), maximized: z.boolean() });

function isAddress(url: string): boolean {
  try {
    return Boolean(readQueueAddress(url));
  } catch {
    return false;
  }
}

/** A bad value costs only itself, so that the window and the command line agree on the workspace. */
const stored = z.object({
  threads: threads.catch(DEFAULT_PREFERENCES.threads),
  theme: theme.catch(DEFAULT_PREFERENCES.theme),
  zone: zone.catch(DEFAULT_PREFERENCES.zone),
  queue: queue.refine((url) => url === null || isAddress(url)).catch(null),
  /** Null for the default one. */
  workspace: z.string().nullable().catch(null),
  window: bounds.nullable().catch(null),
  /** Where each file dialog was left, the latest first. */
  folders: z.array(z.object({ title: z.string(), folder: z.string() })).catch([]),
});
type Stored = z.infer<typeof stored>;

/** What the app remembers between launches, as one JSON file in the user's profile. */
export class PreferenceStore {
  values: Stored;
  readonly #file: string;

  constructor(profile: string) {
    this.#file = preferencesFile(profile);
    this.values = stored.parse(readPreferences(this.#file));
  }

  change(change: Partial<Stored>): void {
    const values = { ...this.values, ...change };
    // Synchronous, since the window's position is saved as the app quits. Private, since it may hold the queue's password.
    writeAtomicallySync(this.#file, JSON.stringify(values, null, 2), 0o600);
    this.values = values;
  }
}
