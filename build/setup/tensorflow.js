import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, lstatSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cache, npmSucceeds, root, say, succeeds } from './shell.js';

const tfjsNode = join(root, 'node_modules', '@tensorflow', 'tfjs-node');
const condaPrefix = join(cache, 'libtensorflow-2.19.1');

/** @param {string} script one of tfjs-node's own */
function runScript(script) {
  // node-gyp would download Node's headers, though most installs of Node come with them.
  const prefix = join(process.execPath, '..', '..');
  const headers = existsSync(join(prefix, 'include', 'node', 'node_api.h')) ? { npm_config_nodedir: prefix } : {};
  return npmSucceeds(['run', script], { cwd: tfjsNode, stdio: 'ignore', env: { ...headers, ...process.env } });
}

export const hasNativeTensorFlow = () => existsSync(join(tfjsNode, 'lib', 'napi-v8', 'tfjs_binding.node'));

/** Only the official library stands alone: conda-forge's is a link to 600 MB of libraries outside the checkout. */
export const hasOfficialTensorFlow = () =>
  hasNativeTensorFlow() && !lstatSync(join(tfjsNode, 'deps', 'lib')).isSymbolicLink();

function buildAgainstCondaForge() {
  const create = ['create', '-y', '-q', '-p', condaPrefix, '-c', 'conda-forge', 'libtensorflow=2.19.1=cpu*'];
  const fetched = () => existsSync(join(condaPrefix, 'lib', 'libtensorflow.so'));
  if (process.platform !== 'linux' || !(fetched() || succeeds('micromamba', create))) return;
  const deps = join(tfjsNode, 'deps');
  rmSync(deps, { recursive: true, force: true });
  mkdirSync(deps);
  for (const folder of ['include', 'lib']) symlinkSync(join(condaPrefix, folder), join(deps, folder));
  runScript('build-addon-from-source');

  // A process keeps the first libstdc++ that it loads. DuckDB comes first, and would take the system's older one.
  const besideDuckDb = join(root, 'node_modules', '@duckdb', `node-bindings-linux-${process.arch}`, 'libstdc++.so.6');
  rmSync(besideDuckDb, { force: true });
  symlinkSync(join(condaPrefix, 'lib', 'libstdc++.so.6'), besideDuckDb);
}

const stamp = join(tfjsNode, '.holdout-tried');

/** Clearing the cache takes conda-forge's library from under a checkout. */
const isLost = () => hasNativeTensorFlow() && !existsSync(join(tfjsNode, 'deps', 'lib'));

/** The app works without the library, so failing is not an error. */
export function fetchTensorFlow() {
  if (isLost()) for (const folder of ['deps', 'lib']) rmSync(join(tfjsNode, folder), { recursive: true, force: true });
  runScript('install');
  if (!hasNativeTensorFlow()) buildAgainstCondaForge();
  if (!hasNativeTensorFlow())
    say("TensorFlow's library is not to be had here, so plain TensorFlow.js will do its work");
  writeFileSync(stamp, '');
}

/** Tries once for each install of the packages, in a process of its own, so that the rest of set-up goes on meanwhile. */
export async function ensureTensorFlow() {
  if (!existsSync(tfjsNode) || (existsSync(stamp) && !isLost())) return;
  say("fetching TensorFlow's native library");
  const script = `import(${JSON.stringify(import.meta.url)}).then((module) => module.fetchTensorFlow())`;
  await once(spawn(process.execPath, ['-e', script], { stdio: ['ignore', 2, 2] }), 'exit');
}
