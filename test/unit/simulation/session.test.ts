import fc from 'fast-check';
import { beforeAll, describe, expect, test } from 'vitest';
import { Ensemble } from '../../../src/agents/ensemble';
import { ppo } from '../../../src/agents/ppo/agent';
import { qLearning } from '../../../src/agents/q-learning/agent';
import { AGENTS, catalogue } from '../../../src/agents/registry';
import { rrl } from '../../../src/agents/rrl/agent';
import { isStopExit } from '../../../src/contract/stops';
import { formatTime, HOUR } from '../../../src/contract/time';
import { adjust } from '../../../src/market/adjust';
import { BarRule } from '../../../src/market/bars';
import { Random } from '../../../src/market/random';
import { sliceMarket } from '../../../src/market/ranges';
import { barRules } from '../../../src/market/rules';
import { decide } from '../../../src/simulation/decisions';
import { createSession } from '../../../src/simulation/session/create';
import { sliceAt } from '../../../src/simulation/session/slice';
import { createStrategy } from '../../../src/simulation/strategy';
import { runLedger } from '../../../src/trading/ledger';
import { livelyTrader } from '../../support/lively';
import { barsOf, datasetOf, fit, instrument, marketOf } from '../../support/markets';

const HOURS = { zone: 'America/New_York', hours: { open: '09:30', close: '16:00' } };
const CLOCKS = [{}, HOURS, { ...HOURS, flatByClose: true }, { flatByClose: true }];

/** Hourly bars with gaps in time and price, bars of volume 0, rolls, and an extra column with empty cells. */
function roughMarket(seed, length, clock = {}, interval = HOUR) {
  const random = new Random(seed);
  const draw = (valueAt) => Float64Array.from({ length }, valueAt);
  let [price, now] = [100, Date.UTC(2024, 2, 1) * 1000];
  const close = draw(() => (price *= Math.exp(0.02 * random.normal())));
  const open = draw((_, row) => close[Math.max(0, row - 1)] * Math.exp(0.01 * random.normal()));
  const written = {
    ...barsOf(close, open),
    high: draw((_, row) => Math.max(open[row], close[row]) * (1 + 0.004 * (row % 3))),
    low: draw((_, row) => Math.min(open[row], close[row]) * (1 - 0.003 * (row % 4))),
    time: draw(() => (now += HOUR * (random.uniform() < 0.8 ? 1 : 3))),
    volume: draw(() => (random.uniform() < 0.15 ? 0 : 100 * random.uniform())),
    columns: new Map([['tip', draw(() => (random.uniform() < 0.1 ? NaN : random.normal()))]]),
  };
  const adjustments = [...written.time]
    .filter(() => random.uniform() < 0.03)
    .map((time) => ({ kind: 'roll', time: formatTime(time), ratio: 1.01, confirmed: true }));
  const facts = { instrument: { ...instrument, ...clock, funding: { id: 'rates' } }, interval };
  const [gapFunding, funding] = [1, 5].map((first) => draw((_, row) => (row % 8 === first ? 0.001 : 0)));
  const { bars, adjustment } = adjust(written, adjustments);
  return marketOf(bars, {
    ...facts,
    adjustment,
    funding: { gapFunding, funding },
    rules: barRules(written, { ...facts, adjustments }),
  });
}

const SMALL = {
  features: 'ohlcv,close,change,tip',
  depth: 3,
  dense: 8,
  units: 8,
  steps: 2000,
  epochs: 2,
  split: '0.7,0,0.3',
};

/** A model of this agent, with its weights shaken so that it trades often. */
async function modelOf(agent, seed = 1, settings = {}) {
  const [preset] = Object.keys(agent.presets);
  const given = Object.fromEntries(Object.entries(SMALL).filter(([key]) => catalogue.reads(preset, key)));
  const { model } = await fit(roughMarket(seed, 1500), preset, { ...given, ...settings, threads: 1 });
  const random = new Random(seed);
  const members = model.members
    .map((member) => ({ ...member, weights: member.weights.map((weight) => 3 * weight + 0.05 * random.normal()) }))
    .map((member) => (member.design.terms ? livelyTrader(member, model.info.features, random) : member));
  return { ...model, members };
}

