// npm runs this before it packs the command line, and when it installs it from git. It needs no Electron.
import { existsSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { COMMAND_LINE, ensureBuilt } from './setup/index.js';
import { ensurePackages } from './setup/packages.js';
import { root } from './setup/shell.js';

/** Installing globally from git, npm links the package's place to its temporary clone, and then deletes the clone. */
function undoLinkToClone() {
  const { npm_config_global_prefix: prefix, _PACOTE_NO_PREPARE_: stillLinking } = process.env;
  if (!prefix || stillLinking || !basename(root).startsWith('git-clone')) return;
  const place = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules', 'holdout');
  if (!existsSync(place) || realpathSync(place) !== realpathSync(root)) return;
  unlinkSync(place);
  mkdirSync(place);
}

undoLinkToClone();
if (!existsSync(join(root, 'node_modules', 'vite'))) ensurePackages();
await ensureBuilt([...COMMAND_LINE, 'licences']);
