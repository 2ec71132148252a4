// From a file of positions to a position for each bar: read the file, give its times a zone, and match them to bars.
import type { Dataset } from '../../contract/datasets';
import { UserError } from '../../contract/errors';
import { type Code, message, type Message } from '../../contract/messages';
import { barLabel } from '../../contract/trading-dates';
import type { Caveat } from '../../contract/verdict';
import type { Market } from '../../market/bars';
import { zoneOffset } from '../../market/clock';
import type { Rows } from '../../market/ranges';
import type { PathOrSource } from '../1-unpack/unpack';
import { foundIn } from '../shared/stored-notes';
import { placePositions } from './match-bars';
import { type PositionsFile, type PositionsReading, readPositions } from './read-file';
import { type TimedPositions, timePositions } from './time-zone';

/** On bars, a row that repeats a time with another position acts a bar later. Many such rows are several series. */
function deferRepeats(file: PositionsFile, { time, position, row }: TimedPositions, bar: Float64Array): Message[] {
  const repeats: number[] = [];
  for (let at = 1; at < time.length; at++) {
    if (time[at] !== time[at - 1]) continue;
    const differs = !Object.is(position[at], position[at - 1]);
    bar[at] = bar[at - 1] + Number(differs);
    if (differs) repeats.push(at);
  }
  if (repeats.length === 0) return [];
  // A list of trades closes one and opens the next at the same time.
  const refused = repeats.filter((at) => position[at - 1] !== 0).length > Math.max(2, 0.05 * time.length);
  const found = message('positions-repeat-times', {
    count: repeats.length,
    place: file.placeOf(row[repeats[0]]),
    refused,
  });
  if (refused) throw new UserError(found);
  return [found];
}

/** The warnings that positions may act before they were known, which count in the verdict. */
const CAVEATS: Partial<Record<Code, Caveat>> = {
  'positions-early-zone': 'early-zone',
  'positions-early-day-end': 'early-day-end',
  'positions-early-dates': 'early-dates',
};

/** Each position holds from its bar until the next one's. */
function holdPositions(position: Float64Array, acts: Float64Array, length: number): Float64Array {
  const positions = new Float64Array(length);
  for (let bar = 0, row = 0, held = 0; bar < length; bar++) {
    while (acts[row] <= bar) held = position[row++];
    positions[bar] = held;
  }
  return positions;
}

/** Fewer rows say nothing of how long the last one was meant to hold. */
const ROWS_THAT_SET_A_PACE = 10;

/** The first bar that a file says nothing of. Its last position holds for as long as its longest gap between rows. */
function endOf(position: Float64Array, acts: Float64Array, length: number): number {
  const last = acts.length - 1;
  if (position[last] !== 0 && acts.length < ROWS_THAT_SET_A_PACE) return length;
  const hold =
    position[last] === 0 ? 1 : acts.reduce((most, bar, at) => Math.max(most, bar - (acts[at - 1] ?? bar)), 1);
  return Math.min(length, acts[last] + hold + 1);
}

/** A user's own positions, a row a bar. `rows` are the bars from that of the first position to that of the last. */
export function layPositions(file: PositionsFile, zone: string | undefined, dataset: Dataset, market: Market) {
  const { bars, interval, instrument } = market;
  zoneOffset(zone ?? 'UTC', 0);
  const timeline = { time: bars.time, interval, instrument, found: foundIn(dataset) };
  const { rows, warnings: ofClock } = timePositions(file, timeline, zone, dataset.reading?.zone);
  const { bar, missed, warnings: ofPeriods } = placePositions(rows, timeline);
  const warnings = [...file.warnings, ...ofClock, ...ofPeriods];
  const caveats = [...new Set(warnings.flatMap(({ code }) => CAVEATS[code as Code] ?? []))];
  if (interval !== null) warnings.push(...deferRepeats(file, rows, bar));

  const { length } = bars.time;
  const isBefore = (at: number): boolean => bar[at] === 0 && missed[at] === 1;
  if (bar[0] >= length || (bar.length > 1 && isBefore(bar.length - 1))) {
    const [first, last] = [dataset.first, dataset.last].map(({ time }) => barLabel(dataset, time));
    throw new UserError('positions-outside-bars', { file: file.name, dataset: dataset.name, first, last });
  }

  const first = rows.position.findIndex((position) => !Number.isNaN(position));
  const isFilled = (at: number): boolean => !Number.isNaN(rows.position[at]);
  // An empty cell says nothing where there is no bar to act on, as in the weekends that resampling makes.
  const empty = rows.position.findIndex(
    (position, at) => at > first && Number.isNaN(position) && !missed[at] && bar[at] < length - 1,
  );
  if (empty >= 0) throw new UserError('positions-bad-row', { place: file.placeOf(rows.row[empty]), cell: 'empty' });
  const unmatched = bar.filter((to, at) => missed[at] === 1 && isFilled(at) && !isBefore(at) && to < length).length;
  if (unmatched > 0) warnings.push(message('positions-unmatched', { count: unmatched, rows: bar.length }));
  const [position, acts] = [rows.position, bar].map((column) =>
    rows.position.includes(NaN) ? column.filter((_, at) => isFilled(at)) : column,
  );
  const covered: Rows = { start: Math.min(acts[0], length - 1), end: Math.min(acts[acts.length - 1] + 1, length) };
  return {
    positions: holdPositions(position, acts, length),
    warnings,
    caveats,
    rows: covered,
    until: endOf(position, acts, length),
    weight: file.weight,
  };
}

export async function positionsFromFile(
  path: PathOrSource,
  reading: PositionsReading,
  dataset: Dataset,
  market: Market,
) {
  return layPositions(await readPositions(path, reading), reading.zone, dataset, market);
}
