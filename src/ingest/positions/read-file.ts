// A file of times and target positions, read as an import reads its files.
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { UserError } from '../../contract/errors';
import { message, type Message } from '../../contract/messages';
import type { Place } from '../../contract/messages/ingest';
import { DAY } from '../../contract/time';
import { offsetName, wallClock } from '../../market/clock';
import { unpack } from '../1-unpack/unpack';
import { isDateText, type Reading } from '../2-decode/dates';
import { isMissing, isNumber, numbersOf, parseNumber } from '../2-decode/numbers';
import { openTable } from '../2-decode/open-table';
import { type Cell, type Column, isBlank, type Table } from '../2-decode/table';
import { timeKindOf, TimeReader } from '../2-decode/time-reader';
import { rank, words } from '../3-detect/column-names';
import { Roles } from '../3-detect/column-roles';
import { isCounter } from '../3-detect/column-shapes';
import { findDateOrder, findDecimalMark, statedZone } from '../3-detect/conventions';
import { columnLabel, findHeader, type Header } from '../3-detect/header';
import { placeIn } from '../shared/quality-report';
import { fractionOf } from '../shared/statistics';

/** The rows of a file as they were written, in its order. */
export interface WrittenPositions {
  /** What each row's clock showed. */
  wall: Float64Array;
  /** NaN where a time names no zone. */
  time: Float64Array;
  /** 1 where a row has a date and no time of day. */
  isDate: Float64Array;
  /** NaN where the cell is empty. */
  position: Float64Array;
  /** Its row in the table, for `placeOf`. */
  row: Float64Array;
}

export interface PositionsFile {
  name: string;
  rows: WrittenPositions;
  /** The zone that the header gives for times that name none. */
  zone?: string;
  placeOf(row: number): Place;
  warnings: Message[];
  /** Whether the positions are those of a column named `weight`, and whether it has such a column. */
  weight: 'read' | 'unread' | 'none';
}

/** Weights are fractions of capital, and may be over 1. */
export interface WeightReading {
  /** The largest that may be read; 1 where weights are not wanted. */
  limit: number;
  /** Take them even where there are positions too. */
  isChosen?: boolean;
}

/** "Sell" may mean flat or short, and "hold" anything, so they are not here. */
const WORDS = new Map(Object.entries({ long: 1, short: -1, flat: 0, cash: 0, neutral: 0, true: 1, false: 0 }));
const wordValue = (cell: Cell): number | undefined => WORDS.get(String(cell).toLowerCase());

/** Import knows data by its numbers, which a row of positions lacks if it is blank or a word. */
function headerOf(table: Table): Header {
  const isText = (cell: Cell): boolean => isMissing(cell) || /^(?:buy|sell|hold)$/i.test(`${cell}`);
  const isDated = (cell: Cell): boolean => isNumber(cell) || isDateText(String(cell));
  const filled = (cells: Cell[]): Cell[] =>
    cells.some(isDated) ? cells.map((cell) => (isText(cell) || wordValue(cell) !== undefined ? 0 : cell)) : cells;
  const hasTextRows = table.head.slice(1, 200).some((cells) => !isBlank(cells) && cells.filter(isDated).length === 1);
  if (!hasTextRows) return findHeader(table);
  const head = table.head.map(filled);
  const header = findHeader({ ...table, head });
  return { ...header, sample: header.sample.map((cells) => table.head[head.indexOf(cells)]) };
}

const POSITION = /^(?:target )?(?:position|pos)s?$/;
const LIKE_POSITION = /\b(?:position|pos|target|signal|weight|exposure)s?\b/;

/** `free` are the columns that hold no part of the time. */
function chooseColumn(file: string, header: Header, free: number[]): { index: number; others: number[] } {
  const cellsOf = (index: number): Cell[] => header.sample.map((row) => row[index] ?? '').filter((c) => !isMissing(c));
  const valuesOf = (index: number): number[] => cellsOf(index).map((c) => wordValue(c) ?? parseNumber(c, 'point'));
  const named = (name: RegExp): number[] => free.filter((index) => name.test(words(header.names[index])));
  const numeric = free.filter(
    (index) =>
      fractionOf(cellsOf(index), (cell) => isNumber(cell) || wordValue(cell) !== undefined) > 0.5 &&
      !(cellsOf(index).length > 3 && isCounter(valuesOf(index))),
  );
  const [exact, likely] = [named(POSITION), named(LIKE_POSITION)];
  // Beside another column that could be traded, "target" is as likely to be a model's label.
  const rivals =
    named(/\btargets?\b/).length > 0 ? numeric.filter((at) => valuesOf(at).every((v) => !(v * v > 1))) : [];
  const loose = likely.length > 0 ? [...new Set([...likely, ...rivals])] : [];
  const choices = [exact, loose, numeric, free].find((columns) => columns.length > 0) ?? [];
  if (choices.length !== 1)
    throw new UserError('positions-column-unclear', {
      file,
      choices: choices.map((index) => columnLabel(header, index)),
    });
  const others = exact.length > 0 ? likely : numeric;
  return { index: choices[0], others: others.filter((index) => index !== choices[0]) };
}

/** NaN for an empty cell, and Infinity for one that is no position. */
function positionsOf(column: Column, mark: 'point' | 'comma'): Float64Array {
  if (!Array.isArray(column)) return numbersOf(column, mark);
  return Float64Array.from(column, (cell) => {
    if (isMissing(cell)) return /inf/i.test(`${cell}`) ? Infinity : NaN;
    const value = wordValue(cell) ?? parseNumber(cell, mark) / (`${cell}`.endsWith('%') ? 100 : 1);
    return Number.isNaN(value) ? Infinity : value;
  });
}

