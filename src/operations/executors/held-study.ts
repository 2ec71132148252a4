// A study as a worker holds it: its plans, its bars and the threads that have been given them.
import type { Market } from '../../market/bars';
import { type Lane, lanesThatFit } from '../../research/run-pool';
import { type RunId, type RunInput, runName, type RunOutcome } from '../../research/study/runs';
import { decodePlans } from './sent-input';
import type { FileLabel, StudyStore } from './study-store';

export type OpenLane = (input: RunInput, signal: AbortSignal) => Lane<RunId, RunOutcome>;

export class HeldStudy {
  /** Of the runs that are under way. */
  readonly fractions = new Map<string, number>();
  /** How many of its runs fit in memory at once, when that is known. */
  capacity = Infinity;
  /** Null if the server no longer has it. */
  readonly loaded: Promise<RunInput | null>;
  readonly #release = new AbortController();
  readonly #lanes = new Set<ReturnType<OpenLane>>();
  readonly #idle: ReturnType<OpenLane>[] = [];

  constructor(
    readonly store: StudyStore,
    plans: FileLabel,
    readonly bars: FileLabel,
    market: Promise<Market | null>,
    private readonly openLane: OpenLane,
  ) {
    this.loaded = Promise.all([store.fetch(plans, 'plans'), market]).then(([bytes, market]) => {
      const input = bytes && market && { ...decodePlans(bytes), market };
      if (input) this.capacity = lanesThatFit(input);
      return input;
    });
  }

  get isReleased(): boolean {
    return this.#release.signal.aborted;
  }

  async perform(input: RunInput, id: RunId, threads: number): Promise<RunOutcome> {
    this.#release.signal.throwIfAborted();
    const lane = this.#idle.pop() ?? this.openLane(input, this.#release.signal);
    this.#lanes.add(lane);
    try {
      const outcome = await lane.perform({ id, threads }, (fraction) => this.fractions.set(runName(id), fraction));
      this.#idle.push(lane);
      return outcome;
    } catch (error) {
      await this.#close(lane);
      throw error;
    } finally {
      this.fractions.delete(runName(id));
    }
  }

  async closeIdleLanes(): Promise<void> {
    await Promise.all(this.#idle.splice(0).map((lane) => this.#close(lane)));
  }

  #close(lane: ReturnType<OpenLane>): Promise<unknown> {
    this.#lanes.delete(lane);
    return lane.close();
  }

  /** Ends its threads, and any run with them. */
  async release(): Promise<void> {
    this.#release.abort();
    await Promise.all([...this.#lanes].map((lane) => lane.close()));
  }
}
