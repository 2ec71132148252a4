import { randomBytes } from 'node:crypto';
import fs, { existsSync, mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { mkdir, readdir, rename as renameOnce, rm, rmdir, writeFile } from 'node:fs/promises';
import { hostname } from 'node:os';
import { dirname, join, sep } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { UserError } from '../contract/errors';
import { message, type Text } from '../contract/messages';
import type { Lockable, StoredItem } from '../contract/messages/workspace';
import { sha256 } from './hash';
import { type Hold, isLost, refuseLostLock, underHolds } from './holds';
import { asUserError } from './system-errors';

/** The workspaces that this process has found in place. */
const found = new Set<string>();

/** Refuses a workspace that was there and no longer is. Making it afresh would hide that a drive is unplugged. */
export function refuseVanished(workspace: string): void {
  if (existsSync(workspace)) found.add(workspace);
  else if (found.has(workspace)) throw new UserError('workspace-vanished', { workspace });
}

/** Level by level, since a recursive mkdir reports a read-only or full disk as a missing folder. */
export async function makeFolder(folder: string): Promise<void> {
  if (existsSync(folder)) return;
  refuseLostLock();
  for (const workspace of found) if (join(folder, sep).startsWith(join(workspace, sep))) refuseVanished(workspace);
  if (dirname(folder) !== folder) await makeFolder(dirname(folder));
  await mkdir(folder).catch((error) => {
    if (error.code !== 'EEXIST') throw error;
  });
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

/** Clears the half-made things that killed processes left in a folder. */
export async function clearDrafts(folder: string): Promise<void> {
  for (const name of existsSync(folder) ? await readdir(folder) : []) {
    const owner = /^\.holdout-(\d+)-[\da-f]{8}\.partial$/.exec(name)?.[1];
    if (owner && !isRunning(Number(owner))) await rm(join(folder, name), { recursive: true, force: true });
  }
}

/** A path in this folder for something half made. */
export async function draftIn(folder: string): Promise<string> {
  await makeFolder(folder);
  await clearDrafts(folder);
  return join(folder, `.holdout-${process.pid}-${randomBytes(4).toString('hex')}.partial`);
}

/** What Windows answers while a virus scanner or an indexer has a file open. */
const PASSING_REFUSALS = ['EPERM', 'EBUSY', 'EACCES'];
const RETRY_MS = [10, 20, 50, 100, 200, 400, 800, 1600, 3200];

/** How long to wait before trying again; or the error is thrown on. */
function waitAfter(error: unknown, attempt: number): number {
  if (attempt < RETRY_MS.length && PASSING_REFUSALS.includes((error as NodeJS.ErrnoException).code ?? '')) {
    return RETRY_MS[attempt];
  }
  throw error;
}

/** Every change to a stored file goes through here, so none is made under a lock that is lost. */
async function change(step: () => Promise<void>): Promise<void> {
  for (let attempt = 0; ; attempt++) {
    refuseLostLock();
    try {
      return await step();
    } catch (error) {
      await setTimeout(waitAfter(error, attempt));
    }
  }
}

/** Moves a file or a folder in one step, and waits some seconds for another program to let go of it. */
export const rename = (from: string, to: string): Promise<void> => change(() => renameOnce(from, to));

/** Removes one file if it is there, as patiently. */
export const remove = (file: string): Promise<void> => change(() => rm(file, { force: true }));

/** Whatever is still in the folder is not Holdout's. */
export const removeIfEmpty = (folder: string): Promise<void> => rmdir(folder).catch(() => {});

/** `writeAtomically`, for a small file and a caller that cannot await it. */
export function writeAtomicallySync(path: string, content: string, mode?: number): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(`${path}.partial`, content, { flush: true, mode });
  for (let attempt = 0; ; attempt++) {
    try {
      return renameSync(`${path}.partial`, path);
    } catch (error) {
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, waitAfter(error, attempt));
    }
  }
}

/** write-file-atomic will not do: it overlooks a short write, so on a full disk it puts half a file in a whole one's place. */
export async function writeAtomically(path: string, content: string | Uint8Array): Promise<void> {
  const draft = await draftIn(dirname(path));
  try {
    await writeFile(draft, content, { flush: true });
    await rename(draft, path);
  } catch (error) {
    await rm(draft).catch(() => {});
    throw error instanceof UserError ? error : Object.assign(error as Error, { syscall: 'write', path });
  }
}

/** A killed owner's lock is taken over after this long. */
const STALE_MS = 10_000;
const ABANDONED_MS = 3_600_000;

export const isFull = (error: unknown): boolean =>
  ['ENOSPC', 'EDQUOT'].includes((error as NodeJS.ErrnoException).code ?? '');

interface Lock {
  /** Empty where the disk had no room for a signature. */
  holds: Hold[];
  release(): Promise<void>;
}

