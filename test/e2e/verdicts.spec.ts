import { readFileSync } from 'node:fs';
import { Random } from '../../src/market/random';
import { type App, expect, test } from './app';
import { BacktestScreen } from './pages/backtest';
import { ModelsScreen } from './pages/models';
import { StudiesScreen } from './pages/studies';

const COSTS = { 'costs.rate': 0.00001, 'costs.slippage': 0 };

/** A random walk, with a column that holds the change over the next day. */
async function importLeakyBars(app: App) {
  const random = new Random(1);
  let price = 100;
  const prices = Array.from({ length: 6030 }, () => (price *= 1 + 0.003 * random.normal()));
  const rows = prices.slice(0, 6000).map((open, bar) => {
    const close = prices[bar + 1];
    const time = new Date(Date.UTC(2023, 0, 2, bar)).toISOString();
    return [
      time,
      open,
      1.001 * Math.max(open, close),
      0.999 * Math.min(open, close),
      close,
      prices[bar + 25] / close - 1,
    ];
  });
  await app.willPick(app.write('leaky.csv', ['time,open,high,low,close,gap', ...rows].join('\n')));
  await app.run('importDataset', { name: 'leaky', files: await app.run('pickFiles', { title: '', kinds: [] }) });
}

test('a suspect profit is never shown as earned', async ({ app }) => {
  await importLeakyBars(app);
  const settings = { ...COSTS, epochs: 60, starts: 2, features: 'columns' };
  await app.run('train', { dataset: 'leaky', name: 'peeker', preset: 'rrl', settings });
  await app.page.reload();

  const models = await app.open(ModelsScreen);
  await test.step('in the list of models', async () => {
    await expect(models.model('peeker')).toContainText('Suspect');
    await expect(models.model('peeker').locator('s').first()).toContainText(/\d%/);
    await expect(models.model('peeker').locator('.gain')).toHaveCount(0);
    await models.select('peeker');
    await expect(models.detail).toContainText('"gap" knows the price');
  });

  const backtest = await models.openBacktest('peeker');
  await test.step('on the Backtest screen', async () => {
    await expect(backtest.result).toContainText(/Suspect\..*"gap" knows the price.*Leave "gap" out/);
    await expect(backtest.result.getByRole('group', { name: 'Net profit' }).locator('s')).toContainText(/\d/);
    await expect(backtest.candle).toContainText('Equity (suspect)');
    await expect(await backtest.flyout(/^Suspect/)).toContainText('No look-ahead');
    await app.page.keyboard.press('Escape');
    await backtest.tab('Trades');
    await backtest.trades.getByRole('gridcell').first().waitFor();
    await expect(backtest.main.getByRole('status').filter({ hasText: /\d trades,/ })).toContainText('(suspect)');
    await expect(backtest.main.locator('.gain')).toHaveCount(0);
    await backtest.tab('Months');
    await expect(app.page.getByRole('table', { name: 'Monthly returns' })).toContainText('(suspect)');
  });

  await test.step('in its exports', async () => {
    const menu = await backtest.flyout('Export');
    for (const [name, mark] of Object.entries({ Report: /\d\.\d\d \(suspect\)/, Trades: /,Test \(suspect\),/ })) {
      const file = app.write(name.toLowerCase(), '');
      await app.willPick(file);
      await menu.getByRole('button', { name: new RegExp(`^${name}`) }).click();
      await expect(menu.getByRole('status')).toContainText(`Saved ${name.toLowerCase()}`);
      expect(readFileSync(file, 'utf8')).toMatch(mark);
    }
    await app.page.keyboard.press('Escape');
  });

  await test.step("in a study, which takes the form's criteria", async () => {
    const studies = await app.open(StudiesScreen);
    await studies.form.getByRole('combobox', { name: 'Dataset' }).selectOption('leaky');
    await studies.form.getByRole('combobox', { name: 'Preset' }).selectOption('rrl');
    await studies.form.getByRole('button', { name: 'Confirm' }).click();
    await studies.form.getByRole('button', { name: /^Remove/ }).click();
    await studies.form.getByRole('group', { name: 'Imported columns' }).getByRole('checkbox').check();
    await studies.form.getByText('Advanced').click();
    const entries = { Folds: '2', Seeds: '1', 'Minimum Sharpe': '0.8', 'Trials elsewhere': '40' };
    for (const [label, entry] of Object.entries(entries)) await studies.field(label).fill(entry);
    await studies.startButton.click();
    await expect(studies.panel('Verdict').getByRole('heading')).toHaveText('Suspect', { timeout: 90_000 });
    await expect(studies.panel('Verdict')).toContainText('after 42 trials');
    expect(await app.run('showStudy', { name: 'leaky-study' })).toMatchObject({ minSharpe: 0.8 });
    await expect(studies.list.locator('s')).toHaveText([/^\d[\d.]*%$/, /^\d[\d.]*$/]);
  });
});

test('an agent that made no trade is headed so, with no failed tests and with what to do next', async ({ app }) => {
  await app.trainQuickly('idle', { ...COSTS, confidence: 0.99 }, 'q-learning');
  await app.page.reload();
  const backtest = await app.open(BacktestScreen);
  await expect(backtest.result).toContainText('No trade was made');
  const verdict = await backtest.flyout('Did not trade');
  await expect(verdict).toContainText(/nothing to judge.*Try longer bars/);
  await expect(verdict.getByRole('table')).toHaveCount(0);
});
