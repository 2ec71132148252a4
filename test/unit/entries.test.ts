import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { checkSettings } from '../../src/agents/registry';
import { buildProgram } from '../../src/cli/commands';
import { numberItems, readNumber, writeNumber } from '../../src/contract/entries/numbers';
import { readDate, readHours, readTimeAfter, readTimeOfDay } from '../../src/contract/entries/times';
import { readZone } from '../../src/contract/entries/zones';
import { UserError } from '../../src/contract/errors';
import { formatHours, hours as hoursSchema } from '../../src/contract/hours';
import { HOUR, MINUTE } from '../../src/contract/time';
import { parseTime, zoneOffset } from '../../src/market/clock';
import { say } from '../../src/presentation/messages';
import { candidatesOf } from '../../src/research/study/search';
import { fuzzing } from '../support/fuzz';

const FRACTION = { fraction: true };

function refusal(read: () => unknown): string {
  try {
    return `accepted as ${JSON.stringify(read())}`;
  } catch (error) {
    if (error instanceof UserError) return say(error.reason, 'cli');
    throw error;
  }
}

describe('numbers', () => {
  // prettier-ignore
  test.each([
    ['5bp', 0.0005], ['5 bps', 0.0005], ['0.05%', 0.0005], ['0,05 %', 0.0005], ['0.07%', 0.0007], ['0,002', 0.002],
    ['−1.5bp', -0.00015], ['.5', 0.5], ['1,5', 1.5], ['1.125', 1.125], ['1e-4', 0.0001], ['０．２％', 0.002],
    ['100,000', 1e5], ['100 000', 1e5], ["100'000", 1e5], ['1,00,000', 1e5], ['100k', 1e5], ['2.5M', 2.5e6],
    ['1,234.5', 1234.5], ['1.234,5', 1234.5], ['1.234.567', 1234567], ['2,500', 2500],
  ])('%s is %d', (text, value) => expect(readNumber(text, FRACTION)).toBe(value));

  test.each([
    '',
    '-',
    '.',
    '1e',
    '5b',
    '0x10',
    '1,2,3',
    '1.2.3',
    '12 34',
    '1,23,4.5',
    '1,234,5',
    'Infinity',
    '1e999',
    '%',
  ])('"%s" is no number', (text) => expect(readNumber(text, FRACTION)).toBeUndefined());

  test('one that may be meant in two ways is refused with both', () => {
    expect(refusal(() => readNumber('1,125'))).toMatch(/comma may mark thousands or decimals. Write 1125 or 1.125\./);
    expect(refusal(() => readNumber('100.000'))).toMatch(/point may mark .* Write 100000 or 100\./);
    expect(readNumber('1,125', { whole: true })).toBe(1125);
  });

  test('a value that is no fraction takes no per cent', () => {
    for (const key of ['costs.spread', 'costs.perUnit', 'capital'])
      expect(refusal(() => checkSettings({ [key]: '1bp' }))).toContain('is a fraction of something');
  });

  test('whatever a field shows, or a script prints, reads back exactly', () => {
    const values = fc.oneof(fc.double({ min: -1e15, max: 1e15, noNaN: true }), fc.integer({ min: -2e6, max: 2e6 }));
    fc.assert(
      fc.property(values, fc.boolean(), (value, fraction) => {
        for (const text of [writeNumber(value), String(value)]) expect(readNumber(text, { fraction })).toBe(value + 0);
      }),
      fuzzing(1000),
    );
  });

  test('in any locale and unit it is read as meant or refused, and never as another number', () => {
    const locales = fc.constantFrom('en-US', 'de-DE', 'fr-FR', 'de-CH', 'en-IN', 'ru-RU');
    const units = fc.constantFrom(['', 0], ['%', -2], [' bp', -4], ['k', 3]);
    fc.assert(
      fc.property(
        fc.integer({ min: 0, max: 1e10 }),
        fc.constantFrom(1, 2, 4, 5),
        locales,
        units,
        (count, decimals, locale, [unit, power]) => {
          const text = (count / 10 ** decimals).toLocaleString(locale, { minimumFractionDigits: decimals }) + unit;
          expect(readNumber(text, FRACTION)).toBe(Number(`${count}e${Number(power) - decimals}`));
        },
      ),
      fuzzing(1000),
    );
  });

  test('a list tells its commas from those of its numbers', () => {
    expect(numberItems('16,32, 64', { whole: true })).toEqual(['16', '32', '64']);
    expect(numberItems('0,1')).toEqual(['0', '1']);
    expect(numberItems('0,001, 0,003')).toEqual(['0,001', '0,003']);
    expect(numberItems('0,5; 1,5')).toEqual(['0,5', '1,5']);
    expect(refusal(() => numberItems('0,5, 1,5'))).toContain('Put semicolons');
    const varied = (axis: string) =>
      candidatesOf('default', {}, [axis], { samples: null, seed: 1 }).candidates.map(({ varied }) => varied);
    expect(varied('steps=100,000, 2M')).toEqual([{ steps: 1e5 }, { steps: 2e6 }]);
    expect(varied('confidence=40%,0.5')).toEqual([{ confidence: 0.4 }, { confidence: 0.5 }]);
  });
});

