import { z } from 'zod';
import { clockMove } from './clock-moves';
import { typedZone } from './entries/zones';
import { columnRole, importSource, readingOptions, valueFlags } from './importing';
import { instrument, instrumentPreset } from './instrument';
import { text } from './messages/text';
import { fitName } from './names';
import { side } from './results';
import { feed } from './sources';
import { destinationPath, filePath, force, isoTime, itemName, operation } from './operation';

const bar = z.object({
  time: isoTime,
  open: z.number(),
  high: z.number(),
  low: z.number(),
  close: z.number(),
  volume: z.number().nullable(),
});

export type Bar = z.infer<typeof bar>;

/** A jump in the written prices that nobody gained or lost by. */
export const adjustment = z.object({
  /** Of the first bar at the new level. */
  time: isoTime,
  kind: z.enum(['split', 'roll', 'dividend']),
  /** The new level over the old: 0.5 for a two-for-one split. */
  ratio: z.number().positive(),
  /** Import only proposes; an adjustment acts once the user has confirmed it. */
  confirmed: z.boolean(),
  /** The dataset's adjusted close does not allow for it. Beside an adjusted close, only such a one acts on prices. */
  missedByVendor: z.boolean().optional(),
});
export type Adjustment = z.infer<typeof adjustment>;

/** In microseconds, with both ends included. */
const span = z.object({ from: z.number(), to: z.number() });
export type Span = z.infer<typeof span>;

/** Another dataset that formulas read through of(), as it was when they were resolved. */
const join = z.object({
  /** What the formulas call it, and what it was called when it was last found. */
  alias: z.string(),
  name: z.string(),
  hash: z.string(),
  importedAt: isoTime.optional(),
  /** Equal keys mean equal values. */
  key: z.string(),
  instrument,
  adjustments: z.array(adjustment),
  /** It says what a series' times mark. */
  reading: readingOptions.optional(),
  columns: z.array(z.string()),
  /** The time of its last bar. */
  until: isoTime,
  /** A closing time is unknown, so its bars are seen only from the next trading date. */
  isLate: z.boolean(),
  /** It no longer holds the bars that a model was made on, or a continuation of them. */
  isReplaced: z.boolean().optional(),
  /** What is worked out on it. */
  formulas: z.array(z.string()),
});

const oneInstrument = z.object({
  name: itemName,
  /** Of the bars themselves; a model names its data by this. */
  hash: z.string().regex(/^[0-9a-f]{64}$/),
  bars: z.number(),
  first: bar,
  last: bar,
  /** A bar's length in microseconds; null for ticks. */
  interval: z.number().nullable(),
  /** The extra numeric columns. */
  columns: z.array(z.string()),
  /** Those of them that appear to know later prices. */
  leaks: z.array(z.string()).optional(),
  instrument,
  /** Set where the files' own names say that the prices are bids or asks. */
  side: side.optional(),
  /** The source gave a close adjusted for splits and dividends. */
  hasAdjustedClose: z.boolean(),
  /** Its lowest price, if that is zero or less. */
  lowest: z.number().optional(),
  adjustments: z.array(adjustment),
  /** Jumps that the user declared real moves, each by the time of the first bar at the new level. */
  realJumps: z.array(isoTime).optional(),
  /** What the instrument and adjustments were before each edit, oldest first, so that a result opens as it was made. */
  earlierTerms: z.array(z.object({ until: isoTime, instrument, adjustments: z.array(adjustment) })).optional(),
  simulated: z.boolean(),
  /** Set on a sample that came with the app, whatever it is called now. */
  sample: z.enum(['simulated', 'real', 'basket']).optional(),
  /** How its files were read, so that later ones are read alike. */
  reading: readingOptions.optional(),
  /** The files' times named no zone, nor did the user. */
  zoneAssumed: z.boolean().optional(),
  /** Each correction of the zone that its files were read in, oldest first. */
  moves: z.array(clockMove).optional(),
  /** Its files were not all read in one zone, so no one correction fits them. */
  hasMixedClocks: z.boolean().optional(),
  /** As the files named it, if they did. */
  symbol: z.string().optional(),
  /** Where bars were made of trades or shorter bars: the times of the first and last of those, for each import. */
  spans: z.array(span).optional(),
  /** Set if an append made this version: from its first new bar to the bar after its last, if there is one. */
  appended: span.optional(),
  /** Set if it was downloaded. In a basket each member has its own. */
  feed: feed.optional(),
  /** Set if an update from its source, or an append for a forward test, made this version: how many there have been in a row. */
  updates: z.number().optional(),
  /** Where it was resampled from another dataset: the key of all that it was made of. */
  resampledFrom: z.string().optional(),
  /** Set while it is in use by formulas that read other datasets. Results record it; the dataset's own record never does. */
  joins: z.array(join).optional(),
  /** Where the bars came from: file names, or a sample's credit. */
  source: text,
  /** The quality report. Format 1 stored sentences. */
  notes: z.array(text),
  createdAt: isoTime,
});

