import { z } from 'zod';
import { adjustable, DEFAULT_PREFERENCES } from '../src/contract/preferences';
import { preferencesFile, readPreferences, writeAtomicallySync } from '../src/operations/front-end';

const { threads, theme, zone } = adjustable.shape;
const bounds = z.object({ x: z.int(), y: z.int(), width: z.int(), height: z.int(), maximized: z.boolean() });

/** A bad value costs only itself, so that the window and the command line agree on the workspace. */
const stored = z.object({
  threads: threads.catch(DEFAULT_PREFERENCES.threads),
  theme: theme.catch(DEFAULT_PREFERENCES.theme),
  zone: zone.catch(DEFAULT_PREFERENCES.zone),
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
    // Synchronous, since the window's position is saved as the app quits.
    writeAtomicallySync(this.#file, JSON.stringify(values, null, 2));
    this.values = values;
  }
}
