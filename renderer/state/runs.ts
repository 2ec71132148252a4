// One list of runs, from the queue's jobs, the workspace's checkpoints and its models.
import { modelIdentity } from '../../src/contract/identity';
import type { Job } from '../../src/contract/jobs';
import type { Model } from '../../src/contract/models';
import type { Output } from '../../src/contract/operations';
import { catalogue } from './catalogue.svelte';
import { failureOf, jobs } from './jobs.svelte';
import { library } from './library.svelte';
import type { Origin } from './recipes';

export type TrainingJob = Job<'train' | 'resume' | 'demo'>;
type Unfinished = Output<'listUnfinished'>['runs'][number];

export interface Run {
  name: string;
  state: 'Running' | 'Waiting' | 'Failed' | 'Paused' | 'Interrupted' | 'Cancelled' | 'Stopped' | 'Finished';
  dataset?: string;
  preset?: string;
  /** Its latest job in this launch of the app. */
  job?: TrainingJob;
  /** Set if it can be resumed now. */
  unfinished?: Unfinished;
  model?: Model;
}

const trainingJobs = (): TrainingJob[] => jobs.named('train', 'resume', 'demo');
const isActive = ({ status }: Job): boolean => status !== 'ended';

/** The model that a job saved, which may have been renamed since. */
function modelOf(saved: Model): Model | undefined {
  const twins = library.models.filter((model) => modelIdentity(model) === modelIdentity(saved));
  return twins.find(({ name }) => name === saved.name) ?? twins.at(0);
}

export function nameOf({ answer, input }: TrainingJob): string {
  if (answer?.ok) return modelOf(answer.value)?.name ?? answer.value.name;
  return 'name' in input ? input.name : 'Demo';
}

export const namesInTraining = (): string[] => trainingJobs().filter(isActive).map(nameOf);

/** A running job writes checkpoints too, and the demo and the experiment choose their own names. */
export function isInTraining(name: string): boolean {
  return (
    namesInTraining().includes(name) ||
    (/^demo(-\d+)?$/.test(name) && jobs.named('demo').some(isActive)) ||
    (/-paper-\w+$/.test(name) && jobs.named('paperExperiment').some(isActive))
  );
}

/** Those that have ended, whose failures would otherwise stay on show. */
export async function forgetJobs(name: string): Promise<void> {
  for (const job of trainingJobs()) if (nameOf(job) === name && !isActive(job)) await jobs.dismiss(job.id);
}

/** Before a run has a checkpoint, only what was asked for is known of it. */
export function originOf({ name, model, state }: Run): Origin | undefined {
  const checkpoint = library.unfinished.find((run) => run.name === name);
  if (checkpoint) return { ...checkpoint.origin, preset: checkpoint.preset };
  return state === 'Running' || state === 'Waiting' ? undefined : model;
}

export const resumableRuns = (): Unfinished[] => library.unfinished.filter(({ name }) => !isInTraining(name));

/** A job that is running or paused knows better than its last listed checkpoint. */
export const fractionOf = ({ state, job, unfinished }: Run): number | undefined =>
  (state === 'Running' || state === 'Paused' ? job?.progress?.fraction : null) ?? unfinished?.fraction;

function stateOf({ job, unfinished, model }: Pick<Run, 'job' | 'unfinished' | 'model'>): Run['state'] {
  if (job && isActive(job)) return job.status === 'queued' ? 'Waiting' : 'Running';
  const failure = job && failureOf(job);
  if (failure && failure.kind !== 'cancelled') return 'Failed';
  if (unfinished?.paused || (unfinished && job?.stoppedBy === 'pause')) return 'Paused';
  if (model) return model.stopped ? 'Stopped' : 'Finished';
  return unfinished ? 'Interrupted' : 'Cancelled';
}

/** The queue in its order, then what awaits the user, then past runs, newest first. */
export function allRuns(): Run[] {
  const byName = <Item extends { name: string }>(items: Item[]) => new Map(items.map((item) => [item.name, item]));
  const [models, checkpoints, resumable] = [
    byName(library.models),
    byName(library.unfinished),
    byName(resumableRuns()),
  ];
  // A job that has just ended stands for its model until the library has looked again.
  const isListed = ({ id }: Job): boolean => library.modelList.value?.afterJobs.includes(id) ?? false;
  const known = trainingJobs().filter((job) => !job.answer?.ok || !isListed(job) || modelOf(job.answer.value));
  const latest = new Map(known.map((job) => [nameOf(job), job]));
  const open = [...latest.values()].filter((job) => !job.answer?.ok || !models.has(nameOf(job)));
  const queueFirst = open.sort((a, b) => Number(isActive(b)) - Number(isActive(a)) || a.id - b.id).map(nameOf);

  return [...new Set([...queueFirst, ...resumable.keys(), ...models.keys()])].map((name) => {
    const parts = { job: latest.get(name), unfinished: resumable.get(name), model: models.get(name) };
    if (parts.job?.answer?.ok) parts.model ??= parts.job.answer.value;
    const { job, model } = parts;
    const demo = job?.name === 'demo' && {
      dataset: library.datasets.find(({ sample }) => sample === 'simulated')?.name,
      preset: 'default' as const,
    };
    const recipe = job && 'dataset' in job.input ? job.input : demo || checkpoints.get(name);
    return {
      name,
      state: stateOf(parts),
      dataset: model ? library.datasetNameOf(model) : (parts.unfinished ?? recipe)?.dataset,
      preset:
        model?.preset ??
        recipe?.preset ??
        (recipe && 'settings' in recipe ? catalogue.presetFor(recipe.settings) : undefined),
      ...parts,
    };
  });
}
