import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { FILL_COST, LONG_PNL, PNL_COLUMNS, pnlTableOf, SHORT_PNL } from '../../../src/agents/pnl-table';
import { gatherEvidence } from '../../../src/research/evidence';
import { buyAndHold, runLedger } from '../../../src/trading/ledger';
import { accountConfigOf, barsOf, FREE, quotedMarketOf } from '../../support/markets';
import { temporaryWorkspace } from '../../support/workspace';

const floats = (...values) => Float64Array.from(values);
const flat = barsOf([100, 100, 100, 100, 100]);
const rows = { start: 0, end: 5 };
const TEN = { ...FREE, quantity: 10 };
const trade = (market, positions, settings = {}) =>
  runLedger(market, accountConfigOf({ ...TEN, ...settings }, market), positions, rows);
const pricesOf = ({ trades: [{ entryPrice, exitPrice }] }) => [entryPrice, exitPrice].map((price) => +price.toFixed(9));

test('a buy fills at the ask and a sale at the bid, and slippage and the fee start from there', () => {
  const quotes = {
    bid_open: floats(99.9, 99.9, 99.9, 99.7, 99.9),
    ask_open: floats(100.1, 100.2, 100.1, 100.1, 100.1),
  };
  const market = quotedMarketOf(flat, quotes);
  expect(pricesOf(trade(market, [1, 1, 0, 0, 0]))).toEqual([100.2, 99.7]);
  expect(pricesOf(trade(market, [-1, -1, 0, 0, 0]))).toEqual([99.9, 100.1]);
  expect(buyAndHold(market, accountConfigOf(TEN, market), rows).netProfit).toBeCloseTo(-2, 9);
  const { spread, slippage, fees } = trade(market, [1, 1, 1, 1, 1], { 'costs.slippage': 0.001, 'costs.rate': 0.01 });
  expect([spread, slippage, fees]).toEqual([2, 1.002, 10.03002].map((value) => expect.closeTo(value, 9)));
});

test('an open with no quote takes the wider close around it, and an empty or crossed quote the one before', () => {
  const market = quotedMarketOf(flat, { spread: floats(0.2, 0.6, NaN, 0.4, 0.2) });
  expect(pricesOf(trade(market, [1, 1, 1, 0, 0]))).toEqual([100.3, 99.8]);
  expect(pricesOf(trade(market, [0, 0, 1, 1, 0], { fill: 'close' }))).toEqual([100.3, 99.9]);
  const crossed = quotedMarketOf(flat, { spread: floats(0.2, -0.6, 0.2, 0.2, 0.2) });
  expect(pricesOf(trade(crossed, [0, 1, 0, 0, 0], { fill: 'close' }))).toEqual([100.1, 99.9]);
});

test('a stated spread is the least that is paid', () => {
  const market = quotedMarketOf(flat, { spread: floats(0, 0, 0.8, 0.8, 0.8) });
  expect(pricesOf(trade(market, [1, 1, 0, 0, 0], { 'costs.spread': 0.2 }))).toEqual([100.1, 99.6]);
});

describe('bids that fall only because the spread widens', () => {
  const bids = [99.99, 99.99, 99.51, 99.99, 100.01];
  const market = quotedMarketOf(barsOf(bids, bids), { SPREAD: floats(2, 2, 98, 2, 2) });
  const config = accountConfigOf({ ...TEN, fill: 'close' }, market);

  test('give no profit, and doubled costs double the loss to the spread', () => {
    const positions = [0, 0, 1, 0, 0];
    expect(pricesOf(runLedger(market, config, positions, rows))).toEqual([100.49, 99.99]);
    const dataset = { simulated: true, adjustments: [] };
    const { profitByCost } = gatherEvidence({ market, accounting: config, positions, rows, dataset, inputs: [] });
    const profits = [0, 1, 2].map((times) => profitByCost.find(({ multiple }) => multiple === times).netProfit);
    expect(profits).toEqual([4.8, -5, -14.8].map((value) => expect.closeTo(value, 9)));
  });

  test("are in training's table as in the ledger, for parts of a position too", () => {
    const { pnl, unit } = pnlTableOf(market, config, rows);
    const positions = [0.3, -0.5, 0.8, 0, 0];
    const earned = positions.slice(0, 4).map((held, bar) => {
      const at = (column) => unit * pnl[PNL_COLUMNS * bar + column];
      const change = Math.abs(held - (positions[bar - 1] ?? 0));
      return Math.abs(held) * at(held > 0 ? LONG_PNL : SHORT_PNL) - change * at(FILL_COST);
    });
    expect(earned.reduce((sum, one) => sum + one)).toBeCloseTo(runLedger(market, config, positions, rows).netProfit, 5);
  });
});

