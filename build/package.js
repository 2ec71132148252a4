// usage: npm run package [-- TARGET...], where a target is deb or one of electron-builder's: dir, tar.gz, AppImage, dmg, nsis
import { readdirSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isOfficial } from './setup/electron.js';
import { setUp, WHOLE_APP } from './setup/index.js';
import { outputOf, root, say } from './setup/shell.js';
import { installSystemPackages } from './setup/system.js';

const electron = await setUp(WHOLE_APP);
const [{ build, Platform }, { configuration }, { buildDeb }, { stage }] = await Promise.all([
  import('electron-builder'),
  import('./package/configuration.js'),
  import('./package/deb.js'),
  import('./package/stage.js'),
]);

// electron-builder downloads its tools from where Electron comes from, so one failure foretells the others.
const canDownload = isOfficial(electron);

function usualTargets() {
  if (process.platform === 'darwin') return ['dmg'];
  if (process.platform === 'win32') return ['nsis'];
  return ['tar.gz', ...(outputOf('dpkg-deb', ['--version']) ? ['deb'] : []), ...(canDownload ? ['AppImage'] : [])];
}

function useSystem7Zip() {
  const find = () => outputOf('sh', ['-c', 'command -v 7zz || command -v 7z'])?.trim();
  if (!find()) installSystemPackages(['7zip'], 'A tar.gz needs 7-Zip');
  process.env.ELECTRON_BUILDER_7ZIP_PATH = find();
}

const targets = process.argv.length > 2 ? process.argv.slice(2) : usualTargets();
if (!canDownload)
  say('this Electron is the stand-in from conda-forge, so these packages are for trying, not for release');
if (!canDownload && targets.includes('tar.gz')) useSystem7Zip();

// At 7-Zip's own level a tar.gz takes minutes, to save a few percent.
if (targets.includes('tar.gz')) process.env.ELECTRON_BUILDER_COMPRESSION_LEVEL ??= '3';

const release = join(root, 'release');
rmSync(release, { recursive: true, force: true });
const app = join(release, 'app');
stage(app, electron);
let unpacked = '';
await build({
  projectDir: root,
  targets: Platform.current().createTarget(['dir', ...targets.filter((target) => target !== 'deb')]),
  publish: 'never',
  config: {
    ...configuration(app, canDownload ? null : dirname(electron)),
    afterPack({ appOutDir }) {
      unpacked = appOutDir;
      // electron-builder leaves these in an Electron that it did not download.
      for (const file of ['resources/default_app.asar', 'version']) rmSync(join(unpacked, file), { force: true });
    },
  },
});
rmSync(app, { recursive: true });
if (targets.includes('deb')) buildDeb(unpacked, release);

for (const file of readdirSync(release).filter((name) => name.startsWith('holdout'))) {
  say(`made release/${file}, ${Math.round(statSync(join(release, file)).size / 1e6)} MB`);
}
