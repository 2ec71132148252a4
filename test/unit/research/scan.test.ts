import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { DAY, HOUR } from '../../../src/contract/time';
import { BarRule, mapColumns } from '../../../src/market/bars';
import { EDGES, plantEdge } from '../../../src/market/planting';
import { Random } from '../../../src/market/random';
import { scanChart } from '../../../src/presentation/charts/scan';
import { scanSentence } from '../../../src/presentation/scan';
import { forwardReturns } from '../../../src/research/scan/forward-returns';
import { instrument } from '../../support/markets';
import { noise, NOISE, scanOf, SHAPES } from '../../support/noise';
import { temporaryWorkspace } from '../../support/workspace';

const { run, cli, addDataset, folder } = temporaryWorkspace();
const HOURLY = { interval: HOUR, count: 8000 };

function plain(seed: number, habits = {}) {
  const market = noise(new Random(seed), HOURLY, habits);
  market.bars.columns.clear();
  return market;
}
const reversing = (seed = 1, sharpe = 12) => plantEdge(plain(seed), EDGES.reversal, sharpe, seed).market;
const withColumn = (market, name, valueAt) => (market.bars.columns.set(name, market.bars.close.map(valueAt)), market);

/** Moves every price of a bar by a fraction. Each bar still opens at the close before it. */
function displaced(market, fractionAt: (row: number) => number) {
  const close = market.bars.close.map((price, row) => price * (1 + fractionAt(row)));
  const open = close.map((price, row) => close[row - 1] ?? price);
  const [high, low] = [Math.max, Math.min].map((pick) => close.map((price, row) => pick(price, open[row])));
  return { ...market, bars: { ...market.bars, open, high, low, close } };
}

describe('on noise', () => {
  test.each(Object.keys(NOISE))('%s seldom has a finding, and no input leans one way', async (kind) => {
    const scans = [];
    for (let seed = 0; seed < 60; seed++)
      scans.push(await scanOf(noise(new Random(seed), SHAPES['500 daily'], NOISE[kind])));
    expect(scans.filter(({ findings }) => findings.length > 0).length).toBeLessThanOrEqual(3);
    // An ordinary regression on these columns has a mean t of 1.5.
    for (const column of ['level', 'valuation']) {
      const figures = scans.map(({ inputs }) => inputs.find(({ input }) => input === column).t.at(-1));
      expect(Math.abs(figures.reduce((sum, t) => sum + t) / figures.length)).toBeLessThan(0.4);
      expect(Math.hypot(...figures) / Math.sqrt(figures.length)).toBeGreaterThan(0.6);
    }
  });

  test('the sentence says what could still be hidden', async () => {
    const scan = await scanOf(plain(1));
    expect(scan.smallestSharpe).toBeCloseTo(scan.threshold / Math.sqrt(3960 / 24 / 365), 6);
    expect(scanSentence(scan)).toMatch(/^No input foretells .* Sharpe ratio under about [\d.]+ could/);
  });
});

test('a planted reversal is found, named and priced', async () => {
  const scan = await scanOf(reversing(), { settings: { 'costs.rate': 0.005, 'costs.slippage': 0.001 } });
  expect(scan.findings[0]).toMatchObject({ pattern: 'reversal', stable: true, doubt: null });
  expect(scan.findings[0].t).toBeLessThan(-scan.threshold);
  expect(scanSentence(scan)).toMatch(
    /^The price reverses over 1 to \d+ hours .*in both halves; pays below about [\d.]+ bp a fill; you pay 60\. No finding covers/,
  );
  const { shapes } = scanChart(scan)(1200);
  const passing = scan.inputs.flatMap(({ t }) => t.filter((one) => Math.abs(one) >= scan.threshold));
  const cells = shapes.filter(({ tag, title }) => tag === 'rect' && title);
  expect(cells).toHaveLength(scan.tests);
  expect(cells.filter(({ attributes }) => attributes.stroke)).toHaveLength(passing.length);
});

test('an edge that ends is not called stable', async () => {
  const [early, late] = [reversing(2, 20), plain(3)];
  const ratio = early.bars.close[2000] / late.bars.close[2000];
  for (const price of ['open', 'high', 'low', 'close'])
    early.bars[price].set(
      late.bars[price].subarray(2001).map((value) => value * ratio),
      2001,
    );
  const scan = await scanOf(early);
  expect(scan.findings[0].stable).toBe(false);
  expect(scanSentence(scan)).toContain('mostly in the earlier half');
});

