import { beforeAll, describe, expect, test } from 'vitest';
import { Random } from '../../../src/market/random';
import { simulateBasket } from '../../../src/market/simulated-basket';
import { mean, sampleDeviation } from '../../../src/trading/ratios';
import { judgedBasket as judged, withRedrawnSigns } from '../../support/baskets';
import { temporaryWorkspace } from '../../support/workspace';

const MOMENTUM = 'sign(change(close, 130))';

describe("a basket's verdict", () => {
  const members = simulateBasket(5, { members: 10, years: 6, edge: 2 });

  test('is edge on a real one, and seldom so once the signs of the returns are redrawn', () => {
    expect(judged(members, MOMENTUM).verdict).toBe('edge');
    const verdicts = Array.from({ length: 20 }, (_, seed) => judged(withRedrawnSigns(members, seed), MOMENTUM).verdict);
    expect(verdicts.filter((verdict) => verdict === 'edge').length).toBeLessThanOrEqual(1);
    expect(verdicts).not.toContain('suspect');
  });

  test('does not see timing in a slow reversal rule on many members with no edge', () => {
    const scores = [1, 2, 3, 4].map((seed) => {
      const { own, copies } = judged(
        simulateBasket(seed, { members: 40, years: 4, edge: 0 }),
        '-zscore(close, 300) / 2',
      ).evidence.shifted;
      return (own - mean(copies)) / sampleDeviation(copies);
    });
    expect(Math.abs(mean(scores))).toBeLessThan(1);
  });

  test('does not take ten copies of one market for ten times the evidence', () => {
    const spreadOf = (count: number) =>
      sampleDeviation(judged(Array(count).fill({ ...members[0], name: undefined }), MOMENTUM).evidence.shifted.copies);
    expect(spreadOf(10) / spreadOf(1)).toBeCloseTo(1, 3);
  });

  test('is suspect where a column knows the future, and names the members', () => {
    const leaking = members.map((member, index) => {
      const [{ close }, random] = [member.bars, Random.of(index)];
      const hint = close.map((_, bar) => (index < 2 ? close[bar + 2] / close[bar + 1] - 1 : 0.01 * random.normal()));
      return { ...member, bars: { ...member.bars, columns: new Map([['hint', hint]]) } };
    });
    const { verdict, conclusion, summary } = judged(leaking, 'sign(hint)', ['hint']);
    expect(verdict).toBe('suspect');
    expect(conclusion.doubt.symbols.toSorted()).toEqual(['BD1', 'EQ1']);
    expect(summary).toContain('EQ1');
  });

  test("is suspect where one member's unadjusted split makes the profit", () => {
    const [first, ...others] = simulateBasket(6, { members: 4, years: 2, edge: 0 });
    const split = (prices) => prices.map((price, bar) => (bar < 300 ? price : price / 4));
    const { open, high, low, close } = first.bars;
    const bars = { ...first.bars, open: split(open), high: split(high), low: split(low), close: split(close) };
    const { conclusion } = judged([{ ...first, bars }, ...others], '-1');
    expect(conclusion.doubt).toMatchObject({ cause: { code: 'unsettled-jumps' }, symbols: ['EQ1'] });
  });

  test('cannot be edge while one member has assumed costs', () => {
    const [first, ...others] = members;
    const { tests } = judged([{ ...first, instrument: { ...first.instrument, costs: {} } }, ...others], MOMENTUM);
    expect(tests.filter(({ passed }) => !passed).map(({ code }) => code)).toEqual(['costs']);
  });
});

describe('a study of a basket', () => {
  const { run, addBasket } = temporaryWorkspace();
  const settings = { testFrom: '2006-01-01', folds: 2, seeds: 2 };
  let study;
  beforeAll(async () => {
    const members = simulateBasket(7, { members: 10, years: 12, edge: 2 });
    await addBasket(
      'world',
      members.map((member) => ({ ...member, simulated: false })),
    );
    study = await run('study', { dataset: 'world', name: 'pooled', settings, against: ['-1'] });
  });

  test('needs no preset, is cut by time from testFrom, and says that its list holds only survivors', () => {
    expect(study).toMatchObject({ verdict: 'edge', trials: 1, candidates: [{ preset: 'portfolio' }] });
    expect(study.folds[0].test.dates.first).toBe('2006-01-02');
    expect(study.byFold[0].netProfit + study.byFold[1].netProfit).toBeCloseTo(study.metrics.netProfit, 6);
    expect(study.warnings.join()).toContain('survived');
  });

  test('opens as a backtest with the same profit, and as no further trial', async () => {
    const { ranges, warnings } = await run('inspect', { source: { kind: 'study', study: 'pooled' } });
    expect(ranges[0].metrics.netProfit).toBeCloseTo(study.metrics.netProfit, 6);
    expect(warnings.join()).not.toContain('stored');
    expect((await run('backtest', { dataset: 'world', model: 'pooled' })).trials).toBe(1);
  });

  test('has equal weight, equal risk and momentum for rivals, each as a backtest gives it', async () => {
    expect(study.rivals.map(({ kind }) => kind)).toEqual(['equal-weight', 'equal-risk', 'momentum', 'given']);
    const { formula, metrics } = study.rivals[2];
    const taken = await run('backtest', { dataset: 'world', rule: formula, from: '2006-01-01' });
    expect([formula, taken.metrics.netProfit]).toEqual(['sign(change(close, 260))', metrics.netProfit]);
    expect(taken.buyAndHold.netProfit).toBe(study.rivals[0].metrics.netProfit);
    expect(taken.trials).toBeGreaterThan(2);
  });

  test.each([
    [{ testFrom: '2030-01-01' }, /testFrom is 2030-01-01, but the bars run from 2000-01-03/],
    [{ testFrom: '2006-01-01', testShare: 0.3 }, /Set only one/],
    [{ testFrom: 'soon' }, /testFrom must be a date/],
  ])('refuses %o', (settings, message) =>
    expect(run('planStudy', { dataset: 'world', settings })).rejects.toThrow(message),
  );
});
