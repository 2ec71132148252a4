// Mistakes made as a user makes them, through import, training, studies and exports.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { DAY, formatTime, HOUR } from '../../../src/contract/time';
import { Random } from '../../../src/market/random';
import { withEdge } from '../../support/skill';
import { momentum, walk, wander } from '../../support/walks';
import { PLAIN_RRL } from '../../support/markets';
import { temporaryWorkspace } from '../../support/workspace';

const COSTS = { 'costs.rate': 0.00001, 'costs.slippage': 0 };
const RRL = { preset: 'rrl', settings: { ...COSTS, ...PLAIN_RRL, epochs: 60, starts: 2 } };

function workspaceWithFiles() {
  const made = temporaryWorkspace();
  const write = (name, time, columns, [from, to] = [0, time.length]) => {
    const values = Object.values(columns);
    const rows = Array.from(time, (at: number, bar) => [formatTime(at), ...values.map((column) => column[bar])].join());
    writeFileSync(
      join(made.folder, name),
      [['time', ...Object.keys(columns)].join(), ...rows.slice(from, to)].join('\n'),
    );
    return join(made.folder, name);
  };
  const importBars = (name, { time, open, high, low, close, columns }, rows?, more = {}) => {
    const file = write('bars.csv', time, { open, high, low, close, ...Object.fromEntries(columns) }, rows);
    return made.run('importDataset', { files: [file], name, ...more });
  };
  const backtest = (dataset, time, position, rows?) =>
    made.run('backtest', { dataset, positions: write('positions.csv', time, { position }, rows), settings: COSTS });
  return { ...made, write, importBars, backtest };
}

describe('a model on a column that sees ahead', () => {
  const { run, cli, folder, workspace, importBars } = workspaceWithFiles();
  const { bars } = walk(new Random(1), { interval: HOUR, days: 250 });
  bars.columns.set(
    'gap',
    bars.close.map((price, bar) => (bars.close[bar + 25] ?? price) / price - 1),
  );
  const recipe = { ...RRL, dataset: 'leaky', settings: { ...RRL.settings, features: 'columns' } };

  test('is warned of at import, and is suspect, naming the column', async () => {
    expect((await importBars('leaky', bars)).leaks).toEqual(['gap']);
    const trained = await run('train', { ...recipe, name: 'm' });
    expect(trained).toMatchObject({
      verdict: 'suspect',
      summary: expect.stringMatching(/"gap" knows the price up to about 2[45] bars/),
    });
  });

  test('has its profit marked in every list, export and JSON', async () => {
    const marked = { suspect: expect.stringMatching(/"gap"/) };
    expect((await run('listModels', {})).models[0].metrics.test).toMatchObject(marked);
    expect((await run('backtest', { dataset: 'leaky', model: 'm' })).metrics).toMatchObject(marked);
    expect((await run('paperTable', { models: ['m'] })).rows[0]).toMatchObject(marked);
    for (const command of [['list'], ['show', 'm']])
      expect((await cli('models', ...command)).stdout).toMatch(/\d\.\d\d \(suspect\)/);
    for (const what of ['report', 'trades', 'equity']) {
      const { file } = await run('exportBacktest', { what, model: 'm', file: join(folder, what) });
      expect(readFileSync(file, 'utf8')).toMatch(what === 'report' ? /\d\.\d\d \(suspect\)/ : /,Test \(suspect\),/);
    }
  });

  test('is suspect in a study too, and so is the model that the study saves', async () => {
    const study = await run('study', { ...recipe, name: 's', settings: { ...recipe.settings, folds: 2, seeds: 1 } });
    expect([study.verdict, study.metrics.suspect]).toEqual(['suspect', expect.stringMatching(/"gap"/)]);
    const { metrics } = await run('showModel', { model: study.model });
    for (const range of ['train', 'test']) expect(metrics[range].suspect).toMatch(/whole study.*"gap"/);
    expect((await cli('studies', 'list')).stdout).toMatch(/Suspect .*\(suspect\)/);
    const { file } = await run('exportStudy', { name: 's', file: join(folder, 'study.html') });
    expect(readFileSync(file, 'utf8')).toMatch(/Verdict: <span class="suspect">Suspect.*What to do next/s);
  });

  test('is marked though the log of trials is damaged, and it gets no verdict', async () => {
    writeFileSync(join(workspace, 'trials', `${'0'.repeat(64)}.json`), 'rubble');
    await expect(run('train', { ...recipe, name: 'unjudged' })).rejects.toThrow(/damaged.*saved as "unjudged"/);
    expect((await run('showModel', { model: 'unjudged' })).metrics.test.suspect).toMatch(/"gap"/);
  });
});

