// Correcting the zone that a dataset's files were read in. Each time is read again as it was written, on the other clock.
import { memberOf } from '../../contract/baskets';
import type { ClockMove } from '../../contract/clock-moves';
import type { BasketMember, Dataset } from '../../contract/datasets';
import { UserError } from '../../contract/errors';
import { message } from '../../contract/messages';
import type { Input } from '../../contract/operations';
import { formatTime } from '../../contract/time';
import { isDaily } from '../../contract/trading-dates';
import { fromWallClock, offsetsIn, parseTime, wallClock } from '../../market/clock';
import { gridOf } from '../../market/intervals';
import { firstRowFrom } from '../../market/ranges';
import { readBars } from '../../workspace/bar-files';
import { saveDataset } from '../../workspace/datasets';
import { eachMember, withBasketDraft } from '../basket/draft';
import { withColumnFunding } from '../funding/attach';
import { foundIn, has, resampledFrom, withFilesZone, zoneNoted } from '../shared/stored-notes';
import type { ImportContext } from './read-source';

/** The one zone that all of a dataset's times were read in. */
function zoneReadIn(dataset: Dataset): string {
  const { name, notes } = dataset;
  const source = resampledFrom(dataset);
  if (source !== null) throw new UserError('rezone-resampled', { name, source });
  if (isDaily(dataset) && foundIn(dataset).interval === dataset.interval) throw new UserError('rezone-daily', { name });
  if (isDaily(dataset)) throw new UserError('rezone-needs-files', { name, reason: 'cut' });
  const zones = new Set(notes.flatMap((note) => zoneNoted(note) ?? []));
  if (zones.size === 0) throw new UserError('rezone-named', { name });
  // The first files and the last that were appended each have their own notes.
  const appendedAt = notes.findIndex((note) => has(note, 'bars-appended'));
  const parts = appendedAt < 0 ? [notes] : [notes.slice(0, appendedAt), notes.slice(appendedAt)];
  if (
    dataset.hasMixedClocks ||
    zones.size > 1 ||
    !(has(notes[0], 'zone-corrected') || parts.every((part) => part.some(zoneNoted)))
  )
    throw new UserError('rezone-needs-files', { name, reason: 'mixed' });
  return [...zones][0];
}

/** @param stampedAfter how long after each time the file's own stamp was, as for a bar that is stamped at its close */
function readAgain(time: Float64Array, from: string, to: string, stampedAfter: number): Float64Array {
  const [toWall, offsetsAt] = [wallClock(from), offsetsIn(to)];
  let last = -Infinity;
  return time.map((at, row) => {
    const wall = toWall(at + stampedAfter);
    // Of an hour that the clocks repeat, the first pass that keeps the bars in order.
    const moved = offsetsAt(wall)
      .map((offset) => wall - offset - stampedAfter)
      .find((moved) => moved > last || (moved === last && at === time[row - 1]));
    if (moved === undefined)
      throw new UserError('rezone-impossible', { zone: to, wall, isSkipped: offsetsAt(wall).length === 0 });
    return (last = moved);
  });
}

/** One instrument's bars on the other clock, and what its record then says. */
async function moved<One extends Dataset>(workspace: string, dataset: One, zone: string) {
  const { name, interval, adjustments, realJumps, spans, notes } = dataset;
  const [from, found] = [zoneReadIn(dataset), foundIn(dataset)];
  if (zone === from && !dataset.zoneAssumed) throw new UserError('rezone-same', { name, zone });
  const old = await readBars(workspace, dataset);
  const stampedAfter = (found.atClose && found.interval) || 0;
  const time = readAgain(old.time, from, zone, stampedAfter);
  const instrument = withFilesZone(dataset.instrument, from, zone);
  // Bars that were made of shorter rows are right only if the other clock would have cut those rows at the same places.
  const grid = interval !== null && interval !== found.interval && gridOf(interval, instrument);
  if (grid && time.some((at) => grid.startOf(at) !== at))
    throw new UserError('rezone-needs-files', { name, reason: 'cut' });

  const move: ClockMove = { from, to: zone, least: Infinity, most: -Infinity, first: dataset.first.time };
  time.forEach((at, row) => {
    move.least = Math.min(move.least, at - old.time[row]);
    move.most = Math.max(move.most, at - old.time[row]);
  });
  const timeOfBar = (when: string): string =>
    formatTime(time[firstRowFrom(old.time, parseTime(when))] ?? parseTime(when));
  const toWall = wallClock(from);
  const timeOfRow = (at: number): number => fromWallClock(zone, toWall(at));
  const details = {
    ...dataset,
    instrument,
    adjustments: adjustments.map((jump) => ({ ...jump, time: timeOfBar(jump.time) })),
    realJumps: realJumps?.map(timeOfBar),
    spans: spans?.map((span) => ({ from: timeOfRow(span.from), to: timeOfRow(span.to) })),
    reading: { ...dataset.reading, zone, found: { ...found, clock: zone } },
    // Saying that an assumed zone was right moves nothing.
    moves: move.least === 0 && move.most === 0 ? dataset.moves : [...(dataset.moves ?? []), move],
    notes: [message('zone-corrected', move), ...notes.filter((note) => zoneNoted(note) === undefined)],
    ...{ zoneAssumed: false, appended: undefined, earlierTerms: undefined },
  };
  return { bars: { ...old, time }, details };
}

export async function rezoneDataset(
  dataset: Dataset,
  { zone, symbol }: Input<'rezoneDataset'>,
  context: ImportContext,
): Promise<Dataset> {
  const { workspace, signal } = context;
  const { name, members, source, reading, notes } = dataset;
  const options = { over: { dataset }, signal };
  if (!members) {
    if (symbol !== undefined) throw new UserError('not-a-basket', { name });
    const { bars, details } = await moved(workspace, dataset, zone);
    return saveDataset(workspace, bars, await withColumnFunding(workspace, bars, details), options);
  }

  const chosen = symbol === undefined ? members : [memberOf(dataset, symbol)];
  return withBasketDraft(workspace, async (draft) => {
    async function take(member: BasketMember): Promise<void> {
      if (!chosen.includes(member)) return draft.keep(member);
      const { bars, details } = await moved(workspace, member, zone);
      return draft.add(bars, await withColumnFunding(draft.scratch, bars, details));
    }
    await eachMember(members, take, { monitor: context, stage: 'Moving the bars' });
    // Later files are read in the basket's zone, unless a member has its own.
    return draft.save({ name, source, notes, reading: symbol === undefined ? { ...reading, zone } : reading }, options);
  });
}
