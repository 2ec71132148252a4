import { describe, expect, test } from 'vitest';
import { LONG_PNL, PNL_COLUMNS, pnlTableOf } from '../../../src/agents/pnl-table';
import { DAY, HOUR } from '../../../src/contract/time';
import { BarRule } from '../../../src/market/bars';
import { parseTime } from '../../../src/market/clock';
import { Random } from '../../../src/market/random';
import { sliceMarket } from '../../../src/market/ranges';
import { barRules } from '../../../src/market/rules';
import { decide } from '../../../src/simulation/decisions';
import { createStrategy } from '../../../src/simulation/strategy';
import { breakDown } from '../../../src/trading/breakdowns';
import { buyAndHold, runLedger } from '../../../src/trading/ledger';
import { livelyTrader } from '../../support/lively';
import { barsOf, datasetOf, fit, FREE, instrument, marketOf, accountConfigOf } from '../../support/markets';

const FILLS = ['next-open', 'close'];

function ruled(bars, more = {}, interval = HOUR, adjustments = []) {
  const config = { instrument: { ...instrument, ...more }, interval };
  return marketOf(bars, { ...config, rules: barRules(bars, { ...config, adjustments }) });
}
const whole = ({ bars }) => ({ start: 0, end: bars.time.length });
const trade = (market, positions, settings = {}) =>
  runLedger(market, accountConfigOf({ ...FREE, quantity: 1, ...settings }), positions, whole(market));
const withVolume = (prices, volume) => ({ ...barsOf(prices, prices, HOUR), volume: Float64Array.from(volume) });
const filled = (length, value) => Array(length).fill(value);

describe.each(FILLS)('ruin, filled at %s', (fill) => {
  const flat = () => barsOf(filled(8, 100));

  test.each([
    [-1, 'high', 250, -150],
    [1, 'low', 40, -120],
  ])('side %i is closed out at the %s, though the bar closes where it opened', (side, worst, price, netProfit) => {
    const bars = flat();
    bars[worst][4] = price;
    const settings = { fill, capital: 100, quantity: side > 0 ? 2 : 1, 'costs.perUnit': 1 };
    const ledger = trade(marketOf(bars), filled(8, side), settings);
    const net = netProfit - 2 * settings.quantity;
    expect(ledger).toMatchObject({ ruinedAt: 4, netProfit: net });
    expect(ledger.trades).toMatchObject([{ exitBar: 4, exitPrice: price, open: false, profit: net, mae: net }]);
    expect([...ledger.equity.slice(3)]).toEqual([100 - settings.quantity, ...filled(4, 100 + net)]);
    const { long, short } = breakDown(
      marketOf(bars),
      accountConfigOf({ ...FREE, ...settings }),
      filled(8, side),
      ledger,
      'UTC',
    );
    expect(long.netProfit + short.netProfit).toBe(net);
  });

  test('a gap is closed out at the open, and an order waiting there opens nothing', () => {
    const bars = flat();
    [bars.open[4], bars.high[4]] = [220, 300];
    const positions = [-1, -1, -1, fill === 'close' ? -1 : 1, 1, 1, 1, 1];
    const ledger = trade(marketOf(bars), positions, { fill, capital: 100 });
    expect(ledger).toMatchObject({ ruinedAt: 4, netProfit: -120, trades: [{ exitPrice: 220 }] });
  });

  test('a spike after the exit ruins nothing', () => {
    const bars = flat();
    bars.high[4] = 300;
    expect(trade(marketOf(bars), [-1, -1, -1, 0, 0, 0, 0, 0], { fill, capital: 100 }).ruinedAt).toBeNull();
  });
});

