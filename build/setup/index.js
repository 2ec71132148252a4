import { ensureElectron } from './electron.js';
import { ensurePackages } from './packages.js';
import { say } from './shell.js';
import { isStale } from './stale.js';
import { ensureTensorFlow } from './tensorflow.js';

const RECIPE = ['build/bundle.js', 'package-lock.json'];

/** Each part of the build: the file that shows it is done, and what it is made from. */
const PARTS = {
  kernels: { output: 'dist/kernels.wasm', sources: ['src/nn/simd/kernels'] },
  scanner: { output: 'dist/scanner.wasm', sources: ['src/ingest/2-decode/scanner/kernel'] },
  windows: { output: 'dist/windows.wasm', sources: ['src/features/formula/kernel'] },
  samples: { output: 'dist/samples/sp500-2000.csv', sources: [] },
  engine: { output: 'dist/engine/cli.js', sources: ['src'] },
  types: { output: 'dist/index.d.ts', sources: ['build/declarations.js', 'src/index.ts', 'src/library'] },
  electron: { output: 'dist/electron/main.js', sources: ['src', 'electron'] },
  renderer: {
    output: 'dist/renderer/index.html',
    sources: ['src/contract', 'src/presentation', 'renderer', 'assets', 'docs'],
  },
  licences: {
    output: 'dist/licences.txt',
    sources: ['build/licences.js', 'dist/engine', 'dist/electron', 'dist/renderer'],
  },
};

/** @typedef {keyof typeof PARTS} Part */
/** @type {Part[]} */
export const COMMAND_LINE = ['kernels', 'scanner', 'windows', 'samples', 'engine', 'types'];
/** @type {Part[]} */
export const WHOLE_APP = [...COMMAND_LINE, 'electron', 'renderer', 'licences'];

/** @param {Part} part */
const needsBuilding = (part) => isStale(PARTS[part].output, [...PARTS[part].sources, ...RECIPE]);

/** Builds whichever of these parts are stale, in order. @param {Part[]} parts */
export async function ensureBuilt(parts) {
  if (!parts.some(needsBuilding)) return;
  const { builders, whileLocked } = await import('../bundle.js');
  await whileLocked(async () => {
    for (const part of parts) {
      if (!needsBuilding(part)) continue;
      say(`building the ${part}`);
      await builders[part]();
    }
  });
}

/** Takes a checkout in any state to one where these parts run, and returns Electron's path. @param {Part[]} parts */
export async function setUp(parts) {
  ensurePackages();
  const tensorFlow = ensureTensorFlow();
  const electron = ensureElectron();
  await ensureBuilt(parts);
  await tensorFlow;
  return electron;
}
