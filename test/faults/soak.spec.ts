// Trains, inspects and changes screens for an hour, and fails if any measure of memory has grown.
import { setTimeout } from 'node:timers/promises';
import type { CDPSession } from '@playwright/test';
import { ENDED_JOBS_KEPT } from '../../src/contract/jobs';
import { type App, expect, test } from '../e2e/app';
import { TrainScreen } from '../e2e/pages/train';

const MINUTES = Number(process.env.SOAK_MINUTES ?? 60);
/** Megabytes that the page is made to leak each round, to show that the check can fail. */
const LEAK = Number(process.env.SOAK_LEAK ?? 0);
const PAUSE_MS = Math.min(15_000, 250 * MINUTES);
const MODELS_KEPT = 4;
/** Until then the queue's history is filling, by a job a round. */
const WARM_UP_ROUNDS = ENDED_JOBS_KEPT + 2;
const MB = 2 ** 20;

/** How far each may rise. Resident sizes wander with the collector's timing; the page's own counts hardly do. */
const ALLOWED: Record<string, number> = {
  'page data KB': 150,
  'page heap MB': 1.5,
  nodes: 100,
  listeners: 20,
  processes: 0,
};
const ALLOWED_RESIDENT_MB = 25;

async function residentSizes(app: App) {
  const all = await app.electron.evaluate(({ app }) => app.getAppMetrics());
  const labels = { Browser: 'main', Tab: 'renderer', 'Holdout queries': 'queries', 'Network Service': 'network' };
  return all.map(({ type, name = type, memory }) => {
    const label = name.startsWith('Holdout job') ? 'job' : (labels[name] ?? name);
    return [`${label} MB`, memory.workingSetSize / 1024] as const;
  });
}

/** The kilobytes of the page's own values. The heap as a whole also holds compiled code, which hides a slow leak. */
async function pageData(devtools: CDPSession) {
  let text = '';
  const gather = ({ chunk }) => (text += chunk);
  devtools.on('HeapProfiler.addHeapSnapshotChunk', gather);
  await devtools.send('HeapProfiler.takeHeapSnapshot');
  devtools.off('HeapProfiler.addHeapSnapshotChunk', gather);

  const { snapshot, nodes } = JSON.parse(text);
  const { node_fields: fields, node_types: types } = snapshot.meta;
  const [type, size] = [fields.indexOf('type'), fields.indexOf('self_size')];
  let bytes = 0;
  for (let node = 0; node < nodes.length; node += fields.length) {
    if (!/^(code|hidden|native|object shape)$/.test(types[type][nodes[node + type]])) bytes += nodes[node + size];
  }
  return bytes / 1024;
}

/** Returns the largest that the job's process was seen to be. */
async function playRound(app: App, round: number) {
  const train = await app.open(TrainScreen);
  await train.choose('Dataset', round % 2 ? 'sp500-daily' : 'simulated-trend');
  await train.field('Name').fill(`soak-${round}`);
  if (!(await train.field('Steps').isVisible())) await train.openAdvanced();
  // The form fills its fields in once it has a plan.
  await expect(train.trainButton).toBeEnabled();
  await expect(async () => {
    for (const [label, value] of Object.entries({ Steps: '200,000', Seed: String(round) })) {
      await train.field(label).fill(value);
      expect(await train.field(label).inputValue()).toBe(value);
    }
  }).toPass({ timeout: 60_000 });
  await train.trainButton.click();

  let [peak, backtest] = [0, null];
  const landing = train.backtest().then((screen) => (backtest = screen));
  while (!backtest) {
    peak = Math.max(peak, new Map(await residentSizes(app)).get('job MB') ?? 0);
    await Promise.race([landing, setTimeout(200)]);
  }

  await backtest.netProfit('Test');
  for (const range of ['Train', 'Validation', 'Test']) await backtest.range(range);
  for (const key of ['+', '+', '+', 'ArrowLeft', '-']) await backtest.chart.press(key);
  await backtest.dragBy(300);
  const tabs = await backtest.main.getByRole('tab').all();
  for (const tab of [...tabs, tabs[0]]) {
    await tab.click();
    await setTimeout(400);
    const trade = backtest.trades.getByRole('row').nth(1);
    if (await trade.isVisible()) await trade.click();
  }

  // Otherwise the lists would grow, and memory with them.
  if (round > MODELS_KEPT) await app.run('deleteModel', { model: `soak-${round - MODELS_KEPT}` });
  for (const title of ['Models', 'Studies', 'Data', 'Backtest', 'Start']) {
    await app.page.getByRole('navigation', { name: 'Screens' }).getByRole('button', { name: title }).click();
    await setTimeout(400);
  }
  if (LEAK) await app.page.evaluate((size) => void (window.leaked ??= []).push(Array(size / 8).fill(0.5)), LEAK * MB);
  return peak;
}

