import { z } from 'zod';
import { checked } from './checked';
import { typedZone } from './entries/zones';
import { formula, rule } from './formulas';
import { text } from './messages';
import { valueFlags } from './importing';
import { destinationPath, filePath, force, itemName, operation } from './operation';
import { givenSettings } from './settings';
import { type BacktestRequest, backtestRequest, followUp, MOST_COMPARED, sourceOf } from './backtest-request';

const kinds = ['report', 'trades', 'equity', 'signals'] as const;
export type BacktestExport = (typeof kinds)[number];

/** A backtest's request, flat, as a command line gives it. */
const flags = z.object({
  model: itemName.optional().describe('the model to run'),
  positions: filePath.optional().describe('a CSV of time,position, as "signals" prints'),
  rule,
  study: itemName.optional().describe('the study whose walk-forward record is wanted'),
  dataset: itemName.optional().describe('the bars to trade (default: those that the model trained on)'),
  zone: typedZone
    .optional()
    .describe("the zone of times that name none (default: UTC, and for positions the clock of the dataset's files)"),
  ...valueFlags.shape,
  from: z.string().optional().describe('the first time to include'),
  to: z.string().optional().describe('the first time to leave out'),
  clock: typedZone.default('UTC').describe("the zone of the report's months and hours"),
  compare: z.array(itemName).max(MOST_COMPARED).default([]).describe('a model to lay over it; repeat it for more'),
  compareStudy: z.array(itemName).default([]).describe('a study of the same bars to lay over it'),
  compareRule: z.array(formula).default([]).describe('a formula to lay over it'),
  comparePositions: z.array(filePath).default([]).describe('a file of positions to lay over it'),
  settings: givenSettings,
});
type Flags = z.infer<typeof flags>;

export function requestOf(input: Flags): BacktestRequest {
  const { compare, compareStudy, compareRule, comparePositions, settings, from, to, ...source } = input;
  return checked(backtestRequest, {
    source: sourceOf(source, ['model', 'positions', 'rule', 'study']),
    settings,
    compared: [
      ...compare,
      ...compareStudy.map((study) => ({ kind: 'study', study })),
      ...compareRule.map((rule) => ({ kind: 'rule', rule })),
      ...comparePositions.map((file) => ({ kind: 'positions', file })),
    ],
    ...((from ?? to) !== undefined && { period: { from, to, zone: input.zone } }),
  });
}

const written = z.object({ file: z.string() });
const exported = written.extend({ warnings: z.array(text) });
const wanted = {
  what: z.enum(kinds),
  file: destinationPath,
  range: z.string().optional().describe('the range that a report is on, such as validation (default: the result)'),
};

export const backtestExportOperations = {
  exportBacktest: operation({
    summary: "Write a backtest's report as HTML, or its trades, equity or signals as CSV",
    kind: 'job',
    command: 'export <what> <file>',
    input: flags.extend({ ...wanted, force }),
    output: exported,
  }),

  exportShown: operation({
    summary: 'Export the backtest that the window shows, unless what it was made from has changed since',
    kind: 'job',
    input: followUp.extend(wanted),
    output: exported,
  }),

  saveChart: operation({
    summary: "Write the window's picture of a chart",
    kind: 'query',
    input: z.object({ file: destinationPath, png: z.string().startsWith('iVBORw0KGgo') }),
    output: written,
  }),
};
