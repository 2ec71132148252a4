import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import { beforeAll, describe, expect, test } from 'vitest';
import { DAY, formatTime, MINUTE } from '../../src/contract/time';
import { html } from '../../src/presentation/html/html';
import { simulateMarket } from '../../src/market/simulated';
import { profitHistogram } from '../../src/trading/breakdowns';
import { barsOf, FREE, PLANTED_COSTS } from '../support/markets';
import { temporaryWorkspace } from '../support/workspace';

const { folder, run, cli, addDataset } = temporaryWorkspace();
const train = (name, preset, settings, dataset = 'sp500-daily') => run('train', { dataset, name, preset, settings });
const QUICK = { epochs: 5, starts: 1, flatBelow: 0 };
const quick = { kind: 'model', model: 'quick' };
const sum = (values) => values.reduce((a, b) => a + (b ?? 0), 0);
const readCsv = (file) => Papa.parse(readFileSync(file, 'utf8').trim(), { header: true, dynamicTyping: true }).data;

/** An inspection, and the means to ask more of it. */
async function open(source, more = {}) {
  const inspection = await run('inspect', { source, ...more });
  const ask = (name, request = {}) => run(name, { source, ...more, version: inspection.version, ...request });
  const { candles } = JSON.parse(await ask('chartWindow', { view: inspection.rows, maxCandles: 100 }));
  const list = (listing) => ask('listTrades', { listing, offset: 0, count: 1000 });
  return { ...inspection, result: inspection.ranges.find(({ outOfSample }) => outOfSample), candles, ask, list };
}

let model;
beforeAll(async () => {
  await run('addSamples', {});
  model = await train('quick', 'rrl', QUICK);
  const { bars } = simulateMarket('trend', 1, 12_000);
  const part = (start, end) => ({
    ...Object.fromEntries(Object.entries(bars).map(([name, column]) => [name, column.slice?.(start, end) ?? column])),
  });
  await addDataset('whole', bars);
  await addDataset('middle', part(2000, 7000));
  await addDataset('inside', part(2500, 5000));
  await train('minutes', 'rrl', { ...QUICK, ...PLANTED_COSTS }, 'middle');
});

describe('a model on its own bars', () => {
  test('has the figures that training reported, and the chart ends each range on them', async () => {
    const { ranges, candles, fixedZone } = await open(quick);
    expect(model.metrics.test.trades).toBeGreaterThan(0);
    expect(fixedZone).toBe('UTC');
    ['train', 'validation', 'test'].forEach((name, index) => {
      const { metrics, buyAndHold, start, end, outOfSample } = ranges[index];
      expect([metrics, buyAndHold, outOfSample]).toEqual([model.metrics[name], model.buyAndHold[name], index === 2]);
      const own = candles.filter((candle) => candle.start >= start && candle.end <= end);
      expect(own.at(-1).equity.close - 100_000).toBeCloseTo(metrics.netProfit, 6);
      expect(Math.max(...own.map(({ drawdown }) => drawdown))).toBeCloseTo(metrics.maxDrawdown, 12);
    });
  });

  test('is never drawn on other terms than its figures, and other costs are no new trial', async () => {
    const { version, rows, ask } = await open(quick);
    const [{ trials }] = await ask('judgeBacktest');
    const dearer = await open(quick, { settings: { 'costs.rate': 0.01 } });
    expect(dearer.result.metrics.netProfit).toBeLessThan(model.metrics.test.netProfit);
    expect(await dearer.ask('judgeBacktest')).toMatchObject([
      { trials, evidence: { netProfit: dearer.result.metrics.netProfit } },
    ]);

    const request = { version, view: rows, maxCandles: 100 };
    await expect(dearer.ask('chartWindow', request)).rejects.toThrow('has changed');
    const { candles } = JSON.parse(await ask('chartWindow', request));
    expect(candles.at(-1).equity.close - 100_000).toBeCloseTo(model.metrics.test.netProfit, 6);
  });

  test('is charted from its first row if its split skips early bars', async () => {
    const { ranges } = await train('late', 'rrl-published', { epochs: 5 });
    const late = await open({ kind: 'model', model: 'late' });
    expect(ranges.train.start).toBeGreaterThan(0);
    expect(late.candles[0].start).toBe(ranges.train.start);
    expect(late.ranges.map(({ label }) => label)).toEqual(['Train', 'Test']);
    expect(late.published.plots.sharpe.values).toHaveLength(5);
  });

  test('breaks down by side, month and trade into parts that sum to the whole', async () => {
    const { ask, result, list } = await open(quick, { settings: { 'costs.carryShort': 0.05 } });
    const { long, short, years, histogram, hours } = await ask('breakDown', { range: 2 });
    for (const [side, figures] of [
      [1, long],
      [-1, short],
    ]) {
      const listed = await list({ range: 2, side });
      expect(figures.trades).toBe(listed.total);
      expect(figures.netProfit).toBeCloseTo(listed.profit, 6);
    }
    expect(long.netProfit + short.netProfit).toBeCloseTo(result.metrics.netProfit, 6);
    expect(sum(years.flatMap(({ months }) => months))).toBeCloseTo(result.metrics.totalReturn, 10);
    expect(sum(histogram.map(({ trades }) => trades))).toBe(result.metrics.trades);
    expect(hours).toBeNull();
  });

  test('explains the decision that opened a trade, weightiest input first', async () => {
    const { ask, list } = await open(quick);
    const [trade] = (await list({ range: 2 })).trades;
    const { position, inputs } = await ask('explainBar', { bar: trade.decisionBar });
    expect(Math.sign(position)).toBe(trade.side);
    const sizes = inputs.map(({ effect }) => Math.abs(effect));
    expect(sizes).toEqual(sizes.toSorted((a, b) => b - a));
    await expect(ask('explainBar', { bar: 1e7 })).rejects.toThrow('not in this backtest');
  });
});

