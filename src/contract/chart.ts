import { z } from 'zod';
import { formula } from './formulas';
import { shownTrade } from './trades';

/** Rows `start` up to but not including `end`. */
export const rows = z.object({ start: z.int().min(0), end: z.int().min(1) });

/** Equity, or a formula, at a candle's last close, and the extremes of all its closes. */
const atCloses = z.object({ close: z.number(), low: z.number(), high: z.number() });

export const MOST_CHART_FORMULAS = 6;
/** A formula that is drawn over the prices, or else in a pane of its own. */
const chartFormula = z.object({ formula, onPrices: z.boolean() });
export type ChartFormula = z.infer<typeof chartFormula>;
export const chartFormulas = z.array(chartFormula).max(MOST_CHART_FORMULAS);

/** How the benchmark is drawn: at its full size, at the strategy's volatility, or not at all. */
export const benchmarkView = z.enum(['full', 'matched', 'hidden']);

/** One bar, or several of one range merged. */
const candle = rows.extend({
  /** Of its first bar. */
  time: z.number(),
  open: z.number(),
  high: z.number(),
  low: z.number(),
  close: z.number(),
  volume: z.number().nullable(),
  /** The fractions of its bars through which a long position was held, and a short one. */
  long: z.number(),
  short: z.number(),
  /** The mean over its bars of the position wanted, and of what the agent's network gave. */
  target: z.number(),
  outputs: z.object({ short: z.number(), flat: z.number(), long: z.number(), value: z.number() }).nullable(),
  /** The trailing stop at its last close; left out with no position, or no such stop. */
  trail: z.number().optional(),
  /** Of a member of a basket: the mean weight wanted. */
  weight: z.number().optional(),
  /** Of a portfolio, as means over its bars: the exposure held, and the long and short weights wanted in each lane. */
  portfolio: z
    .object({ gross: z.number(), net: z.number(), long: z.array(z.number()), short: z.array(z.number()) })
    .optional(),
  equity: atCloses,
  buyAndHold: atCloses,
  /** What the benchmark's profit has been multiplied by, where it is matched in risk. */
  benchmarkScale: z.number().optional(),
  /** Of each model laid over it. */
  compared: z.array(atCloses),
  /** The deepest at any of its closes, as a positive fraction. */
  drawdown: z.number(),
  /** Of each of the window's formulas; null where it is empty at every bar. */
  formulas: z.array(atCloses.nullable()),
});
export type Candle = z.infer<typeof candle>;

/** How many trades of each side were entered in some rows, and the prices that those rows reached. */
const mergedMark = rows.extend({ longs: z.int(), shorts: z.int(), high: z.number(), low: z.number() });

/** A class or a member of a basket, or all those that were too small for a lane of their own. */
const lane = z.object({ label: z.string() });
export type Lane = z.infer<typeof lane>;

export const chartWindow = z.object({
  /** A candle's length: "5m", "1d", "tick". */
  timeframe: z.string(),
  /** The rows asked for, and about as many candles again on each side. */
  candles: z.array(candle),
  /** Those of the formulas asked for that these bars allow, and the others. */
  formulas: chartFormulas,
  refusedFormulas: z.array(z.string()),
  /** Each trade is in one of these two: by itself where there is room to draw it, and otherwise merged. */
  trades: z.array(shownTrade),
  mergedMarks: z.array(mergedMark),
  /** Empty but for a portfolio, which has no marks. */
  lanes: z.array(lane),
});
export type ChartWindow = z.infer<typeof chartWindow>;
