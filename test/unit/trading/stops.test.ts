import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { DAY, HOUR } from '../../../src/contract/time';
import { formulaValues } from '../../../src/features/formula/values';
import { BarRule, readBar } from '../../../src/market/bars';
import { Random } from '../../../src/market/random';
import { simulateMarket } from '../../../src/market/simulated';
import { Account } from '../../../src/trading/account';
import { Environment, STOP_STATE_SIZE } from '../../../src/trading/environment';
import { buyAndHold, runLedger, runTotals } from '../../../src/trading/ledger';
import { TradeLog } from '../../../src/trading/trade-log';
import { tradedMarket } from '../../../src/trading/traded-market';
import { RangeMeter, WICKLESS_BARS, withRanges } from '../../../src/trading/true-range';
import { accountConfigOf, barsOf, FREE, instrument, marketOf, quotedMarketOf } from '../../support/markets';

/** Each row is open, high, low and close. */
function ohlc(rows: number[][], interval = HOUR) {
  const [open, high, low, close] = [0, 1, 2, 3].map((part) => Float64Array.from(rows, (row) => row[part]));
  return { ...barsOf(close, open, interval), high, low };
}

const CALM = [100, 101, 99, 100];

/** One unit, wanted from the close of a first calm bar, so that it is bought at the open of the first of these rows. */
function trade(rows: number[][], given, { wanted = [1], rules = [], ...more } = {}) {
  const all = [CALM, ...rows];
  const market = marketOf(ohlc(all), { interval: HOUR, rules: Uint8Array.from(all, (_, row) => rules[row]), ...more });
  const config = accountConfigOf({ ...FREE, quantity: 1, ...given }, market);
  const positions = all.map((_, row) => wanted[Math.min(row, wanted.length - 1)]);
  const ledger = runLedger(market, config, positions, { start: 0, end: all.length });
  const exits = ledger.trades.map(({ exitReason, exitBar, exitPrice }) => [exitReason, exitBar, +exitPrice.toFixed(9)]);
  return { ...ledger, exits, market, config };
}

