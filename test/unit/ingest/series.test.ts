// Rows that are not one series of bars in clock order, and what becomes of extra columns in longer bars.
import { describe, expect, test } from 'vitest';
import { onClockOf } from '../../../src/presentation/times';
import { Random } from '../../../src/market/random';
import { readBars } from '../../../src/workspace/bar-files';
import { readDataset } from '../../../src/workspace/datasets';
import {
  context,
  csv,
  DAY_MS,
  expected,
  HEADER,
  HOUR_MS,
  MINUTE_MS,
  plain,
  read,
  readSource,
  type Row,
  run,
  walk,
  write,
} from './support';

const barsOf = async (content, options = {}) => plain((await read(content, options)).bars);

describe('trades written as bars', () => {
  const trades = walk(200, 1).map((row, index) => ({
    ...row,
    iso: new Date(row.ms + 7000 * (index >> 1) + 13 * (index >> 1) ** 2 - index).toISOString(),
  }));
  const flat = [HEADER, ...trades.map(({ iso, close, volume }) => [iso, close, close, close, close, volume].join())];
  const lone = ['time,price,volume', ...trades.map(({ iso, close, volume }) => [iso, close, volume].join())];

  test.each([{}, { interval: '1m' }, { column: ['price=close'] }])('are read as trades, with %j', async (options) => {
    expect(await barsOf(flat, options)).toEqual(await barsOf(lone, { interval: options.interval }));
  });

  test('but the flat bars of a thin market stay bars', async () => {
    const rows = walk(90, MINUTE_MS).filter((_, index) => index % 5 < 2 || index % 7 === 0);
    const { interval, ticks } = await read([
      HEADER,
      ...rows.map(({ iso, close }) => [iso, close, close, close, close, 1].join()),
    ]);
    expect([interval, ticks]).toEqual([MINUTE_MS * 1000, false]);
  });
});

describe('several series under one symbol', () => {
  const days = walk(600, DAY_MS);
  const line = (row: Row, label: string, scale = 1) =>
    ['ABC', label, row.iso, ...row.ohlcv.map((value) => value * scale)].join();

  test.each([
    ['SctySrs', 'EQ', 'BL'],
    ['BOARDID', 'TQBR', 'SMAL'],
    ['Exchange', 'NSE', 'BSE'],
    ['Expiry', '2026-03-26', '2026-06-25'],
    ['Strike', '100', '105'],
  ])('%s is named even for one stray row far down, and chooses the rows', async (name, main, other) => {
    const file = [
      `Symbol,${name},${HEADER}`,
      ...days.flatMap((row, day) => [...(day === 555 ? [line(row, other, 2)] : []), line(row, main)]),
    ];
    await expect(read(file)).rejects.toThrow(
      `${name} holds "${main}", "${other}". A dataset holds one. Choose it with --only "${name}=${main}"`,
    );
    expect(await barsOf(file, { only: `${name}=${main}` })).toEqual(expected(days));
  });

  test('a share that moves from one series to another is one series', async () => {
    const file = [`Symbol,Series,${HEADER}`, ...days.map((row, day) => line(row, day < 20 ? 'EQ' : 'BE'))];
    expect(await barsOf(file)).toEqual(expected(days));
    expect(await barsOf([...file, line(days[3], 'BL', 2)], { only: 'series=EQ,BE' })).toEqual(expected(days));
    await expect(read(file, { only: 'Series=N2' })).rejects.toThrow(/600 rows of other series/);
  });
});

