// A dataset of longer bars, made from a stored one.
import type { Adjustment, Dataset } from '../../contract/datasets';
import { UserError } from '../../contract/errors';
import type { ColumnJoin, Found } from '../../contract/importing';
import { isSeries } from '../../contract/joins';
import { message, type Message } from '../../contract/messages';
import { DAY, formatInterval, formatTime } from '../../contract/time';
import { dateShift, isDaily } from '../../contract/trading-dates';
import { adjust, jumpAt, LARGE_JUMP, placeAdjustments } from '../../market/adjust';
import { BarRule, type WrittenBars } from '../../market/bars';
import { aboveZero } from '../../market/below-zero';
import { parseTime, wallClock } from '../../market/clock';
import { type Grid, gridOf, parseInterval } from '../../market/intervals';
import { firstRowFrom, type Rows } from '../../market/ranges';
import { barRules } from '../../market/rules';
import { dateShiftOn } from '../../market/trading-dates';
import { isOpenAt, tradingDayOf } from '../../market/trading-hours';
import { readBars } from '../../workspace/bar-files';
import { saveDataset } from '../../workspace/datasets';
import { resamplingKey } from '../../workspace/resampled';
import { joinOf } from '../3-detect/extra-columns';
import { quotedPrice } from '../3-detect/quotes';
import { type Joins, resample } from '../4-read/resample';
import { keepRows, toBars, toFrame, withoutExtras } from '../shared/frame';
import { foundIn, isWarning, warning } from '../shared/stored-notes';
import { noteProposals } from './create';
import type { ImportContext } from './read-source';

/** Calendar months are stored with a length of 30 days, which no grid follows. */
const SHORTEST_MONTH = 28 * DAY;
/** The last bar is whole if it runs as far into its period as each of the bars before it. */
const [FEWEST_PEERS, MOST_PEERS] = [2, 20];

export function longerInterval({ name, interval }: Dataset, text: string): number {
  const wanted = parseInterval(text) ?? 0;
  if (wanted <= (interval ?? 0)) throw new UserError('resample-not-longer', { name, interval });
  if (interval !== null && (wanted % interval !== 0 || interval >= SHORTEST_MONTH))
    throw new UserError('interval-does-not-divide', { file: `"${name}"`, interval, wanted });
  return wanted;
}

/** Daily and longer bars are joined by their trading dates, which no zone moves, and keep their time of day. */
function gridOfDates(time: Float64Array, own: number, interval: number, shift: number): Grid {
  const [short, long] = [own, interval].map((length) => gridOf(length, { zone: 'UTC', dayEnd: '00:00' }));
  const offset = time.reduce((least, at) => Math.min(least, at - short.startOf(at + shift)), Infinity);
  return { interval, startOf: (at) => long.startOf(at + shift) + offset };
}

/** The rows of each longer bar. */
function periodsIn(time: Float64Array, { startOf }: Grid): Rows[] {
  const periods: Rows[] = [];
  for (let row = 0, bar = NaN; row < time.length; row++) {
    const start = startOf(time[row]);
    if (start !== bar) periods.push({ start: row, end: row });
    bar = start;
    periods[periods.length - 1].end++;
  }
  return periods;
}

const keepBars = (bars: WrittenBars, keeps: (row: number) => boolean): WrittenBars =>
  toBars(keepRows(toFrame(bars), keeps));

/** Daily bars ignore trading hours, so their open, which orders fill at, must be a price from within the hours. */
function withinHours(bars: WrittenBars, source: Dataset, interval: number): WrittenBars {
  if (interval < DAY || isDaily(source) || !source.instrument.hours) return bars;
  const isOpen = isOpenAt(source.instrument);
  return keepBars(bars, (row) => isOpen(bars.time[row]) || isOpen(bars.time[row] + (source.interval ?? 1) - 1));
}

/** A longer bar that has trades takes its prices from those, and not from a price that was only carried forward. */
function withoutIdleRows(bars: WrittenBars, source: Dataset, grid: Grid): WrittenBars {
  const idle = barRules(bars, source)?.map((rules) => rules & BarRule.untraded);
  if (!idle) return bars;
  for (const { start, end } of periodsIn(bars.time, grid))
    if (idle.subarray(start, end).every(Boolean)) idle.fill(0, start, end);
  return keepBars(bars, (row) => !idle[row]);
}

/** Until when a dataset has prices. Its own last bar may have been made of fewer rows, or been open when it was read. */
function knownUntil(source: Dataset): number {
  const [last, imported] = [parseTime(source.last.time), parseTime(source.createdAt)];
  const lastRow = (source.spans?.at(-1)?.to ?? Infinity) + (foundIn(source).interval ?? 0);
  return Math.min(last + (source.interval ?? 0), lastRow, imported > last ? imported : Infinity);
}

