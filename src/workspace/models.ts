import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { UserError } from '../contract/errors';
import type { Model } from '../contract/models';
import { namesIn, openEach, whileLocked, writeAtomically } from './files';
import { encodeModel, type ModelFile, readModelFile } from './model-file';
import { deleteRun, hasRun } from './runs';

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
  name,
  file: modelPath(workspace, name),
  ...info,
});

export async function readModel(workspace: string, name: string): Promise<ModelFile & { info: Model }> {
  refuseUnknown(workspace, name);
  const model = await readModelFile(modelPath(workspace, name));
  return { ...model, info: described(workspace, name, model) };
}

export async function listModels(workspace: string) {
  const names = await namesIn(modelsFolder(workspace), MODEL_EXTENSION);
  const { items, unreadable } = await openEach(names, async (name) => (await readModel(workspace, name)).info);
  return { models: items.sort((a, b) => Date.parse(b.createdAt) - Date.parse(a.createdAt)), unreadable };
}

/** @param ifTaken a trained model is never refused: it takes a free name instead, so that the work is not lost */
export function saveModel(
  workspace: string,
  wantedName: string,
  model: ModelFile,
  ifTaken: 'refuse' | 'replace' | 'rename',
): Promise<Model> {
  const bytes = encodeModel(model);
  return whileLocked(workspace, async () => {
    if (ifTaken === 'refuse') refuseTakenModelName(workspace, wantedName);
    const name =
      ifTaken === 'rename' && hasModel(workspace, wantedName) ? freeModelName(workspace, wantedName) : wantedName;
    await writeAtomically(modelPath(workspace, name), bytes);
    return described(workspace, name, model);
  });
}

export async function deleteModel(workspace: string, name: string): Promise<void> {
  refuseUnknown(workspace, name);
  await rm(modelPath(workspace, name));
  await deleteRun(workspace, name);
}
