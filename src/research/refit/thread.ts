// The entry point of a refit's threads.
import { serveRuns } from '../run-pool';
import { performRun } from './runs';

serveRuns(performRun);
