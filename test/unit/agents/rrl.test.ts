import { describe, expect, test } from 'vitest';
import { pnlTableOf } from '../../../src/agents/pnl-table';
import { BarBlock, TraderPair } from '../../../src/agents/rrl/trader';
import { HOUR } from '../../../src/contract/time';
import { Arena } from '../../../src/nn/arena';
import { Random } from '../../../src/market/random';
import { EDGES, plantEdge } from '../../../src/market/planting';
import { simulateMarket } from '../../../src/market/simulated';
import { planRun } from '../../../src/training/plan';
import { runLedger } from '../../../src/trading/ledger';
import { barsOf, datasetOf, fit, FREE, PLANTED_COSTS, marketOf, accountConfigOf } from '../../support/markets';

function walk(count, seed = 3) {
  const random = new Random(seed);
  let price = 100;
  const opens = [];
  const closes = Array.from({ length: count }, () => {
    opens.push((price *= 1 + 0.003 * random.normal()));
    return (price *= 1 + 0.01 * random.normal());
  });
  return barsOf(closes, opens);
}

function practice(given, objective = 'sharpe', rules = null) {
  const [market, terms, rows] = [
    marketOf(walk(300), { rules }),
    accountConfigOf({ ...FREE, ...given }),
    { start: 20, end: 300 },
  ];
  const random = new Random(1);
  const inputs = Float32Array.from({ length: 600 }, () => random.normal());
  const { pnl, unit: rewardUnit } = pnlTableOf(market, terms, rows);
  const view = { inputs, width: 2, depth: 3, skipsNewest: false, rules, longOnly: terms.longOnly };
  const theta = Float64Array.from({ length: 8 }, () => 0.4 * random.normal());
  const arena = new Arena();
  const traders = new TraderPair(arena, new BarBlock(arena, view, 280).load(view, rows, pnl), objective);
  return { traders, theta, market, terms, rows, rewardUnit };
}

function expectExactGradient(traders, theta) {
  // The two of a pair must not disturb each other, so the one checked goes second.
  const [, { gradient }] = traders.gradients([theta.map((weight) => -weight), theta]);
  const ratioAt = (i, shift) => {
    const [{ mean, risk }] = traders.forward([theta.with(i, theta[i] + shift)]);
    return mean / risk;
  };
  gradient.forEach((slope, i) => expect(slope / ((ratioAt(i, 1e-7) - ratioAt(i, -1e-7)) / 2e-7)).toBeCloseTo(1, 4));
}

const costs = { 'costs.rate': 0.001, 'costs.perUnit': 0.02, 'costs.carryLong': 5, 'costs.carryShort': 9 };
const sessions = Uint8Array.from({ length: 300 }, (_, bar) => [0, 0, 0, 0, 1, 0, 0, 2, 1][bar % 9]);

const earlyEnds = sessions.map((_, bar) => [0, 0, 0, 8 | 16, 0, 0, 0, 8 | 16 | 64 | 1, 0][bar % 9]);

test('after a session ends early, a trader finds itself flat, and its gradient knows', () => {
  const { traders, theta, rows } = practice(costs, 'sharpe', earlyEnds);
  const positionsWith = (feedback) => {
    traders.forward([theta.with(-1, feedback)]);
    return Array.from({ length: 280 }, (_, bar) => traders.positions[2 * (bar + 1)]);
  };
  const [weak, strong] = [0.1, 0.9].map(positionsWith);
  const afterEnd = (positions) => positions.filter((_, bar) => earlyEnds[rows.start + bar] & 8);
  expect(afterEnd(weak)).toEqual(afterEnd(strong));
  expect(weak).not.toEqual(strong);
  expectExactGradient(traders, theta);
});

describe.each([
  ['Sharpe', costs, 'sharpe', null],
  ['Sortino, with a fixed quantity', { ...costs, quantity: 5 }, 'sortino', null],
  ['long only, within trading hours', { ...costs, longOnly: true, quantity: 5 }, 'sharpe', sessions],
])('%s', (_name, given, objective, rules) => {
  test('the gradient matches finite differences', () => {
    const { traders, theta } = practice(given, objective, rules);
    expectExactGradient(traders, theta);
  });

  test("the returns that it maximises sum to the ledger's net profit", () => {
    const { traders, theta, market, terms, rows, rewardUnit } = practice(given, objective, rules);
    const total = traders.forward([theta])[0].mean * (rows.end - rows.start) * rewardUnit;
    const positions = Array.from({ length: rows.end }, (_, bar) => traders.positions[2 * (bar - rows.start + 1)]);
    const ledger = runLedger(market, terms, positions, rows);
    // The table is float32.
    expect(Math.abs(total - ledger.netProfit)).toBeLessThan(1e-5 * ledger.fees);
  });
});

test('windows that carry the position earn what one pass does', () => {
  const { traders, theta } = practice(costs, 'sharpe', sessions);
  const whole = traders.forward([theta])[0].mean * 280;
  const first = traders.forward([theta], 1, { start: 0, end: 100 })[0].mean * 100;
  traders.positions.copyWithin(0, 200, 202);
  expect(first + traders.forward([theta], 1, { start: 100, end: 280 })[0].mean * 180).toBeCloseTo(whole, 10);
});

