// A file of funding rates, a time and a rate a row, read as an import reads its files.
import { UserError } from '../../contract/errors';
import type { FundingRates } from '../../market/funding';
import { unpack } from '../1-unpack/unpack';
import { isMissing, isNumber, parseNumber } from '../2-decode/numbers';
import { openTable } from '../2-decode/open-table';
import { type Cell, isBlank, type Table } from '../2-decode/table';
import { timeKindOf, TimeReader } from '../2-decode/time-reader';
import { rank, words } from '../3-detect/column-names';
import { Roles } from '../3-detect/column-roles';
import { isCounter } from '../3-detect/column-shapes';
import { findDateOrder, findDecimalMark, statedZone } from '../3-detect/conventions';
import { columnLabel, findHeader, type Header } from '../3-detect/header';
import { placeIn } from '../shared/quality-report';

const RATE = /^(?:last |realized |realised )?(?:funding ?rate|funding|rate)(?: pct| percent)?$/;

/** `free` are the columns that hold no part of the time. */
function rateColumn(file: string, header: Header, free: number[]): number {
  const cellsOf = (index: number): Cell[] => header.sample.map((row) => row[index] ?? '').filter((c) => !isMissing(c));
  const numeric = free.filter((index) => {
    const cells = cellsOf(index);
    return cells.some(isNumber) && !(cells.length > 3 && isCounter(cells.map(Number)));
  });
  const named = free.filter((index) => RATE.test(words(header.names[index])));
  const choices = named.length > 0 ? named : numeric;
  if (choices.length === 1) return choices[0];
  throw new UserError('funding-column-unclear', { file, choices: choices.map((at) => columnLabel(header, at)) });
}

async function ratesIn(table: Table, zone: string, rows: [time: number, rate: number][]): Promise<void> {
  const header = findHeader(table);
  const columns = new Roles(table.name, header, {}).findTimes();
  const free = [...header.names.keys()].filter((at) => !timeKindOf(columns, at));
  const symbol = free.find((at) => rank(header.names[at], 'symbol') < Infinity);
  const index = rateColumn(table.name, header, free);
  const dates = await findDateOrder(table, header, columns);
  if (dates.doubt && !dates.harmless) throw new UserError('positions-ambiguous-date', dates.doubt);
  // A rate is never a thousand, so a comma in one is a decimal mark.
  const numbers = await findDecimalMark(table, header, [index]);
  const mark = numbers.doubt ? 'comma' : (numbers.shown ?? 'point');
  const isInPercent = /%|pct|percent/i.test(header.names[index]);

  const order = dates.shown ?? dates.harmless ?? 'ymd';
  const conventions = {
    order,
    zone: statedZone(table, header, columns, false) ?? zone,
    newestFirst: false,
    ticks: true,
  };
  const reader = new TimeReader(columns, conventions, (row) => placeIn(table, row));
  const kinds = header.names.map((_, at) => (at === index || at === symbol ? 'text' : timeKindOf(columns, at)));
  const wanted = [...kinds.keys()].filter((at) => kinds[at]);
  const symbols = new Set<string>();
  for await (const block of table.blocks({ start: header.start, columns: wanted, kinds })) {
    const times = reader.read(block);
    const [cells, labels] = [index, symbol ?? index].map((at) => block.column(at) as ArrayLike<Cell>);
    for (let row = 0; row < block.count; row++) {
      const cell = cells[row];
      if (isMissing(cell) || (block.rows && (isBlank(block.rows[row]) || header.isSummary(block.rows[row])))) continue;
      const rate = parseNumber(cell, mark) / (isInPercent || `${cell}`.endsWith('%') ? 100 : 1);
      if (Number.isNaN(times[row] + rate))
        throw new UserError('funding-bad-row', { file: table.name, line: block.start + row + 1 });
      if (symbol !== undefined) symbols.add(`${labels[row]}`);
      rows.push([times[row], rate]);
    }
  }
  if (symbols.size > 1) throw new UserError('funding-several-symbols', { file: table.name, symbols: [...symbols] });
}

/**
 * In the order written. An archive or a folder may hold several files.
 * @param zone for times that name none
 */
export async function readFundingFile(file: string, zone: string, scratch: string): Promise<FundingRates> {
  const { sources } = await unpack([file], scratch, { report() {}, signal: new AbortController().signal });
  const rows: FundingRates = [];
  for (const source of sources) await ratesIn(await openTable(source), zone, rows);
  return rows;
}
