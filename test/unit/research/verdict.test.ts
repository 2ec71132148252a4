import { describe, expect, test } from 'vitest';
import { DAY, HOUR } from '../../../src/contract/time';
import { Random } from '../../../src/market/random';
import { gatherEvidence } from '../../../src/research/evidence';
import { verdictOf } from '../../../src/research/verdict';
import { barsOf, FREE, marketOf, quotedMarketOf, PLANTED_COSTS, accountConfigOf } from '../../support/markets';
import { MARKETS, plantedMarket } from '../../support/planted';
import { NO_SKILL, verdictRates, withEdge } from '../../support/skill';
import { DAILY, evidenceOf, walk, wander } from '../../support/walks';

const { bars, best } = plantedMarket(MARKETS.trend, 1, 45_000);
const withFailed = (judgement) => ({
  ...judgement,
  failed: judgement.tests.filter(({ passed }) => !passed).map(({ label }) => label),
});
function judged(positions, settings, { market = marketOf(bars), end = positions.length, trials = 1, ...more } = {}) {
  const record = { market, accounting: accountConfigOf(settings), positions, rows: { start: 0, end }, inputs: [] };
  return withFailed(
    verdictOf(gatherEvidence({ ...record, dataset: { simulated: true, adjustments: [] }, ...more }), trials),
  );
}
const losing = best.map((position) => -position);

test('a true edge passes, also after many trials', () => {
  expect(judged(best, PLANTED_COSTS, { trials: 50 })).toMatchObject({ verdict: 'edge', failed: [] });
});

test('the same edge is beyond belief unless the market is marked as simulated', () => {
  const judgement = judged(best, PLANTED_COSTS, { dataset: { simulated: false, adjustments: [] } });
  expect([judgement.verdict, judgement.failed]).toEqual(['suspect', expect.arrayContaining(['Plausible'])]);
});

