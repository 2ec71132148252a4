// What the desktop is told of long jobs, so that the user can leave them running.
import { app, type BrowserWindow, dialog, Notification, powerSaveBlocker } from 'electron';
import { isLong, type Job } from '../src/contract/jobs';
import { bringForward, command } from './window';

function announce(window: BrowserWindow, job: Job): void {
  const { id, input, answer } = job;
  const { name = job.name === 'refit' ? 'The refit' : 'The run' } = input as { name?: string };
  const notification = new Notification(
    answer?.ok
      ? { title: `${name} has finished`, body: 'Its results are ready.' }
      : { title: `${name} has failed`, body: answer?.failure.message },
  );
  notification.on('click', () => {
    bringForward(window);
    command(window, { type: 'showJob', id });
  });
  notification.show();
}

function askBeforeQuitting(window: BrowserWindow, unfinished: () => Job[]): void {
  let [mayClose, isAsking] = [false, false];
  window.on('close', async (event) => {
    if (mayClose || unfinished().length === 0) return;
    event.preventDefault();
    // On Linux the window's close button still works under the question.
    if (isAsking) return;
    isAsking = true;
    const { response } = await dialog.showMessageBox(window, {
      type: 'question',
      title: app.name,
      message: 'Quit while training?',
      detail:
        'A run that has begun keeps its best weights, and can be resumed next time. Runs still waiting start then.',
      buttons: ['Stop and quit', 'Keep training'],
      defaultId: 1,
      cancelId: 1,
    });
    isAsking = false;
    if (response === 0) quit();
  });
  function quit(): void {
    mayClose = true;
    app.quit();
  }
  // Nobody is there to answer a terminal's interrupt or the system's shutdown.
  for (const signal of ['SIGINT', 'SIGTERM'] as const) {
    // Electron has put its own handler over any that a library set, and only a first listener takes the signal back.
    process.removeAllListeners(signal).on(signal, quit);
  }
}

/** Shows progress in the taskbar, keeps the machine awake, and says when a job ends. Call the result with each change. */
export function attendLongJobs(window: BrowserWindow): (job: Job) => void {
  const unfinished = new Set<Job>();
  let wakeLock: number | null = null;
  askBeforeQuitting(window, () => [...unfinished]);

  return (job) => {
    if (!isLong(job) || window.isDestroyed()) return;
    if (job.status === 'ended') unfinished.delete(job);
    else unfinished.add(job);

    if (unfinished.size > 0) wakeLock ??= powerSaveBlocker.start('prevent-app-suspension');
    else if (wakeLock !== null) {
      powerSaveBlocker.stop(wakeLock);
      wakeLock = null;
    }
    const done = [...unfinished].reduce((sum, { progress }) => sum + (progress?.fraction ?? 0), 0);
    window.setProgressBar(unfinished.size > 0 ? done / unfinished.size : -1);

    const wasCancelled = job.stoppedBy || (job.answer?.ok === false && job.answer.failure.kind === 'cancelled');
    if (job.status === 'ended' && !wasCancelled && !window.isFocused()) announce(window, job);
  };
}
