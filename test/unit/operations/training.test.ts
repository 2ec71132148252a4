import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { HOUR } from '../../../src/contract/time';
import { simulateMarket } from '../../../src/market/simulated';
import { networkSize } from '../../../src/agents/linear/policy';
import { readModel } from '../../../src/workspace/models';
import { barsOf, instrument, PLANTED_COSTS } from '../../support/markets';
import { NATIVE_EXPECTED, stopAfter, temporaryWorkspace } from '../../support/workspace';

const { run, addDataset, workspace } = temporaryWorkspace();
const { bars } = simulateMarket('trend', 1, 12_000);
const firstBars = (count) => ({
  ...bars,
  ...Object.fromEntries(
    Object.entries(bars)
      .filter(([, column]) => column.subarray)
      .map(([name, column]) => [name, column.subarray(0, count)]),
  ),
});
const train = (name, settings = {}, more = {}, context?) =>
  run(
    'train',
    { dataset: 'trend', name, settings: { ...PLANTED_COSTS, steps: 30_000, ...settings }, ...more },
    context,
  );
const modelNames = async () => (await run('listModels', {})).models.map(({ name }) => name);
const runNames = async () => (await run('listUnfinished', {})).runs.map(({ name }) => name);

beforeAll(async () => {
  await addDataset('trend', firstBars(6000));
  await addDataset('longer', bars);
  await addDataset('tiny', firstBars(120));
  await addDataset('still', barsOf(Array(500).fill(7)));
});