// prettier-ignore
describe('a long that is bought at 100', () => {
  const [stop, target, trail] = [{ stopLoss: 0.02 }, { takeProfit: 0.25 }, { trailingStop: 0.05 }];
  test.each([
    ['a stop that is only touched fills at its own price', stop, [CALM, [100, 101, 98, 100]], ['stop-loss', 2, 98]],
    ['a stop holds in the bar of the entry', stop, [[100, 101, 90, 95]], ['stop-loss', 1, 98]],
    ['a gap through a stop fills at the open', stop, [CALM, [95, 99, 94, 99]], ['stop-loss', 2, 95]],
    ['a target that is only touched is not filled', target, [[100, 125, 99, 120]], [null, 1, 120]],
    ['a target that is traded through fills at its own price', target, [[100, 126, 99, 120]], ['take-profit', 1, 125]],
    ['a gap through a target fills at the open, whatever follows', { ...stop, ...target }, [CALM, [130, 131, 90, 90]], ['take-profit', 2, 130]],
    ['a bar that reaches both takes the stop', { ...stop, ...target }, [[100, 130, 97, 130]], ['stop-loss', 1, 98]],
    ['a stop of 2 ATR goes by the ranges up to the decision', { stopLoss: '2atr' }, [[100, 120, 90, 100]], ['stop-loss', 1, 96]],
    ['a trailing stop follows the high', trail, [[100, 104, 99, 104], [104, 108, 103, 107], [107, 107, 100, 101]], ['trailing-stop', 3, 102.6]],
    ['within a bar it stays where it was', trail, [[100, 120, 94, 119]], ['trailing-stop', 1, 95]],
    ['so a low that came before the high does not reach it', trail, [[100, 120, 99, 119]], [null, 1, 119]],
    ['a close that is under the raised stop leaves at the next open', trail, [[100, 120, 99, 110], [109, 112, 108, 111]], ['trailing-stop', 2, 109]],
    ['the nearer of two stops is the reason', { ...trail, ...stop }, [[100, 101, 90, 90]], ['stop-loss', 1, 98]],
    ['with fill=close, the bar of the entry is over', { ...stop, fill: 'close', stopLoss: 0.005 }, [[99, 101, 99, 100]], ['stop-loss', 1, 99]],
    ['slippage moves the entry, and so the stop, and then the exit', { ...stop, 'costs.slippage': 0.01 }, [[100, 101, 90, 95]], ['stop-loss', 1, 97.9902]],
    ['the bid touches the stop', { ...stop, 'costs.spread': 1 }, [[100, 101, 98.9, 100]], ['stop-loss', 1, 98.49]],
    ['the bid must pass the target', { ...target, 'costs.spread': 1 }, [[100, 126, 99, 120]], [null, 1, 120]],
  ])('%s', (_, given, rows, exit) => expect(trade(rows, given).exits).toEqual([exit]));

  test("a short's levels are the mirror of them, and the ask touches its stop", () => {
    const short = (rows, given) => trade(rows, given, { wanted: [-1] }).exits;
    expect(short([[100, 102, 99, 100]], stop)).toEqual([['stop-loss', 1, 102]]);
    expect(short([[100, 101, 74, 80]], target)).toEqual([['take-profit', 1, 75]]);
    expect(short([[100, 101, 80, 81], [81, 85, 81, 82]], trail)).toEqual([['trailing-stop', 2, 84]]);
    expect(short([[100, 101, 99, 100]], { ...stop, 'costs.spread': 1 })).toEqual([['stop-loss', 1, 101.49]]);
  });

  test('it records its levels and its excursions, and buy and hold has no stop', () => {
    const { trades, market, config, rows, exposed, units } = trade([[100, 104, 99, 103], [103, 103, 90, 91]], { ...stop, ...target });
    expect(trades).toMatchObject([{ stop: 98, target: 125, mae: -2, mfe: 4, profit: -2 }]);
    expect([[...units], [...exposed]]).toEqual([[0, 1, 0], [0, 1, 1]]);
    expect(buyAndHold(market, config, rows).netProfit).toBe(-9);
  });

  test('MAE and MFE go by highs and lows. In the bar of an exit, the low counts before a target, and the high not before a stop', () => {
    const excursions = (rows, given) => trade(rows, given).trades.map(({ mae, mfe }) => [mae, mfe]);
    expect(excursions([CALM, [100, 107, 94, 100], CALM], {})).toEqual([[-6, 7]]);
    expect(excursions([CALM, [100, 130, 92, 128]], target)).toEqual([[-8, 25]]);
    expect(excursions([CALM, [103, 120, 90, 100]], stop)).toEqual([[-2, 3]]);
  });

  test("a file's own bid and ask at the high and the low say whether a level was reached", () => {
    const exits = (given, wanted, extremes) => {
      const bars = ohlc([CALM, CALM, [100, 101.5, 98.5, 100]]);
      const quotes = { bid_close: [100, 100, 100], ask_close: [100.2, 100.2, 100.2], ...extremes };
      const market = quotedMarketOf(bars, Object.fromEntries(Object.entries(quotes).map(([name, column]) => [name, Float64Array.from(column)])));
      const config = accountConfigOf({ ...FREE, quantity: 1, ...given }, market);
      const [{ exitReason, exitPrice }] = runLedger(market, config, [wanted, wanted, wanted], { start: 0, end: 3 }).trades;
      return exitReason && [exitReason, +exitPrice.toFixed(9)];
    };
    expect(exits(stop, 1, {})).toBeNull();
    expect(exits(stop, 1, { bid_low: [99, 99, 98.1] })).toEqual(['stop-loss', 98.196]);
    expect(exits(stop, -1, { AskHigh: [101.2, 101.2, 102.1] })).toEqual(['stop-loss', 102]);
    expect(exits({ takeProfit: 0.01 }, 1, {})).toEqual(['take-profit', 101.202]);
    expect(exits({ takeProfit: 0.01 }, 1, { bid_high: [101, 101, 101.1] })).toBeNull();
    // A missing quote is no price.
    expect(exits(stop, 1, { bid_low: [99, 0, NaN] })).toBeNull();
  });

  test.each([['nothing traded', BarRule.untraded], ['the market is closed', BarRule.closed | BarRule.hold]])(
    'where %s, a stop waits and does not trail', (_, rule) => {
      const rows = [CALM, [100, 150, 80, 100], CALM, [93, 94, 92, 93]];
      expect(trade(rows, trail, { rules: [0, 0, rule] }).exits).toEqual([['trailing-stop', 4, 93]]);
    });

  test('a trade that begins before any price has moved gets its ATR stop at the first close that has one', () => {
    const market = marketOf(ohlc([[100, 100, 100, 100], CALM, [100, 100, 90, 91]]));
    const { trades } = runLedger(market, accountConfigOf({ ...FREE, stopLoss: '2atr' }), [1, 1, 1], { start: 0, end: 3 });
    expect(trades).toMatchObject([{ stop: 96, exitBar: 2, exitPrice: 96 }]);
  });

  test('adding to it, and a roll, leave its stop where it was', () => {
    const rows = [CALM, [110, 111, 109, 110], [110, 111, 97, 100]];
    expect(trade(rows, stop, { wanted: [0.5, 1], rules: [0, 0, BarRule.roll] }).exits).toEqual([['stop-loss', 3, 98]]);
  });

  test('a stop saves an account that the low would have ruined, unless it lies beyond ruin', () => {
    const crash = [[100, 100, 50, 60]];
    expect(trade(crash, { ...stop, capital: 10 })).toMatchObject({ ruinedAt: null, netProfit: -2 });
    expect(trade(crash, { stopLoss: 0.2, capital: 10 })).toMatchObject({ ruinedAt: 1, exits: [['ruin', 1, 80]] });
    expect(trade([[100, 130, 50, 60]], { ...target, capital: 10 }).exits).toEqual([['ruin', 1, 50]]);
  });

  test('it pays no funding at the end of the bar that stopped it, but a longer bar may hold a payment', () => {
    const paid = (interval, rate) => trade([[100, 101, 90, 100]], stop, {
      interval,
      funding: { gapFunding: new Float64Array(2), funding: Float64Array.of(0, rate) },
      instrument: { ...instrument, funding: { id: 'rates' } },
    }).funding;
    expect([paid(HOUR, 0.01), paid(DAY, 0.01), paid(DAY, -0.01)]).toEqual([0, 1, 0]);
  });

  test('on bars whose highs and lows are only opens and closes, a stop fills at the close', () => {
    const bodies = Array.from({ length: 20 }, (_, row) => (row % 2 ? [101, 101, 100, 100] : [100, 101, 100, 101]));
    expect(trade([...bodies, [100, 100, 95, 95]], stop).exits).toEqual([['stop-loss', 21, 95]]);
    expect(trade([...bodies, [100, 100, 94, 95]], stop).exits).toEqual([['stop-loss', 21, 98]]);
    expect(trade([[100, 100, 100, 100], [95, 95, 95, 95]], stop).exits).toEqual([['stop-loss', 2, 95]]);
  });
});

