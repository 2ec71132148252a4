import { z } from 'zod';
import { exitReason } from './stops';
import { benchmarkView, chartFormulas, rows } from './chart';
import { allocationStep, contributions } from './contributions';
import { diagnosis } from './events';
import { basis } from './made-on';
import { text, type Worded } from './messages';
import { metrics } from './metrics';
import { operation } from './operation';
import { published } from './published';
import { ALLOCATIONS, range, type RangeName } from './results';
import { backtestRequest, followUp } from './backtest-request';
import { shownFill, shownTrade, tradeListing } from './trades';
import { criteria, type Judgement, judgement, marked } from './verdict';

/**
 * A model's split; its cuts of other bars; a study's record; all bars, those of a file, or the times that were asked for;
 * or the dates that no compared source saw, and what that leaves of the range that they were cut from.
 */
export type BacktestRangeName =
  | RangeName
  | 'earlier'
  | 'overlap'
  | 'later'
  | 'walk-forward'
  | 'all'
  | 'file'
  | 'period'
  | 'before-shared'
  | 'shared'
  | 'after-shared';

/** A stretch of bars with an account of its own. */
const labelledRange = range.extend({
  name: z.string(),
  label: z.string(),
  /** What its figures are worth: "in sample". */
  role: z.string(),
  /** True of one range at most: the result. */
  outOfSample: z.boolean(),
});

const inspection = basis.extend({
  /** Names what the figures were made from, so that a chart is never drawn from anything else. */
  version: z.string(),
  title: z.string(),
  /** Bars of a day or more are dated on this clock, whichever the user has chosen. */
  fixedZone: z.string().nullable(),
  criteria,
  /** In time order, with no gap. `compared` follows the sources laid over it. `latestTrades` holds its last few, if it has any. */
  ranges: z.array(
    labelledRange.extend({ metrics, buyAndHold: metrics, compared: z.array(metrics), latestTrades: rows.nullable() }),
  ),
  /** The index of the range that is out of sample, or else of the last. */
  resultIndex: z.int(),
  /** `inSampleOn` names the ranges on some of whose bars it trained or was chosen. */
  compared: z.array(z.object({ name: z.string(), inSampleOn: z.array(z.string()) })),
  warnings: z.array(text),
  diagnoses: z.array(diagnosis),
  published: published.optional(),
  /** The rows at which another model takes over: the later folds of a study. */
  handovers: z.array(z.int()),
  /** Its decisions come from a model, which can be asked why. */
  explainable: z.boolean(),
  /** From the first range's start to the last one's end: all that the chart can show. */
  rows,
  /** Shortest first. */
  timeframes: z.array(z.string()),
  /** Each input of its models, as a formula that can be drawn. */
  inputs: z.array(z.object({ name: z.string(), formula: z.string() })),
  /** Set for a whole portfolio, whose rows are the basket's. */
  portfolio: z.object({ classes: z.array(z.string()) }).optional(),
  /** Set for one member's part of it, whose rows are its own bars. `accounting` is still the portfolio's. */
  member: z.object({ index: z.int(), symbol: z.string(), class: z.string().optional() }).optional(),
});
export type Inspection = Worded<z.infer<typeof inspection>>;

const breakdown = z.object({
  /** Each as an account of its own. */
  long: metrics,
  short: metrics,
  /** Profit over capital in each month that has bars, and in the year. */
  years: z.array(z.object({ year: z.int(), months: z.array(z.number().nullable()), total: z.number() })),
  /** Bins of equal width, one of whose edges is zero. The outer two also count all trades beyond them. */
  histogram: z.array(z.object({ from: z.number(), to: z.number(), trades: z.int() })),
  /** Net profit in each hour of the day; null where a bar is longer than an hour. */
  hours: z.array(z.number()).nullable(),
});
export type Breakdown = z.infer<typeof breakdown>;

/** From a member's position to what the portfolio held of it. Each weight is a signed fraction of capital. */
const allocation = z.object({
  method: z.enum(ALLOCATIONS),
  /** Annual; null where the allocation does not read it, and 0 until it has been measured. */
  volatility: z.number().nullable(),
  /** The weight after the first step, and after each later one that changed it. */
  steps: z.array(z.object({ step: allocationStep, weight: z.number() })),
  weight: z.number(),
  /** Into this close. */
  held: z.number(),
  /**
   * The bar in which the order was due, the weight by then, and what was held after it. Null past the end of the range.
   * While a member's market is shut, the others may move its weight.
   */
  order: z.object({ time: z.number(), weight: z.number(), held: z.number().nullable() }).nullable(),
  /** The order was due at the last close of a member that ends, where its position is closed instead. */
  endsAtFill: z.boolean(),
  /** What closed its last trade, if it was still flat after that order. */
  stoppedBy: exitReason.nullable(),
  /** The portfolio has been ruined. */
  isOver: z.boolean(),
});
export type Allocation = z.infer<typeof allocation>;

/** What, besides the source's own choice, made a position what it was. */
// prettier-ignore
const cause = z.enum([
  'ruin', 'session-end', 'outside-hours', 'long-only', 'unsure', 'ensemble', 'range-start', 'range-end',
]);
export type Cause = z.infer<typeof cause>;

const explanation = z.object({
  /** The account's target from this bar's close, and the one before it. */
  position: z.number(),
  held: z.number(),
  causes: z.array(cause),
  /** What closed the last trade, if the position has been flat since, and the target that is refused meanwhile. */
  stopped: z.object({ by: exitReason, refused: z.number() }).nullable(),
  probabilities: z.object({ short: z.number(), flat: z.number(), long: z.number() }).nullable(),
  value: z.number().nullable(),
  /** Those that moved the decision most come first. A file of positions has none. */
  inputs: z.array(z.object({ name: z.string(), raw: z.number().nullable(), scaled: z.number(), effect: z.number() })),
  method: z.string(),
  allocation: allocation.optional(),
  time: z.number(),
  close: z.number(),
});
export type BarExplanation = z.infer<typeof explanation>;

