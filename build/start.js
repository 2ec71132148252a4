import { setUp, WHOLE_APP } from './setup/index.js';
import { root, runOrExit } from './setup/shell.js';
import { sandboxSwitches, withDisplay } from './setup/system.js';

const electron = await setUp(WHOLE_APP);
const sandbox = sandboxSwitches(electron);
runOrExit(withDisplay([electron, ...sandbox, root, ...process.argv.slice(2)]), { ELECTRON_RUN_AS_NODE: undefined });
