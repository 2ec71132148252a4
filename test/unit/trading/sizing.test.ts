import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LONG_PNL, PNL_COLUMNS, pnlTableOf } from '../../../src/agents/pnl-table';
import { DAY } from '../../../src/contract/time';
import { Random } from '../../../src/market/random';
import { Environment } from '../../../src/trading/environment';
import { runLedger } from '../../../src/trading/ledger';
import { metricsOf, periodReturns } from '../../../src/trading/metrics';
import { sampleDeviation } from '../../../src/trading/ratios';
import { accountConfigOf, barsOf, FREE, instrument, marketOf } from '../../support/markets';
import { temporaryWorkspace } from '../../support/workspace';

const daily = (closes, more = {}) =>
  marketOf(barsOf(closes, undefined, DAY), { interval: DAY, instrument: { ...instrument, ...more } });
const whole = (market) => ({ start: 0, end: market.bars.time.length });
function trade(market, positions, settings = {}) {
  const config = accountConfigOf({ ...FREE, ...settings }, market);
  return { config, ...runLedger(market, config, positions, whole(market)) };
}
function walk(seed, length, deviationAt) {
  const random = new Random(seed);
  let price = 100;
  return Array.from({ length }, (_, row) => (price *= Math.exp(deviationAt(row) * random.normal())));
}

test('a contract of 27,000 on a capital of 100,000: three in full, two at 0.6, and none at 0.1', () => {
  const market = daily([540, 540, 540, 540], { multiplier: 50, lot: 1 });
  expect([...trade(market, [1, -0.6, 0.1, 0]).units]).toEqual([0, 3, -2, 0]);
  expect([...trade(market, [1, 1, 1, 1], { quantity: 9, maxLeverage: 2 }).units]).toEqual([0, 7, 7, 7]);
});

test('compounding sizes by equity, and a loss still has no positive Sharpe ratio', () => {
  const market = daily([100, 150, 150, 90, 90]);
  const ledger = trade(market, [1, 0, 1, 0, 0], { compound: true });
  expect([...ledger.equity]).toEqual([100_000, 150_000, 150_000, 90_000, 90_000].map((one) => expect.closeTo(one, 6)));
  const { sharpe, yearlyReturn, calmar } = metricsOf(market, ledger.config, ledger);
  expect(sharpe).toBeLessThan(0);
  expect([yearlyReturn, calmar]).toEqual([1, 0.4].map((drawdown) => expect.closeTo((0.9 ** 73.05 - 1) / drawdown, 9)));
});

test('a volatility target is met in a calm market and in a wild one, with few trades', () => {
  const market = daily(walk(1, 3000, (row) => (row < 1500 ? 0.004 : 0.04)));
  const ledger = trade(market, new Array(3000).fill(1), { volTarget: 0.15 });
  const { returns } = periodReturns(market, ledger.config, ledger);
  for (const from of [100, 1600])
    expect(sampleDeviation(returns.subarray(from, from + 1400)) * Math.sqrt(365)).toBeCloseTo(0.15, 1.7);
  expect(ledger.units.filter((units, row) => row > 0 && units !== ledger.units[row - 1]).length).toBeLessThan(200);
});

test("training's rewards and its table follow the volatility target", () => {
  const market = daily(walk(2, 200, (row) => 0.002 * (1 + row / 20)));
  const ledger = trade(market, new Array(200).fill(1), { volTarget: 0.1 });
  const environment = new Environment(market, ledger.config);
  environment.reset(0);
  expect(market.bars.time.reduce((sum) => sum + environment.step(1), 0)).toBeCloseTo(ledger.netProfit, 6);
  const { pnl, unit } = pnlTableOf(market, ledger.config, whole(market));
  const resized = ledger.units.findLastIndex((units, row) => units !== ledger.units[row - 1]);
  expect(pnl.every(Number.isFinite)).toBe(true);
  expect(unit * pnl[PNL_COLUMNS * (resized - 1) + LONG_PNL]).toBeCloseTo(
    ledger.equity[resized] - ledger.equity[resized - 1],
    2,
  );
});

