// What was trained on a dataset, to be named before or after the dataset changes.
import type { Dependants } from '../contract/datasets';
import type { MadeOn } from '../contract/made-on';
import type { Model } from '../contract/models';
import { hashesOf } from '../workspace/datasets';
import { openEach } from '../workspace/files';
import { indexModels } from '../workspace/model-index';
import { runNames } from '../workspace/runs';
import { readStudy, studyNames } from '../workspace/studies';
import { readCheckpoint } from '../training/checkpoint-file';

type TrainedOn = { name: string; hash: string };
type Origin = { dataset: TrainedOn; madeOn?: MadeOn };

/** @param hash of the one version to ask about; otherwise any version counts */
export async function dependantsOf(workspace: string, name: string, hash?: string): Promise<Dependants> {
  const hashes = hash ? [hash] : await hashesOf(workspace, name);
  const isIt = (dataset: TrainedOn): boolean =>
    hashes.length > 0 ? hashes.includes(dataset.hash) : dataset.name === name;
  const uses = ({ dataset, madeOn }: Origin): boolean => [dataset, ...(madeOn?.joins ?? [])].some(isIt);
  async function among(names: string[], originOf: (name: string) => Promise<Origin>): Promise<string[]> {
    const { items } = await openEach(names, async (one) => (uses(await originOf(one)) ? [one] : []));
    return items.flat().sort();
  }
  const models = (await indexModels(workspace)).entries.map(({ json }): Model => JSON.parse(json));
  return {
    models: models.filter(uses).map((model) => model.name),
    runs: await among(await runNames(workspace), async (run) => (await readCheckpoint(workspace, run)).request),
    studies: await among(await studyNames(workspace), async (one) => (await readStudy(workspace, one)).design),
  };
}
