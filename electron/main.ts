import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { app, dialog, nativeTheme } from 'electron';
import manifest from '../package.json' with { type: 'json' };
import type { Job } from '../src/contract/jobs';
import { chosenWorkspace, defaultWorkspace } from '../src/operations/front-end';
import { answerOf } from '../src/presentation/answers';
import { answerCalls } from './calls';
import { type Parts, threadBudget } from './desktop';
import { Engine } from './engine';
import { Followers } from './followers';
import { type Launch, readLaunch } from './launch';
import { startLog } from './log';
import { attendLongJobs } from './long-jobs';
import { installMenu } from './menu';
import { PickedPaths } from './picked-paths';
import { PreferenceStore } from './preferences';
import { APP_ORIGIN, restrictApp, servePage } from './security';
import { WaitingJobs } from './waiting-jobs';
import { bringForward, command, createWindow, jobRelay } from './window';

const callersFolder = process.env.INIT_CWD ?? process.cwd();
const launch = readLaunch(process.argv.slice(1), callersFolder);

function firstWorkspace({ values }: PreferenceStore): string {
  const stored = chosenWorkspace(values);
  const fallback = resolve(callersFolder, defaultWorkspace());
  if (launch.workspace || !stored) return launch.workspace ?? fallback;
  if (existsSync(stored)) return stored;
  // Making it afresh would hide that a drive is unplugged.
  dialog.showErrorBox('The workspace is missing', `${stored} cannot be found, so Holdout opens ${fallback} this time.`);
  return fallback;
}

async function open(): Promise<Parts> {
  await servePage(join(import.meta.dirname, '..', 'renderer'));
  const store = new PreferenceStore(app.getPath('userData'));
  nativeTheme.themeSource = store.values.theme;
  const workspace = firstWorkspace(store);
  const window = createWindow(store);
  const listeners = [jobRelay(window), attendLongJobs(window)];
  const waiting = new WaitingJobs(app.getPath('userData'));
  const engine = new Engine(workspace, threadBudget(store), waiting, (job) =>
    listeners.forEach((listener) => listener(job)),
  );
  engine.queueServer = store.values.queue;
  const followers = new Followers(engine, window);
  // Opening a workspace adds its samples.
  const mayAddTests = ({ name, status }: Job) =>
    status === 'ended' && (name === 'addSamples' || name === 'startForward');
  listeners.push((job) => void (mayAddTests(job) && followers.sync()));
  const parts = { window, engine, followers, store, picked: new PickedPaths(), opened: launch.modelFiles };
  answerCalls(parts);
  installMenu(parts, (modelFiles) => takeUp(parts, { workspace: null, modelFiles }));
  await engine.open();

  // Running jobs get to save what they have, and no process outlives the app.
  app.on('will-quit', (event) => {
    event.preventDefault();
    void Promise.all([followers.close(), engine.close()]).finally(() => app.exit());
  });
  void window.loadURL(`${APP_ORIGIN}/index.html`);
  return parts;
}

/** Does in this instance what a later launch was asked for. */
async function takeUp({ window, engine, opened }: Parts, { workspace, modelFiles }: Launch): Promise<void> {
  if (window.isDestroyed()) return;
  bringForward(window);
  if (workspace && workspace !== engine.workspace) {
    await engine.moveTo(workspace);
    opened.push(...modelFiles);
    window.reload();
  } else {
    opened.push(...modelFiles);
    command(window, { type: 'filesOpened' });
  }
}

function start(): void {
  startLog();
  // Windows shows notifications only under the id that the installer gave the app's shortcut.
  if (process.platform === 'win32') app.setAppUserModelId(app.isPackaged ? manifest.appId : process.execPath);
  restrictApp();
  const ready = app.whenReady().then(open);
  void answerOf(() => ready).then((answer) => {
    if (answer.ok) return;
    dialog.showErrorBox('Holdout could not start', answer.failure.message);
    app.exit(1);
  });

  const onLaunch = (later: Launch): void =>
    void answerOf(async () => takeUp(await ready, later)).then(
      (answer) => answer.ok || dialog.showErrorBox('Holdout is open already', answer.failure.message),
    );
  // Chromium may reorder a second instance's arguments, so that instance sends them ready read.
  app.on('second-instance', (_event, _args, _folder, later) => onLaunch(later as Launch));
  // macOS sends this in place of arguments, and may do so before the app is ready.
  app.on('open-file', (event, file) => {
    event.preventDefault();
    onLaunch({ workspace: null, modelFiles: [file] });
  });
}

if (app.requestSingleInstanceLock(launch)) start();
else app.quit();
