// Futures and spreads do trade at zero and below. But 0, -1 and -999 are also how files write a price that is missing.
import type { Frame } from '../shared/frame';

/** In usual moves: how near the last price a doubtful one must be, before and after prices have been seen under zero. */
const [NEAR, NEAR_ONCE_UNDER] = [4, 20];
/** No market falls so far in one bar. Oil's day in 2020 was about 25 usual moves. */
const MISPRINT = 200;

export const mayBePlaceholder = (price: number): boolean =>
  price <= 0 && (price === 0 || price === -1 || /^-9{2,}(\.9+)?$/.test(String(price)));

/** Follows a file's prices, to tell a market that has come down to zero from a row that has no price. */
export class Placeholders {
  private last = NaN;
  private usualMove = 0;
  private rows = 0;
  private hasBeenUnder = false;

  /** Give it each row in turn. */
  isReal({ open, high, low, close }: Frame, row: number): boolean {
    if (!(open[row] > 0 && high[row] > 0 && low[row] > 0 && close[row] > 0)) {
      const prices = [open[row], high[row], low[row], close[row]];
      if (!prices.every((price) => price > 0 || this.isPossible(price, prices))) return false;
      this.hasBeenUnder = true;
    }
    const move = Math.max(high[row] - low[row], Math.abs(close[row] - this.last) || 0);
    this.usualMove += (move - this.usualMove) / Math.min(20, ++this.rows);
    this.last = close[row];
    return true;
  }

  private isPossible(price: number, ofItsBar: number[]): boolean {
    if (Number.isNaN(price)) return false;
    const isNear = (to: number, moves: number): boolean => Math.abs(to - this.last) <= moves * this.usualMove;
    if (isNear(price, this.hasBeenUnder ? NEAR_ONCE_UNDER : NEAR)) return true;
    if (mayBePlaceholder(price)) return ofItsBar.some((other) => other < 0 && !mayBePlaceholder(other));
    if (this.rows >= 20 && this.usualMove > 0 && !isNear(price, MISPRINT)) return false;
    // Some vendors put a minus before a price that was quoted and not traded.
    return this.hasBeenUnder || isNear(price, NEAR_ONCE_UNDER) || !isNear(-price, NEAR);
  }
}
