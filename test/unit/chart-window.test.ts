import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { DAY, formatTime, MINUTE, SECOND } from '../../src/contract/time';
import { formatClock, formatOffset } from '../../src/presentation/times';
import { TimeAxis } from '../../renderer/chart/time-axis';
import { ChartData } from '../../src/operations/views/chart-window';
import { TradeList } from '../../src/operations/views/trade-list';
import { resolveSettings } from '../../src/simulation/resolve';
import type { Market } from '../../src/market/bars';
import { simulateMarket } from '../../src/market/simulated';
import { buyAndHold, runLedger } from '../../src/trading/ledger';

const BARS = 20_000;
const CUTS = [0, 12_007, 16_013, BARS];
const START = Date.UTC(2020, 0, 1) * 1000;
const instrument = { zone: 'UTC', currency: 'USD', multiplier: 1, dayEnd: '00:00', daysPerYear: 365, costs: {} };

function backtest(
  interval: number | null,
  timeOf: (row: number) => number,
  targetAt = (row) => (Math.floor(row / 13) % 3) - 1,
) {
  const bars = {
    ...simulateMarket('trend', 1, BARS).bars,
    time: Float64Array.from({ length: BARS }, (_, r) => timeOf(r)),
  };
  const market: Market = { bars, adjustment: null, rules: null, interval, instrument };
  const { accounting } = resolveSettings({ given: {}, instrument });
  const positions = Float32Array.from({ length: BARS }, (_, row) => targetAt(row));
  const segments = CUTS.slice(1).map((end, index) => {
    const rows = { start: CUTS[index], end };
    const benchmark = buyAndHold(market, accounting, rows);
    return { strategy: runLedger(market, accounting, positions, rows), benchmark, compared: [benchmark] };
  });
  const outputs = Float32Array.from({ length: 4 * BARS }, (_, i) => (i * 7) % 11);
  const sourceOf = (ranges) => {
    const list = new TradeList(
      market,
      ranges.map(({ strategy }) => strategy),
    );
    const chart = new ChartData(market, ranges, list, { positions, outputs }, accounting.capital);
    const window = (view, maxCandles, more = {}) => chart.window(view, { maxCandles, ...more });
    return { chart, window, trades: list.all };
  };
  const joined = (ledger: 'strategy' | 'benchmark', column: 'equity' | 'units') =>
    segments.flatMap((segment) => [...segment[ledger][column]]);
  return { bars, accounting, segments, positions, outputs, joined, sourceOf, source: sourceOf(segments) };
}

const minutes = backtest(MINUTE, (row) => START + row * MINUTE);
const ticks = backtest(null, (row) => START + Math.floor(row / 50) * SECOND);
const days = backtest(DAY, (row) => START + (row + 2 * Math.floor(row / 5) - 15_000) * DAY);

const anyView = fc
  .tuple(fc.integer({ min: 0, max: BARS - 1 }), fc.integer({ min: 0, max: 15 }))
  .map(([start, power]) => ({ start, end: Math.min(BARS, start + 2 ** power) }));
const forAnyView = (check) =>
  fc.assert(fc.property(anyView, fc.integer({ min: 20, max: 400 }), check), { seed: 1, numRuns: 40 });

