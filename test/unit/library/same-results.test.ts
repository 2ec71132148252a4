// The library beside the operations, which are all that the command line and the window call.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, beforeEach, expect, test } from 'vitest';
import { backtest, loadBars, loadModel, study, train } from '../../../src';
import { judgement } from '../../../src/contract/verdict';
import { temporaryWorkspace } from '../../support/workspace';
import { CHEAP, CHEAP_KEYS, hourly, longTable, rowsOf, writeCsv } from './tables';

const { folder, workspace, run, cli } = temporaryWorkspace();
const RULE = 'sign(close - sma(close, 20))';
const columns = hourly();
const file = writeCsv(join(folder, 'trend.csv'), rowsOf(columns));
let bars;

beforeAll(async () => {
  bars = await loadBars(file, { simulated: true });
  await run('importDataset', { files: [file], name: 'trend', simulated: true });
});
const forgetTrials = () => rmSync(join(workspace, 'trials'), { recursive: true, force: true });
beforeEach(forgetTrials);

const SHARED = [...Object.keys(judgement.shape), 'metrics', 'buyAndHold', 'accounting', 'contributions'];

function expectSame(own, theirs, more: string[] = []) {
  const picked = (result) =>
    JSON.parse(JSON.stringify(Object.fromEntries([...SHARED, ...more].map((key) => [key, result[key]]))));
  expect(own.evidence.trades).toBeGreaterThan(0);
  expect(picked(own)).toEqual(picked(theirs));
  expect(own.warnings.map(({ message }) => message)).toEqual([
    ...new Set([...theirs.warnings, ...(theirs.trainingNotes ?? [])]),
  ]);
}

test('a rule, with a period, stops and declared trials, as the built command gives it', async () => {
  const settings = { ...CHEAP, stopLoss: '2atr', volTarget: 0.1 };
  const own = await backtest(bars, { rule: RULE, settings, from: new Date('2023-01-10'), to: '2023-04-20', trials: 7 });
  const flags = Object.entries({ ...CHEAP_KEYS, stopLoss: '2atr', volTarget: 0.1 }).flatMap((pair) => [
    '--set',
    pair.join('='),
  ]);
  const period = ['--from', '2023-01-10', '--to', '2023-04-20', '--trials', '7'];
  const { stdout } = await cli('backtest', 'trend', '--rule', RULE, ...flags, ...period, '--json');
  expectSame(own, JSON.parse(stdout), ['range']);
  expect(own.trials).toBe(8);
  expect(own.equity.at(-1) - own.accounting.capital).toBeCloseTo(own.metrics.netProfit, 6);
  expect(own.trades.reduce((sum, { profit }) => sum + profit, 0)).toBeCloseTo(own.metrics.netProfit, 6);
  expect([own.time[0], own.time.length]).toEqual([Date.parse('2023-01-10'), own.positions.length]);
});

test('a model has the same weights, its file is imported, and its result is the one that the window heads', async () => {
  const model = await train(bars, { settings: { ...CHEAP, steps: 30_000 }, feature: ['rsi(close, 14)'], trials: 0 });
  const recipe = {
    dataset: 'trend',
    settings: { ...CHEAP_KEYS, steps: 30_000, trials: 0 },
    feature: ['rsi(close, 14)'],
  };
  const theirs = await run('train', { ...recipe, name: 'theirs' });
  expectSame(model, theirs, ['weightsHash', 'ranges', 'features', 'settings', 'seen']);

  await model.save(join(folder, 'own.holdout'));
  await run('importModel', { file: join(folder, 'own.holdout') });
  const own = await backtest(bars, { model: await loadModel(theirs.file), trials: 0 });
  const shown = await run('inspect', { source: { kind: 'model', model: 'own' } });
  expect([own.name, own.metrics]).toEqual(['test', model.metrics.test]);
  expect(own.ranges.map(({ metrics }) => metrics)).toEqual(shown.ranges.map(({ metrics }) => metrics));
  expectSame(own, await run('backtest', { dataset: 'trend', model: 'own', from: own.range.from }), ['range']);

  const inSample = await backtest(bars, { model: await loadModel(model.toBytes()), to: model.ranges.train.to });
  expect([inSample.verdict, inSample.warnings.map(({ code }) => code)]).toEqual([undefined, ['in-sample']]);
});

test('a model is trained further to the same weights', async () => {
  const recipe = { preset: 'a3c', settings: { steps: 10_000 } };
  await run('train', { ...recipe, dataset: 'trend', name: 'parent' });
  const theirs = await run('train', { dataset: 'trend', name: 'child', fromModel: 'parent', settings: { seed: 2 } });
  const own = await train(bars, { fromModel: await train(bars, recipe), settings: { seed: 2 } });
  expect(own.weightsHash).toBe(theirs.weightsHash);
});

