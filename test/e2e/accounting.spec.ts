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
