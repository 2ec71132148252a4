import { dirname } from 'node:path';
import { formatTime } from '../../src/contract/time';
import { expect, test } from './app';
import { barsCsv } from './bars';
import { BacktestScreen } from './pages/backtest';
import { DataScreen } from './pages/data';
import { ModelsScreen } from './pages/models';
import { StartScreen } from './pages/start';
import { StudiesScreen } from './pages/studies';
import { TrainScreen } from './pages/train';

test('links follow their items through renames, reused names and leftover searches', async ({ app }) => {
  const { page } = app;
  const lines = barsCsv(1100).split('\n');
  const [old, more] = [lines.slice(0, 1001), [lines[0], ...lines.slice(1001)]].map((rows, at) =>
    app.write(`bars-${at}.csv`, rows.join('\n')),
  );
  await app.willPick(old, more);
  await app.run('pickFiles', { title: 'Bars', kinds: [] });
  for (const name of ['a-twin', 'wave']) await app.run('importDataset', { name, files: [old] });
  await app.run('train', {
    dataset: 'wave',
    name: 'parent',
    preset: 'rrl',
    settings: { steps: 50_000, 'costs.rate': 0, 'costs.slippage': 0 },
  });
  const search = { vary: ['depth=1,2'], against: ['sign(change(close, 3))'] };
  const settings = { folds: 2, seeds: 1, 'costs.rate': 0.0007 };
  await app.run('study', { dataset: 'wave', name: 'walk', preset: 'ridge', settings, ...search });
  /** As on coming back from the command line. */
  const comeBack = () => page.evaluate(() => window.dispatchEvent(new Event('focus')));

  await test.step('Start lists the recent work', async () => {
    const recent = page.getByRole('region', { name: 'Recent work' });
    await expect(recent.getByRole('rowheader')).toHaveText(['walk', 'parent']);
    await recent.getByRole('button', { name: 'parent' }).click();
  });

  const models = new ModelsScreen(app);
  const backtest = await models.openBacktest('parent');
  await backtest.candle.waitFor();

  await test.step('Backtest stays on a model that is renamed, though another takes its name', async () => {
    await app.run('renameModel', { model: 'parent', name: 'elder' });
    await app.run('renameModel', { model: 'walk', name: 'parent' });
    await comeBack();
    await expect(page.getByRole('combobox', { name: 'Model' })).toHaveValue('elder');
    await app.run('duplicateModel', { model: 'elder', name: 'walk' });
    await comeBack();
  });

  await test.step('a study opens its own model, whatever was searched for and ticked', async () => {
    await app.open(ModelsScreen);
    await models.tick('elder', 'walk');
    await page.getByRole('searchbox').fill('walk rrl');
    await expect(models.names).toHaveText(['walk']);
    const studies = await app.open(StudiesScreen);
    await studies.list.getByRole('button', { name: 'walk' }).click();
    await studies.press('Open the model');
    await expect(models.detail.getByRole('heading', { level: 2 })).toHaveText('parent');
  });

  await test.step('a renamed, extended dataset keeps its models from its twin, and they learn its new bars', async () => {
    await app.run('renameDataset', { dataset: 'wave', name: 'zeta' });
    await app.run('importDataset', { name: 'zeta', files: [more], append: true });
    await expect(models.model('elder')).toContainText('rrl on zeta');
    expect((await app.run('showModel', { model: 'elder' })).datasetNow).toBe('zeta');
    expect((await app.run('showDataset', { dataset: 'a-twin' })).models).toEqual([]);

    const train = new TrainScreen(app);
    await models.select('elder');
    await models.choose('Actions', 'Train further');
    await expect(train.form.getByRole('combobox', { name: 'Dataset' })).toHaveValue('zeta');
    await expect(train.field('Split')).toHaveValue('1060,20,20');
    await app.run('renameModel', { model: 'elder', name: 'eldest' });
    await comeBack();
    await expect(train.form).toContainText('Training eldest further');
  });

  await test.step('a fractional position has lasted since it took its side', async () => {
    const { position, time } = await app.run('signals', { model: 'eldest', dataset: 'zeta' });
    const first = position.findLastIndex((earlier) => Math.sign(earlier) !== Math.sign(position.at(-1))) + 1;
    expect(new Set(position.slice(first)).size).toBeGreaterThan(1);
    expect((await app.run('lastPosition', { model: 'eldest' })).since).toBe(formatTime(time[first]));
  });

  await test.step('a study is run again with changes', async () => {
    const studies = await app.open(StudiesScreen);
    await studies.press('Run again with changes');
    await expect(studies.form.getByRole('combobox', { name: 'Dataset' })).toHaveValue('zeta');
    await expect(studies.form.getByRole('combobox', { name: 'Preset' })).toHaveValue('ridge');
    await expect(studies.field('Folds')).toHaveValue('2');
    await expect(studies.field('Fee rate')).toHaveValue('0.0007');
    await expect(studies.form.getByRole('textbox', { name: /^Values of/ })).toHaveValue('1,2');
    await expect(studies.form.getByRole('combobox', { name: 'Rival 1' })).toHaveValue(search.against[0]);
    await expect(studies.planned('Runs')).toContainText('4');
  });

  await test.step('datasets are searched and sorted', async () => {
    await app.open(DataScreen);
    const table = page.getByRole('table', { name: 'Datasets' });
    await page.getByRole('searchbox').fill('1h');
    await expect(table.getByRole('rowheader')).toHaveText(['a-twin', 'zeta']);
    await table.getByRole('button', { name: 'Bars' }).click();
    await expect(table.getByRole('rowheader')).toHaveText(['zeta', 'a-twin']);
  });

  await test.step('at the smallest size, Models shows whole names and its Test column', async () => {
    await app.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].setSize(1000, 640));
    await expect.poll(() => page.evaluate(() => innerWidth)).toBeLessThanOrEqual(1000);
    const name = 'btcusdt-perpetual-hourly-default-second-try';
    await app.run('renameModel', { model: 'eldest', name });
    await comeBack();
    await app.open(ModelsScreen);
    await page.getByRole('searchbox').fill('');
    await models.select(name);
    const cuttable = models.model(name).getByRole('button', { name }).locator('span span');
    expect(await cuttable.evaluate((one) => one.scrollWidth <= one.clientWidth)).toBe(true);
    await expect(models.detail.getByRole('columnheader', { name: /^Test/ })).toBeInViewport({ ratio: 1 });
  });

  await test.step('a dialog opens where the last was left, after a restart too', async () => {
    await app.restart();
    await app.electron.evaluate(({ dialog }) => {
      dialog.showOpenDialog = async (_window, { defaultPath }) => ({
        canceled: false,
        filePaths: [`${defaultPath}/x`],
      });
    });
    expect(await app.run('pickFiles', { title: 'Bars', kinds: [] })).toEqual([`${dirname(old)}/x`]);
  });
});