describe('a model on other bars', () => {
  test('is cut where its knowledge begins and ends, and only what is later is its result', async () => {
    const { ranges, warnings, result } = await open({ kind: 'model', model: 'minutes', dataset: 'whole' });
    expect(ranges.map(({ label, start, outOfSample }) => [label, start, outOfSample])).toEqual([
      ['Earlier', 0, false],
      ['Overlap', 2000, false],
      ['Later', 6000, true],
    ]);
    expect(warnings).toEqual([expect.stringContaining('trained')]);
    const { metrics } = await run('backtest', { dataset: 'whole', model: 'minutes', from: result.from });
    expect(result.metrics).toEqual(metrics);
  });

  test('has no result and no verdict where it saw every date', async () => {
    const { result, ask } = await open({ kind: 'model', model: 'minutes', dataset: 'inside' });
    expect(result).toBeUndefined();
    expect(await ask('judgeBacktest')).toEqual([null]);
  });

  test('is warned of another interval', async () => {
    const { warnings } = await open({ ...quick, dataset: 'whole' });
    expect(warnings.join()).toContain('learned on 1d bars and these are 1m');
  });
});

test('a warning ends the dates that a model saw before its test range begins', async () => {
  const { warnings } = await run('backtest', { dataset: 'sp500-daily', model: 'quick' });
  const [, last] = /overlap \S+ to ([\d-]+)/.exec(warnings.join());
  expect([last >= model.ranges.validation.dates.last, last < model.ranges.test.dates.first]).toEqual([true, true]);
});

test('a model laid over another trades on its terms, and is judged only on what it never saw', async () => {
  await train('greedy', 'rrl', { ...QUICK, ...FREE, split: '0.95,0.05,0' });
  await train('other', 'rrl', { ...QUICK, ...FREE, seed: 2 });
  const { result, compared, warnings, candles, ask } = await open(quick, { compared: ['other', 'greedy'] });
  const settings = { 'costs.rate': model.accounting.costs.rate, 'costs.slippage': model.accounting.costs.slippage };
  const alone = await run('backtest', { dataset: 'sp500-daily', model: 'other', from: result.from, settings });
  expect(result.compared[0]).toEqual(alone.metrics);
  expect(candles.at(-1).compared[0].close - 100_000).toBeCloseTo(alone.metrics.netProfit, 6);
  expect(compared).toEqual([{ name: 'other', inSampleOn: ['train', 'validation'] }]);
  expect(warnings).toEqual([expect.stringMatching(/^greedy: It is left out.*in sample/)]);
  const verdicts = await ask('judgeBacktest');
  expect(verdicts.map(({ evidence }) => evidence.netProfit)).toEqual([
    result.metrics.netProfit,
    alone.metrics.netProfit,
  ]);
});

