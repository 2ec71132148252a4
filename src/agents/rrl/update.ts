// Recurrent reinforcement learning, after Moody and Saffell. For each random start, and each window of bars:
//
//   position = tanh(theta . [1, recent inputs, last position])
//   reward   = what the last position earned, less the cost of moving to the new one      from the P&L table
//   theta   += Adam(gradient of mean(reward) / risk(reward) - sparsity penalty)      back through the recurrence
//
// At the end the trader goes flat, unless a start's profit is beyond chance.
import { Random } from '../../market/random';
import type { Rows } from '../../market/ranges';
import { shared } from '../../market/shared-memory';
import { Arena, type SharedArena } from '../../nn/arena';
import { simdLabel } from '../../nn/backends';
import type { Learner, TrainingInput, TrainingState } from '../agent';
import { adam, SQUARES_DECAY } from '../linear/adam';
import { FILL_COST, LONG_PNL, PNL_COLUMNS, pnlTableOf, SHORT_PNL } from '../pnl-table';
import { feeFactor } from '../reward';
import type { RrlDesign } from './policy';
import { givenTheta, type RrlSettings } from './settings';
import { PAIR, BarBlock, type Ratio, TraderPair } from './trader';

/** Threads meet to report after about this many steps. */
const STEPS_AT_ONCE = 4_000_000;
/** Inputs are standardised, so a weight this large has long since pinned the tanh. */
const DIVERGED = 1000;
/** The bars that volatility is measured over, and the least variance, as a fraction of the whole range's. */
const [VOLATILITY_SPAN, LEAST_VARIANCE] = [48, 0.05];
/** The running mean and risk forget over this many windows. */
const RATIO_SPAN = 50;
/** Feedback above this all but latches the position, and can fit any few turns of the market. It needs evidence too. */
const LATCHING = 0.9;
/** A ratio weighs risk by mean / variance, which would keep a very strong edge far below its most profitable size. */
const MOST_RISK_AVERSION = 0.05;
/** With fewer, the spread of their gradients would say little of an input's standard error. */
const FEWEST_WINDOWS = 32;

/** One starting point, and its optimiser's state. */
type Start = Record<'theta' | 'momentum' | 'squares' | 'lastMean', Float64Array>;

/** What a start carries from window to window: its running mean and squared risk, and the position held into each. */
type Carried = Record<'moments' | 'held', Float64Array>;

interface RrlTraining extends TrainingState<RrlSettings> {
  design: RrlDesign;
  arena: SharedArena;
  block: BarBlock;
  /** The training range, as bars of the block. */
  windows: Rows[];
  starts: (Start & Carried)[];
}

function divideByVolatility(pnl: Float32Array, { start, end }: Rows): void {
  for (let row = start * PNL_COLUMNS, variance = 1; row < end * PNL_COLUMNS; row += PNL_COLUMNS) {
    const [earned, scale] = [pnl[row + LONG_PNL], 1 / Math.sqrt(variance + LEAST_VARIANCE)];
    pnl[row + SHORT_PNL] *= scale;
    pnl[row + LONG_PNL] *= scale;
    pnl[row + FILL_COST] *= scale;
    // Hours in which nothing trades are not calm ones.
    if (earned !== 0) variance += (earned ** 2 - variance) / VOLATILITY_SPAN;
  }
}

function windowsOf(bars: number, batch: number | null): Rows[] {
  const count = batch === null ? 1 : Math.max(FEWEST_WINDOWS, Math.ceil(bars / batch));
  const edge = (index: number): number => Math.round((index * bars) / count);
  return Array.from({ length: count }, (_, index) => ({ start: edge(index), end: edge(index + 1) }));
}

export function prepare(input: TrainingInput<RrlSettings>): RrlTraining {
  const { settings, train, validation, market, account, features } = input;
  const size = settings.depth * features.width + 2;
  const starts = Array.from({ length: settings.starts }, (_, index): Start => {
    const [theta, momentum, squares] = [0, 1, 2].map(() => shared(Float64Array, size));
    const random = Random.of(settings.seed, index);
    for (let i = 0; i < size; i++) theta[i] = (0.1 * random.normal()) / Math.sqrt(size);
    // Feedback under 1 smooths the position and over 1 latches it. Which suits depends on costs, so try both.
    theta[size - 1] = 0.5 + (index + random.uniform()) / settings.starts;
    if (index === 0) theta.set(input.startFrom ?? givenTheta(settings, size) ?? []);
    return { theta, momentum, squares, lastMean: shared(Float64Array, 1) };
  });
  // No window reaches into validation. Only the test against staying flat reads it.
  const rows = { start: train.start, end: Math.max(train.end, settings.flatBelow > 0 ? validation.end : 0) };
  const { pnl, unit } = pnlTableOf(market, account, rows);
  if (settings.scaleRewards) divideByVolatility(pnl, rows);
  const design = { agent: 'rrl', depth: settings.depth, skipsNewest: false } as const;
  const { data: inputs, width } = features;
  const view = { ...design, inputs, width, rules: market.rules, longOnly: settings.longOnly };
  const arena = new Arena();
  const block = new BarBlock(arena, view, rows.end - rows.start).load(view, rows, pnl);
  const windows = windowsOf(train.end - train.start - block.flatBars, settings.batch);
  const carried = starts.map(() => ({
    moments: shared(Float64Array, 2),
    held: shared(Float64Array, windows.length + 1),
  }));
  const stepsPerRound = settings.starts * (train.end - train.start);
  return {
    ...input,
    arena: arena.shared,
    block,
    windows,
    barDeviation: unit,
    design,
    rounds: settings.epochs,
    stepsPerRound,
    roundsAtOnce: Math.ceil(STEPS_AT_ONCE / stepsPerRound),
    parts: Math.ceil(starts.length / PAIR),
    candidates: starts.map(({ theta }) => theta),
    state: [...starts, ...carried].flatMap((arrays) => Object.values(arrays)),
    starts: starts.map((start, index) => ({ ...start, ...carried[index] })),
  };
}

