import { describe, expect, test } from 'vitest';
import { Random } from '../../../src/market/random';
import { walkForward } from '../../../src/research/study/folds';
import { candidatesOf } from '../../../src/research/study/search';
import { partsOf } from '../../../src/research/audit/parts';
import { permutedProfits } from '../../../src/research/permutation';
import { mean, sampleDeviation } from '../../../src/trading/ratios';
import * as statistics from '../../../src/research/statistics';
import { runLedger } from '../../../src/trading/ledger';
import { barsOf, marketOf, accountConfigOf } from '../../support/markets';

const { bootstrapSharpe, deflatedSharpe, expectedBest, momentsOf, overfittingProbability, probabilisticSharpe } =
  statistics;

describe("Bailey and Lopez de Prado's examples", () => {
  test('the probabilistic Sharpe ratio', () => {
    const moments = { sharpe: 1.585 / Math.sqrt(12), skewness: -2.448, kurtosis: 10.164 };
    expect(probabilisticSharpe(moments, 24)).toBeCloseTo(0.9132343069, 9);
    expect(deflatedSharpe(moments, 24, 1)).toBe(probabilisticSharpe(moments, 24));
  });
  test('the deflated Sharpe ratio', () => {
    expect(Math.sqrt(0.5 / 250) * expectedBest(100)).toBeCloseTo(0.1131720019, 9);
    expect(
      deflatedSharpe({ sharpe: 2.5 / Math.sqrt(250), skewness: -3, kurtosis: 10 }, 1250, 100, 0.5 / 250),
    ).toBeCloseTo(0.9003968344, 9);
  });
  test('the probability of overfitting', () => {
    const trials = ['3 5 2 4 -3 -1 -4 -1', '-2 0 -3 0 2 5 1 4', '1 2 0 2 1 3 -1 2', '-1 1 -2 1 0 -1 -2 2'];
    expect(
      overfittingProbability(
        trials.map((text) => Float64Array.from(text.split(' '))),
        4,
      ),
    ).toBeCloseTo(1 / 3, 12);
  });
});

test('adding a trial never raises the ratio', () => {
  const ratios = Array.from({ length: 3000 }, (_, more) =>
    deflatedSharpe({ sharpe: 0.2, skewness: 0, kurtosis: 3 }, 200, 1 + more),
  );
  expect(ratios.every((ratio, index) => index === 0 || ratio < ratios[index - 1])).toBe(true);
});

test('moments are skewness and raw kurtosis', () => {
  const { sharpe, skewness, kurtosis } = momentsOf(Float64Array.of(0, 0, 0, 4));
  expect(sharpe).toBe(0.5);
  expect(skewness).toBeCloseTo(2 / Math.sqrt(3), 12);
  expect(kurtosis).toBeCloseTo(7 / 3, 12);
});

test('the bootstrap interval holds the true ratio about 95 times in 100', () => {
  const random = new Random(1);
  const intervals = Array.from({ length: 200 }, () =>
    bootstrapSharpe(Float64Array.from({ length: 150 }, () => 0.1 + random.normal())),
  );
  const held = intervals.filter(({ low, high }) => low < 0.1 && 0.1 < high).length;
  expect(held).toBeGreaterThan(180);
  expect(held).toBeLessThan(198);
});

test.each(['close', 'next-open'])(
  'filled at the %s, permuted copies keep the risk and the costs, and lose the skill',
  (fill) => {
    const random = new Random(1);
    const positions = Array.from({ length: 400 }, () => (random.uniform() < 0.5 ? 1 : -1));
    let price = 100;
    const market = marketOf(barsOf(positions.map((_, bar) => (price *= 1 + 0.01 * (positions[bar - 1] ?? 0)))));
    const config = accountConfigOf({ fill, 'costs.rate': 0.001, 'costs.slippage': 0 });
    const ledger = runLedger(market, config, positions, { start: 0, end: 400 });
    const { own, copies } = permutedProfits(partsOf(market, config, ledger), ledger);
    // Each of 399 moves is worth about 1,000 either way, so a copy's deviation is about 20,000.
    expect([own, own > 300_000]).toEqual([ledger.netProfit, true]);
    expect(Math.abs(mean(copies) + ledger.fees)).toBeLessThan(5000);
    expect(sampleDeviation(copies) / 20_000).toBeCloseTo(1, 0.6);
  },
);

describe('folds', () => {
  const shape = { folds: 2, gap: 10, testShare: 0.5, validationShare: 0.25 };
  const edges = (window) =>
    walkForward(1000, { ...shape, window }).map((fold) => Object.values(fold).flatMap(Object.values));
  test('anchored ones grow, with a gap before validation and before test', () => {
    expect(edges('anchored')).toEqual([
      [0, 360, 370, 490, 500, 750],
      [0, 547, 557, 740, 750, 1000],
    ]);
  });
  test('rolling ones keep their length', () => expect(edges('rolling')[1]).toEqual([250, 610, 620, 740, 750, 1000]));
});

describe('a search', () => {
  const search = (vary, samples = null, common = {}) =>
    candidatesOf('default', common, vary, { samples, seed: 1 }).candidates;
  test('gives each agent only its own settings, and no point twice', () => {
    expect(
      search(['preset=default,rrl', 'gamma=0.5,0.9'], null, { starts: 2 }).map(({ preset, settings }) => [
        preset,
        settings,
      ]),
    ).toEqual([
      ['default', { gamma: 0.5 }],
      ['default', { gamma: 0.9 }],
      ['rrl', { starts: 2 }],
    ]);
  });
  test('draws scales evenly from a wide range, and whole numbers where it must', () => {
    const points = search(['learningRate=0.0001..0.01', 'units=8..32'], 200).map(({ varied }) => varied);
    expect(points.filter(({ learningRate }) => learningRate < 0.001).length / points.length).toBeCloseTo(0.5, 0.8);
    expect(points.every(({ units }) => Number.isInteger(units) && units >= 8 && units <= 32)).toBe(true);
  });
  test.each([
    ['gamma', /written KEY=A,B,C/],
    ['gamma=0.5,7', /gamma must be/],
    ['gamma=0.1..0.9', /needs a random search/],
    ['costs.rate=0,0.001', /cannot vary costs.rate/],
    ['preset=rrl,other', /no preset "other"/],
    ['starts=1,2', /starts does nothing/],
  ])('refuses %s', (vary, message) => expect(() => search([vary])).toThrow(message));
});