test("a study's record is one range, with the study's own figures, explained by each fold's model", async () => {
  const settings = { ...QUICK, ...PLANTED_COSTS, folds: 2, seeds: 2, threads: 1 };
  const study = await run('study', { dataset: 'whole', name: 'walk', preset: 'rrl', settings });
  const { ranges, handovers, ask, list } = await open({ kind: 'study', study: 'walk' });
  expect(ranges).toMatchObject([{ start: study.folds[0].test.start, outOfSample: true, metrics: study.metrics }]);
  expect(handovers).toEqual([study.folds[1].test.start]);
  expect(await ask('judgeBacktest')).toMatchObject([{ trials: study.trials, verdict: study.verdict }]);
  for (const descending of [false, true]) {
    const [trade] = (await list({ descending })).trades;
    expect(Math.sign((await ask('explainBar', { bar: trade.decisionBar })).position)).toBe(trade.side);
  }
});

test('models, studies, rules and files are compared on the dates that none saw, each with its own verdict', async () => {
  const longer = await train('longer', 'rrl', { ...QUICK, ...PLANTED_COSTS, split: '0.6,0.25,0.15' }, 'whole');
  const file = join(folder, 'until.csv');
  const { bars } = simulateMarket('trend', 1, 12_000);
  writeFileSync(file, `time,position\n${formatTime(bars.time[7000])},1\n${formatTime(bars.time[11_000])},0`);
  const rule = 'close > sma(close, 9)';
  const compared = ['longer', { kind: 'study', study: 'walk' }, { kind: 'rule', rule }, { kind: 'positions', file }];
  const source = { kind: 'model', model: 'minutes', dataset: 'whole' };
  const [before] = await (await open(source)).ask('judgeBacktest');
  const { ranges, result, ask } = await open(source, { compared });
  expect(ranges.slice(2).map(({ label, start, end }) => [label, start, end])).toEqual([
    ['Before shared', 6000, longer.ranges.test.start],
    ['Shared', longer.ranges.test.start, 11_002],
    ['After shared', 11_002, 12_000],
  ]);
  const verdicts = await ask('judgeBacktest');
  expect(verdicts.map(({ evidence }) => evidence.netProfit)).toEqual(
    [result.metrics, ...result.compared].map(({ netProfit }) => netProfit),
  );
  expect(verdicts[0].evidence.uncut).toBeDefined();
  expect(verdicts[0].trials).toBe(before.trials + 2);

  const flags = {
    ...source,
    compare: ['longer'],
    compareStudy: ['walk'],
    compareRule: [rule],
    comparePositions: [file],
  };
  const written = await run('exportBacktest', { ...flags, what: 'equity', file: join(folder, 'compared.csv') });
  const last = readCsv(written.file).findLast(({ range }) => range.startsWith('Shared'));
  expect(last[`equity_${rule}`] - 100_000).toBeCloseTo(result.compared[2].netProfit, 6);
  await expect(open(quick, { compared: [compared[1]] })).rejects.toThrow('other bars');
});

describe('chosen dates', () => {
  test('are cut where the test range begins, and the part of it has the verdict that the command gives', async () => {
    const { validation, test } = model.ranges;
    const day = (time, days) => new Date(Date.parse(time) + days * 86_400_000).toISOString().slice(0, 10);
    const period = { from: day(validation.from, 100), to: day(test.from, 300) };
    const { ranges, result, ask } = await open(quick, { period });
    expect(ranges.map(({ label, outOfSample }) => [label, outOfSample])).toEqual([
      ['Part of Validation', false],
      ['Part of Test', true],
    ]);
    const [verdict] = await ask('judgeBacktest');
    const printed = await run('backtest', { dataset: 'sp500-daily', model: 'quick', from: test.from, to: period.to });
    expect(result.metrics).toEqual(printed.metrics);
    expect(verdict).toMatchObject({ trials: printed.trials, evidence: printed.evidence });
    expect(verdict.evidence.uncut).toBeDefined();
    await expect(open({ kind: 'study', study: 'walk' }, { period: { to: '1999-01-01' } })).rejects.toThrow(/no bar/i);
  });

  test('are read in the same zone by an export as by the command', async () => {
    const flags = { rule: 'close > sma(close, 9)', dataset: 'whole', zone: 'UTC+3' };
    const from = formatTime(simulateMarket('trend', 1, 12_000).bars.time[9000]).slice(0, 16);
    const { range } = await run('backtest', { ...flags, from });
    const { file } = await run('exportBacktest', { ...flags, from, what: 'equity', file: join(folder, 'zoned.csv') });
    expect(range.start).toBeLessThan(9000);
    expect(readCsv(file)).toHaveLength(range.end - range.start);
  });

  test('in sample give a report with no verdict', async () => {
    const report = (range) =>
      run('exportBacktest', { what: 'report', model: 'quick', range, file: join(folder, `${range}.html`) });
    const page = readFileSync((await report('validation')).file, 'utf8');
    expect(page).toMatch(/Validation \(in sample\): [^]*have no verdict/);
    expect(page).not.toContain('Verdict: ');
    await expect(report('later')).rejects.toThrow('It has "train", "validation", "test"');
  });

  test('are at first those of a file that covers few of the bars, in the window and the command alike', async () => {
    const { bars } = simulateMarket('trend', 1, 12_000);
    const file = join(folder, 'short.csv');
    const rows = Array.from({ length: 500 }, (_, i) => `${formatTime(bars.time[3000 + i])},${i % 20 < 10 ? -1 : 1}`);
    writeFileSync(file, ['time,position', ...rows].join('\n'));
    const source = { kind: 'positions', file, dataset: 'whole' };
    const { result, warnings } = await open(source);
    expect(result).toMatchObject({ label: "File's dates", start: 3000, end: 3501 });
    expect(warnings.join()).toContain('ends with a position open, and says nothing of the 8,499 bars');
    expect((await run('backtest', { dataset: 'whole', positions: file })).metrics).toEqual(result.metrics);
    expect((await open(source, { period: { to: '2100-01-01' } })).result).toMatchObject({ start: 3000, end: 12_000 });
  });
});

