import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fail, root, say, succeeds } from './shell.js';

/** Installs the locked packages, unless this very lock file has been installed already. */
export function ensurePackages() {
  const stamp = join(root, 'node_modules', '.holdout-lock');
  const lock = createHash('sha256')
    .update(readFileSync(join(root, 'package-lock.json')))
    .digest('hex');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === lock) return;

  say('installing packages');
  // Without --ignore-scripts npm drops tfjs-node wherever its download fails.
  const args = ['ci', '--ignore-scripts', '--include=dev', '--loglevel=error'];
  if (!succeeds('npm', args, { shell: process.platform === 'win32' })) fail('"npm ci" failed; its reason is above');
  writeFileSync(stamp, lock);
}
