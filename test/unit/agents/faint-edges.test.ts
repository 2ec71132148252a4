import { describe, expect, test } from 'vitest';
import { dictionaryOf } from '../../../src/agents/linear/dictionary';
import { ridgeEvidence } from '../../../src/agents/linear/evidence';
import { TraderPolicy, unpack } from '../../../src/agents/linear/policy';
import { barByBar, sumProducts } from '../../../src/agents/linear/products';
import { entriesOf, scoresOf } from '../../../src/agents/linear/screen';
import { OPEN_GATE, plain, Terms } from '../../../src/agents/linear/terms';
import { tradeThrough } from '../../../src/agents/linear/trader';
import { DAY, HOUR } from '../../../src/contract/time';
import { BarRule, mapColumns } from '../../../src/market/bars';
import { average, EDGES, plantEdge } from '../../../src/market/planting';
import { Random } from '../../../src/market/random';
import { fitRun } from '../../../src/research/study/runs';
import { runLedger } from '../../../src/trading/ledger';
import {
  bestSharpe,
  FAINT_COSTS,
  LINEAR,
  meanPosition,
  NON_LINEAR,
  sharpeWithoutLuck,
  turbulentBars,
} from '../../support/faint';
import { datasetOf, fit, marketOf, PLANTED_COSTS, quotedMarketOf } from '../../support/markets';
import { expectedProfit, plantedMarket } from '../../support/planted';

/** The LSTM has no part in a faint edge, so it gets few steps. */
const QUICK = { default: { steps: 2000 }, ridge: {} };
const daily = (seed) => turbulentBars(seed, DAY, 8);
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

async function captured(preset, planted) {
  const { model, decisions } = await fit(planted.market, preset, { ...FAINT_COSTS, ...QUICK[preset] });
  const { test } = model.info.ranges;
  return sharpeWithoutLuck(planted, decisions.positions, test) / bestSharpe(planted, test);
}
const overKinds = (preset, kinds, sharpe) =>
  Promise.all(Object.values(kinds).map((edge, seed) => captured(preset, plantEdge(daily(seed), edge, sharpe, seed))));

test('a planted edge has the Sharpe ratio that was asked for, and its bars are possible', () => {
  const planted = plantEdge(turbulentBars(1, HOUR, 4), EDGES.trend, 4, 1);
  const { open, high, low, close } = planted.market.bars;
  const returns = [...close.subarray(1)].map(
    (price, bar) => (price / close[bar] - 1) * (planted.forecast[bar] / planted.volatility[bar] ** 2 || 0),
  );
  const realised = returns.reduce((sum, value) => sum + value) / Math.hypot(...returns) / Math.sqrt(4);
  // The standard error over four years is 0.5.
  expect(Math.abs(realised - 4)).toBeLessThan(1);
  expect(bestSharpe(planted, { start: 0, end: close.length }, 0) * Math.sqrt(8760)).toBeCloseTo(4, 1);
  expect(
    close.every((price, bar) => low[bar] <= Math.min(price, open[bar]) && Math.max(price, open[bar]) <= high[bar]),
  ).toBe(true);
});

