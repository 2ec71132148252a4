import type { Job } from '../../../src/contract/jobs';
import { jobs } from '../../state/jobs.svelte';
import { library } from '../../state/library.svelte';

export type Run = Job<'train' | 'resume' | 'demo'>;

/** Oldest first. */
export const allRuns = (): Run[] => jobs.named('train', 'resume', 'demo');

export function nameOf({ answer, input }: Run): string {
  if (answer?.ok) return answer.value.name;
  return 'name' in input ? input.name : 'Demo';
}

export function datasetOf(run: Run): string | undefined {
  if (run.answer?.ok) return run.answer.value.dataset.name;
  if (run.name === 'demo') return library.datasets.find(({ sample }) => sample === 'simulated')?.name;
  return 'dataset' in run.input
    ? run.input.dataset
    : library.unfinished.find(({ name }) => name === nameOf(run))?.dataset;
}

export const namesInTraining = (): string[] =>
  allRuns()
    .filter(({ status }) => status !== 'ended')
    .map(nameOf);
