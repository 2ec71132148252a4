// A dataset is a JSON record under its name, which points at its bars and at those of its earlier versions.
import { existsSync } from 'node:fs';
import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { type Dataset, dataset as datasetSchema } from '../contract/datasets';
import { Cancelled, hasCode, UserError } from '../contract/errors';
import { type DatasetLink, linkedDataset } from '../contract/identity';
import { formatTime } from '../contract/time';
import { barAt, type WrittenBars } from '../market/bars';
import { lowestUnderZero } from '../market/below-zero';
import { type Draft, draftBars, removeBars } from './bar-files';
import {
  formatOf,
  formatRecord,
  hashesIn,
  type History,
  isForeign,
  parseRecord,
  RECORD_FORMAT,
  type Salvage,
  salvageRecord,
  versionHashesIn,
} from './dataset-record';
import { namesIn, openEach, refuseNewerFormat, rename, whileLocked, writeAtomically } from './files';
import { removeFunding } from './funding';
import { sha256 } from './hash';
import { nameToStore, pathOn, type Shelf, storedName } from './names';
import { withScratch } from './scratch';
import { readOnce } from './snapshot';
import { type InMemory, isInMemory, type Store } from './store';

export const datasetShelf = (workspace: string): Shelf => ({
  kind: 'dataset',
  folder: join(workspace, 'datasets'),
  extension: '.json',
});
const recordPath = (workspace: string, name: string): string => pathOn(datasetShelf(workspace), name);

const now = (): string => formatTime(Date.now() * 1000);
/** As it would be stored, where a field that is undefined is absent. */
const asStored = <Value>(value: Value): Value => JSON.parse(JSON.stringify(value));
const isStoredAlike = (a: object, b: object): boolean => isDeepStrictEqual(asStored(a), asStored(b));

/** Null where there is no record, though there may be a file of the user's own. */
async function recordText(workspace: string, name: string): Promise<string | null> {
  const text = await readFile(recordPath(workspace, name), 'utf8').catch((error) => {
    if (['ENOENT', 'ENOTDIR', 'EISDIR', 'ENAMETOOLONG'].includes(error.code)) return null;
    throw error;
  });
  return text === null || isForeign(text) ? null : text;
}

async function knownRecordText(workspace: string, name: string): Promise<string> {
  const text = await recordText(workspace, name);
  if (text === null) throw new UserError('not-found', { kind: 'dataset', name });
  return text;
}

/** Null if it is damaged. */
function openRecord(workspace: string, name: string, text: string, onlyNewest = false): History | null {
  refuseNewerFormat({ kind: 'dataset', name }, formatOf(text), RECORD_FORMAT);
  try {
    return parseRecord(storedName(datasetShelf(workspace), name), text, onlyNewest);
  } catch {
    return null;
  }
}

function soundRecord(workspace: string, name: string, text: string, onlyNewest = false): History {
  const history = openRecord(workspace, name, text, onlyNewest);
  if (history) return history;
  const path = recordPath(workspace, name);
  throw new UserError('damaged', { kind: 'dataset', name, path });
}

export const readHistory = async (workspace: string, name: string): Promise<History> =>
  soundRecord(workspace, name, await knownRecordText(workspace, name));

const allOf = ({ versions, undone }: History): Dataset[] => [...versions, ...undone];

/** Every version of a dataset: newest first, and then those that were undone. */
export const readVersions = async (workspace: string, name: string): Promise<Dataset[]> =>
  allOf(await readHistory(workspace, name));

export async function readDataset(workspace: Store, name: string): Promise<Dataset> {
  if (isInMemory(workspace)) return workspace.datasets.get(name) as Dataset;
  const read = async () => soundRecord(workspace, name, await knownRecordText(workspace, name), true).versions[0];
  return readOnce(`dataset ${name}`, read);
}

/** The hashes of every version, as far as the record shows them even if it will not open. */
export const hashesOf = async (workspace: string, name: string): Promise<string[]> =>
  versionHashesIn((await recordText(workspace, name)) ?? '');

const writeHistory = (workspace: string, history: History): Promise<void> =>
  writeAtomically(recordPath(workspace, history.versions[0].name), formatRecord(history));

