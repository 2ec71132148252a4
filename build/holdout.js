import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { COMMAND_LINE, setUp } from './setup/index.js';
import { root } from './setup/shell.js';

const electron = await setUp(COMMAND_LINE);
const command = spawn(electron, [join(root, 'dist', 'engine', 'cli.js'), ...process.argv.slice(2)], {
  stdio: 'inherit',
  env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
});
// A stopped run still has a model to save, so pass the signal on and wait.
// On Windows that would end it at once, and the console has told it already.
for (const signal of /** @type {const} */ (['SIGINT', 'SIGTERM', 'SIGBREAK'])) {
  process.on(signal, () => process.platform === 'win32' || command.kill(signal));
}
command.on('exit', (status) => process.exit(status ?? 1));
