import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from './app';
import { ModelsScreen } from './pages/models';
import { TrainScreen } from './pages/train';

test('models are annotated, found, compared, trained further, exported and trashed', async ({ app }) => {
  const { page } = app;
  await app.trainQuickly('first');
  await app.trainQuickly('loose', { schedule: 'async', seed: 7 });
  const models = await app.open(ModelsScreen);
  await expect(models.model('loose')).toContainText('Not repeatable');

  await test.step('tags and notes are kept as text, and searched', async () => {
    await models.select('first');
    await models.detail.getByRole('textbox', { name: 'New tag' }).fill('<b>keep</b>');
    await page.keyboard.press('Enter');
    await models.detail.getByRole('textbox', { name: 'Notes' }).fill('from Tuesday');
    await models.select('loose');
    await expect(models.model('first')).toContainText('<b>keep</b>');
    await page.getByRole('searchbox').fill('tuesday keep');
    await expect(models.names).toHaveText(['first']);
    await page.getByRole('searchbox').clear();
  });

  await test.step('a child finds its parent under a new name', async () => {
    await models.select('first');
    await models.choose('Actions', 'Train further');
    const train = new TrainScreen(app);
    await train.openAdvanced();
    await expect(train.field('Steps')).toHaveValue('20,000');
    await train.trainButton.click();
    await train.backtest();

    await app.open(ModelsScreen);
    await models.select('first');
    await models.choose('Actions', 'Rename');
    await page.getByRole('textbox', { name: 'Name' }).fill('loose');
    await page.keyboard.press('Enter');
    await expect(page.getByRole('dialog')).toContainText('is called "loose" already');
    await page.getByRole('textbox', { name: 'Name' }).fill('parent');
    await page.keyboard.press('Enter');
    await expect(models.detail.getByRole('heading', { level: 2 })).toHaveText('parent');
    await models.select('first-further');
    await models.detail.getByRole('region', { name: 'Ancestry' }).getByRole('button', { name: 'parent' }).click();
    await expect(models.detail.getByRole('textbox', { name: 'Notes' })).toHaveValue('from Tuesday');
  });

  await test.step('the list sorts, and steps by the arrow keys', async () => {
    await models.choose('Actions', 'Duplicate');
    await models.main.getByRole('columnheader', { name: 'Model' }).getByRole('button').click();
    await expect(models.names).toHaveText(['first-further', 'loose', 'parent', 'parent-copy']);
    await models.select('first-further');
    for (let i = 0; i < 2; i++) await page.keyboard.press('ArrowDown');
    await expect(models.detail.getByRole('heading', { level: 2 })).toHaveText('parent');
  });

  await test.step('it says what it wants at the last bar, has no look-ahead, and exports as ONNX', async () => {
    await models.detail.getByRole('button', { name: 'Ask the model' }).click();
    await expect(models.detail.getByRole('status')).toContainText(
      /(Long|Short|Flat)(, [\d.]+% of a full position)? at the close of the bar of 2020-/,
    );
    await models.detail.getByRole('button', { name: 'Check look-ahead' }).click();
    await expect(models.detail.getByRole('region', { name: 'Look-ahead' })).toContainText('Moved: 0 earlier');
    const file = join(app.folder, 'parent.onnx');
    await models.export('parent', file, 'ONNX');
    await expect(page.getByRole('textbox', { name: 'Description of the inputs' })).toHaveValue(/features/);
    await page.keyboard.press('Escape');
    expect(statSync(file).size).toBeGreaterThan(10_000);
  });

  await test.step("ticked models are compared, and given the paper's table", async () => {
    await models.tick('parent', 'loose');
    const differing = models.comparison.getByRole('region', { name: 'Settings that differ' });
    await expect(differing.getByRole('rowheader')).toHaveText(['Seed', 'Schedule']);
    await models.choose('Actions', "The paper's table");
    await expect(
      page.getByRole('table', { name: "The paper's table" }).getByRole('row', { name: /^loose/ }),
    ).toHaveCount(3);
    await page.keyboard.press('Escape');
    await models.comparison.getByRole('button', { name: 'Overlay on the chart' }).click();
    await expect(models.main.getByRole('button', { name: 'Compare' })).toContainText('(1)');
    await app.open(ModelsScreen);
    await models.choose('Actions', 'Untick all');
  });

  await test.step("a model goes to the trash, and where there is none to the workspace's, from which it is restored", async () => {
    const file = (name: string) => join(app.workspace, 'models', `${name}.holdout`);
    await app.electron.evaluate(({ shell }) => void (shell.showItemInFolder = (path) => (globalThis.shown = path)));
    await models.choose('Actions', 'Show in the folder');
    await expect.poll(() => app.electron.evaluate(() => globalThis.shown)).toBe(file('parent'));

    await models.delete('parent-copy', 'Move to the trash');
    await expect(models.model('parent-copy')).toBeHidden();
    expect(existsSync(join(app.folder, 'data', 'Trash', 'files', 'parent-copy.holdout'))).toBe(
      process.platform === 'linux',
    );

    await app.electron.evaluate(({ shell }) => void (shell.trashItem = () => Promise.reject(new Error('no trash'))));
    await models.delete('loose', 'Move to the trash');
    await expect(models.names).toHaveText(['first-further', 'parent']);
    await expect(models.main).toContainText("Moved loose to the workspace's trash");
    await models.main.getByRole('button', { name: 'Restore' }).click();
    await page.getByRole('menuitem', { name: 'loose' }).click();
    await expect(models.names).toHaveText(['first-further', 'loose', 'parent']);
  });

  await test.step('after its dataset is edited it opens as it was made, and as it is today if asked', async () => {
    await app.run('editDataset', { dataset: 'sp500-daily', cost: ['perUnit=0.25'] });
    await page.evaluate(() => window.dispatchEvent(new Event('focus')));
    await models.select('parent');
    await expect(models.detail).toContainText('costs.perUnit from');
    await models.detail.getByRole('button', { name: 'Ask the model' }).click();
    await expect(models.detail.getByRole('status')).toContainText(/That bar closed [\d,]+ days ago/);
    await models.openBacktest('parent');
    await expect(models.main).toContainText('The model is shown as it was made');
    await expect(models.main).not.toContainText('0.25 a unit');
    await app.open(ModelsScreen);
    await models.detail.getByRole('button', { name: "Backtest on today's data" }).click();
    await expect(models.main).toContainText('as it is today');
    await expect(models.main).toContainText('0.25 a unit');
  });
});
