// Set-up runs before any package is installed, so this folder imports from Node alone.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('../..', import.meta.url));

/** Large downloads live outside the checkout, so that every clone shares them. */
export const cache = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'holdout');

/** @param {string[]} path from the project's root */
export const readJson = (...path) => JSON.parse(readFileSync(join(root, ...path), 'utf8'));

/** Set-up talks on standard error: standard output belongs to the command that follows it. @param {string} message */
export function say(message) {
  console.error(`holdout: ${message}`);
}

/** @param {string} message @returns {never} */
export function fail(message) {
  say(message);
  process.exit(1);
}

/** @param {string} command @param {string[]} args @param {import('node:child_process').SpawnSyncOptions} [options] */
export function succeeds(command, args, options) {
  return spawnSync(command, args, { cwd: root, stdio: ['ignore', 2, 2], ...options }).status === 0;
}

/** @param {string[]} args @param {import('node:child_process').SpawnSyncOptions} options */
export const npmSucceeds = (args, options) =>
  succeeds('npm', args, { shell: process.platform === 'win32', ...options });

/** A command's standard output, or null if it fails or is absent. @param {string} command @param {string[]} args */
export function outputOf(command, args) {
  const { status, stdout } = spawnSync(command, args, { encoding: 'utf8', maxBuffer: 1 << 26 });
  return status === 0 ? stdout : null;
}

/** Hands the terminal to a command and exits with its status if it fails.
 * @param {string[]} commandLine @param {NodeJS.ProcessEnv} [env] */
export function runOrExit([command, ...args], env = {}) {
  const { status, error } = spawnSync(command, args, { cwd: root, stdio: 'inherit', env: { ...process.env, ...env } });
  if (error) fail(`could not run ${command}: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}
