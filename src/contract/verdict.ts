import { z } from 'zod';
import type { Metrics } from './metrics';
import { isoTime } from './operation';
import { range } from './results';
import { COMMON_SETTINGS } from './settings';

/** Of the returns of one period; kurtosis is 3 for a normal. Null where they do not vary. */
const moments = z.object({ sharpe: z.number(), skewness: z.number(), kurtosis: z.number() }).nullable();

const sight = { bars: z.number(), ahead: z.number(), correlation: z.number() };

export const falsePrice = z.enum(['interpolated', 'spikes', 'one-sided', 'smoothed', 'bouncing', 'carried-forward']);
export type FalsePrice = z.infer<typeof falsePrice>;

/** A formula that uses later prices, and about how many bars ahead it sees. */
const hindsight = z.object({
  formula: z.enum(['centred-mean', 'period-mean', 'period-close', 'whole-sample']),
  period: z.enum(['day', 'week', 'month', 'quarter', 'year']).optional(),
  bars: z.number(),
});
export type Hindsight = z.infer<typeof hindsight>;

const cause = z.discriminatedUnion('code', [
  /** `ahead` is in microseconds, and `bars` the same in bars. */
  z.object({ code: z.literal('leaking-column'), column: z.string(), ...sight }),
  /** The trades call the next move too well. */
  z.object({ code: z.literal('foresight'), ...sight }),
  /** A member of a basket repeats the others' moves so many rows later. */
  z.object({ code: z.literal('out-of-step'), ...sight }),
  /** The positions, or a column, have that formula's sign on this fraction of the bars. */
  hindsight.extend({ code: z.literal('hindsight'), column: z.string().optional(), agreement: z.number() }),
  /** No trade loses more than `limit`, where chance would have taken `expected` of them further. */
  z.object({ code: z.literal('missing-losses'), limit: z.number(), expected: z.number() }),
  z.object({ code: z.literal('false-prices'), kind: falsePrice, first: isoTime, count: z.number() }),
  /** `date` is the trading date of the first, or on shorter bars its date in UTC. */
  z.object({ code: z.literal('unsettled-jumps'), first: isoTime, date: z.string().optional(), count: z.number() }),
  z.object({ code: z.literal('foreseen-jumps') }),
]);
export type Cause = z.infer<typeof cause>;

/** A reason not to believe a record, and the profit that it accounts for. A decisive one makes it `suspect`. */
const doubt = z.object({
  cause,
  gain: z.number(),
  decisive: z.boolean(),
  /** In a basket: the members that it was found in, the worst first. */ symbols: z.array(z.string()).optional(),
});
export type Doubt = z.infer<typeof doubt>;

/** The `early-` ones are ways to read a file of positions that may make it act before it was known. */
export const caveat = z.enum([
  'last-fold',
  'other-interval',
  'refit-differs',
  'picked-members',
  'early-zone',
  'early-day-end',
  'early-dates',
]);
export type Caveat = z.infer<typeof caveat>;

/** What the record's own trades show of its prices and inputs. */
const audit = z.object({
  simulated: z.boolean(),
  /** What Holdout did not compute. */
  restsOn: z.object({ columns: z.array(z.string()), file: z.boolean() }),
  doubts: z.array(doubt),
  /** A delay that takes more of the profit than it would of a lasting edge, and leaves too little to tell from luck. */
  fragileAfter: z.number().optional(),
  /** Where columns tell a spread that was not paid: what it would have cost, and the slippage that was charged. */
  spread: z.object({ columns: z.array(z.string()), cost: z.number(), charged: z.number() }).optional(),
  /** What else keeps the result from standing for an edge. */
  caveats: z.array(caveat),
});
export type Audit = z.infer<typeof audit>;

/** What a record of positions shows by itself, whatever else has been tried. */
export const evidence = z.object({
  /** The bars judged. They are out of sample. */
  range,
  /** Days on which a position was held, or such bars where those are longer. */
  periods: z.number(),
  /** How many of those a year brings, from the first of them to the last. */
  periodsPerYear: z.number(),
  trades: z.number(),
  netProfit: z.number(),
  ruined: z.boolean(),
  costsAssumed: z.boolean(),
  moments,
  /** Of all that could have been judged, where the range was cut from more. */
  uncut: z.object({ periods: z.number(), moments }).optional(),
  /** A 95% block-bootstrap interval for the annual Sharpe ratio. */
  sharpeInterval: z.object({ low: z.number(), high: z.number() }).nullable(),
  /** The record's profit, and that of its copies in the permutation test. */
  shifted: z.object({ own: z.number(), copies: z.array(z.number()) }),
  /** Net profit if every fill came a bar later. */
  lateProfit: z.number(),
  /** Where bars are single trades: the least net profit with every fill up to `LATE_TICKS` later. */
  lateTicksProfit: z.number().optional(),
  /** Where prices seem to have jumped past stops: the net profit with each of them filled at its bar's close. */
  stopsAtCloseProfit: z.number().optional(),
  /** Net profit at multiples of the stated costs, 2 among them. */
  profitByCost: z.array(z.object({ multiple: z.number(), netProfit: z.number() })),
  /**
   * Where the bars say how many units traded: the usual fill's part of its bar's volume, and the capital at which an
   * `impact` of this size takes all the profit. That is null where there is no profit to take.
   */
  capacity: z
    .object({ participation: z.number(), impact: z.number(), capital: z.number().nullable(), currency: z.string() })
    .optional(),
  /** A study of format 1 was stored without it. */
  audit: audit.optional(),
});
export type Evidence = z.infer<typeof evidence>;