test('a pause and the queue outlast a restart, and a double click starts one demo', async ({ app }) => {
  await app.run('changePreferences', { threads: 1 });
  let train = await app.open(TrainScreen);
  await train.startLongRun('sp500-daily', 'paused');
  await train.press('Pause');
  await expect(train.row('paused')).toContainText('Paused');

  const start = await app.open(StartScreen);
  await start.simulatedSample.getByRole('button', { name: 'Run the demo' }).evaluate((button) => {
    button.click();
    button.click();
  });
  await train.run.waitFor();
  const request = { dataset: 'sp500-daily', name: 'waiting', preset: 'ridge', settings: {} };
  await app.page.evaluate((request) => window.holdout.call('train', request), request);
  await expect(train.row('waiting')).toContainText('Waiting');
  expect((await app.run('listJobs', {})).filter(({ name }) => name === 'demo')).toHaveLength(1);

  await app.restart();
  train = await app.open(TrainScreen);
  await expect(train.row('paused')).toContainText(/Paused, \d+%/);
  await train.row('paused').click();
  await expect(train.curve('Speed')).toContainText('steps a second');
  await train.run.getByText('Settings, preset default').click();
  await expect(train.run).toContainText('50,000,000');
  // A demo that had no checkpoint yet is begun again, and need not be waited for.
  const demo = (await app.run('listJobs', {})).find(({ name }) => name === 'demo');
  if (demo) await app.run('stopJob', { id: demo.id });
  await expect(train.row('waiting')).toContainText('Finished', { timeout: 60_000 });

  await test.step("a daily bar keeps its date in New York's zone", async () => {
    await app.run('changePreferences', { zone: 'America/New_York' });
    await app.page.reload();
    const models = await app.open(ModelsScreen);
    await models.select('waiting');
    await models.detail.getByRole('button', { name: 'Ask the model' }).click();
    await expect(models.detail).toContainText(/bar of 2020-04-17 in sp500-daily\.\s+It has been \w+ since [\d-]{10}\./);
  });
});

test("the manual opens at the screen's page, and every link and picture in it works", async ({ app }) => {
  const { page } = app;
  const manual = page.getByRole('dialog', { name: 'Manual' });
  const article = manual.getByRole('article');
  await app.open(BacktestScreen);
  await app.menu('Help', 'Manual');
  await expect(article.getByRole('heading', { level: 2 })).toHaveText('Backtests');
  await page.keyboard.press('Escape');

  await app.open(TrainScreen);
  await page.getByRole('button', { name: 'Help' }).click();
  await expect(article.getByRole('heading', { name: 'Train', exact: true })).toBeInViewport();
  const pictures = () => article.locator('img').evaluateAll((all) => all.map(({ naturalWidth }) => naturalWidth > 0));
  await expect.poll(pictures).toEqual([true, true, true, true]);
  await article.getByRole('link', { name: 'which inputs mattered' }).first().click();
  await expect(article.getByRole('heading', { name: 'Which inputs mattered' })).toBeInViewport();
  await manual.getByRole('button', { name: 'Back', exact: true }).click();
  await expect(article.getByRole('link', { name: 'which inputs mattered' }).first()).toBeInViewport();

  const { places, links, text } = await manual.evaluate(async (dialog) => {
    const found = { places: [], links: [], text: '' };
    for (const button of dialog.querySelectorAll('nav button')) {
      button.click();
      await new Promise((resolve) => setTimeout(resolve));
      for (const { id } of dialog.querySelectorAll('section')) found.places.push(id, id.split('#')[0]);
      for (const link of dialog.querySelectorAll('a')) found.links.push(link.getAttribute('href').slice(1));
      found.text += dialog.querySelector('article').textContent;
    }
    return found;
  });
  expect(links.length).toBeGreaterThan(100);
  expect(links.filter((link) => !places.includes(link))).toEqual([]);
  expect(text).toContain('(https://arxiv.org/abs/2002.11523)');
  expect(text).not.toMatch(/<!--|&(amp|quot|lt|gt|#39);/);

  await manual.getByRole('searchbox').fill('resampling');
  await manual.getByRole('navigation').getByRole('button').first().click();
  await expect(article.getByRole('heading', { name: 'Resampling' })).toBeInViewport();
});
