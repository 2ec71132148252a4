import fc from 'fast-check';
import { expect, test } from 'vitest';
import { INSTRUMENT_PRESETS } from '../../../src/contract/instrument';
import { DAY, formatTime, HOUR, MINUTE } from '../../../src/contract/time';
import { parseTime } from '../../../src/market/clock';
import { Random } from '../../../src/market/random';
import { sliceMarket } from '../../../src/market/ranges';
import { valuesInBlocks, valuesOf } from '../../support/formulas';
import { fuzzing } from '../../support/fuzz';
import { instrument, marketOf } from '../../support/markets';
import { roughBars } from '../../support/rough-bars';

const { fx, 'us-shares': shares } = INSTRUMENT_PRESETS;

const steps = (from: string, count: number, step: number, zone = 'UTC') =>
  Array.from({ length: count }, (_, bar) => parseTime(from, zone) + bar * step);

/** Each bar has a volume of 1, so the volume of a longer bar counts its bars. */
function marketAt(times: number[], interval: number | null, more = {}) {
  const bars = roughBars(new Random(1), times.length, { times });
  return marketOf({ ...bars, volume: bars.close.map(() => 1) }, { interval, ...more });
}

/** For each longer bar: the time of the bar from whose close it is seen, and how many bars it holds. */
function finishes(market, length: string): string[] {
  const [closes, counts] = ['close', 'volume'].map((name) => valuesOf(market, `on("${length}", ${name})`));
  return closes.flatMap((close, row) =>
    Object.is(close, closes[row - 1] ?? NaN) ? [] : `${formatTime(market.bars.time[row]).slice(5, 16)} ${counts[row]}`,
  );
}

test('a longer bar has the prices of its bars, and is seen from the close that finishes it', () => {
  const market = marketAt(steps('2024-01-01', 60, HOUR), HOUR);
  const { open, high, low, close } = market.bars;
  const at = (row: number) =>
    ['open', 'high', 'low', 'close'].map((name) => valuesOf(market, `on("1d", ${name})`)[row]);
  expect(at(22)).toEqual([NaN, NaN, NaN, NaN]);
  expect(at(46)).toEqual([open[0], Math.max(...high.subarray(0, 24)), Math.min(...low.subarray(0, 24)), close[23]]);
  expect(valuesOf(market, 'on("1d", change(close, 1))').slice(46, 48)).toEqual([NaN, close[47] - close[23]]);
  expect(valuesOf(market, 'on("1h", close)')).toEqual([...close]);
  expect(valuesOf(market, 'on("1d", on("2d", weekday))').at(-1)).toBe(valuesOf(market, 'on("2d", weekday)').at(-1));
});

test('where its last bar is missing, it is seen only when a later one closes', () => {
  const times = steps('2024-01-01', 72, HOUR).filter((_, bar) => bar < 20 || bar > 46);
  expect(finishes(marketAt(times, HOUR), '1d')).toEqual(['01-02T23:00 1', '01-03T23:00 24']);
  expect(finishes(marketAt(steps('2024-01-01 23:58', 6, 40e6), null), '1d')).toEqual(['01-02T00:00 3']);
});

test("a day follows the instrument's clock through daylight saving", () => {
  const market = marketAt(steps('2024-03-09', 71, HOUR, shares.zone), HOUR, {
    instrument: { ...instrument, zone: shares.zone },
  });
  expect(finishes(market, '1d')).toEqual(['03-10T04:00 24', '03-11T03:00 23', '03-12T03:00 24']);
  expect(valuesOf(market, 'hour').slice(24, 28)).toEqual([0, 1, 3, 4]);
});

test("a session's close finishes its day, and Friday's the week; a half day is finished by the next bar", () => {
  const session = (day: string, bars = 7) => steps(`2024-${day} 09:30`, bars, HOUR, shares.zone);
  const times = [session('07-02'), session('07-03', 4), session('07-05'), session('07-08')].flat();
  const market = marketAt(times, HOUR, { instrument: shares });
  expect(finishes(market, '1d')).toEqual(['07-02T19:30 7', '07-05T13:30 4', '07-05T19:30 7', '07-08T19:30 7']);
  expect(finishes(market, '1w')).toEqual(['07-05T19:30 18']);
});

test('once bars have come outside the hours, only the clock finishes a day, and no bar is lost', () => {
  const times = steps('2024-07-01 10:00', 62, HOUR, shares.zone);
  expect(finishes(marketAt(times, HOUR, { instrument: shares }), '1d')).toEqual([
    '07-01T19:00 6',
    '07-03T03:00 32',
    '07-04T03:00 24',
  ]);
});

test('a currency day ends at 17:00 in New York, and Sunday evening belongs to Monday', () => {
  const times = [...steps('2024-01-04 17:00', 24, HOUR, fx.zone), ...steps('2024-01-07 17:00', 25, HOUR, fx.zone)];
  const market = marketAt(times, HOUR, { instrument: fx });
  expect(finishes(market, '1d')).toEqual(['01-05T21:00 24', '01-08T21:00 24']);
  expect(finishes(market, '1w')).toEqual(['01-05T21:00 24']);
  expect([valuesOf(market, 'weekday')[24], valuesOf(market, 'on("1d", weekday)').at(-1)]).toEqual([1, 1]);
});

test('daily bars go by their trading dates, whatever their stamps', () => {
  // Midnight in Tokyo is 15:00 of the day before in UTC. 31 March 2024 was a Sunday.
  const times = steps('2024-03-18', 16, DAY, 'Asia/Tokyo').filter((_, day) => day % 7 < 5);
  const market = marketAt(times, DAY, { dateShift: 9 * HOUR, instrument: { ...instrument, daysPerYear: 252 } });
  expect(finishes(market, '1w')).toEqual(['03-21T15:00 5', '03-28T15:00 5']);
  expect(finishes(market, '1mo')).toEqual(['03-28T15:00 10']);
  expect(['weekday', 'day', 'month', 'hour'].map((name) => valuesOf(market, name)[10])).toEqual([1, 1, 4, 0]);
});

test('on any clock and with any gaps, no later bar or its time is read, and the state carries over', () => {
  const instruments = fc.constantFrom(...Object.values(INSTRUMENT_PRESETS), { ...instrument, zone: 'Asia/Kolkata' });
  const gaps = fc.array(fc.oneof({ arbitrary: fc.constant(1), weight: 4 }, fc.integer({ min: 2, max: 150 })), {
    minLength: 30,
    maxLength: 60,
  });
  const lengths = fc.constantFrom('1h', '4h', '1d', '3d', '1w', '1mo');
  fc.assert(
    fc.property(
      instruments,
      gaps,
      lengths,
      fc.constantFrom('2024-03-08', '2024-10-30'),
      (instrument, gaps, length, from) => {
        let time = parseTime(from);
        const market = marketAt(
          gaps.map((gap) => (time += gap * 30 * MINUTE)),
          30 * MINUTE,
          { instrument },
        );
        const formula = `on("${length}", cumsum(volume))`;
        const whole = valuesOf(market, formula);
        expect(valuesInBlocks(market, formula, [...gaps.keys()])).toEqual(whole);
        expect(valuesOf(sliceMarket(market, { start: 0, end: 17 }), formula)).toEqual(whole.slice(0, 17));
        // Where a longer bar is finished, it leaves out no bar before this one, and holds none after it.
        whole.forEach((count, row) => count > (whole[row - 1] || 0) && expect([row, row + 1]).toContain(count));
      },
    ),
    fuzzing(60),
  );
});