describe('in eight years of bars', () => {
  test('default and ridge keep most of a linear edge with a Sharpe ratio of 2', async () => {
    const [own, rival] = [median(await overKinds('default', LINEAR, 2)), median(await overKinds('ridge', LINEAR, 2))];
    expect(rival).toBeGreaterThan(0.75);
    expect(own).toBeGreaterThan(Math.max(0.85, rival - 0.02));
  });

  test('only default keeps most of a non-linear one', async () => {
    expect(median(await overKinds('default', NON_LINEAR, 2))).toBeGreaterThan(0.75);
    expect(median(await overKinds('ridge', NON_LINEAR, 2))).toBeLessThan(0.7);
  });

  test('so it does in hourly bars, where it fits on a sample of them', async () => {
    expect(await captured('default', plantEdge(turbulentBars(3, HOUR, 8), NON_LINEAR.agreement, 4, 3))).toBeGreaterThan(
      0.9,
    );
  });

  test.each(['default', 'ridge'])('%s holds little where there is no edge', async (preset) => {
    let sum = 0;
    for (let seed = 0; seed < 10; seed++) {
      const { market } = plantEdge(daily(seed), EDGES.trend, 0, seed);
      const { model, decisions } = await fit(market, preset, { ...FAINT_COSTS, ...QUICK[preset] });
      sum += meanPosition(decisions.positions, model.info.ranges.test);
    }
    expect(sum / 10).toBeLessThan(0.05);
  });

  test('a trader that pays only on its latest bars is not trusted', async () => {
    const { market } = plantEdge(turbulentBars(4, HOUR / 4, 5), EDGES.reversal, 12, 4);
    const held = async (earlySpread) => {
      const side = (sign) =>
        market.bars.open.map((price, bar) => price * (1 + sign * (bar < 70_000 ? earlySpread : 1e-6)));
      const quoted = quotedMarketOf(market.bars, { bid_open: side(-1), ask_open: side(1) }, { interval: HOUR / 4 });
      const { model, decisions } = await fit(quoted, 'ridge', FAINT_COSTS);
      return meanPosition(decisions.positions, model.info.ranges.test);
    };
    expect(await held(1e-6)).toBeGreaterThan(0.2);
    expect(await held(0.01)).toBe(0);
  });

  test('an edge that costs more than it pays is left alone', async () => {
    const { market } = plantEdge(daily(1), EDGES.reversal, 4, 1);
    const held = async (rate) => {
      const { model, decisions } = await fit(market, 'default', {
        ...FAINT_COSTS,
        ...QUICK.default,
        'costs.rate': rate,
      });
      return meanPosition(decisions.positions, model.info.ranges.test);
    };
    expect(await held(0.0001)).toBeGreaterThan(0.2);
    expect(await held(0.1)).toBe(0);
  });

  test("an edge in the user's own column is found among idle ones", async () => {
    const [source, random] = [daily(5), new Random(5)];
    const columns = Array.from({ length: 10 }, () => source.bars.close.map(() => random.normal()));
    const rowOf = (time) => (time - source.bars.time[0]) / DAY;
    source.bars.columns = new Map(columns.map((values, index) => [`c${index}`, values]));
    const planted = plantEdge(
      source,
      () =>
        ({ time }) =>
          columns[7][rowOf(time)],
      2,
      5,
    );
    const { model, decisions } = await fit(planted.market, 'default', {
      ...FAINT_COSTS,
      steps: 2000,
      features: 'scaled,columns',
    });
    const { test } = model.info.ranges;
    expect(sharpeWithoutLuck(planted, decisions.positions, test) / bestSharpe(planted, test)).toBeGreaterThan(0.85);
  });
});

describe.each(['default', 'ridge'])('%s, among idle bars', (preset) => {
  /** Repeats a bar's close, with no volume, this many times after it. */
  function withHalts(market, lengthAfter) {
    const rows = [...market.bars.close.keys()].flatMap((bar) => Array(1 + lengthAfter(bar)).fill(bar));
    const bars = mapColumns(market.bars, (column) => Float64Array.from(rows, (bar) => column[bar]));
    rows.forEach((bar, row) => {
      bars.time[row] = market.bars.time[0] + row * market.interval;
      if (bar === rows[row - 1]) bars.open[row] = bars.high[row] = bars.low[row] = bars.close[row];
    });
    return { ...market, bars: { ...bars, volume: null } };
  }
  async function heldIn(market) {
    const { model, decisions } = await fit(market, preset, { ...FAINT_COSTS, ...QUICK[preset] });
    return meanPosition(decisions.positions, model.info.ranges.test);
  }

  test('finds no edge in noise with a long halt', async () => {
    let sum = 0;
    for (let seed = 1; seed <= 4; seed++) {
      const { market } = plantEdge(turbulentBars(seed, DAY, 4), EDGES.trend, 0, seed);
      sum += await heldIn(withHalts(market, (bar) => (bar === 300 ? 1600 : 0)));
    }
    expect(sum / 4).toBeLessThan(0.05);
  });

  test('does not trade by day an edge that only the closed hours have', async () => {
    const byNight = () => {
      const recent = average(5);
      return ({ move, time }) => -recent(move) * Number(time % DAY >= 7 * HOUR);
    };
    const { market } = plantEdge(turbulentBars(1, HOUR, 1), byNight, 5, 1);
    const ruleAt = (hour) => (hour < 7 ? 0 : hour === 7 ? BarRule.flatten : BarRule.hold | BarRule.closed);
    const rules = Uint8Array.from(market.bars.time, (time) => ruleAt((time % DAY) / HOUR));
    expect(await heldIn({ ...market, rules })).toBeLessThan(0.01);
  });

  test('holds a sure edge in ticks, of which three in four repeat the last price', async () => {
    const { market } = plantEdge(turbulentBars(2, HOUR, 0.5), EDGES.trend, 20, 2);
    const random = new Random(2);
    let [last] = market.bars.close;
    const close = market.bars.close.map((price) => (random.uniform() < 0.25 ? (last = price) : last));
    const bars = { ...market.bars, open: close, high: close, low: close, close, volume: null };
    expect(await heldIn({ ...market, bars, interval: null })).toBeGreaterThan(0.3);
  });

  test('holds a sure edge at a useful size, though most of its bars are still', async () => {
    const { market } = plantEdge(turbulentBars(2, HOUR, 0.3), EDGES.trend, 15, 2);
    expect(await heldIn(withHalts(market, (bar) => (bar % 7 === 6 ? 17 : 0)))).toBeGreaterThan(0.25);
  });
});

