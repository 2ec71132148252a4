// The recurrent trader: it holds the position nearest to its last one that is within a band round its aim.
//
//   aim      = size x sum of (gain x forecast)          size is the usual volatility over today's
//   position = clip(last position, aim - band x size, aim + band x size), and at most 1
//
// As in Moody and Saffell's recurrent reinforcement learning, the gains and the band climb the gradient of net performance,
// carried through the positions. Performance is mean - aversion / 2 x variance, which peaks where the Sharpe ratio does, and
// unlike that ratio also settles how much to hold.
import type { Rows } from '../../market/ranges';
import { allowedTarget, heldInto } from '../../trading/targets';
import type { ScaledRewards } from './rewards';

export const withinBand = (held: number, aim: number, band: number): number =>
  Math.max(-1, Math.min(1, Math.max(aim - band, Math.min(aim + band, held))));

/** The bars that a trader learns on. Forecasts and `paid` count from the first of them. */
export interface TraderTask {
  rows: Rows;
  rewards: ScaledRewards;
  rules: Uint8Array | null;
  longOnly: boolean;
  forecasts: Float32Array[];
  /** The reward for holding each bar. */
  paid: Float32Array;
  aversion: number;
  feeFactor: number;
}

/** The gain of each forecast, and last the band, as multiples of 1 / aversion. */
export type TraderWeights = Float64Array;

/** Trades the bars. Gives the net reward, the sum of squared risks, the performance, and its gradient in the weights. */
export function tradeThrough(task: TraderTask, weights: TraderWeights) {
  const { rows, rewards, rules, longOnly, forecasts, paid, aversion, feeFactor } = task;
  const count = forecasts.length;
  const gradient = new Float64Array(count + 1);
  const leans = new Float32Array(paid.length);
  forecasts.forEach((forecast, k) => {
    for (let i = 0, gain = weights[k]; i < leans.length; i++) leans[i] += gain * forecast[i];
  });

  // A position depends on the weights only at the bar that set it. So its slope is gathered for as long as it is held.
  let [held, setAt, side, slope] = [0, -1, 0, 0];
  let [net, risk] = [0, 0];
  const settle = (): void => {
    if (setAt < 0) return;
    const scale = (slope * rewards.size[rows.start + setAt]) / aversion;
    for (let k = 0; k < count; k++) gradient[k] += scale * forecasts[k][setAt];
    gradient[count] -= scale * side;
  };
  for (let i = 0, bar = rows.start; bar < rows.end; i++, bar++) {
    const size = rewards.size[bar];
    const rule = rules === null ? 0 : rules[bar];
    const wanted = withinBand(heldInto(rule, held), (size * leans[i]) / aversion, (size * weights[count]) / aversion);
    const position = allowedTarget(rule, longOnly, wanted, held);
    if (position !== held) {
      const [bought, cost] = [position - held, feeFactor * rewards.cost[bar]];
      net -= cost * Math.abs(bought);
      slope += cost * Math.sign(bought);
      settle();
      const isFree = position === wanted && position !== 0 && Math.abs(position) < 1;
      setAt = isFree ? i : -1;
      side = Math.sign(bought);
      slope = -cost * side;
      held = position;
    }
    const exposure = held / size;
    net += exposure * paid[i] - Math.abs(held) * rewards.carry[bar];
    risk += exposure * exposure;
    slope += (paid[i] - aversion * exposure) / size - Math.sign(held) * rewards.carry[bar];
  }
  settle();
  return { net, risk, performance: net - (aversion / 2) * risk, gradient };
}

/** The bands that are tried first, as multiples of the forecast's standard deviation. */
const BANDS = [0, 0.1, 0.25, 0.5, 1, 1.5, 2.2, 3.2];
const [STEPS, FIRST_STEP] = [25, 0.1];

/** Resilient backpropagation: each weight's step grows while its gradient keeps its sign, and halves when that turns. */
export function fitTrader(task: TraderTask, deviation: number) {
  const count = task.forecasts.length;
  const tried = (weights: TraderWeights) => ({ weights, ...tradeThrough(task, weights) });
  const better = <Try extends { performance: number }>(a: Try, b: Try): Try => (b.performance > a.performance ? b : a);
  let best = BANDS.map((band) => tried(Float64Array.of(...Array(count).fill(1), band * deviation))).reduce(better);
  let latest = best;
  const steps = best.weights.map(
    (_, k) => (k < count ? FIRST_STEP : FIRST_STEP * deviation) * Math.sign(best.gradient[k]),
  );
  for (let step = 0; step < STEPS; step++) {
    latest = tried(latest.weights.map((weight, k) => Math.max(0, weight + steps[k])));
    latest.gradient.forEach((slope, k) => (steps[k] *= slope * steps[k] > 0 ? 1.2 : -0.5));
    best = better(best, latest);
  }
  return best;
}