describe('after a stop', () => {
  const rows = [[100, 101, 90, 100], CALM, CALM, CALM, CALM];
  const entries = (wanted, rules = []) =>
    trade(rows, { stopLoss: 0.02 }, { wanted, rules }).trades.map(({ entryBar, side }) => side * entryBar);

  test.each([
    ['the same target stays flat', [1], [1]],
    ['so does one that drifts', [0.6, 0.61, 0.4, 0.9, 0.7], [1]],
    ['a target that goes flat may enter again', [1, 1, 0, 1], [1, 4]],
    ['the other side enters at once', [1, -1], [1, -2]],
    ['a move of half a position is a new target', [1, 1, 0.5], [1, 3]],
    ['a leveraged weight must move by half of itself', [3, 3, 4, 4.5], [1, 4]],
  ])('%s', (_, wanted, expected) => expect(entries(wanted)).toEqual(expected));

  test('a night outside the hours changes no target, but being flat by the close does', () => {
    expect(entries([1, 1, 0, 1], [0, 0, BarRule.hold])).toEqual([1]);
    expect(entries([1], [0, 0, BarRule.flatten])).toEqual([1, 4]);
  });
});

test.each([2, 6, 12])('a trailing stop of %d ticks neither gains nor loses on a random walk', (ticks) => {
  const random = new Random(1);
  let price = 500_000;
  // Steps of one tick, so that no price is jumped over.
  const rows = Array.from({ length: 20_000 }, () => {
    const path = [price, ...Array.from({ length: 60 }, () => (price += random.uniform() < 0.5 ? 1 : -1))];
    return [path[0], Math.max(...path), Math.min(...path), price];
  });
  const market = marketOf(ohlc(rows));
  const config = accountConfigOf({ ...FREE, quantity: 1, capital: 1e9, trailingStop: (0.995 * ticks) / 500_000 });
  const positions = rows.map((_, row) => (row % 4 < 2 ? 1 : -1));
  const { trades, netProfit } = runLedger(market, config, positions, { start: 0, end: rows.length });
  // In ticks: three standard errors.
  expect(Math.abs(netProfit / trades.length)).toBeLessThan(0.3);
});

