import { describe, expect, test, vi } from 'vitest';
import { createPolicy } from '../../../src/agents/registry';
import { rrl } from '../../../src/agents/rrl/agent';
import { buildFeatures } from '../../../src/features/table';
import { BarRule } from '../../../src/market/bars';
import { sliceMarket } from '../../../src/market/ranges';
import { simulateMarket } from '../../../src/market/simulated';
import { ponomarev } from '../../../src/replications/ponomarev-2019/agent';
import { runLedger } from '../../../src/trading/ledger';
import { fit, marketOf, PLANTED_COSTS } from '../../support/markets';
import { expectedProfit, MARKETS, plantedMarket } from '../../support/planted';

const small = marketOf(simulateMarket('trend', 1, 6000).bars);
const hashOf = async (preset, settings, options?) =>
  (await fit(small, preset, { ...PLANTED_COSTS, ...settings }, options)).model.info.weightsHash;

async function shareOfBest(kind, preset, settings) {
  const { bars, best } = plantedMarket(MARKETS[kind], 21, 150_000);
  const { info } = (await fit(marketOf(bars), preset, { ...PLANTED_COSTS, ...settings })).model;
  return info.metrics.test.netProfit / runLedger(marketOf(bars), info.accounting, best, info.ranges.test).netProfit;
}

describe('on bars that it has not seen', () => {
  test('default earns most of what the best strategy does from a trend', async () => {
    expect(await shareOfBest('trend', 'default', { steps: 1e6 })).toBeGreaterThan(0.85);
  });
  test('and from an edge that no linear rule sees', async () => {
    expect(await shareOfBest('middling', 'default', { steps: 2e6 })).toBeGreaterThan(0.85);
  });
  test('as does q-learning', async () => {
    expect(await shareOfBest('middling', 'q-learning', { steps: 2e6 })).toBeGreaterThan(0.85);
  });
  test('and some of it from a few thousand bars, where few inputs stand out from chance', async () => {
    const { bars, best, forecast } = plantedMarket(MARKETS.trend, 21, 6000);
    const { model, decisions } = await fit(marketOf(bars), 'default', PLANTED_COSTS);
    const [own, most] = [decisions.positions, best].map((positions) =>
      expectedProfit(positions, forecast, model.info.ranges.test),
    );
    expect(own / most).toBeGreaterThan(0.6);
  });
  test('a3c earns most of it from a trend', async () => {
    expect(await shareOfBest('trend', 'a3c', { steps: 3e6 })).toBeGreaterThan(0.7);
  });
  test('ppo earns most of it from a trend', async () => {
    expect(await shareOfBest('trend', 'ppo', { steps: 1e6 })).toBeGreaterThan(0.85);
  });
  test('rrl earns most of it from a trend', async () => {
    expect(await shareOfBest('trend', 'rrl', { starts: 2, epochs: 120 })).toBeGreaterThan(0.7);
  });
  test('default stays flat on noise, and says so', async () => {
    const noise = marketOf(simulateMarket('noise', 21, 60_000).bars);
    const { info } = (await fit(noise, 'default', { ...PLANTED_COSTS, steps: 1e6 })).model;
    expect(info.metrics.test.exposure).toBeLessThan(0.05);
    expect(info.diagnoses).toMatchObject([{ fault: 'stopped-trading' }]);
  });
});

describe('one seed gives the same weights at any thread count', () => {
  test.each([
    ['default', { steps: 200_000, workers: 17 }],
    ['paper-9', { steps: 150_000 }],
    ['ppo', { steps: 60_000, workers: 17, depth: 2, trailingStop: '2atr', reward: 'sharpe' }],
    ['rrl', { epochs: 300, starts: 5 }],
  ])('%s', async (preset, settings) => {
    const alone = await hashOf(preset, settings, { threads: 1 });
    expect(await hashOf(preset, settings, { threads: 2 })).toBe(alone);
    expect(await hashOf(preset, settings, { threads: 4 })).toBe(alone);
    expect(await hashOf(preset, { ...settings, seed: 2 })).not.toBe(alone);
  });
});

