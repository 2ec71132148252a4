import { describe, expect, test } from 'vitest';
import { HOUR } from '../../../src/contract/time';
import { Random } from '../../../src/market/random';
import { gatherEvidence } from '../../../src/research/evidence';
import { verdictOf } from '../../../src/research/verdict';
import { barsOf, FREE, marketOf, PLANTED_COSTS, termsOf } from '../../support/markets';
import { MARKETS, plantedMarket } from '../../support/planted';
import { NO_SKILL, shareCalledEdge } from '../../support/skill';

const { bars, best } = plantedMarket(MARKETS.trend, 1, 45_000);
const judged = (positions, settings, { market = marketOf(bars), end = positions.length, trials = 1 } = {}) => {
  const judgement = verdictOf(gatherEvidence(market, termsOf(settings), positions, { start: 0, end }), trials);
  return { ...judgement, failed: judgement.tests.filter(({ passed }) => !passed).map(({ label }) => label) };
};

test('a true edge passes, also after many trials', () => {
  expect(judged(best, PLANTED_COSTS, { trials: 50 })).toMatchObject({ verdict: 'edge', failed: [] });
});

describe('each test alone can withhold it', () => {
  test('costs that nobody stated', () => {
    const terms = { ...termsOf(PLANTED_COSTS), assumed: ['slippage'] };
    const { verdict, summary } = verdictOf(gatherEvidence(marketOf(bars), terms, best, { start: 0, end: 45_000 }), 1);
    expect([verdict, summary]).toEqual([
      'unproven',
      expect.stringMatching(/failed on: costs\. More data alone would not/),
    ]);
  });
  test('too few days, with how many more would do', () => {
    const judgement = judged(best, PLANTED_COSTS, { end: 15 * 1440 });
    expect(judgement).toMatchObject({
      verdict: 'unproven',
      failed: ['Enough data'],
      summary: expect.stringMatching(/about 6 more days/),
    });
  });
  test('an edge that doubled costs would eat', () => {
    expect(judged(best, { ...FREE, 'costs.perUnit': 20 }).failed).toEqual(['Costs doubled']);
  });
  test('a bounce between bid and ask, which a late fill loses', () => {
    const random = new Random(1);
    const sides = Array.from({ length: 3000 }, () => (random.uniform() < 0.5 ? 1 : -1));
    const prices = sides.map((side) => 100 + 0.1 * side);
    const market = marketOf(barsOf(prices, prices, HOUR), { interval: null });
    const fading = sides.map((side) => -side);
    const judgement = judged(fading, { 'costs.rate': 0.0001, 'costs.slippage': 0, fill: 'close' }, { market });
    expect(judgement).toMatchObject({
      verdict: 'unproven',
      failed: ['Fills a bar late', 'Fills up to 10 trades late'],
    });
  });
});

test('no trade, and a loss that rules out a Sharpe ratio of 1, are no edge', () => {
  expect(
    judged(
      best.map(() => 0),
      PLANTED_COSTS,
    ),
  ).toMatchObject({ verdict: 'no-edge', deflatedSharpe: null });
  expect(
    judged(
      best.map((position) => -position),
      PLANTED_COSTS,
    ),
  ).toMatchObject({ verdict: 'no-edge', summary: expect.stringMatching(/^It lost/) });
});

test('always long ties with every shifted copy, and ties count against it', () => {
  expect(
    judged(
      best.map(() => 1),
      PLANTED_COSTS,
    ).tests.find(({ label }) => label === 'Timing').figure,
  ).toBe('beat 0.0% of 200');
});

test('at most 5% of records with no skill are called an edge, and most strong edges are', () => {
  const shares = Object.values(NO_SKILL).map((kind) => shareCalledEdge({ ...kind, days: 220 }, 150));
  expect(shares.reduce((sum, share) => sum + share) / shares.length).toBeLessThan(0.05);
  // Of 150 records, 15 or more would be called by chance under once in a hundred at a true 5%.
  expect(Math.max(...shares)).toBeLessThan(0.1);
  expect(shareCalledEdge({ edge: 5, days: 220 }, 40)).toBeGreaterThan(0.8);
});
