import {
  type DatasetLink,
  linkedDataset,
  modelIdentity,
  type Renaming,
  renamingBetween,
} from '../../src/contract/identity';
import type { Output } from '../../src/contract/operations';
import { query } from './calls';
import { loadCatalogue } from './catalogue.svelte';
import { jobs } from './jobs.svelte';
import { Remote } from './remote.svelte';

/** With its messages in words. */
type Model = Output<'listModels'>['models'][number];

let modelsByStamp: Record<string, Model> = {};

/** With the jobs that had ended when it was asked for, whose models it must then have. */
type ModelList = Output<'listModels'> & { afterJobs: number[] };

async function listModels(): Promise<ModelList> {
  const held = modelsByStamp;
  const afterJobs = jobs.all.filter(({ status }) => status === 'ended').map(({ id }) => id);
  const { models, unreadable } = await query('listModelChanges', { known: Object.keys(held) });
  const listed = models.map(({ stamp, json }): [string, Model] => [
    stamp,
    json === null ? held[stamp] : JSON.parse(json),
  ]);
  modelsByStamp = Object.fromEntries(listed);
  return { models: listed.map(([, model]) => model), unreadable, afterJobs };
}

function modelRenaming(before: Model[], after: Model[]): Renaming {
  const renaming = renamingBetween(before, after, modelIdentity);
  // A run that is resumed saves its model over the one that it saved on stopping.
  const isContinued = (name: string): boolean =>
    before.some((model) => model.name === name && model.stopped) && after.some((model) => model.name === name);
  return (name) => renaming(name) ?? (isContinued(name) ? name : null);
}

/** What the workspace holds. */
class Library {
  /** Told what became of each name, before anything is drawn from a new list. */
  onRenaming?: Record<'dataset' | 'model', (renaming: Renaming) => void>;

  readonly datasetList = new Remote<Output<'listDatasets'>>((before, after) =>
    this.onRenaming?.dataset(renamingBetween(before.datasets, after.datasets, ({ importedAt }) => importedAt)),
  );
  readonly modelList = new Remote<ModelList>((before, after) =>
    this.onRenaming?.model(modelRenaming(before.models, after.models)),
  );
  readonly unfinishedList = new Remote<Output<'listUnfinished'>>();
  readonly datasets = $derived(this.datasetList.value?.datasets ?? []);
  readonly models = $derived(this.modelList.value?.models ?? []);
  readonly unfinished = $derived(this.unfinishedList.value?.runs ?? []);

  readonly #holders = $derived(
    Map.groupBy(
      this.datasets.flatMap((dataset) => dataset.hashes.map((hash) => ({ hash, dataset }))),
      ({ hash }) => hash,
    ),
  );

  /** The dataset that holds the bars of a model, a run or a study, though it has been renamed or has grown since. */
  datasetOf({ dataset: link, createdAt }: { dataset: DatasetLink; createdAt?: string }) {
    const holders = this.#holders.get(link.hash)?.map(({ dataset }) => dataset);
    return linkedDataset(holders ?? [], link, createdAt);
  }

  /** Its name of today, or if it is gone, the one that it had. */
  datasetNameOf(made: { dataset: DatasetLink; createdAt?: string }): string {
    return (this.datasetOf(made) ?? made.dataset).name;
  }

  async refresh(): Promise<void> {
    await Promise.all([
      this.datasetList.load(async () => (await Promise.all([query('listDatasets', {}), loadCatalogue()]))[0]),
      this.modelList.load(listModels),
      this.unfinishedList.load(() => query('listUnfinished', {})),
    ]);
  }

  /** Looks again when a job ends, and when the user comes back, perhaps from the command line. */
  follow(): void {
    const refresh = (): void => void this.refresh();
    jobs.onEnd(refresh);
    window.addEventListener('focus', refresh);
    refresh();
  }
}

export const library = new Library();
