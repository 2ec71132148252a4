// From a table's cells to rows of numbers. Every row that is dropped or changed on the way is counted.
import { UserError } from '../../contract/errors';
import type { ColumnRole } from '../../contract/importing';
import { type Fields, message, type Message } from '../../contract/messages';
import type { RowFinding } from '../../contract/messages/ingest';
import { HOUR } from '../../contract/time';
import { isDecimalMark, isMissing, isNumber, numbersOf, parseSide } from '../2-decode/numbers';
import { type Block, type Cell, cellsOf, type ColumnKind, filledWidth, isBlank, type Table } from '../2-decode/table';
import { timeKindOf, TimeReader } from '../2-decode/time-reader';
import { words } from '../3-detect/column-names';
import { SPREAD, SPREAD_AT_OPEN } from '../3-detect/extra-columns';
import type { Layout } from '../3-detect/layout';
import { EXTRA, type Frame, keepRows } from '../shared/frame';
import { placeIn, type QualityReport } from '../shared/quality-report';
import { Placeholders } from './placeholders';
import { QuoteReader } from './read-quotes';

function kindsOf({ roles, marks, times, quotes, only }: Layout): (ColumnKind | undefined)[] {
  const sides = quotes ? [quotes.bid, quotes.ask, ...(quotes.atOpen ?? []), ...[...quotes.mids.values()].flat()] : [];
  return roles.map((role, index) => {
    const mark = isDecimalMark(marks[index]) ? marks[index] : 'text';
    if (index === only?.index) return 'text';
    if (sides.includes(index)) return mark;
    if (role === 'ignore') return undefined;
    if (role === 'symbol' || role === 'side') return 'text';
    return timeKindOf(times, index) ?? mark;
  });
}

function cellAt(block: Block, index: number, row: number): Cell {
  if (block.cellsAt) return block.cellsAt(row)[index] ?? '';
  const column = block.column(index);
  const cell = 'micros' in column ? column.micros[row] : (column as ArrayLike<Cell>)[row];
  return typeof cell === 'number' && !Number.isFinite(cell) ? '' : cell;
}

/** Columns are worked out once a block, however often they are asked for. */
function remembering(block: Block): Block {
  const columns: ReturnType<Block['column']>[] = [];
  return { ...block, column: (index) => (columns[index] ??= block.column(index)) };
}

/** The symbol that an import is held to: the one that was asked for, or else the first that it meets. */
export interface SymbolChoice {
  name?: string;
  isAsked: boolean;
}

export interface StepBack {
  from: number;
  to: number;
  origin: number;
}

/** One a day for 40 years. */
const MOST_STEPS_BACK = 15_000;

export class RowReader {
  readonly times: TimeReader;
  /** The earliest and latest time, and the shortest step between two rows. */
  readonly span = { from: Infinity, to: -Infinity, step: Infinity };
  /** Where the time goes back by more than a change of clocks explains, oldest row first. */
  readonly stepsBack: StepBack[] = [];
  kept = 0;
  private unreadable?: Fields['unreadable-rows'];
  private previous = NaN;
  private readonly placeholders = new Placeholders();
  /** For each spelling met, whether it is the chosen symbol. */
  private readonly symbols = new Map<string, boolean>();
  /** The origin of the table's row 0. */
  private readonly start: number;
  private readonly extras: Map<number, string>;
  private readonly volumes: number[];
  private readonly quotes?: QuoteReader;
  private readonly at: Partial<Record<ColumnRole, number>>;

  constructor(
    private readonly table: Table,
    private readonly layout: Layout,
    private readonly report: QualityReport,
    private readonly symbol: SymbolChoice,
  ) {
    this.start = report.enter(table);
    this.times = new TimeReader(layout.times, layout, (row) => placeIn(table, row));
    this.extras = layout.extras;
    // With the newest first, the row before is a later one.
    this.quotes =
      layout.quotes && new QuoteReader(layout.quotes, !layout.newestFirst && !layout.roles.includes('open'));
    this.volumes = [...layout.roles.keys()].filter((index) => layout.roles[index] === 'volume');
    this.at = Object.fromEntries(layout.roles.map((role, index) => [role, index]));
  }

  /** In the order of the file. */
  async *frames(): AsyncGenerator<{ frame: Frame; rowsRead: number }> {
    const { header } = this.layout;
    for (const [row, cells] of this.table.head.slice(0, header.start).entries()) {
      if (row !== header.row && !isBlank(cells)) this.report.add('title', this.start + row);
    }
    const kinds = kindsOf(this.layout);
    const columns = [...kinds.keys()].filter((index) => kinds[index]);
    for await (const block of this.table.blocks({ start: header.start, columns, kinds })) {
      const frame = this.read(remembering(block));
      this.kept += frame.time.length;
      this.refuseIfMisread(Math.max(1000, 0.01 * this.table.length));
      yield { frame, rowsRead: block.start + block.count };
    }
    this.refuseIfMisread(this.kept === 0 ? 0 : Math.max(5, 0.01 * this.kept));
    for (const row of this.times.repeatedRows) this.report.add('repeatedHour', this.start + row);
  }

