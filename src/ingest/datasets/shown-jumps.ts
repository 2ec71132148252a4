// Whether the prices show a split or a roll that the user has entered.
import { DAY } from '../../contract/time';
import { dayOf } from '../../contract/trading-dates';
import { jumpAt } from '../../market/adjust';
import type { Bars } from '../../market/bars';
import { upperMedian } from '../../market/median';
import { firstRowFrom } from '../../market/ranges';

const AROUND = 60 * DAY;
/** Of the median. About one day in twenty has a larger gap. */
const ORDINARY = 3;

/** As a log return: the largest gap between two bars that an ordinary day near this row has. */
function ordinaryGap(bars: Bars, row: number): number {
  const [start, end] = [-AROUND, AROUND].map((by) => firstRowFrom(bars.time, bars.time[row] + by));
  const largest = new Map<number, number>();
  for (let at = Math.max(1, start); at < end; at++) {
    const day = dayOf(bars.time[at]);
    if (at !== row) largest.set(day, Math.max(largest.get(day) ?? 0, Math.abs(Math.log(jumpAt(bars, at))) || 0));
  }
  return ORDINARY * (upperMedian([...largest.values()]) || 0);
}

/**
 * `contradicted`: adjusting would leave a larger jump than there is, and one that stands out.
 * `unseen`: the jump is an ordinary gap, so the prices neither show it nor rule it out.
 */
export function howShown(bars: Bars, row: number, ratio: number): 'shown' | 'unseen' | 'contradicted' {
  const [jump, left] = [1, ratio].map((by) => Math.abs(Math.log(jumpAt(bars, row) / by)));
  const ordinary = ordinaryGap(bars, row);
  return left > Math.max(jump, ordinary) ? 'contradicted' : jump > ordinary ? 'shown' : 'unseen';
}
