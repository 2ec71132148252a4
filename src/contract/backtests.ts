import { z } from 'zod';
import { typedZone } from './entries/zones';
import { contributions } from './contributions';
import { rule } from './formulas';
import { valueFlags } from './importing';
import { basis } from './made-on';
import { text } from './messages';
import { metrics } from './metrics';
import { filePath, float32s, float64s, isoTime, itemName, operation, symbolColumn, trials } from './operation';
import { range } from './results';
import { givenSettings } from './settings';
import { stopLevels } from './stops';
import { ifJudged } from './verdict';

const zone = typedZone
  .optional()
  .describe("the zone of times that name none (default: UTC, and for positions the clock of the dataset's files)");

/** With no dataset named, it is the very bars that the model trained on. */
const modelOnDataset = z.object({ model: itemName, dataset: itemName.optional(), settings: givenSettings });

export const backtestOperations = {
  backtest: operation({
    summary: 'Work out what a model, a rule or a file of positions would have made on a dataset',
    kind: 'job',
    command: 'backtest <dataset>',
    input: z.object({
      dataset: itemName,
      model: itemName.optional().describe('the model to run'),
      positions: filePath
        .optional()
        .describe('a CSV of time,position, with symbol for a basket, as "signals" prints; - for standard input'),
      rule,
      from: z.string().optional().describe('the first time to include'),
      to: z.string().optional().describe('the first time to leave out'),
      zone,
      ...valueFlags.shape,
      trials,
      settings: givenSettings,
    }),
    output: basis.extend({
      range,
      metrics,
      buyAndHold: metrics,
      contributions: contributions.optional(),
      warnings: z.array(text),
      ...ifJudged,
    }),
  }),

  signals: operation({
    summary: "Print the position that a model wants at each bar's close, as CSV",
    kind: 'job',
    command: 'signals <model> <dataset>',
    input: modelOnDataset,
    output: z.object({
      time: float64s,
      symbol: symbolColumn,
      position: float32s,
      weight: float64s.optional(),
      stops: stopLevels.optional(),
      warnings: z.array(text),
    }),
  }),

  checkLookAhead: operation({
    summary: 'Alter later bars and cut them off, and show that no earlier decision of a model or a rule moves',
    kind: 'job',
    command: 'look-ahead [model] [dataset]',
    /** A rule has no model, so the one name on its command line is the dataset's. */
    input: z.object({ model: itemName.optional(), dataset: itemName.optional(), rule }),
    output: z.object({
      passed: z.boolean(),
      summary: text,
      /** A decision has moved if a position or a basket's weight has, or any bit of its probabilities or value. */
      cuts: z.array(z.object({ from: isoTime, earlier: z.number(), earlierMoved: z.number(), laterMoved: z.number() })),
      warnings: z.array(text),
    }),
  }),
};
