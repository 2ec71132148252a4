// Importing, appending and previewing: what the user asked for, joined to the readers and the workspace.
import { basename } from 'node:path';
import { type Adjustment, type Dataset, describeAdjustment, type ImportPreview } from '../contract/datasets';
import { UserError } from '../contract/errors';
import type { Monitor } from '../contract/events';
import { type ImportSource, readingOptions } from '../contract/importing';
import { type Instrument, INSTRUMENT_PRESETS } from '../contract/instrument';
import { barAt } from '../market/bars';
import { zoneOffset } from '../market/clock';
import { appendBars } from '../market/import/append';
import { importBars, type Request } from '../market/import/import-bars';
import { proposeAdjustments, proposeDaysPerYear } from '../market/import/proposals';
import { columnLabel } from '../market/import/header';
import { Sources } from '../market/import/sources';
import { sketchOf } from '../market/sketch';
import { readBars } from '../workspace/bar-files';
import { readDataset, refuseTakenName, saveDataset } from '../workspace/datasets';
import { withScratch } from '../workspace/scratch';
import type { Context, Handler } from './handler';

const PLAIN: Instrument = { zone: 'UTC', currency: 'USD', multiplier: 1, dayEnd: '00:00', daysPerYear: 365, costs: {} };
const PREVIEW_ROWS = 2000;
const SHOWN_ROWS = 6;

/** Readers report each block; whoever listens needs only a few a second. */
function throttled({ report, signal }: Monitor): Monitor {
  let [stage, last] = ['', 0];
  return {
    signal,
    report(progress) {
      if (progress.stage === stage && performance.now() - last < 100) return;
      [stage, last] = [progress.stage, performance.now()];
      report(progress);
    },
  };
}

/** Appended files are read as the dataset's first were, unless the user says otherwise. */
export async function readSource(source: ImportSource, context: Context, base?: Dataset, preview?: Request['preview']) {
  const preset = source.instrument && INSTRUMENT_PRESETS[source.instrument].instrument;
  const given = Object.entries(readingOptions.parse(source)).filter(([, value]) => value !== undefined);
  const options = { ...(base ? base.reading : preset && { zone: preset.zone }), ...Object.fromEntries(given) };
  zoneOffset(options.zone ?? 'UTC', 0);
  const instrument = base?.instrument ?? { ...(preset ?? PLAIN), zone: preset?.zone ?? options.zone ?? 'UTC' };
  const monitor = throttled(context);
  return withScratch(context.workspace, async (scratch) => {
    const { found, passedOver } = await new Sources(scratch, monitor, Boolean(preview)).addAll(source.files);
    const imported = await importBars(found, { options, clock: instrument, monitor, preview });
    if (passedOver.length > 0) imported.notes.push(`Passed over as not data: ${listed(passedOver)}.`);
    return { ...imported, options, instrument };
  });
}

function listed(names: string[]): string {
  return names.length > 3 ? `${names[0]} and ${names.length - 1} more` : names.join(', ');
}

const sourceOf = (files: string[]): string => listed(files.map((file) => basename(file)));

function describeProposals(proposals: Adjustment[]): string[] {
  const listed = proposals.map(describeAdjustment).join('; ');
  return listed ? [`Proposed for adjustment: ${listed}. Each counts as a gain or loss until it is confirmed.`] : [];
}

export const importDataset: Handler<'importDataset'> = async (input, context) => {
  const { name, files, force, append } = input;
  const { workspace, signal } = context;
  if (append && (force || input.instrument))
    throw new UserError('--append keeps the dataset and its instrument, so it takes neither --force nor --instrument.');
  if (!append && !force) refuseTakenName(workspace, name);
  const base = append ? await readDataset(workspace, name) : undefined;
  const read = await readSource(input, context, base);
  context.report({ stage: 'Saving', fraction: null });

  if (!base) {
    const { bars, interval, instrument, notes, leaks, zoneAssumed, options } = read;
    const daysPerYear = input.instrument ? instrument.daysPerYear : proposeDaysPerYear(bars.time, instrument.zone);
    const adjustments = proposeAdjustments(bars, interval);
    notes.push(...describeProposals(adjustments));
    const details = {
      name,
      interval,
      notes,
      leaks,
      zoneAssumed,
      adjustments,
      reading: options,
      source: sourceOf(files),
    };
    return saveDataset(workspace, bars, { ...details, instrument: { ...instrument, daysPerYear } }, { force, signal });
  }

  const { bars, notes } = appendBars(await readBars(workspace, base), base.interval, read);
  const proposed = proposeAdjustments(bars, base.interval).filter(
    ({ time }) => Date.parse(time) > Date.parse(base.last.time),
  );
  const details = {
    ...base,
    sample: undefined,
    source: `${base.source.replace(/; last appended: .*/, '')}; last appended: ${sourceOf(files)}`,
    notes: [
      ...base.notes,
      ...notes,
      ...describeProposals(proposed),
      ...read.notes.map((note) => `${sourceOf(files)}: ${note}`),
    ],
    leaks: [...new Set([...(base.leaks ?? []), ...read.leaks])],
    adjustments: [...base.adjustments, ...proposed],
  };
  return saveDataset(workspace, bars, details, { extending: base.hash, signal });
};

export const previewImport: Handler<'previewImport'> = async (input, context) => {
  let columns = (): ImportPreview['columns'] => [];
  const watch: NonNullable<Request['preview']>['watch'] = (header, roles) => {
    columns = () =>
      roles.all.map((role, index) => ({
        name: columnLabel(header, index),
        role,
        cells: header.sample.slice(0, SHOWN_ROWS).map((row) => String(row[index] ?? '').slice(0, 60)),
      }));
  };
  try {
    const base = input.appendTo ? await readDataset(context.workspace, input.appendTo) : undefined;
    const { bars, interval, notes } = await readSource(input, context, base, { rows: PREVIEW_ROWS, watch });
    const rows = Array.from(bars.time.subarray(0, SHOWN_ROWS), (_, row) => barAt(bars, row));
    return { columns: columns(), problem: null, read: { rows, sketch: sketchOf(bars), interval, notes } };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { columns: columns(), problem: error.message, read: null };
  }
};
