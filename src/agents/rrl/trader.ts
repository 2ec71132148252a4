// Moody and Saffell's trader: position = tanh(bias + weights x recent inputs + feedback x last position).
// Theta is laid out in that order.
import { BarRule, type Market } from '../../market/bars';
import type { Rows } from '../../market/ranges';
import { allowedTarget } from '../../trading/account';
import { FILL_COSTS, LONG_EARNS, PAYOFFS, RESIZED, SHORT_EARNS } from '../payoffs';

export interface View {
  /** A row of `width` for each bar. */
  inputs: Float32Array | Float64Array;
  width: number;
  depth: number;
  /** The post's input ends a bar early. */
  skipsNewest: boolean;
  market: Pick<Market, 'rules'>;
  longOnly: boolean;
}

/** The first bar that has a whole window behind it. Before it the trader is flat. */
const firstReady = ({ depth, skipsNewest }: View): number => depth - 1 + Number(skipsNewest);

/** Three times as fast as Math.tanh, and as exact but for the last bit or two of 1. */
const tanh = (x: number): number => 1 - 2 / (Math.exp(2 * x) + 1);

export function trade(view: View, theta: Float64Array, { start, end }: Rows, positions: Float64Array): void {
  const { inputs, width, market, longOnly } = view;
  const [ready, count] = [firstReady(view), theta.length - 2];
  for (let bar = Math.max(start, ready), held = 0; bar < end; bar++) {
    let sum = theta[0];
    for (let i = 0, from = (bar - ready) * width; i < count; i++) sum += theta[1 + i] * inputs[from + i];
    positions[bar] = held = allowedTarget(market, longOnly, bar, tanh(sum + theta[count + 1] * held), held);
  }
}

/** A stretch of bars to climb a ratio on. */
export class Practice {
  readonly positions: Float64Array;
  /** At each bar: what the last position earned, less the cost of moving to the new one. */
  readonly returns: Float64Array;

  constructor(
    private readonly view: View,
    private readonly payoffs: Float32Array | Float64Array,
    private readonly rows: Rows,
    private readonly objective: 'sharpe' | 'sortino',
  ) {
    this.positions = new Float64Array(rows.end);
    this.returns = new Float64Array(rows.end);
  }

  /** Trades the bars, and returns the mean return and the objective's measure of risk. */
  play(theta: Float64Array, feeFactor: number): { mean: number; risk: number } {
    const { positions, returns, payoffs } = this;
    const { start, end } = this.rows;
    trade(this.view, theta, this.rows, positions);
    let [sum, squares, lossSquares] = [0, 0, 0];
    for (let bar = start, held = 0; bar < end; held = positions[bar++]) {
      const moved = Math.abs(positions[bar] - held * payoffs[PAYOFFS * bar + RESIZED]);
      const result = held * this.earningsSlope(bar, held) - feeFactor * payoffs[PAYOFFS * bar + FILL_COSTS] * moved;
      returns[bar] = result;
      sum += result;
      squares += result * result;
      lossSquares += result < 0 ? result * result : 0;
    }
    const mean = sum / (end - start);
    const variance = this.objective === 'sharpe' ? squares / (end - start) - mean * mean : lossSquares / (end - start);
    return { mean, risk: Math.sqrt(variance) };
  }

  /** Writes the gradient of mean / risk, taken back through the recurrence. Where there is no risk, it is zero. */
  gradient(theta: Float64Array, feeFactor: number, gradient: Float64Array): { mean: number; risk: number } {
    const { mean, risk } = this.play(theta, feeFactor);
    const { positions, returns, payoffs, view } = this;
    const { inputs, width, market, longOnly } = view;
    const { start, end } = this.rows;
    const [ready, count, isSharpe] = [firstReady(view), theta.length - 2, this.objective === 'sharpe'];
    const [perReturn, perRisk] = [1 / (risk * (end - start)), mean / (risk ** 3 * (end - start))];
    gradient.fill(0);

    for (let bar = end - 1, fromLater = 0; risk > 0 && bar >= Math.max(start, ready); bar--) {
      const [position, held] = [positions[bar], bar > start ? positions[bar - 1] : 0];
      const weight = perReturn - perRisk * (isSharpe ? returns[bar] - mean : Math.min(0, returns[bar]));
      const resized = payoffs[PAYOFFS * bar + RESIZED];
      const costSlope = feeFactor * payoffs[PAYOFFS * bar + FILL_COSTS] * Math.sign(position - held * resized);
      const ofPosition = fromLater - weight * costSlope;
      fromLater = weight * (this.earningsSlope(bar, held) + costSlope * resized);

      // Where a rule set the position, theta did not.
      const rule = market.rules === null ? 0 : market.rules[bar];
      if (rule & BarRule.flatten) continue;
      if (rule & BarRule.hold) fromLater += ofPosition;
      if (rule & BarRule.hold || (longOnly && position === 0)) continue;

      const ofSum = ofPosition * (1 - position * position);
      gradient[0] += ofSum;
      for (let i = 0, from = (bar - ready) * width; i < count; i++) gradient[1 + i] += ofSum * inputs[from + i];
      gradient[count + 1] += ofSum * held;
      fromLater += ofSum * theta[count + 1];
    }
    return { mean, risk };
  }

  /** What each unit of the position held into a bar has earned. */
  private earningsSlope(bar: number, held: number): number {
    if (bar === this.rows.start) return 0;
    const row = PAYOFFS * (bar - 1);
    return held < 0 ? -this.payoffs[row + SHORT_EARNS] : this.payoffs[row + LONG_EARNS];
  }
}
