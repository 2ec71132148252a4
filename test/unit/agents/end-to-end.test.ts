import { beforeAll, describe, expect, test } from 'vitest';
import { LONG_PNL, PNL_COLUMNS, pnlTableOf, SHORT_PNL } from '../../../src/agents/pnl-table';
import { pooledScaler } from '../../../src/features/pooled';
import { buildFeatures } from '../../../src/features/table';
import { columnOf } from '../../../src/market/basket';
import { BarRule } from '../../../src/market/bars';
import { memberRows, sliceMarket } from '../../../src/market/ranges';
import { simulateBasket } from '../../../src/market/simulated-basket';
import { runLedger } from '../../../src/trading/ledger';
import { tradedInTraining } from '../../../src/trading/portfolio/portfolio';
import { risksOf } from '../../../src/trading/portfolio/risk-model';
import { endToEnd, MOST_BARS } from '../../../src/training/end-to-end';
import { basketFrom } from '../../support/baskets';
import { stopAfter, temporaryWorkspace } from '../../support/workspace';

const NAMES = ['move', 'momentum16'];
const RANGES = { train: { start: 0, end: 500 }, validation: { start: 500, end: 700 } };

function laidOut(members, given = {}) {
  const { market, accounting } = basketFrom(members, given);
  const before = sliceMarket(market, { start: 0, end: 700 });
  const scaler = pooledScaler(before.basket, NAMES, RANGES.train);
  const laid = endToEnd(before, accounting, RANGES, NAMES, scaler);
  const seams = [...laid.market.rules.keys()].filter((row) => laid.market.rules[row] & BarRule.flatten);
  return { ...laid, seams, before, accounting, scaler };
}

const scaled = (member, factorAt: (bar: number) => number) => {
  const prices = ['open', 'high', 'low', 'close'].map((name) => [
    name,
    member.bars[name].map((price, bar) => price * factorAt(bar)),
  ]);
  return { ...member, bars: { ...member.bars, ...Object.fromEntries(prices) } };
};

describe('a basket laid end to end', () => {
  const costs = { rate: 0.001, slippage: 0.0005, perUnit: 2, carryLong: 0.05, carryShort: -0.02, spread: 0.1 };
  const members = simulateBasket(1, { members: 3, years: 3 }).map((member, index) =>
    index === 1 ? { ...member, instrument: { ...member.instrument, multiplier: 50, costs } } : member,
  );
  const sameHours = members.map((member) => ({ ...member, instrument: { ...member.instrument, daysPerYear: 365 } }));

  test.each([
    ['the next close', members, true],
    ['the next open', sameHours, false],
  ])("earns and pays what each member's own account does, with fills at %s", (_, all, fillsAtNextClose) => {
    const { market, account, seams, before, accounting } = laidOut(all);
    expect(accounting.portfolio.fillsAtNextClose).toBe(fillsAtNextClose);
    for (const member of [0, 1, 2]) {
      const rows = { start: seams[2 + member] + 1, end: seams[3 + member] + 1 };
      const ownRows = memberRows(before.basket, member, RANGES.validation);
      const own = tradedInTraining(before.basket.members[member].market, accounting, member);
      const volatility = columnOf(before.basket, risksOf(before, false).volatility, member);
      const scale = Float64Array.from(volatility, (annual) => 0.15 / 3 / annual);
      const profit = (bars, config, { start, end }) => {
        const positions = bars.bars.time.map((_, row) => (row < end - 3 ? Math.sign(Math.sin((row - start) / 5)) : 0));
        return runLedger(bars, config, positions, { start, end }).netProfit;
      };
      // The fee's rate is on the price before slippage and the spread here, and after them there.
      expect(profit(market, account, rows) / profit({ ...own.market, scale }, own.account, ownRows)).toBeCloseTo(1, 2);
    }
  });

  test('lets no position or reward cross a seam', () => {
    const free = members.map((member) => ({ ...member, instrument: { costs: { rate: 0, slippage: 0 } } }));
    const [plain, apart] = [free, free.map((member, index) => scaled(member, () => 1024 ** index))].map((all) => {
      const { market, account, seams, validation } = laidOut(all);
      const rows = { start: 0, end: validation.end };
      const { units, netProfit } = runLedger(market, account, new Float32Array(rows.end).fill(1), rows);
      const { pnl } = pnlTableOf(market, account, rows);
      expect(seams).toHaveLength(6);
      for (const seam of seams.slice(0, -1))
        expect([units[seam + 1], pnl[PNL_COLUMNS * seam + LONG_PNL], pnl[PNL_COLUMNS * seam + SHORT_PNL]]).toEqual([
          0, 0, 0,
        ]);
      return netProfit;
    });
    expect(apart).toBeCloseTo(plain, 6);
  });

  test("has nothing of validation in its training rows, and each member's features from its own bars", () => {
    const { market, features, train, seams, before, scaler } = laidOut(members);
    const cut = before.bars.time[500];
    const other = laidOut(members.map((one) => scaled(one, (bar) => (one.bars.time[bar] < cut ? 1 : 2 + (bar % 3)))));
    const training = ({ market, features }) => [
      ...[market.bars.close, market.scale, market.quotes.askOpen].map((column) => column.slice(0, train.end)),
      features.data.slice(0, 2 * train.end),
    ];
    expect(training(other)).toEqual(training({ market, features }));
    expect(other.market.bars.close[train.end]).not.toBe(market.bars.close[train.end]);

    const { start, end } = memberRows(before.basket, 1, RANGES.validation);
    const { data } = buildFeatures(before.basket.members[1].market, NAMES, scaler).table;
    expect([...features.data.subarray(2 * seams[3] + 2, 2 * seams[4] + 2)]).toEqual([
      ...data.subarray(2 * start, 2 * end),
    ]);
  });

  test('keeps the latest bars of a range that is too large', () => {
    const most = MOST_BARS.train;
    MOST_BARS.train = 300;
    const { market, train, before } = laidOut(members);
    MOST_BARS.train = most;
    expect(train.end).toBeGreaterThan(290);
    expect(train.end).toBeLessThanOrEqual(300);
    const { close } = before.basket.members[2].market.bars;
    expect(market.bars.close[train.end - 1]).toBe(close[memberRows(before.basket, 2, RANGES.train).end - 1]);
  });
});

