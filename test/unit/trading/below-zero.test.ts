import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { DAY } from '../../../src/contract/time';
import { Random } from '../../../src/market/random';
import { simulateMarket } from '../../../src/market/simulated';
import { createSession } from '../../../src/simulation/session/create';
import { createStrategy } from '../../../src/simulation/strategy';
import { runLedger } from '../../../src/trading/ledger';
import { accountConfigOf, barsOf, datasetOf, fit, FREE, marketOf, PLANTED_COSTS } from '../../support/markets';
import { temporaryWorkspace } from '../../support/workspace';

const { folder, run, addDataset } = temporaryWorkspace();

const lowered = (bars, by) => ({
  ...bars,
  ...Object.fromEntries(['open', 'high', 'low', 'close'].map((name) => [name, bars[name].map((price) => price - by)])),
});

describe('the account', () => {
  const market = marketOf(barsOf([-10, -20, -15, 0, 5], [-10, -10, -20, -15, 0], DAY), { interval: DAY });
  const ledgerOf = (positions, given) =>
    runLedger(market, accountConfigOf({ quantity: 10, ...FREE, ...given }), positions, { start: 0, end: 5 });

  test('a buy at -10 slips up to -9.9, and its fee and carry are costs', () => {
    const costs = { 'costs.slippage': 0.01, 'costs.rate': 0.001, 'costs.carryLong': 3.6525 };
    const { trades, fees, slippage, carry, netProfit } = ledgerOf([1, 0, 0, 0, 0], costs);
    expect([trades[0].entryPrice, trades[0].exitPrice]).toEqual([-9.9, -20.2]);
    [fees, slippage, carry].forEach((cost, index) => expect(cost).toBeCloseTo([0.301, 3, 1][index], 9));
    expect(netProfit).toBeCloseTo(-100 - 0.301 - 3 - 1, 9);
  });

  test('a fill at zero is made, and a stop by fraction goes by the size of the price', () => {
    expect(ledgerOf([0, 0, 0, 1, 1], {}).netProfit).toBe(50);
    expect(ledgerOf([1, 1, 1, 1, 1], { stopLoss: 0.2 }).trades).toMatchObject([{ stop: -12, exitPrice: -12 }]);
  });

  test('it is never sized by capital', () => {
    expect(() => ledgerOf([1, 1, 1, 1, 1], { quantity: null })).toThrow('cannot be sized by capital');
  });
});

describe('import', () => {
  let count = 0;
  async function imported(rows: (string | number)[], header = 'close') {
    const file = join(folder, `${++count}.csv`);
    const dated = rows.map((row, day) => `${new Date(Date.UTC(2024, 0, day + 1)).toISOString().slice(0, 10)},${row}`);
    writeFileSync(file, [`date,${header}`, ...dated].join('\n'));
    const { bars, lowest } = await run('importDataset', { files: [file], name: `file-${count}` });
    return [rows.length - bars, lowest];
  }
  const calm = [101.2, 100.4, 102.1, 101.7, 100.9, 101.4];

  test('keeps a fall through zero, and a market that passes 0 and -1 on its way', async () => {
    expect(await imported([20.1, 19.9, 19.8, 18.3, -37.63, 10.01, 13.8])).toEqual([0, -37.63]);
    expect(await imported([3.2, 2.1, 0.9, 0, -1, -2.4, -1, 0, 1.1])).toEqual([0, -2.4]);
    const bars = ['-5.5,-4.2,-6,-5', '-5,-1,-5.2,-2', '-2,0,-2.5,0', '0,1.5,0,1'];
    expect(await imported(bars, 'open,high,low,close')).toEqual([0, -6]);
  });

  test.each([0, -1, -999, -99.99, -101.3])('drops a stand-in of %d among prices near 100', async (standIn) => {
    expect(await imported([...calm, standIn, ...calm])).toEqual([1, undefined]);
  });
});

describe('a market that crosses zero', () => {
  const { bars: above } = simulateMarket('trend', 1, 20_000);
  const bars = lowered(above, above.close[10_000]);
  const features = 'change(close, 4) / atr(14), change(close, 16) / atr(14)';
  const settings = { ...PLANTED_COSTS, quantity: 1 };

  test('a rule makes what it does at any other level, and its timing is judged alike', async () => {
    const results = [];
    for (const [name, prices] of Object.entries({ above, crossing: bars })) {
      await addDataset(name, prices, { simulated: true });
      const rule = 'sign(ema(close, 8) - ema(close, 32))';
      results.push(await run('backtest', { dataset: name, rule, settings: { ...settings, stopLoss: '2atr' } }));
    }
    const [usual, crossing] = results;
    expect(crossing.metrics.netProfit / usual.metrics.netProfit).toBeCloseTo(1, 2);
    for (const { code, passed } of usual.tests)
      expect(crossing.tests).toContainEqual(expect.objectContaining({ code, passed }));
    expect(JSON.stringify(crossing.tests)).not.toMatch(/NaN|Infinity/);
    expect(crossing.warnings.join()).toContain('These prices go down to');
  });

  test('a study has all its rivals, and says once that the prices reach zero', async () => {
    const brief = { ...settings, features, stopLoss: '3atr', folds: 2, seeds: 1 };
    const study = await run('study', { dataset: 'crossing', name: 's', preset: 'ridge', settings: brief });
    expect(study.rivals.filter(({ metrics }) => !metrics?.trades)).toEqual([]);
    expect(JSON.stringify(study).match(/These prices go down to/g)).toHaveLength(1);
  });

  test('what needs returns says so', async () => {
    const dataset = 'crossing';
    await expect(run('backtest', { dataset, rule: '1' })).rejects.toThrow('--set quantity=1');
    const noReturns = 'they have no returns';
    await expect(run('backtest', { dataset, rule: 'sign(trend16)', settings })).rejects.toThrow(noReturns);
    const impact = { ...settings, 'costs.impact': 1 };
    await expect(run('backtest', { dataset, rule: '1', settings: impact })).rejects.toThrow(noReturns);
    await expect(run('train', { dataset, name: 'm', settings })).rejects.toThrow(noReturns);
    await expect(run('scan', { dataset, settings })).rejects.toThrow(noReturns);
  });

  test('an agent learns from formulas of differences, and a session trades it below zero', async () => {
    const market = marketOf(bars);
    const { model } = await fit(market, 'ridge', { ...settings, features });
    expect(model.info.metrics.test.netProfit).toBeGreaterThan(0);
    const session = await createSession(createStrategy(model, datasetOf(market)));
    const random = new Random(1);
    let [price, last] = [-50, null];
    for (let time = 0; time < 60; time++) {
      const [open, close] = [price, (price -= 10 + random.uniform())];
      last = session.onBar([{ time: time * 60e6, open, high: open, low: close, close }]);
    }
    expect(last.instruments[0].units).toBeLessThan(0);
    expect(last.equity).toBeGreaterThan(model.info.accounting.capital);
  });
});
