// A made-up basket of daily markets, whose trends are as faint as those of real futures.
import type { Instrument } from '../contract/instrument';
import { DAY } from '../contract/time';
import { weekdayOf } from '../contract/trading-dates';
import type { Bars } from './bars';
import { Random } from './random';

const DAYS_A_YEAR = 260;
const FIRST_DAY = Date.UTC(2000, 0, 3) / (DAY / 1000);

/** `cost` is the fee and also the slippage, for one side. */
const CLASSES = [
  { name: 'Equity', prefix: 'EQ', volatility: 0.18, correlation: 0.7, cost: 0.00005 },
  { name: 'Bond', prefix: 'BD', volatility: 0.06, correlation: 0.7, cost: 0.00002 },
  { name: 'Currency', prefix: 'FX', volatility: 0.1, correlation: 0.5, cost: 0.00003 },
  { name: 'Metal', prefix: 'MT', volatility: 0.22, correlation: 0.5, cost: 0.0001 },
  { name: 'Crop', prefix: 'AG', volatility: 0.26, correlation: 0.25, cost: 0.00015 },
];

/** What is left of a trend after a day. It lasts about half a year. */
const TREND_KEEP = 1 - 1 / 130;
/** A day's drift, in units of a day's noise. */
const TREND_SIZE = 0.054;
const [VOLATILITY_KEEP, VOLATILITY_SWING] = [0.99, 0.25];
const HOLIDAY_CHANCE = 0.02;

export interface BasketPlan {
  members?: number;
  years?: number;
  /** The strength of the trends: 1 is that of real futures, and 0 leaves no edge. */
  edge?: number;
}

export interface SimulatedMember {
  name: string;
  class: string;
  bars: Bars;
  interval: number;
  instrument: Instrument;
  simulated: true;
}

/** Values of variance 1 that fade by `keep` a day. */
function fading(keep: number, shock: () => number): () => number {
  let value = shock();
  return () => (value = keep * value + Math.sqrt(1 - keep ** 2) * shock());
}

/** Weekdays from the start of 2000. A third of the members begin later, and each keeps its own holidays. */
export function simulateBasket(
  seed: number,
  { members = 30, years = 25, edge = 1 }: BasketPlan = {},
): SimulatedMember[] {
  const days: number[] = [];
  for (let day = FIRST_DAY; days.length < years * DAYS_A_YEAR; day++) if (weekdayOf(day) < 5) days.push(day);
  const common = CLASSES.map((_, group) => {
    const random = Random.of(seed, -1 - group);
    return days.map(() => random.normal());
  });

  return Array.from({ length: members }, (_, index): SimulatedMember => {
    const group = index % CLASSES.length;
    const { name, prefix, volatility, correlation, cost } = CLASSES[group];
    const random = Random.of(seed, index);
    const start = index % 3 === 2 ? Math.floor(0.4 * days.length * random.uniform()) : 0;
    const usual = (volatility * (0.75 + 0.5 * random.uniform())) / Math.sqrt(DAYS_A_YEAR);
    const [trend, swing] = [TREND_KEEP, VOLATILITY_KEEP].map((keep) => fading(keep, () => random.normal()));
    const rows: number[][] = [];
    let [price, last] = [100, 100];
    for (let day = start; day < days.length; day++) {
      const size = usual * Math.exp(VOLATILITY_SWING * swing());
      const noise = Math.sqrt(correlation) * common[group][day] + Math.sqrt(1 - correlation) * random.normal();
      price *= 1 + size * (edge * TREND_SIZE * trend() + noise);
      const [above, below] = [1, -1].map((side) => 1 + side * 0.4 * size * Math.abs(random.normal()));
      if (random.uniform() < HOLIDAY_CHANCE && day > start && day < days.length - 1) continue;
      const prices = [last, Math.max(last, price) * above, Math.min(last, price) * below, price];
      rows.push([days[day] * DAY, ...prices.map((value) => Number(value.toPrecision(6)))]);
      last = price;
    }
    const [time, open, high, low, close] = rows[0].map((_, column) => Float64Array.from(rows, (row) => row[column]));
    return {
      name: `${prefix}${Math.floor(index / CLASSES.length) + 1}`,
      class: name,
      bars: { time, open, high, low, close, volume: null, columns: new Map() },
      interval: DAY,
      instrument: {
        ...{ zone: 'UTC', currency: 'USD', multiplier: 1, dayEnd: '00:00', daysPerYear: DAYS_A_YEAR },
        ...{ rollsPerYear: 4, costs: { rate: cost, slippage: cost } },
      },
      simulated: true,
    };
  });
}
