import { z } from 'zod';

const figure = z.number().nullable();

export const metrics = z.object({
  netProfit: z.number(),
  totalReturn: z.number(),
  yearlyReturn: figure,
  grossProfit: z.number(),
  fees: z.number(),
  slippage: z.number(),
  /** Results stored before it was charged paid none. */
  spread: z.number().default(0),
  impact: z.number().default(0),
  carry: z.number(),
  funding: z.number().default(0),
  sharpe: figure,
  sortino: figure,
  calmar: figure,
  maxDrawdown: z.number(),
  /** Null in results stored before it was measured. */
  maxDrawdownMoney: figure.default(null),
  drawdownDays: z.number(),
  trades: z.number(),
  winRate: figure,
  profitFactor: figure,
  meanTrade: figure,
  exposure: z.number(),
  peakLeverage: figure,
  turnover: z.number(),
  breakEvenCost: figure,
  /** For each null figure, why it is undefined. */
  undefinedBecause: z.record(z.string(), z.string()),
  /** When equity reached zero and the account was closed out. */
  ruinedAt: z.string().nullable(),
  /** Set where the verdict is `suspect`: why. These figures then show what the account did, not what could be earned. */
  suspect: z.string().optional(),
});
export type Metrics = z.infer<typeof metrics>;
export type MetricName = Exclude<keyof Metrics, 'undefinedBecause' | 'ruinedAt' | 'suspect'>;
