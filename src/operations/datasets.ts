import { rm } from 'node:fs/promises';
import { type datasetOperations, resampledName } from '../contract/datasets';
import { Cancelled, UserError } from '../contract/errors';
import { isSeries } from '../contract/joins';
import { dateShiftOf } from '../contract/trading-dates';
import { editDataset, editsAfterUndo } from '../ingest/datasets/edit';
import type { ImportContext } from '../ingest/datasets/read-source';
import { isWarning } from '../ingest/shared/stored-notes';
import { adjust } from '../market/adjust';
import { seriesAsPrices } from '../market/bars';
import { parseInterval } from '../market/intervals';
import { sketchOf } from '../market/sketch';
import { expectBars, readBars } from '../workspace/bar-files';
import {
  claimName,
  deleteDataset,
  listDatasets,
  readDataset,
  readHistory,
  renameDataset,
  undoVersion,
} from '../workspace/datasets';
import { refuseExistingFile, rename } from '../workspace/files';
import type * as Dependants from './dependants';
import type { Context, Handlers } from './handler';

const NO_DEPENDANTS = { models: [], runs: [], studies: [] };

/** Loaded on first use, since reading models and runs takes every agent's code. */
const dependantsOf: typeof Dependants.dependantsOf = async (...request) =>
  (await import('./dependants')).dependantsOf(...request);

/** The importer is loaded on first use, and so are the checks that research lends it. */
const withInspection = async (context: Context): Promise<ImportContext> => ({
  ...context,
  inspect: (await import('../research/audit/inspect-bars')).inspectBars,
});

export const handlers: Handlers<typeof datasetOperations> = {
  async importDataset(input, context) {
    await expectBars('written');
    const importing = await withInspection(context);
    const { appendToDataset, createDataset, importBasket, replaceDataset } = await import('../ingest');
    if (input.basket) return { ...(await importBasket(input, importing)), ...NO_DEPENDANTS };
    if (input.append) return { ...(await appendToDataset(input, importing)), ...NO_DEPENDANTS };
    const occupant = await claimName(context.workspace, input.name, input.force);
    if (!occupant) return { ...(await createDataset(input, importing)), ...NO_DEPENDANTS };
    const affected = await dependantsOf(context.workspace, input.name);
    return { ...(await replaceDataset(input, importing, occupant)), ...affected };
  },

  async resampleDataset({ dataset, interval, column, force, ...named }, context) {
    const { workspace } = context;
    const source = await readDataset(workspace, dataset);
    parseInterval(interval);
    const name = named.name ?? resampledName(source.name, interval);
    const occupant = await claimName(workspace, name, force);
    if (occupant?.newest.name === source.name) throw new UserError('resample-onto-source', { name });
    const affected = occupant ? await dependantsOf(workspace, name) : NO_DEPENDANTS;
    const { resampleDataset } = await import('../ingest');
    return {
      ...(await resampleDataset(source, { name, interval, column, force }, await withInspection(context))),
      ...affected,
    };
  },

  previewImport: async (input, context) =>
    (await import('../ingest')).previewImport(input, await withInspection(context)),
  addSamples: async ({ once }, context) => (await import('../ingest')).addSamples(context, once),

  async listDatasets(_, { workspace }) {
    const { datasets, unreadable } = await listDatasets(workspace);
    return { datasets: datasets.map((one) => ({ ...one, warnings: one.notes.filter(isWarning) })), unreadable };
  },

  renameDataset: ({ dataset, name }, { workspace }) => renameDataset(workspace, dataset, name),

  editDataset: async (edit, { workspace }) => ({
    ...(await editDataset(workspace, edit)),
    ...(await dependantsOf(workspace, edit.dataset)),
  }),

  async showDataset({ dataset }, { workspace }) {
    const { versions } = await readHistory(workspace, dataset);
    const [newest, previous] = versions;
    const undo = previous && {
      bars: previous.bars,
      first: previous.first,
      last: previous.last,
      dateShift: dateShiftOf(previous),
    };
    return {
      ...newest,
      ...(await dependantsOf(workspace, dataset)),
      versions: new Set(versions.map(({ hash }) => hash)).size,
      undo: undo ? { ...undo, ...(await dependantsOf(workspace, dataset, newest.hash)) } : null,
    };
  },

  async undoDataset({ dataset }, { workspace }) {
    const { undone, restored } = await undoVersion(workspace, dataset, editsAfterUndo);
    return { ...restored, ...(await dependantsOf(workspace, dataset, undone.hash)) };
  },

  async sketchDataset(input, { workspace }) {
    const dataset = await readDataset(workspace, input.dataset);
    const written = await readBars(workspace, dataset);
    if (isSeries(dataset)) {
      return { adjusted: sketchOf(seriesAsPrices(written)).filter(({ low }) => !Number.isNaN(low)), written: null };
    }
    const { bars, adjustment } = adjust(written, dataset.adjustments);
    return { adjusted: sketchOf(bars), written: adjustment && sketchOf(written) };
  },

  async exportDataset({ dataset: name, file, adjusted, force }, { workspace, signal, report }) {
    const { exportBars, exportFormatOf } = await import('../export/bars');
    const format = exportFormatOf(file);
    refuseExistingFile(file, force);
    const dataset = await readDataset(workspace, name);
    report({ stage: 'Writing', fraction: null });
    const written = await readBars(workspace, dataset);
    const bars = adjusted ? adjust(written, dataset.adjustments).bars : written;
    const draft = `${file}.${process.pid}.partial`;
    try {
      await exportBars(
        draft,
        format,
        bars,
        isSeries(dataset) ? 'series' : dataset.interval === null ? 'ticks' : 'bars',
      );
      if (signal.aborted) throw new Cancelled();
      await rename(draft, file);
    } catch (error) {
      throw Object.assign(error as Error, { syscall: 'write', path: file });
    } finally {
      await rm(draft, { force: true });
    }
    return { file, bars: dataset.bars };
  },

  async deleteDataset({ dataset, force }, { workspace }) {
    const affected = await dependantsOf(workspace, dataset);
    if (!force && Object.values(affected).flat().length > 0)
      throw new UserError('dataset-in-use', { name: dataset, ...affected });
    await deleteDataset(workspace, dataset);
    return { deleted: dataset, ...affected };
  },
};
