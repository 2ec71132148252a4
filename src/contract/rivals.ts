// The simple strategies that a study is shown beside.
import { z } from 'zod';
import { formula } from './formulas';
import { text, type Worded } from './messages';
import { metrics } from './metrics';
import { STOP_KEYS } from './stops';

export const MOST_AGAINST = 50;

/** The flag `--against`. */
export const against = z
  .array(formula)
  .max(MOST_AGAINST)
  .optional()
  .describe('a rule to show as a rival, as a formula; repeat it for more');

/** How the study's own record stands: `level` where the interval includes 0, and `unknown` where there is none. */
export const standing = z.enum(['ahead', 'level', 'behind', 'unknown']);
export type Standing = z.infer<typeof standing>;

export const rival = z.object({
  kind: z.enum(['buy-and-hold', 'trend', 'reversal', 'ridge', 'equal-weight', 'equal-risk', 'momentum', 'given']),
  /** What `backtest --rule` takes. Null for buy and hold, and for ridge. */
  formula: z.string().nullable(),
  /** Ridge's inputs, where the study has added to its own. */
  features: z.string().optional(),
  /** Over the joined test ranges. Null if it could not be run, and then a warning says why. `suspect` is set as in a backtest. */
  metrics: metrics.nullable(),
  /** The study's annual Sharpe ratio less the rival's, with its 95% interval. A side that never traded has a ratio of 0. */
  difference: z.object({ sharpe: z.number(), low: z.number(), high: z.number() }).nullable(),
  standing,
  warnings: z.array(text),
});
export type RivalResult = z.infer<typeof rival>;
export type Rival = Worded<RivalResult>;

/** The settings that size a rule as a basket's rival is sized. @param given those of its study */
export function basketRivalSettings(kind: Rival['kind'], given: Record<string, unknown>): Record<string, unknown> {
  const dropped = [
    'allocation',
    'volTarget',
    'maxLeverage',
    'maxWeight',
    ...STOP_KEYS,
    ...(kind === 'equal-risk' ? ['marketNeutral'] : []),
  ];
  return Object.fromEntries(Object.entries(given).filter(([key]) => !dropped.includes(key)));
}
