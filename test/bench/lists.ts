// The tables of datasets, studies and models, with 1,000 rows each.
import { copyFileSync, cpSync } from 'node:fs';
import { join } from 'node:path';
import { _electron } from '@playwright/test';
import { App } from '../e2e/app';
import { holdout, inSeconds, secondsOf, settings } from './tools';

const ROWS = 1000;
const SCREENS = { Data: '1,001 datasets', Models: '1,000 models', Studies: '1,000 studies' };

/** The slowest of these actions, each from the event to the frame after it, in seconds. */
function slowest(page, action: 'sort' | 'search' | 'scroll'): Promise<number> {
  return page.evaluate(async (action) => {
    const box = document.querySelector<HTMLInputElement>('input[type=search]');
    const table = document.querySelector('[role=table]');
    const headings = [...table.querySelectorAll<HTMLElement>('[role=columnheader] button')];
    const type = (text: string) => () => Object.assign(box, { value: text }).dispatchEvent(new Event('input'));
    const steps = {
      sort: headings.map((heading) => () => heading.click()),
      search: ['c', 'copy', 'copy-9', 'copy-99', ''].map(type),
      scroll: Array.from({ length: 20 }, () => () => table.querySelector('[role=rowgroup]').scrollBy(0, 600)),
    }[action];
    let worst = 0;
    for (const step of steps) {
      const began = performance.now();
      step();
      await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
      worst = Math.max(worst, performance.now() - began);
    }
    return worst / 1000;
  }, action);
}

export async function run(folder: string) {
  const { workspace, args, env } = new App(folder);
  holdout(workspace, 'datasets', 'samples');
  holdout(workspace, 'study', 'sp500-daily', '--name', 'first', '--preset', 'ridge', ...settings({ seeds: 1 }));
  for (let copy = 1; copy < ROWS; copy++) {
    const pair = (shelf: string, name: string, ending: string) =>
      [name, `copy-${copy}`].map((one) => join(workspace, shelf, one + ending)) as [string, string];
    copyFileSync(...pair('datasets', 'sp500-daily', '.json'));
    copyFileSync(...pair('models', 'first', '.holdout'));
    cpSync(...pair('studies', 'first', '.study'), { recursive: true });
  }

  const app = await _electron.launch({
    executablePath: process.execPath,
    args: [...args, '--workspace', workspace],
    env,
  });
  const page = await app.firstWindow();
  const rows = [];
  let sinceLaunch = 0;
  for (const [screen, count] of Object.entries(SCREENS)) {
    sinceLaunch += await secondsOf(async () => {
      await page.getByRole('navigation').getByRole('button', { name: screen }).click();
      await page.getByText(count).waitFor({ timeout: 240_000 });
      await page.getByRole('rowheader').first().waitFor();
    });
    rows.push([screen, inSeconds(sinceLaunch)]);
  }
  for (const row of rows) {
    await page.getByRole('navigation').getByRole('button', { name: row[0] }).click();
    await page.getByRole('rowheader').first().waitFor();
    await page.evaluate(() => window.holdout.call('listStudyRows', {}));
    for (const action of ['sort', 'search', 'scroll'] as const) row.push(inSeconds(await slowest(page, action)));
  }
  await app.close();
  return [['Table', 'First shown', 'Slowest sort', 'Slowest search', 'Slowest scroll'], ...rows];
}
