import AxeBuilder from '@axe-core/playwright';
import { expect, test } from './app';
import { BacktestScreen } from './pages/backtest';
import { TrainScreen } from './pages/train';

test("the simulated basket opens as a portfolio, and a member's trade is one click from it", async ({ app }) => {
  test.slow();
  const { page } = app;
  const card = page.getByRole('region', { name: 'Simulated basket' });
  await card.getByRole('button', { name: 'Study the basket' }).click();
  const backtest = new BacktestScreen(app);
  const { main, result, why, candle, trades } = backtest;
  const members = main.getByRole('grid', { name: 'Members' });
  await members.waitFor({ timeout: 150_000 });
  await expect(main.getByText('Simulated', { exact: true })).toBeVisible();
  await expect(result).toContainText(/each member's own fee .* filled at the next close/);
  await expect(candle).toContainText(/Equal weight .* Gross exposure .* Bond/);

  const profit = result.getByRole('group', { name: 'Net profit' });
  const profitIn = (row) => row.getByRole('gridcell').nth(1).innerText();
  const whole = (await profitIn(members.getByRole('row').last())).trim();
  await expect(profit).toContainText(whole);
  // The verdict changes the page's colours, so the page is checked once it has come.
  await result.getByText('Judging…').waitFor({ state: 'hidden', timeout: 120_000 });
  await expect(result).not.toContainText('Not judged');
  expect((await new AxeBuilder({ page }).setLegacyMode().analyze()).violations).toEqual([]);

  await page.setViewportSize({ width: 1000, height: 640 });
  const enlarge = main.getByRole('button', { name: 'Enlarge' });
  await enlarge.click();
  await expect(members.getByRole('row').nth(10)).toBeInViewport({ ratio: 1 });
  await enlarge.click();
  await page.setViewportSize({ width: 1440, height: 900 });

  await members.getByRole('button', { name: 'Symbol' }).click();
  const first = members.getByRole('row').nth(1);
  await expect(first).toContainText('AG1');
  const own = (await profitIn(first)).trim();
  await first.click();
  await expect(result).toContainText('no verdict of its own');
  await expect(profit).toContainText(own);

  await result.getByRole('button', { name: 'Portfolio', exact: true }).click();
  await expect(profit).toContainText(whole);
  await backtest.tab('Trades');
  await backtest.choose('Class', 'Metal');
  const trade = trades.getByRole('row').nth(1);
  await expect(trade).toContainText(/MT\d/);
  const symbol = await trade.getByRole('gridcell').nth(1).innerText();
  await trade.click();
  await expect(result.getByRole('heading', { name: symbol })).toBeVisible();
  await expect(why).toContainText(/Trade 1:.*Weight wanted.*waits for the next close.*momentum/s);

  // From here a verdict's process is told nothing, so only a stop can end it.
  await app.electron.evaluate(({ utilityProcess }) => {
    const { fork } = utilityProcess;
    utilityProcess.fork = (path, args, options) =>
      Object.assign(
        fork(path, args, options),
        options.serviceName.endsWith('judgeLongBacktest') && { postMessage() {} },
      );
  });
  const judging = async () =>
    (await app.run('listJobs', {})).flatMap(({ name, status, input }) =>
      name === 'judgeLongBacktest' && status !== 'ended' ? input.settings.capital : [],
    );
  const terms = await backtest.flyout('Costs and sizing');
  for (const capital of [2e6, 3e6]) {
    await terms.getByLabel('Capital').fill(String(capital));
    await expect.poll(judging, { timeout: 60_000 }).toEqual([capital]);
  }
  await page.keyboard.press('Escape');
  await app.open(TrainScreen);
  await expect.poll(judging).toEqual([]);

  const form = page.getByRole('form', { name: 'New run' });
  await form.getByRole('combobox', { name: 'Dataset' }).selectOption('simulated-basket');
  await expect(form.getByRole('combobox', { name: 'Preset' })).toHaveValue('portfolio');
  await expect(form.getByRole('combobox', { name: 'Allocation' })).toHaveValue('correlation');
  await expect(form.getByRole('textbox', { name: 'Fee rate' })).toHaveAttribute('placeholder', '0.00002 to 0.00015');
  await form.getByRole('combobox', { name: 'Dataset' }).selectOption('sp500-daily');
  await expect(form.getByRole('combobox', { name: 'Preset' })).toHaveValue('default');
  await expect(form.getByLabel('Allocation')).toHaveCount(0);
});
