// Simulated markets whose best forecast is known, and the strategy that follows that forecast.
import { Random } from '../../src/market/random';
import { hiddenDrift, NOISE, type Process, simulateMarket } from '../../src/market/simulated';

export const FEE = 3;

/** Builds a process from a rule that gives each next move's mean from what has been seen. */
const fromRule =
  (rule: (random: Random) => (move: number, bar: number) => { forecast: number; volume?: number }): Process =>
  (random) => {
    const see = rule(random);
    let mean = 0;
    return (bar) => {
      const move = mean + NOISE * random.normal();
      const seen = see(move, bar);
      mean = seen.forecast;
      return { move, ...seen };
    };
  };

/** A standard normal that keeps this much of itself from bar to bar. */
function wandering(random: Random, keep: number) {
  let value = 0;
  return () => (value = keep * value + Math.sqrt(1 - keep ** 2) * random.normal());
}

export const MARKETS: Record<string, Process> = {
  trend: hiddenDrift(0.97, 2.5),

  /** Price is pulled back to its own slow average. */
  reversion: fromRule(() => {
    let stretch = 0;
    return (move) => ({ forecast: -0.05 * (stretch = 0.97 * (stretch + move)) });
  }),

  /** A burst of volume starts a drift in the direction of its bar. */
  bursts: fromRule((random) => {
    let drift = 0;
    return (move) => {
      const burst = random.uniform() < 0.03;
      drift = burst ? 4 * Math.sign(move) : 0.95 * drift;
      return { forecast: drift, volume: (burst ? 600 : 100) * Math.exp(0.3 * random.normal()) };
    };
  }),

  /** Recent moves carry on while volume is high, and turn back while it is low. No linear rule sees it. */
  regimes: fromRule((random) => {
    const activity = wandering(random, 0.98);
    let recent = 0;
    return (move) => {
      const level = activity();
      recent += (move - recent) / 8;
      return { forecast: 3 * Math.sign(level) * Math.tanh(recent / 3), volume: 100 * Math.exp(0.5 * level) };
    };
  }),

  /** Price rises at middling volume and falls at either extreme. */
  middling: fromRule((random) => {
    const activity = wandering(random, 0.98);
    return () => {
      const level = activity();
      return { forecast: 2 * Math.tanh(3 * (0.67 - Math.abs(level))), volume: 100 * Math.exp(0.5 * level) };
    };
  }),

  /** A drift that turns every two hours, by the clock. */
  clock: fromRule(() => (_move, bar) => ({ forecast: 1.6 * Math.sin((2 * Math.PI * (bar + 1)) / 240) })),

  /** The move of five bars ago comes again. */
  echo: fromRule(() => {
    const moves = [0, 0, 0, 0];
    return (move) => {
      moves.push(move);
      return { forecast: 0.35 * (moves.shift() as number) };
    };
  }),

  /** Price rises while a fast and a slow average agree, and falls while they differ. Neither alone says anything. */
  agreement: fromRule(() => {
    let [fast, slow] = [0, 0];
    return (move) => {
      fast += (move - fast) / 20;
      slow += (move - 2 * fast - slow) / 100;
      return { forecast: 2 * Math.tanh(fast / 1.5) * Math.tanh(slow / 0.7) };
    };
  }),

  /** A new high or low of the last hour carries on for a while. */
  breakout: fromRule(() => {
    const prices = [0];
    let drift = 0;
    return (move) => {
      const price = prices[prices.length - 1] + move;
      drift = price > Math.max(...prices) ? 2.5 : price < Math.min(...prices) ? -2.5 : 0.9 * drift;
      if (prices.push(price) > 60) prices.shift();
      return { forecast: drift };
    };
  }),

  /** Moves carry on in the first half of the day, and turn back in the second. */
  sessions: fromRule(() => {
    let recent = 0;
    return (move, bar) => {
      recent += (move - recent) / 12;
      return { forecast: (bar % 1440 < 720 ? 2.5 : -2.5) * Math.tanh(recent / 3) };
    };
  }),

  /** A burst of volume is followed, ten bars later, by a drift in the direction of its bar. */
  delayed: fromRule((random) => {
    let [side, age] = [0, Infinity];
    return (move) => {
      const burst = ++age > 40 && random.uniform() < 0.1;
      if (burst) [side, age] = [Math.sign(move), 0];
      return {
        forecast: age >= 10 && age < 30 ? 3 * side : 0,
        volume: (burst ? 600 : 100) * Math.exp(0.3 * random.normal()),
      };
    };
  }),

  /** A sharp move is followed by a drift back, and small ones by nothing. */
  shocks: fromRule(() => {
    let drift = 0;
    return (move) => ({ forecast: (drift = Math.abs(move) > 2.2 * NOISE ? -4 * Math.sign(move) : 0.93 * drift) });
  }),
};

function follow(forecast: ArrayLike<number>, band: number) {
  const positions = new Float32Array(forecast.length);
  let [position, expectedProfit] = [0, 0];
  for (let bar = 0; bar < forecast.length; bar++) {
    const next = Math.abs(forecast[bar]) > band ? Math.sign(forecast[bar]) : position;
    expectedProfit += next * forecast[bar] - FEE * Math.abs(next - position);
    positions[bar] = position = next;
  }
  return { positions, expectedProfit };
}

/** With a linear fee the best rule follows the forecast's sign outside a band, which is fitted on other bars. */
export function plantedMarket(process: Process, seed: number, count: number) {
  const elsewhere = simulateMarket(process, seed + 1e6, 200_000).forecast;
  const [{ band }] = Array.from({ length: 50 }, (_, i) => ({ band: i / 10, ...follow(elsewhere, i / 10) })).sort(
    (a, b) => b.expectedProfit - a.expectedProfit,
  );
  const { bars, forecast } = simulateMarket(process, seed, count);
  return { bars, forecast, best: follow(forecast, band).positions };
}
