// What a follower notes beside its journal: the state of its feed, and what it has told the user.
import type { Text } from '../../contract/messages';
import { type Expectation } from '../../contract/expectation';
import { afterBars } from '../../market/open-time';
import { DAY, MINUTE, SECOND } from '../../contract/time';
import { hasEnded } from '../../market/basket';
import { expectedRange } from '../../research/expected-range';
import type { Wait } from '../../simulation/forward/new-rows';
import type { LatestBars, Terms } from '../../simulation/forward/terms';
import type { ForwardFolder, ForwardRecord } from '../../workspace/forward';

export interface Status {
  /** The watched folder's files, as they were when they were last read. */
  files: Record<string, { size: number; modified: number; refusal?: Text }>;
  /** Why no more bars are being decided. */
  problem?: Text;
  refitFailure?: Text;
  webhookFailure?: Text;
  revised: number;
  /** A basket's members whose bars have stopped coming. */
  absent?: string[];
  /** Whose bars the next row waits for. */
  awaited?: string[];
  wait?: Wait;
  /** What the events so far have said. */
  told: { wanted?: number[]; position?: number; trouble?: string; absent?: string[]; once: string[] };
  /** Where the events that the webhook has had end. */
  delivered: number;
}

export async function readStatus(folder: ForwardFolder): Promise<Status> {
  const fresh: Status = { files: {}, revised: 0, told: { once: [] }, delivered: folder.events.end };
  return { ...fresh, ...(await folder.readNotes<Status>('status')) };
}

/** In microseconds. */
export const now = (): number => 1000 * Date.now();

/** The next bar is a whole bar overdue, or a minute if that is longer. Daily bars may miss one holiday. */
export function isStale({ instrument, dataset: { interval } }: ForwardRecord, closedAt: number): boolean {
  const bars = interval === DAY && instrument.daysPerYear <= 300 ? 3 : 1 + Math.max(1, MINUTE / interval);
  return now() > closedAt + bars * interval && now() > afterBars(instrument, interval, closedAt, bars);
}

/** The members that have missed five bars of their own hours, and at least half an hour. Those that had ended at the start are no news. */
export function absentMembers(
  { after, dataset: { interval } }: ForwardRecord,
  terms: Terms,
  latest: LatestBars,
  row: number,
) {
  const bars = Math.max(5, (30 * MINUTE) / interval);
  return (terms.dataset.members ?? []).flatMap(({ name, instrument }, member) => {
    const time = latest[member]?.time ?? -Infinity;
    if (row - time < bars * interval || hasEnded(time, after, interval)) return [];
    return row + interval >= afterBars(instrument, interval, time + interval, bars) ? name : [];
  });
}

export const ageOf = (closedAt: number): number => Math.round((now() - closedAt) / SECOND);

/** Where the net profit should lie after so many bars, in money. */
export function rangeInMoney(expectation: Expectation, capital: number, bars: number) {
  const { low, middle, high } = expectedRange(expectation, bars);
  return { low: low * capital, middle: middle * capital, high: high * capital };
}
