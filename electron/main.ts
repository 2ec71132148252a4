import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { app, dialog } from 'electron';
import { defaultWorkspace } from '../src/jobs/perform';
import { answerCalls } from './calls';
import { Engine } from './engine';
import { APP_ORIGIN, restrictApp, servePage } from './security';
import { Store } from './store';
import { createWindow, jobRelay } from './window';

function chosenWorkspace(): string {
  // Chromium's own switches share the command line, so unknown ones are let through.
  const { workspace } = parseArgs({ options: { workspace: { type: 'string' } }, strict: false }).values;
  return resolve(process.env.INIT_CWD ?? '', typeof workspace === 'string' ? workspace : defaultWorkspace());
}

async function open(): Promise<void> {
  await servePage(join(import.meta.dirname, '..', 'renderer'));
  const window = createWindow();
  const engine = new Engine(chosenWorkspace(), jobRelay(window));
  answerCalls(window, engine, new Store(join(app.getPath('userData'), 'preferences.json')));
  await engine.start('addSamples', { once: true });

  // Running jobs get to save what they have, and no process outlives the app.
  app.on('will-quit', (event) => {
    event.preventDefault();
    void engine.close().finally(() => app.exit());
  });
  void window.loadURL(`${APP_ORIGIN}/index.html`);
}

restrictApp();
app
  .whenReady()
  .then(open)
  .catch((error: Error) => {
    dialog.showErrorBox('Holdout could not start', error.message);
    app.exit(1);
  });
