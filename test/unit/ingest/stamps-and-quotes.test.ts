import { tableFromArrays, tableToIPC, timestamp, TimeUnit } from '@uwdata/flechette';
import { describe, expect, test } from 'vitest';
import { DAY } from '../../../src/contract/time';
import { tradingDate } from '../../../src/contract/trading-dates';
import { formatClock, onClockOf } from '../../../src/presentation/times';
import { fromWallClock } from '../../../src/market/clock';
import { openDatabase } from '../../../src/market/duckdb';
import { fromLz4, fromZstd } from '../../../src/ingest/2-decode/arrow';
import { fixedZoneOf } from '../../../src/market/trading-dates';
import { readDataset } from '../../../src/workspace/datasets';
import { loadMarket } from '../../../src/workspace/markets';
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

const isWeekday = ({ ms }: Row): boolean => new Date(ms).getUTCDay() % 6 !== 0;
const iso = (ms: number): string => new Date(ms).toISOString();

describe('daily bars keep their trading dates', () => {
  const days = walk(380, DAY_MS).filter(isWeekday);
  const dates = days.map((row) => row.iso.slice(0, 10));

  test.each<[string, number, object?]>([
    ['UTC', 0],
    ['Asia/Tokyo', 0],
    ['Europe/Madrid', 0],
    ['Europe/London', 0],
    ['America/New_York', 0],
    ['Australia/Sydney', 0],
    ['Pacific/Auckland', 0],
    ['Australia/Sydney', 10],
    ['America/New_York', 9.5],
    ['America/New_York', 16],
    ['America/New_York', -7],
    ['America/New_York', 16, { stamp: 'close' }],
    ['Asia/Tokyo', 15, { stamp: 'close' }],
  ])('stamped in %s at hour %d %j', async (zone, hour, options = {}) => {
    const lines = days.map(({ ms, ohlcv }) =>
      [fromWallClock(zone, (ms + hour * HOUR_MS) * 1000) / 1e6, ...ohlcv].join(),
    );
    const name = `daily-${zone.split('/').at(-1)}-${hour}-${'stamp' in options}`;
    const imported = await run('importDataset', { name, files: [write([HEADER, ...lines])], ...options });
    expect(imported.instrument.daysPerYear).toBe(252);
    for (const edit of [{}, { zone: 'America/Los_Angeles' }, { instrument: 'fx' as const }]) {
      await run('editDataset', { dataset: name, ...edit });
      const dataset = await readDataset(context.workspace, name);
      const market = await loadMarket(context.workspace, dataset);
      const times = [...market.bars.time];
      const older = 'stamp' in options ? { stamp: 'close' as const } : undefined;
      for (const reading of [dataset.reading, older]) {
        const fixed = String(fixedZoneOf(market, reading));
        expect(times.map((time) => formatClock(fixed, time).slice(0, 10))).toEqual(dates);
      }
      expect(times.map((time) => tradingDate(dataset, iso(time / 1000)))).toEqual(dates);
    }
  });

  test('a market that trades from Sunday to Thursday keeps its Sundays', async () => {
    const { found } = await read([HEADER, ...days.map(({ ms, ohlcv }) => [iso(ms - 17 * HOUR_MS), ...ohlcv].join())]);
    expect(found?.dateShift).toBe(0);
  });
});