test('ridge refuses more inputs than its model could hold', async () => {
  const market = turbulentBars(1, DAY, 1);
  market.bars.columns = new Map(Array.from({ length: 513 }, (_, index) => [`c${index}`, market.bars.volume]));
  await expect(fit(market, 'ridge', { features: 'columns' })).rejects.toThrow('at most 512 inputs');
});

test('a model whose numbers overflow stays flat', async () => {
  const terms = [{ signal: { ...plain(0), weights: [1e308, 0] }, gate: OPEN_GATE }];
  const policy = await TraderPolicy.create({ agent: 'ridge', lstm: null, terms, sizingInput: 0 }, 'simd');
  policy.load(Float32Array.of(1, 0, 0, 0, 1, 0));
  expect(policy.step(Float32Array.of(3), 0.5, 0)).toBe(0);
  expect([...policy.outputs]).toEqual([0, 1, 0, 0]);
});

/** Price rises after two moves the same way, and falls after two that differ. */
const parity = (random) => {
  let [forecast, last] = [0, 0];
  return () => {
    const move = forecast + 10 * random.normal();
    [forecast, last] = [9 * Math.tanh((move * last) / 30), move];
    return { move, forecast };
  };
};

test('the LSTM has a part where it sees what no term does', async () => {
  const { bars, best, forecast } = plantedMarket(parity, 21, 40_000);
  const run = async (steps, split = '0.6,0.2,0.2') => {
    const { model, decisions } = await fit(marketOf(bars), 'default', { ...PLANTED_COSTS, steps, split });
    const [own, most] = [decisions.positions, best].map((held) =>
      expectedProfit(held, forecast, model.info.ranges.test),
    );
    return { ofLean: unpack(model.members[0]).ofLean, kept: own / most };
  };
  const [without, trained] = [await run(1000), await run(1e6)];
  expect(without.ofLean).toBe(0);
  expect(trained.ofLean).toBeGreaterThan(0);
  expect((await run(1e6, '0.8,0,0.2')).ofLean).toBe(0);
  // It makes up two thirds of what the terms alone miss.
  expect(1 - trained.kept).toBeLessThan((1 - without.kept) / 3);
});

test.each(['default', 'ridge'])("%s's score on validation is that of a fit which never saw it", async (preset) => {
  const { market } = plantEdge(daily(2), EDGES.trend, 4, 2);
  const settings = { ...FAINT_COSTS, ...QUICK[preset] };
  const { model, plan } = await fit(market, preset, settings);
  const blind = await fit(market, preset, { ...settings, split: '0.6,0,0.4' });
  const { netProfit } = runLedger(market, plan.accounting, blind.decisions.positions, plan.split.validation);
  expect(model.info.refit.validationProfit / netProfit).toBeCloseTo(1, 1);
  expect(model.info.refit.validationProfit).not.toBe(model.info.metrics.validation.netProfit);
  expect(blind.model.info.refit).toBeUndefined();
});

