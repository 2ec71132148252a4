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
  'instruments-ambiguous-number': { place: Place; cell: string };
  'instruments-row-repeats': { place: Place; symbol: string };
  'instruments-match-none': { file: string; listed: SomeSymbols; members: SomeSymbols };
  'member-reaches-zero': { lowest: number };
  'member-twice': { symbol: string };
  'members-partly-simulated': { simulated: SomeSymbols; real: SomeSymbols };
  'not-a-basket': { name: string };
  'no-such-member': { name: string; symbol: string; members: SomeSymbols };
  'symbol-not-in-files': { symbol: string; members: SomeSymbols };
  'instruments-need-basket': object;
  'edit-needs-symbol': object;
  'basket-of-lone-bars': object;
  'basket-left-empty': { name: string };
  'basket-nothing-new': { name: string };

  // Warnings on results
  'members-unconfirmed': SomeSymbols & { name: string };
  'members-funding-incomplete': SomeSymbols;

  // Notes on what was done
  'members-appended': { bars: number; extended: number; added: SomeSymbols };
  'members-not-extended': SomeSymbols;
  'members-left-out': SomeSymbols;
  'member-interval-taken': { interval: number };
  'source-datasets': { names: Text };
  'instruments-read': { file: string; count: number; used: string[]; unused: string[] };
  'instruments-without-bars': SomeSymbols & { file: string };
  'members-without-row': SomeSymbols & { file: string };
  'columns-without-prices': SomeSymbols;
  'rows-of-no-member': { count: number; place: Place };

  // Notes that sum up the members as they are now
  'members-summary': { note: Text };
  'column-not-in-all': { column: string; having: SomeSymbols };
  'members-warned': SomeSymbols;
  'members-short': SomeSymbols;
  'members-proposed': SomeSymbols;
  'members-repaired': SomeSymbols;
  'members-ended': SomeSymbols;
  'members-look-like-pairs': SomeSymbols;
  'members-stamps-differ': SomeSymbols;
  'members-zones-differ': SomeSymbols;
}
