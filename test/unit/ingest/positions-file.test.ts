import { describe, expect, test } from 'vitest';
import { onClockOf } from '../../../src/presentation/times';
import { positionsFromFile } from '../../../src/ingest/positions/lay-on-bars';
import { inWords } from '../../../src/presentation/messages';
import { readDataset } from '../../../src/workspace/datasets';
import { loadMarket } from '../../../src/workspace/markets';
import { context, DAY_MS, HEADER, HOUR_MS, MINUTE_MS, type Row, run, walk, write } from './support';

type Stamp = (ms: number) => string;
const iso: Stamp = (ms) => new Date(ms).toISOString();
const naive: Stamp = (ms) => iso(ms).slice(0, 19).replace('T', ' ');
const date: Stamp = (ms) => iso(ms).slice(0, 10);
const localMs = (zone: string, ms: number): number => onClockOf(zone, ms * 1000) / 1000;
const local =
  (zone: string): Stamp =>
  (ms) =>
    naive(localMs(zone, ms));
const withOffset =
  (zone: string): Stamp =>
  (ms) => {
    const hours = (localMs(zone, ms) - ms) / HOUR_MS;
    return `${local(zone)(ms)}${hours < 0 ? '-' : '+'}${String(Math.abs(hours)).padStart(2, '0')}:00`;
  };
const NEW_YORK = 'America/New_York';
const isWeekday = ({ ms }: Row): boolean => new Date(ms).getUTCDay() % 6 !== 0;

let count = 0;
/** Imports bars, and returns a function that lays a file of positions on them. */
async function on(rows: Row[], stamp: Stamp, options = {}, header = HEADER) {
  const name = `bars-${count++}`;
  const files = [write([header, ...rows.map((row) => [stamp(row.ms), ...row.ohlcv].join())])];
  await run('importDataset', { name, files, ...options });
  const lay = async (lines: string[] | string, zone?: string, change = (dataset) => dataset) => {
    const dataset = change(await readDataset(context.workspace, name));
    const market = await loadMarket(context.workspace, dataset);
    const { positions, warnings, rows } = await positionsFromFile(write(lines), { zone }, dataset, market);
    const changes = [...positions.keys()].filter((bar) => positions[bar] !== (positions[bar - 1] ?? 0));
    return {
      positions: [...positions],
      warnings: inWords(warnings, 'cli'),
      rows,
      acts: changes.map((bar) => market.bars.time[bar] / 1000),
    };
  };
  return Object.assign(lay, { dataset: name });
}

/** Every row changes the position, so `acts` has the bar of each. */
const flips = (times: number[], stamp: Stamp): string[] => [
  'time,position',
  ...times.map((ms, row) => `${stamp(ms)},${row % 2 ? -1 : 1}`),
];
const timesOf = (rows: Row[]): number[] => rows.map(({ ms }) => ms);
/** It leaves out the repeated hour of `autumn`, in which a lone time is ambiguous. */
const irregular = (times: number[]): number[] =>
  times.filter((_, row) => row > 30 && Math.abs(row - 221) > 2 && (row * row) % 37 === 4).slice(0, -2);
const lastOfEach = (times: number[], key: (ms: number) => unknown): number[] => [
  ...new Map(times.map((ms) => [key(ms), ms])).values(),
];
const firstOfEach = (times: number[], key: (ms: number) => unknown): number[] =>
  lastOfEach(times.toReversed(), key).reverse();

/** They span the night on which New York's clocks go back. */
const autumn = walk(24 * 20, HOUR_MS, Date.UTC(2024, 9, 25));
const hours = walk(24 * 7 * 10, HOUR_MS).filter(isWeekday);
const days = walk(400, DAY_MS).filter(isWeekday);

