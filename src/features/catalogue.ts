// Features by name.
import { UserError } from '../contract/errors';
import { joinedIn } from '../contract/joins';
import { itemsOf } from '../contract/setting-fields';
import { BUILT_IN } from './built-in';
import { columnInFormula, compileFormula, nearestName, type Scope, settleFormula } from './formula/compile';
import { BAR_NAMES, FUNCTIONS, standsAlone, usageOf } from './formula/functions';
import { column, type Indicator } from './indicator';
import { INDICATOR_SETS } from './indicator-sets';
import { OHLCV_FEATURES } from './ohlcv';
import { LEVELS, ORDER_FLOW } from './papers';
import { SCALED_FEATURES } from './scaled';
import { FeatureStream } from './stream';

/** Keeps a user's column apart from a built-in feature of the same name. */
const COLUMN = 'column:';

/** A name that is no formula by itself. Whatever is neither this nor a key is a formula. */
const isBareName = (item: string): boolean => /^[\p{L}_][\p{L}\p{N}_.]*$/u.test(item) && !standsAlone(item);

function lookUp(name: string): Indicator | undefined {
  if (name.startsWith(COLUMN)) return column(name.slice(COLUMN.length));
  return BUILT_IN.get(name) ?? (isBareName(name) ? undefined : compileFormula(name));
}

/** A formula as an item of the setting `features`, where a bare `volume` or `close` is the built-in feature. */
export const formulaAsItem = (formula: string): string =>
  BUILT_IN.has(formula.trim()) && BAR_NAMES.has(formula.trim()) ? `(${formula.trim()})` : formula;

export const isFormula = (name: string): boolean => !name.startsWith(COLUMN) && !BUILT_IN.has(name);

/** One of a model's inputs, as a formula names it. */
export const formulaOfFeature = (name: string): string =>
  name.startsWith(COLUMN) ? columnInFormula(name.slice(COLUMN.length)) : name === 'volume' ? 'relativeVolume' : name;

/** As many of the A3C paper's 37 as these columns allow; none if they hold no order flow. */
export function orderFlowNames(columns: string[]): string[] {
  const names = Object.keys(ORDER_FLOW).filter((name) =>
    ORDER_FLOW[name].columns.every((needed) => columns.includes(needed)),
  );
  return names.length > 0 ? [...Object.keys(LEVELS), ...names] : [];
}

/** Turns the `features` setting into the names of a bar's inputs. */
export function featureNames(setting: string, columns: string[], scope: Scope = { columns }): string[] {
  const namesOf = (item: string): string[] => {
    if (item === 'ohlcv') return Object.keys(OHLCV_FEATURES);
    if (item === 'scaled') return Object.keys(SCALED_FEATURES);
    if (item === 'orderflow') return orderFlowNames(columns);
    if (item === 'columns') return columns.map((name) => COLUMN + name);
    if (columns.includes(item)) return [COLUMN + item];
    const set = INDICATOR_SETS.get(item)?.formulas(scope.interval ?? 0);
    if (set) return set.map((formula) => settleFormula(formula, scope));
    if (item.startsWith(COLUMN) || BUILT_IN.has(item)) return [item];
    return isBareName(item) || /^ta-\w+$/.test(item) ? [] : [settleFormula(item, scope)];
  };
  const names = itemsOf(setting).flatMap((item) => {
    const own = namesOf(item);
    if (own.length > 0) return own;
    const known = ['scaled', 'ohlcv', 'orderflow', 'columns', ...INDICATOR_SETS.keys(), ...columns, ...BUILT_IN.keys()];
    const called = FUNCTIONS.get(item);
    const nearest = called ? usageOf(item, called) : known.includes(item) ? undefined : nearestName(item, known);
    throw new UserError('feature-not-in-dataset', { feature: item, columns, nearest });
  });
  return [...new Set(names)];
}

/** @param columns the dataset's extra ones */
export function featureFor(name: string, columns: string[]): Indicator {
  const feature = lookUp(name);
  if (!feature) throw new UserError('unknown-feature', { feature: name });
  const lacking = feature.columns.find((needed) => !columns.includes(needed) && !joinedIn(needed));
  if (lacking) throw new UserError('model-lacks-column', { column: lacking, columns });
  return feature;
}

/** These features of a dataset, ready for its first bar. */
export const streamOf = (names: string[], columns: string[]): FeatureStream =>
  new FeatureStream(names.map((name) => featureFor(name, columns)));

/** Those of some features that may compare a basket's members. Most do not, and need not be compiled to tell. */
export const featuresAcross = (names: string[]): Indicator[] =>
  names.filter((name) => isFormula(name) && /\b(?:rank|mean)\s*\(/.test(name)).map((name) => compileFormula(name));

/** The dataset's extra columns that these features read. */
export const columnsRead = (names: string[]): string[] => names.flatMap((name) => lookUp(name)?.columns ?? []);
