import { isDeepStrictEqual } from 'node:util';
import { Cancelled } from '../contract/errors';
import type { Monitor, Progress } from '../contract/events';
import type { Answer } from '../contract/failure';
import { answerOf, failed } from '../presentation/answers';
import { type Job, jobsToForget, type NamedKind, renamedInput, type StopReason } from '../contract/jobs';
import type { Input, OperationName } from '../contract/operations';

/** Runs a job somewhere, with this many threads, and settles once nothing of it is left running. */
export type Runner = (job: Job, threads: number, monitor: Monitor) => Promise<Answer<unknown>>;

/** Short jobs take no share of the budget, so that they never wait for a training; this many run at once. */
const SHORT_JOBS_AT_ONCE = 2;

interface Entry {
  job: Job;
  /** What it can fill, and once it has started, what it holds; null for a short job. */
  threads: number | null;
  stopper: AbortController;
  finished?: Promise<void>;
}

const isActive = ({ job }: Entry): boolean => job.status === 'running' || job.status === 'stopping';

const isWanted = ({ status }: Job): boolean => status === 'queued' || status === 'running';

/** Starts jobs in the order they came, as the thread budget allows, and keeps the state of each. */
export class JobQueue {
  #entries: Entry[] = [];
  #lastId = 0;
  #closed = false;

  constructor(
    private budget: number,
    private readonly run: Runner,
    private readonly onChange: (job: Job) => void,
  ) {}

  get jobs(): Job[] {
    return this.#entries.map(({ job }) => job);
  }

  /**
   * A long job that is asked for twice, as by a double click, is done once.
   * @param threads how many a long job can fill; null for a short job
   */
  add<Name extends OperationName>(name: Name, input: Input<Name>, threads: number | null): Job {
    if (this.#closed) throw new Cancelled();
    const twin =
      threads === null
        ? undefined
        : this.jobs.find((job) => isWanted(job) && isDeepStrictEqual([job.name, job.input], [name, input]));
    if (twin) return twin;
    const id = ++this.#lastId;
    const job: Job = { id, name, input, status: 'queued', progress: null, curve: [], diagnoses: [], answer: null };
    this.#entries.push({ job, threads, stopper: new AbortController() });
    this.onChange(job);
    this.#startWhatFits();
    return job;
  }

  /** Jobs that are running keep the threads that they have. */
  setBudget(threads: number): void {
    this.budget = threads;
    this.#startWhatFits();
  }

  /** @param reason a training that is paused leaves its checkpoint and no model */
  stop(id: number, reason: StopReason = 'stop'): void {
    const entry = this.#entries.find(({ job }) => job.id === id);
    if (entry?.job.status === 'queued') {
      this.#end(entry.job, failed('cancelled', new Cancelled().reason));
    } else if (entry?.job.status === 'running') {
      this.#update(entry.job, { status: 'stopping', stoppedBy: reason });
      entry.stopper.abort(reason);
    }
  }

  /** A job that has not begun must still get the item that it was given, and one that runs is shown by today's names. */
  followRename(kind: NamedKind, from: string, to: string): void {
    for (const job of this.jobs.filter(({ status }) => status !== 'ended')) {
      const input = renamedInput(job, kind, (name) => (name === from ? to : name));
      if (input) this.#update(job, { input });
    }
  }

  /** Forgets a job that has ended. */
  dismiss(id: number): void {
    this.#entries = this.#entries.filter(({ job }) => job.id !== id || job.status !== 'ended');
  }

  /** Stops every job and waits while they save what they have. Returns those that it stopped with nothing to show. */
  async close(): Promise<Job[]> {
    this.#closed = true;
    const wanted = this.jobs.filter(isWanted);
    for (const { id } of this.jobs) this.stop(id);
    await Promise.all(this.#entries.map(({ finished }) => finished));
    return wanted.filter(({ answer }) => answer?.ok === false && answer.failure.kind === 'cancelled');
  }

  #startWhatFits(): void {
    if (this.#closed) return;
    const startLane = (lane: Entry[], capacity: number): void => {
      let free = lane.filter(isActive).reduce((left, { threads }) => left - (threads ?? 1), capacity);
      for (const entry of lane.filter(({ job }) => job.status === 'queued')) {
        const claim = Math.min(entry.threads ?? 1, capacity);
        free -= claim;
        // Letting a later, smaller job past could keep a large one waiting for ever.
        if (free < 0) return;
        entry.threads &&= claim;
        entry.finished = this.#start(entry);
      }
    };
    const short = this.#entries.filter(({ threads }) => threads === null);
    const long = this.#entries.filter(({ threads }) => threads !== null);
    startLane(short, SHORT_JOBS_AT_ONCE);
    startLane(long, this.budget);
  }

  async #start({ job, threads, stopper: { signal } }: Entry): Promise<void> {
    this.#update(job, { status: 'running' });
    const report = (news: Progress): void => {
      const { point, restartsCurves, diagnoses = job.diagnoses, backend = job.backend, ...progress } = news;
      const earlier = restartsCurves ? [] : job.curve;
      this.#update(job, { progress, diagnoses, backend, curve: point ? [...earlier, point] : earlier });
    };
    const outcome = await answerOf(() => this.run(job, threads ?? this.budget, { report, signal }));
    this.#end(job, outcome.ok ? outcome.value : outcome);
  }

  #end(job: Job, answer: Answer<unknown>): void {
    this.#update(job, { status: 'ended', answer: answer as Job['answer'] });
    for (const { id } of jobsToForget(this.jobs, job)) this.dismiss(id);
    this.#startWhatFits();
  }

  #update(job: Job, change: Partial<Job>): void {
    this.onChange(Object.assign(job, change));
  }
}
