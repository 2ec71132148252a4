import type { FormulaMessages } from '../../contract/messages/formulas';
import { formatInterval } from '../../contract/time';
import { grouped } from '../format';
import { columnOption } from './import-options';
import type { Wording } from './wording';

/** Characters shown on each side of a mistake. */
const CONTEXT = 40;

function pointedAt(formula: string, position: number): string {
  const [start, end] = [Math.max(0, position - CONTEXT), position + CONTEXT];
  const [before, after] = [formula.slice(start, position), formula.slice(position, end)];
  return `${start > 0 ? '…' : ''}${before}▸${after}${end < formula.length ? '…' : ''}`;
}

const didYouMean = (nearest?: string): string => (nearest ? ` Did you mean ${nearest}?` : '');
const orList = (nearest: string | undefined, frontEnd: string): string =>
  didYouMean(nearest) || (frontEnd === 'cli' ? ' "holdout functions DATASET" lists them all.' : '');

const HINTS = new Map(
  Object.entries({
    '=': 'To compare, write ==.',
    '^': 'For a power, write pow(x, y).',
    '**': 'For a power, write pow(x, y).',
    and: 'Write and in small letters, between two conditions.',
    or: 'Write or in small letters, between two conditions.',
    not: 'Write not in small letters, before a condition.',
    if: 'Write condition ? a : b.',
    '%': 'Write 2% as 0.02, and a remainder as mod(x, y).',
  }),
);

export const FORMULAS: Wording<FormulaMessages> = {
  'bad-formula': ({ formula, position, mistake }) =>
    formula.trim()
      ? `${mistake} See character ${position + 1} of the formula: ${pointedAt(formula, position)}`
      : mistake,

  'formula-empty': () => 'The formula is empty. One example is rsi(close, 14).',
  'formula-too-long': ({ most }) => `A formula has at most ${grouped(most)} characters.`,
  'formula-too-deep': ({ most }) => `A formula nests at most ${most} levels deep.`,
  'formula-too-large': () => 'Its windows are too long together. Use shorter ones on longer bars, with on("1d", x).',
  'formula-unfinished': () => 'Something is missing at the end.',
  'formula-unclosed': ({ mark }) => `This ${mark} is never closed.`,
  'formula-unexpected': ({ found }) => `${found} cannot stand here. ${HINTS.get(found.toLowerCase()) ?? ''}`.trim(),
  'formula-lacks-operator': () => 'An operator is missing, such as + or *.',
  'formula-chained': () => 'Comparisons cannot be chained. Write a < b and b < c.',
  'formula-stray-text': ({ usage }) => `Text in quotes is not a value. For a column, write ${usage}.`,
  'formula-unknown-name': ({ name, nearest, columns }, frontEnd) =>
    `There is no column or feature "${name}".${!nearest && columns.length > 0 ? ` The extra columns are ${columns.slice(0, 12).join(', ')}.` : orList(nearest, frontEnd)}`,
  'formula-unknown-function': ({ name, nearest }, frontEnd) =>
    `There is no function "${name}".${orList(nearest, frontEnd)}`,
  'formula-unknown-column': ({ name, nearest, columns }) =>
    `The dataset has no column "${name}".${didYouMean(nearest) || (columns.length > 0 ? ` It has ${columns.join(', ')}.` : '')}`,
  'formula-unknown-dataset': ({ name, nearest }, frontEnd) =>
    `There is no dataset "${name}".${didYouMean(nearest) || (frontEnd === 'library' ? ' Pass it to loadBars() in join.' : '')}`,
  'formula-not-a-function': ({ name }) => `${name} is not a function. For its value n bars ago, write lag(${name}, n).`,
  'formula-arguments': ({ usage }) => `Write it as ${usage}.`,
  'formula-bad-window': ({ usage, parameter, least, most, isNegative }) =>
    `In ${usage}, ${parameter} must be a whole number from ${least} to ${grouped(most)}.${isNegative ? ' A formula cannot see later bars.' : ''}`,
  'formula-bad-number': ({ usage, parameter }) => `In ${usage}, ${parameter} must be a number above 0.`,
  'formula-bad-interval': () => 'Give the length of a bar in quotes, such as "15m", "4h", "1d", "1w" or "1mo".',
  'formula-interval-short': ({ interval }) => `on() needs bars of ${formatInterval(interval)} or longer here.`,
  'formula-needs-volume': ({ name }) => `${name} needs volume, and the dataset has none.`,
  'formula-needs-basket': ({ name }) =>
    `${name}(x) compares the instruments of a basket, and this dataset is one instrument. Over time, use ${name === 'rank' ? 'percentRank' : 'sma'}(x, n).`,
  'formula-across-inside': ({ name, outer }) =>
    `${name}() cannot be inside ${outer}(). Put it outside, as in ${name}(${outer}("${outer === 'on' ? '1w' : 'name'}", x)).`,
  'formula-of-basket': ({ name }) =>
    `"${name}" is a basket, and of() reads one instrument. Import the member that you want as a dataset of its own.`,
  'formula-join-in-join': () => 'of() cannot be inside another of().',

  'formula-never-ready': ({ formula }) =>
    `${formula} has no value at any bar. Its windows may be longer than the data, or it may divide by zero.`,
  'formula-uses-level': ({ formula }) =>
    `${formula} depends on the level of price or volume, and these bars are adjusted. Inside log(), both go on from the first bar with no jump at a split, a dividend or a roll. For the level that was quoted on the day, write log(printed(close)).`,
  'formula-inputs-unused': ({ formulas }) =>
    `These inputs were empty or constant on all the training bars, so the model ignores them: ${formulas.join('; ')}.`,
  'look-ahead-needs-one': () => 'Name a model, or else a dataset and --rule.',
  'symbol-needs-positions': () =>
    'Here a symbol only chooses among the rows or columns of a table of positions. It does not narrow a basket to one member.',
  'rule-needs-dataset': () => 'A rule needs a dataset to trade.',
  'joined-dataset-missing': ({ name }, frontEnd) =>
    `A formula reads the dataset "${name}" through of()${frontEnd === 'library' ? '. Pass those bars to loadBars() in join' : ', and those bars are no longer in this workspace. Import them again'}.`,
  'joined-ends-early': ({ name, until }) =>
    `"${name}" ends at ${until}, before these bars do. of() repeats its last value for about two weeks, and is then empty. Append its newer bars.`,
  'joined-late': ({ name }) =>
    `It is not known when the daily or longer bars close, so of() waits until a bar of "${name}" has surely closed, which may be a bar later. For daily bars, set the zone and the trading hours of both datasets to use the same day's.`,
  'joined-replaced': ({ name }) => `"${name}", which of() reads, has been replaced since the model was trained.`,
  'series-not-tradable': ({ name }) =>
    `"${name}" is a series of values, not of prices, so it cannot be traded. Use it in a formula on another dataset: of("${name}", close).`,
  'read-as-series': ({ columns }, frontEnd) =>
    `Read as a series of values, not of prices: ${columns.join(', ')}. Formulas can join it with of(). If these are prices, name them with ${columnOption(frontEnd, 'close=COLUMN')}.`,
  'joined-not-loaded': ({ name }) => `The dataset "${name}" cannot be read through of() here.`,
};
