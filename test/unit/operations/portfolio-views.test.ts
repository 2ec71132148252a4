import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { confirmableCosts } from '../../../src/contract/results';
import { basketRivalSettings } from '../../../src/contract/rivals';
import { mapColumns } from '../../../src/market/bars';
import { simulateBasket } from '../../../src/market/simulated-basket';
import { allocationNotes } from '../../../src/presentation/allocation';
import { describeAccount } from '../../../src/presentation/results';
import { rivalsPanel } from '../../../src/presentation/rivals';
import { basketFrom } from '../../support/baskets';
import { temporaryWorkspace } from '../../support/workspace';

const { folder, run, cli, addBasket, addDataset } = temporaryWorkspace();
const members = simulateBasket(3, { members: 12, years: 4, edge: 3 });
const RULE = { kind: 'rule', rule: 'clip(zscore(close, 40), -1, 1)', dataset: 'daily' };
const sum = (items, of) => items.reduce((total, item) => total + of(item), 0);

/** @param whole the portfolio of which this is a member, if it is open already */
async function open(request, whole?) {
  const inspection = await run(whole ? 'inspectMember' : 'inspect', {
    ...request,
    ...(whole && { version: whole.version }),
  });
  const ask = (name, more = {}) => run(name, { ...request, version: inspection.version, ...more });
  return {
    ...inspection,
    ask,
    result: inspection.ranges[inspection.resultIndex],
    window: async (more = {}) =>
      JSON.parse(await ask('chartWindow', { view: inspection.rows, maxCandles: 2000, ...more })),
    list: (listing = {}) => ask('listTrades', { listing, offset: 0, count: 1000 }),
  };
}

let study;
beforeAll(async () => {
  await addBasket('daily', members);
  const hours = { open: '09:00', close: '17:00' };
  await addBasket(
    'together',
    members.map((one) => ({ ...one, instrument: { ...one.instrument, hours } })),
  );
  const settings = { folds: 2, seeds: 1, flatBelow: 0, maxWeight: 0.3, marketNeutral: true, stopLoss: 0.1 };
  study = await run('study', {
    dataset: 'daily',
    name: 'walk',
    feature: ['rank(change(close, 20) / close)'],
    settings,
  });
});

describe.each([
  ['a rule filled at the next close', { source: RULE }],
  ['stops, compounded', { source: RULE, settings: { trailingStop: 0.03, compound: true, volTarget: 0.2 } }],
  ['fills at the next open', { source: { ...RULE, dataset: 'together' }, settings: { allocation: 'correlation' } }],
  ['a study', { source: { kind: 'study', study: 'walk' } }],
])('a portfolio of %s', (_, request) => {
  test('is the sum of its members, of its classes and of its trades', async () => {
    const { result, resultIndex: range, ask, list } = await open(request);
    const { total, classes, members } = await ask('listContributions', { range });
    const { netProfit, grossProfit, trades } = result.metrics;
    expect(trades).toBeGreaterThan(20);
    for (const rows of [members, classes, [total]]) {
      expect(sum(rows, (row) => row.netProfit)).toBeCloseTo(netProfit, 6);
      expect(sum(rows, (row) => row.costs)).toBeCloseTo(grossProfit - netProfit, 6);
      expect(sum(rows, (row) => row.trades)).toBe(trades);
    }
    const ofClass = await list({ class: classes[0].class });
    expect(ofClass.total).toBe(classes[0].trades);
    expect(ofClass.profit).toBeCloseTo(classes[0].netProfit, 6);
  });

  test("gives a member's view the figures and the trades that the member has in it", async () => {
    const whole = await open(request);
    const { members } = await whole.ask('listContributions', { range: whole.resultIndex });
    let benchmark = 0;
    for (const { symbol, netProfit, trades } of members) {
      const own = await open({ ...request, member: symbol }, whole);
      expect(own.result.metrics).toMatchObject({ netProfit, trades });
      benchmark += own.result.buyAndHold.netProfit;
    }
    expect(benchmark).toBeCloseTo(whole.result.buyAndHold.netProfit, 6);

    const first = (await whole.list({ sortBy: 'symbol' })).trades;
    const own = await open({ ...request, member: first[0].symbol }, whole);
    const facts = ({ side, entryTime, exitTime, entryPrice, profit, bars }) => [
      side,
      entryTime,
      exitTime,
      entryPrice,
      profit,
      bars,
    ];
    const { trades } = await own.list();
    expect(trades.map((trade) => [trade.number, ...facts(trade)])).toEqual(
      first.filter(({ symbol }) => symbol === first[0].symbol).map((trade) => [trade.ownNumber, ...facts(trade)]),
    );
    const { candles } = await own.window();
    expect(sum(trades, ({ bars }) => bars)).toBeLessThanOrEqual(candles.length);
    expect(candles.at(-1).equity.close - own.accounting.capital).toBeCloseTo(own.result.metrics.netProfit, 6);
  });

  test("explains a member's weight by steps that end at what was traded", async () => {
    const own = await open({ ...request, member: 'EQ1' });
    const { candles } = await own.window();
    for (const candle of candles.slice(70, -3).filter((_, at) => at % 23 === 0)) {
      const { position, allocation } = await own.ask('explainBar', { bar: candle.start });
      expect(position).toBe(candle.target);
      expect(allocation.weight).toBe(candle.weight);
      expect(allocation.steps.at(-1)?.weight ?? 0).toBeCloseTo(allocation.weight, 4);
      const { weight, held } = allocation.order;
      if (allocation.stoppedBy) expect(held).toBe(0);
      else expect(Math.abs(held - weight)).toBeLessThanOrEqual(0.15 * Math.abs(weight));
    }
  });
});

