import type { InputsMessages } from '../../contract/messages/inputs';
import { formatInterval } from '../../contract/time';
import { counted } from '../format';
import { formatBar } from '../times';
import type { Wording } from './wording';

const WHERE = { model: 'before the test range', study: "in the folds' test ranges" };
const rowsOf = (interval: number | null): string => (interval === null ? 'ticks' : `${formatInterval(interval)} bars`);

export const INPUTS: Wording<InputsMessages> = {
  'resample-not-longer': ({ name, interval }) =>
    `"${name}" holds ${rowsOf(interval)}, and resampling only makes longer bars. For shorter ones, import finer data.`,
  'resample-too-few': ({ name, interval }) =>
    `"${name}" would give fewer than two whole ${rowsOf(interval)}. Choose a shorter length.`,
  'resample-onto-source': ({ name }) => `The longer bars cannot replace "${name}" itself. Give them another name.`,
  'resample-unsettled': ({ name, adjustments: [first, ...others], dateShift }, frontEnd) =>
    `The proposed ${first.kind} of ${formatBar(first.time, dateShift)}${others.length > 0 ? ` and ${others.length} more` : ''} would fall inside a longer bar, where it could not be adjusted. ` +
    (frontEnd === 'cli'
      ? `Settle it first with: holdout datasets edit "${name}" --confirm all (or a date; or --drop)`
      : 'Confirm or drop it first, under Splits and rolls.'),
  'append-to-resampled': ({ name, source }, frontEnd) =>
    `"${name}" was resampled from "${source}". Append to that, and resample it again ${frontEnd === 'cli' ? 'with --force' : 'under the same name'}.`,

  'source-resampled': ({ name, interval }) => `Resampled from the ${rowsOf(interval)} of ${name}`,
  'resampled-last-left-out': ({ time, dateShift }) =>
    `The last bar, of ${formatBar(time, dateShift)}, was left out, since the data stops before its end.`,
  'resampled-within-hours': ({ count }) => `Left out: ${counted(count, 'row')} outside the trading hours.`,
  'resampled-holds-overnight': () =>
    'bars of a day or more cannot be flat by the close, so positions on these bars are held overnight.',
  'resampled-across-open': ({ open }) =>
    `trading begins at ${open}, inside one of these bars. No order fills on a bar that opens before then. To trade at ${open}, choose a length that has a bar opening then.`,
  'resampled-over-jumps': ({ name, count, first, dateShift }) =>
    `these bars hide ${counted(count, 'price jump')} of about 20% or more, first on ${formatBar(first, dateShift)}. If one is a split or a roll, add it to "${name}" and resample again.`,

  'set-lacks-columns': () => 'This dataset lacks the columns for it.',

  'importance-measured': ({ of, bars }) =>
    `How much the position changes when an input is held at its training mean, as a percentage of the position's mean size. Measured on ${counted(bars, 'bar')} around trades ${WHERE[of]}. It shows what the agent uses, not what makes a profit.`,
  'importance-none': ({ of, because }) =>
    ({
      flat: `No input mattered: the position was flat on every bar ${WHERE[of]}. Try other inputs or longer bars.`,
      constant: `No input mattered: the position stayed the same ${WHERE[of]}. Try other inputs or longer bars.`,
      'no-effect': `No single input mattered: holding any one at its training mean changed no position that was sampled ${WHERE[of]}.`,
    })[because],
  'importance-unknown': ({ cause }) => `Which inputs mattered could not be measured. ${cause}`,
};
