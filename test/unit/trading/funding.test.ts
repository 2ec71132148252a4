import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { LONG_PNL, PNL_COLUMNS, pnlTableOf, SHORT_PNL } from '../../../src/agents/pnl-table';
import { HOUR } from '../../../src/contract/time';
import { layFunding } from '../../../src/market/funding';
import { describeAccount } from '../../../src/presentation/results';
import { readDataset } from '../../../src/workspace/datasets';
import { loadMarket } from '../../../src/workspace/markets';
import { accountConfigOf, FREE } from '../../support/markets';
import { temporaryWorkspace } from '../../support/workspace';

const { folder, workspace, run } = temporaryWorkspace();
const timeOf = (hour) => new Date(Date.UTC(2024, 0, 1, hour)).toISOString();
const hours = (count, from = 0) => Array.from({ length: count }, (_, hour) => from + hour);
function written(name, ...lines) {
  writeFileSync(join(folder, name), lines.join('\n'));
  return join(folder, name);
}
const barsFile = (name, all, extra = () => '', heading = '') =>
  written(name, `time,close${heading}`, ...all.map((hour) => `${timeOf(hour)},50000${extra(hour)}`));
const RATES = { 8: 0.0001, 16: -0.0003, 24: 0.0002 };
const rates = written(
  'rates.csv',
  'time,funding_rate',
  ...Object.entries(RATES).map(([hour, rate]) => `${timeOf(+hour)},${rate}`),
);

/** What two units paid, from the fill at one hour to the fill at another. */
async function paid(dataset, side, from, to, more = {}) {
  const positions = written('positions.csv', 'time,position', `${timeOf(from - 1)},${side}`, `${timeOf(to - 1)},0`);
  const { metrics } = await run('backtest', { dataset, positions, settings: { ...FREE, quantity: 2, ...more } });
  expect(metrics.netProfit).toBeCloseTo(-metrics.funding - metrics.carry, 9);
  return +metrics.funding.toFixed(9);
}

beforeAll(async () => {
  await run('importDataset', { name: 'perp', files: [barsFile('bars.csv', hours(30))], instrument: 'crypto-perp' });
  await run('editDataset', { dataset: 'perp', funding: rates });
});

test.each(['next-open', 'close'])('the position held into each time pays, filled at the %s', async (fill) => {
  expect(await paid('perp', 1, 7, 8, { fill })).toBe(10);
  expect(await paid('perp', 1, 8, 15, { fill })).toBe(0);
  expect(await paid('perp', -1, 2, 20, { fill })).toBe(-10 + 30);
});

test('a time between two bars falls on the gap, and several in one bar are summed', () => {
  const time = Float64Array.from([0, 24, 72], (hour) => hour * HOUR);
  const laid = layFunding(
    time,
    24 * HOUR,
    [0, 8, 24, 56, 72, 200].map((hour, index) => [hour * HOUR, 2 ** index]),
  );
  expect([[...laid.funding], [...laid.gapFunding]]).toEqual([
    [2 + 4, 0, 0],
    [0, 0, 8 + 16],
  ]);
});

test("funding replaces a preset's carry, and is in training's table", async () => {
  const market = await loadMarket(workspace, await readDataset(workspace, 'perp'));
  const config = accountConfigOf({ ...FREE, quantity: 2 }, market);
  expect(config.costs.carryLong).toBe(0);
  const { pnl, unit } = pnlTableOf(market, config, { start: 0, end: 30 });
  expect([LONG_PNL, SHORT_PNL].map((side) => Math.round(unit * pnl[PNL_COLUMNS * 6 + side]))).toEqual([-10, 10]);
});

test('carry that is left at zero is marked as assumed where the account borrows', () => {
  const isMarked = (given) => describeAccount(accountConfigOf(given)).includes('no carry (assumed)');
  const cases = [{}, { longOnly: true, quantity: 9 }, { longOnly: true }, { 'costs.carryShort': 0 }];
  expect(cases.map(isMarked)).toEqual([true, true, false, false]);
});

test("an exchange's own file is read: stamps that are a little late, percent signs, the newest first", async () => {
  const lines = Object.entries(RATES).map(
    ([hour, rate]) => `${Date.parse(timeOf(+hour)) + 3},8,${(100 * rate).toFixed(3)}%`,
  );
  const file = written('binance.csv', 'calc_time,funding_interval_hours,last_funding_rate', ...lines.toReversed());
  await run('importDataset', { name: 'twin', files: [barsFile('bars.csv', hours(30))] });
  await run('editDataset', { dataset: 'twin', funding: file });
  expect([await paid('twin', 1, 7, 8), await paid('twin', 1, 8, 25)]).toEqual([10, -10]);
});

