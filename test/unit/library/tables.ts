import { writeFileSync } from 'node:fs';
import { simulateMarket } from '../../../src/market/simulated';

export const HOUR = 3_600_000;

/** Hourly bars with a planted trend, as columns. */
export function hourly(count = 3000, seed = 1) {
  const { open, high, low, close, volume } = simulateMarket('trend', seed, count).bars;
  return { time: Array.from(close, (_, row) => Date.UTC(2023, 0, 1) + row * HOUR), open, high, low, close, volume };
}

export const rowsOf = (columns) =>
  Array.from(columns.time, (_, row) =>
    Object.fromEntries(Object.keys(columns).map((name) => [name, columns[name][row]])),
  );

export function writeCsv(path: string, rows): string {
  const lines = rows.map((row) => Object.values({ ...row, time: new Date(row.time).toISOString() }).join());
  writeFileSync(path, [Object.keys(rows[0]).join(), ...lines].join('\n'));
  return path;
}

/** Three members, of which the last begins late. */
export const longTable = (count = 1500) =>
  ['AAA', 'BBB', 'CCC'].flatMap((symbol, member) =>
    rowsOf(hourly(count, member + 2))
      .slice(member === 2 ? 200 : 0)
      .map((row) => ({ ...row, symbol })),
  );

/** The simulated moves are so small that any usual fee would eat them. */
export const CHEAP = { costs: { rate: 0, slippage: 0, perUnit: 1 } };
export const CHEAP_KEYS = { 'costs.rate': 0, 'costs.slippage': 0, 'costs.perUnit': 1 };
