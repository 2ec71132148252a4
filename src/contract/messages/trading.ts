/** The codes and fields of messages about costs and sizing. Times are in microseconds. */
export interface TradingMessages {
  /** `usual` is in price units, and `fraction` is that over the last price. */
  'spread-charged': { columns: string[]; usual: number; fraction: number };
  'ask-under-bid': { columns: string[]; count: number; first: number };
  'spread-not-charged': { columns: string[]; fault?: 'crossed' | 'empty' | 'too-wide' };
  'spread-needed': { side: string };
}