async function recordNames(workspace: string): Promise<string[]> {
  const { folder, extension } = datasetShelf(workspace);
  return (await namesIn(folder, extension)).sort((a, b) => a.localeCompare(b));
}

async function readAll<Item>(workspace: string, interpret: (name: string, text: string) => Item) {
  const { items, unreadable } = await openEach(await recordNames(workspace), async (name) => {
    const text = await recordText(workspace, name);
    return text === null ? [] : [interpret(name, text)];
  });
  return { items: items.flatMap((found) => found), unreadable };
}

/** Each dataset's versions, newest first. */
export const allVersions = (workspace: Store): Promise<Dataset[][]> =>
  isInMemory(workspace)
    ? Promise.resolve(Array.from(workspace.datasets.values(), (dataset) => [dataset]))
    : readOnce(
        'all versions',
        async () => (await readAll(workspace, (name, text) => allOf(soundRecord(workspace, name, text)))).items,
      );

export async function listDatasets(workspace: string) {
  const { items, unreadable } = await readAll(workspace, (name, text) => ({
    ...soundRecord(workspace, name, text, true).versions[0],
    hashes: [...new Set(versionHashesIn(text))],
  }));
  return { datasets: items, unreadable };
}

/**
 * The version that a model trained on, though the dataset was since renamed, extended or replaced.
 * @param madeAt when the model was made
 */
export async function datasetForModel(workspace: Store, trainedOn: DatasetLink, madeAt?: string): Promise<Dataset> {
  const holders = (await allVersions(workspace)).flat().filter(({ hash }) => hash === trainedOn.hash);
  const version = linkedDataset(holders, trainedOn, madeAt);
  if (!version) throw new UserError('training-bars-missing', { name: trainedOn.name });
  return version;
}

/** If the dataset is gone, the name that it had. */
export const datasetNameToday = (workspace: string, link: DatasetLink, madeAt?: string): Promise<string> =>
  datasetForModel(workspace, link, madeAt).then(
    ({ name }) => name,
    (error) => (hasCode(error, 'training-bars-missing') ? link.name : Promise.reject(error)),
  );

/** What holds the name that an import is to take. */
export interface Occupant extends Salvage {
  /** The record's text, if it is damaged. */
  damaged?: string;
}

function refuseForeignFile(workspace: string, name: string): void {
  const path = recordPath(workspace, name);
  if (existsSync(path)) throw new UserError('not-a-dataset-file', { path });
}

/** Refuses a name that may not be written to, and otherwise returns what would be replaced. */
export async function claimName(workspace: string, name: string, force = false): Promise<Occupant | null> {
  nameToStore([datasetShelf(workspace)], name);
  const text = await recordText(workspace, name);
  if (text === null) {
    refuseForeignFile(workspace, name);
    return null;
  }
  if (!force) throw new UserError('name-taken', { kind: 'dataset', name, replaceable: true });
  const history = openRecord(workspace, name, text);
  return history ? { ...history, newest: history.versions[0] } : { ...salvageRecord(name, text), damaged: text };
}

/** Where a record that would not open is kept when its name is taken from it. */
export const damagedCopyPath = (workspace: string, name: string, text: string): string =>
  join(datasetShelf(workspace).folder, `${name}.${sha256(text).slice(0, 4)}.damaged`);

/** A version that takes the place of one with the same bars must remember that one's instrument and adjustments, for the results made on it. */
function succeeding(before: Dataset | undefined, next: Dataset): Dataset {
  if (!before) return next;
  const { instrument, adjustments, earlierTerms } = before;
  if (isStoredAlike([instrument, adjustments], [next.instrument, next.adjustments])) return { ...next, earlierTerms };
  return { ...next, earlierTerms: [...(earlierTerms ?? []), { until: now(), instrument, adjustments }] };
}

const withBarsOf = ({ hash }: Dataset, history: History): Dataset | undefined =>
  allOf(history).find((version) => version.hash === hash);

