// The executor that hands a study's runs to workers. It trusts the server to remember nothing: again and again it compares
// what is there with the runs that are left, and sends what is missing. So the start and every recovery are the same code.
import { hostname } from 'node:os';
import { setTimeout } from 'node:timers/promises';
import { Queue } from 'bullmq';
import { Cancelled, UserError } from '../../contract/errors';
import type { Monitor } from '../../contract/events';
import { type Message, message } from '../../contract/messages';
import { counted } from '../../presentation/format';
import { type PoolOptions, usesTensorFlow } from '../../research/run-pool';
import { RunTally } from '../../research/run-tally';
import type { Executor } from '../../research/study/executor';
import { keyOfPlans } from '../../research/study/plan-study';
import { type RunId, runName, type RunOutcome, type StudyInput } from '../../research/study/runs';
import { hashOf } from '../../workspace/hash';
import { Connection, within } from './connection';
import { Roster, VERSION } from './roster';
import { encodeBars, encodePlans } from './sent-input';
import { decodeOutcome } from './sent-result';
import { fileOf, type JobData, QUEUE, type SentFile, StudyStore } from './study-store';

const POLL_MS = 100;
const RESTOCK_MS = 1000;
const REPORT_MS = 250;
const SILENCE_MS = 2000;
const GIVE_UP_MINUTES = 10;
const CLEAN_UP_SECONDS = 3;
const JOBS_AT_ONCE = 500;
const RESULTS_AT_ONCE = 16;

type Options = PoolOptions<RunId, RunOutcome>;

