import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { namesSpotFx, quoteCurrencyIn } from '../../../src/contract/currency';
import { describeAccount } from '../../../src/presentation/results';
import { resolveSettings } from '../../../src/simulation/resolve';
import { FREE, instrument } from '../../support/markets';
import { temporaryWorkspace } from '../../support/workspace';

test('a pair in a name tells the currency, and a word does not', () => {
  const pairs = {
    'DAT_ASCII_EURGBP_M1.csv': 'GBP',
    'usd-jpy': 'JPY',
    EURUSDm: 'USD',
    BTCUSDT_1h: 'USDT',
    'ETH/BTC': 'BTC',
  };
  for (const [name, currency] of Object.entries(pairs)) expect(quoteCurrencyIn([name]), name).toBe(currency);
  expect(quoteCurrencyIn(['second-try', 'SPFB.RTS', 'decade', 'solitary', 'chronicle', undefined])).toBeUndefined();
});

const { folder, run, cli } = temporaryWorkspace();
function fileOf(name) {
  const rows = [110, 110, 108.5, 109].map((price, hour) => `2024-01-02T0${hour}:00:00Z,${price}`);
  writeFileSync(join(folder, name), ['time,close', ...rows].join('\n'));
  return join(folder, name);
}
const oneLot = (dataset, more = {}) =>
  run('backtest', { dataset, rule: '1', settings: { ...FREE, 'costs.carryLong': 0, quantity: 100_000, ...more } });

test('one lot of USDJPY that falls by a yen loses 100,000 yen, which is 1% of the capital', async () => {
  await run('importDataset', { name: 'yen', files: [fileOf('USDJPY_1h.csv')], instrument: 'fx' });
  await run('editDataset', { dataset: 'yen', instrument: 'fx' });
  const { metrics, accounting, warnings } = await oneLot('yen');
  expect([metrics.netProfit, metrics.totalReturn, metrics.ruinedAt, warnings]).toEqual([-100_000, -0.01, null, []]);
  expect(describeAccount(accounting)).toContain('capital 10,000,000 JPY');
  expect((await oneLot('yen', { capital: 100_000 })).warnings.join()).toMatch(/110 times the capital of 100,000 JPY/);
});

test('on too little capital that lot ruins buy and hold, which the command line marks', async () => {
  await run('importDataset', { name: 'small', files: [fileOf('USDJPY_1h.csv')], instrument: 'fx' });
  const printed = async (capital) =>
    (await cli('backtest', 'small', '--rule', '0', '--set', 'quantity=100000', '--set', `capital=${capital}`)).stdout;
  expect(await printed(100_000)).toMatch(/Buy and hold .*\(ruined\)[^]*buy and hold was ruined at 2024-01-02T02:00/);
  expect(await printed(10_000_000)).not.toContain('ruined');
});

test('a pair that is labelled in dollars is warned of', async () => {
  const { notes } = await run('importDataset', { name: 'pair', files: [fileOf('bars.csv')], instrument: 'fx' });
  expect(notes.join()).toContain('money is labelled USD');
  await run('renameDataset', { dataset: 'pair', name: 'eurjpy' });
  expect((await oneLot('eurjpy')).warnings.join()).toContain('--currency JPY');
});

test("a model's capital does not pass to a currency of another size", () => {
  const { settings, accounting } = resolveSettings({ given: { capital: 5000 }, instrument });
  const capitalIn = (currency) =>
    resolveSettings({ given: {}, model: { settings, accounting }, instrument: { ...instrument, currency } }).accounting
      .capital;
  expect(['USD', 'EUR', 'JPY'].map(capitalIn)).toEqual([5000, 5000, 10_000_000]);
});

test('the default capital in a coin is an amount that its market could fill', async () => {
  await run('importDataset', { name: 'coins', files: [fileOf('ETHBTC.csv')] });
  const { accounting } = await run('backtest', { dataset: 'coins', rule: '1' });
  expect(describeAccount(accounting)).toContain('capital 10 BTC');
});

test('the volume of a currency pair is not taken for units, unless the user says so', async () => {
  const names = ['EURUSD60.csv', 'xauusd_h1', 'GBPJPYm', 'EURUSDT', 'BTCUSD', 'AAPL'];
  expect(names.filter((name) => namesSpotFx([name]))).toEqual(names.slice(0, 3));

  const rows = [1.1, 1.102, 1.101, 1.103].map((price, hour) => `2024-01-02T0${hour}:00:00Z,${price},900`);
  writeFileSync(join(folder, 'EURUSD60.csv'), ['time,close,volume', ...rows].join('\n'));
  await run('importDataset', { name: 'euro', files: [join(folder, 'EURUSD60.csv')] });
  const fillSize = async () =>
    (await run('backtest', { dataset: 'euro', rule: '1' })).tests.find(({ code }) => code === 'volume');
  expect(await fillSize()).toBeUndefined();
  await run('editDataset', { dataset: 'euro', volume: 'units' });
  expect(await fillSize()).toMatchObject({ passed: false });
});