describe('closing stamps', () => {
  const session = (step: number, days = 5): Row[] =>
    walk((days * DAY_MS) / step, step).filter(({ h }) => +h >= 9 && +h < 16);
  const packed = (rows: Row[], late: number, volume?: number): string[] =>
    rows.map(({ ms, ohlcv }) =>
      [
        iso(ms + late)
          .slice(0, 19)
          .replace(/[-:]/g, '')
          .replace('T', ' '),
        ...ohlcv.with(4, volume ?? ohlcv[4]),
      ].join(';'),
    );

  test("NinjaTrader's layout is moved where the sessions show it, and else asked about", async () => {
    const [minutes, hours] = [session(MINUTE_MS), session(HOUR_MS)];
    expect(plain((await read(packed(minutes, MINUTE_MS))).bars)).toEqual(expected(minutes));
    expect(plain((await read(packed(minutes, 0))).bars)).toEqual(expected(minutes));
    await expect(read(packed(hours, HOUR_MS))).rejects.toThrow(/NinjaTrader.*--stamp close/);
    expect(plain((await read(packed(hours, HOUR_MS), { stamp: 'close' })).bars)).toEqual(expected(hours));
    expect(plain((await read(packed(hours, 0), { stamp: 'open' })).bars)).toEqual(expected(hours));
  });

  test("HistData's, which has no volume, is left as it is", async () => {
    const hours = session(HOUR_MS);
    const { bars, notes } = await read(packed(hours, 0, 0));
    expect([bars.time[0], notes.join()]).toEqual([hours[0].ms * 1000, expect.not.stringContaining('--stamp')]);
  });

  test('an appended day is moved as the first days were', async () => {
    const minutes = session(MINUTE_MS);
    const [first, next] = [minutes.slice(0, -420), minutes.slice(-420)].map((rows) => write(packed(rows, MINUTE_MS)));
    await run('importDataset', { name: 'ninja', files: [first] });
    const { last } = await run('importDataset', { name: 'ninja', files: [next], append: true });
    expect(Date.parse(last.time)).toBe(minutes.at(-1)?.ms);
  });

  test.each([' ', ','])('days that end at 24:00, after "%s"', async (separator) => {
    const hours = walk(72, HOUR_MS);
    const lines = hours.map((row) => [`${row.iso.slice(0, 10)}${separator}${+row.h + 1}:00`, ...row.ohlcv].join());
    expect(plain((await read(lines)).bars)).toEqual(expected(hours));
  });

  test("sessions that begin a bar after the instrument's open and end at its close", async () => {
    const local = (ms: number): number => (onClockOf('America/New_York', ms * 1000) % DAY) / 1000 / HOUR_MS;
    const rows = walk(240, HOUR_MS / 2).filter(({ ms }) => local(ms) >= 9.5 && local(ms) < 16);
    for (const late of [0, HOUR_MS / 2]) {
      const file = csv(rows.map((row) => ({ ...row, iso: iso(row.ms + late) })));
      expect(plain((await read(file, { instrument: 'us-shares' })).bars)).toEqual(expected(rows));
    }
  });
});

describe('quotes', () => {
  const times = ['00.100', '00.350', '07.900', '31.250'].map((second) => `10:00:${second}`);
  const sides = [
    ['1.10000', '1.10010'],
    ['', '1.10030'],
    ['1.10020', ''],
    ['1.10040', '1.10060'],
  ];
  const mids = [1.10005, 1.10015, 1.10025, 1.1005];
  const spreads = [0.0001, 0.0003, 0.0001, 0.0002];
  const metaTrader = (last: string): string[] => [
    '<DATE>\t<TIME>\t<BID>\t<ASK>\t<LAST>\t<VOLUME>\t<FLAGS>',
    ...sides.map((quote, row) => ['2024.01.02', times[row], ...quote, last, '', 6].join('\t')),
  ];

  test.each(['', '0.0'])(
    'keep the side that did not move, and trade at the mid, with a last price of "%s"',
    async (last) => {
      const { bars, notes } = await read(metaTrader(last));
      expect([[...bars.close], [...(bars.columns.get('spread') ?? [])]]).toEqual([mids, spreads]);
      expect(notes.join()).toContain('mid of the bid');
    },
  );

  test('make bars of mids, with the spread at each close', async () => {
    const { bars } = await read(metaTrader(''), { interval: '1m' });
    expect([bars.open[0], bars.high[0], bars.columns.get('spread')?.[0]]).toEqual([mids[0], mids[3], spreads[3]]);
  });

  test('with no header are known by their order', async () => {
    const lines = mids.map(
      (mid, row) => `2024-01-02 ${times[row]},${[-1, 1].map((side) => (mid + (side * spreads[row]) / 2).toFixed(5))},0`,
    );
    expect([...(await read(lines)).bars.close]).toEqual(mids);
  });

  test('are never filled from a later row, or from another symbol', async () => {
    const [header, ...lines] = metaTrader('');
    expect([...(await read([header, ...lines.toReversed()])).bars.close]).toEqual([mids[0], mids[3]]);
    const both = lines.flatMap((line) => [`${line}\tAAA`, `${line.slice(0, 23)}\t1.05\t1.25\t\t\t6\tBBB`]);
    expect([...(await read([`${header}\tsymbol`, ...both], { symbol: 'AAA' })).bars.close]).toEqual(mids);
  });

  const rows = walk(30, HOUR_MS);
  const names = (side: string): string[] => ['open', 'high', 'low', 'close'].map((price) => `${side}_${price}`);
  const moved = (row: Row, by: number): number[] => row.ohlcv.slice(0, 4).map((price) => price + by);

  test('bars of bids and asks become bars of mids', async () => {
    const lines = rows.map((row) => [row.iso, ...moved(row, -0.25), ...moved(row, 0.25), row.volume].join());
    const { bars } = await read([['time', ...names('bid'), ...names('ask'), 'volume'].join(), ...lines]);
    expect([plain(bars), bars.columns.get('spread')?.[7]]).toEqual([expected(rows), 0.5]);
  });

  test('bids alone are the prices, and the report says so', async () => {
    const { bars, notes } = await read([['time', ...names('bid'), 'volume'].join(), ...csv(rows).slice(1)]);
    expect([plain(bars), notes.join()]).toEqual([expected(rows), expect.stringContaining('The prices are bids')]);
  });

  test('beside a mid or a trade, the sides and spreads are kept as they are', async () => {
    const lines = rows.map((row) => [row.iso, ...row.ohlcv, row.close - 1, row.close + 1, 15].join());
    const { bars } = await read([`${HEADER},bid_close,ask_close,<SPREAD>`, ...lines]);
    expect([plain(bars), [...bars.columns.keys()]]).toEqual([expected(rows), ['bid_close', 'ask_close', 'SPREAD']]);
  });
});