describe('one trial', () => {
  const { run, importBars, backtest } = workspaceWithFiles();
  const { bars } = walk(new Random(2), { interval: DAY, days: 1400 });

  test('is a frozen model, or a fixed rule, after each of four appends', async () => {
    await importBars('share', bars, [0, 1000]);
    const { ranges } = await run('train', { ...RRL, dataset: 'share', name: 'frozen' });
    for (const end of [1100, 1200, 1300, 1400]) {
      await importBars('share', bars, [end - 100, end], { append: true });
      const { trials, evidence } = await run('backtest', { dataset: 'share', model: 'frozen' });
      expect([trials, evidence.range.from]).toEqual([end === 1100 ? 1 : 2, ranges.test.from]);
      expect((await backtest('share', bars.time, momentum(bars.close, 5), [0, end])).trials).toBe(2);
    }
  });

  test("is a model's own signals, which are judged only where it never saw the bars", async () => {
    const { position } = await run('signals', { model: 'frozen', dataset: 'share' });
    const unseen = (await run('showModel', { model: 'frozen' })).ranges.test.from;
    const same = [
      await backtest('share', bars.time, position),
      await backtest(
        'share',
        bars.time,
        position.map((x) => Math.round(1e4 * x) / 1e4),
      ),
    ];
    expect(same.map(({ trials, evidence }) => [trials, evidence.range.from])).toEqual([
      [2, unseen],
      [2, unseen],
    ]);
    for (const edited of [
      position.map(Math.sign),
      position.map((x) => Math.max(0, x)),
      position.map((_, bar) => position[bar - 1] ?? 0),
      position.map((x) => Math.min(0, x)),
      position.map((x, bar) => (x * (bars.close[bar] - bars.close[bar - 50]) > 0 ? x : 0)),
      position.map((x, bar) => (x + 0.6 * momentum(bars.close, 30)[bar]) / 2),
    ])
      expect((await backtest('share', bars.time, edited)).evidence.range.from).toBe(unseen);
    const before = (await backtest('share', bars.time, position)).trials;
    const inverted = await backtest(
      'share',
      bars.time,
      position.map((x) => -x),
    );
    expect([inverted.trials, inverted.evidence.range.from]).toEqual([before + 1, unseen]);
    const { warnings } = await backtest('share', bars.time, position, [100, 600]);
    expect(warnings).toContainEqual(expect.stringMatching(/signals of a model/));
  });
});

const scan = workspaceWithFiles();
test('one rule on each of five instruments is five trials', async () => {
  const trials = [];
  for (let seed = 0; seed < 5; seed++) {
    const { bars } = walk(new Random(10 + seed), { interval: DAY, days: 400 });
    await scan.importBars(`share${seed}`, bars);
    trials.push((await scan.backtest(`share${seed}`, bars.time, momentum(bars.close, 5))).trials);
  }
  expect(trials).toEqual([1, 2, 3, 4, 5]);
});

describe('a model that held a position through an unsettled jump', () => {
  const { run, importBars } = workspaceWithFiles();
  const { bars } = walk(new Random(4), { interval: DAY, days: 1000 });
  for (const prices of [bars.open, bars.high, bars.low, bars.close])
    prices.set(
      prices.subarray(900).map((price) => 2 * price),
      900,
    );
  bars.columns.set(
    'next',
    bars.close.map((price, bar) => (bars.close[bar + 1] ?? price) / price - 1),
  );
  const date = formatTime(bars.time[900]).slice(0, 10);
  const edit = (change) => run('editDataset', { dataset: 'jumpy', ...change });
  async function marksOf(name: string) {
    const { models } = await run('listModels', {});
    const shown = [models.find((model) => model.name === name), await run('showModel', { model: name })];
    return shown.flatMap(({ metrics }) => [metrics.train, metrics.test].map(({ suspect }) => Boolean(suspect)));
  }

  test('is marked only while that jump may be false, unless something else makes it suspect', async () => {
    await importBars('jumpy', bars);
    await run('train', { ...RRL, dataset: 'jumpy', name: 'honest' });
    await run('train', { ...RRL, dataset: 'jumpy', name: 'leaky', settings: { ...RRL.settings, features: 'columns' } });
    expect(await marksOf('honest')).not.toContain(false);
    const known = (await run('listModelChanges', { known: [] })).models.map(({ stamp }) => stamp);

    await edit({ drop: [date] });
    expect(await marksOf('honest')).not.toContain(true);
    expect(await marksOf('leaky')).not.toContain(false);
    const changed = (await run('listModelChanges', { known })).models.flatMap(({ json }) => json ?? []);
    expect(changed.map((json) => JSON.parse(json).name)).toEqual(['honest']);

    await edit({ split: [`${date}=1:2`] });
    expect(await marksOf('honest')).not.toContain(false);
  });
});

