// npm runs this before it packs the command line, and when it installs it from git. It needs no Electron.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { COMMAND_LINE, ensureBuilt } from './setup/index.js';
import { ensurePackages } from './setup/packages.js';
import { root } from './setup/shell.js';

if (!existsSync(join(root, 'node_modules', 'vite'))) ensurePackages();
await ensureBuilt([...COMMAND_LINE, 'licences']);
