// Follows a forward test until it is stopped: it sleeps until a file changes or a bar is due.
import { statSync, watch } from 'node:fs';
import { hasCode } from '../../contract/errors';
import { MINUTE, SECOND } from '../../contract/time';
import { datasetShelf } from '../../workspace/datasets';
import { pathOn } from '../../workspace/names';
import type { Following } from './following';
import { now } from './status';

/** Timers stand still while a machine sleeps, and network drives report no changes. So it looks this often as well. */
const LONGEST_SLEEP = 2 * SECOND;
/** An exchange needs a moment to finish a bar. */
const FIRST_WAIT = 0.2 * SECOND;
const LONGEST_WAIT = 15 * MINUTE;
const [WEBHOOK_RETRY, PROBLEM_RETRY] = [MINUTE, 10 * SECOND];

/** Sleeps until a time, a change in one of some folders, or the signal. A change meanwhile ends the next sleep at once. */
class Alarm {
  private hasRung = false;
  private wake = (): void => {};
  private readonly watchers;

  constructor(
    folders: string[],
    private readonly signal: AbortSignal,
  ) {
    signal.addEventListener('abort', this.ring);
    this.watchers = folders.flatMap((folder) => {
      try {
        return [watch(folder, (_, file) => file?.startsWith('.') || this.ring()).on('error', () => {})];
      } catch {
        return [];
      }
    });
  }

  private readonly ring = (): void => {
    this.hasRung = true;
    this.wake();
  };

  async sleepUntil(time: number): Promise<void> {
    if (!this.hasRung) {
      const timer = setTimeout(this.ring, Math.max(0, Math.min(LONGEST_SLEEP, time - now())) / 1000);
      await new Promise<void>((resolve) => (this.wake = resolve));
      clearTimeout(timer);
    }
    this.hasRung = false;
  }

  close(): void {
    this.signal.removeEventListener('abort', this.ring);
    for (const watcher of this.watchers) watcher.close();
  }
}

/** When to ask a source again: as the next bar closes, and while that is overdue, at waits that grow with the delay. */
export function nextPull(closedAt: number, interval: number, time: number): number {
  const due = closedAt + interval;
  if (time < due) return Math.min(due + FIRST_WAIT, time + interval);
  return time + Math.min(Math.max(SECOND, (time - due) / 2), Math.max(SECOND, interval / 4), LONGEST_WAIT);
}

function stampOf(path: string): string {
  const { ino, mtimeMs, size } = statSync(path, { throwIfNoEntry: false }) ?? {};
  return `${ino} ${mtimeMs} ${size}`;
}

export async function keepFollowing(following: Following, signal: AbortSignal): Promise<void> {
  const { folder, status } = following;
  const [shelf, { feed }] = [datasetShelf(folder.workspace), following.record];
  const alarm = new Alarm([shelf.folder, ...(feed.kind === 'folder' ? [feed.folder] : [])], signal);
  let [seen, pullAt, sendAt, retryAt] = ['', 0, 0, 0];
  try {
    while (!signal.aborted) {
      const record = await folder
        .readRecord()
        .catch((error) => (hasCode(error, 'not-found') ? null : Promise.reject(error)));
      if (!record || record.stoppedAt) return;
      following.record = record;
      const pulls = now() >= pullAt;
      const pause = pulls ? await following.download() : 0;
      await following.takeFiles();

      const stamp = stampOf(pathOn(shelf, record.dataset.name));
      if (stamp !== seen || status.awaited?.length || (status.problem && now() >= retryAt)) {
        [seen, retryAt] = [stamp, now() + PROBLEM_RETRY];
        await following.decide();
      }
      if (pulls) pullAt = Math.max(now() + pause, nextPull(following.closedAt, record.dataset.interval, now()));
      const sends = now() >= sendAt;
      await following.report(sends);
      if (sends && status.webhookFailure) sendAt = now() + WEBHOOK_RETRY;
      await alarm.sleepUntil(pullAt);
    }
  } finally {
    alarm.close();
  }
}