describe('an agent of one instrument, on a basket', () => {
  const { run, addBasket } = temporaryWorkspace();
  const SMALL = { steps: 60_000, features: 'momentum16,momentum64', units: 8 };
  const train = (name, preset, settings, more = {}, context = {}) =>
    run('train', { dataset: 'trending', name, preset, settings, ...more }, context);
  beforeAll(() => addBasket('trending', simulateBasket(2, { members: 5, years: 6, edge: 10 })));

  test.each([
    ['ridge', {}],
    ['rrl', { features: SMALL.features, epochs: 10 }],
    ['default', SMALL],
    ['q-learning', SMALL],
    ['a3c', SMALL],
    ['ppo', { ...SMALL, steps: 120_000 }],
  ])('%s finds a strong edge', async (preset, settings) => {
    const { metrics, importance, trainingNotes } = await train(preset, preset, settings);
    expect(metrics.test.sharpe).toBeGreaterThan(5);
    expect(importance.inputs[0].name).toBe('momentum');
    expect(trainingNotes.join()).toContain('each member by itself');
  });

  test('says that the portfolio will not let it enter again after a stop, as training does', async () => {
    const notesOf = async (preset, settings) =>
      (await run('planTraining', { dataset: 'trending', preset, settings })).trainingNotes.join();
    expect(await notesOf('ppo', { stopLoss: '2atr' })).toContain('a stopped member stays flat');
    expect(await notesOf('ppo', {})).not.toContain('stop');
    expect(await notesOf('ridge', { stopLoss: '2atr' })).not.toContain('enter again');
  });

  test('is scored on validation as the real portfolio', async () => {
    const sized = { allocation: 'correlation', volTarget: 0.1 };
    const { refit, ranges } = await train('scored', 'ridge', sized);
    // With no validation, it is the model from before the refit.
    const { from, to } = ranges.validation;
    await train('earlier', 'ridge', { ...sized, split: `${from},${from}` });
    const { metrics } = await run('backtest', { dataset: 'trending', model: 'earlier', from, to });
    expect(refit.validationProfit / metrics.netProfit).toBeCloseTo(1, 2);
  });

  test('resumes to the weights of an unbroken run, and trains further', async () => {
    const settings = { ...SMALL, features: 'momentum16,rank(momentum64)', steps: 30_000, stopLoss: '3atr' };
    const unbroken = await train('whole', 'ppo', settings);
    expect((await train('broken', 'ppo', settings, {}, stopAfter(1))).stopped).toBe(true);
    expect((await run('resume', { name: 'broken' })).weightsHash).toBe(unbroken.weightsHash);
    const further = await train('further', undefined, { steps: 10_000 }, { fromModel: 'whole' });
    expect([further.ancestors[0].name, further.features]).toEqual(['whole', unbroken.features]);
  });

  test('is studied, and its record opens with the same profit', async () => {
    const request = {
      dataset: 'trending',
      preset: 'ridge',
      feature: ['rank(momentum64)'],
      settings: { folds: 2, seeds: 1 },
    };
    expect((await run('planStudy', request)).seconds).toBeGreaterThan(0);
    const study = await run('study', { ...request, name: 'studied' });
    const { ranges } = await run('inspect', { source: { kind: 'study', study: 'studied' } });
    expect(study.metrics.sharpe).toBeGreaterThan(5);
    expect(ranges[0].metrics.netProfit).toBeCloseTo(study.metrics.netProfit, 6);
    expect((await run('showStudy', { name: 'studied' })).importance.inputs[0].effect).toBeGreaterThan(0.1);
  });

  test('gets inputs in units of volatility, unless it is a replication', async () => {
    const plan = (preset) => run('planTraining', { dataset: 'trending', preset, settings: {} });
    expect((await plan('a3c')).settings.features).toBe('scaled');
    for (const preset of ['paper-8', 'rrl-published']) await expect(plan(preset)).rejects.toThrow('takes no basket');
  });
});
