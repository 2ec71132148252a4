import { describe, expect, test } from 'vitest';
import { objectiveOf, REWARD_MEMORY, REWARDS } from '../../../src/agents/reward';
import { fit, FREE } from '../../support/markets';
import { announced, positionOn } from '../../support/signal-markets';

function rewardsOf(reward, profits, settings = {}) {
  const memory = new Float64Array(REWARD_MEMORY);
  return profits.map((profit) => REWARDS[reward](profit, memory, settings));
}

test('profit is itself', () => expect(rewardsOf('profit', [2, -1, 0])).toEqual([2, -1, 0]));

test('drawdown charges what a bar adds to the max drawdown of its window', () => {
  // Equity 2, 1, 2, 1, -1: the drawdowns are 0, 1, 0, 1, 3. The sixth bar opens a new window.
  const rewards = rewardsOf('drawdown', [2, -1, 1, -1, -2, -1], { drawdownPenalty: 0.5, rewardWindow: 5 });
  expect(rewards).toEqual([2, -1.5, 1, -1, -3, -1.5]);
});

describe('the differential Sharpe ratio', () => {
  test('is as worked by hand', () => {
    // A = 0 and B = 1 give 2. Then A = 0.2 and B = 1.3: (1.3 x -1.2 - 0.1 x -0.3) / 1.26^1.5.
    const [first, second] = rewardsOf('sharpe', [2, -1], { rewardWindow: 10 });
    expect(first).toBe(2);
    expect(second).toBeCloseTo(-1.08177, 5);
  });

  test("is the slope of the moving Sharpe ratio in the latest bar's weight", () => {
    const profits = Array.from({ length: 3000 }, (_, bar) => 0.3 + Math.sin(bar * bar));
    let [mean, square] = [0, 1];
    const sharpe = () => mean / Math.sqrt(square - mean ** 2);
    rewardsOf('sharpe', profits, { rewardWindow: 5000 }).forEach((reward, bar) => {
      const before = sharpe();
      mean += (profits[bar] - mean) / 5000;
      square += (profits[bar] ** 2 - square) / 5000;
      expect(reward).toBeCloseTo(5000 * (sharpe() - before), 2);
    });
  });

  test('stays in bounds after a long time flat', () => {
    expect(rewardsOf('sharpe', [...Array(5000).fill(0), 1], { rewardWindow: 10 }).at(-1)).toBeCloseTo(10, 9);
  });
});

test('checkpoints compete on what the reward counts', () => {
  // Profits of 4, -2 and 4, whose standard deviation is √12.
  const ledger = { equity: Float64Array.of(104, 102, 106), netProfit: 6 };
  const under = (reward) => objectiveOf({ reward, drawdownPenalty: 0.5, rewardWindow: 100 }, ledger, 5, 7);
  expect(under('profit')).toEqual({ objective: 6, objectiveError: 7 });
  expect(under('drawdown')).toEqual({ objective: 5, objectiveError: 7 });
  expect(under('sharpe').objective).toBeCloseTo(30 / Math.sqrt(12), 9);
  expect(under('sharpe').objectiveError).toBeCloseTo(5 * Math.sqrt(3), 9);
});

describe('of a steady gain and a gamble that pays as well on average', () => {
  const market = announced(
    {
      steady: (random) => ({ move: 20 + 4 * random.normal() }),
      gamble: (random) => ({ move: random.uniform() < 0.3 ? -140 : 90 }),
    },
    20_000,
  );
  const trained = {};
  const under = (reward) =>
    (trained[reward] ??= fit(market, 'ppo', {
      ...{ ...FREE, 'costs.perUnit': 1, quantity: 1, features: 'columns', steps: 400_000, threads: 1 },
      ...{ reward, drawdownPenalty: 1, rewardWindow: 50 },
    }));

  test('profit takes both', async () => {
    expect(positionOn('steady', market, await under('profit'))).toBeGreaterThan(0.9);
    expect(positionOn('gamble', market, await under('profit'))).toBeGreaterThan(0.9);
  });

  test.each(['drawdown', 'sharpe'])('%s leaves the gamble, for less profit at far less risk', async (reward) => {
    const [careful, greedy] = [await under(reward), await under('profit')];
    expect(positionOn('steady', market, careful)).toBeGreaterThan(0.9);
    expect(Math.abs(positionOn('gamble', market, careful))).toBeLessThan(0.1);
    const [own, other] = [careful, greedy].map(({ model }) => model.info.metrics.test);
    expect(own.netProfit).toBeLessThan(other.netProfit);
    expect(own.maxDrawdownMoney).toBeLessThan(0.2 * other.maxDrawdownMoney);
    expect(own.netProfit / own.maxDrawdownMoney).toBeGreaterThan((2 * other.netProfit) / other.maxDrawdownMoney);
  });
});
