import { createRequire } from 'node:module';
import { setImmediate } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';

/** Does one numbered part of a task. Its inputs and results are in shared memory. */
export type Crew = (task: number, part: number) => void;

/** Slots of the control array. */
const [ROUND, TASK, PARTS, FINISHED] = [0, 16, 17, 32];
const SPINS = 20_000;
const WAIT_SLICE_MS = 50;
/** Counted in slices and not by the clock, so that a laptop's sleep is not taken for a dead thread. */
const LONGEST_WAIT_SLICES = (10 * 60_000) / WAIT_SLICE_MS;

/** Zeros that every thread sees. */
export function shared<View>(kind: { new (buffer: never): View; BYTES_PER_ELEMENT: number }, length: number): View {
  return new kind(new SharedArrayBuffer(kind.BYTES_PER_ELEMENT * length) as never);
}

export interface Assignment {
  /** What a thread builds its crew from. */
  setup: unknown;
  control: Int32Array;
  thread: number;
  threads: number;
}

/** Rounds are about a millisecond long and waking a thread takes a good part of that, so spin before sleeping. */
function changes(control: Int32Array, slot: number, value: number, milliseconds?: number): boolean {
  for (let spin = 0; spin < SPINS; spin++) if (Atomics.load(control, slot) !== value) return true;
  return Atomics.wait(control, slot, value, milliseconds) !== 'timed-out';
}

/** A part always falls to the same thread, so a crew may keep what it built for it. */
function doShare(crew: Crew, { control, thread, threads }: Pick<Assignment, 'control' | 'thread' | 'threads'>): void {
  for (let part = thread; part < control[PARTS]; part += threads) crew(control[TASK], part);
}

/** The life of a helper thread: it reports in, then does its share of each round until it is terminated. */
export function serve(crew: Crew, assignment: Assignment): never {
  const { control } = assignment;
  for (let round = 0; ; round++) {
    Atomics.add(control, FINISHED, 1);
    Atomics.notify(control, FINISHED);
    while (Atomics.load(control, ROUND) === round) changes(control, ROUND, round);
    doShare(crew, assignment);
  }
}

/** The calling thread and its helpers, working in lockstep. */
export class Team {
  private readonly control = shared(Int32Array, 48);
  private readonly helpers: Worker[];
  private failure: Error | null = null;

  private constructor(
    private readonly crew: Crew,
    private readonly threads: number,
    setup: unknown,
  ) {
    this.helpers = Array.from({ length: threads - 1 }, (_, helper) => {
      const workerData: Assignment = { setup, control: this.control, thread: helper + 1, threads };
      return new Worker(createRequire(import.meta.url).resolve('#dist/engine/thread.js'), { workerData })
        .on('error', (error) => (this.failure = new Error(`A training thread failed: ${error.message}`)))
        .on('exit', () => (this.failure ??= new Error('A training thread ended before its work was done.')));
    });
  }

  /** Lends a team for some work, and ends its threads however that work ends. */
  static async with<Result>(
    crew: Crew,
    threads: number,
    setup: unknown,
    work: (team: Team) => Promise<Result>,
  ): Promise<Result> {
    const team = new Team(crew, threads, setup);
    try {
      await team.helpersFinished();
      return await work(team);
    } finally {
      await Promise.all(team.helpers.map((helper) => helper.terminate()));
    }
  }

  async run(task: number, parts: number): Promise<void> {
    const { control, threads } = this;
    control[TASK] = task;
    control[PARTS] = parts;
    Atomics.store(control, FINISHED, 0);
    Atomics.add(control, ROUND, 1);
    Atomics.notify(control, ROUND);
    doShare(this.crew, { control, thread: 0, threads });
    await this.helpersFinished();
  }

  private async helpersFinished(): Promise<void> {
    for (let slices = 0, finished; (finished = Atomics.load(this.control, FINISHED)) < this.helpers.length;) {
      if (changes(this.control, FINISHED, finished, WAIT_SLICE_MS)) continue;
      // A thread's death is an event, which only the event loop can deliver.
      await setImmediate();
      if (this.failure) throw this.failure;
      if (++slices > LONGEST_WAIT_SLICES) throw new Error('A training thread has not answered for ten minutes.');
    }
  }
}
