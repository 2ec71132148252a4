import { defineConfig } from 'vitest/config';
import { defineSourceHash } from '../../build/source-hash.js';

export default defineConfig({
  define: defineSourceHash(),
  test: {
    include: ['test/faults/*.test.ts'],
    setupFiles: ['test/support/setup.ts'],
    testTimeout: 900_000,
    hookTimeout: 300_000,
    fileParallelism: false,
    reporters: 'verbose',
  },
});