describe('times with no zone are on the clock of the files of the dataset', () => {
  test.each([
    ['--zone', local(NEW_YORK), { zone: NEW_YORK }, HEADER],
    ['a preset', local(NEW_YORK), { instrument: 'fx' }, HEADER],
    ['the header', local(NEW_YORK), {}, HEADER.replace('time', 'time (ET)')],
    ['offsets', withOffset(NEW_YORK), {}, HEADER],
  ])('as named by %s', async (_, stamp, options, header) => {
    const lay = await on(autumn, stamp, options, header);
    for (const times of [timesOf(autumn), irregular(timesOf(autumn))])
      expect(await lay(flips(times, local(NEW_YORK)))).toMatchObject({ acts: times, warnings: [] });
  });

  test('though the zone of the instrument was edited, and unless the user names another', async () => {
    const lay = await on(autumn, local(NEW_YORK), { zone: NEW_YORK });
    await run('editDataset', { dataset: lay.dataset, zone: 'Asia/Tokyo' });
    const times = irregular(timesOf(autumn));
    expect((await lay(flips(times, local(NEW_YORK)))).acts).toEqual(times);
    expect((await lay(flips(times, naive), 'UTC')).acts).toEqual(times);
    expect((await lay(flips(times, iso))).acts).toEqual(times);
  });

  test('in a dataset that was stored before its clock was', async () => {
    const lay = await on(
      autumn,
      (ms) => local(NEW_YORK)(ms + HOUR_MS),
      { stamp: 'close' },
      HEADER.replace('time', 'time (ET)'),
    );
    const notes = [
      'Times marked the close of each bar, and were moved back by 1h to its open.',
      'The file says that its times are in America/New_York, and they were read so.',
    ];
    const older = (dataset) => ({ ...dataset, notes, reading: { stamp: 'close' } });
    const times = irregular(timesOf(autumn));
    expect(
      (
        await lay(
          flips(times, (ms) => local(NEW_YORK)(ms + HOUR_MS)),
          undefined,
          older,
        )
      ).acts,
    ).toEqual(times);
  });

  test('a lone row in the repeated hour takes the second pass', async () => {
    const lay = await on(autumn, local(NEW_YORK), { zone: NEW_YORK });
    expect((await lay(['time,position', '2024-11-03 01:00,1'])).acts).toEqual([Date.UTC(2024, 10, 3, 6)]);
  });

  test('rows that fit the bars only in UTC are not taken nine hours early', async () => {
    const lay = await on(hours, local('Asia/Tokyo'), { zone: 'Asia/Tokyo' });
    await expect(lay(flips(timesOf(hours), naive))).rejects.toThrow(/fit its bars better in UTC. Give their zone/);
  });
});

describe('on bars made from other stamps', () => {
  const closing =
    (stamp: Stamp, length: number): Stamp =>
    (ms) =>
      stamp(ms + length);

  test("closing stamps name the bar that they close, and Holdout's own times the bar that they open", async () => {
    const lay = await on(autumn, closing(naive, HOUR_MS), { stamp: 'close' });
    for (const times of [timesOf(autumn), irregular(timesOf(autumn))]) {
      expect((await lay(flips(times, closing(naive, HOUR_MS)))).acts).toEqual(times);
      expect((await lay(flips(times, iso))).acts).toEqual(times);
    }
    expect((await lay(flips(timesOf(autumn), naive))).acts).toEqual(timesOf(autumn));
  });

  test.each([
    ['open', naive],
    ['close', closing(naive, MINUTE_MS)],
  ])('a minute stamped at its %s acts at the close of the hour that holds it', async (stamp, write) => {
    const minutes = walk(600, MINUTE_MS);
    const lay = await on(minutes, write, { interval: '1h', stamp });
    const { positions } = await lay(['time,position', ...minutes.map(({ ms }, row) => `${write(ms)},${row / 1000}`)]);
    expect(positions).toEqual(Array.from({ length: 10 }, (_, hour) => (60 * hour + 59) / 1000));
  });

  test('hours that straddle the bars wait for the bar in which they end', async () => {
    const lay = await on(walk(900, MINUTE_MS), naive, { interval: '1h' });
    const opens = timesOf(walk(12, HOUR_MS));
    expect((await lay(flips(opens, (ms) => naive(ms + HOUR_MS / 2)))).acts).toEqual(opens.map((ms) => ms + HOUR_MS));
  });

  test('a row between imported bars acts at the later one', async () => {
    const { acts, warnings } = await (await on(hours, naive))(['time,position', '2024-01-02 10:59,1']);
    expect([acts, warnings]).toEqual([[Date.UTC(2024, 0, 2, 11)], [expect.stringContaining('1 of 1 rows')]]);
  });
});

