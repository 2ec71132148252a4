import { z } from 'zod';
import { addedFeatures } from './formulas';
import { text, type Worded } from './messages';
import { itemName, operation } from './operation';
import { accounting, range } from './results';
import { givenSettings } from './settings';
import { falsePrice } from './verdict';

/** Why a finding is no edge: a fault in the prices or a column, a result beyond belief, or that a fill a bar late loses it. */
const findingDoubt = z.discriminatedUnion('code', [
  z.object({ code: z.literal('look-ahead'), column: z.string() }),
  z.object({ code: z.literal('false-prices'), kind: falsePrice }),
  z.object({ code: z.literal('implausible'), sharpe: z.number() }),
  z.object({ code: z.literal('fragile') }),
]);
export type FindingDoubt = z.infer<typeof findingDoubt>;

/** An input that foretells the return over a horizon. */
const finding = z.object({
  input: z.string(),
  /** In bars. */
  horizon: z.number(),
  /** Every horizon at which this input passes, with this sign. */
  horizons: z.array(z.number()),
  /** Above 0 where a high value is followed by a rise. */
  t: z.number(),
  /** The whole cost of one fill, as a fraction of its value, at which `rule` made nothing on the scanned bars. */
  breakEvenCost: z.number(),
  /** Its standard error. */
  breakEvenError: z.number(),
  /** What this account would have paid for one of its fills: the fee, slippage, impact and half of the spread. */
  cost: z.number(),
  /** `t` in the earlier and in the later half of the scanned bars. */
  halves: z.tuple([z.number(), z.number()]),
  /** It shows in each half alone. */
  stable: z.boolean(),
  /** Where the input mostly measures recent moves: whether they carry on or turn back. */
  pattern: z.enum(['trend', 'reversal']).nullable(),
  /** A formula for the position that trades it. */
  rule: z.string(),
  /** The input, as `--feature` takes it. */
  formula: z.string(),
  doubt: findingDoubt.nullable(),
});
export type Finding = z.infer<typeof finding>;

export const scanResult = z.object({
  dataset: z.object({ name: z.string(), interval: z.number().nullable(), simulated: z.boolean() }),
  /** The bars scanned. No later one was read. */
  range,
  horizons: z.array(z.number()),
  /** A `t` for each horizon; null where the input cancels out over it. Inputs that never vary are left out. */
  inputs: z.array(z.object({ input: z.string(), t: z.array(z.number().nullable()) })),
  tests: z.number(),
  /** The size of `t` that a finding needs, after that many tests. */
  threshold: z.number(),
  /** The annual Sharpe ratio, before costs, of an edge that these bars would show about half of the time. */
  smallestSharpe: z.number(),
  /** The strongest first. An input is here at its strongest horizon, and a few at a longer one that trades far more cheaply. */
  findings: z.array(finding),
  /** What this account pays for a usual fill, as a fraction of its value. */
  cost: z.number(),
  accounting,
  warnings: z.array(text),
});
export type ScanResult = z.infer<typeof scanResult>;
export type Scan = Worded<ScanResult>;

export const pays = ({ breakEvenCost, cost, doubt }: Finding): boolean => !doubt && breakEvenCost > Math.max(0, cost);

/** The strongest finding that is sound, shows in both halves and pays with free fills, as far as any does. */
export function clearestFinding(findings: Finding[]): Finding | undefined {
  const rank = ({ doubt, stable, breakEvenCost }: Finding): number =>
    4 * Number(!doubt) + 2 * Number(stable) + Number(breakEvenCost > 0);
  return findings.toSorted((a, b) => rank(b) - rank(a)).at(0);
}

/** By how many standard errors it covers its costs. */
export const marginOf = ({ breakEvenCost, breakEvenError, cost }: Finding): number =>
  (breakEvenCost - cost) / breakEvenError;

/** Of those that cover their costs, the one that does so most surely. */
export const bestPaying = (findings: Finding[]): Finding | undefined =>
  findings
    .filter(pays)
    .sort((a, b) => Number(b.stable) - Number(a.stable) || marginOf(b) - marginOf(a))
    .at(0);

const recipe = { dataset: z.string(), preset: z.string(), settings: givenSettings };

/** Something to do after a study that did not pass, with all that its command or form needs. */
const nextStep = z.discriminatedUnion('code', [
  z.object({
    code: z.literal('scan'),
    dataset: z.string(),
    settings: givenSettings,
    feature: z.array(z.string()),
    /** Without it, bars that are appended would move the scan into the study's test ranges. */
    to: z.string(),
  }),
  z.object({
    code: z.literal('backtest-rule'),
    dataset: z.string(),
    settings: givenSettings,
    rule: z.string(),
    /** Where the scan ends. */
    from: z.string(),
    pays: z.boolean(),
  }),
  z.object({ code: z.literal('study-input'), ...recipe, input: z.string(), feature: z.array(z.string()) }),
  z.object({
    code: z.literal('longer-bars'),
    ...recipe,
    interval: z.string(),
    /** The dataset of those bars. If it does not exist, the name is free. */
    longer: z.object({ name: z.string(), exists: z.boolean() }),
  }),
  z.object({ code: z.literal('power'), ...recipe }),
]);
export type NextStep = z.infer<typeof nextStep>;

/** The scan is of the bars before the study's first test range; null where they are too few, or never move. */
export const nextSteps = z.object({ scan: scanResult.nullable(), steps: z.array(nextStep) });
export type NextSteps = Worded<z.infer<typeof nextSteps>>;

export const scanOperations = {
  scan: operation({
    summary: 'Test which inputs foretell returns, on training bars only, and at what cost each would pay',
    kind: 'job',
    command: 'scan <dataset>',
    input: z.object({
      dataset: itemName,
      feature: addedFeatures,
      to: z.string().optional().describe('the first time to leave out, if it is before the usual end'),
      settings: givenSettings,
    }),
    output: scanResult,
  }),
};