describe('night sessions', () => {
  const weekday = (wall: number) => new Date(wall).getUTCDay();
  const hourOf = (wall: number) => new Date(wall).getUTCHours();
  const workday = (wall: number) => weekday(wall) % 6 !== 0;
  const nextWorkday = (wall: number): number => (workday(wall + DAY_MS) ? wall + DAY_MS : nextWorkday(wall + DAY_MS));

  /** Hourly bars over a change of clocks. `dated` gives the time that a vendor writes for a local one, if it trades then. */
  function market(zone: string, dated: (wall: number, hour: number) => number | false) {
    const rows = walk(24 * 19, HOUR_MS, Date.UTC(2024, 2, 5, 12)).flatMap((row) => {
      const wall = onClockOf(zone, row.ms * 1000) / 1000;
      const stamp = dated(wall, hourOf(wall));
      return stamp ? { ...row, iso: new Date(stamp).toISOString().slice(0, 16) } : [];
    });
    return { rows, zone };
  }
  const asian = (opens: number, ends: number) => (wall: number, hour: number) =>
    hour >= opens
      ? workday(wall) && nextWorkday(wall)
      : hour < ends
        ? workday(wall - DAY_MS) && nextWorkday(wall - DAY_MS)
        : hour >= 9 && hour < 15 && workday(wall) && wall;
  const MARKETS = {
    Dalian: market('Asia/Shanghai', (wall, hour) => hour !== 23 && asian(21, 0)(wall, hour)),
    Shanghai: market('Asia/Shanghai', asian(21, 3)),
    Osaka: market('Asia/Tokyo', asian(17, 6)),
    Moscow: market('Europe/Moscow', asian(19, 0)),
    Chicago: market('America/Chicago', (wall, hour) =>
      hour >= 17 ? workday(wall + DAY_MS) && wall + DAY_MS : hour < 16 && workday(wall) && wall,
    ),
    'hours after midnight under the day before': market('Asia/Singapore', (wall, hour) =>
      hour < 5 ? workday(wall - DAY_MS) && wall - DAY_MS : hour >= 8 && workday(wall) && wall,
    ),
  };

  test.each(Object.entries(MARKETS))('%s', async (_, { rows, zone }) => {
    const { bars, notes } = await read(csv(rows), { zone });
    expect(plain(bars)).toEqual(expected(rows));
    expect(notes.join()).toMatch(/night sessions had the date/);
    expect(notes.join()).not.toMatch(/out of time order/);
    expect(await barsOf(csv(rows.toReversed()), { zone })).toEqual(expected(rows));
  });

  test('in a file for each trading day', async () => {
    const { rows, zone } = MARKETS.Shanghai;
    const files = [...Map.groupBy(rows, ({ iso }) => iso.slice(0, 10)).values()].map((day) => write(csv(day)));
    expect(plain((await readSource({ files, zone })).bars)).toEqual(expected(rows));
  });

  test('are asked about where no zone tells which evening opens Monday, and refused in trades', async () => {
    const { rows } = MARKETS.Shanghai;
    await expect(read(csv(rows))).rejects.toThrow(/clock runs backwards once a day.*--night friday/);
    expect(await barsOf(csv(rows), { zone: 'Etc/GMT-8', night: 'friday' })).toEqual(expected(rows));
    const trades = ['time,price', ...rows.map(({ iso, close }) => `${iso},${close}`)];
    await expect(read(trades, { column: ['price=2'], interval: '1h' })).rejects.toThrow(
      /give each trade its calendar date/,
    );
  });

  test('a 12-hour clock with no AM or PM is refused; shuffled rows, and days that come newest first, are sorted', async () => {
    const rows = walk(24 * 10, HOUR_MS).filter(({ h }) => +h >= 9 && +h <= 16);
    const halved = rows.map((row) => ({ ...row, iso: `${row.iso.slice(0, 10)} ${+row.h % 12 || 12}:00` }));
    await expect(read(csv(halved))).rejects.toThrow(/hours from 0 to 23/);
    expect(await barsOf(csv(rows.toSorted((a, b) => a.volume - b.volume)))).toEqual(expected(rows));
    expect(await barsOf(csv(rows.toSorted((a, b) => +b.D - +a.D)))).toEqual(expected(rows));
  });
});

describe('extra columns in longer bars', () => {
  const rows = walk(120, MINUTE_MS);
  const random = new Random(3);
  const sum = (values: number[]) => values.slice(0, 60).reduce((total, value) => total + value);

  test("an exchange's unnamed amounts are added up, at import and afterwards", async () => {
    const amounts = rows.map(({ volume, close }) => {
      const taken = Math.round(volume * (0.5 + 0.1 * random.normal()));
      return [volume * close, Math.round(volume / 50 + 5), taken, taken * close];
    });
    const file = rows.map((row, index) => [row.ms, ...row.ohlcv, row.ms + 59_999, ...amounts[index], 0].join());
    const totals = [0, 1, 2, 3].map((column) => sum(amounts.map((cells) => cells[column])));
    const firsts = ({ columns }) => [...columns.values()].map((values) => values[0]);
    expect(firsts((await read(file, { interval: '1h' })).bars)).toEqual(totals);
    await run('importDataset', { name: 'klines', files: [write(file)] });
    await run('resampleDataset', { dataset: 'klines', interval: '1h' });
    expect(firsts(await readBars(context.workspace, await readDataset(context.workspace, 'klines-1h')))).toEqual(
      totals,
    );
  });

  test('one that is neither a level nor a known amount is left out until the user says', async () => {
    const flow = rows.map(() => Math.round(100 * random.normal()));
    const file = [
      `${HEADER},delta,trend`,
      ...rows.map((row, index) => [row.iso, ...row.ohlcv, flow[index], index].join()),
    ];
    const { bars, notes } = await read(file, { interval: '1h' });
    expect([...bars.columns]).toEqual([['trend', Float64Array.of(59, 119)]]);
    expect(notes.join()).toMatch(/whether they add up: delta\. .*--column sum=COLUMN/);
    expect((await read(file, { interval: '1h', column: ['sum=delta'] })).bars.columns.get('delta')?.[0]).toBe(
      sum(flow),
    );
    expect((await read(file, { interval: '1h', column: ['last=delta'] })).bars.columns.get('delta')?.[0]).toBe(
      flow[59],
    );

    await run('importDataset', { name: 'flows', files: [write(file)] });
    const again = (column?: string[]) =>
      run('resampleDataset', { dataset: 'flows', interval: '1h', column, force: true });
    expect((await again()).columns).toEqual(['trend']);
    expect((await again(['sum=delta'])).columns).toEqual(['delta', 'trend']);
    await expect(again(['sum=gamma'])).rejects.toThrow(/extra columns: delta, trend/);
  });
});