describe('times', () => {
  test.each([
    ['9:30-16:00', '09:30-16:00'],
    ['0930 – 1600', '09:30-16:00'],
    ['9:30am to 4pm', '09:30-16:00'],
    ['18:00-17:00', '18:00-17:00'],
    ['9:30-04:00', '09:30-04:00'],
    ['0:00-24:00', '00:00-00:00'],
    ['9:00-11:30,12:30-15:30', '09:00-11:30, 12:30-15:30'],
    ['21:00-2:30; 9-11:30 and 13:30-15', '21:00-02:30, 09:00-11:30, 13:30-15:00'],
    ['9-12, 12-15', '09:00-15:00'],
  ])('the hours %s are %s', (text, hours) => expect(formatHours(readHours(text))).toBe(hours));

  test.each([
    ['9:30-4:00', 'Write 16:00 or 04:00'],
    ['9:30-11:30, 1:00-3:00', 'Write 13:00 or 01:00'],
    ['1-3pm', 'Write 13:00 or 01:00'],
    ['09:00-12:00, 11:00-15:00', 'overlap'],
    ['9:30-', 'not a day'],
    ['9:30-25:00', 'not a day'],
  ])('the hours %s are refused', (text, why) => expect(refusal(() => readHours(text))).toContain(why));

  test('any sessions of one day are read back, on either clock', () => {
    const clock = (minutes: number): string => new Date(minutes * 60_000).toISOString().slice(11, 16);
    const twelve = (minutes: number): string =>
      `${Math.floor(minutes / 60) % 12 || 12}${clock(minutes).slice(2)} ${minutes % 1440 < 720 ? 'am' : 'PM'}`;
    const edges = fc.uniqueArray(fc.nat(1439), { minLength: 2, maxLength: 8 });
    fc.assert(
      fc.property(fc.nat(1439), edges, (start, offsets) => {
        const times = offsets.toSorted((a, b) => a - b).map((offset) => start + offset);
        const written = (format: typeof clock): string =>
          times.flatMap((time, at) => (at % 2 ? `${format(times[at - 1])}-${format(time)}` : [])).join(', ');
        for (const format of [clock, twelve])
          expect(formatHours(hoursSchema.parse(readHours(written(format))))).toBe(written(clock));
      }),
      fuzzing(300),
    );
  });

  test('a date is read in any order that leaves no doubt', () => {
    fc.assert(
      fc.property(fc.nat(30_000), fc.constantFrom('-', '/', '.'), (days, mark) => {
        const iso = new Date(days * 86_400_000).toISOString().slice(0, 10);
        const [year, month, day] = iso.split('-').map(Number);
        expect(readDate([year, month, day].join(mark))).toBe(iso);
        for (const text of [[day, month, year].join(mark), [month, day, year].join(mark)])
          expect(refusal(() => readDate(text))).toContain(
            day > 12 || day === month ? `accepted as "${iso}"` : 'ambiguous',
          );
      }),
      fuzzing(300),
    );
    expect(parseTime('2024/7/1 1:30pm', '+03:00')).toBe(parseTime('2024-07-01T10:30:00Z'));
  });
});

