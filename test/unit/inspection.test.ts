import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { perform } from '../../src/jobs/perform';

const workspace = mkdtempSync(join(tmpdir(), 'holdout-inspection-'));
const run = (name, request) =>
  perform(name, request, { workspace, threads: 1, report() {}, signal: new AbortController().signal });
const train = (name, preset, settings) => run('train', { dataset: 'sp500-daily', name, preset, settings });

let model;
beforeAll(async () => {
  await run('addSamples', {});
  model = await train('quick', 'rrl', { epochs: 5, starts: 1 });
});
afterAll(() => rmSync(workspace, { recursive: true }));

async function chartOf(subject) {
  const inspection = await run('inspect', subject);
  const { version, rows } = inspection;
  return { ...inspection, ...(await run('chartWindow', { ...subject, version, view: rows, maxCandles: 100 })) };
}

test('the figures are those that training reported, and the chart ends each range on them', async () => {
  const { metrics, buyAndHold, ranges, candles } = await chartOf({ model: 'quick' });
  expect(metrics.test.trades).toBeGreaterThan(0);
  expect({ metrics, buyAndHold }).toEqual({ metrics: model.metrics, buyAndHold: model.buyAndHold });
  for (const name of ['train', 'validation', 'test']) {
    const last = candles.find(({ end }) => end === ranges[name].end);
    expect(last.equity.close - 100_000).toBeCloseTo(metrics[name].netProfit, 6);
  }
});

test('a chart is never drawn on other terms than its figures', async () => {
  const { version, rows } = await run('inspect', { model: 'quick' });
  const dearer = { model: 'quick', settings: { 'costs.rate': 0.01 } };
  expect((await run('inspect', dearer)).metrics.test.netProfit).toBeLessThan(model.metrics.test.netProfit);

  const request = { version, view: rows, maxCandles: 100 };
  await expect(run('chartWindow', { ...dearer, ...request })).rejects.toThrow('has changed');
  const { candles } = await run('chartWindow', { model: 'quick', ...request });
  expect(candles.at(-1).equity.close - 100_000).toBeCloseTo(model.metrics.test.netProfit, 6);
});

test('a split that skips early bars and has no validation range is charted from its first row', async () => {
  const { ranges } = await train('late', 'rrl-published', { epochs: 5 });
  const { metrics, candles } = await chartOf({ model: 'late' });
  expect(ranges.train.start).toBeGreaterThan(0);
  expect(candles[0].start).toBe(ranges.train.start);
  expect(metrics.validation).toBeNull();
});
