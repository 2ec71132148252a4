import { randomUUID } from 'node:crypto';
import { mkdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { draftIn } from './files';
import { isInMemory, type Store } from './store';

async function lend<Result>(folder: string, work: (folder: string) => Promise<Result>): Promise<Result> {
  try {
    return await work(folder);
  } finally {
    await rm(folder, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** Call it before the first write to a scratch folder, which may not be there until then. */
export const makeScratch = (folder: string): Promise<unknown> => mkdir(folder, { recursive: true, mode: 0o700 });

/** Lends the path of a temporary folder. Most files are read in place, and then it is never made. */
export const withTemporary = <Result>(work: (folder: string) => Promise<Result>): Promise<Result> =>
  lend(join(tmpdir(), `holdout-${randomUUID()}`), work);

/**
 * Lends a folder for half-made files, on the workspace's disk so that a finished one can be moved in whole.
 * What a killed process left is cleared by the next caller.
 */
export async function withScratch<Result>(workspace: Store, work: (folder: string) => Promise<Result>) {
  if (isInMemory(workspace)) return withTemporary(work);
  const folder = await draftIn(join(workspace, 'scratch'));
  await mkdir(folder, { mode: 0o700 });
  return lend(folder, work);
}
