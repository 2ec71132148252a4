import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fail, npmSucceeds, root, say } from './shell.js';

/** Installs a folder's locked packages, unless this very lock file has been installed already. */
export function ensurePackages(folder = '.') {
  const cwd = join(root, folder);
  const stamp = join(cwd, 'node_modules', '.holdout-lock');
  const lock = createHash('sha256')
    .update(readFileSync(join(cwd, 'package-lock.json')))
    .digest('hex');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === lock) return;

  say(folder === '.' ? 'installing packages' : `installing the packages of ${folder}`);
  // Without --ignore-scripts npm drops tfjs-node wherever its download fails.
  const args = ['ci', '--ignore-scripts', '--include=dev', '--prefer-offline', '--no-audit', '--no-fund'];
  // These would be inherited from an npm that is running the prepare script.
  const here = ['--no-global', '--no-dry-run', '--prefix=.'];
  if (!npmSucceeds([...args, ...here, '--loglevel=error'], { cwd })) fail('"npm ci" failed; its reason is above');
  writeFileSync(stamp, lock);
}

export const ensureOnnxRuntime = () => ensurePackages('test/onnxruntime');