test("a portfolio's sides add up to it, and a member's to the member", async () => {
  for (const member of [undefined, 'MT1']) {
    const { result, ask } = await open({ source: RULE, settings: { allocation: 'correlation' }, member });
    const { long, short, years } = await ask('breakDown', { range: 0 });
    expect(long.trades + short.trades).toBe(result.metrics.trades);
    expect(long.netProfit + short.netProfit).toBeCloseTo(result.metrics.netProfit, 4);
    expect(sum(years, ({ total }) => total)).toBeCloseTo(result.metrics.totalReturn, 9);
  }
});

test('a ruined portfolio wants nothing afterwards, and its members still add up', async () => {
  const request = {
    source: { ...RULE, rule: `-30 * ${RULE.rule}` },
    settings: { allocation: 'none', 'costs.rate': 0.002 },
  };
  const { result, ask, rows } = await open(request);
  expect(result.metrics.ruinedAt).not.toBeNull();
  const { total, members } = await ask('listContributions', { range: 0 });
  expect(total).toMatchObject({ latestWeight: 0, netProfit: expect.closeTo(result.metrics.netProfit, 6) });
  expect((await ask('listHoldings', { bar: rows.end - 1 })).holdings.every(({ weight }) => weight === 0)).toBe(true);
  const { long, short } = await ask('breakDown', { range: 0 });
  expect(long.trades + short.trades).toBe(result.metrics.trades);
  for (const { symbol, netProfit } of members) {
    const own = await open({ ...request, member: symbol });
    expect(own.result.metrics.netProfit).toBe(netProfit);
    expect((await own.ask('explainBar', { bar: own.rows.end - 1 })).allocation).toMatchObject({
      isOver: true,
      held: 0,
    });
    const sides = await own.ask('breakDown', { range: 0 });
    expect(sides.long.trades + sides.short.trades).toBe(own.result.metrics.trades);
  }
});

test("a portfolio's lanes, exposure and holdings tell of the same weights", async () => {
  const { window, ask, result } = await open({ source: RULE });
  const { candles, lanes, trades } = await window();
  expect(trades).toEqual([]);
  expect(lanes.map(({ label }) => label).sort()).toEqual(['Bond', 'Crop', 'Currency', 'Equity', 'Metal']);
  const { start, portfolio } = candles.at(-1);
  const { holdings } = await ask('listHoldings', { bar: start });
  for (const [lane, { label }] of lanes.entries()) {
    const own = holdings.filter((holding) => holding.class === label);
    expect(portfolio.long[lane] - portfolio.short[lane]).toBeCloseTo(
      sum(own, ({ weight }) => weight),
      9,
    );
  }
  const leverage = candles.map(({ portfolio, equity }) => (portfolio.gross * 100_000) / equity.close);
  expect(Math.max(...leverage)).toBeCloseTo(result.metrics.peakLeverage, 9);
  expect((await window({ class: 'Metal' })).lanes.map(({ label }) => label).sort()).toEqual(['MT1', 'MT2']);
});

test("an order that waits for the next close is decided the bar before, and a member's view is no new trial", async () => {
  const [whole, own] = [await open({ source: RULE }), await open({ source: RULE, member: 'fx1' })];
  const [trade] = (await own.list()).trades;
  expect(trade).toMatchObject({ decisionBar: trade.entryBar - 1, exitDecisionBar: trade.exitBar - 1 });
  expect(trade.bars).toBe(trade.exitBar - trade.entryBar);
  const { allocation } = await own.ask('explainBar', { bar: trade.decisionBar });
  expect(allocation).toMatchObject({ held: 0, order: { time: trade.entryTime } });
  const verdicts = await whole.ask('judgeBacktest');
  expect(await own.ask('judgeBacktest')).toEqual(verdicts);
  await expect(open({ source: RULE, member: 'NONE' })).rejects.toMatchObject({ reason: { code: 'no-such-part' } });
});

