// usage: npm run bench [-- NAME...]
import { join } from 'node:path';
import { setUp, WHOLE_APP } from './setup/index.js';
import { ensureOnnxRuntime } from './setup/packages.js';
import { ensureQueueServer } from './setup/queue-server.js';
import { root, runOrExit } from './setup/shell.js';
import { withDisplay } from './setup/system.js';

const electron = await setUp(WHOLE_APP);
ensureOnnxRuntime();
ensureQueueServer();
delete process.env.HOLDOUT_QUEUE;
const { bundleForNode } = await import('./bundle.js');
// Playwright reads its own files as it runs, so it cannot be bundled.
await bundleForNode('bench', { main: 'test/bench/main.ts' }, 'es', ['@playwright/test']);
runOrExit(withDisplay([electron, join(root, 'dist', 'bench', 'main.js'), ...process.argv.slice(2)]), {
  ELECTRON_RUN_AS_NODE: '1',
  HOLDOUT_ELECTRON: electron,
});
