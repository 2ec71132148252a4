// The table of instruments: a row for each symbol, with its class, unit, clock and costs.
import { basename } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import Papa from 'papaparse';
import type { z } from 'zod';
import { symbolKey } from '../../contract/baskets';
import type { BasketMember } from '../../contract/datasets';
import { UserError } from '../../contract/errors';
import type { DecimalMark } from '../../contract/importing';
import { formatHours } from '../../contract/hours';
import { type Instrument, instrument, withStatedCosts } from '../../contract/instrument';
import { message, type Message, type Text } from '../../contract/messages';
import { someSymbols } from '../../contract/messages/basket-data';
import { COST_NAMES } from '../../contract/results';
import { COMMON_SETTINGS } from '../../contract/settings';
import { withScratch } from '../../workspace/scratch';
import type { Store } from '../../workspace/store';
import { unpack } from '../1-unpack/unpack';
import { isMissing, markShownBy, parseNumber } from '../2-decode/numbers';
import { openTable } from '../2-decode/open-table';
import { type Cell, isBlank, type Table } from '../2-decode/table';
import { rank, words } from '../3-detect/column-names';
import { type Edit, type Edited, editInstrument } from '../datasets/edit-instrument';
import { placeIn } from '../shared/quality-report';
import { lowest } from '../shared/statistics';
import { has, warning } from '../shared/stored-notes';
import { refuseWideRow, rowsOf } from './split';

const NUMBERS: Record<string, z.ZodType> = {
  ...instrument.pick({ multiplier: true, lot: true, rollsPerYear: true, daysPerYear: true }).shape,
  ...Object.fromEntries(COST_NAMES.map((cost) => [cost, COMMON_SETTINGS[`costs.${cost}`].schema])),
};
/** Written as the flags of an edit are. */
const CLOCK = ['zone', 'dayEnd', 'hours', 'flatByClose'] as const;
const KEYS = ['class', 'currency', ...Object.keys(NUMBERS), ...CLOCK];

const squeezed = (name: string): string => words(name).replaceAll(' ', '');
const keyOf = (name: string): string | undefined =>
  KEYS.find((key) => squeezed(key) === squeezed(name).replace(/^asset/, ''));

type Row = Pick<BasketMember, 'class'> &
  Partial<Pick<Instrument, 'currency' | 'multiplier' | 'lot' | 'rollsPerYear' | 'daysPerYear'>> &
  Partial<Pick<Edit, (typeof CLOCK)[number]>> &
  Instrument['costs'];

export interface InstrumentTable {
  file: string;
  rows: Map<string, { symbol: string; row: Row }>;
  used: string[];
  unused: string[];
}

/** A spreadsheet's error is a cost that went wrong, and not one that was left out. */
const isLeftEmpty = (cell: Cell): boolean => isMissing(cell) && !/^#|inf/i.test(String(cell));

function valueOf(key: string, cell: Cell, mark: DecimalMark, isInPercent: boolean): string | number | undefined {
  const text = String(cell).normalize('NFKC');
  if (key === 'flatByClose')
    return /^(?:yes|true)$/i.test(text) ? 'yes' : /^(?:no|false)$/i.test(text) ? 'no' : undefined;
  if (key !== 'currency' && !(key in NUMBERS)) return text.length <= 64 ? text : undefined;
  // GBp, for pence, is not GBP.
  if (key === 'currency')
    return /^[a-z][a-z0-9]{1,11}$/i.test(text) ? text.replace(/^[^A-Z]+$/, (code) => code.toUpperCase()) : undefined;
  const value = parseNumber(cell, mark) / (isInPercent || text.endsWith('%') ? 100 : 1);
  return NUMBERS[key].safeParse(value).success ? value : undefined;
}

