import type { BacktestsMessages, ShownValue } from '../../contract/messages/backtests';
import { formatInterval } from '../../contract/time';
import { counted, fixed, grouped, listed, money, quoted, rounded } from '../format';
import { LAST_FOLD_CAUTION } from '../labels';
import type { Wording } from './wording';

const EDITED: Partial<Record<string, string>> = {
  dayEnd: 'end of the day',
  flatByClose: 'flat by the close',
  daysPerYear: 'days a year',
};

function shown(value: ShownValue): string {
  if (typeof value === 'object') return `${shown(value.assumed)} (assumed)`;
  if (typeof value === 'boolean') return value ? 'yes' : 'no';
  return typeof value === 'number' ? rounded(value, 12) : (value ?? 'none');
}

const sentences = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join(' ');

export const BACKTESTS: Wording<BacktestsMessages> = {
  'not-one-source': ({ kinds }, frontEnd) =>
    `Give one of ${listed(kinds.map((kind) => (frontEnd === 'library' ? kind : `--${kind}`)))}.`,
  'study-takes-no-dataset': () => 'A study has its own bars; leave out --dataset.',
  'positions-need-dataset': () => 'Positions need a --dataset to trade.',
  'training-setting': ({ key }) =>
    `The setting ${key} shapes training, so it can do nothing here. Train again to change it.`,
  'range-does-not-fit': ({ name, range }) => `The ${range} range in the file of "${name}" does not fit its bars.`,
  'dataset-history-lost': ({ dataset }) =>
    `The hours, zone or adjustments of "${dataset}" have changed since this began, and an older Holdout kept no record of them. Edit them back to open it.`,

  'backtest-changed': () => 'The model, file or dataset has changed since this backtest was opened.',
  'no-such-bar': ({ bar }) => `Bar ${bar} is not in this backtest.`,
  'no-such-range': ({ ranges }) => `This backtest has only ${counted(ranges, 'range')}.`,
  'no-such-timeframe': ({ timeframe }) => `These bars cannot be shown as candles of ${timeframe}.`,

  'in-sample': ({ from, to, otherDataset }) =>
    `These bars overlap ${from} to ${to}, on which the model was trained and chosen` +
    (otherDataset === undefined
      ? '. Profit there is in sample and shows nothing.'
      : ` (in "${otherDataset}"). If these are the same or related prices, profit there is in sample.`),
  'signals-of-a-model': ({ from, to }) =>
    `These positions follow the signals of a model that was trained and chosen on ${from} to ${to}. Profit there is in sample, and is not judged.`,
  'last-fold-only': () => LAST_FOLD_CAUTION,
  'other-interval': ({ trained, given }) =>
    `The model learned on ${formatInterval(trained)} bars and these are ${formatInterval(given)}, so its inputs mean something else here.`,
  'held-past-close': ({ count, first }) =>
    `Flat by the close missed ${counted(count, 'position')}, since the session's bars stopped before its close. Each was closed at the next open, the first at ${first}. If the market closes sooner than the dataset's hours say, edit the hours.`,
  'stored-profit-differs': ({ stored, now }) =>
    `The stored net profit is ${money(stored)}, and it is ${money(now)} here. Holdout's accounting rules have changed since, or an older Holdout edited the dataset and kept no record.`,
  'positions-end-open': ({ bars, from }, frontEnd) =>
    `The file ends with a position open, and says nothing of the ${counted(bars, 'bar')} from ${from} on. They are scored only if you ask for them with ${frontEnd === 'window' ? 'Dates' : '--to'}.`,
  'compared-left-out': () =>
    'It is left out. On the dates that are out of sample for the others, it is in sample or has no positions.',
  'compared-on-other-bars': ({ study, dataset }) =>
    `The study "${study}" was made on other bars than these of "${dataset}". Open the study, and compare from there.`,
  'range-not-in-backtest': ({ range, ranges }) => `This backtest has no range "${range}". It has ${quoted(ranges, 9)}.`,
  'no-such-trade': ({ number }) => `Trade ${number} is not in this backtest.`,
  'of-compared': ({ name, warning }) => `${name}: ${warning}`,

  'dataset-changed'({ kind, name, dataset, edits, bars }, frontEnd) {
    const facts = [
      edits.length > 0 && `has been edited since this ${kind} was made: ${edits.join('; ')}.`,
      bars &&
        `now has ${bars.areNewer ? 'newer' : 'other'} bars: ${grouped(bars.current.bars)} up to ${bars.current.last}, where this ${kind} has ${grouped(bars.original.bars)} up to ${bars.original.last}.`,
    ];
    const advice = {
      model:
        frontEnd === 'cli'
          ? `run: holdout backtest "${dataset}" --model "${name}"`
          : `choose "Backtest on today's data" in Models.`,
      run: 'train again.',
      study: 'run a new study.',
    };
    return `"${dataset}" ${facts.filter(Boolean).join(' It ')} The ${kind} is shown as it was made. For today's bars and costs, ${advice[kind]}`;
  },
  'not-as-stored': ({ dataset, edits }) =>
    `This uses "${dataset}" as it is today, which differs from the model's stored result: ${edits.join('; ')}.`,
  'value-edited': ({ key, before, after }) => `${EDITED[key] ?? key} from ${shown(before)} to ${shown(after)}`,
  'adjustment-edited': ({ adjustment, added }) => `the ${adjustment} ${added ? 'added' : 'removed'}`,
  'bars-do-not-continue': ({ dataset }) =>
    `The bars now in "${dataset}" do not continue those that this model trained on, so this is the last of its own. Name the dataset to use them all the same.`,

  'look-ahead-checked': ({ passed, cuts, ignoresInputs, readsColumns }) =>
    sentences(
      passed
        ? `No look-ahead: later bars were altered at ${cuts} points and cut off at as many, and no earlier decision moved.`
        : 'Look-ahead: altering later bars moved earlier decisions. Trust no result of this model.',
      ignoresInputs && 'No later one moved either, so this model ignores its inputs.',
      readsColumns &&
        "It cannot see whether the dataset's extra columns were themselves made from later bars; the verdict tests those.",
    ),

  'older-ratios': ({ models }) =>
    `An older Holdout stored the figures of ${quoted(models, Infinity)}, with Sharpe, Sortino and Calmar ratios on running equity. A backtest gives them on capital, so they will differ.`,
  'stored-sharpe-suspect': ({ sharpe }) =>
    `An annual Sharpe ratio of ${fixed(sharpe, 1)} is beyond what real markets give. Backtest the model to see the cause.`,
  'tested-on-other-bars': () => 'They were tested on different bars, so their results are not like for like.',
  'tested-on-other-costs': () => 'They were tested with different costs or sizing, which alone can change a result.',
  'selection-bias': () =>
    'The best of several test results overstates the model that has it (selection bias). Check that model on newer bars.',
};