describe('zones', () => {
  // prettier-ignore
  test.each([
    ['UTC+3', '+03:00'], ['gmt −5', '-05:00'], ['UTC+5:30', '+05:30'], ['UTC+5.5', '+05:30'], ['+0545', '+05:45'], ['utc', 'UTC'],
    ['UTC+0', 'UTC'], ['new york', 'America/New_York'], ['europe/london', 'Europe/London'], ['Asia/Kolkata', 'Asia/Kolkata'],
    ['Etc/GMT+5', 'Etc/GMT+5'], ['MSK', 'Europe/Moscow'],
  ])('%s is %s', (text, zone) => expect(readZone(text)).toBe(zone));

  test('a short name of several clocks, or a half-typed one, is refused', () => {
    expect(refusal(() => readZone('BST'))).toContain('Write Europe/London, UTC+1 or Asia/Dhaka');
    for (const text of ['Asia/Tok', 'UTC+', 'UTC+30', 'Mars+03', ''])
      expect(refusal(() => readZone(text))).toContain('not a time zone');
  });

  test('an offset puts the clock that far ahead of UTC, and reads back as itself', () => {
    fc.assert(
      fc.property(
        fc.integer({ min: 1, max: 13 }),
        fc.constantFrom(0, 30, 45),
        fc.constantFrom(1, -1),
        (hours, minutes, sign) => {
          const zone = readZone(`UTC${sign > 0 ? '+' : '-'}${hours}${minutes ? `:${minutes}` : ''}`);
          expect([zoneOffset(zone, 0), readZone(zone)]).toEqual([sign * (hours * HOUR + minutes * MINUTE), zone]);
        },
      ),
      fuzzing(100),
    );
  });
});

test('no text makes a reader fail with anything but a message, and what it accepts it accepts again', () => {
  const pieces = fc.constantFrom(...'0123456789.,:;-+/% eTkm', 'bp', 'pm', 'UTC', '2024', '00', '09:30', 'constructor');
  fc.assert(
    fc.property(fc.oneof(fc.string({ unit: pieces, maxLength: 9 }), fc.string({ unit: 'binary' })), (text) => {
      refusal(() => numberItems(text));
      refusal(() => void expect(readNumber(text, FRACTION) ?? 0).toSatisfy(Number.isFinite));
      refusal(() => hoursSchema.optional().parse(readHours(text)));
      for (const read of [readZone, readTimeOfDay, readDate])
        refusal(() => void expect(read(read(text))).toBe(read(text)));
    }),
    fuzzing(2000),
  );
});

test('the command line reads --set and flags as the window reads its fields', async () => {
  async function requestOf(...words: string[]): Promise<unknown> {
    let made: unknown;
    await buildProgram(async (_, request) => void (made = request)).parseAsync(words, { from: 'user' });
    return made;
  }
  const set = [
    'costs.rate=5bp',
    'costs.slippage=0,002',
    'capital=100,000',
    'stopLoss=1,5%',
    'takeProfit=2,5 x ATR',
    'quantity=none',
    'split=60%,20%,20%',
    'longOnly=true',
  ];
  expect(await requestOf('train', 'btc', '--name', 'm', ...set.flatMap((pair) => ['--set', pair]))).toMatchObject({
    settings: {
      'costs.rate': 0.0005,
      'costs.slippage': 0.002,
      capital: 1e5,
      stopLoss: 0.015,
      takeProfit: '2.5atr',
      quantity: null,
      split: '0.6,0.2,0.2',
      longOnly: true,
    },
  });
  expect(await requestOf('datasets', 'edit', 'btc', '--multiplier', '12,500', '--lot', '0,01')).toMatchObject({
    multiplier: 12500,
    lot: 0.01,
  });
  await expect(requestOf('train', 'btc', '--name', 'm', '--set', 'capital=100.000')).rejects.toMatchObject({
    reason: { fields: { key: 'capital', cause: { code: 'number-ambiguous' } } },
  });
});

test.each([
  ['2024-02-28', '2024-02-29'],
  ['31.12.2024', '2025-01-01'],
  ['2024/7/1 3:59pm', '2024-07-01T16:00'],
  ['2024-07-01 23:59', '2024-07-02T00:00'],
  ...['2023-02-29', '2024-13-01', '2024-07-01 24:00', 'soon', ''].map((none) => [none, none]),
])('a range whose last day is "%s" ends before "%s"', (last, after) => {
  expect(readTimeAfter(last)).toBe(after);
});

test('a time of day that may be in the afternoon, and an abbreviation that the system would guess at, are refused', () => {
  expect(['17:00', '5pm', '05:00'].map(readTimeOfDay)).toEqual(['17:00', '17:00', '05:00']);
  expect(() => readTimeOfDay('5:00')).toThrow(/17:00.*05:00/);
  for (const zone of ['ART', 'nst', 'SST']) expect(() => readZone(zone)).toThrow(zone);
  expect(readZone('CET')).toBe('CET');
});