test('a model that is laid over its own file of weights makes what the file makes', async () => {
  const file = join(folder, 'weights.csv');
  await run('exportBacktest', { what: 'signals', file, model: 'walk' });
  const source = { kind: 'positions', file, dataset: 'daily' };
  const { result, warnings, accounting } = await open({ source, compared: ['walk'] });
  expect(accounting.portfolio.allocation).toBe('none');
  expect(result.metrics.trades).toBeGreaterThan(0);
  expect(result.compared[0].netProfit).toBeCloseTo(result.metrics.netProfit, 2);
  expect(warnings.join(' ')).toContain('walk: It keeps its own allocation');
});

test('a benchmark that was ruined is marked on the command line and in the report', async () => {
  await addDataset('single', members[0].bars);
  const flags = ['--rule', '0 * close', '--set', 'costs.carryLong=1'];
  const { stdout } = await cli('backtest', 'single', ...flags);
  expect(stdout).toMatch(/Buy and hold +\S+ \(ruined\).*buy and hold was ruined at \d{4}/s);
  const file = join(folder, 'ruined.html');
  await cli('export', 'report', file, '--dataset', 'single', ...flags);
  expect(readFileSync(file, 'utf8')).toContain('Buy and hold (ruined)');
  expect((await cli('backtest', 'single', '--rule', '0 * close')).stdout).not.toContain('ruined');
});

test('Why promises no fill at the last close of a member that ends', async () => {
  const [first, ...others] = members.slice(0, 3);
  const bars = mapColumns(first.bars, (column) => column.slice(0, 300));
  await addBasket('ending', [{ ...first, bars }, ...others]);
  const notesBeforeLast = async (member) => {
    const { ask, rows, accounting } = await open({ source: { ...RULE, dataset: 'ending' }, member });
    const { allocation, position } = await ask('explainBar', { bar: rows.end - 2 });
    return allocationNotes(allocation, position, accounting, String).join(' ');
  };
  expect(await notesBeforeLast(first.name)).toContain('no order is filled');
  expect(await notesBeforeLast(others[0].name)).toContain('An order waits for the next close');
});

test('a rival that is taken up gives its figures again', async () => {
  const period = { from: study.folds[0].test.from, to: study.folds.at(-1).test.to };
  const rules = study.rivals.filter(({ formula }) => formula);
  expect(rules).toHaveLength(2);
  for (const { kind, formula: rule, metrics } of rules) {
    const settings = basketRivalSettings(kind, study.accountSettings);
    expect((await open({ source: { ...RULE, rule }, settings, period })).result.metrics).toEqual(metrics);
  }
  expect(rivalsPanel(study).note).toContain('compare Sharpe ratios');
});

test('the command line and the reports give the contributions, beside equal weight', async () => {
  expect(study.contributions.total.netProfit).toBeCloseTo(study.metrics.netProfit, 6);
  const { stdout } = await cli('backtest', 'daily', '--rule', RULE.rule);
  expect(stdout).toMatch(/Equal weight .*By class .*Bond \(3\).*Best and worst members .*2 others .*Portfolio/s);
  const [report, ofStudy] = ['report.html', 'study.html'].map((name) => join(folder, name));
  await run('exportBacktest', { what: 'report', file: report, study: 'walk' });
  await run('exportStudy', { name: 'walk', file: ofStudy });
  for (const text of [stdout, ...[report, ofStudy].map((file) => readFileSync(file, 'utf8'))]) {
    expect(text).toContain('By class');
    expect(text).not.toMatch(/buy and hold|NaN|undefined/i);
  }
});

test("a basket's costs are told as its members' own, and no median can be confirmed over them", () => {
  const { accounting } = basketFrom(members.slice(0, 3));
  expect(describeAccount(accounting)).toBe(
    "each member's own fee 0.002% to 0.005%, slippage 0.002% to 0.005%, 4 rolls a year, filled at the next close, capital 100,000 USD, allocated by equal risk",
  );
  const unstated = { ...members[2], instrument: { ...members[2].instrument, costs: {} } };
  const mixed = basketFrom([members[0], members[1], unstated]).accounting;
  expect(describeAccount(mixed)).toContain('fee 0.002% to 0.05% (assumed for 1 of 3)');
  expect(confirmableCosts(mixed)).toEqual([]);
  expect(confirmableCosts(basketFrom([unstated, unstated]).accounting)).toEqual(['rate', 'slippage']);
});
