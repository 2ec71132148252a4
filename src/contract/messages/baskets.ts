/** The codes and fields of messages about trading and studying baskets. */
export interface BasketMessages {
  'not-for-basket': { name: string };
  'setting-for-basket': { key: string };
  'basket-setting-refused': { key: 'quantity' | 'fill' };
  'neutral-long-only': object;
  'preset-not-for-basket': { preset: string };
  'test-from-conflict': object;
  'test-from-outside': { date: string; first: string; last: string };
  survivors: object;
  'other-currencies': { currency: string; symbols: string[] };
  'members-under-one-lot': { symbols: string[] };
}
