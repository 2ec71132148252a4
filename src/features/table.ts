import { UserError } from '../contract/errors';
import type { Scale } from '../contract/members';
import type { Market } from '../market/bars';
import { type Rows, sliceMarket } from '../market/ranges';
import { shared } from '../market/shared-memory';
import { featureFor, streamOf } from './catalogue';
import { fitScale, standardise } from './scaler';

/** Standardised features, a row a bar, in memory that threads can share. */
export interface FeatureTable {
  data: Float32Array;
  width: number;
}

/** Bars times features. One buffer ends at 2 GiB. */
const MOST_VALUES = 500_000_000;

/** Columns go into the rows in blocks that fit the cache. One at a time, each would fetch the whole table again. */
const [FEATURES_AT_ONCE, BARS_AT_ONCE] = [8, 128];
/** Where the scaler is known, bars are streamed so many at a time, and no indicator's values leave the cache. */
const STREAMED_AT_ONCE = 2 ** 13;

export function checkFeatures(names: string[], columns: string[], bars: number): void {
  for (const name of names) featureFor(name, columns);
  const limit = Math.floor(MOST_VALUES / names.length);
  if (bars > limit) throw new UserError('feature-table-too-large', { features: names.length, limit });
}

function checkedStream({ bars }: Market, names: string[]) {
  const columns = [...bars.columns.keys()];
  checkFeatures(names, columns, bars.time.length);
  return streamOf(names, columns);
}

/** Each feature's values before scaling, one at a time: all the bars, as one block of a stream. */
export const rawFeatures = (market: Market, names: string[]): Generator<Float64Array> =>
  checkedStream(market, names).update(market);

function writeScaled(values: Float64Array, scale: Scale, column: Float32Array): void {
  for (let bar = 0; bar < values.length; bar++) column[bar] = standardise(values[bar], scale);
}

function copyIntoRows({ data, width }: FeatureTable, firstFeature: number, columns: Float32Array[]): void {
  for (let first = 0; first < columns[0].length; first += BARS_AT_ONCE) {
    const end = Math.min(first + BARS_AT_ONCE, columns[0].length);
    for (let index = 0; index < columns.length; index++) {
      const column = columns[index];
      for (let bar = first; bar < end; bar++) data[bar * width + firstFeature + index] = column[bar];
    }
  }
}

/** Builds the table with a model's scaler, or with one fitted on the training rows alone. */
export function buildFeatures(market: Market, names: string[], scaleBy: Scale[] | Rows) {
  const [width, bars] = [names.length, market.bars.time.length];
  const stream = checkedStream(market, names);
  const table: FeatureTable = { data: shared(Float32Array, width * bars), width };
  const atOnce = Array.isArray(scaleBy) ? Math.min(bars, STREAMED_AT_ONCE) : bars;
  const room = names.slice(0, FEATURES_AT_ONCE).map(() => new Float32Array(atOnce));
  const scaler = Array.isArray(scaleBy) ? scaleBy : [];
  for (let start = 0; start < bars; start += atOnce) {
    const end = Math.min(bars, start + atOnce);
    const rows = { data: table.data.subarray(start * width), width };
    const columns = room.map((column) => column.subarray(0, end - start));
    let feature = 0;
    for (const values of stream.update(sliceMarket(market, { start, end }))) {
      const place = feature % columns.length;
      if (!Array.isArray(scaleBy)) scaler.push(fitScale(values.subarray(scaleBy.start, scaleBy.end)));
      writeScaled(values, scaler[feature], columns[place]);
      if (place === columns.length - 1 || feature === width - 1)
        copyIntoRows(rows, feature - place, columns.slice(0, place + 1));
      feature++;
    }
  }
  return { table, scaler };
}
