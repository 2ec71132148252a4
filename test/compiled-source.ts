// Vitest transforms each module again for each test file, and reads each imported name through a getter, which makes the
// engine's loops several times slower than they ship. So the source is compiled once, and Node itself imports it.
import { readdirSync } from 'node:fs';
import { join, relative } from 'node:path';
import { build, normalizePath, type Plugin } from 'vite';
import { root } from '../build/setup/shell.js';
import { defineSourceHash } from '../build/source-hash.js';

const [source, compiled] = [join(root, 'src'), join(root, 'dist', 'tested')];

async function compile(): Promise<void> {
  const files = readdirSync(source, { recursive: true, encoding: 'utf8' }).map(normalizePath);
  const input = files.filter((file) => /(?<!\.d)\.ts$/.test(file) && !/\bkernels?\//.test(file));
  await build({
    root,
    configFile: false,
    logLevel: 'error',
    define: defineSourceHash(),
    build: {
      ssr: true,
      outDir: compiled,
      sourcemap: true,
      rolldownOptions: {
        input: input.map((file) => join(source, file)),
        external: (id) => /^[@a-z][^:]*$/.test(id),
        treeshake: false,
        output: { preserveModules: true, preserveModulesRoot: source, entryFileNames: '[name].js' },
      },
    },
  });
}

export const compiledSource = (): Plugin => ({
  name: 'compiled-source',
  enforce: 'pre',
  config: () => ({ test: { server: { deps: { external: [/\/dist\/tested\//] } } } }),
  configureServer: compile,
  async resolveId(id, importer) {
    const found = id.includes('/src/') && (await this.resolve(id, importer));
    const file = found ? relative(source, found.id) : '..';
    return file.startsWith('..') ? null : normalizePath(join(compiled, file.replace(/\.ts$/, '.js')));
  },
});
