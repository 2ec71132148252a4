import { execFile } from 'node:child_process';
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { test as base, expect } from '@playwright/test';

export const root = join(import.meta.dirname, '..', '..');

/** What a user's shell would hold: nothing of the npm script that started the tests. */
export const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(npm_|INIT_CWD|NODE$|HOLDOUT_|ELECTRON_|FORCE_COLOR)/.test(name)),
);

/** Rejects, with what the command printed, unless it succeeds. */
export function run([command, ...args]: string[], options = {}) {
  // On Windows npm and holdout are batch files.
  const shell = process.platform === 'win32' && !command.endsWith('.exe');
  const words = shell ? args.map((word) => `"${word}"`) : args;
  return promisify(execFile)(shell && command.endsWith('.cmd') ? `"${command}"` : command, words, {
    env,
    shell,
    maxBuffer: 2 ** 28,
    ...options,
  });
}

/** The path of the package with this ending, if one was made. */
export function released(ending: string) {
  const file = readdirSync(join(root, 'release')).find((name) => name.endsWith(ending));
  return file && join(root, 'release', file);
}

/** The demo has a planted edge, so a profit on its test range shows that the kernels and threads really trained. */
export async function expectDemoToLearn(holdout: (...args: string[]) => Promise<{ stdout: string }>) {
  const { metrics } = JSON.parse((await holdout('demo', '--json')).stdout);
  expect(metrics.test.trades).toBeGreaterThan(0);
  expect(metrics.test.netProfit).toBeGreaterThan(0);
}

export const test = base.extend<{ folder: string }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
  folder: async ({}, use) => {
    const folder = mkdtempSync(join(tmpdir(), 'holdout-install-'));
    await use(folder);
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  },
});

export { expect };
