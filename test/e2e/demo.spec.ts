import { expect, test } from './app';
import { StartScreen } from './pages/start';

test('one click trains on the simulated market and lands on its trades', async ({ app }) => {
  const start = new StartScreen(app);
  await expect(start.simulatedSample).toContainText('Simulated');
  await expect(start.realSample).toContainText('bars of 1d');

  const train = await start.runDemo();
  await expect(train.run).toContainText('Simulated');
  await expect(train.curve('Entropy')).toContainText(/\d nats/, { timeout: 60_000 });
  await expect(train.run).toContainText(/\d s left/);

  const backtest = await train.backtest();
  await expect(backtest.main).toContainText('Simulated');
  await expect(backtest.result).toContainText('Test range');
  await expect(backtest.result).toContainText('filled at the next open');
  await expect(backtest.result.getByRole('button', { name: 'Edge', exact: true })).toBeVisible();
  expect(await backtest.netProfit('Test')).toBeGreaterThan(0);
  await backtest.metrics.getByRole('button', { name: 'Sharpe' }).hover();
  await expect(app.page.getByRole('tooltip')).toContainText('the mean daily return');

  await test.step('the chart opens on the test range, and agrees with the table in every range', async () => {
    const gap = async (range) => Math.abs((await backtest.lastEquity()) - 100_000 - (await backtest.netProfit(range)));
    await expect.poll(() => gap('Test')).toBeLessThan(0.011);
    for (const range of ['Validation', 'Train']) {
      await backtest.range(range);
      await expect.poll(() => gap(range)).toBeLessThan(0.011);
    }
  });

  await test.step('marks are merged from afar and drawn one by one up close', async () => {
    await expect(backtest.key).toContainText('Numbers count entries');
    await backtest.view('Latest trades');
    await expect(backtest.key).toContainText(/[1-9]\d* trades in view/);
    await expect.poll(() => backtest.markPixels('long')).toBeGreaterThan(20);
    await expect.poll(() => backtest.markPixels('short')).toBeGreaterThan(20);
  });

  await test.step('it zooms to single bars, and pans by key and by drag', async () => {
    for (let i = 0; i < 6; i++) await backtest.chart.press('+');
    await expect(backtest.candle).toContainText(/^1m /);
    const shownTime = async () => /\d{4}-\S+ \S+/.exec(await backtest.candle.textContent())[0];
    for (const moveBack of [() => backtest.chart.press('ArrowLeft'), () => backtest.dragBy(600)]) {
      const before = await shownTime();
      await moveBack();
      await expect.poll(async () => (await shownTime()) < before).toBe(true);
    }
  });
});
