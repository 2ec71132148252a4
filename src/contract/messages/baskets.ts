/** The codes and fields of messages about trading and studying baskets. */
export interface BasketMessages {
  'not-for-basket': { name: string };
}
