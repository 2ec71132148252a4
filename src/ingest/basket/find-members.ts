// From the paths that a user gave, to the files or parts of files that hold each symbol's bars.
import { bySymbol, symbolKey } from '../../contract/baskets';
import { Cancelled, hasCode, UserError } from '../../contract/errors';
import type { Monitor } from '../../contract/events';
import type { ImportSource } from '../../contract/importing';
import { message, type Message } from '../../contract/messages';
import { someSymbols } from '../../contract/messages/basket-data';
import { bytesOf, type Source, unpack } from '../1-unpack/unpack';
import { openTable } from '../2-decode/open-table';
import type { Cell, Table } from '../2-decode/table';
import { rank } from '../3-detect/column-names';
import { shownByAny } from '../3-detect/layout';
import { isOrderLog } from '../4-read/order-logs/read-logs';
import type { GivenTables } from '../datasets/read-source';
import type { MemberFiles } from '../import-bars';
import { fileNames } from '../shared/quality-report';
import { warning } from '../shared/stored-notes';
import { refuseTooLarge } from './limits';
import { type Split, splitTable } from './split';
import { findShape, type Shape, symbolsOfFiles } from './symbols';

export interface FoundMember extends MemberFiles {
  name: string;
  /** Its columns were picked from a wide file, and renamed. */
  isWide: boolean;
}

const PREVIEW_ROWS = 20_000;

/** The symbol on every row of a table, if there is only one. Such a file needs no splitting. */
async function soleSymbol(table: Table, { header, column }: Shape & { kind: 'long' }): Promise<string | undefined> {
  const symbol = header.sample[0][column];
  const kinds = header.names.map((_, index) => (index === column ? ('text' as const) : undefined));
  const isOther = (cell: Cell): boolean => cell !== symbol && cell !== '' && cell !== header.names[column];
  for await (const block of table.blocks({ start: header.start, columns: [column], kinds })) {
    if (Array.from(block.column(column) as ArrayLike<Cell>).some(isOther)) return undefined;
  }
  return String(symbol);
}

/** A file whose shape cannot be told is taken for one symbol's, and its fault is then reported as that member's. */
async function shapeOf(source: Source, options: ImportSource) {
  try {
    if (await isOrderLog(source)) return undefined;
    const table = await openTable(source);
    return { table, shape: findShape(table, options) };
  } catch (error) {
    if (!(error instanceof UserError) || hasCode(error, 'symbol-repeats')) throw error;
  }
}

/** @param isPreview takes only the first files, and the first rows of each */
export async function findMembers(
  options: ImportSource & GivenTables,
  scratch: string,
  monitor: Monitor,
  isPreview = false,
) {
  const { sources: all, passedOver } = await unpack(
    options.tables ?? options.files,
    scratch,
    monitor,
    isPreview,
    options.encoding,
  );
  // The table of instruments may lie among the bars.
  const sources = all.filter(({ path }) => path !== options.instruments);
  if (sources.length === 0) throw new UserError('no-market-file', { paths: options.files });
  const [names, allBytes] = [symbolsOfFiles(sources.map(({ name }) => name)), bytesOf(sources)];
  // --symbol picks from files that are named by symbols, and names one that is not.
  const given = new Set(names).size === 1 ? options.symbol : undefined;
  let [bytesDone, rowsExpected, isWide] = [0, 0, false];

  async function partsOf(source: Source, name: string): Promise<Split> {
    const whole = (symbol: string): Split => ({ parts: [{ symbol, source }], notes: [] });
    const { table, shape } = (await shapeOf(source, options)) ?? {};
    if (!table || !shape) return whole(name);
    isWide ||= shape.kind === 'wide';
    // A file's length is a guess from its first lines, so only what is far too long is refused unread.
    if (!options.interval && !options.symbol && !options.only && !isPreview)
      refuseTooLarge({ bars: (rowsExpected += table.length) / 1.3 });
    if (shape.kind === 'single') return whole(name);
    const symbol = shape.kind === 'long' ? await soleSymbol(table, shape) : undefined;
    // A company's name or an ISIN is less of a symbol than the file's name is.
    const isTicker = shape.kind === 'long' && rank(shape.header.names[shape.column], 'symbol') < rank('isin', 'symbol');
    if (symbol !== undefined) return whole((isTicker && symbol) || name);
    return splitTable(source, table, shape, options, scratch, (done) => {
      if (monitor.signal.aborted) throw new Cancelled();
      const fraction = (bytesDone + source.bytes * Math.min(1, done / table.length)) / allBytes;
      monitor.report({ stage: 'Finding symbols', fraction });
      return !isPreview || done < PREVIEW_ROWS;
    });
  }

  const found = new Map<string, { name: string; sources: Source[] }>();
  const notes: Message[] = passedOver.length > 0 ? [message('files-not-data', { files: fileNames(passedOver) })] : [];
  for (const [index, source] of sources.entries()) {
    if (monitor.signal.aborted) throw new Cancelled();
    const split = await partsOf(source, given ?? names[index]);
    for (const { symbol, source: part } of split.parts) {
      if (!/^\P{C}{1,64}$/u.test(symbol))
        throw new UserError('bad-symbol', { symbol: symbol.slice(0, 80), file: source.name });
      const member = found.get(symbolKey(symbol)) ?? { name: symbol, sources: [] };
      found.set(symbolKey(symbol), member);
      if (part) member.sources.push(part);
    }
    if (options.symbol === undefined) refuseTooLarge({ members: found.size });
    notes.push(...split.notes);
    bytesDone += source.bytes;
  }

  const { symbol } = options;
  const sorted = [...found.values()].filter(({ name }) => symbolKey(name) === symbolKey(symbol ?? name)).sort(bySymbol);
  if (symbol !== undefined && sorted.length === 0)
    throw new UserError('symbol-not-in-files', {
      symbol,
      members: someSymbols([...found.values()].map(({ name }) => name)),
    });
  const empty = sorted.filter((one) => one.sources.length === 0).map(({ name }) => name);
  if (empty.length === sorted.length) throw new UserError('no-rows', { file: sources[0].name, holds: 'no-data' });
  if (empty.length > 0 && !isPreview) notes.push(warning(message('columns-without-prices', someSymbols(empty))));
  const shownElsewhere = shownByAny(
    sorted.flatMap((one) => one.sources),
    options,
  );
  const members = sorted
    .filter((one) => one.sources.length > 0)
    .map((one): FoundMember => ({ ...one, isWide, shownElsewhere }));
  return { members, notes };
}

/** The request that one member is read by. */
export function requestFor<Request extends ImportSource>(request: Request, member: FoundMember) {
  const files = [...new Set(member.sources.map(({ name }) => name))];
  // The choices of a symbol, and of a wide file's columns, have been made by now.
  return {
    ...request,
    name: member.name,
    files,
    member,
    symbol: undefined,
    column: member.isWide ? [] : request.column,
  };
}
