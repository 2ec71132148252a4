import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { UserError } from '../contract/errors';
import type { Model, ModelInfo } from '../contract/models';
import { isFull, namesIn, remove, removeIfEmpty, rename, whileLocked, writeAtomically } from './files';
import { encodeModel, MODEL_EXTENSION, type ModelFile, readModelFile } from './model-file';
import { freeName, hasName, nameToStore, pathOn, type Shelf, storedName } from './names';
import { deleteRun, hasRun, runPath, runShelf, whileRunOwned } from './runs';
import { listTrash, putInTrash } from './trash';

const modelShelf = (workspace: string): Shelf => ({
  kind: 'model',
  folder: join(workspace, 'models'),
  extension: MODEL_EXTENSION,
});
/** A run has the name that its model is to have. */
const shelves = (workspace: string): Shelf[] => [modelShelf(workspace), runShelf(workspace)];

export const modelPath = (workspace: string, name: string): string => pathOn(modelShelf(workspace), name);
export const hasModel = (workspace: string, name: string): boolean => existsSync(modelPath(workspace, name));

function refuseUnknown(workspace: string, name: string): void {
  if (!hasModel(workspace, name)) throw new UserError('not-found', { kind: 'model', name });
}

export function refuseTakenModelName(workspace: string, name: string): void {
  if (hasModel(workspace, name)) throw new UserError('name-taken', { kind: 'model', name, replaceable: true });
}

/** The name as a model or a run is to be stored under it. One that is unsafe, or too like another's, is refused. */
export const modelNameToStore = (workspace: string, name: string): string => nameToStore(shelves(workspace), name);

/** The stem and the ending, with the first number after them that no model or unfinished run has. */
export const freeModelName = (workspace: string, stem: string, ending = ''): string =>
  freeName(shelves(workspace), stem, ending);

const described = (workspace: string, name: string, { info }: ModelFile): Model => ({
  ...info,
  name,
  file: modelPath(workspace, name),
});

export async function readModel(workspace: string, name: string): Promise<ModelFile & { info: Model }> {
  refuseUnknown(workspace, name);
  const model = await readModelFile(modelPath(workspace, name));
  return { ...model, info: described(workspace, name, model) };
}

export const modelNames = (workspace: string): Promise<string[]> =>
  namesIn(modelShelf(workspace).folder, MODEL_EXTENSION);

/** A resumed run replaces the model that it saved on stopping, and what the user has written on that one stays. */
async function withNotesKept(workspace: string, name: string, model: ModelFile): Promise<ModelFile> {
  const old = await readModel(workspace, name).catch(() => null);
  if (!old?.info.stopped || model.info.notes || model.info.tags) return model;
  return { ...model, info: { ...model.info, notes: old.info.notes, tags: old.info.tags } };
}

/** A trained model is never refused: it takes a free name instead, so that the work is not lost. */
function nameForTrained(workspace: string, wanted: string, mayReplace: boolean): string {
  try {
    const name = modelNameToStore(workspace, wanted);
    if (mayReplace || !hasModel(workspace, name)) return name;
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
  }
  return freeModelName(workspace, wanted);
}

/** @param ifTaken `replace` keeps the old model in the trash; `continue` is for a run that saved the old one itself */
export function saveModel(
  workspace: string,
  wantedName: string,
  model: ModelFile,
  ifTaken: 'replace' | 'continue' | 'rename',
): Promise<Model> {
  return whileLocked(workspace, async () => {
    const name = nameForTrained(workspace, wantedName, ifTaken !== 'rename');
    const saved = ifTaken === 'rename' ? model : await withNotesKept(workspace, name, model);
    if (ifTaken === 'replace' && hasModel(workspace, name)) {
      await putInTrash(workspace, [modelPath(workspace, name)], 'copy');
    }
    await writeAtomically(modelPath(workspace, name), encodeModel(saved));
    return described(workspace, name, saved);
  });
}

/** For a change to a model that takes its unfinished run along, which must not be under way. */
function whileAtRest<Result>(workspace: string, name: string, work: () => Promise<Result>): Promise<Result> {
  const locked = () => whileLocked(workspace, work);
  return hasRun(workspace, name) ? whileRunOwned(workspace, name, locked) : locked();
}

const filesOf = (workspace: string, name: string): string[] =>
  [modelPath(workspace, name), runPath(workspace, name)].filter((file) => existsSync(file));

