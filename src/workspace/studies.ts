// A study is a folder: its design and results in one file, and a file for each finished run.
import { existsSync } from 'node:fs';
import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { UserError } from '../contract/errors';
import { isoTime } from '../contract/operation';
import { studyDesign, studyResults } from '../contract/studies';
import { evidence } from '../contract/verdict';
import { type Archive, pack, unpack } from './archive';
import { namesIn, refuseNewerFormat, whileHolding, writeAtomically } from './files';
import { footprint } from './trials';

const FORMAT = 1;
const EXTENSION = '.study';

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

/** The record goes first, so that a kill never leaves a study that lacks some of its runs. */
export async function removeStudy(workspace: string, name: string): Promise<void> {
  await rm(recordPath(workspace, name), { force: true });
  await rm(folderOf(workspace, name), { recursive: true, force: true });
}

/** Keeps other processes from running or deleting the study meanwhile. */
export const whileOwned = <Result>(workspace: string, name: string, work: () => Promise<Result>): Promise<Result> =>
  whileHolding(workspace, { thing: name + EXTENSION, ifHeld: `The study "${name}" is running elsewhere.` }, work);

export const finishedRuns = (workspace: string, name: string): Promise<string[]> =>
  namesIn(runsFolder(workspace, name), '.zip');

export async function writeStudyRun(workspace: string, name: string, run: string, ...content: Parameters<typeof pack>) {
  refuseUnknownStudy(workspace, name);
  await writeAtomically(join(runsFolder(workspace, name), `${run}.zip`), pack(...content));
}

export async function readStudyRun(workspace: string, name: string, run: string): Promise<Archive> {
  const path = join(runsFolder(workspace, name), `${run}.zip`);
  async function refuse(state: string, ifUnfinished: string): Promise<never> {
    const advice = (await readStudy(workspace, name)).judged ? 'Delete the study and run it again' : ifUnfinished;
    throw new UserError(`A run of the study "${name}" is ${state}. ${advice}.`);
  }
  if (!existsSync(path)) return refuse('missing', 'Resume the study');
  return unpack(await readFile(path)).catch(() => refuse('damaged', `Delete ${path} and resume the study`));
}
