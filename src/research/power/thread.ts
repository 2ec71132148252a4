// The entry point of the threads of a test of power.
import { serveRuns } from '../run-pool';
import { performRepeat } from './planted-run';

serveRuns(performRepeat);
