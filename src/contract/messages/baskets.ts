import type { Text } from './text';

/** The codes and fields of messages about trading and studying baskets. */
export interface BasketMessages {
  'not-for-basket': { name: string };
  'setting-for-basket': { key: string };
  'basket-setting-refused': { key: 'quantity' | 'fill' | 'paperFee' };
  'neutral-long-only': object;
  'preset-not-for-basket': { preset: string };
  'test-from-conflict': object;
  'test-from-outside': { date: string; first: string; last: string };
  'no-such-part': { symbol: string };
  'member-has-no-bars': { symbol: string };
  'not-a-portfolio': object;
  'compared-keeps-sizing': { gives: 'positions' | 'weights' };
  survivors: object;
  'positions-need-symbol': { file: string };
  'positions-unknown-symbols': { file: string; dataset: string; symbols: string[] };
  'positions-leave-out': { isClosed: boolean };
  'funding-not-exported': { names: string[] };
  'wide-signals': object;
  'positions-lack-members': { symbols: string[] };
  /** The warning is that of the first of them. */
  'of-members': { symbols: string[]; warning: Text };
  'weights-ignore-stops': object;
  'trained-member-by-member': { preset: string };
  'other-currencies': { currency: string; symbols: string[] };
  'members-under-one-lot': { symbols: string[] };
}
