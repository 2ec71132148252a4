// Files with a time and one value a row, such as positions and funding rates. They pass the stages that bars do, but no
// row is dropped: the value before it would stand in its place.
import type { DecimalMark, ReadingOptions } from '../../contract/importing';
import type { Place } from '../../contract/messages/ingest';
import { type PathOrSource, type Source, unpack } from '../1-unpack/unpack';
import { isDateText, type Reading } from '../2-decode/dates';
import { isMissing, isNumber, numbersOf, parseNumber } from '../2-decode/numbers';
import { type Cell, cellsOf, type Column, isBlank, type Table } from '../2-decode/table';
import { timeKindOf, TimeReader } from '../2-decode/time-reader';
import { rank, words } from '../3-detect/column-names';
import { Roles } from '../3-detect/column-roles';
import { isCounter } from '../3-detect/column-shapes';
import { findDecimalMark } from '../3-detect/conventions';
import { filledCells, findHeader, type Header } from '../3-detect/header';
import { detectTimes } from '../3-detect/layout';
import { placeIn } from '../shared/quality-report';
import { fractionOf } from '../shared/statistics';

/** The columns that hold no time and no symbol, and those of them that hold values. */
export interface Candidates {
  header: Header;
  free: number[];
  numeric: number[];
}

/** What kind of value a file holds. */
export interface ValueKind<Choice extends { index: number }> {
  /** Words that stand for values. NaN marks one that is known and refused. */
  words?: Map<string, number>;
  choose(candidates: Candidates): Choice;
}

export interface ValueRow {
  /** In the table. */
  row: number;
  /** NaN where it is unreadable. */
  time: number;
  /** How it was written, and what the clock showed. There is no reading of seconds since 1970. */
  reading?: Pick<Reading, 'zone' | 'clock'>;
  wall: number;
  /** NaN for an empty cell, and Infinity for one that is unreadable. A percentage is a fraction. */
  value: number;
  /** Empty where the file names none. */
  symbol: string;
  /** The time or the value as it was written, for a message. */
  quote(part: 'time' | 'value'): { place: Place; text: string };
}

export async function sourcesIn(file: PathOrSource, scratch: string, encoding?: string): Promise<Source[]> {
  const quiet = { report() {}, signal: new AbortController().signal };
  return (await unpack([file], scratch, quiet, false, encoding)).sources;
}

/** Further names of a column of symbols. In a file of bars, the second kind could stand over prices. */
const SYMBOL_ID = /^(?:permno|gvkey|cusip|sedol|figi|ric|sid|conid|(?:asset|security|stock) ?(?:id|code|name))$/;
const SYMBOL_LABEL = /^(?:|asset|stock|security|underlying|coin|product|тикер|инструмент|銘柄)$/;

/** Import knows data by its numbers, which a row lacks if its value is blank or a word. */
function headerOf(table: Table, isWord: (cell: Cell) => boolean): Header {
  const isDated = (cell: Cell): boolean => isNumber(cell) || isDateText(String(cell));
  const filled = (cells: Cell[]): Cell[] =>
    cells.some(isDated) ? cells.map((cell) => (isMissing(cell) || isWord(cell) ? 0 : cell)) : cells;
  const hasTextRows = table.head.slice(1, 200).some((cells) => !isBlank(cells) && cells.filter(isDated).length === 1);
  if (!hasTextRows) return findHeader(table);
  const head = table.head.map(filled);
  const header = findHeader({ ...table, head });
  return { ...header, sample: header.sample.map((cells) => table.head[head.indexOf(cells)]) };
}

function valuesOf(
  column: Column,
  mark: DecimalMark,
  wordValue: (cell: Cell) => number | undefined,
  unit: number,
): Float64Array {
  if (!Array.isArray(column)) return numbersOf(column, mark).map((value) => value / unit);
  return Float64Array.from(column, (cell) => {
    if (isMissing(cell)) return /inf/i.test(`${cell}`) ? Infinity : NaN;
    const value = wordValue(cell) ?? parseNumber(cell, mark) / (`${cell}`.endsWith('%') ? 100 : unit);
    return Number.isNaN(value) ? Infinity : value;
  });
}

/**
 * Finds a table's columns. `forEach` then gives its rows, of every symbol, in the order written. Where the choice names
 * `wide` columns, each is a symbol, and a row is given once for each.
 */
