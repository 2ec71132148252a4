// All that must be known of a table before its rows can be read.
import { UserError } from '../../contract/errors';
import type { ColumnJoin, ColumnRole, DateOrder, DecimalMark, ReadingOptions } from '../../contract/importing';
import { DAY, MINUTE } from '../../contract/time';
import type { Source } from '../1-unpack/unpack';
import { isDateText } from '../2-decode/dates';
import { isNumber, type NumberForm, parseNumber, RATIO } from '../2-decode/numbers';
import { openTable } from '../2-decode/open-table';
import { blockOfRows, type Table } from '../2-decode/table';
import { type TimeColumns, type TimeConventions, TimeReader } from '../2-decode/time-reader';
import { placeIn } from '../shared/quality-report';
import { commonest, fractionOf, stepsOf } from '../shared/statistics';
import { isClosingTime, isSeriesName, isSplitName } from './column-names';
import { Roles } from './column-roles';
import { BAR_PRICES } from './column-shapes';
import { findDateOrder, findDecimalMark, findFractions, markOfColumn, statedZone } from './conventions';
import { extraNames, joinOf } from './extra-columns';
import { columnNamed, filledCells, findHeader, type Header } from './header';
import { findPoint, findQuotes, type Quotes } from './quotes';
import { isLastMoment } from './time-columns';

export interface Layout extends TimeConventions {
  header: Header;
  roles: ColumnRole[];
  times: TimeColumns;
  /** It holds values that are not prices. */
  isSeries: boolean;
  /** Of each column. */
  marks: NumberForm[];
  /** A price that was written in fractions of a point, and its value. */
  fraction?: { cell: string; price: number };
  /** The dataset's name for each extra column. */
  extras: Map<number, string>;
  /** By those names. A column that is not here cannot be joined into longer bars. */
  joins: Record<string, ColumnJoin>;
  /** The columns that could tell one series of the symbol from another. */
  labels: number[];
  /** The rows to take: those with one of these values in this column. */
  only?: { index: number; values: string[] };
  encoding: Table['encoding'];
  /** The zone is the table's own word, not the user's or the default. */
  statesZone: boolean;
  /** The only time is named as the bar's end, or falls a millisecond short of the next bar. */
  stampedAtClose: boolean;
  /** What a spread in points counts. */
  point?: number;
  /** No header, semicolons, and times such as 20240131 093000. */
  isPackedWithSemicolons: boolean;
  shownIn: Table['shownIn'];
  quotes?: Quotes;
  /** What this table showed, for the sake of other files that show nothing. */
  shown: Conventions;
}

export interface Conventions {
  dateOrder?: DateOrder;
  decimal?: DecimalMark;
}

/** Told of each step, so that a preview can show how far the reading got before it failed. */
export type Watcher = (header: Header, roles: Roles, table: Table) => void;

interface Surroundings {
  /** The layout of the import's first file. */
  like?: Layout;
  /** Asked where the table leaves a convention open. */
  shownElsewhere?<Key extends keyof Conventions>(key: Key): Promise<Conventions[Key]>;
  watch?: Watcher;
}

export function rowsChosen(file: string, header: Header, choice: string | undefined): Layout['only'] {
  if (choice === undefined) return undefined;
  const [, wanted, values] = /^([^=]+)=(.+)$/.exec(choice) ?? [];
  if (!wanted) throw new UserError('bad-row-choice', { choice });
  return { index: columnNamed(file, header, wanted.trim()), values: values.split(',').map((value) => value.trim()) };
}

