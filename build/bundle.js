import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import lockfile from 'proper-lockfile';
import { build } from 'vite';
import { BUNDLED_LIST, writeLicences } from './licences.js';
import { fail, readJson, root, succeeds } from './setup/shell.js';
import { defineSourceHash } from './source-hash.js';

const dist = join(root, 'dist');
const manifest = readJson('package.json');
const license = { fileName: BUNDLED_LIST };

/** Native and very large libraries load from node_modules; every other one is bundled, for a quick start. */
const external = ['electron', ...Object.keys({ ...manifest.dependencies, ...manifest.optionalDependencies })];

/** Each takes along all that it imports. Most commands need them, and would otherwise load a hundred small files. */
const SHARED_CHUNKS = [
  { name: 'contract', test: /src.(contract.|presentation.answers)/ },
  { name: 'workspace', test: /src.(workspace.(datasets|markets|joins|models|cache)\.ts|market.(?!duckdb)|trading.)/ },
  { name: 'simulation', test: /src.simulation.(backtest|strategy|sources.model)\.ts/ },
];

/**
 * ccxt loads these only for its own networking, which Holdout replaces, or for exchanges that are not bundled.
 * @type {import('vite').Plugin}
 */
const withoutUnusedCcxt = {
  name: 'without-unused-ccxt',
  enforce: 'pre',
  resolveId: {
    filter: { id: /^undici$|protobuf.mexc|dydx-v4-client.(registry|cosmos)/ },
    handler: (id, importer) => (/ccxt.js.src.base.Exchange\.js$/.test(importer ?? '') ? { id, external: true } : null),
  },
};

const ZOD_GLOBALS = 'virtual:zod-globals';

/**
 * Zod keeps its settings on `globalThis`, where the library's copy would share them with that of the program that imports it.
 * @type {import('vite').Plugin}
 */
const withOwnZod = {
  name: 'with-own-zod',
  resolveId: { filter: { id: /^virtual:zod-globals$/ }, handler: (id) => `\0${id}` },
  load: { filter: { id: /virtual:zod-globals$/ }, handler: () => 'export default {};' },
  transform: {
    filter: { id: /node_modules.zod./, code: 'globalThis' },
    handler: (code) => ({ code: `import globalThis from '${ZOD_GLOBALS}';${code}`, map: null }),
  },
};

/**
 * @param {string} folder @param {Record<string, string>} input @param {'es' | 'cjs'} format
 * @param {string[]} unbundled more libraries to load from node_modules
 */
export function bundleForNode(folder, input, format = 'es', unbundled = []) {
  return build({
    root,
    configFile: false,
    logLevel: 'error',
    plugins: [withoutUnusedCcxt, withOwnZod],
    define: defineSourceHash(),
    ssr: { noExternal: true, external: [...external, ...unbundled] },
    build: {
      ssr: true,
      target: 'node20',
      outDir: join(dist, folder),
      sourcemap: true,
      license,
      rolldownOptions: {
        input,
        output: {
          format,
          entryFileNames: format === 'es' ? '[name].js' : '[name].cjs',
          // With no hash in their names, a new build's chunks replace the last one's in the compile cache.
          chunkFileNames: 'assets/[name].js',
          minifyInternalExports: false,
          codeSplitting: folder === 'engine' ? { groups: SHARED_CHUNKS } : undefined,
        },
      },
    },
  });
}

/** @param {string} folder @param {string} output @param {string[]} more */
async function compileAssemblyScript(folder, output, ...more) {
  const compiler = join(root, 'node_modules', 'assemblyscript', 'bin', 'asc.js');
  const config = join(root, folder, 'asconfig.json');
  if (!succeeds(process.execPath, [compiler, '--config', config, '--outFile', join(dist, output), ...more])) {
    fail(`${folder} did not compile`);
  }
}

export const builders = {
  async kernels() {
    await compileAssemblyScript('src/nn/simd/kernels', 'half-tiles.wasm', '--use', 'HALF_TILES=1');
    await compileAssemblyScript('src/nn/simd/kernels', 'kernels.wasm', '--use', 'HALF_TILES=0');
  },

  scanner: () => compileAssemblyScript('src/ingest/2-decode/scanner/kernel', 'scanner.wasm'),
  windows: () => compileAssemblyScript('src/features/formula/kernel', 'windows.wasm'),

  async samples() {
    mkdirSync(join(dist, 'samples'), { recursive: true });
    const source = join(root, 'node_modules', 'vega-datasets', 'data', 'sp500-2000.csv');
    writeFileSync(join(dist, 'samples', 'sp500-2000.csv'), readFileSync(source));
  },

  async engine() {
    await bundleForNode('engine', {
      index: 'src/index.ts',
      cli: 'src/cli/launch.ts',
      thread: 'src/training/thread.ts',
      'power-thread': 'src/research/power/thread.ts',
      'refit-thread': 'src/research/refit/thread.ts',
      'study-thread': 'src/research/study/thread.ts',
    });
  },

  types: async () => (await import('./declarations.js')).writeDeclarations(join(dist, 'index.d.ts')),

  async electron() {
    // A sandboxed preload must be one CommonJS file.
    await bundleForNode('preload', { preload: 'electron/preload.ts' }, 'cjs');
    await bundleForNode('electron', { main: 'electron/main.ts', utility: 'electron/utility.ts' });
  },

  async renderer() {
    const { svelte } = await import('@sveltejs/vite-plugin-svelte');
    await build({
      root: join(root, 'renderer'),
      configFile: false,
      logLevel: 'error',
      base: './',
      plugins: [svelte({ configFile: false })],
      build: { outDir: join(dist, 'renderer'), emptyOutDir: true, target: 'chrome140', assetsInlineLimit: 0, license },
    });
  },

  licences: writeLicences,
};

/** Two commands started together must not build over each other. @param {() => Promise<void>} work */
export async function whileLocked(work) {
  mkdirSync(dist, { recursive: true });
  const release = await lockfile.lock(dist, {
    lockfilePath: join(dist, 'build.lock'),
    stale: 30_000,
    retries: { retries: 240, factor: 1, minTimeout: 500 },
  });
  try {
    await work();
  } finally {
    await release();
  }
}