test('a result whose verdict is never awaited is a trial all the same', async () => {
  const ruleOf = (bars) => open({ kind: 'rule', rule: `close < sma(close, ${bars})`, dataset: 'inside' });
  const first = await ruleOf(3);
  const [{ trials }] = await first.ask('judgeBacktest');
  await (await ruleOf(70)).ask('countBacktest');
  expect(await first.ask('judgeBacktest')).toMatchObject([{ trials: trials + 1 }]);
});

test("the benchmark can be drawn at the strategy's volatility", async () => {
  const { ask, rows, candles } = await open(
    { kind: 'rule', rule: '0.25 + 0 * close', dataset: 'sp500-daily' },
    { settings: FREE },
  );
  const matched = JSON.parse(await ask('chartWindow', { view: rows, maxCandles: 100, benchmark: 'matched' })).candles;
  expect(matched.at(-1).benchmarkScale).toBeCloseTo(0.25, 9);
  expect(matched.at(-1).buyAndHold.close).toBeCloseTo(candles.at(-1).equity.close, 5);
});

describe('a file of positions', () => {
  const file = join(folder, 'mine.csv');
  const source = { kind: 'positions', file, dataset: 'steps' };
  const settings = { ...FREE, 'costs.perUnit': 1, quantity: 1 };
  const write = (...targets) =>
    writeFileSync(file, ['time,position', ...targets.map((at, bar) => `2024-01-01T0${bar}:00:00Z,${at}`)].join('\n'));
  beforeAll(async () => {
    await addDataset('steps', barsOf([100, 90, 120, 110, 115, 130, 131], undefined, 60 * MINUTE), {
      interval: DAY / 24,
    });
    write(1, 1, 1, -1, -1, 0, 0);
  });

  test('gives the trades worked out by hand, which sort and filter', async () => {
    const { list, ask } = await open(source, { settings });
    expect((await list({})).trades).toMatchObject([
      { number: 1, side: 1, entryPrice: 100, exitPrice: 110, bars: 3, fees: 2, profit: 8, mae: -11, mfe: 19 },
      { number: 2, side: -1, decisionBar: 3, exitDecisionBar: 5, bars: 2, profit: -22 },
    ]);
    const numbers = async (listing) => (await list(listing)).trades.map(({ number }) => number);
    expect(await numbers({ sortBy: 'profit' })).toEqual([2, 1]);
    expect(await numbers({ sortBy: 'bars', descending: true })).toEqual([1, 2]);
    expect([await numbers({ outcome: 'lost' }), await numbers({ fewestBars: 3 })]).toEqual([[2], [1]]);
    expect(await ask('findTrade', { listing: { sortBy: 'profit' }, number: 1 })).toBe(1);
    expect(await ask('findTrade', { listing: { side: -1 }, number: 1 })).toBeNull();

    const atClose = await open(source, { settings: { ...settings, fill: 'close' } });
    expect((await atClose.list({})).trades.map(({ bars, exitDecisionBar }) => [bars, exitDecisionBar])).toEqual([
      [3, 3],
      [2, 5],
    ]);
  });

  test("has its hours, months and dates read on the user's clock", async () => {
    const { ask } = await open(source, { settings });
    const zone = 'America/New_York';
    const { hours, years } = await ask('breakDown', { range: 0, zone });
    expect([...hours.slice(20), ...hours.slice(0, 2)]).toEqual([-11, 30, -10, -7, -15, -1]);
    expect(years.map(({ year, total }) => [year, Math.round(total * 100_000)])).toEqual([
      [2023, 2],
      [2024, -16],
    ]);
    expect((await ask('locate', { at: '2023-12-31 22:00', zone, timeframe: '1h', candles: 3 })).row).toBe(3);
  });

  test('is exported as it was shown or not at all, and is read again once it has changed', async () => {
    const { ask } = await open(source, { settings });
    write(0, 0, 0, 0, 0.5);
    await expect(ask('exportShown', { what: 'trades', file: join(folder, 'stale.csv') })).resolves.toBeDefined();
    expect(sum(readCsv(join(folder, 'stale.csv')).map(({ profit }) => profit))).toBe(-14);
    expect((await open(source, { settings })).result.metrics.netProfit).toBe(7.5);
    await expect(ask('exportShown', { what: 'trades', file: join(folder, 'stale.csv') })).rejects.toThrow(
      'has changed',
    );
  });
});

