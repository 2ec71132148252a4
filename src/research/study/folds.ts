import { UserError } from '../../contract/errors';
import { endsOf, type RangeName } from '../../contract/results';
import { COMMON_SETTINGS, type Settings } from '../../contract/settings';
import type { Market } from '../../market/bars';
import { parseTime } from '../../market/clock';
import { describeRows, firstRowFrom, type Rows } from '../../market/ranges';
import type { Resolved } from '../../simulation/resolve';

type Shape = Pick<Settings, 'folds' | 'window' | 'gap' | 'testShare' | 'validationShare'>;

type Folds = Record<RangeName, Rows>[];

const usualGap = (bars: number): number => Math.min(100, Math.ceil(bars / 200));
const firstTestRow = (bars: number, testShare: number): number => Math.round(bars * (1 - testShare));
const validationBars = (earlier: number, validationShare: number): number => Math.ceil(validationShare * earlier);

/** The `testShare` that the setting `testFrom` stands for, if that is set. On daily bars, a date is a trading date. */
export function sharesFrom(market: Market, { settings: { testFrom }, sources }: Resolved): Partial<Shape> {
  if (!testFrom) return {};
  if (sources.testShare === 'given') throw new UserError('test-from-conflict');
  const { time } = market.bars;
  const row = firstRowFrom(time, parseTime(testFrom) - (testFrom.includes(':') ? 0 : (market.dateShift ?? 0)));
  if (row > 0 && row < time.length) return { testShare: 1 - row / time.length };
  const [first, last] = endsOf(describeRows(market, { start: 0, end: time.length }));
  throw new UserError('test-from-outside', { date: testFrom, first, last });
}

/** Cuts the bars that a fold may learn from into train, a gap and validation. */
export function rangesBefore({ start, end }: Rows, gap: number, validationShare: number) {
  const validation = { start: end - validationBars(end - start - gap, validationShare), end };
  return { train: { start, end: validation.start - gap }, validation };
}

/** The test ranges tile the end of the bars. Before each come its own train and validation, with a gap after each. */
export function walkForward(bars: number, shape: Shape): Folds {
  const { folds, window, testShare, validationShare } = shape;
  const gap = shape.gap ?? usualGap(bars);
  const firstTest = firstTestRow(bars, testShare);
  const edge = (fold: number): number => firstTest + Math.round((fold * (bars - firstTest)) / folds);
  if (bars - firstTest < 2 * folds) throw new UserError('too-few-test-bars', { bars: bars - firstTest, folds });
  if (firstTest - 2 * gap < 20) throw new UserError('gaps-too-long', { gap, bars: firstTest });

  return Array.from({ length: folds }, (_, fold) => {
    const test = { start: edge(fold), end: edge(fold + 1) };
    const start = window === 'anchored' ? 0 : test.start - firstTest;
    return { ...rangesBefore({ start, end: test.start - gap }, gap, validationShare), test };
  });
}

/** The default if it fits, or else the number with the fewest decimals that does. */
function plainest(key: 'testShare' | 'validationShare', about: number, fits: (share: number) => boolean): number {
  const rounded = Array.from({ length: 12 }, (_, decimals) => Number(about.toFixed(decimals + 1)));
  return [COMMON_SETTINGS[key].default, ...rounded].find(fits) ?? about;
}

/** The settings from which `walkForward` gives these folds. A study stores its ranges, and not what was asked for. */
export function shapeOf({ folds, window }: { folds: Folds; window: Shape['window'] }): Shape {
  const [{ validation, test }, bars] = [folds[0], folds[folds.length - 1].test.end];
  const gap = test.start - validation.end;
  const sizes = folds.map(({ train, validation: { start, end } }) => [end - start, end - train.start - gap]);
  const least = Math.max(...sizes.map(([own, earlier]) => (own - 1) / earlier));
  const most = Math.min(...sizes.map(([own, earlier]) => own / earlier));
  return {
    folds: folds.length,
    window,
    gap: gap === usualGap(bars) ? null : gap,
    testShare: plainest('testShare', 1 - test.start / bars, (share) => firstTestRow(bars, share) === test.start),
    validationShare: plainest('validationShare', (least + most) / 2, (share) =>
      sizes.every(([own, earlier]) => validationBars(earlier, share) === own),
    ),
  };
}
