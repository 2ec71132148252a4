import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import { beforeAll, describe, expect, test } from 'vitest';
import { standardise } from '../../../src/features/scaler';
import { mapColumns } from '../../../src/market/bars';
import { simulateBasket } from '../../../src/market/simulated-basket';
import { loadTensorFlow } from '../../../src/nn/tensorflow/runtime';
import { openOnnx } from '../../onnxruntime/stepper';
import { closesOf } from '../../support/baskets';
import { barsOf } from '../../support/markets';
import { temporaryWorkspace } from '../../support/workspace';

const { run, cli, addBasket, addDataset, folder } = temporaryWorkspace();
const rowsOf = (text: string) =>
  Papa.parse(text.trim(), { header: true, dynamicTyping: (name) => name !== 'time' }).data;
let files = 0;
function fileOf(content): string {
  const file = join(folder, `positions-${files++}.csv`);
  writeFileSync(file, typeof content === 'string' ? content : Papa.unparse(content));
  return file;
}
async function exported(what, source) {
  const { file } = await run('exportBacktest', { what, file: join(folder, `export-${files++}.csv`), ...source });
  return rowsOf(readFileSync(file, 'utf8'));
}
const backtest = (content, more = {}) => run('backtest', { dataset: 'world', positions: fileOf(content), ...more });
const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

const members = simulateBasket(3, { members: 4, years: 4, edge: 6 });
members[0].name = 'EQ, 1';
members[3].bars = mapColumns(members[3].bars, (column) => column.subarray(0, 900));
let model;
beforeAll(async () => {
  await addBasket('world', members);
  await addDataset('alone', members[1].bars, { interval: members[1].interval });
  model = await run('train', {
    dataset: 'world',
    name: 'pooled',
    feature: ['rank(momentum64)'],
    settings: { updates: 50 },
  });
});