describe('a row for a longer period acts at its last close', () => {
  const times = timesOf(hours);
  const floor =
    (length: number, origin = 0) =>
    (ms: number) =>
      Math.floor((ms - origin) / length) * length + origin;
  const monday = floor(7 * DAY_MS, 4 * DAY_MS);

  test.each<[string, (ms: number) => number, Stamp, string?]>([
    ['dates', floor(DAY_MS), date],
    ['midnights', floor(DAY_MS), naive, 'day'],
    ['midnights in UTC', floor(DAY_MS), iso, 'day'],
    ['seconds since 1970', floor(DAY_MS), (ms) => `${ms / 1000}`, 'day'],
    ['days from 22:00', floor(DAY_MS, 22 * HOUR_MS), iso, 'day'],
    ['four hours', floor(4 * HOUR_MS), naive, '4h period'],
    ['four hours from 01:00', floor(4 * HOUR_MS, HOUR_MS), iso, '4h period'],
    ['Mondays', monday, date, 'week'],
    ['Monday midnights', monday, naive, 'week'],
    ['the Sundays before', (ms) => monday(ms) - DAY_MS, date, 'week'],
    ['Fridays', (ms) => monday(ms) + 4 * DAY_MS, date],
  ])('%s', async (_, label, stamp, period) => {
    const { acts, warnings } = await (await on(hours, naive))(flips([...new Set(times.map(label))], stamp));
    expect(acts).toEqual(lastOfEach(times, label));
    expect(warnings).toEqual(period ? [expect.stringContaining(`open of each ${period},`)] : []);
  });

  test('though only the changes are listed, or the weekends are empty', async () => {
    const lay = await on(hours, naive);
    const label = floor(4 * HOUR_MS);
    const some = irregular([...new Set(times.map(label))]);
    expect((await lay(flips(some, naive))).acts).toEqual(some.map((ms) => ms + 3 * HOUR_MS));
    const everyDay = await on(walk(400, DAY_MS), date);
    const many = timesOf(walk(130, 3 * DAY_MS)).filter((_, row) => row % 5 < 3 && row % 7 !== 1);
    expect((await everyDay(flips(many, date))).acts).toEqual(many.map((ms) => ms + 2 * DAY_MS));
    const all = walk(6 * 68, 4 * HOUR_MS).map((row, at) => `${naive(row.ms)},${isWeekday(row) ? (-1) ** at : ''}`);
    expect((await lay(['time,position', ...all])).acts).toEqual(lastOfEach(times, label));
  });

  test("days stamped at the session's open", async () => {
    const session = hours.filter(({ h }) => +h >= 9 && +h < 16);
    const lay = await on(session, naive);
    expect((await lay(flips(firstOfEach(timesOf(session), date), naive))).acts).toEqual(
      lastOfEach(timesOf(session), date),
    );
    const noons = timesOf(session.filter(({ h }) => h === '12'));
    expect(await lay(flips(noons, naive))).toMatchObject({ acts: noons, warnings: [] });
  });

  test('months, on daily bars', async () => {
    const month = (ms: number): string => date(ms).slice(0, 7);
    const lay = await on(days, date);
    const lasts = lastOfEach(timesOf(days), month);
    expect((await lay(flips(lasts, (ms) => `${month(ms)}-01`))).acts).toEqual(lasts);
    expect((await lay(flips(firstOfEach(timesOf(days), month), date))).acts).toEqual(lasts);
    expect(await lay(flips(lasts, date))).toMatchObject({ acts: lasts, warnings: [] });
  });

  test('but rows at the last bars of periods, and timetables, mean their own bars', async () => {
    const lay = await on(hours, naive);
    for (const length of [4 * HOUR_MS, DAY_MS]) {
      const lasts = lastOfEach(times, floor(length));
      expect(await lay(flips(lasts, naive))).toMatchObject({ acts: lasts, warnings: [] });
    }
    const table = hours.filter(({ h }) => h === '12' || h === '16');
    const lines = table.map(({ ms, h }) => `${naive(ms)},${Number(h === '12')}`);
    expect(await lay(['time,position', ...lines])).toMatchObject({ acts: timesOf(table), warnings: [] });
  });
});

