// What a study keeps on the server beside its jobs: its files, and its runs' progress and results.
// All of it lapses unless the coordinator renews it, so even one that is killed leaves none of it behind.
import type { Redis } from 'ioredis';
import { z } from 'zod';
import { UserError } from '../../contract/errors';
import { sha256 } from '../../workspace/hash';
import { VERSION } from './roster';

/** BullMQ's queue. Each version has its own, so a worker of another is never given a job. */
export const QUEUE = { name: `runs-${VERSION}`, prefix: 'holdout' };

const LEASE_SECONDS = 300;
/** Small enough that a lock's renewal never waits long behind one. */
const PART_BYTES = 2 ** 20;
const PARTS_AT_ONCE = 2;

const hash = z.string().regex(/^[0-9a-f]{64}$/);
const index = z.int().min(0);
const fileLabel = z.object({ hash, size: index.max(2 ** 32 - 1) });
export type FileLabel = z.infer<typeof fileLabel>;

export const jobData = z.object({
  study: hash,
  plans: fileLabel,
  bars: fileLabel,
  run: z.object({ fold: index, candidate: index, seed: index }),
});
export type JobData = z.infer<typeof jobData>;

export interface SentFile {
  label: FileLabel;
  bytes: Buffer;
}

const asBuffer = (bytes: Uint8Array): Buffer => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);

export const fileOf = (bytes: Uint8Array): SentFile => ({
  label: { hash: sha256(bytes), size: bytes.length },
  bytes: asBuffer(bytes),
});

const partsOf = ({ hash, size }: FileLabel) =>
  Array.from({ length: Math.ceil(size / PART_BYTES) }, (_, part) => ({
    field: `${hash}:${part}`,
    start: part * PART_BYTES,
  }));

/** Writes fields to the second key for as long as the first lasts, and says whether it does. */
const WHILE_WANTED = `
  local left = redis.call('PTTL', KEYS[1])
  if left < 0 then return 0 end
  for i = 2, #ARGV, 2 do redis.call(ARGV[1], KEYS[2], ARGV[i], ARGV[i + 1]) end
  redis.call('PEXPIRE', KEYS[2], left)
  return 1`;
const PUT_PART = `
  redis.call('HSET', KEYS[1], ARGV[1], ARGV[2])
  redis.call('EXPIRE', KEYS[1], ${LEASE_SECONDS})`;

export class StudyStore {
  readonly #keys: Record<'files' | 'progress' | 'results', string>;

  constructor(
    private readonly redis: Redis,
    study: string,
  ) {
    const key = (part: string): string => `holdout:study:${study}:${part}`;
    this.#keys = { files: key('files'), progress: key('progress'), results: key('results') };
  }

  /** Renews the lease, and sends whatever parts of these files the server lacks. */
  async keep(files: SentFile[], signal: AbortSignal): Promise<void> {
    await Promise.all(Object.values(this.#keys).map((key) => this.redis.expire(key, LEASE_SECONDS)));
    const present = new Set(await this.redis.hkeys(this.#keys.files));
    for (const { label, bytes } of files) {
      for (const { field, start } of partsOf(label).filter((part) => !present.has(part.field))) {
        if (signal.aborted) return;
        await this.redis.eval(PUT_PART, 1, this.#keys.files, field, bytes.subarray(start, start + PART_BYTES));
      }
    }
  }

  /** Null if the server no longer has all of it. */
  async fetch(label: FileLabel, part: 'bars' | 'plans'): Promise<Buffer | null> {
    const [wanted, pieces] = [partsOf(label), [] as Buffer[]];
    while (wanted.length > 0) {
      const asked = wanted.splice(0, PARTS_AT_ONCE).map(({ field }) => this.redis.hgetBuffer(this.#keys.files, field));
      for (const piece of await Promise.all(asked)) {
        if (!piece) return null;
        pieces.push(piece);
      }
    }
    const bytes = Buffer.concat(pieces);
    if (sha256(bytes) !== label.hash) throw new UserError('queue-damaged', { part });
    return bytes;
  }

  /** Returns whether the study is still wanted. */
  async tell(fractions: Map<string, number>): Promise<boolean> {
    const { files, progress } = this.#keys;
    return (await this.redis.eval(WHILE_WANTED, 2, files, progress, 'HSET', ...[...fractions].flat())) === 1;
  }

  async fractions(): Promise<[run: string, fraction: number][]> {
    const told = Object.entries(await this.redis.hgetall(this.#keys.progress));
    return told.map(([run, fraction]) => [run, Math.min(1, Math.max(0, Number(fraction) || 0))]);
  }

  /** A run that was done twice keeps its first result. */
  async deliver(run: string, result: Uint8Array): Promise<void> {
    await this.redis.eval(WHILE_WANTED, 2, this.#keys.files, this.#keys.results, 'HSETNX', run, asBuffer(result));
  }

  delivered(): Promise<string[]> {
    return this.redis.hkeys(this.#keys.results);
  }

  result(run: string): Promise<Buffer | null> {
    return this.redis.hgetBuffer(this.#keys.results, run);
  }

  async forget(runs: string[]): Promise<void> {
    await Promise.all([this.#keys.results, this.#keys.progress].map((key) => this.redis.hdel(key, ...runs)));
  }

  async remove(): Promise<void> {
    await this.redis.del(Object.values(this.#keys));
  }
}
