// A backtest as CSV. Cells are numbers, times and our own words; a user's text can stand only in a heading or as a symbol.
import { setImmediate } from 'node:timers/promises';
import Papa from 'papaparse';
import { Cancelled } from '../contract/errors';
import type { Monitor } from '../contract/events';
import { stopColumns, type StopLevels } from '../contract/stops';
import { formatTime } from '../contract/time';
import type { ShownTrade } from '../contract/trades';
import { setColumn } from '../market/basket';
import type { Basket, Market } from '../market/bars';
import { listedCells } from '../market/long-format';
import { type Rows, sliceMarket } from '../market/ranges';
import type { Ledger } from '../trading/ledger';

const ROWS_AT_ONCE = 20_000;

interface Table {
  headings: string[];
  count: number;
  /** Asked for in order. */
  line(index: number): string;
}

/** A user's text, quoted where it must be, and so that no spreadsheet runs it. */
const csvLine = (cells: string[]): string => Papa.unparse([cells], { escapeFormulae: true });

/**
 * @param labels of each range
 * @param symbolAt for a basket
 */
export function tradesTable(
  labels: string[],
  count: number,
  tradeAt: (index: number) => ShownTrade,
  symbolAt?: (index: number) => string,
): Table {
  return {
    headings: [
      ...[
        'number',
        'range',
        ...(symbolAt ? ['symbol'] : []),
        'side',
        'entry_time',
        'entry_price',
        'exit_time',
        'exit_price',
      ],
      ...['units', 'bars_held', 'fees', 'profit', 'worst', 'best', 'open'],
      ...['exit_reason', 'stop_price', 'target_price'],
      ...['units_traded', 'average_entry', 'average_exit', 'fills', 'carry'],
    ],
    count,
    line(index) {
      const { number, range, side, units, bars, fees, profit, mae, mfe, open, ...fills } = tradeAt(index);
      return [
        ...[number, labels[range], ...(symbolAt ? [csvLine([symbolAt(index)])] : []), side > 0 ? 'long' : 'short'],
        ...[formatTime(fills.entryTime), fills.entryPrice, formatTime(fills.exitTime), fills.exitPrice],
        ...[units, bars, fees, profit, mae, mfe, open],
        ...[fills.exitReason, fills.stop, fills.target],
        ...[fills.unitsTraded, fills.averageEntry, fills.averageExit, fills.fills, fills.carry],
      ].join();
    },
  };
}

interface Curves {
  market: Market;
  /** Of a basket's members. */
  symbols: string[];
  capital: number;
  multiplier: number;
  /** In time order, with no gap. */
  ranges: { label: string; strategy: Ledger; benchmark: Ledger; compared: Ledger[] }[];
  comparedNames: string[];
}

/** What each member of a basket has made by each close of a range, a column for each. */
function memberProfits(market: Market, capital: number, { rows, portfolio }: Ledger): Float64Array {
  const { members, origin } = sliceMarket(market, rows).basket as Basket;
  // A member that has ended keeps what it made.
  const lasting = { members: members.map((member) => ({ ...member, end: Infinity })), origin };
  const profits = new Float64Array((rows.end - rows.start) * members.length);
  portfolio?.ledgers().forEach(({ equity }, member) =>
    setColumn(
      lasting,
      profits,
      member,
      equity.map((own) => own - capital),
    ),
  );
  return profits;
}

/** The gross and the net value that a basket holds into a close. */
function exposureOf({ bars }: Market, { rows, units, portfolio }: Ledger, multiplier: number, i: number): string {
  return `${units[i] * bars.close[rows.start + i] * multiplier},${portfolio?.net[i]}`;
}

export function equityTable({ market, symbols, capital, multiplier, ranges, comparedNames }: Curves): Table {
  const { basket, bars } = market;
  const { start } = ranges[0].strategy.rows;
  const others = comparedNames.map((name) => `equity_${name}`);
  const held = basket ? ['gross_exposure', 'net_exposure'] : ['units'];
  let [range, peak] = [0, capital];
  let profits: Float64Array | undefined;
  return {
    headings: [
      'time',
      'range',
      ...held,
      'equity',
      'buy_and_hold',
      'drawdown',
      ...others,
      ...symbols.map((symbol) => `profit_${symbol}`),
    ],
    count: ranges[ranges.length - 1].strategy.rows.end - start,
    line(index) {
      const bar = start + index;
      if (bar === ranges[range].strategy.rows.end) [range, peak] = [range + 1, capital];
      const { label, strategy, benchmark, compared } = ranges[range];
      const i = bar - strategy.rows.start;
      peak = Math.max(peak, strategy.equity[i]);
      const size = basket ? exposureOf(market, strategy, multiplier, i) : strategy.units[i];
      let line = `${formatTime(bars.time[bar])},${label},${size},${strategy.equity[i]}`;
      line += `,${benchmark.equity[i]},${(peak - strategy.equity[i]) / peak}`;
      for (const other of compared) line += `,${other.equity[i]}`;
      if (basket && i === 0) profits = memberProfits(market, capital, strategy);
      return profits ? `${line},${profits.subarray(i * symbols.length, (i + 1) * symbols.length).join()}` : line;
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

/** It opens again as a file of positions. Positions and weights have a column for each member. */
export function basketSignalsTable(
  market: Market,
  symbols: string[],
  rows: Rows,
  positions: ArrayLike<number>,
  weights: ArrayLike<number>,
): Table {
  const [cells, names] = [listedCells(market, rows), symbols.map((symbol) => csvLine([symbol]))];
  return {
    headings: ['time', 'symbol', 'position', 'weight'],
    count: cells.length,
    line(index) {
      const cell = cells[index];
      const time = formatTime(market.bars.time[Math.floor(cell / names.length)]);
      return `${time},${names[cell % names.length]},${positions[cell]},${weights[cell]}`;
    },
  };
}

/** In pieces, since millions of rows are more than one string can hold. */
/** @param columns of numbers, times and our own words */
export function columnsTable(
  time: Float64Array,
  symbol: string[] | undefined,
  columns: { name: string; values: (number | string)[] }[],
): Table {
  return {
    headings: ['time', ...(symbol ? ['symbol'] : []), ...columns.map(({ name }) => name)],
    count: time.length,
    line: (row) =>
      [
        formatTime(time[row]),
        ...(symbol ? [csvLine([symbol[row]])] : []),
        ...columns.map(({ values }) => values[row]),
      ].join(),
  };
}

export async function csvOf({ headings, count, line }: Table, { report, signal }: Monitor): Promise<Uint8Array> {
  const pieces = [Buffer.from(`${csvLine(headings)}\n`)];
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
