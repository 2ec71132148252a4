import { describe, expect, test } from 'vitest';
import { csv, expected, HEADER, MINUTE_MS, plain, read, times, walk, run, write } from './support';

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
      /^1 row with a stand-in for a price, such as 0 or -999, dropped \(line 20\)/,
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
    await run('importDataset', {
      name: 'leaky',
      files: [write([`${HEADER},body,ahead,return,label,behind`, ...file])],
    });
    const [{ warnings }] = (await run('listDatasets', {})).datasets;
    expect(warnings).toEqual(Array(3).fill(expect.stringMatching(/^Warning: the column/)));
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

  test('sessions that begin a bar late are moved, left or asked about, by how they end', async () => {
    const sessions = (first: number, count: number, minutes = 5) =>
      [0, 1, 2, 3].flatMap((day) => walk(count, minutes * MINUTE_MS, Date.UTC(2024, 0, 1 + day, 10, first)));
    const barsOf = async (rows, options = {}) => plain((await read(csv(rows), options)).bars);
    expect(await barsOf(sessions(5, 12))).toEqual(expected(sessions(0, 12)));
    expect(await barsOf(sessions(0, 12))).toEqual(expected(sessions(0, 12)));
    expect(await barsOf(sessions(5, 12), { stamp: 'open' })).toEqual(expected(sessions(5, 12)));
    // As in India, from 09:15 to 15:30.
    expect(await barsOf(sessions(15, 25, 15))).toEqual(expected(sessions(15, 25, 15)));
    await expect(barsOf(sessions(1, 12, 1))).rejects.toThrow(/begin 1m past the hour.*--stamp close/);
    expect(await barsOf(sessions(1, 12, 1), { stamp: 'close' })).toEqual(expected(sessions(0, 12, 1)));
  });
});