/** One instrument of a basket. Its name is its symbol, which no file is named by. */
export const basketMember = oneInstrument.extend({ name: z.string().min(1).max(64), class: z.string().optional() });
export type BasketMember = z.infer<typeof basketMember>;

/**
 * A basket stores no bars of its own: `bars`, `first` and `last` describe the index of its members, and `columns` are those
 * that all of them have. Its hash is of its members' bars, instruments and adjustments, so an edit makes a new version.
 */
export const dataset = oneInstrument.extend({
  members: z.array(basketMember).min(1).optional(),
  /** When its first version was stored. It outlasts a rename and an append, and tells apart two imports of one file. */
  importedAt: isoTime.optional(),
});
export type Dataset = z.infer<typeof dataset>;

export const symbolsOf = ({ members = [] }: Pick<Dataset, 'members'>): string[] => members.map(({ name }) => name);

/** What was trained on a dataset: models, unfinished runs and studies, by name. */
const dependants = z.object({ models: z.array(z.string()), runs: z.array(z.string()), studies: z.array(z.string()) });
export type Dependants = z.infer<typeof dependants>;

/** Those of the notes that are warnings. */
const warnings = z.array(text);

export const datasetInUse = dataset.extend(dependants.shape);

/** A stored item that would not open. It is listed apart, so that it hides no other. */
export const unreadable = z.object({ name: z.string(), reason: text });

export const SAMPLE_NAMES = { simulated: 'simulated-trend', real: 'sp500-daily', basket: 'simulated-basket' } as const;

/** Bars joined until they fit a small chart. Times are in microseconds and rise. */
const sketch = z.array(bar.omit({ volume: true }).extend({ time: z.number() }));
export type Sketch = z.infer<typeof sketch>;

const importPreview = z.object({
  /** Of the first file, as far as they were worked out. */
  columns: z.array(z.object({ name: z.string(), role: columnRole, cells: z.array(z.string()) })),
  /** That of the first file, if it is text. */
  encoding: z.string().optional(),
  /** Why the files cannot be read as they are; then there is no `read`. */
  problem: text.nullable(),
  read: z
    .object({
      rows: z.array(bar),
      sketch,
      interval: z.number().nullable(),
      dateShift: z.number().optional(),
      notes: z.array(text),
      warnings,
    })
    .nullable(),
  /** For a basket, as far as the first files and rows show it. The rest of the preview is then of the member `shown`. */
  basket: z
    .object({
      members: z.array(
        basketMember.pick({ name: true, class: true, instrument: true }).extend({ isListed: z.boolean() }),
      ),
      shown: z.string(),
      /** Its columns were picked from a wide file, so their roles cannot be changed. */
      isWide: z.boolean(),
      notes: z.array(text),
      warnings,
    })
    .optional(),
});
export type ImportPreview = z.infer<typeof importPreview>;

const joinPreview = z.object({
  /** Why the append would be refused. */
  problem: text.nullable(),
  /** The bars on each side of the join, as they would be stored. */
  join: z
    .object({
      rows: z.array(bar.extend({ isNew: z.boolean() })),
      dateShift: z.number().optional(),
      notes: z.array(text),
      warnings,
    })
    .nullable(),
});
export type JoinPreview = z.infer<typeof joinPreview>;

export const resampledName = (source: string, interval: string): string => fitName(source, `-${interval}`);

const flag = (help: string) => z.string().optional().describe(help);
const flags = (help: string) => z.array(z.string()).optional().describe(help);

