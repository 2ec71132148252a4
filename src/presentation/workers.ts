import type { Output } from '../contract/operations';
import { message } from '../contract/messages';
import { counted } from './format';
import { say } from './messages';

/** What a study would have to work with. */
export function describeWorkers({ workers, version }: Output<'listWorkers'>): string {
  const [fitting, refused] = [false, true].map((wanted) => workers.filter(({ isRefused }) => isRefused === wanted));
  const threads = fitting.reduce((sum, worker) => sum + worker.threads, 0);
  const ready =
    fitting.length > 0
      ? `${counted(fitting.length, 'worker')} with ${counted(threads, 'thread')}.`
      : 'No worker is ready. Start one with "holdout worker".';
  return refused.length > 0 ? `${ready} ${say(message('workers-refused', { version, refused }), 'window')}` : ready;
}
