import type { MarketMessages } from '../../contract/messages/market';
import { grouped } from '../format';
import type { Wording } from './wording';

const extraColumns = (columns: string[]): string =>
  columns.length > 0 ? `Its extra columns are: ${columns.join(', ')}.` : 'It has no extra columns.';

export const MARKET: Wording<MarketMessages> = {
  'not-a-time': ({ text }) => `"${text}" is not a time. Write it as 2024-07-01 or 2024-07-01T13:30:00Z.`,
  'no-bar-between': ({ first, last }) =>
    `There is no bar between the times given: the dataset runs from ${first} to ${last}.`,
  'split-out-of-order': ({ first, second }) => `The split's dates are out of order: ${second} is before ${first}.`,
  'split-too-long': ({ asked, bars }) => `The split asks for ${asked} bars, and the dataset has ${bars}.`,
  'feature-not-in-dataset': ({ feature, columns, nearest }) =>
    `The setting features names "${feature}", which this dataset cannot give. ${nearest ? `Did you mean ${nearest}? ` : ''}${extraColumns(columns)}`,
  'model-lacks-column': ({ column, columns }) =>
    `The model needs the column "${column}", which this dataset lacks. ${extraColumns(columns)}`,
  'unknown-feature': ({ feature }) =>
    `The model needs the feature "${feature}", which this Holdout does not know. Update Holdout.`,
  'feature-table-too-large': ({ features, limit }) =>
    `With ${features} features an agent takes at most ${grouped(limit)} bars. Use longer bars or fewer features.`,
  'slice-size': ({ bars }) =>
    `A session takes one bar at a time for each of its instruments, and at least one. It was given ${bars}.`,
  'slice-symbol': ({ symbol }) => `"${symbol}" is not a member of this basket, or it was given two bars at once.`,
  'slice-times': () => 'The bars that a session takes together must have one time, or one trading date.',
  'impossible-bar': () =>
    'A bar needs a time, an open and a close between its low and its high, and no negative volume.',
  'bar-out-of-order': ({ time, last }) =>
    `The bar of ${time} cannot follow that of ${last}. Give each bar once, in time order.`,
  'session-state-differs': () =>
    'This state was saved by a session of another model, or with other costs, sizing or trading hours.',
};