/** The columns of a table's times, and the order of their dates. Positions and funding rates are read by it too. */
export async function detectTimes(
  table: Table,
  header: Header,
  roles: Roles,
  options: ReadingOptions,
  shownElsewhere?: Surroundings['shownElsewhere'],
) {
  const times = roles.findTimes();
  const dates = options.dateOrder ? { shown: options.dateOrder } : await findDateOrder(table, header, times);
  const dateOrder = dates.doubt ? await shownElsewhere?.('dateOrder') : dates.shown;
  if (dates.doubt && !dateOrder && !dates.harmless) throw new UserError('ambiguous-date', dates.doubt);
  const stated = statedZone(table, header, times, options.zone !== undefined);
  return { times, dateOrder, order: dateOrder ?? dates.harmless ?? 'ymd', stated };
}

export async function detectLayout(
  table: Table,
  options: ReadingOptions,
  { like, shownElsewhere, watch }: Surroundings = {},
): Promise<Layout> {
  const header = findHeader(table);
  const roles = new Roles(table.name, header, options);
  watch?.(header, roles, table);
  const { times, dateOrder, order, stated } = await detectTimes(table, header, roles, options, shownElsewhere);

  const given = options.decimal === '32nds' ? undefined : options.decimal;
  const numeric = roles.numericColumns();
  // A short file goes with the others of its import.
  const isLikeBond = like?.fraction !== undefined || options.found?.inFractions;
  const fractions = findFractions(table, header, numeric, options.decimal ?? (isLikeBond ? '32nds' : undefined));
  const numbers = given ? { shown: given } : await findDecimalMark(table, header, numeric);
  const decimal = numbers.doubt ? await shownElsewhere?.('decimal') : numbers.shown;
  if (numbers.doubt && !decimal) throw new UserError('ambiguous-decimal', numbers.doubt);
  const marks = header.names.map((name, index): NumberForm => {
    if (fractions?.indexes.includes(index)) return fractions.form;
    // The first split may come after the sample.
    const splits = isSplitName(name) ? filledCells(header, index) : undefined;
    if (splits?.length === 0 || splits?.some((cell) => RATIO.test(`${cell}`))) return 'ratio';
    return given ?? markOfColumn(header, index) ?? decimal ?? 'point';
  });
  const valuesOf = (index: number): number[] => header.sample.map((row) => parseNumber(row[index] ?? '', marks[index]));

  const probe = new TimeReader(times, { order, zone: 0, newestFirst: false, ticks: true }, (row) =>
    placeIn(table, row),
  );
  const sampled = [...probe.read(blockOfRows(header.sample, header.start))].filter((time) => !Number.isNaN(time));
  const steps = stepsOf(sampled);
  const newestFirst = fractionOf(steps, (step) => step < 0) > fractionOf(steps, (step) => step > 0);

  // Files with the same columns are read alike, though the values of one might suggest otherwise.
  const isAlike = header.names.join() === like?.header.names.join() && times.date.index === like.times.date.index;
  const isSeries = like?.isSeries ?? (options.found ? options.found.series === true : options.series);
  if (!isAlike) roles.findValues(marks, { newestFirst, sharesTimes: steps.includes(0) }, isSeries);
  const all = isAlike ? like.roles : roles.all;
  const hasPrices = all.includes('close') || all.includes('price');

  // Files appended to a dataset of one side's prices stay on that side.
  const quotesIn = (): Quotes | undefined =>
    options.found?.atMid === false
      ? undefined
      : findQuotes(header, all, [...marks.keys()].map(valuesOf), options.column);
  const quotes = isAlike ? like.quotes : hasPrices ? quotesIn() : undefined;

  // A lone price at even steps, or once a day, is a close. Otherwise each row is a trade.
  const isEven =
    (!steps.includes(0) && commonest(steps).count > 0.6 * steps.length) || sampled.every((time) => time % DAY === 0);
  const isChosen = options.interval === 'tick' || options.column?.some((choice) => choice.startsWith('price='));
  // A few trades that are appended to others may be evenly spaced by chance.
  const isKnown = isChosen || options.found?.interval === null;
  const isLonePrice = hasPrices && !all.includes('close');
  // Some programs write a trade as a bar. The bars of a thin market may be as flat, but each has a minute to itself.
  const isFlat = (): boolean =>
    BAR_PRICES.every((role) => all.includes(role)) &&
    header.sample.every((row) => new Set(BAR_PRICES.map((role) => row[all.indexOf(role)])).size === 1);
  const sharesMinutes = !all.includes('symbol') && fractionOf(steps, (step) => step === 0) > 0.55;
  const isUneven =
    !options.found && !isEven && sampled.length >= 5 && (sharesMinutes || sampled.some((time) => time % MINUTE !== 0));
  const ticks = isLonePrice
    ? (like?.ticks ?? (all.includes('side') || isKnown || !isEven))
    : (like?.ticks ?? (isKnown || isUneven)) && isFlat();

  const settled = all.map((role) => (role === 'price' && !ticks ? (all.includes('close') ? 'extra' : 'close') : role));
  const extras = extraNames(header, settled, quotes !== undefined);
  const joinsOfExtras = (): Layout['joins'] => {
    const volume = all.includes('volume') ? valuesOf(all.indexOf('volume')) : undefined;
    const earlier = new Map(Object.entries(options.found?.joins ?? {}));
    const joinAt = (index: number, name: string): ColumnJoin | undefined =>
      roles.joins.get(index) ??
      earlier.get(name) ??
      (all[index] === 'volume' ? 'sum' : (joinOf(name, valuesOf(index), volume) ?? (hasPrices ? undefined : 'last')));
    return Object.fromEntries(
      [...extras].map(([index, name]) => [name, joinAt(index, name)]).filter(([, join]) => join),
    );
  };
  const isLabel = (index: number): boolean => {
    if (all[index] !== 'ignore' && all[index] !== 'extra') return false;
    const cells = filledCells(header, index);
    const repeats = new Set(cells).size <= Math.max(3, cells.length / 2);
    return (
      isSeriesName(header.names[index]) ||
      (repeats && cells.some((cell) => !isNumber(cell) && !isDateText(`${cell}`)) && all[index] === 'ignore')
    );
  };
  const [fraction] = fractions ? filledCells(header, fractions.indexes[0]).map(String) : [];
  // Dates with points or month names say nothing of how another file orders 01/02/2024.
  const isNumeric = /^\d+[/-]\d+[/-]|^\d{6}$/.test(String(header.sample[0][times.date.index]));
  const zone = stated ?? options.zone ?? 'UTC';
  return {
    header,
    roles: settled,
    times,
    order,
    marks,
    fraction: fractions && { cell: fraction, price: parseNumber(fraction, fractions.form) },
    extras,
    joins: isAlike ? like.joins : joinsOfExtras(),
    labels: isAlike ? like.labels : [...all.keys()].filter(isLabel),
    only: rowsChosen(table.name, header, options.only),
    encoding: table.encoding,
    zone: zone === 'UTC' ? 0 : zone,
    statesZone: stated !== undefined,
    newestFirst,
    ticks,
    isSeries: !hasPrices,
    point: findPoint(header, all),
    stampedAtClose: isClosingTime(header.names[times.date.index]) || sampled.every(isLastMoment),
    isPackedWithSemicolons:
      header.row < 0 && table.separator === ';' && header.width === 6 && /^\d{8} \d{6}$/.test(`${header.sample[0][0]}`),
    shownIn: table.shownIn,
    quotes,
    shown: { dateOrder: isNumeric ? dateOrder : undefined, decimal },
  };
}

/** Returns a look-up of what any of an import's files shows of a convention. */
export function shownByAny(sources: Source[], options: ReadingOptions) {
  const shown: Conventions = {};
  return async <Key extends keyof Conventions>(key: Key): Promise<Conventions[Key]> => {
    for (const source of sources.length > 1 ? sources : []) {
      if (shown[key]) break;
      const layout = await detectLayout(await openTable(source), options).catch(() => null);
      shown[key] = layout?.shown[key];
    }
    return shown[key];
  };
}