test.each([
  ['sparse', (hour) => `,${RATES[hour] ?? ''}`],
  ['repeated', (hour) => `,${RATES[hour - (hour % 8)] ?? 0.0005}`],
])('a %s column is paid once at each time, on appended bars too', async (name, cell) => {
  await run('importDataset', { name, files: [barsFile('a.csv', hours(20), cell, ',funding_rate')] });
  await run('importDataset', { name, append: true, files: [barsFile('b.csv', hours(10, 20), cell, ',funding_rate')] });
  expect(await paid(name, 1, 2, 28)).toBe(10 - 30 + 20);
  expect(await paid(name, 1, 20, 28)).toBe(20);
});

test('a column that changes every hour is paid only when the user asks', async () => {
  const files = [barsFile('a.csv', hours(20), (hour) => `,0.0000${1 + (hour % 2)}`, ',funding_rate')];
  expect((await run('importDataset', { name: 'hourly', files })).notes.join()).toContain('Funding was not taken');
  await run('editDataset', { dataset: 'hourly', fundingColumn: 'funding_rate' });
  expect(await paid('hourly', 1, 2, 4)).toBe(2 + 1);
});

test.each([
  [/does not overlap the bars/, '2020-01-01T00:00:00Z,0.0001', '2020-01-01T08:00:00Z,0.0001'],
  [/would be 1% for one payment/, `${timeOf(8)},0.01`, `${timeOf(16)},0.01`],
  [/two different funding rates for 2024-01-01T08/, `${timeOf(8)},0.0001`, `${timeOf(8)},0.0002`],
  [/bad.csv, line 3: "high"/, `${timeOf(8)},0.0001`, `${timeOf(16)},high`, `${timeOf(24)},0.0001`],
])('impossible rates are named: %s', async (words, ...lines) => {
  const funding = written('bad.csv', 'time,rate', ...lines);
  await expect(run('editDataset', { dataset: 'perp', funding })).rejects.toThrow(words);
});

test('a model keeps the rates that it was made with, and bars beyond them are warned of', async () => {
  const file = written(
    'long.csv',
    'time,close',
    ...hours(400).map((hour) => `${timeOf(hour)},${100 + Math.sin(hour * hour)}`),
  );
  await run('importDataset', { name: 'long', files: [file] });
  const stored = () => readdirSync(join(workspace, 'datasets', 'funding')).length;
  const before = stored();
  const funding = written('all.csv', 'time,rate', ...hours(51).map((step) => `${timeOf(8 * step)},0.001`));
  await run('editDataset', { dataset: 'long', funding });
  const model = await run('train', { dataset: 'long', name: 'm', preset: 'rrl', settings: { epochs: 2 } });
  expect(model.buyAndHold.test.funding).toBeGreaterThan(900);
  await run('editDataset', { dataset: 'long', funding: rates });
  const { ranges } = await run('inspect', { source: { kind: 'model', model: 'm' } });
  expect(ranges.at(-1).buyAndHold.funding).toBe(model.buyAndHold.test.funding);
  const { warnings, buyAndHold } = await run('backtest', { dataset: 'long', model: 'm', from: timeOf(340) });
  expect([buyAndHold.funding, warnings.join()]).toEqual([0, expect.stringMatching(/funding rates run only from/)]);
  await run('deleteDataset', { dataset: 'long', force: true });
  expect(stored()).toBe(before);
});

test('a gap in the rates is warned of, and leaves the costs assumed', async () => {
  const file = written('gapped.csv', 'time,close', ...hours(400).map((hour) => `${timeOf(hour)},${100 + (hour % 3)}`));
  await run('importDataset', { name: 'gapped', files: [file] });
  const heldWith = async (times) => {
    const funding = written('some.csv', 'time,rate', ...times.map((hour) => `${timeOf(hour)},0.001`));
    await run('editDataset', { dataset: 'gapped', funding });
    const settings = { 'costs.rate': 0, 'costs.slippage': 0 };
    const { warnings, evidence } = await run('backtest', { dataset: 'gapped', rule: '1', settings });
    return [warnings.join(), evidence.costsAssumed];
  };
  const everyEighth = hours(51).map((step) => 8 * step);
  expect(await heldWith(everyEighth.filter((hour) => hour < 100 || hour > 300))).toEqual([
    expect.stringContaining('with 1 gap'),
    true,
  ]);
  expect(await heldWith(hours(401).filter((hour) => hour < 200 || hour % 8 === 0))).toEqual(['', false]);
});
