import { defineConfig } from 'vitest/config';
import { bundledTests } from './bundled.ts';

export default defineConfig({
  plugins: [bundledTests()],
  test: {
    include: ['test/unit/**/*.test.ts'],
    maxWorkers: '100%',
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