/** A source is asked once a bar for weeks. After each round of this many updates, those of the round before may go. */
const UPDATES_A_ROUND = 8;
export const endsRound = ({ updates }: Pick<Dataset, 'updates'>): boolean =>
  updates !== undefined && updates % UPDATES_A_ROUND === 0;

export type NewDataset = Pick<Dataset, 'name' | 'interval' | 'instrument' | 'source'> & Partial<Dataset>;

export interface SaveOptions {
  force?: boolean;
  /** The version that these bars extend or replace, as it was read. Rows that its bars have are not stored again. */
  over?: { dataset: Dataset; bars?: WrittenBars };
  signal?: AbortSignal;
}

/** Bars that are written to a scratch folder, and what a record says of them. */
export async function draftDataset(
  workspace: Store,
  scratch: string,
  bars: WrittenBars,
  details: NewDataset,
  over?: SaveOptions['over'],
): Promise<DatasetDraft> {
  const described = {
    ...details,
    first: barAt(bars, 0),
    last: barAt(bars, bars.time.length - 1),
    columns: [...bars.columns.keys()],
    hasAdjustedClose: Boolean(bars.adjustedClose),
    lowest: lowestUnderZero(bars),
  };
  const base = over?.bars && { hash: over.dataset.hash, bars: over.bars, endsChain: endsRound(details) };
  const { hash, place } = await draftBars(workspace, scratch, { ...described, bars }, base);
  const unsaid = { simulated: false, notes: [], adjustments: [] };
  return { dataset: { ...unsaid, ...described, hash, bars: bars.time.length, createdAt: now() }, place };
}

export interface DatasetDraft extends Pick<Draft, 'place'> {
  dataset: Dataset;
}

/** It is as it would be read back from a record, so that its keys and hashes are those that a workspace gives. */
function hold({ datasets }: InMemory, made: Dataset): Dataset {
  const dataset = asStored(datasetSchema.parse(made));
  datasets.set(dataset.name, dataset);
  return dataset;
}

/** Makes a draft the newest version under its name. What had the name stays as an earlier one, so that its results still open. */
export function commitDataset(
  workspace: Store,
  draft: DatasetDraft,
  { force, over, signal }: SaveOptions = {},
): Promise<Dataset> {
  if (isInMemory(workspace)) return draft.place().then(() => hold(workspace, draft.dataset));
  return whileLocked(workspace, async () => {
    if (signal?.aborted) throw new Cancelled();
    const name = nameToStore([datasetShelf(workspace)], draft.dataset.name);
    const occupant = await claimName(workspace, name, force || Boolean(over));
    const history = occupant ?? { versions: [], undone: [] };
    if (over && !isStoredAlike(history.versions[0] ?? {}, over.dataset))
      throw new UserError('dataset-changed-meanwhile', { name });
    const made = datasetSchema.parse({ ...draft.dataset, name, createdAt: now() });
    const dataset = succeeding(withBarsOf(made, history), made);
    if (occupant?.damaged) await writeAtomically(damagedCopyPath(workspace, name, occupant.damaged), occupant.damaged);
    await draft.place();
    await writeHistory(workspace, { versions: [dataset, ...history.versions], undone: history.undone });
    return asStored({ ...dataset, importedAt: (history.versions.at(-1) ?? dataset).createdAt });
  });
}

/** Stores bars under a name. */
export function saveDataset(
  workspace: Store,
  bars: WrittenBars,
  details: NewDataset,
  options: SaveOptions = {},
): Promise<Dataset> {
  return withScratch(workspace, async (scratch) =>
    commitDataset(workspace, await draftDataset(workspace, scratch, bars, details, options.over), options),
  );
}

/** What can change without the bars. */
export type DatasetEdits = Pick<Dataset, 'instrument' | 'adjustments' | 'realJumps' | 'simulated'>;

