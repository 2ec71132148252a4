import { z } from 'zod';
import { range } from './results';

/** Of the returns of one period; kurtosis is 3 for a normal. Null where they do not vary. */
const moments = z.object({ sharpe: z.number(), skewness: z.number(), kurtosis: z.number() }).nullable();

/** What a record of positions shows by itself, whatever else has been tried. */
export const evidence = z.object({
  /** The bars judged. They are out of sample. */
  range,
  /** Days, or bars where those are longer. */
  periods: z.number(),
  periodsPerYear: z.number(),
  trades: z.number(),
  netProfit: z.number(),
  ruined: z.boolean(),
  costsAssumed: z.boolean(),
  moments,
  /** Of all that could have been judged, where the range was cut from more. */
  uncut: z.object({ periods: z.number(), moments }).optional(),
  /** A 95% block-bootstrap interval for the yearly Sharpe ratio. */
  sharpeInterval: z.object({ low: z.number(), high: z.number() }).nullable(),
  /** The profit of the same positions moved round in time, and unmoved on the same footing. Empty under two days. */
  shifted: z.object({ own: z.number(), copies: z.array(z.number()) }),
  /** Net profit if every fill came a bar later. */
  lateProfit: z.number(),
  /** Where bars are single trades: the least net profit with every fill up to `LATE_TICKS` later. */
  lateTicksProfit: z.number().optional(),
  /** Net profit at multiples of the stated costs, 2 among them. */
  profitByCost: z.array(z.object({ multiple: z.number(), netProfit: z.number() })),
});
export type Evidence = z.infer<typeof evidence>;

/** A bounce between bid and ask outlasts one trade, since one order often makes several. */
export const LATE_TICKS = [2, 3, 5, 10];

export const VERDICTS = { edge: 'Edge', 'no-edge': 'No edge', unproven: 'Unproven' } as const;

export const judgement = z.object({
  verdict: z.enum(['edge', 'no-edge', 'unproven']),
  /** The verdict in plain words. */
  summary: z.string(),
  /** `edge` needs every one. */
  tests: z.array(z.object({ label: z.string(), needs: z.string(), figure: z.string(), passed: z.boolean() })),
  /** The summary and each test, a sentence each. */
  reasons: z.array(z.string()),
  /** Distinct records shown out of sample on this instrument and overlapping dates, this one included. */
  trials: z.number(),
  probabilisticSharpe: z.number().nullable(),
  deflatedSharpe: z.number().nullable(),
  evidence,
});
export type Judgement = z.infer<typeof judgement>;

/** For a result that is judged only where some of it is out of sample. */
export const ifJudged = judgement.partial().shape;