describe('a date', () => {
  test("ends at the instrument's day end, unless the rows are plainly calendar days", async () => {
    const wall = (ms: number): number => localMs(NEW_YORK, ms);
    const tradingDay = (ms: number): number => Date.parse(date(wall(ms) + 7 * HOUR_MS));
    const week = walk(24 * 28, HOUR_MS, Date.UTC(2024, 1, 25, 22)).filter((row) =>
      isWeekday({ ...row, ms: tradingDay(row.ms) }),
    );
    const lay = await on(week, local(NEW_YORK), { instrument: 'fx' });
    for (const label of [tradingDay, (ms: number) => Date.parse(date(wall(ms)))]) {
      const { acts } = await lay(flips([...new Set(timesOf(week).map(label))], date));
      expect(acts).toEqual(lastOfEach(timesOf(week), label));
    }
    const daily = await on(week, local(NEW_YORK), { instrument: 'fx', interval: '1d' });
    const opens = firstOfEach(timesOf(week), tradingDay);
    expect((await daily(['time,position', '2024-02-27,1'])).acts).toEqual([opens[1]]);
    expect((await daily(['time,position', '2024-02-25,0', '2024-02-27,1'])).acts).toEqual([opens[2]]);
  });

  const midnightIn =
    (zone: string): Stamp =>
    (ms) =>
      `${naive(ms)}${withOffset(zone)(ms - 2 * HOUR_MS).slice(19)}`;
  const forms = {
    date,
    iso,
    tokyo: midnightIn('Asia/Tokyo'),
    newYork: midnightIn(NEW_YORK),
    sydney: midnightIn('Australia/Sydney'),
  };
  test.each(Object.entries({ ...forms, close: (ms: number) => `${date(ms)}T21:00:00Z` }))(
    'names the daily bar of that trading date, stamped as %s',
    async (_, stamp) => {
      const lay = await on(days, stamp);
      const wanted = days.map((_, row) => (row % 2 ? -1 : 1));
      for (const form of [stamp, ...Object.values(forms)])
        expect(await lay(flips(timesOf(days), form))).toMatchObject({ positions: wanted, warnings: [] });
    },
  );

  test('copied from a stamp of the evening before is not taken a bar early', async () => {
    const every = walk(60, DAY_MS);
    const lay = await on(every, withOffset('America/Los_Angeles'));
    expect((await lay(flips(timesOf(every), (ms) => date(ms - DAY_MS)))).acts).toEqual(timesOf(every));
    expect((await lay(flips(timesOf(every), date))).acts).toEqual(timesOf(every));
  });

  test('before the first bar holds from the start', async () => {
    for (const rows of [hours, days]) {
      const laid = await (await on(rows, naive))(['time,position', '2017-12-01,1']);
      expect(laid).toMatchObject({ positions: rows.map(() => 1), warnings: [] });
    }
  });
});

