import { truncateSync } from 'node:fs';
import { gzipSync, zipSync } from 'fflate';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { UserError } from '../../../src/contract/errors';
import { formatTime } from '../../../src/contract/time';
import { readSource } from '../../../src/jobs/import-dataset';
import { readPositions } from '../../../src/market/positions-file';
import { fuzzing } from '../../support/fuzz';
import { context, csv, DAY_MS, expected, HEADER, MINUTE_MS, plain, read, walk, write } from './support';

const HOUR_MS = 60 * MINUTE_MS;
const times = ({ bars }) => [...bars.time].map(formatTime);

describe('the quality report', () => {
  test('counts each fault at its line', async () => {
    const rows = walk(200, MINUTE_MS);
    const file = csv(rows);
    const change = (line: number, ohlcv: (row) => unknown[]) =>
      (file[line - 1] = [rows[line - 2].iso, ...ohlcv(rows[line - 2])].join());
    change(10, (r) => [r.open, r.high, r.low, '', r.volume]);
    change(20, (r) => [r.open, r.high, 0, r.close, r.volume]);
    change(30, (r) => [r.open, r.low - 1, r.high + 1, r.close, r.volume]);
    change(40, (r) => [r.open, r.high, r.low, r.high + 2, r.volume]);
    change(50, (r) => [r.open, 2 * r.high, r.low, r.close, r.volume]);
    change(60, (r) => [r.open, r.high, r.low, r.close, 'null']);
    change(70, (r) => ['about 5', r.high, r.low, r.close, r.volume]);
    change(80, (r) => [r.open, r.high, r.low]);
    [file[89], file[90]] = [file[90], file[89]];
    file[99] = file[98];
    file[109] = file[108].replace(/\d+$/, '1');
    const { bars, notes } = await read(file.toSpliced(150, 30));

    for (const found of [
      /^1 row with a missing price dropped \(line 10\)/,
      /^1 row with a price of zero or less dropped \(line 20\)/,
      /^1 bar with the high under the low.*\(line 30\)/,
      /^1 bar with the open or close outside.*\(line 40\)/,
      /^1 spike.*\(line 50\)/,
      /^1 row with a missing, unreadable or negative volume.*\(line 60\)/,
      /^1 row with a price that is not a number dropped \(line 70\)/,
      /^1 row with too few or too many cells dropped \(line 80\)/,
      /^1 row out of time order, sorted \(line 91\)/,
      /^1 duplicate row dropped \(line 100\)/,
      /^1 row repeating a time with other values.*\(line 110\)/,
      /^7 gaps.*longest: 30 minutes before 2024-01-01T02:59:00Z \(line 151\)/,
    ]) {
      expect(notes).toContainEqual(expect.stringMatching(found));
    }
    expect(bars.time.length).toBe(200 - 30 - 6);
    expect(
      plain(bars).every(([, open, high, low, close]) => high >= Math.max(open, close) && low <= Math.min(open, close)),
    ).toBe(true);
    expect(plain(bars)).toContainEqual(expected(rows)[107]);
  });

  test('has nothing to say of a clean file but how it was read', async () => {
    expect((await read(csv(walk(500, MINUTE_MS)))).notes).toEqual([
      expect.stringMatching(/^Read date from time, open/),
    ]);
  });

  test('names the columns that know the next return, and no others', async () => {
    const rows = walk(600, MINUTE_MS);
    const next = (row: number) => (rows[row + 1] ?? rows[row]).close;
    const file = rows.map((r, row) =>
      [
        r.iso,
        ...r.ohlcv,
        r.close - r.open,
        next(row),
        next(row) / r.close - 1,
        Number(next(row) > r.close),
        rows[row - 1]?.close,
      ].join(),
    );
    const { leaks, notes } = await read([`${HEADER},body,ahead,return,label,behind`, ...file]);
    expect(leaks).toEqual(['ahead', 'return', 'label']);
    expect(notes.filter((note) => note.includes('appears to know'))).toHaveLength(3);
  });
});

