import { DAY, MINUTE } from '../contract/time';
import { wallClock } from '../market/clock';
import {
  asReturn,
  close,
  combine,
  field,
  high,
  type Indicator,
  indicator,
  low,
  open,
  previous,
  rma,
  volume,
} from './indicator';

export const logReturn = asReturn(
  combine('logRatio', [close, previous(close)], (now, before) => Math.log(now / before)),
);
export const size = combine('abs', [logReturn], Math.abs);
export const direction = combine('sign', [logReturn], Math.sign);

/** The part of a return beyond twice the usual size. */
const jump = combine(
  'jump',
  [logReturn, rma(size, 256)],
  (move, usual) => Math.sign(move) * Math.max(0, Math.abs(move) - 2 * usual),
);

/** Two weeks take in the daily and weekly rhythms of volume. */
const usualSpan = field('usualSpan', ({ bars, interval }) =>
  new Float64Array(bars.time.length).fill(Math.max(256, (14 * DAY) / (interval ?? MINUTE))),
);
export const usualVolume = rma(volume, usualSpan);

/** The small addition keeps a bar with no volume finite. */
export const relativeVolume = (span: number): Indicator =>
  combine('relativeVolume', [rma(volume, span), usualVolume], (recent, usual) =>
    Math.log(0.02 + (usual > 0 ? recent / usual : 1)),
  );

/** A return, weighted by how far its volume was above the usual. */
const flow = combine('flow', [logReturn, volume, usualVolume], (move, traded, usual) =>
  usual > 0 ? move * Math.min(8, traded / usual - 1) : 0,
);

/** A bar's step in on-balance volume, over the usual volume. */
const balance = combine(
  'balance',
  [direction, volume, usualVolume],
  (side, traded, usual) => side * (usual > 0 ? Math.min(9, traded / usual) : 1),
);

const minuteOfDay = field('minuteOfDay', ({ bars: { time }, interval, instrument }) => {
  const minutes = new Float64Array(time.length);
  if (interval !== null && interval >= DAY) return minutes;
  const clock = wallClock(instrument.zone);
  for (let i = 0; i < time.length; i++) {
    const wall = clock(time[i]);
    minutes[i] = Math.floor((wall - Math.floor(wall / DAY) * DAY) / MINUTE);
  }
  return minutes;
});

function timeOfDay(wave: 'sin' | 'cos', hours: number): Indicator {
  // Rounded, or the sine of a half turn would be a tiny number that differs from bar to bar, and be scaled up.
  const valueAt = (minute: number): number => Math.round(1e9 * Math[wave]((2 * Math.PI * minute) / (60 * hours))) / 1e9;
  let table: Float64Array | undefined;
  return indicator(`${wave}Hours`, [minuteOfDay, hours], 0, ([minutes]) => {
    const byMinute = (table ??= Float64Array.from({ length: 1440 }, (_, minute) => valueAt(minute)));
    const values = new Float64Array(minutes.length);
    for (let i = 0; i < values.length; i++) values[i] = byMinute[minutes[i]];
    return values;
  });
}

/**
 * None depends on the level of prices or of volume. Saved models name their inputs by these keys,
 * so a definition never changes: add a new key instead.
 */
export const OHLCV_FEATURES: Record<string, Indicator> = {
  return: logReturn,
  direction,
  range: asReturn(combine('range', [high, low, close], (high, low, close) => (high - low) / close)),
  upperWick: asReturn(
    combine('upperWick', [open, high, close], (open, high, close) => (high - Math.max(open, close)) / close),
  ),
  lowerWick: asReturn(
    combine('lowerWick', [open, low, close], (open, low, close) => (Math.min(open, close) - low) / close),
  ),
  trend4: rma(logReturn, 4),
  trend16: rma(logReturn, 16),
  trend64: rma(logReturn, 64),
  trend256: rma(logReturn, 256),
  trend1024: rma(logReturn, 1024),
  jump,
  jump16: rma(jump, 16),
  flow,
  flow16: rma(flow, 16),
  flow64: rma(flow, 64),
  balance32: rma(balance, 32),
  volatility16: rma(size, 16),
  volatility256: rma(size, 256),
  volume: relativeVolume(1),
  volume16: relativeVolume(16),
  volume64: relativeVolume(64),
  volume256: relativeVolume(256),
  ...Object.fromEntries(
    [24, 12, 8, 6, 4, 1].flatMap((hours) =>
      (['sin', 'cos'] as const).map((wave) => [`${wave}${hours}h`, timeOfDay(wave, hours)]),
    ),
  ),
};
