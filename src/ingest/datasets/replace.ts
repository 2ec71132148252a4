// New bars under a stored dataset's name. What the user settled about it is kept, if they are of the same instrument.
import { isDeepStrictEqual } from 'node:util';
import type { Dataset } from '../../contract/datasets';
import { hasCode } from '../../contract/errors';
import { type Instrument, presetFor } from '../../contract/instrument';
import { message } from '../../contract/messages';
import { DAY } from '../../contract/time';
import { barAt, type WrittenBars } from '../../market/bars';
import { parseTime, zoneOffset } from '../../market/clock';
import { firstRowFrom } from '../../market/ranges';
import { readBars } from '../../workspace/bar-files';
import { damagedCopyPath, type Occupant, saveDataset } from '../../workspace/datasets';
import { carryAdjustments, paysDividends } from '../6-append/carry-adjustments';
import { isSameSeries, overlap, symbolDoubt } from '../6-append/same-series';
import { withColumnFunding } from '../funding/attach';
import { foundIn, warning, withFilesZone } from '../shared/stored-notes';
import { datasetOf, type ImportInput, noteProposals } from './create';
import { refuseHoursOnAssumedZone } from './edit-instrument';
import { type ImportContext, readSource, type SourceRead } from './read-source';

/** Replacing is how a dataset whose bars are damaged gets mended. */
function ifLost(error: unknown): undefined {
  if (!hasCode(error, 'bars-lost')) throw error;
}

/** The instrument that a replacement keeps, as far as its flags leave it. */
function keptInstrument(input: ImportInput, instrument: Instrument, { reading }: Partial<Dataset>): Instrument {
  if (input.instrument) return presetFor(input.instrument, { interval: null, instrument, name: input.name });
  return withFilesZone(instrument, reading?.zone ?? 'UTC', input.zone);
}

/** The same files, imported again in another zone, have had their bars moved. */
function movesAfter({ moves, reading, first }: Partial<Dataset>, read: SourceRead, old?: WrittenBars) {
  const [from, to] = [reading?.zone ?? 'UTC', read.options.zone ?? 'UTC'];
  if (from === to || !first || read.dateShift !== undefined || (old && beginAlike(old, read.bars))) return moves;
  // Both halves of a year, for daylight saving.
  const shifts = [0, 91, 182, 273].map((days) => {
    const time = parseTime(first.time) + days * DAY;
    return zoneOffset(from, time) - zoneOffset(to, time);
  });
  return [...(moves ?? []), { from, to, least: Math.min(...shifts), most: Math.max(...shifts), first: first.time }];
}

/** Whether the first bar that both could have is at the same time in each. */
function beginAlike(old: WrittenBars, bars: WrittenBars): boolean {
  const [oldRow, row] = [old, bars].map(({ time }) => firstRowFrom(time, overlap(old, bars).from));
  return old.time[oldRow] === bars.time[row] && old.open[oldRow] === bars.open[row];
}

/** The hours that are kept would fall on other bars if the files were read on another clock. A preset names its own. */
function keptZone(input: ImportInput, { instrument, reading }: Partial<Dataset>): string | undefined {
  return (
    input.zone ?? (!instrument || (input.instrument && reading?.zone === instrument.zone) ? undefined : reading?.zone)
  );
}

