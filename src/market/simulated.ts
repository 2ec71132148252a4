import { MINUTE } from '../contract/time';
import type { Bars } from './bars';
import { Random } from './random';

/** The deviation of a bar's unpredictable move, in money. */
export const NOISE = 10;

export interface SimulatedStep {
  move: number;
  /** The best estimate of the next move that this bar and earlier ones allow. */
  forecast: number;
  /** Left out, it is noise. */
  volume?: number;
}

/** A kind of market: given a source of chance, it returns a function that yields bar after bar. */
export type Process = (random: Random) => (bar: number) => SimulatedStep;

/** A drift that fades by `keep` a bar, hidden under the noise. Its Kalman estimate is the best forecast. */
export function hiddenDrift(keep: number, deviation: number): Process {
  const shock = deviation * Math.sqrt(1 - keep ** 2);
  return (random) => {
    let [drift, forecast, variance] = [0, 0, deviation ** 2];
    return () => {
      drift = keep * drift + shock * random.normal();
      const move = drift + NOISE * random.normal();
      const gain = variance / (variance + NOISE ** 2);
      forecast = keep * (forecast + gain * (move - forecast));
      variance = keep ** 2 * variance * (1 - gain) + shock ** 2;
      return { move, forecast };
    };
  };
}

const PROCESSES = {
  trend: hiddenDrift(0.97, 2.5),
  noise: (random) => () => ({ move: NOISE * random.normal(), forecast: 0 }),
} satisfies Record<string, Process>;

/** Minute bars from the start of 2020, with prices in cents. */
export function simulateMarket(kind: keyof typeof PROCESSES | Process, seed: number, count: number) {
  const random = new Random(seed);
  const process: Process = typeof kind === 'string' ? PROCESSES[kind] : kind;
  const next = process(random);
  const steps = Array.from({ length: count }, (_, bar) => next(bar));

  const [time, open, high, low, close, volume] = Array.from({ length: 6 }, () => new Float64Array(count));
  const cents = (value: number): number => Math.round(value * 100) / 100;
  let price = 500_000;
  steps.forEach((step, bar) => {
    const before = price;
    price += step.move;
    time[bar] = Date.UTC(2020, 0, 1) * 1000 + bar * MINUTE;
    open[bar] = cents(before);
    close[bar] = cents(price);
    high[bar] = cents(Math.max(before, price) + 3 * Math.abs(random.normal()));
    low[bar] = cents(Math.min(before, price) - 3 * Math.abs(random.normal()));
    volume[bar] = cents(step.volume ?? 100 * Math.exp(0.5 * random.normal()));
  });
  const bars: Bars = { time, open, high, low, close, volume, columns: new Map() };
  return { bars, forecast: Float64Array.from(steps, (step) => step.forecast) };
}