describe.each(Object.entries({ minutes, ticks, days }))(
  'a chart window of %s',
  (_, { bars, source, joined, positions, outputs }) => {
    const [equity, held, units] = [
      joined('strategy', 'equity'),
      joined('benchmark', 'equity'),
      joined('strategy', 'units'),
    ];
    let peak;
    const drawdowns = equity.map((value, row) => {
      peak = Math.max(CUTS.includes(row) ? 100_000 : peak, value);
      return (peak - value) / peak;
    });

    test('covers the view in few enough candles, with no gap and none across two ranges', () =>
      forAnyView((view, most) => {
        const { candles } = source.window(view, most);
        expect(candles[0].start).toBeLessThanOrEqual(view.start);
        expect(candles.at(-1).end).toBeGreaterThanOrEqual(view.end);
        expect(candles.length).toBeLessThanOrEqual(3 * most);
        expect(candles.slice(1).map(({ start }) => start)).toEqual(candles.slice(0, -1).map(({ end }) => end));
        expect(candles.filter(({ start, end }) => CUTS.some((cut) => start < cut && cut < end))).toEqual([]);
      }));

    test('keeps the extremes of price, equity and drawdown in every candle', () =>
      forAnyView((view, most) => {
        const { candles } = source.window(view, most);
        const plainly = candles.map(({ start, end }) => {
          const of = (column) => column.slice(start, end);
          const curve = (all) => ({ close: all[end - 1], low: Math.min(...of(all)), high: Math.max(...of(all)) });
          const sum = (values) => values.reduce((a, b) => a + b, 0);
          const output = (k) => sum(outputs.slice(4 * start, 4 * end).filter((_, i) => i % 4 === k)) / (end - start);
          const share = (side) => of(units).filter((size) => Math.sign(size) === side).length / (end - start);
          return {
            ...{ start, end, time: bars.time[start], open: bars.open[start], close: bars.close[end - 1] },
            ...{ low: Math.min(...of(bars.low)), high: Math.max(...of(bars.high)) },
            ...{ long: share(1), short: share(-1), equity: curve(equity), buyAndHold: curve(held) },
            ...{ volume: sum(of(bars.volume)), target: sum(of(positions)) / (end - start), compared: [curve(held)] },
            outputs: { short: output(0), flat: output(1), long: output(2), value: output(3) },
            drawdown: Math.max(...of(drawdowns)),
            formulas: [],
          };
        });
        expect(candles).toEqual(plainly);
      }));

    test('counts every trade once when the marks are merged', () => {
      const { trades, mergedMarks } = source.window({ start: 0, end: BARS }, 300);
      const total = (side) => mergedMarks.reduce((sum, mark) => sum + mark[side], 0);
      const count = (all, wanted) => all.filter(({ side }) => side === wanted).length;
      expect(trades.length + mergedMarks.length).toBeLessThanOrEqual(36);
      expect(total('longs') + count(trades, 1)).toBe(count(source.trades, 1));
      expect(total('shorts') + count(trades, -1)).toBe(count(source.trades, -1));
    });

    test('reaches single bars, with each trade at its fill prices', () => {
      const { candles, trades, mergedMarks } = source.window({ start: 17_000, end: 17_100 }, 300);
      expect(candles.map(({ start, end }) => end - start)).toEqual(Array(300).fill(1));
      expect(mergedMarks).toEqual([]);
      expect(trades.length).toBeGreaterThan(10);
      for (const { side, entryBar, entryPrice, exitBar, exitPrice } of trades) {
        expect(entryPrice).toBeCloseTo(bars.open[entryBar] * (1 + side * 0.0001), 9);
        expect(exitPrice).toBeCloseTo(bars.open[exitBar] * (1 - side * 0.0001), 9);
      }
    });
  },
);

test("each range's equity ends at capital plus the profit in the table", () => {
  const { source, segments, accounting } = minutes;
  const { candles } = source.window({ start: 0, end: BARS }, 50);
  for (const { strategy, benchmark } of segments) {
    const last = candles.find(({ end }) => end === strategy.rows.end);
    expect(last.equity.close).toBeCloseTo(accounting.capital + strategy.netProfit, 6);
    expect(last.buyAndHold.close).toBeCloseTo(accounting.capital + benchmark.netProfit, 6);
  }
});

test('a trade that spans the whole window is sent', () => {
  const { trades } = minutes.source.window({ start: 32, end: 33 }, 100);
  expect(trades).toMatchObject([{ side: 1, entryBar: 27, exitBar: 40 }]);
});