describe('exports', () => {
  const exported = async (what, more = {}) =>
    (await run('exportBacktest', { what, model: 'quick', file: join(folder, what), force: true, ...more })).file;

  test('of trades and equity sum to the figures, and signals open again as the same positions', async () => {
    const { netProfit, trades, maxDrawdown } = model.metrics.test;
    const inTest = async (what) => readCsv(await exported(what)).filter(({ range }) => range === 'Test');
    const [listed, equity] = [await inTest('trades'), await inTest('equity')];
    expect(listed).toHaveLength(trades);
    expect(sum(listed.map(({ profit }) => profit))).toBeCloseTo(netProfit, 6);
    expect(equity.at(-1).equity - 100_000).toBeCloseTo(netProfit, 6);
    expect(Math.max(...equity.map(({ drawdown }) => drawdown))).toBe(maxDrawdown);

    const positions = await exported('signals');
    const again = await run('backtest', { dataset: 'sp500-daily', positions, from: model.ranges.test.from });
    expect(again.metrics.netProfit).toBeCloseTo(netProfit, 6);
  });

  test("of a report hold the figures and the verdict, load nothing, and keep a file's name as text", async () => {
    const positions = join(folder, "a&b's.csv");
    writeFileSync(positions, 'time,position\n2005-01-03,1\n2010-01-04,-1');
    const { metrics } = await run('backtest', { dataset: 'sp500-daily', positions });
    const page = readFileSync(
      await exported('report', { model: undefined, positions, dataset: 'sp500-daily' }),
      'utf8',
    );
    expect(page).toContain('<h1>a&#38;b&#39;s.csv on sp500-daily</h1>');
    expect(page).toContain(
      metrics.netProfit
        .toLocaleString('en-US', { minimumFractionDigits: 2, maximumFractionDigits: 2 })
        .replace('-', '−'),
    );
    expect(page).toMatch(/Verdict: [^]*<svg/);
    expect(page).not.toMatch(/<script|src=|href=|url\(|NaN|undefined/);
    expect(html`<p title="${'"'}">${['<b>', html`<i></i>`, 0, null]}</p>`.text).toBe(
      '<p title="&#34;">&#60;b&#62;<i></i>0</p>',
    );
  });

  test('come from the command line, which replaces no file unasked', async () => {
    const command = ['export', 'trades', 'out.csv', '--model', 'quick'];
    expect(await cli(...command)).toMatchObject({ status: 0, stdout: expect.stringContaining('Wrote') });
    expect(await cli(...command)).toMatchObject({ status: 1, stderr: expect.stringContaining('exists already') });
    await expect(exported('trades', { study: 'walk' })).rejects.toThrow('Give one of');
  });
});

test('the histogram of profits keeps a rare loser apart from the winners, and a trade of zero is no winner', () => {
  const bins = profitHistogram(
    [-1e6, 0, ...Array.from({ length: 1000 }, (_, i) => i + 1)].map((profit) => ({ profit })),
  );
  expect(bins.length).toBeLessThanOrEqual(42);
  expect(sum(bins.filter(({ to }) => to <= 0).map(({ trades }) => trades))).toBe(2);
});
