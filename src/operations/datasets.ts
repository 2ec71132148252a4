import { rm } from 'node:fs/promises';
import { memberOf } from '../contract/baskets';
import { type Dataset, type datasetOperations, resampledName } from '../contract/datasets';
import { Cancelled, UserError } from '../contract/errors';
import { message } from '../contract/messages';
import { isSeries } from '../contract/joins';
import type { Text } from '../contract/messages';
import { dateShiftOf } from '../contract/trading-dates';
import { editDataset, editsAfterUndo, withIsoDates } from '../ingest/datasets/edit';
import type { ImportContext } from '../ingest/datasets/read-source';
import { isWarning } from '../ingest/shared/stored-notes';
import { adjust } from '../market/adjust';
import { seriesAsPrices, type WrittenBars } from '../market/bars';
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
import { refuseExistingFile, rename, writeAtomically } from '../workspace/files';
import { withScratch } from '../workspace/scratch';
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

const withWarnings = <One extends Pick<Dataset, 'notes'>>(one: One) => ({
  ...one,
  warnings: one.notes.filter(isWarning),
});

/** With only the warnings of its members' reports. */
const inBrief = <One extends Dataset>(dataset: One): One =>
  dataset.members
    ? { ...dataset, members: dataset.members.map((one) => ({ ...one, notes: one.notes.filter(isWarning) })) }
    : dataset;

