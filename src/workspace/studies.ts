// A study is a folder: its design and results in one file, its plans in another, and a file for each finished run.
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { UserError } from '../contract/errors';
import { footprint } from '../contract/footprint';
import { text } from '../contract/messages';
import { foldName } from '../contract/names';
import { isoTime } from '../contract/operation';
import { studyDesign, studyResults } from '../contract/studies';
import { criteria, DEFAULT_CRITERIA, evidence, judgement } from '../contract/verdict';
import { type Archive, pack, unpack } from './archive';
import {
  clearDrafts,
  namesIn,
  refuseNewerFormat,
  remove,
  removeIfEmpty,
  stampOf,
  whileHolding,
  writeAtomically,
} from './files';
import { pathOn, type Shelf } from './names';

const FORMAT = 2;
const EXTENSION = '.study';

const stored = z.object({
  createdAt: isoTime,
  design: studyDesign,
  /** Format 1 kept neither this nor the plans. */
  trialKey: z.string().optional(),
  warnings: z.array(text),
  /** How its search and its folds were asked for, which the design does not tell. Only a form is filled from it. */
  asked: z.object({ vary: z.array(z.string()), layout: z.record(z.string(), z.unknown()) }).optional(),
  /** The identity of the model that it saved. */
  savedModel: z.string().optional(),
  /** The formulas to show as rivals. */
  against: z.array(z.string()).optional(),
  /** The basis of the audit when its rivals were run. */
  rivalsBasis: z.string().optional(),
  results: studyResults,
  criteria: criteria.default(DEFAULT_CRITERIA),
  /** Set once it is finished. Format 1 kept neither the first verdict nor the basis of the audit. */
  judged: z
    .object({
      evidence,
      footprint,
      first: judgement.pick({ verdict: true, trials: true, minSharpe: true }).optional(),
      basis: z.string().optional(),
    })
    .nullable(),
});
export type StoredStudy = z.infer<typeof stored>;

export const studyShelf = (workspace: string): Shelf => ({
  kind: 'study',
  folder: join(workspace, 'studies'),
  extension: EXTENSION,
});
const folderOf = (workspace: string, name: string): string => pathOn(studyShelf(workspace), name);
const recordPath = (workspace: string, name: string): string => join(folderOf(workspace, name), 'study.json');
const plansPath = (workspace: string, name: string): string => join(folderOf(workspace, name), 'plans.zip');
const runsFolder = (workspace: string, name: string): string => join(folderOf(workspace, name), 'runs');

export const hasStudy = (workspace: string, name: string): boolean => existsSync(recordPath(workspace, name));

export async function studyNames(workspace: string): Promise<string[]> {
  return (await namesIn(studyShelf(workspace).folder, EXTENSION)).filter((name) => hasStudy(workspace, name));
}

export function refuseUnknownStudy(workspace: string, name: string): void {
  if (!hasStudy(workspace, name)) throw new UserError('not-found', { kind: 'study', name });
}

export async function readStudy(workspace: string, name: string): Promise<StoredStudy> {
  refuseUnknownStudy(workspace, name);
  const json = await readFile(recordPath(workspace, name), 'utf8');
  try {
    refuseNewerFormat({ kind: 'study', name }, JSON.parse(json).format, FORMAT);
    return stored.parse(JSON.parse(json));
  } catch (error) {
    throw error instanceof UserError ? error : new UserError('damaged', { kind: 'study', name });
  }
}

const listed = new Map<string, { stamp: string; study: StoredStudy }>();
export const NO_EQUITY = { time: [], vote: [], buyAndHold: [], lowestSeed: [], medianSeed: [], highestSeed: [] };

/** Without its equity curves, for a table. The record is read again only when its file has changed. */
export async function readStudyInBrief(workspace: string, name: string): Promise<StoredStudy> {
  const file = recordPath(workspace, name);
  const [stamp, known] = [stampOf(file), listed.get(file)];
  if (known?.stamp === stamp) return known.study;
  const whole = await readStudy(workspace, name);
  const study = { ...whole, results: { ...whole.results, equity: NO_EQUITY } };
  listed.set(file, { stamp, study });
  return study;
}

export const writeStudy = (workspace: string, name: string, study: StoredStudy): Promise<void> =>
  writeAtomically(recordPath(workspace, name), JSON.stringify({ format: FORMAT, ...study }));

/** The record goes first, so that a kill never leaves a study that lacks some of its runs. The user's own files stay. */
export async function removeStudy(workspace: string, name: string): Promise<void> {
  const runs = runsFolder(workspace, name);
  await remove(recordPath(workspace, name));
  await remove(plansPath(workspace, name));
  for (const run of await finishedRuns(workspace, name)) await remove(join(runs, `${run}.zip`));
  for (const folder of [runs, folderOf(workspace, name)]) {
    await clearDrafts(folder);
    await removeIfEmpty(folder);
  }
}

/** Replaces any study of that name. The record goes last, so that a kill never leaves a study without its plans. */
export async function createStudy(workspace: string, name: string, study: StoredStudy, plans: unknown): Promise<void> {
  await removeStudy(workspace, name);
  await writeAtomically(plansPath(workspace, name), pack(plans, {}));
  await writeStudy(workspace, name, study);
}

export async function readPlans(workspace: string, name: string): Promise<unknown> {
  const archive = readFile(plansPath(workspace, name)).then((bytes) => unpack(bytes));
  return (await archive.catch(() => Promise.reject(new UserError('damaged', { kind: 'study', name })))).manifest;
}

/** Keeps other processes from running or deleting the study meanwhile. */
export function whileOwned<Result>(workspace: string, name: string, work: (lost: AbortSignal) => Promise<Result>) {
  return whileHolding(workspace, { kind: 'study', name }, foldName(name) + EXTENSION, work);
}

export const finishedRuns = async (workspace: string, name: string): Promise<string[]> =>
  (await namesIn(runsFolder(workspace, name), '.zip')).filter((run) => /^\d+-\d+-\d+$/.test(run));

export async function writeStudyRun(workspace: string, name: string, run: string, ...content: Parameters<typeof pack>) {
  refuseUnknownStudy(workspace, name);
  await writeAtomically(join(runsFolder(workspace, name), `${run}.zip`), pack(...content));
}

export async function readStudyRun(workspace: string, name: string, run: string): Promise<Archive> {
  const path = join(runsFolder(workspace, name), `${run}.zip`);
  async function refuse(isMissing: boolean): Promise<never> {
    const isFinished = (await readStudy(workspace, name)).judged !== null;
    throw new UserError('study-run-lost', { name, path, isMissing, isFinished });
  }
  return existsSync(path) ? unpack(await readFile(path)).catch(() => refuse(false)) : refuse(true);
}
