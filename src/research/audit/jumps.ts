// Jumps between one bar's close and the next open that may be splits, rolls or dividends, which nobody gained by.
import type { Dataset } from '../../contract/datasets';
import { LARGE_JUMP } from '../../market/adjust';
import { parseTime } from '../../market/clock';
import { firstRowFrom } from '../../market/ranges';
import { type Fills, type Gain, gainOf } from './fills';

/** The least jump, in standard deviations of a bar's return. */
const LEAST_DEVIATIONS = 10;
/** The mean jump in a trade's favour, in standard deviations of a jump. An honest edge moves it by about a tenth. */
const FORESEEN = 0.25;

/** Those that import proposed, and any other too large to pass over, until the user says what they are. */
export function unsettledJumps(
  { adjustments, realJumps = [] }: Pick<Dataset, 'adjustments' | 'realJumps'>,
  fills: Fills,
): { rows: number[]; gain: number } {
  const { path, ledger } = fills;
  const { time, open, close } = path.market.bars;
  const { start, end } = ledger.rows;
  const rowOf = (when: string): number => firstRowFrom(time, parseTime(when));
  const jumps = new Set(adjustments.filter(({ confirmed }) => !confirmed).map(({ time }) => rowOf(time)));
  const [settled, least] = [new Set(realJumps.map(rowOf)), Math.exp(LARGE_JUMP)];
  for (let row = start + 1; row < end; row++) {
    if (open[row] < least * close[row - 1] && close[row - 1] < least * open[row]) continue;
    const size = Math.abs(Math.log(open[row] / close[row - 1]));
    // Round a split the market is as calm as ever, and round a crash it is not.
    const near = [-2, -1, 1, 2].map((by) => Math.abs(Math.log(close[row + by] / close[row + by - 1])) || 0);
    const standsAlone = size > LEAST_DEVIATIONS * path.volatility[row] && size > 4 * Math.max(...near);
    if (standsAlone && !settled.has(row)) jumps.add(row);
  }
  const rows = [...jumps].filter((row) => row > start && row < end).sort((a, b) => a - b);
  return { rows, gain: rows.reduce((sum, row) => sum + fills.gainOfJumpTo(row), 0) };
}

/**
 * What trades gained by jumps that went their way far more often than any forecast could manage. That is how a dividend
 * or a roll looks when the prices are not adjusted for it. Null where the jumps that they met were ordinary.
 */
export function foreseenJumps(fills: Fills): Gain | null {
  const { open, high, low, close } = fills.path.market.bars;
  const { rows, units, trades } = fills.ledger;
  let [sum, squares, ranged] = [0, 0, 0];
  for (let row = rows.start + 1; row < rows.end; row++) {
    const jump = open[row] / close[row - 1] - 1;
    sum += jump;
    squares += jump * jump;
    if (high[row] > low[row]) ranged++;
  }
  // With closes alone, every move is a jump.
  if (squares === 0 || 2 * ranged < units.length) return null;

  const [usual, deviation] = [sum / units.length, Math.sqrt(squares / units.length)];
  const sides = [1, -1].map((side) => {
    const gains: number[] = [];
    let scores = 0;
    for (const { decisionBar, exitBar } of trades.filter((trade) => trade.side === side)) {
      let [gain, jumps, count] = [0, 0, 0];
      for (let row = decisionBar + 1 + fills.delay; row <= exitBar; row++, count++) {
        gain += fills.gainOfJumpTo(row);
        jumps += side * (open[row] / close[row - 1] - 1 - usual);
      }
      gains.push(gain);
      scores += jumps / (deviation * Math.max(1, count));
    }
    return scores / gains.length > FORESEEN ? gainOf(gains) : null;
  });
  return sides.reduce((best, next) => (next && next.z > (best?.z ?? 0) ? next : best), null);
}
