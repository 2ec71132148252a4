import { expect, test } from 'vitest';
import { Panel } from '../../../src/agents/portfolio/panel';
import { PooledPolicy } from '../../../src/agents/portfolio/policy';
import { sharpeGradient } from '../../../src/agents/portfolio/update';
import { pooledScaler } from '../../../src/features/pooled';
import { buildFeatures } from '../../../src/features/table';
import { byMember } from '../../../src/market/basket';
import { Random } from '../../../src/market/random';
import { simulateBasket } from '../../../src/market/simulated-basket';
import { buildModel, fitModel } from '../../../src/training/fit';
import { planRun } from '../../../src/training/plan';
import { runLedger } from '../../../src/trading/ledger';
import { mean, sampleDeviation } from '../../../src/trading/ratios';
import { basketFrom, withCloses } from '../../support/baskets';

const monitor = { threads: 1, report() {}, signal: new AbortController().signal };

function panelOf(given = {}, count = 11) {
  const { market, dataset } = basketFrom(simulateBasket(1, { members: count, years: 3 }));
  const settings = { 'costs.rate': 0.001, features: 'move,momentum16,momentum64', ...given };
  const plan = planRun({ settings }, dataset, market.bars.time, null);
  const scaler = pooledScaler(market.basket, plan.features, plan.split.train);
  const tableOf = (own) => buildFeatures(own, plan.features, scaler).table;
  const featuresOf = (member: number) => tableOf(market.basket.members[member].market);
  const panel = new Panel({ settings: plan.settings, market, account: plan.accounting, width: 3, featuresOf }, 780);
  return { panel, plan, market, tableOf };
}

test.each([{}, { longOnly: true }, { marketNeutral: true }])(
  "the kernel's gradient is its Sharpe ratio's: %o",
  (given) => {
    const [{ panel }, window] = [panelOf(given), { start: 100, end: 700 }];
    const theta = Float64Array.of(0.2, -0.1, 0.3, 0.4);
    const ratioAt = (weights) => {
      const rewards = panel.trade(weights, window);
      return mean(rewards) / sampleDeviation(rewards);
    };
    const gradient = sharpeGradient(panel, theta, window);
    const size = Math.hypot(...gradient);
    expect(size).toBeGreaterThan(0.01);
    gradient.forEach((slope, i) => {
      const [above, below] = [1, -1].map((side) =>
        ratioAt(theta.map((weight, j) => weight + (i === j ? side * 1e-3 : 0))),
      );
      expect(Math.abs(slope - (above - below) / 2e-3)).toBeLessThan(0.02 * size);
    });
  },
);

test("its rewards are the portfolio's profits after costs and rolls", () => {
  const given = { allocation: 'equal-risk', volTarget: null, 'costs.rate': 0.002 };
  // The first two members have bars from the first day, so that the count of members is steady.
  const { panel, plan, market, tableOf } = panelOf(given, 2);
  const [theta, policy] = [Float64Array.of(0.3, 0.5, 0.3, 0.2), new PooledPolicy({ agent: 'portfolio', smoothing: 3 })];
  const positions = byMember(market, (own) => {
    const input = { market: own, features: tableOf(own), settings: plan.settings };
    return policy.decide(theta, input, { start: 0, end: own.bars.time.length }).positions;
  });
  const rows = { start: 100, end: market.bars.time.length };
  const { netProfit, fees, carry } = runLedger(market, plan.accounting, positions, rows);
  // A reward is for one volatility in each member, over the root of their count.
  const rewarded = (100_000 * 0.15 * panel.trade(theta, rows).reduce((sum, reward) => sum + reward)) / Math.sqrt(2);
  expect(carry).toBeGreaterThan(0.05 * fees);
  expect(Math.abs(rewarded - netProfit)).toBeLessThan(0.04 * fees);
});

async function trained(members, settings = {}) {
  const { market, dataset } = basketFrom(members);
  const plan = planRun({ settings }, dataset, market.bars.time, null);
  const fitted = await fitModel(plan, market, null, monitor);
  return { plan, fitted, ...(await buildModel(plan, dataset, market, fitted)).model.info };
}

test('a basket gets it by default, and it finds an edge that is too faint in any one member', async () => {
  const { preset, metrics, accounting } = await trained(simulateBasket(1), { split: '0.45,0.15,0.4' });
  expect([preset, accounting.portfolio.allocation, accounting.volTarget]).toEqual(['portfolio', 'correlation', 0.1]);
  expect(metrics.test.sharpe).toBeGreaterThan(0.9);
});

test('it stays flat where there is no edge', async () => {
  const { metrics, diagnoses } = await trained(simulateBasket(2, { members: 10, years: 10, edge: 0 }));
  expect([metrics.test.trades, diagnoses.length]).toEqual([0, 1]);
});

test.each([100, 0.01])('one price that is wrong by a factor of %d does not hide the edge', async (factor) => {
  const members = simulateBasket(1, { members: 10, years: 12, edge: 2 });
  const { metrics } = await trained(withCloses(members, (close, member) => member === 1 && (close[900] *= factor)));
  expect(metrics.test.sharpe).toBeGreaterThan(1.8);
});

test('a column counts alike in every member, whatever its unit there', async () => {
  const withColumn = (unitOf: (member: number) => number) =>
    simulateBasket(3, { members: 6, years: 6, edge: 0 }).map((member, index) => {
      const [{ close }, random] = [member.bars, Random.of(index)];
      const hint = close.map(
        (_, bar) => unitOf(index) * (Math.sign(close[bar + 3] - close[bar + 1] || 0) + 5 * random.normal()),
      );
      return { ...member, bars: { ...member.bars, columns: new Map([['hint', hint]]) } };
    });
  const [plain, mixed] = await Promise.all(
    [() => 1, (member) => 16 ** member].map((unitOf) => trained(withColumn(unitOf), { features: 'move,hint' })),
  );
  expect(plain.features).toEqual(['move', 'relative(hint)', 'ema(relative(hint), 19)', 'ema(relative(hint), 127)']);
  expect(plain.metrics.test.sharpe).toBeGreaterThan(2);
  expect(mixed.weightsHash).toBe(plain.weightsHash);
});

test('nothing of the test range reaches its weights', async () => {
  const members = simulateBasket(4, { members: 6, years: 6, edge: 3 });
  const first = await trained(members);
  const from = 1000 * Date.parse(first.ranges.test.from);
  const altered = members.map((member) => {
    const moved = (prices) =>
      prices.map((price, bar) => (member.bars.time[bar] < from ? price : price * (1.2 + 0.1 * Math.sin(bar))));
    const { open, high, low, close } = member.bars;
    return {
      ...member,
      bars: { ...member.bars, open: moved(open), high: moved(high), low: moved(low), close: moved(close) },
    };
  });
  const second = await trained(altered);
  expect(first.metrics.test.trades).toBeGreaterThan(0);
  expect(second.weightsHash).toBe(first.weightsHash);
  expect(second.metrics.test.netProfit).not.toBe(first.metrics.test.netProfit);
});
