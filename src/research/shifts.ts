// The same positions at the wrong times. They keep their exposure and turnover, and lose whatever skill they had.
import type { Accounting } from '../contract/results';
import type { Evidence } from '../contract/verdict';
import type { Market } from '../market/bars';
import { firstRowFrom, type Rows } from '../market/ranges';
import { Account } from '../trading/account';

const COPIES = 200;

/** @param dayInBars the least shift */
export function shiftedProfits(
  market: Market,
  terms: Accounting,
  positions: ArrayLike<number>,
  { start, end }: Rows,
  dayInBars: number,
): Evidence['shifted'] {
  const count = end - start;
  const changes: number[] = [];
  for (let at = 0; at < count; at++)
    if (at === 0 || positions[start + at] !== positions[start + at - 1]) changes.push(at);
  // With no hours and no carry, nothing happens between two changes but the price's move, so only changes are stepped.
  const [unruled, uncarried] = [
    { ...market, rules: null },
    { ...terms, costs: { ...terms.costs, carryLong: 0, carryShort: 0 } },
  ];

  /** The profit when the range opens with what was at `offset`, and wraps round. */
  function profitFrom(offset: number): number {
    const account = new Account(unruled, uncarried);
    const first = firstRowFrom(changes, offset + 1);
    let [profit, bar, wanted] = [0, start, positions[start + offset]];
    for (let step = 0; step <= changes.length && bar < end; step++) {
      const change = changes[(first + step) % changes.length];
      const next = step === changes.length ? end : start + ((change - offset + count) % count || count);
      profit += account.step(bar, wanted, bar === end - 1);
      if (next - bar > 1) profit += account.gainBetween(bar + 1, Math.min(next, end - 1));
      bar = next;
      wanted = positions[start + change];
    }
    return profit;
  }

  const room = count - 2 * dayInBars + 1;
  const copies = Math.max(0, Math.min(COPIES, room));
  return {
    own: profitFrom(0),
    copies: Array.from({ length: copies }, (_, copy) =>
      profitFrom(dayInBars + Math.floor(((copy + 0.5) * room) / copies)),
    ),
  };
}
