import type { DatasetsMessages, DatedAdjustment } from '../../contract/messages/datasets';
import { COST_NAMES } from '../../contract/results';
import { COMMON_SETTINGS } from '../../contract/settings';
import { formatInterval, formatTime, HOUR } from '../../contract/time';
import { describeAdjustment, describeDependants } from '../datasets';
import { counted, exact, fixed, grouped, percent, plural, signed } from '../format';
import { asEdit, howToSettle, importAgain, option } from './import-options';
import type { Wording } from './wording';

const MOST_LISTED = 12;

const jump = ({ adjustment, dateShift }: DatedAdjustment): string => describeAdjustment(adjustment, dateShift);
const jumps = ({ adjustments, dateShift }: DatasetsMessages['adjustments-proposed']): string =>
  [
    ...adjustments.slice(0, MOST_LISTED).map((adjustment) => describeAdjustment(adjustment, dateShift)),
    ...(adjustments.length > MOST_LISTED ? [`and ${adjustments.length - MOST_LISTED} more`] : []),
  ].join('; ');
const clockOf = (time: number): string => formatTime(time).slice(11, 16);

export const DATASETS: Wording<DatasetsMessages> = {
  'adjustments-unconfirmed': (proposed, frontEnd) =>
    `"${proposed.name}" has jumps that count as gains or losses until you confirm or drop them: ${jumps(proposed)}.${howToSettle(frontEnd)}`,
  'inputs-look-ahead': ({ columns }) =>
    `These inputs appear to know later prices, so the profit cannot be had: ${columns.join(', ')}.`,

  // Storage
  'bars-lost': ({ name, how, path }, frontEnd) =>
    `The bars of the dataset "${name}" are ${how} (${path}). ${importAgain(frontEnd)}.`,
  'training-bars-missing': ({ name }) => `The bars that this model trained on ("${name}") are not in this workspace.`,
  'not-a-dataset-file': ({ path }) =>
    `${path} is not a dataset, and Holdout will not write over it. Choose another name.`,
  'dataset-changed-meanwhile': ({ name }) =>
    `The dataset "${name}" changed while the files were being read. Try again.`,
  'nothing-to-undo': ({ name }) => `"${name}" has no earlier version, so there is nothing to undo.`,
  'dataset-in-use': (used, frontEnd) =>
    `These were trained on "${used.name}": ${describeDependants(used)}.${frontEnd === 'cli' ? ' Delete it all the same with --force.' : ''}`,
  'bad-bars-extension': ({ file, endings }) => `The name of an export must end in ${endings.join(', ')}; not ${file}.`,

  // Edits
  'bad-cost-choice': ({ choice }) => `"${choice}" is not NAME=VALUE with one of ${COST_NAMES.join(', ')}.`,
  'bad-cost': ({ cost, text }) =>
    `The cost ${cost} must be ${COMMON_SETTINGS[`costs.${cost}`].expects}, not "${text}".`,
  'bad-instrument-field': ({ field }) =>
    ({
      multiplier: 'The multiplier must be a number above 0.',
      lot: 'The lot must be a number above 0, or 0 for none.',
      rollsPerYear: 'The rolls in a year must be a number from 0 to 366.',
      daysPerYear: 'The trading days in a year must be a number above 0.',
    })[field],
  'hours-on-assumed-zone': ({ name, zone }, frontEnd) =>
    `The times of "${name}" named no zone and were taken as UTC, so hours in ${zone} might fall on the wrong bars. Give the zone of its files with ${{ cli: 'datasets rezone', window: '“Correct the zone”', library: 'the option zone of loadBars()' }[frontEnd]}, even if that is UTC.`,
  'flat-on-daily-bars': () => 'Flat by the close needs bars shorter than a day.',
  'not-between-bars': ({ name, when }) => `${when} is not between two bars of "${name}".`,
  'adjusted-already': ({ name, kind }) =>
    `The adjusted close of "${name}" allows for that already, so the ${kind} would count twice.`,
  'dividends-not-counted': ({ column, count }, frontEnd) =>
    `The column ${column} holds ${counted(count, 'dividend')} that ${plural(count, 'is', 'are')} not counted. The prices do not clearly drop on those dates, so they may be adjusted already. If they are as traded, ${{ cli: `give datasets edit --dividend "${column}"`, window: 'count them under “Splits and rolls”', library: `give ${asEdit(`--dividend ${column}`)}` }[frontEnd]}.`,
  'may-be-splits': ({ times }, frontEnd) =>
    `The price falls far in one step at ${times.map(formatTime).join(', ')}. The file has too little to tell a split from a real move, so the fall counts as a loss. If it was a split, add it ${{ cli: 'with datasets edit --split DATE=5:4, or its own ratio', window: 'under “Splits and rolls”', library: `with ${asEdit('--split DATE=5:4')}, or its own ratio` }[frontEnd]}.`,
  'bad-adjustment': ({ text, kind }) =>
    `"${text}" is not a ${kind}. Write it as ${{ split: '2020-08-31=4:1', roll: '2022-06-15 or 2022-06-15=1.099', dividend: "2024-03-15=1.59, less than the price, or as an extra column's name" }[kind]}.`,
  'no-such-jump': ({ time, from, to, kind }) =>
    `At ${formatTime(time)} the price goes from ${from} to ${to}, which is not that ${kind}. The date may be wrong, or the prices adjusted already.`,
  'jump-contradicted': ({ time, from, to, kind, left }, frontEnd) =>
    `At ${formatTime(time)} the price goes from ${from} to ${to}, which does not show that ${kind}. Adjusting for it would make a move of ${signed(left, (size) => percent(size, 2))} that nobody could trade. Check the date and the ratio${frontEnd === 'cli' ? ', or add it all the same with --force' : ''}.`,
  'jump-unseen': ({ time, from, to, kind }, frontEnd) =>
    `The ${kind} was added, but the prices do not show it: at ${formatTime(time)} they go from ${from} to ${to}, which is an ordinary gap. If the date is wrong, take it out with ${{ cli: '--drop', window: '“Drop”', library: 'drop' }[frontEnd]}.`,
  'no-such-adjustment': ({ name, when }) => `"${name}" has no split, roll or dividend on ${when}.`,

  // Corrections of the zone
  'rezone-resampled': ({ name, source }) =>
    `"${name}" was resampled from "${source}". Correct the zone of that, and resample it again.`,
  'rezone-daily': ({ name }) => `The bars of "${name}" have trading dates, which no time zone moves.`,
  'rezone-named': ({ name }) =>
    `The times of "${name}" were not read in any zone that you gave: its files say when they are.`,
  'rezone-same': ({ name, zone }) => `The times of "${name}" were read in ${zone} already.`,
  'rezone-needs-files': ({ name, reason }, frontEnd) =>
    `${reason === 'cut' ? `The bars of "${name}" were made of shorter rows, which that zone would cut at other places` : `The files of "${name}" were read in several zones`}. ${importAgain(frontEnd)}, and give the zone.`,
  'rezone-impossible': ({ zone, wall, isSkipped }) =>
    `The files have ${formatTime(wall).slice(0, -1)}${isSkipped ? `, which clocks in ${zone} skipped` : ` twice, which clocks in ${zone} showed once`}, so they are on another clock.`,
  'zone-corrected': ({ from, to, least, most }) => {
    const hours = [...new Set([least, most])].map((by) => signed(Number((by / HOUR).toFixed(2)), exact));
    return least === 0 && most === 0
      ? `The times name no zone, and are ${to} time.`
      : `The times name no zone. They were read as ${from} time and corrected to ${to} time, which moved the bars by ${hours.join(' to ')} h. Times in the notes from before then are as they were.`;
  },
  'bars-moved': ({ from, to }) => `its zone corrected from ${from} to ${to}, which moved the bars`,

  // Appends that are refused
  'append-with-other-flags': (_, frontEnd) =>
    frontEnd === 'cli'
      ? '--append keeps the dataset and its instrument, so it takes neither --force nor --instrument.'
      : 'An append keeps the dataset and its instrument, so it can replace neither.',
  'append-simulated': ({ name }) => `"${name}" is not marked as simulated, so simulated bars cannot be appended to it.`,
  'append-zone-needed': ({ clock }, frontEnd) =>
    `The new files' times name no zone, and the dataset's files were ${clock ? `in ${clock}` : 'not in UTC'}. Give their zone with ${option('--zone', frontEnd)}.`,
  'append-other-interval': ({ old, added }, frontEnd) =>
    `The dataset has ${formatInterval(old)} bars and the new files ${formatInterval(added)}, so they cannot be joined. See ${option('--interval', frontEnd)}.`,
  'append-other-volume': ({ datasetHasIt }) =>
    `The ${datasetHasIt ? 'dataset has volume and the new files' : 'new files have volume and the dataset'} none, so they cannot be joined.`,
  'append-repeats-ticks': ({ time }) =>
    `The dataset and the new files both hold trades of ${formatTime(time)}, so some would be counted twice.`,
  'append-repeats-trades': ({ time }) =>
    `The dataset and the new files may both hold some trades of the bar of ${formatTime(time)}, which would be counted twice. Append a file that covers the whole of that bar, or import all the files together.`,
  'append-other-grid': ({ old, added }, frontEnd) =>
    `The new bar of ${formatTime(added)} overlaps the dataset's bar of ${formatTime(old)}. The files may be on another clock: see ${option('--zone', frontEnd)} and ${option('--stamp', frontEnd)}.`,
  'append-other-time-of-day': ({ old, added }, frontEnd) =>
    `The dataset's bars begin at ${clockOf(old)} UTC and the new ones at ${clockOf(added)}, so their dates would not line up. Give the new files' zone with ${option('--zone', frontEnd)}, or import the whole history again.`,
  'append-disagrees': ({ time, old, added, count, shared }) =>
    `At ${formatTime(time)} the dataset closes at ${old} and the new files at ${added}; ${count} of ${shared} shared bars differ. They may be another instrument or zone, or restated after a split: import the whole history again.`,
  'append-needs-shared-bar': ({ time }) =>
    `Adjusted closes can be joined only on a shared bar. Download the new file so that it includes ${formatTime(time).slice(0, 10)}.`,
  'append-nothing-new': ({ last }) =>
    `The files hold nothing newer than the dataset's last bar, ${last}, and no bar that it lacks.`,
  'append-other-instrument': ({ sign }, frontEnd) =>
    `This looks like another instrument: ${sign}. If it is the same one, as after a split, a roll or a long gap, append it with ${option('--same-instrument', frontEnd)}.`,
  'other-symbol': ({ old, added }) => `the dataset is ${old} and the new files ${added}`,
  'other-price-level': ({ old, added }) =>
    `the dataset is at ${old.price} at ${formatTime(old.time)}, and the new files at ${added.price} at ${formatTime(added.time)}`,
  'other-volatility': ({ wilder, ratio }) =>
    wilder === 'added'
      ? `the new bars move ${fixed(ratio, 1)} times as much as the dataset's ever did`
      : `the dataset's bars always moved ${fixed(ratio, 1)} times as much as the new ones`,

  // Notes and sources
  'import-warning': ({ cause }) => `Warning: ${cause}`,
  'note-on-files': ({ files, note }) => `${files}: ${note}`,
  'adjustments-proposed': (proposed) =>
    `Proposed for adjustment: ${jumps(proposed)}. Each counts as a gain or loss until it is confirmed.`,
  'adjustment-removed': (removed) =>
    `The ${jump(removed)} was removed, since ${removed.vendorAdjusted ? 'the adjusted close allows for it' : 'the new bars do not jump there'}.`,
  'roll-resized': (roll) => `The ${jump(roll)} has another size in the new bars, and needs confirming again.`,
  'bars-appended': ({ before, within, after, first, last }) => {
    const places = [
      [before, `before ${formatTime(first)}`],
      [within, 'where the dataset had none'],
      [after, `after ${formatTime(last)}`],
    ] as const;
    const parts = places.filter(([bars]) => bars > 0).map(([bars, place]) => `${counted(bars, 'bar')} ${place}`);
    return `Appended ${parts.join(', and ') || 'no new bars'}.`;
  },
  'bars-repeated': ({ count, revised }) =>
    `${counted(count, 'bar')} that the dataset had already stayed; in ${grouped(revised)} the new files close at another price.`,
  'bars-completed': ({ time, count }) =>
    `The bar of ${formatTime(time)} was completed from the new files${count > 1 ? `, as ${plural(count - 1, 'was', 'were')} ${count - 1} more` : ''}.`,
  'cells-filled': ({ count }) => `${counted(count, 'empty cell')} of extra columns filled from the new files.`,
  'columns-unshared': ({ lacking, columns }) =>
    `The ${lacking === 'old' ? 'earlier bars' : 'new files'} lack these columns, which are left empty: ${columns.join(', ')}.`,
  'adjusted-close-unshared': ({ having }) =>
    `Only the ${having === 'old' ? 'earlier' : 'new'} bars have an adjusted close; the others are adjusted like the nearest of them.`,
  'adjusted-close-rescaled': ({ rescaled, scale }) =>
    rescaled === 'old'
      ? `Earlier adjusted closes were multiplied by ${scale.toPrecision(6)} to meet the new ones.`
      : `The new adjusted closes were divided by ${scale.toPrecision(6)} to meet the dataset's.`,
  'adjusted-close-left-out': () =>
    "The new files' adjusted close was left out, since the dataset has splits or rolls of its own.",
  'instrument-kept': () =>
    'The instrument, its costs and its settled jumps were kept from the dataset that this replaced.',
  'instrument-not-kept': (_, frontEnd) =>
    `these bars look like another instrument than those that they replaced, so its costs, hours and settled jumps were not kept. If it is the same, undo this and ${frontEnd === 'cli' ? 'import with --same-instrument' : 'replace it as the same instrument, on the command line'}.`,
  'record-salvaged': ({ versions, instrument, copy }) => {
    const saved = [versions > 0 && `${versions} of its versions`, instrument && 'its instrument'].filter(Boolean);
    return `the earlier record was damaged, and ${saved.join(' and ') || 'nothing in it'} could be kept. Check the costs, hours, splits and rolls. A copy is at ${copy}.`;
  },
  'prices-simulated': () =>
    'These prices are not real. They have an edge that was put there on purpose, which real markets seldom do.',
  'source-appended': ({ first, last }) => `${first}; last appended: ${last}`,
  'source-sample': ({ sample }) =>
    sample === 'real' ? 'S&P 500 index: vega-datasets, from Yahoo Finance' : 'Simulated, with a planted trend',
};
