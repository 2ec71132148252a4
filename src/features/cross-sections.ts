// Works out rank(x) and mean(x) across a basket's members, from the bars of each row and earlier ones.
import { LONGEST_CLOSURE } from '../market/basket';
import type { Basket, Market } from '../market/bars';
import { firstRowFrom } from '../market/ranges';
import { featuresAcross } from './catalogue';
import type { Indicator } from './indicator';
import { FeatureStream } from './stream';

type Across = Required<Indicator>['across'];

/** Those that some indicators read, each after any that it reads itself. */
function sectionsIn(indicators: Indicator[]): Across[] {
  const [seen, found] = [new Set<string>(), new Map<string, Across>()];
  const visit = ({ key, inputs, across }: Indicator): void => {
    if (seen.has(key)) return;
    seen.add(key);
    (across ? [across.inner] : inputs).forEach(visit);
    if (across) found.set(across.column, across);
  };
  indicators.forEach(visit);
  return [...found.values()];
}

/** From -1 for the lowest to 1 for the highest. Equal values share the mean of their places. */
function rankIn(sorted: Float64Array, value: number): number {
  const below = firstRowFrom(sorted, value);
  let upTo = below;
  while (sorted[upTo] === value) upTo++;
  return sorted.length > 1 ? (below + upTo - 1) / (sorted.length - 1) - 1 : 0;
}

/** Overwrites each member's values, on its own bars, with their ranks or with the mean of all. */
function compare(name: Across['name'], market: Market, values: Float64Array[]): void {
  const { members, origin } = market.basket as Basket;
  const { time } = market.bars;
  const oldest = LONGEST_CLOSURE + (market.interval ?? 0);
  const [latest, latestTime, room] = [0, 1, 2].map(() => new Float64Array(members.length).fill(NaN));
  const next = new Int32Array(members.length);
  for (let row = 0; row < time.length; row++) {
    let [count, sum] = [0, 0];
    for (let member = 0; member < members.length; member++) {
      const { slots, end } = members[member];
      if (slots[next[member]] === origin + row) {
        latest[member] = values[member][next[member]];
        latestTime[member] = time[row];
      }
      // A member on holiday counts by its last value. One that has been halted for longer than any holiday does not.
      if (Number.isFinite(latest[member]) && origin + row <= end && time[row] - latestTime[member] <= oldest)
        sum += room[count++] = latest[member];
    }
    const sorted = name === 'rank' ? room.subarray(0, count).sort() : null;
    for (let member = 0; member < members.length; member++) {
      if (members[member].slots[next[member]] !== origin + row) continue;
      const own = latest[member];
      values[member][next[member]++] = !sorted ? sum / count : Number.isFinite(own) ? rankIn(sorted, own) : NaN;
    }
  }
}

function withSection(market: Market, { name, inner, column }: Across): Market {
  const basket = market.basket as Basket;
  if (basket.members[0].market.bars.columns.has(column)) return market;
  const values = basket.members.map(({ market: own }) => new FeatureStream([inner]).updateAll(own)[0]);
  compare(name, market, values);
  const members = basket.members.map((member, index) => {
    const { bars } = member.market;
    const columns = new Map(bars.columns).set(column, values[index]);
    return { ...member, market: { ...member.market, bars: { ...bars, columns } } };
  });
  return { ...market, basket: { ...basket, members } };
}

/**
 * A basket whose members have a column for each rank and mean that these features or formulas read. Like any feature, they
 * warm up from the first bar that they are given, so cut a market before this and not after.
 */
export const withCrossSections = (market: Market, names: string[]): Market =>
  market.basket ? sectionsIn(featuresAcross(names)).reduce(withSection, market) : market;
