// Where a study's runs are done. Each executor only calls `performRun` somewhere, and the study stores what comes back.
import { performSideBySide, type PoolOptions, type RunKind } from '../run-pool';
import { performRun, type RunId, type RunInput, type RunOutcome, type StudyInput } from './runs';

/** Gives each run's outcome to `onFinished` once. It returns when all are done or it is stopped, and throws the first failure. */
export type Executor = (input: StudyInput, runs: RunId[], options: PoolOptions<RunId, RunOutcome>) => Promise<void>;

export const STUDY_RUN: RunKind<RunInput, RunId, RunOutcome> = { thread: 'study-thread', perform: performRun };

export const onThreads: Executor = (input, runs, options) => performSideBySide(STUDY_RUN, input, runs, options);
