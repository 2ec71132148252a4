import { type ColumnRole, columnRole } from '../../contract/importing';
import type { FrontEnd } from '../../contract/messages';
import type { IngestMessages, Place, RowFinding } from '../../contract/messages/ingest';
import { formatInterval, formatTime, HOUR, MINUTE } from '../../contract/time';
import { counted, grouped, listed, quoted, timeSpan } from '../format';
import { COLUMN_ROLES } from '../labels';
import { columnOption, option } from './import-options';
import type { Wording } from './wording';

const askNight = (frontEnd: FrontEnd): string =>
  `Say when Monday's night session begins: ${option('--night friday', frontEnd)}, as in China, Japan and Moscow, or ${option('--night sunday', frontEnd)}, as in Chicago.`;

export const at = ({ file, unit, number }: Place): string =>
  `${file ? `${file}, ` : ''}${unit === 'time' ? formatTime(number) : `${unit} ${number}`}`;
const barsOf = (count: number, interval: number): string => counted(count, `${formatInterval(interval)} bar`);
const gapLength = (length: number): string =>
  length < MINUTE ? formatInterval(length) : length === MINUTE ? '1 minute' : timeSpan(length);

const SPREAD_COLUMN = 'the extra column "spread" is the ask less the bid';

const nameTheZone = (frontEnd: FrontEnd): string =>
  ({
    cli: 'Give their zone with --zone.',
    window: 'Choose their zone under “Open positions”, and open the file again.',
    library: 'Give their zone with the option zone.',
  })[frontEnd];

const FORMATS = { gzip: 'gzip', zip: 'zip', xlsx: 'Excel', parquet: 'Parquet', feather: 'Feather' };
const ORDER_LOGS = { qsh: 'QScalp history', 'qsh-text': 'QScalp order log as text', lobster: 'LOBSTER messages' };

/** Each is [what was counted, what was found and done]. */
// prettier-ignore
const FINDINGS: Record<RowFinding, [string, string]> = {
  title: ['row', 'of titles or further headings skipped'],
  blank: ['empty row', 'skipped'],
  totals: ['row', 'of totals skipped'],
  noTime: ['row', 'with no readable time dropped'],
  ragged: ['row', 'with too few or too many cells dropped'],
  otherSymbol: ['row', 'of other symbols left out'],
  otherSeries: ['row', 'of other series left out'],
  missingPrice: ['row', 'with a missing price dropped'],
  unreadablePrice: ['row', 'with a price that is not a number dropped'],
  notPositive: ['row', 'with a stand-in for a price, such as 0 or -999, dropped'],
  highUnderLow: ['bar', 'with the high under the low, repaired to span the four prices'],
  outsideRange: ['bar', 'with the open or close outside the high and low, widened to hold them'],
  missingVolume: ['row', 'with a missing, unreadable or negative volume, set to 0'],
  signedAmount: ['trade', 'with a negative amount, taken at its size'],
  noSide: ['trade', 'with no readable side, counted as neither a buy nor a sell'],
  unreadableExtra: ['cell', 'of extra columns with no readable number, left empty'],
  missingAdjustment: ['bar', 'with no adjusted close, adjusted like the nearest bar that has one'],
  outOfOrder: ['row', 'out of time order, sorted'],
  repeatedHour: ['row', 'in the second pass of an hour that daylight saving repeats, placed by the order of the file'],
  duplicate: ['duplicate row', 'dropped'],
  conflict: ['row', "repeating a time with other values dropped, keeping a file's first and the later of two files"],
  spike: ['spike', 'far from the prices on both sides, kept as written'],
};

