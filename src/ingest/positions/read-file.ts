// A file of times and target positions.
import { UserError } from '../../contract/errors';
import type { ValueFlags } from '../../contract/importing';
import { message, type Message } from '../../contract/messages';
import type { Place } from '../../contract/messages/ingest';
import { DAY } from '../../contract/time';
import { offsetName, wallClock } from '../../market/clock';
import { withTemporary } from '../../workspace/scratch';
import { nameOf, type PathOrSource } from '../1-unpack/unpack';
import { parseNumber } from '../2-decode/numbers';
import { blameEncoding, openTable } from '../2-decode/open-table';
import type { Table } from '../2-decode/table';
import { words } from '../3-detect/column-names';
import { columnLabel, filledCells } from '../3-detect/header';
import { type Candidates, entriesOf, ofSymbol, openValues, sourcesIn } from '../4-read/read-values';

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

export interface PositionsReading extends ValueFlags {
  /** For times that name none. */
  zone?: string;
  weights?: WeightReading;
  /** The file has a column for each of some of these symbols. */
  wide?: string[];
}

/** "Sell" may mean flat or short, and "hold" anything, so they are refused. */
const WORDS = new Map(
  Object.entries({
    long: 1,
    short: -1,
    flat: 0,
    cash: 0,
    neutral: 0,
    true: 1,
    false: 0,
    buy: NaN,
    sell: NaN,
    hold: NaN,
  }),
);

const POSITION = /^(?:(?:target )?(?:position|pos)s?|позиция|仓位|持仓|ポジション|posicao|posicion|posizione|pozycja)$/;
const LIKE_POSITION = /\b(?:position|pos|target|signal|weight|exposure|holding|allocation)s?\b(?! price)/;

/** The columns that are named for these symbols. */
function columnsOf({ header, free }: Candidates, symbols: string[]): number[] {
  const plain = new Set(symbols.map(words));
  return free.filter((index) => plain.has(words(header.names[index])));
}

interface Choice {
  index: number;
  others: number[];
  weight?: number;
  wide?: number[];
}

/** Any other column of numbers is read too, since it may be a symbol that is misspelt. */
function chooseWide(found: Candidates, symbols: string[]): Choice {
  const others = found.numeric.filter((index) => words(found.header.names[index]) !== '');
  const wide = [...new Set([...columnsOf(found, symbols), ...others])];
  return { index: wide[0], others: [], weight: wide[0], wide };
}

function chooseColumn(file: string, found: Candidates, { symbol, weights, wide }: PositionsReading): Choice {
  if (wide) return chooseWide(found, wide);
  const { header, free, numeric } = found;
  const named = (test: (name: string) => boolean): number[] => free.filter((index) => test(words(header.names[index])));
  const weight = named((name) => name === 'weight').at(0);
  if (weights?.isChosen && weight !== undefined) return { index: weight, others: [], weight };
  // A wide file has a column for each symbol.
  const own = named((name) => symbol !== undefined && name === words(symbol));
  const isTradable = (index: number): boolean =>
    filledCells(header, index).every((cell) => !(Math.abs(parseNumber(cell, 'point')) > 1));
  const [exact, likely] = [POSITION, LIKE_POSITION].map((pattern) => named((name) => pattern.test(name.normalize())));
  // Beside another column that could be traded, "target" is as likely to be a model's label.
  const rivals = named((name) => /\btargets?\b(?! price)/.test(name)).length > 0 ? numeric.filter(isTradable) : [];
  const loose = likely.length > 0 ? [...new Set([...likely, ...rivals])] : [];
  const choices = [own, exact, loose, numeric, free].find((columns) => columns.length > 0) ?? [];
  if (choices.length !== 1)
    throw new UserError('positions-column-unclear', {
      file,
      choices: choices.map((index) => columnLabel(header, index)),
    });
  const others = own.length > 0 ? [] : exact.length > 0 ? likely : numeric;
  return { index: choices[0], others: others.filter((index) => index !== choices[0]), weight };
}