export const handlers: Handlers<typeof datasetOperations> = {
  async importDataset(input, context) {
    await expectBars('written');
    const importing = await withInspection(context);
    const ingest = await import('../ingest');
    const base = input.append ? await readDataset(context.workspace, input.name) : undefined;
    if (input.instruments && !input.basket && !base?.members) throw new UserError('instruments-need-basket');
    if (base) {
      if (input.basket && !base.members) throw new UserError('not-a-basket', { name: base.name });
      const append = base.members ? ingest.appendToBasket : ingest.appendToDataset;
      return { ...(await append(input, importing, base)), ...NO_DEPENDANTS };
    }
    const occupant = await claimName(context.workspace, input.name, input.force);
    const affected = occupant ? await dependantsOf(context.workspace, input.name) : NO_DEPENDANTS;
    if (input.basket) return { ...(await ingest.importBasket(input, importing, occupant)), ...affected };
    const made = occupant ? ingest.replaceDataset(input, importing, occupant) : ingest.createDataset(input, importing);
    return { ...(await made), ...affected };
  },

  async makeBasket(input, context) {
    const occupant = await claimName(context.workspace, input.name, input.force);
    const affected = occupant ? await dependantsOf(context.workspace, input.name) : NO_DEPENDANTS;
    return { ...(await (await import('../ingest')).basketOfDatasets(input, context)), ...affected };
  },

  async resampleDataset({ dataset, interval, column, force, ...named }, context) {
    const { workspace } = context;
    const source = await readDataset(workspace, dataset);
    parseInterval(interval);
    const name = named.name ?? resampledName(source.name, interval);
    const occupant = await claimName(workspace, name, force);
    if (occupant?.newest.name === source.name) throw new UserError('resample-onto-source', { name });
    const affected = occupant ? await dependantsOf(workspace, name) : NO_DEPENDANTS;
    const { resampleBasket, resampleDataset } = await import('../ingest');
    const resample = source.members ? resampleBasket : resampleDataset;
    return {
      ...(await resample(source, { name, interval, column, force }, await withInspection(context))),
      ...affected,
    };
  },

  async previewImport(input, context) {
    const { previewBasket, previewFiles } = await import('../ingest');
    const base = input.appendTo ? await readDataset(context.workspace, input.appendTo) : undefined;
    const preview = (base ? base.members : input.basket) ? previewBasket : previewFiles;
    return preview(input, await withInspection(context), base);
  },

  async previewJoin(input, context) {
    const base = await readDataset(context.workspace, input.name);
    return (await import('../ingest')).previewJoin(input, context, base);
  },

  async rezoneDataset(input, context) {
    const dataset = await readDataset(context.workspace, input.dataset);
    const affected = await dependantsOf(context.workspace, input.dataset);
    return { ...inBrief(await (await import('../ingest')).rezoneDataset(dataset, input, context)), ...affected };
  },

  async addSamples({ once, basket }, context) {
    const { addSample, addSamples } = await import('../ingest');
    return basket ? [await addSample(context, 'basket')] : addSamples(context, once);
  },

  async listDatasets(_, { workspace }) {
    const { datasets, unreadable } = await listDatasets(workspace);
    return { datasets: datasets.map((one) => withWarnings(inBrief(one))), unreadable };
  },

  async renameDataset({ dataset, name }, { workspace }) {
    const renamed = await renameDataset(workspace, dataset, name);
    await (await import('../workspace/forward')).renameFollowed(workspace, dataset, renamed.name);
    return renamed;
  },

  async editDataset(edit, { workspace }) {
    const dataset = await readDataset(workspace, edit.dataset);
    const change = dataset.members ? (await import('../ingest/basket/edit')).editBasket : editDataset;
    const doubts: Text[] = [];
    const edited = await change(workspace, dataset, withIsoDates(edit), doubts);
    return {
      ...inBrief(edited),
      ...(await dependantsOf(workspace, edit.dataset)),
      ...(doubts.length > 0 && { doubts }),
    };
  },

  async showDataset({ dataset, symbol }, { workspace }) {
    const { versions } = await readHistory(workspace, dataset);
    const [newest, previous] = versions;
    const undo = previous && {
      bars: previous.bars,
      first: previous.first,
      last: previous.last,
      dateShift: dateShiftOf(previous),
    };
    return {
      ...(symbol === undefined ? newest : { ...inBrief(newest), member: withWarnings(memberOf(newest, symbol)) }),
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
    const whole = await readDataset(workspace, input.dataset);
    const dataset: Dataset = input.symbol === undefined ? whole : memberOf(whole, input.symbol);
    if (dataset.members) {
      const { loadIndex } = await import('../ingest/basket/index-bars');
      return { adjusted: sketchOf(await loadIndex(workspace, dataset.members)), written: null };
    }
    const written = await readBars(workspace, dataset);
    if (isSeries(dataset)) {
      return { adjusted: sketchOf(seriesAsPrices(written)).filter(({ low }) => !Number.isNaN(low)), written: null };
    }
    const { bars, adjustment } = adjust(written, dataset.adjustments);
    return { adjusted: sketchOf(bars), written: adjustment && sketchOf(written) };
  },

  async exportDataset({ dataset: name, file, adjusted, instruments, force }, { workspace, signal, report }) {
    const { exportBars, exportFormatOf, exportMembers } = await import('../export/bars');
    const { instrumentsCsv } = await import('../ingest/basket/instruments');
    const format = exportFormatOf(file);
    refuseExistingFile(file, force);
    const dataset = await readDataset(workspace, name);
    if (instruments && !dataset.members) throw new UserError('not-a-basket', { name });
    if (instruments) refuseExistingFile(instruments, force);
    report({ stage: 'Writing', fraction: null });
    async function barsOf(one: Dataset): Promise<WrittenBars> {
      if (signal.aborted) throw new Cancelled();
      const written = await readBars(workspace, one);
      return adjusted ? adjust(written, one.adjustments).bars : written;
    }
    const { members } = dataset;
    const draft = `${file}.${process.pid}.partial`;
    try {
      const kind = isSeries(dataset) ? 'series' : dataset.interval === null ? 'ticks' : 'bars';
      if (!members) await exportBars(draft, format, await barsOf(dataset), kind);
      else await withScratch(workspace, (scratch) => exportMembers(draft, format, members, barsOf, scratch));
      if (signal.aborted) throw new Cancelled();
      await rename(draft, file);
    } catch (error) {
      throw error instanceof UserError ? error : Object.assign(error as Error, { syscall: 'write', path: file });
    } finally {
      await rm(draft, { force: true });
    }
    if (instruments && members) await writeAtomically(instruments, instrumentsCsv(members));
    const all = members ?? [dataset];
    // Rates from a column of the bars are written with them.
    const names = all.filter(({ instrument: { funding } }) => funding && !funding.isColumn).map((one) => one.name);
    const warnings = names.length > 0 ? [message('funding-not-exported', { names })] : [];
    return { file, bars: all.reduce((sum, { bars }) => sum + bars, 0), warnings };
  },

  async deleteDataset({ dataset, force }, { workspace }) {
    const affected = await dependantsOf(workspace, dataset);
    if (!force && Object.values(affected).flat().length > 0)
      throw new UserError('dataset-in-use', { name: dataset, ...affected });
    await deleteDataset(workspace, dataset);
    return { deleted: dataset, ...affected };
  },
};
