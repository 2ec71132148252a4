// What a front end needs before it can call `perform`.
export { refuseVanished, writeAtomicallySync } from '../workspace/files';
export { chosenWorkspace, defaultWorkspace, preferencesFile, readPreferences } from '../workspace/location';
export { asUserError } from '../workspace/system-errors';

/** The agents are loaded on first use, since most commands have no settings. */
export const readSettings = async (typed: Record<string, unknown>): Promise<object> =>
  (await import('../agents/registry')).checkSettings(typed);
