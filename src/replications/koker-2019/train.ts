// Koker's post exactly, with its departures from money: it earns standardised changes, and pays its fee in them.
import { setImmediate } from 'node:timers/promises';
import { Cancelled, UserError } from '../../contract/errors';
import type { Published } from '../../contract/published';
import { fitScale, standardise } from '../../features/scaler';
import { Random } from '../../market/random';
import type { Rows } from '../../market/ranges';
import { Arena } from '../../nn/arena';
import { FILL_COST, LONG_PNL, PNL_COLUMNS, RESIZED, SHORT_PNL } from '../../agents/pnl-table';
import type { DirectTraining } from '../../agents/agent';
import { givenTheta } from '../../agents/rrl/settings';
import { PAIR, BarBlock, TraderPair } from '../../agents/rrl/trader';
import { simdLabel } from '../../nn/backends';
import type { KokerSettings } from './settings';

const REPORTED_EPOCHS = [0, 1, 10, 100];
const STEPS_BETWEEN_REPORTS = 1_000_000;
/** The most points that a plot keeps. */
const PLOT_POINTS = 2000;

function tradersOn(changes: Float64Array, { depth, publishedFee }: KokerSettings): TraderPair {
  const pnl = new Float64Array(PNL_COLUMNS * changes.length);
  changes.forEach((_, bar) => {
    const next = changes[bar + 1] ?? 0;
    pnl[PNL_COLUMNS * bar + LONG_PNL] = next;
    pnl[PNL_COLUMNS * bar + SHORT_PNL] = -next;
    pnl[PNL_COLUMNS * bar + FILL_COST] = publishedFee;
    pnl[PNL_COLUMNS * bar + RESIZED] = 1;
  });
  const view = { inputs: changes, width: 1, depth, skipsNewest: true, rules: null, longOnly: false };
  const arena = new Arena();
  return new TraderPair(
    arena,
    new BarBlock(arena, view, changes.length).load(view, { start: 0, end: changes.length }, pnl),
  );
}

function runningSum(values: Float64Array): Float64Array {
  let sum = 0;
  return values.map((value) => (sum += value));
}

function plotted(values: Float64Array): Published['plots']['sharpe'] {
  const every = Math.max(1, Math.ceil(values.length / PLOT_POINTS));
  return { every, values: Array.from(values.filter((_, index) => index % every === 0)) };
}

export const fit: DirectTraining<KokerSettings>['fit'] = async ({ settings, market, train, test }, monitor) => {
  const { close } = market.bars;
  const changesOf = ({ start, end }: Rows): Float64Array =>
    close.slice(start, end).map((price, i) => price - close[Math.max(0, start + i - 1)]);
  const scale = { ...fitScale(changesOf(train)), clip: null };
  if (scale.deviation === 0) throw new UserError('prices-never-move');
  const [trainChanges, testChanges] = [train, test].map((rows) => changesOf(rows).map((x) => standardise(x, scale)));

  const random = Random.of(settings.seed);
  const size = settings.depth + 2;
  const initialTheta = givenTheta(settings, size) ?? Array.from({ length: size }, () => random.uniform());
  const theta = Float64Array.from(initialTheta);
  const traders = tradersOn(trainChanges, settings);
  const sharpes = new Float64Array(settings.epochs);
  const epochsBetweenReports = Math.ceil(STEPS_BETWEEN_REPORTS / trainChanges.length);
  let firstGradient: number[] = [];

  for (let epoch = 0; epoch < settings.epochs; epoch++) {
    const [{ mean, risk, gradient }] = traders.gradients([theta]);
    if (!(risk > 0)) throw new UserError('no-sharpe-ratio', { epoch });
    sharpes[epoch] = mean / risk;
    if (epoch === 0) firstGradient = Array.from(gradient);
    gradient.forEach((slope, i) => (theta[i] += settings.learningRate * slope));
    if (epoch % epochsBetweenReports > 0) continue;
    monitor.report({ stage: 'Training', fraction: epoch / settings.epochs });
    await setImmediate();
    if (monitor.signal.aborted) throw new Cancelled();
  }

  const [trainReturns, testReturns] = [trainChanges, testChanges].map((changes) => {
    const final = tradersOn(changes, settings);
    final.forward([theta]);
    return runningSum(changes.map((_, bar) => final.returns[PAIR * (bar - settings.depth)] ?? 0));
  });
  const [trainHeld, testHeld] = [runningSum(trainChanges), runningSum(testChanges)];
  const epochs = [...REPORTED_EPOCHS.filter((epoch) => epoch < settings.epochs), settings.epochs - 1];
  return {
    member: { design: { agent: 'rrl', depth: settings.depth, skipsNewest: true }, scaler: [scale], weights: theta },
    backend: simdLabel(),
    published: {
      initialTheta,
      trainMean: scale.mean,
      trainStd: scale.deviation,
      sharpeAtEpoch: Object.fromEntries(epochs.map((epoch) => [epoch, sharpes[epoch]])),
      firstGradient,
      finalTheta: Array.from(theta),
      trainReturnSum: trainReturns[trainReturns.length - 1],
      testReturnSum: testReturns.at(-1) ?? 0,
      testBuyAndHoldSum: testHeld.at(-1) ?? 0,
      plots: {
        sharpe: plotted(sharpes),
        train: { agent: plotted(trainReturns), buyAndHold: plotted(trainHeld) },
        test: { agent: plotted(testReturns), buyAndHold: plotted(testHeld) },
      },
    },
  };
};
