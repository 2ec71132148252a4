// The functions and names of the formula language. Saved models hold formulas as text, so a definition never changes.
import { FORMULA_LIMITS } from '../../contract/formulas';
import { modulo } from '../../contract/trading-dates';
import { combine, type Indicator } from '../indicator';
import { OHLCV_FEATURES } from '../ohlcv';
import { abs, binary, choose, constant, log, mapped, minus, over, plus, ratioOrZero, sign, times } from './arithmetic';
import { CALENDAR, tradingDay } from './calendar';
import * as bar from './prices';
import * as smoothing from './smoothing';
import { relative, standardize } from './standardize';
import * as windows from './windows';

const { ema } = smoothing;
const { band, highest, lag, lowest, sma, std, sum, wma } = windows;

/** A series is any formula. The others are fixed numbers. One with a `fallback` may be left out. */
export type Parameter = { name: string; fallback?: number } & (
  { kind: 'series' } | { kind: 'window'; least: number; most: number } | { kind: 'number' }
);

export interface Definition {
  parameters: Parameter[];
  help: string;
  needsVolume?: boolean;
  build(...args: (Indicator | number)[]): Indicator;
}

type Arguments<Parameters> = {
  [Index in keyof Parameters]: Parameters[Index] extends { kind: 'series' } ? Indicator : number;
};

const define = <const Parameters extends Parameter[]>(
  parameters: Parameters,
  help: string,
  build: (...args: Arguments<Parameters>) => Indicator,
): Definition => ({ parameters, help, build: build as unknown as Definition['build'] });

const withVolume = (definition: Definition): Definition => ({ ...definition, needsVolume: true });

const series = (name: string) => ({ name, kind: 'series' }) as const;
const window = (name: string, least = 1, fallback?: number) =>
  ({ name, kind: 'window', least, most: FORMULA_LIMITS.window, fallback }) as const;
const number = (name: string, fallback: number) => ({ name, kind: 'number', fallback }) as const;

const [x, y, condition] = ['x', 'y', 'condition'].map(series);
const [n, n2, fast, slow] = [window('n'), window('n', 2), window('fast'), window('slow')];
const slowN = { ...n2, most: FORMULA_LIMITS.slowWindow };
const [signal, width] = [window('signal', 1, 9), number('k', 2)];

const change = (input: Indicator, bars: number): Indicator => minus(input, lag(input, bars));
const roc = (input: Indicator, bars: number): Indicator => ratioOrZero(change(input, bars), lag(input, bars), 100);
const twice = (input: Indicator, bars: number): Indicator => ema(ema(input, bars), bars);

/** Both averages start at the same bar, as TA-Lib's do. */
function macd(input: Indicator, first: number, second: number): Indicator {
  const [shorter, longer] = [Math.min(first, second), Math.max(first, second)];
  return minus(ema(input, shorter, longer - shorter), ema(input, longer));
}

function kama(input: Indicator, bars: number): Indicator {
  const speed = combine('kaufman', [change(input, bars), sum(abs(change(input, 1)), bars)], (net, path) => {
    const efficiency = path === 0 ? 1 : Math.min(1, Math.abs(net) / path);
    return (efficiency * (2 / 3 - 2 / 31) + 2 / 31) ** 2;
  });
  return smoothing.adaptive(input, speed);
}

const crossAbove = (a: Indicator, b: Indicator): Indicator =>
  binary('and', binary('>', a, b), lag(binary('<=', a, b), 1));

