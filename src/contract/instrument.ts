import { z } from 'zod';
import { quoteCurrencyIn } from './currency';
import { hours, timeOfDay } from './hours';
import { isoTime } from './operation';
import { COST_NAMES, type CostName, costName, costValues, side } from './results';
import { DAY } from './time';

/** A perpetual future's funding rates, which are stored apart. Spans are in microseconds. */
const funding = z.object({
  id: z.string().regex(/^[0-9a-f]{64}$/),
  /** The name of a file, or of an extra column. */
  source: z.string(),
  isColumn: z.boolean().optional(),
  count: z.number(),
  first: isoTime,
  last: isoTime,
  every: z.number(),
  longestGap: z.number(),
  /** Rows of its file that had no rate. */
  skipped: z.number().optional(),
  /** The rates on each side of every stretch in which some are missing. */
  gaps: z
    .array(z.object({ from: isoTime, to: isoTime }))
    .min(1)
    .optional(),
  /** What a long paid in a year, on average. */
  annualRate: z.number(),
});
export type Funding = z.infer<typeof funding>;

/** The fraction of a span of time that lies before the first rate, after the last, or in a gap. */
export function unfundedFraction({ first, last, every, gaps = [] }: Funding, from: number, to: number): number {
  const within = (start: string, end: string, margin: number): number =>
    Math.max(0, Math.min(to, 1000 * Date.parse(end) + margin) - Math.max(from, 1000 * Date.parse(start) - margin));
  const funded = gaps.reduce((rest, gap) => rest - within(gap.from, gap.to, -every), within(first, last, every));
  return to > from ? 1 - funded / (to - from) : 0;
}

/** What is being traded. It belongs to a dataset and can be edited without changing the bars. */
export const instrument = z.object({
  /** IANA name; the clock that `dayEnd` and the trading hours are read on. */
  zone: z.string(),
  currency: z.string(),
  multiplier: z.number().positive(),
  /** Positions are whole multiples of this many units. */
  lot: z.number().positive().optional(),
  /** For a continuous future whose roll dates are unknown: a position pays this many round trips a year. */
  rollsPerYear: z.number().min(0).max(366).optional(),
  dayEnd: timeOfDay,
  daysPerYear: z.number().positive(),
  /** Positions change only within these. Bars of a day or more ignore them. */
  hours: hours.optional(),
  /** Close any position at the day's last close, or with no hours at the end of the day. */
  flatByClose: z.boolean().optional(),
  /** A cost left out falls to its default, and is shown as assumed. */
  costs: costValues.partial(),
  /** Those of `costs` that came from a preset, and that nobody has confirmed. */
  assumed: z.array(costName).optional(),
  /** The side of the market that the bars are, where the user has said. */
  side: side.optional(),
  /** Its columns that are named as a bid, an ask or a spread are something else. */
  ignoresQuotes: z.boolean().optional(),
  /** Its volume counts changes of price, as in FX, and not units. */
  hasTickVolume: z.boolean().optional(),
  funding: funding.optional(),
});
export type Instrument = z.infer<typeof instrument>;

export const instrumentPreset = z.enum(['crypto', 'crypto-perp', 'us-shares', 'fx', 'rts']);
export type InstrumentPreset = z.infer<typeof instrumentPreset>;

const assuming = (costs: Instrument['costs']): Pick<Instrument, 'costs' | 'assumed'> => ({
  costs,
  assumed: COST_NAMES.filter((cost) => cost in costs),
});

/** Takes these costs as the user's own word. One that is undefined is unset. */
export function withStatedCosts(instrument: Instrument, stated: Instrument['costs']): Instrument {
  const assumed = instrument.assumed?.filter((cost) => !(cost in stated));
  return { ...instrument, costs: { ...instrument.costs, ...stated }, assumed: assumed?.length ? assumed : undefined };
}

