// Takes what the user settled about a dataset's jumps over to new bars of the same instrument.
import type { Adjustment, Dataset } from '../../contract/datasets';
import { message, type Message } from '../../contract/messages';
import { DAY, formatTime } from '../../contract/time';
import { isAdjustedByVendor, isInAdjustedClose, jumpAt } from '../../market/adjust';
import type { WrittenBars } from '../../market/bars';
import { parseTime } from '../../market/clock';
import { firstRowFrom } from '../../market/ranges';

export type Jumps = Pick<Dataset, 'adjustments' | 'realJumps'>;

export const paysDividends = ({ adjustments }: Jumps): boolean =>
  adjustments.some(({ kind, confirmed }) => kind === 'dividend' && confirmed);

/** A bar has one split or roll at most, and may have a dividend beside it. */
export const slotOf = ({ time, kind }: Adjustment): string => `${time} ${kind === 'dividend'}`;

/** Of two in one slot, the later stays. */
export const inOrder = (adjustments: Adjustment[]): Adjustment[] =>
  [...new Map(adjustments.map((one) => [slotOf(one), one])).values()].sort(
    (a, b) => parseTime(a.time) - parseTime(b.time),
  );

/** With the splits and dividends that a source states. They take the place of proposals, and not of what the user settled. */
export function withListed({ adjustments, realJumps = [] }: Jumps, listed: Adjustment[]): Adjustment[] {
  if (listed.length === 0) return adjustments;
  const stated = listed.filter(({ time }) => !realJumps.includes(time));
  const [settled, open] = [true, false].map((is) => adjustments.filter(({ confirmed }) => confirmed === is));
  // The fall at a large dividend looks like a split, and must not be adjusted for twice.
  const isExplained = ({ time, ratio }: Adjustment): boolean =>
    stated.some((one) => one.time === time && Math.abs(Math.log(one.ratio) / Math.log(ratio) - 1) < 0.5);
  return inOrder([...open.filter((one) => !isExplained(one)), ...stated, ...settled]);
}

/**
 * Where a jump of the old bars is among the new: at the same bar, inside a hole that has been filled, or some hours off
 * on a corrected clock. Null if it is gone, as when prices were restated.
 * @param size what to look for if the old bars do not show it
 */
function findJump(when: string, old: WrittenBars | undefined, bars: WrittenBars, size?: number) {
  const time = parseTime(when);
  const unmoved = { time: when, jump: NaN, isExact: true };
  const oldRow = old ? firstRowFrom(old.time, time) : 0;
  const isShown = old && oldRow > 0 && oldRow < old.time.length;
  const [wanted, since] = isShown ? [jumpAt(old, oldRow), old.time[oldRow - 1]] : [size, time];
  if (wanted === undefined) return unmoved;

  const miss = (row: number): number => Math.abs(Math.log(jumpAt(bars, row) / wanted));
  const same = firstRowFrom(bars.time, time);
  if (same > 0 && bars.time[same] === time && miss(same) < 1e-9) return unmoved;
  let [best, least] = [-1, Math.abs(Math.log(wanted)) / 2];
  for (let row = Math.max(1, firstRowFrom(bars.time, since - DAY)); bars.time[row] <= time + DAY; row++)
    if (miss(row) < least) [best, least] = [row, miss(row)];
  if (best > 0)
    return {
      time: formatTime(bars.time[best]),
      jump: jumpAt(bars, best),
      isExact: least < Math.min(1e-3, Math.abs(Math.log(size ?? wanted)) / 4),
    };
  // Outside the bars it does no harm, and an append may bring it back inside.
  return same === 0 || same === bars.time.length ? unmoved : null;
}

/** The settled jumps as they fall in the new bars, with those of the proposals that are not among them. */
export function carryAdjustments(
  { adjustments, realJumps = [] }: Jumps,
  old: WrittenBars | undefined,
  bars: WrittenBars,
  proposals: Adjustment[],
  dateShift: number | undefined,
): Jumps & { proposed: Adjustment[]; notes: Message[] } {
  const notes: Message[] = [];
  const isAdjusted = isAdjustedByVendor(bars);
  const kept = adjustments.flatMap(({ time, kind, ratio, confirmed }): Adjustment | [] => {
    const adjustment = { time, kind, ratio, confirmed, ...(isAdjusted && { missedByVendor: true }) };
    const found = findJump(adjustment.time, old, bars, ratio);
    const vendorAdjusted =
      found !== null && isInAdjustedClose(bars, firstRowFrom(bars.time, parseTime(found.time)), adjustment);
    // A dividend is too small to be found by its size: prices that were restated for it still jump about as much.
    if (!found || vendorAdjusted || (kind === 'dividend' && !found.isExact)) {
      if (confirmed) notes.push(message('adjustment-removed', { adjustment, dateShift, vendorAdjusted }));
      return [];
    }
    // A roll's ratio is its gap, so one of another size is not what the user confirmed.
    if (kind === 'roll' && !found.isExact) {
      notes.push(message('roll-resized', { adjustment, dateShift }));
      return { ...adjustment, time: found.time, ratio: found.jump, confirmed: false };
    }
    return { ...adjustment, time: found.time };
  });
  const real = [...new Set(realJumps.flatMap((time) => findJump(time, old, bars)?.time ?? []))];
  const known = new Set(kept.map(slotOf));
  const proposed = proposals.filter((one) => !real.includes(one.time) && !known.has(slotOf(one)));
  return {
    adjustments: inOrder([...kept, ...proposed]),
    realJumps: real.length > 0 ? real : undefined,
    proposed,
    notes,
  };
}