async function takeLock(path: string, item: Lockable, onLost: () => void): Promise<Lock> {
  const holds: Hold[] = [];
  const hold = {
    file: `${path}.owner`,
    signature: `${process.pid} ${randomBytes(8).toString('hex')} ${hostname()}`,
    item,
  };
  /** The library removes a lock on release and on exit, without asking whose it now is. */
  function removeUnlessLost(lock: string): void {
    if (holds.some(isLost)) return;
    rmSync(hold.file, { force: true });
    fs.rmdirSync(lock);
  }
  const rmdir = (lock: string, done: (error?: unknown) => void): void =>
    void (async () => removeUnlessLost(lock))().then(() => done(), done);

  await makeFolder(dirname(path));
  const { default: lockfile } = await import('proper-lockfile');
  const release = await lockfile.lock(path, {
    ...{ realpath: false, stale: STALE_MS, update: 1000 },
    fs: { ...fs, rmdir, rmdirSync: removeUnlessLost },
    // One that lapsed and that nobody took is still good.
    onCompromised: () => holds.some(isLost) && onLost(),
  });
  try {
    writeFileSync(hold.file, hold.signature);
    holds.push(hold);
  } catch (error) {
    if (!isFull(error)) await release().finally(() => Promise.reject(error));
  }
  // The library will not release one that it has given up on.
  return { holds, release: () => release().catch(() => removeUnlessLost(`${path}.lock`)) };
}

/** Frees a lock whose owner on this machine was killed, without waiting for it to go stale. */
function freeIfOrphaned(path: string): void {
  try {
    const [pid, , ...host] = readFileSync(`${path}.owner`, 'utf8').split(' ');
    if (host.join(' ') !== hostname() || isRunning(Number(pid))) return;
    // Of two that find it, only one can remove the signature.
    fs.unlinkSync(`${path}.owner`);
    fs.rmdirSync(`${path}.lock`);
  } catch {
    // It is not signed yet, or another has freed it.
  }
}

/** Null if a live process kept it throughout. */
async function lock(...request: Parameters<typeof takeLock>): Promise<Lock | null> {
  for (const deadline = performance.now() + STALE_MS + 2000; performance.now() < deadline; await setTimeout(50)) {
    try {
      return await takeLock(...request);
    } catch (error) {
      // With no room even for a lock nobody can write, and deleting things must still work.
      if (isFull(error)) return { holds: [], release: async () => {} };
      if ((error as NodeJS.ErrnoException).code !== 'ELOCKED') throw error;
      freeIfOrphaned(request[0]);
    }
  }
  return null;
}

/** Clears the locks that killed processes left. A suspended process keeps its own until somebody wants it. */
async function clearLocks(folder: string): Promise<void> {
  for (const name of (await namesIn(folder, '.lock')).filter((name) => /^holdout-[\da-f]{32}$/.test(name))) {
    const [path, signed] = [join(folder, `${name}.lock`), join(folder, `${name}.owner`)];
    if (Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Infinity) < ABANDONED_MS) continue;
    if (existsSync(signed) && isRunning(parseInt(readFileSync(signed, 'utf8')))) continue;
    await rm(signed, { force: true });
    await removeIfEmpty(path);
  }
}

/**
 * Keeps other processes from working on the same thing meanwhile. The work must let timers run.
 * If another takes the lock all the same, the work can change no more files, and its signal tells it to stop.
 * @param key equal for all who must take turns
 */
export async function whileHolding<Result>(
  workspace: string,
  item: Lockable,
  key: string,
  work: (lost: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const folder = join(workspace, 'scratch');
  // A hash is short whatever the name, and is no file of the user's.
  const path = join(folder, `holdout-${sha256(key).slice(0, 32)}`);
  const lost = new AbortController();
  const held = await lock(path, item, () => lost.abort());
  if (!held) throw new UserError('locked', item);
  try {
    // Tidying is no reason to fail.
    await clearLocks(folder).catch(() => {});
    return await underHolds(held.holds, () => work(lost.signal));
  } catch (error) {
    throw held.holds.some(isLost) ? new UserError('lock-lost', item) : error;
  } finally {
    await held.release().catch(() => {});
  }
}

/** Runs a check and the write that depends on it as one step, against other processes. Keep the work short. */
export function whileLocked<Result>(workspace: string, work: () => Promise<Result>): Promise<Result> {
  return whileHolding(workspace, { kind: 'workspace', name: workspace }, 'workspace', () => work());
}

/** The names, less the extension, of a folder's files of one kind. Hidden ones, such as macOS's `._name`, are no items. */
export async function namesIn(folder: string, extension: string): Promise<string[]> {
  const files = existsSync(folder) ? await readdir(folder) : [];
  return files
    .filter((file) => file.endsWith(extension) && !file.startsWith('.'))
    .map((file) => file.slice(0, -extension.length));
}

/** Opens each named item; one that fails is reported apart, so that it hides no other. */
export async function openEach<Item>(names: string[], open: (name: string) => Promise<Item>) {
  const items: Item[] = [];
  const unreadable: { name: string; reason: Text }[] = [];
  for (const name of names) {
    try {
      items.push(await open(name));
    } catch (error) {
      const cause = asUserError(error as Error);
      const reason = cause instanceof UserError ? cause.reason : message('fault', { detail: cause.message });
      unreadable.push({ name, reason });
    }
  }
  return { items, unreadable };
}

/** Changes whenever the file does. */
export function stampOf(file: string): string {
  const { ino, size, mtimeMs, ctimeMs } = statSync(file);
  return [file, ino, size, mtimeMs, ctimeMs].join();
}

export function refuseNewerFormat(item: StoredItem, found: unknown, known: number): void {
  if (typeof found === 'number' && found > known) throw new UserError('newer-format', { ...item, found, known });
}

export function refuseExistingFile(file: string, force: boolean): void {
  if (!force && existsSync(file)) throw new UserError('file-exists', { file });
}
