import { Random } from '../../src/market/random';
import { expect, test } from './app';
import { barsCsv } from './bars';
import { DataScreen } from './pages/data';
import { StudiesScreen } from './pages/studies';

/** Each move undoes some of the few before it. */
function reversingCsv(count: number) {
  const random = new Random(1);
  let [price, recent] = [1000, 0];
  const prices = Array.from({ length: count + 1 }, () => {
    const move = 0.005 * random.normal() - 0.5 * recent;
    recent += (move - recent) / 6;
    return (price *= 1 + move);
  });
  return barsCsv(count, (bar) => prices[bar]);
}

test('a study that did not pass leads to the scan, its rule, longer bars and a test of power', async ({ app }) => {
  const main = app.page.getByRole('main');
  const data = await app.open(DataScreen);
  await data.import(app.write('turning.csv', reversingCsv(8000)), 'turning');
  await data.dataset('turning').waitFor();
  const settings = { 'costs.rate': 0.004, 'costs.slippage': 0.0001, folds: 1, seeds: 1 };
  await app.run('study', { dataset: 'turning', name: 'costly', preset: 'ridge', settings });
  async function take(step: string) {
    const studies = await app.open(StudiesScreen);
    await studies.list.getByRole('button', { name: /^costly/ }).click();
    await expect(studies.panel('Next steps')).toContainText(/The price reverses over .* you pay 41\./);
    await studies.panel('Next steps').getByRole('button', { name: step }).click();
    return studies;
  }

  await take('Open the scan');
  await expect(main.getByRole('region', { name: 'What the scan found' })).toContainText('you pay 41');
  await main.getByLabel('Formula', { exact: true }).fill('rsi(close, 6)');
  await main.getByRole('button', { name: 'Add to the scan' }).click();
  await expect(main.getByRole('img', { name: /^A heat map/ })).toContainText('rsi(close, 6)');
  await expect(main.getByRole('table', { name: 'Findings' })).toContainText('Under your costs');

  await take("Backtest the finding's rule");
  await expect(main).toContainText(/out of sample 2023-06-16/);

  const studies = await take('Study on 4h bars');
  await expect(studies.form.getByRole('combobox', { name: 'Dataset' })).toHaveValue('turning-4h');
  await expect(studies.field('Fee rate')).toHaveValue('0.004');

  await take('Check the power');
  await main.getByRole('textbox', { name: 'Sharpe ratios to plant' }).fill('2');
  await main.getByRole('textbox', { name: 'Repeats of each' }).fill('2');
  await main.getByRole('button', { name: 'Start' }).click();
  await expect(main.getByRole('region', { name: 'What the test found' })).toContainText('cannot be counted on', {
    timeout: 60_000,
  });
  await expect(main.getByRole('row', { name: /^No edge 0 of 2/ })).toBeVisible();

  await main.getByRole('button', { name: 'Datasets' }).click();
  await main.getByRole('button', { name: 'Scan', exact: true }).click();
  await expect(main.getByRole('region', { name: 'What the scan found' })).toContainText('you pay 6 (assumed)');
});
