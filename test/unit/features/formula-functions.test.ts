import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { formatTime, HOUR } from '../../../src/contract/time';
import { BAR_NAMES, FUNCTIONS } from '../../../src/features/formula/functions';
import { formulaValues } from '../../../src/features/formula/values';
import { adjust } from '../../../src/market/adjust';
import { mapColumns } from '../../../src/market/bars';
import { Random } from '../../../src/market/random';
import { sliceMarket } from '../../../src/market/ranges';
import { valuesInBlocks, valuesOf } from '../../support/formulas';
import { fuzzing } from '../../support/fuzz';
import { barsOf, marketOf } from '../../support/markets';
import { roughBars } from '../../support/rough-bars';
import taLib from './ta-lib.json';

const _ = NaN;

/** A market whose column `x` holds these values. */
const withX = (x: number[]) =>
  marketOf({
    ...barsOf(x.map(() => 1)),
    volume: new Float64Array(x.length).fill(1),
    columns: new Map([['x', Float64Array.from(x)]]),
  });

describe(`TA-Lib ${taLib.version} gives the same values, from the same first bar`, () => {
  const columns = Object.entries(taLib.bars).map(([name, values]) => [name, Float64Array.from(values)]);
  const market = marketOf({ ...barsOf(taLib.bars.close), ...Object.fromEntries(columns) });

  test.each(Object.entries(taLib.expected))('%s', (formula, expected) => {
    const values = valuesOf(market, formula);
    // TA-Lib holds the MACD line back until its signal of 9 bars is ready.
    const early = formula.startsWith('macd(') ? 8 : 0;
    expect(values.findIndex(Number.isFinite)).toBe(Number(Object.keys(expected)[0]) - early);
    for (const [row, value] of Object.entries(expected)) {
      expect(Math.abs(values[row] - value), `bar ${row}`).toBeLessThan(1e-9 * Math.max(1, Math.abs(value)));
    }
  });
});

test.each([
  ['median(x, 3)', [5, 1, 3, 3, 9, 0], [_, _, 3, 3, 3, 3]],
  ['median(x, 2)', [5, 1, _, 3, 9], [_, 3, _, 2, 6]],
  ['percentRank(x, 2)', [5, 1, 3, 4, 3], [_, _, 50, 100, 0]],
  ['cumsum(x)', [_, 1, _, 2], [_, 1, _, 3]],
  ['lag(x, 2)', [1, _, 3, 4, 5], [_, _, 1, _, 3]],
  ['crossAbove(x, 2)', [3, 1, 2, 3, 4, 1], [_, 0, 0, 1, 0, 0]],
  ['crossBelow(x, 2)', [3, 1, 2, 3, 4, 1], [_, 1, 0, 0, 0, 1]],
  ['hold(x < 2, x > 4)', [_, 3, 1, 3, _, 5, 3], [_, 0, 1, 1, 1, 0, 0]],
  ['barsSince(x > 2)', [1, 3, 1, _, 3], [_, 0, 1, 2, 0]],
  ['valueWhen(x > 2, x)', [1, 3, 1, 4], [_, 3, 3, 4]],
  ['lastKnown(x)', [_, 1, _, 2], [_, 1, 1, 2]],
  ['ifEmpty(x, 7)', [_, 1], [7, 1]],
  ['bbPercent(x, 2, 2)', [1, 3, 3], [_, 0.75, 0.5]],
  ['bbWidth(x, 2, 2)', [1, 3, 3], [_, 2, 0]],
  ['zscore(x, 2)', [0.1, 0.1, 0.3], [_, 0, 1]],
])('%s', (formula, x, expected) => expect(valuesOf(withX(x), formula)).toEqual(expected));

test('vwap starts again each trading day, or goes by its last bars', () => {
  const bars = barsOf([10, 20, 30, 40], [10, 20, 30, 40], 12 * HOUR);
  const market = marketOf({ ...bars, volume: Float64Array.of(1, 3, 1, 1) }, { interval: 12 * HOUR });
  expect(valuesOf(market, 'vwap')).toEqual([10, 17.5, 30, 35]);
  expect(valuesOf(market, 'vwap(2)')).toEqual([_, 17.5, 22.5, 35]);
});