const short = workspaceWithFiles();
test("a short file is not taken for a model's signals by chance", async () => {
  const random = new Random(3);
  const { bars } = walk(random, { interval: HOUR, days: 800 });
  await short.importBars('hours', bars);
  await short.run('train', { ...RRL, dataset: 'hours', name: 'm', settings: { ...RRL.settings, epochs: 10 } });
  for (let start = 1000; start < 5000; start += 400) {
    const { warnings } = await short.backtest('hours', bars.time, wander(random, bars.time.length), [
      start,
      start + 200,
    ]);
    expect(warnings.join()).not.toMatch(/signals of a model/);
  }
});

const reused = workspaceWithFiles();
test('one model on three instruments is three trials, though each is imported under the same name', async () => {
  const trials = [];
  for (let seed = 0; seed < 4; seed++) {
    const { bars } = walk(new Random(20 + seed), { interval: DAY, days: 700 });
    await reused.importBars(seed === 0 ? 'own' : 'next', bars);
    if (seed === 0) await reused.run('train', { ...RRL, dataset: 'own', name: 'm' });
    else {
      trials.push((await reused.run('backtest', { dataset: 'next', model: 'm' })).trials);
      await reused.run('deleteDataset', { dataset: 'next' });
    }
  }
  expect(trials).toEqual([2, 3, 4]);
});

describe('a stored verdict', () => {
  const { run, importBars, backtest, workspace } = workspaceWithFiles();
  const { market } = withEdge(2.5, { interval: DAY, days: 2400 }, 'column')(new Random(1));
  const recipe = {
    ...RRL,
    dataset: 'planted',
    name: 's',
    settings: { ...RRL.settings, features: 'columns', folds: 2, seeds: 1 },
  };

  test('says why it has changed when trials are declared, and runs nothing again', async () => {
    await importBars('planted', market.bars);
    const first = await run('study', recipe);
    expect([first.verdict, first.changed]).toEqual(['edge', undefined]);
    const later = await run('study', { ...recipe, trials: 1e8 });
    expect(later).toMatchObject({ verdict: 'unproven', createdAt: first.createdAt, trials: 1e8 + 1 });
    expect((await run('showStudy', { name: 's' })).changed).toMatch(
      /was "Edge".*after 1 trial, and there are now 100000001/,
    );
  });

  test("is not its last fold's, even after an append or as a file", async () => {
    const { model } = await run('showStudy', { name: 's' });
    const later = { ...market.bars, time: market.bars.time.map((time) => time + DAY) };
    await importBars('planted', later, [2399, 2400], { append: true });
    await run('renameDataset', { dataset: 'planted', name: 'renamed' });
    const renamed = await run('backtest', { dataset: 'renamed', model });
    await run('renameDataset', { dataset: 'renamed', name: 'planted' });
    const { time, position } = await run('signals', { dataset: 'planted', model });
    for (const { tests } of [renamed, await backtest('planted', time, position)])
      expect(tests).toContainEqual(expect.objectContaining({ code: 'last-fold', passed: false }));
  });

  test("follows its dataset's mark as simulated, though bars were appended since", async () => {
    for (const simulated of [true, false]) {
      await run('editDataset', { dataset: 'planted', simulated: simulated ? 'yes' : 'no' });
      expect((await run('showStudy', { name: 's' })).evidence.audit.simulated).toBe(simulated);
    }
  });

  test('of format 1 is audited from its stored runs', async () => {
    const path = join(workspace, 'studies', 's.study', 'study.json');
    const { judged, ...rest } = JSON.parse(readFileSync(path, 'utf8'));
    const old = { evidence: { ...judged.evidence, audit: undefined }, footprint: judged.footprint };
    writeFileSync(path, JSON.stringify({ ...rest, criteria: undefined, trialKey: undefined, format: 1, judged: old }));
    expect(await run('showStudy', { name: 's' })).toMatchObject({
      verdict: 'edge',
      evidence: judged.evidence,
      changed: expect.stringMatching(/An older Holdout/),
    });
  });
});