/** A day of shares ends at the close and a week on Friday, so the clock alone cannot tell. */
function isLastWhole(time: Float64Array, source: Dataset, grid: Grid): boolean {
  const until = knownUntil(source);
  const reaches = periodsIn(time, grid)
    .slice(-1 - MOST_PEERS)
    .map(({ end }) => Math.min(until, time[end - 1] + (source.interval ?? 0)) - grid.startOf(time[end - 1]));
  const reach = reaches.pop() ?? 0;
  const lastStart = grid.startOf(time[time.length - 1]);
  if (grid.startOf(until) > lastStart) return true;
  return source.interval !== null && reaches.length >= FEWEST_PEERS && reach >= Math.max(...reaches);
}

/** Puts every row on the price level of its longer bar's close, so that a split or a roll inside that bar is no move. */
function onClosingLevel(bars: WrittenBars, adjustments: Adjustment[], grid: Grid): WrittenBars {
  const { adjustment } = adjust(bars, adjustments);
  if (!adjustment) return bars;
  const factors = new Float64Array(adjustment.length);
  for (const { start, end } of periodsIn(bars.time, grid))
    for (let row = start; row < end; row++) factors[row] = adjustment[row] / adjustment[end - 1];
  const restated = (prices: Float64Array): Float64Array => prices.map((price, row) => price * factors[row]);
  const [open, high, low] = [bars.open, bars.high, bars.low].map(restated);
  const columns = new Map(
    [...bars.columns].map(([name, values]) => [name, quotedPrice(name) ? restated(values) : values]),
  );
  const volume = bars.volume?.slice() ?? null;
  for (const { kind, row, ratio } of placeAdjustments(bars.time, adjustments)) {
    if (kind !== 'split' || !volume) continue;
    for (let at = firstRowFrom(bars.time, grid.startOf(bars.time[row])); at < row; at++) volume[at] /= ratio;
  }
  return { ...bars, open, high, low, volume, columns };
}

/** The source's jumps, each on the longer bar that holds it. One inside a bar can be settled only in the source. */
function carryJumps(source: Dataset, bars: WrittenBars, { startOf }: Grid, shift: number | undefined) {
  const { time } = bars;
  const rowOf = (when: string): number => firstRowFrom(time, parseTime(when));
  const isInside = (row: number): boolean =>
    row > 0 && row < time.length && startOf(time[row - 1]) === startOf(time[row]);
  const isBetween = (row: number): boolean => row < time.length && startOf(time[row]) > startOf(time[0]);
  const barOf = (row: number): string => formatTime(startOf(time[row]));

  const unsettled = source.adjustments.filter(({ confirmed, time }) => !confirmed && isInside(rowOf(time)));
  if (unsettled.length > 0)
    throw new UserError('resample-unsettled', { name: source.name, adjustments: unsettled, dateShift: shift });

  const adjustments: Adjustment[] = [];
  for (const adjustment of source.adjustments.filter(({ time }) => isBetween(rowOf(time)))) {
    const moved = { ...adjustment, time: barOf(rowOf(adjustment.time)) };
    const twin = adjustments.find(({ time, kind }) => time === moved.time && kind === moved.kind);
    if (twin?.confirmed === moved.confirmed) twin.ratio *= moved.ratio;
    else adjustments.push(moved);
  }

  const real = (source.realJumps ?? []).map(rowOf);
  const realJumps = real.filter((row) => isBetween(row) && !isInside(row)).map(barOf);
  const { bars: adjusted } = aboveZero(adjust(bars, source.adjustments));
  const hidden: string[] = [];
  for (let row = 1; row < time.length; row++) {
    const isLarge = Math.abs(Math.log(jumpAt(adjusted, row))) >= LARGE_JUMP;
    if (isLarge && isInside(row) && !real.includes(row)) hidden.push(formatTime(time[row]));
  }
  return { adjustments, realJumps: realJumps.length > 0 ? realJumps : undefined, hidden };
}

/** What the longer bars do to the instrument's trading hours. */
function warningsOfHours({ instrument }: Dataset, { time }: WrittenBars, { interval, startOf }: Grid): Message[] {
  const { hours, flatByClose } = instrument;
  if (interval >= DAY) return flatByClose ? [message('resampled-holds-overnight')] : [];
  const isOpen = isOpenAt(instrument);
  const inside = hours && time.find((at) => isOpen(at) && !isOpen(startOf(at)));
  if (inside === undefined) return [];
  const wall = wallClock(instrument.zone)(startOf(inside));
  const open = formatTime(wall + tradingDayOf(instrument).untilOpen(wall)).slice(11, 16);
  return [message('resampled-across-open', { open })];
}

const SAMPLE_ROWS = 2000;

