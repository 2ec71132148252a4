import { describe, expect, test } from 'vitest';
import { proposeAdjustments } from '../../../src/ingest/5-check/proposals';
import { readPositions } from '../../../src/ingest/positions/read-file';
import { inWords } from '../../../src/presentation/messages';
import { encoded } from './encodings';
import { csv, DAY_MS, expected, HEADER, HOUR_MS, MINUTE_MS, plain, read, type Row, walk, write } from './support';

const days = walk(40, DAY_MS);
const date = (row: Row) => row.iso.slice(0, 10);
const table = (header: string, rows: Row[], cells: (row: Row, at: number) => unknown[]) => [
  header,
  ...rows.map((row, at) => cells(row, at).join()),
];
const barsOf = async (...given: Parameters<typeof read>) => plain((await read(...given)).bars);

describe('encodings', () => {
  test('a header of three words is enough', async () => {
    const text = table('日期,收盘,成交量', days, (row) => [date(row), row.close, row.volume]).join('\n');
    const { bars } = await read(encoded(text, 'gb18030'));
    expect([bars.close[0], bars.volume?.[0]]).toEqual([days[0].close, days[0].volume]);
  });

  test('one accent among English words is UTF-8', async () => {
    const file = table(`${HEADER},the café and the rest of the thing`, days, (row) => [row.iso, ...row.ohlcv, 7]);
    expect([...(await read(file)).bars.columns.keys()]).toEqual(['the café and the rest of the thing']);
  });
});

describe('the volume', () => {
  const parts = ({ volume }: Row) => [0.2 * volume, 0.8 * volume];
  test.each<[string, (row: Row) => number[]]>([
    ['Up Volume,Dn Volume', parts],
    ['BidVolume,AskVolume', parts],
    ['U,D', parts],
    ['Up Ticks,Down Ticks,Up Vol,Down Vol', (row) => [12, 9, ...parts(row)]],
    ['UpVolume,DownVolume,TotalVolume', (row) => [...parts(row), row.volume]],
    ['Volume,Deals', (row) => [row.volume, row.volume / 60]],
    ['Volume,Tickets', (row) => [row.volume, row.volume / row.close]],
    ['St?ck,Umsatz', (row) => [row.volume, row.volume * row.close]],
  ])('is the whole of it under %s', async (names, cells) => {
    const file = table(`Date,Open,High,Low,Close,${names}`, days, (row) => [
      date(row),
      ...row.ohlcv.slice(0, 4),
      ...cells(row).map(Math.round),
    ]);
    expect(await barsOf(file)).toEqual(expected(days));
  });
});

describe('cells', () => {
  const weekday = (row: Row) => new Date(row.ms).toUTCString().slice(0, 3);
  test.each<[string, (row: Row) => string]>([
    ['an era', (row) => `令和6年${+row.M}月${+row.D}日`],
    ['wide digits', (row) => `２０２４年${+row.M}月${+row.D}日`],
    ['a weekday after its digits', (row) => `${row.Y}${row.M}${row.D} ${weekday(row)}`],
    ['its year last', (row) => `${weekday(row)} ${['Jan', 'Feb'][+row.M - 1]} ${row.D} 00:00:00 UTC 2024`],
  ])('a date with %s', async (_, written) => {
    expect(await barsOf(table(HEADER, days, (row) => [written(row), ...row.ohlcv]))).toEqual(expected(days));
  });

  test.each([
    ['117:03', 117 + 3 / 32],
    ['117-03 1/2', 117 + 3.5 / 32],
    ['117-03s', 117 + 3 / 32],
  ])('%s is in 32nds', async (cell, price) => {
    expect((await read(table('Date,Close', days, (row) => [date(row), cell]))).bars.close[0]).toBe(price);
  });

  test('a header has no name for a time such as 093000', async () => {
    const minutes = walk(20, MINUTE_MS, Date.UTC(2024, 0, 2, 9, 30));
    const cells = (row: Row) => [row.Y + row.M + row.D, `${row.h}${row.m}00`, ...row.ohlcv.map((at) => at.toFixed(2))];
    expect(await barsOf(table('Date,Open,High,Low,Close,Volume', minutes, cells))).toEqual(expected(minutes));
  });

  test('flat bars that share their minutes are trades', async () => {
    const minute = (at: number) => `2024-01-02 10:0${Math.floor(at / 5)}`;
    const file = table(HEADER, days, ({ close }, at) => [minute(at), close, close, close, close, 2]);
    const { bars } = await read(file, { interval: '1m' });
    expect([bars.open[0], bars.close[0], bars.volume?.[0]]).toEqual([days[0].close, days[4].close, 10]);
  });
});

