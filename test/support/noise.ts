// Markets in which nothing can be foretold, with each habit that fools a careless test.
import { DAY, HOUR } from '../../src/contract/time';
import type { Random } from '../../src/market/random';
import { planScan } from '../../src/research/scan/plan-scan';
import { scanBars } from '../../src/research/scan/scan';
import { datasetOf, marketOf } from './markets';

interface Habits {
  /** Student's t with three degrees of freedom, and volatility in clusters and by the hour. */
  wild?: boolean;
  /** Rare crashes, after which volatility rises. */
  skewed?: boolean;
  /** The annual Sharpe ratio of holding it: as a steady return, or as one in proportion to volatility. */
  drift?: number;
  driftWithVolatility?: number;
}

export const NOISE: Record<string, Habits> = {
  Gaussian: {},
  'Fat-tailed and clustered': { wild: true },
  'Crashes that raise volatility': { wild: true, skewed: true },
  'Steady drift, Sharpe 1.5': { wild: true, drift: 1.5 },
  'Drift with volatility, Sharpe 1.5': { wild: true, driftWithVolatility: 1.5 },
};

export const SHAPES = {
  '500 daily': { interval: DAY, count: 500 },
  '6,000 daily': { interval: DAY, count: 6000 },
  '2,000 hourly': { interval: HOUR, count: 2000 },
  '70,000 hourly': { interval: HOUR, count: 70_000 },
};

/** Its columns are what Stambaugh warned of: they last, and they move with the price. Neither foretells anything. */
export function noise(
  random: Random,
  { interval, count },
  { wild, skewed, drift = 0, driftWithVolatility = 0 }: Habits = {},
) {
  const [time, open, high, low, close, volume, level, valuation] = Array.from(
    { length: 8 },
    () => new Float64Array(count),
  );
  const [years, keep] = [interval / (365 * DAY), 0.96 ** (interval / DAY)];
  const usual = 0.3 * Math.sqrt(years);
  const fat = () => random.normal() / Math.hypot(random.normal(), random.normal(), random.normal());
  const crashing = () => 0.75 * random.normal() + 0.13 - (random.uniform() < 0.026 ? 5 : 0);
  for (let bar = 0, price = 100, heat = 0, dear = 0; bar < count; bar++) {
    time[bar] = Date.UTC(2000, 0, 3) * 1000 + bar * interval;
    const byTheHour = interval < DAY ? 0.4 * Math.sin((2 * Math.PI * time[bar]) / DAY) : 0;
    const deviation = usual * (wild ? Math.exp(heat + byTheHour - 0.25) : 1);
    const shock = skewed ? crashing() : wild ? fat() : random.normal();
    const change = deviation * shock + Math.sqrt(years) * (drift * usual + driftWithVolatility * deviation);
    open[bar] = price;
    close[bar] = level[bar] = price *= 1 + Math.max(-0.9, Math.min(0.9, change));
    high[bar] = Math.max(open[bar], price) * (1 + 0.5 * deviation * Math.abs(random.normal()));
    low[bar] = Math.min(open[bar], price) / (1 + 0.5 * deviation * Math.abs(random.normal()));
    volume[bar] = 1e9 * (deviation / usual) * (1 + Math.abs(shock)) * Math.exp(0.3 * random.normal());
    valuation[bar] = dear = (1 - 2 / count) * dear - shock;
    heat = keep * heat + 0.5 * Math.sqrt(1 - keep ** 2) * (skewed ? 0.7 * (random.normal() - shock) : random.normal());
  }
  const columns = new Map(Object.entries({ level, valuation }));
  return marketOf({ time, open, high, low, close, volume, columns }, { interval });
}

/** Scans as the `scan` job does, taking the market for a real one. */
export function scanOf(market, request = {}) {
  const plan = planScan({ settings: {}, ...request }, { ...datasetOf(market), simulated: false }, market);
  return scanBars(plan, { report() {}, signal: new AbortController().signal });
}
