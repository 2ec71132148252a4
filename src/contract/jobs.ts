import type { Diagnosis, Progress, TrainingPoint } from './events';
import type { Answer } from './failure';
import type { Input, OperationName, Output } from './operations';

/** All that is known of a job. The queue owns it; a window holds a copy. */
export interface Job<Name extends OperationName = OperationName> {
  id: number;
  name: Name;
  input: Input<Name>;
  status: 'queued' | 'running' | 'stopping' | 'ended';
  progress: Pick<Progress, 'stage' | 'fraction' | 'secondsLeft'> | null;
  backend?: string;
  curve: TrainingPoint[];
  diagnoses: Diagnosis[];
  /** Null until it has ended. */
  answer: Answer<Output<Name>> | null;
}
