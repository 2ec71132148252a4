import { readFileSync } from 'node:fs';
import { expect, test } from './app';
import { BacktestScreen } from './pages/backtest';

test('one range drives the screen, which fits the smallest window and exports only what it shows', async ({ app }) => {
  const { page } = app;
  await app.run('addSamples', {});
  const settings = { epochs: 5, starts: 1, flatBelow: 0 };
  const model = await app.run('train', { dataset: 'sp500-daily', name: 'main', preset: 'rrl', settings });
  await app.run('changePreferences', { zone: 'America/New_York' });
  await page.reload();
  await page.setViewportSize({ width: 1000, height: 640 });
  const backtest = await app.open(BacktestScreen);
  const { main, result, candle, why } = backtest;
  const profit = result.getByRole('group', { name: 'Net profit' });
  const verdict = result.getByRole('button', { name: /^(Unproven|No edge|Edge)$/ });
  const inMoney = (value: number) =>
    Math.abs(value).toLocaleString('en-US', { minimumFractionDigits: 2, maximumFractionDigits: 2 });
  const heightOf = async (pane: string) => (await backtest.pane(pane).boundingBox()).height;
  await verdict.waitFor();

  await test.step('Validation turns the headline, the chart and every table, and has no verdict', async () => {
    const { netProfit, trades } = model.metrics.validation;
    await backtest.range('Validation');
    await expect(profit).toContainText(inMoney(netProfit));
    await expect(result).toContainText(/in sample.*None here/s);
    await expect(verdict).toHaveCount(0);
    await expect.poll(async () => (await backtest.lastEquity()) - 100_000).toBeCloseTo(netProfit, 1);
    await backtest.tab('By side');
    expect(await backtest.netProfit('Both')).toBeCloseTo(netProfit, 1);
    await backtest.tab('Trades');
    await expect(backtest.trades).toHaveAttribute('aria-rowcount', String(trades + 1));
    await result.getByRole('button', { name: 'See Test' }).click();
    await verdict.waitFor();
  });

  await test.step('dates are chosen, and daily bars keep theirs under New York', async () => {
    const form = await backtest.flyout('Dates');
    await form.getByLabel('First day').fill('2017-02-30');
    await page.keyboard.press('Enter');
    await expect(form.getByRole('alert')).toContainText('2017-02-30');
    const [first, last] = ['2017-04-17', '2017-10-17'];
    await form.getByLabel('First day').fill(first);
    await form.getByLabel('Last day').fill('17.10.2017');
    await page.keyboard.press('Enter');
    await expect(result).toContainText(new RegExp(`Part of Test range.*${first} to ${last}`, 's'));
    await expect(candle).toContainText(`1d ${last} `);
    await expect(await backtest.flyout(/^(Unproven|No edge)$/)).toContainText('The uncut record');
    await page.keyboard.press('Escape');
    await backtest.trades.getByRole('row').nth(1).click();
    await expect(why).toContainText(`At the close of the ${first} bar`);
    await expect(why).toContainText(/From flat to .*starts flat.*bias/s);
  });

  await test.step('a trade lists its fills', async () => {
    await expect(why).toContainText(/Units .*Average entry.*Average exit.*Fees/s);
    const count = Number(await backtest.trades.getByRole('row').nth(1).getByRole('gridcell').nth(9).innerText());
    const fills = await backtest.flyout(/^\d+ fills?$/);
    await expect(fills.getByRole('table')).toHaveAttribute('aria-rowcount', String(count + 1));
    await page.keyboard.press('Escape');
    await why.getByRole('button', { name: 'Close' }).click();
    await main.getByRole('button', { name: 'Show all dates' }).click();
    await expect(profit).toContainText(inMoney(model.metrics.test.netProfit));
  });

  await test.step('prices get most of the height, and panes fold and maximise', async () => {
    const { height } = await backtest.chart.boundingBox();
    expect(await heightOf('Prices')).toBeGreaterThan(Math.max(150, height / 2));
    expect(await heightOf('Equity')).toBeGreaterThan(55);
    await backtest.pane('Drawdown').getByRole('button', { name: 'Unfold' }).click();
    await expect.poll(() => heightOf('Drawdown')).toBeGreaterThan(55);
    await backtest.pane('Drawdown').getByRole('button', { name: 'Fold' }).click();
    await backtest.pane('Equity').getByRole('button', { name: 'Maximise' }).click();
    await expect.poll(() => heightOf('Equity')).toBeGreaterThan(0.8 * height);
    await main.getByRole('button', { name: 'Restore the panes' }).click();
    await expect.poll(() => heightOf('Prices')).toBeGreaterThan(height / 2);
  });

  await test.step('an input is drawn, the benchmark is matched or hidden, and no divider lies over a menu', async () => {
    const menu = await backtest.flyout('Indicators');
    const input = menu.getByRole('group', { name: "The model's inputs" }).getByRole('button').first();
    const name = await input.innerText();
    await input.click();
    await expect(candle).toContainText(name);
    await expect(backtest.pane(name)).toHaveCount(1);
    await page.keyboard.press('Escape');

    const display = await backtest.flyout('Display');
    const picture = () => backtest.chart.evaluate((chart) => chart.querySelector('canvas').toDataURL());
    const linear = await picture();
    await display.getByLabel('Log scale').check();
    await expect.poll(async () => (await picture()) === linear).toBe(false);
    await display.getByLabel('Buy and hold').selectOption('matched');
    await expect(candle).toContainText(/Buy and hold × \d/);
    await display.getByLabel('Buy and hold').selectOption('hidden');
    await expect(candle).not.toContainText('Buy and hold');
    await page.keyboard.press('Escape');

    const covered = await (
      await backtest.flyout('Export')
    ).evaluate((menu) => {
      const { left, top, bottom } = menu.getBoundingClientRect();
      const rows = Array.from({ length: bottom - top - 4 }, (_, y) => top + 2 + y);
      return {
        rows: rows.length,
        covered: rows.filter((y) => !menu.contains(document.elementFromPoint(left + 40, y))),
      };
    });
    expect(covered.rows).toBeGreaterThan(await heightOf('Prices'));
    expect(covered.covered).toEqual([]);
    await page.keyboard.press('Escape');
  });

  await test.step('Follow takes the model and the costs on the screen to a forward test', async () => {
    await (await backtest.flyout('Costs and sizing')).getByLabel('Fee rate').fill('7bp');
    await page.keyboard.press('Escape');
    await main.getByRole('button', { name: 'Follow…' }).click();
    const form = page.getByRole('form', { name: 'New forward test' });
    await expect(form.getByRole('combobox', { name: 'Model' })).toHaveValue('main');
    await expect(form).toContainText('costs.rate = 0.0007');
    await app.open(BacktestScreen);
  });

  const positions = (side: number) => app.write('mine.csv', `date,position\n2017-04-17,${side}\n2017-05-16,0`);
  await test.step('a rule and a file are compared on the dates that they share', async () => {
    const menu = await backtest.flyout('Compare');
    await menu.getByLabel('Rule to compare').fill('close > sma(close, 50)');
    await menu.getByRole('button', { name: 'Add', exact: true }).click();
    await app.willPick(positions(1));
    await menu.getByRole('button', { name: 'Add a file' }).click();
    await expect(result).toContainText(/Shared range.*2017-04-17 to 2017-05-17/s);
    await page.keyboard.press('Escape');
    await expect(backtest.metrics.getByRole('row', { name: /^Verdict/ }).getByRole('button')).toHaveCount(3);
  });

  await test.step('a file is scored on its own dates, and is not exported once it has changed', async () => {
    await (await backtest.flyout('Open positions')).getByRole('button', { name: 'Choose the file' }).click();
    await expect(result).toContainText(/File's dates.*2017-04-17 to 2017-05-17/s);
    const before = await profit.innerText();
    const report = app.write('report.html', '');
    await app.willPick(report);
    const menu = await backtest.flyout('Export');
    positions(-1);
    await menu.getByRole('button', { name: /^Report/ }).click();
    await expect(menu.getByRole('alert')).toContainText('has changed');
    expect(readFileSync(report, 'utf8')).toBe('');
    await expect.poll(() => profit.innerText()).not.toBe(before);
    await menu.getByRole('button', { name: /^Report/ }).click();
    await expect(menu.getByRole('status')).toContainText('Saved');
    expect(readFileSync(report, 'utf8')).toContain(inMoney(await backtest.netProfit("File's dates")));
  });
});
