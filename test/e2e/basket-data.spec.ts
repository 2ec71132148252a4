import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { simulateBasket } from '../../src/market/simulated-basket';
import { expect, test } from './app';
import { DataScreen } from './pages/data';

/** BD1's price halves on its hundredth bar. */
const rows = simulateBasket(1, { members: 3, years: 1 }).flatMap(({ name, bars: { time, close } }) =>
  Array.from(time, (at, row) =>
    [new Date(at / 1000).toISOString().slice(0, 10), name, close[row] / (name === 'BD1' && row >= 100 ? 2 : 1)].join(),
  ),
);

test('a long file is previewed and imported as a basket, whose members are sorted, read and edited', async ({
  app,
}) => {
  const data = await app.open(DataScreen);
  const { main } = data;
  const button = (name: string) => main.getByRole('button', { name, exact: true });
  const members = main.getByRole('table', { name: 'Members' });
  const row = (symbol: string) => members.getByRole('row', { name: symbol });

  await app.drop(app.write('markets.csv', ['date,tic,close', ...rows].join('\n')));
  await expect(data.error).toContainText('take them all with “Basket” ticked');
  await main.getByLabel('Basket').check();
  await app.willPick(app.write('costs.csv', 'symbol,class,rate\nEQ1,Equity,0.0003\nBD1,Bond,0.0001'));
  await button('Choose…').click();
  await expect(row('EQ1')).toContainText('0.0003');
  await expect(row('FX1')).toContainText('Not in the table');
  await button('EQ1').click();
  await expect(main.getByRole('table', { name: 'As written' })).toContainText('EQ1');
  await button('Import').click();

  await expect(data.dataset('markets')).toContainText(/Basket of 3\s+1 jump to confirm/);
  await expect(main.getByRole('region', { name: 'All members' })).toContainText('has no row for 1 member: FX1');
  await button('Confirm all').click();
  await expect(data.dataset('markets')).not.toContainText('to confirm');
  await button('Fee rate').click();
  await button('Fee rate').click();
  await expect(members.getByRole('rowheader')).toHaveText([/EQ1/, /BD1/, /FX1/]);

  await button('FX1').click();
  const member = main.getByRole('region', { name: 'Member', exact: true });
  await expect(member.getByRole('list', { name: 'Quality report' })).toContainText('symbol from tic');
  await member.getByLabel('Class').fill('Currency');
  await member.getByLabel('Fee rate').fill('0.0007');
  await button('Save').click();
  await expect(row('FX1')).toContainText(/Currency.*0\.0007/);
  await button('Undo…').click();
  await app.page.getByRole('button', { name: 'Undo', exact: true }).click();
  await expect(member.getByLabel('Class')).toHaveValue('');
  await button('Remove from basket').click();
  await expect(data.dataset('markets')).toContainText('Basket of 2');

  await button('New basket…').click();
  const dialog = app.page.getByRole('dialog');
  await dialog.getByLabel('markets').check();
  await dialog.getByLabel('sp500-daily').check();
  await dialog.getByRole('button', { name: 'Make the basket' }).click();
  await expect(members.getByRole('rowheader')).toHaveText([/BD1/, /EQ1/, /sp500-daily/]);

  const [bars, table] = ['bars.csv', 'table.csv'].map((name) => join(app.folder, name));
  await app.electron.evaluate(
    ({ dialog }, paths) => {
      dialog.showSaveDialog = async () => ({ canceled: false, filePath: paths.shift() });
    },
    [bars, table],
  );
  await button('Export…').click();
  await expect(main).toContainText('Exported to');
  expect(readFileSync(bars, 'utf8')).toMatch(/^time,symbol,open/);
  expect(readFileSync(table, 'utf8')).toMatch(/^symbol,class,.*\nBD1,Bond,/);
});
