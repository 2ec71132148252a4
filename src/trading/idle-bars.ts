// Most bars only move the price, and need no step of the account. The figures are stepping's, to the last bit.
import type { AccountConfig } from '../contract/results';
import { BarRule, blankBar, type Market, readBar } from '../market/bars';
import type { Rows } from '../market/ranges';
import { type Account, gainOf } from './account';
import { worstPrice } from './fills';
import { widestQuote } from './spread';
import type { Ledger } from './statement';
import type { Stops } from './stops';
import { allowedTarget } from './targets';

export class IdleBars {
  private readonly bar = blankBar();
  /** The next row at which funding is paid or a full position changes size. */
  private due: number;
  /** The target that was last looked for, and the first row at which it no longer holds. */
  private steady = 0;
  private until: number;

  /** @param onTrail is told of each skipped row that may have moved a trailing stop */
  constructor(
    private readonly market: Market,
    private readonly config: AccountConfig,
    private readonly positions: ArrayLike<number>,
    private readonly account: Account,
    private readonly rows: Rows,
    private readonly curves: Pick<Ledger, 'equity' | 'units'> | null,
    private readonly onTrail: (row: number) => void,
  ) {
    const { start, end } = rows;
    this.due = market.funding || market.scale ? start : end;
    this.until = start;
  }

  /** Takes an idle account to the close before the next bar that needs a step, and fills in its curves. */
  skip(): void {
    const { market, config, account, rows } = this;
    const { state } = account;
    const from = state.row + 1;
    if (this.due < from) this.due = nextDue(market, from, rows.end);
    // After a stop, it is the refused target that must stay as it is.
    const target = state.target || state.stops.stoppedTarget;
    if (this.until < from || this.steady !== target)
      this.until = steadyUntil(market.rules, config.longOnly, this.positions, (this.steady = target), from, this.due);

    state.row = (state.units === 0 ? this.stayFlat(from, this.until) : this.hold(from, this.until)) - 1;
    state.time = market.bars.time[state.row];
    state.close = market.bars.close[state.row];
  }

  private stayFlat(row: number, end: number): number {
    if (this.curves === null) return end;
    const { equity } = this.curves;
    const value = this.config.capital + this.account.state.realised;
    for (const { start } = this.rows; row < end; row++) equity[row - start] = value;
    return row;
  }

  /** It ends before a bar that may ruin the account, or reach its stop or its target. Returns that row. */
  private hold(row: number, end: number): number {
    const { market, config, account, rows, curves } = this;
    const { capital, multiplier } = config;
    const { high, low, close } = market.bars;
    const { state, stops } = account;
    const { units: held, realised, basis } = state;
    if (stops?.waitsForAtr(state.stops)) return row;
    const { start } = rows;
    const side = Math.sign(held);
    const worst = worstPrice(high, low, side);
    const best = worstPrice(high, low, -side);
    const ceiling = stops?.targetOf(state.stops) ?? Infinity;
    let floor = stops?.stopOf(state.stops) ?? -Infinity;
    let lowest = Infinity;
    let highest = -Infinity;
    for (; row < end && realised + gainOf(held, basis, worst[row], multiplier) > -capital; row++) {
      if (stops !== null) {
        if (side * worst[row] - widestQuote(market, config, row, side) <= floor || side * best[row] > ceiling) break;
        if (stops.trails && side * best[row] > state.stops.peak) floor = this.trail(stops, row);
      }
      if (curves === null) continue;
      curves.equity[row - start] = capital + (realised + gainOf(held, basis, close[row], multiplier));
      curves.units[row - start] = held;
      if (low[row] < lowest) lowest = low[row];
      if (high[row] > highest) highest = high[row];
    }
    if (lowest <= highest) account.markRange(lowest, highest);
    return row;
  }

  /** Returns the signed stop after this bar. */
  private trail(stops: Stops, row: number): number {
    this.account.trailStop(readBar(this.market, row, this.bar));
    this.onTrail(row);
    return stops.stopOf(this.account.state.stops);
  }
}

/** The first row from this one on in which funding is paid, or a full position changes size; at most `end`. */
function nextDue({ funding, scale }: Market, row: number, end: number): number {
  for (; row < end; row++) {
    if (funding && (funding.gapFunding[row] !== 0 || funding.funding[row] !== 0)) break;
    if (scale && scale[row] !== scale[row - 1]) break;
  }
  return row;
}

/** The rules that move an account whose target is steady. */
const ACTING_RULES = BarRule.reset | BarRule.overdue | BarRule.flatten | BarRule.roll;

/** The first row from this one on at which the target changes or a rule acts; at most `end`. */
function steadyUntil(
  rules: Market['rules'],
  longOnly: boolean,
  positions: ArrayLike<number>,
  target: number,
  row: number,
  end: number,
): number {
  for (; row < end; row++) {
    const wanted = positions[row];
    if (wanted !== target && allowedTarget(0, longOnly, wanted, target) !== target) break;
    if (rules !== null && rules[row] & ACTING_RULES) break;
  }
  return row;
}
