// Whether a signal foretells the return over a horizon.
//
// Summing signal times the next h returns is the same as summing each return times the last h signals (Hodrick's
// reverse regression). Those terms do not overlap, and on noise each has a mean of zero whatever came before it. So their
// sum over the root of their summed squares is close to normal, with fat tails and clustered volatility too.
import type { ForwardReturns } from './forward-returns';

/** A signal has cancelled out, as a wave does over its period, once its variance ratio is this far under its peak. */
const CANCELLED = 0.4;

export interface TestOutcome {
  t: number;
  halves: [number, number];
  horizon: number;
  /** The signal's sum over the horizon, squared and for each bar. On white noise it is the same at every horizon. */
  variation: number;
}

/** A signal by its running totals, so that its mean over any number of bars is one subtraction. */
export class Signal {
  private readonly totals: Float64Array;

  /** @param scores z-scores, which are cut off at 1 */
  constructor(scores: Float64Array) {
    const totals = (this.totals = new Float64Array(scores.length + 1));
    for (let row = 0, total = 0; row < scores.length; row++) {
      // Branches would be guessed wrong too often here.
      total += (Math.abs(scores[row] + 1) - Math.abs(scores[row] - 1)) / 2;
      totals[row + 1] = total;
    }
  }

  /** Over the bars that end with this row; 0 until there are so many. */
  meanAt(row: number, bars: number): number {
    return row + 1 < bars ? 0 : (this.totals[row + 1] - this.totals[row + 1 - bars]) * (1 / bars);
  }

  /** What its mean over a horizon earns for each unit that it trades. It only ranks horizons. */
  gainPerTurnover({ rows, returns }: ForwardReturns, horizon: number): number {
    let gain = 0;
    let turnover = 0;
    let held = 0;
    for (let i = 0; i < rows.length; i++) {
      const position = this.meanAt(rows[i], horizon);
      gain += position * returns[i];
      turnover += Math.abs(position - held);
      held = position;
    }
    return gain / turnover;
  }

  /** At rising horizons, as far as it has not cancelled out. */
  testEach(forward: ForwardReturns, horizons: number[]): TestOutcome[] {
    const outcomes: TestOutcome[] = [];
    for (const horizon of horizons) {
      const outcome = this.test(forward, horizon);
      if (!outcome || outcomes.some(({ variation }) => outcome.variation < CANCELLED * variation)) break;
      outcomes.push(outcome);
    }
    return outcomes;
  }

  /** Null where there is nothing to test. */
  test(forward: ForwardReturns, horizon: number): TestOutcome | null {
    const count = forward.rows.length;
    const early = this.sumsOver(forward, horizon, 0, count >> 1, 0);
    const late = this.sumsOver(forward, horizon, count >> 1, count, early.offset);
    // Foretelling only the size of a move, in a market that drifts, is no edge. The smaller of the two readings stands.
    const sum = early.sum + late.sum;
    const fromDrift = forward.driftPerSize * (early.withSize + late.withSize);
    const [, credited] = [0, sum, sum - fromDrift].sort((a, b) => a - b);
    const t = credited / Math.sqrt(early.squares + late.squares);
    if (!Number.isFinite(t)) return null;
    return {
      t,
      horizon,
      variation: (horizon * (early.variation + late.variation)) / count,
      halves: [early.sum / Math.sqrt(early.squares) || 0, late.sum / Math.sqrt(late.squares) || 0],
    };
  }

  private sumsOver({ rows, returns }: ForwardReturns, horizon: number, start: number, end: number, offset: number) {
    const { totals } = this;
    const each = 1 / horizon;
    let sum = 0;
    let squares = 0;
    let withSize = 0;
    let variation = 0;
    for (let i = start; i < end; i++) {
      const after = rows[i] + 1;
      const position = after < horizon ? 0 : (totals[after] - totals[after - horizon]) * each;
      // Each position is paid back evenly over the bars that are left. The weights then sum to zero, which removes
      // drift, and yet use no later bar. Taking away their overall mean would, and gives Stambaugh's bias.
      offset += position / (rows.length - i);
      const term = (position - offset) * returns[i];
      sum += term;
      squares += term * term;
      withSize += (position - offset) * Math.abs(returns[i]);
      variation += position * position;
    }
    return { sum, squares, withSize, variation, offset };
  }
}
