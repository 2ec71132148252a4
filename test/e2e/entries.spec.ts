import { expect, test } from './app';
import { barsCsv } from './bars';
import { BacktestScreen } from './pages/backtest';
import { DataScreen } from './pages/data';
import { StudiesScreen } from './pages/studies';
import { TrainScreen } from './pages/train';

const [HEADER, ...ROWS] = barsCsv(900).replaceAll('.000Z', '').split('\n');
const csv = (start: number, end: number) => [HEADER, ...ROWS.slice(start, end)].join('\n');

test('what is typed is read as it was meant, and is never dropped', async ({ app }) => {
  const { page } = app;
  const data = await app.open(DataScreen);
  const { main } = data;
  const button = (name: string) => main.getByRole('button', { name, exact: true });
  const stored = () => app.run('showDataset', { dataset: 'own' });

  await test.step('the preview follows the zone as it is typed, and half a zone is not imported', async () => {
    await app.drop(app.write('own.csv', csv(0, 800)));
    const firstRow = main.getByRole('table', { name: 'As it will be read' }).getByRole('row').nth(1);
    await main.getByLabel('Time zone').pressSequentially('UTC+3');
    await expect(firstRow).toContainText('2023-01-01 21:00');
    await main.getByLabel('Time zone').fill('EST');
    await button('Import').click();
    await expect(data.error).toContainText('Write America/New_York or UTC-5');
    await main.getByLabel('Time zone').fill('UTC+2');
    await button('Import').click();
    await expect(main).toContainText('were read as +02:00');
  });

  await test.step('a wrong zone is corrected, and an append shows its join', async () => {
    await button('Correct the zone…').click();
    await page.getByLabel('Zone of the files').fill('UTC+9');
    await page.keyboard.press('Enter');
    await expect(main).toContainText('which moved the bars by −7 h');
    expect((await stored()).first.time).toBe('2023-01-01T15:00:00Z');

    await app.willPick(app.write('more.csv', csv(700, 900)));
    await button('Append files…').click();
    const join = main.getByRole('region', { name: 'The join' });
    await expect(join).toContainText('100 bars after');
    await expect(join.getByRole('row').nth(3)).toContainText(/2023-02-03 22:00.*Stored/);
    await expect(join.getByRole('row').nth(4)).toContainText(/2023-02-03 23:00.*New/);
    await button('Cancel').click();
  });

  await test.step('a roll that the prices do not show is questioned', async () => {
    await main.getByLabel('Kind').selectOption('roll');
    await main.getByLabel('First day at the new price').fill('2023/1/10');
    await main.getByLabel('Ratio').fill('+8%');
    await button('Add').click();
    await expect(data.error).toContainText('does not show that roll');
    await button('Add it all the same').click();
    await main.getByRole('button', { name: /^Drop the roll of \+8\.00%/ }).click();
  });

  await test.step('an unsaved instrument holds back a run until it is saved', async () => {
    await main.getByLabel('Trading hours').fill('9:30-4:00');
    await expect(data.error).toContainText('Write 16:00 or 04:00');
    await main.getByLabel('Trading hours').fill('9:00-12:00, 13:00-16:00');
    await main.getByLabel('Slippage').fill('2bp');
    const train = await app.open(TrainScreen);
    await train.choose('Dataset', 'own');
    await expect(train.problem).toContainText('Save or discard the changes');
    await expect(train.trainButton).toBeDisabled();
    await main.getByRole('complementary', { name: 'Unsaved instrument' }).getByRole('button', { name: 'Save' }).click();
    await expect(train.field('Slippage')).toHaveValue('0.0002');
    expect((await stored()).instrument.hours.breaks).toEqual([{ from: '12:00', to: '13:00' }]);
  });

  await test.step('in a backtest, a refused entry keeps the value from before it', async () => {
    const backtest = await app.open(BacktestScreen);
    await app.willPick(app.write('long.csv', 'time,position\n2023-01-03,1'));
    const form = await backtest.flyout('Open positions');
    await form.getByLabel('Bars to trade').selectOption('own');
    await form.getByRole('button', { name: 'Choose the file' }).click();
    const account = main.getByRole('button', { name: /^Costs and sizing/ });
    const costs = await backtest.flyout(/^Costs and sizing/);
    const fee = costs.getByLabel('Fee rate');
    await fee.fill('0');
    await expect(account).toContainText('fee 0%');
    await fee.pressSequentially('.2');
    await expect(costs.getByRole('alert')).toContainText('It is still 0.0005');
    await expect(account).toContainText('fee 0.05% (assumed)');
    await fee.pressSequentially('%');
    await costs.getByLabel('Capital').fill('250,000');
    await expect(account).toContainText(/fee 0\.2%.*capital 250,000/);
    await costs.getByRole('button', { name: 'Reset' }).click();
    await costs.getByRole('button', { name: 'Confirm costs' }).click();
    await expect(account).toContainText('fee 0.05%, ');
    await page.keyboard.press('Escape');
  });

  await test.step('confirmed costs give way to those that are stated later', async () => {
    const train = await app.open(TrainScreen);
    await train.form.getByRole('button', { name: 'Confirm' }).click();
    await expect(train.form.getByRole('button', { name: 'Confirm' })).toHaveCount(0);
    await app.open(DataScreen);
    await data.dataset('own').click();
    await main.getByLabel('Fee rate').fill('0,004');
    await button('Save').click();
    await expect(button('Discard')).toHaveCount(0);
    await app.open(BacktestScreen);
    await expect(main.getByRole('button', { name: /^Costs and sizing/ })).toContainText('fee 0.4%');
    await app.open(TrainScreen);
    await expect(train.field('Fee rate')).toHaveValue('0.004');
  });

  await test.step('on another dataset folds and seeds stay, and costs are offered and kept', async () => {
    await app.run('resampleDataset', { dataset: 'own', interval: '2h' });
    const studies = await app.open(StudiesScreen);
    for (const [label, text] of Object.entries({ Folds: '3', Seeds: '2', 'Fee rate': '7bp' }))
      await studies.field(label).fill(text);
    const choose = (name: string) => studies.form.getByRole('combobox', { name: 'Dataset' }).selectOption(name);
    await choose('own-2h');
    await expect(studies.form).toContainText('Entered for own, and not used here: Fee rate 7bp');
    await expect(studies.field('Fee rate')).not.toHaveValue('7bp');
    await expect(studies.field('Folds')).toHaveValue('3');
    await expect(studies.field('Seeds')).toHaveValue('2');
    await choose('own');
    await expect(studies.field('Fee rate')).toHaveValue('7bp');
  });
});