describe("a basket's signals", () => {
  let [signals, own] = [];
  beforeAll(async () => {
    signals = await exported('signals', { model: 'pooled' });
    own = await run('backtest', { dataset: 'world', model: 'pooled' });
  });

  test('are in time order, with a line for each member from its first bar to its last, and print alike', async () => {
    const times = signals.map(({ time }) => time);
    expect(times).toEqual(times.toSorted());
    const ended = signals.filter(({ symbol }) => symbol === 'MT1');
    expect(ended.length).toBeGreaterThan(900);
    expect([1000 * Date.parse(ended.at(-1).time), ended.at(-1).weight]).toEqual([members[3].bars.time[899], 0]);
    const { stdout } = await cli('signals', 'pooled', 'world');
    expect(stdout.split('\n')[0]).toBe('time,symbol,position,weight');
    expect(rowsOf(stdout)).toEqual(signals);
  });

  test.each([
    ['both columns', ['position', 'weight'], {}],
    ['weights alone', ['weight'], {}],
    ['positions, allocated alike', ['position', 'weight'], { allocation: 'correlation', volTarget: 0.1 }],
  ])(
    'come back as %s with the same profit, as the same trial, and in sample where they were',
    async (_, columns, settings) => {
      const back = await backtest(Papa.unparse(signals, { columns: ['time', 'symbol', ...columns] }), { settings });
      expect(Math.abs(own.metrics.netProfit)).toBeGreaterThan(1000);
      expect([back.metrics.netProfit, back.trials]).toEqual([own.metrics.netProfit, own.trials]);
      expect(back.evidence.range).toEqual(own.evidence.range);
      expect(back.warnings.join()).toContain('follow the signals of a model');
    },
  );

  test('say that their weights are those before stops, and only where there are stops', async () => {
    const printed = (...more) => cli('signals', 'pooled', 'world', ...more);
    expect((await printed('--set', 'stopLoss=3atr')).stderr).toContain('before stops');
    expect((await printed()).stderr).not.toContain('before stops');
  });

  test('end with what the model holds now', async () => {
    const { members: held, weight } = await run('lastPosition', { model: 'pooled' });
    const last = signals.slice(-3).map(({ symbol, position, weight }) => ({ symbol, position, weight }));
    expect(held).toEqual(last.toSorted((a, b) => Math.abs(b.weight) - Math.abs(a.weight)));
    expect(weight).toBeCloseTo(sum(last.map(({ weight }) => weight)), 9);
  });

  test('of a study or a rule come back as the same trial, with nothing in sample', async () => {
    const study = await run('study', {
      dataset: 'world',
      name: 'folds',
      settings: { folds: 2, seeds: 1, updates: 50 },
    });
    const back = await backtest(await exported('signals', { study: 'folds' }));
    expect([back.metrics.netProfit, back.trials]).toEqual([study.metrics.netProfit, study.trials]);
    expect(back.warnings.join()).not.toContain('in sample');

    const source = { dataset: 'world', rule: 'rank(roc(close, 5))' };
    const ruled = await run('backtest', source);
    const again = await backtest(await exported('signals', source));
    expect([again.metrics.netProfit, again.trials]).toEqual([ruled.metrics.netProfit, ruled.trials]);
  });

  test("are what its ONNX and TF.js exports give, from each member's features", async () => {
    const { description } = await run('exportModel', { model: 'pooled', file: join(folder, 'pooled.onnx') });
    expect(description).toMatch(/a state for each instrument[^]*before allocation/);
    const { time, symbol, features } = await run('features', { model: 'pooled', dataset: 'world' });
    const onnx = await openOnnx(join(folder, 'pooled.onnx'));
    const own = signals.filter((line) => line.symbol === 'FX1');
    const wanted = new Map(own.map(({ time, position }) => [1000 * Date.parse(time), position]));
    const lines = [...time.keys()].filter((line) => symbol[line] === 'FX1').slice(0, 100);
    for (const line of lines) {
      const { target } = await onnx.step(features.map(({ values }) => values[line]));
      expect(target.data[0]).toBeCloseTo(wanted.get(time[line]), 4);
    }

    const { beside } = await run('exportModel', { model: 'pooled', file: join(folder, 'pooled.json') });
    const { weightsManifest, ...saved } = JSON.parse(readFileSync(join(folder, 'pooled.json'), 'utf8'));
    const { tf } = loadTensorFlow();
    const weightData = new Uint8Array(readFileSync(beside[0])).buffer;
    const layers = await tf.loadLayersModel(
      tf.io.fromMemory({ ...saved, weightSpecs: weightsManifest[0].weights, weightData }),
    );
    const { scaler } = layers.getUserDefinedMetadata();
    const window = lines.map((line) => [...features.map(({ values }, i) => standardise(values[line], scaler[i])), 0]);
    const [mixes] = layers.predict([tf.tensor3d([window]), tf.zeros([1, 1])])[0].arraySync();
    lines.forEach((line, step) => expect(mixes[step][2] - mixes[step][0]).toBeCloseTo(wanted.get(time[line]), 4));
  });
});

test('what a model holds follows its basket when bars are appended', async () => {
  const daily = simulateBasket(4, { members: 2, years: 2, edge: 6 });
  const linesOf = ({ name, bars: { time, close } }) =>
    Array.from(time, (at, bar) => ({
      date: new Date(at / 1000).toISOString().slice(0, 10),
      symbol: name,
      close: close[bar],
    }));
  const lines = daily.flatMap(linesOf);
  await run('importDataset', {
    files: [fileOf(lines.filter(({ date }) => date < '2001-10'))],
    name: 'growing',
    basket: true,
  });
  await run('train', { dataset: 'growing', name: 'early', preset: 'ridge' });
  await run('importDataset', {
    files: [fileOf(lines.filter(({ date }) => date > '2001-09'))],
    name: 'growing',
    append: true,
  });
  const { dates, members: held } = await run('lastPosition', { model: 'early' });
  expect([dates.time, held.length]).toEqual([lines.at(-1).date, 2]);
});

