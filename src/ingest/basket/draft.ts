// A basket while it is put together. Members come one at a time, and nothing reaches the workspace until all are sound.
import { bySymbol, symbolKey } from '../../contract/baskets';
import { type BasketMember, basketMember, type Dataset } from '../../contract/datasets';
import { Cancelled, UserError } from '../../contract/errors';
import type { Instrument } from '../../contract/instrument';
import { isSeries } from '../../contract/joins';
import { DAY, formatTime } from '../../contract/time';
import { dayOf, isDaily } from '../../contract/trading-dates';
import { adjust } from '../../market/adjust';
import { barAt, type Market, type WrittenBars } from '../../market/bars';
import { basketOf } from '../../market/basket';
import { dateShiftOn } from '../../market/trading-dates';
import { readBars } from '../../workspace/bar-files';
import { commitDataset, draftDataset, type NewDataset, type SaveOptions } from '../../workspace/datasets';
import { hashOf } from '../../workspace/hash';
import { withScratch } from '../../workspace/scratch';
import { commonest } from '../shared/statistics';
import { refuseTooLarge } from './limits';

export type NewMember = NewDataset & Pick<BasketMember, 'class'>;
export type NewBasket = Pick<Dataset, 'name' | 'source'> &
  Partial<Pick<Dataset, 'notes' | 'sample' | 'appended' | 'resampledFrom'>>;

/** Names the member in any failure of the work. */
export async function asMember<Result>(symbol: string, work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof UserError) || error instanceof Cancelled) throw error;
    throw new UserError('member-failed', { symbol, cause: error.reason });
  }
}

/** All that the index needs of a member, so that its other columns can be let go. */
function closesOf(member: BasketMember, written: WrittenBars): Market {
  const { time, close } = adjust(written, member.adjustments).bars;
  const dateShift = dateShiftOn(time, member);
  if (dateShift !== undefined) {
    const dateOf = (row: number): number => dayOf(time[row] + dateShift);
    const row = time.findIndex((_, row) => row > 0 && dateOf(row) === dateOf(row - 1));
    if (row > 0) throw new UserError('member-dates-repeat', { date: formatTime(DAY * dateOf(row)).slice(0, 10) });
  }
  const bars = { time, open: close, high: close, low: close, close, volume: null, columns: new Map() };
  return { bars, adjustment: null, rules: null, interval: member.interval, dateShift, instrument: member.instrument };
}

function instrumentOf(members: BasketMember[]): Instrument {
  const usual = <Key extends keyof Instrument>(key: Key) =>
    commonest(members.map(({ instrument }) => instrument[key])).item as Instrument[Key];
  // The index of daily bars sits on trading dates, at midnight in UTC.
  const clock = isDaily(members[0])
    ? { zone: 'UTC', dayEnd: '00:00' }
    : { zone: usual('zone'), dayEnd: usual('dayEnd') };
  return { ...clock, currency: usual('currency'), multiplier: 1, daysPerYear: usual('daysPerYear'), costs: {} };
}

const hashOfMembers = (members: BasketMember[]): string =>
  hashOf(members.map((one) => [one.name, one.hash, one.instrument, one.class, one.adjustments, one.realJumps]));

export class BasketDraft {
  private readonly members = new Map<string, { dataset: BasketMember; market: Market; place?(): Promise<void> }>();

  constructor(
    private readonly workspace: string,
    private readonly scratch: string,
  ) {}

  /** A member whose bars are not stored yet. `over` is the version of it that they extend or replace. */
  async add(bars: WrittenBars, details: NewMember, over?: SaveOptions['over']): Promise<void> {
    const { dataset, place } = await draftDataset(this.workspace, this.scratch, bars, details, over);
    this.enter(dataset, bars, place);
  }

  /** A member whose bars are in the workspace. */
  async keep(member: BasketMember): Promise<void> {
    this.enter(member, await readBars(this.workspace, member));
  }

  private enter(member: BasketMember, bars: WrittenBars, place?: () => Promise<void>): void {
    if (isSeries(member)) throw new UserError('member-is-series');
    if (member.interval === null) throw new UserError('member-is-ticks');
    // The schema puts the fields in one order, which the hash depends on.
    const dataset = basketMember.parse(member);
    this.members.set(symbolKey(dataset.name), { dataset, market: closesOf(dataset, bars), place });
    const counts = [...this.members.values()].map((one) => one.dataset.bars);
    const [{ length }, total] = [counts, counts.reduce((sum, count) => sum + count)];
    refuseTooLarge({ members: length, bars: total, cells: length * Math.max(...counts) });
  }

  async save({ notes = [], ...details }: NewBasket, options?: SaveOptions): Promise<Dataset> {
    const entries = [...this.members.values()].sort((a, b) => bySymbol(a.dataset, b.dataset));
    const members = entries.map(({ dataset }) => dataset);
    const interval = commonest(members.map((one) => one.interval)).item as number;
    const pair = [true, false].flatMap(
      (isUsual) => members.find((one) => (one.interval === interval) === isUsual) ?? [],
    );
    if (pair.length > 1) {
      const named = pair.map((one) => ({ symbol: one.name, interval: one.interval as number }));
      throw new UserError('member-intervals-differ', { members: named });
    }
    const instrument = instrumentOf(members);
    const { bars } = basketOf(entries, instrument);
    refuseTooLarge({ cells: bars.time.length * members.length });
    const found = { clock: 'UTC', atClose: false, interval, atMid: false, dateShift: 0 };
    const dataset: Dataset = {
      ...details,
      hash: hashOfMembers(members),
      bars: bars.time.length,
      first: barAt(bars, 0),
      last: barAt(bars, bars.time.length - 1),
      interval,
      columns: members[0].columns.filter((column) => members.every(({ columns }) => columns.includes(column))),
      leaks: [...new Set(members.flatMap(({ leaks = [] }) => leaks))],
      instrument,
      hasAdjustedClose: false,
      adjustments: [],
      simulated: members.some(({ simulated }) => simulated),
      reading: isDaily({ interval }) ? { found } : undefined,
      notes,
      createdAt: members[0].createdAt,
      members,
    };
    async function place(): Promise<void> {
      for (const entry of entries) await entry.place?.();
    }
    return commitDataset(this.workspace, { dataset, place }, options);
  }
}

export const withBasketDraft = <Result>(
  workspace: string,
  work: (draft: BasketDraft, scratch: string) => Promise<Result>,
): Promise<Result> => withScratch(workspace, (scratch) => work(new BasketDraft(workspace, scratch), scratch));

/** Stores a basket whose members' bars are at hand. */
export const saveBasket = (
  workspace: string,
  details: NewBasket,
  members: (Omit<NewMember, 'bars'> & { bars: WrittenBars })[],
  options?: SaveOptions,
): Promise<Dataset> =>
  withBasketDraft(workspace, async (draft) => {
    for (const { bars, ...member } of members) await asMember(member.name, () => draft.add(bars, member));
    return draft.save(details, options);
  });
