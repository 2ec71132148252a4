// A backtest as CSV. Cells are numbers, times and our own words; a user's text can stand only in a heading.
import { setImmediate } from 'node:timers/promises';
import Papa from 'papaparse';
import { Cancelled } from '../contract/errors';
import type { Monitor } from '../contract/events';
import { stopColumns, type StopLevels } from '../contract/stops';
import { formatTime } from '../contract/time';
import type { ShownTrade } from '../contract/trades';
import type { Rows } from '../market/ranges';
import type { Ledger } from '../trading/ledger';

const ROWS_AT_ONCE = 20_000;

interface Table {
  headings: string[];
  count: number;
  /** Asked for in order. */
  line(index: number): string;
}

/** @param labels of each range */
export function tradesTable(labels: string[], count: number, tradeAt: (index: number) => ShownTrade): Table {
  return {
    headings: [
      ...['number', 'range', 'side', 'entry_time', 'entry_price', 'exit_time', 'exit_price'],
      ...['units', 'bars_held', 'fees', 'profit', 'worst', 'best', 'open'],
      ...['exit_reason', 'stop_price', 'target_price'],
    ],
    count,
    line(index) {
      const { number, range, side, units, bars, fees, profit, mae, mfe, open, ...fills } = tradeAt(index);
      return [
        ...[number, labels[range], side > 0 ? 'long' : 'short'],
        ...[formatTime(fills.entryTime), fills.entryPrice, formatTime(fills.exitTime), fills.exitPrice],
        ...[units, bars, fees, profit, mae, mfe, open],
        ...[fills.exitReason, fills.stop, fills.target],
      ].join();
    },
  };
}

interface Curves {
  time: Float64Array;
  capital: number;
  /** In time order, with no gap. */
  ranges: { label: string; strategy: Ledger; benchmark: Ledger; compared: Ledger[] }[];
  comparedNames: string[];
}

export function equityTable({ time, capital, ranges, comparedNames }: Curves): Table {
  const { start } = ranges[0].strategy.rows;
  const others = comparedNames.map((name) => `equity_${name}`);
  let [range, peak] = [0, capital];
  return {
    headings: ['time', 'range', 'units', 'equity', 'buy_and_hold', 'drawdown', ...others],
    count: ranges[ranges.length - 1].strategy.rows.end - start,
    line(index) {
      const bar = start + index;
      if (bar === ranges[range].strategy.rows.end) [range, peak] = [range + 1, capital];
      const { label, strategy, benchmark, compared } = ranges[range];
      const i = bar - strategy.rows.start;
      peak = Math.max(peak, strategy.equity[i]);
      let line = `${formatTime(time[bar])},${label},${strategy.units[i]},${strategy.equity[i]}`;
      line += `,${benchmark.equity[i]},${(peak - strategy.equity[i]) / peak}`;
      for (const other of compared) line += `,${other.equity[i]}`;
      return line;
    },
  };
}

/** It opens again as a file of positions. @param outputs four a bar, or none */
export function signalsTable(
  time: Float64Array,
  rows: Rows,
  positions: ArrayLike<number>,
  outputs: Float32Array,
  weights?: Float64Array,
  stops?: StopLevels,
): Table {
  const ofStops = stopColumns(stops);
  const extras = outputs.length > 0 ? ['p_short', 'p_flat', 'p_long', 'value'] : [];
  return {
    headings: ['time', 'position', ...(weights ? ['weight'] : []), ...ofStops.map(({ name }) => name), ...extras],
    count: rows.end - rows.start,
    line(index) {
      const bar = rows.start + index;
      let line = `${formatTime(time[bar])},${positions[bar]}`;
      if (weights) line += `,${weights[bar]}`;
      for (const { values } of ofStops) line += `,${Number.isNaN(values[bar]) ? '' : (values[bar] ?? '')}`;
      for (let i = 0; i < extras.length; i++) line += `,${Math.round(1e6 * outputs[extras.length * bar + i]) / 1e6}`;
      return line;
    },
  };
}

/** In pieces, since millions of rows are more than one string can hold. */
export async function csvOf({ headings, count, line }: Table, { report, signal }: Monitor): Promise<Uint8Array> {
  const pieces = [Buffer.from(`${Papa.unparse([headings], { escapeFormulae: true })}\n`)];
  for (let first = 0; first < count; first += ROWS_AT_ONCE) {
    let text = '';
    for (let index = first; index < Math.min(count, first + ROWS_AT_ONCE); index++) text += `${line(index)}\n`;
    pieces.push(Buffer.from(text));
    report({ stage: 'Writing', fraction: first / count });
    await setImmediate();
    if (signal.aborted) throw new Cancelled();
  }
  return Buffer.concat(pieces);
}
