import { statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fail, outputOf, say, succeeds } from './shell.js';

const SETUID = 0o4000;

/** What Electron links against on Linux, by Debian's names; apt resolves the rest from these. */
export const ELECTRON_PACKAGES = ['libgtk-3-0', 'libnss3', 'libgbm1', 'libasound2', 'libcups2'];

/** Installs Debian packages where that needs no password, and otherwise names the command.
 * @param {string[]} packages @param {string} reason */
export function installSystemPackages(packages, reason) {
  const asRoot = process.getuid?.() === 0 ? [] : ['sudo', '-n'];
  /** @param {string[]} args */
  const apt = (...args) => {
    const [command, ...rest] = [...asRoot, 'env', 'DEBIAN_FRONTEND=noninteractive', 'apt-get', '-qq', ...args];
    return succeeds(command, rest, { stdio: ['ignore', 'ignore', 2] });
  };
  say(`${reason}; installing ${packages.join(', ')}`);
  apt('update');
  // Releases since 2024 carry some libraries under a "t64" name only.
  const names = packages.map((name) => (outputOf('apt-cache', ['show', `${name}t64`]) ? `${name}t64` : name));
  if (!apt('install', '-y', '--no-install-recommends', ...names)) {
    fail(`${reason}. Run "sudo apt-get install ${names.join(' ')}", or your distribution's equivalent, and try again.`);
  }
}

/** @param {string} electron the path of its executable */
export function ensureElectronLibraries(electron) {
  if (process.platform !== 'linux') return;
  const missing = () => outputOf('ldd', [electron])?.match(/\S+(?= => not found)/g) ?? [];
  if (missing().length === 0) return;
  installSystemPackages(ELECTRON_PACKAGES, `Electron needs ${missing().join(', ')}`);
  if (missing().length > 0) fail(`Electron still lacks ${missing().join(', ')}. Install the packages that hold them.`);
}

/** The switches that Chromium's sandbox needs here. Only root, whom it refuses, goes without it unasked.
 * @param {string} electron */
export function sandboxSwitches(electron) {
  if (process.platform !== 'linux' || process.argv.includes('--no-sandbox')) return [];
  if (process.getuid?.() === 0) return ['--no-sandbox'];
  const helper = join(dirname(electron), 'chrome-sandbox');
  const { uid, mode } = statSync(helper);
  const lacksNamespaces = outputOf('unshare', ['--version']) && outputOf('unshare', ['-Ur', 'true']) === null;
  if (lacksNamespaces && !(uid === 0 && mode & SETUID)) {
    fail(
      "This system restricts user namespaces, so Chromium's sandbox needs its helper. " +
        `Run "sudo chown root '${helper}' && sudo chmod 4755 '${helper}'", and try again.`,
    );
  }
  return [];
}

/** Wraps a command line in a virtual display where the machine has no real one. @param {string[]} commandLine */
export function withDisplay(commandLine) {
  if (process.platform !== 'linux' || process.env.DISPLAY || process.env.WAYLAND_DISPLAY) return commandLine;
  if (!outputOf('sh', ['-c', 'command -v xvfb-run && command -v xauth'])) {
    installSystemPackages(['xvfb', 'xauth'], 'There is no display');
  }
  say('there is no display, so the window opens on a virtual one');
  return ['xvfb-run', '--auto-servernum', '--server-args=-screen 0 1920x1200x24', ...commandLine];
}
