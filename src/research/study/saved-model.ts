// The model that a study saved. Since then it may have been renamed, and its name given to another.
import { modelIdentity } from '../../contract/identity';
import type { Model } from '../../contract/models';
import { openEach } from '../../workspace/files';
import { indexModels } from '../../workspace/model-index';
import { readModel } from '../../workspace/models';
import { readOnce } from '../../workspace/snapshot';
import type { StoredStudy } from '../../workspace/studies';

/** A study that did not keep its model's identity knows it by its bars, its last fold and its age. */
function isSavedBy({ savedModel, design, createdAt }: StoredStudy, model: Model): boolean {
  if (savedModel) return modelIdentity(model) === savedModel;
  const [own, last] = [model.ranges.test, design.folds[design.folds.length - 1].test];
  const isOnLastFold = model.dataset.hash === design.dataset.hash && own?.start === last.start && own.end === last.end;
  return isOnLastFold && Date.parse(model.createdAt) >= Date.parse(createdAt);
}

/** Null if the study has saved none yet, or it is gone. */
export async function savedModelName(workspace: string, name: string, study: StoredStudy): Promise<string | null> {
  const savedAs = study.results.model;
  if (savedAs === null) return null;
  const { items: namesakes } = await openEach([savedAs], (one) => readModel(workspace, one));
  if (namesakes.some(({ info }) => isSavedBy(study, info))) return savedAs;
  const models = await readOnce('models', async () =>
    (await indexModels(workspace)).entries.map(({ json }): Model => JSON.parse(json)),
  );
  // Other studies may have that last fold too, so without an identity the model's notes must name this one.
  const isIt = (model: Model) => isSavedBy(study, model) && (study.savedModel || model.notes.includes(`"${name}"`));
  return models.findLast(isIt)?.name ?? null;
}
