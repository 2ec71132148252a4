import type { DesktopRequest } from '../../src/contract/bridge';
import { DEFAULT_PREFERENCES, type Preferences } from '../../src/contract/preferences';
import { desktop } from './calls';

/** The window's copy of what main stores. It is filled in before the first screen is drawn. */
export const preferences: Preferences = $state({ ...DEFAULT_PREFERENCES, workspace: '' });

/** Throws if main refuses a value. With no change, it only reads. */
export async function changePreferences(change: DesktopRequest<'changePreferences'> = {}): Promise<void> {
  Object.assign(preferences, await desktop('changePreferences', change));
}
