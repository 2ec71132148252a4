import type { LibraryMessages } from '../../contract/messages/library';
import type { Wording } from './wording';

const MADE_BY = { bars: 'loadBars()', model: 'train(), study() or loadModel()', study: 'study()' };
const TABLE = 'a path, an object of arrays or an array of rows';

export const LIBRARY: Wording<LibraryMessages> = {
  'unknown-option': ({ option, known }) => `There is no option "${option}". The options are ${known.join(', ')}.`,
  'not-from-library': ({ kind }) =>
    `Expected the ${kind} that ${MADE_BY[kind]} resolved to in this thread. A promise or a copy will not do.`,
  'not-a-table': ({ what }) =>
    what === 'bars'
      ? `loadBars() takes ${TABLE}, or an object of loaded bars by symbol. It must not be empty.`
      : `positions must be a number for each bar, ${TABLE}. It must not be empty.`,
  'column-lengths-differ': ({ column, length, first, expected }) =>
    `The column "${column}" has ${length} values, and "${first}" has ${expected}.`,
  'option-not-for-loaded-bars': ({ option }) =>
    `These bars are read already, so ${option} cannot apply. Pass it when you load each member.`,
  'positions-wrong-length': ({ length, bars, members }) =>
    `positions has ${length} values, and needs ${bars * members}: one for each bar${members > 1 ? ` of each of the ${members} members, row by row` : ''}. For some bars only, pass a table of time and position.`,
  'bad-position': ({ index, value }) =>
    `positions[${index}] is ${value}. A position is a number from -1 to 1, and only those before a series begins may be NaN or null.`,
  'bars-were-sorted': () =>
    'The rows of these bars were sorted as they were loaded, and positions is read in the order of bars.time. If you made it from the rows as they came, pass a table of time and position.',
  'study-of-other-bars': () =>
    'A study can be backtested only on the bars that study() was given. On other bars, backtest its model.',
  'setting-needs-workspace': ({ key }) =>
    `The setting ${key} writes to a workspace, and the library has none. Use onProgress.`,
  'trials-not-counted': () =>
    'This verdict takes the strategy for the only one that you tried. If you tried others on these dates, pass their number as trials; if not, pass trials: 0.',
  'bar-lacks-field': ({ field }) =>
    `Each bar of this session needs ${field}, as a number, since the loaded bars have it.`,
  'bad-session-state': () => 'state must be what session.save() returned, or its JSON parsed again.',
  'session-prices-differ': ({ time }) =>
    `The bar of ${time} has other prices than when this state was saved, as after a new split or roll. Create the session again without state.`,
  'session-in-sample': ({ to }) =>
    `The model was trained or chosen on bars up to ${to}, so what it makes before then is in sample.`,
};
