import { existsSync } from 'node:fs';
import { mkdir, readdir } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import lockfile from 'proper-lockfile';
import writeFileAtomic from 'write-file-atomic';
import { UserError } from '../contract/errors';

/** Shared by the app and the CLI, so it is worked out here and not asked of Electron. */
export function defaultWorkspace(): string {
  const { HOLDOUT_WORKSPACE, APPDATA, XDG_DATA_HOME } = process.env;
  if (HOLDOUT_WORKSPACE) return HOLDOUT_WORKSPACE;
  if (process.platform === 'win32' && APPDATA) return join(APPDATA, 'Holdout', 'workspace');
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Application Support', 'Holdout', 'workspace');
  return join(XDG_DATA_HOME || join(homedir(), '.local', 'share'), 'holdout', 'workspace');
}

export async function writeAtomically(path: string, content: string | Uint8Array): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  await writeFileAtomic(
    path,
    typeof content === 'string' ? content : Buffer.from(content.buffer, content.byteOffset, content.byteLength),
  );
}

/** Runs a check and the write that depends on it as one step, against other processes. Keep the work short. */
export async function whileLocked<Result>(workspace: string, work: () => Promise<Result>): Promise<Result> {
  await mkdir(workspace, { recursive: true });
  const release = await lockfile.lock(workspace, {
    lockfilePath: join(workspace, '.lock'),
    retries: { retries: 300, factor: 1, minTimeout: 50 },
  });
  try {
    return await work();
  } finally {
    await release();
  }
}

/** The names, less the extension, of a folder's files of one kind. */
export async function namesIn(folder: string, extension: string): Promise<string[]> {
  const files = existsSync(folder) ? await readdir(folder) : [];
  return files.filter((file) => file.endsWith(extension)).map((file) => file.slice(0, -extension.length));
}

/** Opens each named item; one that fails is reported apart, so that it hides no other. */
export async function openEach<Item>(names: string[], open: (name: string) => Promise<Item>) {
  const items: Item[] = [];
  const unreadable: { name: string; reason: string }[] = [];
  for (const name of names) {
    try {
      items.push(await open(name));
    } catch (error) {
      unreadable.push({ name, reason: (error as Error).message });
    }
  }
  return { items, unreadable };
}

export function refuseNewerFormat(what: string, found: unknown, known: number): void {
  if (typeof found === 'number' && found > known) {
    throw new UserError(`${what} has format version ${found}, and this Holdout reads up to ${known}. Update Holdout.`);
  }
}