/**
 * A lasso whose penalty on each weight is `threshold` standard deviations of its gradient, as Adam measures them.
 * A plain lasso would shrink every weight to 0, since a ratio does not depend on size. This one is L1 / L2.
 */
function penalise({ theta, squares }: Start, gradient: Float64Array, threshold: number, update: number): void {
  const unbiased = 1 / Math.sqrt(1 - SQUARES_DECAY ** update);
  const inputs = theta.length - 1;
  let [l1, l2Squared] = [0, 0];
  for (let i = 0; i < inputs; i++) {
    l1 += Math.sqrt(squares[i]) * Math.abs(theta[i]);
    l2Squared += squares[i] * theta[i] ** 2;
  }
  for (let i = 0; l2Squared > 0 && i < inputs; i++) {
    const slope = Math.sqrt(squares[i]) * Math.sign(theta[i]) - (l1 * squares[i] * theta[i]) / l2Squared;
    gradient[i] -= threshold * unbiased * slope;
  }
  if (theta[inputs] > LATCHING) gradient[inputs] -= 2 * threshold * unbiased * Math.sqrt(squares[inputs]);
}

function shuffled(count: number, random: Random): number[] {
  const draws = Array.from({ length: count }, () => random.uniform());
  return [...draws.keys()].sort((a, b) => draws[a] - draws[b]);
}

export async function join(training: RrlTraining): Promise<Learner> {
  const { settings, starts, windows, block, rounds } = training;
  const traders = new TraderPair(new Arena(training.arena), block, settings.objective);
  const pairOf = (part: number) => starts.slice(PAIR * part, PAIR * (part + 1));
  const penalty = settings.batch === null ? 0 : settings.shrinkage / Math.sqrt(windows.length);

  function learnFrom(pair: (Start & Carried)[], index: number, update: number, fee: number): void {
    const window = windows[index];
    const rate = settings.learningRate * (settings.batch === null ? 1 : 1 - update / (rounds * windows.length));
    // A window's own ratio would favour slow reversals, whose risk is low just where they gain. So earlier windows give it.
    const running = pair.map(({ moments: [mean, variance] }): Ratio => ({
      mean: Math.min(mean, MOST_RISK_AVERSION * variance),
      risk: Math.sqrt(variance),
    }));
    pair.forEach(({ held }, own) => (traders.positions[own] = held[index]));
    const thetas = pair.map(({ theta }) => theta);
    const results = traders.gradients(thetas, fee, window, windows.length > 1 ? running : undefined);
    results.forEach(({ mean, risk, gradient }, own) => {
      const { moments, held, lastMean } = pair[own];
      held[index + 1] = traders.positions[PAIR * (window.end - window.start) + own];
      moments[0] += (mean - moments[0]) / RATIO_SPAN;
      moments[1] += (risk ** 2 - moments[1]) / Math.min(update + 1, RATIO_SPAN);
      lastMean[0] += mean / windows.length;
      if (penalty > 0 && update > 0) penalise(pair[own], gradient, penalty, update);
      adam(pair[own], gradient, rate, update);
    });
  }

  /** The best start's t-statistic over the whole block, at real costs. */
  function bestEvidence(): number {
    const judges = new TraderPair(new Arena(training.arena), block);
    const ratios = Array.from({ length: training.parts }, (_, part) =>
      judges.forward(pairOf(part).map(({ theta }) => theta)),
    );
    return Math.sqrt(block.bars) * Math.max(...ratios.flat().map(({ mean, risk }) => (risk > 0 ? mean / risk : 0)));
  }

  return {
    backend: simdLabel(),
    learn(part, first, end) {
      const pair = pairOf(part);
      for (let epoch = first; epoch < end; epoch++) {
        for (const { lastMean } of pair) lastMean[0] = 0;
        shuffled(windows.length, Random.of(settings.seed, part, epoch)).forEach((index, order) =>
          learnFrom(pair, index, epoch * windows.length + order, feeFactor(training, epoch)),
        );
      }
    },
    combine(epoch) {
      if (!starts.every(({ theta }) => theta.every((weight) => Math.abs(weight) < DIVERGED))) return false;
      if (epoch === rounds - 1 && settings.flatBelow > 0 && bestEvidence() < settings.flatBelow)
        for (const { theta } of starts) theta.fill(0);
      return true;
    },
    takeMetrics: () => ({ reward: Math.max(...starts.map(({ lastMean }) => lastMean[0])), entropy: null }),
  };
}
