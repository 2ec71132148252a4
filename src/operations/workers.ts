import { hostname } from 'node:os';
import type { workerOperations } from '../contract/workers';
import { Connection } from './executors/connection';
import { VERSION, workersOn } from './executors/roster';
import type { Handlers } from './handler';

export const handlers: Handlers<typeof workerOperations> = {
  async work({ queue, threads, name = `${hostname().slice(0, 64)}-${process.pid}`, timeout }, context) {
    const { work } = await import('./executors/worker');
    return { name, runs: await work(queue, { ...context, name, threads: threads ?? context.threads, timeout }) };
  },

  listWorkers({ queue }) {
    return Connection.with(queue, async (connection) => ({
      server: connection.server,
      version: VERSION,
      workers: await connection.promptly(workersOn(connection.redis)),
    }));
  },
};
