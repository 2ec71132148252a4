import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { DAY, HOUR } from '../../../src/contract/time';
import { Random } from '../../../src/market/random';
import { simulateMarket } from '../../../src/market/simulated';
import { verdictOf } from '../../../src/research/verdict';
import { runLedger } from '../../../src/trading/ledger';
import { jumpedStops } from '../../../src/trading/stop-fills';
import { basketFrom } from '../../support/baskets';
import { barsOf, FREE, PLAIN_RRL, PLANTED_COSTS } from '../../support/markets';
import { evidenceOf, walk, wander } from '../../support/walks';
import { temporaryWorkspace } from '../../support/workspace';

const { folder, run, cli, addDataset } = temporaryWorkspace();
const stops = { trailingStop: '2atr', takeProfit: '5atr' };
const settings = { ...PLANTED_COSTS, ...stops };
let trained;

beforeAll(async () => {
  await addDataset('trend', simulateMarket('trend', 2, 12_000).bars, { simulated: true });
  trained = await run('train', { dataset: 'trend', name: 'm', preset: 'ridge', settings });
});

function rowsOf(csv: string) {
  const [names, ...lines] = csv
    .trim()
    .split('\n')
    .map((line) => line.split(','));
  return lines.map((cells) => Object.fromEntries(names.map((name, index) => [name, cells[index]])));
}

async function exported(what, request) {
  const file = join(folder, `${what}.csv`);
  await run('exportBacktest', { what, file, force: true, dataset: 'trend', ...request });
  return rowsOf(readFileSync(file, 'utf8'));
}

test("a model's signals are flat after a stop, say why, and trade as the model does", async () => {
  const { stdout } = await cli('signals', 'm', 'trend');
  const signals = rowsOf(stdout);
  const stopped = signals.filter(({ stopped_by }) => stopped_by);
  expect(new Set(stopped.map(({ stopped_by }) => stopped_by))).toEqual(new Set(['trailing-stop', 'take-profit']));
  expect(stopped.filter(({ position, stop_price }) => position !== '0' || stop_price !== '')).toEqual([]);
  const held = signals.filter(({ stop_price }) => stop_price);
  expect(held.length).toBeGreaterThan(1000);
  expect(held.every(({ position, stop_price, target_price }) => position * (target_price - stop_price) > 0)).toBe(true);

  const positions = join(folder, 'printed.csv');
  writeFileSync(positions, stdout);
  const { from } = trained.ranges.test;
  const own = await run('backtest', { dataset: 'trend', model: 'm', from });
  const fed = await run('backtest', { dataset: 'trend', positions, from, settings });
  expect(own.metrics.netProfit).toBe(trained.metrics.test.netProfit);
  expect(fed.metrics.netProfit).toBeCloseTo(own.metrics.netProfit, 6);
  expect(fed.trials).toBe(own.trials);
  expect(fed.warnings.join()).not.toContain('target_price');

  const last = await run('lastPosition', { model: 'm' });
  const { stop_price, stopped_by } = signals.at(-1);
  expect([String(last.stop ?? ''), last.stoppedBy ?? '']).toEqual([stop_price, stopped_by]);
});

test('other stops for a model are other decisions, and another trial', async () => {
  const backtest = (given) => run('backtest', { dataset: 'trend', model: 'm', settings: given });
  const [own, without] = [await backtest({}), await backtest({ trailingStop: null, takeProfit: null })];
  expect(without.trials).toBe(own.trials + 1);
  expect(without.metrics.exposure).toBeGreaterThan(own.metrics.exposure + 0.05);
  expect(without.accounting).not.toHaveProperty('trailingStop');
});

test.each([
  ['a model', { kind: 'model', model: 'm' }, { model: 'm' }],
  ['a rule', { kind: 'rule', dataset: 'trend', rule: 'sign(change(close, 50))' }, { rule: 'sign(change(close, 50))' }],
])(
  'the trades of %s give their exit reasons, and Why tells of the signal that a stop refused',
  async (_, source, named) => {
    const trades = await exported('trades', { ...named, settings });
    const request = { source, settings, version: (await run('inspect', { source, settings })).version };
    const listing = { exitReason: 'trailing-stop' };
    const listed = await run('listTrades', { ...request, listing, offset: 0, count: 20 });
    expect(listed.total).toBe(trades.filter(({ exit_reason }) => exit_reason === 'trailing-stop').length);

    const refused = [];
    for (const { side, exitDecisionBar: bar } of listed.trades) {
      const { held, position, stopped } = await run('explainBar', { ...request, bar });
      expect(held).toBe(0);
      if (position === 0) expect(stopped.by).toBe('trailing-stop');
      else expect(position * side).toBeLessThan(0);
      if (stopped?.refused) refused.push(Math.sign(stopped.refused * side));
    }
    expect(new Set(refused)).toEqual(new Set([1]));
  },
);