describe('bars on which nothing traded', () => {
  const thin = ruled(withVolume([100, 100, 100, 110, 110, 120], [5, 0, 0, 5, 0, 5]));

  test.each([
    ['next-open', [1, 1, -1, -1, -1, -1]],
    ['close', [0, 1, 1, -1, -1, -1]],
  ])('an order waits for a trade, with the latest target (%s)', (fill, positions) => {
    expect(trade(thin, positions, { fill })).toMatchObject({
      netProfit: -10,
      trades: [{ side: -1, entryBar: 3, entryPrice: 110 }],
    });
  });

  test('buy and hold waits too, in a slice as well', () => {
    const slice = sliceMarket(thin, { start: 1, end: 6 });
    expect(buyAndHold(slice, accountConfigOf({ ...FREE, quantity: 1 }), whole(slice)).netProfit).toBe(10);
  });

  test.each([
    ['next-open', [0, 0, 10, 0, 0]],
    ['close', [10, 0, 0, 10, 0]],
  ])('training credits a move only to the decision that is filled before it (%s)', (fill, earnings) => {
    const { pnl, unit } = pnlTableOf(thin, accountConfigOf({ ...FREE, fill, quantity: 1 }), whole(thin));
    expect(earnings.map((_, bar) => Math.round(unit * pnl[PNL_COLUMNS * bar + LONG_PNL]))).toEqual(earnings);
  });

  test.each(FILLS)('a roll is paid once, at the next trade (%s)', (fill) => {
    const bars = withVolume([100, 100, 100, 100, 200, 200], [5, 5, 0, 0, 5, 5]);
    const roll = { kind: 'roll', time: '2024-01-01T03:00:00Z', ratio: 1, confirmed: true };
    const { fees } = trade(ruled(bars, {}, HOUR, [roll]), filled(6, 1), { fill, 'costs.rate': 0.01 });
    expect(fees).toBeCloseTo(1 + 2 + 2, 12);
  });

  test('volume that was never recorded blocks nothing', () => {
    const rising = Array.from({ length: 300 }, (_, bar) => 100 + bar);
    const untraded = (bars, isBlank) => {
      const volume = Float64Array.from(rising, (_, bar) => Number(!isBlank(bar)));
      return [...(ruled({ ...bars, volume }).rules ?? [])].filter((rule) => rule & BarRule.untraded).length;
    };
    const [ranged, closesOnly] = [barsOf(rising), barsOf(rising, rising)];
    expect(untraded(ranged, () => true)).toBe(0);
    expect(untraded(ranged, (bar) => bar < 100)).toBe(0);
    expect(untraded(ranged, (bar) => bar >= 100 && bar < 130)).toBe(0);
    expect(untraded(closesOnly, (bar) => bar < 200)).toBe(0);
    expect(untraded(ranged, (bar) => bar >= 100 && bar < 103)).toBe(3);
    expect(untraded(barsOf(filled(300, 100)), (bar) => bar > 0)).toBe(299);
  });
});

