import { z } from 'zod';
import { text } from './messages/text';
import { float64s, itemName, operation, symbolColumn } from './operation';

export const FORMULA_LIMITS = {
  characters: 2000,
  /** Brackets and signs inside one another. */
  nesting: 32,
  /** The bars of one window. */
  window: 100_000,
  /** For a function that reads its whole window at every bar. */
  slowWindow: 2000,
  /** The numbers that all of a formula's windows hold together. */
  memory: 2_000_000,
  /** Formulas in one request. */
  count: 200,
} as const;

/** The formulas' own limit on length gives a better message, so this one only bounds a request. */
export const formula = z.string().max(100 * FORMULA_LIMITS.characters);

/** The flag `--feature`. */
export const addedFeatures = z
  .array(formula)
  .max(FORMULA_LIMITS.count)
  .optional()
  .describe('a formula to add to the inputs, such as "rsi(close, 14)"; repeat it for more');

/** The flag `--rule`. */
export const rule = formula
  .optional()
  .describe('a formula for the position, cut to -1..1, such as "close > sma(close, 200)"');

/** Something that a formula may name. */
const term = z.object({
  name: z.string(),
  kind: z.enum(['function', 'bar', 'feature', 'column', 'dataset']),
  /** How it is written, such as `sma(x, n)` or `column("funding rate")`. */
  usage: z.string(),
  help: z.string(),
});
export type FormulaTerm = z.infer<typeof term>;

const mistake = z.object({
  /** It does not repeat the formula. */
  message: text,
  /** The characters to mark, counted from 0. */
  position: z.int(),
  length: z.int(),
  /** What may have been meant, to put in their place. */
  nearest: z.string().optional(),
});

export const formulaOperations = {
  formula: operation({
    summary: 'Print the values of formulas at each bar, as CSV',
    kind: 'job',
    command: 'formula <dataset> <formulas...>',
    input: z.object({ dataset: itemName, formulas: z.array(formula).min(1).max(FORMULA_LIMITS.count) }),
    output: z.object({
      time: float64s,
      symbol: symbolColumn,
      columns: z.array(z.object({ name: z.string(), values: float64s })),
      warnings: z.array(text),
    }),
  }),

  checkFormula: operation({
    summary: "Find a formula's mistake, or give a sample of its values for a small plot",
    kind: 'query',
    repeatable: true,
    input: z.object({
      dataset: itemName,
      formula,
      /** `input` reads it as an item of the setting `features`, where a bare `volume` is the built-in feature. */
      as: z.enum(['formula', 'input']).default('formula'),
      /** How many bars to sample, evenly from the first to the last. With 0 no bars are read. */
      points: z.int().min(0).max(2000).default(0),
    }),
    output: z.object({
      mistake: mistake.nullable(),
      /** NaN is an empty value. */
      time: float64s,
      values: float64s,
      /** The bars before its first value; null if it has none, or no bars were read. */
      warmUp: z.int().nullable(),
    }),
  }),

  listFormulaTerms: operation({
    summary: 'List the functions and names that a formula may use, each with a line of help',
    kind: 'query',
    repeatable: true,
    command: 'functions [dataset]',
    input: z.object({ dataset: itemName.optional() }),
    output: z.array(term),
  }),
};
