// What was trained on a dataset, to be named before or after the dataset changes.
import type { Dependants } from '../contract/datasets';
import { type DatasetLink, linkedDataset } from '../contract/identity';
import type { MadeOn } from '../contract/made-on';
import type { Model } from '../contract/models';
import { hashesOf, listDatasets } from '../workspace/datasets';
import { openEach } from '../workspace/files';
import { indexModels } from '../workspace/model-index';
import { runNames } from '../workspace/runs';
import { readStudy, studyNames } from '../workspace/studies';
import { readCheckpoint } from '../training/checkpoint-file';

type Origin = { dataset: DatasetLink; madeOn?: MadeOn; createdAt?: string };

/** @param hash of the one version to ask about; otherwise any version counts */
export async function dependantsOf(workspace: string, name: string, hash?: string): Promise<Dependants> {
  const hashes = hash ? [hash] : await hashesOf(workspace, name);
  const { datasets } = await listDatasets(workspace);
  function isIt(link: DatasetLink, madeAt?: string): boolean {
    if (hashes.length === 0) return link.name === name;
    if (!hashes.includes(link.hash)) return false;
    const holders = datasets.filter((one) => one.hashes.includes(link.hash));
    // A record that will not open is not among them, and may be the one.
    return !holders.some((one) => one.name === name) || linkedDataset(holders, link, madeAt)?.name === name;
  }
  const uses = ({ dataset, madeOn, createdAt }: Origin): boolean =>
    [dataset, ...(madeOn?.joins ?? [])].some((link) => isIt(link, createdAt));
  async function among(names: string[], originOf: (name: string) => Promise<Origin>): Promise<string[]> {
    const { items } = await openEach(names, async (one) => (uses(await originOf(one)) ? [one] : []));
    return items.flat().sort();
  }
  const models = (await indexModels(workspace)).entries.map(({ json }): Model => JSON.parse(json));
  return {
    models: models.filter(uses).map((model) => model.name),
    runs: await among(await runNames(workspace), async (run) => (await readCheckpoint(workspace, run)).request),
    studies: await among(await studyNames(workspace), async (one) => {
      const { design, createdAt } = await readStudy(workspace, one);
      return { ...design, createdAt };
    }),
  };
}
