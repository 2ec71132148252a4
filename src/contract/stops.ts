import { z } from 'zod';
import { readNumber } from './entries/numbers';
import { float64s } from './operation';
import type { Field } from './setting-fields';

export const STOP_KEYS = ['stopLoss', 'takeProfit', 'trailingStop'] as const;
export type StopKey = (typeof STOP_KEYS)[number];

/** A fraction of the price, or a multiple of the average true range, as in `2atr`. */
export const stopDistance = z.union([z.number().positive(), z.string().regex(/^\d+(\.\d+)?atr$/)]);
export type StopDistance = z.infer<typeof stopDistance>;

export type StopSettings = Partial<Record<StopKey, StopDistance>>;

export const hasStops = ({ stopLoss, takeProfit, trailingStop }: StopSettings): boolean =>
  Boolean(stopLoss ?? takeProfit ?? trailingStop);

export const usesAtr = (settings: StopSettings): boolean => STOP_KEYS.some((key) => typeof settings[key] === 'string');

export const withoutStops = <Config extends StopSettings>(config: Config): Config =>
  hasStops(config) ? { ...config, stopLoss: undefined, takeProfit: undefined, trailingStop: undefined } : config;

export const exitReason = z.enum([
  'signal',
  'stop-loss',
  'trailing-stop',
  'take-profit',
  'session-end',
  'last-bar',
  'ruin',
]);
export type ExitReason = z.infer<typeof exitReason>;

export const isStopExit = (reason: ExitReason | null): boolean =>
  reason === 'stop-loss' || reason === 'trailing-stop' || reason === 'take-profit';

/** What signals tell of stops, a row a bar. */
export const stopLevels = z.object({
  /** The levels that hold for the next bar, at the price as it is written. NaN where there is none, or no entry yet. */
  stop: float64s,
  target: float64s,
  /** What closed the last trade, for as long as the position has been flat since. */
  stoppedBy: z.array(exitReason.nullable()),
});
export type StopLevels = z.infer<typeof stopLevels>;

/** A reader of positions would take a column that is named just `target` for the position. */
export const stopColumns = (levels?: StopLevels) =>
  levels
    ? [
        { name: 'stop_price', values: levels.stop },
        { name: 'target_price', values: levels.target },
        { name: 'stopped_by', values: levels.stoppedBy },
      ]
    : [];

const [LEAST_FRACTION, LEAST_ATRS, MOST_ATRS] = [1e-6, 0.01, 1000];

/** One spelling for each distance, so that `2 ATR` and `2.0atr` are one trial. Undefined if it is none. */
function readDistance(given: number | string | null, under: number): StopDistance | null | undefined {
  const text = String(given).trim().toLowerCase();
  if (['', 'none', 'null'].includes(text)) return null;
  const [, multiple] = /^(.*?) ?[x×*]? ?atr$/.exec(text) ?? [];
  if (multiple) {
    const size = readNumber(multiple) ?? NaN;
    return size >= LEAST_ATRS && size <= MOST_ATRS ? `${size}atr` : undefined;
  }
  const fraction = readNumber(text, { fraction: true }) ?? NaN;
  return fraction >= LEAST_FRACTION && fraction < under ? fraction : undefined;
}

/** @param under every fraction is less than this */
export const distanceField = (under: number): Field<StopDistance | null> => ({
  control: 'text',
  expects: `a fraction above 0 and under ${under} (0.02 is 2%), a multiple of ATR from ${LEAST_ATRS} to ${MOST_ATRS} (2atr), or null`,
  schema: z
    .union([z.number(), z.string(), z.null()])
    .transform((given) => readDistance(given, under))
    .pipe(stopDistance.nullable()),
});
