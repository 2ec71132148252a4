// A position, and a basket's weights, in words.
import { significant } from './format';

/** @param weight the fraction of capital that it stands for, under a volatility target */
export function describePosition(position: number, weight?: number): string {
  if (position === 0) return 'Flat';
  const side = position > 0 ? 'Long' : 'Short';
  if (weight !== undefined) return `${side}, ${significant(100 * Math.abs(weight), 3)}% of capital`;
  const size = significant(100 * Math.abs(position), 3);
  return Math.abs(position) === 1 ? side : `${side}, ${size}% of a full position`;
}

/** A basket's weights in all: "Long 120% and short 45% of capital". */
export function describeHoldings(members: { weight: number }[]): string {
  const [long, short] = [1, -1].map((side) => members.reduce((sum, { weight }) => sum + Math.max(0, side * weight), 0));
  if (long + short === 0) return 'Flat';
  return `Long ${significant(100 * long, 3)}% and short ${significant(100 * short, 3)}% of capital`;
}

/** "It has been long since 2024-04-17." */
export function describeSince({ position, members }: { position: number; members?: unknown[] }, since: string): string {
  if (members) return `No member has changed side since ${since}.`;
  return `It has been ${position === 0 ? 'flat' : position > 0 ? 'long' : 'short'} since ${since}.`;
}