test('it ends before every default test range, and later bars change nothing', async () => {
  const market = withColumn(reversing(), 'extra', (price) => price);
  const scan = await scanOf(market, { feature: ['rsi(close, 14)'] });
  expect(scan.range.end).toBe(3960);
  expect(scan.findings.map(({ input }) => input)).toContain('rsi(close, 14)');
  const random = new Random(5);
  const changed = mapColumns(market.bars, (column) =>
    column.map((value, row) => (row < scan.range.end ? value : value * (0.5 + random.uniform()))),
  );
  expect(
    await scanOf({ ...market, bars: { ...changed, time: market.bars.time } }, { feature: ['rsi(close, 14)'] }),
  ).toEqual(scan);

  const endWith = async (request) => (await scanOf(market, request)).range.end;
  expect(await endWith({ settings: { testShare: 0.1, split: '0.9,0.05,0.05' } })).toBe(3960);
  expect(await endWith({ settings: { testShare: 0.75 } })).toBe(1960);
  expect(await endWith({ settings: { split: '0.2,0.1,0.7' } })).toBe(2400);
  expect(await endWith({ to: '2000-02-03' })).toBe(31 * 24);
  expect(await endWith({ to: '2030-01-01' })).toBe(3960);
});

describe('returns begin at the fill', () => {
  test('a move that is over by the next open is there only for fills at the close', async () => {
    const random = new Random(2);
    const market = withColumn(plain(4), 'gap', () => random.normal());
    const gaps = market.bars.columns.get('gap');
    for (let row = 1, factor = 1; row < HOURLY.count; row++) {
      factor *= 1 + 0.0005 * gaps[row - 1];
      for (const price of ['open', 'high', 'low', 'close']) market.bars[price][row] *= factor;
    }
    const found = async (fill) => (await scanOf(market, { settings: { fill } })).findings.map(({ input }) => input);
    expect(await found('close')).toContain('gap');
    expect(await found('next-open')).toEqual([]);
  });

  test('no position is chosen where none could be filled or kept', () => {
    const rules = new Uint8Array(HOURLY.count);
    [rules[101], rules[200], rules[300]] = [BarRule.untraded, BarRule.flatten, BarRule.hold];
    const { rows } = forwardReturns({ ...plain(1), rules }, 'next-open');
    const missing = Array.from({ length: 400 }, (_, at) => 50 + at).filter((row) => !rows.includes(row));
    expect(missing).toEqual([100, 200, 300]);
  });
});

describe('a fault is not sold as an edge', () => {
  const usual = 0.3 * Math.sqrt(HOUR / (365 * DAY));
  const later = (market, bars) => (price, row) => (market.bars.close[row + bars] ?? price) / price - 1;
  const random = new Random(9);
  const faults = {
    'a column from later bars': ['look-ahead', (market) => withColumn(market, 'leak', later(market, 5))],
    'a wide bounce between bid and ask': [
      'false-prices',
      (market) => displaced(market, () => usual * Math.sign(random.normal())),
    ],
    'a faint bounce': ['fragile', (market) => displaced(market, () => 0.35 * usual * Math.sign(random.normal()))],
    'a bid that falls at the same hour each day': [
      'false-prices',
      (market) => displaced(market, (row) => (row % 24 === 21 ? -3 * usual : 0)),
    ],
  } as const;

  test.each(Object.keys(faults))('%s', async (name) => {
    const [code, spoil] = faults[name];
    const scan = await scanOf(spoil(plain(6)));
    expect(scan.findings[0].doubt.code).toBe(code);
    expect(scan.findings.filter(({ doubt }) => !doubt)).toEqual([]);
    expect(scanSentence(scan)).toMatch(/^Nothing here can be taken for an edge/);
  });
});

