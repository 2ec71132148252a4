import { z } from 'zod';
import { unreadable } from './datasets';
import { formula } from './formulas';
import { forwardEvent } from './forward-events';
import { text, type Worded } from './messages';
import { destinationPath, filePath, float64s, isoTime, itemName, operation, symbolColumn } from './operation';
import { accounting } from './results';
import { givenSettings } from './settings';

/** Where a forward test's new bars come from. All of them reach it through its dataset. */
export const forwardFeed = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('download') }),
  z.object({ kind: z.literal('folder'), folder: z.string() }),
  z.object({ kind: z.literal('appends') }),
]);
export type ForwardFeed = z.infer<typeof forwardFeed>;

/** A rule's name is its formula. */
export const forwardSource = z.object({ kind: z.enum(['model', 'study', 'rule']), name: z.string() });

/** Prices and units are as the exchange quotes them today. */
const forwardHolding = z.object({
  symbol: z.string().optional(),
  position: z.number(),
  weight: z.number().optional(),
  /** Held at the close, before the order that waits for the next bar. */
  units: z.number(),
  stop: z.number().optional(),
  target: z.number().optional(),
});
export type ForwardHolding = z.infer<typeof forwardHolding>;

const money = z.object({ low: z.number(), middle: z.number(), high: z.number() });

const forwardTest = z.object({
  name: z.string(),
  source: forwardSource,
  dataset: z.object({ name: z.string(), simulated: z.boolean(), interval: z.number() }),
  /** For daily and longer bars. With it, `barTime` and the other times of bars are shown as trading dates. */
  dateShift: z.number().optional(),
  feed: forwardFeed,
  startedAt: isoTime,
  stoppedAt: isoTime.nullable(),
  refitEvery: z.number().nullable(),
  refits: z.number(),
  hasWebhook: z.boolean(),
  /** Another user or machine began it, so the app follows it only once it has been resumed here. */
  isForeign: z.boolean(),
  currency: z.string(),
  capital: z.number(),
  /** The gravest thing that holds. */
  state: z.enum(['stopped', 'ruined', 'held-up', 'stale', 'waiting', 'following']),
  /** When the newest bar that it has seen opened, and the seconds since that closed. */
  barTime: isoTime,
  age: z.number(),
  /** Null until its first new bar. Of a basket, `position` is the sum of its members' weights. */
  now: z
    .object({
      position: z.number(),
      holdings: z.array(forwardHolding),
      /** The bar at which it took this side, and the one at which it last changed at all. */
      since: isoTime,
      changed: isoTime,
      decidedAt: isoTime,
      late: z.boolean(),
    })
    .nullable(),
  bars: z.number(),
  lateBars: z.number(),
  trades: z.number(),
  netProfit: z.number(),
  /** The parts of it that decisions made on time, and late, earned. */
  onTimeProfit: z.number(),
  lateProfit: z.number(),
  /** A fraction of peak equity. */
  maxDrawdown: z.number(),
  /** Where the net profit should lie by now; null where its source has no record out of sample. */
  expected: money.nullable(),
  standing: z.enum(['inside', 'below', 'above']).nullable(),
  /** One sentence on how its profit stands against that range. */
  summary: text,
  /** What needs the user now, and what a reader must know. */
  alerts: z.array(text),
  warnings: z.array(text),
});
export type ForwardTest = Worded<z.infer<typeof forwardTest>>;

const named = z.object({ name: itemName });
const numbers = z.array(z.number());

/** Checked by the engine, whose refusal does not repeat it. */
const webhook = z.string().max(4000).optional();
const refitEvery = z.string().max(20).optional();