async function positionsIn(table: Table, reading: PositionsReading): Promise<Map<string, PositionsFile>> {
  const { name } = table;
  const kind = { words: WORDS, choose: (found: Candidates) => chooseColumn(name, found, reading) };
  const { header, times, stated, choice, placeOf, forEach } = await openValues(table, kind, reading);
  const { index, others, weight } = choice;
  const limit = (index === weight && reading.weights?.limit) || 1;
  const toShown = table.shownIn ? wallClock(table.shownIn) : undefined;
  const hasClockColumn = times.clock !== undefined || times.parts?.hour !== undefined;
  // In a spreadsheet, a typed column or a number, a date alone cannot be told from its midnight.
  const isText = times.date.form === 'text' && table.separator !== undefined;

  const bySymbol = new Map<string, Record<keyof WrittenPositions, number[]>>();
  const rowsOf = entriesOf(bySymbol, () => ({ wall: [], time: [], isDate: [], position: [], row: [] }));
  await forEach(0, ({ row, time, reading: written, wall, value, symbol, quote }) => {
    if (Number.isNaN(time)) throw new UserError('positions-bad-row', { ...quote('time'), cell: 'time' });
    if (Math.abs(value) > limit) throw new UserError('positions-bad-row', { ...quote('value'), cell: 'position' });
    const { zone, clock } = written ?? { zone: 0 };
    const shown = zone === 0 && toShown ? toShown(time) : written ? wall : time;
    const hasClock = hasClockColumn || (isText && clock !== undefined);
    const rows = rowsOf(symbol);
    rows.wall.push(shown);
    rows.time.push(zone === null ? NaN : time);
    rows.isDate.push(Number(zone === null && !hasClock && shown % DAY === 0));
    rows.position.push(value);
    rows.row.push(row);
  });

  const [used, ...unused] = [index, ...others].map((at) => columnLabel(header, at));
  const filled = [...bySymbol].filter(([, { position }]) => !position.every(Number.isNaN));
  if (filled.length === 0) throw new UserError('positions-column-empty', { file: name, column: used });
  const doubles = (values: number[]): Float64Array => new Float64Array(values);
  return new Map(
    filled.map(([symbol, { wall, time, isDate, position, row }]): [string, PositionsFile] => [
      symbol,
      {
        name,
        rows: {
          wall: doubles(wall),
          time: doubles(time),
          isDate: doubles(!isText && isDate.includes(0) ? isDate.fill(0) : isDate),
          position: doubles(position),
          row: doubles(row),
        },
        zone: typeof stated === 'number' ? (stated ? offsetName(stated) : 'UTC') : stated,
        placeOf,
        weight: weight === undefined ? 'none' : index === weight ? 'read' : 'unread',
        warnings: unused.length > 0 ? [message('positions-column-chosen', { used, unused })] : [],
      },
    ]),
  );
}

function withTable<Read>(file: PathOrSource, reading: PositionsReading, read: (table: Table) => Promise<Read>) {
  return withTemporary(async (scratch) => {
    const sources = await sourcesIn(file, scratch, reading.encoding);
    if (sources.length > 1)
      throw new UserError('positions-several-files', { file: nameOf(file), count: sources.length });
    const table = await openTable(sources[0]);
    return read(table).catch(blameEncoding(table));
  });
}

/** The positions of every symbol in a file. A file that names none has them under the empty name. */
export const readPositionsBySymbol = (
  file: PathOrSource,
  reading: PositionsReading = {},
): Promise<Map<string, PositionsFile>> => withTable(file, reading, (table) => positionsIn(table, reading));

/** What a file's header says that it holds, for a basket of these symbols. Its rows are not read. */
export const peekPositions = (file: PathOrSource, reading: PositionsReading, symbols: string[]) =>
  withTable(file, reading, async (table) => {
    const choose = (found: Candidates) => ({
      index: found.free[0] ?? 0,
      names: found.free.map((at) => words(found.header.names[at])),
      namesMembers: columnsOf(found, symbols).length > 0,
    });
    const {
      choice: { names, namesMembers },
      hasSymbol,
    } = await openValues(table, { words: WORDS, choose }, reading);
    return {
      name: table.name,
      hasSymbol,
      namesMembers,
      hasWeight: names.includes('weight'),
      hasPosition: names.some((name) => POSITION.test(name.normalize())),
    };
  });

export async function readPositions(file: PathOrSource, reading: PositionsReading = {}): Promise<PositionsFile> {
  const bySymbol = await readPositionsBySymbol(file, reading);
  const found = ofSymbol(bySymbol, reading.symbol);
  if (found) return found;
  const [[{ name }], symbols] = [bySymbol.values(), [...bySymbol.keys()]];
  throw new UserError('positions-several-symbols', { file: name, symbols, wanted: reading.symbol });
}
