// The members of a basket share one length of bar, which a short or holey member may not show by itself.
import type { BasketMember } from '../../contract/datasets';
import { UserError } from '../../contract/errors';
import { message } from '../../contract/messages';
import { DAY, formatTime } from '../../contract/time';
import { dateShift, dayOf, wasMovedToOpen } from '../../contract/trading-dates';
import { dateShiftOn } from '../../market/trading-dates';
import { foundIn } from '../shared/stored-notes';

/** Fewer bars than this, with a weekend between them, do not show their length. */
export const FEW_BARS = 5;

/** Longer bars never come as close together as two of the shorter do. */
function couldHave(interval: number, own: number | null, time: Float64Array): boolean {
  if ((own ?? interval) % interval !== 0) return false;
  return time.length < FEW_BARS || time.some((at, row) => at - time[row - 1] < 1.5 * interval);
}

function withInterval(member: BasketMember, interval: number, time: Float64Array): BasketMember {
  const shift = interval < DAY ? undefined : dateShift(time, wasMovedToOpen(member.reading));
  const reading = { ...member.reading, found: { ...foundIn(member), interval, dateShift: shift } };
  return { ...member, interval, reading, notes: [...member.notes, message('member-interval-taken', { interval })] };
}

function refuseRepeatedDates(member: BasketMember, time: Float64Array): void {
  const shift = dateShiftOn(time, member);
  if (shift === undefined) return;
  const repeat = time.find((at, row) => dayOf(at + shift) === dayOf(time[row - 1] + shift));
  if (repeat === undefined) return;
  const cause = message('member-dates-repeat', { date: formatTime(repeat + shift).slice(0, 10) });
  throw new UserError('member-failed', { symbol: member.name, cause });
}

/** @param times of each member's bars */
export function onOneInterval(members: BasketMember[], times: Float64Array[]): BasketMember[] {
  const interval = Math.min(...members.map((one) => one.interval ?? Infinity));
  if (interval === Infinity) throw new UserError('basket-of-lone-bars');
  return members.map((member, index) => {
    if (member.interval !== interval && !couldHave(interval, member.interval, times[index])) {
      const pair = [member, ...members.filter((one) => one.interval === interval).slice(0, 1)];
      const named = pair.map((one) => ({ symbol: one.name, interval: one.interval ?? interval }));
      throw new UserError('member-intervals-differ', { members: named });
    }
    const settled = member.interval === interval ? member : withInterval(member, interval, times[index]);
    refuseRepeatedDates(settled, times[index]);
    return settled;
  });
}
