// The sentences in which a doubt is told: its cause, its evidence and its remedy.
import { joinedIn } from '../../contract/joins';
import { DAY, MINUTE } from '../../contract/time';
import type { Cause, Doubt, Evidence, FalsePrice } from '../../contract/verdict';
import { listed, counted, money, percent, quoted, timeSpan } from '../format';

type RestsOn = { columns?: string[]; file?: boolean };

/** "23 bars (23 hours)". Longer bars skip weekends, so they are only counted. */
export const spanOf = ({ bars, ahead }: { bars: number; ahead: number }): string =>
  counted(bars, 'bar') + (ahead >= MINUTE && ahead / bars < DAY ? ` (${timeSpan(ahead, 1)})` : '');

/** What is wrong with the prices, and the remedy. */
export const FALSE_PRICES: Record<FalsePrice, [finding: string, remedy: string]> = {
  smoothed: [
    'Each move foretells the next, as in averaged, smoothed or Heikin-Ashi prices',
    'Import the bars as they traded, with no averaging.',
  ],
  interpolated: [
    'Stretches of prices lie on straight lines, as when gaps are filled by interpolation',
    'Import the bars with their gaps left unfilled.',
  ],
  'carried-forward': [
    'Some bars only repeat the close before them, so nothing traded there',
    'Import the bars without the filled ones, or with their true volume.',
  ],
  spikes: [
    'Some prices leap and come straight back, as wrong prices do',
    'Check those bars against another source, and import them corrected.',
  ],
  bouncing: [
    'Moves are undone at once, as when prices bounce between bid and ask or are wrong for a few bars',
    'Use mid prices, longer bars or another source.',
  ],
  'one-sided': [
    'The price moves the same way at the same time each day, as the bid or the ask does when the spread widens',
    'Import mid prices, or keep the trading hours clear of those times.',
  ],
};

function remedyOf(cause: Cause, { columns = [], file }: RestsOn): string {
  switch (cause.code) {
    case 'leaking-column':
      if (joinedIn(cause.column))
        return `The times of "${joinedIn(cause.column)?.dataset}" are too early, or those of these bars too late. Check the zone of each, and whether its times mark a bar's open or its close, and import it again. Or use lag() inside of().`;
      return `Leave "${cause.column}" out of the features, or shift it so that each row holds only what was known at that bar's close, and train again.`;
    case 'hindsight':
      return 'Work it out again from earlier rows alone: no centred windows, no means over a whole period or the whole table, and a longer bar only once it has closed.';
    case 'missing-losses':
      return 'Keep every trade in the file. A stop may close a trade only at the close of the bar that reaches it.';
    case 'false-prices':
      return FALSE_PRICES[cause.kind][1];
    case 'unsettled-jumps':
      return 'Settle each jump in the dataset: confirm or add it if it is a split or a roll, or drop it if it is a real move.';
    case 'foreseen-jumps':
      return 'Import prices that are adjusted for dividends and rolls, and check the largest jumps against another source.';
    case 'out-of-step':
      return "Check each member's time zone and dates, and whether its times mark a bar's open or its close, and import it again.";
    case 'foresight':
      if (file)
        return "Check the file for a missing shift or a wrong time zone: a row may use only what was known at its bar's close.";
      return `Check ${columns.length > 0 ? `${quoted(columns)} for look-ahead, and ` : ''}the prices against another source.`;
  }
}

function findingOf({ cause, gain }: Doubt, netProfit: number, { file }: RestsOn): string {
  const left = `the result is ${money(netProfit - gain)}`;
  switch (cause.code) {
    case 'leaking-column':
      return `${joinedIn(cause.column) ? cause.column : `The column "${cause.column}"`} knows the price up to about ${spanOf(cause)} early (correlation ${cause.correlation.toFixed(2)}); with each trade delayed by that, ${left}`;
    case 'foresight':
      return `${file ? 'The positions' : 'Its trades'} know the move of the next ${spanOf(cause)} better than a forecast can (correlation ${cause.correlation.toFixed(2)}); delayed by that, ${left}`;
    case 'out-of-step':
      return `Its prices repeat the other members' moves ${spanOf(cause)} later (correlation ${cause.correlation.toFixed(2)}), as when times are wrong; with each trade delayed by that, ${left}`;
    case 'hindsight': {
      const formula = {
        'centred-mean': `the distance to a centred mean of about ${2 * cause.bars + 1} bars`,
        'period-mean': `the distance to the mean of the whole ${cause.period}`,
        'period-close': `a rule on the ${cause.period}'s last close, from the ${cause.period}'s start`,
        'whole-sample': 'the distance to a mean, median or trend of all the bars',
      }[cause.formula];
      return `${cause.column ? `The column "${cause.column}" follows` : 'The positions follow'} ${formula}, which uses later prices, on ${Math.floor(100 * cause.agreement)}% of the bars; delayed until those are known, ${left}`;
    }
    case 'missing-losses':
      return `No trade ever loses over ${percent(cause.limit, 1)}, though chance should have taken about ${Math.round(cause.expected)} further, as when losing trades are dropped or stopped afterwards`;
    case 'false-prices':
      return `These prices cannot be traded at. ${FALSE_PRICES[cause.kind][0]}; filled at the next sound price, ${left}`;
    case 'unsettled-jumps':
      return `${cause.count > 1 ? `${cause.count} jumps, the first on` : 'The jump on'} ${cause.date ?? cause.first.slice(0, 10)}${cause.count > 1 ? ',' : ''} may be a split or a roll; without ${cause.count > 1 ? 'them' : 'it'}, ${left}`;
    case 'foreseen-jumps':
      return `Its trades gain from jumps between a close and the next open, as dividends, rolls and wrong prices make; without those, ${left}`;
  }
}

export const describeDoubt = (doubt: Doubt, { netProfit, audit }: Evidence): [finding: string, remedy: string] => [
  `${doubt.symbols ? `In ${listed(doubt.symbols, 3)}: ` : ''}${findingOf(doubt, netProfit, audit?.restsOn ?? {})}.`,
  remedyOf(doubt.cause, audit?.restsOn ?? {}),
];
