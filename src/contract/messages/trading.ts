import type { Place } from './ingest';
import type { Text } from './text';

/** The codes and fields of messages about costs and sizing. Times are in microseconds. */
export interface TradingMessages {
  /** `usual` is in price units, and `fraction` is that over the last price. */
  'spread-charged': { columns: string[]; usual: number; fraction: number };
  'ask-under-bid': { columns: string[]; count: number; first: number };
  'spread-not-charged': { columns: string[]; fault?: 'crossed' | 'empty' | 'too-wide' };
  'spread-needed': { side: string };

  /** `source` is a file or a column. */
  'funding-column-unclear': { file: string; choices: string[] };
  'funding-bad-row': { place: Place; text: string };
  'funding-several-symbols': { file: string; symbols: string[] };
  'funding-repeats': { source: string; time: number };
  'funding-empty': { source: string };
  'funding-outside-bars': { source: string; first: number; last: number; from: number; to: number };
  'funding-too-high': { source: string; rate: number };
  'funding-no-column': { column: string; columns: string[] };
  'funding-column-unsteady': { column: string };
  'funding-column-unused': { column: string; cause?: Text };
  'funding-not-one-source': object;
  'funding-lost': { source: string };
  'funding-incomplete': { first: string; last: string; gaps?: { from: string; to: string }[] };

  'impact-needs-volume': object;
  'stops-filled-well': { count: number; gain: number };
  'prices-reach-zero': { lowest: number };
  'quantity-needed': object;
  'needs-prices-above-zero': { what: 'features' | 'impact' | 'scan' | 'power' };
  'sizing-conflict': { key: string };
  'quantity-not-lots': { quantity: number; lot: number };
  'capital-under-one-lot': { fraction: number; capital: number; needed: number; currency: string };
  'positions-under-one-lot': { fraction: number };
  'weights-traded': { largest: number };

  'currency-assumed': object;
  'currency-differs': { name: string; quoted: string };
  /** `value` is that of a full position. */
  'ruined-by-leverage': { value: number; capital: number; currency: string };
}