export async function openValues<Choice extends { index: number; isPercent?: boolean; wide?: number[] }>(
  table: Table,
  kind: ValueKind<Choice>,
  options: Pick<ReadingOptions, 'zone' | 'dateOrder'>,
) {
  const wordValue = (cell: Cell): number | undefined => kind.words?.get(String(cell).toLowerCase());
  const isWord = (cell: Cell): boolean => wordValue(cell) !== undefined;
  const header = headerOf(table, isWord);
  const { times, order, stated } = await detectTimes(table, header, new Roles(table.name, header, {}), options);
  const untimed = [...header.names.keys()].filter((at) => !timeKindOf(times, at));
  const isLabel = (at: number): boolean =>
    header.sample.every(({ [at]: cell = '' }) => /^\p{L}/u.test(`${cell}`) && !isMissing(cell) && !isWord(cell));
  const symbol = untimed.find((at) => {
    const name = words(header.names[at]);
    return rank(name, 'symbol') < Infinity || SYMBOL_ID.test(name) || (SYMBOL_LABEL.test(name) && isLabel(at));
  });
  const free = untimed.filter((at) => at !== symbol);
  const numeric = free.filter((at) => {
    const cells = filledCells(header, at);
    return (
      fractionOf(cells, (cell) => isNumber(cell) || isWord(cell)) > 0.5 &&
      !(cells.length > 3 && isCounter(cells.map(Number)))
    );
  });
  const choice = kind.choose({ header, free, numeric });
  const { isPercent, wide } = choice;
  const read = wide ?? [choice.index];
  // These values are never a thousand, so a comma in one is a decimal mark, and so is a point.
  const { shown, doubt } = await findDecimalMark(table, header, read);
  const mark = doubt ? (doubt.cell.includes(',') ? 'comma' : 'point') : (shown ?? 'point');
  const placeOf = (row: number): Place => placeIn(table, row);

  /** @param zone for times that name none */
  async function forEach(zone: string | number, take: (row: ValueRow) => void): Promise<void> {
    let [start, readings, walls] = [0, [] as Reading[], new Float64Array()];
    const reader = new TimeReader(
      times,
      { order, zone, newestFirst: false, ticks: true },
      placeOf,
      (row, reading, wall) => {
        readings[row - start] = reading;
        walls[row - start] = wall;
      },
    );
    const kinds = header.names.map((_, at) =>
      read.includes(at) ? mark : at === symbol ? 'text' : timeKindOf(times, at),
    );
    const columns = [...kinds.keys()].filter((at) => kinds[at]);
    const timed = columns.filter((at) => timeKindOf(times, at));
    for await (const block of table.blocks({ start: header.start, columns, kinds })) {
      [start, readings, walls] = [block.start, [], new Float64Array(block.count)];
      const [instants, values] = [
        reader.read(block),
        read.map((index) => valuesOf(block.column(index), mark, wordValue, isPercent ? 100 : 1)),
      ];
      const labels = symbol === undefined ? undefined : cellsOf(block.column(symbol));
      let [at, which] = [0, 0];
      const cell = (column: number): Cell =>
        block.cellsAt ? (block.cellsAt(at)[column] ?? '') : cellsOf(block.column(column))[at];
      const quote = (part: 'time' | 'value') => ({
        place: placeOf(start + at),
        text: (part === 'time' ? timed : [read[which]]).map(cell).join(' ').slice(0, 40),
      });
      for (; at < block.count; at++) {
        if (block.rows && (isBlank(block.rows[at]) || header.isSummary(block.rows[at]))) continue;
        const label = labels ? `${labels[at]}` : '';
        for (which = 0; which < read.length; which++) {
          take({
            row: start + at,
            time: instants[at],
            reading: readings[at],
            wall: walls[at],
            value: values[which][at],
            symbol: wide ? header.names[wide[which]] : label,
            quote,
          });
        }
      }
    }
  }
  return { header, times, stated, choice, placeOf, forEach, hasSymbol: symbol !== undefined };
}

/** Of what was read under each symbol, the one that was asked for, or else the only one. */
export function ofSymbol<Rows>(bySymbol: Map<string, Rows>, wanted: string | undefined): Rows | undefined {
  if (bySymbol.size === 1 && (wanted === undefined || bySymbol.has(''))) return [...bySymbol.values()][0];
  return [...bySymbol].find(([symbol]) => wanted !== undefined && words(symbol) === words(wanted))?.[1];
}

/** Returns a look-up of each symbol's entry in a map, which it adds to. Spellings of one symbol share an entry. */
export function entriesOf<Rows>(bySymbol: Map<string, Rows>, fresh: () => Rows): (symbol: string) => Rows {
  const spellings = new Map<string, Rows>();
  let last: Rows | undefined;
  return (symbol) => {
    // A spreadsheet may name the symbol only on its first row.
    let rows = symbol === '' && last ? last : spellings.get(symbol);
    if (!rows) {
      rows = [...bySymbol].find(([other]) => words(other) === words(symbol))?.[1];
      if (!rows) bySymbol.set(symbol, (rows = fresh()));
      spellings.set(symbol, rows);
    }
    return (last = rows);
  };
}
