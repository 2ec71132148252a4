// Which workspace is used when none is named.
import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

/** Worked out here, since the CLI has no Electron to ask. The profile is Electron's `userData`. */
function userFolders(): { profile: string; data: string } {
  const { APPDATA, XDG_CONFIG_HOME, XDG_DATA_HOME } = process.env;
  const both = (parent: string) => ({ profile: join(parent, 'Holdout'), data: join(parent, 'Holdout') });
  if (process.platform === 'win32' && APPDATA) return both(APPDATA);
  if (process.platform === 'darwin') return both(join(homedir(), 'Library', 'Application Support'));
  return {
    profile: join(XDG_CONFIG_HOME || join(homedir(), '.config'), 'Holdout'),
    data: join(XDG_DATA_HOME || join(homedir(), '.local', 'share'), 'holdout'),
  };
}

export const defaultWorkspace = (): string => process.env.HOLDOUT_WORKSPACE || join(userFolders().data, 'workspace');

export const preferencesFile = (profile = userFolders().profile): string => join(profile, 'preferences.json');

export const compileCacheFolder = (): string => join(userFolders().profile, 'compile-cache');

/** The desktop app's preferences, unchecked. A file that will not open is ignored. */
export function readPreferences(file = preferencesFile()): Record<string, unknown> {
  try {
    return { ...JSON.parse(readFileSync(file, 'utf8')) };
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT') console.error(`Ignored ${file}, which cannot be read.`);
    return {};
  }
}

/** The one chosen in Settings, unless the environment overrides it. Null leaves it to `defaultWorkspace`. */
export const chosenWorkspace = ({ workspace } = readPreferences()): string | null =>
  typeof workspace === 'string' && !process.env.HOLDOUT_WORKSPACE ? workspace : null;
