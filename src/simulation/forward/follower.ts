// A session and its journal. A decision counts once it is in the journal, and a restart replays the journal's bars, never the dataset's.
import { setImmediate } from 'node:timers/promises';
import { formatTime } from '../../contract/time';
import { parseTime } from '../../market/clock';
import type { Market } from '../../market/bars';
import type { ForwardFolder, ForwardRecord } from '../../workspace/forward';
import type { LineLog } from '../../workspace/line-log';
import { RecentBars } from '../../workspace/recent-bars';
import { createRuleSession, createSession } from '../session/create';
import type { Decision, Session, SessionState } from '../session/session';
import type { FeedBar } from '../session/slice';
import { type InputRanges, unusualInputs, watchRanges } from './input-ranges';
import { holdingsOf, type JournalEntry, type Tallying, targetsOf, totalsAfter } from './journal';
import type { NewRow } from './new-rows';
import { datasetToday, type LatestBars, pastMarket, type Terms } from './terms';

/** The most lines that a restart replays. */
const SNAPSHOT_EVERY = 500;

/** Where the follower stands, beside its session. */
interface Place {
  /** Where the journal's lines that it has taken in end. */
  offset: number;
  /** The time of the last row, and of the one after which it last refitted. */
  after: number;
  refitAfter: number;
  model: number;
  /** The journal's profit less the session's. A session that was made again on revised history may size or stop otherwise. */
  carried: number;
  ranges: InputRanges;
  latest: (FeedBar | null | undefined)[];
}

/** A session that has seen no bar, and what its inputs are called and were trained on. */
async function deciderOf(folder: ForwardFolder, { rule }: ForwardRecord, terms: Terms, index: number) {
  if (rule !== undefined)
    return { session: createRuleSession(rule, terms.dataset, terms.accounting), inputs: [], seen: null };
  const model = await folder.readModel(index);
  const policySettings = { ...terms.policySettings, backend: 'simd' as const };
  const session = await createSession({ ...terms, model, policySettings });
  return { session, inputs: model.info.features, seen: model.info.seen };
}

export class Follower {
  readonly journal: LineLog<JournalEntry>;
  readonly readers: RecentBars[];
  last: JournalEntry | undefined;
  private session!: Session;
  private inputs: string[] = [];
  private place: Place;
  private unsaved = 0;
  private readonly symbols: string[] | undefined;
  private readonly members: Map<string | undefined, number>;

  private constructor(
    private readonly folder: ForwardFolder,
    private readonly record: ForwardRecord,
    readonly terms: Terms,
  ) {
    this.journal = folder.journal();
    this.readers = terms.history.map(() => new RecentBars(folder.workspace));
    this.symbols = terms.dataset.members?.map(({ name }) => name);
    this.members = new Map(this.symbols?.map((symbol, member) => [symbol, member]) ?? [[undefined, 0]]);
    const [{ after }, latest] = [record, terms.history.map((bars) => bars.at(-1))];
    this.place = { offset: 0, after, refitAfter: after, model: 0, carried: 0, ranges: [], latest };
  }

  /** Only the holder of the test's lock may use one. @param past the bars before the start, if the caller has them */
  static async open(folder: ForwardFolder, record: ForwardRecord, past?: Market): Promise<Follower> {
    const follower = new Follower(folder, record, (await folder.readTerms()) as Terms);
    if (!(await follower.restore())) await follower.takeModel(0, past);
    await follower.replay();
    return follower;
  }

  get latest(): LatestBars {
    return this.place.latest.map((bar) => bar ?? undefined);
  }

  get standing(): Readonly<Pick<Place, 'after' | 'refitAfter' | 'model'>> {
    return this.place;
  }

  /** The extra columns that it reads. */
  get columns(): string[] {
    return this.session.parts.columns;
  }

