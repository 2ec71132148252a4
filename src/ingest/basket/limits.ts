import { MAX_BASKET_BARS, MAX_MEMBERS } from '../../contract/baskets';
import { UserError } from '../../contract/errors';
import type { BasketLimit } from '../../contract/messages/basket-data';

const MOST: Record<BasketLimit, number> = { members: MAX_MEMBERS, bars: MAX_BASKET_BARS, cells: MAX_BASKET_BARS };

export function refuseTooLarge(size: Partial<Record<BasketLimit, number>>): void {
  for (const [limit, most] of Object.entries(MOST) as [BasketLimit, number][]) {
    if ((size[limit] ?? 0) > most) throw new UserError('basket-too-large', { limit, most });
  }
}
