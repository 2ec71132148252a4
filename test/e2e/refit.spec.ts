import { existsSync } from 'node:fs';
import { join } from 'node:path';
import AxeBuilder from '@axe-core/playwright';
import { expect, test } from './app';
import { plantedCsv } from './bars';
import { StudiesScreen } from './pages/studies';

test('a study is refitted, and its model shows the carried result, is exported, and is refitted again', async ({
  app,
}) => {
  const { page } = app;
  const [main, dialog] = [page.getByRole('main'), page.getByRole('dialog')];
  const file = app.write('waves.csv', plantedCsv(4800));
  await app.willPick(file);
  await app.run('pickFiles', { title: 'Bars', kinds: [], multiple: false });
  await app.run('importDataset', { files: [file], name: 'waves', simulated: true });
  const costs = { 'costs.rate': 0.0001, 'costs.slippage': 0 };
  await app.run('study', {
    dataset: 'waves',
    name: 'wave',
    preset: 'ridge',
    settings: { ...costs, folds: 2, seeds: 2 },
  });
  await app.run('train', { dataset: 'waves', name: 'plain', preset: 'ridge', settings: costs });
  const studies = await app.open(StudiesScreen);
  await studies.list.getByRole('button', { name: /^wave/ }).click();

  async function refit(entries: Record<string, string> = {}) {
    await main.getByRole('button', { name: 'Refit…' }).click();
    for (const [label, entry] of Object.entries(entries))
      await dialog.getByRole('textbox', { name: label }).fill(entry);
    await dialog.getByRole('button', { name: 'Refit', exact: true }).click();
  }

  await test.step('a refusal is shown on the study', async () => {
    await expect(studies.panel('Verdict')).toContainText('Refit it on all bars to date');
    await refit({ 'Last bar': '1990-01-01' });
    await expect(studies.head.getByRole('alert')).toContainText('That leaves 0 bars');
  });

  await test.step('a refit that is stopped saves nothing', async () => {
    // It waits behind this run, so that it is still there when Stop is pressed.
    const ahead = { dataset: 'waves', name: 'ahead', preset: 'a3c', settings: { steps: 1e10, folds: 2, seeds: 1 } };
    await page.evaluate((request) => window.holdout.call('study', request), ahead);
    await refit({ 'Last bar': '' });
    await expect(studies.head.getByRole('progressbar')).toBeVisible();
    await studies.press('Stop');
    await expect(studies.head).toContainText('no model was saved');
    const running = (await app.run('listJobs', {})).find(({ status }) => status !== 'ended');
    await app.run('stopJob', { id: running.id, reason: 'stop' });
  });

  const sheet = main.getByRole('region', { name: 'Model', exact: true });
  await test.step("the model shows its study's result, and none of its own", async () => {
    await refit();
    await expect(studies.head).toContainText('Refitted as wave-refit');
    await studies.press('Open the refitted model');
    await expect(sheet).toContainText('Refit of wave: Edge');
    await expect(sheet.getByRole('table', { name: 'Results' }).locator('thead th')).toHaveText([/study's test ranges/]);
    await expect(sheet.getByRole('table', { name: 'Expected range' })).toContainText('12 months');
    const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
    expect(violations.filter(({ impact }) => impact === 'serious' || impact === 'critical')).toEqual([]);
  });

  await test.step('the ensemble is exported, and refitted again', async () => {
    const onnx = join(app.folder, 'files', 'wave.onnx');
    await app.willPick(onnx);
    await sheet.getByRole('button', { name: 'Export' }).click();
    await page.getByRole('menuitem', { name: 'ONNX' }).click();
    await expect(dialog.getByRole('textbox')).toHaveValue(/verdict was "Edge"[^]*ensemble of 2/);
    expect(existsSync(onnx)).toBe(true);
    await dialog.getByRole('button', { name: 'Close' }).click();
    await refit({ Name: 'again' });
    await sheet.getByRole('button', { name: 'Open the refitted model' }).click();
    await expect(sheet.getByRole('heading', { name: 'again' })).toBeVisible();
  });

  await test.step('its backtest has no result', async () => {
    await sheet.getByRole('button', { name: 'Open backtest' }).click();
    await expect(main.getByRole('region', { name: 'Result' })).toContainText('is not its result');
    await expect(main.getByRole('group', { name: 'Net profit' })).toHaveCount(0);
  });
});
