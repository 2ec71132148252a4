import { expect, test } from 'vitest';
import { medianPositions } from '../../../src/agents/ensemble';
import { DAY } from '../../../src/contract/time';
import { buildFeatures } from '../../../src/features/table';
import { createStrategy } from '../../../src/simulation/strategy';
import { explain } from '../../../src/simulation/why';
import { BarRule } from '../../../src/market/bars';
import { Random } from '../../../src/market/random';
import { simulateMarket } from '../../../src/market/simulated';
import { barsOf, datasetOf, fit, FREE, marketOf } from '../../support/markets';

/** The next move follows the column "tip". The column "noise" tells nothing. */
function tippedMarket() {
  const random = new Random(5);
  const [tip, noise] = [0, 1].map(() => Float64Array.from({ length: 10_000 }, () => random.normal()));
  let price = 1000;
  const bars = barsOf(Array.from(tip, (_, bar) => (price += (tip[bar - 1] ?? 0) + random.normal())));
  return marketOf({ ...bars, columns: new Map(Object.entries({ noise, tip })) });
}

test.each(['default', 'rrl'])("%s's decisions are put down to the input that carries the edge", async (preset) => {
  const market = tippedMarket();
  const { model, decisions } = await fit(market, preset, { ...FREE, features: 'columns', depth: 2, steps: 1_000_000 });
  const tips = market.bars.columns.get('tip');
  for (const from of [0, 300, 8190, 9000]) {
    const bar = tips.findIndex((tip, row) => row > from && Math.abs(tip) > 1.5);
    const { inputs, position } = await explain(createStrategy(model, datasetOf(market)), market, decisions, bar);
    const [strongest] = inputs.toSorted((a, b) => Math.abs(b.effect) - Math.abs(a.effect));
    expect(strongest).toMatchObject({ name: 'column:tip', raw: tips[bar] });
    expect([Math.sign(strongest.effect), Math.sign(position)]).toEqual([Math.sign(tips[bar]), Math.sign(tips[bar])]);
  }
});

test('after a session that ended early, the position shown is the flat one that the model saw', async () => {
  const rules = new Uint8Array(3000).fill(BarRule.reset | BarRule.overdue, 500, 501);
  const market = marketOf(simulateMarket('trend', 3, 3000).bars, { rules });
  const { model, decisions } = await fit(market, 'rrl', { epochs: 1, starts: 1, flatBelow: 0 });
  const { held, inputs } = await explain(createStrategy(model, datasetOf(market)), market, decisions, 500);
  expect(Math.abs(decisions.positions[499])).toBeGreaterThan(0);
  expect([held, inputs.at(-1).raw]).toEqual([0, 0]);
});

test('an ensemble holds the median position', () => {
  const members = [
    [1, 1, -1, 0.2],
    [1, -1, -1, 0.5],
    [-1, 0, 0, -0.25],
  ].map((positions) => Float32Array.from(positions));
  expect(medianPositions(members)).toEqual(Float32Array.of(1, 0, -1, 0.2));
  expect([...medianPositions(members.slice(1))]).toEqual([0, -0.5, -0.5, 0.125]);
});

test('the inputs shown are those that the model saw, far into a series of long bars', async () => {
  const market = marketOf(simulateMarket('trend', 3, 42_000).bars, { interval: DAY });
  const { model, decisions } = await fit(market, 'rrl', { epochs: 1, starts: 1, flatBelow: 0 });
  const bar = 40_961;
  const { inputs } = await explain(createStrategy(model, datasetOf(market)), market, decisions, bar);
  const { table } = buildFeatures(market, model.info.features, model.members[0].scaler);
  model.info.features.forEach((name, feature) => {
    expect(Math.fround(inputs.find((input) => input.name === name).scaled), name).toBe(
      table.data[bar * table.width + feature],
    );
  });
});