test('trades and equity name the members, and add up', async () => {
  const [trades, equity] = [
    await exported('trades', { model: 'pooled' }),
    await exported('equity', { model: 'pooled' }),
  ];
  const last = equity.at(-1);
  const tested = trades.filter(({ range }) => range === last.range);
  for (const { name } of members) {
    const profit = sum(tested.filter(({ symbol }) => symbol === name).map(({ profit }) => profit));
    expect(profit).toBeCloseTo(last[`profit_${name}`], 6);
  }
  expect(sum(tested.map(({ profit }) => profit))).toBeCloseTo(model.metrics.test.netProfit, 6);
  for (const row of equity) {
    expect(sum(members.map(({ name }) => row[`profit_${name}`]))).toBeCloseTo(row.equity - 100_000, 6);
    expect(row.gross_exposure).toBeGreaterThanOrEqual(Math.abs(row.net_exposure) - 1e-6);
  }
});

describe("a user's own file", () => {
  const free = { settings: { 'costs.rate': 0, 'costs.slippage': 0 } };
  const onPair = (text, more = {}) => backtest(text, { dataset: 'pair', ...free, ...more });
  beforeAll(async () => {
    const closes = { A: [100, 100, 105, 105, 105], B: [100, 100, null, 200, 190] };
    await addBasket(
      'pair',
      Object.entries(closes).map(([name, own]) => ({ name, bars: closesOf(own), instrument: members[0].instrument })),
    );
    const hourly = ['A', 'B'].map((name) => ({
      name,
      interval: 3600e6,
      bars: barsOf([100, 100, 110, 110, 110], undefined, 3600e6),
    }));
    await addBasket('hourly', hourly);
  });

  test('has its weights traded as they are, and never before their dates', async () => {
    const { metrics, warnings } = await onPair('date,ticker,weight\n2024-01-01,a,1.5\n');
    expect(metrics.netProfit).toBeCloseTo(7500, 6);
    expect(warnings.join()).toContain('no positions for 1 member (B)');
    // It is filled at the next close, which has the jump behind it.
    const late = await onPair('date,symbol,weight\n2024-01-02,B,1\n2024-01-02,A,0\n');
    expect(late.metrics.netProfit).toBeCloseTo(-5000, 6);
    const capped = await onPair('date,weight\n2024-01-01,1.5\n', {
      symbol: 'A',
      settings: { ...free.settings, maxWeight: 1 },
    });
    expect(capped.metrics.netProfit).toBeCloseTo(5000, 6);
  });

  test('may have a column for each member, of weights or of signals', async () => {
    const wide = await onPair(',date,b,A,Cash\n0,2024-01-01,-20%,0.6,0.6\n1,2024-01-03,,0.6,0.4\n');
    // B doubles, and falls by 5% before the order that brings it back to its weight can fill.
    expect(wide.metrics.netProfit).toBeCloseTo(3000 - 20_000 + 2000, 2);
    const signals = 'date,A,B\n2024-01-01,1,1\n';
    expect((await onPair(signals)).warnings.join()).toContain('they are positions');
    const profit = async (allocation) =>
      (await onPair(signals, { settings: { ...free.settings, allocation } })).metrics.netProfit;
    expect(await profit('none')).toBeCloseTo(2 * (await profit('equal-weight')), 6);
  });

  test('that lists a whole portfolio at each time closes the members that it leaves out', async () => {
    const profit = async (lines) => (await onPair(`date,symbol,weight\n${lines}`)).metrics.netProfit;
    const listed = await onPair('date,symbol,weight\n2024-01-01,B,1\n2024-01-03,A,1\n');
    expect(listed.warnings.join()).toContain('is closed there');
    expect(listed.metrics.netProfit).toBe(await profit('2024-01-01,B,1\n2024-01-03,A,1\n2024-01-03,B,0\n'));
    const unclear = await onPair('date,symbol,weight\n2024-01-01,B,0.5\n2024-01-03,A,0.6\n');
    expect(unclear.warnings.join()).toContain('never closes a member');
  });

  test('that is stamped at the opens of months acts at their ends, in a symbol with few rows too', async () => {
    const days = Array.from({ length: 400 }, (_, day) => day);
    // B doubles in the middle of March.
    const closes = { A: days.map(() => 100), B: days.map((day) => (day < 75 ? 100 : 200)) };
    await addBasket(
      'months',
      Object.entries(closes).map(([name, own]) => ({ name, bars: closesOf(own) })),
    );
    const months = Array.from({ length: 12 }, (_, month) => `2024-${String(month + 1).padStart(2, '0')}-01,A,0.1`);
    const profit = async (from, to) => {
      const lines = ['date,symbol,weight', ...months, `${from},B,1`, `${to},B,0`];
      return (await onPair(lines.join('\n'), { dataset: 'months' })).metrics.netProfit;
    };
    expect(await profit('2024-03-01', '2024-04-01')).toBe(0);
    expect(await profit('2024-02-01', '2024-03-01')).toBeCloseTo(100_000, 6);
  });

  test('has its times read in their zone', async () => {
    const profit = async (zone) =>
      (await onPair('time,symbol,weight\n2024-01-01 01:00,A,1\n', { dataset: 'hourly', zone })).metrics.netProfit;
    expect([await profit('UTC'), await profit('Atlantic/Azores')]).toEqual([10_000, 0]);
  });

  test.each([
    ['date,symbol,weight\n2024-01-01,A,1\n2024-01-01,C,1\n', 'positions in C, which the basket "pair" does not have'],
    ['date,position\n2024-01-01,1\n', 'does not say which member'],
    ['date,X,Y\n2024-01-01,1,0\n', 'does not say which member'],
    ['date,A,C\n2024-01-01,1,0.5\n', 'positions in C, which'],
    ['date,A,B\n2024-01-01,0.5,50\n', '"50"'],
    ['date,A,B\n2024-01-01,0.5,0.5\n2024-01-02,0.5,\n2024-01-03,0.5,0.5\n', 'empty'],
    ['date,symbol,weight\n2024-01-01,A,25\n', '"25"'],
    ['date,symbol,position\n2025-01-01,A,1\n', '"A"'],
  ])('is refused as %j', (text, words) => expect(onPair(text)).rejects.toThrow(words));
});

