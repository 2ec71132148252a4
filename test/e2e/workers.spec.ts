import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { HAS_NO_QUEUE_SERVER, hasPassword, startQueueServer } from '../support/queue-server';
import { expect, test } from './app';

test.skip(HAS_NO_QUEUE_SERVER);

test("the queue in Settings takes the window's studies, and only main knows its password", async ({ app }) => {
  const server = await startQueueServer();
  try {
    const worker = await server.addWorker();
    await app.menu('File', 'Settings…');
    const settings = app.page.getByRole('dialog', { name: 'Settings' });
    const [field, status] = [settings.getByRole('textbox', { name: 'Queue' }), settings.getByRole('status')];
    async function use(address: string, answer: string) {
      await app.willAnswer(answer);
      await field.fill(address);
      await field.press('Enter');
    }
    await use('somewhere', 'Use');
    await expect(status).toContainText('is written redis://');
    await use(server.url, 'Cancel');
    await expect(status).toContainText('not allowed');
    await use(server.url, 'Use');
    await expect(status).toHaveText('1 worker with 1 thread.');
    await expect(field).toHaveValue(`redis://127.0.0.1:${server.port}`);

    await app.run('addSamples', {});
    const request = { dataset: 'sp500-daily', preset: 'ridge', settings: { folds: 2, seeds: 1 } };
    // The window cannot name a server of its own.
    expect(await app.run('study', { ...request, queue: 'elsewhere' })).toMatchObject({ finished: true });
    await worker.says(/sp500-daily: fold/, 2);

    const told = [await app.run('listJobs', {}), await app.run('changePreferences', {})];
    expect(hasPassword(JSON.stringify(told))).toBe(false);
    const files = readdirSync(app.folder, { recursive: true, encoding: 'utf8' }).filter(
      (file) =>
        /\.(json|jsonl|log|zip|holdout)$/.test(file) && hasPassword(readFileSync(join(app.folder, file), 'latin1')),
    );
    expect(files).toEqual([join('profile', 'preferences.json')]);
    expect(statSync(join(app.folder, files[0])).mode & 0o077).toBe(0);

    await server.kill();
    await settings.getByRole('button', { name: 'Check' }).click();
    await expect(status).toContainText('Cannot reach the queue server');
    await settings.getByRole('button', { name: 'Remove the queue' }).click();
    await expect(status).toContainText('With none, this machine does them.');
  } finally {
    await server.close();
  }
});
