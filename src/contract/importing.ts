// How files are to be read. Everything here is optional: it overrides what import would work out.
import { z } from 'zod';
import { instrumentPreset } from './instrument';
import { filePath } from './operation';

/** What a column can be. */
// prettier-ignore
export const columnRole = z.enum([
  'date', 'time', 'year', 'month', 'day', 'hour', 'minute', 'second',
  'open', 'high', 'low', 'close', 'price', 'adjustedClose', 'volume', 'side', 'symbol', 'extra', 'ignore',
]);
export type ColumnRole = z.infer<typeof columnRole>;

const dateOrder = z.enum(['dmy', 'mdy', 'ymd']);
export type DateOrder = z.infer<typeof dateOrder>;

const decimalMark = z.enum(['point', 'comma']);
export type DecimalMark = z.infer<typeof decimalMark>;

export const readingFlags = z.object({
  zone: z.string().optional().describe('the zone of times that name none (default: UTC)'),
  interval: z.string().optional().describe('make bars of this length, such as 1m or 1d; "tick" keeps each trade'),
  stamp: z
    .enum(['open', 'close'])
    .optional()
    .describe("which end of a bar the file's time marks (default: as the file shows, or else open)"),
  dateOrder: dateOrder.optional().describe('how to read a date such as 01/02/24: dmy, mdy or ymd'),
  decimal: decimalMark.optional().describe('the decimal mark: point or comma'),
  column: z
    .array(z.string())
    .optional()
    .describe(`ROLE=COLUMN, by name or number, such as close=Last; roles: ${columnRole.options.join(', ')}`),
  symbol: z.string().optional().describe('the symbol to take from a file that holds several'),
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
  /** They held values that are not prices. */
  series: z.boolean().optional(),
  /** For daily and longer bars: what to add to a time so that its date in UTC is the trading date. */
  dateShift: z.number().optional(),
});
export type Found = z.infer<typeof found>;

export const readingOptions = readingFlags.extend({ found: found.optional() });
export type ReadingOptions = z.infer<typeof readingOptions>;

export const importSource = readingFlags.extend({
  files: z.array(filePath).min(1),
  basket: z.boolean().optional().describe('make a basket: of files named by symbol, or of one long or wide file'),
  instruments: filePath
    .optional()
    .describe("a basket's table of instruments: symbol, class, currency, multiplier and costs"),
  instrument: instrumentPreset.optional().describe(`start from a preset: ${instrumentPreset.options.join(', ')}`),
});
export type ImportSource = z.infer<typeof importSource>;
