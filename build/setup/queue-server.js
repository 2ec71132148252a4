import { join } from 'node:path';
import { cache, fail, outputOf, say, succeeds } from './shell.js';

const condaPrefix = join(cache, 'valkey');

/** The command of a Valkey or Redis server, if this machine has one. Neither is made for Windows. */
export const findQueueServer = () =>
  process.platform === 'win32'
    ? undefined
    : ['valkey-server', 'redis-server', join(condaPrefix, 'bin', 'valkey-server')].find((command) =>
        outputOf(command, ['--version']),
      );

/** For the queue's tests and benchmark. A system's package would also start a server as a service, so that is left to the user. */
export function ensureQueueServer() {
  if (findQueueServer()) return;
  if (process.platform === 'win32') return say('Windows has no queue server, so what needs one is left out');
  const canFetch = outputOf('micromamba', ['--version']);
  if (canFetch) {
    say('the tests need a queue server; taking Valkey from conda-forge');
    succeeds('micromamba', ['create', '-y', '-q', '-p', condaPrefix, '-c', 'conda-forge', 'valkey-server']);
    if (findQueueServer()) return;
  }
  const command = process.platform === 'darwin' ? 'brew install valkey' : 'sudo apt-get install redis-server';
  const advice = `Run "${command}", or your system's equivalent.`;
  // CI must not pass by leaving them out.
  if (canFetch || process.env.CI) fail(`The tests need valkey-server or redis-server. ${advice}`);
  say(`there is no queue server, so what needs one is left out. ${advice}`);
}
