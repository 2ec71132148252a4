import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { catalogue } from '../../../src/agents/registry';
import { COMMON_SETTINGS } from '../../../src/contract/settings';
import { decisionsOf } from '../../../src/simulation/decisions';
import { openStudy, studySegments } from '../../../src/research/study/open-study';
import { planOf } from '../../../src/research/study/runs';
import { sliceMarket } from '../../../src/market/ranges';
import { simulateMarket } from '../../../src/market/simulated';
import { runLedger } from '../../../src/trading/ledger';
import { readModel } from '../../../src/workspace/models';
import { changeForTest } from '../../support/change';
import { PLANTED_COSTS } from '../../support/markets';
import { temporaryWorkspace } from '../../support/workspace';

const { run, start, addDataset, workspace } = temporaryWorkspace();
const { bars } = simulateMarket('trend', 4, 64_000);
const brief = { ...PLANTED_COSTS, steps: 150_000, units: 8, dense: 8, folds: 2, seeds: 3, window: 'rolling' };
const preset = 'q-learning';
let study;

beforeAll(async () => {
  await addDataset('trend', bars, { simulated: true });
  await run('train', { dataset: 'trend', name: 'bad', settings: { steps: 500, ...PLANTED_COSTS, 'costs.perUnit': 0 } });
  study = await run('study', {
    dataset: 'trend',
    name: 's',
    preset,
    settings: brief,
    vary: ['learningRate=1e-8,0.02,900'],
  });
});

test('a planted edge is called one, with a bad run in the log, and each fold picks the setting that learns', () => {
  expect(study).toMatchObject({ verdict: 'edge', trials: 2, runs: { done: 18, total: 18 }, pbo: 0 });
  expect(study.byFold.map(({ chosen, validationProfits }) => [chosen, validationProfits[2]])).toEqual([
    [1, null],
    [1, null],
  ]);
  expect(study.byFold[0].netProfit + study.byFold[1].netProfit).toBeCloseTo(study.metrics.netProfit, 6);
  expect(study.equity.vote.at(-1) - 100_000).toBeCloseTo(study.metrics.netProfit, 6);
});

test("its record is an ordinary backtest of each fold's ensemble", async () => {
  const { market, accounting, rows, segments } = await studySegments(workspace, 's');
  const positions = new Float32Array(rows.end);
  for (const { rows: own, strategy } of segments) {
    const decided = await decisionsOf(workspace, strategy, sliceMarket(market, strategy.rows));
    positions.set(decided.positions.subarray(own.start - strategy.rows.start), own.start);
  }
  expect(runLedger(market, accounting, positions, rows).netProfit).toBe(study.metrics.netProfit);
  expect(segments[0].strategy.model.members[0].scaler).not.toEqual(segments[1].strategy.model.members[0].scaler);
});

test("the last fold's ensemble is a model, whose backtest is no new trial", async () => {
  const { info, members } = await readModel(workspace, study.model);
  expect(members).toHaveLength(3);
  const { metrics, trials, warnings } = await run('backtest', {
    dataset: 'trend',
    model: study.model,
    ...info.ranges.test,
  });
  expect(warnings).toEqual([expect.stringContaining('only the last fold of its study')]);
  const { ranges } = await run('inspect', { source: { kind: 'model', model: study.model } });
  expect(ranges.map(({ label }) => label)).toEqual(['Train', 'Validation', 'Test']);
  expect([metrics, trials]).toEqual([info.metrics.test, 2]);
});

test("changing the last fold's test bars changes no earlier fold, and no choice", async () => {
  const cut = study.folds[1].test.start;
  const changed = Object.fromEntries(
    ['open', 'high', 'low', 'close'].map((name) => [name, bars[name].map((x, bar) => (bar < cut ? x : 1.001 * x))]),
  );
  await addDataset('changed', { ...bars, ...changed });
  const other = await run(
    'study',
    { dataset: 'changed', preset, settings: { ...brief, learningRate: 0.02 } },
    { threads: 1 },
  );
  expect(other.pbo).toBeNull();
  // The bad run, the first study, its three settings, and this one; the first study is not charged for its own settings.
  expect([other.trials, (await run('showStudy', { name: 's' })).trials]).toEqual([6, 3]);
  expect(other.byFold[0].netProfit).toBe(study.byFold[0].netProfit);
  expect(other.byFold[1].validationProfits[0]).toBe(study.byFold[1].validationProfits[1]);
  expect(other.byFold[1].netProfit).not.toBe(study.byFold[1].netProfit);
});

