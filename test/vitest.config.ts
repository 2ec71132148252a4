import { defineConfig } from 'vitest/config';
import { compiledSource } from './compiled-source.ts';

export default defineConfig({
  plugins: [compiledSource()],
  test: {
    include: ['test/unit/**/*.test.ts'],
    setupFiles: ['test/support/setup.ts'],
    maxWorkers: '100%',
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