describe.each([
  ['default', { steps: 250_000, depth: 3 }],
  ['q-learning', { steps: 250_000, depth: 3 }],
  ['rrl', { epochs: 20, depth: 3 }],
])('%s', (preset, settings) => {
  test('changing the test bars changes no weight and no earlier decision', async () => {
    const cut = 4800;
    const other = simulateMarket('trend', 2, 6000).bars;
    const spliced = Object.fromEntries(
      ['open', 'high', 'low', 'close', 'volume'].map((name) => [
        name,
        small.bars[name].map((x, bar) => (bar < cut ? x : other[name][bar])),
      ]),
    );
    const before = await fit(small, preset, { ...PLANTED_COSTS, ...settings });
    const after = await fit(marketOf({ ...small.bars, ...spliced }), preset, { ...PLANTED_COSTS, ...settings });
    expect(after.model.members).toEqual(before.model.members);
    expect(new Set(before.decisions.positions.subarray(0, cut)).size).toBeGreaterThan(1);
    expect(after.decisions.positions.subarray(0, cut)).toEqual(before.decisions.positions.subarray(0, cut));
    expect(after.decisions.positions.subarray(cut)).not.toEqual(before.decisions.positions.subarray(cut));
  });

  // The default agent's curve is its LSTM's, and its table is of the fit that comes after.
  test.skipIf(preset === 'default')("the curve's validation profit at the kept step is the table's", async () => {
    const { curve, chosenStep, metrics } = (await fit(small, preset, { ...PLANTED_COSTS, ...settings })).model.info;
    expect(metrics.validation.trades).toBeGreaterThan(0);
    expect(curve.find(({ step }) => step === chosenStep).validationProfit).toBe(metrics.validation.netProfit);
  });

  test('with no validation range, the last weights are kept', async () => {
    const { info } = (await fit(small, preset, { ...PLANTED_COSTS, ...settings, split: '0.8,0,0.2' })).model;
    expect(info).toMatchObject({ chosenStep: info.steps, ranges: { validation: null }, metrics: { validation: null } });
  });
});

// A checkpoint is evaluated on such a pass, once there are over 100,000 training bars.
test.each([
  ['q-learning', { steps: 2000, depth: 4, units: 0 }],
  ['rrl', { epochs: 2, depth: 4 }],
  ['rrl-published', { epochs: 2 }],
])("%s's inputs reach back past the bar at which a pass starts", async (preset, settings) => {
  const { info, members } = (await fit(small, preset, { ...PLANTED_COSTS, ...settings })).model;
  const [{ design, scaler, weights }] = members;
  const policy = await createPolicy(design);
  const features = buildFeatures(small, info.features, scaler).table;
  const input = { market: small, features, settings: { longOnly: false, confidence: 0 } };
  for (const start of [2, 500]) {
    const rules = new Uint8Array(6000).fill(BarRule.flatten, 0, start);
    const [keptFlat, late] = [
      policy.decide(weights, { ...input, market: { ...small, rules } }, { start: 0, end: 700 }),
      policy.decide(weights, input, { start, end: 700 }),
    ].map(({ positions, outputs }) => [positions, outputs.subarray(4 * start)]);
    expect(late).toEqual(keptFlat);
  }
});

test("the presets have the paper's seven architectures", async () => {
  const shapes = {};
  for (const preset of Object.keys(ponomarev.presets)) {
    const { depth, network } = (await fit(small, preset, { steps: 2000, split: '200,0,0' })).model.members[0].design;
    shapes[preset] = [
      depth,
      network.dense,
      network.dropout,
      network.recurrent[0] ?? 0,
      network.denseValue,
      network.denseAction,
    ];
  }
  expect(shapes).toEqual({
    'paper-5': [6, 0, 0.5, 64, 0, 0],
    'paper-8': [6, 0, 0.5, 128, 0, 0],
    'paper-5coolV': [6, 0, 0.5, 64, 32, 0],
    'paper-9': [1, 0, 0.5, 64, 32, 0],
    'paper-12': [1, 0, 0.5, 64, 32, 32],
    'paper-5noLSTM': [20, 0, 0, 0, 0, 0],
    'paper-6': [6, 128, 0, 128, 0, 0],
  });
});

test('free-running workers learn, and are labelled as not repeatable', async () => {
  const market = marketOf(simulateMarket('trend', 3, 60_000).bars);
  const { info } = (
    await fit(market, 'q-learning', { ...PLANTED_COSTS, schedule: 'async', steps: 600_000 }, { threads: 2 })
  ).model;
  expect(info.repeatable).toBe(false);
  expect(info.metrics.test.profitFactor).toBeGreaterThan(2);
});

test.each(['q-learning', 'paper-12', 'ppo'])('%s trains to the same weights on either back end', async (preset) => {
  const settings = { ...PLANTED_COSTS, steps: 600, rollout: 20, split: '300,0,0' };
  const [simd, tensorflow] = [
    (await fit(small, preset, settings)).model,
    (await fit(small, preset, { ...settings, backend: 'tensorflow' })).model,
  ];
  const untrained = (await fit(small, preset, { ...settings, learningRate: 1e-8 })).model;
  const distance = (a, b) => Math.hypot(...a.members[0].weights.map((weight, i) => weight - b.members[0].weights[i]));
  expect(tensorflow.info.backend).toMatch(/^TensorFlow/);
  expect(distance(simd, tensorflow)).toBeLessThan(1e-3 * distance(simd, untrained));
});

test('an agent is given the real bars, with volume and extra columns, and none of the test range', async () => {
  const market = marketOf({ ...small.bars, columns: new Map([['funding', small.bars.close.map(Math.log)]]) });
  const prepare = vi.spyOn(rrl.training, 'prepare');
  const { plan } = await fit(market, 'rrl', { epochs: 1, threads: 1 });
  const [[input]] = prepare.mock.calls;
  prepare.mockRestore();
  expect(input.market.bars).toEqual(sliceMarket(market, { start: 0, end: plan.split.test.start }).bars);
  expect(input.market.bars.volume).toHaveLength(plan.split.test.start);
});
