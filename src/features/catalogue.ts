// Features by name.
import { UserError } from '../contract/errors';
import { itemsOf } from '../contract/setting-fields';
import { OHLCV_FEATURES } from './ohlcv';
import { change, LEVELS, ORDER_FLOW } from './papers';
import type { Feature } from './series';

/** Keeps a user's column apart from a built-in feature of the same name. */
const COLUMN = 'column:';

const FROM_BARS = new Map(Object.entries({ ...OHLCV_FEATURES, ...LEVELS, change }));

/** A feature, and the extra columns that it reads. */
function lookUp(name: string): { feature: Feature; needs: readonly string[] } | undefined {
  if (name.startsWith(COLUMN)) {
    const column = name.slice(COLUMN.length);
    return { feature: ({ market }) => market.bars.columns.get(column) as Float64Array, needs: [column] };
  }
  const feature = FROM_BARS.get(name);
  return feature ? { feature, needs: [] } : ORDER_FLOW.get(name);
}

const listed = (columns: string[]): string =>
  columns.length > 0 ? `Its extra columns are: ${columns.join(', ')}.` : 'It has no extra columns.';

/** As many of the A3C paper's 37 as these columns allow; none if they hold no order flow. */
export function orderFlowNames(columns: string[]): string[] {
  const names = [...ORDER_FLOW].filter(([, { needs }]) => needs.every((column) => columns.includes(column)));
  return names.length > 0 ? [...Object.keys(LEVELS), ...names.map(([name]) => name)] : [];
}

/** Turns the `features` setting into the names of a bar's inputs. */
export function featureNames(setting: string, columns: string[]): string[] {
  const namesOf = (item: string): string[] => {
    if (item === 'ohlcv') return Object.keys(OHLCV_FEATURES);
    if (item === 'orderflow') return orderFlowNames(columns);
    if (item === 'columns') return columns.map((column) => COLUMN + column);
    return columns.includes(item) ? [COLUMN + item] : lookUp(item) ? [item] : [];
  };
  const names = itemsOf(setting).flatMap((item) => {
    if (namesOf(item).length > 0) return namesOf(item);
    throw new UserError(`The setting features names "${item}", which this dataset cannot give. ${listed(columns)}`);
  });
  return [...new Set(names)];
}

export function featureFor(name: string, columns: string[]): Feature {
  const found = lookUp(name);
  if (!found)
    throw new UserError(`The model needs the feature "${name}", which this Holdout does not know. Update Holdout.`);
  const lacking = found.needs.find((column) => !columns.includes(column));
  if (lacking)
    throw new UserError(`The model needs the column "${lacking}", which this dataset lacks. ${listed(columns)}`);
  return found.feature;
}

/** The dataset's extra columns that these features read. */
export const columnsRead = (names: string[]): string[] => names.flatMap((name) => lookUp(name)?.needs ?? []);
