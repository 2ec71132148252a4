import type { Diagnosis, Progress, TrainingPoint } from './events';
import type { Answer } from './failure';
import type { Renaming } from './identity';
import { type Input, type OperationName, operations, type Output } from './operations';

export type StopReason = 'stop' | 'pause';

/** All that is known of a job. The queue owns it; a window holds a copy. */
export interface Job<Name extends OperationName = OperationName> {
  id: number;
  name: Name;
  input: Input<Name>;
  status: 'queued' | 'running' | 'stopping' | 'ended';
  /** Set once it has been asked to end early. */
  stoppedBy?: StopReason;
  progress: Pick<Progress, 'stage' | 'fraction' | 'secondsLeft'> | null;
  backend?: string;
  curve: TrainingPoint[];
  diagnoses: Diagnosis[];
  /** Null until it has ended. */
  answer: Answer<Output<Name>> | null;
}

export const isLong = ({ name }: Pick<Job, 'name'>): boolean => operations[name].long === true;

export type NamedKind = 'dataset' | 'model';

/** A run has its model's name. */
function fieldsNaming(kind: NamedKind, { name, input }: Job): string[] {
  if (kind === 'dataset') return ['dataset'];
  if (name === 'resume') return ['name'];
  return name === 'refit' && (input as Input<'refit'>).kind === 'model' ? ['source'] : ['model', 'fromModel'];
}

/** A job's input with the names of today; null if it has them already. */
export function renamedInput(job: Job, kind: NamedKind, renamed: Renaming): Job['input'] | null {
  const changed = fieldsNaming(kind, job).flatMap((key) => {
    const name: unknown = Reflect.get(job.input, key);
    const now = typeof name === 'string' && renamed(name);
    return now && now !== name ? [[key, now]] : [];
  });
  return changed.length > 0 ? { ...job.input, ...Object.fromEntries(changed) } : null;
}

export const ENDED_JOBS_KEPT = 30;

/** What the queue, and each copy of it, drops when a job ends. @param jobs oldest first */
export const jobsToForget = (jobs: Job[], justEnded: Job): Job[] =>
  jobs.filter(({ id, status }) => status === 'ended' && id !== justEnded.id).slice(0, -ENDED_JOBS_KEPT);
