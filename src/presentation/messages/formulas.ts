import type { FormulaMessages } from '../../contract/messages/formulas';
import { formatInterval } from '../../contract/time';
import { grouped } from '../format';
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

const HINTS: Partial<Record<string, string>> = {
  '=': 'To compare, write ==.',
  '^': 'For a power, write pow(x, y).',
  '**': 'For a power, write pow(x, y).',
  '%': 'Write 2% as 0.02, and a remainder as mod(x, y).',
};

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
  'formula-unexpected': ({ found }) => `${found} cannot stand here. ${HINTS[found] ?? ''}`.trim(),
  'formula-lacks-operator': () => 'An operator is missing, such as + or *.',
  'formula-chained': () => 'Comparisons cannot be chained. Write a < b and b < c.',
  'formula-stray-text': ({ usage }) => `Text in quotes is not a value. For a column, write ${usage}.`,
  'formula-unknown-name': ({ name, nearest }, frontEnd) =>
    `There is no column or feature "${name}".${orList(nearest, frontEnd)}`,
  'formula-unknown-function': ({ name, nearest }, frontEnd) =>
    `There is no function "${name}".${orList(nearest, frontEnd)}`,
  'formula-unknown-column': ({ name, nearest, columns }) =>
    `The dataset has no column "${name}".${didYouMean(nearest) || (columns.length > 0 ? ` It has ${columns.join(', ')}.` : '')}`,
  'formula-unknown-dataset': ({ name, nearest }) => `There is no dataset "${name}".${didYouMean(nearest)}`,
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
  'formula-join-in-join': () => 'of() cannot be inside another of().',

  'formula-never-ready': ({ formula }) =>
    `${formula} has no value at any bar. Its windows may be longer than the data, or it may divide by zero.`,
  'formula-uses-level': ({ formula }) =>
    `${formula} depends on the level of price, and these bars are adjusted. A formula's prices go on from the first bar with no jump at a split, a dividend or a roll. For the level that was quoted on the day, write printed(close).`,
  'rule-needs-dataset': () => 'A rule needs a dataset to trade.',
  'joined-dataset-missing': ({ name }) =>
    `A formula reads the dataset "${name}" through of(), and those bars are no longer in this workspace. Import them again.`,
  'joined-not-loaded': ({ name }) => `The dataset "${name}" cannot be read through of() here.`,
};
