// The entry point of a study's threads.
import { serveRuns } from '../run-pool';
import { performRun } from './runs';

serveRuns(performRun);