describe('clocks', () => {
  const zone = 'America/New_York';
  const autumn = ['00:30', '01:00', '01:30', '01:00', '01:30', '02:00'].map(
    (clock, row) => `2024-11-03 ${clock},${100 + row}`,
  );
  const instants = ['04:30', '05:00', '05:30', '06:00', '06:30', '07:00'].map((clock) => `2024-11-03T${clock}:00Z`);

  test.each([autumn, autumn.toReversed()].map((rows) => [rows]))('a repeated hour is two hours', async (rows) => {
    const result = await read(['time,close', ...rows], { zone });
    expect(times(result)).toEqual(instants);
    expect([...result.bars.close]).toEqual([100, 101, 102, 103, 104, 105]);
    expect(result.notes).toContainEqual(expect.stringMatching(/^2 rows in the second pass of an hour/));
  });

  test('with no zone, it is reported', async () => {
    expect((await read(['time,close', ...autumn])).notes).toContainEqual(
      expect.stringMatching(/written twice \(line 5\).*--zone/),
    );
  });

  test('a time that the zone skipped shows that the zone is wrong', async () => {
    await expect(read(['time,close', '2024-03-10 01:30,1', '2024-03-10 02:30,1'], { zone })).rejects.toThrow(
      /line 3: clocks in America\/New_York skipped/,
    );
  });

  test("a file's own zone outranks the flag, which outranks a title", async () => {
    const rows = ['2024-07-01 12:00,1', '2024-07-01 13:00,1'];
    expect(times(await read(['Gmt time,close', ...rows], { zone }))[0]).toBe('2024-07-01T12:00:00Z');
    expect(times(await read(['Time (EET),close', ...rows]))[0]).toBe('2024-07-01T09:00:00Z');
    expect(times(await read(['Time zone: Asia/Tokyo', 'time,close', ...rows]))[0]).toBe('2024-07-01T03:00:00Z');
    expect(times(await read(['Time zone: Asia/Tokyo', 'time,close', ...rows], { zone }))[0]).toBe(
      '2024-07-01T16:00:00Z',
    );
    await expect(read(['time,close', ...rows], { zone: 'Mars/Olympus' })).rejects.toThrow(/not a time zone/);
  });

  test('bars stamped at their close are noticed, and moved on request', async () => {
    const sessions = (late: number) =>
      [0, 1, 2, 3].flatMap((day) => walk(12, 5 * MINUTE_MS, Date.UTC(2024, 0, 1 + day, 10, late)));
    expect((await read(csv(sessions(5)))).notes.join()).toContain('--stamp close');
    expect((await read(csv(sessions(0)))).notes.join()).not.toContain('--stamp close');
    expect(plain((await read(csv(sessions(5)), { stamp: 'close' })).bars)).toEqual(expected(sessions(0)));
  });
});

describe('trades', () => {
  const start = Date.UTC(2024, 0, 1);
  const trades = [
    [100, 10, 1, 'buy'],
    [100, 12, 2, 'sell'],
    [100, 12, 2, 'sell'],
    [59_999, 9, 0.5, 'buy'],
    [60_000, 11, 3, 'sell'],
    [185_000, 13, 1, 'buy'],
    [185_000, 12.5, 4, 'buy'],
  ].map(([ms, price, size, side], id) => ({
    ms: start + Number(ms),
    price,
    size,
    side,
    id: 1_500_000_000 + id,
    maker: side === 'sell',
  }));
  const minutes = [
    [start, 10, 12, 9, 9, 5.5],
    [start + MINUTE_MS, 11, 11, 11, 11, 3],
    [start + 3 * MINUTE_MS, 13, 13, 12.5, 12.5, 5],
  ];
  const headed = (rows = trades) => [
    'timestamp,side,price,amount',
    ...rows.map((t) => [t.ms, t.side, t.price, t.size].join()),
  ];

  test.each(
    Object.entries({
      'with a side': headed(),
      'newest first': headed(trades.toReversed()),
      'with ids and a maker flag': [
        'agg_trade_id,price,quantity,first_trade_id,last_trade_id,transact_time,is_buyer_maker',
        ...trades.map((t) => [t.id, t.price, t.size, t.id, t.id, t.ms, t.maker].join()),
      ],
      'with those and no header': trades.map((t) =>
        [t.id, t.price, t.size, Number(t.price) * Number(t.size), t.ms, t.maker ? 'True' : 'False', 'True'].join(),
      ),
      'with a date and a clock': [
        '<TICKER>,<PER>,<DATE>,<TIME>,<LAST>,<VOL>,<ID>,<OPER>',
        ...trades.map((t) =>
          [
            'X',
            0,
            20240101,
            new Date(t.ms).toISOString().slice(11, 19).replaceAll(':', ''),
            t.price,
            t.size,
            t.id,
            t.maker ? 'S' : 'B',
          ].join(),
        ),
      ],
    }),
  )('%s become bars', async (_, file) => {
    const { bars } = await read(file, { interval: '1m' });
    expect(plain(bars)).toEqual(minutes);
    expect(Object.fromEntries([...bars.columns].map(([name, column]) => [name, [...column]]))).toEqual({
      buy_count: [2, 0, 2],
      sell_count: [2, 1, 0],
      buy_volume: [1.5, 0, 5],
      sell_volume: [4, 3, 0],
    });
  });

  test('stay in file order as ticks, and are never duplicates', async () => {
    const { bars, interval } = await read(trades.map((t) => [t.ms / 1000, t.price, t.size].join()));
    expect(interval).toBeNull();
    expect([...bars.close]).toEqual(trades.map((t) => t.price));
  });

  test('make the same bars from any order, and as shorter bars do', async () => {
    const many = walk(30_000, 700).map((r) => ({ ...trades[0], ms: r.ms, price: r.close, size: r.volume }));
    const shuffled = many.map((_, row) => many[(row * 7919) % many.length]);
    const direct = plain((await read(headed(many), { interval: '5m' })).bars);
    expect(direct).toHaveLength(70);
    expect(plain((await read(headed(shuffled), { interval: '5m' })).bars)).toEqual(direct);
    const short = plain((await read(headed(many), { interval: '1m' })).bars);
    expect(plain((await read([HEADER, ...short.map(String)], { interval: '5m' })).bars)).toEqual(direct);
  });

  test.each([50, 40_000])('gain no trade from the totals under %i of them', async (count) => {
    const rows = walk(count, 700).map((r) => ['exchange', r.ms, r.close, r.volume]);
    const totals = [1, 2, 3].map((column) => rows.reduce((sum, row) => sum + Number(row[column]), 0));
    const { bars, notes } = await read(['venue,time,price,size', ...rows.map(String), `Total,${totals}`], {
      interval: 'tick',
    });
    expect(bars.time).toHaveLength(count);
    expect(notes).toContain(`1 row of totals skipped (line ${count + 2}).`);
  });

  test('of the same period in two files are refused', async () => {
    await expect(readSource({ files: [write(headed()), write(headed())] }, context)).rejects.toThrow(/counted twice/);
  });
});

