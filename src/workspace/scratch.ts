import { mkdir, mkdtemp, readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

/**
 * Lends a folder for half-made files, on the workspace's disk so that a finished one can be moved in whole.
 * What a killed process left is cleared by the next caller.
 */
export async function withScratch<Result>(workspace: string, work: (folder: string) => Promise<Result>) {
  const root = join(workspace, 'scratch');
  const remove = (folder: string): Promise<void> => rm(folder, { recursive: true, force: true });
  await mkdir(root, { recursive: true });
  for (const name of await readdir(root)) {
    const owner = /^(\d+)-\w{6}$/.exec(name)?.[1];
    if (owner && !isRunning(Number(owner))) await remove(join(root, name));
  }
  const folder = await mkdtemp(join(root, `${process.pid}-`));
  try {
    return await work(folder);
  } finally {
    await remove(folder);
  }
}
