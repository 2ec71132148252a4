import { UserError } from '../contract/errors';
import type { Scale } from '../contract/members';
import { itemsOf } from '../contract/setting-fields';
import type { Market } from '../market/bars';
import type { Rows } from '../market/ranges';
import { BUILT_IN_FEATURES, OHLCV_FEATURES, Series } from './ohlcv';
import { fitScale, standardise } from './scaler';

/** Standardised features, a row a bar, in memory that threads can share. */
export interface FeatureTable {
  data: Float32Array;
  width: number;
}

/** Keeps a user's column apart from a built-in feature of the same name. */
const COLUMN = 'column:';

/** Bars times features. One buffer ends at 2 GiB. */
export const MOST_FEATURE_VALUES = 500_000_000;

const listed = (columns: string[]): string =>
  columns.length > 0 ? `Its extra columns are: ${columns.join(', ')}.` : 'It has no extra columns.';

/** Turns the `features` setting into the names of a bar's inputs. */
export function featureNames(setting: string, columns: string[]): string[] {
  const names = itemsOf(setting).flatMap((item) => {
    if (item === 'ohlcv') return Object.keys(OHLCV_FEATURES);
    if (item === 'columns' && columns.length > 0) return columns.map((column) => COLUMN + column);
    if (columns.includes(item)) return COLUMN + item;
    if (Object.hasOwn(BUILT_IN_FEATURES, item)) return item;
    throw new UserError(`The setting features names "${item}", which this dataset cannot give. ${listed(columns)}`);
  });
  return [...new Set(names)];
}

export function checkFeatures(names: string[], columns: string[], bars: number): void {
  for (const name of names) {
    if (name.startsWith(COLUMN) && !columns.includes(name.slice(COLUMN.length))) {
      throw new UserError(
        `The model needs the column "${name.slice(COLUMN.length)}", which this dataset lacks. ${listed(columns)}`,
      );
    }
    if (!name.startsWith(COLUMN) && !Object.hasOwn(BUILT_IN_FEATURES, name)) {
      throw new UserError(`The model needs the feature "${name}", which this Holdout does not know. Update Holdout.`);
    }
  }
  if (bars * names.length > MOST_FEATURE_VALUES) {
    const limit = Math.floor(MOST_FEATURE_VALUES / names.length).toLocaleString('en-US');
    throw new UserError(
      `With ${names.length} features an agent takes at most ${limit} bars. Use longer bars or fewer features.`,
    );
  }
}

/** Builds the table with a model's scaler, or with one fitted on the training rows alone. */
export function buildFeatures(market: Market, names: string[], scaleBy: Scale[] | Rows) {
  const { time, columns } = market.bars;
  checkFeatures(names, [...columns.keys()], time.length);
  const width = names.length;
  const data = new Float32Array(new SharedArrayBuffer(4 * width * time.length));
  const series = new Series(market);

  const scaler = names.map((name, feature) => {
    const values = name.startsWith(COLUMN)
      ? (columns.get(name.slice(COLUMN.length)) as Float64Array)
      : BUILT_IN_FEATURES[name](series);
    const scale = Array.isArray(scaleBy) ? scaleBy[feature] : fitScale(values.subarray(scaleBy.start, scaleBy.end));
    for (let bar = 0; bar < values.length; bar++) {
      data[bar * width + feature] = standardise(values[bar], scale);
    }
    return scale;
  });
  return { table: { data, width } satisfies FeatureTable, scaler };
}