/** Each member has a scaler of its own. */
async function ensembleOf(agent, size, settings = {}) {
  const models = await Promise.all(Array.from({ length: size }, (_, index) => modelOf(agent, index + 1, settings)));
  return { ...models[0], members: models.flatMap(({ members }) => members) };
}

const viaJson = (state) => JSON.parse(JSON.stringify(state));
const rowsOf = (market) => [...market.bars.time.keys()];

/** A feed knows nothing of trading hours: the session must work them out. */
const fed = (market, row) => viaJson(sliceAt(market, row));

async function expectFastPath(strategy, market, decisions) {
  const steps = decisions.map(({ instruments: [own], ...whole }) => ({ ...whole, ...own }));
  const { positions, outputs } = await decide(strategy, market);
  const ledger = runLedger(market, strategy.accounting, positions, { start: 0, end: steps.length });
  // Adding 0 makes -0 the 0 that it equals.
  const least = strategy.accounting.longOnly ? 0 : -1;
  expect(steps.map(({ position }) => position + 0)).toEqual(Array.from(positions, (one) => Math.max(least, one) + 0));
  expect(steps.flatMap((step) => step.outputs)).toEqual([...outputs]);
  expect(steps.map(({ equity }) => equity)).toEqual([...ledger.equity]);
  const trades = [...steps.flatMap(({ closedTrades }) => closedTrades), steps.at(-1).openTrade].filter(Boolean);
  expect(trades).toEqual(ledger.trades);
  expect(steps.findIndex(({ isRuined }) => isRuined)).toBe(ledger.ruinedAt ?? -1);
  return ledger;
}

const STOPS = [
  { stopLoss: 0.01 },
  { stopLoss: '1atr', takeProfit: '1.5atr' },
  { trailingStop: 0.015, takeProfit: 0.04 },
];

const accountSettings = fc.record({
  // The largest quantity is leveraged enough for ruin.
  quantity: fc.constantFrom(null, 3, 20_000),
  longOnly: fc.constantFrom(false, false, true),
  confidence: fc.constantFrom(0, 0.5),
  'costs.perUnit': fc.constantFrom(0, 0.05),
  'costs.rate': fc.constantFrom(0, 0.001),
  'costs.slippage': fc.constantFrom(0, 0.0005),
  'costs.spread': fc.constantFrom(0, 0.04),
  'costs.carryLong': fc.constantFrom(0, 0.3),
  'costs.carryShort': fc.constantFrom(0, -0.1),
});

