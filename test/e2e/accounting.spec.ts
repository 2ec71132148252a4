import { expect, test } from './app';
import { BacktestScreen } from './pages/backtest';
import { DataScreen } from './pages/data';

test('funding is added on the Data screen, and a backtest pays it and the spread, and can be sized', async ({
  app,
}) => {
  const { page } = app;
  const times = Array.from({ length: 600 }, (_, hour) => new Date(Date.UTC(2024, 0, 1, hour)).toISOString());
  const bars = times.map((time, row) => `${time},${(100 + Math.sin(row * row)).toFixed(2)},0.04`);
  await app.willPick(app.write('BTCUSDT.csv', ['time,close,spread', ...bars].join('\n')));
  const files = await app.run('pickFiles', { title: '', kinds: [] });
  await app.run('importDataset', { name: 'perp', files, instrument: 'crypto-perp' });
  await page.reload();
  const data = await app.open(DataScreen);
  await data.dataset('perp').click();
  const rates = times.filter((_, hour) => hour % 8 === 0).map((time) => `${time},0.0001`);
  await app.willPick(app.write('rates.csv', ['time,funding_rate', ...rates].join('\n')));
  await data.main.getByRole('button', { name: 'Add rates' }).click();
  await expect(data.main.getByRole('region', { name: 'Funding' })).toContainText('75 rates from rates.csv, 8 hours');
  await data.main.getByLabel('Lot').fill('5');
  await data.main.getByRole('button', { name: 'Save' }).click();
  await expect(data.main.getByRole('button', { name: 'Save' })).toBeDisabled();

  const backtest = await app.open(BacktestScreen);
  await app.willPick(app.write('long.csv', `time,position\n${times[0]},1`));
  const form = await backtest.flyout('Open positions');
  await form.getByLabel('Bars to trade').selectOption('perp');
  await form.getByRole('button', { name: 'Choose the file' }).click();
  // 990 units at 100.84, and half a spread of 0.04 on each.
  await expect(backtest.metrics.getByRole('row', { name: 'Spread' })).toContainText('19.80');
  await expect(backtest.metrics.getByRole('row', { name: 'Funding' })).toContainText(/7\d\d\.\d\d/);
  const sizing = await backtest.flyout(/^Costs and sizing/);
  await sizing.getByLabel('Volatility target').fill('0.2');
  await sizing.getByLabel('Compound').check();
  await expect(backtest.main).toContainText('100,000 USDT, volatility target 20%, compounded, whole lots of 5');
});

test('prices below zero ask for a quantity, and a stop shows in the trades, the key and Why', async ({ app }) => {
  const { page } = app;
  const bars = Array.from({ length: 40 }, (_, day) => {
    const open = 20 - day;
    return [new Date(Date.UTC(2024, 0, 1 + day)).toISOString(), open, open + 0.5, open - 1.5, open - 1].join();
  });
  await app.willPick(app.write('oil.csv', ['time,open,high,low,close', ...bars].join('\n')));
  await app.run('importDataset', { name: 'oil', files: await app.run('pickFiles', { title: '', kinds: [] }) });
  await page.reload();
  const backtest = await app.open(BacktestScreen);
  await app.willPick(app.write('long.csv', 'time,position\n2024-01-20,1'));
  const form = await backtest.flyout('Open positions');
  await form.getByLabel('Bars to trade').selectOption('oil');
  await form.getByRole('button', { name: 'Choose the file' }).click();
  await backtest.main.getByLabel('Quantity').fill('10');
  await backtest.main.getByRole('button', { name: 'Backtest' }).click();

  const sizing = await backtest.flyout(/^Costs and sizing/);
  await sizing.getByLabel('Stop loss').fill('1.5');
  await expect(sizing.getByRole('alert')).toContainText('under 1');
  await sizing.getByLabel('Stop loss').fill('2 ATR');
  await expect(backtest.main).toContainText('quantity 10, stop loss 2 ATR');
  await page.keyboard.press('Escape');
  await expect(backtest.main.getByRole('group', { name: 'Chart key' })).toContainText('Stop');
  await backtest.main.getByRole('tab', { name: 'Trades' }).click();
  await backtest.main.getByRole('gridcell', { name: 'Stop loss' }).click();
  const why = page.getByRole('complementary', { name: 'Why' });
  await why.getByRole('button', { name: /^Stop loss .4\.00/ }).click();
  await expect(why).toContainText('The signal is long, and is not traded until it changes.');
});
