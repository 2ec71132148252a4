import type { ExitReason } from '../contract/stops';
import type { Fill } from './fills';

/** From flat to flat, or to the other side. */
export interface Trade {
  side: 1 | -1;
  /** The bar whose decision opened it. */
  decisionBar: number;
  /** The bars in which its first and last fills fell; for an open trade, the latest bar. */
  entryBar: number;
  exitBar: number;
  /** Adjusted, with the spread and slippage. An open trade is valued at the last close. */
  entryPrice: number;
  exitPrice: number;
  /** The exit was not at its bar's open: at the close, or within the bar. */
  exitAtClose: boolean;
  /** Null while it is open. */
  exitReason: ExitReason | null;
  /** Its first stop, which a trailing stop moves on from, and its target. Adjusted; null where it has none. */
  stop: number | null;
  target: number | null;
  /** The most it held, at adjusted prices. */
  units: number;
  /** All the units that it opened or added, and the mean prices at which they were entered and left. */
  unitsTraded: number;
  averageEntry: number;
  averageExit: number;
  fills: number;
  fees: number;
  /** Carry and funding, which are negative where they were received. */
  carry: number;
  /** After every cost. */
  profit: number;
  /** Maximum adverse and favourable excursion: the lowest and highest that its profit stood, by the highs and lows of its bars. */
  mae: number;
  mfe: number;
  open: boolean;
  /** In a basket's ledger, whose rows its bars then are. */
  member?: number;
}

export interface KeptFills {
  trade: number;
  fills: Fill[];
}

function markExcursion(trade: Trade, profit: number): void {
  if (profit < trade.mae) trade.mae = profit;
  else if (profit > trade.mfe) trade.mfe = profit;
}

/** @param kept the units still held after these have left */
function averageExitAfter({ averageExit, unitsTraded }: Trade, units: number, price: number, kept: number): number {
  return averageExit + (price - averageExit) * (units / Math.max(units, unitsTraded - kept));
}

/** Groups an account's fills into trades. */
export class TradeLog {
  readonly closed: Trade[] = [];
  /** Its `profit` is only what has been realised. */
  open: Trade | null = null;
  /** Set to keep the fills of one trade, named by its index. */
  kept: KeptFills | null = null;

  onFill(fill: Fill): void {
    const { row, at, price, fee, priceCost, bought, position, exit } = fill;
    if (this.kept?.trade === this.closed.length) this.kept.fills.push(fill);
    const trade = (this.open ??= {
      side: position > 0 ? 1 : -1,
      decisionBar: at === 'open' ? row - 1 : row,
      entryBar: row,
      exitBar: row,
      entryPrice: price,
      exitPrice: price,
      exitAtClose: true,
      exitReason: null,
      stop: null,
      target: null,
      units: 0,
      unitsTraded: 0,
      averageEntry: 0,
      averageExit: 0,
      fills: 0,
      fees: 0,
      carry: 0,
      profit: 0,
      mae: 0,
      mfe: 0,
      open: true,
    });
    trade.units = Math.max(trade.units, Math.abs(position));
    const units = Math.abs(bought);
    if (bought * trade.side > 0) {
      trade.unitsTraded += units;
      trade.averageEntry += (price - trade.averageEntry) * (units / trade.unitsTraded);
    } else trade.averageExit = averageExitAfter(trade, units, price, Math.abs(position));
    trade.fills++;
    trade.fees += fee;
    trade.profit -= fee + priceCost;
    if (exit === null) return;
    trade.exitReason = exit;
    trade.exitBar = row;
    trade.exitPrice = price;
    trade.exitAtClose = at !== 'open';
    trade.open = false;
    markExcursion(trade, trade.profit);
    this.closed.push(trade);
    this.open = null;
  }

  onLevels({ stop, target }: Pick<Trade, 'stop' | 'target'>): void {
    if (this.open === null) return;
    this.open.stop = stop;
    this.open.target = target;
  }

  onCarry(paid: number): void {
    if (this.open === null) return;
    this.open.carry += paid;
    this.open.profit -= paid;
  }

  /** A gain that was realised. */
  onProfit(amount: number): void {
    if (this.open !== null) this.open.profit += amount;
  }

  onMark(unrealised: number): void {
    if (this.open !== null) markExcursion(this.open, this.open.profit + unrealised);
  }

  /** The open trade, valued at a close. */
  valuedAt(row: number, close: number, held: number, unrealised: number): Trade | null {
    if (this.open === null) return null;
    const trade = { ...this.open, exitBar: row, exitPrice: close, profit: this.open.profit + unrealised };
    trade.averageExit = averageExitAfter(trade, Math.abs(held), close, 0);
    markExcursion(trade, trade.profit);
    return trade;
  }
}
