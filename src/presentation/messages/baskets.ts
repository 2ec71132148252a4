import type { BasketMessages } from '../../contract/messages/baskets';
import type { Wording } from './wording';

export const BASKETS: Wording<BasketMessages> = {
  'not-for-basket': ({ name }) => `"${name}" is a basket, and this works on one instrument at a time.`,
};
