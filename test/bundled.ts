// Vitest reads each imported name through a getter, which makes the engine's loops several times slower than they ship.
// So each test file is given to it as one module, with the source that it imports.
import { isAbsolute, join } from 'node:path';
import { build, type Plugin } from 'vite';
import { defineSourceHash } from '../build/source-hash.js';

const SETUP = join(import.meta.dirname, 'support', 'setup.ts');

export function bundledTests(): Plugin {
  const define = defineSourceHash();
  return {
    name: 'bundled-tests',
    enforce: 'pre',
    config: () => ({ define }),
    transform: {
      filter: { id: /\.test\.ts$/ },
      async handler(code, file) {
        // On the first line, so that no other moves.
        const source = `import ${JSON.stringify(SETUP)};${code}`;
        // A mock needs its module to stay apart.
        if (code.includes('vi.mock(')) return { code: source, map: null };
        const { output } = await build({
          configFile: false,
          logLevel: 'error',
          define,
          plugins: [{ name: 'with-setup', load: (id) => (id === file ? source : null) }],
          build: {
            ssr: true,
            write: false,
            sourcemap: true,
            rolldownOptions: {
              input: file,
              external: (id) => !/^[./]/.test(id) && !isAbsolute(id),
              output: { codeSplitting: false, sourcemapPathTransform: (p, m) => join(m, '..', p) },
            },
          },
        });
        return { code: output[0].code, map: output[0].map };
      },
    },
  };
}
