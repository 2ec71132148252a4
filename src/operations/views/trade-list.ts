import { exitReason as reasons, isStopExit } from '../../contract/stops';
import type { ShownTrade, TradeColumn, TradeListing } from '../../contract/trades';
import type { Market } from '../../market/bars';
import { firstRowFrom, type Rows } from '../../market/ranges';
import type { Ledger } from '../../trading/ledger';
import type { Trade } from '../../trading/trade-log';

/** A fill at a close comes after its bar, and one at an open before it. */
const barsHeld = ({ decisionBar, exitBar, exitAtClose }: Trade): number =>
  exitBar - decisionBar - (exitAtClose ? 0 : 1);

function sortKey(trade: Trade, column: Exclude<TradeColumn, 'number' | 'entryTime' | 'exitTime'>): number {
  if (column === 'exitReason') return trade.exitReason ? reasons.options.indexOf(trade.exitReason) : -1;
  return column === 'bars' ? barsHeld(trade) : trade[column];
}

/** The trades of every range in time order, and sorted and filtered views of them. */
export class TradeList {
  readonly all: Trade[];
  readonly #entryBars: Int32Array;
  /** The index of each range's first trade, and then the number of trades. */
  readonly #firsts = [0];
  #listed: { key: string; order: Uint32Array; profit: number } | null = null;

  constructor(
    private readonly market: Market,
    ledgers: Ledger[],
  ) {
    this.all = ([] as Trade[]).concat(...ledgers.map(({ trades }) => trades));
    this.#entryBars = new Int32Array(this.all.length).map((_, index) => this.all[index].entryBar);
    for (const { trades } of ledgers) this.#firsts.push(this.#firsts[this.#firsts.length - 1] + trades.length);
  }

  /** The indices of the trades entered in some rows. */
  enteredIn({ start, end }: Rows): Rows {
    return { start: firstRowFrom(this.#entryBars, start), end: firstRowFrom(this.#entryBars, end) };
  }

  shown(index: number): ShownTrade {
    const { exitAtClose, ...trade } = this.all[index];
    const { time } = this.market.bars;
    return {
      ...trade,
      number: index + 1,
      range: this.#firsts.findLastIndex((first) => first <= index),
      exitDecisionBar: trade.open ? null : trade.exitBar - (exitAtClose || isStopExit(trade.exitReason) ? 0 : 1),
      entryTime: time[trade.entryBar],
      exitTime: time[trade.exitBar],
      bars: barsHeld(this.all[index]),
    };
  }

  /** The indices of the trades that pass, in order, and their profit. The last listing is kept for its next page. */
  list(listing: TradeListing): { order: Uint32Array; profit: number } {
    const key = JSON.stringify(listing);
    if (this.#listed?.key === key) return this.#listed;

    const { range, side, outcome, exitReason, fewestBars = 0, sortBy, descending } = listing;
    const [start, end] = range === undefined ? [0, this.all.length] : this.#firsts.slice(range, range + 2);
    const passes = (trade: Trade): boolean =>
      (side === undefined || trade.side === side) &&
      (outcome === undefined || trade.profit > 0 === (outcome === 'won')) &&
      (exitReason === undefined || trade.exitReason === exitReason) &&
      barsHeld(trade) >= fewestBars;
    const order = new Uint32Array(end - start || 0).map((_, i) => start + i).filter((i) => passes(this.all[i]));

    if (sortBy !== 'number' && sortBy !== 'entryTime' && sortBy !== 'exitTime') {
      const keys = Float64Array.from(this.all, (trade) => sortKey(trade, sortBy));
      order.sort((a, b) => keys[a] - keys[b] || a - b);
    }
    if (descending) order.reverse();
    this.#listed = { key, order, profit: order.reduce((sum, index) => sum + this.all[index].profit, 0) };
    return this.#listed;
  }
}
