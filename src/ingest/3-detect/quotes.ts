// Files of bids and asks. One side alone moves whenever the spread does, so the price is the mid.
import type { ColumnRole } from '../../contract/importing';
import { isOpeningQuote } from '../../contract/quotes';
import { fractionOf } from '../shared/statistics';
import { words } from './column-names';
import type { Header } from './header';

export interface Quotes {
  /** The columns of the last bid and ask. */
  bid: number;
  ask: number;
  /** Those of a bar's first, if it has them. */
  atOpen?: [bid: number, ask: number];
  /** For each column of prices that stands for a mid, the columns of its two sides. */
  mids: Map<number, [bid: number, ask: number]>;
}

const PRICES: ColumnRole[] = ['open', 'high', 'low', 'close', 'price'];
const SIDE = /\b(?:bid|ask|offer)(?=\b|open|high|low|close|price)/;

export const sideOf = (name: string): string | undefined => SIDE.exec(words(name))?.[0].replace('offer', 'ask');

/** Which price of the bar a column of bids, asks or spreads is: "high" for ask_high. */
export const quotedPrice = (name: string): string | undefined =>
  isOpeningQuote(name) ? 'open' : sideOf(name) && /open|high|low/.exec(words(name))?.[0];

/** The two sides of the quote that a column is one side of. */
function pairOf({ names }: Header, values: number[][], index: number): [number, number] | undefined {
  const side = sideOf(names[index]);
  const rest = (name: string): string => words(name).replace(SIDE, '');
  if (side) {
    const other = names.findIndex((name) => (sideOf(name) ?? side) !== side && rest(name) === rest(names[index]));
    if (other < 0 || !values[other].some((value) => value > 0)) return undefined;
    return side === 'bid' ? [index, other] : [other, index];
  }
  // With no names, two columns of prices are a quote if the second is always a little above the first.
  const isNear = (other: number, test = (ratio: number) => Math.abs(ratio - 1) < 0.01): boolean =>
    fractionOf(values[other], (value, row) => test(value / values[index][row])) > 0.95;
  const isLonePair = names.every((name) => name === '') && [...names.keys()].filter((at) => isNear(at)).length === 2;
  return isLonePair && index + 1 in names && isNear(index + 1, (ratio) => ratio > 1 && ratio < 1.01)
    ? [index, index + 1]
    : undefined;
}

/** `values` are the sampled numbers of each column. Undefined unless the prices are one side of a quote. */
export function findQuotes(header: Header, roles: ColumnRole[], values: number[][], chosen: string[] = []) {
  const prices = [...roles.keys()].filter((index) => PRICES.includes(roles[index]));
  const last = roles.indexOf(roles.includes('close') ? 'close' : 'price');
  const pair = pairOf(header, values, last);
  if (!pair) return undefined;
  const mids: Quotes['mids'] = new Map();
  for (const index of prices) {
    const sides = pairOf(header, values, index);
    if (sides) mids.set(index, sides);
  }
  const atOpen = mids.get(roles.indexOf('open'));
  // A user who names one side as the price gets that side.
  const isChosen = chosen.some((choice) => /^(?:close|price)=/.test(choice));
  if (isChosen || mids.size < prices.length) mids.clear();
  return { bid: pair[0], ask: pair[1], atOpen, mids } satisfies Quotes;
}

/** The unit of MetaTrader's spread. It writes every decimal of a price, zeros too. */
export function findPoint({ names, sample }: Header, roles: ColumnRole[]): number | undefined {
  if (!names.includes('<SPREAD>')) return undefined;
  const decimals = sample.map((cells) => /[.,](\d+)$/.exec(`${cells[roles.indexOf('close')]}`)?.[1].length ?? 0);
  return new Set(decimals).size === 1 ? 10 ** -decimals[0] : undefined;
}
