import { expect, test } from './app';
import { barsCsv } from './bars';
import { BacktestScreen } from './pages/backtest';
import { DataScreen } from './pages/data';
import { ModelsScreen } from './pages/models';
import { StudiesScreen } from './pages/studies';
import { TrainScreen } from './pages/train';

/** Hourly bars of a wave, with two columns of the user's own. */
const withColumns = (count: number) =>
  barsCsv(count)
    .split('\n')
    .map((line, row) => `${line},${row === 0 ? 'funding,trades' : [Math.sin(row), 2 + Math.cos(row)]}`)
    .join('\n');

test('a dataset is resampled, inputs are listed for it, and the model says which mattered', async ({ app }) => {
  const { page } = app;
  const data = await app.open(DataScreen);
  await data.import(app.write('wave.csv', withColumns(3001)), 'wave');

  await test.step('resampling', async () => {
    await data.main.getByRole('heading', { name: 'wave' }).waitFor();
    await data.main.getByRole('button', { name: 'Resample…' }).click();
    const dialog = page.getByRole('dialog');
    await dialog.getByRole('textbox', { name: 'Bar length' }).fill('30m');
    await dialog.getByRole('button', { name: 'Resample' }).click();
    await expect(dialog.getByRole('alert')).toContainText('only makes longer bars');
    await dialog.getByRole('textbox', { name: 'Bar length' }).fill('2h');
    await dialog.getByRole('button', { name: 'Resample' }).click();
    await expect(data.dataset('wave-2h')).toContainText('1,500');
    await expect(data.main.getByRole('region', { name: 'Dataset' })).toContainText('was left out');
  });

  const train = await app.open(TrainScreen);
  await train.choose('Dataset', 'wave-2h');
  await train.choose('Preset', 'rrl');
  const inputs = page.getByRole('region', { name: 'Inputs', exact: true });
  const field = (name: string) => inputs.getByRole('combobox', { name, exact: true });
  const formulas = () =>
    inputs.getByRole('combobox').evaluateAll((all) => all.map((one: HTMLInputElement) => one.value));

  await test.step('a formula is completed from the keyboard, and plotted', async () => {
    await inputs.getByRole('button', { name: /^Remove/ }).click();
    await field('New input').pressSequentially('zsc');
    await expect(page.getByRole('option', { selected: true, name: /^zscore\(x, n\)/ })).toBeVisible();
    await page.keyboard.press('Enter');
    await page.keyboard.type('clo');
    await page.keyboard.press('Tab');
    await page.keyboard.type(', 10)');
    await page.keyboard.press('Enter');
    await expect(field('Input 1')).toHaveValue('zscore(close, 10)');
    await expect(inputs.getByRole('img', { name: 'Plot of zscore(close, 10)' })).toBeVisible();
  });

  await test.step('a mistake is pointed at, and mended', async () => {
    await field('New input').fill('rsi(clsoe, 14)');
    await page.keyboard.press('Enter');
    await expect(inputs.locator('mark')).toHaveText('clsoe');
    await expect(train.trainButton).toBeDisabled();
    await inputs.getByRole('button', { name: 'Use close' }).click();
    await expect(field('Input 2')).toHaveValue('rsi(close, 14)');
  });

  await inputs.getByRole('checkbox', { name: 'funding' }).check();
  await expect(inputs).toContainText('1 of 2 ticked');
  await inputs.getByRole('button', { name: 'Add a set' }).click();
  await page.getByRole('menuitem', { name: /^Volatility/ }).click();
  await expect(inputs).toContainText(/Volatility\s*4 inputs/);

  await test.step('the study form has the same list', async () => {
    await app.open(StudiesScreen);
    await expect.poll(formulas).toEqual(['zscore(close, 10)', 'rsi(close, 14)', 'funding', '']);
    await app.open(TrainScreen);
  });

  await train.openAdvanced();
  await train.field('Steps').fill('100,000');
  await train.trainButton.click();
  await train.backtest();
  const { features, importance } = await app.run('showModel', { model: 'wave-2h-rrl' });
  expect(features).toHaveLength(7);
  expect(features.slice(0, 4)).toEqual(['zscore(close, 10)', 'rsi(close, 14)', 'column:funding', 'natr(14)']);

  const first = page.getByRole('region', { name: 'Inputs that mattered' }).getByRole('listitem').first();
  await app.open(ModelsScreen);
  await expect(first).toContainText(importance.inputs[0].name);
  await app.open(TrainScreen);
  await expect(first).toContainText(importance.inputs[0].name);

  await train.reset('Inputs');
  await expect.poll(formulas).toEqual(['']);
  await train.press('Run again with changes');
  await expect.poll(formulas).toEqual(['zscore(close, 10)', 'rsi(close, 14)', 'funding', '']);
  await inputs.getByRole('button', { name: 'Edit the formulas of Volatility' }).click();
  await expect(field('Input 4')).toHaveValue('natr(14)');
});

