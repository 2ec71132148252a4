// Formulas as a user meets them: printed, traded, trained on, and joined to other datasets.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { INSTRUMENT_PRESETS } from '../../../src/contract/instrument';
import { DAY, formatTime, HOUR } from '../../../src/contract/time';
import { mapColumns } from '../../../src/market/bars';
import { parseTime } from '../../../src/market/clock';
import { Random } from '../../../src/market/random';
import { createSession } from '../../../src/simulation/session/create';
import { sliceAt } from '../../../src/simulation/session/slice';
import { openStrategy } from '../../../src/simulation/strategy';
import { loadMarket } from '../../../src/workspace/markets';
import { barsOf, FREE, instrument } from '../../support/markets';
import { roughBars } from '../../support/rough-bars';
import { temporaryWorkspace } from '../../support/workspace';

const { folder, workspace, run, cli, addDataset } = temporaryWorkspace();
const _ = NaN;
const HOURLY = { interval: HOUR };
const QUICK = { preset: 'rrl', settings: { ...FREE, steps: 20_000 } };

const hourly = (seed: number, count = 3000) => roughBars(new Random(seed), count, HOURLY);
const own = hourly(1);

async function valuesOn(dataset: string, formula: string): Promise<number[]> {
  return [...(await run('formula', { dataset, formulas: [formula] })).columns[0].values];
}