describe.each([
  ...AGENTS.map((agent) => [agent.name, () => modelOf(agent)]),
  ['an ensemble of three networks', () => ensembleOf(qLearning, 3)],
  ['an ensemble of three that learned under stops', () => ensembleOf(ppo, 3, { stopLoss: 0.01 })],
  ['an ensemble of three default agents', () => ensembleOf(AGENTS[0], 3)],
  ['an ensemble of two linear traders', () => ensembleOf(rrl, 2)],
])('%s', (_name, makeModel) => {
  let model;
  beforeAll(async () => void (model = await makeModel()));

  test.each(['without', 'with'])(
    'stepping equals the fast path %s stops, with the state saved, serialised and restored at every cut',
    async (stops) => {
      const met = { trades: 0, ruins: 0, rules: 0, stops: 0 };
      let run = 0;
      const property = fc.asyncProperty(fc.nat(), fc.nat(149), accountSettings, async (seed, cut, given) => {
        // Every clock meets both fill rules, on bars and on ticks.
        const [clock, fill, interval] = [CLOCKS[run % 4], run & 4 ? 'close' : 'next-open', run++ & 8 ? null : HOUR];
        const market = roughMarket(seed, 150, clock, interval);
        const sizing =
          given.quantity === null && seed % 2
            ? { volTarget: 0.5, maxLeverage: 2, compound: true }
            : { volTarget: null };
        const strategy = createStrategy(model, datasetOf(market), {
          ...given,
          ...sizing,
          ...(stops === 'with' && STOPS[run % 3]),
          fill,
          'costs.impact': interval && seed % 3 ? 0.02 : 0,
        });
        const [unbroken, fresh, ...relay] = await Promise.all([0, 1, 2, 3].map(() => createSession(strategy)));
        const steps = rowsOf(market).map((row) => unbroken.onBar(fed(market, row)));

        // Two sessions take turns, so whatever the state leaves out is stale. One bar goes to a session that saw none.
        let state = relay[0].save();
        const relayed = rowsOf(market).map((row) => {
          const session = row === cut ? fresh : relay[row % 2];
          session.restore(viaJson(state));
          const decision = session.onBar(fed(market, row));
          state = session.save();
          return decision;
        });
        expect(viaJson(relayed)).toEqual(viaJson(steps));

        const { trades, ruinedAt } = await expectFastPath(strategy, market, steps);
        // A backtest that ends at the cut agrees too, unless the cut takes away the contract that is rolled into.
        if (!(market.rules[cut] & BarRule.roll))
          await expectFastPath(strategy, sliceMarket(market, { start: 0, end: cut + 1 }), steps.slice(0, cut + 1));
        met.trades += trades.length;
        met.stops += trades.filter(({ exitReason }) => isStopExit(exitReason)).length;
        met.ruins += Number(ruinedAt !== null);
        met.rules |= market.rules.reduce((all, rules) => all | rules);
      });
      await fc.assert(property, { seed: 1, numRuns: 16, endOnFailure: true });
      expect(met.trades).toBeGreaterThan(50);
      if (stops === 'with') expect(met.stops).toBeGreaterThan(20);
      else expect(met.ruins).toBeGreaterThan(0);
      expect(met.rules).toBe(Object.values(BarRule).reduce((all, rule) => all | rule));
    },
  );

  test("it does so over more bars than the fast path's blocks hold, and its state does not grow", async () => {
    const market = roughMarket(7, 4300, CLOCKS[2]);
    const strategy = createStrategy(model, datasetOf(market), {});
    const session = await createSession(strategy);
    const sizes = [];
    const steps = rowsOf(market).map((row) => {
      if (row === 1000 || row === 4299) sizes.push(JSON.stringify(session.save()).length);
      return session.onBar(fed(market, row));
    });
    await expectFastPath(strategy, market, steps);
    expect(sizes[1]).toBeLessThan(sizes[0] + 500);
  });
});

test('where the account overrules an ensemble, every member is told', () => {
  const told = [];
  const wanting = (target) => ({ outputs: new Float32Array(0), step: (_, held) => (told.push(held), target) });
  const ensemble = new Ensemble([1, 1, -1].map(wanting));
  expect([0, 1, 0].map((held) => ensemble.step(new Float32Array(3), held, 0))).toEqual([1, 1, 1]);
  expect(told).toEqual([0, 0, 0, 1, 1, -1, 0, 0, 0]);
});

describe('bad input', () => {
  const market = roughMarket(1, 3);
  const [first, second] = [0, 1].map((row) => fed(market, row)[0]);
  let model;
  beforeAll(async () => void (model = await modelOf(rrl)));
  const sessionWith = (given) => createSession(createStrategy(model, datasetOf(market), given));

  test.each([
    ['no bar', [], /one bar at a time/],
    ['two bars', [second, second], /one bar at a time/],
    ['the same bar again', [first], /each bar once/],
    ['an earlier bar', [{ ...second, time: first.time - HOUR }], /each bar once/],
    ['a bar with no close', [{ ...second, close: undefined }], /A bar needs/],
    ['a close above the high', [{ ...second, close: 2 * second.high }], /A bar needs/],
    ['a volume that is no number', [{ ...second, volume: NaN }], /A bar needs/],
  ])('%s is refused, and changes nothing', async (_, slice, message) => {
    const session = await sessionWith({});
    session.onBar([first]);
    const before = session.save();
    expect(() => session.onBar(slice)).toThrow(message);
    expect(session.save()).toEqual(before);
  });

  test('a state saved on other costs is refused', async () => {
    const [cheap, dear] = await Promise.all([0, 0.01].map((rate) => sessionWith({ 'costs.rate': rate })));
    expect(() => dear.restore(cheap.save())).toThrow(/other costs/);
  });
});
