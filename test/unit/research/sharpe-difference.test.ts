import { expect, test } from 'vitest';
import { Random } from '../../../src/market/random';
import { sharpeDifference } from '../../../src/research/sharpe-difference';
import { sharpe } from '../../../src/trading/ratios';
import { CASES, pairOf } from '../../support/paired';

// HOLDOUT_COVERAGE=1 runs every case at length, and prints what docs/studies.md reports.
const isFull = Boolean(process.env.HOLDOUT_COVERAGE);
const [RUNS, LENGTHS] = isFull ? [600, [60, 250, 1500]] : [150, [250]];

test.each(isFull ? Object.keys(CASES) : ['both', 'flatSide'])(
  'the interval holds the true difference about 95 times in 100: %s',
  (name) => {
    for (const days of LENGTHS) {
      const hits = Array.from({ length: RUNS }, (_, run) => {
        const { own, other, truth } = pairOf(CASES[name], days, Random.of(run, days));
        const { low, high } = sharpeDifference(own, other);
        return low <= truth && truth <= high;
      });
      const coverage = hits.filter(Boolean).length / RUNS;
      if (isFull) console.log(name, days, coverage);
      expect(Math.abs(coverage - 0.95)).toBeLessThan(2.5 * Math.sqrt((0.95 * 0.05) / RUNS));
    }
  },
);

test('what two sides share cancels, so alike ones get a narrower interval', () => {
  const [apart, alike] = [CASES.normal, CASES.alike].map((given) => {
    const { own, other } = pairOf(given, 1000, new Random(1));
    const { low, high } = sharpeDifference(own, other);
    return high - low;
  });
  expect(apart / (2 * 1.96 * Math.sqrt(2 / 1000))).toBeCloseTo(1, 0);
  expect(alike).toBeLessThan(0.45 * apart);
});

test('a flat side has a ratio of 0, and size makes no difference', () => {
  const { own } = pairOf(CASES.normal, 300, new Random(2));
  const [flat, none] = [new Float64Array(300), { difference: 0, low: 0, high: 0 }];
  expect(sharpeDifference(flat, own).difference).toBe(-sharpe(own, 1));
  expect(sharpeDifference(flat, flat)).toEqual(none);
  expect(
    sharpeDifference(
      own,
      own.map((value) => 3 * value),
    ),
  ).toEqual(none);
});