test("a study's record is the backtest of its ensembles, whose members all see each stop", async () => {
  const brief = { ...settings, ...PLAIN_RRL, starts: 1, epochs: 10, folds: 2, seeds: 3 };
  const study = await run('study', { dataset: 'trend', name: 's', preset: 'rrl', settings: brief });
  const { ranges } = await run('inspect', { source: { kind: 'study', study: 's' } });
  expect(study.metrics.trades).toBeGreaterThan(50);
  expect(ranges[0].metrics.netProfit).toBe(study.metrics.netProfit);
});

test('a result that rests on stops which prices jumped past says so', async () => {
  const { bars } = walk(new Random(1), { interval: HOUR, days: 120 });
  await addDataset('jumpy', bars, { interval: HOUR });
  const warningsWith = async (given) => {
    const request = { dataset: 'jumpy', rule: 'sign(change(close, 2))', settings: { ...FREE, ...given } };
    return (await run('backtest', request)).warnings.join();
  };
  expect(await warningsWith({ stopLoss: '0.2atr' })).toContain('a real stop would slip');
  expect(await warningsWith({ stopLoss: '10atr' })).toBe('');
});

test('real timing is no edge if only the fills of jumped stops pay its costs', () => {
  const random = new Random(1);
  const sides = wander(random, 3 * 8760 + 1, [-1, 1], 4);
  const market = walk(random, { interval: HOUR, days: 3 * 365, sharpeAt: (bar) => 6 * (sides[bar - 1] ?? 0) });
  const failed = (settings) => {
    const evidence = evidenceOf({
      market,
      positions: sides.subarray(0, -1),
      inputs: [],
      settings,
      dataset: { simulated: true },
    });
    return verdictOf(evidence, 1).tests.flatMap(({ code, passed }) => (passed ? [] : [code]));
  };
  expect(failed({ stopLoss: '0.1atr', 'costs.rate': 0.00022 })).toEqual(['stops-at-close']);
  expect(failed({ stopLoss: '0.1atr' })).toEqual([]);
});

test("a basket's stops are set against each member's own closes", () => {
  // Each is bought at the open of every other day, and falls by a tenth through a stop of 2%.
  const members = [100, 10].map((price) => {
    const closes = Array.from({ length: 12 }, (_, day) => (day % 2 ? 0.9 * price : price));
    return { bars: barsOf(closes, Array(12).fill(price), DAY), instrument: { daysPerYear: 365 } };
  });
  const { market, accounting } = basketFrom(members, { allocation: 'none', capital: 1000, stopLoss: 0.02 });
  const weights = Array.from({ length: 24 }, (_, at) => (at % 4 < 2 ? 0.5 : 0));
  const ledger = runLedger(market, accounting, weights, { start: 0, end: 12 });
  expect(jumpedStops(market, accounting, ledger)).toEqual({ count: 12, gain: expect.closeTo(12 * 500 * 0.08) });
});

test('a tight stop, which bars of a few jumps flatter, gives random positions no timing', () => {
  const ranks = Array.from({ length: 20 }, (_, seed) => {
    const random = new Random(seed);
    const market = walk(random, { interval: HOUR, days: 120 });
    const positions = wander(random, market.bars.time.length, [-1, 1], 4);
    const { netProfit, shifted } = evidenceOf({ market, positions, settings: { stopLoss: '0.2atr' } });
    return { netProfit, rank: shifted.copies.filter((copy) => copy < shifted.own).length / shifted.copies.length };
  });
  expect(ranks.filter(({ netProfit }) => netProfit > 0).length).toBeGreaterThan(17);
  expect(ranks.filter(({ rank }) => rank > 0.97).length).toBeLessThan(3);
  expect(ranks.reduce((sum, { rank }) => sum + rank, 0) / 20).toBeLessThan(0.7);
});
