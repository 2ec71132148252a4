// Results that can be made again, by key. Deleting the folder loses nothing.
import { createReadStream, existsSync } from 'node:fs';
import { readFile, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { type Archive, HEAD_BYTES, isPacked, pack, unpack } from './archive';
import { namesIn, writeAtomically } from './files';
import { isInMemory, type Store } from './store';

const MOST_BYTES = 2 * 2 ** 30;
const EXTENSION = '.zip';
/** A hash, or the index of models. The folder may hold the user's own files too. */
const OWN_KEY = /^(?:[\da-f]{64}|models-\d+\.\d+\.\d+.*)$/;

const cachePath = (workspace: string, key: string): string => join(workspace, 'cache', key + EXTENSION);

export const isCached = (workspace: string, key: string): boolean => existsSync(cachePath(workspace, key));

/** An entry that is gone or will not open is a miss. */
export async function readCached<Value>(
  workspace: Store,
  key: string,
  interpret: (archive: Archive) => Value,
): Promise<Value | null> {
  if (isInMemory(workspace)) return null;
  try {
    return interpret(await unpack(await readFile(cachePath(workspace, key))));
  } catch {
    return null;
  }
}

/** A result is no less good because a full or read-only disk will not keep it, so that is no failure. */
export async function writeCached(workspace: Store, key: string, ...content: Parameters<typeof pack>): Promise<void> {
  if (isInMemory(workspace)) return;
  await store(workspace, key, pack(...content)).catch((error) => {
    if (!error.syscall) throw error;
  });
}

/** A value that is plain JSON: the kept one, or else a new one, which is then kept. */
export async function cachedValue<Value>(
  workspace: string,
  key: string,
  schema: { parse(stored: unknown): Value },
  make: () => Promise<Value>,
): Promise<Value> {
  const kept = await readCached(workspace, key, ({ manifest }) => schema.parse(manifest));
  if (kept) return kept;
  const made = await make();
  await writeCached(workspace, key, made, {});
  return made;
}

const isOwn = (path: string): Promise<boolean> =>
  buffer(createReadStream(path, { end: HEAD_BYTES })).then(isPacked, () => false);

/** Drops the oldest other entries while the cache is over its size. */
async function store(workspace: string, key: string, bytes: Uint8Array): Promise<void> {
  await writeAtomically(cachePath(workspace, key), bytes);

  const others = (await namesIn(join(workspace, 'cache'), EXTENSION)).filter(
    (other) => other !== key && OWN_KEY.test(other),
  );
  const sized = await Promise.allSettled(
    others.map(async (other) => ({ other, ...(await stat(cachePath(workspace, other))) })),
  );
  const entries = sized.flatMap((entry) => (entry.status === 'fulfilled' ? [entry.value] : []));
  let total = bytes.length;
  for (const { other, size } of entries.sort((a, b) => b.mtimeMs - a.mtimeMs)) {
    if (total + size <= MOST_BYTES) total += size;
    else if (await isOwn(cachePath(workspace, other))) await rm(cachePath(workspace, other), { force: true });
  }
}
