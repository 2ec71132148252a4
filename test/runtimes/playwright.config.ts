import { defineConfig } from '@playwright/test';
import common from '../playwright.config';

export default defineConfig({ ...common, testDir: '.', outputDir: '../../test-results', timeout: 600_000 });
