// Trades that were left out, or cut short, once it was known how far they went wrong.
import type { Fills } from './fills';
import { normalCdf } from '../statistics';

/**
 * The largest adverse excursion of any trade, as a fraction of its entry price, and how many times chance should have
 * carried an open trade beyond it. An honest stop is overshot now and then, so that count stays near one.
 */
export function missingExcursions({ path, ledger, delay }: Fills): { limit: number; expected: number } {
  const { open, high, low, close } = path.market.bars;
  /** Visits each bar held, with the trade's loss at the close before it, and at its worst. */
  function eachBar(
    worstOf: (row: number, side: number) => number,
    visit: (row: number, from: number, to: number) => void,
  ) {
    for (const { side, decisionBar, exitBar } of ledger.trades) {
      const entry = delay ? open[decisionBar + 1] : close[decisionBar];
      for (let row = decisionBar + 1; row <= exitBar - delay; row++)
        visit(row, side * (1 - close[row - 1] / entry), side * (1 - worstOf(row, side) / entry));
    }
  }
  const measures = [(row: number) => close[row], (row: number, side: number) => (side > 0 ? low[row] : high[row])];
  let [squares, count] = [0, 0];
  eachBar(measures[0], (row) => {
    squares += Math.min(9, ((close[row] / close[row - 1] - 1) / path.volatility[row]) ** 2);
    count++;
  });
  // A rule may hold only through calm hours.
  const calm = Math.min(1, Math.sqrt(squares / count));
  const found = measures.map((worstOf) => {
    let [limit, expected] = [0, 0];
    eachBar(worstOf, (_row, _from, to) => (limit = Math.max(limit, to)));
    eachBar(worstOf, (row, from) => {
      const distance = (limit - from) / (calm * path.volatility[row]);
      if (distance < 4 && calm > 0) expected += normalCdf(-distance);
    });
    return { limit, expected };
  });
  return found[0].expected > found[1].expected ? found[0] : found[1];
}

/** Whether moves of this size are common while the record is flat, as they are where stopped trades were left out. */
export function isFlatThrough({ path, ledger: { trades }, delay }: Fills, limit: number): boolean {
  const { close } = path.market.bars;
  const pauses = trades
    .slice(1)
    .map((next, index) => close.subarray(trades[index].exitBar - delay, next.decisionBar + 1))
    .filter(({ length }) => length > 1);
  const wide = pauses.filter((prices) => prices.some((price) => Math.abs(price / prices[0] - 1) > 0.8 * limit));
  return wide.length >= Math.max(5, pauses.length / 3);
}
