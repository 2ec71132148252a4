import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readJson, root } from '../setup/shell.js';

/** On Linux. The plain name belongs to the command line. */
export const EXECUTABLE = 'holdout-desktop';
export const MODEL_TYPE = { ext: 'holdout', name: 'Holdout model', mimeType: 'application/x-holdout-model' };
export const CATEGORIES = 'Office;Finance';
export const ICON = join(root, 'assets', 'icon.svg');

const command = (/** @type {string} */ file, /** @type {string} */ to) => ({
  from: join(root, 'build', 'package', file),
  to,
});

/**
 * @param {string} app the staged app's folder
 * @param {string | null} electronDist an Electron to use instead of downloading one
 * @returns {import('electron-builder').Configuration}
 */
export const configuration = (app, electronDist) => ({
  appId: readJson('package.json').appId,
  artifactName: 'holdout-${version}-${os}-${arch}.${ext}',
  directories: { app, output: 'release', buildResources: 'assets' },
  ...(electronDist && { electronDist, electronVersion: readFileSync(join(electronDist, 'version'), 'utf8') }),
  icon: ICON,
  publish: null,
  electronLanguages: ['en-US', 'en'],

  // The staged node_modules is complete, and holds Node-API addons that need no rebuilding.
  beforeBuild: () => false,
  files: ['**', { from: 'node_modules', to: 'node_modules' }],
  // The system's loader cannot see into an archive.
  asarUnpack: ['node_modules/@duckdb/node-bindings-*/**', 'node_modules/@tensorflow/tfjs-node/{deps,lib}/**'],
  extraResources: [{ from: join(app, 'dist', 'licences.txt'), to: 'licences.txt' }],
  fileAssociations: [MODEL_TYPE],

  electronFuses: {
    // The holdout command is this executable, run as Node.
    runAsNode: true,
    enableNodeOptionsEnvironmentVariable: false,
    enableNodeCliInspectArguments: false,
    onlyLoadAppFromAsar: true,
    enableEmbeddedAsarIntegrityValidation: true,
    grantFileProtocolExtraPrivileges: false,
    resetAdHocDarwinSignature: true,
  },

  linux: {
    executableName: EXECUTABLE,
    category: CATEGORIES,
    syncDesktopName: true,
    extraFiles: [command('holdout', 'bin/holdout')],
  },
  // The older toolset needs FUSE 2, and always turns Chromium's sandbox off.
  toolsets: { appimage: '1.0.3' },
  mac: {
    category: 'public.app-category.finance',
    // With no certificate it is signed ad hoc, and the hardened runtime would then refuse its own libraries.
    ...(!process.env.CSC_LINK && { identity: '-', hardenedRuntime: false }),
    extraResources: [command('holdout', 'holdout')],
  },
  win: { extraFiles: [command('holdout.cmd', 'bin/holdout.cmd')] },
  // File associations need an install for the whole machine.
  nsis: { perMachine: true, oneClick: false },
});