test('a rule is backtested, and formulas are drawn on its chart and remembered', async ({ app }) => {
  const { page } = app;
  await app.run('addSamples', {});
  const backtest = await app.open(BacktestScreen);
  const rule = 'sign(sma(close, 50) - sma(close, 200))';

  const form = await backtest.flyout('Test a rule');
  await form.getByRole('combobox', { name: 'Bars to trade' }).selectOption('sp500-daily');
  await form.getByRole('combobox', { name: 'Rule' }).fill(rule.replace('sma', 'smaa'));
  await form.getByRole('button', { name: 'Use sma' }).click();
  await form.getByRole('button', { name: 'Test the rule' }).click();
  const { metrics } = await app.run('backtest', { dataset: 'sp500-daily', rule });
  expect(await backtest.netProfit('All bars')).toBeCloseTo(metrics.netProfit, 1);

  const menu = await backtest.flyout('Indicators');
  const formulas = ['sma(close, 50)', 'rsi(close, 14)'];
  for (const [index, formula] of formulas.entries()) {
    await menu.getByRole('combobox', { name: 'New indicator' }).fill(formula);
    await page.keyboard.press('Enter');
    await expect(menu.getByRole('combobox', { name: `Place of ${formula}` })).toHaveValue(String(index === 0));
  }
  await page.keyboard.press('Escape');

  const last = await Promise.all(
    formulas.map(
      async (formula) => (await app.run('checkFormula', { dataset: 'sp500-daily', formula, points: 2 })).values[1],
    ),
  );
  async function expectLastValues() {
    await page.mouse.move(0, 0);
    for (const [index, formula] of formulas.entries()) {
      const shown = async () => (await backtest.candle.textContent()).split(`${formula} `)[1]?.split(' ')[0] ?? '';
      await expect.poll(async () => Number((await shown()).replace(',', ''))).toBeCloseTo(last[index], 1);
    }
  }
  await expectLastValues();
  await backtest.choose('Timeframe', '1d');
  await expect(backtest.candle).toContainText(/^1d/);
  await expectLastValues();

  await page.reload();
  await expectLastValues();
  await (await backtest.flyout('Indicators')).getByRole('button', { name: 'Remove rsi(close, 14)' }).click();
  await expect(backtest.candle).not.toContainText('rsi');
  await expect(backtest.candle).toContainText('sma(close, 50)');

  await test.step('a series is imported, and joined to the chart', async () => {
    await page.keyboard.press('Escape');
    const { last } = await app.run('showDataset', { dataset: 'sp500-daily' });
    const dates = [4, 3, 2].map((days) =>
      new Date(Date.parse(last.time) - days * 86_400_000).toISOString().slice(0, 10),
    );
    const data = await app.open(DataScreen);
    await data.import(
      app.write('mood.csv', `date,mood\n${dates.map((date, row) => `${date},${7 * row}\n`).join('')}`),
      'mood',
      { series: true },
    );
    await expect(data.dataset('mood')).toContainText('Series');
    await app.open(BacktestScreen);
    await (
      await backtest.flyout('Indicators')
    )
      .getByRole('combobox', { name: 'New indicator' })
      .fill('of("mood", mood)');
    await page.keyboard.press('Enter');
    await expect(backtest.candle).toContainText('of("mood", mood) 14');
  });
});
