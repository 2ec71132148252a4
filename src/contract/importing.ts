// How files are to be read. Everything here is optional: it overrides what import would work out.
import { z } from 'zod';
import { typedZone } from './entries/zones';
import { instrumentPreset } from './instrument';
import { filePath } from './operation';

/** What a column can be. */
// prettier-ignore
export const columnRole = z.enum([
  'date', 'time', 'year', 'month', 'day', 'hour', 'minute', 'second',
  'open', 'high', 'low', 'close', 'price', 'adjustedClose', 'volume', 'side', 'symbol', 'extra', 'sum', 'last', 'ignore',
]);
export type ColumnRole = z.infer<typeof columnRole>;

/** What an extra column's values become in a longer bar. */
const columnJoin = columnRole.extract(['sum', 'last']);
export type ColumnJoin = z.infer<typeof columnJoin>;

/** `roc` is year first, counted from 1912 as Taiwan does. */
const dateOrder = z.enum(['dmy', 'mdy', 'ymd', 'roc']);
export type DateOrder = z.infer<typeof dateOrder>;

export type DecimalMark = 'point' | 'comma';

/** The encodings that are told apart: those of the languages whose column names import knows. */
// prettier-ignore
export const ENCODINGS = [
  'UTF-8', 'UTF-16LE', 'UTF-16BE', 'windows-1250', 'windows-1251', 'windows-1252', 'windows-1254', 'ISO-8859-1',
  'ISO-8859-2', 'ISO-8859-9', 'KOI8-R', 'GB18030', 'Big5', 'Shift_JIS', 'EUC-JP', 'EUC-KR',
];

export const readingFlags = z.object({
  zone: z.string().optional(),
  interval: z.string().optional().describe('make bars of this length, such as 1m or 1d; "tick" keeps each trade'),
  stamp: z
    .enum(['open', 'close'])
    .optional()
    .describe("which end of a bar the file's time marks (default: as the file shows, or else open)"),
  dateOrder: dateOrder.optional().describe('how to read a date such as 01/02/24: dmy, mdy, ymd, or roc for Taiwan'),
  decimal: z
    .enum(['point', 'comma', '32nds'])
    .optional()
    .describe("the decimal mark: point or comma; or 32nds, for bond prices such as 110'210"),
  encoding: z.string().optional().describe('the encoding of text, such as windows-1251 or gbk (default: detected)'),
  column: z
    .array(z.string())
    .optional()
    .describe(`ROLE=COLUMN, by name or number, such as close=Last; roles: ${columnRole.options.join(', ')}`),
  symbol: z.string().optional().describe('the symbol to take from a file that holds several'),
  only: z.string().optional().describe('COLUMN=VALUE,...: take only these rows, such as Series=EQ'),
  night: z
    .enum(['friday', 'sunday', 'calendar'])
    .optional()
    .describe(
      "where night sessions have the next trading day's date, when Monday's begins: friday or sunday; calendar if they have their own",
    ),
  series: z
    .boolean()
    .optional()
    .describe('read values that are not prices, such as funding rates, for formulas to join'),
});

/** What import found out about a dataset's first files. Later files, and positions, are read in its light. */
const found = z.object({
  /** The zone or offset that their times were written in; null where their offsets are those of no zone. */
  clock: z.string().nullable(),
  /** Their times marked the close of each bar. */
  atClose: z.boolean(),
  /** That was told from the layout or the sessions, and not by the user or a column's name. */
  inferred: z.boolean().optional(),
  /** The length of their rows before any resampling; null for trades. */
  interval: z.number().nullable(),
  /** They held quotes, which became mid prices or gave a spread. */
  atMid: z.boolean(),
  /** For MetaTrader, which counts its spread in them: the last decimal place that prices were written to. */
  point: z.number().optional(),
  /** How their extra columns are joined into longer bars. One that is not here is left out of those. */
  joins: z.record(z.string(), columnJoin).optional(),
  /** Their prices were in fractions of a point. */
  inFractions: z.boolean().optional(),
  /** Their night sessions were dated by the trading day, and were moved. */
  hasMovedNights: z.boolean().optional(),
  /** They held values that are not prices. */
  series: z.boolean().optional(),
  /** For daily and longer bars: what to add to a time so that its date in UTC is the trading date. */
  dateShift: z.number().optional(),
});
export type Found = z.infer<typeof found>;

export const readingOptions = readingFlags.extend({ found: found.optional() });
export type ReadingOptions = z.infer<typeof readingOptions>;

/** What a file of positions or funding rates may need to be told. */
export const valueFlags = readingFlags.pick({ symbol: true, encoding: true, dateOrder: true });
export type ValueFlags = z.infer<typeof valueFlags>;

export const importSource = readingFlags.extend({
  zone: typedZone.optional().describe('the zone of times that name none, such as Asia/Tokyo or UTC+3 (default: UTC)'),
  files: z.array(filePath).min(1),
  basket: z.boolean().optional().describe('make a basket: of files named by symbol, or of one long or wide file'),
  instruments: filePath
    .optional()
    .describe("a basket's table of instruments: symbol, class, currency, multiplier and costs"),
  instrument: instrumentPreset.optional().describe(`start from a preset: ${instrumentPreset.options.join(', ')}`),
});
export type ImportSource = z.infer<typeof importSource>;
