// Other datasets that formulas read through of().
import type { Dataset } from './datasets';
import { DAY } from './time';

export type Join = NonNullable<Dataset['joins']>[number];

/** Values over time that are no prices, such as funding rates. They are its extra columns, and its prices are all 1. */
export const isSeries = ({ reading }: Pick<Dataset, 'reading'>): boolean => reading?.found?.series === true;

export const isResampled = ({ reading, interval }: Dataset): boolean =>
  reading?.found !== undefined && reading.found.interval !== interval;

const DAYS_OF_A_MARKET_THAT_NEVER_SHUTS = 360;

/** Whether it is known at what time of day its daily bars close. */
export function hasKnownClose(dataset: Dataset): boolean {
  const { hours, daysPerYear, dayEnd } = dataset.instrument;
  if (dataset.interval !== DAY || isSeries(dataset)) return false;
  const isCutByTheClock = isResampled(dataset) && dayEnd !== '00:00';
  return hours !== undefined || daysPerYear >= DAYS_OF_A_MARKET_THAT_NEVER_SHUTS || isCutByTheClock;
}

/** A formula, worked out on another dataset. `dataset` is the name that `of` gives it. */
export interface Joined {
  dataset: string;
  formula: string;
}

/** It reaches a market as an extra column of this name. Import allows no quotes in a column's name, so none can clash. */
export const joinedName = ({ dataset, formula }: Joined): string => `of(${JSON.stringify(dataset)}, ${formula})`;

/** Undefined for a column of the dataset's own. */
export function joinedIn(column: string): Joined | undefined {
  const [, dataset, formula] = /^of\(("(?:\\.|[^"\\])*"), (.*)\)$/s.exec(column) ?? [];
  return dataset === undefined ? undefined : { dataset: JSON.parse(dataset), formula };
}

/** The dataset with no more of its joins than these columns need. */
export function joinedFor(dataset: Dataset, columns: string[]): Dataset {
  if (!dataset.joins) return dataset;
  const joins = dataset.joins
    .map((join) => ({
      ...join,
      formulas: join.formulas.filter((formula) => columns.includes(joinedName({ dataset: join.alias, formula }))),
    }))
    .filter(({ formulas }) => formulas.length > 0);
  return { ...dataset, joins: joins.length > 0 ? joins : undefined };
}