test('its runs keep the plans that it began with, whatever the defaults become', async () => {
  const id = { fold: 1, candidate: 1, seed: 0 };
  const before = planOf((await openStudy(workspace, 's')).input, id);
  for (const [key, later] of Object.entries({ trainingFee: 3, capital: 1, features: 'return' }))
    changeForTest(catalogue.setting(key), 'default', later);
  expect(planOf((await openStudy(workspace, 's')).input, id)).toEqual(before);
});

test('its command finds it again once a setting is added, or a default that shapes no run has changed', async () => {
  changeForTest(COMMON_SETTINGS, 'addedLater', { ...COMMON_SETTINGS.depth, default: 7 });
  changeForTest(COMMON_SETTINGS.minSharpe, 'default', 0.7);
  expect((await openStudy(workspace, 's')).input.plans[1][1].settings.addedLater).toBe(7);
  const again = await run('study', { dataset: 'trend', preset, settings: brief, vary: ['learningRate=1e-8,0.02,900'] });
  expect(again).toMatchObject({ name: 's', createdAt: study.createdAt });
});

test('a study that is stopped, and then killed, loses no finished run and does none twice', async () => {
  const settings = { ...brief, learningRate: 0.02 };
  const folder = join(workspace, 'studies', 'broken.study', 'runs');
  const written = () =>
    Object.fromEntries(
      readdirSync(folder)
        .filter((file) => file.endsWith('.zip'))
        .map((file) => [file, statSync(join(folder, file)).mtimeMs]),
    );

  const stopper = new AbortController();
  const report = ({ stage }) => stage.startsWith('1 of') && stopper.abort();
  const stopped = await run(
    'study',
    { dataset: 'trend', name: 'broken', preset, settings },
    { signal: stopper.signal, report },
  );
  expect([stopped.finished, stopped.verdict]).toEqual([false, undefined]);

  const { child, ended } = start(['studies', 'resume', 'broken']);
  await expect
    .poll(() => Object.keys(written()).length, { interval: 5, timeout: 60_000 })
    .toBeGreaterThan(stopped.runs.done);
  child.kill('SIGKILL');
  await ended;
  const before = written();

  // The same request with no name finds it.
  const resumed = await run('study', { dataset: 'trend', preset, settings });
  expect(written()).toMatchObject(before);
  expect(resumed).toMatchObject({ name: 'broken', metrics: study.metrics });
  await expect(run('study', { dataset: 'trend', name: 'broken', preset, settings: brief })).rejects.toThrow(
    /already another study/,
  );
});

test('the plan counts the runs and says what the data can confirm', async () => {
  const plan = await run('planStudy', { dataset: 'trend', settings: brief, vary: ['gamma=0.5,0.9'] });
  expect(plan.runs).toBe(12);
  expect(plan.seconds).toBeGreaterThan(0);
  // 23 days, and 1.645 standard errors plus the best of the trials so far.
  expect(plan.smallestSharpe).toBeGreaterThan(1.645 * Math.sqrt(365 / 22));
  await expect(run('planStudy', { dataset: 'trend', settings: { split: '0.5,0.3,0.2' } })).rejects.toThrow(
    /makes its own ranges/,
  );
});

test('a fold is chosen by what it made on validation before it was fitted there', async () => {
  await addDataset('short', simulateMarket('trend', 9, 8000).bars, { simulated: true });
  const settings = { ...PLANTED_COSTS, steps: 2000, folds: 2, seeds: 1 };
  const { byFold, model } = await run('study', { dataset: 'short', settings });
  const { refit, metrics } = (await readModel(workspace, model)).info;
  expect(byFold[1].validationProfits).toEqual([expect.closeTo(refit.validationProfit, 6)]);
  expect(refit.validationProfit).not.toBeCloseTo(metrics.validation.netProfit, 0);
});