test.each(['default', 'ridge'])("a study's search sees positions of %s that no later bar has moved", async (preset) => {
  const { market } = plantEdge(turbulentBars(2, DAY, 10), EDGES.trend, 4, 2);
  const { plan } = await fit(market, preset, { ...FAINT_COSTS, ...QUICK[preset] });
  const { start, end } = plan.split.validation;
  const cut = (start + end) >> 1;
  const positionsIn = async (market) => {
    const study = { design: { folds: [plan.split], seeds: [1] }, plans: [[plan]], dataset: datasetOf(market), market };
    const options = { threads: 1, report() {}, signal: new AbortController().signal };
    const { positions } = await fitRun(study, { fold: 0, candidate: 0, seed: 0 }, options);
    return positions.subarray(0, cut - start);
  };
  const other = plantEdge(turbulentBars(2, DAY, 10), EDGES.reversal, 4, 2).market.bars;
  const spliced = ['open', 'high', 'low', 'close'].map((name) => [
    name,
    market.bars[name].map((price, bar) =>
      bar < cut ? price : (other[name][bar] * market.bars.close[cut - 1]) / other.close[cut - 1],
    ),
  ]);
  const before = await positionsIn(market);
  const after = await positionsIn({ ...market, bars: { ...market.bars, ...Object.fromEntries(spliced) } });
  expect(Math.max(...before)).toBeGreaterThan(0.2);
  expect(Math.max(...before.map((position, bar) => Math.abs(position - after[bar])))).toBeLessThan(1e-3);
});

test.each([false, true])("the trader's gradient is that of its performance (long only: %s)", (longOnly) => {
  const [random, bars] = [new Random(3), 400];
  const draw = (valueOf) => Float32Array.from({ length: bars }, valueOf);
  const rewards = { size: draw(() => 0.5 + random.uniform()), cost: draw(() => 0.05), carry: draw(() => 0.01) };
  const rules = Uint8Array.from(
    draw((_, bar) => (bar % 37 === 0 ? BarRule.flatten : bar % 11 === 0 ? BarRule.hold : 0)),
  );
  const [forecasts, paid] = [[0, 1].map(() => draw(() => 0.2 * random.normal())), draw(() => random.normal())];
  const task = {
    rows: { start: 0, end: bars },
    rewards,
    rules,
    longOnly,
    forecasts,
    paid,
    aversion: 0.4,
    feeFactor: 2,
  };
  const weights = Float64Array.of(1, 0.6, 0.08);
  const at = (index, step) =>
    tradeThrough(
      task,
      weights.map((weight, i) => (i === index ? weight + step : weight)),
    ).performance;
  tradeThrough(task, weights).gradient.forEach((slope, index) => {
    expect(Math.abs(slope)).toBeGreaterThan(1);
    expect((at(index, 1e-4) - at(index, -1e-4)) / 2e-4 / slope).toBeCloseTo(1, 1);
  });
});

test('sums of products are right at sizes that fill no block or panel', () => {
  const random = new Random(1);
  const rows = Array.from({ length: 4500 }, () => Float32Array.from({ length: 19 }, () => random.normal()));
  const side = (from, width) => barByBar(width, (bar, out, at) => out.set(rows[bar].subarray(from, from + width), at));
  sumProducts({ start: 3, end: 4500 }, side(0, 7), side(2, 17)).forEach((sums, i) =>
    sums.forEach((sum, j) =>
      expect(sum).toBeCloseTo(
        rows.slice(3).reduce((total, row) => total + row[i] * row[2 + j], 0),
        1,
      ),
    ),
  );
});

test('overwhelming evidence gives the least-squares weights', () => {
  const gram = [Float64Array.of(1e4, 5e3), Float64Array.of(5e3, 1e4)];
  const { weights } = ridgeEvidence({ gram, scores: Float64Array.of(1e4 - 2500, 5e3 - 5e3) });
  expect([...weights]).toEqual([expect.closeTo(1, 1), expect.closeTo(-0.5, 1)]);
});

test('screening scores each term by the values that a policy gives it', () => {
  const [random, names] = [new Random(2), ['move', 'momentum16', 'calm', 'sin24h', 'cos24h', 'own']];
  const [dictionary, rows] = [dictionaryOf(names), { start: 5, end: 600 }];
  const features = { width: 6, data: Float32Array.from({ length: 6 * 600 }, () => 1.5 * random.normal()) };
  const target = Float32Array.from({ length: 600 }, () => random.normal());
  const terms = new Terms(entriesOf(dictionary));
  const [values, expected] = [new Float32Array(terms.count), new Float64Array(terms.count)];
  for (let bar = rows.start; bar < rows.end; bar++) {
    terms.write(features.data, 6 * bar, values, 0);
    values.forEach((value, term) => (expected[term] += value * target[bar]));
  }
  const scores = scoresOf(dictionary, features, target, rows);
  expect(scores).toHaveLength(terms.count);
  expect(terms.count).toBeGreaterThan(200);
  scores.forEach((score, term) => expect(score).toBeCloseTo(expected[term], 3));
});
