// Takes the README's picture: the demo's latest trades, in a new workspace. Run it with `npm run screenshot`.
import { join } from 'node:path';
import { expect, test } from './e2e/app';
import { StartScreen } from './e2e/pages/start';

test('the README screenshot', async ({ app }) => {
  await app.run('changePreferences', { theme: 'dark' });
  await app.page.setViewportSize({ width: 1440, height: 900 });
  const backtest = await (await new StartScreen(app).runDemo()).backtest();
  await backtest.view('Latest trades');
  await expect(backtest.key).toContainText(/trades in view/);
  await expect(backtest.main.getByRole('button', { name: /^(Verdict|Edge|No edge|Unproven)/ }).first()).toBeVisible();
  await app.page.mouse.move(0, 0);
  // The status bar would show this machine's folders.
  const { y: height } = await app.page.getByRole('contentinfo').boundingBox();
  await app.page.screenshot({
    path: join(import.meta.dirname, '..', 'docs', 'screenshot.png'),
    clip: { x: 0, y: 0, width: 1440, height },
  });
});
