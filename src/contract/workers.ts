import { z } from 'zod';
import { operation } from './operation';

/** Any text passes here, since a refusal by a schema would quote the password. `readQueueAddress` checks it. */
const address = z.string().meta({ variable: 'HOLDOUT_QUEUE' });
const server = address.describe('the Valkey or Redis server, as redis://:PASSWORD@HOST:PORT');

/** In the app, main fills it in from Settings as the work begins, so no job's record holds it. */
export const queue = address.optional().describe('hand the runs to the workers of this server, in place of threads');

const line = z.string().regex(/^\P{C}{1,80}$/u, 'it must be one line of 1 to 80 characters');

/** What a worker says of itself. Every version must be able to read this of every other. */
export const workerInfo = z.object({ name: line, version: line, threads: z.int().min(1) });
export type WorkerInfo = z.infer<typeof workerInfo>;

export const workerOperations = {
  work: operation({
    summary: 'Do the runs of studies that are started with --queue, until it is stopped',
    kind: 'job',
    long: true,
    command: 'worker',
    input: z.object({
      queue: server,
      threads: z.int().min(1).max(1024).optional().describe('how many threads to use (default: all)'),
      name: line.optional().describe("what to call this worker (default: the machine's name and the process's number)"),
      timeout: z
        .int()
        .min(1)
        .max(3600)
        .default(30)
        .describe('after how many seconds of silence its runs go to other workers (default: 30)'),
    }),
    output: z.object({ name: z.string(), runs: z.number() }),
  }),

  listWorkers: operation({
    summary: 'List the workers of a queue server',
    kind: 'query',
    repeatable: true,
    command: 'workers',
    input: z.object({ queue: server }),
    output: z.object({
      /** Without its password. */
      server: z.string(),
      version: z.string(),
      workers: z.array(workerInfo.extend({ isRefused: z.boolean() })),
    }),
  }),
};
