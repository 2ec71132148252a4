import { UserError } from '../src/contract/errors';
import type { Monitor } from '../src/contract/events';
import { type Answer, unwrap } from '../src/contract/failure';
import { isLong, type Job } from '../src/contract/jobs';
import { type Input, type OperationName, operations, type Output } from '../src/contract/operations';
import { refuseVanished } from '../src/operations/front-end';
import { JobQueue } from '../src/operations/queue';
import type { Task } from './engine-messages';
import { EngineProcess } from './engine-process';
import type { WaitingJobs } from './waiting-jobs';

const RENAMES: Partial<Record<OperationName, 'dataset' | 'model'>> = { renameDataset: 'dataset', renameModel: 'model' };

const takesQueue = (name: OperationName): boolean => 'queue' in operations[name].input.shape;

/** The engine as main sees it: a process for each job, and one that stays to answer queries. */
export class Engine {
  readonly queue: JobQueue;
  /** The URL in Settings, with its password. */
  queueServer: string | null = null;
  #queries = new EngineProcess('Holdout queries');
  #isClosing = false;
  #toRestore: Pick<Job, 'name' | 'input'>[] = [];

  constructor(
    public workspace: string,
    private threads: number,
    private readonly waiting: WaitingJobs,
    onJob: (job: Job) => void,
  ) {
    this.queue = new JobQueue(
      this.threads,
      (...args) => this.#run(...args),
      (job) => {
        if (!this.#isClosing) this.#keepWaiting();
        onJob(job);
      },
    );
  }

  /** Takes up the workspace: its samples, and the jobs that were waiting when it was last open. */
  async open(): Promise<void> {
    this.#toRestore = this.waiting.of(this.workspace);
    await this.start('addSamples', { once: true });
    // Planning them reads their bars, which the window need not wait for.
    void this.#restore();
  }

  setThreads(threads: number): void {
    this.threads = threads;
    this.queue.setBudget(threads);
  }

  /** Turns to another workspace, and forgets the jobs of this one. */
  async moveTo(workspace: string): Promise<void> {
    // Every launch adds the samples unasked, and that job keeps the workspace that it began with.
    const isBusy = this.queue.jobs.some(({ name, status }) => status !== 'ended' && name !== 'addSamples');
    if (isBusy || this.#toRestore.length > 0) throw new UserError('jobs-running');
    for (const { id } of this.queue.jobs) this.queue.dismiss(id);
    this.workspace = workspace;
    await this.open();
  }

  /** Whatever killed a job may take the query process too. A new one is asked again, once, if that can do no harm. */
  async query<Name extends OperationName>(name: Name, request: unknown): Promise<Answer<Output<Name>>> {
    const task = this.#taskOf(name, request, this.threads);
    let answer = await this.#queryProcess().perform(task);
    const hasDied = !answer.ok && answer.failure.reason.code === 'process-ended';
    if (hasDied && operations[name].repeatable && !this.#isClosing) answer = await this.#queryProcess().perform(task);
    const kind = RENAMES[name];
    if (kind && answer.ok) {
      const from = (request as Record<typeof kind, string>)[kind];
      this.queue.followRename(kind, from, (answer.value as { name: string }).name);
    }
    return answer as Answer<Output<Name>>;
  }

  async start<Name extends OperationName>(name: Name, input: Input<Name>): Promise<Job> {
    // A job's process is new, and would take a vanished workspace for one that is still to be made.
    refuseVanished(this.workspace);
    return this.queue.add(name, input, await this.#threadsWanted(name, input));
  }

  async close(): Promise<void> {
    this.#isClosing = true;
    this.waiting.keep(this.workspace, [...(await this.queue.close()), ...this.#toRestore]);
    await this.#queries.end();
  }

  /** The queue server is added only here, so no job's record holds its password and the window cannot name another. */
  #taskOf(name: OperationName, given: unknown, threads: number): Task {
    const request = takesQueue(name) ? { ...(given as object), queue: this.queueServer ?? '' } : given;
    return { name, request, workspace: this.workspace, threads };
  }

  #keepWaiting(): void {
    const queued = this.queue.jobs.filter(({ status }) => status === 'queued');
    this.waiting.keep(this.workspace, [...queued, ...this.#toRestore]);
  }

  async #restore(): Promise<void> {
    for (const { name, input } of [...this.#toRestore]) {
      // One that can no longer be planned is queued all the same, so that it fails in plain view.
      const threads = await this.#threadsWanted(name, input).catch(() => 1);
      if (this.#isClosing) return;
      this.#toRestore.shift();
      this.queue.add(name, input, threads);
    }
  }

  #queryProcess(): EngineProcess {
    if (!this.#queries.alive) this.#queries = new EngineProcess('Holdout queries');
    return this.#queries;
  }

  /** Null for a job that is short. */
  async #threadsWanted(name: OperationName, input: unknown): Promise<number | null> {
    if (name === 'train') return unwrap(await this.query('planTraining', input)).threads;
    if (name === 'resume') {
      const { runs } = unwrap(await this.query('listUnfinished', {}));
      return runs.find((run) => run.name === (input as Input<'resume'>).name)?.threads ?? 1;
    }
    // Workers do its runs, so it leaves this machine's threads to other jobs.
    if (this.queueServer && (name === 'study' || name === 'resumeStudy')) return 1;
    return isLong({ name }) ? Infinity : null;
  }

  async #run({ id, name, input }: Job, threads: number, monitor: Monitor): Promise<Answer<unknown>> {
    const child = new EngineProcess(`Holdout job ${id}: ${name}`);
    try {
      return await child.perform(this.#taskOf(name, input, threads), monitor);
    } finally {
      await child.end();
    }
  }
}