export const forwardOperations = {
  startForward: operation({
    summary: 'Begin a forward test of a model, a study or a rule, on the bars that come after those there are now',
    kind: 'job',
    long: true,
    command: 'forward start [model]',
    input: z.object({
      model: itemName.optional(),
      study: itemName.optional().describe('a study, whose recipe is first refitted on all bars to date'),
      rule: formula.optional().describe('a formula as the position'),
      dataset: itemName.optional().describe("the dataset that gets the new bars (default: the model's own)"),
      name: itemName.describe('what to call the test'),
      folder: filePath.optional().describe('a folder whose new and changed files are added to the dataset'),
      refitEvery: refitEvery.describe('train again on all bars this often, such as 30d'),
      webhook: webhook.describe('an address to POST each event to'),
      settings: givenSettings,
    }),
    output: forwardTest,
  }),

  stepForward: operation({
    summary: 'Fetch and decide the bars that are new, print any events as JSON lines, and exit',
    kind: 'job',
    command: 'forward step <name>',
    input: named,
    output: forwardTest.extend({ decided: z.number(), events: z.array(forwardEvent) }),
  }),

  runForward: operation({
    summary: 'Follow a forward test until it is stopped or interrupted, and print each event as a JSON line',
    kind: 'job',
    command: 'forward run <name>',
    input: named,
    output: z.object({ decided: z.number() }),
  }),

  forwardJournal: operation({
    summary: 'Print every decision of a forward test as CSV',
    kind: 'query',
    repeatable: true,
    command: 'forward journal <name>',
    input: named,
    output: z.object({
      time: float64s,
      symbol: symbolColumn,
      columns: z.array(z.object({ name: z.string(), values: z.array(z.union([z.number(), z.string()])) })),
    }),
  }),

  exportForwardJournal: operation({
    summary: "Write a forward test's journal to a CSV file",
    kind: 'query',
    input: named.extend({ file: destinationPath }),
    output: z.object({ file: z.string() }),
  }),

  showForward: operation({
    summary: 'Show where a forward test stands',
    kind: 'query',
    repeatable: true,
    command: 'forward show <name>',
    input: named,
    output: forwardTest.extend({ accounting, /** The latest, newest first. */ events: z.array(forwardEvent) }),
  }),

  listForward: operation({
    summary: 'List the forward tests, newest first',
    kind: 'query',
    repeatable: true,
    command: 'forward list',
    input: z.object({}),
    output: z.object({ tests: z.array(forwardTest), unreadable: z.array(unreadable) }),
  }),

  forwardCharts: operation({
    summary: "Give a forward test's latest bars, and its profit beside the expected range",
    kind: 'query',
    repeatable: true,
    input: named.extend({ symbol: z.string().max(64).optional() }),
    output: z.object({
      /** Bars from before the start have no position. */
      candles: z.array(
        z.object({
          ...{ time: z.number(), open: z.number(), high: z.number(), low: z.number(), close: z.number() },
          position: z.number().nullable(),
          late: z.boolean(),
        }),
      ),
      /** By the count of bars since the start. The range reaches some way past the last bar. */
      profit: z.object({ bars: numbers, time: numbers, net: numbers, onTime: numbers }),
      range: z.object({ bars: numbers, low: numbers, middle: numbers, high: numbers }).nullable(),
    }),
  }),

  editForward: operation({
    summary: "Change a forward test's webhook, or how often it refits",
    kind: 'query',
    command: 'forward edit <name>',
    input: named.extend({
      refitEvery: refitEvery.describe('such as 30d, or "never"'),
      webhook: webhook.describe('an address to POST each event to, or "none"'),
    }),
    output: forwardTest,
  }),

  stopForward: operation({
    summary: 'Stop a forward test. Its journal is kept',
    kind: 'query',
    command: 'forward stop <name>',
    input: named,
    output: forwardTest,
  }),

  resumeForward: operation({
    summary: 'Take up a stopped forward test again. The bars that it missed count as late',
    kind: 'query',
    command: 'forward resume <name>',
    input: named,
    output: forwardTest,
  }),

  deleteForward: operation({
    summary: 'Delete a stopped forward test and its journal',
    kind: 'query',
    command: 'forward delete <name>',
    input: named,
    output: z.object({ deleted: z.string() }),
  }),
};