// prettier-ignore
export const FUNCTIONS = new Map<string, Definition>(Object.entries({
  sma: define([x, n], 'Simple moving average', sma),
  ema: define([x, n], 'Exponential moving average, with weight 2 / (n + 1)', ema),
  rma: define([x, n], "Wilder's moving average, with weight 1 / n", smoothing.wilder),
  wma: define([x, n], 'Weighted moving average, with weights 1 to n', wma),
  dema: define([x, n], 'Double exponential moving average', (x, n) => minus(times(ema(x, n), 2), twice(x, n))),
  tema: define([x, n], 'Triple exponential moving average', (x, n) => plus(times(minus(ema(x, n), twice(x, n)), 3), ema(twice(x, n), n))),
  hma: define([x, n2], 'Hull moving average', (x, n) => wma(minus(times(wma(x, n >> 1), 2), wma(x, n)), Math.floor(Math.sqrt(n)))),
  kama: define([x, n2], "Kaufman's adaptive moving average", kama),

  sum: define([x, n], 'Sum of the last n values', sum),
  std: define([x, n2], 'Standard deviation of the last n values, dividing by n', std),
  zscore: define([x, n2], '(x - sma) / std, and 0 where x has not varied', windows.zscore),
  standardize: define([x], 'The z-score of x among all its values so far; 0 where x is empty, and for the first 19', standardize),
  relative: define([x], 'x over the root mean square of its values so far, which fade over 1,024 bars', relative),
  highest: define([x, n], 'Highest of the last n values, with this one', highest),
  lowest: define([x, n], 'Lowest of the last n values, with this one', lowest),
  median: define([x, { ...slowN, least: 1 }], 'Median of the last n values', windows.median),
  percentRank: define([x, slowN], 'Percentage of the n values before this one that are below it', (x, n) => windows.percentBelow(x, n + 1)),
  slope: define([x, n2], 'Slope per bar of the least-squares line through the last n values', windows.slope),
  corr: define([x, y, n2], 'Correlation of the last n values of x and y', windows.corr),
  lag: define([x, window('n', 0, 1)], 'x, n bars ago; x[n] is the same', lag),
  change: define([x, window('n', 1, 1)], 'x - lag(x, n)', change),
  roc: define([x, window('n', 1, 1)], 'Rate of change over n bars, in percent', roc),
  cumsum: define([x], 'Sum of all values so far', smoothing.runningTotal),

  rsi: define([x, n2], 'Relative strength index, from 0 to 100', smoothing.rsi),
  macd: define([x, fast, slow], 'MACD line: the fast ema less the slow one', macd),
  macdSignal: define([x, fast, slow, signal], 'The ema of the MACD line', (x, fast, slow, signal) => ema(macd(x, fast, slow), signal)),
  macdHist: define([x, fast, slow, signal], 'The MACD line less its signal', (x, fast, slow, signal) => minus(macd(x, fast, slow), ema(macd(x, fast, slow), signal))),
  trix: define([x, n], 'Rate of change of an ema taken three times, in percent', (x, n) => roc(ema(twice(x, n), n), 1)),
  bbUpper: define([x, n2, width], 'Upper Bollinger band: sma + k × std', band),
  bbLower: define([x, n2, width], 'Lower Bollinger band: sma - k × std', (x, n, k) => band(x, n, -k)),
  bbPercent: define([x, n2, width], 'Bollinger %B: 0 at the lower band and 1 at the upper', (x, n, k) => plus(over(windows.zscore(x, n), 2 * k), 0.5)),
  bbWidth: define([x, n2, width], 'The distance between the Bollinger bands, over their sma', (x, n, k) => over(times(std(x, n), 2 * k), sma(x, n))),
  stochRsi: define([x, n2, window('k', 2, 14)], 'Where the rsi stands in its range of k bars, from 0 to 100', (x, n, k) => bar.percentBetween(smoothing.rsi(x, n), lowest(smoothing.rsi(x, n), k), highest(smoothing.rsi(x, n), k))),

  tr: define([], 'True range', () => bar.trueRange),
  atr: define([n], 'Average true range', bar.atr),
  natr: define([n], 'Average true range, in percent of the close', (n) => ratioOrZero(bar.atr(n), bar.close, 100)),
  stoch: define([n, window('k', 1, 1)], 'Stochastic %K, from 0 to 100, averaged over k bars', (n, k) => (k > 1 ? sma(bar.stochastic(n), k) : bar.stochastic(n))),
  stochSignal: define([n, window('k', 1, 3), window('d', 1, 3)], 'Stochastic %D: the sma of stoch(n, k) over d bars', (n, k, d) => sma(sma(bar.stochastic(n), k), d)),
  willr: define([n], 'Williams %R, from -100 to 0', bar.williams),
  cci: define([slowN], 'Commodity channel index', (n) => windows.channelIndex(bar.typicalPrice, n)),
  adx: define([n2], 'Average directional index', (n) => bar.directional('adx', n)),
  plusDI: define([n2], 'Positive directional indicator', (n) => bar.directional('plusDI', n)),
  minusDI: define([n2], 'Negative directional indicator', (n) => bar.directional('minusDI', n)),
  aroonUp: define([slowN], 'How recent the highest high is, from 0 to 100', (n) => windows.recencyOfHigh(bar.high, n + 1)),
  aroonDown: define([slowN], 'How recent the lowest low is, from 0 to 100', (n) => windows.recencyOfHigh(times(bar.low, -1), n + 1)),
  sar: define([number('step', 0.02), number('most', 0.2)], 'Parabolic stop and reverse', bar.sar),
  obv: withVolume(define([], 'On-balance volume', () => bar.obv)),
  ad: withVolume(define([], 'Accumulation and distribution line', () => bar.accumulation)),
  mfi: withVolume(define([n2], 'Money flow index, from 0 to 100', bar.mfi)),
  vwap: withVolume(define([window('n', 0, 0)], 'Volume-weighted hlc3 of the last n bars; with no n, of the trading day so far', (n) =>
    n > 0 ? over(sum(bar.turnover, n), sum(bar.volume, n)) : over(smoothing.runningTotal(bar.turnover, tradingDay), smoothing.runningTotal(bar.volume, tradingDay)))),

  crossAbove: define([x, y], '1 at the bar where x goes above y', crossAbove),
  crossBelow: define([x, y], '1 at the bar where x goes below y', (x, y) => crossAbove(y, x)),
  hold: define([series('enter'), series('exit')], '1 from a bar where enter is true until one where exit is, and else 0', smoothing.hold),
  barsSince: define([condition], 'Bars since the condition was last true', smoothing.barsSince),
  valueWhen: define([condition, x], 'x at the last bar where the condition was true', smoothing.valueWhen),
  lastKnown: define([x], 'x, or where it is empty its last value', smoothing.lastKnown),
  ifEmpty: define([x, y], 'x, or where it is empty y', (x, y) => combine('ifEmpty', [x, y], (a, b) => (a === a ? a : b))),
  printed: define([x], 'x at the level quoted on each day, so that it jumps at a split', (x) => x),

  abs: define([x], 'x without its sign', abs),
  sign: define([x], '1, 0 or -1', sign),
  log: define([x], 'Natural logarithm', log),
  exp: define([x], 'e to the power x', mapped('exp', Math.exp)),
  sqrt: define([x], 'Square root', mapped('sqrt', Math.sqrt)),
  pow: define([x, y], 'x to the power y', mapped('pow', Math.pow)),
  tanh: define([x], 'Squeezes x smoothly into -1 to 1', mapped('tanh', Math.tanh)),
  round: define([x], 'The nearest whole number; a half goes away from 0', mapped('round', (a) => Math.sign(a) * Math.round(Math.abs(a)))),
  floor: define([x], 'The whole number at or below x', mapped('floor', Math.floor)),
  mod: define([x, y], 'The remainder of x / y, with the sign of y', mapped('mod', modulo)),
  min: define([x, y], 'The least of two or more', (x, y) => binary('min', x, y)),
  max: define([x, y], 'The greatest of two or more', (x, y) => binary('max', x, y)),
  clip: define([x, series('least'), series('most')], 'x, kept between two limits', (x, least, most) => binary('min', binary('max', x, least), most)),
}));

