// Bars as a user's files would hold them, and a forward test's journal as plain rows.
import { Random } from '../../src/market/random';

export const [HOUR_MS, FIRST_MS] = [3_600_000, Date.UTC(2023, 0, 2)];
export const COSTS = { 'costs.rate': 0.0002, 'costs.slippage': 0 };

/** A time in milliseconds, four prices and a volume: a slow wave under a random walk. */
export function wavyBars(count: number, { seed = 1, interval = HOUR_MS, first = FIRST_MS } = {}): number[][] {
  const random = new Random(seed);
  let [walked, close] = [0, 100];
  return Array.from({ length: count }, (_, bar) => {
    const open = close;
    walked += 0.005 * random.normal() - 0.0005 * walked;
    close = Number((100 * Math.exp(walked + 0.02 * Math.sin(bar / 12))).toFixed(3));
    const [high, low] = [Math.max(open, close) + 0.2, Math.min(open, close) - 0.2].map((price) =>
      Number(price.toFixed(3)),
    );
    return [first + bar * interval, open, high, low, close, 1000 + (bar % 7)];
  });
}

export const csvOf = (bars: number[][]): string =>
  [
    'time,open,high,low,close,volume',
    ...bars.map(([time, ...rest]) => [new Date(time).toISOString(), ...rest].join()),
  ].join('\n');

/** The output of `forwardJournal`. */
export const rowsOf = ({ time, symbol, columns }) =>
  Array.from(time, (at: number, row) => ({
    time: at,
    ...(symbol && { symbol: symbol[row] }),
    ...Object.fromEntries(columns.map(({ name, values }) => [name, values[row]])),
  }));
