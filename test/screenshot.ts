// Takes the manual's pictures, by following its first steps in a new workspace. Run it with `npm run screenshot`.
import { join } from 'node:path';
import { expect, test } from './e2e/app';
import { DataScreen } from './e2e/pages/data';
import { StartScreen } from './e2e/pages/start';
import { StudiesScreen } from './e2e/pages/studies';

test("the manual's pictures", async ({ app }) => {
  test.setTimeout(600_000);
  const { page } = app;
  async function take(name: string) {
    await page.mouse.move(0, 0);
    // The status bar would show this machine's folders.
    const { y: height } = await page.getByRole('contentinfo').boundingBox();
    await page.screenshot({
      path: join(import.meta.dirname, '..', 'docs', 'pictures', `${name}.png`),
      clip: { x: 0, y: 0, width: 1440, height },
    });
  }
  await app.run('changePreferences', { theme: 'dark' });
  await page.setViewportSize({ width: 1440, height: 900 });

  const train = await new StartScreen(app).runDemo();
  await train.run.getByText(/· [1-3] s left/).waitFor({ timeout: 60_000 });
  await take('train');

  const backtest = await train.backtest();
  await backtest.view('Latest trades');
  await expect(backtest.key).toContainText(/trades in view/);
  await expect(backtest.main.getByRole('button', { name: /^Edge/ })).toBeVisible();
  await take('backtest');

  const studies = await app.open(StudiesScreen);
  await studies.form.getByRole('combobox', { name: 'Dataset' }).selectOption({ index: 0 });
  await studies.field('Seeds').fill('2');
  await studies.startButton.click();
  await studies.head.getByRole('button', { name: 'Open in Backtest' }).waitFor({ timeout: 400_000 });
  await take('study');

  const data = await app.open(DataScreen);
  await app.drop(join(import.meta.dirname, '..', 'dist', 'samples', 'sp500-2000.csv'));
  await data.main.getByRole('figure', { name: 'Chart of the first rows' }).getByRole('img').waitFor();
  await take('import');
});
