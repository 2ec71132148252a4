// Inputs in units of the current volatility, so that a calm year and a wild one teach the same thing.
import { minus, ratioOrZero } from './formula/arithmetic';
import { CALENDAR } from './formula/calendar';
import { lag, sma } from './formula/windows';
import {
  asReturn,
  close,
  combine,
  high,
  type Indicator,
  indicator,
  low,
  open,
  previous,
  rma,
  volume,
} from './indicator';
import { direction, logReturn, OHLCV_FEATURES, relativeVolume, size, usualVolume } from './ohlcv';

const WARM_UP = 20;
const MOST_MOVE = 8;

/** The size expected of the next return: mean absolute returns over three spans, as in Corsi's HAR model. */
const expectedSize = combine(
  'expectedSize',
  [rma(size, 8), rma(size, 48), rma(size, 512)],
  (fast, middle, slow) => 0.25 * fast + 0.55 * middle + 0.2 * slow,
);

/** 1 over the volatility, or NaN until there are bars enough to tell it. */
const calm = indicator('calm', [expectedSize], 1, ([sizes], state) => {
  const values = new Float64Array(sizes.length);
  for (let i = 0; i < sizes.length; i++) values[i] = sizes[i] > 0 && ++state[0] > WARM_UP ? 1 / sizes[i] : NaN;
  return values;
});

const scaled = (input: Indicator): Indicator =>
  combine('scaled', [input, previous(calm)], (value, factor) =>
    factor > 0 ? Math.max(-MOST_MOVE, Math.min(MOST_MOVE, value * factor)) : 0,
  );
const logRatio = (a: Indicator, b: Indicator): Indicator =>
  asReturn(combine('logRatio', [a, b], (a, b) => Math.log(a / b)));

const move = scaled(logReturn);
/** 0 up to `from`, and 1 from `to` on. */
const rising = (value: number, from: number, to: number): number =>
  Math.max(0, Math.min(1, (value - from) / (to - from)));

/** The direction of a move that is far larger than usual, or that comes on far more volume. */
const shock = combine('shock', [move], (move) => Math.sign(move) * rising(Math.abs(move), 2, 4));
const burst = combine('burst', [direction, volume, usualVolume], (side, traded, usual) =>
  usual > 0 ? side * rising(traded / usual, 1.5, 3) : 0,
);

const heavy = combine('heavyMove', [move, volume, usualVolume], (move, traded, usual) =>
  usual > 0 ? Math.max(-2, Math.min(2, move)) * Math.min(4, traded / usual) : 0,
);

/** How many moves running have gone one way, signed. */
const streak = indicator('streak', [direction], 1, ([sides], state) => {
  const values = new Float64Array(sides.length);
  let [run] = state;
  for (let i = 0; i < sides.length; i++) values[i] = run = run * sides[i] > 0 ? run + sides[i] : sides[i];
  state[0] = run;
  return values;
});

/** From -1 at a recent low to 1 at a recent high. Each extreme fades towards the price by 1 / span a bar. */
const channel = (span: number): Indicator =>
  indicator('channel', [move, span], 2, ([moves], state) => {
    const values = new Float64Array(moves.length);
    let [underHigh, overLow] = state;
    for (let i = 0; i < moves.length; i++) {
      underHigh = Math.max(0, underHigh * (1 - 1 / span) - moves[i]);
      overLow = Math.max(0, overLow * (1 - 1 / span) + moves[i]);
      values[i] = overLow + underHigh > 0 ? (overLow - underHigh) / (overLow + underHigh) : 0;
    }
    state.set([underHigh, overLow]);
    return values;
  });

function week(wave: 'sin' | 'cos'): Indicator {
  const byDay = Float64Array.from({ length: 7 }, (_, day) => Math[wave]((2 * Math.PI * day) / 7));
  return combine(`${wave}Week`, [CALENDAR.weekday], (day) => byDay[day - 1]);
}

const each = (name: string, spans: number[], make: (span: number) => Indicator): Record<string, Indicator> =>
  Object.fromEntries(spans.map((span) => [`${name}${span}`, make(span)]));
const ofOhlcv = (pattern: RegExp) => Object.entries(OHLCV_FEATURES).filter(([name]) => pattern.test(name));

/** Those that change sign if the chart is turned upside down. */
export const DIRECTIONAL: Record<string, Indicator> = {
  move,
  ...each('moveAgo', [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 23], (bars) => lag(move, bars)),
  ...each('momentum', [2, 4, 8, 16, 32, 64, 128, 256, 1024], (span) => rma(move, span)),
  ...each('meanMove', [6, 12, 24, 72], (bars) => sma(move, bars)),
  ...each('earlier', [4, 12, 48], (span) => rma(rma(move, span), span)),
  ...each('crossing', [2, 8, 32], (span) => minus(rma(move, span), rma(rma(move, span), 4 * span))),
  ...each('channel', [16, 64], channel),
  streak,
  runs: rma(
    combine('longRun', [streak], (run) => Math.sign(run) * rising(Math.abs(run), 2, 4)),
    5,
  ),
  strength: ratioOrZero(rma(logReturn, 14), rma(size, 14)),
  ...each('shock', [8, 32], (span) => rma(shock, span)),
  ...each('burst', [8, 32], (span) => rma(burst, span)),
  breakout: rma(
    combine('breakout', [channel(64)], (place) => (Math.abs(place) === 1 ? place : 0)),
    8,
  ),
  upBars: rma(direction, 12),
  ...each('heavyMove', [6, 32], (span) => rma(heavy, span)),
  // Where volatility is steady, dividing by a noisy estimate of it only blurs a threshold or a level.
  ...Object.fromEntries(ofOhlcv(/^(jump|jump16|trend64|trend1024)$/)),
  gap: scaled(logRatio(open, previous(close))),
  closeInRange: combine('closeInRange', [high, low, close], (high, low, close) =>
    high > low ? (2 * close - high - low) / (high - low) : 0,
  ),
};

/** Those that say what kind of market it is, and not which way it is going. */
export const CONDITIONS: Record<string, Indicator> = {
  calm,
  ...each('turmoil', [8, 48], (span) => logRatio(rma(size, span), rma(size, 512))),
  scaledRange: scaled(logRatio(high, low)),
  volume4: relativeVolume(4),
  ...Object.fromEntries(ofOhlcv(/^volume/)),
};

/** Pairs of a sine and a cosine. */
export const CLOCKS: Record<string, Indicator> = {
  ...Object.fromEntries(ofOhlcv(/^(sin|cos)\d/)),
  sinWeek: week('sin'),
  cosWeek: week('cos'),
};

/** For a basket, whose many members can pay for inputs that are too slow to learn from one. */
export const POOLED_FEATURES: Record<string, Indicator> = {
  meanMove252: sma(move, 252),
  skew256: rma(
    combine('cubed', [move], (move) => move ** 3),
    256,
  ),
};

/** Saved models name their inputs by these keys, so a definition never changes: add a new key instead. */
export const SCALED_FEATURES = { ...DIRECTIONAL, ...CONDITIONS, ...CLOCKS };
