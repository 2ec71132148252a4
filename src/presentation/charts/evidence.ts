// A verdict's evidence: the permutation test, profit under other costs, and the Sharpe ratio's interval.
import type { Evidence } from '../../contract/verdict';
import { compact, fixed, intervalEnds, signed } from '../format';
import { numberAxis, scaleOver, tickText } from './axes';
import { annotation, barMark, lineMark, plot } from './plot';
import { type Chart, ink, label, labelWithin, line, shape, stroke, STRONG } from './shapes';

const BINS = 40;

export function permutationChart({ own, copies }: Evidence['shifted']): Chart {
  const edges = scaleOver([own, ...copies], 0, 1)
    .nice(BINS)
    .ticks(BINS);
  const counts = edges.slice(1).map(() => 0);
  for (const copy of copies) {
    const bin = edges.findLastIndex((edge) => edge <= copy);
    counts[Math.max(0, Math.min(counts.length - 1, bin))]++;
  }
  const bars = counts.map((value, bin) => {
    const [from, to] = edges.slice(bin);
    const title = `${value} of ${copies.length} permutations: ${tickText(from)} to ${tickText(to)}`;
    return { from, to, value, colour: 'muted', title };
  });
  return plot({
    label: `${copies.length} permutations made from ${signed(Math.min(...copies))} to ${signed(Math.max(...copies))}. The strategy made ${signed(own)}.`,
    axis: numberAxis([own, ...edges], 'Permutations, by profit'),
    // So that the ticks are whole.
    covers: [5],
    headroom: 24,
    marks: [
      annotation(({ x, top, bottom, width }) => [
        line(x(own), top - 6, x(own), bottom, stroke('accent', 2)),
        labelWithin(width, x(own), 8, `Strategy ${signed(own)}`, STRONG),
      ]),
      barMark(bars),
    ],
  });
}

export function costsChart(profits: Evidence['profitByCost']): Chart {
  const multiples = profits.map(({ multiple }) => multiple);
  const titles = profits.map(({ multiple, netProfit }) => `${multiple}× costs: ${signed(netProfit)}`);
  const dots = annotation(({ x, y }) =>
    profits.flatMap(({ multiple, netProfit }, index) => {
      const [cx, cy] = [x(multiple), y(netProfit)];
      // The verdict rests on these two.
      const counts = multiple === 1 || multiple === 2;
      return [
        shape('circle', { cx, cy, r: counts ? 4.5 : 3, fill: ink('accent') }, titles[index]),
        ...(counts ? [label(cx + 4, cy - 13, compact(netProfit), 'start', STRONG)] : []),
      ];
    }),
  );
  return plot({
    label: `Net profit at ${titles.join('; ')}`,
    axis: {
      ...numberAxis(
        multiples.flatMap((at) => [at - 0.1, at + 0.1]),
        'Multiple of the stated costs',
      ),
      ticks: () => multiples.map((at) => [at, `${at}×`]),
    },
    covers: [0],
    headroom: 24,
    marks: [
      dots,
      lineMark(
        multiples,
        profits.map(({ netProfit }) => netProfit),
        stroke('accent'),
      ),
    ],
  });
}

export const intervalChart =
  ({ low, high }: { low: number; high: number }, sharpe: number, least: number): Chart =>
  (width) => {
    const x = scaleOver([low, high, sharpe, 0, least], 48, width - 48);
    const [from, to] = intervalEnds({ low, high });
    const middle = 30;
    const guides = [0, least].flatMap((mark, index) => [
      line(x(mark), middle - 10, x(mark), middle + 16, stroke('muted', 1, '2 2')),
      // They face apart, since the two may be close.
      label(x(mark), middle + 25, `${mark}`, index === 0 ? 'end' : 'start'),
    ]);
    return {
      label: `The annual Sharpe ratio is ${fixed(sharpe, 2)}, with a 95% interval from ${from} to ${to}`,
      height: 64,
      shapes: [
        line(0, middle + 16, width, middle + 16),
        ...guides,
        line(x(low), middle, x(high), middle, { ...stroke('accent', 8), opacity: 0.4 }),
        shape('circle', { cx: x(sharpe), cy: middle, r: 5, fill: ink('accent') }),
        label(x(sharpe), middle - 18, fixed(sharpe, 2), 'middle', STRONG),
        label(x(low) - 6, middle, from, 'end', STRONG),
        label(x(high) + 6, middle, to, 'start', STRONG),
      ],
    };
  };