/** Edits the newest version; its bars stay as they are. */
export function updateDataset(
  workspace: Store,
  name: string,
  change: (dataset: Dataset) => DatasetEdits,
): Promise<Dataset> {
  if (isInMemory(workspace))
    return readDataset(workspace, name).then((was) => hold(workspace, { ...was, ...change(was) }));
  return whileLocked(workspace, async () => {
    const { versions, undone } = await readHistory(workspace, name);
    const [newest, ...earlier] = versions;
    const changed = succeeding(newest, { ...newest, ...change(newest) });
    // The versions that it was appended to are the same market, and their results are judged by this mark too.
    const appends = versions.findIndex(({ appended }) => !appended);
    const marked = earlier.map((one, index) => (index < appends ? { ...one, simulated: changed.simulated } : one));
    if (!isStoredAlike(changed, newest)) await writeHistory(workspace, { versions: [changed, ...marked], undone });
    return asStored(changed);
  });
}

/**
 * Makes the version before the newest the newest again.
 * @param carried gives those edits of the undone version that are to outlive it
 */
export function undoVersion(
  workspace: string,
  name: string,
  carried: (undone: Dataset, restored: Dataset) => Partial<DatasetEdits>,
): Promise<{ undone: Dataset; restored: Dataset }> {
  return whileLocked(workspace, async () => {
    const history = await readHistory(workspace, name);
    const [undone, previous, ...earlier] = history.versions;
    if (!previous) throw new UserError('nothing-to-undo', { name });
    const restored = succeeding(withBarsOf(previous, history), { ...previous, ...carried(undone, previous) });
    await writeHistory(workspace, { versions: [restored, ...earlier], undone: [undone, ...history.undone] });
    return { undone, restored: asStored(restored) };
  });
}

export function renameDataset(workspace: string, name: string, wanted: string): Promise<Dataset> {
  return whileLocked(workspace, async () => {
    const dataset = await readDataset(workspace, name);
    const shelf = datasetShelf(workspace);
    const newName = nameToStore([shelf], wanted, dataset.name);
    // By the list, since a disk that ignores case would find the dataset itself under its new name.
    if ((await recordNames(workspace)).includes(newName)) {
      if ((await recordText(workspace, newName)) === null) refuseForeignFile(workspace, newName);
      throw new UserError('name-taken', { kind: 'dataset', name: newName });
    }
    await rename(recordPath(workspace, name), join(shelf.folder, newName + shelf.extension));
    return { ...dataset, name: newName };
  });
}

/** Removes a dataset with its earlier versions, and those of their bars that no other dataset needs. */
export function deleteDataset(workspace: string, name: string): Promise<void> {
  return whileLocked(workspace, async () => {
    const text = await knownRecordText(workspace, name);
    const path = recordPath(workspace, name);
    // Rubble that shows no sign of having been a record may be the user's.
    if (text.trim() && !text.includes('"format"')) await rename(path, damagedCopyPath(workspace, name, text));
    else await rm(path);
    await removeUnneeded(workspace, text);
  });
}

/**
 * Removes the files that a record named, as far as no record names them now.
 * @param spared the ids of funding rates that are needed all the same
 */
async function removeUnneeded(workspace: string, text: string, spared: string[] = []): Promise<void> {
  const { items, unreadable } = await openEach(await recordNames(workspace), (other) => recordText(workspace, other));
  const others = items.filter((other) => other !== null);
  // A record that cannot be read at all, or is a newer Holdout's, may need any of the files.
  if (unreadable.length > 0 || others.some((other) => formatOf(other) > RECORD_FORMAT)) return;
  await removeBars(workspace, hashesIn(text), others.flatMap(hashesIn));
  await removeFunding(workspace, text, [...others, ...spared]);
}

/**
 * Drops the versions that updates made, but for the latest and those that something was made on.
 * @param inUse gives the hashes of bars and of funding rates that stored items name
 */
export function thinUpdates(workspace: string, name: string, inUse: () => Promise<Set<string>>): Promise<void> {
  return whileLocked(workspace, async () => {
    const text = await knownRecordText(workspace, name);
    const { versions, undone } = soundRecord(workspace, name, text);
    const used = await inUse();
    const kept = versions.filter(({ updates, hash }, age) => !updates || age < UPDATES_A_ROUND || used.has(hash));
    if (kept.length === versions.length) return;
    await writeHistory(workspace, { versions: kept, undone });
    await removeUnneeded(workspace, text, [...used]);
  });
}
