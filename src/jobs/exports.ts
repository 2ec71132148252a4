import { existsSync } from 'node:fs';
import { UserError } from '../contract/errors';
import type { exportOperations } from '../contract/exports';
import { rawFeatures } from '../features/table';
import { loadMarket } from '../workspace/datasets';
import { writeAtomically } from '../workspace/files';
import { encodeModel } from '../workspace/model-file';
import { readModel } from '../workspace/models';
import { openPairing } from './decisions';
import type { Handlers } from './handler';

const NOT_YET = 'This Holdout writes .holdout files only.';

export const handlers: Handlers<typeof exportOperations> = {
  async exportModel({ model, file, format = 'holdout', force }, { workspace }) {
    if (format !== 'holdout') throw new UserError(NOT_YET);
    if (!force && existsSync(file)) throw new UserError(`${file} exists already. Replace it with --force.`);
    await writeAtomically(file, encodeModel(await readModel(workspace, model)));
    return { file, format, beside: [], description: null };
  },

  exportRefusals: async () => ({ holdout: null, onnx: NOT_YET, tfjs: NOT_YET }),

  async features(input, { workspace }) {
    const { model, dataset } = await openPairing(workspace, input);
    const [market, names] = [await loadMarket(workspace, dataset), model.info.features];
    const features = Array.from(rawFeatures(market, names), (values, index) => ({ name: names[index], values }));
    return { time: market.bars.time, features };
  },
};
