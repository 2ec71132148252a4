import { z } from 'zod';
import { typedZone } from './entries/zones';
import { rule } from './formulas';
import { text } from './messages';
import { valueFlags } from './importing';
import { destinationPath, filePath, force, itemName, operation } from './operation';
import { givenSettings } from './settings';
import { type BacktestRequest, type FollowUp, MOST_COMPARED, sourceOf } from './backtest-request';

const kinds = ['report', 'trades', 'equity', 'signals'] as const;
export type BacktestExport = (typeof kinds)[number];

/** A backtest's request, flat, as a command line gives it. */
const flags = z.object({
  model: itemName.optional().describe('the model to run'),
  positions: filePath.optional().describe('a CSV of time,position, as "signals" prints'),
  rule,
  study: itemName.optional().describe('the study whose walk-forward record is wanted'),
  dataset: itemName.optional().describe('the bars to trade (default: those that the model trained on)'),
  zone: typedZone.optional().describe('the zone of times in the positions that name none (default: that of the bars)'),
  ...valueFlags.shape,
  from: z.string().optional().describe('the first time to include'),
  to: z.string().optional().describe('the first time to leave out'),
  clock: z.string().default('UTC').describe("the zone of the report's months and hours"),
  compare: z.array(itemName).max(MOST_COMPARED).default([]).describe('a model to lay over it; repeat it for more'),
  settings: givenSettings,
});
type Flags = z.infer<typeof flags>;

export function flagsOf({ source, settings, compared, period, zone }: FollowUp): Flags {
  const named = source.kind === 'positions' ? { ...source, positions: source.file } : source;
  return flags.parse({ ...named, ...period, settings, compare: compared, clock: zone });
}

export function requestOf({ compare, settings, from, to, ...source }: Flags): BacktestRequest {
  return {
    source: sourceOf(source, ['model', 'positions', 'rule', 'study']),
    settings,
    compared: compare,
    ...((from ?? to) !== undefined && { period: { from, to } }),
  };
}

const written = z.object({ file: z.string() });

export const backtestExportOperations = {
  exportBacktest: operation({
    summary: "Write a backtest's report as HTML, or its trades, equity or signals as CSV",
    kind: 'job',
    command: 'export <what> <file>',
    input: flags.extend({ what: z.enum(kinds), file: destinationPath, force }),
    output: written.extend({ warnings: z.array(text) }),
  }),

  saveChart: operation({
    summary: "Write the window's picture of a chart",
    kind: 'query',
    input: z.object({ file: destinationPath, png: z.string().startsWith('iVBORw0KGgo') }),
    output: written,
  }),
};
