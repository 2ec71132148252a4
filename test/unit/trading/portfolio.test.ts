import { describe, expect, test } from 'vitest';
import { DAY, HOUR } from '../../../src/contract/time';
import { Random } from '../../../src/market/random';
import { sliceMarket } from '../../../src/market/ranges';
import { simulateBasket } from '../../../src/market/simulated-basket';
import { buyAndHold, runLedger } from '../../../src/trading/ledger';
import { periodReturns } from '../../../src/trading/metrics';
import { sampleDeviation } from '../../../src/trading/ratios';
import { weightsOf } from '../../../src/trading/weights';
import { basketFrom, closesOf } from '../../support/baskets';
import { accountConfigOf, barsOf, marketOf } from '../../support/markets';

const AS_WEIGHTS = { allocation: 'none', capital: 1000 };
const all = ({ bars }) => ({ start: 0, end: bars.time.length });

function traded(members, weights: number[][], given = {}) {
  const { market, accounting } = basketFrom(members, { ...AS_WEIGHTS, ...given });
  return runLedger(market, accounting, weights.flat(), all(market));
}
const held = (rows: number, ...weights: number[]) => Array(rows).fill(weights);
const ofCloses = (...lists) => lists.map((closes) => ({ bars: closesOf(closes) }));

describe('a portfolio', () => {
  test("fills daily bars of unknown exchanges at the next close, and a member's holiday puts that off", () => {
    // A is bought at 102 and B, which is shut on the second day, is sold at 50.
    const members = ofCloses([100, 102, 104.04, 104.04], [40, null, 50, 49]);
    const { netProfit, equity, trades, portfolio } = traded(members, held(4, 0.5, -0.25));
    expect(portfolio.members.map(({ netProfit }) => netProfit)).toEqual([expect.closeTo(10), expect.closeTo(5)]);
    expect(netProfit).toBeCloseTo(15);
    expect([...equity]).toEqual([1000, 1000, expect.closeTo(1010), expect.closeTo(1015)]);
    expect(trades).toMatchObject([
      { member: 0, decisionBar: 0, entryBar: 1, entryPrice: 102 },
      { member: 1, decisionBar: 1, entryBar: 2, entryPrice: 50 },
    ]);
    expect(portfolio.net[3]).toBeCloseTo(510 - 245);
  });

  test('has a benchmark that outlives a fall which only borrowing would make ruinous', () => {
    const closes = [64, 64, 32, 16, 8, 16, 32, 64, 128];
    const members = ofCloses(closes, closes).map((one) => ({
      ...one,
      instrument: { hours: { open: '09:00', close: '17:00' } },
    }));
    const { market, accounting } = basketFrom(members, { capital: 1000, fill: 'close' });
    const { ruinedAt, netProfit, portfolio } = buyAndHold(market, accounting, all(market));
    expect(ruinedAt).toBeNull();
    expect(netProfit).toBeCloseTo(1000);
    expect(portfolio.ledgerOf(1).netProfit).toBeCloseTo(500);
  });

  test('does not use an open that may have come before the decision, unless the members close together', () => {
    const bars = barsOf([100, 110, 110], [100, 100, 110], DAY);
    const profitWith = (instrument) => traded([{ bars, instrument }], held(3, 1)).netProfit;
    expect(profitWith({})).toBe(0);
    expect(profitWith({ daysPerYear: 365 })).toBeCloseTo(100);
    expect(() => traded([{ bars }], held(3, 1), { fill: 'close' })).toThrow(/may close hours apart/);
  });

  test('closes a member that ends at its last price, and keeps one that is only on holiday', () => {
    const rest = (days: number, price: number | null) => Array(days).fill(price);
    const members = ofCloses(rest(30, 10), [10, 10, 10.5, ...rest(27, null)], [...rest(28, 10), null, null]);
    const { trades, netProfit } = traded(members, held(30, 0.1, 0.1, 0.1), { 'costs.rate': 0.01 });
    expect(trades[1]).toMatchObject({ exitBar: 2, exitPrice: 10.5, exitReason: 'last-bar', open: false });
    expect(trades[2].open).toBe(true);
    expect(netProfit).toBeCloseTo(5 - 3 - 1.05);
  });

  test('charges each member its own costs, and its rolls as two fills each', () => {
    const bars = closesOf(Array(367).fill(100));
    const instrument = { costs: { rate: 0.001, slippage: 0.0005 }, rollsPerYear: 4 };
    const [dear, free] = traded([{ bars, instrument }, { bars }], held(367, -1, 1)).portfolio.members;
    expect(dear.carry).toBeCloseTo((1000 * 4 * 2 * 0.0015 * 365) / 365.25, 6);
    expect(dear.slippage).toBeCloseTo(0.5);
    expect(free.netProfit).toBe(0);
  });

  test('brings a position back to its weight once it has drifted by a tenth, and to its equity if it compounds', () => {
    // The drift shows at the close of 150, and its order fills at the next, 160.
    const members = ofCloses([100, 100, 105, 150, 160, 176]);
    expect(traded(members, held(6, 1)).netProfit).toBeCloseTo(600 + 100);
    // Half of the equity at 150 is 625. It held 750 there.
    expect(traded(members, held(6, 0.5), { compound: true }).netProfit).toBeCloseTo(300 + 62.5);
  });

  test('gains nothing by holding through one wrong close, since no order could have known of it', () => {
    for (const wrong of [10, 1000])
      expect(traded(ofCloses([100, 100, 100, wrong, 100, 100]), held(6, 0.1)).netProfit).toBeCloseTo(0);
  });

  test('is ruined by its members together, and by none alone', () => {
    const [fall, rise] = [
      [100, 100, 40, 100],
      [100, 100, 160, 100],
    ];
    expect(traded(ofCloses(fall, rise), held(4, 2, 2)).ruinedAt).toBeNull();
    const { ruinedAt, equity, trades } = traded(ofCloses(fall, fall), held(4, 1, 1));
    expect([ruinedAt, equity[2], equity[3]]).toEqual([2, -200, -200]);
    expect(trades.map(({ exitReason }) => exitReason)).toEqual(['ruin', 'ruin']);
  });

  test('stops one member, which stays out until its weight changes side', () => {
    const members = ofCloses([100, 100, 90, 80, 80, 80, 70], Array(7).fill(10));
    const weights = [0.5, 0.5, 0.6, 0.9, -0.5, -0.5, -0.5].map((weight) => [weight, 0.1]);
    const { trades } = traded(members, weights, { stopLoss: 0.05 });
    expect(trades.filter(({ member }) => member === 0)).toMatchObject([
      { side: 1, exitBar: 2, exitPrice: 90, exitReason: 'stop-loss' },
      { side: -1, entryBar: 5 },
    ]);
  });

  test('of one member earns what that instrument does alone', () => {
    const random = Random.of(1);
    let price = 100;
    const bars = barsOf(
      Array.from({ length: 300 }, () => (price *= 1 + 0.01 * random.normal())),
      undefined,
      HOUR,
    );
    const weights = Float32Array.from(bars.time, () => 2 * random.uniform() - 1);
    const costs = { 'costs.rate': 0.001, 'costs.slippage': 0.0002, 'costs.carryShort': 0.3, capital: 1000 };
    const alone = runLedger(marketOf(bars, { interval: HOUR }), accountConfigOf(costs), weights, {
      start: 0,
      end: 300,
    });
    const together = traded([{ bars, interval: HOUR }], [[...weights]], costs);
    together.equity.forEach((equity, row) => expect(equity).toBeCloseTo(alone.equity[row], 8));
    expect(together.trades.length).toBe(alone.trades.length);
  });

  test.each([1, 2, 3, 4, 5])("agrees with a cash book, and with its members' own ledgers: seed %i", (seed) => {
    const [random, rows, rate] = [Random.of(seed), 120, 0.001];
    const closes = Array.from({ length: 4 }, (_, member) => {
      let price = 50;
      const isShut = (day: number) => day < 10 * member || (member === 1 && day > 70) || random.uniform() < 0.1;
      return Array.from({ length: rows }, (_, day) =>
        member > 0 && isShut(day) ? null : (price *= 1 + 0.02 * random.normal()),
      );
    });
    const weights = Array.from({ length: rows }, () => closes.map(() => Math.fround(random.uniform() - 0.5)));
    const ledger = traded(ofCloses(...closes), weights, { 'costs.rate': rate });

    let cash = 1000;
    const [units, prices] = [closes.map(() => 0), closes.map(() => 0)];
    for (let day = 0; day < rows; day++) {
      closes.forEach((own, member) => {
        if (own[day] === null) return;
        const hadBegun = own.slice(0, day).some(Boolean);
        const isLast = member === 1 && !own.slice(day + 1).some(Boolean);
        const wanted = hadBegun && !isLast ? (1000 * weights[day - 1][member]) / own[day] : 0;
        cash -= (wanted - units[member]) * own[day] + rate * Math.abs(wanted - units[member]) * own[day];
        [units[member], prices[member]] = [wanted, own[day]];
      });
      expect(ledger.equity[day]).toBeCloseTo(
        units.reduce((sum, own, member) => sum + own * prices[member], cash),
        8,
      );
    }
    const ends = ledger.portfolio.ledgers().map(({ equity }) => equity.at(-1) - 1000);
    expect(ends).toEqual(ledger.portfolio.members.map(({ netProfit }) => expect.closeTo(netProfit, 8)));
    expect(ledger.trades.reduce((sum, { profit }) => sum + profit, 0)).toBeCloseTo(ledger.netProfit, 8);
  });

  test('is shown beside equal weights in the members that are listed', () => {
    const { market, accounting } = basketFrom(
      ofCloses([100, 100, 104, 104, 104], [null, null, 10, 10, 10.5]),
      AS_WEIGHTS,
    );
    expect(buyAndHold(market, accounting, all(market)).netProfit).toBeCloseTo(40 + 25);
  });
});

