// A basket's account: each member's own costs, and how the capital is shared among them.
import type { BasketMember } from '../contract/datasets';
import { UserError } from '../contract/errors';
import { type AccountConfig, COST_NAMES, memberCosts } from '../contract/results';
import type { Settings } from '../contract/settings';
import { closeTogether } from '../market/basket';
import { median } from '../market/median';

/** @param accounts what each member would have by itself */
export function withPortfolio<Whole extends { settings: Settings; accounting: AccountConfig }>(
  whole: Whole,
  members: BasketMember[],
  accounts: AccountConfig[],
): Whole {
  const { settings, accounting } = whole;
  const { allocation, maxWeight, marketNeutral, longOnly, quantity, fill } = settings;
  const fillsAtNextClose = !closeTogether(members);
  if (quantity !== null) throw new UserError('basket-setting-refused', { key: 'quantity' });
  if (fillsAtNextClose && fill === 'close') throw new UserError('basket-setting-refused', { key: 'fill' });
  if (marketNeutral && longOnly) throw new UserError('neutral-long-only');

  const charged = COST_NAMES.filter((cost) => accounts.some(({ costs }) => costs[cost] !== undefined));
  const medians = charged.map((cost) => [cost, median(accounts.map(({ costs }) => costs[cost] ?? 0))] as const);
  const stated = charged.filter((cost) => accounts.every(({ stated }) => stated?.[cost]));
  return {
    ...whole,
    settings: { ...settings, ...Object.fromEntries(medians.map(([cost, value]) => [`costs.${cost}`, value])) },
    accounting: {
      ...accounting,
      costs: { ...accounting.costs, ...Object.fromEntries(medians) },
      assumed: [...new Set(accounts.flatMap(({ assumed }) => assumed))],
      stated: { ...Object.fromEntries(stated.map((cost) => [cost, 'instrument'])), ...accounting.stated },
      ...{ lot: undefined, quotes: undefined, funding: undefined, rollsPerYear: undefined },
      portfolio: {
        allocation,
        maxWeight: maxWeight ?? undefined,
        marketNeutral: marketNeutral || undefined,
        fillsAtNextClose,
        members: accounts.map((own, index) => ({
          ...memberCosts.parse(own),
          symbol: members[index].name,
          // With no rate of exchange, the capital buys no known number of its lots.
          ...(own.currency !== accounting.currency && { lot: undefined }),
        })),
      },
    },
  };
}
