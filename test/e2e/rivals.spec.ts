import { cpSync } from 'node:fs';
import { expect, test } from './app';
import { plantedCsv } from './bars';
import { BacktestScreen } from './pages/backtest';
import { StudiesScreen } from './pages/studies';

const RULE = 'close > sma(close, 50)';

test('a rule entered in the form is a rival, and counts only once it is taken up', async ({ app }) => {
  await app.willPick(app.write('waves.csv', plantedCsv(4800)));
  const files = await app.run('pickFiles', { title: '', kinds: [] });
  await app.run('importDataset', { name: 'waves', files, simulated: true });
  await app.page.reload();

  const studies = await app.open(StudiesScreen);
  await studies.form.getByRole('combobox', { name: 'Dataset' }).selectOption('waves');
  await studies.form.getByRole('combobox', { name: 'Preset' }).selectOption('ridge');
  await studies.field('Folds').fill('2');
  await studies.field('Seeds').fill('1');
  await studies.field('Gap').fill('60');
  const entry = studies.form.getByRole('combobox', { name: 'New rival' });
  await entry.fill(RULE);
  await entry.press('Enter');
  await studies.startButton.click();

  const rivals = studies.panel('Rivals');
  await expect(rivals).toContainText(RULE, { timeout: 60_000 });
  await expect(rivals.getByRole('row', { name: /^Ridge/ })).toContainText('The same');
  await expect(rivals).toContainText(/The agent .*buy and hold/);
  const trials = async () => (await app.run('showStudy', { name: 'waves-study' })).trials;
  expect(await trials()).toBe(1);

  await rivals.getByRole('button', { name: 'Take up your rule' }).click();
  await app.page.getByRole('alertdialog').getByRole('button', { name: 'Take it up' }).click();
  await expect(new BacktestScreen(app).main).toContainText(RULE);
  // The study, which ridge is the same as, and the three rules.
  await expect.poll(trials).toBe(4);

  await app.open(StudiesScreen);
  await studies.list.getByRole('button', { name: /^waves-study/ }).click();
  await expect(studies.panel('Inputs that mattered')).toBeVisible();
  await rivals.getByRole('button', { name: 'Take up ridge' }).click();
  await app.page.getByRole('alertdialog').getByRole('button', { name: 'Take it up' }).click();
  await expect(studies.field('Gap')).toHaveValue('60');
});

test('a study of the first release is given its rivals, and ridge is taken up with no search', async ({ app }) => {
  await app.close();
  cpSync('test/fixtures/format-1/workspace', app.workspace, { recursive: true });
  await app.launch();
  const studies = await app.open(StudiesScreen);
  await studies.form.getByRole('combobox', { name: 'Preset' }).selectOption('q-learning');
  await studies.search('Discount', '0.5, 0.9');
  await studies.list.getByRole('button', { name: /^study\b/ }).click();
  await studies.report.getByRole('button', { name: 'Add rivals' }).click();
  const rivals = studies.panel('Rivals');
  await expect(rivals).toContainText('The agent could not be compared with any rival.', { timeout: 60_000 });

  const profitOf = (name: RegExp) =>
    rivals
      .getByRole('row', { name })
      .getByText(/^[+−]\d/)
      .last();
  const profit = await profitOf(/^Ridge/).innerText();
  await rivals.getByRole('button', { name: 'Take up ridge' }).click();
  await app.page.getByRole('alertdialog').getByRole('button', { name: 'Take it up' }).click();
  await expect(studies.form.getByRole('combobox', { name: 'Preset' })).toHaveValue('ridge');
  await expect(studies.field('Values of Discount')).toBeHidden();
  await studies.startButton.click();
  await expect(studies.head).toContainText('bars-study');
  await expect(profitOf(/^The agent/)).toHaveText(profit, { timeout: 60_000 });
});