describe('sessions', () => {
  const HOURS = { zone: 'America/New_York', hours: { open: '09:30', close: '16:00' } };
  const FLAT = { ...HOURS, flatByClose: true };
  /** Each bar is its day in March, its local time, its price and its volume. */
  const barsAt = (rows) => ({
    ...withVolume(
      rows.map((row) => row[2]),
      rows.map((row) => row[3] ?? 1),
    ),
    time: Float64Array.from(rows, ([day, clock]) => parseTime(`2024-03-0${day} ${clock}`, HOURS.zone)),
  });
  const morning = [
    [4, '10:00', 100],
    [4, '11:00', 100],
  ];
  const nextDay = [
    [5, '10:00', 70],
    [5, '11:00', 60],
  ];

  describe.each(FILLS)('filled at %s', (fill) => {
    test.each([
      ['a halt', HOUR, nextDay],
      ['ticks', null, nextDay],
      [
        'a missing last bar, with bars after hours',
        HOUR,
        [
          [4, '16:00', 70],
          [4, '17:00', 60],
        ],
      ],
      ['a last bar with no trade', HOUR, [[4, '15:00', 100, 0], ...nextDay]],
      ['a halt that goes on into the next day', HOUR, [[5, '09:30', 100, 0], ...nextDay]],
    ])('after %s, the position is closed at the first price', (_, interval, later) => {
      const rows = [...morning, ...later];
      const positions = rows.map(([day]) => Number(day === 4));
      expect(trade(ruled(barsAt(rows), FLAT, interval), positions, { fill })).toMatchObject({
        netProfit: -30,
        trades: [{ exitBar: rows.length - 2, exitPrice: 70, exitAtClose: false, open: false }],
      });
    });

    test.each([{ ...FLAT, hours: undefined }, FLAT])('bars that always stop early show the close: %j', (terms) => {
      const rows = [4, 5, 6, 7, 8].flatMap((day) =>
        ['10:00', '11:00', '12:00'].slice(0, day === 7 ? 2 : 3).map((clock) => [day, clock, 100 + day]),
      );
      const { trades } = trade(ruled(barsAt(rows), terms), filled(rows.length, 1), { fill });
      // Two sessions show the close, and nothing foretells the short fourth.
      expect(trades.map(({ profit }) => profit)).toEqual([1, 1, 0, 1, 0]);
    });

    test('the bar that reaches the close is flattened', () => {
      const market = ruled(barsAt([...morning, [4, '15:00', 105], ...nextDay]), FLAT);
      expect(trade(market, [1, 1, 1, 0, 0], { fill }).trades).toMatchObject([{ exitPrice: 105, exitAtClose: true }]);
    });
  });

  test('an order waits out bars after hours', () => {
    const market = ruled(barsAt([...morning, [4, '17:00', 90], ...nextDay]), HOURS);
    expect(trade(market, [0, 1, 1, 1, 1]).trades).toMatchObject([{ entryPrice: 70 }]);
  });

  /** Hourly bars, some of them missing, in and out of hours. */
  function patchy(days) {
    const random = Random.of(1);
    const times = Array.from({ length: 24 * days }, (_, hour) => parseTime('2024-03-01') + hour * HOUR).filter(
      (time) => time % DAY >= 14 * HOUR && time % DAY < 22 * HOUR && random.uniform() < 0.8,
    );
    let price = 100;
    const bars = barsOf(times.map(() => (price *= 1 + 0.01 * random.normal())));
    return { ...bars, time: Float64Array.from(times) };
  }
  const cutAt = (bars, end) => sliceMarket(marketOf(bars), { start: 0, end }).bars;

  test.each([HOURS, FLAT, { flatByClose: true }])('no rule changes when bars are appended: %j', (config) => {
    const bars = patchy(20);
    const { rules } = ruled(bars, config);
    for (let end = 1; end < rules.length; end++)
      expect(ruled(cutAt(bars, end), config).rules).toEqual(rules.slice(0, end));
  });

  test.each([
    ['rrl', { epochs: 20, flatBelow: 0 }],
    ['q-learning', { steps: 5000, depth: 3, dense: 8, units: 8 }],
    ['default', { steps: 5000, depth: 3, dense: 8, units: 8 }],
  ])('%s sees that it is flat after an early end, and never sees which bars traded', async (preset, settings) => {
    const market = ruled(patchy(150), FLAT);
    const { model } = await fit(market, preset, { ...FREE, ...settings });
    if (preset === 'default') model.members = [livelyTrader(model.members[0], model.info.features, new Random(1))];
    const decided = (rules) => decide(createStrategy(model, datasetOf(market)), { ...market, rules });
    const endsEarly = (bar) => market.rules[bar + 1] & BarRule.reset;
    const own = await decided(market.rules);
    const foreseen = await decided(market.rules.map((rule, bar) => (endsEarly(bar) ? BarRule.flatten : rule)));
    expect(own.positions.map((position, bar) => (endsEarly(bar) ? 0 : position))).toEqual(foreseen.positions);
    expect(own.outputs).toEqual(foreseen.outputs);
    expect(own.positions.some((position, bar) => endsEarly(bar) && position !== 0)).toBe(true);
    expect(await decided(market.rules.map((rule, bar) => rule | (bar % 3 && BarRule.untraded)))).toEqual(own);
  });
});
