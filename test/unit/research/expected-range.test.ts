import { expect, test } from 'vitest';
import type { Expectation } from '../../../src/contract/expectation';
import { HOUR } from '../../../src/contract/time';
import { Random } from '../../../src/market/random';
import { expectationOfPeriods, expectationOfRecord, expectedRange } from '../../../src/research/expected-range';
import { accountConfigOf, barsOf, FREE, marketOf } from '../../support/markets';

/** `HOLDOUT_COVERAGE=1` measures the table in the manual. */
const IS_FULL = Boolean(process.env.HOLDOUT_COVERAGE);
const [RECORDS, FUTURES, RESAMPLES] = IS_FULL ? [400, 10, 500] : [100, 10, 300];
const YEAR = 252;

/** Student's t with 4 degrees of freedom, scaled to a deviation of 1. */
const fat = (random: Random): number => random.normal() / Math.sqrt(-Math.log(random.uniform() * random.uniform()));

/** Each makes a stream of daily returns, with a deviation of about 1. */
const PROCESSES: Record<string, (random: Random) => () => number> = {
  normal: (random) => () => random.normal(),
  'fat tails': (random) => () => fat(random),
  'rare large losses': (random) => () => 0.7 * random.normal() + (random.uniform() < 0.02 ? -4.9 : 0.1),
  'flat on 70% of the days': (random) => () => (random.uniform() < 0.7 ? 0 : 2 * random.normal()),
  'autocorrelation of 0.3'(random) {
    let last = 0;
    return () => (last = 0.3 * last + random.normal());
  },
  'fat tails and clusters of volatility'(random) {
    let variance = 1;
    return () => {
      const value = Math.sqrt(variance) * fat(random);
      variance = 0.04 + 0.06 * value * value + 0.9 * variance;
      return value;
    };
  },
};

function leaves(expectation: Expectation, profits: Iterable<number>): boolean {
  let bars = 0;
  for (const profit of profits) {
    const { low, high } = expectedRange(expectation, ++bars);
    if (profit < low || profit > high) return true;
  }
  return false;
}

function exitRate(process: string, days: number): number {
  let left = 0;
  for (let seed = 0; seed < RECORDS; seed++) {
    const draw = PROCESSES[process](Random.of(seed, days));
    const next = (): number => 0.0004 + 0.005 * draw();
    const returns = Float64Array.from({ length: days }, next);
    const record = { returns, lows: returns, highs: returns, perYear: YEAR, bars: days, compound: false };
    const expectation = expectationOfPeriods(record, RESAMPLES);
    for (let future = 0; future < FUTURES; future++) {
      let sum = 0;
      left += Number(
        leaves(
          expectation,
          Array.from({ length: YEAR }, () => (sum += next())),
        ),
      );
    }
  }
  return left / (RECORDS * FUTURES);
}

test.each(Object.keys(PROCESSES))(
  'about 1 true path in 10 leaves the range within a year: %s',
  { timeout: 600_000 },
  (process) => {
    const rates = (IS_FULL ? [125, 500, 2000] : [500]).map((days) => exitRate(process, days));
    if (IS_FULL) console.log(process, rates);
    for (const rate of rates) expect(Math.abs(rate - 0.1)).toBeLessThan(IS_FULL ? 0.07 : 0.05);
  },
);

/** A random walk of hourly bars, held long. */
function heldLong(seed: number, bars: number, settings = {}) {
  const random = Random.of(seed);
  let price = 100;
  const closes = Array.from({ length: bars }, () => (price += 0.03 * fat(random)));
  const market = marketOf(barsOf(closes, undefined, HOUR), { interval: HOUR });
  const accounting = accountConfigOf({ ...FREE, quantity: 1000, ...settings });
  return { closes, market, accounting, positions: new Float32Array(bars).fill(1) };
}

test('it holds for a path that is looked at every hour', () => {
  const [known, year, paths] = [24 * 200, 24 * 365, IS_FULL ? 400 : 80];
  let left = 0;
  for (let seed = 0; seed < paths; seed++) {
    const { closes, ...held } = heldLong(seed, known + year);
    const expectation = expectationOfRecord({ ...held, rows: { start: 0, end: known } });
    const profits = closes.slice(known).map((close) => (1000 * (close - closes[known - 1])) / held.accounting.capital);
    left += Number(leaves(expectation, profits));
  }
  if (IS_FULL) console.log('hourly', left / paths);
  expect(left / paths).toBeGreaterThan(0.02);
  expect(left / paths).toBeLessThan(0.2);
}, 600_000);

test("the middle repeats the record's own profit, compounded or not", () => {
  for (const settings of [{}, { quantity: null, compound: true }]) {
    const { closes, ...held } = heldLong(1, 2400, settings);
    const expectation = expectationOfRecord({ ...held, rows: { start: 0, end: 2400 } });
    expect(expectedRange(expectation, 2400).middle).toBeCloseTo(
      (closes[2399] - closes[0]) / (expectation.compound ? closes[0] : 100),
      6,
    );
    expect([expectation.barsPerYear, expectation.compound]).toEqual([24 * 365, 'compound' in settings]);
  }
});

test('a record that is too short, flat or ruined predicts nothing', () => {
  const [held, rows] = [heldLong(1, 2400), { start: 0, end: 2400 }];
  expect(expectationOfRecord({ ...held, rows: { start: 0, end: 24 * 19 } })).toBeNull();
  expect(expectationOfRecord({ ...held, rows, positions: new Float32Array(2400) })).toBeNull();
  expect(expectationOfRecord({ ...heldLong(1, 2400, { quantity: 1e7 }), rows })).toBeNull();
});
