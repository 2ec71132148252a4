// What the window may ask of main itself: dialogs, preferences, the queue and the system's file manager.
import { readFile } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { app, type BrowserWindow, dialog, nativeTheme, shell } from 'electron';
import type { DesktopCall, DesktopInput, DesktopOutputs } from '../src/contract/bridge';
import { readQueueAddress } from '../src/contract/entries/queue-address';
import { unwrap } from '../src/contract/failure';
import { addressCheck } from './addresses';
import type { PreferenceStore } from './preferences';
import type { Engine } from './engine';
import { askForPaths, askWhereToSave } from './file-dialogs';
import type { Followers } from './followers';
import type { PickedPaths } from './picked-paths';

/** What main is made of. */
export interface Parts {
  window: BrowserWindow;
  engine: Engine;
  followers: Followers;
  store: PreferenceStore;
  picked: PickedPaths;
  /** Model files that the system has handed over, and the window has yet to take. */
  opened: string[];
}

type DesktopHandlers = {
  [Name in DesktopCall]: (input: DesktopInput<Name>) => DesktopOutputs[Name] | Promise<DesktopOutputs[Name]>;
};

export const threadBudget = ({ values }: PreferenceStore): number =>
  Math.min(values.threads ?? Infinity, availableParallelism());

export function desktopHandlers({ window, engine, store, picked, opened }: Parts): DesktopHandlers {
  const locate = async (model: string) => unwrap(await engine.query('locateModel', { model }));
  const checkAddress = addressCheck(window);
  return {
    describeApp: () => ({
      version: app.getVersion(),
      electron: process.versions.electron,
      threads: availableParallelism(),
    }),
    readLicences: () => readFile(join(import.meta.dirname, '..', 'licences.txt'), 'utf8'),
    takeOpenedFiles: () => picked.admit(opened.splice(0)),
    listJobs: () => engine.queue.jobs,
    stopJob: ({ id, reason }) => void engine.queue.stop(id, reason),
    dismissJob: ({ id }) => void engine.queue.dismiss(id),

    async changePreferences(change) {
      if (typeof change.queue === 'string') await checkAddress(readQueueAddress(change.queue).shown, 'queue');
      if (Object.keys(change).length > 0) store.change(change);
      const { threads, theme, zone, queue } = store.values;
      nativeTheme.themeSource = theme;
      engine.setThreads(threadBudget(store));
      engine.queueServer = queue;
      return { threads, theme, zone, queue: queue && readQueueAddress(queue).shown, workspace: engine.workspace };
    },

    async chooseWorkspace() {
      const {
        filePaths: [workspace],
      } = await dialog.showOpenDialog(window, {
        title: 'Choose a workspace',
        defaultPath: engine.workspace,
        properties: ['openDirectory', 'createDirectory'],
      });
      if (!workspace) return;
      await engine.moveTo(workspace);
      window.reload();
      store.change({ workspace });
    },

    async revealModel({ model }) {
      shell.showItemInFolder((await locate(model)).file);
    },

    async trashModel({ model }) {
      const { file, checkpoint } = await locate(model);
      try {
        await shell.trashItem(file);
      } catch (error) {
        console.error(`The trash would not take ${file}:`, error);
        return false;
      }
      if (checkpoint) await shell.trashItem(checkpoint);
      return true;
    },

    async pickFiles({ title, kinds, multiple }) {
      const filePaths = await askForPaths(
        { window, store },
        {
          title,
          filters: [...kinds, { name: 'All files', extensions: ['*'] }],
          properties: multiple ? ['openFile', 'multiSelections'] : ['openFile'],
        },
      );
      return picked.admit(filePaths);
    },

    async pickFolder({ title }) {
      return picked.admit(await askForPaths({ window, store }, { title, properties: ['openDirectory'] }));
    },

    async pickDestination({ title, kinds, fileName }) {
      const filePath = await askWhereToSave({ window, store }, fileName, {
        title,
        filters: kinds,
        properties: ['showOverwriteConfirmation', 'createDirectory'],
      });
      return filePath && picked.admitDestination(filePath);
    },
  };
}
