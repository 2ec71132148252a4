// A strategy trading bars as they come. A backtest gives the same results faster, by taking each part over all the bars in turn.
import { setImmediate } from 'node:timers/promises';
import { UserError } from '../../contract/errors';
import { formatTime } from '../../contract/time';
import { CrossSection, type CrossSectionState, sectionsIn } from '../../features/cross-sections';
import { asBasket, rowTimeOf } from '../../market/basket';
import { type Bar, type Basket, blankBar, type Market, readBar } from '../../market/bars';
import { memberRows, sliceMarket } from '../../market/ranges';
import type { BasketAccount } from '../../trading/portfolio/allocation';
import { PortfolioSizer, type SizerState } from '../../trading/portfolio/sizer';
import type { Trade } from '../../trading/trade-log';
import { type Book, bookOf } from './book';
import { type Decider, Signaller, type SignallerState } from './signaller';
import { barOf, type FeedBar, isPossible, marketOfBar, type Slice } from './slice';

/** Where a session stands in one instrument, after a row. */
export interface InstrumentDecision {
  /** The policy's target at this close. It goes on after ruin. After a stop it is 0, until the policy has a new one. */
  position: number;
  /** Under a volatility target, or in a basket: the signed fraction of capital that is wanted. */
  weight?: number;
  /** The features before scaling, and what else the policy gave. Both are empty where it had no bar. */
  inputs: number[];
  outputs: number[];
  /** The open trade's levels for the next bar, adjusted. */
  stop: number | null;
  target: number | null;
  /** After any fill at this close. */
  units: number;
  /** The trades that ended in this bar, and the one still open, valued at this close. */
  closedTrades: Trade[];
  openTrade: Trade | null;
}

/** What a session did at a row. */
export interface Decision {
  time: number;
  equity: number;
  isRuined: boolean;
  /** What the book was given: one instrument's position before its account's rules, or a basket's weights. */
  targets: number[];
  /** One, or a basket's members in their order. */
  instruments: InstrumentDecision[];
}

/** All that a session remembers. It survives JSON, and does not grow with the bars seen. */
export interface SessionState {
  /** Names the model and settings that it is the state of. */
  key: string;
  /** Of the latest row. */
  time: number | null;
  signallers: SignallerState[];
  sections: CrossSectionState[];
  sizer: SizerState | null;
  book: unknown;
}

export interface SessionParts extends Decider {
  key: string;
  interval: number | null;
  /** One, or a basket's members. */
  instruments: (Pick<Market, 'instrument' | 'dateShift'> & { symbol?: string })[];
  /** The extra columns that its features read. */
  columns: string[];
}

/** Is told each instrument's features, some bars at a time. */
export type FeatureWatcher = (time: Float64Array, features: Float64Array[]) => void;

const WARM_UP_BLOCK = 4096;

export class Session {
  private time: number | null = null;
  private readonly signallers: Signaller[];
  private readonly sections: CrossSection[];
  private readonly sizer: PortfolioSizer | null;
  private readonly book: Book;
  private readonly members: Map<string | undefined, number>;

  constructor(readonly parts: SessionParts) {
    const { instruments, interval, account, features } = parts;
    this.signallers = instruments.map(({ instrument }) => new Signaller(parts, { instrument, interval }));
    this.sections = account.portfolio
      ? sectionsIn(features).map((one) => new CrossSection(one, instruments.length))
      : [];
    this.sizer = account.portfolio ? new PortfolioSizer(account as BasketAccount, interval) : null;
    this.book = bookOf(account, interval);
    this.members = new Map(instruments.map(({ symbol }, member) => [symbol, member]));
  }

  /** @param decided the targets, where the row has been decided before and that must stand */
  onBar(slice: Slice, decided?: number[]): Decision {
    const { book, sizer, signallers, parts } = this;
    const { time, given } = this.admit(slice);
    const bars = given.map((one) => one && barOf(one));
    given.forEach((one, member) => {
      for (const account of [book.holdings[member].account, signallers[member].watched])
        if (account && one?.rolledFrom) account.state.rollFrom ??= one.rolledFrom;
    });

    this.decide(this.blockOf(time, given), (member) => bars[member] as Bar);
    const due = bars.flatMap((bar, member) => (bar ? [{ member, bar, isLast: Boolean(given[member]?.isLast) }] : []));
    const targets = decided ?? Array.from(sizer?.weights ?? [signallers[0].position]);
    book.onRow(due, targets);

    const instruments = signallers.map(({ position: wanted, inputs, outputs }, member): InstrumentDecision => {
      const { account, log } = book.holdings[member];
      // A rule knows nothing of hours and stops, so its position is what the account makes of it.
      const own = parts.scaler ? (parts.account.longOnly ? Math.max(0, wanted) : wanted) : account.state.target;
      const scaled = parts.account.volTarget ? own * (bars[0]?.scale ?? 0) + 0 : undefined;
      return {
        position: sizer ? sizer.positions[member] : own,
        weight: sizer ? sizer.weights[member] : scaled,
        ...(bars[member] ? { inputs, outputs } : { inputs: [], outputs: [] }),
        ...account.levels,
        units: account.state.units,
        closedTrades: log.closed.splice(0),
        openTrade: account.openTrade,
      };
    });
    return { time, equity: book.equity, isRuined: book.isRuined, targets, instruments };
  }