/** With `force`, the model that has the name goes to the trash, and so does its run, which would write over this one. */
export async function importModel(workspace: string, wanted: string, model: ModelFile, force: boolean): Promise<Model> {
  const bytes = encodeModel(model);
  return whileAtRest(workspace, wanted, async () => {
    const name = modelNameToStore(workspace, wanted);
    if (!force) refuseTakenModelName(workspace, name);
    if (!force) refuseNameInUse(workspace, name);
    if (hasModel(workspace, name)) await putInTrash(workspace, filesOf(workspace, name), 'copy');
    await writeAtomically(modelPath(workspace, name), bytes);
    await deleteRun(workspace, name);
    return described(workspace, name, model);
  });
}

/** For a name that is to be nobody else's: a run that had it would later write its model over this one. */
function refuseNameInUse(workspace: string, name: string): void {
  if (shelves(workspace).some((shelf) => hasName(shelf, name))) {
    throw new UserError('model-name-in-use', { name });
  }
}

/** @param naming the name to have, or else what to make a free one from */
function unusedName(workspace: string, { name, stem, ending }: Naming): string {
  if (name === undefined) return freeModelName(workspace, stem, ending);
  refuseNameInUse(workspace, name);
  return modelNameToStore(workspace, name);
}
type Naming = { name?: string; stem: string; ending?: string };

export function addModel(workspace: string, model: ModelFile, naming: Naming): Promise<Model> {
  const bytes = encodeModel(model);
  return whileLocked(workspace, async () => {
    const name = unusedName(workspace, naming);
    await writeAtomically(modelPath(workspace, name), bytes);
    return described(workspace, name, model);
  });
}

export function renameModel(workspace: string, name: string, wanted: string): Promise<Model> {
  return whileAtRest(workspace, name, async () => {
    const model = await readModel(workspace, name);
    const from = storedName(modelShelf(workspace), name);
    const to = wanted === from ? from : nameToStore(shelves(workspace), wanted, from);
    if (to === from) return model.info;
    // Its own name in another Unicode form is in use by itself, unless an older Holdout stored both.
    if (to.normalize() !== from.normalize() || storedName(modelShelf(workspace), to) !== from) {
      refuseNameInUse(workspace, to);
    }
    const [[file, newFile], [run, newRun]] = shelves(workspace).map((shelf) => [
      pathOn(shelf, from),
      join(shelf.folder, to + shelf.extension),
    ]);
    await rename(file, newFile);
    if (existsSync(run)) {
      await rename(run, newRun).catch((error) => rename(newFile, file).then(() => Promise.reject(error)));
    }
    return described(workspace, to, model);
  });
}

export function annotateModel(
  workspace: string,
  name: string,
  change: (info: ModelInfo) => Partial<Pick<ModelInfo, 'notes' | 'tags' | 'refitted'>>,
): Promise<Model> {
  return whileLocked(workspace, async () => {
    const { info, ...rest } = await readModel(workspace, name);
    const model = { ...rest, info: { ...info, ...change(info) } };
    await writeAtomically(modelPath(workspace, name), encodeModel(model));
    return model.info;
  });
}

export function locateModel(workspace: string, name: string) {
  refuseUnknown(workspace, name);
  return { file: modelPath(workspace, name), checkpoint: hasRun(workspace, name) ? runPath(workspace, name) : null };
}

/** Moves a model and its unfinished run to the trash. False if the disk had no room for that, and they are gone for good. */
export function deleteModel(workspace: string, name: string): Promise<boolean> {
  return whileAtRest(workspace, name, async () => {
    refuseUnknown(workspace, name);
    try {
      await putInTrash(workspace, filesOf(workspace, name), 'move');
      return true;
    } catch (error) {
      if (!isFull(error)) throw error;
      for (const file of filesOf(workspace, name)) await remove(file);
      return false;
    }
  });
}

/** Brings back the model that last went to the trash under this name, and returns the name that it now has. */
export function restoreModel(workspace: string, deleted: string, wanted?: string): Promise<string> {
  return whileLocked(workspace, async () => {
    const trash = await listTrash(workspace);
    const found = trash.find(({ name }) => name.normalize() === deleted.normalize());
    if (!found) throw new UserError('not-found', { kind: 'model', name: deleted, inTrash: true });
    const name = unusedName(workspace, { name: wanted, stem: found.name });
    const { file, checkpoint, folder } = found;
    await writeAtomically(modelPath(workspace, name), await readFile(file));
    if (checkpoint) await writeAtomically(runPath(workspace, name), await readFile(checkpoint));
    for (const copied of checkpoint ? [file, checkpoint] : [file]) await remove(copied);
    await removeIfEmpty(folder);
    return name;
  });
}
