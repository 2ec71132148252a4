import type { BasketMember } from '../../contract/datasets';
import { exitReason as reasons, isStopExit } from '../../contract/stops';
import type { ShownTrade, TradeColumn, TradeListing } from '../../contract/trades';
import type { Market } from '../../market/bars';
import { firstRowFrom, memberRows, type Rows } from '../../market/ranges';
import { classesOf } from '../../trading/contributions';
import type { Ledger } from '../../trading/ledger';
import type { Trade } from '../../trading/trade-log';

/** What a basket adds, to its portfolio's trades and to one member's. */
interface InBasket {
  members?: Pick<BasketMember, 'name' | 'class'>[];
  fillsAtNextClose?: boolean;
}

/** The trades of every range in time order, and sorted and filtered views of them. */
export class TradeList {
  readonly all: Trade[];
  readonly #entryBars: Int32Array;
  /** The index of each range's first trade, and then the number of trades. */
  readonly #firsts = [0];
  /** Of each of a portfolio's trades, among its member's. */
  readonly #ownNumbers?: Int32Array;
  #listed: { key: string; order: Uint32Array; profit: number } | null = null;

  constructor(
    private readonly market: Market,
    ledgers: Ledger[],
    private readonly basket: InBasket = {},
  ) {
    this.all = ([] as Trade[]).concat(...ledgers.map(({ trades }) => trades));
    this.#entryBars = new Int32Array(this.all.length).map((_, index) => this.all[index].entryBar);
    for (const { trades } of ledgers) this.#firsts.push(this.#firsts[this.#firsts.length - 1] + trades.length);
    const counts = basket.members?.map(() => 0);
    if (counts) this.#ownNumbers = Int32Array.from(this.all, ({ member = 0 }) => ++counts[member]);
  }

  /** A fill at a close comes after its bar, and one at an open before it. A member's bars are its own. */
  #barsHeld({ decisionBar, entryBar, exitBar, exitAtClose, member }: Trade): number {
    const from = this.basket.fillsAtNextClose ? entryBar : decisionBar;
    const { basket } = this.market;
    const own = basket && member !== undefined && memberRows(basket, member, { start: from, end: exitBar });
    return (own ? own.end - own.start : exitBar - from) - (exitAtClose ? 0 : 1);
  }

  /** Whether an exit was decided at the close before its bar. */
  #wasExitOrdered(reason: Trade['exitReason'], atClose: boolean): boolean {
    return (this.basket.fillsAtNextClose && reason === 'signal') || !(atClose || isStopExit(reason));
  }

  #sortKey(trade: Trade, column: Exclude<TradeColumn, 'number' | 'entryTime'>): number {
    if (column === 'exitReason') return trade.exitReason ? reasons.options.indexOf(trade.exitReason) : -1;
    // Members are kept in the order of their symbols.
    if (column === 'symbol') return trade.member ?? 0;
    if (column === 'exitTime') return trade.exitBar;
    return column === 'bars' ? this.#barsHeld(trade) : trade[column];
  }

  /** The indices of the trades entered in some rows. */
  enteredIn({ start, end }: Rows): Rows {
    return { start: firstRowFrom(this.#entryBars, start), end: firstRowFrom(this.#entryBars, end) };
  }

  shown(index: number): ShownTrade {
    const { exitAtClose, member, ...trade } = this.all[index];
    const { time } = this.market.bars;
    return {
      ...trade,
      number: index + 1,
      range: this.#firsts.findLastIndex((first) => first <= index),
      ...(member !== undefined && { symbol: this.basket.members?.[member].name, ownNumber: this.#ownNumbers?.[index] }),
      exitDecisionBar: trade.open ? null : trade.exitBar - Number(this.#wasExitOrdered(trade.exitReason, exitAtClose)),
      entryTime: time[trade.entryBar],
      exitTime: time[trade.exitBar],
      bars: this.#barsHeld(this.all[index]),
    };
  }

  /** The indices of the trades that pass, in order, and their profit. The last listing is kept for its next page. */
  list(listing: TradeListing): { order: Uint32Array; profit: number } {
    const key = JSON.stringify(listing);
    if (this.#listed?.key === key) return this.#listed;

    const { range, side, outcome, exitReason, fewestBars = 0, sortBy, descending } = listing;
    const [start, end] = range === undefined ? [0, this.all.length] : this.#firsts.slice(range, range + 2);
    const classes = listing.class !== undefined && classesOf(this.basket.members ?? []);
    const passes = (trade: Trade): boolean =>
      (!classes || classes[trade.member ?? 0] === listing.class) &&
      (side === undefined || trade.side === side) &&
      (outcome === undefined || trade.profit > 0 === (outcome === 'won')) &&
      (exitReason === undefined || trade.exitReason === exitReason) &&
      (fewestBars === 0 || this.#barsHeld(trade) >= fewestBars);
    const order = new Uint32Array(end - start || 0).map((_, i) => start + i).filter((i) => passes(this.all[i]));

    if (sortBy !== 'number' && sortBy !== 'entryTime') {
      const keys = Float64Array.from(this.all, (trade) => this.#sortKey(trade, sortBy));
      order.sort((a, b) => keys[a] - keys[b] || a - b);
    }
    if (descending) order.reverse();
    this.#listed = { key, order, profit: order.reduce((sum, index) => sum + this.all[index].profit, 0) };
    return this.#listed;
  }
}