test('the ATR is that of formulas, once that has its bars', () => {
  const market = marketOf(simulateMarket('noise', 1, 200).bars);
  const [atr] = formulaValues(market, ['atr(14)']);
  const { ranges } = withRanges(market, { stopLoss: '1atr' });
  for (let row = 14; row < 200; row++) expect(ranges.atr[row]).toBeCloseTo(atr[row], 9);
});

test('runs of bars with no wick are counted as a session counts them', () => {
  const random = new Random(3);
  const rows = Array.from({ length: 3000 }, () => {
    const draw = random.uniform();
    return draw < 0.06 ? CALM : draw < 0.2 ? [100, 100, 100, 100] : [100, 101, 100, 101];
  });
  const meter = new RangeMeter();
  const counts = rows.map(([open, high, low, close]) => meter.update(open, high, low, close).wickless);
  const { wickless } = withRanges(marketOf(ohlc(rows)), { stopLoss: 0.01 }).ranges;
  expect([...wickless]).toEqual(counts.map((count) => (count >= WICKLESS_BARS ? count : 0)));
});

test.each([
  ['stopLoss', 1.5],
  ['stopLoss', '150%'],
  ['trailingStop', '0atr'],
  ['trailingStop', -0.02],
  ['takeProfit', 0],
  ['takeProfit', 'soon'],
  ['stopLoss', true],
])('%s=%s is refused by name', (key, value) => {
  expect(() => accountConfigOf({ [key]: value })).toThrow(new RegExp(`${key}.*2atr`));
});

const between = (min, max) => fc.integer({ min: 0, max: 1e6 }).map((n) => min + (n / 1e6) * (max - min));
const distance = fc.option(fc.oneof(between(0.003, 0.06), fc.constantFrom('0.7atr', '2atr')), { freq: 3 });
const anyBar = fc.record({
  gap: fc.oneof(fc.constant(0), between(-1, 1), between(-4, 4)),
  move: between(-1.5, 1.5),
  wicks: fc.tuple(between(0.01, 1), between(0.01, 1)),
  spreads: fc.tuple(between(0.01, 0.3), between(0.01, 0.3), between(0.01, 0.6), between(0.01, 0.6)),
  target: fc.option(fc.oneof(fc.constantFrom(-1, 0, 1), between(-1, 1)), { freq: 2 }),
  rule: fc.constantFrom(...Array(24).fill(0), 1, 2, 4, 8 | 16, 32, 32 | 4, 64 | 1),
});
const anySettings = fc.record({
  ...{ stopLoss: distance, takeProfit: distance, trailingStop: distance },
  fill: fc.constantFrom('close', 'next-open'),
  longOnly: fc.constantFrom(false, false, true),
  quantity: fc.constantFrom(null, 7, 12_000),
  'costs.rate': between(0, 0.002),
  'costs.slippage': between(0, 0.002),
});

