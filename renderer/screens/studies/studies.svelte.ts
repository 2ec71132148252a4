import type { Job } from '../../../src/contract/jobs';
import type { Output } from '../../../src/contract/operations';
import type { Study } from '../../../src/contract/studies';
import { query } from '../../state/calls';
import { failureOf, jobs } from '../../state/jobs.svelte';
import { Remote } from '../../state/remote.svelte';

const LOOK_EVERY_MS = 700;

export const VERDICT_TONES = { edge: 'gain', 'no-edge': 'loss', unproven: 'warning', suspect: 'loss' };

export type StudyJob = Job<'study' | 'resumeStudy'>;

/** A study is stored only once its job has begun, and one from an earlier visit has no job. */
export interface Entry {
  name: string;
  study?: Study;
  /** Its latest. */
  job?: StudyJob;
}

export const isActive = (job?: StudyJob): job is StudyJob & { answer: null } =>
  job !== undefined && job.status !== 'ended';

/** The workspace's studies, and the jobs that work on them. */
class Studies {
  readonly list = new Remote<Output<'listStudies'>>();
  readonly #jobs = $derived(jobs.named('study', 'resumeStudy'));

  /** Newest first. */
  readonly entries = $derived.by((): Entry[] => {
    const stored = this.list.value?.studies ?? [];
    const awaited = this.#jobs.filter((job) => isActive(job) || failureOf(job) || this.list.pending).reverse();
    const unstored = awaited
      .flatMap(({ input }) => input.name ?? [])
      .filter((name) => !stored.some((study) => study.name === name));
    return [...unstored.filter((name, at) => unstored.indexOf(name) === at), ...stored.map(({ name }) => name)].map(
      (name) => ({
        name,
        study: stored.find((study) => study.name === name),
        job: this.#jobs.findLast(({ input }) => input.name === name),
      }),
    );
  });

  readonly takenNames = $derived([...this.entries, ...(this.list.value?.unreadable ?? [])].map(({ name }) => name));

  readonly isRunning = (name: string): boolean => this.#jobs.some((job) => job.input.name === name && isActive(job));

  readonly refresh = (): Promise<void> => this.list.load(() => query('listStudies', {}));

  /** Keeps up with running studies until the returned function is called. Any job may add a trial, and so move a verdict. */
  follow(): () => void {
    const timer = setInterval(
      () => this.#jobs.filter(({ status }) => status === 'running').forEach((job) => this.#lookAt(job)),
      LOOK_EVERY_MS,
    );
    const stopListening = jobs.onEnd(this.refresh);
    window.addEventListener('focus', this.refresh);
    void this.refresh();
    return () => {
      clearInterval(timer);
      stopListening();
      window.removeEventListener('focus', this.refresh);
    };
  }

  async remove(name: string): Promise<void> {
    if (!this.entries.some((entry) => entry.name === name && !entry.study)) await query('deleteStudy', { name });
    await Promise.all(this.#jobs.filter(({ input }) => input.name === name).map(({ id }) => jobs.dismiss(id)));
    await this.refresh();
  }

  async #lookAt({ id, input: { name = '' } }: StudyJob): Promise<void> {
    // It is not stored yet in the job's first moments. Any other failure is told when the job ends.
    const study = await query('peekStudy', { name }).catch(() => null);
    if (!study || !this.list.value || !jobs.active.some((job) => job.id === id)) return;
    const { studies, unreadable } = this.list.value;
    const at = studies.findIndex((other) => other.name === name);
    this.list.value = { studies: at < 0 ? [study, ...studies] : studies.with(at, study), unreadable };
  }
}

export const studies = new Studies();