  /** A few bad rows are the file's fault. Many mean that it is being read the wrong way. */
  private refuseIfMisread(allowed: number): void {
    if (this.unreadable && this.unreadable.count > allowed) throw new UserError('unreadable-rows', this.unreadable);
  }

  private read(block: Block): Frame {
    const { at, layout, report } = this;
    const symbols = at.symbol === undefined ? undefined : (block.column(at.symbol) as ArrayLike<Cell>);
    const written = (index: number): Float64Array => numbersOf(block.column(index), layout.marks[index]);
    const labels = layout.only && cellsOf(block.column(layout.only.index));
    const isWanted = (row: number): boolean => !labels || layout.only?.values.includes(`${labels[row]}`) === true;
    const quoted = this.quotes?.read(
      written,
      (row) => isWanted(row) && (!symbols || !this.symbol.isAsked || this.isSame(`${symbols[row]}`)),
    );
    const column = (index: number): Float64Array => quoted?.columns.get(index) ?? written(index);
    const numbers = (index: number | undefined): Float64Array | undefined =>
      index === undefined ? undefined : column(index);
    const close = layout.isSeries ? this.standInPrices(block.count, column) : column(at.close ?? at.price ?? 0);
    const open = numbers(at.open) ?? close;
    const frame: Frame = {
      time: this.times.read(block),
      open,
      high: numbers(at.high) ?? (open === close ? close : close.map((last, row) => Math.max(last, open[row]))),
      low: numbers(at.low) ?? (open === close ? close : close.map((last, row) => Math.min(last, open[row]))),
      close,
      volume: sumOf(this.volumes.map(column)),
      adjustedClose: numbers(at.adjustedClose),
      origin: new Float64Array(block.count),
    };
    for (const [index, name] of this.extras) frame[EXTRA + name] = numbers(index);
    if (quoted) frame[EXTRA + SPREAD] = quoted.spread;
    if (quoted?.spreadAtOpen) frame[EXTRA + SPREAD_AT_OPEN] = quoted.spreadAtOpen;
    const { time, origin, volume } = frame;
    const sides = layout.ticks && at.side !== undefined ? (block.column(at.side) as Cell[]) : undefined;
    const { rows } = block;

    const keeps = (row: number): boolean => {
      origin[row] = this.start + block.start + row;
      if (labels && !Number.isNaN(time[row]) && !isWanted(row)) {
        report.add('otherSeries', origin[row]);
        return false;
      }
      const isSound = !Number.isNaN(time[row]) && this.placeholders.isReal(frame, row);
      if (!isSound || (rows && (this.isRagged(rows[row]) || layout.header.isSummary(rows[row]))))
        return this.drop(block, frame, row);
      if (symbols && symbols[row] !== this.symbol.name && !this.isChosen(String(symbols[row]), block.start + row))
        return false;
      if (rows) {
        for (const [index, name] of this.extras) {
          if (Number.isNaN(frame[EXTRA + name]?.[row]) && !isMissing(rows[row][index] ?? ''))
            report.add('unreadableExtra', origin[row]);
        }
      }
      if (volume && layout.ticks && volume[row] < 0) {
        volume[row] *= -1;
        report.add('signedAmount', origin[row]);
      }
      if (sides && parseSide(sides[row]) === 0) report.add('noSide', origin[row]);
      this.follow(time[row], origin[row]);
      return true;
    };
    return keepRows({ ...frame, ...(sides && sideColumns(sides, volume)) }, keeps);
  }

  /** A series is stored as bars whose prices are 1. A row with no value gets none, and so is dropped. */
  private standInPrices(count: number, column: (index: number) => Float64Array): Float64Array {
    const columns = [...this.extras.keys()].map(column);
    return new Float64Array(count).map((_, row) => (columns.some((values) => !Number.isNaN(values[row])) ? 1 : NaN));
  }

  /** Cells past the last column shift the others; a row that stops before its last price may have been cut short. */
  private isRagged(cells: Cell[]): boolean {
    const { roles, header } = this.layout;
    if (cells.length === header.width || !this.table.separator) return false;
    if (cells.length > header.width) return filledWidth(cells) > header.width;
    return roles.some((role, index) => index >= cells.length && role !== 'extra' && role !== 'ignore');
  }

