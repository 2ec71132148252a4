import { z } from 'zod';
import { modelOnDataset } from './backtests';
import { operation } from './operation';
import { rangeResults } from './results';

/** A model's ranges are rows of the bars that it trained on, so no other dataset can be named. */
const subject = modelOnDataset.omit({ dataset: true });

/** Rows `start` up to but not including `end`. */
const rows = z.object({ start: z.int().min(0), end: z.int().min(1) });

/** Equity at a candle's last close, and the extremes of all its closes. */
const equity = z.object({ close: z.number(), low: z.number(), high: z.number() });

/** One bar, or several of one range merged. */
const candle = rows.extend({
  /** Of its first bar. */
  time: z.number(),
  open: z.number(),
  high: z.number(),
  low: z.number(),
  close: z.number(),
  /** The shares of its bars through which the agent was long, and short. */
  long: z.number(),
  short: z.number(),
  equity,
  buyAndHold: equity,
});
export type Candle = z.infer<typeof candle>;

const drawnTrade = z.object({
  side: z.literal([1, -1]),
  entryBar: z.int(),
  exitBar: z.int(),
  entryPrice: z.number(),
  exitPrice: z.number(),
  profit: z.number(),
  /** It was still open at the end of its range, so its exit is a valuation and not a fill. */
  open: z.boolean(),
});
export type DrawnTrade = z.infer<typeof drawnTrade>;

/** How many trades of each side were entered in some rows, and the prices that those rows reached. */
const mergedMark = rows.extend({ longs: z.int(), shorts: z.int(), high: z.number(), low: z.number() });
export type MergedMark = z.infer<typeof mergedMark>;

const chartWindow = z.object({
  /** A candle's length: "5m", "1d", "tick". */
  timeframe: z.string(),
  /** The rows asked for, and about as many candles again on each side. */
  candles: z.array(candle),
  /** One of these two is empty: trades come one by one where there is room to draw them, and otherwise merged. */
  trades: z.array(drawnTrade),
  mergedMarks: z.array(mergedMark),
});
export type ChartWindow = z.infer<typeof chartWindow>;

const inspection = rangeResults.extend({
  /** Names what the figures were reckoned from, so that a chart is never drawn from anything else. */
  version: z.string(),
  /** From the first range's start to the last one's end: all that the chart can show. */
  rows,
  /** The rows of the last few trades; null if there was no trade. */
  latestTrades: rows.nullable(),
});
export type Inspection = z.infer<typeof inspection>;

/** What the Backtest screen asks of the long-lived query process. The model's decisions must be cached first. */
export const inspectionOperations = {
  inspect: operation({
    summary: "Reckon each of a model's ranges from its cached decisions",
    kind: 'query',
    input: subject,
    output: inspection,
  }),

  chartWindow: operation({
    summary: 'Cut some rows of an inspected backtest into candles and marks',
    kind: 'query',
    input: subject.extend({ version: z.string(), view: rows, maxCandles: z.int().min(20).max(2000) }),
    output: chartWindow,
  }),
};
