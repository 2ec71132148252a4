import { join } from 'node:path';
import { BrowserWindow, Menu, nativeTheme } from 'electron';
import type { Job } from '../src/contract/jobs';
import { CHANNELS } from './channels';

const RELAY_INTERVAL_MS = 50;

export function createWindow(): BrowserWindow {
  Menu.setApplicationMenu(
    Menu.buildFromTemplate([
      { role: process.platform === 'darwin' ? 'appMenu' : 'fileMenu' },
      { role: 'editMenu' },
      { role: 'viewMenu' },
    ]),
  );
  const window = new BrowserWindow({
    width: 1440,
    height: 900,
    minWidth: 1000,
    minHeight: 640,
    autoHideMenuBar: true,
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#0e1014' : '#f5f6f8',
    webPreferences: {
      preload: join(import.meta.dirname, '..', 'preload', 'preload.cjs'),
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      spellcheck: false,
    },
  });
  // Main holds the jobs, so a new page loses nothing.
  window.webContents.on('render-process-gone', (_event, { reason }) => {
    if (['crashed', 'killed', 'oom'].includes(reason)) window.reload();
  });
  return window;
}

/** Returns a function that tells the window of a changed job; changes that come close together go as one. */
export function jobRelay(window: BrowserWindow): (job: Job) => void {
  const changed = new Set<Job>();
  const flush = (): void => {
    if (!window.isDestroyed()) for (const job of changed) window.webContents.send(CHANNELS.job, job);
    changed.clear();
  };
  return (job) => {
    if (changed.size === 0) setTimeout(flush, RELAY_INTERVAL_MS);
    changed.add(job);
  };
}
