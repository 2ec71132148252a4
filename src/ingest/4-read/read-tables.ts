// Reads the tables of an import, one after another, into one frame.
import { Cancelled, hasCode, UserError } from '../../contract/errors';
import type { Message } from '../../contract/messages';
import type { Table } from '../2-decode/table';
import type { ZoneMark } from '../2-decode/time-reader';
import type { Layout } from '../3-detect/layout';
import { type Frame, FrameBuilder, inTimeOrder, mapColumns, reversed } from '../shared/frame';
import { MAX_BARS, refuseTooMany } from '../shared/limits';
import type { ImportPlan } from './import-plan';
import { repairVolume, RowReader, type SymbolChoice } from './read-rows';
import { joinRows } from './resample';
import { refuseSeveralSeries } from './several-series';

const PREVIEW_ROWS = 2000;

export interface FileRead {
  name: string;
  layout: Layout;
  rows: number;
  span: RowReader['span'];
  stepsBack: RowReader['stepsBack'];
  /** Its times named no zone. */
  usedZone: boolean;
  zoneMarks: ZoneMark[];
  has2400: boolean;
}

export interface RowsRead {
  /** The rows of each file come oldest first, though not sorted. Trades are already joined into parts of bars. */
  frame: Frame;
  files: FileRead[];
  symbol?: string;
}

export class TableReader {
  private readonly builder = new FrameBuilder();
  private readonly files: FileRead[] = [];
  private readonly empty: Message[] = [];
  private readonly symbol: SymbolChoice;
  private bytesRead = 0;
  private rowsKept = 0;
  private blocks = 0;

  constructor(
    private readonly plan: ImportPlan,
    private readonly allBytes: number,
  ) {
    this.symbol = { name: plan.options.symbol, isAsked: plan.options.symbol !== undefined };
  }

  get firstLayout(): Layout | undefined {
    return this.files[0]?.layout;
  }

  get hasEnough(): boolean {
    return this.plan.preview !== undefined && this.rowsKept >= PREVIEW_ROWS;
  }

  /** Handles a failure to find a table's layout. A vendor leaves a file with no data for a holiday. */
  readonly skipIfEmpty = (error: unknown): undefined => {
    if (!hasCode(error, 'no-rows')) throw error;
    this.empty.push(error.reason);
  };

  async read(table: Table, layout: Layout, bytes: number): Promise<void> {
    const { builder, files, allBytes } = this;
    const { grid, report, monitor, preview } = this.plan;
    if (files.length > 0 && files[0].layout.ticks !== layout.ticks)
      throw new UserError('bars-and-trades', { files: [files[0].name, table.name] });
    if (table.longestSheet) report.note('longest-sheet', { file: table.name, sheet: table.longestSheet });
    const joinsOn = layout.ticks ? grid : null;
    if (!joinsOn && !preview && !this.symbol.isAsked && !layout.only) {
      // A file's length is a guess from its first lines, so only one that is far too long is refused unread.
      const expected = (table.length * (allBytes - this.bytesRead)) / bytes;
      refuseTooMany(table.length / 1.3, layout.roles.filter((role) => role !== 'ignore').length);
      builder.reserve(builder.length > 0 ? 0 : Math.min(1.2 * expected, MAX_BARS));
    }

    const reader = new RowReader(table, layout, report, this.symbol);
    const start = builder.length;
    for await (const { frame, rowsRead } of reader.frames()) {
      if (monitor.signal.aborted) throw new Cancelled();
      this.rowsKept += frame.time.length;
      if (!joinsOn) builder.add(frame);
      else {
        repairVolume(frame, report);
        const asWritten = (rows: Frame): Frame => (layout.newestFirst ? reversed(rows) : rows);
        builder.add(asWritten(joinRows(inTimeOrder(asWritten(frame)), joinsOn, layout.joins)));
      }
      const fraction = (this.bytesRead + bytes * Math.min(1, rowsRead / table.length)) / allBytes;
      monitor.report({ stage: 'Reading', fraction });
      if (this.hasEnough) break;
      // Rows held in memory would otherwise be read without a moment in which to hear a cancel.
      if (++this.blocks % 16 === 0) await new Promise(setImmediate);
    }
    if (layout.newestFirst) builder.reverseFrom(start);
    if (!layout.ticks && layout.labels.length > 0 && reader.kept > 1) {
      const own = mapColumns(builder.build(), (column) => column.subarray(start));
      await refuseSeveralSeries(table, layout, own, report);
    }
    this.bytesRead += bytes;
    const { usedZone, zoneMarks, has2400 } = reader.times;
    files.push({
      name: table.name,
      layout: { ...layout, header: { ...layout.header, sample: [] } },
      rows: reader.kept,
      span: reader.span,
      stepsBack: reader.stepsBack,
      usedZone: usedZone && !layout.statesZone,
      zoneMarks,
      has2400,
    });
  }

  finish(): RowsRead {
    const { builder, files, empty } = this;
    const { report } = this.plan;
    if (files.length === 0) throw new UserError(empty[0]);
    if (builder.length === 0) throw new UserError('no-usable-rows', { file: files[0].name, notes: report.notes });
    if (empty.length > 0) report.note('files-empty', { count: empty.length, causes: empty.slice(0, 5) });
    return { frame: builder.build(), files: files.filter(({ rows }) => rows > 0), symbol: this.symbol.name };
  }
}