describe('longer bars', () => {
  test("follow the instrument's day through a change of clocks", async () => {
    const hours = walk(72, HOUR_MS, Date.UTC(2024, 10, 1, 21));
    const result = await read(csv(hours), { interval: '1d', instrument: 'fx' });
    expect(times(result)).toEqual(['2024-11-01T21:00:00Z', '2024-11-02T21:00:00Z', '2024-11-03T22:00:00Z']);
    expect(result.bars.close[1]).toBe(hours[48].close);
  });

  test('begin the week on Monday, add what adds and keep the last of the rest', async () => {
    const file = walk(10, DAY_MS, Date.UTC(2024, 0, 3)).map((r, row) => [r.iso, ...r.ohlcv, 2, row].join());
    const result = await read([`${HEADER},trades,rsi`, ...file], { interval: '1w' });
    expect(times(result)).toEqual(['2024-01-01T00:00:00Z', '2024-01-08T00:00:00Z']);
    expect([...result.bars.columns.values()].map((column) => [...column])).toEqual([
      [10, 10],
      [4, 9],
    ]);
  });

  test('must be a multiple of the bars given', async () => {
    const file = csv(walk(30, 5 * MINUTE_MS));
    await expect(read(file, { interval: '1m' })).rejects.toThrow(/5m bars, which do not add up to 1m/);
    await expect(read(file, { interval: '1M' })).rejects.toThrow(/not an interval/);
    await expect(
      readSource({ files: [write(file), write(csv(walk(30, HOUR_MS, Date.UTC(2025, 0))))] }, context),
    ).rejects.toThrow(/5m bars and .* 1h bars/);
  });
});

