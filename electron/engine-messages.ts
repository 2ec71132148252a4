import type { Progress } from '../src/contract/events';
import type { Answer } from '../src/contract/failure';
import type { StopReason } from '../src/contract/jobs';
import type { OperationName } from '../src/contract/operations';

export interface Task {
  name: OperationName;
  request: unknown;
  workspace: string;
  threads: number;
}

export type ToEngine = { id: number } & (
  { type: 'perform'; task: Task } | { type: 'stop'; reason: StopReason } | { type: 'proxy'; route: string }
);

/** The engine numbers its questions about the proxy itself, apart from the tasks. */
export type FromEngine = { id: number } & (
  | { type: 'progress'; progress: Progress }
  | { type: 'answer'; answer: Answer<unknown> }
  | { type: 'proxy'; origin: string }
);
