import { basename } from 'node:path';
import { checkMember } from '../agents/members';
import { UserError } from '../contract/errors';
import type { modelOperations } from '../contract/models';
import { itemName } from '../contract/operation';
import { checkSettings } from '../contract/settings';
import { readModelFile } from '../workspace/model-file';
import { deleteModel, listModels, MODEL_EXTENSION, saveModel } from '../workspace/models';
import { deleteRun } from '../workspace/runs';
import type { Handlers } from './handler';

export const handlers: Handlers<typeof modelOperations> = {
  listModels: (_input, { workspace }) => listModels(workspace),

  async importModel({ file, name = basename(file, MODEL_EXTENSION), force }, { workspace }) {
    const model = await readModelFile(file);
    model.members.forEach(checkMember);
    checkSettings(model.info.settings);
    if (!itemName.safeParse(name).success)
      throw new UserError(`"${name}" will not do as a model's name. Give one with --name.`);
    const saved = await saveModel(workspace, name, model, force ? 'replace' : 'refuse');
    // Resuming the run of the model just replaced would write over this one.
    if (force) await deleteRun(workspace, name);
    return saved;
  },

  async deleteModel({ model }, { workspace }) {
    await deleteModel(workspace, model);
    return { deleted: model };
  },
};
