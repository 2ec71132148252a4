import { basename, parse } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { checkModel } from '../agents/registry';
import { UserError } from '../contract/errors';
import { type Model, type ModelInfo, type modelOperations, MOST_TAGS } from '../contract/models';
import { itemName, newName } from '../contract/operation';
import type { Result } from '../contract/operations';
import { inWords } from '../presentation/messages';
import { datasetNameToday } from '../workspace/datasets';
import { whileLocked } from '../workspace/files';
import { sha256 } from '../workspace/hash';
import { MODEL_EXTENSION, type ModelFile, readModelFile } from '../workspace/model-file';
import { indexModels } from '../workspace/model-index';
import {
  addModel,
  annotateModel,
  deleteModel,
  importModel,
  locateModel,
  readModel,
  renameModel,
  restoreModel,
} from '../workspace/models';
import { fitName } from '../contract/names';
import { inSnapshot } from '../workspace/snapshot';
import { emptyTrash, listTrash } from '../workspace/trash';
import type { Handlers } from './handler';
import { comparisonWarnings, differencesOf, olderRatios } from './views/model-comparison';

const readForeignModel = async (file: string): Promise<ModelFile> => checkModel(await readModelFile(file));

/** As much of a file's name as a model's name can hold. */
function nameFrom(file: string): string {
  const words = parse(file).name.match(/[\p{L}\p{M}\p{N}_]+/gu) ?? [];
  const candidates = [parse(file).name.normalize(), words.join('-').normalize().slice(0, 72)];
  return fitName(candidates.find((name) => itemName.safeParse(name).success) ?? 'imported');
}

/** Without its suspect marks, while each jump that caused them is settled as a real move. Its file keeps them. */
async function asSettled<Info extends ModelInfo>(workspace: string, info: Info): Promise<Info> {
  if (!info.suspectJumps) return info;
  const { versionsIfAny } = await import('../simulation/dataset-versions');
  const real = (await versionsIfAny(workspace, info))?.original.realJumps;
  if (!info.suspectJumps.every((time) => real?.includes(time))) return info;
  const ranges = Object.entries(info.metrics).map(([range, one]) => [range, one && { ...one, suspect: undefined }]);
  return { ...info, metrics: Object.fromEntries(ranges) };
}

/** Loaded on first use, since only refitted models need it. */
const carried = () => import('../research/refit/carried-verdict');

async function asToday(workspace: string, info: Model): Promise<Model> {
  return info.refitted ? (await carried()).withCarriedVerdict(workspace, info) : asSettled(workspace, info);
}

const readInfo = async (workspace: string, name: string) => asToday(workspace, (await readModel(workspace, name)).info);

/** The index, as the datasets and the trials now stand. */
async function currentIndex(workspace: string): ReturnType<typeof indexModels> {
  const { entries, unreadable } = await indexModels(workspace);
  const isRefitted = ({ json }: { json: string }): boolean => json.includes('"refitted":');
  const withVerdict = entries.some(isRefitted) && (await carried()).carriedVerdicts(workspace);
  const current = entries.map(async (entry) => {
    if (withVerdict && isRefitted(entry)) {
      // Where the trials cannot be counted it is listed with no verdict, and opening it says why.
      const judged = await withVerdict(JSON.parse(entry.json)).catch((error) =>
        error instanceof UserError ? null : Promise.reject(error),
      );
      const json = judged ? JSON.stringify(judged) : entry.json;
      return { ...entry, json, stamp: `${entry.stamp},${sha256(json)}` };
    }
    if (!entry.json.includes('"suspectJumps":')) return entry;
    const json = JSON.stringify(await asSettled(workspace, JSON.parse(entry.json)));
    return json === entry.json ? entry : { ...entry, json, stamp: `${entry.stamp},settled` };
  });
  return { entries: await Promise.all(current), unreadable };
}

async function listModels(workspace: string): Promise<Result<'listModels'>> {
  const { entries, unreadable } = await currentIndex(workspace);
  return { models: entries.map(({ json }) => JSON.parse(json)), unreadable };
}