/** The assumed fee that is not charged, because a fee of the other form is stated. */
export function displacedFee({ costs, assumed = [] }: Instrument): CostName | undefined {
  if (assumed.includes('rate')) return costs.perUnit && !assumed.includes('perUnit') ? 'rate' : undefined;
  return assumed.includes('perUnit') && costs.rate !== undefined ? 'perUnit' : undefined;
}

/** The assumed carry that is not charged, because the funding is known. */
export const displacedCarry = ({ funding, assumed = [] }: Instrument): CostName[] =>
  funding ? assumed.filter((cost) => cost === 'carryLong' || cost === 'carryShort') : [];

/** Takes the assumed costs that are being charged as the user's own. */
export function withConfirmedCosts(instrument: Instrument): Instrument {
  const displaced = [displacedFee(instrument) ?? [], displacedCarry(instrument)].flat();
  const unset = Object.fromEntries(displaced.map((cost) => [cost, undefined]));
  return { ...withStatedCosts(instrument, unset), assumed: undefined };
}

/** Starting points to edit. Their costs are typical of a retail account, not any broker's. */
export const INSTRUMENT_PRESETS: Record<InstrumentPreset, Instrument> = {
  crypto: {
    zone: 'UTC',
    currency: 'USD',
    multiplier: 1,
    dayEnd: '00:00',
    daysPerYear: 365,
    ...assuming({ rate: 0.001, slippage: 0.0001, carryShort: 0.1 }),
  },
  // Until it is given its funding, longs pay the exchanges' base rate of 0.01% every eight hours.
  'crypto-perp': {
    zone: 'UTC',
    currency: 'USD',
    multiplier: 1,
    dayEnd: '00:00',
    daysPerYear: 365,
    ...assuming({ rate: 0.0005, slippage: 0.0001, carryLong: 0.11, carryShort: 0 }),
  },
  'us-shares': {
    zone: 'America/New_York',
    currency: 'USD',
    multiplier: 1,
    dayEnd: '00:00',
    daysPerYear: 252,
    hours: { open: '09:30', close: '16:00' },
    ...assuming({ perUnit: 0.005, rate: 0, slippage: 0.0002, carryShort: 0.005 }),
  },
  fx: {
    zone: 'America/New_York',
    currency: 'USD',
    multiplier: 1,
    dayEnd: '17:00',
    daysPerYear: 260,
    hasTickVolume: true,
    ...assuming({ rate: 0.00003, slippage: 0.00005, carryLong: 0.01, carryShort: 0.01 }),
  },
  rts: {
    zone: 'Europe/Moscow',
    currency: 'USD',
    multiplier: 0.02,
    lot: 1,
    dayEnd: '19:00',
    daysPerYear: 252,
    hours: { open: '10:00', close: '23:50' },
    ...assuming({ perUnit: 0.1, rate: 0, slippage: 0.0001 }),
  },
};

/**
 * A preset as it applies to bars already imported. Costs that the user stated stay, and what was said of the bars.
 * Daily bars keep their zone, or each date would slip a day.
 */
export function presetFor(
  preset: InstrumentPreset,
  to: { interval: number | null; instrument: Instrument; name?: string; symbol?: string },
): Instrument {
  const { costs, assumed = [], zone, side, ignoresQuotes, funding, rollsPerYear } = to.instrument;
  // Dollars are what an instrument has until something says otherwise.
  const own = to.instrument.currency === 'USD' ? quoteCurrencyIn([to.symbol, to.name]) : to.instrument.currency;
  const currency = own ?? INSTRUMENT_PRESETS[preset].currency;
  const stated = COST_NAMES.filter((cost) => costs[cost] !== undefined && !assumed.includes(cost));
  const instrument = withStatedCosts(
    { ...INSTRUMENT_PRESETS[preset], currency, side, ignoresQuotes, funding, rollsPerYear },
    Object.fromEntries(stated.map((cost) => [cost, costs[cost]])),
  );
  return (to.interval ?? 0) >= DAY ? { ...instrument, zone, hours: undefined } : instrument;
}
