// A basket's own bars, from no more of its members than their times and closes.
import type { BasketMember } from '../../contract/datasets';
import { adjust } from '../../market/adjust';
import type { Bars, WrittenBars } from '../../market/bars';
import { basketOf } from '../../market/basket';
import { dateShiftOn } from '../../market/trading-dates';
import { readBars, readingMany } from '../../workspace/bar-files';
import type { Store } from '../../workspace/store';

export type Closes = Pick<Bars, 'time' | 'close'>;

export function closesOf(member: BasketMember, written: WrittenBars): Closes {
  const { time, close } = adjust(written, member.adjustments).bars;
  return { time, close };
}

export function indexOf(members: BasketMember[], closes: Closes[]): Bars {
  const markets = members.map((member, index) => {
    const [{ time, close }, { interval, instrument }] = [closes[index], member];
    const bars = { time, open: close, high: close, low: close, close, volume: null, columns: new Map() };
    return {
      market: { bars, adjustment: null, rules: null, interval, dateShift: dateShiftOn(time, member), instrument },
    };
  });
  return basketOf(markets, members[0].instrument).bars;
}

export async function loadIndex(workspace: Store, members: BasketMember[]): Promise<Bars> {
  const closes: Closes[] = [];
  await readingMany(async () => {
    for (const member of members) closes.push(closesOf(member, await readBars(workspace, member)));
  }, workspace);
  return indexOf(members, closes);
}
