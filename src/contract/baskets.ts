// What follows from a basket's list of members.
import type { BasketMember } from './datasets';

export const MAX_MEMBERS = 2000;
/** The limit on its members' bars added up, and on its members times its rows. */
export const MAX_BASKET_BARS = 60_000_000;

/** Symbols that differ only in case are one. */
export const symbolKey = (symbol: string): string => symbol.toUpperCase();

/** The same on every machine, since a model's state is laid out in this order. */
export const bySymbol = (a: Pick<BasketMember, 'name'>, b: Pick<BasketMember, 'name'>): number =>
  symbolKey(a.name) < symbolKey(b.name) ? -1 : 1;
