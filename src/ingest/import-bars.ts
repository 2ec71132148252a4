// An import from top to bottom: paths in, sound bars and a quality report out. The numbered folders are its stages.
// The sixth, which joins these bars to a stored dataset's, is run by datasets/append.ts.
import { message, type Message } from '../contract/messages';
import { gridOf, parseInterval } from '../market/intervals';
import { bytesOf, type PathOrSource, type Source, unpack } from './1-unpack/unpack';
import { blameEncoding, openTable } from './2-decode/open-table';
import { detectLayout, shownByAny } from './3-detect/layout';
import type { ImportPlan, ReadBars } from './4-read/import-plan';
import { isOrderLog, readOrderLogs } from './4-read/order-logs/read-logs';
import { TableReader } from './4-read/read-tables';
import { checkRows } from './5-check/check-rows';
import { fileNames, QualityReport } from './shared/quality-report';

export interface MemberFiles {
  sources: Source[];
  shownElsewhere: ReturnType<typeof shownByAny>;
}

export interface ImportRequest extends Omit<ImportPlan, 'grid' | 'report'> {
  /** A folder for what is unpacked. */
  scratch: string;
  /** A basket's member: its part of what is unpacked already, and what the other parts show. */
  member?: MemberFiles;
}

export async function importBars(
  paths: PathOrSource[],
  request: ImportRequest,
): Promise<ReadBars & { notes: Message[] }> {
  const { options, clock, monitor, preview, scratch, member } = request;
  const interval = options.interval === undefined ? null : parseInterval(options.interval);
  const plan = { ...request, grid: interval ? gridOf(interval, clock) : null, report: new QualityReport() };

  // 1. Unpack: folders and archives to plain files.
  const { sources, passedOver } = member
    ? { ...member, passedOver: [] }
    : await unpack(paths, scratch, monitor, preview !== undefined, options.encoding);

  // An order log has a fixed format, and its reader makes the bars itself.
  const read = await ((await isOrderLog(sources[0])) ? readOrderLogs : readTables)(sources, plan);
  const { notes } = plan.report;
  if (passedOver.length > 0) notes.push(message('files-not-data', { files: fileNames(passedOver) }));
  return { ...read, notes };
}

async function readTables(sources: Source[], plan: ImportPlan & Pick<ImportRequest, 'member'>): Promise<ReadBars> {
  const reader = new TableReader(plan, bytesOf(sources));
  const shownElsewhere = plan.member?.shownElsewhere ?? shownByAny(sources, plan.options);
  for (const source of sources) {
    // 2. Decode: bytes to a table of cells.
    const table = await openTable(source);

    // 3. Detect: the header, each column's role, the date order, the decimal mark and the zone.
    const like = reader.firstLayout;
    const watch = like ? undefined : plan.preview;
    const layout = await detectLayout(table, plan.options, { like, shownElsewhere, watch })
      .catch(reader.skipIfEmpty)
      .catch(blameEncoding(table));

    // 4. Read: cells to rows of numbers.
    if (layout) await reader.read(table, layout, source.bytes).catch(blameEncoding(table));
    if (reader.hasEnough) break;
  }
  // 5. Check: sort, repair and resample.
  return checkRows(reader.finish(), plan);
}
