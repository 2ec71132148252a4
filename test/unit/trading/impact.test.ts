import fc from 'fast-check';
import { expect, test } from 'vitest';
import { FILL_COST, PNL_COLUMNS, pnlTableOf } from '../../../src/agents/pnl-table';
import { DAY } from '../../../src/contract/time';
import { adjust } from '../../../src/market/adjust';
import { Random } from '../../../src/market/random';
import { gatherEvidence } from '../../../src/research/evidence';
import { verdictOf } from '../../../src/research/verdict';
import { runLedger } from '../../../src/trading/ledger';
import { accountConfigOf, barsOf, FREE, instrument, marketOf } from '../../support/markets';

const barsWith = (closes, volumeAt) => ({
  ...barsOf(closes, undefined, DAY),
  volume: Float64Array.from(closes, volumeAt),
});
const daily = (closes, volumeAt, more = {}) => marketOf(barsWith(closes, volumeAt), { interval: DAY, ...more });
const whole = (market) => ({ start: 0, end: market.bars.time.length });
const trade = (market, positions, settings) =>
  runLedger(market, accountConfigOf({ ...FREE, 'costs.impact': 1, ...settings }), positions, whole(market));
/** Every bar moves by 1%. */
const zigzag = (length) => Array.from({ length }, (_, row) => 100 * Math.exp(0.01 * (row % 2)));

test('400 units in a volume of 10,000 pay a fifth of the volatility, in the ledger and in training', () => {
  const market = daily(zigzag(6), () => 10_000);
  const { impact, trades } = trade(market, [0, 0, 1, 1, 1, 1], { quantity: 400 });
  expect([trades[0].entryPrice, impact]).toEqual([expect.closeTo(100.2, 9), expect.closeTo(80, 9)]);
  const { pnl, unit } = pnlTableOf(
    market,
    accountConfigOf({ ...FREE, 'costs.impact': 1, quantity: 400 }),
    whole(market),
  );
  expect(unit * pnl[PNL_COLUMNS * 2 + FILL_COST]).toBeCloseTo(80, 3);
});

test('a later split does not change the impact of a fill', () => {
  const written = barsWith([...zigzag(5), 50], () => 10_000);
  const split = { kind: 'split', time: '2024-01-06T00:00:00Z', ratio: 0.5, confirmed: true };
  const market = marketOf(written, { interval: DAY, ...adjust(written, [split]) });
  expect(trade(market, [0, 0, 1, 1, 1, 1], { quantity: 400 }).impact).toBeCloseTo(80, 9);
});

test('equity is what a plain cash book has', () => {
  const property = fc.property(fc.nat(), (seed) => {
    const random = new Random(seed);
    let price = 100;
    const closes = Array.from({ length: 40 }, () => (price *= Math.exp(0.02 * random.normal())));
    const market = daily(closes, () => 100 + 5000 * random.uniform());
    const positions = closes.map(() => Math.round(4 * random.uniform()) / 2 - 1);
    const { equity } = trade(market, positions, { quantity: 300, 'costs.impact': 0.7, fill: 'close' });
    let [cash, units] = [100_000, 0];
    closes.forEach((close, now) => {
      const days = Array.from({ length: now }, (_, index) => index + 1);
      const faded = (valueOf) => days.reduce((sum, day) => sum + 0.98 ** (now - day) * valueOf(day), 0);
      const variance = faded((day) => Math.log(closes[day] / closes[day - 1]) ** 2) / faded(() => 1) || 0;
      const bought = 300 * positions[now] - units;
      const moved = 0.7 * Math.sqrt((variance * Math.abs(bought)) / market.bars.volume[now]);
      cash -= bought * close * (1 + Math.sign(bought) * moved);
      units += bought;
      expect(equity[now]).toBeCloseTo(cash + units * close, 6);
    });
  });
  fc.assert(property, { seed: 1, numRuns: 100 });
});

test('the profit is gone at the capacity, and fills that are too large fail the verdict', () => {
  const market = daily(zigzag(60), () => 100_000);
  const positions = market.bars.close.map((_, row) => (row % 2 ? -1 : 1));
  function judged(capital, on = market) {
    const [accounting, dataset] = [accountConfigOf({ ...FREE, capital }), { simulated: false, adjustments: [] }];
    const evidence = gatherEvidence({ market: on, accounting, positions, rows: whole(on), dataset, inputs: [] });
    return { ...evidence.capacity, test: verdictOf(evidence, 1).tests.find(({ code }) => code === 'volume') };
  }
  const { capital, participation, test } = judged(100_000);
  expect([participation, test.passed]).toEqual([expect.closeTo(0.02, 3), true]);
  expect(trade(market, positions, { capital }).netProfit / capital).toBeCloseTo(0, 6);
  expect(judged(600_000).test.passed).toBe(false);
  expect(judged(600_000, { ...market, instrument: { ...instrument, hasTickVolume: true } }).test).toBeUndefined();
});

test('impact is refused where the volume does not count units', () => {
  const refused = expect.objectContaining({ reason: expect.objectContaining({ code: 'impact-needs-volume' }) });
  for (const market of [daily(zigzag(4), () => 0), daily(zigzag(4), () => 9, { interval: null })])
    expect(() => trade(market, [1, 1, 1, 1], {})).toThrow(refused);
});
