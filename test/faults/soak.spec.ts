// Trains, inspects and changes screens for an hour, and fails if any measure of memory has grown.
import { setTimeout } from 'node:timers/promises';
import { type App, expect, test } from '../e2e/app';
import { TrainScreen } from '../e2e/pages/train';

const MINUTES = Number(process.env.SOAK_MINUTES ?? 60);
/** Megabytes that the page is made to leak each round, to show that the check can fail. */
const LEAK = Number(process.env.SOAK_LEAK ?? 0);
const PAUSE_MS = Math.min(15_000, 250 * MINUTES);
const MODELS_KEPT = 4;
const MB = 2 ** 20;

/** How far each may rise. Resident sizes wander with the collector's timing; the page's own counts hardly do. */
const ALLOWED: Record<string, number> = { 'page heap MB': 3, nodes: 100, listeners: 20, processes: 0 };
const ALLOWED_RESIDENT_MB = 25;

async function residentSizes(app: App) {
  const all = await app.electron.evaluate(({ app }) => app.getAppMetrics());
  const labels = { Browser: 'main', Tab: 'renderer', 'Holdout queries': 'queries', 'Network Service': 'network' };
  return all.map(({ type, name = type, memory }) => {
    const label = name.startsWith('Holdout job') ? 'job' : (labels[name] ?? name);
    return [`${label} MB`, memory.workingSetSize / 1024] as const;
  });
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
  for (const range of ['Train', 'Validation', 'Test']) await backtest.view(range);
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
  while (minutes() < MINUTES) {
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
  }
  clearInterval(printing);

  // The first quarter fills caches and compiles code. Rounds alternate datasets, so each side has as many of both.
  const quarter = 2 * Math.floor(samples.length / 8);
  expect(quarter, 'too few rounds to judge').toBeGreaterThan(0);
  const grown = Object.keys(samples.at(-1)).filter((measure) => {
    const [early, late] = [samples.slice(quarter, 2 * quarter), samples.slice(-quarter)].map((part) =>
      median(part.map((sample) => sample[measure] ?? 0)),
    );
    const allowed = ALLOWED[measure] ?? ALLOWED_RESIDENT_MB;
    console.log(
      `${measure}: ${early.toFixed(1)} in the second quarter, ${late.toFixed(1)} in the last; may rise ${allowed}`,
    );
    return late - early > allowed;
  });
  console.log(
    `Verdict after ${samples.length} rounds: ${grown.length ? `GROWTH in ${grown.join(', ')}` : 'no growth'}`,
  );
  expect(grown).toEqual([]);
});
