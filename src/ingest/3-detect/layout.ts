// All that must be known of a table before its rows can be read.
import { UserError } from '../../contract/errors';
import type { ColumnRole, DecimalMark, ReadingOptions } from '../../contract/importing';
import { DAY } from '../../contract/time';
import type { Source } from '../1-unpack/unpack';
import { parseNumber } from '../2-decode/numbers';
import { openTable } from '../2-decode/open-table';
import { blockOfRows, type Table } from '../2-decode/table';
import { type TimeColumns, type TimeConventions, TimeReader } from '../2-decode/time-reader';
import { placeIn } from '../shared/quality-report';
import { commonest, fractionOf, stepsOf } from '../shared/statistics';
import { isClosingTime } from './column-names';
import { Roles } from './column-roles';
import { findDateOrder, findDecimalMark, markOfColumn, statedZone } from './conventions';
import { findHeader, type Header } from './header';
import { findPoint, findQuotes, type Quotes } from './quotes';
import { isLastMoment } from './time-columns';

export interface Layout extends TimeConventions {
  header: Header;
  roles: ColumnRole[];
  times: TimeColumns;
  /** It holds values that are not prices. */
  isSeries: boolean;
  /** Of each column. */
  marks: DecimalMark[];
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

export type Conventions = Pick<ReadingOptions, 'dateOrder' | 'decimal'>;

/** Told of each step, so that a preview can show how far the reading got before it failed. */
export type Watcher = (header: Header, roles: Roles) => void;

interface Surroundings {
  /** The layout of the import's first file. */
  like?: Layout;
  /** Asked where the table leaves a convention open. */
  shownElsewhere?<Key extends keyof Conventions>(key: Key): Promise<Conventions[Key]>;
  watch?: Watcher;
}

export async function detectLayout(
  table: Table,
  options: ReadingOptions,
  { like, shownElsewhere, watch }: Surroundings = {},
): Promise<Layout> {
  const header = findHeader(table);
  const roles = new Roles(table.name, header, options);
  watch?.(header, roles);
  const times = roles.findTimes();

  const dates = options.dateOrder ? { shown: options.dateOrder } : await findDateOrder(table, header, times);
  const dateOrder = dates.doubt ? await shownElsewhere?.('dateOrder') : dates.shown;
  if (dates.doubt && !dateOrder && !dates.harmless) throw new UserError('ambiguous-date', dates.doubt);
  const order = dateOrder ?? dates.harmless ?? 'ymd';

  const numbers = options.decimal
    ? { shown: options.decimal }
    : await findDecimalMark(table, header, roles.numericColumns());
  const decimal = numbers.doubt ? await shownElsewhere?.('decimal') : numbers.shown;
  if (numbers.doubt && !decimal) throw new UserError('ambiguous-decimal', numbers.doubt);
  const marks = header.names.map((_, index) => options.decimal ?? markOfColumn(header, index) ?? decimal ?? 'point');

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
  const quotesIn = (): Quotes | undefined => {
    const values = marks.map((mark, index) => header.sample.map((row) => parseNumber(row[index] ?? '', mark)));
    return options.found?.atMid === false ? undefined : findQuotes(header, all, values, options.column);
  };

  // A lone price at even steps, or once a day, is a close. Otherwise each row is a trade.
  const isEven =
    (!steps.includes(0) && commonest(steps).count > 0.6 * steps.length) || sampled.every((time) => time % DAY === 0);
  const isChosen = options.interval === 'tick' || options.column?.some((choice) => choice.startsWith('price='));
  // A few trades that are appended to others may be evenly spaced by chance.
  const isKnown = isChosen || options.found?.interval === null;
  const ticks = hasPrices && !all.includes('close') && (like?.ticks ?? (all.includes('side') || isKnown || !isEven));

  const stated = statedZone(table, header, times, options.zone !== undefined);
  // Dates with points or month names say nothing of how another file orders 01/02/2024.
  const isNumeric = /^\d+[/-]\d+[/-]|^\d{6}$/.test(String(header.sample[0][times.date.index]));
  const zone = stated ?? options.zone ?? 'UTC';
  return {
    header,
    roles: all.map((role) => (role === 'price' && !ticks ? (all.includes('close') ? 'extra' : 'close') : role)),
    times,
    order,
    marks,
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
    quotes: isAlike ? like.quotes : hasPrices ? quotesIn() : undefined,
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
