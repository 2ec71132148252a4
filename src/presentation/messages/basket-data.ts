import type { BasketDataMessages, BasketLimit, SomeSymbols } from '../../contract/messages/basket-data';
import { formatInterval } from '../../contract/time';
import { counted, grouped } from '../format';
import { option } from './import-options';
import { at } from './ingest';
import type { Wording } from './wording';

const listed = ({ count, symbols }: SomeSymbols): string =>
  symbols.join(', ') + (count > symbols.length ? ` and ${grouped(count - symbols.length)} more` : '');

const LIMITS: Record<BasketLimit, string> = {
  members: 'members',
  bars: 'bars in all',
  cells: 'for its members times its distinct bar times',
};

export const BASKET_DATA: Wording<BasketDataMessages> = {
  'member-failed': ({ symbol, cause }) => `Member ${symbol}: ${cause}`,
  'member-is-ticks': (_, frontEnd) =>
    `A basket needs bars, and these rows are trades. Make bars of them with ${option('--interval', frontEnd)}.`,
  'member-is-series': () => 'It holds values that are not prices, so it cannot be traded.',
  'member-dates-repeat': ({ date }) => `It has two daily bars on ${date}, and a basket has one row for each date.`,
  'member-intervals-differ': ({ members }, frontEnd) =>
    `${members.map(({ symbol, interval }) => `${symbol} has ${formatInterval(interval)} bars`).join(' and ')}. A basket's members share one interval: make the bars alike with ${option('--interval', frontEnd)}, or leave one out.`,
  'basket-too-large': ({ limit, most }) =>
    `A basket may have at most ${grouped(most)} ${LIMITS[limit]}. Use ${limit === 'members' ? 'fewer' : 'longer bars, a shorter period or fewer members'}.`,
  'bad-symbol': ({ symbol, file }) =>
    `${file}: "${symbol}" cannot be a symbol. A symbol has 1 to 64 printable characters.`,
  'row-without-symbol': ({ place }) => `${at(place)}: the row has values but no symbol.`,
  'symbol-repeats': ({ file, symbol }) => `${file} has two columns for ${symbol}. Remove or rename one.`,
  'instruments-no-symbol': ({ file, columns }) =>
    `${file} needs a column named "symbol".${columns.length > 0 ? ` It has: ${columns.join(', ')}.` : ''}`,
  'instruments-column-repeats': ({ file, column }) => `${file} has two columns for "${column}". Remove one.`,
  'instruments-bad-cell': ({ place, column, cell }) => `${at(place)}: "${cell}" is not a possible ${column}.`,
  'instruments-row-repeats': ({ place, symbol }) => `${at(place)}: ${symbol} already has a row, with other values.`,
  'instruments-match-none': ({ file, listed: rows, members }) =>
    `No symbol of ${file} is in the basket. The table has ${listed(rows)}; the basket has ${listed(members)}.`,

  'instruments-read': ({ file, count, used, unused }) =>
    `${file} gave ${used.join(', ') || 'nothing'} for ${counted(count, 'member')}.${unused.length > 0 ? ` Columns not used: ${unused.join(', ')}.` : ''}`,
  'instruments-without-bars': ({ file, ...some }) =>
    `${file} lists ${counted(some.count, 'symbol')} with no bars: ${listed(some)}.`,
  'members-without-row': ({ file, ...some }) =>
    `${file} has no row for ${counted(some.count, 'member')}: ${listed(some)}.`,
  'columns-without-prices': (some) => `Left out ${counted(some.count, 'symbol')} with no prices: ${listed(some)}.`,
  'rows-of-no-member': ({ count, place }) =>
    `Skipped ${counted(count, 'row')} of titles or totals, the first at ${at(place)}.`,
};