export const datasetOperations = {
  importDataset: operation({
    summary: 'Read market files, archives or folders into a dataset',
    kind: 'job',
    command: 'import <files...>',
    input: z.object({
      name: itemName.describe('what to call the dataset'),
      ...importSource.shape,
      append: z.boolean().default(false).describe('add the bars that the dataset of this name lacks, as a new version'),
      sameInstrument: z
        .boolean()
        .default(false)
        .describe(
          'with --append or --force: it is the same instrument, though its symbol, price or volatility differs',
        ),
      simulated: z.boolean().default(false).describe('mark the prices as simulated, not those of a real market'),
      force,
    }),
    /** With what was trained on the dataset that --force replaced. */
    output: datasetInUse,
  }),

  previewImport: operation({
    summary: 'Show how the first rows of market files would be read',
    kind: 'query',
    repeatable: true,
    input: importSource.extend({ appendTo: itemName.optional(), shown: z.string().optional() }),
    output: importPreview,
  }),

  previewJoin: operation({
    summary: 'Show how files would join a dataset, and append nothing',
    kind: 'job',
    command: 'datasets preview-append <name> <files...>',
    input: importSource.omit({ instrument: true }).extend({
      name: itemName,
      sameInstrument: z.boolean().default(false).describe('it is the same instrument, though it looks like another'),
      shown: flag('the member of a basket to show'),
    }),
    output: joinPreview,
  }),

  addSamples: operation({
    summary: 'Add the sample datasets that the workspace lacks',
    kind: 'job',
    command: 'datasets samples',
    input: z.object({
      once: z.boolean().default(false).describe('do not bring back samples that were deleted'),
      basket: z.boolean().optional().describe('add the simulated basket instead'),
    }),
    output: z.array(dataset),
  }),

  makeBasket: operation({
    summary: 'Make a basket of datasets, or of the members of other baskets',
    kind: 'job',
    command: 'datasets basket <name> <datasets...>',
    input: z.object({
      name: itemName,
      datasets: z.array(itemName).min(1),
      instruments: importSource.shape.instruments,
      force,
    }),
    /** With what was trained on the dataset that --force replaced. */
    output: datasetInUse,
  }),

  /** Of a member's notes, only the warnings are listed. */
  listDatasets: operation({
    summary: 'List the datasets',
    kind: 'query',
    repeatable: true,
    command: 'datasets list',
    input: z.object({}),
    output: z.object({
      /** `hashes` are those of all its versions. */
      datasets: z.array(dataset.extend({ warnings, hashes: z.array(z.string()) })),
      unreadable: z.array(unreadable),
    }),
  }),

  showDataset: operation({
    summary: "Show a dataset's instrument, adjustments and quality report, and what was trained on it",
    kind: 'query',
    repeatable: true,
    command: 'datasets show <dataset>',
    input: z.object({ dataset: itemName, symbol: flag('show this member of a basket') }),
    output: datasetInUse.extend({
      /** The one that was asked for. The others are then given as a list gives them. */
      member: basketMember.extend({ warnings }).optional(),
      versions: z.number(),
      /** What an undo would go back to, and what was trained on the version that it would leave. */
      undo: dataset
        .pick({ bars: true, first: true, last: true })
        .extend({ ...dependants.shape, dateShift: z.number().optional() })
        .nullable(),
    }),
  }),

  sketchDataset: operation({
    summary: 'Draw a dataset in a few hundred bars, as training sees it and as it was written',
    kind: 'query',
    repeatable: true,
    input: z.object({ dataset: itemName, symbol: z.string().optional() }),
    output: z.object({ adjusted: sketch, written: sketch.nullable() }),
  }),

  editDataset: operation({
    summary: "Change a dataset's instrument, or its splits and rolls",
    kind: 'query',
    command: 'datasets edit <dataset>',
    input: z.object({
      dataset: itemName,
      instrument: instrumentPreset.optional().describe(`start from a preset: ${instrumentPreset.options.join(', ')}`),
      zone: flag('the clock of the trading hours and the end of the day; it moves no bar'),
      currency: flag('the currency of its prices, in which money is counted'),
      multiplier: z.number().optional().describe('money for one point of one unit'),
      lot: z.number().optional().describe('trade only whole multiples of this many units; 0 lifts the rule'),
      rollsPerYear: z
        .number()
        .optional()
        .describe('for a continuous future: the round trips a year that a position pays'),
      dayEnd: flag('when the trading day ends, as 17:00'),
      daysPerYear: z.number().optional().describe('trading days in a year'),
      hours: flag(
        'trade only within 9:30-16:00, or within sessions such as 9:00-11:30,12:30-15:30; "none" lifts the rule',
      ),
      flatByClose: z
        .enum(['yes', 'no'])
        .optional()
        .describe('close any position at the end of each day of trading: yes or no'),
      cost: flags('NAME=VALUE: perUnit, rate, slippage, spread, impact, carryLong or carryShort; no value unsets it'),
      side: side.optional().describe('which prices the bars are: bid, mid or ask'),
      quotes: z
        .enum(['yes', 'no'])
        .optional()
        .describe('charge the spread in its bid, ask or spread columns: yes or no'),
      volume: z
        .enum(['units', 'ticks'])
        .optional()
        .describe('what the volume counts: units, or ticks (or anything else)'),
      funding: filePath
        .optional()
        .describe('funding rates of a perpetual future: a time (UTC unless it says) and a rate a row'),
      ...valueFlags.shape,
      symbol: flag('the one member of a basket to change; or the symbol to take from a file of funding rates'),
      instruments: importSource.shape.instruments,
      class: flag("a member's class, such as Equity"),
      remove: flags('take this member out of a basket'),
      fundingColumn: flag('take the funding rates from this extra column'),
      dropFunding: z.boolean().default(false).describe('charge no funding'),
      confirmCosts: z.boolean().default(false).describe("take the preset's costs as your own, no longer assumed"),
      simulated: z.enum(['yes', 'no']).optional().describe('whether the prices are simulated: yes or no'),
      confirm: flags('confirm the proposed split, roll or dividend of this date, or "all"'),
      drop: flags('take the jump of this date, or "all" splits and rolls, as real moves'),
      split: flags('DATE=NEW:OLD: a split whose first new price is on this date, such as 2020-08-31=4:1'),
      roll: flags('DATE or DATE=RATIO: a roll whose first new price is then; the ratio defaults to the jump there'),
      dividend: flags('DATE=AMOUNT: a dividend for one share, on its ex-date; or the extra column that holds them'),
      force: force.describe('add a split or a roll though the prices contradict it'),
    }),
    /** With the rolls that were added though the prices do not show them. */
    output: datasetInUse.extend({ doubts: z.array(text).optional() }),
  }),

  rezoneDataset: operation({
    summary: "Correct the time zone that a dataset's files were read in, which moves its bars",
    kind: 'job',
    command: 'datasets rezone <dataset> <zone>',
    input: z.object({ dataset: itemName, zone: typedZone, symbol: flag('the one member of a basket to move') }),
    /** With what was trained on the bars as they were. */
    output: datasetInUse,
  }),

  resampleDataset: operation({
    summary: 'Make a dataset of longer bars, such as 4h or 1d, from another',
    kind: 'job',
    command: 'datasets resample <dataset> <interval>',
    input: z.object({
      dataset: itemName,
      interval: z.string(),
      name: itemName.optional().describe('what to call it (default: DATASET-INTERVAL)'),
      column: flags('sum=NAME or last=NAME: add up an extra column in each bar, or keep its last value'),
      force,
    }),
    /** With what was trained on the dataset that --force replaced. */
    output: datasetInUse,
  }),

  undoDataset: operation({
    summary: "Take back a dataset's last append, replacement or correction of its zone, or a basket's last edit",
    kind: 'query',
    command: 'datasets undo <dataset>',
    input: z.object({ dataset: itemName }),
    /** With what was trained on the undone version. */
    output: datasetInUse,
  }),

  renameDataset: operation({
    summary: 'Rename a dataset',
    kind: 'query',
    command: 'datasets rename <dataset> <name>',
    input: z.object({ dataset: itemName, name: itemName }),
    output: dataset,
  }),

  exportDataset: operation({
    summary: 'Write a dataset as .csv, .csv.gz or .parquet',
    kind: 'job',
    command: 'datasets export <dataset> <file>',
    input: z.object({
      dataset: itemName,
      file: destinationPath,
      adjusted: z.boolean().default(false).describe('write the adjusted prices that training sees'),
      instruments: destinationPath.optional().describe("also write a basket's table of instruments, as CSV"),
      force,
    }),
    output: z.object({ file: z.string(), bars: z.number(), warnings: z.array(text) }),
  }),

  deleteDataset: operation({
    summary: 'Delete a dataset with its earlier versions',
    kind: 'query',
    command: 'datasets delete <dataset>',
    input: z.object({ dataset: itemName, force: force.describe('delete it though models, runs or studies use it') }),
    output: dependants.extend({ deleted: z.string() }),
  }),
};
