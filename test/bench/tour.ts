// Every feature in the order that a user meets it: through the engine, the CLI, the library and the window, on two sizes of file.
//
// A feature has the engine's operation and request, and the words of its command, if it has one. `inLibrary` is given an object
// to keep its results in. `inWindow` leads up to the feature, and returns the part that is timed.
import { rmSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { perform } from '../../src/operations/perform';
import { simulateMarket } from '../../src/market/simulated';
import { App } from '../e2e/app';
import { command, contextOf, inMegabytes, inSeconds, measureWindow, saveBars, secondsOf, times, whole } from './tools';
import { firstSteps } from './tour/first-steps';
import { furtherSteps } from './tour/further-steps';

const SIZES = process.env.HOLDOUT_BENCH_BARS?.split(',').map(Number) ?? [130_000, 1_300_000];

const cellsOf = (measured) => (measured ? [inSeconds(measured.seconds), inMegabytes(measured.megabytes)] : ['', '']);

async function tour(folder: string, count: number) {
  const context = contextOf(join(folder, 'engine'), availableParallelism());
  await saveBars(context.workspace, 'source', simulateMarket('trend', 21, count).bars);
  await perform('exportDataset', { dataset: 'source', file: join(folder, 'bars.csv') }, context);
  const features = [...firstSteps(folder), ...furtherSteps(folder, count)];
  const rows = features.map(({ name }) => [name, whole(count)]);

  const held = {};
  for (const [row, { engine, words, inLibrary }] of features.entries()) {
    let output;
    const inEngine = engine && (await secondsOf(async () => (output = await perform(...engine, context))));
    const inCli = words && command(join(folder, 'cli'), ...words);
    const overSteps = output?.stepsPerSecond && times((inCli.seconds * output.stepsPerSecond) / output.steps);
    rows[row].push(engine ? inSeconds(inEngine) : '', ...cellsOf(inCli), overSteps || '');
    rows[row].push(inLibrary ? inSeconds(await secondsOf(() => inLibrary(held))) : '');
  }

  const app = new App(folder);
  await app.launch();
  try {
    app.page.setDefaultTimeout(60_000);
    for (const [row, { inWindow }] of features.entries()) {
      rows[row].push(...cellsOf(inWindow && (await measureWindow(app, await inWindow(app)))));
      await app.page.keyboard.press('Escape');
    }
  } finally {
    await app.close();
  }
  rmSync(folder, { recursive: true });
  return rows;
}

export async function run(folder: string) {
  const rows = [
    ['Feature', 'Bars', 'Engine', 'CLI', 'Its memory', 'Over its steps', 'Library', 'Window', 'Its memory'],
  ];
  for (const count of SIZES) rows.push(...(await tour(join(folder, String(count)), count)));
  return rows;
}