/** The files as more of what the dataset held, with all that the user settled about it; null if they are not that. */
async function readAsSame(
  input: ImportInput,
  context: ImportContext,
  was: Partial<Dataset>,
  read: SourceRead,
  old?: WrittenBars,
) {
  if (!was.instrument) return null;
  let instrument = keptInstrument(input, was.instrument, was);
  const looksSame =
    !symbolDoubt(was.symbol, read.symbol) && (!old || isSameSeries(old, read.bars, was.interval ?? null));
  if (!looksSame && !input.sameInstrument) return null;

  const { notes: report = [], interval: earlierInterval = null, reading } = was;
  const wasAtClose = foundIn({ notes: report, interval: earlierInterval, reading }).atClose;
  const isLate = wasAtClose && !input.stamp && !read.found.atClose && !(old && beginAlike(old, read.bars));
  const isCutElsewhere = read.instrument.zone !== instrument.zone || read.instrument.dayEnd !== instrument.dayEnd;
  if (isLate || (read.resampled && isCutElsewhere)) {
    const base = { ...was, instrument, notes: [], reading: read.options } as Dataset;
    read = await readSource({ ...input, stamp: isLate ? 'close' : input.stamp }, context, base);
  }
  const { bars, interval, dateShift: shift } = read;
  if ((interval ?? 0) >= DAY) instrument = { ...instrument, flatByClose: undefined };
  const fresh = datasetOf(input, read);
  const settled = {
    adjustments: was.adjustments?.filter(({ confirmed }) => confirmed) ?? [],
    realJumps: was.realJumps,
  };
  const open = carryAdjustments(
    { adjustments: was.adjustments ?? [] },
    old,
    bars,
    fresh.adjustments,
    shift,
  ).adjustments;
  const proposals = open.filter(({ confirmed }) => !confirmed);
  const { proposed, notes, ...jumps } = carryAdjustments(settled, old, bars, proposals, shift);
  const uncounted = paysDividends(jumps)
    ? []
    : fresh.notes.filter((note) => typeof note !== 'string' && note.code === 'dividends-not-counted');
  // Prices that merely could follow on are too little to take real ones for simulated.
  const shared = old && overlap(old, bars);
  const details = {
    ...fresh,
    ...jumps,
    instrument,
    symbol: read.symbol ?? was.symbol,
    simulated: input.simulated || Boolean(was.simulated && (!shared || shared.from < shared.to)),
    earlierTerms: was.earlierTerms,
    moves: movesAfter(was, read, old),
    notes: [...read.notes, ...uncounted, message('instrument-kept'), ...notes, ...noteProposals(proposed, shift)],
  };
  refuseHoursOnAssumedZone(details);
  return { bars, details };
}

const asNew = (input: ImportInput, read: SourceRead) => ({ bars: read.bars, details: datasetOf(input, read) });

/** Loading the old bars tells nothing if the same file comes again, except where a jump may have moved between its ends. */
function needsOldBars(previous: Dataset, { adjustments, realJumps }: Partial<Dataset>, bars: WrittenBars): boolean {
  const count = bars.time.length;
  const extent = [count, barAt(bars, 0), barAt(bars, count - 1)];
  const hasJumps = Boolean(adjustments?.length || realJumps?.length);
  return hasJumps || !isDeepStrictEqual(extent, [previous.bars, previous.first, previous.last]);
}

/** The files' bars, and what their record says when they take the place of others. `previous` is `newest` if that is whole. */
export async function replacementOf(
  input: ImportInput,
  context: ImportContext,
  newest: Partial<Dataset>,
  previous?: Dataset,
) {
  const { workspace } = context;
  const onKeptClock = { ...input, zone: keptZone(input, newest) };
  const read = await readSource(onKeptClock, context);
  const isRepeat = previous && !needsOldBars(previous, newest, read.bars);
  const old = previous && !isRepeat ? await readBars(workspace, previous).catch(ifLost) : undefined;
  const same = await readAsSame(onKeptClock, context, newest, read, isRepeat ? read.bars : old);
  const { bars, details } =
    same ?? asNew(input, onKeptClock.zone === input.zone ? read : await readSource(input, context));
  context.report({ stage: 'Saving', fraction: null });
  if (!same && newest.instrument) details.notes.push(warning(message('instrument-not-kept')));
  return { bars, details, old, isSame: same !== null };
}

export async function replaceDataset(
  input: ImportInput,
  context: ImportContext,
  { newest, versions, damaged }: Occupant,
): Promise<Dataset> {
  const { workspace, signal } = context;
  const [previous] = versions;
  // Nothing that was settled about a basket applies to one instrument.
  const [was, whole] = (previous ?? newest).members ? [{}] : [newest, previous];
  const { bars, details, old, isSame } = await replacementOf(input, context, was, whole);
  if (damaged) {
    const copy = damagedCopyPath(workspace, input.name, damaged);
    details.notes.push(warning(message('record-salvaged', { versions: versions.length, instrument: isSame, copy })));
  }
  const over = damaged === undefined ? { dataset: previous, bars: old } : undefined;
  return saveDataset(workspace, bars, await withColumnFunding(workspace, bars, details, !isSame), {
    force: true,
    over,
    signal,
  });
}
