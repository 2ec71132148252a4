// What trading a range leaves.
import type { Rows } from '../market/ranges';
import type { Paid } from './costs';
import type { Fill } from './fills';
import type { Trade } from './trade-log';

export interface Ledger extends Paid {
  rows: Rows;
  /** At each close of the range; index 0 is `rows.start`. */
  equity: Float64Array;
  /** Signed units held into each close of the range, before any fill at that close. */
  units: Float64Array;
  /** The same, but a bar in which a stop or a target closed the position has the units that it began with. */
  exposed: Float64Array;
  /** The trailing stop at each close, where the account has one; NaN while it is flat. */
  trail: Float64Array | null;
  trades: Trade[];
  netProfit: number;
  /** The value of all fills. */
  traded: number;
  /** The bar in which equity reached zero and the account was closed out, and the price there, before slippage. */
  ruinedAt: number | null;
  ruinPrice: number | null;
  /** Set for a basket. Its `units` are then of its index, worth as much as all its positions, long and short. */
  portfolio?: PortfolioLedger;
}

export interface PortfolioLedger {
  /** Wanted at each close from the market's first to the end of its positions, with a column for each member. */
  weights: Float32Array;
  /** The value of its longs less that of its shorts, held into each close of the range. */
  net: Float64Array;
  /** What each member added. */
  members: (Paid & { netProfit: number; traded: number; trades: number })[];
  /** Each member's own ledger, on its own bars. They are large, so they are made only when asked for. */
  ledgers(): Ledger[];
  /** One of those, made alone where the other members have no bearing on it. */
  ledgerOf(member: number): Ledger;
  /** Of one of a member's trades, by its index among them. The range is traded again for it. */
  fillsOf(member: number, trade: number): Fill[];
}
