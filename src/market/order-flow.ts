export const ORDER_EVENTS = ['add', 'fill', 'cancel', 'move'] as const;
export type OrderEvent = (typeof ORDER_EVENTS)[number];
export const MEASURES = ['count', 'volume'] as const;

/** A fill's side is the aggressor's, and its columns are named as those of trades with a side are. */
export function flowColumn(event: OrderEvent, side: 'buy' | 'sell', measure: (typeof MEASURES)[number]): string {
  return event === 'fill' ? `${side}_${measure}` : `${event}_${side}_${measure}`;
}

/** They count what happened in a bar, so a longer bar has their sum. */
export const FLOW_COLUMNS = new Set(
  ORDER_EVENTS.flatMap((event) =>
    MEASURES.flatMap((measure) => [flowColumn(event, 'buy', measure), flowColumn(event, 'sell', measure)]),
  ),
);
