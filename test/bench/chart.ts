// The real window on 5M bars and 200,000 trades, against handing the chart library the whole series.
import { readFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { cacheDecisions } from '../../src/simulation/decisions';
import { openStrategy } from '../../src/simulation/strategy';
import { perform } from '../../src/operations/perform';
import { Random } from '../../src/market/random';
import { simulateMarket } from '../../src/market/simulated';
import { App } from '../e2e/app';
import { FREE } from '../support/markets';
import { contextOf, inMegabytes, measureWindow, saveBars, times, whole } from './tools';

const BARS = Number(process.env.HOLDOUT_BENCH_BARS ?? 5_000_000);
const BARS_PER_TRADE = 25;
const PEER_SECONDS = Number(process.env.HOLDOUT_BENCH_PEER_SECONDS ?? 120);
const LIMIT_MS = 50;
const PLANTED_BLOCK_MS = 80;
/** As many as the chart takes. */
const OVERLAYS = [
  ...['sma(close, 50)', 'bbUpper(close, 20)', 'bbLower(close, 20)'].map((formula) => ({ formula, onPrices: true })),
  ...['rsi(close, 14)', 'atr(14)', 'trend16'].map((formula) => ({ formula, onPrices: false })),
];
const LIBRARY = 'node_modules/lightweight-charts/dist/lightweight-charts.standalone.production.js';

/** A model whose cached decisions on the large dataset are replaced by ones that make exactly so many trades. */
async function prepare(workspace: string) {
  for (const [name, count] of Object.entries({ small: 20_000, large: BARS }))
    await saveBars(workspace, name, simulateMarket('noise', 1, count).bars);
  await perform(
    'train',
    { dataset: 'small', name: 'model', settings: { ...FREE, steps: 20_000, quantity: 0.01 } },
    contextOf(workspace),
  );

  const random = new Random(1);
  const positions = new Float32Array(BARS).map((_, bar) => (Math.floor(bar / BARS_PER_TRADE) % 2 ? 1 : -1));
  const decisions = {
    positions,
    outputs: new Float32Array(4 * BARS).map(() => random.uniform() / 2),
    states: new Float32Array(0),
  };
  const strategy = await openStrategy(workspace, { model: 'model', dataset: 'large' });
  await cacheDecisions(workspace, strategy, { ...decisions, members: [decisions] });
}

/** In the page: seconds from choosing a dataset until a frame with its chart has been painted. */
async function firstPaint(dataset: string) {
  const frame = () => new Promise(requestAnimationFrame);
  const legend = () => document.querySelector('[aria-label=Candle]');
  const [select, old] = [document.querySelector('select[aria-label=Dataset]'), legend()];
  const started = performance.now();
  select.value = dataset;
  select.dispatchEvent(new Event('change', { bubbles: true }));
  while (legend() === old || !legend()?.textContent) await frame();
  await frame();
  return (performance.now() - started) / 1000;
}

const candlesOf = (bars: number) =>
  Array.from({ length: bars }, (_, bar) => {
    const price = 100 + Math.sin(bar / 50);
    return { time: 1.5e9 + 60 * bar, open: price, high: price + 0.2, low: price - 0.2, close: price + 0.1 };
  });

/** In a blank page: the library takes one series of candles, and paints it. */
async function wholeSeries(candles) {
  const { createChart, CandlestickSeries } = globalThis.LightweightCharts;
  const chart = createChart(document.body, { width: 1200, height: 500 });
  chart.addSeries(CandlestickSeries).setData(candles);
  chart.timeScale().fitContent();
  for (let frames = 0; frames < 2; frames++) await new Promise(requestAnimationFrame);
}

/** Every task of the page's main thread during some work, from a trace: milliseconds by the clock and on a processor. */
async function tasksDuring(page, work: () => Promise<void>) {
  const devtools = await page.context().newCDPSession(page);
  const events = [];
  devtools.on('Tracing.dataCollected', ({ value }) => events.push(value));
  const includedCategories = ['disabled-by-default-devtools.timeline', 'blink.user_timing'];
  await devtools.send('Tracing.start', { traceConfig: { includedCategories, excludedCategories: ['*'] } });
  await page.evaluate(() => void performance.mark('main thread'));
  await work();
  const ended = new Promise((resolve) => devtools.once('Tracing.tracingComplete', resolve));
  await devtools.send('Tracing.end');
  if ((await ended).dataLossOccurred) throw new Error('The trace lost events, so it may lack the longest task.');
  await devtools.detach();

  const trace = events.flat();
  const main = trace.find(({ name }) => name === 'main thread');
  return trace
    .filter(({ name, pid, tid }) => name === 'RunTask' && pid === main.pid && tid === main.tid)
    .map(({ dur = 0, tdur = 0 }) => ({ clock: dur / 1000, processor: tdur / 1000 }));
}

async function dragToAndFro(page) {
  const { x, y, width } = await page.getByRole('application', { name: 'Chart' }).boundingBox();
  for (const way of [1, 1, -1, -1]) {
    await page.mouse.move(x + (0.45 - 0.4 * way) * width, y + 80);
    await page.mouse.down();
    await page.mouse.move(x + (0.45 + 0.4 * way) * width, y + 80, { steps: 30 });
    await page.mouse.up();
  }
}

/** The tasks of dragging the chart at four zooms, from years down to single bars. */
async function tasksOfPanning(page) {
  await page.getByRole('button', { name: 'All', exact: true }).click();
  const tasks = [];
  for (const zooms of [2, 6, 4, 2]) {
    for (let i = 0; i < zooms; i++) await page.getByRole('application', { name: 'Chart' }).press('+');
    await page.waitForTimeout(1000);
    tasks.push(await tasksDuring(page, () => dragToAndFro(page)));
  }
  return tasks.flat();
}

/** Blocks the page once in a drag, and throws unless the measure sees it. */
async function tasksWithPlantedBlock(page) {
  await page.evaluate((length) => {
    const block = () => {
      for (const until = performance.now() + length; performance.now() < until;);
    };
    addEventListener('pointerup', block, { once: true });
  }, PLANTED_BLOCK_MS);
  const tasks = await tasksDuring(page, () => dragToAndFro(page));
  if (longest(tasks, 'clock') < PLANTED_BLOCK_MS - 1) throw new Error('The trace missed the planted block.');
  return tasks;
}

const longest = (tasks, measure: string): number => tasks.reduce((most, task) => Math.max(most, task[measure]), 0);

const describeTasks = (tasks) =>
  `${whole(longest(tasks, 'clock'))} ms (${whole(longest(tasks, 'processor'))} on a processor); ` +
  `${tasks.filter(({ clock }) => clock > LIMIT_MS).length} of ${whole(tasks.length)} over ${LIMIT_MS}`;

async function timePeer(electron) {
  const opened = electron.waitForEvent('window');
  await electron.evaluate(({ BrowserWindow }) =>
    new BrowserWindow({ width: 1280, height: 800 }).loadURL('about:blank'),
  );
  const blank = await opened;
  await blank.evaluate(`${readFileSync(LIBRARY, 'utf8')}; null`);
  const candles = await blank.evaluateHandle(candlesOf, BARS);
  const started = performance.now();
  // Millions of bars can fill the page's heap, so it may crash, or never finish.
  const outcome = await Promise.race([
    blank.evaluate(wholeSeries, candles).then(
      () => '',
      (error) => (/crash/.test(error.message) ? ', then it crashed' : Promise.reject(error)),
    ),
    setTimeout(1000 * PEER_SECONDS, ', and not done', { ref: false }),
  ]);
  const seconds = (performance.now() - started) / 1000;
  await electron.evaluate(({ BrowserWindow }) =>
    BrowserWindow.getAllWindows()
      .find(({ webContents }) => webContents.getURL() === 'about:blank')
      ?.destroy(),
  );
  return { seconds, outcome };
}

export async function run(folder: string) {
  const app = new App(folder);
  await prepare(app.workspace);
  await app.launch();
  const { electron, page } = app;
  try {
    page.setDefaultTimeout(120_000);
    const judged = () =>
      page
        .getByRole('region', { name: 'Result' })
        .getByRole('button', { name: /Edge|Unproven|Suspect/i })
        .waitFor();
    await page.getByRole('navigation').getByRole('button', { name: 'Backtest' }).click();
    await judged();

    const ours = await page.evaluate(firstPaint, 'large');
    const judging = await measureWindow(app, judged);
    const idle = await tasksOfPanning(page);
    const planted = await tasksWithPlantedBlock(page);

    await page.evaluate((overlays) => {
      const isFolded = Object.fromEntries(overlays.map(({ formula }) => [formula, false]));
      localStorage.setItem('indicators', JSON.stringify(overlays));
      localStorage.setItem('chart', JSON.stringify({ isLog: true, benchmark: 'matched', isFolded }));
    }, OVERLAYS);
    await page.reload();
    await page.getByRole('navigation').getByRole('button', { name: 'Backtest' }).click();
    // A formula that could not be drawn would be left out, and make the panning look quicker.
    for (const { formula } of OVERLAYS)
      await page.getByRole('group', { name: 'Candle' }).getByText(formula).waitFor({ state: 'attached' });
    await judged();
    const overlaid = await tasksOfPanning(page);

    const training = { dataset: 'small', name: 'busy', settings: { steps: 1e10 } };
    const { value: job } = await page.evaluate((request) => globalThis.holdout.call('train', request), training);
    await page.getByRole('progressbar', { name: 'Training' }).waitFor();
    const busy = await tasksOfPanning(page);
    await page.evaluate((id) => globalThis.holdout.call('stopJob', { id }), job.id);
    await page.getByRole('progressbar').waitFor({ state: 'detached' });

    const theirs = await timePeer(electron);
    return [
      [
        `${whole(BARS)} bars, ${whole(BARS / BARS_PER_TRADE)} trades`,
        'Holdout',
        'Whole series, candles alone',
        'Ratio',
      ],
      [
        'First paint, from disk',
        `${ours.toFixed(2)} s`,
        `${theirs.seconds.toFixed(2)} s${theirs.outcome}`,
        `${theirs.outcome && 'over '}${times(theirs.seconds / ours)}`,
      ],
      ['Verdict, after that', `${judging.seconds.toFixed(2)} s`, '', ''],
      ['Peak memory meanwhile', inMegabytes(judging.megabytes), '', ''],
      ['Longest task while panning', describeTasks(idle), '', ''],
      ['The same, with six formulas and a log scale', describeTasks(overlaid), '', ''],
      ['With those, during a training', describeTasks(busy), '', ''],
      [`The same, with ${PLANTED_BLOCK_MS} ms planted`, describeTasks(planted), '', ''],
    ];
  } finally {
    await app.close();
  }
}
