import { z } from 'zod';
import { typedZone } from './entries/zones';
import { UserError } from './errors';
import { formula } from './formulas';
import { type ValueFlags, valueFlags } from './importing';
import { filePath, itemName } from './operation';
import { givenSettings } from './settings';

/** `zone` is for times in the file that name none; without it they are on the clock of the dataset's files. */
const fileSource = z.object({
  kind: z.literal('positions'),
  file: filePath,
  zone: typedZone.optional(),
  ...valueFlags.shape,
});
/** A formula as the position. */
const ruleSource = z.object({ kind: z.literal('rule'), rule: formula });
/** Its walk-forward record. */
const studySource = z.object({ kind: z.literal('study'), study: itemName });

/** Where the positions of a backtest come from. */
const sourceRequest = z.discriminatedUnion('kind', [
  /** With no dataset named, it is the very bars that the model trained on. */
  z.object({ kind: z.literal('model'), model: itemName, dataset: itemName.optional() }),
  fileSource.extend({ dataset: itemName }),
  ruleSource.extend({ dataset: itemName }),
  studySource,
]);
export type SourceRequest = z.infer<typeof sourceRequest>;

type SourceFlags = Partial<Record<SourceRequest['kind'] | 'dataset' | 'zone', string>> & ValueFlags;

/** The source that a command line names. @param kinds those that the command takes */
export function sourceOf(flags: SourceFlags, kinds: SourceRequest['kind'][]): SourceRequest {
  const { model, positions, rule, study, dataset, zone } = flags;
  if (kinds.filter((kind) => flags[kind] !== undefined).length !== 1) throw new UserError('not-one-source', { kinds });
  if (flags.symbol !== undefined && !positions) throw new UserError('symbol-needs-positions');
  if (model) return { kind: 'model', model, dataset };
  if (study && !dataset) return { kind: 'study', study };
  if (positions && dataset) return { kind: 'positions', file: positions, dataset, zone, ...valueFlags.parse(flags) };
  if (rule !== undefined && dataset) return { kind: 'rule', rule, dataset };
  if (rule !== undefined) throw new UserError('rule-needs-dataset');
  throw new UserError(study ? 'study-takes-no-dataset' : 'positions-need-dataset');
}

export const MOST_COMPARED = 4;

/** A model by its name, or another kind of source. It trades the bars of the one that it is laid over. */
const comparedSource = z.union([itemName, fileSource, ruleSource, studySource]);
export type ComparedSource = z.infer<typeof comparedSource>;

/** `to` is the first time left out. `zone` is that of times which name none. */
const period = z.object({ from: z.string().optional(), to: z.string().optional(), zone: z.string().optional() });
export type Period = z.infer<typeof period>;

/** A source, the settings that differ from its own, and the sources laid over it. */
export const backtestRequest = z.object({
  source: sourceRequest,
  settings: givenSettings,
  compared: z.array(comparedSource).max(MOST_COMPARED).default([]),
  /** Narrows the source's own ranges. */
  period: period.optional(),
  /** The symbol of a basket's member, whose part of the portfolio is wanted in place of the whole. */
  member: z.string().max(64).optional(),
});
export type BacktestRequest = z.infer<typeof backtestRequest>;

/** A question about a backtest that `inspect` has answered for. `zone` is the clock that it is read on. */
export const followUp = backtestRequest.extend({ version: z.string(), zone: z.string().default('UTC') });
export type FollowUp = z.infer<typeof followUp>;