/** Operators that take one value or three. The parser gives them these names. */
export const SIGNS = new Map<string, Definition>([
  ['not', define([x], '', (x) => binary('==', x, constant(0)))],
  ['?', define([condition, x, y], '', choose)],
]);

/** Functions that the compiler builds itself, since they take text. */
export const SPECIAL_FORMS = {
  on: { usage: 'on("1d", x)', help: 'x on longer bars, each seen from the close that finishes it' },
  of: { usage: 'of("dataset", x)', help: 'x on another dataset, as of this close' },
  column: { usage: 'column("name")', help: 'An extra column, whatever its name' },
};

export const BASKET_FUNCTIONS = {
  rank: { usage: 'rank(x)', help: "Among a basket's members: from -1 for the lowest x to 1 for the highest" },
  mean: { usage: 'mean(x)', help: "The mean of x over a basket's members" },
};

const named = (value: Indicator, help: string): Definition => define([], help, () => value);

/** They come before the built-in features of the same names. */
export const BAR_NAMES = new Map<string, Definition>(
  Object.entries({
    open: named(bar.open, "The bar's first price"),
    high: named(bar.high, "The bar's highest price"),
    low: named(bar.low, "The bar's lowest price"),
    close: named(bar.close, "The bar's last price"),
    volume: withVolume(named(bar.volume, "The bar's volume")),
    hl2: named(bar.midpoint, '(high + low) / 2'),
    hlc3: named(bar.typicalPrice, '(high + low + close) / 3, the typical price'),
    relativeVolume: named(
      OHLCV_FEATURES.volume,
      'The built-in feature "volume": the log of volume over its usual level',
    ),
    hour: named(CALENDAR.hour, "The hour in which the bar opens, 0 to 23, on the instrument's clock"),
    minute: named(CALENDAR.minute, 'The minute in which the bar opens, 0 to 59'),
    weekday: named(CALENDAR.weekday, 'Of the trading date: 1 for Monday to 7 for Sunday'),
    day: named(CALENDAR.day, 'Of the trading date: 1 to 31'),
    month: named(CALENDAR.month, 'Of the trading date: 1 to 12'),
  }),
);