/** Every function, with this for each series and these windows in turn. */
const callsOf = (series: string[], windows: number[]): string[] =>
  [...FUNCTIONS].map(([name, { parameters }]) => {
    const written = parameters.map(({ kind, fallback }, index) =>
      kind === 'series'
        ? series[index % series.length]
        : kind === 'window'
          ? windows[index % windows.length]
          : fallback,
    );
    return `${name}(${written.join(', ')})`;
  });

test('every function is causal, and the same at any cutting into blocks with its state saved and restored', () => {
  const BARS = 120;
  const row = fc.integer({ min: 1, max: BARS });
  const windows = fc.array(fc.integer({ min: 2, max: 13 }), { minLength: 4, maxLength: 4 });
  fc.assert(
    fc.property(fc.nat(), windows, fc.array(row, { maxLength: 12 }), row, (seed, windows, cuts, end) => {
      const random = new Random(seed);
      const bars = roughBars(random, BARS, { interval: HOUR });
      const x = bars.close.map(() => (random.uniform() < 0.15 ? NaN : Math.round(3 * random.normal()) / 3));
      const market = marketOf({ ...bars, columns: new Map([['x', x]]) }, { interval: HOUR });
      const calls = [...callsOf(['x', 'close - open', 'high'], windows), ...BAR_NAMES.keys()];
      for (const formula of [...calls, ...calls.map((call) => `on("3h", ${call})`)]) {
        const whole = valuesOf(market, formula);
        expect(whole.includes(Infinity) || whole.includes(-Infinity), formula).toBe(false);
        expect(valuesOf(sliceMarket(market, { start: 0, end }), formula), formula).toEqual(whole.slice(0, end));
        expect(valuesInBlocks(market, formula, [...cuts, end - 1, end]), formula).toEqual(whole);
      }
    }),
    fuzzing(6),
  );
});

