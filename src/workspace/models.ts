import { existsSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { UserError } from '../contract/errors';
import type { Model, ModelInfo } from '../contract/models';
import { namesIn, whileLocked, writeAtomically } from './files';
import { encodeModel, type ModelFile, readModelFile } from './model-file';
import { deleteRun, hasRun, runPath } from './runs';

export const MODEL_EXTENSION = '.holdout';

const modelsFolder = (workspace: string): string => join(workspace, 'models');
export const modelPath = (workspace: string, name: string): string =>
  join(modelsFolder(workspace), name + MODEL_EXTENSION);
const hasModel = (workspace: string, name: string): boolean => existsSync(modelPath(workspace, name));

function refuseUnknown(workspace: string, name: string): void {
  if (!hasModel(workspace, name)) throw new UserError(`There is no model called "${name}".`);
}

export function refuseTakenModelName(workspace: string, name: string): void {
  if (hasModel(workspace, name)) {
    throw new UserError(`There is already a model called "${name}". Choose another name, or replace it with --force.`);
  }
}

/** The name itself, or with the first number after it that no model or unfinished run has. */
export function freeModelName(workspace: string, name: string): string {
  let free = name;
  for (let number = 2; hasModel(workspace, free) || hasRun(workspace, free); number++)
    free = `${name.slice(0, 72)}-${number}`;
  return free;
}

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

export const modelNames = (workspace: string): Promise<string[]> => namesIn(modelsFolder(workspace), MODEL_EXTENSION);

/** A resumed run replaces the model that it saved on stopping, and what the user has written on that one stays. */
async function withNotesKept(workspace: string, name: string, model: ModelFile): Promise<ModelFile> {
  const old = await readModel(workspace, name).catch(() => null);
  if (!old?.info.stopped || model.info.notes || model.info.tags) return model;
  return { ...model, info: { ...model.info, notes: old.info.notes, tags: old.info.tags } };
}

/** @param ifTaken a trained model is never refused: it takes a free name instead, so that the work is not lost */
export function saveModel(
  workspace: string,
  wantedName: string,
  model: ModelFile,
  ifTaken: 'refuse' | 'replace' | 'rename',
): Promise<Model> {
  return whileLocked(workspace, async () => {
    if (ifTaken === 'refuse') refuseTakenModelName(workspace, wantedName);
    const name =
      ifTaken === 'rename' && hasModel(workspace, wantedName) ? freeModelName(workspace, wantedName) : wantedName;
    const saved = ifTaken === 'replace' ? await withNotesKept(workspace, name, model) : model;
    await writeAtomically(modelPath(workspace, name), encodeModel(saved));
    return described(workspace, name, saved);
  });
}

/** For a name that is to be nobody else's: a run that had it would later write its model over this one. */
function refuseNameInUse(workspace: string, name: string): void {
  if (hasModel(workspace, name) || hasRun(workspace, name)) {
    throw new UserError(`A model or an unfinished run is called "${name}" already. Choose another name.`);
  }
}

/** @param name by default the first free one that begins with `stem` */
export function addModel(workspace: string, model: ModelFile, stem: string, name?: string): Promise<Model> {
  const bytes = encodeModel(model);
  return whileLocked(workspace, async () => {
    name ??= freeModelName(workspace, stem);
    refuseNameInUse(workspace, name);
    await writeAtomically(modelPath(workspace, name), bytes);
    return described(workspace, name, model);
  });
}

export function renameModel(workspace: string, from: string, to: string): Promise<Model> {
  return whileLocked(workspace, async () => {
    const model = await readModel(workspace, from);
    if (to !== from) refuseNameInUse(workspace, to);
    await rename(modelPath(workspace, from), modelPath(workspace, to));
    if (hasRun(workspace, from)) await rename(runPath(workspace, from), runPath(workspace, to));
    return described(workspace, to, model);
  });
}

export function annotateModel(
  workspace: string,
  name: string,
  change: (info: ModelInfo) => Pick<ModelInfo, 'notes' | 'tags'>,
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

export async function deleteModel(workspace: string, name: string): Promise<void> {
  refuseUnknown(workspace, name);
  await rm(modelPath(workspace, name));
  await deleteRun(workspace, name);
}
