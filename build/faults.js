// usage: npm run test:faults [-- engine|window [ARGUMENTS FOR THAT RUNNER]], and npm run test:soak
import { COMMAND_LINE, setUp, WHOLE_APP } from './setup/index.js';
import { runOrExit } from './setup/shell.js';
import { withDisplay } from './setup/system.js';

delete process.env.HOLDOUT_QUEUE;

const [only, ...args] = process.argv.slice(2);
const electron = await setUp(only === 'engine' ? COMMAND_LINE : WHOLE_APP);

if (only === undefined || only === 'engine') {
  const vitest = ['node_modules/vitest/vitest.mjs', 'run', '--config', 'test/faults/vitest.config.ts'];
  runOrExit([electron, ...vitest, ...args], { ELECTRON_RUN_AS_NODE: '1' });
}
if (only !== 'engine') {
  const playwright = ['node_modules/@playwright/test/cli.js', 'test', '--config', 'test/faults/playwright.config.ts'];
  runOrExit(withDisplay([process.execPath, ...playwright, `--project=${only ?? 'window'}`, ...args]), {
    HOLDOUT_ELECTRON: electron,
  });
}
