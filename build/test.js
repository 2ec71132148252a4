// usage: npm test [-- unit|e2e [ARGUMENTS FOR THAT RUNNER]]
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { COMMAND_LINE, setUp, WHOLE_APP } from './setup/index.js';
import { ensureOnnxRuntime } from './setup/packages.js';
import { ensureQueueServer } from './setup/queue-server.js';
import { root, say } from './setup/shell.js';
import { withDisplay } from './setup/system.js';

// No test may reach the user's own workspace or queue.
delete process.env.HOLDOUT_WORKSPACE;
delete process.env.HOLDOUT_QUEUE;

const [only, ...args] = process.argv.slice(2);
const electron = await setUp(only === 'unit' ? COMMAND_LINE : WHOLE_APP);
ensureQueueServer();
if (only !== 'e2e') ensureOnnxRuntime();

// The window's tests spend much of their time waiting, so the two kinds run side by side.
if (only !== 'e2e') {
  // On the app's own runtime, so that the kernels they check are compiled as the app compiles them.
  const vitest = ['node_modules/vitest/vitest.mjs', 'run', '--config', 'test/vitest.config.ts'];
  void runTests('unit', [electron, ...vitest, ...args], { ELECTRON_RUN_AS_NODE: '1' });
}
if (only !== 'unit') {
  const playwright = ['node_modules/@playwright/test/cli.js', 'test', '--config', 'test/playwright.config.ts'];
  void runTests('window', withDisplay([process.execPath, ...playwright, ...args]), { HOLDOUT_ELECTRON: electron });
}

/** @param {string} kind @param {string[]} commandLine @param {NodeJS.ProcessEnv} env */
async function runTests(kind, [command, ...rest], env) {
  const child = spawn(command, rest, { cwd: root, stdio: 'inherit', env: { ...process.env, ...env } });
  const [status] = await once(child, 'exit');
  if (status === 0) return;
  process.exitCode = 1;
  process.on('exit', () => say(`the ${kind} tests failed`));
}
