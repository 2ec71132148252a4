// `holdout worker`. Runs are done on other threads, so this one is always free to renew BullMQ's locks. It writes no file.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import { type Job, WaitingError, Worker as Consumer } from 'bullmq';
import { UserError } from '../../contract/errors';
import type { Monitor } from '../../contract/events';
import type { WorkerInfo } from '../../contract/workers';
import type { Market } from '../../market/bars';
import { sharedMarket } from '../../market/shared-memory';
import { answerOf } from '../../presentation/answers';
import { counted, fixed } from '../../presentation/format';
import { say } from '../../presentation/messages';
import { inOwnThread } from '../../research/run-pool';
import { STUDY_RUN } from '../../research/study/executor';
import { runName } from '../../research/study/runs';
import { Connection, within } from './connection';
import { HeldStudy, type OpenLane } from './held-study';
import { signIn, signOut, VERSION } from './roster';
import { decodeBars } from './sent-input';
import { encodeFailure, encodeOutcome } from './sent-result';
import { type FileLabel, type JobData, jobData, QUEUE, StudyStore } from './study-store';

const BEAT_MS = 500;
/** So that a study that is resumed, or the next on the same dataset, need not fetch them again. */
const KEEP_BARS_MS = 600_000;
/** A run that kills its worker must not go on to kill them all. */
const MOST_STALLS = 5;
const CLOSE_SECONDS = 3;

export interface WorkerOptions extends Monitor {
  name: string;
  threads: number;
  /** The life of a lock, in seconds. */
  timeout: number;
  /** In place of a thread. */
  openLane?: OpenLane;
}

class RunWorker {
  runs = 0;
  readonly #self: WorkerInfo & { id: string };
  readonly #consumer: Consumer;
  readonly #studies = new Map<string, HeldStudy>();
  readonly #bars = new Map<string, { market: Promise<Market | null>; usedAt: number }>();
  #busy = 0;
  #lastLine = '';

