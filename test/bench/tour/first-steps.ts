// From a file to a study.
import { join } from 'node:path';
import { backtest, loadBars, study, train } from '../../../src/index';
import { BacktestScreen } from '../../e2e/pages/backtest';
import { DataScreen } from '../../e2e/pages/data';
import { ModelsScreen } from '../../e2e/pages/models';
import { StudiesScreen } from '../../e2e/pages/studies';
import { TrainScreen } from '../../e2e/pages/train';
import { PLANTED_COSTS } from '../../support/markets';
import { settings } from '../tools';

const STUDY = { folds: 2, seeds: 1, steps: 2_000_000 };

async function enterCosts(screen) {
  const labels = { 'costs.perUnit': 'Fee per unit', 'costs.rate': 'Fee rate', 'costs.slippage': 'Slippage' };
  for (const [key, label] of Object.entries(labels)) await screen.field(label).fill(String(PLANTED_COSTS[key]));
}

export async function trainInWindow(app, name: string, preset: string, dataset = 'bars') {
  const screen = await app.open(TrainScreen);
  await screen.choose('Dataset', dataset);
  await screen.choose('Preset', preset);
  await screen.field('Name').fill(name);
  if (dataset === 'bars') await enterCosts(screen);
  return async () => {
    await screen.trainButton.click();
    await (await screen.backtest()).candle.getByText('Equity').waitFor();
  };
}

export function firstSteps(folder: string) {
  const [csv, signals, onnx] = ['bars.csv', 'signals.csv', 'model.onnx'].map((name) => join(folder, name));
  const training = (name: string, preset: string) => ({
    name: `Train ${preset}`,
    engine: ['train', { dataset: 'bars', name, preset, settings: PLANTED_COSTS }],
    words: ['train', 'bars', '--name', name, '--preset', preset, ...settings(PLANTED_COSTS)],
    inWindow: (app) => trainInWindow(app, name, preset),
    inLibrary: async (held) => (held[name] = await train(held.bars, { preset, settings: PLANTED_COSTS })),
  });
  const exporting = (label: string, file = join(folder, label)) => ({
    name: `Export the ${label.toLowerCase()}`,
    engine: ['exportBacktest', { what: label.toLowerCase(), file, model: 'agent', force: true }],
    words: ['export', label.toLowerCase(), file, '--model', 'agent', '--force'],
    async inWindow(app) {
      const menu = await new BacktestScreen(app).flyout('Export');
      await app.willPick(file);
      return async () => {
        await menu.getByRole('button', { name: new RegExp(`^${label}`) }).click();
        await menu.getByText(`Saved ${label.toLowerCase()}`).waitFor();
      };
    },
  });

  return [
    {
      name: 'Import',
      engine: ['importDataset', { files: [csv], name: 'bars', simulated: true }],
      words: ['import', csv, '--name', 'bars', '--simulated'],
      inLibrary: async (held) => (held.bars = await loadBars(csv, { simulated: true })),
      async inWindow(app) {
        const data = await app.open(DataScreen);
        return () =>
          data
            .import(csv, 'bars', { simulated: true })
            .then(() => data.dataset('bars').filter({ hasText: '0,000' }).waitFor());
      },
    },
    training('linear', 'rrl'),
    training('values', 'q-learning'),
    training('agent', 'default'),
    {
      name: 'Backtest at other costs',
      engine: ['backtest', { dataset: 'bars', model: 'agent', settings: { 'costs.perUnit': 4 } }],
      words: ['backtest', 'bars', '--model', 'agent', '--set', 'costs.perUnit=4'],
      inLibrary: ({ bars, agent }) => backtest(bars, { model: agent, settings: { 'costs.perUnit': 4 } }),
      async inWindow(app) {
        const screen = new BacktestScreen(app);
        const [before, terms] = [await screen.netProfit('Test'), await screen.flyout('Costs and sizing')];
        return async () => {
          await terms.getByLabel('Fee per unit').fill('4');
          while ((await screen.netProfit('Test')) === before);
        };
      },
    },
    {
      name: 'List the trades, and explain one',
      async inWindow(app) {
        const screen = new BacktestScreen(app);
        return async () => {
          await screen.tab('Trades');
          await screen.trades.getByRole('gridcell').first().click();
          await screen.why.getByRole('table', { name: 'Inputs' }).waitFor();
        };
      },
    },
    exporting('Report'),
    exporting('Trades'),
    exporting('Equity'),
    exporting('Signals', signals),
    {
      name: 'Backtest a positions file',
      engine: ['backtest', { dataset: 'bars', positions: signals, settings: PLANTED_COSTS }],
      words: ['backtest', 'bars', '--positions', signals, ...settings(PLANTED_COSTS)],
      inLibrary: ({ bars }) => backtest(bars, { positions: signals, settings: PLANTED_COSTS }),
      async inWindow(app) {
        const screen = new BacktestScreen(app);
        await screen.tab('Metrics');
        await app.willPick(signals);
        const flyout = await screen.flyout('Open positions');
        return () =>
          flyout
            .getByRole('button', { name: 'Choose the file' })
            .click()
            .then(() => screen.netProfit('Later'));
      },
    },
    {
      name: 'Print the signals',
      engine: ['signals', { model: 'agent', dataset: 'bars' }],
      words: ['signals', 'agent', 'bars'],
    },
    { name: 'Check for look-ahead', engine: ['checkLookAhead', { model: 'agent' }], words: ['look-ahead', 'agent'] },
    {
      name: 'Export as ONNX',
      engine: ['exportModel', { model: 'agent', file: onnx, force: true }],
      words: ['models', 'export', 'agent', onnx, '--force'],
      async inWindow(app) {
        const models = await app.open(ModelsScreen);
        return () => models.export('agent', onnx, 'ONNX');
      },
    },
    {
      name: 'A study of two short runs',
      engine: ['study', { dataset: 'bars', settings: { ...PLANTED_COSTS, ...STUDY } }],
      words: ['study', 'bars', ...settings({ ...PLANTED_COSTS, ...STUDY })],
      inLibrary: ({ bars }) => study(bars, { settings: { ...PLANTED_COSTS, ...STUDY } }),
      async inWindow(app) {
        const studies = await app.open(StudiesScreen);
        await studies.form.getByRole('combobox', { name: 'Dataset' }).selectOption('bars');
        await studies.form.getByText('Advanced').click();
        for (const [key, value] of Object.entries(STUDY))
          await studies.field(key[0].toUpperCase() + key.slice(1)).fill(String(value));
        await enterCosts(studies);
        return () =>
          studies.startButton
            .click()
            .then(() => studies.head.getByRole('button', { name: 'Open in Backtest' }).waitFor());
      },
    },
  ];
}