  /** False if there is no snapshot that fits. One of another version of Holdout may not. */
  private async restore(): Promise<boolean> {
    const saved = await this.folder.readNotes<{ place: Place; session: SessionState }>('snapshot');
    if (!saved || !(saved.place?.offset <= this.journal.end)) return false;
    const { session, inputs } = await deciderOf(this.folder, this.record, this.terms, saved.place.model);
    try {
      session.restore(saved.session);
    } catch {
      return false;
    }
    [this.session, this.inputs, this.place] = [session, inputs, { ...this.place, ...saved.place }];
    this.last = saved.place.offset > 0 ? this.journal.at(saved.place.offset - 1) : undefined;
    return true;
  }

  private async replay(): Promise<void> {
    for (const { value: entry, end } of this.journal.from(this.place.offset)) {
      if (entry.model !== this.place.model) await this.takeModel(entry.model);
      const { equity } = this.step(entry.bars, targetsOf(entry));
      this.place.carried += entry.netProfit - (equity - this.record.capital);
      [this.last, this.place.offset] = [entry, end];
      // The lock is renewed by a timer.
      if (this.unsaved % SNAPSHOT_EVERY === 0) await setImmediate();
    }
  }

  /** Warms one of the test's models up on all bars so far, and hands it the account. */
  async takeModel(index: number, past?: Market): Promise<void> {
    const { folder, terms, place } = this;
    const { session, inputs, seen } = await deciderOf(folder, this.record, terms, index);
    if (!past) {
      const { dataset } = await folder.readRecord();
      const today = await datasetToday(folder.workspace, dataset.name, terms.dataset, session.parts.columns);
      past = await pastMarket(folder.workspace, today, terms, this.latest, place.after);
    }
    const ranges: InputRanges = [];
    await session.warmUp(past, seen ? watchRanges(ranges, parseTime(seen.from), parseTime(seen.to)) : undefined);
    if (this.session) session.takeOver(this.session);
    [this.session, this.inputs] = [session, inputs];
    Object.assign(place, { ranges, model: index, refitAfter: place.after });
    this.unsaved = Infinity;
  }

  /** The next refit is due a whole period from now. */
  skipRefit(): void {
    this.place.refitAfter = this.place.after;
    this.unsaved = Infinity;
  }

  private step(slice: FeedBar[], decided?: number[]): Decision {
    const decision = this.session.onBar(slice, decided);
    decision.equity += this.place.carried;
    for (const bar of slice) this.place.latest[this.members.get(bar.symbol) as number] = bar;
    this.place.after = decision.time;
    this.unsaved++;
    return decision;
  }

  /** Decides rows and journals them. If it throws, the follower is ahead of its journal and must be opened again. */
  decide(rows: (NewRow & { late: boolean })[], tallying: Tallying, now: () => number): void {
    const entries = rows.map(({ slice, closedAt, late, isUnfunded }) => {
      const decision = this.step(slice);
      const unusual = unusualInputs(this.place.ranges, decision).map((input) => this.inputs[input]);
      const [[asked], [{ position }]] = [decision.targets, decision.instruments];
      const entry = {
        ...{ time: formatTime(decision.time), closedAt, decidedAt: formatTime(now()), late, model: this.place.model },
        holdings: holdingsOf(decision, this.latest, this.symbols),
        ...(!this.symbols && asked !== position && { asked }),
        netProfit: decision.equity - tallying.capital,
        ...(isUnfunded && { isUnfunded }),
        ...(decision.isRuined && { isRuined: true as const }),
        ...(unusual.length > 0 && { unusual }),
        bars: slice,
      };
      return (this.last = { ...entry, totals: totalsAfter(this.last, entry, decision, tallying) });
    });
    this.place.offset = this.journal.append(entries);
  }

  /** @param isEnding otherwise it waits until enough has happened */
  async saveSnapshot(isEnding = false): Promise<void> {
    if (this.unsaved < (isEnding ? 1 : SNAPSHOT_EVERY)) return;
    await this.folder.writeNotes('snapshot', { place: this.place, session: this.session.save() });
    this.unsaved = 0;
  }
}
