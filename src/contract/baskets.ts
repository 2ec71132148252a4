// What follows from a basket's list of members.
import type { BasketMember, Dataset } from './datasets';
import { UserError } from './errors';
import { someSymbols } from './messages/basket-data';

export const MAX_MEMBERS = 2000;
/** The limit on its members' bars added up, and on its members times its rows. */
export const MAX_BASKET_BARS = 60_000_000;

/** Symbols that differ only in case are one. */
export const symbolKey = (symbol: string): string => symbol.normalize('NFKC').toUpperCase();

/** The same on every machine, since a model's state is laid out in this order. */
export const bySymbol = (a: Pick<BasketMember, 'name'>, b: Pick<BasketMember, 'name'>): number =>
  symbolKey(a.name) < symbolKey(b.name) ? -1 : 1;

export function memberOf({ name, members }: Pick<Dataset, 'name' | 'members'>, symbol: string): BasketMember {
  if (!members) throw new UserError('not-a-basket', { name });
  const member = members.find((one) => symbolKey(one.name) === symbolKey(symbol));
  if (member) return member;
  throw new UserError('no-such-member', { name, symbol, members: someSymbols(members.map((one) => one.name)) });
}

/** How many jumps wait to be confirmed or dropped, in a dataset or in all the members of a basket. */
export const proposalCount = (
  dataset: Pick<Dataset, 'adjustments'> & { members?: Pick<Dataset, 'adjustments'>[] },
): number =>
  (dataset.members ?? [dataset]).flatMap(({ adjustments }) => adjustments).filter(({ confirmed }) => !confirmed).length;
