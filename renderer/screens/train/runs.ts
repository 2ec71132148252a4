import { SAMPLE_NAMES } from '../../../src/contract/datasets';
import type { Job } from '../../../src/contract/jobs';

type Run = Job<'train' | 'demo'>;

const isTraining = (run: Run): run is Job<'train'> => run.name === 'train';

export function nameOf(run: Run): string {
  if (run.answer?.ok) return run.answer.value.name;
  return isTraining(run) ? run.input.name : 'Demo';
}

export const datasetOf = (run: Run): string => (isTraining(run) ? run.input.dataset : SAMPLE_NAMES.simulated);
