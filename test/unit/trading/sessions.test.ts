// Trading hours with a break between two sessions.
import { expect, test } from 'vitest';
import { formatTime } from '../../../src/contract/time';
import { BarRule } from '../../../src/market/bars';
import { parseTime } from '../../../src/market/clock';
import { TradingHours, tradingDayOf } from '../../../src/market/trading-hours';
import { readHours } from '../../../src/contract/entries/times';
import { HOUR, MINUTE } from '../../../src/contract/time';
import { instrument } from '../../support/markets';
import { HEADER, run, write } from '../ingest/support';

const TOKYO = '9:00-11:30, 12:30-15:00';

/** The names of the rules of each bar of one day that has any. */
function rulesOn(hours: string, interval: number, times: string[]) {
  const own = { ...instrument, zone: 'UTC', hours: readHours(hours), flatByClose: true };
  const clock = TradingHours.of({ instrument: own, interval });
  const named = times.map((time) => {
    const rules = clock.rulesOf(parseTime(time.length > 5 ? time : `2024-01-09T${time}`), 0);
    return [
      time,
      Object.keys(BarRule)
        .filter((rule) => rules & BarRule[rule])
        .join(' '),
    ];
  });
  return Object.fromEntries(named.filter(([, rules]) => rules));
}

test('a position is held through the break, and closed at the last close', () => {
  expect(rulesOn(TOKYO, 30 * MINUTE, ['09:00', '11:00', '12:30', '14:30'])).toEqual({ '14:30': 'flatten' });
  expect(rulesOn(TOKYO, 30 * MINUTE, ['11:00', '11:30', '12:00', '12:30', '14:30', '15:00'])).toEqual({
    '11:30': 'hold closed',
    '12:00': 'hold closed',
    '14:30': 'flatten',
    '15:00': 'hold closed',
  });
  // The bar of 12:00 opens in the break and ends after the close, so that of 09:00 is the last to trade.
  expect(rulesOn(TOKYO, 3 * HOUR, ['09:00', '12:00'])).toEqual({ '09:00': 'flatten', '12:00': 'hold closed' });
});

test('a night session belongs to the day that follows it', () => {
  const times = ['2024-01-08T21:00', '02:00', '09:00', '14:00'];
  expect(rulesOn('21:00-03:00, 9:00-15:00', HOUR, times)).toEqual({ '14:00': 'flatten' });
});

test('a bar that a break cuts short closes with its session, unless it trades again after it', () => {
  const { tradedLength } = tradingDayOf({ dayEnd: '00:00', hours: readHours(TOKYO) });
  const lengths = [
    [10, 1],
    [11, 1],
    [11, 2],
    [14, 2],
  ].map(([at, hours]) => tradedLength(at * HOUR, hours * HOUR) / HOUR);
  expect(lengths).toEqual([1, 0.5, 2, 1]);
});

test('a backtest fills nothing in the break, and a daily bar leaves it out', async () => {
  const rows = Array.from({ length: 48 * 4 }, (_, row) => {
    const time = parseTime('2024-01-09T00:00') + row * 30 * MINUTE;
    const price = formatTime(time).includes('T12:00') ? 150 : 100 + (row % 48);
    return [formatTime(time), price, price, price, price, 10].join();
  });
  await run('importDataset', { name: 'lunch', files: [write([HEADER, ...rows])] });
  await run('editDataset', { dataset: 'lunch', hours: TOKYO, flatByClose: 'yes', cost: ['rate=0', 'slippage=0'] });
  const positions = write(['time,position', '2024-01-09T11:00:00Z,1', '2024-01-09T20:00:00Z,0']);
  const { metrics } = await run('backtest', { dataset: 'lunch', positions, settings: { quantity: 1 } });
  // With bars in the break, the next decision is that of 12:30. It buys at 126, and the close of 15:00 sells at 129.
  expect(metrics).toMatchObject({ trades: 1, netProfit: 3 });
  const { first } = await run('resampleDataset', { dataset: 'lunch', interval: '1d' });
  expect(first).toMatchObject({ open: 118, high: 129, close: 129 });
});