/** The scale at each close, worked out afresh from all the bars up to it. */
function scalesOf(closes, target, limit) {
  let scale = 0;
  return closes.map((_, now) => {
    if (now < 20) return 0;
    const days = Array.from({ length: now }, (_, index) => index + 1);
    const faded = (valueOf) => days.reduce((sum, day) => sum + Math.exp((day - now) / 30) * valueOf(day), 0);
    const variance = (365.25 * faded((day) => Math.log(closes[day] / closes[day - 1]) ** 2)) / faded(() => 1);
    const wanted = Math.min(limit, target / Math.sqrt(variance));
    return (scale = Math.abs(scale / wanted - 1) > 0.1 ? wanted : scale);
  });
}

test('under any sizing, equity is what a plain cash book has', () => {
  const settings = fc.record({
    volTarget: fc.constantFrom(null, 0.1, 0.8),
    maxLeverage: fc.constantFrom(null, 0.7, 2),
    compound: fc.boolean(),
    'costs.rate': fc.constant(0.001),
  });
  const property = fc.property(fc.nat(), settings, fc.constantFrom(undefined, 1, 25), (seed, given, lot) => {
    const [closes, random] = [walk(seed, 70, (row) => (row < 40 ? 0.01 : 0.03)), new Random(seed)];
    let wanted = 0;
    const positions = closes.map(() => (wanted = random.uniform() < 0.2 ? 2 * random.uniform() - 1 : wanted));
    const ledger = trade(daily(closes, { lot, multiplier: 2 }), positions, given);
    const limit = given.maxLeverage ?? (given.volTarget ? 10 : Infinity);
    const scales = given.volTarget ? scalesOf(closes, given.volTarget, limit) : closes.map(() => 1);
    let [cash, units, weight] = [100_000, 0, 0];
    closes.slice(0, -1).forEach((price, row) => {
      if (positions[row] * scales[row] !== weight) {
        weight = positions[row] * scales[row];
        const equity = cash + 2 * units * price;
        const [full, most] = [scales[row] * (given.compound ? equity : 100_000), limit * equity].map((money) =>
          lot ? Math.floor(money / (2 * price * lot)) : money / (2 * price),
        );
        const size = Math.abs(positions[row]) * full;
        const bought = Math.sign(weight) * (lot ?? 1) * Math.min(most, lot ? Math.round(size) : size) - units;
        cash -= 2 * price * (bought + 0.001 * Math.abs(bought));
        units += bought;
      }
      expect(ledger.equity[row + 1]).toBeCloseTo(cash + 2 * units * closes[row + 1], 5);
    });
  });
  fc.assert(property, { seed: 1, numRuns: 150 });
});

const { folder, run, addDataset } = temporaryWorkspace();

test('impossible sizing is named', async () => {
  const { bars, instrument: future } = daily(
    walk(3, 300, () => 0.001),
    { multiplier: 2000, lot: 1 },
  );
  await addDataset('future', bars, { interval: DAY, instrument: future });
  const backtest = (settings) => run('backtest', { dataset: 'future', rule: '1', settings });
  const tooSmall = /100,000 USD is too small for one lot on 100% of the bars/;
  expect((await backtest({})).warnings.join()).toMatch(tooSmall);
  await expect(run('train', { dataset: 'future', name: 'm', preset: 'rrl' })).rejects.toThrow(tooSmall);
  await expect(backtest({ quantity: 1.5 })).rejects.toThrow('not a whole number of lots');
  await expect(backtest({ quantity: 1, volTarget: 0.1 })).rejects.toThrow('cannot both be set');
  await expect(backtest({ volTarget: 15 })).rejects.toThrow('volTarget');
});

test('signals give weights, which trade the same when they are read back, with the target or without it', async () => {
  await addDataset(
    'calm',
    barsOf(
      walk(4, 400, () => 0.004),
      undefined,
      DAY,
    ),
    { interval: DAY },
  );
  const [source, file] = [{ dataset: 'calm', rule: 'sign(change(close, 5))' }, join(folder, 'signals.csv')];
  const settings = { volTarget: 0.2 };
  await run('exportBacktest', { what: 'signals', file, ...source, settings });
  expect(readFileSync(file, 'utf8')).toMatch(/^time,position,weight\n[^]*,-1,-2\.\d+\n/);
  const { netProfit } = (await run('backtest', { ...source, settings })).metrics;
  for (const again of [settings, {}]) {
    const { metrics } = await run('backtest', { dataset: 'calm', positions: file, settings: again });
    expect(metrics.netProfit).toBeCloseTo(netProfit, 6);
  }
});