test('across a split, every function gives what a chart showed on the day', () => {
  const [bars, at] = [roughBars(new Random(4), 120, { interval: HOUR }), 91];
  const times =
    (by: number, from = 0) =>
    (column: Float64Array) =>
      column.map((one, row) => (row < from ? one : one * by));
  const splitFrom = (from: number) => ({
    ...mapColumns(bars, times(0.25, from)),
    time: bars.time,
    volume: times(4, from)(bars.volume),
  });
  const split = { time: formatTime(bars.time[at]), kind: 'split', ratio: 0.25, confirmed: true } as const;
  const [before, after] = [bars, splitFrom(0)].map((one) => marketOf(one, { interval: HOUR }));
  const market = { ...before, ...adjust(splitFrom(at), [split]) };
  const level = bars.close[at] / 4;
  const calls = [['close', 'open', 'high'], ['volume']].flatMap((series) => callsOf(series, [5, 7, 4]));
  const formulas = [
    // A logarithm has no level to go back to.
    ...calls.filter((call) => !/^(?:log|pow)\(/.test(call)),
    ...BAR_NAMES.keys(),
    ...[`close > ${level}`, `${level} - sma(close, 9)`, `clip(close, 0, ${level})`, `return > 0 ? close : ${level}`],
    ...['close * volume', '1 / atr(5)', 'sma(max(change(close), 0), 20)', 'pow(std(close, 20), 2)', '-close'],
    ...['sma((close - low) / (high - low + 1e-12), 20)', 'body / atr(14)', 'log(printed(close))'],
  ];
  for (const formula of [...formulas, ...formulas.map((one) => `on("3h", ${one})`)]) {
    const values = valuesOf(market, formula);
    const expected = [...valuesOf(before, formula).slice(0, at), ...valuesOf(after, formula).slice(at)];
    // Until the longer bar that holds the split is finished, what was compared with a level has the old one.
    const differs = (value: number, row: number): boolean =>
      row !== at && !Object.is(value, expected[row]) && !(Math.abs(value - expected[row]) <= 1e-9 * Math.abs(value));
    expect(values.findIndex(differs), formula).toBe(-1);
    expect(valuesInBlocks(market, formula, [at, at + 1]), formula).toEqual(values);
  }
});

test('relative divides by the root mean square so far, and passes over an empty cell or one too large to square', () => {
  const values = valuesOf(withX([3, NaN, 1e300, -4, 0]), 'relative(x)');
  expect([...values]).toEqual([1, NaN, NaN, -4 / Math.sqrt(12.5), 0]);
});

test('no function is spoiled for good by an empty cell, or by a value too large to square', () => {
  const clean = Array.from(roughBars(new Random(2), 3000).close);
  const windowed = ['sum', 'sma', 'wma', 'std', 'zscore', 'slope', 'highest', 'lowest', 'median', 'percentRank', 'hma'];
  // Totals of all values never forget one, and this power would overflow.
  for (const formula of callsOf(['x', 'x * x', '1000'], [5, 7, 4]).filter(
    (call) => !/^(?:cumsum|standardize|relative|pow)/.test(call),
  )) {
    const expected = valuesOf(withX(clean), formula).at(-1);
    const spoilers = windowed.includes(formula.split('(')[0]) ? [NaN, 1e300] : [NaN];
    for (const spoiler of spoilers) {
      const last = valuesOf(withX(clean.with(20, spoiler)), formula).at(-1);
      expect(Math.abs(last - expected), `${formula} after ${spoiler}`).toBeLessThanOrEqual(1e-9 * Math.abs(expected));
    }
  }
});

test('a window passes over empty cells, and is empty only where they are', () => {
  expect(valuesOf(withX([1, _, 3, _, _, 7]), 'sma(x, 2)')).toEqual([_, _, 2, _, _, 5]);
  expect(valuesOf(withX([1, _, 3, _, 5]), 'ema(x, 2)')).toEqual([_, _, 2, _, 4]);
});

test('sums stay exact after a million bars at a price of 500,000, and a flat price equals its averages', () => {
  const [count, n, random] = [1_000_000, 20, new Random(3)];
  const cents = new Int32Array(count).fill(50_000_000);
  for (let bar = 1; bar < count; bar++)
    cents[bar] = cents[bar - 1] + (bar > count - 50 ? 0 : Math.round(2 * random.normal()));
  const close = Float64Array.from(cents, (cent) => cent / 100);
  const market = marketOf({ ...barsOf([1]), time: close, close });
  const [sma, std, wma] = formulaValues(
    market,
    ['sma', 'std', 'wma'].map((name) => `${name}(close, ${n})`),
  );
  for (let bar = count - 400; bar < count - 50; bar++) {
    // Whole cents from the window's first, which leaves nothing to round.
    const moves = Array.from(cents.subarray(bar + 1 - n, bar + 1), (cent) => cent - cents[bar + 1 - n]);
    const total = (term: (move: number, index: number) => number) => moves.map(term).reduce((a, b) => a + b);
    const first = cents[bar + 1 - n];
    expect(Math.abs(sma[bar] - (first + total((move) => move) / n) / 100)).toBeLessThan(2e-10);
    expect(Math.abs(wma[bar] - (first + total((move, i) => move * (i + 1)) / 210) / 100)).toBeLessThan(2e-10);
    expect(
      Math.abs(std[bar] - Math.sqrt(n * total((move) => move ** 2) - total((move) => move) ** 2) / n / 100),
    ).toBeLessThan(1e-10);
  }
  expect([sma.at(-1), wma.at(-1), std.at(-1)]).toEqual([close.at(-1), close.at(-1), 0]);
  expect(new Set(valuesOf(withX(Array(200).fill(500_000.07)), 'x == ema(x, 7)').slice(6))).toEqual(new Set([1]));
});

test('the longest window is right, in one long block as in many short ones', () => {
  const market = marketOf(roughBars(new Random(4), 110_000));
  const window = market.bars.close.subarray(10_000);
  const plainly = {
    'sma(close, 100000)': window.reduce((a, b) => a + b) / window.length,
    'highest(close, 100000)': window.reduce((a, b) => Math.max(a, b)),
    'corr(close, 2 - close, 100000)': -1,
  };
  for (const [formula, expected] of Object.entries(plainly)) {
    const values = valuesOf(market, formula).slice(99_998);
    expect([values[0], values.at(-1)]).toEqual([NaN, expect.closeTo(expected, 8)]);
    expect(valuesInBlocks(market, formula, []).slice(99_998)).toEqual(values);
  }
});
