// A record's changes of position, and what they gained from the prices that followed.
import type { AccountConfig } from '../../contract/results';
import { DAY } from '../../contract/time';
import { BarRule, type Market } from '../../market/bars';
import { aboveZero } from '../../market/below-zero';
import type { Ledger } from '../../trading/ledger';
import { addCall, type Calls, noCalls, PricePath } from './foresight';

/** Money, and how many standard errors it is above zero. */
export interface Gain {
  money: number;
  z: number;
}

/** The z-score of a result that luck gives one time in twenty. */
export const SIGNIFICANT = 1.645;

/** Of parts that are independent. It holds however much their sizes differ. */
export function gainOf(parts: Iterable<number>): Gain {
  let [money, squares] = [0, 0];
  for (const part of parts) {
    money += part;
    squares += part * part;
  }
  return { money, z: squares > 0 ? money / Math.sqrt(squares) : 0 };
}

export class Fills {
  /** The prices that fills are made at: opens, or closes. */
  readonly path: PricePath;
  /** The rows from a decision to its fill. */
  readonly delay: number;
  readonly rows: number[] = [];
  /** Money for each point that the price moves; below 0 for a sale. */
  readonly sizes: number[] = [];

  constructor(
    traded: Market,
    readonly config: AccountConfig,
    readonly ledger: Ledger,
  ) {
    // A stop counts as a fill at the next of these prices, so the bar that it fell in is not left out.
    const { rows, exposed: units } = ledger;
    const market = aboveZero(traded);
    this.delay = config.fill === 'close' ? 0 : 1;
    this.path = new PricePath(market, this.delay ? market.bars.open : market.bars.close, rows);
    for (let i = 1; i < units.length; i++) {
      if (units[i] === units[i - 1]) continue;
      this.rows.push(rows.start + i - 1 + this.delay);
      this.sizes.push((units[i] - units[i - 1]) * config.multiplier);
    }
  }

  /** A session that ends flat holds nothing over the night after it. */
  #endsFlat(row: number): boolean {
    return ((this.path.market.rules?.[row] ?? 0) & BarRule.flatten) !== 0;
  }

  /** The points that a position taken at this row's price makes before the next chance to trade. */
  moveFrom(row: number): number {
    const { prices, market } = this.path;
    return (this.#endsFlat(row) ? market.bars.close[row] : prices[row + 1]) - prices[row];
  }

  /** What the position made between the close before this row and its open. */
  gainOfJumpTo(row: number): number {
    const { open, close } = this.path.market.bars;
    const held = this.#endsFlat(row - 1) ? 0 : this.ledger.exposed[row - this.delay - this.ledger.rows.start];
    return held * (open[row] - close[row - 1]) * this.config.multiplier;
  }

  /**
   * Each fill calls the next move. Small adjustments of a position call little, and are left out.
   * A leak may be in the exits alone, or in a slow filter, which shows only when a side is taken up after a pause.
   */
  get calls(): Record<'all' | 'exits' | 'afterPause', Calls> {
    const { prices, market, step } = this.path;
    const values = this.sizes.map((size, fill) => size * prices[this.rows[fill]]);
    const usual = Math.sqrt(values.reduce((sum, value) => sum + value * value, 0) / values.length);
    const pause = Math.max(5, DAY / (market.interval ?? step));
    const calls = { all: noCalls(), exits: noCalls(), afterPause: noCalls() };
    const lastHeld = new Map<number, number>();
    this.rows.forEach((row, fill) => {
      const at = row + 1 - this.delay - this.ledger.rows.start;
      const [before, after] = [Math.sign(this.ledger.exposed[at - 1]), Math.sign(this.ledger.exposed[at])];
      lastHeld.set(before, row);
      if (after !== 0 && !(row - (lastHeld.get(after) ?? NaN) < pause)) addCall(calls.afterPause, row, after);
      if (after === 0) addCall(calls.exits, row, -before);
      if (Math.abs(values[fill]) >= usual / 3) addCall(calls.all, row, values[fill]);
    });
    return calls;
  }

  /** The bars between the chances to trade that the record takes: 24 for a daily rule on hourly bars. */
  get cadence(): number {
    const gaps = this.rows.slice(1, 2000).map((row, fill) => row - this.rows[fill]);
    // A holiday shortens a few. Trades that keep to no clock have gaps of every length, down to one bar.
    const [least, short] = [0.02, 0.2].map((part) => gaps.sort((a, b) => a - b)[Math.floor(part * gaps.length)]);
    return least >= 0.7 * short ? short : 1;
  }

  /** What would be lost if each fill within a stretch were made at the price that ends it, by the row that the stretch starts at. */
  gainsWithin({ starts, ends }: { starts: number[]; ends: number[] }): Map<number, number> {
    const { prices, rows } = this.path;
    const parts = new Map<number, number>();
    let stretch = -1;
    this.rows.forEach((row, fill) => {
      while (starts[stretch + 1] <= row) stretch++;
      if (!(row < ends[stretch])) return;
      const gain = this.sizes[fill] * (prices[Math.min(rows.end - 1, ends[stretch])] - prices[row]);
      parts.set(starts[stretch], (parts.get(starts[stretch]) ?? 0) + gain);
    });
    return parts;
  }

  /** What would be lost if every fill came so many bars later. */
  gainOver(bars: number): number {
    return gainOf(this.gainsWithin({ starts: this.rows, ends: this.rows.map((row) => row + bars) }).values()).money;
  }
}