describe('nights that were sorted by the dates of their trading days', () => {
  const hour = (row: Row) => Number(row.h);
  const rows = walk(15 * 24, HOUR_MS, Date.UTC(2024, 0, 1, 17)).filter((row) => hour(row) !== 16);
  const misdated = csv(
    rows
      .map((row) => ({ ...row, iso: new Date(row.ms + (hour(row) > 16 ? DAY_MS : 0)).toISOString() }))
      .sort((a, b) => a.iso.localeCompare(b.iso)),
  );

  test('are told by their prices, and moved when the user says how', async () => {
    await expect(read(misdated)).rejects.toThrow(/each evening came before.*--night sunday/);
    expect(await barsOf(misdated, { night: 'sunday' })).toEqual(expected(rows));
    expect((await read(misdated, { night: 'calendar' })).bars.open[0]).toBe(rows[7].open);
  });

  test('are not seen in bars that have their own dates', async () => {
    expect(await barsOf(csv(rows), { night: 'sunday' })).toEqual(expected(rows));
  });
});

describe('closing stamps', () => {
  const closing = (row: Row, step: number) => new Date(row.ms + step).toISOString().slice(0, 19);

  test('half hours from 10:00 to 16:00 are asked about', async () => {
    const step = 30 * MINUTE_MS;
    const rows = walk(200, step).filter(({ h, m }) => h + m >= '0930' && h < '16');
    const file = table(HEADER, rows, (row) => [closing(row, step), ...row.ohlcv]);
    await expect(read(file)).rejects.toThrow(/after 09:30.*--stamp close/);
    expect(await barsOf(csv(rows))).toEqual(expected(rows));
  });

  test("one session of NinjaTrader's minutes is moved", async () => {
    const rows = walk(60, MINUTE_MS, Date.UTC(2024, 0, 2, 9, 30));
    const stamp = (row: Row) => closing(row, MINUTE_MS).replace(/[-:]/g, '').replace('T', ' ');
    expect(await barsOf(rows.map((row) => [stamp(row), ...row.ohlcv].join(';')))).toEqual(expected(rows));
  });
});

describe('splits and dividends', () => {
  const level = (at: number, ratio: number) => (at < 20 ? 1 : ratio);
  async function proposed(header: string, cells: (row: Row, at: number) => unknown[]) {
    const { bars, interval } = await read(table(header, days, (row, at) => [date(row), ...cells(row, at)]));
    const { adjustments, notes } = proposeAdjustments(bars, interval);
    const found = adjustments.map(({ time, kind, ratio }) => `${time.slice(8, 10)} ${kind} ${ratio.toFixed(2)}`);
    return { found, notes: inWords(notes, 'cli').join() };
  }

  test.each<[string, number, (at: number) => unknown]>([
    ['Split', 0.8, (at) => (at === 20 ? '5:4' : '')],
    ['Split', 10, (at) => (at === 20 ? '1:10' : '')],
    ['split_adj_factor', 0.8, (at) => level(at, 1.25)],
    ['backAdjustFactor', 0.8, (at) => 7 * level(at, 1.25)],
    ['adj_coef', 0.8, (at) => level(at, 1.25)],
  ])('%s lists a ratio of %d', async (name, ratio, cell) => {
    const { found } = await proposed(`Date,Close,${name}`, (row, at) => [row.close * level(at, ratio), cell(at)]);
    expect(found).toEqual([`21 split ${ratio.toFixed(2)}`]);
  });

  test.each([
    ['Dividend (USD)', ['21 dividend 0.98']],
    ['Dividend Yield', []],
  ])('a column called %s', async (name, wanted) => {
    const cells = (row: Row, at: number) => [row.close * level(at, 0.98), at === 20 ? 84 : 0];
    expect((await proposed(`Date,Close,${name}`, cells)).found).toEqual(wanted);
  });

  test('an adjusted close that counts a split twice, or a day late, is set right', async () => {
    const header = 'Date,Close,Adj Close';
    const twice = await proposed(header, ({ close }, at) => [close, 0.8 * close * level(at, 1.25)]);
    expect(twice.found).toEqual(['21 split 1.25']);
    const late = await proposed(header, ({ close }, at) => [close * level(at, 0.5), close * (at === 20 ? 0.25 : 0.5)]);
    expect(late.found).toEqual(['21 split 0.50', '22 split 2.00']);
  });

  test('with closes alone, a fall that may be a split is named and not proposed', async () => {
    expect(await proposed('Date,Close', ({ close }, at) => [close * level(at, 0.8)])).toEqual({
      found: [],
      notes: expect.stringMatching(/2024-01-21.*--split/),
    });
  });
});

test.each([
  ['asset', 'AA', 'BB'],
  ['permno', '10107', '14593'],
])('positions under %s are of several symbols, though no two share a date', async (name, ...symbols) => {
  const file = write(table(`date,${name},position`, days, (row, at) => [date(row), symbols[at % 2], at % 2]));
  await expect(readPositions(file)).rejects.toMatchObject({ reason: { code: 'positions-several-symbols' } });
  expect([...(await readPositions(file, { symbol: symbols[1] })).rows.position]).toEqual(new Array(20).fill(1));
});