describe('the rows and columns of a file', async () => {
  const lay = await on(days, date);
  const file = (header: string, cells: (row: number) => unknown, length = 8): string[] => [
    header,
    ...days.slice(0, length).map(({ ms }, row) => `${date(ms)},${cells(row)}`),
  ];
  const start = async (lines: string[] | string): Promise<number[]> => (await lay(lines)).positions.slice(0, 4);

  test('"position" beats a label, and is named', async () => {
    const { positions, warnings } = await lay(file('date,target,signal,position', () => '1,1,-0.5'));
    expect([positions[0], warnings]).toEqual([
      -0.5,
      ['The positions are from the column "position", not "target" or "signal".'],
    ]);
    expect((await lay(file('date,position,p_long', () => '1,0.5'))).warnings).toEqual([]);
  });

  test.each(['target,signal', 'target,prediction', 'position,target_position', 'AAA,BBB'])(
    '%s is refused',
    async (names) => {
      const listed = names.replace(',', '", "');
      await expect(lay(file(`date,${names}`, () => '1,0'))).rejects.toThrow(`any of "${listed}"`);
    },
  );

  test('several symbols are refused by name, and so are several series', async () => {
    const lines = file('date,symbol,position', (row) => (row % 2 ? 'BBB,1' : 'AAA,-1'));
    await expect(lay(lines)).rejects.toThrow('2 symbols ("AAA", "BBB")');
    const twice = [...file('date,position', () => 1), ...file('', () => -1).slice(1)];
    await expect(lay(twice)).rejects.toThrow(
      /8 rows of positions repeat a time with another position, first at .*line 10/,
    );
  });

  test.each(['', 'NaN'])('a warm-up of "%s" is flat, however long', async (blank) => {
    const { positions, rows } = await lay(file('date,position', (row) => (row < 250 ? blank : 1), 260));
    expect([positions.indexOf(1), positions[249], rows]).toEqual([250, 0, { start: 250, end: 260 }]);
  });

  test('no row is lost silently', async () => {
    const lines = file('date,position', () => 1);
    await expect(lay(lines.with(2, '2024-01-02,'))).rejects.toThrow(/line 3: a position must be.*write 0 for flat/);
    await expect(lay(lines.with(3, 'soon,1'))).rejects.toThrow(/line 4 has no readable time/);
    for (const cell of ['sell', '2', 'inf'])
      await expect(lay(lines.with(2, `2024-01-02,${cell}`))).rejects.toThrow(/line 3: a position must be/);
  });

  test('words, percentages, the newest first, repeated rows and a spreadsheet', async () => {
    const wanted = [1, -1, 0, 1];
    expect(await start(file('date,position', (row) => ['Long', 'SHORT', 'flat'][row % 3]))).toEqual(wanted);
    expect(await start(file('date,position', (row) => ['100%', '-0.5%', '0%'][row % 3]))).toEqual([1, -0.005, 0, 1]);
    const [header, ...lines] = file('date,position', (row) => wanted[row % 3]);
    expect(await start([header, ...lines.toReversed()])).toEqual(wanted);
    expect(await start([header, ...lines.flatMap((line) => [line, line])])).toEqual(wanted);
    expect(await start('\ufeffPosition;Time\r\n0,5;02.01.2024\r\n\r\n-1;04.01.2024')).toEqual([0, 0.5, 0.5, -1]);
  });

  test('ticks that share a microsecond match in order', async () => {
    const stamps = ['00.000001', '00.000001', '01', '01.5'].map((second) => `2024-01-01T00:00:${second}Z`);
    await run('importDataset', {
      name: 'ticks',
      files: [write(['time,price', ...stamps.map((at, row) => `${at},${10 + row}`)])],
    });
    const dataset = await readDataset(context.workspace, 'ticks');
    const lines = ['time,position', ...[1, -0.125, 0].map((position, row) => `${stamps[row]},${position}`)];
    const { positions } = await positionsFromFile(
      write(lines),
      {},
      dataset,
      await loadMarket(context.workspace, dataset),
    );
    expect([...positions]).toEqual([1, -0.125, 0, 0]);
  });
});
