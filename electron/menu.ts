import { app, dialog, Menu, type MenuItemConstructorOptions as Item, shell } from 'electron';
import { type Command, SCREEN_NAMES } from '../src/contract/bridge';
import type { Parts } from './desktop';
import { askForPaths } from './file-dialogs';
import { logFile } from './log';
import { command } from './window';

const isMac = process.platform === 'darwin';
const separator: Item = { type: 'separator' };

async function openInSystem(path: string): Promise<void> {
  const problem = await shell.openPath(path);
  if (problem) dialog.showErrorBox(`Could not open ${path}`, problem);
}

export function installMenu({ window, engine, store }: Parts, openModels: (files: string[]) => void): void {
  const item = (label: string, accelerator: string | undefined, message: Command): Item => ({
    label,
    accelerator,
    click: () => command(window, message),
  });
  const settings = item('Settings…', 'CmdOrCtrl+,', { type: 'dialog', dialog: 'settings' });
  const about = item('About Holdout', undefined, { type: 'dialog', dialog: 'about' });

  async function pickModels(): Promise<void> {
    const filters = [{ name: 'Holdout models', extensions: ['holdout'] }];
    openModels(
      await askForPaths(
        { window, store },
        { title: 'Import models', filters, properties: ['openFile', 'multiSelections'] },
      ),
    );
  }

  const appMenu: Item = {
    label: app.name,
    submenu: [
      about,
      separator,
      settings,
      separator,
      { role: 'services' },
      separator,
      { role: 'hide' },
      { role: 'hideOthers' },
      separator,
      { role: 'quit' },
    ],
  };
  const file: Item[] = [
    item('New Run', 'CmdOrCtrl+N', { type: 'go', screen: 'Train' }),
    { label: 'Open Models…', accelerator: 'CmdOrCtrl+O', click: pickModels },
    { label: 'Show the Workspace Folder', click: () => openInSystem(engine.workspace) },
    ...(isMac ? [] : [separator, settings, separator, { role: 'quit', accelerator: 'Ctrl+Q' } satisfies Item]),
  ];
  const view: Item[] = [
    ...SCREEN_NAMES.map((screen, index) => item(screen, `CmdOrCtrl+${index + 1}`, { type: 'go', screen })),
    separator,
    { role: 'zoomIn' },
    // That role's own key is Plus, which on most keyboards needs Shift.
    { role: 'zoomIn', accelerator: 'CmdOrCtrl+=', visible: false },
    { role: 'zoomOut' },
    { role: 'resetZoom' },
    { role: 'togglefullscreen' },
    separator,
    { role: 'reload' },
    { role: 'toggleDevTools', visible: !app.isPackaged, enabled: !app.isPackaged },
  ];
  const help: Item[] = [
    item('Manual', 'F1', { type: 'dialog', dialog: 'manual' }),
    { label: 'Open the Log', click: () => openInSystem(logFile()) },
    ...(isMac ? [] : [about]),
  ];

  Menu.setApplicationMenu(
    Menu.buildFromTemplate([
      ...(isMac ? [appMenu] : []),
      { label: '&File', submenu: file },
      { role: 'editMenu' },
      { label: '&View', submenu: view },
      ...(isMac ? [{ role: 'windowMenu' } satisfies Item] : []),
      { label: '&Help', role: 'help', submenu: help },
    ]),
  );
}
