import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import AxeBuilder from '@axe-core/playwright';
import { csvOf, HOUR_MS, wavyBars } from '../support/forward';
import { expect, test } from './app';

test('a model is followed from a folder, tells of its position, and goes on after a restart', async ({ app }) => {
  // The last bar has just closed.
  const bars = wavyBars(4060, { first: 60_000 * Math.floor(Date.now() / 60_000) - 4060 * HOUR_MS });
  await app.run('importDataset', {
    files: await admitted(app, app.write('wave.csv', csvOf(bars.slice(0, 4000)))),
    name: 'wave',
  });
  await app.run('train', {
    dataset: 'wave',
    name: 'keen',
    preset: 'ridge',
    settings: { 'costs.rate': 0.0001, 'costs.slippage': 0 },
  });
  const inbox = dirname(app.write('wave.csv', csvOf(bars.slice(0, 4000))));
  await app.electron.evaluate(({ Notification }) => {
    Notification.prototype.show = function () {
      (globalThis.notified ??= []).push(`${this.title}: ${this.body}`);
    };
  });

  await app.menu('View', 'Forward');
  const form = app.page.getByRole('form', { name: 'New forward test' });
  await form.getByRole('combobox', { name: 'What to follow' }).selectOption('model');
  await app.willPick(inbox);
  await form.getByRole('button', { name: 'Watch a folder instead' }).click();
  await form.getByLabel('Refit every').fill('monthly');
  await form.getByRole('button', { name: 'Start following' }).click();
  await expect(form.getByRole('alert')).toContainText('"monthly" is no period for refits');
  await form.getByLabel('Refit every').fill('30d');
  await form.getByRole('button', { name: 'Start following' }).click();
  const view = () => app.page.getByRole('region', { name: 'Forward test', exact: true });
  await expect(view()).toContainText('No new bar has come yet');
  await expect(view()).toContainText('The feed is stale');

  app.write('more.csv', csvOf(bars.slice(4000, 4050)));
  await expect(view()).toContainText(/Profit late.*50 decisions/);
  await expect(view().getByRole('status')).toContainText(/After 50 bars the net profit is .* the expected range/);
  await expect(view().getByRole('region', { name: 'Events' })).toContainText('This decision is late');
  await expect
    .poll(() => app.electron.evaluate(() => globalThis.notified.join('\n')))
    .toMatch(/keen-forward: (Long|Short).*from the close of the bar/);
  const { violations } = await new AxeBuilder({ page: app.page }).setLegacyMode().analyze();
  expect(violations.filter(({ impact }) => impact === 'serious' || impact === 'critical')).toEqual([]);

  await app.close();
  app.write('rest.csv', csvOf(bars.slice(4050)));
  const record = join(app.workspace, 'forward', 'keen-forward.forward', 'test.json');
  writeFileSync(record, JSON.stringify({ ...JSON.parse(readFileSync(record, 'utf8')), owner: 'another' }));
  await app.launch();
  await app.menu('View', 'Forward');
  await expect(view()).toContainText('Another user or machine began this test');
  const names = () => app.electron.evaluate(({ app }) => app.getAppMetrics().map(({ name }) => name));
  await app.run('addSamples', {});
  expect((await names()).join()).not.toContain('forward test');
  await view().getByRole('button', { name: 'Resume' }).click();
  await expect.poll(async () => (await names()).join()).toContain('forward test');
  await app.restart();
  await app.menu('View', 'Start');
  const summary = app.page.getByRole('region', { name: 'Forward tests' });
  await expect(summary).toContainText('Up to date');
  await summary.getByRole('button', { name: 'keen-forward' }).click();
  await expect(view()).toContainText(/Profit on time.*1 decision.*Profit late.*59 decisions/);

  const file = join(app.folder, 'journal.csv');
  await app.willPick(file);
  await view().getByRole('button', { name: 'Export journal' }).click();
  await expect(() => expect(readFileSync(file, 'utf8').trim().split('\n')).toHaveLength(61)).toPass();

  await view().getByRole('button', { name: 'Stop' }).click();
  await view().getByRole('button', { name: 'Delete…' }).click();
  await app.page.getByRole('alertdialog').getByRole('button', { name: 'Delete' }).click();
  await expect(app.page.getByText('No forward tests yet')).toBeVisible();
});

/** The window may name only files that the user picked. */
async function admitted(app, file) {
  await app.willPick(file);
  return app.run('pickFiles', { title: '', kinds: [] });
}