/** A bounce between bid and ask outlasts one trade, since one order often makes several. */
export const LATE_TICKS = [2, 3, 5, 10];

export const verdict = z.enum(['edge', 'no-edge', 'unproven', 'suspect']);

/** What the user brings to a verdict. */
export const criteria = z.object({ minSharpe: z.number(), trials: z.number() });
export type Criteria = z.infer<typeof criteria>;
export const DEFAULT_CRITERIA: Criteria = {
  minSharpe: COMMON_SETTINGS.minSharpe.default,
  trials: COMMON_SETTINGS.trials.default,
};

/** The best funds reach 2 or 3, over many markets. */
export const BELIEVABLE_SHARPE = 5;

/** A short record may reach any Sharpe ratio by luck, so the low end of its 95% interval must be high too. */
export const isBeyondBelief = (sharpe: number, low: number): boolean => sharpe > BELIEVABLE_SHARPE && low > 3;

/** The largest part of a bar's volume that a fill at the bar's price can be believed to take. */
export const MOST_PARTICIPATION = 0.1;

export const [FEWEST_DAYS, FEWEST_TRADES] = [20, 30];

// prettier-ignore
const testCode = z.enum([
  'costs', 'not-audited', 'prices', 'jumps', 'look-ahead', 'spread', 'plausible', ...caveat.options, 'enough-data',
  'deflated-sharpe', 'timing', 'timing-after-trials', 'late', 'fragile', 'late-ticks', 'stops-at-close', 'doubled-costs',
  'volume',
  'uncut',
]);

/** `value` is what was measured, and `threshold` what it is held to. */
const testResult = z.object({
  code: testCode,
  passed: z.boolean(),
  value: z.number().nullable().optional(),
  threshold: z.number().optional(),
  doubt: doubt.optional(),
});
export type TestResult = z.infer<typeof testResult>;

const conclusion = z.discriminatedUnion('code', [
  z.object({ code: z.literal('no-trade') }),
  z.object({ code: z.literal('doubted'), doubt }),
  z.object({ code: z.literal('implausible'), sharpe: z.number() }),
  z.object({ code: z.literal('passed') }),
  z.object({ code: z.literal('ruled-out'), low: z.number(), high: z.number() }),
  /** So many more years would confirm an edge, or else rule one out. */
  z.object({
    code: z.literal('failed'),
    dataNeeded: z.object({ years: z.number(), toConfirm: z.boolean() }).nullable(),
  }),
]);
export type Conclusion = z.infer<typeof conclusion>;

const verdictData = z.object({
  verdict,
  conclusion,
  /** `edge` needs every one. There are none where no trade was made. */
  tests: z.array(testResult),
  /** Distinct records shown out of sample on overlapping dates, this one included, and the trials declared. */
  trials: z.number(),
  minSharpe: z.number(),
  probabilisticSharpe: z.number().nullable(),
  deflatedSharpe: z.number().nullable(),
  evidence,
});
export type VerdictData = z.infer<typeof verdictData>;

/** A verdict, with its words. */
export const judgement = verdictData.extend({
  /** The verdict's name, or "Did not trade". */
  heading: z.string(),
  summary: z.string(),
  /** What to do next. */
  next: z.string(),
  tests: z.array(testResult.extend({ label: z.string(), needs: z.string(), figure: z.string() })),
  /** Set where a stored result once had another verdict: which, and why it has changed. */
  changed: z.string().optional(),
  /** The summary, each test, and what to do next. */
  reasons: z.array(z.string()),
});
export type Judgement = z.infer<typeof judgement>;

/** For a result that is judged only where some of it is out of sample. */
export const ifJudged = judgement.partial().shape;

/** A result's figures, marked if its verdict is that they cannot be believed. */
export const marked = (metrics: Metrics, judged?: Pick<Judgement, 'verdict' | 'summary' | 'next'> | null): Metrics =>
  judged?.verdict === 'suspect' ? { ...metrics, suspect: `${judged.summary} ${judged.next}` } : metrics;
