import { performSideBySide, type PoolOptions } from '../run-pool';
import { performRun, type RunId, type StudyInput } from './runs';

/** Does these runs of a study, and stores each. */
export const performRuns = (input: StudyInput, runs: RunId[], options: PoolOptions<RunId, void>): Promise<void> =>
  performSideBySide({ thread: 'study-thread', perform: performRun }, input, runs, options);
