import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from './app';
import { barsCsv } from './bars';
import { DataScreen } from './pages/data';
import { ModelsScreen } from './pages/models';
import { TrainScreen } from './pages/train';

test("a user's own file is imported, trained on, stopped, inspected and kept", async ({ app }) => {
  const data = await app.open(DataScreen);
  await data.import(app.write('wave.csv', barsCsv(4000)), 'wave');
  await expect(data.dataset('wave')).toContainText('4,000');

  const train = await app.open(TrainScreen);
  await train.choose('Dataset', 'wave');
  await expect(train.form).toContainText('fee 0.05% (assumed)');
  await train.field('Fee rate').fill('0.0002');
  await expect(train.form).toContainText('fee 0.02%, slippage 0.01% (assumed)');
  await train.startLongRun('wave', 'mine');

  await test.step('a reloaded window picks the run and its curves up again', async () => {
    await app.page.reload();
    await expect(train.curve('Speed')).toContainText('steps a second');
  });

  await train.stop();
  const backtest = await train.backtest();
  await expect(backtest.main).toContainText('Stopped at step');
  await expect(backtest.main).not.toContainText('Simulated');
  await expect(backtest.result).toContainText('fee 0.02%, slippage 0.01% (assumed)');
  await expect(backtest.candle).toContainText('Equity');
  const profit = await backtest.netProfit('Test');

  await app.restart();
  const models = await app.open(ModelsScreen);
  await expect(models.model('mine')).toContainText('Stopped early');

  await test.step('an exported model comes back with the same result, even with nothing cached', async () => {
    const file = join(app.folder, 'files', 'copy.holdout');
    await models.export('mine', file);
    await models.delete('mine', 'Cancel');
    await models.delete('mine', 'Move to the trash');
    await expect(models.main).toContainText('No models yet');
    rmSync(join(app.workspace, 'cache'), { recursive: true });
    await app.drop(file);
    expect(await (await models.openBacktest('copy')).netProfit('Test')).toBe(profit);
  });

  await test.step('a damaged model file is refused, and hides no other', async () => {
    writeFileSync(join(app.workspace, 'models', 'torn.holdout'), 'not a zip');
    await app.open(ModelsScreen);
    await models.import(app.write('notes.holdout', 'not a zip either'));
    await expect(models.error.filter({ hasText: 'notes.holdout is damaged' })).toBeVisible();
    await expect(models.unreadable).toContainText('torn');
    await expect(models.model('copy')).toBeVisible();
  });
});

test('a bad file, a bad setting and too short a range each name their cause', async ({ app }) => {
  const data = await app.open(DataScreen);
  await data.import(app.write('letter.csv', 'Dear broker,\nplease send my bars.\n'), 'letter');
  await expect(data.error).toContainText('letter.csv');
  await expect(data.dataset('sp500-daily')).toBeVisible();

  const train = await app.open(TrainScreen);
  await train.choose('Dataset', 'sp500-daily');
  await train.field('Fee rate').fill('5');
  await expect(train.field('Fee rate')).toHaveAccessibleDescription(
    'Must be a number from -0.01 to 0.1, which may be typed in % or bp.',
  );
  await expect(train.problem).toContainText('costs.rate');
  await expect(train.trainButton).toBeDisabled();
  await train.reset('Fee rate');

  await train.field('Split').fill('0.002,0.498,0.5');
  await expect(train.problem).toContainText('The training range is too short: it has 10 of');
  await expect(train.trainButton).toBeDisabled();
  await train.reset('Split');
  await expect(train.trainButton).toBeEnabled();
});
