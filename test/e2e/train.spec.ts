import { expect, test } from './app';
import { barsCsv } from './bars';
import { TrainScreen } from './pages/train';

test('runs queue, pause and resume, and the desktop is told of them', async ({ app }) => {
  const { page, electron } = app;
  await electron.evaluate(({ BrowserWindow, Notification }) => {
    const [window] = BrowserWindow.getAllWindows();
    window.isFocused = () => false;
    window.setProgressBar = (fraction) => (globalThis.taskbar = fraction);
    Notification.prototype.show = function () {
      (globalThis.notified ??= []).push(this.title);
    };
  });
  const desktop = () =>
    electron.evaluate(({ powerSaveBlocker }) => ({
      taskbar: globalThis.taskbar,
      notified: globalThis.notified,
      awake: [0, 1, 2, 3].some((id) => powerSaveBlocker.isStarted(id)),
    }));
  await app.run('changePreferences', { threads: 1 });
  const train = await app.open(TrainScreen);
  await train.choose('Dataset', 'sp500-daily');

  await test.step('the split is dragged, or moved by key', async () => {
    await train.form.getByRole('slider', { name: 'End of the train range' }).hover();
    const chart = await train.form.getByRole('group', { name: 'Split chart' }).boundingBox();
    await page.mouse.down();
    await page.mouse.move(chart.x + chart.width / 2, chart.y + 40, { steps: 4 });
    await page.mouse.up();
    await expect(train.field('Split')).toHaveValue('0.5,0.3,0.2');
    await train.form.getByRole('slider', { name: 'Start of the test range' }).press('ArrowLeft');
    await expect(train.field('Split')).toHaveValue('0.5,0.29,0.21');
    await expect(train.form.getByRole('list', { name: 'Ranges' })).toContainText('2,553 bars');
  });

  await train.startLongRun('sp500-daily', 'long');
  await expect(train.run).toContainText(/Back end: \w/);
  await train.field('Name').fill('short');
  await train.field('Steps').fill('20,000');
  await train.trainButton.click();
  await expect(train.row('short')).toContainText('Waiting');
  expect(await desktop()).toMatchObject({ awake: true, notified: undefined });
  expect((await desktop()).taskbar).toBeGreaterThan(0);

  await test.step('pausing saves no model, and lets the next run start', async () => {
    await train.row('long').click();
    await train.press('Pause');
    await expect(train.row('long')).toContainText(/Paused, [1-9]\d*%/);
    await expect(train.curve('Speed')).toContainText('steps a second');
    await expect(train.row('short')).toContainText('Finished');
    expect((await app.run('listModels', {})).models).toMatchObject([{ name: 'short' }]);
    expect(await desktop()).toEqual({ awake: false, taskbar: -1, notified: ['short has finished'] });

    await train.resume('long');
    await expect(train.run).toContainText(/Training\s+[1-9]\d*%/);
    await expect(train.run.getByRole('button', { name: 'Resume' })).toBeHidden();
    await train.press('Pause');
    await train.press('Discard…');
    await page.getByRole('alertdialog').getByRole('button', { name: 'Discard' }).click();
    await expect(train.row('long')).toBeHidden();
  });

  await test.step('a past run has its curves, and run again unchanged it reaches the same weights', async () => {
    await app.restart();
    const again = await app.open(TrainScreen);
    await expect(again.curve('Entropy')).toContainText('nats');
    await again.press('Run again with changes');
    await expect(again.field('Split')).toHaveValue('0.5,0.29,0.21');
    await again.trainButton.click();
    await again.backtest();
    const { models } = await app.run('listModels', {});
    expect(models.map(({ weightsHash }) => weightsHash)).toEqual(Array(2).fill(models[0].weightsHash));
  });
});

test("the post's plots and the paper's experiment are each one action", async ({ app }) => {
  const { page } = app;
  const train = await app.open(TrainScreen);
  await train.choose('Dataset', 'sp500-daily');
  await train.choose('Preset', 'rrl-published');
  await expect(train.form).toContainText('not money');
  await train.trainButton.click();
  await expect(train.curve('Cumulative returns, test')).toContainText('Buy and hold');
  await expect(train.run.getByRole('figure')).toHaveCount(3);

  await train.choose('Dataset', 'simulated-trend');
  await page.getByRole('button', { name: "The paper's experiment" }).click();
  await expect(page.getByRole('dialog')).toContainText('This takes roughly 6 min');
  await expect(page.getByRole('dialog')).toContainText('as simulated-trend-paper-5 and so on');
  await page.getByRole('button', { name: 'Run the experiment' }).click();
  const experiment = page.getByRole('region', { name: 'Experiment' });
  await expect(experiment.getByRole('alert')).toContainText('needs nine months of bars');

  await app.willPick(app.write('year.csv', barsCsv(7000)));
  const files = await app.run('pickFiles', { title: '', kinds: [] });
  await app.run('importDataset', { name: 'year', files });
  await train.choose('Dataset', 'year');
  await page.getByRole('button', { name: "The paper's experiment…" }).click();
  await page.getByRole('textbox', { name: 'Steps for each' }).fill('2,000');
  await page.getByRole('button', { name: 'Run the experiment' }).click();
  await expect(experiment.getByRole('figure', { name: 'Speed' })).toContainText('steps a second', { timeout: 90_000 });
  await expect(experiment.getByRole('rowheader', { name: /^year-paper-/ })).toHaveCount(21, { timeout: 90_000 });
  await expect(experiment).toContainText('Test, 6 months');
  const { curve, answer } = (await app.run('listJobs', {})).findLast(({ name }) => name === 'paperExperiment');
  const { models } = await app.run('listModels', {});
  const last = models.find(({ name }) => name === answer.value.rows.at(-1).model);
  expect(curve, "the curves are the latest architecture's alone").toEqual(last.curve);
});

test('a stop hands the run to ppo, which shows its own curves', async ({ app }) => {
  const train = await app.open(TrainScreen);
  const preset = train.form.getByRole('combobox', { name: 'Preset' });
  await train.choose('Dataset', 'simulated-trend');
  await train.openAdvanced();
  await train.field('Stop loss').fill('3atr');
  await expect(preset).toHaveValue('ppo');
  await expect(train.form).toContainText('the default agent cannot learn with a stop loss');
  await expect(train.field('Clip range')).toHaveValue('0.2');
  await train.field('Steps').fill('50,000');
  await train.trainButton.click();
  await train.backtest();

  await app.open(TrainScreen);
  await expect(train.run).toContainText('The preset is ppo');
  await expect(train.curve('Approximate KL')).toContainText('nats');
  await expect(train.curve('Clipped fraction')).toContainText('%');
  await expect(train.curve('Explained variance')).toContainText(/0\.\d/);
  await train.choose('Preset', 'default');
  await expect(train.form).toContainText('cannot see a stop loss while it learns');
});
