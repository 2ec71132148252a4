import config from './playwright.config';

export default { ...config, testDir: '.', testMatch: 'screenshot.ts' };
