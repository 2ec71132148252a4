// Works out rank(x) and mean(x) across a basket's members, from the bars of each row and earlier ones.
import { LONGEST_CLOSURE } from '../market/basket';
import type { Basket, Market } from '../market/bars';
import { firstRowFrom } from '../market/ranges';
import { featuresAcross } from './catalogue';
import type { Indicator } from './indicator';
import { type FeatureState, FeatureStream } from './stream';

type Across = Required<Indicator>['across'];

/** Those that some indicators read, each after any that it reads itself. */
export function sectionsIn(indicators: Indicator[]): Across[] {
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

/** JSON writes NaN as null. */
export interface CrossSectionState {
  streams: FeatureState[];
  latest: (number | null)[];
  latestTime: number[];
}

/** One rank or mean, fed a basket's rows in time order. Any cutting of the rows into blocks gives the same values. */
export class CrossSection {
  private readonly streams: FeatureStream[];
  private readonly latest: Float64Array;
  private readonly latestTime: Float64Array;

  constructor(
    private readonly across: Across,
    members: number,
  ) {
    this.streams = Array.from({ length: members }, () => new FeatureStream([across.inner]));
    [this.latest, this.latestTime] = [new Float64Array(members).fill(NaN), new Float64Array(members)];
  }

  /** The next rows, with its column in each member. */
  addTo(market: Market): Market {
    const basket = market.basket as Basket;
    const values = basket.members.map(({ market: own }, member) => this.streams[member].updateAll(own)[0]);
    this.compare(market, values);
    const members = basket.members.map((member, index) => {
      const { bars } = member.market;
      const columns = new Map(bars.columns).set(this.across.column, values[index]);
      return { ...member, market: { ...member.market, bars: { ...bars, columns } } };
    });
    return { ...market, basket: { ...basket, members } };
  }

  /** Overwrites each member's values, on its own bars, with their ranks or with the mean of all. */
  private compare(market: Market, values: Float64Array[]): void {
    const { latest, latestTime } = this;
    const { members, origin } = market.basket as Basket;
    const { time } = market.bars;
    const oldest = LONGEST_CLOSURE + (market.interval ?? 0);
    const [room, next] = [new Float64Array(members.length), new Int32Array(members.length)];
    for (let row = 0; row < time.length; row++) {
      let [count, sum] = [0, 0];
      for (let member = 0; member < members.length; member++) {
        if (members[member].slots[next[member]] === origin + row) {
          latest[member] = values[member][next[member]];
          latestTime[member] = time[row];
        }
        // A member on holiday counts by its last value. One that has been halted for longer than any holiday does not.
        if (Number.isFinite(latest[member]) && time[row] - latestTime[member] <= oldest)
          sum += room[count++] = latest[member];
      }
      const sorted = this.across.name === 'rank' ? room.subarray(0, count).sort() : null;
      for (let member = 0; member < members.length; member++) {
        if (members[member].slots[next[member]] !== origin + row) continue;
        const own = latest[member];
        values[member][next[member]++] = !sorted ? sum / count : Number.isFinite(own) ? rankIn(sorted, own) : NaN;
        if (origin + row === members[member].end) latest[member] = NaN;
      }
    }
  }

  save(): CrossSectionState {
    const { streams, latest, latestTime } = this;
    return { streams: streams.map((stream) => stream.save()), latest: [...latest], latestTime: [...latestTime] };
  }

  restore({ streams, latest, latestTime }: CrossSectionState): void {
    this.streams.forEach((stream, member) => stream.restore(streams[member]));
    this.latest.set(latest.map((value) => value ?? NaN));
    this.latestTime.set(latestTime);
  }
}

function withSection(market: Market, across: Across): Market {
  const { members } = market.basket as Basket;
  const isThere = members[0].market.bars.columns.has(across.column);
  return isThere ? market : new CrossSection(across, members.length).addTo(market);
}

/**
 * A basket whose members have a column for each rank and mean that these features or formulas read. Like any feature, they
 * warm up from the first bar that they are given, so cut a market before this and not after.
 */
export const withCrossSections = (market: Market, names: string[]): Market =>
  market.basket ? sectionsIn(featuresAcross(names)).reduce(withSection, market) : market;