/** What other tools call them. A formula that uses one is told our name. */
// prettier-ignore
export const OTHER_NAMES = new Map(Object.entries({
  ma: 'sma', avg: 'sma', average: 'sma', ewm: 'ema', smma: 'rma', stdev: 'std', stddev: 'std', shift: 'lag', ref: 'lag',
  delay: 'lag', diff: 'change', delta: 'change', mom: 'change', momentum: 'change', pct_change: 'roc', ln: 'log',
  hhv: 'highest', llv: 'lowest', correl: 'corr', correlation: 'corr', bbands: 'bbUpper', bollinger: 'bbUpper',
  bb: 'bbUpper', stochastic: 'stoch', cross: 'crossAbove', crossover: 'crossAbove', crossunder: 'crossBelow',
  nz: 'ifEmpty', fillna: 'ifEmpty', ffill: 'lastKnown', clamp: 'clip', trange: 'tr', psar: 'sar', security: 'of',
  resample: 'on', price: 'close', vol: 'volume', returns: 'return', dayofweek: 'weekday',
}));

export function usageOf(name: string, { parameters }: Definition): string {
  const written = parameters.map(({ name, fallback }) => (fallback ? `${name} = ${fallback}` : name));
  return `${name}(${written.join(', ')})`;
}

/** Whether a name is a formula with no brackets after it, as `hour` and `obv` are. */
export const standsAlone = (name: string): boolean =>
  (BAR_NAMES.get(name) ?? FUNCTIONS.get(name))?.parameters.every(({ fallback }) => fallback !== undefined) ?? false;
