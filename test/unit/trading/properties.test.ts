import fc from 'fast-check';
import { expect, test } from 'vitest';
import { BarRule, readBar } from '../../../src/market/bars';
import { Account } from '../../../src/trading/account';
import { Environment } from '../../../src/trading/environment';
import { runLedger, runTotals } from '../../../src/trading/ledger';
import { TradeLog } from '../../../src/trading/trade-log';
import { barsOf, instrument, quotedMarketOf, accountConfigOf } from '../../support/markets';

const between = (min, max) => fc.integer({ min: 0, max: 1e6 }).map((n) => min + (n / 1e6) * (max - min));
const target = fc.oneof({ arbitrary: fc.constantFrom(-1, 0, 1, 1), weight: 4 }, between(-1, 1));
const bar = fc.record({
  open: between(50, 150),
  close: between(50, 150),
  target,
  gapFunding: fc.constantFrom(0, 0, 0, 0, 0, 0, 0, 0.002),
  funding: fc.oneof({ arbitrary: fc.constant(0), weight: 5 }, between(-0.01, 0.01)),
  toBid: between(0.01, 1),
  toAsk: between(0.01, 1),
  rule: fc.constantFrom(0, 0, 0, 0, 0, 0, 1, 2, 4, 8 | 16, 16, 32, 32, 32 | 2, 32 | 4, 32 | 8, 64 | 1, 64 | 1 | 8 | 16),
});
const settings = fc.record({
  fill: fc.constantFrom('close', 'next-open'),
  quantity: fc.option(between(0.1, 900), { freq: 2 }),
  multiplier: fc.constantFrom(1, 0.5, 2),
  longOnly: fc.boolean(),
  'costs.perUnit': between(0, 2),
  'costs.rate': between(-0.001, 0.01),
  'costs.slippage': between(0, 0.01),
  'costs.spread': fc.oneof(fc.constant(0), between(0, 2)),
  'costs.carryLong': between(-1, 5),
  'costs.carryShort': between(-1, 5),
});

function check(claim, { plain = false } = {}) {
  const property = fc.property(fc.array(bar, { minLength: 1, maxLength: 40, size: 'max' }), settings, (rows, given) => {
    const column = (name) => rows.map((row) => row[name]);
    const quoted = (price) => Float64Array.from(rows, price);
    const quotes = {
      bid_open: quoted(({ open, toAsk }) => open - toAsk / 2),
      ask_open: quoted(({ open, toBid }) => open + toBid / 2),
      bid_close: quoted(({ close, toBid }) => close - toBid),
      ask_close: quoted(({ close, toAsk }) => close + toAsk),
    };
    const market = quotedMarketOf(barsOf(column('close'), column('open')), rows.length % 4 ? quotes : {}, {
      funding: { gapFunding: Float64Array.from(column('gapFunding')), funding: Float64Array.from(column('funding')) },
      instrument: { ...instrument, funding: { id: 'rates' } },
      rules: plain ? null : Uint8Array.from(column('rule')),
    });
    const config = accountConfigOf(plain ? { ...given, 'costs.carryLong': 0, 'costs.carryShort': 0 } : given, market);
    const positions = column('target');
    claim({ market, config, positions, ledger: runLedger(market, config, positions, { start: 0, end: rows.length }) });
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
}

const sum = (values) => values.reduce((total, value) => total + value, 0);

test('trades sum to the net profit and the fees, and equity ends on it', () =>
  check(({ ledger, config }) => {
    expect(sum(ledger.trades.map(({ profit }) => profit))).toBeCloseTo(ledger.netProfit, 6);
    expect(sum(ledger.trades.map(({ fees }) => fees))).toBeCloseTo(ledger.fees, 6);
    expect(ledger.equity.at(-1) - config.capital).toBeCloseTo(ledger.netProfit, 6);
  }));

test('short of ruin, unshaped rewards sum to the net profit', () =>
  check(({ market, config, positions, ledger }) => {
    fc.pre(ledger.ruinedAt === null);
    const environment = new Environment(market, config);
    environment.reset(0);
    const rewards = positions.map((wanted) => environment.step(wanted));
    expect(sum(rewards)).toBeCloseTo(ledger.netProfit, 6);
  }));

test('skipping idle bars gives the very equity, trades and ruin that stepping each bar does', () =>
  check(({ market, config, positions }) => {
    const steady = positions.map((_, row) => positions[row - (row % 8)]);
    const idle = { ...config, capital: 30_000, costs: { ...config.costs, carryLong: 0, carryShort: 0 } };
    const log = new TradeLog();
    const account = new Account(idle, market.interval, log);
    const equity = steady.map((wanted, row) => {
      const bar = readBar(market, row);
      account.onOpen(bar);
      account.onClose(bar);
      account.placeOrder(bar, wanted);
      return idle.capital + account.netProfit;
    });
    const ledger = runLedger(market, idle, steady, { start: 0, end: steady.length });
    expect(ledger.ruinedAt).toBe(account.state.ruin?.row ?? null);
    expect(ledger).toMatchObject(runTotals(market, idle, steady, ledger.rows));
    expect([...ledger.equity]).toEqual(equity);
    expect(ledger.trades).toEqual([...log.closed, account.openTrade].filter(Boolean));
  }));

test('a flat account keeps its equity to the last bit, so that idle time is never drawdown', () =>
  check(({ ledger: { equity, trades } }) => {
    const isFlatIn = (row) => trades.every(({ entryBar, exitBar }) => row < entryBar || row > exitBar);
    equity.forEach((value, row) => row > 0 && isFlatIn(row) && expect(value).toBe(equity[row - 1]));
  }));

test('short of ruin, no trade begins or ends on a bar on which nothing traded', () =>
  check(({ market, ledger }) => {
    fc.pre(ledger.ruinedAt === null);
    const filledAt = ledger.trades.flatMap(({ entryBar, exitBar, open }) => (open ? [entryBar] : [entryBar, exitBar]));
    expect(filledAt.filter((row) => market.rules[row] & BarRule.untraded)).toEqual([]);
  }));

test('equity at every close is cash plus the position, as a plain cash book has it', () =>
  check(
    ({ market: { bars, funding }, config, positions, ledger }) => {
      fc.pre(ledger.ruinedAt === null);
      const { costs, multiplier, capital, quantity } = config;
      let [cash, units, held] = [capital, 0, 0];
      const fill = (wanted, row, end) => {
        const price = bars[end][row];
        const [bid, ask] = ['bid', 'ask'].map((side) => bars.columns.get(`${side}_${end}`)?.[row] ?? price);
        const widened = Math.max(0, costs.spread - (ask - bid)) / 2;
        const next = config.longOnly ? Math.max(0, wanted) : wanted;
        if (next === held) return;
        const bought = next * (quantity ?? capital / price / multiplier) - units;
        const paid =
          (bought > 0 ? ask + widened : bid - widened) * (1 + Math.sign(bought) * costs.slippage) * multiplier;
        cash -= bought * paid + Math.abs(bought) * (costs.perUnit + costs.rate * paid);
        [units, held] = [units + bought, next];
      };
      bars.close.forEach((close, row) => {
        cash -= units * multiplier * bars.open[row] * funding.gapFunding[row];
        if (config.fill !== 'close' && row > 0) fill(positions[row - 1], row, 'open');
        cash -= units * multiplier * close * funding.funding[row];
        if (config.fill === 'close') fill(positions[row], row, 'close');
        expect(ledger.equity[row]).toBeCloseTo(cash + units * close * multiplier, 6);
      });
    },
    { plain: true },
  ));
