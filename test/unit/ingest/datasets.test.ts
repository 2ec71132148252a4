import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { datasetWarnings } from '../../../src/contract/dataset-warnings';
import { inWords } from '../../../src/presentation/messages';
import { Cancelled } from '../../../src/contract/errors';
import { perform } from '../../../src/operations/perform';
import { BarRule } from '../../../src/market/bars';
import { barsPath } from '../../../src/workspace/bar-files';
import { datasetForModel, readDataset } from '../../../src/workspace/datasets';
import { loadMarket, marketKey } from '../../../src/workspace/markets';
import { stopAfter } from '../../support/workspace';
import {
  type Content,
  context,
  csv,
  DAY_MS,
  expected,
  folder,
  HEADER,
  MINUTE_MS,
  plain,
  type Row,
  run,
  walk,
  write,
} from './support';

const { workspace } = context;
const add = (name: string, content: Content, options = {}) =>
  run('importDataset', { name, files: [write(content)], ...options });
const marketOf = async (name: string) => loadMarket(workspace, await readDataset(workspace, name));
const scaled = (rows: Row[], factor: (row: Row, index: number) => number) =>
  rows.map((row, index) => ({
    ...row,
    ohlcv: [...row.ohlcv.slice(0, 4).map((price) => price * factor(row, index)), row.volume],
  }));

const days = walk(60, DAY_MS);