describe('typed files', () => {
  const rows = walk(20, HOUR_MS);

  test('Parquet with nanoseconds and a zone', async () => {
    const file = write('', 'zoned.parquet');
    const values = rows.map(({ iso, ohlcv }) => `('${iso}'::TIMESTAMPTZ_NS, ${ohlcv})`);
    const { connection, close } = await openDatabase();
    await connection.run(`COPY (FROM (VALUES ${values}) t(${HEADER})) TO '${file}'`).finally(close);
    expect(plain((await readSource({ files: [file] })).bars)).toEqual(expected(rows));
  });

  test('Feather, whose zone is the clock of the file', async () => {
    const time = rows.map(({ ms }) => new Date(ms));
    const prices = Object.fromEntries(
      HEADER.split(',')
        .slice(1)
        .map((name, at) => [name, Float64Array.from(rows, ({ ohlcv }) => ohlcv[at])]),
    );
    const table = tableFromArrays(
      { time, ...prices },
      { types: { time: timestamp(TimeUnit.NANOSECOND, 'Asia/Tokyo') } },
    );
    const { bars, found } = await read(tableToIPC(table, { format: 'file' }) as Uint8Array);
    expect([plain(bars), found?.clock]).toEqual([expected(rows), 'Asia/Tokyo']);
  });

  test('Feather whose dictionaries come last, as Polars writes them', async () => {
    const close = Float64Array.from(rows, (row) => row.close);
    const columns = { time: rows.map((row) => row.iso), close };
    const file = Buffer.from(tableToIPC(tableFromArrays(columns), { format: 'file' }) as Uint8Array);
    // Copy the dictionary to just before the footer, point the footer at the copy, and leave the first unread.
    const footer = file.length - 10 - file.readInt32LE(file.length - 10);
    const after = (at: number): number => file.indexOf(Buffer.alloc(4, 0xff), at + 4);
    const dictionary = after(after(0));
    const moved = Buffer.concat([file.subarray(0, footer), file.subarray(dictionary, footer), file.subarray(footer)]);
    const pointer = Buffer.from(BigInt64Array.of(BigInt(dictionary)).buffer);
    moved.writeBigInt64LE(BigInt(footer), moved.lastIndexOf(pointer));
    expect((await read(moved)).bars.close).toEqual(close);
  });

  test('packed columns that the decoders would misplace', () => {
    // One block each, stored as it is; the LZ4 one is followed by its checksum.
    const seven = [7, 0, 0, 0, 0, 0, 0, 0];
    const zstd = fromZstd(Uint8Array.of(0x28, 0xb5, 0x2f, 0xfd, 0x20, 8, 0x41, 0, 0, ...seven));
    const lz4 = fromLz4(
      Uint8Array.of(4, 0x22, 0x4d, 0x18, 0x70, 0x40, 0, 8, 0, 0, 0x80, ...seven, 1, 2, 3, 4, 0, 0, 0, 0),
      8,
    );
    for (const { buffer, byteOffset } of [zstd, lz4])
      expect([...new BigInt64Array(buffer, byteOffset, 1)]).toEqual([7n]);
  });
});
