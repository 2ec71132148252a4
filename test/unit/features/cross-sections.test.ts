import { expect, test } from 'vitest';
import { scopeOf, settleFormula } from '../../../src/features/formula/compile';
import { valuesByMember } from '../../../src/features/formula/values';
import { sliceMarket } from '../../../src/market/ranges';
import { simulateBasket } from '../../../src/market/simulated-basket';
import { lookAheadCuts } from '../../../src/research/audit/look-ahead';
import { basketFrom, closesOf } from '../../support/baskets';

/** A formula's values on some members' closes, a list for each day. */
function byDay(formula: string, ...closes: (number | null)[][]): number[][] {
  const { market } = basketFrom(closes.map((own) => ({ bars: closesOf(own) })));
  const values = [...valuesByMember(market, formula)];
  return Array.from(market.bars.time, (_, row) => values.slice(row * closes.length, (row + 1) * closes.length));
}

test('rank runs from -1 to 1, ties share a place, and a member by itself is 0', () => {
  expect(byDay('rank(close)', [5, 1, 2, 7], [null, 2, 2, 7], [null, 3, 9, 7])).toEqual([
    [0, NaN, NaN],
    [-1, 0, 1],
    [-0.5, -0.5, 1],
    [0, 0, 0],
  ]);
});

test('a member counts by its last value on holiday, and not at all while its value is empty', () => {
  expect(byDay('mean(close)', [1, 2, 3], [9, null, 1]).map(([first]) => first)).toEqual([5, 5.5, 2]);
  expect(byDay('rank(change(close, 1))', [1, 2, 3], [1, 3, 6], [null, 8, 1])).toEqual([
    [NaN, NaN, NaN],
    [-1, 1, NaN],
    [0, 1, -1],
  ]);
});

test('a member that has ended, or has been halted for over two weeks, takes no part', () => {
  const steady = Array(40).fill(1);
  const means = (other) => byDay('mean(close)', steady, other).map(([first]) => first);
  expect(means([3, 3]).slice(0, 4)).toEqual([2, 2, 1, 1]);
  const halted = means([3, ...Array(38).fill(null), 3]);
  expect([halted[15], halted[16], halted[39]]).toEqual([2, 1, 2]);
});

test('they nest, in each other and in windows', () => {
  const closes = [
    [1, 4, 9],
    [2, 2, 2],
    [6, 3, 1],
  ];
  expect(byDay('rank(abs(close - mean(close)))', ...closes)[0]).toEqual([0, -1, 1]);
  expect(byDay('mean(sma(rank(close), 2) > 0)', ...closes)[2][0]).toBeCloseTo(1 / 3);
});

test.each([
  ['rank(close, 2)', 'formula-arguments'],
  ['on("1w", rank(close))', 'formula-across-inside'],
  ['of("one", mean(close))', 'formula-across-inside'],
  ['of("many", close)', 'formula-of-basket'],
])('%s is refused', (formula, code) => {
  const scope = scopeOf(basketFrom([{ bars: closesOf([1, 2]) }]).dataset);
  const datasets = new Map(Object.entries({ one: {}, many: scope }));
  expect(() => settleFormula(formula, { ...scope, datasets })).toThrow(
    expect.objectContaining({
      reason: { code: 'bad-formula', fields: expect.objectContaining({ mistake: expect.objectContaining({ code }) }) },
    }),
  );
});

const { market, accounting } = basketFrom(simulateBasket(1, { members: 4, years: 2 }), {
  allocation: 'correlation',
  volTarget: 0.1,
});
const RULE = 'rank(on("1w", roc(close, 4))) - mean(move)';
const movedBy = async (make, account = accounting) => {
  const decide = async (bars) => ({ positions: make(bars).map((value) => value || 0), outputs: new Float32Array(0) });
  return Array.fromAsync(lookAheadCuts(market, decide, account));
};

test('no rank, mean or weight rests on a later bar', async () => {
  const cuts = await movedBy((bars) => valuesByMember(bars, RULE));
  expect(cuts.map(({ earlierMoved }) => earlierMoved)).toEqual([0, 0, 0, 0, 0]);
  expect(cuts.every(({ laterMoved }) => laterMoved > 50)).toBe(true);
  const early = valuesByMember(sliceMarket(market, { start: 0, end: 200 }), RULE);
  expect(early).toEqual(valuesByMember(market, RULE).subarray(0, 800));
});

test("the look-ahead check catches one member's position that knows another's next close", async () => {
  const cuts = await movedBy((bars) => {
    const moves = valuesByMember(bars, 'roc(close, 1)');
    return moves.map((_, cell) => (cell % 4 === 3 ? Math.tanh(moves[cell + 1]) : 0.5));
  });
  expect(cuts.map(({ earlierMoved }) => earlierMoved > 0)).toEqual([true, true, true, true, true]);
});

test('the look-ahead check compares weights, which move where no position does', async () => {
  const long = ({ bars }) => new Float32Array(4 * bars.time.length).fill(1);
  expect((await movedBy(long)).every(({ laterMoved }) => laterMoved > 0)).toBe(true);
  expect((await movedBy(long, null)).every(({ laterMoved }) => laterMoved === 0)).toBe(true);
});
