// usage: npm run test:install [-- PLAYWRIGHT'S ARGUMENTS]. It tests what "npm run package" last made.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { ensurePackages } from './setup/packages.js';
import { root, runOrExit } from './setup/shell.js';
import { withDisplay } from './setup/system.js';

ensurePackages();
if (!existsSync(join(root, 'release'))) runOrExit([process.execPath, 'build/package.js']);
const playwright = ['node_modules/@playwright/test/cli.js', 'test', '--config', 'test/install/playwright.config.ts'];
runOrExit(withDisplay([process.execPath, ...playwright, ...process.argv.slice(2)]));
