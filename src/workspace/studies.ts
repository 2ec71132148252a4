// A study is a folder: its design and results in one file, and a file for each finished run.
import { existsSync } from 'node:fs';
import { mkdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import lockfile from 'proper-lockfile';
import { z } from 'zod';
import { UserError } from '../contract/errors';
import { isoTime } from '../contract/operation';
import { studyDesign, studyResults } from '../contract/studies';
import { evidence } from '../contract/verdict';
import { type Archive, pack, unpack } from './archive';
import { namesIn, refuseNewerFormat, writeAtomically } from './files';
import { footprint } from './trials';

const FORMAT = 1;
const EXTENSION = '.study';
/** A killed owner's lock is taken over after this long. */
const STALE_MS = 10_000;

const stored = z.object({
  createdAt: isoTime,
  design: studyDesign,
  warnings: z.array(z.string()),
  results: studyResults,
  /** Set once it is finished. */
  judged: z.object({ evidence, footprint }).nullable(),
});
export type StoredStudy = z.infer<typeof stored>;

const studiesFolder = (workspace: string): string => join(workspace, 'studies');
const folderOf = (workspace: string, name: string): string => join(studiesFolder(workspace), name + EXTENSION);
const recordPath = (workspace: string, name: string): string => join(folderOf(workspace, name), 'study.json');
const runsFolder = (workspace: string, name: string): string => join(folderOf(workspace, name), 'runs');

export const hasStudy = (workspace: string, name: string): boolean => existsSync(recordPath(workspace, name));

export async function studyNames(workspace: string): Promise<string[]> {
  return (await namesIn(studiesFolder(workspace), EXTENSION)).filter((name) => hasStudy(workspace, name));
}

export function refuseUnknownStudy(workspace: string, name: string): void {
  if (!hasStudy(workspace, name)) throw new UserError(`There is no study called "${name}".`);
}

export async function readStudy(workspace: string, name: string): Promise<StoredStudy> {
  refuseUnknownStudy(workspace, name);
  const text = await readFile(recordPath(workspace, name), 'utf8');
  try {
    refuseNewerFormat(`The study "${name}"`, JSON.parse(text).format, FORMAT);
    return stored.parse(JSON.parse(text));
  } catch (error) {
    throw error instanceof UserError
      ? error
      : new UserError(`The study "${name}" is damaged. Delete it and run it again.`);
  }
}

export const writeStudy = (workspace: string, name: string, study: StoredStudy): Promise<void> =>
  writeAtomically(recordPath(workspace, name), JSON.stringify({ format: FORMAT, ...study }));

export const removeStudy = (workspace: string, name: string): Promise<void> =>
  rm(folderOf(workspace, name), { recursive: true, force: true });

/** Keeps other processes from running or deleting the study meanwhile. The work must let timers run. */
export async function whileOwned<Result>(
  workspace: string,
  name: string,
  work: () => Promise<Result>,
): Promise<Result> {
  await mkdir(studiesFolder(workspace), { recursive: true });
  const retries = { retries: STALE_MS / 250 + 8, factor: 1, minTimeout: 250 };
  // A lock that lapses during a long step harms nothing: runs are atomic, and come out the same whoever does them.
  const release = await lockfile
    .lock(folderOf(workspace, name), { realpath: false, stale: STALE_MS, update: 1000, retries, onCompromised() {} })
    .catch((error) => {
      throw error.code === 'ELOCKED' ? new UserError(`The study "${name}" is running elsewhere.`) : error;
    });
  try {
    return await work();
  } finally {
    await release().catch(() => {});
  }
}

export const finishedRuns = (workspace: string, name: string): Promise<string[]> =>
  namesIn(runsFolder(workspace, name), '.zip');

export const writeStudyRun = (
  workspace: string,
  name: string,
  run: string,
  ...content: Parameters<typeof pack>
): Promise<void> => writeAtomically(join(runsFolder(workspace, name), `${run}.zip`), pack(...content));

export async function readStudyRun(workspace: string, name: string, run: string): Promise<Archive> {
  const path = join(runsFolder(workspace, name), `${run}.zip`);
  return unpack(await readFile(path)).catch(() => {
    throw new UserError(`A run of the study "${name}" is damaged. Delete ${path} and resume the study.`);
  });
}
