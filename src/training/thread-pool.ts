import { setImmediate } from 'node:timers/promises';
import type { Worker } from 'node:worker_threads';
import { UserError } from '../contract/errors';
import { startThread } from '../market/runtime';
import { shared } from '../market/shared-memory';

/** Does one numbered part of a task. Its inputs and results are in shared memory, so any thread may do any part. */
export type TaskHandler = (task: number, part: number) => void;

// Slots of the control array. Parts are counted over the pool's whole life, so a late thread cannot claim a stale one.
const TASK = 0;
const FIRST = 1;
const ISSUED = 2;
const CLOSED = 3;
const CLAIMED = 16;
const FINISHED = 32;

const SPINS = 20_000;
const WAIT_SLICE_MS = 50;
/** Counted in slices and not by the clock, so that a laptop's sleep is not taken for a dead thread. */
const LONGEST_WAIT_SLICES = (10 * 60_000) / WAIT_SLICE_MS;

export interface Assignment {
  /** What a thread builds its handler from. */
  setup: unknown;
  control: Int32Array;
}

/** A round can be shorter than the time it takes to wake a thread, so spin before sleeping. */
function changes(control: Int32Array, slot: number, value: number, milliseconds?: number): boolean {
  for (let spin = 0; spin < SPINS; spin++) if (Atomics.load(control, slot) !== value) return true;
  return Atomics.wait(control, slot, value, milliseconds) !== 'timed-out';
}

/** Parts go to whoever is free, so a thread that a busy machine has put aside holds nobody up. Returns the count issued. */
function doParts(handler: TaskHandler, control: Int32Array): number {
  for (;;) {
    const next = Atomics.load(control, CLAIMED);
    if (next === Atomics.load(control, ISSUED)) return next;
    if (Atomics.compareExchange(control, CLAIMED, next, next + 1) !== next) continue;
    handler(control[TASK], (next - control[FIRST]) | 0);
    Atomics.add(control, FINISHED, 1);
    Atomics.notify(control, FINISHED);
  }
}

/** The life of a helper thread. */
export function serve(handler: TaskHandler, control: Int32Array): void {
  while (Atomics.load(control, CLOSED) === 0) changes(control, ISSUED, doParts(handler, control), WAIT_SLICE_MS);
}

/** The calling thread and its helpers, working through one task at a time. */
export class ThreadPool {
  private readonly control = shared(Int32Array, 48);
  private readonly helpers: Worker[];
  private failure: Error | null = null;

  private constructor(
    private readonly handler: TaskHandler,
    threads: number,
    setup: unknown,
  ) {
    const workerData: Assignment = { setup, control: this.control };
    this.helpers = Array.from({ length: threads - 1 }, () =>
      startThread('thread', workerData)
        .on('error', ({ reason, message }: Partial<UserError>) => {
          // An error keeps its fields between threads, but not its class.
          this.failure = reason ? new UserError(reason) : new Error(`A training thread failed: ${message}`);
        })
        .on('exit', () => (this.failure ??= new UserError('training-thread-ended'))),
    );
  }

  /** Lends a pool for some work, and ends its threads however that work ends. */
  static async with<Result>(
    handler: TaskHandler,
    threads: number,
    setup: unknown,
    work: (pool: ThreadPool) => Promise<Result>,
  ) {
    const pool = new ThreadPool(handler, threads, setup);
    const ended = Promise.all(pool.helpers.map((helper) => new Promise((resolve) => helper.on('exit', resolve))));
    try {
      return await work(pool);
    } catch (error) {
      // Only as a last resort: Electron logs an error for a thread that is terminated while it starts.
      for (const helper of pool.helpers) void helper.terminate();
      throw error;
    } finally {
      Atomics.store(pool.control, CLOSED, 1);
      Atomics.notify(pool.control, ISSUED);
      await ended;
    }
  }

  async run(task: number, parts: number): Promise<void> {
    const { control } = this;
    control[TASK] = task;
    control[FIRST] = control[ISSUED];
    Atomics.add(control, ISSUED, parts);
    Atomics.notify(control, ISSUED, parts - 1);
    const issued = doParts(this.handler, control);

    for (let slices = 0; !this.failure;) {
      const finished = Atomics.load(control, FINISHED);
      if (finished === issued) return;
      if (changes(control, FINISHED, finished, WAIT_SLICE_MS)) continue;
      if (++slices > LONGEST_WAIT_SLICES) throw new Error('A training thread has not answered for ten minutes.');
      // A thread's death is an event, which only the event loop can deliver.
      await setImmediate();
    }
    throw this.failure;
  }
}