  /** Decides bars of the past, many at a time, and trades none of them: its account stays as it is. */
  async warmUp(market: Market, watch?: FeatureWatcher): Promise<void> {
    const bar = blankBar();
    const whole = asBasket(market);
    for (let start = 0; start < market.bars.time.length; start += WARM_UP_BLOCK) {
      const block = sliceMarket(whole, { start, end: start + WARM_UP_BLOCK });
      const { members } = whole.basket;
      const firsts = members.map((_, member) => memberRows(whole.basket, member, { start, end: start }).start);
      // From the whole, since a roll reads the next bar's adjustment.
      this.decide(block, (member, row) => readBar(members[member].market, firsts[member] + row, bar), watch);
      await setImmediate();
    }
  }

  /** Features, then each instrument's target, then a basket's weights. */
  private decide(rows: Market, barAt: (member: number, row: number) => Bar, watch?: FeatureWatcher): void {
    const block = this.sections.reduce((market, section) => section.addTo(market), rows);
    const positions = (block.basket as Basket).members.map(({ market }, member) => {
      if (market.bars.time.length === 0) return new Float32Array(0);
      const { positions, features } = this.signallers[member].decide(market, (row) => barAt(member, row));
      watch?.(market.bars.time, features);
      return positions;
    });
    this.sizer?.update(block, positions);
    this.time = block.bars.time[block.bars.time.length - 1];
  }

  /** The slice's bars by member, and their time. A slice that is refused changes nothing. */
  private admit(slice: Slice): { time: number; given: (FeedBar | undefined)[] } {
    const { instruments, interval } = this.parts;
    if (slice.length === 0 || slice.length > instruments.length)
      throw new UserError('slice-size', { bars: slice.length });
    const given: (FeedBar | undefined)[] = instruments.map(() => undefined);
    const times = slice.map((bar) => {
      const member = this.sizer ? this.members.get(bar.symbol) : 0;
      if (member === undefined || given[member]) throw new UserError('slice-symbol', { symbol: bar.symbol ?? '' });
      if (!isPossible(bar)) throw new UserError('impossible-bar');
      if (bar.low <= 0) this.admitBelowZero();
      given[member] = bar;
      return this.sizer ? rowTimeOf(bar.time, instruments[member].dateShift) : bar.time;
    });
    const [[time], last] = [times, this.time ?? -Infinity];
    if (times.some((other) => other !== time)) throw new UserError('slice-times');
    // Only ticks may share a time.
    if (time < last || (time === last && interval !== null))
      throw new UserError('bar-out-of-order', { time: formatTime(time), last: formatTime(last) });
    return { time, given };
  }

  private admitBelowZero(): void {
    const { account } = this.parts;
    if (account.quantity === null) throw new UserError('quantity-needed');
    if (account.costs.impact) throw new UserError('needs-prices-above-zero', { what: 'impact' });
    if (this.signallers[0].features.readsReturns) throw new UserError('needs-prices-above-zero', { what: 'features' });
  }

  /** A slice as a basket of one row. */
  private blockOf(time: number, given: (FeedBar | undefined)[]): Market {
    const { instruments, interval, columns } = this.parts;
    const members = instruments.map(({ instrument, dateShift }, member) => ({
      market: { ...marketOfBar(given[member], columns), rules: null, instrument, interval, dateShift },
      slots: new Int32Array(given[member] ? 1 : 0),
      end: given[member]?.isLast ? 0 : Infinity,
    }));
    const [{ market }] = members;
    return { ...market, bars: { ...market.bars, time: Float64Array.of(time) }, basket: { members, origin: 0 } };
  }

  save(): SessionState {
    return structuredClone({
      key: this.parts.key,
      time: this.time,
      signallers: this.signallers.map((signaller) => signaller.save()),
      sections: this.sections.map((section) => section.save()),
      sizer: this.sizer?.save() ?? null,
      book: this.book.save(),
    });
  }

  restore(saved: SessionState): void {
    const { key, time, signallers, sections, sizer, book } = structuredClone(saved);
    if (key !== this.parts.key) throw new UserError('session-state-differs');
    this.time = time;
    this.signallers.forEach((signaller, member) => signaller.restore(signallers[member]));
    this.sections.forEach((section, index) => section.restore(sections[index]));
    if (sizer) this.sizer?.restore(sizer);
    this.book.restore(book);
  }

  /** Goes on with the positions and the profit of a session that has the same account, and another model. */
  takeOver(other: Session): void {
    this.book.restore(structuredClone(other.book.save()));
  }
}