describe('a run that cannot start says why and saves nothing', () => {
  test.each([
    [{ gama: 0.9 }, {}, /no setting "gama"/],
    [{ gamma: 1.5 }, {}, /gamma must be a number from 0 to 0.9999, not 1.5/],
    [{ steps: 'many' }, {}, /steps must be a whole number/],
    [{ split: '60,20,20' }, {}, /split must be three fractions that sum to 1/],
    [{ split: '2020-01-03,2020-01-02' }, {}, /out of order/],
    [{ split: '2020-02-30,2020-03-02' }, {}, /"2020-02-30" is not a time/],
    [{ split: '2019-01-01,2020-01-02' }, {}, /training range is too short: it has 0 of/],
    [{ starts: 2 }, {}, /starts does nothing in the preset default/],
    [{ depth: 256, units: 1024, layers: 8, workers: 640 }, {}, /needs about [\d.]+ GiB of working memory/],
    [{ cell: 'gru' }, {}, /Set backend=tensorflow/],
    [{ features: 'columns' }, {}, /no extra columns/],
    [{}, { dataset: 'tiny' }, /too short: it has 72 of the dataset's 120 bars, and needs at least 100/],
    [{}, { dataset: 'still' }, /Prices never move/],
    [{}, { dataset: 'absent' }, /no dataset called "absent"/],
    [{}, { preset: 'paper-7' }, /presets are default, portfolio, ridge, q-learning, a3c, ppo, rrl/],
    [{}, { name: '../up' }, /will not do as the name/],
    [{ initialTheta: [1, 2] }, { preset: 'rrl-published' }, /has 2 numbers, but needs 10/],
  ])('%j %j', async (settings, more, message) => {
    await expect(train('refused', settings, more)).rejects.toThrow(message);
    expect(await modelNames()).not.toContain('refused');
  });
});

test('a taken name is refused, and neither a diverged nor a stopped run replaces its model', async () => {
  const { file } = await train('taken');
  const bytes = readFileSync(file);
  await expect(train('taken')).rejects.toThrow(/already a model called "taken"/);
  await expect(train('taken', { learningRate: 500 }, { force: true })).rejects.toThrow(
    /diverged.*Lower learningRate from 500/,
  );
  const stopped = await train('taken', { steps: 2e6 }, { force: true }, stopAfter(1));
  expect([stopped.name, stopped.stopped]).toEqual(['taken-2', true]);
  expect(await runNames()).toEqual(['taken-2']);
  expect(readFileSync(file)).toEqual(bytes);

  await run('deleteModel', { model: 'taken-2' });
  expect(await runNames()).toEqual([]);
  await train('taken', { seed: 2 }, { force: true });
  expect(readFileSync(file)).not.toEqual(bytes);
});

test('a run that diverges late keeps its best weights from before', async () => {
  const settings = { learningRate: 1.5, weightDecay: 0, sparsity: 0, steps: 400_000, split: '3000,100,100' };
  await expect(train('wild', settings)).rejects.toThrow(/diverged.*saved as "wild"/);
  expect(await modelNames()).toContain('wild');
});

test.each([
  ['default', { steps: 300_000 }],
  ['paper-5', { steps: 100_000 }],
  ['rrl', { steps: 9e6 }],
])('a stopped %s run resumes to the weights of an unbroken one', async (preset, settings) => {
  const unbroken = await train(`${preset}-whole`, settings, { preset });
  const stopped = await train(preset, settings, { preset }, stopAfter(2));
  expect(stopped.stopped).toBe(true);
  expect(stopped.steps).toBeLessThan(unbroken.steps);
  expect((await run('resume', { name: preset }, stopAfter(stopped.curve.length + 2))).stopped).toBe(true);

  const resumed = await run('resume', { name: preset }, { threads: 1 });
  const points = ({ curve }) => curve.map(({ step, reward, validationProfit }) => [step, reward, validationProfit]);
  expect(resumed).toMatchObject({
    name: preset,
    stopped: false,
    weightsHash: unbroken.weightsHash,
    metrics: unbroken.metrics,
  });
  expect(points(resumed)).toEqual(points(unbroken));
  await expect(run('resume', { name: preset })).rejects.toThrow(/no unfinished run/);
});

describe('training a model further', () => {
  beforeAll(() => train('parent', { steps: 100_000, gamma: 0.8 }, { preset: 'q-learning' }));
  const further = (name, dataset, settings) => run('train', { dataset, name, fromModel: 'parent', settings });

  test('starts from its weights, scaler and settings', async () => {
    const child = await further('child', 'longer', { steps: 500, learningRate: 1e-8, sparsity: 0 });
    expect(child).toMatchObject({ ancestors: [{ name: 'parent' }], settings: { gamma: 0.8, 'costs.perUnit': 3 } });
    const signals = async (model) => (await run('signals', { model, dataset: 'longer' })).position;
    expect(new Set(await signals('parent')).size).toBeGreaterThan(1);
    expect(await signals('child')).toEqual(await signals('parent'));
  });
  test("carries on the default agent's LSTM", async () => {
    await train('hybrid', { steps: 20_000 });
    const settings = { steps: 500, learningRate: 1e-8, sparsity: 0, seed: 2 };
    await run('train', { dataset: 'longer', name: 'heir', fromModel: 'hybrid', settings });
    const [before, after] = await Promise.all(
      ['hybrid', 'heir'].map(async (name) => (await readModel(workspace, name)).members[0]),
    );
    const moved = before.weights.subarray(0, networkSize(before.design)).map((weight, i) => weight - after.weights[i]);
    expect(Math.hypot(...moved)).toBeLessThan(1e-4);
  });
  test('is refused where the test range holds bars that the parent saw, or the network would change', async () => {
    await expect(further('leak', 'longer', { split: '0.2,0,0.8' })).rejects.toThrow(
      /test range would begin.*has seen up to/,
    );
    await expect(further('wide', 'longer', { units: 8 })).rejects.toThrow(/units cannot change/);
  });
});

describe('the TensorFlow back end', () => {
  const brief = { backend: 'tensorflow', steps: 400, rollout: 20, units: 6 };

  test.each([{ cell: 'gru' }, { layers: 2 }])('trains %j, and the kernels then decide as it does', async (shape) => {
    const name = Object.keys(shape)[0];
    await train(name, { ...brief, ...shape });
    const signals = async (settings) => (await run('signals', { model: name, dataset: 'tiny', settings })).position;
    expect(await signals({ backend: 'tensorflow' })).toEqual(await signals({}));
  });
  test.runIf(NATIVE_EXPECTED)('writes the curves for TensorBoard', async () => {
    await train('logged', { ...brief, tensorboard: true });
    const folder = join(workspace, 'tensorboard', 'logged');
    expect(readFileSync(join(folder, readdirSync(folder)[0]), 'latin1')).toMatch(
      /reward[^]*entropy[^]*validationProfit/,
    );
  });
});

test("the paper's experiment cuts three months to train and three and six to test, and its table is the ledger's", async () => {
  const hourly = { ...firstBars(7000), time: bars.time.slice(0, 7000).map((_, bar) => bars.time[0] + bar * HOUR) };
  await addDataset('hourly', hourly, {
    interval: HOUR,
    instrument: { ...instrument, costs: { rate: 1e-6, slippage: 0 } },
  });
  await expect(run('paperExperiment', { dataset: 'trend' })).rejects.toThrow(/needs nine months/);
  const { rows } = await run('paperExperiment', { dataset: 'hourly', settings: { steps: 2000 } });
  expect(rows.map(({ model }) => model)).toHaveLength(7);

  const { model, periods } = rows[0];
  expect(periods.map(({ range }) => [range.from.slice(0, 10), range.to.slice(0, 10)])).toEqual([
    ['2020-01-01', '2020-04-01'],
    ['2020-04-01', '2020-07-01'],
    ['2020-04-01', '2020-10-01'],
  ]);
  const { range, paper, ours } = periods[2];
  const backtest = async (settings) =>
    (await run('backtest', { dataset: 'hourly', model, ...range, settings })).metrics;
  const asPaper = await backtest({ fill: 'close', quantity: 1, 'costs.perUnit': 1.25, 'costs.rate': 0 });
  expect(asPaper.trades).toBeGreaterThan(0);
  expect(paper.yearlyNet).toBeCloseTo((asPaper.netProfit / hourly.close[range.start]) * (365 / 183), 10);
  expect(paper.meanTrade).toBeCloseTo(asPaper.grossProfit / asPaper.trades, 8);
  expect(ours.yearlyNet).toBeCloseTo((await backtest({})).totalReturn * (365 / 183), 10);
});

test('a paused run saves no model, and goes on from its checkpoint', async () => {
  const pause = new AbortController();
  const context = { signal: pause.signal, report: ({ point }) => point && pause.abort('pause') };
  await expect(train('paused', { steps: 500_000 }, {}, context)).rejects.toThrow('Paused.');
  expect(await modelNames()).not.toContain('paused');
  expect(await run('resume', { name: 'paused' })).toMatchObject({ name: 'paused', stopped: false, steps: 500_000 });
});
