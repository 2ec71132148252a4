import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { formatTime, HOUR } from '../../../src/contract/time';
import { simulateMarket } from '../../../src/market/simulated';
import { PLANTED_COSTS } from '../../support/markets';
import { temporaryWorkspace } from '../../support/workspace';

const { run, folder, cli } = temporaryWorkspace();
const BARS = 40_000;

async function importBars(name, seed, { from = 0, to = BARS, shift = 0, ...more } = {}) {
  const { time, open, high, low, close, volume } = simulateMarket('trend', seed, BARS + 5000).bars;
  const rows = Array.from(time, (at, bar) =>
    [formatTime(at + shift), open[bar], high[bar], low[bar], close[bar], volume[bar]].join(),
  );
  writeFileSync(join(folder, 'bars.csv'), ['time,open,high,low,close,volume', ...rows.slice(from, to)].join('\n'));
  await run('importDataset', { files: [join(folder, 'bars.csv')], name, ...more });
}

/** Long from some hour of the last test days. */
async function trialsAfter(dataset, hour, more = {}) {
  writeFileSync(join(folder, 'own.csv'), `time,position\n2020-01-24T${hour}:00:00Z,1\n`);
  return (await run('backtest', { dataset, positions: join(folder, 'own.csv'), from: '2020-01-23', ...more })).trials;
}

const train = (name, seed) =>
  run('train', { dataset: 'a', name, preset: 'q-learning', settings: { ...PLANTED_COSTS, steps: 200_000, seed } });

beforeAll(() => importBars('a', 1));

test('the log counts distinct records by their dates, on any instrument, whatever happens to models and datasets', async () => {
  const first = await train('first', 1);
  expect([first.trials, (await train('again', 1)).trials, (await train('second', 2)).trials]).toEqual([1, 1, 2]);

  const backtest = (more) => run('backtest', { dataset: 'a', model: 'first', ...more });
  const dearer = await backtest({ settings: { 'costs.perUnit': 9, fill: 'close' } });
  expect(dearer).toMatchObject({ trials: 2, evidence: { range: first.ranges.test } });
  expect((await backtest({})).deflatedSharpe).toBeLessThan(first.deflatedSharpe);
  expect((await backtest({ to: first.ranges.test.from })).verdict).toBeUndefined();
  writeFileSync(join(folder, 'signals.csv'), (await cli('signals', 'first', 'a')).stdout);
  expect((await run('backtest', { dataset: 'a', positions: join(folder, 'signals.csv') })).trials).toBe(2);

  await run('deleteModel', { model: 'second' });
  expect(await trialsAfter('a', 10)).toBe(3);
  await importBars('a', 1, { from: BARS, to: BARS + 5000, append: true });
  expect(await trialsAfter('a', 11)).toBe(4);
  await run('deleteDataset', { dataset: 'a', force: true });
  await importBars('hourly', 1, { interval: '1h' });
  expect(await trialsAfter('hourly', 12)).toBe(5);
  await importBars('misread', 1, { shift: 5 * HOUR });
  expect(await trialsAfter('misread', 13)).toBe(6);

  await importBars('another', 2);
  expect(await trialsAfter('another', 13)).toBe(7);
  expect(await trialsAfter('another', 13, { trials: 30 })).toBe(37);
  await importBars('practice', 3, { simulated: true });
  expect(await trialsAfter('practice', 13)).toBe(1);
  expect(await trialsAfter('another', 14, { from: '2020-01-01', to: '2020-01-10' })).toBe(1);
});