const judging = {
  summary: 'Count what a backtest shows out of sample as trials, and judge it',
  input: followUp,
  /** The source's, and then each compared model's. Null where nothing is out of sample. */
  output: z.array(judgement.nullable()),
};

/** What the Backtest screen asks. The queries are answered by the long-lived process, from cached decisions. */
export const inspectionOperations = {
  isPrepared: operation({
    summary: 'Say whether every decision that a backtest needs is cached',
    kind: 'query',
    repeatable: true,
    input: backtestRequest,
    output: z.boolean(),
  }),

  prepare: operation({
    summary: 'Run the models of a backtest over its bars, and cache their decisions',
    kind: 'job',
    input: backtestRequest,
    output: z.object({}),
  }),

  inspect: operation({
    summary: "Give the figures of each of a backtest's ranges",
    kind: 'query',
    repeatable: true,
    input: backtestRequest,
    output: inspection,
  }),

  inspectMember: operation({
    summary: "Give the figures of one member's part of a portfolio that has been inspected",
    kind: 'query',
    repeatable: true,
    input: followUp.required({ member: true }),
    output: inspection,
  }),

  /** A trial that is logged twice counts once. */
  judgeBacktest: operation({ ...judging, kind: 'query', repeatable: true }),
  /** Goes before a verdict that may be stopped, since the figures have been seen whether or not it comes. */
  countBacktest: operation({
    summary: 'Count what a backtest shows out of sample as trials',
    kind: 'query',
    repeatable: true,
    input: followUp,
    output: z.object({}),
  }),
  /** For so many bars that the chart would be kept waiting. */
  judgeLongBacktest: operation({ ...judging, kind: 'job', expendable: true }),

  chartWindow: operation({
    summary: 'Cut some rows of a backtest into candles and marks, of the timeframe wanted if it fits',
    kind: 'query',
    repeatable: true,
    input: followUp.extend({
      view: rows,
      maxCandles: z.int().min(20).max(2000),
      timeframe: z.string().optional(),
      formulas: chartFormulas.default([]),
      benchmark: benchmarkView.default('full'),
      /** The class whose members a portfolio's lanes are to be. */
      class: z.string().optional(),
    }),
    // A `ChartWindow` as JSON. Its thousands of objects would be copied twice on the page's thread, in mid-drag.
    output: z.string(),
  }),

  locate: operation({
    summary: 'Find the rows of so many candles around a row, or around a date and time',
    kind: 'query',
    repeatable: true,
    input: followUp.extend({
      at: z.union([z.int().min(0), z.string()]),
      timeframe: z.string(),
      candles: z.int().min(1).max(2000),
    }),
    output: z.object({ row: z.int(), view: rows }),
  }),

  listTrades: operation({
    summary: "Give a page of a backtest's trades, filtered and sorted",
    kind: 'query',
    repeatable: true,
    input: followUp.extend({ listing: tradeListing, offset: z.int().min(0), count: z.int().min(0).max(1000) }),
    output: z.object({ total: z.int(), profit: z.number(), trades: z.array(shownTrade) }),
  }),

  findTrade: operation({
    summary: 'Say where a trade is in a list, or null if it is filtered out',
    kind: 'query',
    repeatable: true,
    input: followUp.extend({ listing: tradeListing, number: z.int() }),
    output: z.int().nullable(),
  }),

  listFills: operation({
    summary: 'Give every fill of one trade',
    kind: 'query',
    repeatable: true,
    input: followUp.extend({ number: z.int().min(1) }),
    output: z.array(shownFill),
  }),

  breakDown: operation({
    summary: 'Break one range of a backtest down by side, month, trade and hour',
    kind: 'query',
    repeatable: true,
    input: followUp.extend({ range: z.int().min(0) }),
    output: breakdown,
  }),

  listContributions: operation({
    summary: 'Say what each member and class added to one range of a portfolio, and how its weight moved',
    kind: 'query',
    repeatable: true,
    input: followUp.extend({ range: z.int().min(0) }),
    output: contributions.extend({ history: z.array(z.tuple([z.string(), z.array(z.number())])) }),
  }),

  listHoldings: operation({
    summary: "Give each member's position and weight at one close of a portfolio",
    kind: 'query',
    repeatable: true,
    input: followUp.extend({ bar: z.int().min(0) }),
    output: z.object({
      time: z.number(),
      /** `bar` is the member's latest, among its own. */
      holdings: z.array(
        z.object({
          symbol: z.string(),
          class: z.string().optional(),
          bar: z.int(),
          position: z.number(),
          weight: z.number(),
        }),
      ),
    }),
  }),

  explainBar: operation({
    summary: "Say why the position at a bar's close was chosen",
    kind: 'query',
    repeatable: true,
    input: followUp.extend({ bar: z.int().min(0) }),
    output: explanation,
  }),
};

/** A backtest's ranges, with the figures of each suspect result marked. @param verdicts as `judgeBacktest` gives them */
export const markedRanges = (
  { ranges }: Pick<Inspection, 'ranges'>,
  [own, ...others]: (Judgement | null)[],
): Inspection['ranges'] =>
  ranges.map((range) => ({
    ...range,
    metrics: marked(range.metrics, own),
    compared: range.compared.map((metrics, index) => marked(metrics, others[index])),
  }));