  constructor(
    private readonly connection: Connection,
    private readonly options: WorkerOptions,
  ) {
    const { name, threads, timeout } = options;
    this.#self = { id: randomUUID(), name, version: VERSION, threads };
    this.#consumer = new Consumer(QUEUE.name, (job) => this.#take(job), {
      connection: connection.redis,
      prefix: QUEUE.prefix,
      concurrency: threads,
      lockDuration: 1000 * timeout,
      stalledInterval: 250 * timeout,
      // `#perform` counts them, since it can tell the coordinator.
      maxStalledCount: Number.MAX_SAFE_INTEGER,
      runRetryDelay: BEAT_MS,
    });
    // These are of lost connections and lost locks. The beat tells of the first, and the coordinator mends the second.
    this.#consumer.on('error', () => {});
    connection.redis.on('reconnecting', () => this.#log('Lost the queue server. Waiting for it.'));
    connection.redis.on('ready', () => this.#log('The queue server is back.'));
  }

  async run(): Promise<void> {
    const { connection, options } = this;
    try {
      await connection.promptly(Promise.all([this.#consumer.waitUntilReady(), signIn(connection.redis, this.#self)]));
      const threads = counted(options.threads, 'thread');
      this.#log(`"${options.name}" of Holdout ${VERSION} takes runs from ${connection.server}, on ${threads}.`);
      void this.#beat();
      if (!options.signal.aborted) await once(options.signal, 'abort');
    } finally {
      await this.#close();
    }
  }

  #log(line: string): void {
    if (line !== this.#lastLine) this.options.report({ stage: line, fraction: null });
    this.#lastLine = line;
  }

  async #beat(): Promise<void> {
    const { connection, options } = this;
    for (; !options.signal.aborted; await setTimeout(BEAT_MS, undefined, { ref: false })) {
      const told = [...this.#studies].map(async ([id, study]) => {
        const bars = this.#bars.get(study.bars.hash);
        if (bars) bars.usedAt = performance.now();
        if (!(await study.store.tell(study.fractions))) await this.#release(id, study);
      });
      for (const [hash, { usedAt }] of this.#bars)
        if (performance.now() - usedAt > KEEP_BARS_MS) this.#bars.delete(hash);
      await Promise.all([signIn(connection.redis, this.#self), ...told]).catch(
        (error) => options.signal.aborted || this.#log(say(connection.explain(error).reason, 'cli')),
      );
    }
  }

  /** Fetches them only if it does not have them. */
  #marketOf(store: StudyStore, label: FileLabel): Promise<Market | null> {
    const known = this.#bars.get(label.hash);
    if (known) return known.market;
    const inUse = [...this.#studies.values()].map(({ bars }) => bars.hash);
    for (const hash of this.#bars.keys()) if (!inUse.includes(hash)) this.#bars.delete(hash);

    const market = store.fetch(label, 'bars').then(async (bytes) => bytes && sharedMarket(await decodeBars(bytes)));
    this.#bars.set(label.hash, { market, usedAt: performance.now() });
    const forget = (): boolean => this.#bars.delete(label.hash);
    market.then((whole) => (whole ? this.#log(`Fetched ${fixed(label.size / 1e6, 1)} MB of bars.`) : forget()), forget);
    return market;
  }

  #hold(store: StudyStore, { study: id, plans, bars }: JobData): HeldStudy {
    const { openLane = (input, signal) => inOwnThread(STUDY_RUN, input, signal) } = this.options;
    const study = this.#studies.get(id) ?? new HeldStudy(store, plans, bars, this.#marketOf(store, bars), openLane);
    this.#studies.set(id, study);
    return study;
  }

  #release(id: string, study: HeldStudy): Promise<void> {
    if (this.#studies.get(id) === study) this.#studies.delete(id);
    this.#fitToMemory();
    return study.release();
  }

  #fitToMemory(): void {
    const capacities = [...this.#studies.values()].map(({ capacity }) => capacity);
    this.#consumer.concurrency = Math.min(this.options.threads, ...capacities);
  }

  /** A job may end with no result. If its run is still wanted, the coordinator then queues it again. */
  async #take(job: Job): Promise<void> {
    const data = jobData.parse(job.data);
    const store = new StudyStore(this.connection.redis, data.study);
    if (!(await store.tell(new Map()))) return;
    const answer = await answerOf(() => this.#perform(store, data, job.stalledCounter), 'cli');
    if (answer.ok && answer.value === 'dropped') return;
    if (answer.ok && answer.value === 'given back') {
      await job.moveToWait(job.token);
      throw new WaitingError();
    }
    const [run, { name }] = [runName(data.run), this.options];
    if (!answer.ok) this.#log(`A run failed. ${answer.failure.message}`);
    const result = answer.ok ? (answer.value as Uint8Array) : encodeFailure(name, answer.failure.message);
    await store.deliver(run, result).catch((error) => {
      // As when the server has no room for it. Doing the run again would not help.
      const failure = say(this.connection.explain(error).reason, 'cli');
      this.#log(failure);
      return store.deliver(run, encodeFailure(name, failure));
    });
  }

  async #perform(store: StudyStore, data: JobData, stalls: number): Promise<Uint8Array | 'dropped' | 'given back'> {
    const { signal, threads } = this.options;
    if (signal.aborted) return 'given back';
    if (stalls >= MOST_STALLS) throw new UserError('run-keeps-stalling', { times: stalls });
    const study = this.#hold(store, data);
    const input = await study.loaded.catch(async (error) => {
      await this.#release(data.study, study);
      throw error;
    });
    if (!input) await this.#release(data.study, study);
    if (!input || study.isReleased) return signal.aborted ? 'given back' : 'dropped';
    this.#fitToMemory();
    const { concurrency } = this.#consumer;
    if (this.#busy >= concurrency) return 'given back';

    const started = performance.now();
    this.#busy++;
    try {
      // An idle thread keeps its memory, and only `concurrency` of them fit, whichever studies they serve.
      await Promise.all([...this.#studies.values()].map((other) => other !== study && other.closeIdleLanes()));
      const outcome = await study.perform(input, data.run, Math.floor(threads / concurrency));
      this.runs++;
      const { fold, candidate, seed } = data.run;
      const seconds = fixed((performance.now() - started) / 1000, 1);
      this.#log(
        `${input.dataset.name}: fold ${fold + 1}, setting ${candidate + 1}, seed ${seed + 1}, in ${seconds} s.`,
      );
      return encodeOutcome(data.run, outcome);
    } catch (error) {
      if (!study.isReleased) throw error;
      return signal.aborted ? 'given back' : 'dropped';
    } finally {
      this.#busy--;
    }
  }

  /** Its runs go straight back to the queue, unless the server is away. Then their locks lapse. */
  async #close(): Promise<void> {
    const paused = this.#consumer.pause();
    await Promise.all([...this.#studies].map(([id, study]) => this.#release(id, study)));
    const { redis } = this.connection;
    const left = paused.then(() => signOut(redis, this.#self));
    await within(redis.status === 'ready' ? CLOSE_SECONDS : 0, left).catch(() => {});
    await this.#consumer.close(true);
  }
}

/** Does runs until it is stopped, and says how many. */
export const work = (url: string, options: WorkerOptions): Promise<number> =>
  Connection.with(url, async (connection) => {
    const worker = new RunWorker(connection, options);
    await worker.run();
    return worker.runs;
  });
