// The models that a program holds, and their files.
import { basename } from 'node:path';
import { z } from 'zod';
import { checkModel } from '../agents/registry';
import { inWords } from '../presentation/messages';
import { type OpenedStrategy, strategyOn, withJoinsOf } from '../simulation/strategy';
import { refuseExistingFile, writeAtomically } from '../workspace/files';
import { decodeModel, encodeModel, MODEL_EXTENSION, type ModelFile, readModelFile } from '../workspace/model-file';
import type { Held } from './bars';
import { Handles, pathOf, readOptions, worded } from './calls';
import type { Model } from './types';

export const heldModels = new Handles<ModelFile & { info: { name: string } }>('model');

/** @param more what the caller is told beside it */
export function issueModel<More extends object>(file: ModelFile, more: More, name = 'model'): Model & More {
  const { preset, settings, features, weightsHash, steps, seen, curve, diagnoses } = file.info;
  const { ranges, metrics, buyAndHold, accounting } = file.info;
  const results = { ranges, metrics, buyAndHold, accounting };
  const model: Model = {
    ...inWords({ preset, settings, features, weightsHash, steps, seen, ...results, curve, diagnoses }, 'library'),
    toBytes: () => encodeModel(file),
    save: worded(async (given, options) => {
      const [path, { force }] = [pathOf(given), readOptions({ force: z.boolean().default(false) }, options)];
      refuseExistingFile(path, force);
      await writeAtomically(path, encodeModel(file));
    }),
  };
  return heldModels.issue({ ...more, ...model }, { ...file, info: { ...file.info, name } });
}

export const loadModel = worded(async (given: string | URL | Uint8Array): Promise<Model> => {
  if (given instanceof Uint8Array)
    return issueModel(checkModel(await decodeModel(Uint8Array.from(given), 'model')), {});
  const path = pathOf(given);
  return issueModel(checkModel(await readModelFile(path)), {}, basename(path, MODEL_EXTENSION));
});

/** A model set up to trade these bars, as `backtest DATASET --model` sets it up. */
export async function strategyFor(
  { dataset, store }: Held,
  handle: unknown,
  settings: Record<string, unknown>,
): Promise<OpenedStrategy> {
  const model = heldModels.open(handle);
  const current = await withJoinsOf(store, dataset, model.info);
  return strategyOn({ ...model, info: { ...model.info, file: '' } }, current, [dataset], settings);
}
