// A forward test's profit, inside the range that its record predicted.
import type { ForwardTest } from '../../contract/forward';
import type { Output } from '../../contract/operations';
import { counted, signed } from '../format';
import { numberAxis } from './axes';
import { bandMark, lineMark, plot } from './plot';
import { type Chart, stroke } from './shapes';

/** @param nameOf a bar, from its time */
export function forwardProfitChart(
  { profit, range }: Pick<Output<'forwardCharts'>, 'profit' | 'range'>,
  { summary, currency, lateBars }: ForwardTest,
  nameOf: (time: number) => string,
): Chart {
  const { bars, time, net, onTime } = profit;
  const ofOnTime = (at: number): string => (lateBars > 0 ? `, on time ${signed(onTime[at])}` : '');
  return plot({
    label: summary,
    axis: numberAxis([0, 1, ...bars, ...(range?.bars ?? [])], 'Bars since the start'),
    covers: [0],
    readings: bars.map((x, at) => ({
      x,
      text: `${nameOf(time[at])}, ${counted(x, 'bar')}: ${signed(net[at])} ${currency}${ofOnTime(at)}`,
    })),
    marks: [
      lineMark(bars, net, stroke('accent', 2), { name: 'Net profit' }),
      ...(lateBars > 0 ? [lineMark(bars, onTime, stroke('text', 1, '2 2'), { name: 'On time only' })] : []),
      ...(range
        ? [
            lineMark(range.bars, range.middle, stroke('muted', 1, '4 3')),
            bandMark(range.bars, [range.low, range.high], 'muted', { name: 'Expected range' }),
          ]
        : []),
    ],
  });
}
