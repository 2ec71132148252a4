import { SvelteMap } from 'svelte/reactivity';
import { unwrap } from '../../src/contract/failure';
import type { Renaming } from '../../src/contract/identity';
import { type Job, jobsToForget, type NamedKind, renamedInput, type StopReason } from '../../src/contract/jobs';
import type { OperationName, Output, Request } from '../../src/contract/operations';
import { call, desktop } from './calls';

/** The window's copy of the queue, which main owns. */
class Jobs {
  readonly #byId = new SvelteMap<number, Job>();
  #endListeners: ((job: Job) => void)[] = [];

  /** Oldest first. */
  readonly all = $derived([...this.#byId.values()].sort((a, b) => a.id - b.id));
  readonly active = $derived(this.all.filter(({ status }) => status !== 'ended'));

  async connect(): Promise<void> {
    window.holdout.onJob((job) => {
      this.#byId.set(job.id, job);
      if (job.status !== 'ended') return;
      for (const listener of this.#endListeners) listener(job);
      for (const { id } of jobsToForget(this.all, job)) this.#byId.delete(id);
    });
    for (const job of await desktop('listJobs', {})) this.#keep(job);
  }

  named<Name extends OperationName>(...names: Name[]): Job<Name>[] {
    return this.all.filter((job): job is Job<Name> => names.includes(job.name as Name));
  }

  /** Returns the means to stop listening. */
  onEnd(listener: (job: Job) => void): () => void {
    this.#endListeners = [...this.#endListeners, listener];
    return () => (this.#endListeners = this.#endListeners.filter((other) => other !== listener));
  }

  /** Queues a job and returns its id. It throws only if the request is refused at once. */
  async start<Name extends OperationName>(name: Name, request: Request<Name>): Promise<number> {
    const job = await call<Job>(name, request);
    this.#keep(job);
    return job.id;
  }

  /** Waits for a job's output, and throws if it fails. */
  async outputOf<Name extends OperationName>(id: number): Promise<Output<Name>> {
    const { promise, resolve } = Promise.withResolvers<Job['answer']>();
    const stopListening = this.onEnd((job) => job.id === id && resolve(job.answer));
    const answer = this.#byId.get(id)?.answer ?? (await promise);
    stopListening();
    return (answer && unwrap(answer)) as Output<Name>;
  }

  /** Starts a job, and waits for its output. */
  async run<Name extends OperationName>(name: Name, request: Request<Name>): Promise<Output<Name>> {
    return this.outputOf<Name>(await this.start(name, request));
  }

  async stop(id: number, reason: StopReason = 'stop'): Promise<void> {
    await desktop('stopJob', { id, reason });
  }

  async dismiss(id: number): Promise<void> {
    await desktop('dismissJob', { id });
    this.#byId.delete(id);
  }

  /** Main does this for the jobs that have not ended. */
  followRenaming(kind: NamedKind, renamed: Renaming): void {
    for (const job of this.all.filter(({ status }) => status === 'ended')) {
      const input = renamedInput(job, kind, renamed);
      if (input) this.#byId.set(job.id, { ...job, input });
    }
  }

  /** An event may have brought a newer state already. */
  #keep(job: Job): void {
    if (!this.#byId.has(job.id)) this.#byId.set(job.id, job);
  }
}

export const jobs = new Jobs();

export const failureOf = ({ answer }: Job) => (answer && !answer.ok ? answer.failure : null);