/** `choices` are the user's, as sum=NAME or last=NAME. */
function joinsOf(source: Dataset, { columns, volume }: WrittenBars, choices: string[]): Joins {
  const sample = (values: Float64Array): number[] => [...values.subarray(-SAMPLE_ROWS)];
  const known = new Map(Object.entries(foundIn(source).joins ?? {}));
  for (const choice of choices) {
    const [, join, name] = /^(sum|last)=(.+)$/.exec(choice) ?? [];
    if (!columns.has(name)) throw new UserError('bad-join-choice', { choice, columns: source.columns });
    known.set(name, join as ColumnJoin);
  }
  const joinFor = (name: string, values: Float64Array): ColumnJoin | undefined =>
    known.get(name) ??
    joinOf(name, sample(values), volume ? sample(volume) : undefined) ??
    (isSeries(source) ? 'last' : undefined);
  return Object.fromEntries([...columns].map(([name, values]) => [name, joinFor(name, values)]));
}

export interface Resampling {
  name: string;
  interval: string;
  column?: string[];
  force: boolean;
}

/** The longer bars, and what their record says. */
export async function resampled(
  source: Dataset,
  { name, interval: text, column = [] }: Resampling,
  { workspace, report, inspect }: ImportContext,
) {
  const interval = longerInterval(source, text);
  report({ stage: 'Resampling', fraction: null });
  const all = await readBars(workspace, source);
  const ownShift = dateShiftOn(all.time, source);
  const grid =
    ownShift === undefined
      ? gridOf(interval, source.instrument)
      : gridOfDates(all.time, source.interval ?? DAY, interval, ownShift);

  // Choose the rows.
  const open = withinHours(all, source, interval);
  const lastStart = grid.startOf(open.time.at(-1) ?? all.time[0]);
  const isWhole = open.time.length === 0 || isLastWhole(open.time, source, grid);
  const rows = withoutIdleRows(isWhole ? open : keepBars(open, (row) => open.time[row] < lastStart), source, grid);
  if (periodsIn(rows.time, grid).length < 2) throw new UserError('resample-too-few', { name: source.name, interval });

  // Join them.
  const { hidden, ...jumps } = carryJumps(source, rows, grid, ownShift);
  const joins = joinsOf(source, all, column);
  const unknown = source.columns.filter((name) => !joins[name]);
  const frame = withoutExtras(toFrame(onClosingLevel(rows, source.adjustments, grid)), unknown);
  const bars = toBars(resample(frame, grid, joins));
  const shift = interval < DAY ? undefined : (ownShift ?? dateShift(bars.time));
  const instrument = interval < DAY ? source.instrument : { ...source.instrument, flatByClose: undefined };

  // Longer bars may hide what was wrong with the shorter, so the source's warnings stay beside any new ones.
  const market = { ...adjust(bars, jumps.adjustments), rules: null, interval, dateShift: shift, instrument };
  const { leaks = [], notes: found = [] } = (!isSeries(source) && inspect?.(market, source.simulated)) || {};
  const outside = all.time.length - open.time.length;
  const notes = [
    message('rows-resampled', { rows: source.bars, ticks: source.interval === null, bars: bars.time.length, interval }),
    ...(isWhole ? [] : [message('resampled-last-left-out', { time: formatTime(lastStart), dateShift: shift })]),
    ...(unknown.length > 0 ? [message('columns-not-joined', { columns: unknown })] : []),
    ...(outside > 0 ? [message('resampled-within-hours', { count: outside })] : []),
    ...noteProposals(
      jumps.adjustments.filter(({ confirmed }) => !confirmed),
      shift,
    ),
    ...[
      ...warningsOfHours(source, rows, grid),
      ...(hidden.length > 0
        ? [
            message('resampled-over-jumps', {
              name: source.name,
              count: hidden.length,
              first: hidden[0],
              dateShift: ownShift,
            }),
          ]
        : []),
      ...found,
    ].map(warning),
    ...source.notes.filter(isWarning).map((note) => message('note-on-files', { files: source.name, note })),
  ];

  report({ stage: 'Saving', fraction: null });
  const details = {
    ...source,
    ...jumps,
    ...{ name, interval, instrument, notes },
    ...{ sample: undefined, earlierTerms: undefined, spans: undefined, appended: undefined },
    ...{ feed: undefined, updates: undefined },
    resampledFrom: resamplingKey(source, interval),
    leaks: [...new Set([...(source.leaks ?? []), ...leaks])],
    reading: {
      ...source.reading,
      interval: formatInterval(interval),
      found: {
        ...foundIn(source),
        joins: Object.fromEntries(Object.entries(joins).filter(([, join]) => join)) as Found['joins'],
        dateShift: shift,
      },
    },
    source: message('source-resampled', { name: source.name, interval: source.interval }),
  };
  return { bars, details };
}

export async function resampleDataset(source: Dataset, request: Resampling, context: ImportContext): Promise<Dataset> {
  const { bars, details } = await resampled(source, request, context);
  return saveDataset(context.workspace, bars, details, { force: request.force, signal: context.signal });
}
