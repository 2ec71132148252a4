import { beforeAll, describe, expect, test } from 'vitest';
import { valuesByMember, positionsFrom } from '../../../src/features/formula/values';
import { mapColumns } from '../../../src/market/bars';
import { sliceMarket } from '../../../src/market/ranges';
import { simulateBasket } from '../../../src/market/simulated-basket';
import { decide } from '../../../src/simulation/decisions';
import { createRuleSession, createSession } from '../../../src/simulation/session/create';
import { sliceAt } from '../../../src/simulation/session/slice';
import { createStrategy } from '../../../src/simulation/strategy';
import { runLedger } from '../../../src/trading/ledger';
import { weightsOf } from '../../../src/trading/weights';
import { planRun } from '../../../src/training/plan';
import { buildModel, fitModel } from '../../../src/training/fit';
import { basketFrom } from '../../support/baskets';

const viaJson = (value) => JSON.parse(JSON.stringify(value));
const KNOWN_CLOSE = { zone: 'UTC', hours: { open: '00:00', close: '20:00' } };

/** Members that begin late and keep their own holidays, and one that ends early. */
function membersWith(instrument = {}) {
  return simulateBasket(3, { members: 6, years: 2, edge: 5 }).map((member, index) => ({
    ...member,
    instrument: { ...member.instrument, ...instrument },
    bars: index === 1 ? mapColumns(member.bars, (column) => column.slice(0, -60)) : member.bars,
  }));
}

/** Warms a session up to a row, and from there hands its state to a new one every few rows. */
async function follow(create, { market, dataset }, start) {
  const symbols = dataset.members.map(({ name }) => name);
  let session = await create();
  await session.warmUp(sliceMarket(market, { start: 0, end: start }));
  const decisions = [];
  for (let row = start; row < market.bars.time.length; row++) {
    decisions.push(session.onBar(viaJson(sliceAt(market, row, symbols))));
    const saved = viaJson(session.save());
    if (row % 9 === 0) (session = await create()).restore(saved);
  }
  return decisions;
}

function expectBacktest(decisions, { market }, accounting, positions, start) {
  const rows = { start, end: market.bars.time.length };
  const ledger = runLedger(market, accounting, positions, rows);
  const each = (field) => decisions.flatMap(({ instruments }) => instruments.map((own) => own[field] + 0));
  const from = (values) => Array.from(values.subarray(start * 6), (value) => value + 0);
  expect(each('position')).toEqual(from(positions));
  expect(each('weight')).toEqual(from(weightsOf(market, accounting, positions)));
  expect(decisions.map(({ equity }) => equity)).toEqual([...ledger.equity]);
  const closed = decisions.flatMap(({ instruments }) => instruments.flatMap(({ closedTrades }) => closedTrades));
  expect(closed.length).toBe(ledger.trades.filter(({ open }) => !open).length);
  expect(closed.length).toBeGreaterThan(0);
}

describe.each([
  ['unknown closing times', {}],
  ['one closing time', KNOWN_CLOSE],
])('a basket with %s', (_, clock) => {
  const members = membersWith(clock);

  test.each([
    [{ allocation: 'equal-weight' }, 0],
    [{ allocation: 'correlation', volTarget: 0.1, compound: true, 'costs.rate': 0.001 }, 200],
    [{ allocation: 'equal-risk', marketNeutral: true, stopLoss: '1atr', maxWeight: 0.2 }, 300],
  ])('a session trades a rule as the backtest does: %j, from row %i', async (given, start) => {
    const rule = 'rank(change(close,5)/close - mean(change(close,20)/close))';
    const basket = basketFrom(members, given);
    const decisions = await follow(() => createRuleSession(rule, basket.dataset, basket.accounting), basket, start);
    expectBacktest(decisions, basket, basket.accounting, positionsFrom(valuesByMember(basket.market, rule)), start);
  });
});

describe.each([
  ['portfolio', {}],
  ['a3c', { steps: 4000, units: 8, dense: 8 }],
])('a model of %s', (preset, settings) => {
  const basket = basketFrom(membersWith());
  let strategy;
  beforeAll(async () => {
    const { market, dataset } = basket;
    const plan = planRun({ preset, settings: { ...settings, threads: 1 } }, dataset, market.bars.time, null);
    const fitted = await fitModel(plan, market, null, {
      threads: 1,
      report() {},
      signal: new AbortController().signal,
    });
    const { model } = await buildModel(plan, dataset, market, fitted);
    // Shaken, so that it changes side often.
    const members = model.members.map((one) => ({ ...one, weights: one.weights.map((w, i) => w + Math.sin(7 * i)) }));
    strategy = createStrategy({ ...model, members }, dataset);
  });

  test('trades a basket in a session as in the backtest', async () => {
    const decisions = await follow(() => createSession(strategy), basket, 350);
    expectBacktest(decisions, basket, strategy.accounting, (await decide(strategy, basket.market)).positions, 350);
  });
});

test('a slice with a stranger, a member twice or two dates is refused, and changes nothing', () => {
  const { market, dataset, accounting } = basketFrom(membersWith());
  const symbols = dataset.members.map(({ name }) => name);
  const session = createRuleSession('1', dataset, accounting);
  const [[first, second], [later]] = [400, 405].map((row) => sliceAt(market, row, symbols));
  const before = session.save();
  expect(() => session.onBar([first, { ...second, symbol: 'X' }])).toThrow(/not a member/);
  expect(() => session.onBar([first, first])).toThrow(/two bars at once/);
  expect(() => session.onBar([second, { ...later, symbol: first.symbol }])).toThrow(/one trading date/);
  expect(session.save()).toEqual(before);
});