describe('each test alone can withhold it', () => {
  test('costs that nobody stated', () => {
    expect(
      judged(best, {}, { accounting: { ...accountConfigOf(PLANTED_COSTS), assumed: ['slippage'] } }),
    ).toMatchObject({
      verdict: 'unproven',
      failed: ['Costs'],
      next: expect.stringMatching(/State your broker's fee/),
    });
  });
  test('too few days, with how many more would do', () => {
    expect(judged(best, PLANTED_COSTS, { end: 15 * 1440 })).toMatchObject({
      verdict: 'unproven',
      failed: ['Enough data'],
      next: expect.stringMatching(/about 6 more days/),
    });
  });
  test('too few days with a position, however many are flat', () => {
    const brief = best.map((position, bar) => (bar < 15 * 1440 - 2 ? position : 0));
    const { evidence, failed } = judged(brief, PLANTED_COSTS);
    expect([evidence.periods, failed]).toEqual([15, ['Enough data']]);
  });
  test('an edge that doubled costs would eat', () => {
    expect(judged(best, { ...FREE, 'costs.perUnit': 20 }).failed).toEqual(['Costs doubled']);
  });
  test.each(['last-fold', 'other-interval'])('a caveat: %s', (caveat) => {
    const { verdict, failed } = judged(best, PLANTED_COSTS, { caveats: [caveat] });
    expect([verdict, failed.length]).toEqual(['unproven', 1]);
  });

  const spreads = {
    'in prices': { spread: bars.close.map(() => 2.5) },
    "in MetaTrader's points": { SPREAD: bars.close.map(() => 250) },
    'as bid and ask': {
      bid_open: bars.open.map((price) => price - 1.25),
      ask_open: bars.open.map((price) => price + 1.25),
    },
    'as an ask beside bids': { AskClose: bars.close.map((price) => price + 2.5) },
  };
  test.each(Object.entries(spreads))(
    'a stored result that paid no spread, known %s, until slippage covers it',
    (_, columns) => {
      const market = quotedMarketOf(bars, columns);
      const at = (slippage) => judged(best, { ...PLANTED_COSTS, 'costs.slippage': slippage }, { market });
      // Half the spread is 2.5 millionths of the price.
      expect([at(2e-6).failed, at(3e-6).failed]).toEqual([['Spread'], []]);
      const accounting = accountConfigOf(PLANTED_COSTS, market);
      expect(judged(best, PLANTED_COSTS, { market, accounting }).failed).toEqual([]);
    },
  );

  test('a jump that is not settled, though the record was flat over it', () => {
    const time = new Date(bars.time[20_000] / 1000).toISOString();
    const adjustments = [{ time, kind: 'roll', ratio: 1.01, confirmed: false }];
    const flatThen = best.slice().fill(0, 19_990, 20_010);
    expect(judged(flatThen, PLANTED_COSTS, { dataset: { simulated: true, adjustments } })).toMatchObject({
      verdict: 'unproven',
      failed: ['Settled jumps'],
    });
  });
});

test('a bounce between bid and ask is suspect, and a late fill loses it', () => {
  const random = new Random(1);
  const sides = Array.from({ length: 3000 }, () => (random.uniform() < 0.5 ? 1 : -1));
  const prices = sides.map((side) => 100 + 0.1 * side);
  const market = marketOf(barsOf(prices, prices, HOUR), { interval: null });
  const fading = sides.map((side) => -side);
  expect(judged(fading, { 'costs.rate': 0.0001, 'costs.slippage': 0, fill: 'close' }, { market })).toMatchObject({
    verdict: 'suspect',
    failed: expect.arrayContaining(['Tradeable prices', 'Fills a bar late', 'Fills up to 10 trades late']),
  });
});

describe('no edge', () => {
  test('is a loss that rules out the least Sharpe ratio, at stated costs', () => {
    expect(judged(losing, PLANTED_COSTS)).toMatchObject({
      verdict: 'no-edge',
      summary: expect.stringMatching(/^It lost.*rules out 0.5/),
    });
  });
  test('is not said at guessed costs, or of too little data', () => {
    expect(judged(losing, { 'costs.rate': 0.00001 }).verdict).toBe('unproven');
    expect(judged(losing, PLANTED_COSTS, { end: 15 * 1440 }).verdict).toBe('unproven');
  });
  test('is not said of an agent that did not trade', () => {
    expect(judged(new Float32Array(best.length), PLANTED_COSTS)).toMatchObject({
      verdict: 'unproven',
      heading: 'Did not trade',
      tests: [],
      deflatedSharpe: null,
    });
  });
  test('follows minSharpe, but never where the interval is wholly above zero', () => {
    const random = new Random(3);
    const market = walk(random, DAILY);
    const evidence = evidenceOf({ market, positions: wander(random, 1460) });
    const at = (low, high, least) =>
      verdictOf({ ...evidence, lateProfit: -1, sharpeInterval: { low, high } }, 1, least).verdict;
    expect([at(-0.4, 0.7), at(-0.4, 0.7, 1), at(0.1, 0.45), at(-0.1, 0.45)]).toEqual([
      'unproven',
      'no-edge',
      'unproven',
      'no-edge',
    ]);
  });
});

test('always long ties with every copy, and ties count against it', () => {
  const { tests } = judged(new Float32Array(best.length).fill(1), PLANTED_COSTS);
  expect(tests.find(({ label }) => label === 'Timing').figure).toBe('beat 0.0% of 500');
});

test('copies are as wild as the days that the record traded', () => {
  const random = new Random(1);
  let price = 100;
  const isWild = (bar) => bar >= 2400 && bar < 2424;
  const closes = Array.from(
    { length: 4800 },
    (_, bar) => (price *= 1 + (isWild(bar) ? 0.02 : 0.001) * random.normal()),
  );
  const market = marketOf(barsOf(closes, undefined, HOUR), { interval: HOUR });
  const positions = closes.map((_, bar) => (isWild(bar + 1) ? 1 - 2 * (bar % 2) : 0));
  const { copies } = evidenceOf({ market, positions }).shifted;
  // On calm days they would span about 2,500.
  expect(Math.max(...copies) - Math.min(...copies)).toBeGreaterThan(25_000);
});

test('the verdict says what it rests on that Holdout did not compute', () => {
  const summaryOf = (by) => verdictOf(evidenceOf(withEdge(3, DAILY, by)(new Random(1))), 1).summary;
  expect(summaryOf('file')).toMatch(/passed every test.*rests on positions made elsewhere/);
  expect(summaryOf('column')).toMatch(/passed every test.*rests on the column "signal"/);
  expect(summaryOf('model')).not.toMatch(/rests on/);
});

// Of 60 records, 9 or more would be called by chance under once in a hundred at a true 5%. The benchmark tries thousands.
test.each(Object.entries(NO_SKILL))('few are called an edge: %s', (_, kind) => {
  expect(verdictRates(kind, 60).edge).toBeLessThan(9 / 60);
});

test.each(['file', 'column', 'model'])('a true Sharpe ratio of 2 over four years is found, by a %s', (by) => {
  const { edge, suspect } = verdictRates(withEdge(2, { interval: DAY, days: 1460 }, by), 100);
  expect([edge > 0.9, suspect]).toEqual([true, 0]);
});
