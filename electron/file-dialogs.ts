// Electron opens every dialog in Downloads. Each of these opens where the last of its title was left, or else the last of any.
import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { type BrowserWindow, dialog, type OpenDialogOptions, type SaveDialogOptions } from 'electron';
import { answerOf } from '../src/presentation/answers';
import type { PreferenceStore } from './preferences';

const FOLDERS_KEPT = 30;

type Owner = { window: BrowserWindow; store: PreferenceStore };

function lastFolder({ values: { folders } }: PreferenceStore, title: string): string | undefined {
  const own = folders.filter((used) => used.title === title);
  return [...own, ...folders].find(({ folder }) => existsSync(folder))?.folder;
}

/** A profile that cannot be written must not cost the user the choice. */
async function remember(store: PreferenceStore, title: string, chosen: string): Promise<void> {
  const others = store.values.folders.filter((used) => used.title !== title).slice(0, FOLDERS_KEPT - 1);
  await answerOf(() => store.change({ folders: [{ title, folder: dirname(chosen) }, ...others] }));
}

/** Empty if it was dismissed. */
export async function askForPaths({ window, store }: Owner, options: OpenDialogOptions & { title: string }) {
  const { filePaths } = await dialog.showOpenDialog(window, {
    ...options,
    defaultPath: lastFolder(store, options.title),
  });
  if (filePaths.length > 0) await remember(store, options.title, filePaths[0]);
  return filePaths;
}

/** Null if it was dismissed. */
export async function askWhereToSave(
  { window, store }: Owner,
  fileName: string,
  options: SaveDialogOptions & { title: string },
): Promise<string | null> {
  const defaultPath = join(lastFolder(store, options.title) ?? '', basename(fileName));
  const { canceled, filePath } = await dialog.showSaveDialog(window, { ...options, defaultPath });
  if (canceled) return null;
  await remember(store, options.title, filePath);
  return filePath;
}
