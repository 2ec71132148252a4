// The small charts of a backtest. The window's own chart of prices and trades is in renderer/chart.
import type { Candle, ChartWindow } from '../../contract/chart';
import type { Breakdown, Inspection } from '../../contract/inspection';
import { compact, counted, percent, signed, significant } from '../format';
import { benchmarkOf } from '../results';
import { formatClock } from '../times';
import { numberAxis, pointAxis } from './axes';
import { annotation, bandMark, type Bar, barMark, lineMark, type Mark, plot } from './plot';
import { type Chart, ink, label, type Look, shape, stroke, textWidth } from './shapes';

const readingsOf = (bars: Bar[]) => bars.map(({ from, to, title }) => ({ x: (from + to) / 2, text: title }));

export function tradeHistogram(bins: Breakdown['histogram']): Chart {
  const bars = bins.map(({ from, to, trades }, index) => {
    const profit =
      index === 0
        ? `${compact(to)} or less`
        : index === bins.length - 1
          ? `over ${compact(from)}`
          : `${compact(from)} to ${compact(to)}`;
    return {
      from,
      to,
      value: trades,
      colour: to > 0 ? 'gain' : 'loss',
      title: `${counted(trades, 'trade')} made ${profit}`,
    };
  });
  return plot({
    label: 'A histogram of the trades by profit',
    axis: numberAxis(bins.flatMap(({ from, to }) => [from, to])),
    // So that the ticks are whole.
    covers: [5],
    marks: [barMark(bars)],
    readings: readingsOf(bars),
  });
}

export function hourlyChart(profits: number[]): Chart {
  const hours = profits.map((_, hour) => String(hour).padStart(2, '0'));
  const bars = profits.map((value, hour) => ({
    ...{ from: hour - 0.5, to: hour + 0.5, value, colour: value < 0 ? 'loss' : 'gain' },
    title: `${hours[hour]}:00, ${signed(value)}`,
  }));
  const label = 'Net profit in each hour of the day';
  return plot({ label, axis: pointAxis(hours), marks: [barMark(bars)], readings: readingsOf(bars) });
}

const COMPARED = [
  ['warning', '6 3'],
  ['gain', '2 2'],
  ['loss', '12 4'],
  ['text', '8 3 2 3'],
];

/** Equity, drawdown and price over every range, in line with each other. A portfolio has exposure and weights for a price. */
export function overviewCharts(inspection: Inspection, { candles, lanes }: ChartWindow, zone: string) {
  const { title, ranges, rows, compared, accounting } = inspection;
  const times = candles.map(({ time }) => formatClock(zone, time));
  const isBrief = new Set(times.map((time) => time.slice(0, 10))).size < 10;
  const axis = pointAxis(times.map((time) => time.slice(0, isBrief ? 16 : 10)));
  const stretches = ranges
    .map((range) => ({
      range,
      at: [...candles.keys()].filter((at) => range.start <= candles[at].start && candles[at].start < range.end),
    }))
    .filter(({ at }) => at.length > 0);

  const shading = annotation(({ x, top, bottom }) =>
    stretches.flatMap(({ range: { start, end, label: name, role, outOfSample }, at }) => {
      const box = { x: x(at[0] - 0.5), y: top - 20, width: x(at.length) - x(0) - 1, height: bottom - top + 20 };
      const text = outOfSample || end - start > 0.3 * (rows.end - rows.start) ? `${name} (${role})` : name;
      return [
        ...(outOfSample || box.width <= 0 ? [] : [shape('rect', { ...box, fill: ink('muted'), opacity: 0.1 })]),
        ...(box.width > textWidth(text) ? [label(box.x + 5, top - 11, text, 'start')] : []),
      ];
    }),
  );

  /** Each range is an account of its own, so a line does not join them. Its band is each candle's low to high. */
  const series = (of: (candle: Candle) => Candle['equity'], colour: string, look: Look, name?: string): Mark[] =>
    stretches.flatMap(({ at }, index) => {
      const [close, ...band] = (['close', 'low', 'high'] as const).map((part) => at.map((i) => of(candles[i])[part]));
      return [lineMark(at, close, look, index === 0 ? { name } : {}), bandMark(at, band, colour)];
    });
  const chart = (label: string, height: number, marks: Mark[], format = (value: number) => significant(value, 7)) => ({
    title: label,
    chart: plot({ label, axis, marks: [...marks, shading], format, height, indent: 64, headroom: 24 }),
  });

  const drawdown = ({ drawdown }: Candle) => ({ close: -drawdown, low: -drawdown, high: -drawdown });
  const ofPortfolio = (
    of: (figures: NonNullable<Candle['portfolio']>) => number,
    colour: string,
    name: string,
    dashes?: string,
  ) =>
    stretches.map(({ at }, index) => {
      const values = at.map((i) => (candles[i].portfolio ? of(candles[i].portfolio) : 0));
      return lineMark(at, values, stroke(colour, 1.25, dashes), index === 0 ? { name } : {});
    });
  const asPercent = (fraction: number): string => percent(fraction, 2);
  const holdings = () => [
    chart(
      'Exposure',
      180,
      [...ofPortfolio(({ gross }) => gross, 'text', 'Gross'), ...ofPortfolio(({ net }) => net, 'accent', 'Net', '4 2')],
      asPercent,
    ),
    ...lanes.map(({ label }, lane) =>
      chart(
        `Weights: ${label}`,
        140,
        [
          ...ofPortfolio(({ long }) => long[lane], 'accent', 'Long'),
          ...ofPortfolio(({ short }) => -short[lane], 'warning', 'Short, below 0'),
        ],
        asPercent,
      ),
    ),
  ];
  return [
    chart('Equity', 300, [
      ...series(({ equity }) => equity, 'accent', stroke('accent', 2.2), title),
      ...series(({ buyAndHold }) => buyAndHold, 'muted', stroke('muted', 1), benchmarkOf(accounting).label),
      ...compared.flatMap(({ name }, index) => {
        const [colour, dashes] = COMPARED[index];
        return series((candle) => candle.compared[index], colour, stroke(colour, 1.5, dashes), name);
      }),
    ]),
    chart('Drawdown', 160, series(drawdown, 'loss', stroke('loss')), (fraction) => percent(fraction, 5)),
    ...(inspection.portfolio
      ? holdings()
      : [
          chart(
            'Price',
            200,
            series((candle) => candle, 'text', stroke('text')),
          ),
        ]),
  ];
}
