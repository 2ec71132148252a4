import type { Decisions } from '../../agents/policy';
import type { Market } from '../../market/bars';
import { reachesZero } from '../../market/below-zero';
import { Random } from '../../market/random';
import { sliceMarket } from '../../market/ranges';

const CUTS = 5;
/** So many bars after a cut are altered, and the rest are removed. */
const ALTERED_BARS = 1000;

type Made = Pick<Decisions, 'positions' | 'outputs'>;

/** Later bars are turned upside down and stretched, so that every direction and every size in them is another. */
function alteredFrom(market: Market, cut: number): Market {
  const shorter = sliceMarket(market, { start: 0, end: Math.min(market.bars.time.length, cut + ALTERED_BARS) });
  const { time, open, high, low, close, volume, columns } = shorter.bars;
  const random = new Random(cut);
  const pivot = close[Math.max(0, cut - 1)];
  const turned = reachesZero(shorter.bars)
    ? (price: number): number => pivot + 1.5 * (pivot - price)
    : (price: number, widening: number): number =>
        pivot * (pivot / price) ** 1.5 * Math.exp(widening * random.uniform());
  const mirrored = (own: Float64Array, other: Float64Array, widening: number): Float64Array =>
    own.map((price, bar) => (bar < cut ? price : turned(other[bar], widening)));
  const other = (column: Float64Array): Float64Array =>
    column.map((value, bar) => (bar < cut ? value : (1 + Math.abs(value || 0)) * Math.exp(random.normal())));
  const bars = {
    ...{ time, open: mirrored(open, open, 0), close: mirrored(close, close, 0) },
    ...{ high: mirrored(high, low, 0.01), low: mirrored(low, high, -0.01) },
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

/** At each of several cuts, decides again with the later bars altered and with them cut off, and counts the decisions that move. */
export async function* lookAheadCuts(market: Market, decide: (market: Market) => Promise<Made>) {
  const original = await decide(market);
  for (let index = 1; index <= CUTS; index++) {
    const bar = Math.floor((index * market.bars.time.length) / (CUTS + 1));
    const altered = await decide(alteredFrom(market, bar));
    // A peek shows at the last bar wherever that is, so an earlier end does as well, and is quicker.
    const end = Math.max(1, Math.ceil(bar / 10));
    const cutOff = await decide(sliceMarket(market, { start: 0, end }));
    const [earlierMoved, laterMoved] = [
      Math.max(countMoved(original, altered, 0, bar), countMoved(original, cutOff, 0, end)),
      countMoved(original, altered, bar, altered.positions.length),
    ];
    yield { bar, earlierMoved, laterMoved, fraction: index / CUTS };
  }
}
