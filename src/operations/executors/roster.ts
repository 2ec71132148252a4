// Which workers a server has. Every version keeps to this key and form, so that each can name the others.
import { setTimeout } from 'node:timers/promises';
import type { Redis } from 'ioredis';
import { version } from '../../../package.json';
import { UserError } from '../../contract/errors';
import { type WorkerInfo, workerInfo } from '../../contract/workers';
import { readValue } from '../../contract/setting-fields';
import type { Connection } from './connection';

/** The build defines it. */
declare const SOURCE_HASH: string;

export const VERSION = `${version}+${SOURCE_HASH}`;

/** A sorted set, by the second at which each entry lapses on the server's clock. */
const ROSTER = 'holdout:workers';
const PRESENT_SECONDS = 6;
/** For a worker that was started together with the study. */
const FIRST_WORKER_MS = 3000;
const LOOK_MS = 250;

const serverSeconds = async (redis: Redis): Promise<number> => Number((await redis.time())[0]);

/** @param worker its `id` tells it from a namesake */
export async function signIn(redis: Redis, worker: WorkerInfo & { id: string }): Promise<void> {
  const now = await serverSeconds(redis);
  await Promise.all([
    redis.zremrangebyscore(ROSTER, '-inf', now),
    redis.zadd(ROSTER, now + PRESENT_SECONDS, JSON.stringify(worker)),
    redis.expire(ROSTER, PRESENT_SECONDS),
  ]);
}

export const signOut = (redis: Redis, worker: WorkerInfo & { id: string }): Promise<number> =>
  redis.zrem(ROSTER, JSON.stringify(worker));

export async function workersOn(redis: Redis): Promise<(WorkerInfo & { isRefused: boolean })[]> {
  const entries = await redis.zrangebyscore(ROSTER, await serverSeconds(redis), '+inf');
  return entries
    .flatMap((entry) => workerInfo.safeParse(readValue(entry)).data ?? [])
    .map((worker) => ({ ...worker, isRefused: worker.version !== VERSION }))
    .sort((a, b) => a.name.localeCompare(b.name, 'en', { numeric: true }));
}

/** The workers that a study can use, and all that it has had to refuse. */
export class Roster {
  fitting = 0;
  readonly #refused = new Map<string, Pick<WorkerInfo, 'name' | 'version'>>();

  constructor(private readonly connection: Connection) {}

  get refusals() {
    return { version: VERSION, refused: [...this.#refused.values()] };
  }

  async refresh(): Promise<void> {
    const workers = await workersOn(this.connection.redis);
    this.fitting = workers.filter(({ isRefused }) => !isRefused).length;
    for (const { name, version, isRefused } of workers) if (isRefused) this.#refused.set(name, { name, version });
  }

  async awaitFirst(signal: AbortSignal): Promise<void> {
    for (let waited = 0; !signal.aborted; waited += LOOK_MS) {
      await this.connection.promptly(this.refresh());
      if (this.fitting > 0) return;
      if (waited >= FIRST_WORKER_MS)
        throw new UserError('no-workers', { server: this.connection.server, ...this.refusals });
      await setTimeout(LOOK_MS);
    }
  }
}
