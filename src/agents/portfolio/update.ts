// Koker's objective, pooled over a basket. Every member has the same weights, theta, and a position of its own:
//
//   position += (tanh(theta . [1, inputs]) - position) / smoothing
//   reward    = the sum over members of what positions of equal volatility earn, less fills, carry and rolls
//   theta    += Adam(gradient of the annual Sharpe ratio of the rewards in a random window - weight decay)
//
// The model is the mean of the later thetas. It stays flat unless its profit over the whole range is beyond chance.
import { barsPerYear } from '../../market/calendar';
import { Random } from '../../market/random';
import type { Rows } from '../../market/ranges';
import { mean } from '../../trading/ratios';
import type { Learned, PanelInput } from '../agent';
import { adam } from '../linear/adam';
import { Panel } from './panel';
import type { PooledDesign } from './policy';
import type { PortfolioSettings } from './settings';

/** A window is three years of days, or this part of a longer range. */
const [WINDOW, WINDOWS] = [750, 16];
/** A ratio does not depend on size, so without this the tanh would drift until it was pinned. */
const WEIGHT_DECAY = 0.2;
const FIRST_WEIGHTS = 0.01;

function momentsOf(rewards: Float64Array): { average: number; variance: number } {
  const average = mean(rewards);
  let squares = 0;
  for (let i = 0; i < rewards.length; i++) squares += (rewards[i] - average) ** 2;
  return { average, variance: squares / rewards.length };
}

/** The gradient of a window's Sharpe ratio, a bar's and not a year's. */
export function sharpeGradient(panel: Panel, theta: Float64Array, window: Rows): Float64Array {
  const pulls = panel.trade(theta, window);
  const { average, variance } = momentsOf(pulls);
  if (!(variance > 0)) return new Float64Array(theta.length);
  const scale = 1 / (Math.sqrt(variance) * pulls.length);
  for (let i = 0; i < pulls.length; i++) pulls[i] = scale * (1 - (average * (pulls[i] - average)) / variance);
  return panel.slopes(pulls, window);
}

function tStatistic(panel: Panel, theta: Float64Array, { start, end }: Rows, length: number): number {
  const rewards = new Float64Array(end - start);
  for (let first = start; first < end; first += length)
    rewards.set(panel.trade(theta, { start: first, end: Math.min(end, first + length) }), first - start);
  const { average, variance } = momentsOf(rewards);
  return average / Math.sqrt(variance / rewards.length);
}

export function panelSolver(input: PanelInput<PortfolioSettings>): (rows: Rows) => Learned<PooledDesign> {
  const { settings, market, width } = input;
  const longest = Math.max(WINDOW, Math.ceil(market.bars.time.length / WINDOWS));
  const [panel, toAnnual] = [new Panel(input, longest), Math.sqrt(barsPerYear(market))];

  return ({ start: wanted, end }) => {
    const design = { agent: 'portfolio', smoothing: settings.smoothing };
    const [theta, momentum, squares, average] = [0, 1, 2, 3].map(() => new Float64Array(width + 1));
    const start = Math.max(wanted, panel.rows.start);
    if (end - start < 2) return { design, weights: average };

    const random = Random.of(settings.seed);
    const length = Math.min(longest, end - start);
    for (let i = 0; i < theta.length; i++) theta[i] = FIRST_WEIGHTS * random.normal();
    for (let update = 0; update < settings.updates; update++) {
      const first = start + Math.floor(random.uniform() * (end - start - length + 1));
      const gradient = sharpeGradient(panel, theta, { start: first, end: first + length });
      for (let i = 0; i < theta.length; i++) gradient[i] = toAnnual * gradient[i] - WEIGHT_DECAY * theta[i];
      adam({ theta, momentum, squares }, gradient, settings.learningRate, update);
      for (let i = 0; i < theta.length; i++) average[i] += (theta[i] - average[i]) * Math.min(1, 3 / (update + 1));
    }
    const isBorneOut =
      settings.flatBelow === 0 || tStatistic(panel, average, { start, end }, length) >= settings.flatBelow;
    return { design, weights: isBorneOut ? average : average.fill(0) };
  };
}
