import { expect, test } from 'vitest';
import { formatTime, HOUR } from '../../../src/contract/time';
import { simulateMarket } from '../../../src/market/simulated';
import { barsOf, FREE, instrument } from '../../support/markets';
import { temporaryWorkspace } from '../../support/workspace';

const { run, addDataset, addBasket } = temporaryWorkspace();
const sum = (values) => values.reduce((a, b) => a + b, 0);

async function open(source, settings, more = {}) {
  const inspection = await run('inspect', { source, settings });
  const ask = (name, request = {}) => run(name, { source, settings, version: inspection.version, ...more, ...request });
  return { ...inspection, ask, why: (bar) => ask('explainBar', { bar }) };
}
const ruleOn = (dataset, rule) => ({ kind: 'rule', rule, dataset });

test.each([
  ['one instrument', 'one', {}],
  ["a basket's member", 'two', { member: 'B' }],
])('each resized trade of %s adds up from its averages, and from its fills', async (_, dataset, more) => {
  const barsFrom = (seed) => barsOf([...simulateMarket('trend', seed, 400).bars.close], undefined, 24 * HOUR);
  if (dataset === 'one') await addDataset('one', barsFrom(1), { interval: 24 * HOUR });
  else
    await addBasket(
      'two',
      ['A', 'B'].map((name, seed) => ({ name, bars: barsFrom(seed + 1) })),
    );
  const settings = { 'costs.rate': 0.001, 'costs.slippage': 0.0005, 'costs.carryShort': 0.2 };
  const { ask } = await open(ruleOn(dataset, 'zscore(close, 30) / 3'), settings, more);
  const { trades } = await ask('listTrades', { listing: {}, offset: 0, count: 1000 });
  expect(trades.some(({ fills, carry }) => fills > 5 && carry > 0)).toBe(true);
  if (dataset === 'one') expect(trades.at(-1).open).toBe(true);

  for (const { number, side, unitsTraded, averageEntry, averageExit, fees, carry, profit, ...trade } of trades) {
    expect(side * unitsTraded * (averageExit - averageEntry) - fees - carry).toBeCloseTo(profit, 6);
    const fills = await ask('listFills', { number });
    const cash = -sum(fills.map(({ bought, price, fee }) => bought * price + fee));
    expect(cash + fills.at(-1).position * trade.exitPrice - carry).toBeCloseTo(profit, 6);
    expect([fills.length, fills[0].time]).toEqual([trade.fills, trade.entryTime]);
  }
});

test("Why names the session's end, the hours and the long-only switch, which a rule knows nothing of", async () => {
  const hours = { ...instrument, hours: { open: '09:00', close: '16:00' }, flatByClose: true };
  const bars = barsOf(
    Array.from({ length: 48 }, (_, bar) => 100 + bar),
    undefined,
    HOUR,
  );
  await addDataset('hours', bars, { interval: HOUR, instrument: hours });
  const { why } = await open(ruleOn('hours', 'close > 0'), FREE);
  expect(await why(12)).toMatchObject({ held: 1, position: 1, causes: [] });
  expect(await why(15)).toMatchObject({ held: 1, position: 0, causes: ['session-end'] });
  expect(await why(20)).toMatchObject({ held: 0, position: 0, causes: ['outside-hours'] });
  const short = await open(ruleOn('hours', '-(close > 0)'), { ...FREE, longOnly: true });
  expect(await short.why(12)).toMatchObject({ held: 0, position: 0, causes: ['long-only'] });
});

test('dates that end before a gap are shown to end there, and not at the next bar', async () => {
  const bars = barsOf([100, 101, 102, 103], undefined, HOUR);
  for (const row of [2, 3]) bars.time[row] += 72 * HOUR;
  await addDataset('weekend', bars, { interval: HOUR });
  const period = { to: formatTime(bars.time[0] + 24 * HOUR) };
  const { ranges } = await run('inspect', { source: ruleOn('weekend', 'close > 0'), period });
  expect(ranges).toMatchObject([{ end: 2, to: formatTime(bars.time[1] + HOUR) }]);
});

test('Why is flat after ruin', async () => {
  await addDataset('crash', barsOf([100, 100, 100, 10, 10, 10]));
  const { why } = await open(ruleOn('crash', 'close > 0'), { ...FREE, quantity: 5000 });
  expect(await why(2)).toMatchObject({ held: 1, position: 1, causes: [] });
  expect(await why(4)).toMatchObject({ held: 0, position: 0, causes: ['ruin'] });
});

test("a range starts flat, and RRL's terms with its bias are the whole of its position", async () => {
  await addDataset('trend', simulateMarket('trend', 1, 3000).bars);
  await run('train', { dataset: 'trend', name: 'm', preset: 'rrl', settings: { epochs: 20, starts: 1, flatBelow: 0 } });
  const { why, ranges } = await open({ kind: 'model', model: 'm' }, {});
  expect(await why(ranges[2].start)).toMatchObject({ held: 0, causes: ['range-start'] });
  const { inputs, position } = await why(ranges[2].start + 9);
  expect(Math.abs(inputs.find(({ name }) => name.startsWith('bias')).effect)).toBeGreaterThan(1e-4);
  expect(Math.tanh(sum(inputs.map(({ effect }) => effect)))).toBeCloseTo(position, 5);
});
