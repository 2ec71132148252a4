import type { Decisions } from '../../agents/policy';
import type { AccountConfig } from '../../contract/results';
import { widthOf } from '../../market/basket';
import type { Bars, Market } from '../../market/bars';
import { reachesZero } from '../../market/below-zero';
import { Random } from '../../market/random';
import { memberRows, sliceMarket } from '../../market/ranges';
import { weightsOf } from '../../trading/weights';

const CUTS = 5;
/** So many bars after a cut are altered, and the rest are removed. */
const ALTERED_BARS = 1000;

type Made = Pick<Decisions, 'positions' | 'outputs'>;

/** Later bars are turned upside down and stretched, so that every direction and every size in them is another. */
function alteredBars(bars: Bars, cut: number, random: Random): Bars {
  const { time, open, high, low, close, volume, columns } = bars;
  const pivot = close[Math.max(0, cut - 1)];
  const turned = reachesZero(bars)
    ? (price: number): number => pivot + 1.5 * (pivot - price)
    : (price: number, widening: number): number =>
        pivot * (pivot / price) ** 1.5 * Math.exp(widening * random.uniform());
  const mirrored = (own: Float64Array, other: Float64Array, widening: number): Float64Array =>
    own.map((price, bar) => (bar < cut ? price : turned(other[bar], widening)));
  const other = (column: Float64Array): Float64Array =>
    column.map((value, bar) => (bar < cut ? value : (1 + Math.abs(value || 0)) * Math.exp(random.normal())));
  return {
    ...{ time, open: mirrored(open, open, 0), close: mirrored(close, close, 0) },
    ...{ high: mirrored(high, low, 0.01), low: mirrored(low, high, -0.01) },
    volume: volume && other(volume),
    columns: new Map([...columns].map(([name, column]) => [name, other(column)])),
  };
}

function alteredFrom(market: Market, cut: number): Market {
  const shorter = sliceMarket(market, { start: 0, end: Math.min(market.bars.time.length, cut + ALTERED_BARS) });
  const [{ basket }, random] = [shorter, new Random(cut)];
  const altered = { ...shorter, bars: alteredBars(shorter.bars, cut, random) };
  if (!basket) return altered;
  const members = basket.members.map((member, index) => {
    const { end: ownCut } = memberRows(basket, index, { start: 0, end: cut });
    return { ...member, market: { ...member.market, bars: alteredBars(member.market.bars, ownCut, random) } };
  });
  return { ...altered, basket: { ...basket, members } };
}

/** What is compared, each with so many numbers for each of the rows. */
interface Compared {
  rows: number;
  columns: ArrayLike<number>[];
}

/** The bars at which a position or a weight differs, or any bit of the probabilities or the value. */
function countMoved(before: Compared, after: Compared, start: number, end: number): number {
  const moved = new Uint8Array(end);
  before.columns.forEach((values, index) => {
    const [width, others] = [values.length / before.rows, after.columns[index]];
    for (let at = width * start; at < width * end; at++)
      if (values[at] !== others[at]) moved[Math.floor(at / width)] = 1;
  });
  return moved.reduce((sum, one) => sum + one, 0);
}

/**
 * At each of several cuts, decides again with the later bars altered and with them cut off, and counts the decisions that move.
 * @param account a basket's, whose weights are compared too: they rest on its volatilities and correlations
 */
export async function* lookAheadCuts(market: Market, make: (market: Market) => Promise<Made>, account?: AccountConfig) {
  async function decide(bars: Market): Promise<Compared> {
    const { positions, outputs } = await make(bars);
    const weights = (bars.basket && account && weightsOf(bars, account, positions)) || [];
    return { rows: positions.length / widthOf(bars), columns: [positions, outputs, weights] };
  }
  const original = await decide(market);
  for (let index = 1; index <= CUTS; index++) {
    const bar = Math.floor((index * market.bars.time.length) / (CUTS + 1));
    const altered = await decide(alteredFrom(market, bar));
    // A peek shows at the last bar wherever that is, so an earlier end does as well, and is quicker.
    const end = Math.max(1, Math.ceil(bar / 10));
    const cutOff = await decide(sliceMarket(market, { start: 0, end }));
    const [earlierMoved, laterMoved] = [
      Math.max(countMoved(original, altered, 0, bar), countMoved(original, cutOff, 0, end)),
      countMoved(original, altered, bar, altered.rows),
    ];
    yield { bar, earlierMoved, laterMoved, fraction: index / CUTS };
  }
}