describe('the rrl preset', () => {
  test('stays flat on noise with a fee, unless it is told always to trade', async () => {
    const noise = marketOf(simulateMarket('noise', 21, 20_000).bars);
    const exposure = async (more) =>
      (await fit(noise, 'rrl', { ...PLANTED_COSTS, epochs: 30, ...more })).model.info.metrics.test.exposure;
    expect(await exposure({})).toBe(0);
    expect(await exposure({ flatBelow: 0 })).toBeGreaterThan(0.5);
  });

  test('follows a faint edge, and more closely with shrinkage than without', async () => {
    const { close } = simulateMarket('noise', 5, 40_000).bars;
    const source = marketOf(barsOf([...close], undefined, HOUR), { interval: HOUR });
    const { market, forecast } = plantEdge(source, EDGES.trend, 3, 1);
    async function correlation(more) {
      const { positions } = (await fit(market, 'rrl', { ...FREE, epochs: 40, ...more })).decisions;
      const dot = (a, b) => a.subarray(32_000).reduce((sum, value, i) => sum + value * b[32_000 + i], 0);
      return dot(positions, forecast) / Math.sqrt(dot(positions, positions) * dot(forecast, forecast));
    }
    const shrunk = await correlation({});
    expect(shrunk).toBeGreaterThan(0.75);
    expect(shrunk).toBeGreaterThan(await correlation({ shrinkage: 0 }));
  });

  test('makes fewer passes over a long range, unless epochs or steps are given', () => {
    const time = Float64Array.from({ length: 1_000_000 }, (_, bar) => bar * HOUR);
    const dataset = datasetOf(marketOf({ time, low: time.map(() => 1), columns: new Map() }));
    const epochs = (settings) => planRun({ preset: 'rrl', settings }, dataset, time, null).settings.epochs;
    expect([{}, { epochs: 50 }, { steps: 48e6 }, { batch: null }].map(epochs)).toEqual([9, 50, 20, 400]);
  });
});

test("rrl-published follows the post's formulas, written here in its own forward form", async () => {
  const [bars, M, fee] = [walk(1500, 9), 8, 0.0025];
  const changes = Array.from(bars.close.slice(-1200), (price, i) => price - bars.close[299 + i]);
  const average = (values) => values.reduce((sum, value) => sum + value) / values.length;
  const centre = average(changes.slice(0, 1000));
  const spread = Math.sqrt(average(changes.slice(0, 1000).map((x) => (x - centre) ** 2)));
  const [train, unseen] = [changes.slice(0, 1000), changes.slice(1000)].map((xs) =>
    xs.map((x) => (x - centre) / spread),
  );

  function run(x, theta) {
    const [F, R] = [x.map(() => 0), x.map(() => 0)];
    const dR = x.map(() => theta.map(() => 0));
    let dF = theta.map(() => 0);
    for (let t = M; t < x.length; t++) {
      const input = [1, ...x.slice(t - M, t), F[t - 1]];
      F[t] = Math.tanh(input.reduce((sum, value, i) => sum + value * theta[i], 0));
      R[t] = F[t - 1] * x[t] - fee * Math.abs(F[t] - F[t - 1]);
      const [before, side] = [dF, Math.sign(F[t] - F[t - 1])];
      dF = input.map((value, i) => (1 - F[t] ** 2) * (value + theta[M + 1] * before[i]));
      dR[t] = dF.map((slope, i) => before[i] * x[t] - fee * side * (slope - before[i]));
    }
    const [A, B] = [average(R), average(R.map((r) => r * r))];
    const gradient = theta.map((_, i) => average(R.map((r, t) => ((B - A * r) / (B - A * A) ** 1.5) * dR[t][i])));
    return { sum: A * x.length, sharpe: A / Math.sqrt(B - A * A), gradient };
  }

  const initialTheta = Array.from({ length: 10 }, (_, i) => (i + 1) / 20);
  let theta = initialTheta;
  for (let epoch = 0; epoch < 20; epoch++) theta = run(train, theta).gradient.map((slope, i) => theta[i] + 0.3 * slope);

  const { published, ranges } = (await fit(marketOf(bars), 'rrl-published', { initialTheta, epochs: 20 })).model.info;
  expect([ranges.train.start, ranges.test.start, ranges.validation]).toEqual([300, 1300, null]);
  expect(published.sharpeAtEpoch[0]).toBeCloseTo(run(train, initialTheta).sharpe, 12);
  theta.forEach((weight, i) => expect(published.finalTheta[i]).toBeCloseTo(weight, 11));
  expect(published.trainReturnSum).toBeCloseTo(run(train, theta).sum, 9);
  expect(published.testReturnSum).toBeCloseTo(run(unseen, theta).sum, 9);
  expect(published.plots.test.agent.values.at(-1)).toBe(published.testReturnSum);
});
