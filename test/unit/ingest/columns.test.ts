// Which column is which, in tables whose names or shapes could mislead.
import { describe, expect, test } from 'vitest';
import { csv, DAY_MS, expected, MINUTE_MS, plain, read, type Row, times, walk } from './support';

const BAR = 'Open,High,Low,Close,Volume';
const days = walk(40, DAY_MS);
const minutes = walk(300, 7 * MINUTE_MS);
const date = (row: Row) => row.iso.slice(0, 10);
const table = (rows: Row[], header: string | null, line: (row: Row, index: number) => unknown[], separator = ',') => [
  ...(header ? [header] : []),
  ...rows.map((row, index) => line(row, index).join(separator)),
];

describe('a time in parts', () => {
  // prettier-ignore
  test.each<[string | null, Row[], (row: Row) => unknown[]]>([
    ['Year,Month,Day', days, ({ Y, M, D }) => [Y, +M, +D]],
    ['Tag,Monat,Jahr', days, ({ Y, M, D }) => [D, M, Y.slice(2)]],
    ['month,day,year', days, ({ Y, M, D }) => [['Jan', 'Feb'][+M - 1], `${+D}.0`, Y]],
    ['year,month,day,hour,minute', minutes, ({ Y, M, D, h, m }) => [Y, +M, +D, +h, +m]],
    ['YYYY,MM,DD,HH,MM,SS', minutes, ({ Y, M, D, h, m, s }) => [Y, M, D, h, m, s]],
    ['Year,Month,Day,Time', minutes, ({ Y, M, D, h, m }) => [Y, M, D, `${h}:${m}`]],
    ['Year,Month,Day,Hour', minutes, ({ Y, M, D, h, m }) => [Y, M, D, h + m]],
    ['Date,Hour,Min', minutes, (row) => [date(row), +row.h, +row.m]],
    [null, days, ({ Y, M, D }) => [Y, +M, +D]],
    [null, minutes, ({ Y, M, D, h, m }) => [Y, M, D, h, m]],
  ])('is read from %s', async (names, rows, parts) => {
    const { bars } = await read(table(rows, names && `${names},${BAR}`, (row) => [...parts(row), ...row.ohlcv]));
    expect(plain(bars)).toEqual(expected(rows));
    expect(bars.columns.size).toBe(0);
  });

  test('begins on the first of a month that has no day', async () => {
    const monthly = await read(['Year,Month,Close', '2023,12,5', '2024,1,6', '2024,2,7']);
    expect(times(monthly)).toEqual(['2023-12-01T00:00:00Z', '2024-01-01T00:00:00Z', '2024-02-01T00:00:00Z']);
  });

  test('is only extra columns beside a whole time', async () => {
    const file = table(minutes, `time,${BAR},month,hour,minute`, (row) => [row.iso, ...row.ohlcv, row.M, row.h, row.m]);
    const { bars } = await read(file);
    expect(plain(bars)).toEqual(expected(minutes));
    expect([...bars.columns.keys()]).toEqual(['month', 'hour', 'minute']);
  });

  test.each<[string, Row[], (row: Row) => unknown[]]>([
    ['Date,Time,Hour', minutes, ({ Y, M, D, h, m, s }) => [Y + M + D, h + m + s, +h]],
    ['Date,Hour,Time', minutes, ({ Y, M, D, h, m, s }) => [Y + M + D, +h, h + m + s]],
    ['Date,Year,Month', days, ({ ms, Y, M }) => [25_569 + ms / DAY_MS, Y, +M]],
  ])('gives way to the fuller column of %s', async (names, rows, parts) => {
    const { bars } = await read(table(rows, `${names},${BAR}`, (row) => [...parts(row), ...row.ohlcv]));
    expect(plain(bars)).toEqual(expected(rows));
  });

  test('is refused if AM and PM stand apart, unless they are left out', async () => {
    const half = (row: Row) => (+row.h < 12 ? 'AM' : 'PM');
    const file = table(minutes, `Date,Hour,Minute,Half,${BAR}`, (row) => [
      date(row),
      +row.h,
      +row.m,
      half(row),
      ...row.ohlcv,
    ]);
    await expect(read(file)).rejects.toThrow(/stands apart from the time.*--column ignore=4/);
    expect(plain((await read(file, { column: ['ignore=4'] })).bars)).toEqual(expected(minutes));
  });

  test('drops a day that its month lacks, and can be named by the user', async () => {
    const file = table(days, `A,B,C,${BAR}`, (row, index) => [index === 35 ? 30 : row.D, row.M, row.Y, ...row.ohlcv]);
    const { bars, notes } = await read(file, { column: ['day=A', 'month=B', 'year=C'] });
    expect(plain(bars)).toEqual(expected(days.toSpliced(35, 1)));
    expect(notes).toContain('1 row with no readable time dropped (line 37).');
    await expect(read(csv(days), { column: ['day=volume'] })).rejects.toThrow('the day is not enough');
  });
});

