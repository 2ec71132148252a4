import { UserError } from '../contract/errors';
import type { Scale } from '../contract/members';
import type { Market } from '../market/bars';
import type { Rows } from '../market/ranges';
import { featureFor } from './catalogue';
import { fitScale, standardise } from './scaler';
import { Series } from './series';

/** Standardised features, a row a bar, in memory that threads can share. */
export interface FeatureTable {
  data: Float32Array;
  width: number;
}

/** Bars times features. One buffer ends at 2 GiB. */
const MOST_VALUES = 500_000_000;

export function checkFeatures(names: string[], columns: string[], bars: number): void {
  for (const name of names) featureFor(name, columns);
  if (bars * names.length > MOST_VALUES) {
    const limit = Math.floor(MOST_VALUES / names.length).toLocaleString('en-US');
    throw new UserError(
      `With ${names.length} features an agent takes at most ${limit} bars. Use longer bars or fewer features.`,
    );
  }
}

/** Each feature's values before scaling, one at a time. */
export function* rawFeatures(market: Market, names: string[]): Generator<Float64Array> {
  const [series, columns] = [new Series(market), [...market.bars.columns.keys()]];
  checkFeatures(names, columns, market.bars.time.length);
  for (const name of names) yield featureFor(name, columns)(series);
}

/** Builds the table with a model's scaler, or with one fitted on the training rows alone. */
export function buildFeatures(market: Market, names: string[], scaleBy: Scale[] | Rows) {
  const width = names.length;
  const data = new Float32Array(new SharedArrayBuffer(4 * width * market.bars.time.length));
  const scaler: Scale[] = [];
  for (const values of rawFeatures(market, names)) {
    const feature = scaler.length;
    const scale = Array.isArray(scaleBy) ? scaleBy[feature] : fitScale(values.subarray(scaleBy.start, scaleBy.end));
    for (let bar = 0; bar < values.length; bar++) data[bar * width + feature] = standardise(values[bar], scale);
    scaler.push(scale);
  }
  return { table: { data, width } satisfies FeatureTable, scaler };
}