class Coordinator {
  readonly #pending: Map<string, RunId>;
  readonly #tally: RunTally<string>;
  readonly #files: Record<'plans' | 'bars', SentFile>;
  /** The same after a restart, so that the jobs and results of a coordinator that was killed are taken up. */
  readonly #study: string;
  readonly #store: StudyStore;
  readonly #queue: Queue<JobData>;
  readonly #ending = new AbortController();
  #storing: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly connection: Connection,
    private readonly input: StudyInput,
    runs: RunId[],
    private readonly options: Options,
    private readonly roster: Roster,
  ) {
    const { workspace, name, design, plans, market } = input;
    this.#pending = new Map(runs.map((id) => [runName(id), id]));
    this.#tally = new RunTally(runs.length, options);
    this.#files = { plans: fileOf(encodePlans(input)), bars: fileOf(encodeBars(market)) };
    this.#study = hashOf([VERSION, hostname(), workspace, name, keyOfPlans(design, plans), this.#files.bars.label]);
    this.#store = new StudyStore(connection.redis, this.#study);
    // Nothing reads BullMQ's events.
    const streams = { events: { maxLen: 100 } };
    this.#queue = new Queue<JobData>(QUEUE.name, { connection: connection.redis, prefix: QUEUE.prefix, streams });
    this.#queue.on('error', () => {});
  }

  async run(): Promise<void> {
    const signal = AbortSignal.any([this.options.signal, this.#ending.signal]);
    try {
      // While the server is away the exchange only waits, and it is the watch that hears a stop.
      await Promise.race([this.#exchange(signal), this.#watch(signal)]);
    } finally {
      this.#ending.abort();
      // Whatever cannot be removed now lapses, and workers drop the jobs of a study that has.
      await within(CLEAN_UP_SECONDS, this.#cleanUp()).catch(() => {});
      await this.#storing;
    }
  }

  #jobId(run: string): string {
    return `${this.#study.slice(0, 24)}-${run}`;
  }

  async #exchange(signal: AbortSignal): Promise<void> {
    for (let restocked = -Infinity; this.#pending.size > 0 && !signal.aborted;) {
      if (performance.now() - restocked > RESTOCK_MS) {
        await this.connection.explaining(this.#restock(signal));
        restocked = performance.now();
      }
      if ((await this.#collect(signal)) === 0) await setTimeout(POLL_MS);
    }
  }

  async #restock(signal: AbortSignal): Promise<void> {
    const { plans, bars } = this.#files;
    await this.roster.refresh();
    await this.#store.keep([plans, bars], signal);
    // In this order, since a worker delivers a result before its job ends.
    const queued = new Set(await this.#queue.getRanges(['waiting', 'active'], 0, -1));
    const delivered = new Set(await this.#store.delivered());
    const jobs = [...this.#pending]
      .filter(([name]) => !queued.has(this.#jobId(name)) && !delivered.has(name))
      .map(([name, run]) => ({
        name: 'run',
        data: { study: this.#study, plans: plans.label, bars: bars.label, run },
        opts: { jobId: this.#jobId(name), removeOnComplete: true, removeOnFail: true },
      }));
    while (jobs.length > 0 && !signal.aborted) await this.#queue.addBulk(jobs.splice(0, JOBS_AT_ONCE));
  }

  /** Stores some of the results that have come, and says how many. */
  async #collect(signal: AbortSignal): Promise<number> {
    const { connection } = this;
    const asked = Promise.all([this.#store.delivered(), this.#store.fractions()]);
    const [delivered, fractions] = await connection.explaining(asked);
    this.#tally.underWay.clear();
    for (const [run, fraction] of fractions) if (this.#pending.has(run)) this.#tally.underWay.set(run, fraction);

    // Results can be large, so few are in memory at once, and a long backlog does not hold up the lease.
    const taken = delivered.slice(0, RESULTS_AT_ONCE);
    const results = await connection.explaining(Promise.all(taken.map((run) => this.#store.result(run))));
    const stored = taken.map(async (run, index) => {
      const [id, bytes] = [this.#pending.get(run), results[index]];
      if (!id || !bytes || signal.aborted) return;
      await this.options.onFinished(id, await decodeOutcome(bytes, this.input, id));
      this.#pending.delete(run);
      this.#tally.finish(run);
    });
    this.#storing = Promise.allSettled(stored);
    await Promise.all(stored);
    if (taken.length > 0) await connection.explaining(this.#store.forget(taken));
    return taken.length;
  }

  /** Reports, and gives up on a server or workers that stay away. Time is counted in turns, so a laptop's sleep is not. */
  async #watch(signal: AbortSignal): Promise<void> {
    const { redis, server } = this.connection;
    for (let heard = -1, silent = 0, idle = 0; !signal.aborted; await setTimeout(REPORT_MS)) {
      const { bytesRead } = redis.stream;
      [silent, heard] = [redis.status === 'ready' && bytesRead !== heard ? 0 : silent + REPORT_MS, bytesRead];
      const lacking = silent >= SILENCE_MS ? 'server' : this.roster.fitting === 0 ? 'workers' : null;
      idle = lacking ? idle + REPORT_MS : 0;
      if (lacking && idle > GIVE_UP_MINUTES * 60_000) {
        throw new UserError('queue-abandoned', { server, lacking, minutes: GIVE_UP_MINUTES });
      }
      const waitingFor = lacking === 'server' ? 'the queue server' : 'a worker';
      this.#tally.tell(lacking ? `, waiting for ${waitingFor}` : `, on ${counted(this.roster.fitting, 'worker')}`);
    }
  }

  async #cleanUp(): Promise<void> {
    await this.#store.remove();
    // A job that is under way is locked. Its worker drops it on seeing that the study has gone.
    await Promise.all([...this.#pending.keys()].map((run) => this.#queue.remove(this.#jobId(run))));
    await this.#queue.close();
  }
}

/** Lends a connection once the server has a worker that fits. */
function withWorkers(url: string, monitor: Monitor, work?: (connection: Connection, roster: Roster) => Promise<void>) {
  monitor.report({ stage: 'Looking for workers', fraction: null });
  return Connection.with(url, async (connection) => {
    const roster = new Roster(connection);
    await roster.awaitFirst(monitor.signal);
    await work?.(connection, roster);
  });
}

export async function requireWorkers(url: string, monitor: Monitor): Promise<void> {
  await withWorkers(url, monitor);
  if (monitor.signal.aborted) throw new Cancelled();
}

/** It connects only if there are runs to do. */
export function onQueue(url: string, warn: (warning: Message) => void): Executor {
  return async (input, runs, options) => {
    if (runs.length === 0) return;
    if (usesTensorFlow(input)) throw new UserError('queue-needs-kernels');
    await withWorkers(url, options, async (connection, roster) => {
      await new Coordinator(connection, input, runs, options, roster).run();
      if (roster.refusals.refused.length > 0) warn(message('workers-refused', roster.refusals));
    });
  };
}
