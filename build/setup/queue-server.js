import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { cache, fail, outputOf, say, succeeds } from './shell.js';
import { trySystemPackages } from './system.js';

const condaPrefix = join(cache, 'valkey');

/** The command of a Valkey or Redis server, if this machine has one. */
export const findQueueServer = () =>
  ['valkey-server', 'redis-server', join(condaPrefix, 'bin', 'valkey-server')].find((command) =>
    outputOf(command, ['--version']),
  );

/** Only tests and benchmarks need one. Neither server is made for Windows, where those tests are left out. */
export function ensureQueueServer() {
  if (process.platform === 'win32' || findQueueServer()) return;
  // Debian's package also starts a server as a service, so it comes second.
  if (outputOf('micromamba', ['--version']) && !existsSync(join(condaPrefix, 'bin', 'valkey-server'))) {
    say('the tests need a queue server; taking Valkey from conda-forge');
    succeeds('micromamba', ['create', '-y', '-q', '-p', condaPrefix, '-c', 'conda-forge', 'valkey-server']);
  }
  if (!findQueueServer() && process.platform === 'linux') {
    trySystemPackages(['redis-server'], 'The tests need a queue server');
  }
  if (findQueueServer()) return;
  const command = process.platform === 'darwin' ? 'brew install valkey' : 'sudo apt-get install redis-server';
  fail(`The tests need valkey-server or redis-server. Run "${command}", or your system's equivalent, and try again.`);
}
