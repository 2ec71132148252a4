// Gathers all that the installed app needs, and nothing else, in one folder.
import { execFileSync } from 'node:child_process';
import { cpSync, readdirSync, writeFileSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { licenceText } from '../licences.js';
import { readJson, root, say } from '../setup/shell.js';
import { hasOfficialTensorFlow } from '../setup/tensorflow.js';

const TFJS_NODE = '@tensorflow/tfjs-node';
const manifest = readJson('package.json');

/** The files that loading these libraries reads: a few megabytes of the hundreds in their packages.
 * @param {string[]} libraries @param {string} electron @returns {string[]} */
function filesLoadedBy(libraries, electron) {
  const script = `for (const name of ${JSON.stringify(libraries)}) require(name);
    console.log(JSON.stringify(Object.keys(require.cache)));`;
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' };
  const printed = execFileSync(electron, ['-e', script], { cwd: root, env, encoding: 'utf8', stdio: 'pipe' });
  return JSON.parse(printed).map((/** @type {string} */ file) => relative(root, file).replaceAll(sep, '/'));
}

/** @param {string} folder @param {RegExp} pattern */
const filesIn = (folder, pattern) =>
  readdirSync(join(root, folder))
    .filter((name) => pattern.test(name))
    .map((name) => `${folder}/${name}`);

/** Shared libraries are loaded by the system, unseen by Node. @param {string[]} loaded */
function sharedLibraries(loaded) {
  const addonFolders = loaded.filter((file) => file.endsWith('.node')).map((file) => file.replace(/\/[^/]+$/, ''));
  // Set-up's link to conda-forge's libstdc++ is not among them, and only conda-forge's TensorFlow needs it.
  const besideAddons = addonFolders.flatMap((folder) => filesIn(folder, /\.(so|dylib|dll)$/));
  if (!hasOfficialTensorFlow()) return besideAddons;
  const deps = `node_modules/${TFJS_NODE}/deps`;
  // Each has several names, and the addon asks for the one with the major version alone.
  return [...besideAddons, ...filesIn(`${deps}/lib`, /\.(so\.2|2\.dylib)$/), ...filesIn(deps, /LICENSE/)];
}

/** @param {string} app the folder to fill @param {string} electron */
export function stage(app, electron) {
  if (!hasOfficialTensorFlow()) say("without TensorFlow's official library, the package gets plain TensorFlow.js");
  const libraries = [...Object.keys(manifest.dependencies), ...(hasOfficialTensorFlow() ? [TFJS_NODE] : [])];
  const loaded = filesLoadedBy(libraries, electron);
  const packages = [...new Set(loaded.map((file) => file.replace(/^(.*node_modules\/(@[^/]+\/)?[^/]+).*/, '$1')))];
  for (const file of [...loaded, ...sharedLibraries(loaded), ...packages.map((folder) => `${folder}/package.json`)]) {
    cpSync(join(root, file), join(app, file), { dereference: true });
  }

  for (const part of [
    'kernels.wasm',
    'half-tiles.wasm',
    'scanner.wasm',
    'windows.wasm',
    'samples',
    'engine',
    'electron',
    'preload',
    'renderer',
  ]) {
    const filter = (/** @type {string} */ file) => !/(\.map|licences\.json)$/.test(file);
    cpSync(join(root, 'dist', part), join(app, 'dist', part), { recursive: true, filter });
  }
  writeFileSync(join(app, 'dist', 'licences.txt'), licenceText(packages));

  const kept = [
    'name',
    'productName',
    'desktopName',
    'version',
    'description',
    'author',
    'license',
    'type',
    'main',
    'imports',
  ];
  writeFileSync(join(app, 'package.json'), JSON.stringify(Object.fromEntries(kept.map((key) => [key, manifest[key]]))));
}
