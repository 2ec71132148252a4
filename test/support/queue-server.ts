// A real Valkey or Redis server on loopback, and real workers for it.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { resolve } from 'node:path';
import { findQueueServer } from '../../build/setup/queue-server.js';

const COMMAND = findQueueServer();
export const HAS_NO_QUEUE_SERVER = !COMMAND;

const SECRET = 'open-sesame';
/** With characters that a URL must escape. */
const PASSWORD = `${SECRET}/@#`;
export const hasPassword = (text: string) => text.includes(SECRET);

async function freePort() {
  const listener = createServer().listen(0, '127.0.0.1');
  await once(listener, 'listening');
  const { port } = listener.address();
  await once(listener.close(), 'close');
  return port;
}

/** A process with all that it has printed. */
export function watched(child: ChildProcess) {
  const exited = once(child, 'close');
  const self = {
    child,
    output: '',
    /** Settles once it has printed this so many times. */
    says: (pattern: RegExp, times = 1) =>
      new Promise<void>((resolve, reject) => {
        const look = () => self.output.split(pattern).length > times && resolve();
        for (const stream of [child.stdout, child.stderr]) stream.on('data', look);
        look();
        exited.then(() => reject(new Error(`It ended without saying ${pattern}:\n${self.output}`)));
      }),
    end: async (signal: NodeJS.Signals = 'SIGKILL') => (child.kill(signal), (await exited)[0]),
  };
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (self.output += text));
  return self;
}

/** It keeps nothing on disk, so a restart loses all. `close` ends its workers too. */
export async function startQueueServer(tls?: { cert: string; key: string }) {
  const port = await freePort();
  const url = `${tls ? 'rediss' : 'redis'}://:${encodeURIComponent(PASSWORD)}@127.0.0.1:${port}`;
  const listening = tls
    ? { port: 0, 'tls-port': port, 'tls-cert-file': tls.cert, 'tls-key-file': tls.key, 'tls-auth-clients': 'no' }
    : { port };
  const settings = { ...listening, bind: '127.0.0.1', save: '', dir: tmpdir(), requirepass: PASSWORD };
  const flags = Object.entries(settings).flatMap(([key, value]) => [`--${key}`, String(value)]);
  const processes = [];
  let server;

  async function start() {
    processes.push((server = watched(spawn(COMMAND, flags))));
    await server.says(/Ready to accept/);
  }
  await start();

  return {
    url,
    port,
    start,
    kill: () => server.end(),
    async addWorker(...args: string[]) {
      const line = [resolve('dist/engine/cli.js'), 'worker', '--threads', '1', ...args];
      const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1', HOLDOUT_QUEUE: url };
      const worker = watched(spawn(process.env.HOLDOUT_ELECTRON ?? process.execPath, line, { env }));
      processes.push(worker);
      await worker.says(/takes runs/);
      return worker;
    },
    close: () => Promise.all(processes.map((one) => one.end())),
  };
}