test('candles begin on the clock and the calendar', () => {
  const hourly = minutes.source.window({ start: 607, end: 6000 }, 100);
  expect(hourly.timeframe).toBe('1h');
  expect(hourly.candles.slice(0, 2).map(({ time }) => formatTime(time))).toEqual([
    '2020-01-01T00:00:00Z',
    '2020-01-01T01:00:00Z',
  ]);

  const monthly = days.source.window({ start: 3000, end: 5000 }, 100);
  expect(monthly.timeframe).toBe('1mo');
  const months = monthly.candles.map(({ time }) => formatTime(time).slice(0, 7));
  expect(monthly.candles.map(({ end }) => formatTime(days.bars.time[end - 1]).slice(0, 7))).toEqual(months);
  expect(new Set(months).size).toBe(months.length);
});

test('a view past the last bar is cut to the bars', () => {
  expect(minutes.source.window({ start: BARS + 5, end: BARS + 500 }, 100).candles.at(-1).end).toBe(BARS);
});

test('rows before the first range are left off the chart', () => {
  const source = minutes.sourceOf(minutes.segments.slice(1));
  for (const most of [20, 400]) expect(source.window({ start: 0, end: 12_300 }, most).candles[0].start).toBe(CUTS[1]);
});

test('a burst of trades is merged, while a lone trade beside it keeps its own marks', () => {
  const inBurst = (row) => row >= 1000 && row < 1060;
  const { source } = backtest(
    MINUTE,
    (row) => START + row * MINUTE,
    (row) => (inBurst(row) ? 2 * (row % 2) - 1 : +(row >= 1500 && row < 1520)),
  );
  const { trades, mergedMarks } = source.window({ start: 600, end: 1800 }, 300);
  expect(trades).toMatchObject([{ number: 61, entryBar: 1501, exitBar: 1521, bars: 20 }]);
  expect(mergedMarks.reduce((sum, { longs, shorts }) => sum + longs + shorts, 0)).toBe(60);
  expect(source.window({ start: 1000, end: 1060 }, 300).mergedMarks).toEqual([]);
});

test('a chosen timeframe holds for as long as it fits', () => {
  const { view } = minutes.source.chart.around(9000, 50, '15m');
  expect(view).toEqual({ start: 9000 - 25 * 15, end: 9000 + 25 * 15 });
  expect(minutes.source.window(view, 300).timeframe).toBe('3m');
  expect(minutes.source.window(view, 300, { timeframe: '15m' }).timeframe).toBe('15m');
  expect(minutes.source.window({ start: 0, end: BARS }, 300, { timeframe: '15m' }).timeframe).toBe('2h');
});

describe('when the clocks go back in New York', () => {
  const zone = 'America/New_York';
  const { source } = backtest(MINUTE, (row) => Date.UTC(2024, 10, 1) * 1000 + row * MINUTE);
  const night = { start: 2 * 1440 + 240, end: 2 * 1440 + 480 };

  test('the repeated hour keeps its own candles, with the same labels on an axis that rises', () => {
    const { candles } = source.window(night, 100, { zone, timeframe: '30m' });
    const repeated = candles.filter(({ time }) => formatClock(zone, time) === '2024-11-03 01:30');
    expect(repeated.map(({ time }) => formatOffset(zone, time))).toEqual(['UTC−4', 'UTC−5']);

    const axis = new TimeAxis(candles, zone);
    expect(axis.stamps.every((stamp, i) => i === 0 || stamp > axis.stamps[i - 1])).toBe(true);
    expect(axis.stamps.map((stamp) => axis.tickLabel(stamp, 3)).join(' ')).toContain(
      '00:30 01:00 01:30 01:00 01:30 02:00',
    );
  });

  test('a day runs from midnight there, and that one has 25 hours', () => {
    const days = source.window({ start: 240, end: 6000 }, 100, { zone, timeframe: '1d' }).candles.slice(1, 5);
    expect(days.map(({ time }) => formatClock(zone, time).slice(11))).toEqual(Array(4).fill('00:00'));
    expect(days.map(({ start, end }) => (end - start) / 60)).toEqual([24, 24, 25, 24]);
  });
});
