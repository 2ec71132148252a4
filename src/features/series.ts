import type { Market } from '../market/bars';

/** A value for each bar, from that bar and earlier ones alone. NaN reads as the training mean. */
export type Feature = (series: Series) => Float64Array;

/** A market, with the steps that several features share each worked out once. */
export class Series {
  private readonly made = new Map<Feature, Float64Array>();

  constructor(readonly market: Market) {}

  shared(feature: Feature): Float64Array {
    if (!this.made.has(feature)) this.made.set(feature, feature(this));
    return this.made.get(feature) as Float64Array;
  }

  map(valueAt: (bar: number) => number): Float64Array {
    const values = new Float64Array(this.market.bars.time.length);
    for (let bar = 0; bar < values.length; bar++) values[bar] = valueAt(bar);
    return values;
  }
}