/** Half the markets that go by quantity cross zero. */
function forAnyMarket(claim, hasRules: boolean) {
  const reasons = new Set();
  const bars = fc.array(anyBar, { minLength: 20, maxLength: 60, size: 'max' });
  const property = fc.property(bars, anySettings, fc.boolean(), (rows, given, hasExtremes) => {
    let [price, wanted] = [given.quantity === 7 ? 3 : 300, 0];
    const prices = ohlc(
      rows.map(({ gap, move, wicks }) => {
        const [open, close] = [price + gap, (price += gap + move)];
        return [open, Math.max(open, close) + wicks[0], Math.min(open, close) - wicks[1], close];
      }),
    );
    const halves = (end) => Float64Array.from(rows, ({ spreads }) => spreads[end]);
    const market = {
      ...quotedMarketOf(prices, { spread: halves(1) }, { interval: HOUR }),
      quotes: {
        ...{ bidOpen: halves(0), askOpen: halves(0), bidClose: halves(1), askClose: halves(1) },
        ...(hasExtremes && { bidHigh: halves(2), askHigh: halves(2), bidLow: halves(3), askLow: halves(3) }),
      },
      rules: hasRules ? Uint8Array.from(rows, ({ rule }) => rule) : null,
    };
    const config = accountConfigOf(given, market);
    const positions = rows.map(({ target }, row) => (wanted = row % 3 ? wanted : (target ?? wanted)));
    const ledger = runLedger(market, config, positions, { start: 0, end: rows.length });
    for (const { exitReason } of ledger.trades) reasons.add(exitReason);
    claim({ market, config, positions, ledger });
  });
  fc.assert(property, { seed: 1, numRuns: 400 });
  expect([...reasons]).toEqual(expect.arrayContaining(['signal', 'stop-loss', 'trailing-stop', 'take-profit']));
}

