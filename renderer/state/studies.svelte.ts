import type { Job } from '../../src/contract/jobs';
import type { Output } from '../../src/contract/operations';
import type { StudyRow } from '../../src/contract/studies';
import { query } from './calls';
import { failureOf, jobs } from './jobs.svelte';
import { Remote } from './remote.svelte';

export const VERDICT_TONES = { edge: 'gain', 'no-edge': 'loss', unproven: 'warning', suspect: 'loss' };

export type StudyJob = Job<'study' | 'resumeStudy'>;

/** A study is stored only once its job has begun, and one from an earlier visit has no job. */
export interface Entry {
  name: string;
  row?: StudyRow;
  /** Its latest. */
  job?: StudyJob;
}

export const isActive = (job?: StudyJob): job is StudyJob & { answer: null } =>
  job !== undefined && job.status !== 'ended';

export function stateOf({ job, row }: Entry): string {
  if (isActive(job)) return job.status === 'queued' ? 'Waiting' : 'Running';
  const failure = job && failureOf(job);
  return row?.heading ?? (failure && failure.kind !== 'cancelled' ? 'Failed' : row ? 'Unfinished' : 'Not begun');
}

/** The workspace's studies, and the jobs that work on them. */
class Studies {
  readonly list = new Remote<Output<'listStudyRows'>>();
  readonly #jobs = $derived(jobs.named('study', 'resumeStudy'));

  /** Newest first. */
  readonly entries = $derived.by((): Entry[] => {
    const stored = new Map(this.list.value?.studies.map((row) => [row.name, row]));
    const latest = new Map(this.#jobs.map((job) => [job.input.name, job]));
    const awaited = this.#jobs.filter((job) => isActive(job) || failureOf(job) || this.list.pending).reverse();
    const unstored = awaited.flatMap(({ input }) => input.name ?? []).filter((name) => !stored.has(name));
    return [...new Set([...unstored, ...stored.keys()])].map((name) => ({
      name,
      row: stored.get(name),
      job: latest.get(name),
    }));
  });

  readonly takenNames = $derived([...this.entries, ...(this.list.value?.unreadable ?? [])].map(({ name }) => name));

  readonly isRunning = (name: string): boolean => this.#jobs.some((job) => job.input.name === name && isActive(job));

  readonly refresh = (): Promise<void> => this.list.load(() => query('listStudyRows', {}));

  /** Keeps the list fresh until the returned function is called. Any job may add a trial, and so move a verdict. */
  follow(): () => void {
    const stopListening = jobs.onEnd(this.refresh);
    window.addEventListener('focus', this.refresh);
    void this.refresh();
    return () => {
      stopListening();
      window.removeEventListener('focus', this.refresh);
    };
  }

  async remove(name: string): Promise<void> {
    if (!this.entries.some((entry) => entry.name === name && !entry.row)) await query('deleteStudy', { name });
    await Promise.all(this.#jobs.filter(({ input }) => input.name === name).map(({ id }) => jobs.dismiss(id)));
    await this.refresh();
  }
}

export const studies = new Studies();
