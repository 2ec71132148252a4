import type { Place } from './ingest';
import type { Text } from './text';

/** Some members: how many, and the first few. */
export interface SomeSymbols {
  count: number;
  symbols: string[];
}

const NAMED_SYMBOLS = 5;
export const someSymbols = (symbols: string[]): SomeSymbols => ({
  count: symbols.length,
  symbols: symbols.slice(0, NAMED_SYMBOLS),
});

export type BasketLimit = 'members' | 'bars' | 'cells';

/** The codes and fields of messages about making and changing baskets. */
export interface BasketDataMessages {
  'member-failed': { symbol: string; cause: Text };
  'member-is-ticks': object;
  'member-is-series': object;
  'member-dates-repeat': { date: string };
  'member-intervals-differ': { members: { symbol: string; interval: number }[] };
  'basket-too-large': { limit: BasketLimit; most: number };
  'bad-symbol': { symbol: string; file: string };
  'row-without-symbol': { place: Place };
  'symbol-repeats': { file: string; symbol: string };
  'instruments-no-symbol': { file: string; columns: string[] };
  'instruments-column-repeats': { file: string; column: string };
  'instruments-bad-cell': { place: Place; column: string; cell: string };
  'instruments-row-repeats': { place: Place; symbol: string };
  'instruments-match-none': { file: string; listed: SomeSymbols; members: SomeSymbols };

  // Notes
  'instruments-read': { file: string; count: number; used: string[]; unused: string[] };
  'instruments-without-bars': SomeSymbols & { file: string };
  'members-without-row': SomeSymbols & { file: string };
  'columns-without-prices': SomeSymbols;
  'rows-of-no-member': { count: number; place: Place };
}