describe('the store', () => {
  test('refuses a taken name, and keeps what a forced import replaces', async () => {
    const first = await add('taken', csv(days));
    await expect(add('taken', csv(days.slice(1)))).rejects.toThrow(/already a dataset called "taken".*--force/);
    await add('taken', csv(days.slice(1)), { force: true });
    await run('renameDataset', { dataset: 'taken', name: 'moved' });
    const found = await datasetForModel(workspace, first);
    expect(found.name).toBe('moved');
    expect(plain((await loadMarket(workspace, found)).bars)).toEqual(expected(days));
  });

  test('lets one of two imports have a name', async () => {
    const outcomes = await Promise.allSettled([add('race', csv(days)), add('race', csv(days.slice(2)))]);
    expect(outcomes.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
  });

  test('deletes bars only with the last dataset that holds them', async () => {
    const { hash } = await add('twin-1', csv(days.slice(5)));
    await add('twin-2', csv(days.slice(5)));
    await run('deleteDataset', { dataset: 'twin-1' });
    expect((await marketOf('twin-2')).bars.time).toHaveLength(55);
    await run('deleteDataset', { dataset: 'twin-2' });
    expect(existsSync(barsPath(workspace, hash))).toBe(false);
  });

  test('names the models, unfinished runs and studies that a change affects', async () => {
    const minutes = walk(6000, MINUTE_MS);
    await add('used', csv(minutes.slice(0, 5000)));
    await run('train', { dataset: 'used', name: 'user', settings: { steps: 2000 } });
    await add('used', csv(minutes.slice(5000)), { append: true });
    const settings = { steps: 2000, folds: 2, seeds: 1 };
    await run('study', { dataset: 'used', name: 'walk', settings });
    const endless = { dataset: 'used', name: 'stopped', settings: { steps: 1e6 } };
    await perform('train', endless, { ...context, ...stopAfter(1) });

    const later = { models: ['stopped', 'walk'], runs: ['stopped'], studies: ['walk'] };
    const all = { ...later, models: [...later.models, 'user'] };
    expect(await run('editDataset', { dataset: 'used', cost: ['rate=0.002'] })).toMatchObject(all);
    expect(await run('undoDataset', { dataset: 'used' })).toMatchObject({ ...later, bars: 5000 });
    expect((await run('inspect', { source: { kind: 'study', study: 'walk' } })).ranges).not.toEqual([]);
    expect(await add('used', csv(minutes), { force: true })).toMatchObject(all);
    await expect(run('deleteDataset', { dataset: 'used' })).rejects.toThrow(
      /trained on "used": the models stopped, walk, user; the unfinished run stopped; the study walk\./,
    );
    expect(await run('deleteDataset', { dataset: 'used', force: true })).toEqual({ deleted: 'used', ...all });
  });

  test('notices a changed price, a lost file and a newer format', async () => {
    const path = barsPath(workspace, (await add('frail', csv(days.slice(7)))).hash);
    const bytes = readFileSync(path);
    bytes[bytes.indexOf(Buffer.from(Float64Array.of(days[30].close).buffer))] ^= 1;
    writeFileSync(path, bytes);
    await expect(marketOf('frail')).rejects.toThrow(/"frail" are damaged/);
    rmSync(path);
    await expect(marketOf('frail')).rejects.toThrow(/"frail" are missing/);

    writeFileSync(join(workspace, 'datasets', 'frail.json'), '{"format":4}');
    expect((await run('listDatasets', {})).unreadable).toEqual([
      { name: 'frail', reason: expect.stringMatching(/Update Holdout/) },
    ]);
    await run('deleteDataset', { dataset: 'frail' });
  });

  test.each(['Unpacking', 'Reading', 'Saving'])('a cancel while %s leaves nothing', async (stage) => {
    const [stop, own] = [new AbortController(), join(folder, stage)];
    const files = [write(gzipSync(Buffer.from(csv(walk(30_000, MINUTE_MS)).join('\n'))))];
    const report = (progress) => progress.stage === stage && stop.abort();
    const importing = perform(
      'importDataset',
      { name: 'x', files },
      { ...context, workspace: own, signal: stop.signal, report },
    );
    await expect(importing).rejects.toBeInstanceOf(Cancelled);
    expect(readdirSync(own, { recursive: true })).toEqual(['scratch']);
  });

  test('stores many bars in order, across the runs in which they are written', async () => {
    const rows = walk(140_000, MINUTE_MS);
    await add('long', csv(rows));
    expect(plain((await marketOf('long')).bars).join()).toBe(expected(rows).join());
  });

  test.each(['.csv', '.csv.gz', '.parquet'])('an export as %s imports as the same bars', async (ending) => {
    const extras = (line: string, row: number) =>
      `${line},${row ? `${row / 7},${row % 3 ? row : ''},${0.97 * days[row - 1].close}` : `=1+1,"a""); DROP TABLE bars; --",Adj Close`}`;
    const ticks = ['time,price,size', '1704067200.000001,10,1', '1704067200.000001,11,2', '1704067207,12,1'];
    for (const [name, content] of Object.entries({
      [`bars${ending}`]: csv(days).map(extras),
      [`ticks${ending}`]: ticks,
    })) {
      const { hash, columns } = await add(name, content);
      const file = join(folder, `it's ${name}`);
      await run('exportDataset', { dataset: name, file });
      await expect(run('exportDataset', { dataset: name, file })).rejects.toThrow(/exists already/);
      expect((await run('importDataset', { name, files: [file], force: true })).hash).toBe(hash);
      if (name.startsWith('bars')) expect(columns).toEqual(['1+1', 'a ) DROP TABLE bars --']);
    }
  });

  test("the samples never pass for a user's dataset, and come back only when asked for", async () => {
    await add('simulated-trend', csv(days));
    const [simulated, real] = await run('addSamples', { once: true });
    expect(simulated).toMatchObject({ name: 'simulated-trend-2', simulated: true, bars: 150_000 });
    expect(real).toMatchObject({
      name: 'sp500-daily',
      interval: 1000 * DAY_MS,
      first: { time: '2000-01-03T00:00:00Z' },
    });
    await run('deleteDataset', { dataset: real.name });
    expect(await run('addSamples', { once: true })).toEqual([]);
    expect((await run('addSamples', {})).map(({ hash }) => hash)).toEqual([simulated.hash, real.hash]);
  });
});

describe('appending', () => {
  test('gives the bars of one import, and the earlier version still opens', async () => {
    const halfMade = { ...days[39], ohlcv: [days[39].open, days[39].open, days[39].open, days[39].open, 1] };
    const first = await add('grown', csv([...days.slice(0, 39), halfMade]));
    const second = await add('grown', csv(days.slice(30)), { append: true });
    expect(plain((await marketOf('grown')).bars)).toEqual(expected(days));
    expect(second.notes).toContain('Appended 20 bars after 2024-02-09T00:00:00Z.');
    expect((await loadMarket(workspace, await datasetForModel(workspace, first))).bars.time).toHaveLength(40);
  });

  test('reads new files as the first were, and completes a bar that two files of trades share', async () => {
    const trades = walk(100, 7000).map((r, row) => [`${r.iso.slice(0, 18)}${row % 3}`, r.close, r.volume].join());
    const options = { interval: '1m', zone: 'Asia/Tokyo', column: ['price=2'] };
    await add('split', trades.slice(0, 55), options);
    const { hash } = await add('split', trades.slice(55), { append: true });
    expect(hash).toBe((await add('whole', trades, options)).hash);
  });

  test('refuses what would not join', async () => {
    const { hash } = await add('firm', csv(days.slice(0, 40)));
    const append = (rows: Row[]) => add('firm', csv(rows), { append: true });
    await expect(append(scaled(days.slice(30), () => 0.5))).rejects.toThrow(/9 of 9 shared bars differ/);
    await expect(append(days.slice(0, 20))).rejects.toThrow(/nothing newer/);
    await expect(append(walk(30, MINUTE_MS, Date.UTC(2025, 0)))).rejects.toThrow(/1d bars and the new files 1m/);
    expect((await readDataset(workspace, 'firm')).hash).toBe(hash);
  });

  test('puts two downloads of adjusted closes on one scale', async () => {
    const download = (rows: Row[], factor: (row: Row) => number) => [
      `${HEADER},Adj Close`,
      ...rows.map((r) => [r.iso, ...r.ohlcv, r.close * factor(r)].join()),
    ];
    const afterDividend = (row: Row) => (row.ms < days[50].ms ? 0.5 : 1);
    await add(
      'paying',
      download(days.slice(0, 40), () => 1),
    );
    await expect(add('paying', download(days.slice(40), afterDividend), { append: true })).rejects.toThrow(
      /only on a shared bar/,
    );
    await add('paying', download(days.slice(39), afterDividend), { append: true });
    expect([...(await marketOf('paying')).adjustment]).toEqual(days.map(afterDividend));
  });
});

describe('splits and rolls', () => {
  test('a split is proposed, and once confirmed is no crash', async () => {
    const proposed = await add('shares', csv(scaled(days, (_, row) => (row < 30 ? 4 : 1))));
    expect(proposed.adjustments).toEqual([
      { time: '2024-01-31T00:00:00Z', kind: 'split', ratio: 0.25, confirmed: false },
    ]);
    expect(inWords(datasetWarnings(proposed), 'cli')).toEqual([expect.stringContaining('split of 4:1 on 2024-01-31')]);
    expect((await marketOf('shares')).adjustment).toBeNull();

    const confirmed = await run('editDataset', { dataset: 'shares', confirm: ['2024-01-31'] });
    const { bars, rules } = await marketOf('shares');
    expect([...bars.close]).toEqual(days.map((row) => row.close));
    expect([bars.volume[29], bars.volume[30], rules]).toEqual([4 * days[29].volume, days[30].volume, null]);
    expect([confirmed.hash, confirmed.first.close, datasetWarnings(confirmed)]).toEqual([
      proposed.hash,
      4 * days[0].close,
      [],
    ]);
    expect(marketKey(confirmed)).not.toBe(marketKey(proposed));
    await expect(run('editDataset', { dataset: 'shares', split: ['2024-01-10=2:1'] })).rejects.toThrow(
      /not that split/,
    );
  });

  test('a bad print and a plain walk propose nothing', async () => {
    expect((await add('print', csv(scaled(days, (_, row) => (row === 30 ? 0.5 : 1))))).adjustments).toEqual([]);
    expect((await add('calm', csv(walk(1500, DAY_MS)))).adjustments).toEqual([]);
  });

  test('quarterly rolls are proposed, earn nothing, and cost a round trip each', async () => {
    const year = walk(365, DAY_MS).map((row) => ({ ...row, ohlcv: [100, 100, 100, 100, 1] }));
    const rolls = ['03-14', '06-13', '09-12', '12-12'].map((day) => `2024-${day}T00:00:00Z`);
    const { adjustments } = await add(
      'future',
      csv(scaled(year, ({ ms }) => 1.25 ** rolls.filter((time) => Date.parse(time) <= ms).length)),
    );
    expect(adjustments.map(({ time, kind, ratio }) => [time, kind, ratio])).toEqual(
      rolls.map((time) => [time, 'roll', 1.25]),
    );

    const positions = write(['time,position', '2024-01-01T00:00:00Z,1']);
    const settings = { quantity: 1, 'costs.perUnit': 1, 'costs.rate': 0, 'costs.slippage': 0 };
    const held = async () => (await run('backtest', { dataset: 'future', positions, settings })).metrics;
    expect((await held()).netProfit).toBeCloseTo(100 * 1.25 ** 4 - 100 - 1);
    await run('editDataset', { dataset: 'future', drop: ['2024-06-13'], confirm: ['all'], roll: ['2024-06-13'] });
    expect((await held()).netProfit).toBeCloseTo(-1 - 4 * 2);
  });

  test.each([1, 20, 28])('monthly rolls about day %i are proposed', async (day) => {
    const rolls = Array.from({ length: 11 }, (_, month) => Date.UTC(2024, month + 1, day + (month % 4) - 2));
    const rows = scaled(walk(380, DAY_MS), ({ ms }) => 1.02 ** rolls.filter((time) => time <= ms).length);
    const { adjustments } = await add(`monthly ${day}`, csv(rows));
    expect(adjustments.map(({ time, kind }) => [Date.parse(time), kind])).toEqual(rolls.map((time) => [time, 'roll']));
  });

  test('as many large gaps at no set point of the month are not rolls', async () => {
    const jumps = Array.from({ length: 12 }, (_, month) => Date.UTC(2024, month, 2 + ((month * 11) % 27)));
    const rows = scaled(walk(380, DAY_MS), ({ ms }) => 1.02 ** jumps.filter((time) => time <= ms).length);
    expect((await add('news', csv(rows))).adjustments).toEqual([]);
  });
});

describe('the instrument', () => {
  const { hold, flatten, closed, reset, overdue } = BarRule;
  // From 08:30 in New York, on the Friday before its clocks go forward and on the Monday after.
  const sessions = [Date.UTC(2024, 2, 8, 13, 30), Date.UTC(2024, 2, 11, 12, 30)].flatMap((start) =>
    walk(9, 60 * MINUTE_MS, start),
  );

  test('hours and flat-by-the-close mark the same local bars on both sides of a clock change', async () => {
    await add('hours', csv(sessions), { instrument: 'us-shares' });
    const day = (last: number) => [hold | closed, 0, 0, 0, 0, 0, 0, last, hold | closed];
    expect([...(await marketOf('hours')).rules]).toEqual([...day(hold), ...day(hold)]);
    await run('editDataset', { dataset: 'hours', flatByClose: 'yes' });
    expect([...(await marketOf('hours')).rules]).toEqual([...day(hold | flatten), ...day(hold | flatten)]);
    await run('editDataset', { dataset: 'hours', hours: 'none' });
    expect([...(await marketOf('hours')).rules].flatMap((rule, row) => (rule ? [[row, rule]] : []))).toEqual([
      // No bar reaches midnight, and nothing said that Friday's last would be its last.
      [9, reset | overdue],
    ]);
  });

  test('hours are not laid over times whose zone was only assumed', async () => {
    await add(
      'naive',
      csv(sessions).map((line) => line.replace('Z', '')),
    );
    await expect(run('editDataset', { dataset: 'naive', instrument: 'rts' })).rejects.toThrow(/named no zone/);
  });

  test('a bad edit names its cause and changes nothing', async () => {
    const { instrument } = await add('terms', csv(days.filter(({ ms }) => new Date(ms).getUTCDay() % 6)));
    expect(instrument.daysPerYear).toBe(252);
    const edit = (change) => run('editDataset', { dataset: 'terms', ...change });
    await expect(edit({ cost: ['rate=5'] })).rejects.toThrow(/rate must be a number from/);
    await expect(edit({ hours: '9-5' })).rejects.toThrow(/Write 17:00 or 05:00/);
    await expect(edit({ multiplier: 2, zone: 'Nowhere' })).rejects.toThrow(/not a time zone/);
    expect((await edit({ cost: ['carryShort=0.03'] })).instrument).toEqual({
      ...instrument,
      costs: { carryShort: 0.03 },
    });
  });
});
