import type { Decisions } from '../agents/policy';
import type { Market } from '../market/bars';
import { Random } from '../market/random';
import { sliceMarket } from '../market/ranges';

const CUTS = 5;
/** So many bars after a cut are altered, and the rest are removed. */
const ALTERED_BARS = 1000;

type Made = Pick<Decisions, 'positions' | 'outputs'>;

function alteredFrom(market: Market, cut: number): Market {
  const shorter = sliceMarket(market, { start: 0, end: Math.min(market.bars.time.length, cut + ALTERED_BARS) });
  const { time, open, high, low, close, volume, columns } = shorter.bars;
  const random = new Random(cut);
  const factors = time.map((_, bar) => (bar < cut ? 1 : Math.exp(0.02 * random.normal())));
  const price = (column: Float64Array): Float64Array => column.map((value, bar) => value * factors[bar]);
  const other = (column: Float64Array): Float64Array =>
    column.map((value, bar) => (bar < cut ? value : (1 + Math.abs(value || 0)) * Math.exp(random.normal())));
  const bars = {
    ...{ time, open: price(open), high: price(high), low: price(low), close: price(close) },
    volume: volume && other(volume),
    columns: new Map([...columns].map(([name, column]) => [name, other(column)])),
  };
  return { ...shorter, bars };
}

/** The bars at which the position differs, or any bit of the probabilities or the value. */
function countMoved(before: Made, after: Made, start: number, end: number): number {
  const width = before.outputs.length / before.positions.length;
  let moved = 0;
  for (let bar = start; bar < end; bar++) {
    let differs = before.positions[bar] !== after.positions[bar];
    for (let at = width * bar; at < width * (bar + 1); at++) differs ||= before.outputs[at] !== after.outputs[at];
    if (differs) moved++;
  }
  return moved;
}

/** Alters every bar from each of several cuts on, decides again, and counts the decisions that move on each side. */
export async function* lookAheadCuts(market: Market, decide: (market: Market) => Promise<Made>) {
  const original = await decide(market);
  for (let index = 1; index <= CUTS; index++) {
    const bar = Math.floor((index * market.bars.time.length) / (CUTS + 1));
    const altered = await decide(alteredFrom(market, bar));
    const [earlierMoved, laterMoved] = [
      countMoved(original, altered, 0, bar),
      countMoved(original, altered, bar, altered.positions.length),
    ];
    yield { bar, earlierMoved, laterMoved, fraction: index / CUTS };
  }
}