export const INGEST: Wording<IngestMessages> = {
  // Unpack and decode
  'no-such-file': ({ path }) => `There is no file or folder at ${path}.`,
  'no-market-file': ({ paths }) => `There is no market file in ${paths.join(', ')}.`,
  'unsupported-file': ({ file, kind }) =>
    ({
      xls: `${file} is an old Excel file. Save it as .xlsx or CSV.`,
      archive: `${file} is packed with something other than gzip or zip. Unpack it first.`,
      binary: `${file} is not text, nor any other format that Holdout reads.`,
    })[kind],
  'unreadable-file': ({ file, format }) =>
    `${file} could not be read: this ${FORMATS[format]} file is cut short or damaged, or ` +
    (format === 'zip' || format === 'gzip'
      ? 'is packed in a way that Holdout does not read, as with a password. Download it again, or unpack it first.'
      : 'is of a kind that Holdout does not read. Download it again, or save it as CSV.'),
  'unknown-encoding': ({ encoding }) =>
    `"${encoding}" is not an encoding. Give a name such as utf-8, windows-1251, gbk or shift_jis.`,
  'maybe-other-encoding': ({ cause, encoding }, frontEnd) =>
    `${cause} The text was read as ${encoding}; if its letters look wrong, give the right one with ${option('--encoding', frontEnd)}.`,
  'wrong-checksum': ({ file }) => `${file} is damaged: its checksum is wrong.`,
  'invalid-json': ({ file, near }) =>
    `${file} is not valid JSON${near ? ` near “${near}”` : ''}. It may be cut short or damaged.`,
  'no-room-to-unpack': ({ file }) => `The workspace's disk has no room to unpack ${file}.`,
  'archive-too-large': ({ file, ratio, bytes }) =>
    `${file} unpacks to over ${ratio} times its size or over ${bytes / 1e9} GB, which market data does not.`,
  'file-over-limit': ({ file, limit, most }) =>
    ({
      depth: `${file} holds archives within archives, over ${most} deep.`,
      entries: `${file} holds over ${grouped(most)} files.`,
      bytes: `${file} is over the ${most / 1e6} MB limit of its format. Save it as CSV or Parquet.`,
      line: `${file} has a line of over ${grouped(most / 1e6)} MB, so it is not a table.`,
      columns: `${file} has over ${most} columns.`,
    })[limit],
  'too-many-files': ({ most }) => `One import reads at most ${grouped(most)} files.`,
  'dataset-too-large': ({ limit, most }, frontEnd) =>
    `A dataset holds at most ${grouped(most)} ${limit === 'bars' ? 'bars' : 'values in all its columns'}. Make longer bars with ${option('--interval', frontEnd)}, or import a shorter span.`,
  'skipped-hour': ({ place, zone, wall }, frontEnd) =>
    `${at(place)}: clocks in ${zone} skipped ${formatTime(wall).slice(0, -1)}, so the file is on another clock. Give it with ${option('--zone', frontEnd)}: Etc/GMT+5, for one, is New York with no daylight saving.`,
  'bad-interval': ({ text }) =>
    `"${text}" is not an interval. Write a whole number and ms, s, m, h, d or w, such as 5m; or tick.`,

  // Detect
  'no-rows': ({ file, holds }) =>
    ({
      nothing: `${file} is empty.`,
      'no-table': `${file} holds no table.`,
      'no-data': `${file} has no rows of data: none holds both a time and a number.`,
    })[holds],
  'rows-wider-than-header': ({ file, names, cells, row }) =>
    `${file} has ${names} column names but rows of ${cells} cells, such as ${quoted(row, 12)}. Add the missing names to its header; or, if its numbers hold commas, save it with quotes or semicolons.`,
  'bad-column-choice': ({ choice }) => `"${choice}" is not ROLE=COLUMN with one of ${columnRole.options.join(', ')}.`,
  'no-such-column': ({ file, wanted, columns }) => `${file} has no column "${wanted}". It has: ${columns.join(', ')}.`,
  'role-given-twice': ({ role }) => `Two columns were given as the ${role}.`,
  'no-date-column': ({ file, columns }, frontEnd) =>
    `${file} has no column of dates among ${columns.join(', ')}. Name it with ${columnOption(frontEnd, 'date=COLUMN')}.`,
  'no-price-column': ({ file, columns }, frontEnd) =>
    `${file} has no closing or trade price among ${columns.join(', ')}. Name it with ${columnOption(frontEnd, 'close=COLUMN, or price=COLUMN for trades')}. For values that are not prices, use ${option('--series', frontEnd)}. If each column is a symbol's close, import it with ${option('--basket', frontEnd)}.`,
  'several-price-columns': ({ file, role, numbers }, frontEnd) =>
    `${file} has ${numbers.length} columns that could be the ${role}: numbers ${numbers.join(', ')}. Choose with ${option('--symbol', frontEnd)} or ${columnOption(frontEnd, `${role}=NUMBER`)}, or take all the symbols with ${option('--basket', frontEnd)}.`,
  'columns-unclear': ({ file, roles, columns }, frontEnd) =>
    `${file}: neither the names nor the values of ${quoted(columns, 12)} show which is the ${listed(roles)}. Say which with ${columnOption(frontEnd, roles.map((role) => `${role}=COLUMN`).join(' --column '))}, or mark those that are not as ${frontEnd === 'cli' ? 'extra=COLUMN' : '“Extra”'}.`,
  'not-a-number': ({ file, cell, column, number }, frontEnd) =>
    /\\x[\dA-F]{2}/.test(cell)
      ? `${file}: ${column} holds bytes, such as "${cell}", and not numbers. Save it with plain numbers, from the program that wrote it.`
      : `${file}: "${cell}" in ${column} is not a number that Holdout reads. Write it as 1234.5, or leave the column out with ${columnOption(frontEnd, `ignore=${number}`)}.`,
  'bad-join-choice': ({ choice, columns }) =>
    `"${choice}" is not sum=NAME or last=NAME with one of the extra columns: ${columns.join(', ') || 'there are none'}.`,
  'bad-row-choice': ({ choice }) => `"${choice}" is not COLUMN=VALUE, such as Series=EQ or Series=EQ,BE.`,
  'lone-time-part': ({ file, part }, frontEnd) =>
    `${file}: the ${part} is not enough to tell the time. Name its other parts with ${columnOption(frontEnd)}.`,
  'not-a-date': ({ file, cell, column }) =>
    `${file}: "${cell}" in ${column} is not a date that Holdout reads. Write it as 2024-07-01 13:30:00.`,
  'not-a-time-of-day': ({ file, cell, column, number }, frontEnd) =>
    `${file}: "${cell}" in ${column} is not a time of day. Leave it out with ${columnOption(frontEnd, `ignore=${number}`)}.`,
  'am-pm-apart': ({ file, cell, column, number }, frontEnd) =>
    `${file}: "${cell}" in ${column} stands apart from the time. Write them in one column, as 1:30 PM; or, if the hours run to 23, leave it out with ${columnOption(frontEnd, `ignore=${number}`)}.`,
  'mixed-date-orders': ({ file }) =>
    `${file} writes some dates with the day first and some with the month first. Save them all one way.`,
  'ambiguous-date': (date, frontEnd) => {
    const choices = date.readings.map(({ order, time }) => `${order} for ${formatTime(time).slice(0, 10)}`);
    return `${at(date.place)}: "${date.cell}" can be read in more than one order, and no other date settles which. ${{ cli: 'Give --date-order', window: 'Set “Date order” to', library: 'Set dateOrder to' }[frontEnd]} ${choices.join(', or ')}.`;
  },
  'ambiguous-decimal': ({ place, cell }, frontEnd) =>
    `${at(place)}: "${cell}" could have a decimal mark or a thousands mark, and no other number settles it. ${{ cli: 'Give --decimal point or --decimal comma', window: 'Choose the “Decimal mark”', library: "Set decimal to 'point' or 'comma'" }[frontEnd]}.`,
  'ambiguous-32nds': ({ place, cell }, frontEnd) =>
    `${at(place)}: "${cell}" could be a bond's price in 32nds or have a thousands mark, and no other price settles it. ${{ cli: 'Give --decimal 32nds or --decimal point', window: 'Choose the “Decimal mark”', library: "Set decimal to '32nds' or 'point'" }[frontEnd]}.`,

  // Read
  'several-series': ({ file, column, values, time }, frontEnd) =>
    `${file} has rows of several series at ${formatTime(time)}: its column ${column} holds ${quoted(values)}. A dataset holds one. Choose it with ${option('--only', frontEnd)} "${column}=${values[0]}".`,
  'bars-and-trades': ({ files }) => `${files.join(' and ')} cannot be joined: one holds bars and the other trades.`,
  'symbol-changes': ({ place, from, to, column }, frontEnd) =>
    `${at(place)}: the symbol changes from "${from}" to "${to}", and a dataset holds one. Choose it with ${option('--symbol', frontEnd)}, take them all with ${option('--basket', frontEnd)}, or join them ${{ cli: `with --column ignore=${column}`, window: 'by setting that column to “Ignore”', library: `with ${columnOption(frontEnd, `ignore=${column}`)}` }[frontEnd]}.`,
  'unreadable-rows': ({ place, cause, count }) =>
    `${at(place)}: ${cause}${count > 1 ? `; ${counted(count, 'row')} cannot be read` : ''}.`,
  'unreadable-time': ({ cells }, frontEnd) =>
    `"${cells.join('" "')}" is not a time like the others (see ${option('--date-order', frontEnd)})`,
  'unreadable-number': ({ cell, mark }, frontEnd) =>
    `"${cell}" is not a number ${mark === 'fraction' ? 'in fractions like the others' : `with a decimal ${mark}`} (see ${option('--decimal', frontEnd)})`,
  'ragged-row': ({ cells, expected }) => `the row has ${cells} cells, not ${expected}`,
  'no-usable-rows': ({ file, notes }) => [`${file} has no usable rows.`, ...notes].join(' '),

  // Order logs
  'not-an-order-log': ({ file, log }) => `${log} is an order log and ${file} is not, so they cannot be joined.`,
  'order-log-as-ticks': (_, frontEnd) =>
    `An order log becomes bars, so ${option('--interval', frontEnd)} cannot be tick.`,
  'order-log-without-trades': ({ file }) => `${file} has no trade, so it gives no prices.`,
  'lobster-without-date': ({ file }) =>
    `${file} holds LOBSTER messages, whose date is only in the file's name. Put it back, as in AAPL_2012-06-21_message.csv.`,
  'bad-log-line': ({ file, line, format }) =>
    `Line ${line} of ${file} is not ${format === 'lobster' ? 'a LOBSTER message' : 'a record of an order log: its time, amount, deal price or flags cannot be read'}.`,
  'qsh-version': ({ file, version }) => `${file} is QSH version ${version}, and Holdout reads version 4.`,
  'qsh-stream': ({ file }) =>
    `${file} is not a single OrdLog or Deals stream, which are the QSH files that Holdout reads.`,
  'qsh-cut-short': ({ file }) => `${file} is cut short in its header.`,
  'qsh-damaged': ({ file, record, fault }) => {
    const faults = {
      number: 'a number does not end',
      'price-step': 'it gives no price step',
      time: 'its time is impossible',
      amount: 'its price or amount is impossible',
    };
    return `${file} is damaged at ${record ? `record ${grouped(record)}` : 'its header'}: ${faults[fault]}.`;
  },

  // Check
  'overlapping-trades': ({ files }) =>
    `${files.join(' and ')} hold trades of the same period, which would be counted twice.`,
  'mixed-intervals': ({ files }, frontEnd) =>
    `${files.map(({ file, interval }) => `${file} has ${formatInterval(interval)} bars`).join(' and ')}. Import them apart, or import one and append the other with ${option('--interval', frontEnd)}.`,
  'bars-as-ticks': ({ file }) => `${file} holds bars, which cannot be made into ticks.`,
  'interval-does-not-divide': ({ file, interval, wanted }) =>
    `${file} holds ${formatInterval(interval)} bars, which do not add up to ${formatInterval(wanted)} bars.`,
  'unsound-bars': ({ place, count, rows }, frontEnd) =>
    `${at(place)}: the four prices do not make a bar, as in ${counted(count, 'row')} of ${grouped(rows)}. The columns may be mixed up: name them with ${columnOption(frontEnd)}.`,
  'conflicting-rows': ({ count, places }, frontEnd) =>
    `${counted(count, 'row')} repeat a time with other prices, as ${places.map(at).join(' and ')} do. The files may hold several instruments (with a symbol column or a file for each, import them with ${option('--basket', frontEnd)}), or times that a spreadsheet has rounded; if the rows are trades, ${frontEnd === 'cli' ? 'give --column price=COLUMN' : 'set the column of prices to “Trade price”'}.`,
  'adjusted-close-changes-scale': ({ places }) =>
    `The adjusted close changes scale between ${places.map(at).join(' and ')}. Download the files so that they share a bar, or as one.`,
  'adjusted-close-unsound': ({ place, close, adjusted }, frontEnd) =>
    `${at(place)}: the adjusted close is ${adjusted} where the close is ${close}. It is not the close times a factor, so its returns are not those of a holder. Leave it out with ${columnOption(frontEnd, 'ignore=COLUMN')}; splits and dividends are then proposed from the prices.`,
  'clock-runs-back': ({ place, count, mend }, frontEnd) =>
    `${at(place)}: the clock runs backwards once a day (${counted(count, 'time')}), as when a night session has the date of the next trading day. Sorted, the rows would be in the wrong order. ${
      {
        night: askNight(frontEnd),
        bars: 'Holdout moves bars only: give each trade its calendar date.',
        dates: 'Give each row its calendar date, and hours from 0 to 23.',
      }[mend]
    }`,
  'nights-come-first': ({ file }, frontEnd) =>
    `The prices of ${file} show that each evening came before the day whose date it has, as when a night session has the date of the next trading day. As written, the rows are in the wrong order. ${askNight(frontEnd)} If the dates are right, use ${option('--night calendar', frontEnd)}.`,
  'stamp-needed': ({ file, interval, sign }, frontEnd) =>
    `${sign === 'layout' ? `${file} is laid out as NinjaTrader exports, whose times mark` : `The sessions of ${file} begin ${formatInterval(interval)} ${sign === 'bell' ? 'after 09:30' : 'past the hour or half hour'}, so its times may mark`} the close of each bar. Taken as opens, its bars would be ${formatInterval(interval)} late. Import it with ${option('--stamp close', frontEnd)} if that is so, or else with ${option('--stamp open', frontEnd)}.`,

  // The quality report
  'rows-found': ({ finding, count, places }) =>
    `${counted(count, FINDINGS[finding][0])} ${FINDINGS[finding][1]} (${places.map(at).join('; ')}${count > places.length ? '; …' : ''}).`,
  'columns-read': ({ used, unused }) => {
    const read = Object.entries(used).map(
      ([role, name]) => `${COLUMN_ROLES[role as ColumnRole].toLowerCase()} from ${name}`,
    );
    return `Read ${read.join(', ')}.${unused.length > 0 ? ` Not used: ${unused.join(', ')}.` : ''}`;
  },
  'columns-empty': ({ columns }) => `Columns with no readable values were left out: ${columns.join(', ')}.`,
  'column-missing': ({ column }, frontEnd) =>
    ({
      open: 'There is no opening price, so each bar opens at its close.',
      'high-or-low': 'A column for the high or the low is missing, so it is taken from the open and the close.',
      volume: `No column is named as the volume. If an extra column holds it, say which with ${columnOption(frontEnd, 'volume=COLUMN')}.`,
    })[column],
  'read-in-encoding': ({ encoding }) => `The text was read as ${encoding}.`,
  'prices-in-fractions': ({ cell, price }) => `The prices are in fractions of a point: ${cell} was read as ${price}.`,
  'flat-bars-as-trades': () =>
    'Each row has one price for its open, high, low and close, so the rows were read as trades.',
  'nights-moved': ({ count, night }) =>
    `${counted(count, 'bar')} of night sessions had the date of their trading day, and were moved to ${{ friday: 'the night after the trading day before it', sunday: 'the evening before it', 'small-hours': 'the morning after it' }[night]}.`,
  'columns-not-joined': ({ columns }, frontEnd) =>
    `Left out of the longer bars, since it is not known whether they add up: ${columns.join(', ')}. To keep one, ${{ cli: 'give --column sum=COLUMN or --column last=COLUMN', window: 'choose “added up” or “last value” for it', library: `give ${columnOption(frontEnd, 'sum=COLUMN or last=COLUMN')}` }[frontEnd]}.`,
  'prices-are-mids': ({ bid, ask }) =>
    `The prices are the mid of the bid (${bid}) and the ask (${ask}), and ${SPREAD_COLUMN}.`,
  'prices-are-one-side': ({ side, hasSpread }) =>
    `The prices are ${side}s, not trades or mids, so they also move when the spread does${hasSpread ? `; ${SPREAD_COLUMN}` : ''}.`,
  'newest-first': () => 'The newest rows came first, and were turned round.',
  'longest-sheet': ({ file, sheet }) => `Of ${file}, only the longest sheet, "${sheet}", was read.`,
  'files-empty': ({ count, causes }) => `${counted(count, 'file')} with no data passed over. ${causes.join(' ')}`,
  'files-not-data': ({ files }) => `Passed over as not data: ${files}.`,
  'many-files': ({ first, count }) => `${first} and ${count - 1} more`,
  'zone-stated': ({ zone }) =>
    `The file says that its times are in ${typeof zone === 'string' ? zone : `UTC${zone > 0 ? '+' : ''}${zone / HOUR || ''}`}, and they were read so.`,
  'zone-given': ({ zone }) => `The times name no zone, and were read as ${zone} time.`,
  'zone-assumed': (_, frontEnd) =>
    `The times name no zone, and were taken as UTC. If they are local times, import them with ${option('--zone', frontEnd)}.`,
  'hour-written-twice': ({ time, place }, frontEnd) =>
    `The hour from ${formatTime(time)} is written twice (${at(place)}), as when daylight saving ends; its repeated times were dropped. If the file's clock has daylight saving, name it with ${option('--zone', frontEnd)}.`,
  'moved-to-open': ({ interval }) =>
    `Times marked the close of each bar, and were moved back by ${formatInterval(interval)} to its open.`,
  'may-be-closes': (_, frontEnd) =>
    `The layout is NinjaTrader's, so these bars appear to be stamped at their close. If so, import them with ${option('--stamp close', frontEnd)}.`,
  'adjusted-close-by-subtraction': () =>
    'The adjusted close was made by subtracting amounts, which changes every return. It was worked out again with ratios.',
  'adjusted-closes-joined': () =>
    "The files' adjusted closes were put on the latest one's scale, by the bars that they share.",
  'rows-resampled': ({ rows, ticks, bars, interval }) =>
    `${counted(rows, ticks ? 'trade' : 'bar')} became ${barsOf(bars, interval)}.`,
  'kept-as-ticks': (_, frontEnd) =>
    `Each trade is kept as a tick. To make bars of them, import them with ${option('--interval', frontEnd)}.`,
  'gaps-found': ({ count, intraday, longest }) => {
    const gaps = longest.map(
      ({ length, before, place }) =>
        `${gapLength(length)} before ${formatTime(before)}${place.unit === 'time' ? '' : ` (${at(place)})`}`,
    );
    return `${counted(count, 'gap')}${intraday ? ', closed hours included,' : ''} left unfilled. The longest: ${gaps.join('; ')}.`;
  },
  'order-log-read': ({ format, zone }) => `Read as ${ORDER_LOGS[format]}, on the clock of ${zone}.`,
  'order-flow-counted': ({ events, bars, interval, kinds }) =>
    `${counted(events, 'event')} became ${barsOf(bars, interval)}, with their ${kinds.join(', ')} flow as columns.`,
  'log-records-skipped': ({ count, reason }) => {
    const reasons = {
      halt: 'of trading halts',
      'off-book': 'of trades and orders made off the order book',
      replayed: 'repeating a span already read',
      'cut-short': 'cut short at the end of a file',
    };
    return `${counted(count, 'record')} ${reasons[reason]} left out.`;
  },
  'orders-without-trade': ({ count, interval }) =>
    `${barsOf(count, interval)} had orders but no trade, so their flow counts in the next bar.`,
  'orders-after-last-trade': () => 'Orders in bars after the last trade were left out, since those bars have no price.',

  // Positions files
  'positions-several-files': ({ file, count }) => `${file} holds ${count} files; positions come from one.`,
  'positions-column-unclear': ({ file, choices }) =>
    `${file} needs a column called "position"${choices.length > 0 ? `: it could be any of ${quoted(choices, 10)}. Give that name to one alone` : ''}.`,
  'positions-column-empty': ({ file, column }) => `${file} has no position in "${column}".`,
  'positions-column-chosen': ({ used, unused }) =>
    `The positions are from the column "${used}", not "${unused.join('" or "')}".`,
  'positions-bad-row': ({ place, cell, text }) =>
    ({
      time: `${at(place)} has no readable time: "${text}".`,
      position: `${at(place)}: a position must be a number from -1 to 1, a percentage such as 50%, or long, short or flat; not "${text}".`,
      empty: `${at(place)}: a position must be a number from -1 to 1. After the first position, an empty cell could mean flat or no change: write 0 for flat, or leave the row out.`,
    })[cell],
  'positions-several-symbols': ({ file, symbols, wanted }, frontEnd) =>
    `${file} holds positions in ${counted(symbols.length, 'symbol')} (${quoted(symbols)}), ${wanted ? `and none in "${wanted}"` : 'and a dataset holds one'}. Choose it with ${option('--symbol', frontEnd)}.`,
  'positions-zone-needed': ({ file }, frontEnd) =>
    `The times in ${file} name no zone, and the offsets in the dataset's files are those of no one zone. ${nameTheZone(frontEnd)}`,
  'positions-fit-other-zone': ({ file, zone, other }, frontEnd) =>
    `The times in ${file} name no zone. The dataset's files were in ${zone}, but these fit its bars better in ${other}. ${nameTheZone(frontEnd)}`,
  'positions-early-zone': ({ file, zone, other }, frontEnd) =>
    `The times in ${file} name no zone, and were read in ${zone}, as the dataset's files were. If they are in ${other}, they act too early. ${nameTheZone(frontEnd)}`,
  'positions-early-day-end': ({ dayEnd, zone, calendarZone }) =>
    `Each date of the positions acts when the trading day ends, at ${dayEnd} in ${zone}. If they were made from days that end at midnight in ${calendarZone}, they act too early.`,
  'positions-early-dates': () =>
    "The dates of the positions were taken as trading dates. The dataset's files stamp each bar on the evening before: if the dates are copied from those stamps, they act a bar too early.",
  'positions-calendar-days': ({ calendarZone }) =>
    `The dates of the positions are calendar days, not the instrument's trading days, so each acts at the last close before midnight in ${calendarZone}.`,
  'positions-calendar-days-late': () =>
    'The dates of the positions are calendar days, which end after the bars do, so each acts at the next bar.',
  'positions-taken-as-opens': () =>
    "The dataset's files were stamped at the close of each bar, but the times of the positions were taken as opens, which is how Holdout writes them. If they are closes, each acts a bar late.",
  'positions-for-periods': ({ period }) => {
    const name = typeof period === 'number' ? `${formatInterval(period)} period` : period;
    return `The rows of positions stand at the open of each ${name}, so each acts at that ${name}'s last close, when all of it is known. To act sooner, write a row for every bar.`;
  },
  'positions-sorted': ({ file }) => `The rows of ${file} were out of time order, and were sorted.`,
  'positions-repeat-times': ({ count, place, refused }) =>
    `${counted(count, 'row')} of positions repeat a time with another position, first at ${at(place)}. ${refused ? 'The file may hold several instruments or strategies; keep one.' : 'Each acts a bar after the row before it.'}`,
  'positions-unmatched': ({ count, rows }) =>
    `${count} of ${rows} rows of positions match no bar's time; each takes effect at the next bar's close.`,
  'positions-outside-bars': ({ file, dataset, first, last }) =>
    `No position in ${file} falls within "${dataset}": ${first} to ${last}.`,
};
