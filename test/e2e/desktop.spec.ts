import { execFile } from 'node:child_process';
import { mkdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import AxeBuilder from '@axe-core/playwright';
import { SCREEN_NAMES } from '../../src/contract/bridge';
import { type App, expect, test } from './app';
import { ModelsScreen } from './pages/models';

const isDark = ({ page }: App) => page.evaluate(() => matchMedia('(prefers-color-scheme: dark)').matches);
const bounds = ({ electron }: App, set?: object) =>
  electron.evaluate(({ BrowserWindow }, set) => {
    const [window] = BrowserWindow.getAllWindows();
    if (set) window.setBounds(set);
    return window.getBounds();
  }, set);

test('settings, the window and its panes are remembered', async ({ app }) => {
  const setting = (name: string) => app.page.getByRole('dialog').getByRole('combobox', { name });
  const divider = () => app.page.getByRole('separator').first();
  await app.menu('View', 'Train');
  await divider().press('ArrowRight');
  const pane = await divider().getAttribute('aria-valuenow');
  const size = { width: 1100, height: 700 };
  await bounds(app, size);

  await app.menu('File', 'Settings…');
  await setting('Theme').selectOption('Dark');
  await setting('Time zone').focus();
  await setting('Time zone').selectOption('Asia/Tokyo');
  await expect.poll(() => isDark(app)).toBe(true);
  await expect(app.run('changePreferences', { zone: 'Mars/Olympus' })).rejects.toThrow('not a time zone');

  const other = join(app.folder, 'other');
  mkdirSync(other);
  await app.willPick(other);
  await app.page.getByRole('button', { name: 'Change the workspace' }).click();
  await expect(app.page.getByRole('dialog')).toBeHidden();
  await expect(app.page.getByRole('contentinfo')).toContainText(other);
  await expect(app.page.getByRole('form', { name: 'New run' })).toContainText('simulated-trend');

  await app.restart([]);
  await expect(app.page.getByRole('contentinfo')).toContainText(new RegExp(`other.*Asia/Tokyo`));
  expect(await isDark(app)).toBe(true);
  expect(await bounds(app)).toMatchObject(size);
  await app.menu('View', 'Train');
  await expect(divider()).toHaveAttribute('aria-valuenow', pane);
});

test("the menu's shortcuts work", async ({ app }) => {
  test.skip(
    process.platform === 'darwin',
    'There the system matches keys to the menu, and hears none that are made up.',
  );
  // Playwright's own key presses stop at the page, and never reach the menu.
  const pressControl = (keyCode: string) =>
    app.electron.evaluate(({ BrowserWindow }, keyCode) => {
      const [{ webContents }] = BrowserWindow.getAllWindows();
      for (const type of ['keyDown', 'keyUp']) webContents.sendInputEvent({ type, keyCode, modifiers: ['control'] });
    }, keyCode);
  const heading = app.page.getByRole('heading', { level: 1 });
  for (const [index, screen] of [...SCREEN_NAMES.entries()].reverse()) {
    await pressControl(String(index + 1));
    await expect(heading).toHaveText(screen);
  }
  await pressControl('N');
  await expect(heading).toHaveText('Train');

  const zoom = () => app.page.evaluate(() => devicePixelRatio);
  const usual = await zoom();
  await pressControl('=');
  await expect.poll(zoom).toBeGreaterThan(usual);
  await pressControl('0');
  await expect.poll(zoom).toBe(usual);

  await app.willPick(app.write('empty.holdout', ''));
  await pressControl('O');
  await expect(app.page.getByRole('main')).toContainText('empty.holdout');
  await pressControl(',');
  await expect(app.page.getByRole('dialog')).toContainText('Time zone');
});

test('the command line uses the workspace that was chosen in Settings', async ({ app }) => {
  test.skip(process.platform !== 'linux', "Elsewhere the default profile is the user's real one.");
  async function modelsListed(args = [], env = {}) {
    const command = [join(app.args[0], 'dist', 'engine', 'cli.js'), 'models', 'list', '--json', ...args];
    const { stdout } = await promisify(execFile)(process.env.HOLDOUT_ELECTRON, command, {
      env: { ...app.env, ELECTRON_RUN_AS_NODE: '1', ...env },
    });
    return JSON.parse(stdout).models.map(({ name }) => name);
  }
  app.namesProfile = false;
  await app.restart([]);
  await app.trainQuickly('in default', { steps: 1000 });
  expect(await modelsListed()).toEqual(['in default']);

  const chosen = join(app.folder, 'chosen');
  mkdirSync(chosen);
  await app.willPick(chosen);
  await app.menu('File', 'Settings…');
  await app.page.getByRole('button', { name: 'Change the workspace' }).click();
  await expect(app.page.getByRole('contentinfo')).toContainText(chosen);
  await app.trainQuickly('in chosen', { steps: 1000 });
  expect(await modelsListed()).toEqual(['in chosen']);
  expect(await modelsListed(['--workspace', app.workspace])).toEqual([]);
  expect(await modelsListed([], { HOLDOUT_WORKSPACE: app.workspace })).toEqual([]);

  renameSync(chosen, `${chosen} unplugged`);
  await expect(modelsListed()).rejects.toThrow(`${chosen}, cannot be found`);
});

test('a model file opens from the command line, from a second instance and from the system', async ({ app }) => {
  const files = [];
  for (const name of ['at launch', 'second', 'system']) {
    const { file } = await app.trainQuickly('model', { steps: 1000 });
    files.push(join(app.folder, `${name}.holdout`));
    renameSync(file, files.at(-1));
  }
  await app.restart(['--workspace', app.workspace, files[0]]);
  const { detail, main } = new ModelsScreen(app);
  const shown = detail.getByRole('heading', { level: 2 });
  await expect(shown).toHaveText('at launch');

  // It ends by itself, having handed its file over.
  const sandbox = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
  await promisify(execFile)(process.env.HOLDOUT_ELECTRON, [...sandbox, ...app.args, pathToFileURL(files[1]).href], {
    timeout: 20_000,
  });
  await expect(shown).toHaveText('second');

  const openFile = (file: string) =>
    app.electron.evaluate(({ app }, file) => app.emit('open-file', new Event('open'), file), file);
  await openFile(files[2]);
  await expect(shown).toHaveText('system');
  await openFile(files[0]);
  await expect(main).toContainText('at launch.holdout is here already');
});

test('axe finds no serious fault on any screen or dialog, in either theme', async ({ app }) => {
  const { page } = app;
  const faults = [];
  async function audit(place: string) {
    await expect(page.getByText(/^Loading/)).toHaveCount(0);
    for (const theme of ['light', 'dark']) {
      await app.run('changePreferences', { theme });
      await expect.poll(() => isDark(app)).toBe(theme === 'dark');
      // The usual mode needs a second page, which Electron cannot open.
      const axe = new AxeBuilder({ page }).setLegacyMode();
      const { violations } = await (theme === 'dark' ? axe.withRules('color-contrast') : axe).analyze();
      for (const { id, impact, nodes } of violations) {
        if (impact === 'serious' || impact === 'critical')
          faults.push(`${place}, ${theme}: ${id} at ${nodes.map(({ html }) => html.slice(0, 120)).slice(0, 3)}`);
      }
    }
  }

  await app.trainQuickly('first', {}, 'rrl');
  await app.trainQuickly('second');
  await app.run('editModel', { model: 'second', tag: ['kept'] });
  for (const screen of SCREEN_NAMES) {
    await app.menu('View', screen);
    await page.getByRole('heading', { name: screen, level: 1 }).waitFor();
    if (screen === 'Train') await page.getByRole('figure', { name: 'Reward' }).waitFor();
    if (screen === 'Backtest') await page.locator('canvas').first().waitFor();
    await audit(screen);
  }
  const models = await app.open(ModelsScreen);
  await models.tick('first', 'second');
  await models.comparison.getByRole('table').first().waitFor();
  await audit('Comparison');
  await app.menu('File', 'Settings…');
  await page.getByRole('dialog').waitFor();
  await audit('Settings');
  await app.menu('Help', 'About Holdout');
  await expect(page.getByRole('textbox', { name: 'Third-party licences' })).toHaveValue(/lightweight-charts/);
  await expect(page.getByRole('dialog')).toContainText(/WebAssembly SIMD, (128|256)-bit/);
  await audit('About');
  expect(faults).toEqual([]);
});
