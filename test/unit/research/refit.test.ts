import { cpSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { formatTime } from '../../../src/contract/time';
import { sliceMarket } from '../../../src/market/ranges';
import { simulateMarket } from '../../../src/market/simulated';
import { simulateBasket } from '../../../src/market/simulated-basket';
import { expectationOf } from '../../../src/research/expected-range';
import { openSource, loadSignals } from '../../../src/operations/backtests/sources';
import { runBacktest } from '../../../src/simulation/backtest';
import { readDataset, saveDataset, updateDataset } from '../../../src/workspace/datasets';
import { readModel } from '../../../src/workspace/models';
import { instrument, marketOf } from '../../support/markets';
import { temporaryWorkspace } from '../../support/workspace';

const HOUR = 3600e6;
const [STUDIED, ALL] = [6000, 7000];
const costs = { perUnit: 3, rate: 0, slippage: 0 };
const described = { interval: HOUR, simulated: true, instrument: { ...instrument, costs } };
const brief = { folds: 2, seeds: 2 };

function hourly(seed: number) {
  const { bars } = simulateMarket('trend', seed, ALL);
  return { ...bars, time: bars.time.map((_, bar) => bars.time[0] + bar * HOUR) };
}
const bars = hourly(4);
const first = (count: number) => sliceMarket(marketOf(bars), { start: 0, end: count }).bars;
const timeOf = (row: number) => formatTime(bars.time[row]);

/** A study of the first bars, after which the rest were appended. */
function studied() {
  const home = temporaryWorkspace();
  const made = { ...home, study: null, model: null };
  beforeAll(async () => {
    await home.addDataset('trend', first(STUDIED), described);
    made.study = await home.run('study', { dataset: 'trend', name: 's', preset: 'ridge', settings: brief });
    const appended = { from: bars.time[STUDIED], to: bars.time[ALL - 1] };
    const over = { dataset: await readDataset(home.workspace, 'trend') };
    await saveDataset(home.workspace, bars, { name: 'trend', source: 'test', appended, ...described }, { over });
    made.model = await home.run('refit', { source: 's' });
  });
  return made;
}

describe('a refitted study', () => {
  const home = studied();
  const { run, workspace } = home;

  test('has learned up to the newest bar, and carries the record of its study', async () => {
    const { study, model } = home;
    expect(study).toMatchObject({ verdict: 'edge', next: expect.stringMatching(/Refit it.*forward test/) });
    expect(model).toMatchObject({ name: 's-refit', verdict: 'edge', trials: study.trials, warnings: [] });
    expect([model.ranges.validation.end, model.ranges.test, model.metrics.test]).toEqual([ALL, null, null]);
    expect(model.evidence).toEqual(study.evidence);
    expect(model.refitted.record.metrics).toEqual(study.metrics);
    expect((await readModel(workspace, 's-refit')).members).toHaveLength(2);
    const source = await openSource(workspace, { kind: 'study', study: 's' });
    const record = runBacktest(await loadSignals(source, { workspace, report() {} } as never));
    expect(model.expectation).toEqual(expectationOf(record));
  });

  test('is no trial, and its own bars are never judged', async () => {
    const logged = () => readdirSync(join(workspace, 'trials')).filter((file) => file.endsWith('.json'));
    const before = logged();
    await run('refit', { source: 's', until: timeOf(6500) });
    const backtest = await run('backtest', { dataset: 'trend', model: 's-refit' });
    expect(backtest.verdict).toBeUndefined();
    expect(backtest.warnings).toEqual([expect.stringContaining('is not its result')]);
    expect(logged()).toEqual(before);
  });

  test('gives the same weights again, from itself, from the last fold, and on one thread', async () => {
    const again = [
      await run('refit', { source: 's-refit' }),
      await run('refit', { source: 's', kind: 'model' }, { threads: 1 }),
    ];
    for (const { weightsHash, refitted } of again) {
      expect([weightsHash, refitted]).toEqual([home.model.weightsHash, home.model.refitted]);
    }
  });

  test('reads no bar after `until`, and is judged only on those', async () => {
    await home.addDataset('shorter', first(6400), described);
    const cut = await run('refit', { source: 's', until: timeOf(6399), name: 'cut' });
    expect(cut.weightsHash).toBe((await run('refit', { source: 's', dataset: 'shorter' })).weightsHash);
    expect(cut.weightsHash).not.toBe(home.model.weightsHash);
    const { evidence } = await run('backtest', { dataset: 'trend', model: 'cut' });
    expect(evidence.range).toMatchObject({ start: 6400, end: ALL });
  });

  test("cannot pass on the end of its study's record alone", async () => {
    await run('refit', { source: 's', until: timeOf(4000), name: 'early' });
    const { verdict, tests } = await run('backtest', { dataset: 'trend', model: 'early' });
    expect([verdict, tests.filter(({ passed }) => !passed).map(({ code }) => code)]).toEqual([
      'unproven',
      ['last-fold'],
    ]);
  });

  test('prints the carried figures, and none of its own', async () => {
    const profit = (metrics) => Math.trunc(metrics.netProfit).toLocaleString('en');
    const [shown, listed] = await Promise.all([home.cli('models', 'show', 's-refit'), home.cli('models', 'list')]);
    for (const { stdout } of [shown, listed]) {
      expect(stdout).toContain(profit(home.study.metrics));
      for (const own of ['train', 'validation']) expect(stdout).not.toContain(profit(home.model.metrics[own]));
    }
    expect(shown.stdout).toMatch(/EDGE, from[^]*Expected net profit after[^]*forward start "s-refit"/);
    expect(listed.stdout).toContain('s-refit (refit of s: Edge)');
  });

  test('saves nothing when it is stopped, and refuses a taken name or too few bars before it trains', async () => {
    const stopper = new AbortController();
    const report = ({ stage }) => stage.includes('runs done') && stopper.abort();
    const stopped = run('refit', { source: 's', name: 'never' }, { signal: stopper.signal, report });
    await expect(stopped).rejects.toMatchObject({ reason: { code: 'cancelled' } });
    await expect(readModel(workspace, 'never')).rejects.toMatchObject({ reason: { code: 'not-found' } });
    await expect(run('refit', { source: 's', name: 's-refit' })).rejects.toThrow('already');
    await expect(run('refit', { source: 's', until: '1999-01-01' })).rejects.toThrow('That leaves 0 bars');
    await expect(run('refit', { source: 'nothing' })).rejects.toThrow('no study or model called "nothing"');
  });
});

describe('the carried verdict', () => {
  const [home, away] = [studied(), temporaryWorkspace()];
  const { run, workspace } = home;
  const shown = (model = 's-refit', where = home) => where.run('showModel', { model });
  const edit = (change) => updateDataset(workspace, 'trend', (dataset) => ({ ...dataset, ...change }));
  const tryRule = (where, bars: number) =>
    where.run('backtest', { dataset: 'trend', rule: `change(close, ${bars}) > 0` });

  test('is not edge for other costs or another market, and is again when the recipe goes back', async () => {
    await edit({ instrument: { ...instrument, costs: { ...costs, perUnit: 4 } } });
    const dearer = await run('refit', { source: 's' });
    await edit({ instrument: described.instrument });
    expect([dearer.verdict, dearer.accounting.costs.perUnit]).toEqual(['unproven', 4]);
    expect(dearer.warnings).toEqual([expect.stringMatching(/not what the study "s" tested: .* from 3 to 4/)]);
    expect([dearer.expectation, dearer.outlook]).toEqual([undefined, undefined]);
    const compared = await run('compareModels', { models: ['s-refit', dearer.name] });
    expect(compared.warnings).toContain(`${dearer.name}: ${dearer.warnings[0]}`);
    const { description } = await run('exportModel', { model: dearer.name, file: join(home.folder, 'dearer.onnx') });
    expect(description).toContain(dearer.warnings[0]);

    const { close, ...rest } = hourly(5);
    const [open, high, low, tripled] = [rest.open, rest.high, rest.low, close].map((own) =>
      own.map((price) => 3 * price),
    );
    await home.addDataset('other', { ...rest, open, high, low, close: tripled }, described);
    const other = await run('refit', { source: 's', dataset: 'other', name: 'elsewhere' });
    expect([other.verdict, other.expectation, other.refitted.isOtherMarket]).toEqual(['unproven', undefined, true]);
    expect([other.summary, other.tests.length]).toEqual(['It has no result out of sample on these prices.', 1]);
    const back = await run('refit', { source: 'elsewhere', dataset: 'trend' });
    expect(back).toMatchObject({
      verdict: 'edge',
      weightsHash: home.model.weightsHash,
      expectation: home.model.expectation,
    });
  });

  test('is not edge with less to learn from than any fold had', async () => {
    await home.addDataset('recent', sliceMarket(marketOf(bars), { start: 5000, end: ALL }).bars, described);
    const { end } = home.study.folds[0].validation;
    for (const request of [{ dataset: 'recent' }, { until: timeOf(end - 2) }]) {
      const { verdict, warnings, outlook } = await run('refit', { source: 's', ...request });
      expect([verdict, outlook]).toEqual(['unproven', undefined]);
      expect(warnings[0]).toContain(`each tested model had at least ${end.toLocaleString('en')}`);
    }
    expect(await run('refit', { source: 's', until: timeOf(end - 1) })).toMatchObject({ verdict: 'edge' });
  });

  test('counts later trials, in the list too, and takes them to another workspace', async () => {
    await tryRule(home, 5);
    const { models } = await run('listModels', {});
    expect([(await shown()).trials, models.find(({ name }) => name === 's-refit').trials]).toEqual([2, 2]);

    const file = join(home.folder, 'taken.holdout');
    await run('exportModel', { model: 's-refit', file });
    expect(await away.run('importModel', { file })).toMatchObject({ verdict: 'edge', trials: 2 });
    await away.addDataset('trend', first(6800), described);
    await tryRule(away, 7);
    expect((await shown('taken', away)).trials).toBe(3);
    const again = await away.run('refit', { source: 'taken' });
    expect([again.verdict, again.trials, again.ranges.validation.end]).toEqual(['edge', 3, 6800]);
    expect((await home.cli('models', 'show', 's-refit')).stdout).toContain('the best of 2 trials, expect less');
  });

  test('is taken from a later export, though an earlier one is in the workspace', async () => {
    const file = join(home.folder, 'taken.holdout');
    expect(await away.run('openModelFile', { file })).toEqual({ name: 'taken', isNew: false });
    for (const bars of [9, 30]) await tryRule(home, bars);
    await run('exportModel', { model: 's-refit', file, force: true });
    const { name } = await away.run('openModelFile', { file });
    expect((await shown(name, away)).trials).toBe(5);
    expect(await run('openModelFile', { file })).toMatchObject({ isNew: false });
  });

  test('follows its study when the market is no longer called simulated', async () => {
    await edit({ simulated: false });
    const [model, study] = [await shown(), await run('showStudy', { name: 's' })];
    await edit({ simulated: true });
    expect([model.verdict, study.verdict, model.outlook]).toEqual(['suspect', 'suspect', undefined]);
    expect(model.refitted.record.metrics.suspect).toContain('cannot be believed');
  });

  test('keeps trials that were declared later, and its recipe, when the study is deleted', async () => {
    await run('study', { dataset: 'trend', name: 't', preset: 'ridge', settings: brief });
    await run('refit', { source: 't' });
    const { trials } = await run('study', {
      dataset: 'trend',
      name: 't',
      preset: 'ridge',
      settings: brief,
      trials: 500,
    });
    await run('deleteStudy', { name: 't' });
    expect(trials).toBeGreaterThan(500);
    expect([(await shown('t-refit')).trials, (await run('refit', { source: 't-refit' })).trials]).toEqual([
      trials,
      trials,
    ]);
    await expect(run('refit', { source: 't' })).rejects.toThrow('a study that is not in this workspace');

    await edit({ simulated: false });
    expect(await shown('t-refit')).toMatchObject({
      verdict: 'unproven',
      warnings: [expect.stringContaining('simulated')],
    });
    await edit({ simulated: true });
  });

  test('is refused by default once other prices have the name', async () => {
    await saveDataset(workspace, hourly(6), { name: 'trend', source: 'test', ...described }, { force: true });
    await expect(run('refit', { source: 's' })).rejects.toThrow('do not continue');
  });
});

describe('the recipe, given the bars that its source had, makes the same weights', () => {
  const { run, addDataset, addBasket } = temporaryWorkspace();
  const small = { steps: 20_000, units: 4, dense: 4 };
  beforeAll(() => addDataset('trend', bars, described));

  /** Refits a model up to the last bar of the validation range that it was made with. */
  async function expectSame(model: string, { to }: { to: string }) {
    const [made, refitted] = [
      await run('showModel', { model }),
      await run('refit', { source: model, until: formatTime(Date.parse(to) * 1000 - 1) }),
    ];
    expect(refitted.weightsHash).toBe(made.weightsHash);
    expect(refitted.accounting).toEqual(made.accounting);
    return refitted;
  }

  test('of a search on a rolling window, which chooses as the last fold did', async () => {
    const settings = { ...brief, ...small, window: 'rolling' };
    const vary = ['learningRate=1e-8,0.02'];
    const study = await run('study', { dataset: 'trend', name: 'search', preset: 'q-learning', settings, vary });
    const { refitted, ranges, seen } = await expectSame('search', study.folds[1].validation);
    expect([refitted.chosen, refitted.recipe.candidates.length]).toEqual([study.byFold[1].chosen, 2]);
    expect([ranges.train.start > 0, seen.from]).toEqual([true, timeOf(0)]);
  });

  test('of a basket', async () => {
    const members = simulateBasket(5, { members: 5, years: 5, edge: 2 });
    await addBasket('basket', members);
    const study = await run('study', { dataset: 'basket', name: 'pooled', settings: brief });
    const { verdict, warnings } = await expectSame('pooled', study.folds[1].validation);
    expect([verdict, warnings]).toEqual([study.verdict, []]);

    await addBasket('fewer', members.slice(1));
    const fewer = await run('refit', { source: 'pooled', dataset: 'fewer' });
    expect(fewer.warnings).toEqual([expect.stringContaining(`"${members[0].name}" dropped`)]);
    expect(fewer.tests).toContainEqual(expect.objectContaining({ code: 'refit-differs', passed: false }));

    const [other] = simulateBasket(6, { members: 5, years: 5 });
    const real = [{ ...members[0], bars: other.bars }, ...members.slice(1)].map((own) => ({
      ...own,
      simulated: false,
    }));
    await addBasket('swapped', real);
    const swapped = await run('refit', { source: 'pooled', dataset: 'swapped' });
    expect(swapped.warnings).toEqual([
      expect.stringContaining(`the bars in "${members[0].name}" are not those`),
      expect.stringContaining('only those that survived'),
    ]);
  });

  test('but not of other values in a column that it reads', async () => {
    const lagged = (lag: number) => bars.close.map((close, bar) => close - bars.close[bar - lag]);
    const withColumns = (read, unread) => ({ ...bars, columns: new Map(Object.entries({ read, unread })) });
    await addDataset('told', withColumns(lagged(3), lagged(4)), described);
    await addDataset('alike', withColumns(lagged(3), lagged(5)), described);
    await addDataset('leaky', withColumns(lagged(-1), lagged(4)), described);
    await run('train', { dataset: 'told', name: 'reader', preset: 'ridge', feature: ['read'] });
    const on = async (dataset) => (await run('refit', { source: 'reader', dataset })).refitted.differences;
    expect([await on('alike'), await on('leaky')]).toEqual([
      [],
      ['the bars in "leaky" are not those that were tested'],
    ]);
  });

  test.each([
    ['default', { ...small, stopLoss: 0.01 }],
    ['rrl', { epochs: 4, split: '0.7,0,0.3' }],
  ])('of a plain %s model, which carries its own test result', async (preset, settings) => {
    const trained = await run('train', { dataset: 'trend', name: preset, preset, settings });
    const refitted = await expectSame(preset, { to: trained.ranges.test.from });
    expect(refitted).toMatchObject({ verdict: trained.verdict, trials: trained.trials, evidence: trained.evidence });
    expect(refitted.refitted.record.metrics).toEqual(trained.metrics.test);
  });

  test('but a model with no test, a replication, or one trained further, is refused with the reason', async () => {
    const train = (name, more) =>
      run('train', { dataset: 'trend', name, preset: 'q-learning', settings: small, ...more });
    await train('untested', { settings: { ...small, split: '0.8,0.2,0' } });
    await train('post', { preset: 'rrl-published', settings: { epochs: 4 } });
    await expect(run('refit', { source: 'post' })).rejects.toThrow('as published');
    await train('parent', {});
    await train('child', { fromModel: 'parent' });
    await expect(run('refit', { source: 'untested' })).rejects.toThrow('no test range');
    await expect(run('refit', { source: 'child' })).rejects.toThrow('trained further');
  });
});

const faded = temporaryWorkspace();

test('a refit that no longer trades says so, and expects no profit', async () => {
  const { run, addDataset, workspace } = faded;
  await addDataset('trend', first(1500), described);
  await run('train', { dataset: 'trend', name: 'm', preset: 'ridge' });
  const { bars: walk } = simulateMarket('noise', 1, 40_000);
  const joined = (name) =>
    Float64Array.from([...first(1500)[name], ...walk[name].map((price) => price - walk.open[0] + bars.close[1499])]);
  const [open, high, low, close] = ['open', 'high', 'low', 'close'].map(joined);
  const time = close.map((_, bar) => bars.time[0] + bar * HOUR);
  const volume = bars.volume && time.map((_, bar) => bars.volume[bar % ALL]);
  await saveDataset(
    workspace,
    { ...bars, time, open, high, low, close, volume },
    { name: 'trend', source: 'test', ...described },
    { force: true },
  );
  // A jump in the new bars has no bearing on the record.
  await updateDataset(workspace, 'trend', (dataset) => ({ ...dataset, realJumps: [timeOf(2000)] }));
  const { refitted, warnings, outlook } = await run('refit', { source: 'm' });
  expect(refitted.record.metrics.trades).toBeGreaterThan(0);
  expect([warnings, outlook]).toEqual([[expect.stringContaining('took no position')], undefined]);
});

const old = temporaryWorkspace();

test("the first release's studies and models are refitted, and its ensembles exported", async () => {
  const { run, workspace, folder } = old;
  cpSync(join(import.meta.dirname, '../../fixtures/format-1/workspace'), workspace, { recursive: true });
  const [study, refitted] = [await run('showStudy', { name: 'study' }), await run('refit', { source: 'study' })];
  expect(refitted).toMatchObject({ verdict: study.verdict, trials: study.trials, warnings: [] });
  for (const source of ['a3c', 'rrl']) {
    const { metrics } = await run('showModel', { model: source });
    const { record, differences } = (await run('refit', { source })).refitted;
    expect([record.metrics.netProfit, differences]).toEqual([expect.closeTo(metrics.test.netProfit, 6), []]);
  }
  const { description } = await run('exportModel', { model: 'study', file: join(folder, 'study.onnx') });
  expect(description).toContain('ensemble of 3');
  await expect(run('refit', { source: 'study', kind: 'model' })).resolves.toMatchObject({
    weightsHash: refitted.weightsHash,
  });
});