describe('bad input', () => {
  const zeros = new Uint8Array(4e6);

  test.each([
    ['nothing', '', /is empty/],
    ['only a header', [HEADER], /no rows of data/],
    ['no dates', ['a,b', '1,2', '3,4'], /no column of dates/],
    [
      'no prices',
      ['date,volume,rsi', '2024-01-01,5,50', '2024-01-02,9,80', '2024-01-03,7,20'].map((line) => `${line},1`),
      /no closing or trade price/,
    ],
    ['a picture', new Uint8Array([137, 80, 78, 71, 0, 0, 0, 13]), /is not text/],
    ['cut JSON', '[[1,2],[3', /not valid JSON/],
    [
      'a cut archive',
      gzipSync(Buffer.from(csv(walk(500, DAY_MS)).join('\n'))).slice(0, 2000),
      /could not be read: unexpected end/,
    ],
    ['one endless line', 'a'.repeat(3e6), /line of over 1 MB/],
    [
      'rounded stamps',
      [HEADER, ...walk(50, MINUTE_MS).map((r) => [r.ms.toExponential(5), ...r.ohlcv].join())],
      /repeat a time with other prices/,
    ],
  ])('%s is refused with its cause', async (_, content, message) => {
    await expect(read(content)).rejects.toThrow(message);
  });

  test('a file of far too many bars is refused from its first lines', async () => {
    const file = write(csv(walk(5000, MINUTE_MS)));
    // The rest is a hole, which would be refused for another reason if it were read.
    truncateSync(file, 3e9);
    await expect(readSource({ files: [file] }, context)).rejects.toThrow(/at most 25,000,000 bars.*--interval/);
  });

  test('an archive that unpacks far past its size is refused', async () => {
    const member = gzipSync(zeros);
    await expect(read(Buffer.concat(Array(50).fill(member)))).rejects.toThrow(/unpacks to over 200 times/);
    const nested = [1, 2, 3, 4, 5].reduce((inner) => zipSync({ 'a.zip': inner }), new Uint8Array(1));
    await expect(read(nested)).rejects.toThrow(/archives within archives/);
  });

  test('a damaged file gives sound bars or a one-line message, never a crash', async () => {
    const rows = walk(30, HOUR_MS);
    const originals = [
      csv(rows).join('\n'),
      rows.map((r) => [`${r.D}.${r.M}.${r.Y}`, r.h + r.m, ...r.ohlcv].join(';')).join('\n'),
      JSON.stringify(expected(rows)),
    ];
    const piece = fc.constantFrom(
      '',
      ',',
      ';',
      '\n',
      '"',
      '-',
      '.',
      ' ',
      ':',
      '9999',
      'e9',
      'x',
      '[',
      '}',
      'null',
      '/',
    );
    const edits = fc.array(fc.tuple(fc.nat(1500), fc.oneof(fc.nat(3), fc.nat(2000)), piece), { maxLength: 12 });
    await fc.assert(
      fc.asyncProperty(fc.constantFrom(...originals), edits, async (original, changes) => {
        const text = changes.reduce(
          (text, [at, length, put]) => text.slice(0, at) + put + text.slice(at + length),
          original,
        );
        const result = await read(text).catch((error) => error);
        if (result instanceof Error) {
          expect(result).toBeInstanceOf(UserError);
          return void expect(result.message).not.toMatch(/\n|could not be read|undefined/);
        }
        for (const [row, [time, open, high, low, close, volume = 0]] of plain(result.bars).entries()) {
          expect(
            low > 0 && low <= Math.min(open, close) && high >= Math.max(open, close) && high < Infinity && volume >= 0,
          ).toBe(true);
          expect(time).toBeGreaterThanOrEqual((result.bars.time[row - 1] ?? -Infinity) / 1000);
        }
      }),
      fuzzing(200),
    );
  });
});

describe('a file of positions', () => {
  test('keeps its order and its microseconds', async () => {
    const file = [
      'time,position',
      '2024-01-01T00:00:00.000001Z,1',
      '2024-01-01T00:00:00.000001Z,-0.125',
      '2024-01-01T00:00:01Z,0',
    ];
    const { time, position } = await readPositions(write(file));
    expect([...time]).toEqual([1704067200000001, 1704067200000001, 1704067201000000]);
    expect([...position]).toEqual([1, -0.125, 0]);
  });

  test('reads the same after a spreadsheet, and on a given clock', async () => {
    const { time, position } = await readPositions(
      write('\ufeffPosition;Time\r\n0,5;13.01.2024 09:00\r\n\r\n-1;13.01.2024 09:01'),
      'Asia/Tokyo',
    );
    expect([...time].map(formatTime)).toEqual(['2024-01-13T00:00:00Z', '2024-01-13T00:01:00Z']);
    expect([...position]).toEqual([0.5, -1]);
  });

  test('loses no row silently', async () => {
    const rows = ['time,position', '2024-01-01,1', '2024-01-02,0', '2024-01-03,1', '2024-01-04,0'];
    await expect(readPositions(write(rows.with(2, '2024-01-02,')))).rejects.toThrow(/line 3: a position must be/);
    await expect(readPositions(write(rows.with(3, 'soon,1')))).rejects.toThrow(/line 4 has no readable time/);
  });
});
