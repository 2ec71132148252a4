// usage: npm test [-- unit|e2e [ARGUMENTS FOR THAT RUNNER]]
import { COMMAND_LINE, setUp, WHOLE_APP } from './setup/index.js';
import { ensureOnnxRuntime } from './setup/packages.js';
import { ensureQueueServer } from './setup/queue-server.js';
import { runOrExit } from './setup/shell.js';
import { withDisplay } from './setup/system.js';

// No test may reach the user's own workspace or queue.
delete process.env.HOLDOUT_WORKSPACE;
delete process.env.HOLDOUT_QUEUE;

const [only, ...args] = process.argv.slice(2);
const electron = await setUp(only === 'unit' ? COMMAND_LINE : WHOLE_APP);
ensureQueueServer();

// Unit tests run on the app's own runtime, so the kernels they check are compiled as the app compiles them.
if (only !== 'e2e') {
  ensureOnnxRuntime();
  runOrExit([electron, 'node_modules/vitest/vitest.mjs', 'run', '--config', 'test/vitest.config.ts', ...args], {
    ELECTRON_RUN_AS_NODE: '1',
  });
}
if (only !== 'unit') {
  const playwright = ['node_modules/@playwright/test/cli.js', 'test', '--config', 'test/playwright.config.ts'];
  runOrExit(withDisplay([process.execPath, ...playwright, ...args]), { HOLDOUT_ELECTRON: electron });
}
