import { setUp, WHOLE_APP } from './setup/index.js';
import { root, runOrExit } from './setup/shell.js';
import { withDisplay } from './setup/system.js';

const electron = await setUp(WHOLE_APP);
// Chromium refuses to start as root with its sandbox on.
const sandbox = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
runOrExit(withDisplay([electron, ...sandbox, root, ...process.argv.slice(2)]), { ELECTRON_RUN_AS_NODE: undefined });