describe('in a workspace', () => {
  const COSTS = { 'costs.rate': 0.004, 'costs.slippage': 0.0001 };
  const carrying = { ...instrument, costs: { carryShort: 0.1 }, hours: { open: '02:00', close: '22:00' } };

  test("a finding's rule breaks even at its stated cost, and is judged only on later bars", async () => {
    await addDataset('turning', reversing().bars, { interval: HOUR, instrument: carrying });
    const { stdout } = await cli('scan', 'turning', '--feature', 'rsi(close, 5)', '--json');
    const { findings, range } = JSON.parse(stdout);
    expect(findings.some(({ horizon }) => horizon > 1)).toBe(true);
    for (const { rule, breakEvenCost } of findings) {
      const settings = { 'costs.rate': breakEvenCost, 'costs.slippage': 0 };
      const { metrics, verdict } = await run('backtest', { dataset: 'turning', rule, to: range.to, settings });
      expect(Math.abs(metrics.netProfit)).toBeLessThan(0.002 * Math.abs(metrics.fees));
      expect(verdict).toBeUndefined();
    }
    const judged = await run('backtest', { dataset: 'turning', rule: findings[0].rule, settings: COSTS });
    expect(judged.evidence.range.start).toBe(range.end);
    expect(judged.trials).toBe(1);
    expect(judged.warnings.join()).toContain('A scan chose this rule');
  });

  test('what it found is not tested on the bars that it read, as an input or as a rival', async () => {
    await addDataset('picked', displaced(reversing(5), () => 1).bars, { interval: HOUR });
    const settings = { ...COSTS, folds: 1, seeds: 1 };
    const early = { dataset: 'picked', preset: 'ridge', settings: { ...settings, testShare: 0.8 } };
    const input = 'rsi(close, 5)';
    const before = await run('study', { ...early, name: 'before', feature: [input] });
    const { findings, range } = await run('scan', { dataset: 'picked', feature: [input] });
    const { rule } = findings.find(({ formula }) => formula === input);
    const builtIn = findings.find(({ formula }) => formula !== input).input;

    const refused = `on the bars before ${range.to}`;
    for (const more of [
      { feature: ['rsi(close,5)'] },
      { feature: [rule] },
      { against: [rule] },
      { settings: { ...early.settings, features: builtIn } },
      { settings: { ...settings, testFrom: before.folds[0].test.from }, feature: [input] },
    ])
      await expect(run('study', { ...early, name: 'flattered', ...more })).rejects.toThrow(refused);
    await expect(run('showStudy', { name: 'flattered' })).rejects.toThrow('flattered');
    await expect(run('resumeStudy', { name: 'before', against: [rule] })).rejects.toThrow(refused);
    const training = { dataset: 'picked', preset: 'ridge', feature: [input] };
    const split = (to) => ({ split: `${before.folds[0].test.from},${to}` });
    await expect(run('planTraining', { ...training, settings: split(before.folds[0].test.from) })).rejects.toThrow(
      refused,
    );

    const told = await run('scan', { dataset: 'picked', settings: { testFrom: before.folds[0].test.from } });
    expect(told.range.end).toBe(before.folds[0].validation.end);

    // The message's advice works, and what was not picked is as it was.
    await run('planTraining', { ...training, settings: split(range.to) });
    const later = await run('study', { ...training, settings: { ...settings, testFrom: range.to }, against: [rule] });
    expect(later.folds[0].test.start).toBe(range.end);
    expect((await run('study', { ...early, name: 'whole-set' })).finished).toBe(true);
    expect((await run('study', { ...early, name: 'before', feature: [input] })).createdAt).toBe(before.createdAt);
  });

  test('a study that did not pass ends with the scan, and with steps that keep its costs', async () => {
    const settings = { ...COSTS, folds: 1, seeds: 1, testShare: 0.6, features: 'scaledRange', trials: 7 };
    await addDataset('costly', reversing(2).bars, { interval: HOUR });
    const study = await run('study', { dataset: 'costly', name: 'flat', preset: 'ridge', settings });
    const { scan, steps } = study.nextSteps;
    expect(study.verdict).not.toBe('edge');
    expect(scan.range.end).toBeLessThan(study.folds[0].test.start);
    expect(steps.map(({ code }) => code)).toEqual(['scan', 'backtest-rule', 'study-input', 'longer-bars', 'power']);
    for (const step of steps) expect(step.settings).toMatchObject({ ...COSTS, trials: 7 });
    expect(await run('scan', steps[0])).toMatchObject({ range: scan.range, findings: scan.findings });
    expect((await run('backtest', steps[1])).trials).toBeGreaterThan(study.trials);

    const { stdout } = await cli('studies', 'show', 'flat');
    expect(stdout).toContain(scanSentence(scan));
    expect(stdout).toContain(
      `holdout backtest costly --rule "${steps[1].rule}" --from ${scan.range.to} --set costs.rate=0.004`,
    );
    const { file } = await run('exportStudy', { name: 'flat', file: join(folder, 'flat.html') });
    expect(readFileSync(file, 'utf8')).toContain('The price reverses over');
  });

  test('where bars are bids with their asks, the scan is of mid prices and the spread is a cost', async () => {
    const mid = plain(6);
    const half = (row: number) => (row % 24 === 21 ? 0.01 : 0.0002);
    const [open, close] = ['open', 'close'].map((end) => mid.bars[end].map((price, row) => price * half(row)));
    const bids = {
      open: mid.bars.open.map((price, row) => price - open[row]),
      close: mid.bars.close.map((price, row) => price - close[row]),
    };
    const columns = new Map([
      ['ask_open', bids.open.map((bid, row) => bid + 2 * open[row])],
      ['ask_close', bids.close.map((bid, row) => bid + 2 * close[row])],
    ]);
    const low = mid.bars.low.map((price, row) => Math.min(price, bids.open[row], bids.close[row]));
    await addDataset('bids', { ...mid.bars, ...bids, low, columns }, { interval: HOUR });
    const scan = await run('scan', { dataset: 'bids', settings: { 'costs.rate': 0, 'costs.slippage': 0 } });
    expect(scan.findings).toEqual([]);
    expect(scan.cost / ((0.01 + 23 * 0.0002) / 24)).toBeCloseTo(1, 0);
  });

  test('what cannot be scanned is refused in words', async () => {
    await addDataset('brief', noise(new Random(1), { interval: HOUR, count: 150 }).bars, { interval: HOUR });
    await expect(run('scan', { dataset: 'brief' })).rejects.toThrow('Only 75 bars come before the test ranges');
    await expect(run('scan', { dataset: 'turning', settings: { steps: 5 } })).rejects.toThrow('A scan trains nothing');
    await expect(run('scan', { dataset: 'turning', feature: ['rsi(clsoe, 3)'] })).rejects.toThrow('close');
  });
});
