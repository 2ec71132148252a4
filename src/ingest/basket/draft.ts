// A basket while it is put together. Members come one at a time, and nothing reaches the workspace until all are sound.
import { bySymbol, symbolKey } from '../../contract/baskets';
import { type BasketMember, basketMember, type Dataset } from '../../contract/datasets';
import { Cancelled, hasCode, UserError } from '../../contract/errors';
import type { Monitor } from '../../contract/events';
import { isSeries } from '../../contract/joins';
import { formatTime } from '../../contract/time';
import type { WrittenBars } from '../../market/bars';
import { isStored, readBars, readingMany } from '../../workspace/bar-files';
import { commitDataset, draftDataset, type NewDataset, type SaveOptions } from '../../workspace/datasets';
import { adoptFunding } from '../../workspace/funding';
import { withScratch } from '../../workspace/scratch';
import { isInMemory, type Store } from '../../workspace/store';
import { describeBasket, extentOf, type NewBasket } from './describe';
import { type Closes, closesOf, indexOf } from './index-bars';
import { refuseTooLarge } from './limits';
import { onOneInterval } from './one-interval';

export type NewMember = Omit<NewDataset, 'bars'> & Pick<BasketMember, 'class'>;

/** Works on one member after another, and names the member in any failure. */
export async function eachMember<Member extends { name: string }>(
  members: Member[],
  work: (member: Member) => Promise<unknown>,
  progress?: { monitor: Monitor; stage: string },
): Promise<void> {
  for (const [index, member] of members.entries()) {
    if (progress?.monitor.signal.aborted) throw new Cancelled();
    progress?.monitor.report({ stage: progress.stage, fraction: index / members.length });
    try {
      await work(member);
    } catch (error) {
      if (hasCode(error, 'cancelled', 'basket-too-large') || !(error instanceof UserError)) throw error;
      throw new UserError('member-failed', { symbol: member.name, cause: error.reason });
    }
  }
}

/** Of a member's bars, only the times and closes stay in memory. */
export class BasketDraft {
  private readonly entries = new Map<string, { member: BasketMember; closes: Closes; place(): Promise<void> }>();
  private bars = 0;
  private longest = 0;
  /** The members that come together have one time, from before any was read. A forward test goes by it. */
  private readonly createdAt = formatTime(1000 * Date.now());

  constructor(
    private readonly workspace: Store,
    readonly scratch: string,
  ) {}

  /** Where members' funding rates wait until the basket is saved. */
  get fundingStore(): Store {
    return isInMemory(this.workspace) ? this.workspace : this.scratch;
  }

  /** A member whose bars are not stored yet. `over` is the version of it that they extend or replace. */
  async add(bars: WrittenBars, details: NewMember, over?: SaveOptions['over']): Promise<void> {
    const { workspace, scratch, createdAt } = this;
    const { dataset, place } = await draftDataset(workspace, scratch, bars, details, over);
    const { funding } = dataset.instrument;
    this.enter({ ...dataset, createdAt }, bars, () =>
      place().then(() => funding && adoptFunding(workspace, scratch, funding)),
    );
  }

  /** A member whose bars are in the workspace. */
  async keep(member: BasketMember): Promise<void> {
    this.enter(member, await readBars(this.workspace, member), async () => {
      if (!isStored(this.workspace, member.hash))
        throw new UserError('dataset-changed-meanwhile', { name: member.name });
    });
  }

  private enter(member: BasketMember, bars: WrittenBars, place: () => Promise<void>): void {
    if (isSeries(member)) throw new UserError('member-is-series');
    if (member.interval === null && member.bars > 1) throw new UserError('member-is-ticks');
    if (member.lowest !== undefined) throw new UserError('member-reaches-zero', { lowest: member.lowest });
    this.entries.set(symbolKey(member.name), { member, closes: closesOf(member, bars), place });
    [this.bars, this.longest] = [this.bars + member.bars, Math.max(this.longest, member.bars)];
    refuseTooLarge({ members: this.entries.size, bars: this.bars, cells: this.entries.size * this.longest });
  }

  async save(details: NewBasket, options?: SaveOptions): Promise<Dataset> {
    const entries = [...this.entries.values()].sort((a, b) => bySymbol(a.member, b.member));
    const closes = entries.map((entry) => entry.closes);
    const members = onOneInterval(
      entries.map(({ member }) => member),
      closes.map(({ time }) => time),
    ).map((member) => basketMember.parse(member));
    const extent = extentOf(indexOf(members, closes));
    refuseTooLarge({ cells: extent.bars * members.length });
    async function place(): Promise<void> {
      for (const entry of entries) await entry.place();
    }
    return commitDataset(this.workspace, { dataset: describeBasket(details, members, extent), place }, options);
  }
}

export const withBasketDraft = <Result>(workspace: Store, work: (draft: BasketDraft) => Promise<Result>) =>
  withScratch(workspace, (scratch) => readingMany(() => work(new BasketDraft(workspace, scratch)), workspace));

/** Stores a basket whose members' bars are at hand. */
export const saveBasket = (
  workspace: string,
  details: NewBasket,
  members: (NewMember & { bars: WrittenBars })[],
  options?: SaveOptions,
): Promise<Dataset> =>
  withBasketDraft(workspace, async (draft) => {
    await eachMember(members, ({ bars, ...member }) => draft.add(bars, member));
    return draft.save(details, options);
  });