async function positionsIn(table: Table, userGaveZone: boolean, weights: WeightReading): Promise<PositionsFile> {
  const { name } = table;
  const header = headerOf(table);
  const columns = new Roles(name, header, {}).findTimes();
  const free = [...header.names.keys()].filter((at) => !timeKindOf(columns, at));
  const isLabel = (at: number): boolean =>
    header.sample.every(
      ({ [at]: cell = '' }) => /^\p{L}/u.test(`${cell}`) && !isMissing(cell) && !WORDS.has(words(`${cell}`)),
    );
  const symbol = free.find((at) => (header.names[at] ? rank(header.names[at], 'symbol') < Infinity : isLabel(at)));
  const weight = free.find((at) => words(header.names[at]) === 'weight');
  const { index, others } =
    weights.isChosen && weight !== undefined
      ? { index: weight, others: [] }
      : chooseColumn(
          name,
          header,
          free.filter((at) => at !== symbol),
        );
  const dates = await findDateOrder(table, header, columns);
  if (dates.doubt && !dates.harmless) throw new UserError('positions-ambiguous-date', dates.doubt);
  const order = dates.shown ?? dates.harmless ?? 'ymd';
  // A position is never a thousand, so a comma in one is a decimal mark.
  const numbers = await findDecimalMark(table, header, [index]);
  const mark = numbers.doubt ? 'comma' : (numbers.shown ?? 'point');
  const placeOf = (row: number): Place => placeIn(table, row);

  let [start, readings, walls] = [0, [] as Reading[], new Float64Array()];
  const conventions = { order, zone: 0, newestFirst: false, ticks: true };
  const reader = new TimeReader(columns, conventions, placeOf, (row, reading, wall) => {
    readings[row - start] = reading;
    walls[row - start] = wall;
  });
  const toShown = table.shownIn ? wallClock(table.shownIn) : undefined;
  const hasClockColumn = columns.clock !== undefined || columns.parts?.hour !== undefined;
  // In a spreadsheet, a typed column or a number, a date alone cannot be told from its midnight.
  const isText = columns.date.form === 'text' && table.separator !== undefined;
  const [wall, time, isDate, position, place]: number[][] = [[], [], [], [], []];
  const symbols = new Set<Cell>();
  const kinds = header.names.map((_, at) => (at === index ? mark : at === symbol ? 'text' : timeKindOf(columns, at)));
  const wanted = [...kinds.keys()].filter((at) => kinds[at]);
  for await (const block of table.blocks({ start: header.start, columns: wanted, kinds })) {
    [start, readings, walls] = [block.start, [], new Float64Array(block.count)];
    const [times, targets] = [reader.read(block), positionsOf(block.column(index), mark)];
    const labels = symbol === undefined ? undefined : (block.column(symbol) as ArrayLike<Cell>);
    for (let row = 0; row < block.count; row++) {
      if (block.rows && (isBlank(block.rows[row]) || header.isSummary(block.rows[row]))) continue;
      // A dropped row would leave the position before it standing, so none is dropped.
      if (Number.isNaN(times[row]))
        throw new UserError('positions-bad-row', { place: placeOf(start + row), cell: 'time' });
      if (Math.abs(targets[row]) > (index === weight ? weights.limit : 1))
        throw new UserError('positions-bad-row', { place: placeOf(start + row), cell: 'position' });
      // Seconds since 1970 are read in one go, and are in UTC.
      const { zone, clock } = readings[row] ?? { zone: 0 };
      const shown = zone === 0 && toShown ? toShown(times[row]) : readings[row] ? walls[row] : times[row];
      wall.push(shown);
      time.push(zone === null ? NaN : times[row]);
      const hasClock = hasClockColumn || (isText && clock !== undefined);
      isDate.push(Number(zone === null && !hasClock && shown % DAY === 0));
      position.push(targets[row]);
      place.push(start + row);
      if (labels && labels[row] !== '') symbols.add(labels[row]);
    }
  }
  if (new Set([...symbols].map((label) => words(`${label}`))).size > 1)
    throw new UserError('positions-several-symbols', { file: name, symbols: [...symbols].map(String) });
  if (!isText && isDate.includes(0)) isDate.fill(0);
  if (position.every(Number.isNaN))
    throw new UserError('positions-column-empty', { file: name, column: columnLabel(header, index) });

  const stated = statedZone(table, header, columns, userGaveZone);
  const [used, ...unused] = [index, ...others].map((at) => columnLabel(header, at));
  const doubles = (values: number[]): Float64Array => Float64Array.from(values);
  return {
    name,
    rows: {
      wall: doubles(wall),
      time: doubles(time),
      isDate: doubles(isDate),
      position: doubles(position),
      row: doubles(place),
    },
    zone: typeof stated === 'number' ? (stated ? offsetName(stated) : 'UTC') : stated,
    placeOf,
    weight: weight === undefined ? 'none' : index === weight ? 'read' : 'unread',
    warnings: unused.length > 0 ? [message('positions-column-chosen', { used, unused })] : [],
  };
}

export async function readPositions(
  file: string,
  userGaveZone = false,
  weights: WeightReading = { limit: 1 },
): Promise<PositionsFile> {
  const scratch = await mkdtemp(join(tmpdir(), 'holdout-'));
  try {
    const quiet = { report() {}, signal: new AbortController().signal };
    const { sources } = await unpack([file], scratch, quiet);
    if (sources.length > 1) throw new UserError('positions-several-files', { file, count: sources.length });
    return await positionsIn(await openTable(sources[0]), userGaveZone, weights);
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
