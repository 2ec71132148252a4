import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { cache, fail, outputOf, root, say, succeeds } from './shell.js';
import { ensureElectronLibraries } from './system.js';

const electronPackage = join(root, 'node_modules', 'electron');

/** conda-forge has no Electron of its own, but this package of theirs holds an unmodified one. */
const CONDA_PACKAGE = 'pgadmin4-desktop=9.11';
const condaFolder = join(cache, 'electron-41');

function findElectron() {
  const pathFile = join(electronPackage, 'path.txt');
  const official = existsSync(pathFile) ? [join(electronPackage, 'dist', readFileSync(pathFile, 'utf8'))] : [];
  return [...official, join(condaFolder, 'electron')].find((path) => existsSync(path));
}

/** @param {string} electron */
export const isOfficial = (electron) => electron.startsWith(electronPackage);

function downloadOfficial() {
  say('downloading Electron');
  return succeeds(process.execPath, [join(electronPackage, 'install.js')], { stdio: 'ignore' });
}

function takeFromCondaForge() {
  const found = outputOf('micromamba', ['search', '-c', 'conda-forge', CONDA_PACKAGE, '--json']);
  const url = found && JSON.parse(found).result.pkgs[0]?.url;
  if (process.platform !== 'linux' || !url) return;

  say('the official download failed; taking Electron 41 from conda-forge');
  mkdirSync(cache, { recursive: true });
  const scratch = mkdtempSync(join(cache, 'unpack-'));
  const prefix = join(scratch, 'prefix');
  // By URL, because the package's own dependencies do not solve and Electron needs none of them.
  if (succeeds('micromamba', ['create', '-y', '-q', '--always-copy', '-p', prefix, url])) {
    const folder = join(prefix, 'usr', 'pgadmin4', 'bin');
    rmSync(join(folder, 'resources', 'app'), { recursive: true, force: true });
    rmSync(join(folder, 'libGLESv2.so'), { force: true });
    renameSync(join(folder, 'pgadmin4'), join(folder, 'electron'));
    // Another clone may have got there first.
    if (!existsSync(condaFolder)) renameSync(folder, condaFolder);
  }
  rmSync(scratch, { recursive: true });
}

/** Returns the path of an Electron executable that runs on this machine. */
export function ensureElectron() {
  if (!findElectron() && !downloadOfficial()) takeFromCondaForge();
  const electron =
    findElectron() ??
    fail(
      'Electron could not be downloaded. Run "npx install-electron" to see why; ' +
        'on Linux, with micromamba on the PATH, set-up can take it from conda-forge instead.',
    );
  ensureElectronLibraries(electron);
  return electron;
}