test('a study with a search and rivals, and its backtest at other costs', async () => {
  const layout = { folds: 2, seeds: 2, steps: 20_000, threads: 2 };
  const recipe = { against: [RULE], trials: 3 };
  const own = await study(bars, { ...recipe, settings: { ...CHEAP, ...layout }, vary: { preset: ['ridge', 'rrl'] } });
  const request = {
    ...recipe,
    dataset: 'trend',
    name: 'walk',
    settings: { ...CHEAP_KEYS, ...layout },
    vary: ['preset=ridge,rrl'],
  };
  const theirs = await run('study', request);
  expectSame(own, theirs, ['byFold', 'folds', 'candidates', 'pbo', 'rivalsSummary']);
  expect(own.rivals.map((rival) => ({ ...rival, warnings: rival.warnings.map(({ message }) => message) }))).toEqual(
    theirs.rivals,
  );
  expect(own.model.weightsHash).toBe((await run('showModel', { model: theirs.model })).weightsHash);

  expect(await backtest(bars, { study: own })).toMatchObject({ metrics: own.metrics, verdict: own.verdict, trials: 4 });
  const dearer = { 'costs.perUnit': 2 };
  const shown = await run('inspect', { source: { kind: 'study', study: 'walk' }, settings: dearer });
  expect((await backtest(bars, { study: own, settings: dearer })).metrics).toEqual(shown.ranges[0].metrics);
  await expect(backtest(await loadBars(file), { study: own })).rejects.toMatchObject({ code: 'study-of-other-bars' });
  const ofModel = await backtest(bars, { model: own.model });
  expect(ofModel.tests.find(({ code }) => code === 'last-fold').passed).toBe(false);
});

test('positions that look ahead are suspect, as an array, a table and a file', async () => {
  const positions = columns.close.map((close, row) => Math.sign(columns.close[row + 1] - close) || 0);
  const table = { time: columns.time, position: positions };
  const path = writeCsv(join(folder, 'positions.csv'), rowsOf(table));
  const theirs = await run('backtest', { dataset: 'trend', positions: path, settings: CHEAP_KEYS });
  expect(theirs.verdict).toBe('suspect');
  for (const given of [positions, [...positions], table, rowsOf(table), path])
    expectSame(await backtest(bars, { positions: given, settings: CHEAP }), theirs);
});

test('edits, funding and a join', async () => {
  const other = hourly(3000, 9);
  const rates = columns.time.filter((_, row) => row % 8 === 0).map((time) => ({ time, rate: 0.00001 }));
  const edit = {
    funding: writeCsv(join(folder, 'rates.csv'), rates),
    hours: '02:00-22:00',
    cost: ['perUnit=1', 'slippage=0'],
  };
  await run('importDataset', { files: [writeCsv(join(folder, 'other.csv'), rowsOf(other))], name: 'other' });
  await run('importDataset', { files: [file], name: 'edited' });
  await run('editDataset', { dataset: 'edited', ...edit, flatByClose: 'yes' });
  const edited = await loadBars(columns, {
    name: 'edited',
    edit: { ...edit, flatByClose: true },
    join: { other: await loadBars(other) },
  });
  const rule = 'sign(of("other", change(close, 30)))';
  const own = await backtest(edited, { rule });
  expectSame(own, await run('backtest', { dataset: 'edited', rule }));
  expect(own.metrics.funding).not.toBe(0);
});

test('a basket, from a file, a table and its members', async () => {
  const table = longTable();
  const path = writeCsv(join(folder, 'many.csv'), table);
  await run('importDataset', { files: [path], name: 'many', basket: true, simulated: true });
  const { hash } = await run('editDataset', { dataset: 'many', symbol: 'BBB', cost: ['perUnit=2'] });
  const options = { name: 'many', edit: { symbol: 'BBB', cost: ['perUnit=2'] } };
  const members = {};
  for (const symbol of ['CCC', 'AAA', 'BBB']) members[symbol] = await loadBars(table, { symbol, simulated: true });
  const read = { ...options, basket: true, simulated: true };
  const baskets = [await loadBars(path, read), await loadBars(table, read), await loadBars(members, options)];
  expect(baskets.map((one) => one.hash)).toEqual([hash, hash, hash]);
  const [, basket] = baskets;
  expect([basket.symbols, basket.members.CCC.close]).toEqual([['AAA', 'BBB', 'CCC'], members.CCC.close]);

  const own = await backtest(basket, { rule: RULE, settings: CHEAP, trials: 0 });
  expectSame(own, await run('backtest', { dataset: 'many', rule: RULE, settings: CHEAP_KEYS }));
  expect(new Set(own.trades.map(({ symbol }) => symbol)).size).toBe(3);
  expect((await backtest(basket, { positions: own.positions, settings: CHEAP })).metrics).toEqual(own.metrics);

  forgetTrials();
  const model = await train(basket, { preset: 'ridge', settings: CHEAP, trials: 0 });
  expectSame(model, await run('train', { dataset: 'many', name: 'pooled', preset: 'ridge', settings: CHEAP_KEYS }), [
    'weightsHash',
  ]);
});

test('an edge says when nobody has counted the trials', async () => {
  const long = await loadBars(hourly(20_000), { simulated: true });
  const options = { rule: 'sign(ema(change(close, 1), 30))', settings: { costs: { rate: 0, slippage: 0 } } };
  const [silent, declared] = [await backtest(long, options), await backtest(long, { ...options, trials: 0 })];
  expect([silent.verdict, declared.verdict]).toEqual(['edge', 'edge']);
  expect(silent.warnings).toEqual([...declared.warnings, expect.objectContaining({ code: 'trials-not-counted' })]);
});