describe('allocation', () => {
  const members = simulateBasket(3, { members: 10, years: 5, edge: 0 });
  const rows = 5 * 260;
  const random = Random.of(4);
  const drifting = Array(10).fill(0);
  const positions = Float32Array.from({ length: 10 * rows }, (_, at) =>
    Math.tanh((drifting[at % 10] += 0.2 * random.normal() - 0.02 * drifting[at % 10])),
  );
  function weightRows(given, of = members, wanted = positions) {
    const { market, accounting } = basketFrom(of, given);
    const weights = weightsOf(market, accounting, wanted);
    return Array.from({ length: rows }, (_, row) => [...weights.subarray(row * of.length, (row + 1) * of.length)]);
  }
  const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);
  const long = (count: number) => new Float32Array(count * rows).fill(1);
  const walk = (seed: number, size: number) => {
    const own = Random.of(seed);
    let price = 100;
    return { bars: closesOf(Array.from({ length: rows }, () => (price *= 1 + size * own.normal()))) };
  };

  test('gives a member that is twice as volatile half the weight, and none before it has been measured', () => {
    const weights = weightRows({}, [walk(1, 0.01), walk(1, 0.02)], long(2));
    expect(weights[58]).toEqual([0, 0]);
    for (const [calm, wild] of weights.slice(60)) expect(calm / wild).toBeGreaterThan(1.6);
    // Half the capital, at 15% over a volatility of 1% x sqrt(365).
    expect(sum(weights.slice(60).map(([calm]) => calm)) / (rows - 60)).toBeCloseTo(0.075 / 0.191, 1);
  });

  test('by correlation makes two copies of one market share a bet', () => {
    const trio = [walk(1, 0.01), walk(1, 0.01), walk(2, 0.01)];
    const ratioUnder = (allocation: string) => {
      const weights = weightRows({ allocation }, trio, long(3)).slice(500);
      return sum(weights.map(([copy]) => copy)) / sum(weights.map(([, , other]) => other));
    };
    expect(ratioUnder('correlation') / ratioUnder('equal-risk')).toBeCloseTo(1 / 1.3, 1);
  });

  test('does not take a price that has stood still for a safe one', () => {
    const { bars } = walk(1, 0.01);
    const halted = closesOf(
      [...bars.close].map((price, day) => (day < 600 ? price : bars.close[600] * (1 + 1e-7 * (day % 2)))),
    );
    const weights = weightRows({}, [{ bars: halted }], long(1)).flat();
    expect(Math.max(...weights.slice(600, 900)) / weights[599]).toBeLessThan(7);
  });

  test('does not count a price that was filled in backwards as calm days', () => {
    const { close } = walk(1, 0.01).bars;
    const filled = closesOf([...close].map((price, day) => (day < 600 ? close[600] : price)));
    const weights = weightRows({}, [{ bars: filled }], long(1)).flat();
    expect(weights.findIndex(Boolean)).toBe(659);
    expect(Math.max(...weights)).toBeLessThan(1.5);
  });

  test.each(['equal-risk', 'correlation', 'equal-weight'])('%s meets a target for the whole', (allocation) => {
    const { market, accounting } = basketFrom(members, { allocation, volTarget: 0.1 });
    const ledger = runLedger(market, accounting, positions, { start: 300, end: rows });
    const { returns, perYear } = periodReturns(market, accounting, ledger);
    expect(Math.abs(sampleDeviation(returns) * Math.sqrt(perYear) - 0.1)).toBeLessThan(0.015);
  });

  test.each(['equal-risk', 'correlation', 'equal-weight', 'none'])(
    '%s keeps every limit at every close',
    (allocation) => {
      const limited = { allocation, volTarget: 0.2, maxLeverage: 1.5, maxWeight: 0.25 };
      for (const more of [{}, { longOnly: true }, { marketNeutral: true }]) {
        const weights = weightRows({ ...limited, ...more });
        expect(Math.max(...weights.map((row) => sum(row.map(Math.abs))))).toBeCloseTo(1.5, 5);
        expect(Math.max(...weights.flat().map(Math.abs))).toBeCloseTo(0.25, 5);
        expect(Math.min(...weights.flat()) < 0).toBe(!('longOnly' in more));
        expect(Math.max(...weights.map((row) => Math.abs(sum(row)))) < 1e-6).toBe('marketNeutral' in more);
      }
    },
  );

  test('does not blow faint positions up to the target', () => {
    const fading = long(10).map((_, at) => (at < 10 * 1000 ? 0.5 : 0.05));
    const gross = weightRows({ volTarget: 0.1 }, members, fading).map((row) => sum(row));
    expect(gross[1002] / gross[999]).toBeLessThan(0.4);
  });

  test('uses only the past: cutting off later bars changes no weight', () => {
    const { market, accounting } = basketFrom(members, { allocation: 'correlation', volTarget: 0.1 });
    const whole = weightsOf(market, accounting, positions);
    for (const end of [130, 401, 900]) {
      const cut = weightsOf(sliceMarket(market, { start: 0, end }), accounting, positions.subarray(0, 10 * end));
      expect(cut).toEqual(whole.subarray(0, 10 * end));
      expect(cut.some(Boolean)).toBe(true);
    }
  });

  test.each([
    [{ quantity: 2 }, /takes no quantity/],
    [{ longOnly: true, marketNeutral: true }, /cannot be long only/],
  ])('refuses %o', (given, code) => expect(() => basketFrom(members, given)).toThrow(code));

  test('is refused for one instrument', () => {
    expect(() => accountConfigOf({ maxWeight: 0.1 }, marketOf(barsOf([1, 2])))).toThrow(/maxWeight is for a basket/);
  });
});
