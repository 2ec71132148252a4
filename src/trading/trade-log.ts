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
  fees: number;
  /** After every cost. */
  profit: number;
  /** Maximum adverse and favourable excursion: the lowest and highest that its profit stood, by the highs and lows of its bars. */
  mae: number;
  mfe: number;
  open: boolean;
  /** In a basket's ledger, whose rows its bars then are. */
  member?: number;
}

function markExcursion(trade: Trade, profit: number): void {
  if (profit < trade.mae) trade.mae = profit;
  else if (profit > trade.mfe) trade.mfe = profit;
}

/** Groups an account's fills into trades. */
export class TradeLog {
  readonly closed: Trade[] = [];
  /** Its `profit` is only what has been realised. */
  open: Trade | null = null;

  onFill({ row, at, price, fee, priceCost, position, exit }: Fill): void {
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
      fees: 0,
      profit: 0,
      mae: 0,
      mfe: 0,
      open: true,
    });
    trade.units = Math.max(trade.units, Math.abs(position));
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

  /** A gain that was realised, or carry that was paid. */
  onProfit(amount: number): void {
    if (this.open !== null) this.open.profit += amount;
  }

  onMark(unrealised: number): void {
    if (this.open !== null) markExcursion(this.open, this.open.profit + unrealised);
  }

  /** The open trade, valued at a close. */
  valuedAt(row: number, close: number, unrealised: number): Trade | null {
    if (this.open === null) return null;
    const trade = { ...this.open, exitBar: row, exitPrice: close, profit: this.open.profit + unrealised };
    markExcursion(trade, trade.profit);
    return trade;
  }
}