test('formula has a line for each bar of each member, and reads other datasets', async () => {
  const { stdout } = await cli('formula', 'world', 'close', 'rank(close / of("alone", close))');
  const rows = rowsOf(stdout);
  expect(rows).toHaveLength(sum(members.map(({ bars }) => bars.time.length)));
  expect(rows.filter(({ symbol }) => symbol === 'BD1').map(({ close }) => close)).toEqual([...members[1].bars.close]);
  expect(Object.values(rows.at(-1)).at(-1)).toBeOneOf([-1, 0, 1]);
  await expect(run('formula', { dataset: 'alone', formulas: ['of("world", close)'] })).rejects.toThrow('is a basket');
  await expect(run('backtest', { dataset: 'alone', model: 'pooled' })).rejects.toThrow('instruments of a basket');
});

test('the look-ahead check passes a model and a rule', async () => {
  for (const request of [{ model: 'pooled' }, { dataset: 'world', rule: 'rank(move)' }]) {
    const { passed, cuts } = await run('checkLookAhead', request);
    expect([passed, cuts.every(({ laterMoved }) => laterMoved > 100)]).toEqual([true, true]);
  }
});

test.each([
  ['scan', { dataset: 'world' }],
  ['power', { dataset: 'world' }],
  ['paperExperiment', { dataset: 'world' }],
  ['paperTable', { models: ['pooled'] }],
])('%s refuses a basket', (name, request) => expect(run(name, request)).rejects.toThrow('"world" is a basket'));
