// The first rows of some files, as they are written and as they would be read.
import type { Dataset, ImportPreview } from '../../contract/datasets';
import { UserError } from '../../contract/errors';
import type { ImportSource } from '../../contract/importing';
import { barAt } from '../../market/bars';
import { sketchOf } from '../../market/sketch';
import { columnLabel } from '../3-detect/header';
import type { Watcher } from '../3-detect/layout';
import type { MemberFiles } from '../import-bars';
import { isWarning } from '../shared/stored-notes';
import { type ImportContext, readSource } from './read-source';

const SHOWN_ROWS = 6;

export async function previewFiles(
  input: ImportSource & { member?: MemberFiles },
  context: ImportContext,
  base?: Dataset,
): Promise<ImportPreview> {
  // The roles are worked out after the watcher is told of them, as far as the reading gets.
  let columns = (): ImportPreview['columns'] => [];
  let encoding: string | undefined;
  const watch: Watcher = (header, roles, table) => {
    encoding = table.encoding;
    columns = () =>
      roles.all.map((role, index) => ({
        name: columnLabel(header, index),
        role: roles.joins.get(index) ?? role,
        cells: header.sample.slice(0, SHOWN_ROWS).map((row) => String(row[index] ?? '').slice(0, 60)),
      }));
  };
  try {
    const { bars, interval, dateShift, notes } = await readSource(input, context, base, watch);
    const rows = Array.from(bars.time.subarray(0, SHOWN_ROWS), (_, row) => barAt(bars, row));
    const read = { rows, sketch: sketchOf(bars), interval, dateShift, notes, warnings: notes.filter(isWarning) };
    return { columns: columns(), encoding, problem: null, read };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { columns: columns(), encoding, problem: error.reason, read: null };
  }
}