test('positions that are too small for a lot are warned of', async () => {
  const { bars, instrument: future } = daily(
    walk(5, 60, () => 0.001),
    { multiplier: 270, lot: 1 },
  );
  await addDataset('lots', bars, { interval: DAY, instrument: future });
  const warningsOf = async (settings) =>
    (await run('backtest', { dataset: 'lots', rule: '0.1', settings })).warnings.join();
  expect(await warningsOf({})).toContain('100% of the wanted positions are under half a lot');
  expect(await warningsOf({ capital: 1e6 })).toBe('');
});

/** Returns how many trials each backtest adds to the count. */
function newTrialsOn(dataset) {
  const count = async (request) => (await run('backtest', { dataset, ...request })).trials;
  return async (first, ...others) => {
    const counts = [];
    for (const request of [first, ...others]) counts.push(await count(request));
    return others.map((_, index) => counts[index + 1] - counts[index]);
  };
}

test('each sizing of a rule is a trial, and a capital is one only where positions are whole lots', async () => {
  await addDataset(
    'tried',
    barsOf(
      walk(6, 300, () => 0.01),
      undefined,
      DAY,
    ),
    { interval: DAY },
  );
  const added = (...all) =>
    newTrialsOn('tried')(...all.map((settings) => ({ rule: 'sign(change(close, 7))', settings })));
  const sizings = [{ volTarget: 0.1 }, { compound: true }, { maxLeverage: 1 }];
  expect(await added({}, { capital: 500 }, ...sizings, { volTarget: 0.1, 'costs.rate': 0 })).toEqual([0, 1, 1, 1, 0]);
  // A fixed quantity is another sizing than a fixed value, and so is each set of stops.
  expect(await added({}, { quantity: 5 }, { quantity: 50 })).toEqual([1, 0]);
  const stops = [{ stopLoss: 0.02 }, { stopLoss: '2%' }, { stopLoss: '2atr' }, { trailingStop: 0.02 }];
  expect(await added({}, ...stops)).toEqual([1, 0, 1, 1]);
  await run('editDataset', { dataset: 'tried', lot: 1 });
  expect(await added({}, { capital: 500 }, {})).toEqual([1, 0]);
});

test("a model's signals are its own trial only when they are sized as it was", async () => {
  const random = new Random(7);
  let [price, drift] = [100, 0];
  const closes = Array.from({ length: 1500 }, (_, row) => {
    drift = 0.6 * drift + 0.004 * (2 + Math.sin(row / 50)) * random.normal();
    return (price *= Math.exp(drift));
  });
  await addDataset('trend', barsOf(closes, undefined, DAY), { interval: DAY });
  await run('train', { dataset: 'trend', name: 'sized', preset: 'ridge', settings: { ...FREE, volTarget: 0.2 } });
  const [file, own] = ['sized.csv', 'own.csv'].map((name) => join(folder, name));
  await run('exportBacktest', { what: 'signals', file, dataset: 'trend', model: 'sized' });
  const [names, ...rows] = readFileSync(file, 'utf8')
    .trim()
    .split('\n')
    .map((line) => line.split(','));
  const reweighted = rows.map((cells, row) => {
    const position = Number(cells[names.indexOf('position')]);
    return [cells[0], position, position * (row % 7 < 3 ? 1 : 0.2)].join();
  });
  writeFileSync(own, ['time,position,weight', ...reweighted].join('\n'));

  const added = await newTrialsOn('trend')(
    { model: 'sized' },
    { positions: file },
    { positions: file, settings: { volTarget: 0.2 } },
    { positions: file, settings: { compound: true } },
    { positions: own },
    { model: 'sized', settings: { volTarget: null } },
  );
  expect(added).toEqual([0, 0, 1, 1, 1]);
  const { warnings } = await run('backtest', { dataset: 'trend', positions: own });
  expect(warnings.join()).toMatch(/signals of a model/);
});