const median = (values: number[]) => values.sort((a, b) => a - b)[values.length >> 1];

test(`${MINUTES} minutes of training, backtests and changing screens show no growth in memory`, async ({ app }) => {
  app.page.setDefaultTimeout(120_000);
  await app.run('addSamples', {});
  await app.run('study', { dataset: 'sp500-daily', settings: { steps: 20_000, folds: 2, seeds: 2 } });
  const devtools = await app.page.context().newCDPSession(app.page);
  await devtools.send('Performance.enable');
  const samples: Record<string, number>[] = [];
  const started = performance.now();
  const minutes = () => (performance.now() - started) / 60_000;

  const printing = setInterval(() => {
    const figures = Object.entries(samples.at(-1) ?? {}).map(([measure, value]) => `${measure} ${+value.toFixed(1)}`);
    console.log(`minute ${Math.round(minutes())}, ${samples.length} rounds: ${figures.join(', ')}`);
  }, 60_000).unref();
  let earlyData = 0;
  // Rounds alternate datasets, so what is compared has as many of both.
  while (minutes() < MINUTES || samples.length % 2) {
    const job = await playRound(app, samples.length + 1);
    await setTimeout(PAUSE_MS);
    await devtools.send('HeapProfiler.collectGarbage');
    const { metrics } = await devtools.send('Performance.getMetrics');
    const page = Object.fromEntries(metrics.map(({ name, value }) => [name, value]));
    const sizes = await residentSizes(app);
    samples.push({
      ...Object.fromEntries(sizes),
      'job MB': job,
      'page heap MB': page.JSHeapUsedSize / MB,
      nodes: page.Nodes,
      listeners: page.JSEventListeners,
      processes: sizes.length,
    });
    if (samples.length === WARM_UP_ROUNDS) earlyData = await pageData(devtools);
  }
  clearInterval(printing);

  const warm = samples.slice(WARM_UP_ROUNDS);
  const third = 2 * Math.floor(warm.length / 6);
  expect(third, 'too few rounds to judge').toBeGreaterThan(0);
  const changes = Object.keys(warm.at(-1)).map((measure): [string, number[]] => [
    measure,
    [warm.slice(0, third), warm.slice(-third)].map((part) => median(part.map((sample) => sample[measure] ?? 0))),
  ]);
  changes.push(['page data KB', [earlyData, await pageData(devtools)]]);
  const grown = changes.flatMap(([measure, [early, late]]) => {
    const allowed = ALLOWED[measure] ?? ALLOWED_RESIDENT_MB;
    console.log(`${measure}: ${early.toFixed(1)} early, ${late.toFixed(1)} late; may rise ${allowed}`);
    return late - early > allowed ? [measure] : [];
  });
  console.log(
    `Verdict after ${samples.length} rounds: ${grown.length ? `GROWTH in ${grown.join(', ')}` : 'no growth'}`,
  );
  expect(grown).toEqual([]);
});
