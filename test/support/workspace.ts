import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterAll } from 'vitest';
import { hasNativeTensorFlow } from '../../build/setup/tensorflow.js';
import { perform } from '../../src/operations/perform';
import { saveBasket } from '../../src/ingest/basket/draft';
import { saveDataset } from '../../src/workspace/datasets';
import { instrument } from './markets';

/** A workspace that lasts for one file of tests, with the engine and the built CLI both pointed at it. */
export function temporaryWorkspace() {
  const folder = mkdtempSync(join(tmpdir(), 'holdout-test-'));
  const workspace = join(folder, 'workspace');
  afterAll(() => rmSync(folder, { recursive: true }));

  function start(args: string[], env = {}) {
    const child = spawn(process.execPath, [resolve('dist/engine/cli.js'), ...args, '--workspace', workspace], {
      cwd: folder,
      env: { ...process.env, ...env },
    });
    const ended = Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
    return { child, ended: ended.then(([stdout, stderr, [status]]) => ({ stdout, stderr, status })) };
  }

  return {
    folder,
    workspace,
    start,
    cli: (...args: string[]) => start(args).ended,
    run: (name, request, context = {}) =>
      perform(name, request, { workspace, threads: 2, report() {}, signal: new AbortController().signal, ...context }),
    addDataset: (name, bars, more = {}) =>
      saveDataset(workspace, bars, { name, interval: 60e6, instrument, source: 'test', ...more }),
    /** Members as `simulateBasket` gives them, or just `{ name, bars }` for daily bars. */
    addBasket: (name, members, more = {}) =>
      saveBasket(
        workspace,
        { name, source: 'test', ...more },
        members.map((member) => ({ interval: 86400e6, instrument, source: 'test', ...member })),
      ),
  };
}

/** A context that asks the job to stop once the curves have this many points. */
export function stopAfter(points: number) {
  const stopper = new AbortController();
  return { signal: stopper.signal, report: ({ point }) => point && --points === 0 && stopper.abort() };
}

/** Many machines cannot get TensorFlow's native library, but CI must. */
export const NATIVE_EXPECTED = Boolean(process.env.CI) || hasNativeTensorFlow();