function write(name: string, text: string): string {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

beforeAll(async () => {
  await addDataset('btc', own, HOURLY);
  await addDataset('eth', hourly(2), HOURLY);
});

test('formula prints CSV that is empty until it has enough bars, and safe in a spreadsheet', async () => {
  await addDataset('three', barsOf([1, 2, 4]));
  const { stdout, stderr } = await cli('formula', 'three', 'sma(close, 2)', '-close', 'sma(close, 9)');
  expect(stdout.split('\n')).toEqual([
    `time,"sma(close, 2)","'-close","sma(close, 9)"`,
    '2024-01-01T00:00:00Z,,-1,',
    '2024-01-01T00:01:00Z,1.5,-2,',
    '2024-01-01T00:02:00Z,3,-4,',
    '',
  ]);
  expect(stderr).toMatch(/sma\(close, 9\) has no value at any bar/);
});

test('the window is told where a mistake is, or is given a plot', async () => {
  const check = (formula: string, more = {}) => run('checkFormula', { dataset: 'btc', formula, ...more });
  expect((await check(' 1 + of("eht", close)', { as: 'input' })).mistake).toMatchObject({
    position: 8,
    length: 5,
    nearest: '"eth"',
  });
  expect((await check('trend17', { as: 'input' })).mistake).toMatchObject({ position: 0, nearest: 'trend16' });
  const { mistake, values, warmUp } = await check('lag(close, 5)', { points: 2 });
  expect([mistake, [...values], warmUp]).toEqual([null, [NaN, own.close.at(-6)], 5]);
});

describe('a rule', () => {
  const rule = '3 * zscore(close, 20)';

  test('is cut to -1..1, is flat until it has enough bars, and is the same trial as its exported signals', async () => {
    await addDataset('ruled', hourly(3), HOURLY);
    const file = join(folder, 'rule.csv');
    await run('exportBacktest', { what: 'signals', file, rule, dataset: 'ruled' });
    const positions = readFileSync(file, 'utf8')
      .trim()
      .split('\n')
      .slice(1)
      .map((line) => Number(line.split(',')[1]));
    const expected = (await valuesOn('ruled', rule)).map((value, bar) =>
      bar < 19 ? 0 : Math.max(-1, Math.min(1, value)),
    );
    expect(positions).toEqual(expected);

    const [byRule, byFile] = [
      await run('backtest', { dataset: 'ruled', rule }),
      await run('backtest', { dataset: 'ruled', positions: file }),
    ];
    expect(byRule.metrics.netProfit).toBeCloseTo(byFile.metrics.netProfit, 4);
    const other = await run('backtest', { dataset: 'ruled', rule: `-${rule}` });
    expect([byRule, byFile, other].map(({ trials }) => trials)).toEqual([1, 1, 2]);
  });

  test('passes the look-ahead check', async () => {
    const { passed, cuts } = await run('checkLookAhead', {
      model: 'btc',
      rule: `on("1d", ${rule}) + of("eth", return)`,
    });
    expect(passed && cuts.every(({ laterMoved }) => laterMoved > 0)).toBe(true);
  });
});

test('a split is no move in a formula, and prices stand at the level of their day', async () => {
  const unsplit = hourly(4, 200);
  const after = (column: Float64Array, by: number) => column.map((value, row) => (row < 150 ? value : value * by));
  const written = {
    ...mapColumns(unsplit, (column) => after(column, 0.25)),
    time: unsplit.time,
    volume: after(unsplit.volume, 4),
  };
  const adjustments = [{ time: formatTime(unsplit.time[150]), kind: 'split', ratio: 0.25, confirmed: true }];
  await addDataset('unsplit', unsplit, HOURLY);
  await addDataset('split', written, { ...HOURLY, adjustments });
  for (const formula of ['rsi(close, 50)', 'atr(14) / close', 'volume / sma(volume, 5)', 'change(log(close))']) {
    expect(await valuesOn('split', formula)).toEqual(await valuesOn('unsplit', formula));
    expect(await valuesOn('btc', `of("split", ${formula})`)).toEqual(
      await valuesOn('btc', `of("unsplit", ${formula})`),
    );
  }
  expect(await valuesOn('btc', 'roc(close / of("split", close))')).toEqual(
    await valuesOn('btc', 'roc(close / of("unsplit", close))'),
  );

  // Prices and volumes are those of the file, in another dataset's formula too.
  const level = written.close[170] * 1.001;
  for (const [formula, expected] of [
    ['close', written.close],
    ['volume', written.volume],
    [`close > ${level}`, written.close.map((price) => +(price > level))],
  ] as const) {
    for (const [dataset, asked] of [
      ['split', formula],
      ['btc', formula.replace(/close|volume/, 'of("split", $&)')],
    ]) {
      const values = await valuesOn(dataset, asked);
      expected.forEach((value, row) => expect(Math.abs(values[row] - value), asked).toBeLessThanOrEqual(1e-12 * value));
    }
  }
  const warningsOn = async (rule: string) => (await run('backtest', { dataset: 'split', rule })).warnings.join();
  expect(await warningsOn(`log(close) > ${Math.log(unsplit.close[0] * 0.9)}`)).toMatch(/depends on the level of price/);
  expect(await warningsOn(`close > ${level}`)).not.toMatch(/depends on the level/);
});

describe('of()', () => {
  const counting = (from: string, count: number, interval: number) => ({
    ...barsOf(Array.from({ length: count }, (_, bar) => bar + 1)),
    time: Float64Array.from({ length: count }, (_, bar) => parseTime(from) + bar * interval),
  });
  const add = (name: string, from: string, count: number, interval: number, terms = {}) =>
    addDataset(name, counting(from, count, interval), { interval, instrument: { ...instrument, ...terms } });

  test('gives the last bar that has closed, of any length', async () => {
    await add('hours', '2024-01-01', 9, HOUR);
    await add('fours', '2024-01-01', 3, 4 * HOUR);
    await addDataset('ticks', counting('2024-01-01', 20, HOUR / 2), { interval: null });
    expect(await valuesOn('hours', 'of("fours", close)')).toEqual([_, _, _, 1, 1, 1, 1, 2, 2]);
    expect(await valuesOn('fours', 'of("hours", sma(close, 2))')).toEqual([3.5, 7.5, 8.5]);
    expect(await valuesOn('fours', 'of("ticks", close)')).toEqual([8, 16, 20]);
    expect((await valuesOn('ticks', 'of("hours", close)')).slice(0, 4)).toEqual([_, _, 1, 1]);
  });

  test('waits a day for daily bars whose closing time is unknown, and no longer than it must for others', async () => {
    const session = (zone: string, close: string) => ({ daysPerYear: 252, zone, hours: { open: '09:00', close } });
    const markets = {
      a: { daysPerYear: 252 },
      b: { daysPerYear: 252 },
      tokyo: session('Asia/Tokyo', '15:00'),
      york: session('America/New_York', '16:00'),
      coin: {},
    };
    for (const [index, [name, terms]] of Object.entries(markets).entries())
      await add(name, '2024-01-01', 3 + index, DAY, terms);
    const second = async (dataset: string, other: string) => (await valuesOn(dataset, `of("${other}", close)`))[1];
    const pairs = [
      ['a', 'b'],
      ['a', 'a'],
      ['tokyo', 'york'],
      ['york', 'tokyo'],
      ['york', 'coin'],
      ['coin', 'york'],
      ['coin', 'a'],
    ];
    expect(await Promise.all(pairs.map(([one, other]) => second(one, other)))).toEqual([1, 2, 1, 2, 1, 2, 2]);
    expect((await valuesOn('btc', 'of("york", close)')).slice(19, 21)).toEqual([_, 1]);
    expect((await run('formula', { dataset: 'a', formulas: ['of("b", close)'] })).warnings.join()).toMatch(
      /not known when/,
    );
  });

  test("does not look past a session's close that cuts a bar short", async () => {
    await add('share', '2024-01-02T19:30Z', 2, HOUR, INSTRUMENT_PRESETS['us-shares']);
    await add('peer', '2024-01-02T18:30Z', 3, HOUR, INSTRUMENT_PRESETS['us-shares']);
    await add('halves', '2024-01-02T19:30Z', 9, HOUR / 2);
    expect(await valuesOn('share', 'of("halves", close)')).toEqual([2, 3]);
    expect(await valuesOn('share', 'of("peer", close)')).toEqual([2, 3]);
  });

  test('goes empty, and says so, when the other dataset ends', async () => {
    await add('short', '2024-01-01', 24, HOUR);
    const { columns, warnings } = await run('formula', { dataset: 'btc', formulas: ['of("short", close)'] });
    expect([columns[0].values[100], columns[0].values[1000]]).toEqual([24, NaN]);
    expect(warnings.join()).toMatch(/"short" ends at 2024-01-01T23:00/);
  });

  test('joins a series that is no price from the time of each value, through an append and an export', async () => {
    const rows = (...values: string[]) =>
      `time,funding_rate\n${values.map((value) => `2024-01-01T${value}\n`).join('')}`;
    await run('importDataset', {
      name: 'funding',
      files: [write('f.csv', rows('02:00Z,0.01', '04:00Z,0', '06:00Z,'))],
    });
    await run('importDataset', {
      name: 'funding',
      append: true,
      files: [write('g.csv', rows('04:00Z,0', '06:00Z,-0.02'))],
    });
    await run('exportDataset', { dataset: 'funding', file: join(folder, 'again.csv') });
    await run('importDataset', { name: 'again', files: [join(folder, 'again.csv')] });
    for (const formula of ['of("funding", funding_rate)', 'of("funding", close)', 'of("again", close)']) {
      expect((await valuesOn('btc', formula)).slice(0, 7)).toEqual([_, 0.01, 0.01, 0, 0, -0.02, -0.02]);
    }
    await expect(run('backtest', { dataset: 'funding', rule: '1' })).rejects.toThrow(
      /cannot be traded.*of\("funding", close\)/,
    );
  });

  test('knows a value with only a date from the end of that day, and one of a period from its end', async () => {
    await run('importDataset', {
      name: 'rates',
      series: true,
      files: [write('r.csv', 'date,rate,spread\n2024-01-01,5,1\n2024-01-02,4,-1\n2024-01-03,3,0\n')],
    });
    expect((await valuesOn('btc', 'of("rates", rate * spread)')).slice(22, 48)).toEqual([_, ...Array(24).fill(5), -4]);
    const file = write('oi.csv', 'time,open interest\n2024-01-01T00:00Z,7\n2024-01-01T02:00Z,8\n2024-01-01T04:00Z,9\n');
    await run('importDataset', { name: 'interest', stamp: 'open', files: [file] });
    expect((await valuesOn('btc', 'of("interest", close)')).slice(0, 4)).toEqual([_, 7, 7, 8]);

    // The same rows, read another way, must not be answered from a cache.
    const source = { kind: 'rule', rule: 'of("interest", close) - 7', dataset: 'btc' };
    const profit = async () => (await run('inspect', { source })).ranges[0].metrics.netProfit;
    const before = await profit();
    await run('deleteDataset', { dataset: 'interest' });
    await run('importDataset', { name: 'interest', files: [file] });
    expect(await profit()).not.toBe(before);
  });

  test('knows a value of uneven dates, or of a single one, from the end of its day', async () => {
    for (const [name, dates] of Object.entries({ meetings: ['01-02', '02-13', '03-26', '05-14'], once: ['01-02'] })) {
      const rows = dates.map((date, index) => `2024-${date},${index + 1}\n`).join('');
      await run('importDataset', { name, series: true, files: [write(`${name}.csv`, `date,target\n${rows}`)] });
      expect((await valuesOn('btc', `of("${name}", close)`)).indexOf(1), name).toBe(47);
    }
  });

  test('makes a result suspect if the other dataset is stamped too early, and only then', async () => {
    const noise = hourly(5);
    const related = barsOf(
      [...own.close].map((close, bar) => close * noise.close[bar]),
      undefined,
      HOUR,
    );
    await addDataset('related', related, HOURLY);
    await addDataset('early', { ...related, time: related.time.map((time) => time - HOUR) }, HOURLY);
    const judged = (rule: string) => run('backtest', { dataset: 'btc', rule, settings: FREE });
    for (const formula of [
      'sign(of("early", return))',
      'of("early", rsi(close, 3)) / 50 - 1',
      'sign(change(of("early", close), 1))',
    ]) {
      const result = await judged(formula);
      expect([result.verdict, JSON.stringify(result)]).toEqual([
        'suspect',
        expect.stringMatching(/The times of \\"early\\" are too early/),
      ]);
    }
    expect((await judged('sign(of("related", return))')).verdict).not.toBe('suspect');
  });
});

describe('a model whose inputs are formulas', () => {
  const feature = ['rsi(close, 14)', 'on("1d", macd(close, 2, 3))', 'zscore(of("other", close) / close, 20)'];
  const signals = async (model = 'm') => [...(await run('signals', { model, dataset: 'btc' })).position];
  let [model, first] = [null, []];

  beforeAll(async () => {
    await addDataset('other', hourly(6, 2900), HOURLY);
    model = await run('train', {
      dataset: 'btc',
      name: 'm',
      feature,
      ...QUICK,
      settings: { ...QUICK.settings, flatBelow: 0, shrinkage: 0 },
    });
    first = await signals();
  });

  test("has them after its preset's inputs, and records the dataset that it joins", async () => {
    const plain = await run('planTraining', { dataset: 'btc', ...QUICK });
    expect(model.features).toEqual([...plain.features, ...feature]);
    const other = await run('showDataset', { dataset: 'other' });
    expect(model.madeOn.joins).toMatchObject([{ name: 'other', hash: other.hash }]);
    expect(other.models).toEqual(['m']);
    const { features } = await run('features', { model: 'm', dataset: 'btc' });
    expect([...features.at(-1).values]).toEqual(await valuesOn('btc', feature[2]));
    expect(new Set(first).size).toBeGreaterThan(100);
  });

  test('is warned of an input that has no value in training', async () => {
    const { warnings } = await run('train', { dataset: 'eth', name: 'w', feature: ['sma(close, 2500)'], ...QUICK });
    expect(warnings.join()).toMatch(/the model ignores them: sma\(close, 2500\)/);
  });

  test('decides the same a bar at a time, with its state saved and restored', async () => {
    const strategy = await openStrategy(workspace, { model: 'm' });
    const market = await loadMarket(workspace, strategy.dataset);
    let session = await createSession(strategy);
    for (let row = 0; row < 200; row++) {
      expect(session.onBar(sliceAt(market, row)).instruments[0].position).toBe(first[row]);
      const saved = JSON.stringify(session.save());
      if (row % 37 === 0) (session = await createSession(strategy)).restore(JSON.parse(saved));
    }
  });

  test('is explained, and laid over a rule that joins something else', async () => {
    const over = { source: { kind: 'rule', rule: 'of("eth", direction)', dataset: 'btc' }, compared: ['m'] };
    const { version } = await run('inspect', over);
    expect(await run('judgeBacktest', { ...over, version })).toHaveLength(2);
    const request = { source: { kind: 'model', model: 'm' } };
    const why = await run('explainBar', { ...request, version: (await run('inspect', request)).version, bar: 500 });
    expect(why.inputs.find(({ name }) => name === feature[2]).raw).toBe((await valuesOn('btc', feature[2]))[500]);
  });

  test("runs in a study's threads, and the study opens again", async () => {
    const request = {
      dataset: 'btc',
      feature,
      ...QUICK,
      settings: { ...QUICK.settings, folds: 2, seeds: 1, flatBelow: 0 },
    };
    const [threaded, alone] = [
      await run('study', { ...request, name: 's', against: ['of("eth", direction)'] }),
      await run('study', { ...request, name: 't' }, { threads: 1 }),
    ];
    expect(threaded.metrics).toEqual(alone.metrics);
    expect(threaded.rivals.at(-1).metrics.trades).toBeGreaterThan(100);
    const { ranges } = await run('inspect', { source: { kind: 'study', study: 's' } });
    expect(ranges[0].metrics.netProfit).toBeCloseTo(threaded.metrics.netProfit, 6);
    expect(await signals(threaded.model)).toHaveLength(3000);
  });

  test('follows that dataset through a rename and newer bars, and says when it is gone', async () => {
    await run('renameDataset', { dataset: 'other', name: 'renamed' });
    await addDataset('other', hourly(7), HOURLY);
    expect(await signals()).toEqual(first);

    const longer = roughBars(new Random(6), 3000, HOURLY);
    await addDataset('longer', longer, HOURLY);
    await run('exportDataset', { dataset: 'longer', file: join(folder, 'longer.csv') });
    await run('importDataset', { name: 'renamed', force: true, files: [join(folder, 'longer.csv')] });
    const later = await signals();
    expect(later.slice(0, 2900)).toEqual(first.slice(0, 2900));
    expect(later.slice(2900)).not.toEqual(first.slice(2900));
    const asMade = await run('inspect', { source: { kind: 'model', model: 'm' } });
    expect(asMade.ranges.at(-1).metrics.netProfit).toBe(model.metrics.test.netProfit);

    await expect(run('deleteDataset', { dataset: 'renamed' })).rejects.toThrow(/the models/);
    await run('deleteDataset', { dataset: 'renamed', force: true });
    await expect(run('checkLookAhead', { model: 'm' })).rejects.toThrow(/"other" through of\(\).*no longer/);
    expect((await run('backtest', { dataset: 'btc', model: 'm' })).warnings.join()).toMatch(
      /"other", which of\(\) reads, has been replaced/,
    );
    await run('deleteDataset', { dataset: 'other' });
    await expect(signals()).rejects.toThrow(/"other" through of\(\).*no longer/);
  });
});
