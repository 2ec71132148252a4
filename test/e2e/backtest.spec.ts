import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type App, expect, test } from './app';
import { plantedCsv } from './bars';
import { BacktestScreen } from './pages/backtest';

const holdout = (app: App, ...args: string[]) =>
  execFileSync(process.env.HOLDOUT_ELECTRON, ['dist/engine/cli.js', ...args, '--workspace', app.workspace], {
    cwd: join(import.meta.dirname, '..', '..'),
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
    stdio: 'pipe',
  });

test('any trade can be found and explained, on other terms, beside other models, and exported', async ({ app }) => {
  const { page } = app;
  holdout(app, 'import', app.write('waves.csv', plantedCsv(9000)), '--name', 'waves', '--simulated');
  for (const [name, epochs] of Object.entries({ rival: 2, main: 20 })) {
    holdout(app, 'train', 'waves', '--name', name, '--preset', 'rrl', '--set', `epochs=${epochs}`, '--set', 'starts=1');
  }
  await page.reload();
  const backtest = await app.open(BacktestScreen);
  const profit = await backtest.netProfit('Test');

  await test.step('the verdict opens on its tests', async () => {
    const verdict = await backtest.flyout('Unproven');
    await expect(verdict.getByRole('table', { name: 'Tests' })).toContainText('Deflated Sharpe');
    await page.keyboard.press('Escape');
  });

  await test.step('the sides add up, and every breakdown draws', async () => {
    await backtest.tab('By side');
    expect((await backtest.netProfit('Long')) + (await backtest.netProfit('Short'))).toBeCloseTo(profit, 1);
    await backtest.tab('Months');
    await expect(page.getByRole('table', { name: 'Monthly returns' })).toContainText(/2023.*\d%/);
    await backtest.tab('Distribution');
    await expect(page.getByRole('figure', { name: 'by hour' }).getByRole('listitem')).toHaveCount(24);
    await page.getByRole('figure', { name: 'by hour' }).getByRole('img').hover();
    await expect(page.getByRole('tooltip')).toContainText(/^1[12]:00, /);
  });

  await test.step('a trade in the list flies the chart to it and says why; the arrow keys step on', async () => {
    await backtest.tab('Trades');
    await backtest.choose('Side', 'Short');
    await backtest.trades.getByRole('button', { name: 'Profit' }).click();
    const cells = (row: number) => backtest.trades.getByRole('row').nth(row).getByRole('gridcell');
    const profitIn = async (row: number) =>
      Number((await cells(row).nth(11).innerText()).replace('−', '-').replace(',', ''));
    await expect
      .poll(async () => (await profitIn(1)) < (await profitIn(2)) && (await profitIn(2)) < (await profitIn(5)))
      .toBe(true);

    await cells(1).first().click();
    await expect(backtest.why).toContainText(`Trade ${await cells(1).first().innerText()}: short`);
    await expect(backtest.why).toContainText(/to (\S+% )?short/);
    await expect(backtest.why.getByRole('table', { name: 'Inputs' })).toContainText('position held');
    await page.keyboard.press('ArrowDown');
    await expect(backtest.why).toContainText(`Trade ${await cells(2).first().innerText()}: short`);
    const decided = Date.parse(`${await cells(2).nth(2).innerText()}Z`) - 3_600_000;
    await expect(backtest.candle).toContainText(`1h ${new Date(decided).toISOString().slice(0, 16).replace('T', ' ')}`);
  });

  await test.step('a date is found on the chosen clock, and a timeframe holds', async () => {
    const zone = (await backtest.flyout('Display')).getByRole('combobox', { name: 'Time zone' });
    await zone.focus();
    await zone.selectOption('America/New_York');
    await page.keyboard.press('Escape');
    await (await backtest.flyout('Go to')).getByRole('textbox').fill('2023-11-05 01:00');
    await page.keyboard.press('Enter');
    await expect(backtest.why).toContainText('2023-11-05 01:00 UTC−4');
    await backtest.why.getByRole('button', { name: 'Bar after' }).click();
    await expect(backtest.why).toContainText('2023-11-05 01:00 UTC−5');
    await backtest.choose('Timeframe', '1d');
    await expect(backtest.candle).toContainText('1d 2023-11-05 00:00 UTC−4');
    await backtest.why.getByRole('button', { name: 'Close' }).click();
    await backtest.chart.click({ position: { x: 300, y: 30 } });
    await expect(backtest.why).toContainText('23:00');
  });

  await test.step('other costs re-run the figures and the chart', async () => {
    await backtest.tab('Metrics');
    await backtest.why.getByRole('button', { name: 'Close' }).click();
    await backtest.range('Test');
    const terms = await backtest.flyout('Costs and sizing');
    await terms.getByLabel('Fee rate').fill('5');
    await expect(terms.getByRole('alert')).toContainText('Must be a number');
    await terms.getByLabel('Fee rate').fill('0.002');
    await expect.poll(() => backtest.netProfit('Test')).toBeLessThan(profit);
    await expect
      .poll(async () => (await backtest.lastEquity()) - 100_000)
      .toBeCloseTo(await backtest.netProfit('Test'), 1);
    await terms.getByLabel('Trials elsewhere').fill('40');
    // The old verdict's flyout closes when the new one comes.
    await expect(async () => {
      await page.keyboard.press('Escape');
      await expect(await backtest.flyout(/^(Unproven|No edge)/)).toContainText('after 42 trials', { timeout: 2000 });
    }).toPass({ timeout: 20_000 });
    await page.keyboard.press('Escape');
    await backtest.flyout(/Costs and sizing/);
    await terms.getByRole('button', { name: 'Reset' }).click();
    await expect.poll(() => backtest.netProfit('Test')).toBe(profit);
    await page.keyboard.press('Escape');
  });

  await test.step('another model is laid over it', async () => {
    await (await backtest.flyout('Compare')).getByRole('checkbox', { name: 'rival' }).check();
    await page.keyboard.press('Escape');
    expect(await backtest.netProfit('rival')).not.toBe(profit);
    await expect(backtest.candle).toContainText('rival');
  });

  const signals = app.write('signals.csv', '');
  await test.step('the chart, the report and the signals are exported', async () => {
    const menu = await backtest.flyout('Export');
    const files = { Chart: app.write('chart.png', ''), Report: app.write('report.html', ''), Signals: signals };
    for (const [name, file] of Object.entries(files)) {
      await app.willPick(file);
      await menu.getByRole('button', { name: new RegExp(`^${name}`) }).click();
      await expect(menu.getByRole('status')).toContainText(`Saved ${name.toLowerCase()}`);
    }
    await page.keyboard.press('Escape');
    // The chart library keeps to an even width.
    const { width } = await backtest.chart.boundingBox();
    expect(readFileSync(files.Chart).readUInt32BE(16)).toBe(2 * Math.floor(width / 2));
    expect(readFileSync(files.Report, 'utf8')).toMatch(/main on waves[^]*rival/);
  });

  await test.step("a user's own positions get the same screen", async () => {
    await app.willPick(app.write('mine.csv', 'time,position\n2023-01-02T00:00:00Z,0'));
    await (await backtest.flyout('Open positions')).getByRole('button', { name: 'Choose the file' }).click();
    await expect(backtest.result).toContainText('No trade was made');

    await app.willPick(signals);
    await (await backtest.flyout('Open positions')).getByRole('button', { name: 'Choose the file' }).click();
    await expect(backtest.result).toContainText('These positions follow the signals of a model');
    expect(await backtest.netProfit('Later')).toBe(profit);
    await expect(backtest.candle).toContainText('Position wanted', { ignoreCase: true });
  });
});
