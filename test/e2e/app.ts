import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { _electron, test as base, type ElectronApplication, expect, type Page } from '@playwright/test';

const root = join(import.meta.dirname, '..', '..');

/** The real app on real Electron, with a workspace and a profile of its own. */
export class App {
  electron!: ElectronApplication;
  page!: Page;
  /** Uncaught errors and console errors of the page, which include breaches of its content security policy. */
  readonly errors: string[] = [];
  readonly workspace: string;

  constructor(readonly folder: string) {
    this.workspace = join(folder, 'workspace');
  }

  async launch() {
    this.electron = await _electron.launch({
      executablePath: process.env.HOLDOUT_ELECTRON,
      args: [root, '--workspace', this.workspace, `--user-data-dir=${join(this.folder, 'profile')}`],
    });
    this.page = await this.electron.firstWindow();
    this.page.setDefaultTimeout(20_000);
    this.page.on('pageerror', (error) => this.errors.push(error.message));
    this.page.on('console', (message) => message.type() === 'error' && this.errors.push(message.text()));
    await this.page.getByRole('navigation', { name: 'Screens' }).waitFor();
  }

  async restart() {
    await this.electron.close();
    await this.launch();
  }

  /** Goes to a screen by the rail, and returns its page object. */
  async open<Screen>(Screen: { title: string; new (app: App): Screen }) {
    await this.page.getByRole('navigation', { name: 'Screens' }).getByRole('button', { name: Screen.title }).click();
    await this.page.getByRole('heading', { name: Screen.title, level: 1 }).waitFor();
    return new Screen(this);
  }

  /** Playwright cannot drive a native dialog, so this stands in for the user's choice in the next ones. */
  async willPick(...paths: string[]) {
    await this.electron.evaluate(({ dialog }, filePaths) => {
      dialog.showOpenDialog = async () => ({ canceled: false, filePaths });
      dialog.showSaveDialog = async () => ({ canceled: false, filePath: filePaths[0] });
    }, paths);
  }

  /** Drops files on the window as the desktop does, so that they have real paths. */
  async drop(...files: string[]) {
    const devtools = await this.page.context().newCDPSession(this.page);
    for (const type of ['dragEnter', 'dragOver', 'drop'] as const) {
      const data = { items: [], files, dragOperationsMask: 1 };
      await devtools.send('Input.dispatchDragEvent', { type, x: 500, y: 400, data });
    }
    await devtools.detach();
  }

  /** Writes one of the user's own files, outside the workspace. */
  write(name: string, content: string | Uint8Array) {
    mkdirSync(join(this.folder, 'files'), { recursive: true });
    const path = join(this.folder, 'files', name);
    writeFileSync(path, content);
    return path;
  }
}

export const test = base.extend<{ app: App }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
  app: async ({}, use, testInfo) => {
    const app = new App(mkdtempSync(join(tmpdir(), 'holdout-e2e-')));
    await app.launch();
    await use(app);
    if (testInfo.status !== testInfo.expectedStatus && !app.page.isClosed()) {
      await app.page.screenshot({ path: testInfo.outputPath('failure.png') });
    }
    await app.electron.close();
    rmSync(app.folder, { recursive: true, force: true });
    expect(app.errors).toEqual([]);
  },
});

export { expect };
