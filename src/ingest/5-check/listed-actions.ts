// The splits and dividends that a file lists in columns of its own. Vendors write these beside adjusted prices too, so
// each counts only where the prices show it.
import type { Adjustment } from '../../contract/datasets';
import { DAY } from '../../contract/time';
import { isInAdjustedClose, jumpAt } from '../../market/adjust';
import type { Bars, WrittenBars } from '../../market/bars';
import { isSplitName, words } from '../3-detect/column-names';

export interface Action extends Pick<Adjustment, 'kind' | 'ratio'> {
  /** The first at the new price level. */
  row: number;
}

const isDividendName = (name: string): boolean =>
  /\b(?:div|dividend(?:s|e|en|os?)?|divamt|dps|distributions?)\b|分红|派息|配当|дивиденд/.test(words(name)) &&
  !/%|\b(?:yield|rate|ratio|growth|annual|ttm|factor|date|days|cum|next|macd|rsi)\b|率|利回/i.test(
    `${name} ${words(name)}`,
  );

const isFactorName = (name: string): boolean =>
  /(?:\b(?:adj|adjust|adjustment|cum|price|[qh]fq)|^) ?(?:factor|coef\w*)\b|^(?:adj ratio|cfacpr|ajexdi)$|复权因子|調整係数/.test(
    words(name),
  ) && !/\bvol/.test(words(name));

const named = ({ columns }: WrittenBars, test: (name: string) => boolean) =>
  [...columns].filter(([name]) => test(name));

/** On bars shorter than a day, a value may stand on every bar of its date. */
const isRepeat = (time: Float64Array, values: Float64Array, row: number): boolean =>
  values[row] === values[row - 1] && time[row] - time[row - 1] < DAY / 2;

export function dividendsIn({ time, close }: WrittenBars, amounts: Float64Array): Action[] {
  const actions: Action[] = [];
  for (let row = 1; row < time.length; row++)
    if (amounts[row] > 0 && amounts[row] < close[row - 1] && !isRepeat(time, amounts, row))
      actions.push({ row, kind: 'dividend', ratio: 1 - amounts[row] / close[row - 1] });
  return actions;
}

/** A column has a ratio on the day and 0 or 1 on others, or else a running product of them. Either may be inverted. */
function ratiosIn(time: Float64Array, values: Float64Array): { row: number; ratio: number }[] {
  const isSet = (value: number): boolean => value > 0 && value !== 1;
  const isRunning = values.some(
    (value, row) => isSet(value) && value === values[row - 1] && !isRepeat(time, values, row),
  );
  const ratios = [];
  for (let row = 1, last = values[0]; row < values.length; row++) {
    const ratio = isRunning ? values[row] / last : values[row];
    if (isSet(ratio) && !isRepeat(time, values, row)) ratios.push({ row, ratio });
    if (values[row] > 0) last = values[row];
  }
  return ratios;
}

/** A factor that steps by less than this, in logs, stands for a dividend. */
const LEAST_SPLIT = 0.08;

/**
 * @param prices as the adjusted close leaves them
 * @param noise the standard deviation of an ordinary overnight gap, in logs
 * @param paysDividends the user has confirmed some, so the prices are known to be as traded
 */
export function listedActions(bars: WrittenBars, prices: Bars, noise: number, paysDividends: boolean) {
  const gap = (row: number): number => Math.log(jumpAt(prices, row));
  /** The prices move by over half of what is listed, and by more than chance would move them. */
  const areShown = (actions: Action[]): boolean => {
    const size = Math.sqrt(actions.reduce((sum, { ratio }) => sum + Math.log(ratio) ** 2, 0));
    const moved = actions.reduce((sum, { row, ratio }) => sum + Math.log(ratio) * gap(row), 0) / size;
    return moved > Math.max(size / 2, 3 * noise);
  };
  const isOpen = (action: Action): boolean => !isInAdjustedClose(bars, action.row, action);
  const turned = ({ row, ratio }: { row: number; ratio: number }, way = gap(row)): number =>
    Math.log(ratio) * way > 0 ? ratio : 1 / ratio;
  // Vendors may date a split a day from its jump.
  const asSplit = ({ row, ratio }: { row: number; ratio: number }): Action[] =>
    [row, row - 1, row + 1]
      .map((at): Action => ({ row: at, kind: 'split', ratio: turned({ row: at, ratio }) }))
      .filter(
        (split) =>
          areShown([split]) && gap(split.row) / Math.log(split.ratio) < 1.5 + (3 * noise) / Math.abs(Math.log(ratio)),
      )
      .slice(0, 1);

  const actions = named(bars, isSplitName)
    .flatMap(([, values]) => ratiosIn(bars.time, values).flatMap(asSplit))
    // A ratio and its running product may stand side by side.
    .filter(({ row }, at, splits) => splits.findIndex((split) => split.row === row) === at);
  const uncounted: { column: string; rows: number[] }[] = [];
  const dividends = named(bars, isDividendName).slice(0, 1);
  for (const [column, amounts] of dividends) {
    const listed = dividendsIn(bars, amounts).filter(isOpen);
    // The gap of a split says nothing of a dividend on the same day.
    const alone = listed.filter(
      ({ row }) => Math.abs(gap(row)) < LEAST_SPLIT || !actions.some((split) => split.row === row),
    );
    if (paysDividends || areShown(alone)) actions.push(...listed);
    else if (listed.length > 0) uncounted.push({ column, rows: listed.map(({ row }) => row) });
  }
  for (const [, values] of named(bars, isFactorName).slice(0, 1)) {
    const taken = new Set(actions.map(({ row }) => row));
    const steps = ratiosIn(bars.time, values).filter(({ row }) => !taken.has(row));
    const isLarge = ({ ratio }: { ratio: number }): boolean => Math.abs(Math.log(ratio)) >= LEAST_SPLIT;
    const small = steps
      .filter((step) => !isLarge(step) && Math.abs(Math.log(step.ratio)) > 1e-4)
      .map((step): Action => ({ row: step.row, kind: 'dividend', ratio: turned(step, -1) }))
      .filter(isOpen);
    actions.push(
      ...steps
        .filter(isLarge)
        .flatMap(asSplit)
        .filter(({ row }) => !taken.has(row)),
    );
    if (dividends.length === 0 && (paysDividends || areShown(small))) actions.push(...small);
  }
  return { actions, uncounted };
}
