// What each of the verdict's tests is called, needs and found.
import { type VerdictData, FEWEST_DAYS, FEWEST_TRADES, LATE_TICKS, type TestResult } from '../../contract/verdict';
import { counted, floored, money, percent, quoted, significant } from '../format';
import { describeDoubt } from './doubts';

/** `remedy` is what to do if it fails, where more data is not the answer. */
type Words = [label: string, needs: string, figure: string, remedy?: string];

const TOO_EARLY = 'The positions may act too early.';

function describeCapacity(capacity: VerdictData['evidence']['capacity']): string {
  const { participation = 0, capital, currency, impact } = capacity ?? {};
  const limit = capital
    ? `; impact ${impact} takes all profit at a capital of ${significant(capital, 2)} ${currency}`
    : '';
  return `${significant(100 * participation, 2)}%${limit}`;
}

export function describeTest(
  { code, passed, doubt, value = null, threshold = 0 }: TestResult,
  data: VerdictData,
): Words {
  const { evidence, trials } = data;
  const { audit, periods, trades, shifted } = evidence;
  const shown = (digits: number): string => (value !== null && Number.isFinite(value) ? floored(value, digits) : 'n/a');
  const amount = money(value ?? 0);
  const inDoubt = doubt ? `${money(doubt.gain)} in doubt` : 'nothing found';
  const mend = doubt && describeDoubt(doubt, evidence).join(' ');
  // prettier-ignore
  switch (code) {
    case 'costs':
      return ['Costs', 'costs that you set or confirmed', passed ? 'set' : 'assumed',
        "The costs are a guess. State your broker's fee and slippage, and any spread or funding that a warning asks for. Then run it again."];
    case 'not-audited':
      return ['Tradeable prices', 'a check of its prices and inputs', 'not checked',
        'Its bars are not in this workspace, so its trades cannot be checked. Import them again.'];
    case 'prices':
      return ['Tradeable prices', 'no profit from averaged, stale or wrong prices', inDoubt, mend];
    case 'jumps':
      return ['Settled jumps', 'each large jump confirmed or dropped', 'not settled', mend];
    case 'look-ahead':
      return ['No look-ahead', `${audit?.restsOn.file ? 'positions' : 'extra columns'} that do not know later prices`, inDoubt, mend];
    case 'spread':
      return ['Spread', `slippage that covers the spread in ${quoted(audit?.spread?.columns ?? [])}`, `${amount} charged of ${money(threshold)}`,
        'This result was made before the spread was charged. Run it again on its dataset, and it will pay the spread.'];
    case 'plausible':
      return ['Plausible', `an annual Sharpe ratio of at most ${threshold}, on days with a position`, value?.toFixed(2) ?? 'n/a',
        'So high a Sharpe ratio is luck or a mistake. Check the inputs and prices, and test it on more data.'];
    case 'volume':
      return ['Fill size', `a usual fill of at most ${percent(threshold, 0)} of its bar's volume`, describeCapacity(evidence.capacity),
        "The fills are too large for these bars. Lower the capital or the quantity, or use longer bars. If the volume counts ticks and not units, say so in the dataset's instrument."];
    case 'last-fold':
      return ['The whole study', 'every fold of its study', 'the last fold only',
        "Go by the study's own verdict, or judge this model on newer bars alone."];
    case 'other-interval':
      return ['Bar length', 'bars of the length that the model learned on', 'another length', 'Train a model on bars of this length.'];
    case 'refit-differs':
      return ['Refitted as tested', 'the bars, hours and costs of its test', 'others',
        'Run a study on the dataset as it is today, and refit that.'];
    case 'picked-members':
      return ['The list of members', 'members that were not picked by their results on these dates', 'the better members of an earlier result',
        'Any basket looks good without its losers. Go by the result on all the members, or judge this list on newer bars alone.'];
    case 'early-zone':
      return ["The positions' zone", 'times that cannot be read too early', 'not named',
        `${TOO_EARLY} Give the zone of the file's times, or write each time with its offset.`];
    case 'early-day-end':
      return ["The positions' days", 'dates that cannot be read too early', 'trading days or calendar days',
        `${TOO_EARLY} In place of dates, write a row for every bar, with the bar's time and its offset.`];
    case 'early-dates':
      return ["The positions' dates", 'dates that cannot be read too early', 'trading dates or the evenings before',
        `${TOO_EARLY} In place of each date, write the bar's whole time, as the dataset's files do.`];
    case 'enough-data':
      return ['Enough data', `${FEWEST_DAYS} days with a position, and ${FEWEST_TRADES} trades`, `${counted(periods, 'day')}, ${counted(trades, 'trade')}`];
    case 'deflated-sharpe':
      return ['Deflated Sharpe', `${threshold} or more`, `${shown(3)} after ${counted(trials, 'trial')}`];
    case 'timing':
      return ['Timing', `more profit than over ${percent(threshold, 0)} of its copies in a permutation test`,
        `beat ${floored(100 * (value ?? 0), 1)}% of ${shifted.copies.length}`];
    case 'timing-after-trials':
      return ['Timing, after trials', `a z-score of ${threshold.toFixed(2)} in that test`, shown(2)];
    case 'late':
      return ['Fills a bar late', 'a profit', amount];
    case 'fragile':
      return ['Lasts past a delay', 'more than luck, after a delay that takes most of the profit', `no more than luck ${counted(value ?? 0, 'bar')} late`,
        'The profit needs fills at once, which is how look-ahead and false prices show. Check the inputs, or use longer bars.'];
    case 'late-ticks':
      return [`Fills up to ${LATE_TICKS.at(-1)} trades late`, 'a profit, or it is only the spread', amount];
    case 'stops-at-close':
      return ['Stops filled at the close', 'a profit, since prices seem to jump past the stops', amount,
        'The profit needs each stop to fill at its own price, and real stops slip. Use shorter bars or wider stops.'];
    case 'doubled-costs':
      return ['Costs doubled', 'a profit', amount];
    case 'uncut':
      return ['The uncut record', `a deflated Sharpe of ${threshold} too, since any record has a good window`, shown(3),
        'Judge the whole record, not a window of it.'];
  }
}