async function readRows(table: Table): Promise<InstrumentTable> {
  const { name: file, head } = table;
  const symbolIn = (cells: Cell[]) => lowest([...cells.keys()], (index) => rank(String(cells[index]), 'symbol'));
  const top = head.findIndex((cells) => symbolIn(cells) !== undefined);
  const names = (head[Math.max(0, top)] ?? []).map(String);
  const at = symbolIn(names);
  if (at === undefined)
    throw new UserError('instruments-no-symbol', { file, columns: names.filter(Boolean).slice(0, 20) });
  const keys = names.map(keyOf);
  const repeated = keys.find((key, index) => key && keys.indexOf(key) < index);
  if (repeated) throw new UserError('instruments-column-repeats', { file, column: repeated });

  const written: [row: number, cells: Cell[]][] = [];
  for await (const block of table.blocks({ start: top + 1, columns: [...names.keys()] })) {
    for (const [row, cells] of rowsOf(block, names.length).entries())
      if (!isBlank(cells)) written.push([block.start + row, cells]);
  }
  const marks = written.flatMap(([, cells]) =>
    cells.filter((_, index) => (keys[index] ?? '') in NUMBERS).map(markShownBy),
  );
  const mark = marks.includes('comma') && !marks.includes('point') ? 'comma' : 'point';
  const isDoubtful = (cell: Cell): boolean =>
    !marks.includes(mark) && markShownBy(cell) === 'either' && (table.separator !== ',' || String(cell).includes(','));

  const rows: InstrumentTable['rows'] = new Map();
  for (const [index, cells] of written) {
    const [symbol, place] = [String(cells[at] ?? ''), placeIn(table, index)];
    if (symbol === names[at]) continue;
    refuseWideRow(cells, names.length, place);
    const values = keys.flatMap((key, column) => {
      const cell = cells[column] ?? '';
      if (!key || isLeftEmpty(cell)) return [];
      if (key in NUMBERS && isDoubtful(cell))
        throw new UserError('instruments-ambiguous-number', { place, cell: String(cell) });
      const value = valueOf(key, cell, mark, names[column].includes('%'));
      if (value === undefined)
        throw new UserError('instruments-bad-cell', { place, column: key, cell: String(cell).slice(0, 40) });
      return [[key, value]];
    });
    if (symbol === '' && values.length > 0) throw new UserError('row-without-symbol', { place });
    const row: Row = Object.fromEntries(values);
    if (!isDeepStrictEqual(rows.get(symbolKey(symbol))?.row ?? row, row))
      throw new UserError('instruments-row-repeats', { place, symbol });
    if (symbol !== '') rows.set(symbolKey(symbol), { symbol, row });
  }
  const unused = names.filter((name, index) => name && index !== at && !keys[index]);
  return { file, rows, used: keys.filter((key) => key !== undefined), unused };
}

export async function readInstruments(workspace: Store, path?: string): Promise<InstrumentTable | undefined> {
  if (path === undefined) return undefined;
  return withScratch(workspace, async (scratch) => {
    const { sources } = await unpack([path], scratch, { report() {}, signal: new AbortController().signal });
    return readRows(await openTable({ ...sources[0], name: basename(path) }));
  });
}

/** What the table leaves empty stays as it was. */
export function withRow<Member extends Edited & Pick<BasketMember, 'class'>>(
  member: Member,
  table: InstrumentTable | undefined,
): Member {
  const {
    class: group = member.class,
    zone,
    dayEnd,
    hours,
    flatByClose,
    ...row
  } = table?.rows.get(symbolKey(member.name))?.row ?? {};
  const [costs, others] = [true, false].map((isCost) =>
    Object.entries(row).filter(([key]) => COST_NAMES.some((cost) => cost === key) === isCost),
  );
  const clock = { zone, dayEnd, hours, flatByClose };
  const timed = Object.values(clock).some(Boolean) ? editInstrument(member, clock) : member.instrument;
  const stated = withStatedCosts(timed, Object.fromEntries(costs));
  return { ...member, class: group, instrument: { ...stated, ...Object.fromEntries(others) } };
}

/** What the table and a basket of these symbols have in common, and what they do not. Only `needRows` are missed if it lacks them. */
export function noteMatches(table: InstrumentTable | undefined, symbols: string[], needRows = symbols): Message[] {
  if (!table) return [];
  const { file, rows, used, unused } = table;
  const keys = new Set(symbols.map(symbolKey));
  const spare = [...rows].filter(([key]) => !keys.has(key)).map(([, { symbol }]) => symbol);
  const lacking = needRows.filter((symbol) => !rows.has(symbolKey(symbol)));
  if (spare.length === rows.size)
    throw new UserError('instruments-match-none', { file, listed: someSymbols(spare), members: someSymbols(symbols) });
  return [
    message('instruments-read', { file, count: rows.size - spare.length, used, unused }),
    ...(spare.length > 0 ? [warning(message('instruments-without-bars', { file, ...someSymbols(spare) }))] : []),
    ...(lacking.length > 0 ? [warning(message('members-without-row', { file, ...someSymbols(lacking) }))] : []),
  ];
}

/** A table that reads back the same. Assumed costs are left out, since a table's count as stated. */
export function instrumentsCsv(members: BasketMember[]): string {
  const rows = members.map(({ name, class: group, instrument }): Record<string, unknown> => {
    const stated = Object.entries(instrument.costs).filter(
      ([cost]) => !instrument.assumed?.some((one) => one === cost),
    );
    const { hours, flatByClose } = instrument;
    const clock = { hours: hours && formatHours(hours), flatByClose: flatByClose ? 'yes' : undefined };
    return { symbol: name, class: group, ...instrument, ...clock, ...Object.fromEntries(stated) };
  });
  const columns = ['symbol', ...KEYS].filter((key) => rows.some((row) => row[key] !== undefined));
  return `${Papa.unparse(rows, { columns, newline: '\n' })}\n`;
}

export const isAboutTable = (note: Text): boolean =>
  has(note, 'import-warning')
    ? isAboutTable(note.fields.cause)
    : (['instruments-read', 'instruments-without-bars', 'members-without-row'] as const).some((code) =>
        has(note, code),
      );