  private isSame(symbol: string): boolean {
    const isSame = this.symbols.get(symbol) ?? words(symbol) === words(this.symbol.name ?? symbol);
    this.symbols.set(symbol, isSame);
    return isSame;
  }

  private isChosen(symbol: string, row: number): boolean {
    const { name = symbol, isAsked } = this.symbol;
    if (symbol !== '') this.symbol.name = name;
    if (this.isSame(symbol) || (symbol === '' && !isAsked)) return true;
    if (!isAsked)
      throw new UserError('symbol-changes', {
        place: placeIn(this.table, row),
        from: name,
        to: symbol,
        column: (this.at.symbol ?? 0) + 1,
      });
    this.report.add('otherSymbol', this.start + row);
    return false;
  }

  private follow(time: number, origin: number): void {
    const { span } = this;
    const step = this.layout.newestFirst ? this.previous - time : time - this.previous;
    if (step < 0) this.report.add('outOfOrder', origin);
    else if (step > 0 && step < span.step) span.step = step;
    if (step < -3 * HOUR && this.stepsBack.length < MOST_STEPS_BACK)
      this.stepsBack.push({ from: Math.max(time, this.previous), to: Math.min(time, this.previous), origin });
    if (time < span.from) span.from = time;
    if (time > span.to) span.to = time;
    this.previous = time;
  }

  private drop(block: Block, frame: Frame, row: number): false {
    const { at, layout } = this;
    const dropAs = (finding: RowFinding, cause?: Message): false => {
      this.report.add(finding, frame.origin[row]);
      if (cause) (this.unreadable ??= { place: placeIn(this.table, block.start + row), cause, count: 0 }).count++;
      return false;
    };
    const written = (index: number): string => String(cellAt(block, index, row)).slice(0, 40);
    const cells = block.cellsAt?.(row);
    if (cells && isBlank(cells)) return dropAs('blank');
    if (cells && layout.header.isSummary(cells)) return dropAs('totals');
    if (Number.isNaN(frame.time[row])) {
      // Disclaimers and a header written again are no sign of a misreading.
      const isDated = /^\W*\d/.test(String(cellAt(block, layout.times.date.index, row)));
      const timeColumns = [...layout.roles.keys()].filter((index) => timeKindOf(layout.times, index));
      const cause = message('unreadable-time', { cells: timeColumns.map(written) });
      return dropAs('noTime', isDated || frame.close[row] > 0 ? cause : undefined);
    }
    if (cells && this.isRagged(cells))
      return dropAs('ragged', message('ragged-row', { cells: cells.length, expected: layout.header.width }));
    const roles = (['open', 'high', 'low', 'close'] as const).filter((role) => Number.isNaN(frame[role][row]));
    const indexes = roles.map((role) => at[role] ?? at.close ?? at.price ?? at.extra ?? 0);
    // A mid is missing if either side is, though the other be sound.
    const isBad = (cell: Cell): boolean => !isMissing(cell) && !(layout.quotes && isNumber(cell));
    const unreadable = indexes.find((index) => isBad(cellAt(block, index, row)));
    if (unreadable === undefined) return dropAs(roles.length > 0 ? 'missingPrice' : 'notPositive');
    const mark = layout.marks[unreadable];
    return dropAs(
      'unreadablePrice',
      message('unreadable-number', { cell: written(unreadable), mark: isDecimalMark(mark) ? mark : 'fraction' }),
    );
  }
}

const sumOf = (columns: Float64Array[]): Float64Array | undefined =>
  columns.length < 2 ? columns[0] : columns.reduce((sum, column) => sum.map((value, row) => value + column[row]));

/** A trade's side, in the columns that add up to a bar's buying and selling. */
function sideColumns(cells: Cell[], volume: Float64Array | undefined): Record<string, Float64Array | undefined> {
  const [buyCount, sellCount, buyVolume, sellVolume] = Array.from({ length: 4 }, () => new Float64Array(cells.length));
  for (let row = 0; row < cells.length; row++) {
    const side = parseSide(cells[row]);
    if (side === 0) continue;
    (side > 0 ? buyCount : sellCount)[row] = 1;
    (side > 0 ? buyVolume : sellVolume)[row] = Math.abs(volume?.[row] ?? 0) || 0;
  }
  return {
    [`${EXTRA}buy_count`]: buyCount,
    [`${EXTRA}sell_count`]: sellCount,
    [`${EXTRA}buy_volume`]: volume && buyVolume,
    [`${EXTRA}sell_volume`]: volume && sellVolume,
  };
}

export function repairVolume({ volume, origin }: Frame, report: QualityReport): void {
  for (let row = 0; volume && row < volume.length; row++) {
    if (volume[row] >= 0) continue;
    volume[row] = 0;
    report.add('missingVolume', origin[row]);
  }
}
