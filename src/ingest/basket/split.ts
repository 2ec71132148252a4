// Deals the rows of a long or wide file to its symbols. Each part is then a table like any other, kept on disk until it is read.
import { randomUUID } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { appendFile, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { symbolKey } from '../../contract/baskets';
import { UserError } from '../../contract/errors';
import type { ReadingOptions } from '../../contract/importing';
import { message, type Message } from '../../contract/messages';
import type { Place } from '../../contract/messages/ingest';
import { makeScratch } from '../../workspace/scratch';
import type { Source } from '../1-unpack/unpack';
import { isMissing } from '../2-decode/numbers';
import type { SourcePart } from '../2-decode/open-table';
import {
  type Block,
  blockOfRows,
  type Cell,
  cellsOf,
  filledWidth,
  HEAD_ROWS,
  isBlank,
  type Table,
} from '../2-decode/table';
import { rowsChosen } from '../3-detect/layout';
import { placeIn } from '../shared/quality-report';
import { refuseTooLarge } from './limits';
import type { Shape } from './symbols';

/** How many cells wait in memory, for all parts together. */
const CELLS_HELD = 1_000_000;

class Part {
  length = 0;
  private rows: Cell[][] = [];
  /** The file's row for each of them. */
  private origins: number[];
  private readonly path: string;

  /** @param top the rows above the data */
  constructor(
    readonly symbol: string,
    private readonly top: Cell[][],
    scratch: string,
  ) {
    this.path = join(scratch, randomUUID());
    this.origins = [...top.keys()];
  }

  add(cells: Cell[], origin: number): void {
    this.rows.push(cells);
    this.origins.push(origin);
    this.length++;
  }

  async flush(): Promise<void> {
    const { rows, origins, path } = this;
    if (rows.length === 0) return;
    [this.rows, this.origins] = [[], []];
    await Promise.all([
      appendFile(path, `${JSON.stringify(rows)}\n`),
      appendFile(`${path}.origins`, Buffer.from(Uint32Array.from(origins).buffer)),
    ]);
  }

  private async *blocks(): AsyncGenerator<Block> {
    const input = createReadStream(this.path);
    let start = this.top.length;
    try {
      for await (const line of createInterface({ input })) {
        const rows: Cell[][] = JSON.parse(line);
        yield blockOfRows(rows, start);
        start += rows.length;
      }
    } finally {
      input.destroy();
    }
  }

  /** Messages about it give the lines of the whole file. */
  asSource(
    whole: Source,
    { name, numbering: ofWhole, hasNames, separator, caption, shownIn, encoding }: Table,
  ): SourcePart {
    const table = { name, hasNames, separator, caption, shownIn, encoding };
    const open = async (): Promise<Table> => {
      let head = this.top;
      for await (const { rows = [] } of this.blocks()) if ((head = head.concat(rows)).length >= HEAD_ROWS) break;
      const rows = new Uint32Array(new Uint8Array(await readFile(`${this.path}.origins`)).buffer);
      const numbering = { ...ofWhole, rows };
      return { ...table, head: head.slice(0, HEAD_ROWS), length: this.length, numbering, blocks: () => this.blocks() };
    };
    return { ...whole, bytes: this.length, open };
  }
}

export function rowsOf(block: Block, width: number): Cell[][] {
  if (block.rows) return block.rows;
  const columns = Array.from({ length: width }, (_, index) => cellsOf(block.column(index)));
  return Array.from({ length: block.count }, (_, row) => columns.map((cells) => cells[row]));
}

/** A cell too many gives each value after it to the wrong column. */
export function refuseWideRow(cells: Cell[], expected: number, place: Place): void {
  if (filledWidth(cells) <= expected) return;
  throw new UserError('unreadable-rows', {
    place,
    cause: message('ragged-row', { cells: filledWidth(cells), expected }),
    count: 1,
  });
}

interface Dealer {
  parts: Map<string, Part>;
  /** False for a row that is no symbol's. */
  deal(cells: Cell[], origin: number): boolean;
}

const hasDigits = (cell: Cell): boolean => /\d/.test(String(cell));

function byRow(
  table: Table,
  { header, column }: Shape & { kind: 'long' },
  options: ReadingOptions,
  scratch: string,
): Dealer {
  const only = rowsChosen(table.name, header, options.only);
  const parts = new Map<string, Part>();
  const top = table.head.slice(0, header.start);
  function deal(cells: Cell[], origin: number): boolean {
    if (only && !only.values.includes(String(cells[only.index]))) return true;
    const symbol = String(cells[column] ?? '');
    let part = parts.get(symbolKey(symbol));
    if (!part) {
      // A footer, or the header written again.
      if (cells.filter(hasDigits).length < 2 || (header.isSummary(cells) && cells.includes(''))) return false;
      if (symbol === '') throw new UserError('row-without-symbol', { place: placeIn(table, origin) });
      parts.set(symbolKey(symbol), (part = new Part(symbol, top, scratch)));
    }
    part.add(cells, origin);
    return true;
  }
  return { parts, deal };
}

function byColumn(table: Table, { header, times, members }: Shape & { kind: 'wide' }, scratch: string): Dealer {
  const parts = members.map(({ symbol, fields }) => {
    const names = [...times.map((index) => header.names[index]), ...fields.map(({ name }) => name)];
    return new Part(symbol, [names], scratch);
  });
  function deal(cells: Cell[], origin: number): boolean {
    if (header.isSummary(cells)) return false;
    refuseWideRow(cells, header.width, placeIn(table, origin));
    const time = times.map((index) => cells[index] ?? '');
    members.forEach(({ fields }, member) => {
      const values = fields.map(({ index }) => cells[index] ?? '');
      // No price is no bar: the member had not begun, had ended or was on holiday.
      if (!values.every(isMissing)) parts[member].add([...time, ...values], origin);
    });
    return true;
  }
  return { parts: new Map(parts.map((part) => [symbolKey(part.symbol), part])), deal };
}

export interface Split {
  /** One with no `source` had no prices. */
  parts: { symbol: string; source?: Source }[];
  notes: Message[];
}

/** @param onRows is told how many rows of the table are done, and returns false when those are enough */
export async function splitTable(
  source: Source,
  table: Table,
  shape: Exclude<Shape, { kind: 'single' }>,
  options: ReadingOptions,
  scratch: string,
  onRows: (done: number) => boolean,
): Promise<Split> {
  const { start, width } = shape.header;
  const { parts, deal } =
    shape.kind === 'long' ? byRow(table, shape, options, scratch) : byColumn(table, shape, scratch);
  const flush = async (): Promise<void> => {
    for (const part of parts.values()) await part.flush();
  };
  await makeScratch(scratch);
  let [held, skipped, firstSkipped] = [0, 0, 0];
  for await (const block of table.blocks({ start, columns: [...shape.header.names.keys()] })) {
    for (const [row, cells] of rowsOf(block, width).entries()) {
      if (!isBlank(cells) && !deal(cells, block.start + row) && skipped++ === 0) firstSkipped = block.start + row;
    }
    if (options.symbol === undefined) refuseTooLarge({ members: parts.size });
    if (!onRows(block.start + block.count)) break;
    if ((held += block.count * width) < CELLS_HELD) continue;
    await flush();
    held = 0;
  }
  await flush();
  return {
    parts: [...parts.values()].map((part) => ({
      symbol: part.symbol,
      source: part.length > 0 ? part.asSource(source, table) : undefined,
    })),
    notes: skipped > 0 ? [message('rows-of-no-member', { count: skipped, place: placeIn(table, firstSkipped) })] : [],
  };
}
