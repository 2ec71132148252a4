import { type App, expect, test } from './app';
import { ModelsScreen } from './pages/models';
import { TrainScreen } from './pages/train';

async function engineProcesses(app: App) {
  const all = await app.electron.evaluate(({ app }) => app.getAppMetrics());
  return all.filter(({ name }) => name?.startsWith('Holdout'));
}

function isAlive(pid: number) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

test('killed processes are reported and replaced, and quitting leaves none behind and a run to resume', async ({
  app,
}) => {
  const train = await app.open(TrainScreen);
  await expect(train.form).toContainText('simulated-trend');
  await train.startLongRun('sp500-daily', 'survivor');

  for (const { pid } of await engineProcesses(app)) process.kill(pid, 'SIGKILL');
  await expect(train.run.getByRole('alert')).toContainText("The engine's process ended");

  await train.field('Name').fill('survivor');
  await train.trainButton.click();
  await expect(train.run.getByRole('button', { name: 'Stop' })).toBeVisible();
  await expect(train.curve('Speed')).toContainText('steps a second', { timeout: 60_000 });

  const pids = (await engineProcesses(app)).map(({ pid }) => pid);
  expect(pids).toHaveLength(2);
  await app.restart();
  expect(pids.filter(isAlive)).toEqual([]);
  await expect((await app.open(ModelsScreen)).model('survivor')).toContainText('Stopped early');

  const again = await app.open(TrainScreen);
  await again.resume('survivor');
  await expect(again.run).toContainText(/Training\s+[1-9]\d*%/);
});
