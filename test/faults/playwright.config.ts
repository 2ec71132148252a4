import { defineConfig } from '@playwright/test';

export default defineConfig({
  testDir: '.',
  outputDir: '../../test-results/faults',
  reporter: 'list',
  workers: 1,
  timeout: 900_000,
  expect: { timeout: 60_000 },
  projects: [
    { name: 'window', testMatch: 'window.spec.ts' },
    { name: 'soak', testMatch: 'soak.spec.ts', timeout: 0 },
  ],
});
