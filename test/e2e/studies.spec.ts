import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import AxeBuilder from '@axe-core/playwright';
import { expect, test } from './app';
import { plantedCsv } from './bars';
import { StudiesScreen } from './pages/studies';

const NAME = 'R&D study';

test('a study is planned, stopped, resumed after a restart, judged, exported and opened', async ({ app }) => {
  async function expectAccessible() {
    const { violations } = await new AxeBuilder({ page: app.page }).setLegacyMode().analyze();
    const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
    expect(serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([]);
  }
  const importing = ['import', app.write('waves.csv', plantedCsv(4800)), '--name', 'waves', '--simulated'];
  execFileSync(process.env.HOLDOUT_ELECTRON, ['dist/engine/cli.js', ...importing, '--workspace', app.workspace], {
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
    stdio: 'pipe',
  });
  await app.page.reload();
  let studies = await app.open(StudiesScreen);

  await test.step('the plan follows the form', async () => {
    await studies.form.getByRole('combobox', { name: 'Dataset' }).selectOption('waves');
    await expect(studies.planned('Runs')).toContainText('5 folds × 5 seeds × 1 setting');
    await expect(studies.planned('Time')).toContainText(/about \d+ (s|min)/);
    // 1.645 standard errors, over the 100 days of the later half.
    await expect(studies.planned('Smallest Sharpe')).toContainText('3.16');
    await expect(studies.plan).toContainText('the verdict cannot be Edge');
    await studies.form.getByRole('button', { name: 'Confirm' }).click();
    await expect(studies.plan).not.toContainText(/While costs are assumed|% \(assumed\)/);

    await studies.search('Discount', '0.5, 7');
    await expect(studies.form.getByRole('alert')).toContainText('gamma must be');
    await expect(studies.startButton).toBeDisabled();
    await studies.field('Values of Discount').fill('0.5, 0.99');
    await studies.search('Recurrent units', '8');
    await studies.form.getByText('Advanced').click();
    // Enough steps that a fast machine is still at work when Stop is pressed.
    const entries = { Name: NAME, Folds: '4', Seeds: '2', Steps: '1,000,000' };
    for (const [label, entry] of Object.entries(entries)) await studies.field(label).fill(entry);
    await expect(studies.planned('Runs')).toContainText('4 folds × 2 seeds × 2 settings');
    await expect(studies.plan.getByRole('img', { name: 'The 4 folds' })).toBeVisible();
    await expectAccessible();
  });

  await test.step('a fold shows before the rest are done, and outlasts a stop and a restart', async () => {
    await studies.startButton.click();
    await expect(studies.report).toContainText(/So far \d of 4 folds/, { timeout: 60_000 });
    await studies.press('Stop');
    await expect(studies.head).toContainText(/Unfinished: \d+ of 16 runs/);
    await app.restart();
    studies = await app.open(StudiesScreen);
    await studies.list.getByRole('row', { name: NAME }).filter({ hasText: 'Unfinished' }).click();
    await expect(studies.panel('By fold').getByRole('row', { name: /^1 / })).toContainText('gamma=');
    await expect(studies.panel('Verdict')).toHaveCount(0);
    await studies.press('Resume');
  });

  await expect(studies.panel('Verdict')).toContainText('after 1 trial', { timeout: 90_000 });
  const verdict = await studies.panel('Verdict').getByRole('heading').innerText();
  const profit = await studies.report
    .getByRole('row', { name: /^Net profit/ })
    .getByRole('cell')
    .first()
    .innerText();

  await test.step('the report explains itself', async () => {
    await expect(studies.list).toContainText(verdict);
    await expect(studies.panel('Settings by validation profit').getByRole('img')).toHaveAccessibleName(
      /^A heat map of 2/,
    );
    await expectAccessible();
    await studies.panel('Is it luck?').getByRole('button', { name: 'Deflated Sharpe' }).focus();
    await expect(app.page.getByRole('tooltip')).toContainText('the best that luck would give');
  });

  await test.step('the export and the Backtest screen agree with it', async () => {
    const file = join(app.folder, 'report.html');
    await app.willPick(file);
    await studies.press('Export HTML');
    await expect(studies.head).toContainText('Exported the report');
    for (const part of [`>${verdict}<`, `Ensemble: ${profit}`]) expect(readFileSync(file, 'utf8')).toContain(part);

    const backtest = await studies.openBacktest();
    await expect(backtest.chart).toBeVisible();
    await expect(backtest.result).toContainText(profit);

    await app.open(StudiesScreen);
    await studies.press('Open the model');
    await expect(studies.main.getByRole('heading', { name: NAME, level: 2 })).toBeVisible();
    await expect(studies.main.getByRole('heading', { name: 'Models', level: 1 })).toBeVisible();
    await expect(studies.main).toContainText("A study's last fold only");
  });

  await test.step('it is deleted only once that is confirmed', async () => {
    studies = await app.open(StudiesScreen);
    await studies.press(`Delete ${NAME}`);
    await app.page.getByRole('alertdialog').getByRole('button', { name: 'Delete' }).click();
    await expect(studies.main).toContainText('No studies yet');
    await expect(studies.planned('Runs')).toBeVisible();
  });
});
