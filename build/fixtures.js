// usage: node build/fixtures.js FOLDER. See test/fixtures/make.ts.
import { join } from 'node:path';
import { COMMAND_LINE, setUp } from './setup/index.js';
import { root, runOrExit } from './setup/shell.js';

const electron = await setUp(COMMAND_LINE);
const { bundleForNode } = await import('./bundle.js');
await bundleForNode('fixtures', { make: 'test/fixtures/make.ts' });
runOrExit([electron, join(root, 'dist', 'fixtures', 'make.js'), ...process.argv.slice(2)], {
  ELECTRON_RUN_AS_NODE: '1',
});
