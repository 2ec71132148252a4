import { basename } from 'node:path';
import { app, type BrowserWindow, dialog, ipcMain } from 'electron';
import { z } from 'zod';
import { type DesktopCall, desktopCalls, type DesktopInput, type DesktopOutputs } from '../src/contract/bridge';
import { type Answer, answerOf, failed, unwrap } from '../src/contract/failure';
import { type OperationName, operations } from '../src/contract/operations';
import { checkInput } from '../src/jobs/perform';
import { CHANNELS } from './channels';
import type { Engine } from './engine';
import { PickedPaths } from './picked-paths';
import { APP_ORIGIN } from './security';
import type { Store } from './store';

type DesktopHandlers = {
  [Name in DesktopCall]: (input: DesktopInput<Name>) => DesktopOutputs[Name] | Promise<DesktopOutputs[Name]>;
};

function desktopHandlers(window: BrowserWindow, engine: Engine, picked: PickedPaths, store: Store): DesktopHandlers {
  return {
    describeApp: () => ({ version: app.getVersion(), workspace: engine.workspace, threads: engine.threads }),
    changePreferences(change) {
      store.change(change);
      return { ...store.values, workspace: engine.workspace };
    },
    listJobs: () => engine.queue.jobs,
    stopJob: ({ id }) => void engine.queue.stop(id),
    dismissJob: ({ id }) => void engine.queue.dismiss(id),

    async pickFiles({ title, kinds, multiple }) {
      const { filePaths } = await dialog.showOpenDialog(window, {
        title,
        filters: [...kinds, { name: 'All files', extensions: ['*'] }],
        properties: multiple ? ['openFile', 'multiSelections'] : ['openFile'],
      });
      return picked.admit(filePaths);
    },

    async pickDestination({ title, kinds, fileName }) {
      const { canceled, filePath } = await dialog.showSaveDialog(window, {
        title,
        filters: kinds,
        defaultPath: basename(fileName),
        properties: ['showOverwriteConfirmation', 'createDirectory'],
      });
      return canceled ? null : picked.admit([filePath])[0];
    },
  };
}

/** Answers the window's calls. Each is checked for its sender, then against the contract. */
export function answerCalls(window: BrowserWindow, engine: Engine, store: Store): void {
  const picked = new PickedPaths();
  const desktop = desktopHandlers(window, engine, picked, store);

  const handle = (channel: string, work: (...args: unknown[]) => unknown): void =>
    ipcMain.handle(channel, async ({ senderFrame }, ...args): Promise<Answer<unknown>> => {
      const trusted = senderFrame === window.webContents.mainFrame && senderFrame.origin === APP_ORIGIN;
      return trusted ? answerOf(() => work(...args)) : failed('refused', "Only Holdout's own window may call it.");
    });

  const callDesktop = <Name extends DesktopCall>(name: Name, request: unknown) =>
    desktop[name](desktopCalls[name].parse(request) as DesktopInput<Name>);

  async function callEngine(name: OperationName, request: unknown): Promise<unknown> {
    const input = checkInput(name, request);
    picked.check(operations[name].input, input);
    return operations[name].kind === 'job' ? engine.start(name, input) : unwrap(await engine.query(name, input));
  }

  handle(CHANNELS.admit, (paths) => picked.admit(z.array(z.string()).parse(paths)));
  handle(CHANNELS.call, (name, request) => {
    if (typeof name === 'string' && Object.hasOwn(desktopCalls, name)) return callDesktop(name as DesktopCall, request);
    if (typeof name === 'string' && Object.hasOwn(operations, name)) return callEngine(name as OperationName, request);
    throw new Error(`there is no call named ${String(name)}`);
  });
}