export const handlers: Handlers<typeof modelOperations> = {
  async listModels(_input, { workspace }) {
    const { models, unreadable } = await listModels(workspace);
    const named = async (model: Model) => {
      const name = await datasetNameToday(workspace, model.dataset, model.createdAt);
      return { ...model, dataset: { ...model.dataset, name } };
    };
    return { models: await inSnapshot(() => Promise.all(models.map(named))), unreadable };
  },

  async listModelChanges({ known }, { workspace, frontEnd }) {
    const { entries, unreadable } = await currentIndex(workspace);
    const held = new Set(known);
    // `perform` words the messages in an output, but cannot see into JSON.
    const worded = (json: string) =>
      json.includes('"fields":') ? JSON.stringify(inWords(JSON.parse(json), frontEnd)) : json;
    return {
      models: entries.map(({ stamp, json }) => ({ stamp, json: held.has(stamp) ? null : worded(json) })),
      unreadable,
    };
  },

  async showModel({ model }, { workspace }) {
    const [{ versionsIfAny }, { changesSince }, { reportOnStoredModel }] = await Promise.all([
      import('../simulation/dataset-versions'),
      import('../simulation/dataset-changes'),
      import('./input-report'),
    ]);
    const info = await readInfo(workspace, model);
    const versions = await versionsIfAny(workspace, info);
    const notes = info.refitted && (await carried()).carriedNotes(info);
    return {
      ...info,
      ...notes,
      ...(await reportOnStoredModel(workspace, model)),
      datasetNow: versions?.current.name ?? null,
      warnings: [
        ...(notes?.warnings ?? []),
        ...(versions ? changesSince(versions, 'model', info.name) : []),
        ...olderRatios([info]),
      ],
    };
  },

  locateModel: async ({ model }, { workspace }) => locateModel(workspace, model),
  renameModel: async ({ model, name }, { workspace }) => asToday(workspace, await renameModel(workspace, model, name)),

  duplicateModel: async ({ model, name }, { workspace }) =>
    asToday(
      workspace,
      await addModel(workspace, await readModel(workspace, model), { name, stem: model, ending: '-copy' }),
    ),

  editModel: ({ model, notes, tag, untag }, { workspace }) =>
    annotateModel(workspace, model, (info) => {
      const tags = [...new Set([...(info.tags ?? []), ...tag])].filter((kept) => !untag.includes(kept));
      if (tags.length > MOST_TAGS) throw new UserError('too-many-tags', { most: MOST_TAGS });
      return { notes: notes ?? info.notes, tags };
    }),

  async compareModels({ models: names }, { workspace }) {
    const models = await Promise.all(names.map((name) => readInfo(workspace, name)));
    return { models, differences: differencesOf(models), warnings: comparisonWarnings(models) };
  },

  lastPosition: async (input, context) => (await import('./backtests/last-position')).lastPosition(input, context),

  async openModelFile({ file }, { workspace }) {
    const model = await readForeignModel(file);
    const { models } = await listModels(workspace);
    const identity = ({ weightsHash, createdAt, notes, tags = [] }: ModelInfo) => [weightsHash, createdAt, notes, tags];
    // A later export of a refitted model may know of trials that the copy here does not.
    const knowsAsMuch = ({ trials = 1 }: Model): boolean => trials >= (model.info.refitted?.record.trials ?? 1);
    const twins = models.filter(
      (other) => isDeepStrictEqual(identity(other), identity(model.info)) && knowsAsMuch(other),
    );
    const twin = twins.find(({ name }) => name === nameFrom(file)) ?? twins.at(0);
    return { name: (twin ?? (await addModel(workspace, model, { stem: nameFrom(file) }))).name, isNew: !twin };
  },

  async importModel({ file, name, force }, { workspace }) {
    const model = await readForeignModel(file);
    const own = basename(file, MODEL_EXTENSION);
    if (name === undefined && !newName.safeParse(own).success) throw new UserError('unusable-file-name', { name: own });
    return asToday(workspace, await importModel(workspace, name ?? own, model, force));
  },

  deleteModel: async ({ model }, { workspace }) => ({
    deleted: model,
    restorable: await deleteModel(workspace, model),
  }),
  restoreModel: async ({ model, name }, { workspace }) => ({ restored: await restoreModel(workspace, model, name) }),
  emptyTrash: async (_input, { workspace }) => ({ deleted: await whileLocked(workspace, () => emptyTrash(workspace)) }),

  async listTrash(_input, { workspace }) {
    const trash = await listTrash(workspace);
    return { models: trash.map(({ name, deletedAt }) => ({ name, deletedAt: new Date(deletedAt).toISOString() })) };
  },
};
