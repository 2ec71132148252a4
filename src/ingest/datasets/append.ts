// Adding bars to a stored dataset, as a new version of it.
import type { Adjustment, Dataset } from '../../contract/datasets';
import { UserError } from '../../contract/errors';
import { message, type Text } from '../../contract/messages';
import { DAY } from '../../contract/time';
import { dateShift, dateShiftOf, wasMovedToOpen } from '../../contract/trading-dates';
import type { WrittenBars } from '../../market/bars';
import { readBars } from '../../workspace/bar-files';
import { saveDataset } from '../../workspace/datasets';
import type { ReadBars } from '../4-read/import-plan';
import { proposeAdjustments } from '../5-check/proposals';
import { appendBars } from '../6-append/append-bars';
import { carryAdjustments, paysDividends, slotOf, withListed } from '../6-append/carry-adjustments';
import { withColumnFunding } from '../funding/attach';
import { foundIn, notesAfterAppend, resampledFrom, sourceAfterAppend, zoneNoted } from '../shared/stored-notes';
import { type ImportInput, noteProposals, sourceOf } from './create';
import { type ImportContext, readSource, type SourceRead } from './read-source';
import { thinAfter, updateCounter } from './updates';

const zoneOf = (notes: Dataset['notes']): string | undefined => notes.map(zoneNoted).find(Boolean);

/** Files that named their zone left no --zone to inherit, and UTC would put the new bars hours from their place. */
function refuseUnknownClock(base: Dataset, { zoneAssumed }: SourceRead): void {
  const { clock } = foundIn(base);
  if (!zoneAssumed || clock === 'UTC' || (base.interval ?? 0) >= DAY) return;
  throw new UserError('append-zone-needed', { clock });
}

/** New daily bars may be stamped earlier in the day than any before, as when summer time begins. */
function readingAfterAppend({ reading }: Dataset, { time }: WrittenBars): Dataset['reading'] {
  if (reading?.found?.dateShift === undefined) return reading;
  return { ...reading, found: { ...reading.found, dateShift: dateShift(time, wasMovedToOpen(reading)) } };
}

export function refuseAppend(input: ImportInput, base: Dataset): void {
  // The rows of its unfinished last bar were left out, so new files could not complete that bar.
  const source = resampledFrom(base);
  if (source !== null) throw new UserError('append-to-resampled', { name: base.name, source });
  if (input.simulated && !base.simulated) throw new UserError('append-simulated', { name: base.name });
}

interface Addition {
  read: ReadBars & Pick<SourceRead, 'notes' | 'leaks'>;
  /** What notes call the place that they came from. */
  files: Text;
  isVouchedFor: boolean;
  /** Splits and dividends that the source states. */
  listed?: Adjustment[];
}

/** A dataset's bars with more, and what its record then says. */
export function withBars(base: Dataset, old: WrittenBars, { read, files, isVouchedFor, listed = [] }: Addition) {
  const shift = dateShiftOf(base);
  const { bars, notes, isNew, spans, appended } = appendBars(old, base, read, isVouchedFor);
  const found = proposeAdjustments(bars, base.interval, paysDividends(base), (row) => isNew(row) || isNew(row - 1));
  // What the source lists stays on its date, though a revised price has changed the jump there.
  const slots = new Set(listed.map(slotOf));
  const dated = base.adjustments.filter((one) => one.confirmed && slots.has(slotOf(one)));
  const others = { ...base, adjustments: base.adjustments.filter((one) => !slots.has(slotOf(one))) };
  const { proposed, notes: carried, ...jumps } = carryAdjustments(others, old, bars, found.adjustments, shift);
  const adjustments = withListed(jumps, [...listed, ...dated]);
  const open = proposed.filter((one) => adjustments.includes(one));
  const ofJoin = [...notes, ...carried, ...found.notes, ...noteProposals(open, shift)];
  const details = {
    ...base,
    ...jumps,
    adjustments,
    spans,
    appended,
    reading: readingAfterAppend(base, bars),
    sample: undefined,
    updates: undefined,
    symbol: read.symbol ?? base.symbol,
    source: sourceAfterAppend(base.source, files),
    notes: notesAfterAppend(base.notes, [
      ...ofJoin,
      ...read.notes.map((note) => message('note-on-files', { files, note })),
    ]),
    hasMixedClocks: base.hasMixedClocks || zoneOf(base.notes) !== zoneOf(read.notes) || undefined,
    leaks: [...new Set([...(base.leaks ?? []), ...read.leaks])],
  };
  return { bars, details, old, ofJoin, isNew };
}

export async function withFiles(input: ImportInput, context: ImportContext, base: Dataset) {
  refuseAppend(input, base);
  const read = await readSource(input, context, base);
  refuseUnknownClock(base, read);
  context.report({ stage: 'Saving', fraction: null });
  const addition = { read, files: sourceOf(input.files), isVouchedFor: input.sameInstrument };
  return withBars(base, await readBars(context.workspace, base), addition);
}

export async function appendToDataset(input: ImportInput, context: ImportContext, base: Dataset): Promise<Dataset> {
  const { workspace, signal } = context;
  if (input.force || input.instrument) throw new UserError('append-with-other-flags');
  const { bars, details, old } = await withFiles(input, context, base);
  const funded = await withColumnFunding(workspace, bars, details);
  const [updates, over] = [(await updateCounter(workspace, base))(base), { dataset: base, bars: old }];
  return thinAfter(workspace, await saveDataset(workspace, bars, { ...funded, updates }, { over, signal }));
}
