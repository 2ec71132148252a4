// What is remembered of a correction to the zone that a dataset's files were read in.
import { z } from 'zod';
import { isoTime } from './operation';
import { formatTime } from './time';

export const clockMove = z.object({
  from: z.string(),
  to: z.string(),
  /** How much later its bars became, in microseconds. Daylight saving makes the two differ. */
  least: z.number(),
  most: z.number(),
  /** The time that the first bar had. */
  first: isoTime,
});
export type ClockMove = z.infer<typeof clockMove>;

interface Moved {
  moves?: ClockMove[];
  members?: Moved[];
}

const keyOf = ({ from, to }: ClockMove): string => `${from} ${to}`;

/** Oldest first. A basket's are its members', where those between the same two zones are one. */
export function movesOf({ moves = [], members }: Moved): ClockMove[] {
  if (!members) return moves;
  const joined = new Map<string, ClockMove>();
  for (const move of members.flatMap(movesOf)) {
    const { least, most } = joined.get(keyOf(move)) ?? move;
    joined.set(keyOf(move), { ...move, least: Math.min(least, move.least), most: Math.max(most, move.most) });
  }
  return [...joined.values()];
}

/** The moves of one that the other has not had. */
export function movesBeyond(own: Moved, other: Moved): ClockMove[] {
  const shared = movesOf(other).map(keyOf);
  return movesOf(own).filter((move) => !shared.includes(keyOf(move)) || !shared.splice(shared.indexOf(keyOf(move)), 1));
}

/**
 * A span of the bars as they were `then`, widened to hold the same bars as they are `now`. Otherwise bars that a model
 * learned from would move out of its dates, and pass for unseen.
 */
export function spanAfterMoves(span: { from: string; to: string }, then: Moved, now: Moved): typeof span {
  const undone = movesBeyond(then, now).map(({ least, most }) => ({ least: -most, most: -least }));
  const moves = [...undone, ...movesBeyond(now, then)];
  if (moves.length === 0) return span;
  const earlier = moves.reduce((sum, { least }) => sum + Math.min(0, least), 0);
  // A date holds no microseconds, so the end is rounded up.
  const later = moves.reduce((sum, { most }) => sum + Math.max(0, most), /\.\d{4}/.test(span.to) ? 1000 : 0);
  const shifted = (time: string, by: number): string => formatTime(1000 * Date.parse(time) + by);
  return { from: shifted(span.from, earlier), to: shifted(span.to, later) };
}