describe('from a file', () => {
  const { folder, workspace, run } = temporaryWorkspace();
  const hours = Array.from({ length: 8 }, (_, hour) => `2024-01-02 0${hour}:00:00`);
  function written(name, header, cellsOf) {
    const file = join(folder, `${name}.csv`);
    writeFileSync(file, [header, ...hours.map((time, row) => `${time},${cellsOf(row)}`)].join('\n'));
    return file;
  }
  const imported = (name, header, cellsOf, more = {}) =>
    run('importDataset', { name, files: [written(name, header, cellsOf)], ...more });
  const positions = written('positions', 'time,position', (row) => Number(row === 1));
  const backtest = (dataset) => run('backtest', { dataset, positions, settings: { ...FREE, quantity: 1e5 } });
  const BARS = '1.10000,1.10100,1.09900,1.10000';
  const sides = (side) => ['open', 'high', 'low', 'close'].map((price) => `${side}_${price}`).join();

  test("MetaTrader's points are charged by default, until the user says that they are no spread", async () => {
    const { notes } = await imported('mt', '<DATE>,<OPEN>,<HIGH>,<LOW>,<CLOSE>,<SPREAD>', () => `${BARS},12`);
    expect(notes.join()).toContain('usually 0.00012');
    expect((await backtest('mt')).metrics).toMatchObject({
      spread: expect.closeTo(12),
      netProfit: expect.closeTo(-12),
    });
    await run('editDataset', { dataset: 'mt', quotes: 'no' });
    expect((await backtest('mt')).metrics.netProfit).toBe(0);
  });

  test('bars of both sides pay their opening spread, joined into longer bars too', async () => {
    const cellsOf = (row) => `${BARS},${row % 2 ? 1.1001 : 1.1004},1.1015,1.0992,1.1002`;
    await imported('both', `time,${sides('bid')},${sides('ask')}`, cellsOf);
    expect((await backtest('both')).metrics.spread).toBeCloseTo(20 + 5);
    await imported('joined', `time,${sides('bid')},${sides('ask')}`, cellsOf, { interval: '2h' });
    await run('exportDataset', { dataset: 'joined', file: join(folder, 'out.csv') });
    expect(readFileSync(join(folder, 'out.csv'), 'utf8')).toMatch(/spread,spread_open\n.*,0.0002,0.0004\n/);
  });

  test('bids alone need a spread to be stated, also where the first release stored them', async () => {
    await imported('bids', `time,${sides('bid')}`, () => BARS);
    const path = join(workspace, 'datasets', 'bids.json');
    const [newest] = JSON.parse(readFileSync(path, 'utf8')).versions;
    const notes = ['Read date from time, open from bid_open, close from bid_close.'];
    const old = { ...newest, side: undefined, reading: undefined, notes };
    writeFileSync(join(workspace, 'datasets', 'old.json'), JSON.stringify({ format: 1, versions: [old] }));
    for (const dataset of ['bids', 'old']) {
      const before = await backtest(dataset);
      expect([before.accounting.assumed, before.warnings.join()]).toEqual([
        ['spread'],
        expect.stringMatching(/are bids/),
      ]);
      await run('editDataset', { dataset, cost: ['spread=0.0002'] });
      expect(await backtest(dataset)).toMatchObject({
        accounting: { assumed: [] },
        metrics: { spread: expect.closeTo(20) },
      });
    }
  });

  test('an ask under its bid is named', async () => {
    const once = await imported('once', 'time,bid,ask', (row) => `1.1,${row === 3 ? 1.0999 : 1.1002}`);
    expect(once.notes.join()).toMatch(/ask is under the bid in 1 bar, first at 2024-01-02T03:00/);
    const always = await imported(
      'swapped',
      `time,${sides('ask')},${sides('bid')}`,
      () => `${BARS},1.1002,1.1012,1.0992,1.1002`,
    );
    expect(always.notes.join()).toMatch(/not charged, because the ask is often under the bid/);
    expect((await backtest('swapped')).warnings.join()).toMatch(/is not charged/);
  });
});
