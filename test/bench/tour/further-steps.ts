// Formulas, scans, stops, refits, forward tests and baskets, on what the first steps have made.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { backtest, createSession, loadBars, train } from '../../../src/index';
import { simulateBasket } from '../../../src/market/simulated-basket';
import { BacktestScreen } from '../../e2e/pages/backtest';
import { DataScreen } from '../../e2e/pages/data';
import { ModelsScreen } from '../../e2e/pages/models';
import { PLANTED_COSTS } from '../../support/markets';
import { settings } from '../tools';
import { trainInWindow } from './first-steps';

const RULE = 'sign(ema(close, 30) - sma(close, 120)) * (rsi(close, 14) < 70)';
const STOPS = { stopLoss: '2atr', takeProfit: '4atr' };
const POWER = { preset: 'ridge', sharpe: [2], repeats: 2 };
const BASKET_YEARS = 20;

/** A long file of about so many rows. */
function writeBasket(file: string, rows: number): void {
  const members = simulateBasket(7, { members: Math.round(rows / (260 * BASKET_YEARS)), years: BASKET_YEARS });
  const lines = members.flatMap(({ name, bars: { time, close } }) =>
    Array.from(time, (at, row) => [new Date(at / 1000).toISOString().slice(0, 10), name, close[row]].join()),
  );
  writeFileSync(file, ['date,symbol,close', ...lines].join('\n'));
}

/** The heading also says whether the account was ruined. */
async function profitIn({ metrics }) {
  await metrics.getByRole('columnheader', { name: 'All bars' }).first().waitFor();
  return metrics.getByRole('row', { name: 'Net profit' }).innerText();
}

async function onDataset(app) {
  const data = await app.open(DataScreen);
  await data.main.getByRole('button', { name: 'bars', exact: true }).click();
  return data;
}

export function furtherSteps(folder: string, count: number) {
  const basket = join(folder, 'basket.csv');
  writeBasket(basket, count);
  const ruling = (name: string, given: object) => ({
    name,
    engine: ['backtest', { dataset: 'bars', rule: RULE, settings: given }],
    words: ['backtest', 'bars', '--rule', RULE, ...settings(given)],
    inLibrary: ({ bars }) => backtest(bars, { rule: RULE, settings: given }),
  });

  return [
    {
      ...ruling('Backtest a rule', PLANTED_COSTS),
      async inWindow(app) {
        await app.run('editDataset', { dataset: 'bars', cost: ['rate=0', 'slippage=0', 'perUnit=3'] });
        const screen = await app.open(BacktestScreen);
        const form = await screen.flyout('Test a rule');
        await form.getByRole('combobox', { name: 'Bars to trade' }).selectOption('bars');
        await form.getByRole('combobox', { name: 'Rule' }).fill(RULE);
        return () =>
          form
            .getByRole('button', { name: 'Test the rule' })
            .click()
            .then(() => profitIn(screen));
      },
    },
    {
      ...ruling('The same with stops', { ...PLANTED_COSTS, ...STOPS }),
      async inWindow(app) {
        const screen = new BacktestScreen(app);
        const [before, terms] = [await profitIn(screen), await screen.flyout('Costs and sizing')];
        return async () => {
          await terms.getByLabel('Stop loss').fill(STOPS.stopLoss);
          while ((await profitIn(screen)) === before);
        };
      },
    },
    {
      name: 'Print a formula',
      engine: ['formula', { dataset: 'bars', formulas: [RULE] }],
      words: ['formula', 'bars', RULE],
    },
    {
      name: 'Resample',
      engine: ['resampleDataset', { dataset: 'bars', interval: '15m' }],
      words: ['datasets', 'resample', 'bars', '15m'],
      async inWindow(app) {
        const [data, dialog] = [await onDataset(app), app.page.getByRole('dialog')];
        await data.main.getByRole('button', { name: 'Resample…' }).click();
        await dialog.getByRole('textbox', { name: 'Bar length' }).fill('15m');
        return () =>
          dialog
            .getByRole('button', { name: 'Resample' })
            .click()
            .then(() => data.dataset('bars-15m').waitFor());
      },
    },
    {
      name: 'Refit',
      engine: ['refit', { source: 'agent' }],
      words: ['refit', 'agent'],
      async inWindow(app) {
        const models = await app.open(ModelsScreen);
        await models.select('agent');
        await models.main.getByRole('button', { name: 'Refit…' }).click();
        return async () => {
          await app.page.getByRole('dialog').getByRole('button', { name: 'Refit', exact: true }).click();
          await models.model('agent-refit').waitFor();
        };
      },
    },
    {
      name: 'Start a forward test',
      engine: ['startForward', { model: 'agent', name: 'live' }],
      words: ['forward', 'start', 'agent', '--name', 'live'],
      inLibrary: ({ bars, agent }) => createSession(bars, { model: agent }),
      async inWindow({ page }) {
        await page.getByRole('navigation', { name: 'Screens' }).getByRole('button', { name: 'Forward' }).click();
        const form = page.getByRole('form', { name: 'New forward test' });
        await form.getByRole('combobox', { name: 'What to follow' }).selectOption('model');
        return async () => {
          await form.getByRole('button', { name: 'Start following' }).click();
          await page.getByText('No new bar has come yet').first().waitFor();
        };
      },
    },
    { name: 'Step it, with no new bar', engine: ['stepForward', { name: 'live' }], words: ['forward', 'step', 'live'] },
    {
      name: 'Import a basket',
      engine: ['importDataset', { files: [basket], name: 'many', basket: true, simulated: true }],
      words: ['import', basket, '--name', 'many', '--basket', '--simulated'],
      inLibrary: async (held) => (held.many = await loadBars(basket, { basket: true, simulated: true })),
      async inWindow(app) {
        const { main } = await app.open(DataScreen);
        await app.willPick(basket);
        return async () => {
          await main.getByRole('button', { name: 'Import files' }).click();
          await main.getByLabel('Basket').check();
          await main.getByRole('textbox', { name: 'Name' }).fill('many');
          await main.getByRole('button', { name: 'Import', exact: true }).click();
          await new DataScreen(app).dataset('many').waitFor();
        };
      },
    },
    {
      name: 'Train portfolio',
      engine: ['train', { dataset: 'many', name: 'pooled', preset: 'portfolio' }],
      words: ['train', 'many', '--name', 'pooled', '--preset', 'portfolio'],
      inLibrary: ({ many }) => train(many, { preset: 'portfolio' }),
      inWindow: (app) => trainInWindow(app, 'pooled', 'portfolio', 'many'),
    },
    {
      name: 'Test the power of ridge, on two copies',
      engine: ['power', { dataset: 'bars', ...POWER }],
      words: ['power', 'bars', ...Object.entries(POWER).flatMap(([flag, value]) => [`--${flag}`, String(value)])],
    },
    {
      name: 'Scan',
      engine: ['scan', { dataset: 'bars' }],
      words: ['scan', 'bars'],
      async inWindow(app) {
        const { main } = await onDataset(app);
        return async () => {
          await main.getByRole('button', { name: 'Scan', exact: true }).click();
          await main.getByRole('region', { name: 'What the scan found' }).waitFor();
        };
      },
    },
  ];
}
