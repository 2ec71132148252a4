// The bars that a program holds.
import { datasetWarnings } from '../contract/dataset-warnings';
import { type Dataset, symbolsOf } from '../contract/datasets';
import type { Text } from '../contract/messages';
import { has, isWarning } from '../ingest/shared/stored-notes';
import type { Bars as Columns, Market } from '../market/bars';
import type { InMemory } from '../workspace/store';
import { Handles, noticesOf } from './calls';
import type { Bars, Notice, Prices } from './types';

/** A dataset, and the store that has its bars and those that its formulas may join. */
export interface Held {
  dataset: Dataset;
  store: InMemory;
}

export const heldBars = new Handles<Held>('bars');

export const inMilliseconds = (times: Float64Array): Float64Array => times.map((time) => time / 1000);

/** Each column is copied when it is first read, so that millions of bars are not held twice for nothing. */
function pricesOf({ time, open, high, low, close, volume, columns }: Columns): Prices {
  const copiers = {
    time: () => inMilliseconds(time),
    ...Object.fromEntries(
      Object.entries({ open, high, low, close, volume }).map(([name, values]) => [name, () => values?.slice() ?? null]),
    ),
    columns: () => Object.fromEntries(Array.from(columns, ([name, values]) => [name, values.slice()])),
  };
  const prices = {};
  for (const [name, copy] of Object.entries(copiers)) {
    let copied: unknown;
    Object.defineProperty(prices, name, { enumerable: true, get: () => (copied ??= copy()) });
  }
  return prices as Prices;
}

/** What was found, without its frame. */
function causeOf(note: Text): Text {
  if (has(note, 'note-on-files') || has(note, 'members-summary')) return causeOf(note.fields.note);
  return has(note, 'import-warning') ? note.fields.cause : note;
}

function noticeOf(note: Text): Notice {
  const [{ message }, { code }] = noticesOf([note, causeOf(note)]);
  return { code, message };
}

/** An array that follows the rows of the source is then as long as the bars, but in another order. */
export const wasSorted = ({ notes }: Dataset): boolean =>
  notes
    .map(causeOf)
    .some((note) => has(note, 'newest-first') || (has(note, 'rows-found') && note.fields.finding === 'outOfOrder'));

/** @param doubts those that its edits raised */
export function issueBars(held: Held, market: Market, doubts: Text[]): Bars {
  const { dataset } = held;
  const { name, hash, bars: length, interval, notes } = dataset;
  const symbols = symbolsOf(dataset);
  const members = market.basket?.members.map((member, index) => [symbols[index], pricesOf(member.market.bars)]);
  const bars = Object.assign(pricesOf(market.bars), {
    ...{ name, hash, length, symbols, interval: interval && interval / 1000 },
    members: Object.fromEntries(members ?? []),
    notes: notes.map(noticeOf),
    warnings: [...notes.filter(isWarning), ...doubts, ...datasetWarnings(dataset)].map(noticeOf),
  });
  return heldBars.issue(Object.freeze(bars), held);
}
