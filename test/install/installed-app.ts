import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { type Browser, chromium } from '@playwright/test';
import { App } from '../e2e/app';
import { barsCsv } from '../e2e/bars';
import { DataScreen } from '../e2e/pages/data';
import { TrainScreen } from '../e2e/pages/train';
import { env, expect } from './tools';

/** A packaged app. Its fuses lock out Playwright's own way into Electron, so it is driven over CDP. */
export class InstalledApp extends App {
  browser: Browser;
  /** All that it has written to the terminal. */
  printed = '';
  private exited: Promise<unknown>;

  constructor(
    folder: string,
    private readonly commandLine: string[],
  ) {
    super(folder);
  }

  override async launch() {
    const [command, ...args] = [...this.commandLine, '--remote-debugging-port=0'];
    const child = spawn(command, args, { cwd: this.folder, env });
    this.exited = once(child, 'exit');
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (this.printed += text));
    const listening = /DevTools listening on (ws:\S+)\s/;
    await expect.poll(() => this.printed, { timeout: 60_000 }).toMatch(listening);

    this.browser = await chromium.connectOverCDP(listening.exec(this.printed)[1]);
    const [context] = this.browser.contexts();
    this.page = context.pages()[0] ?? (await context.waitForEvent('page'));
    this.page.setDefaultTimeout(30_000);
    this.page.on('pageerror', (error) => this.errors.push(error.message));
    await this.page.getByRole('navigation', { name: 'Screens' }).waitFor();
  }

  async processes() {
    const devtools = await this.browser.newBrowserCDPSession();
    return (await devtools.send('SystemInfo.getProcessInfo')).processInfo;
  }

  async quit() {
    if (!this.browser?.isConnected()) return;
    const { id } = (await this.processes()).find(({ type }) => type === 'browser');
    // After a failure a run may still be going, and the app would wait for an answer to its question.
    const deadline = setTimeout(() => process.kill(id, 'SIGKILL'), 30_000);
    const devtools = await this.browser.newBrowserCDPSession();
    // The app may be gone before it answers.
    void devtools.send('Browser.close').catch(() => {});
    await this.exited;
    clearTimeout(deadline);
  }

  /** From a file of the user's own, through training, to a trade on the chart. */
  async reachATrade() {
    const data = await this.open(DataScreen);
    await this.drop(this.write('wave.csv', barsCsv(4000)));
    await data.main.getByRole('button', { name: 'Import', exact: true }).click();
    await expect(data.dataset('wave')).toContainText('4,000');

    const backtest = await this.train('first', '400,000');
    expect(await backtest.netProfit('Test')).toBeGreaterThan(0);
    await backtest.view('Latest trades');
    await expect(backtest.key).toContainText(/[1-9]\d* trades in view/);
    await expect.poll(() => backtest.markPixels('long')).toBeGreaterThan(20);
  }

  async train(name: string, steps: string, backend = 'simd') {
    const train = await this.open(TrainScreen);
    await train.choose('Dataset', 'wave');
    await train.field('Name').fill(name);
    if (!(await train.form.getByRole('combobox', { name: 'Back end' }).isVisible())) await train.openAdvanced();
    await train.field('Steps').fill(steps);
    await train.choose('Back end', backend);
    await train.trainButton.click();
    return train.backtest();
  }
}

/** Switches that keep an app's files out of the real user's folders. */
export const apartIn = (folder: string) => [
  '--workspace',
  join(folder, 'workspace'),
  `--user-data-dir=${join(folder, 'profile')}`,
];
