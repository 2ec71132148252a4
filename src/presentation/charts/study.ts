// A study against time: its folds, and its equity.
import { RANGE_NAMES } from '../../contract/results';
import type { Fold, Study } from '../../contract/studies';
import { counted, signed } from '../format';
import { RANGES } from '../labels';
import { benchmarkOf } from '../results';
import { formatRange } from '../times';
import { axisHeight, drawAxis, timeAxis } from './axes';
import { annotation, bandMark, lineMark, plot } from './plot';
import { type Chart, ink, label, legend, type LegendEntry, line, type Look, shape, stroke } from './shapes';

const LEFT = 48;

const RANGE_LOOKS = {
  train: { colour: 'line-strong', thickness: 0.3 },
  validation: { colour: 'muted', thickness: 0.5 },
  test: { colour: 'accent', thickness: 0.75 },
};
const RANGE_KEY = RANGE_NAMES.map((range): LegendEntry => {
  const { colour, thickness } = RANGE_LOOKS[range];
  return [RANGES[range].label, stroke(colour, 12 * thickness)];
});

/** A row for each fold. While a study is under way, the folds after the first `finished` are faint. */
export const foldsChart =
  (folds: Fold[], finished = folds.length): Chart =>
  (width) => {
    const key = legend(RANGE_KEY, width);
    const [top, step] = [key.height + 8, Math.max(2, Math.min(22, 260 / folds.length))];
    const bottom = top + step * folds.length + 4;
    const axis = timeAxis(folds[0].train.from, folds[folds.length - 1].test.to);
    const { x, right, shapes: dates } = drawAxis(axis, LEFT, width, bottom);
    const rows = folds.flatMap((fold, index) => {
      const middle = top + step * (index + 0.5);
      const bars = RANGE_NAMES.map((range) => {
        const { colour, thickness } = RANGE_LOOKS[range];
        const { from, to, start, end } = fold[range];
        const [left, right, height] = [x(Date.parse(from)), x(Date.parse(to)), step * thickness];
        const look = { rx: 2, fill: ink(colour), opacity: index < finished ? 1 : 0.35 };
        return shape(
          'rect',
          { x: left, y: middle - height / 2, width: Math.max(1, right - left), height, ...look },
          `Fold ${index + 1}, ${range}: ${formatRange(fold[range])}, ${counted(end - start, 'bar')}`,
        );
      });
      return index % Math.ceil(14 / step) === 0 ? [label(0, middle, `Fold ${index + 1}`, 'start'), ...bars] : bars;
    });
    return {
      label: `The ${folds.length} folds in time, each with its train, validation and test range`,
      height: bottom + axisHeight(axis),
      shapes: [...key.shapes, line(LEFT, bottom, right, bottom), ...dates, ...rows],
    };
  };

/** It spans every test range from the start, so that the curves grow as folds finish. */
export function equityChart({ equity, folds, accounting, verdict }: Study): Chart {
  const [{ capital }, benchmark] = [accounting, benchmarkOf(accounting).label];
  const at = equity.time.map((time) => time / 1000);
  const profits = (values: number[]): number[] => values.map((value) => value - capital);
  const ending = (values: number[]): string =>
    signed(values[values.length - 1] - capital) +
    (verdict === 'suspect' && values !== equity.buyAndHold ? ' (suspect)' : '');
  const series = (name: string, values: number[], look: Look) =>
    lineMark(at, profits(values), look, { name, title: `${name}: ${ending(values)}` });
  const seeds = `Single seeds: ${ending(equity.lowestSeed)} to ${ending(equity.highestSeed)}`;
  const foldStarts = folds.slice(1).map(({ test }) => Date.parse(test.from));
  return plot({
    label: `Net profit over the test ranges. Ensemble: ${ending(equity.vote)}. ${benchmark}: ${ending(equity.buyAndHold)}. ${seeds}.`,
    axis: timeAxis(folds[0].test.from, folds[folds.length - 1].test.to),
    covers: [0],
    height: 280,
    indent: LEFT,
    marks: [
      series('Ensemble', equity.vote, stroke('accent', 2)),
      series('Median seed', equity.medianSeed, stroke('accent', 1, '1 2')),
      series(benchmark, equity.buyAndHold, stroke('muted', 1.25, '4 3')),
      bandMark(at, [equity.lowestSeed, equity.highestSeed].map(profits), 'accent', {
        name: 'Lowest to highest seed',
        title: seeds,
      }),
      annotation(({ x, top, bottom }) => foldStarts.map((start) => line(x(start), top, x(start), bottom))),
    ],
  });
}
