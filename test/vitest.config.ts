import { defineConfig } from 'vitest/config';
import { defineSourceHash } from '../build/source-hash.js';

export default defineConfig({
  define: defineSourceHash(),
  test: {
    include: ['test/unit/**/*.test.ts'],
    setupFiles: ['test/support/setup.ts'],
    maxWorkers: '100%',
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