describe('bars are found', () => {
  const turnover = (row: Row) => row.volume * row.close;
  // prettier-ignore
  test.each<[string, string[], Row[]?]>([
    ['above a footer as long as they are', [...csv(days.slice(0, 2)), 'Saved from somewhere', 'page,1'], days.slice(0, 2)],
    ['with a last column that has no name', table(days, `Date;${BAR.replaceAll(',', ';')}`, (row) => [date(row), ...row.ohlcv, 1.5], ';')],
    ['beside a quantity that is not the volume', table(days, 'Date,Open,High,Low,Close,DELIV_QTY,TTL_TRD_QNTY', (row) => [date(row), ...row.ohlcv.slice(0, 4), 7, row.volume])],
    ['with no names and the volume first', table(days, null, (row) => [row.ms / 1000, row.volume, row.close, row.high, row.low, row.open])],
  ])('%s', async (_, file, rows = days) => {
    expect(plain((await read(file)).bars)).toEqual(expected(rows));
  });

  test('under names in a language that import does not know', async () => {
    const cells = (row: Row, index: number) => [
      date(row),
      row.close,
      row.high,
      row.low,
      row.open,
      row.close - row.open,
      0.1 + (index % 5),
      row.volume,
      turnover(row),
    ];
    const file = table(days, 'Ημέρα,Κλείσιμο,Υψηλό,Χαμηλό,Άνοιγμα,Μεταβολή,Ποσοστό %,Όγκος,Τζίρος', cells);
    expect(plain((await read(file)).bars)).toEqual(expected(days));
  });
});

test('unnamed trades are told from their bid and ask', async () => {
  const quote = (row: Row, index: number) => [
    minutes[index >> 1].iso,
    row.close,
    row.close - 0.25,
    row.close + 0.5,
    row.volume,
  ];
  const { bars, ticks } = await read(table(minutes, null, quote));
  expect(ticks).toBe(true);
  expect([[...bars.close], [...bars.volume]]).toEqual([
    minutes.map(({ close }) => close),
    minutes.map(({ volume }) => volume),
  ]);
});

test('a side of A sells where B buys', async () => {
  const { bars } = await read(
    table(minutes.slice(0, 3), 'time,side,price,size', (row, index) => [row.iso, 'ABA'[index], 5, 1]),
  );
  expect([...bars.columns.get('sell_count')]).toEqual([1, 0, 1]);
});

test.each(['instrument_name', 'ts_code', 'code', '股票代码'])('two symbols under %s are not mixed', async (name) => {
  const file = table(days, `${name},Date,${BAR}`, (row, index) => [
    index < 30 ? 'A-1' : 'B-2',
    date(row),
    ...row.ohlcv,
  ]);
  await expect(read(file)).rejects.toThrow('the symbol changes from "A-1" to "B-2"');
});

test('an archive of another kind is called one', async () => {
  await expect(read(Uint8Array.of(0x28, 0xb5, 0x2f, 0xfd, 0, 1))).rejects.toThrow('Unpack it first');
});