test('equity at every close is what a cash book has that places its stop and its target as orders at each close', () =>
  forAnyMarket(({ market: { bars, quotes }, config, positions, ledger }) => {
    fc.pre(ledger.ruinedAt === null);
    const { costs, capital, quantity } = config;
    let [cash, units, held, order] = [capital, 0, 0, 0];
    let [entry, peak, entryAtr, stoppedSide, refused] = [0, 0, 0, 0, null];
    const ranges = [...bars.close].map((_, row) => {
      const before = bars.close[row - 1] ?? bars.close[row];
      return Math.max(bars.high[row], before) - Math.min(bars.low[row], before);
    });
    const atrAt = (row) =>
      row === 0
        ? ranges[0]
        : row <= 14
          ? ranges.slice(1, row + 1).reduce((sum, range) => sum + range) / row
          : (13 * atrAt(row - 1) + ranges[row]) / 14;
    const away = (key, from) =>
      typeof config[key] === 'string' ? parseFloat(config[key]) * entryAtr : (config[key] ?? 1e9) * Math.abs(from);
    const deal = (bought, quote) => {
      const paid = quote + Math.sign(bought) * costs.slippage * Math.abs(quote);
      cash -= bought * paid + costs.rate * Math.abs(bought * paid);
      units += bought;
      return paid;
    };
    const fill = (price, half, decided) => {
      if (order === held) return;
      const [before, bought] = [units, order * (quantity ?? capital / price) - units];
      const paid = deal(bought, price + Math.sign(bought) * half);
      held = order;
      if (order === 0) units = 0;
      else if (before * order <= 0) [entry, peak, entryAtr] = [paid, paid, atrAt(decided)];
    };
    const watch = (row, onlyOpen) => {
      if (units === 0) return;
      const side = Math.sign(units);
      const widest = Math.max(quotes.bidOpen[row], quotes.bidClose[row]);
      const open = bars.open[row] - side * quotes.bidOpen[row];
      const high = bars.high[row] - side * (quotes.bidHigh?.[row] ?? widest);
      const low = bars.low[row] - side * (quotes.bidLow?.[row] ?? widest);
      const [best, worst] = side > 0 ? [high, low] : [low, high];
      const stop = side * Math.max(side * entry - away('stopLoss', entry), side * peak - away('trailingStop', peak));
      const target = entry + side * away('takeProfit', entry);
      const isOver = (price, other) => side * price > side * other;
      if (!isOver(open, stop) || isOver(open, target)) deal(-units, open);
      else if (onlyOpen) return;
      // No fill is better than the bar's best quote.
      else if (!isOver(worst, stop)) deal(-units, isOver(stop, best) ? best : stop);
      else if (isOver(best, target)) deal(-units, target);
      else return void (peak = isOver(best, peak) ? best : peak);
      [units, held] = [0, 0];
      if (order * side > 0) [order, stoppedSide, refused] = [0, side, null];
    };
    bars.close.forEach((close, row) => {
      watch(row, true);
      if (config.fill !== 'close') fill(bars.open[row], quotes.bidOpen[row], row - 1);
      watch(row, false);
      order = config.longOnly ? Math.max(0, positions[row]) : positions[row];
      if (order * stoppedSide > 0 && Math.abs(order - (refused ??= order)) < 0.5) order = 0;
      else stoppedSide = 0;
      if (config.fill === 'close') fill(close, quotes.bidClose[row], row);
      expect(ledger.equity[row]).toBeCloseTo(cash + units * close, 5);
    });
  }, false));

test('skipping idle bars gives the very equity, trades and trailing stop that stepping each bar does', () =>
  forAnyMarket(({ market, config, positions, ledger }) => {
    const [log, traded] = [new TradeLog(), tradedMarket(market, config)];
    const account = new Account(config, HOUR, log);
    positions.forEach((wanted, row) => {
      const bar = readBar(traded, row);
      account.onOpen(bar);
      account.onClose(bar);
      account.placeOrder(bar, wanted);
      expect(ledger.equity[row]).toBe(config.capital + account.netProfit);
      if (ledger.trail && account.levels.stop !== null) expect(ledger.trail[row]).toBe(account.levels.stop);
    });
    expect(ledger).toMatchObject(runTotals(market, config, positions, ledger.rows));
    expect(ledger.trades).toEqual([...log.closed, account.openTrade].filter(Boolean));
    expect(ledger.trades.reduce((sum, { profit }) => sum + profit, 0)).toBeCloseTo(ledger.netProfit, 5);
  }, true));

test("training's rewards sum to the net profit, though each step is a rollout of its own", () =>
  forAnyMarket(({ market, config, positions, ledger }) => {
    fc.pre(ledger.ruinedAt === null);
    const [environment, kept] = [new Environment(market, config), new Float64Array(STOP_STATE_SIZE)];
    const whole = positions.map(Math.sign);
    let sum = 0;
    whole.forEach((wanted, row) => {
      environment.reset(row, environment.target, environment.units);
      environment.restoreStops(kept, 0);
      sum += environment.step(wanted);
      environment.saveStops(kept, 0);
    });
    const { netProfit, ruinedAt } = runLedger(market, config, whole, ledger.rows);
    fc.pre(ruinedAt === null);
    expect(sum).toBeCloseTo(netProfit, 5);
  }, false));
