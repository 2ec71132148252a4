import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from './app';
import { DataScreen } from './pages/data';

/** Daily bars from 2 January 2024, written day first. The price falls to a quarter on the sixth of them. */
function shares(from: number, to: number) {
  const rows = Array.from({ length: to - from }, (_, index) => {
    const [day, scale] = [from + index, from + index < 5 ? 4 : 1];
    const prices = [100 + day, 102 + day, 99 + day, 101 + day].map((price) => price * scale);
    return [`${String(2 + day).padStart(2, '0')}/01/2024`, ...prices, 500 + day, day].join();
  });
  return ['Date,Open,High,Low,Close,Shares dealt,<img src=x>', ...rows].join('\n');
}

test('a dropped file is previewed, corrected, imported, adjusted, extended, exported and deleted', async ({ app }) => {
  const data = await app.open(DataScreen);
  const { main } = data;
  const button = (name: string) => main.getByRole('button', { name, exact: true });
  const detail = main.getByRole('region', { name: 'Dataset' });

  await test.step('the preview asks what it cannot tell, and follows each correction', async () => {
    await app.drop(app.write('acme (1).csv', shares(0, 10)));
    await expect(data.error).toContainText('Set “Date order” to dmy for 2024-01-02, or mdy for 2024-02-01');
    await main.getByLabel('Date order').selectOption('dmy');
    const firstRow = main.getByRole('table', { name: 'As it will be read' }).getByRole('row').nth(1).getByRole('cell');
    await expect(firstRow).toHaveText(['2024-01-02', '400', '408', '396', '404', '—']);
    await main.getByLabel('Role of Shares dealt').selectOption('volume');
    await main.getByLabel('Time zone').fill('Asia/Tokyo');
    await main.getByLabel('Time zone').blur();
    // No time zone moves a trading date. The export below shows that the zone was read.
    await expect(firstRow).toHaveText(['2024-01-02', '400', '408', '396', '404', '500']);
    await expect(main.getByRole('figure', { name: 'Chart of the first rows' }).getByRole('img')).toBeVisible();
    await expect(main.getByRole('table', { name: 'As written' })).toContainText('<img src=x>');
    await button('Import').click();
  });

  await test.step('the split is proposed and confirmed, and the instrument edited', async () => {
    await expect(data.dataset('acme 1')).toContainText('1 jump to confirm');
    await detail.getByRole('button', { name: 'Confirm the split of 4:1' }).click();
    await expect(detail).toContainText('Candles are adjusted');
    await expect(data.dataset('acme 1')).not.toContainText('to confirm');

    await detail.getByLabel('Preset').selectOption('us-shares');
    await expect(detail.getByText('(assumed)')).toHaveCount(4);
    await detail.getByLabel('Fee rate').fill('7');
    await button('Save').click();
    await expect(data.error).toContainText('Must be a number from -0.01 to 0.1');
    await detail.getByLabel('Fee rate').fill('0.002');
    await button('Save').click();
    await expect(button('Save')).toBeDisabled();
    await expect
      .poll(
        () =>
          JSON.parse(readFileSync(join(app.workspace, 'datasets', 'acme 1.json'), 'utf8')).versions[0].instrument.costs,
      )
      .toMatchObject({ rate: 0.002, perUnit: 0.005 });
    await expect(detail.getByText('(assumed)')).toHaveCount(2);
    await detail.getByLabel('Confirm the assumed costs').check();
    await detail.getByLabel('Simulated prices').check();
    await button('Save').click();
    await expect(data.dataset('acme 1')).toContainText('Simulated');
    await expect(detail.getByText('(assumed')).toHaveCount(0);
  });

  await test.step('newer bars are read as the first were', async () => {
    await app.willPick(app.write('more.csv', shares(9, 11)));
    await button('Append files…').click();
    await button('Append').click();
    await expect(detail.getByRole('list', { name: 'Quality report' })).toContainText('Appended 1 bar');
  });

  await test.step('another instrument is refused unless the user vouches for it, and is undone', async () => {
    await app.willPick(app.write('other.csv', `${shares(0, 0)}\n20/01/2024,3000,3010,2990,3005,500,1`));
    await button('Append files…').click();
    await button('Append').click();
    await expect(data.error).toContainText('append it with “Same instrument”');
    await button('Change and try again').click();
    await main.getByLabel('Same instrument').check();
    await button('Append').click();
    await expect(data.dataset('acme 1').getByRole('cell', { name: '12', exact: true })).toBeVisible();
    await button('Undo…').click();
    await expect(app.page.getByRole('alertdialog')).toContainText('It goes back to 11 bars');
    await app.page.getByRole('alertdialog').getByRole('button', { name: 'Undo' }).click();
    await expect(data.dataset('acme 1').getByRole('cell', { name: '11', exact: true })).toBeVisible();
  });

  await test.step('it is renamed, exported as written, and deleted', async () => {
    await button('Rename').click();
    await detail.getByLabel('New name').fill('acme');
    await button('Save name').click();
    await expect(detail.getByRole('heading', { name: 'acme', exact: true })).toBeVisible();

    const file = app.write('out.csv', '');
    await app.willPick(file);
    await button('Export…').click();
    await expect(detail).toContainText('Exported to');
    const lines = readFileSync(file, 'utf8').trim().split('\n');
    expect([lines.length, lines[1]]).toEqual([12, '2024-01-01T15:00:00Z,400.0,408.0,396.0,404.0,500.0,0.0']);

    await button('Delete…').click();
    await expect(app.page.getByRole('alertdialog')).toContainText('No model was trained on it');
    await app.page.getByRole('alertdialog').getByRole('button', { name: 'Delete' }).click();
    await expect(data.dataset('acme')).toHaveCount(0);
  });
});

test('a picked folder becomes one dataset', async ({ app }) => {
  const data = await app.open(DataScreen);
  app.write('first.csv', shares(5, 15));
  await app.willPick(dirname(app.write('second.csv', shares(15, 28))));
  await data.main.getByRole('button', { name: 'Import folder…' }).click();
  await expect(data.main.getByRole('table', { name: 'As it will be read' })).toContainText('2024-01-07');
  await data.main.getByRole('button', { name: 'Import', exact: true }).click();
  await expect(data.dataset('files').getByRole('cell', { name: '23', exact: true })).toBeVisible();
});

test('a damaged dataset can be deleted, as its message advises', async ({ app }) => {
  await app.run('addSamples', {});
  writeFileSync(join(app.workspace, 'datasets', 'sp500-daily.json'), '{"format": 2, "vers');
  await app.page.reload();
  const data = await app.open(DataScreen);
  const unreadable = data.main.getByRole('region', { name: 'Unreadable files' });
  await expect(unreadable).toContainText('Delete it and import it again');
  await unreadable.getByRole('button', { name: 'Remove sp500-daily' }).click();
  await app.page.getByRole('alertdialog').getByRole('button', { name: 'Delete' }).click();
  await expect(unreadable).toHaveCount(0);
});
