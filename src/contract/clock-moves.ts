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
  /** Where it is told of a basket: the member that moved. */
  symbol: z.string().optional(),
});
export type ClockMove = z.infer<typeof clockMove>;

interface Moved {
  moves?: ClockMove[];
  members?: { name: string; moves?: ClockMove[] }[];
}

const keyOf = ({ from, to, symbol = '' }: ClockMove): string => `${from} ${to} ${symbol}`;

/** Oldest first. A basket's are those of each member in turn. */
export const movesOf = ({ moves = [], members }: Moved): ClockMove[] =>
  members?.flatMap(({ name, moves = [] }) => moves.map((move) => ({ ...move, symbol: name }))) ?? moves;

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
  const undone = movesBeyond(then, now).map(({ least, most, symbol }) => ({ least: -most, most: -least, symbol }));
  const moves = [...undone, ...movesBeyond(now, then)];
  if (moves.length === 0) return span;
  /** One instrument's moves add up, and a basket goes by the member that moved furthest. */
  function furthest(distanceOf: (move: (typeof moves)[number]) => number): number {
    const sums = new Map<string | undefined, number>();
    for (const move of moves) sums.set(move.symbol, (sums.get(move.symbol) ?? 0) + Math.max(0, distanceOf(move)));
    return Math.max(...sums.values());
  }
  const earlier = -furthest(({ least }) => -least);
  // A date holds no microseconds, so the end is rounded up.
  const later = furthest(({ most }) => most) + (/\.\d{4}/.test(span.to) ? 1000 : 0);
  const shifted = (time: string, by: number): string => formatTime(1000 * Date.parse(time) + by);
  return { from: shifted(span.from, earlier), to: shifted(span.to, later) };
}
