// What a column's values say about it, when its name says nothing.
import { upperMedian } from '../../market/median';
import { fractionOf, stepsOf } from '../shared/statistics';

/** The usual change from one row to the next, as a fraction; Infinity for a column that cannot be a price. */
export function roughness(values: number[]): number {
  const positive = values.filter((value) => value > 0);
  if (positive.length < values.length / 2) return Infinity;
  const steps = positive.slice(1).map((value, row) => Math.min(1, Math.abs(Math.log(value / positive[row]))));
  return steps.reduce((sum, step) => sum + step, 0) / (steps.length || 1);
}

/** Whole numbers that only ever rise, or only ever fall: ids and times. A short run shows it only by steps of one. */
export function isCounter(values: number[], strictly = false): boolean {
  const steps = stepsOf(values);
  if (steps.length === 0 || !values.every(Number.isInteger)) return false;
  if (strictly && steps.length < 12) return steps.every((step) => step === 1) || values[0] > 1e8;
  return steps.every((step) => step > 0) || steps.every((step) => step < 0);
}

/** Whether a column stays near a price, as another price of the same instrument does. */
export const isNear = (values: number[], prices: number[]): boolean =>
  fractionOf(values, (value, row) => Math.abs(value / prices[row] - 1) < 0.1) > 0.8;

/** Whether one column is the other times the price, or times the price and a contract's multiplier. */
export function isTurnover(money: number[], units: number[], prices: number[]): boolean {
  const rows = [...units.keys()].filter((row) => units[row] > 0);
  const excess = (row: number, power = 1): number => Math.log(money[row] / units[row] / prices[row] ** power);
  const isPlain = (row: number): boolean => Math.abs(excess(row)) < Math.min(0.2, Math.abs(excess(row, -1)));
  const multiplier = upperMedian(rows.map((row) => excess(row)));
  const isMultiplied = (row: number): boolean =>
    money[row] > 2 * units[row] && Math.abs(excess(row) - multiplier) < 0.02;
  // Shares are a fixed multiple of lots.
  const varies = rows.length >= 5 && rows.some((row) => Math.abs(excess(row, 0) - excess(rows[0], 0)) > 1e-9);
  return money !== units && (fractionOf(rows, isPlain) > 0.8 || (varies && fractionOf(rows, isMultiplied) > 0.8));
}

export const BAR_PRICES = ['open', 'high', 'low', 'close'] as const;

export interface PriceColumns extends Record<(typeof BAR_PRICES)[number], number> {
  /** The values, and not only the usual order of columns, tell the open from the close. */
  isShown: boolean;
}

/** Four neighbouring columns of which one is always the highest and one the lowest. */
export function findPrices(candidates: number[], values: number[][], newestFirst: boolean): PriceColumns | null {
  for (let first = 0; first + 4 <= candidates.length; first++) {
    const four = candidates.slice(first, first + 4);
    const rows = [...values[four[0]].keys()].filter((row) => four.every((index) => values[index][row] > 0));
    const extremes = (pick: typeof Math.max): number[] =>
      rows.map((row) => pick(...four.map((index) => values[index][row])));
    const [highs, lows] = [extremes(Math.max), extremes(Math.min)];
    if (fractionOf(highs, (high, at) => high < 2 * lows[at]) < 0.8) continue;

    // Among equals, the usual places win: second for the high, third for the low.
    const likeliest = (indexes: number[], wanted: number[]): number | undefined => {
      const fraction = (index: number): number => fractionOf(rows, (row, at) => values[index][row] === wanted[at]);
      return indexes.filter((index) => fraction(index) > 0.9).sort((a, b) => fraction(b) - fraction(a))[0];
    };
    const high = likeliest([four[1], four[2], four[0], four[3]], highs);
    const low = likeliest(
      [four[2], four[1], four[3], four[0]].filter((index) => index !== high),
      lows,
    );
    if (high === undefined || low === undefined) continue;

    // A bar opens near where the one before it closed.
    const [left, right] = four.filter((index) => index !== high && index !== low);
    const distance = (open: number, close: number): number =>
      rows.slice(1).reduce((sum, row, at) => {
        const [earlier, later] = newestFirst ? [row, rows[at]] : [rows[at], row];
        return sum + Math.abs(values[open][later] - values[close][earlier]);
      }, 0);
    const leads = (open: number, close: number): boolean =>
      rows.length >= 3 && distance(open, close) < (rows.length >= 10 ? 0.8 : 0.1) * distance(close, open);
    const isSwapped = leads(right, left);
    return {
      high,
      low,
      open: isSwapped ? right : left,
      close: isSwapped ? left : right,
      isShown: isSwapped || leads(left, right),
    };
  }
  return null;
}
