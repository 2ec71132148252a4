// The difference in Sharpe ratio from each rival, with its interval.
import type { Rival } from '../../contract/rivals';
import { fixed } from '../format';
import { axisHeight, drawAxis, numberAxis } from './axes';
import { type Chart, ink, label, line, shape, stroke, textWidth } from './shapes';

const ROW = 22;
/** One rival that costs have sunk would squeeze the rest into a dot, so the axis ends this many typical reaches out. */
const MOST_REACHES = 3;

export type NamedDifference = NonNullable<Rival['difference']> & { name: string };

export const differencesChart =
  (differences: NamedDifference[]): Chart =>
  (width) => {
    const reaches = differences.map(({ low, high }) => Math.max(-low, high)).sort((a, b) => a - b);
    const edge =
      1.05 * Math.max(0.5, Math.min(reaches[reaches.length - 1], MOST_REACHES * reaches[(reaches.length - 1) >> 1]));
    const axis = numberAxis([-edge, edge], "The agent's annual Sharpe ratio less the rival's");
    const [top, left] = [20, textWidth(...differences.map(({ name }) => name)) + 16];
    const bottom = top + ROW * differences.length;
    const { x: scale, shapes } = drawAxis(axis, left, width, bottom);
    const x = scale.clamp(true);
    const describe = ({ name, sharpe, low, high }: NamedDifference): string =>
      `${name}: ${fixed(sharpe, 2)}, from ${fixed(low, 2)} to ${fixed(high, 2)}`;
    const rows = differences.flatMap((difference, index) => {
      const { name, sharpe, low, high } = difference;
      const y = top + ROW * (index + 0.5);
      const colour = low > 0 ? 'gain' : high < 0 ? 'loss' : 'muted';
      const mark =
        Math.abs(sharpe) > edge
          ? label(
              x(sharpe),
              y,
              sharpe > 0 ? `${fixed(sharpe, 2)} →` : `← ${fixed(sharpe, 2)}`,
              sharpe > 0 ? 'end' : 'start',
              { fill: ink('text') },
            )
          : shape('circle', { cx: x(sharpe), cy: y, r: 4, fill: ink(colour) }, describe(difference));
      return [label(0, y, name, 'start'), line(x(low), y, x(high), y, { ...stroke(colour, 6), opacity: 0.4 }), mark];
    });
    return {
      label: `The agent's Sharpe ratio less each rival's, with 95% intervals. ${differences.map(describe).join('. ')}.`,
      height: bottom + axisHeight(axis),
      shapes: [
        line(left, bottom, x(edge), bottom),
        line(x(0), 0, x(0), bottom, stroke('muted', 1, '2 2')),
        label(x(0) - 8, 8, '← The rival is better', 'end'),
        label(x(0) + 8, 8, 'The agent is better →', 'start'),
        ...shapes,
        ...rows,
      ],
    };
  };
