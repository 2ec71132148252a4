import type { BasketDataMessages, BasketLimit, SomeSymbols } from '../../contract/messages/basket-data';
import { formatInterval } from '../../contract/time';
import { counted, grouped } from '../format';
import { howToSettle, option } from './import-options';
import { at } from './ingest';
import type { Wording } from './wording';

const listed = ({ count, symbols }: SomeSymbols): string =>
  symbols.join(', ') + (count > symbols.length ? ` and ${grouped(count - symbols.length)} more` : '');

const members = (some: SomeSymbols): string => `${counted(some.count, 'member')} (${listed(some)})`;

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
  'instruments-ambiguous-number': ({ place, cell }) =>
    `${at(place)}: "${cell}" could have a decimal mark or a thousands mark. Write it with no thousands mark, or with one more decimal.`,
  'instruments-row-repeats': ({ place, symbol }) => `${at(place)}: ${symbol} already has a row, with other values.`,
  'instruments-match-none': ({ file, listed: rows, members }) =>
    `No symbol of ${file} is in the basket. The table has ${listed(rows) || 'no rows'}; the basket has ${listed(members)}.`,
  'member-reaches-zero': ({ lowest }) =>
    `Its prices go down to ${lowest}. A basket is sized by capital, so it needs prices above zero: use a series that is adjusted by ratio.`,
  'member-twice': ({ symbol }) => `${symbol} would be in the basket twice. Leave one out, or rename its dataset.`,
  'members-partly-simulated': ({ simulated, real }) =>
    `A basket is all real or all simulated. Simulated: ${listed(simulated)}. Real: ${listed(real)}.`,
  'not-a-basket': ({ name }, frontEnd) =>
    `"${name}" is one instrument, not a basket. Make a basket of it with ${{ cli: '"holdout datasets basket"', window: '“New basket”', library: 'basket: true' }[frontEnd]}.`,
  'no-such-member': ({ name, symbol, members }) => `"${name}" has no member ${symbol}. It has ${listed(members)}.`,
  'symbol-not-in-files': ({ symbol, members }) => `The files have no symbol ${symbol}. They have ${listed(members)}.`,
  'instruments-need-basket': (_, frontEnd) =>
    `A table of instruments is for a basket: import with ${option('--basket', frontEnd)}.`,
  'edit-needs-symbol': (_, frontEnd) =>
    `A split, a roll, a dated dividend or a file of funding rates belongs to one member. ${{ cli: 'Name it with --symbol', window: 'Choose it in the table', library: 'Name it with symbol in the edit' }[frontEnd]}.`,
  'basket-of-lone-bars': () => 'Each member has only one bar, so nothing shows how long a bar is. Import more dates.',
  'basket-left-empty': ({ name }) => `That would leave "${name}" with no member. Delete the basket instead.`,
  'basket-nothing-new': ({ name }) => `The files hold no bar and no member that "${name}" lacks.`,

  'members-unconfirmed': ({ name, ...some }, frontEnd) =>
    `"${name}" has jumps that count as gains or losses until you confirm or drop them, in ${members(some)}.${howToSettle(frontEnd)}`,
  'members-funding-incomplete': (some) => `Funding rates do not cover all the bars of ${members(some)}.`,

  'members-appended': ({ bars, extended, added }) =>
    `Appended ${counted(bars, 'bar')} to ${counted(extended, 'member')}${added.count > 0 ? `, and added ${members(added)}` : ''}.`,
  'members-not-extended': (some) => `The last append had nothing new for ${members(some)}.`,
  'members-left-out': (some) => `the files have no bars for ${members(some)} of the basket that they replaced.`,
  'member-interval-taken': ({ interval }) =>
    `Its bars are too few or too far apart to show their length. They are taken as ${formatInterval(interval)} bars, like the other members'.`,
  'source-datasets': ({ names }) => `The datasets ${names}`,
  'instruments-read': ({ file, count, used, unused }) =>
    `${file} gave ${used.join(', ') || 'nothing'} for ${counted(count, 'member')}.${unused.length > 0 ? ` Columns not used: ${unused.join(', ')}.` : ''}`,
  'instruments-without-bars': ({ file, ...some }) =>
    `${file} lists ${counted(some.count, 'symbol')} with no bars: ${listed(some)}.`,
  'members-without-row': ({ file, ...some }) =>
    `${file} has no row for ${counted(some.count, 'member')}: ${listed(some)}.`,
  'columns-without-prices': (some) => `Left out ${counted(some.count, 'symbol')} with no prices: ${listed(some)}.`,
  'rows-of-no-member': ({ count, place }) =>
    `Skipped ${counted(count, 'row')} of titles or totals, the first at ${at(place)}.`,

  'members-summary': ({ note }) => note,
  'column-not-in-all': ({ column, having }) =>
    `The column "${column}" cannot be an input, since it is only in ${members(having)}.`,
  'members-warned': (some) => `there are warnings in the reports of ${members(some)}.`,
  'members-short': (some) => `there are only a few bars in ${members(some)}. Check for a misspelt symbol.`,
  'members-proposed': (some) =>
    `Splits or rolls are proposed for ${members(some)}. Each counts as a gain or loss until it is confirmed.`,
  'members-repaired': (some) =>
    `Rows were dropped or repaired in ${members(some)}. Each member's report has the lines.`,
  'members-ended': (some) => `The bars of ${members(some)} stop before the basket's do.`,
  'members-look-like-pairs': (some) =>
    `Prices are taken to be in dollars, though ${members(some)} may be quoted in another currency. State it in the table of instruments if so.`,
  'members-stamps-differ': (some, frontEnd) =>
    `times were read as the close of each bar in only ${members(some)}. If all the files are stamped alike, some members are a bar late and can see ahead. Import again with ${option('--stamp', frontEnd)}.`,
  'members-zones-differ': (some, frontEnd) =>
    `the times of ${members(some)} name no zone and were taken as UTC, while the others' zone is known. If that is wrong, one member can see ahead of another. Import again with ${option('--zone', frontEnd)}.`,
};
