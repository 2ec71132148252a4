import { statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { tradingDate } from '../../../src/contract/trading-dates';
import { inWords } from '../../../src/presentation/messages';
import { readVersions } from '../../../src/workspace/datasets';
import { csv, expected, HEADER, HOUR_MS, MINUTE_MS, type Row, run, walk } from './support';
import {
  workspace,
  records,
  record,
  add,
  append,
  replace,
  edit,
  undo,
  market,
  stored,
  opened,
  barFiles,
  bytesStored,
  priced,
  days,
  hours,
  withSplit,
} from './versions';

describe('an append', () => {
  test.each([
    ['a hole', 100, 200],
    ['a hole and more', 90, 210],
    ['earlier bars', 0, 50],
    ['everything', 0, 400],
  ])('of %s gives every bar of both, once', async (_, from, to) => {
    const had = [...days.slice(50, 100), ...days.slice(200, 350)];
    const first = await add(csv(had));
    await append(csv(days.slice(from, to)));
    expect(await stored()).toEqual(expected(days.filter((row, at) => had.includes(row) || (at >= from && at < to))));
    expect(await opened(first)).toEqual(expected(had));
    await expect(append(csv(days.slice(from, to)))).rejects.toThrow(/no bar that it lacks/);
  });

  test('completes a half-made bar before a hole, and never puts one in place of a whole one', async () => {
    const half = (row: Row) => ({ ...row, ohlcv: [row.open, row.open, row.open, row.open, 1] });
    await add(csv([...days.slice(0, 99), half(days[99]), ...days.slice(200, 300)]));
    await append(csv([...days.slice(98, 299), half(days[299])]));
    expect(await stored()).toEqual(expected(days.slice(0, 300)));
  });

  test('keeps a bar that was revised, and fills in a new column', async () => {
    await add(csv(days.slice(100)));
    const revised = priced(days, (price, index) => price + Number(index === 200));
    const { notes } = await append(csv(revised).map((line, row) => `${line},${row ? row % 7 : 'signal'}`));
    expect(await stored()).toEqual(expected(days));
    expect([...(await market()).bars.columns.get('signal')]).toEqual(days.map((_, row) => (row + 1) % 7));
    expect(notes.join()).toContain('in 1 the new files close at another price');
  });

  test("puts an earlier download's adjusted closes on the dataset's scale", async () => {
    const download = (rows: Row[], factor: (row: Row) => number) => [
      `${HEADER},Adj Close`,
      ...rows.map((row) => [row.iso, ...row.ohlcv, row.close * factor(row)].join()),
    ];
    const factor = ({ ms }: Row) => (ms < days[50].ms ? 0.25 : ms < days[300].ms ? 0.5 : 1);
    await add(download(days.slice(100), factor));
    await append(download(days.slice(0, 101), (row) => 2 * factor(row)));
    expect([...(await market()).adjustment]).toEqual(days.map(factor));
  });

  test("does not let the new files' adjusted close undo a confirmed split", async () => {
    await add(csv(withSplit.slice(0, 300)));
    await edit({ confirm: ['all'] });
    const rows = days.slice(300).map((row, at) => [row.iso, ...row.ohlcv, row.close * (at < 50 ? 0.99 : 1)].join());
    await append([`${HEADER},Adj Close`, ...rows]);
    expect([...(await market()).bars.close]).toEqual(days.map(({ close }) => close));
  });

  test('moves a confirmed split into the hole where it happened, and an undo moves it back', async () => {
    await add(csv([...withSplit.slice(0, 140), ...withSplit.slice(160)]));
    const { adjustments } = await edit({ confirm: ['all'] });
    await append(csv(withSplit.slice(140, 160)));
    expect([...(await market()).bars.close]).toEqual(days.map(({ close }) => close));
    expect((await undo()).adjustments).toEqual(adjustments);
  });

  test('proposes a split among earlier bars', async () => {
    await add(csv(withSplit.slice(200)));
    expect((await append(csv(withSplit.slice(0, 200)))).adjustments).toMatchObject([{ ratio: 0.25, confirmed: false }]);
  });

  test('refuses bars on another clock', async () => {
    await add(csv(hours.slice(0, 500)));
    const shifted = walk(1000, HOUR_MS, hours[0].ms + 30 * MINUTE_MS);
    await expect(append(csv(shifted.slice(490)))).rejects.toThrow(/another clock/);
  });

  test.each([
    ['price', priced(hours.slice(500), (price) => price * 1.2), /the dataset is at/],
    ['earlier price', priced(walk(200, HOUR_MS, Date.UTC(2023, 5)), (price) => price / 3), /the dataset is at/],
    ['volatility', priced(hours.slice(500), (price) => 6 * price - 5 * hours[499].close), /times as much/],
  ])("refuses another instrument's %s, unless the user vouches for it, and is undone", async (_, rows, reason) => {
    const first = await add(csv(hours.slice(0, 500)));
    await expect(append(csv(rows))).rejects.toThrow(reason);
    const mixed = await append(csv(rows), { sameInstrument: true });
    await edit({ cost: ['rate=0.002'] });
    expect(await undo()).toMatchObject({
      hash: first.hash,
      notes: first.notes,
      instrument: { costs: { rate: 0.002 } },
    });
    expect(await opened(mixed)).toHaveLength(500 + rows.length);
    await expect(undo()).rejects.toThrow(/nothing to undo/);
  });

  test('refuses another symbol', async () => {
    const named = (rows: Row[], symbol: string) => csv(rows).map((line, row) => `${row ? symbol : 'symbol'},${line}`);
    await add(named(days.slice(0, 100), 'EUR/USD'));
    await append(named(days.slice(100, 200), 'EURUSD'));
    await expect(append(named(days.slice(200), 'GBPUSD'))).rejects.toThrow(/EURUSD and .* GBPUSD.*--same-instrument/);
  });

  test('costs about the size of its bars, and every version still opens', async () => {
    const minutes = walk(20_000 + 60 * 100, MINUTE_MS);
    const versions = [await add(csv(minutes.slice(0, 20_000)))];
    await add(csv(minutes.slice(0, 20_000)), { name: 'twin' });
    const before = bytesStored();
    for (let end = 20_100; end <= minutes.length; end += 100)
      versions.push(await append(csv(minutes.slice(end - 105, end))));
    expect(bytesStored() - before).toBeLessThan(1.25 * 48 * 6000);
    expect(statSync(record).size).toBeLessThan(60 * 1000);
    expect(versions[60].notes).toHaveLength(versions[1].notes.length);
    expect(inWords(await readVersions(workspace, 'd'), 'cli')).toMatchObject(
      versions.toReversed().map(({ hash, bars, last, notes }) => ({ hash, bars, last, notes })),
    );
    for (const at of [0, 1, 30, 60])
      expect((await opened(versions[at])).join()).toBe(expected(minutes.slice(0, 20_000 + 100 * at)).join());

    // The twin comes to rest on deltas that the other wrote.
    await append(csv(minutes.slice(20_000, 20_300)), { name: 'twin' });
    await run('deleteDataset', { dataset: 'd' });
    expect([barFiles().length, (await stored('twin')).length]).toEqual([4, 20_300]);
    await run('deleteDataset', { dataset: 'twin' });
    expect(barFiles()).toEqual([]);
  });

  test.each(['delta', 'parquet'])('whose %s file is damaged is named, and mended by --force', async (ending) => {
    await add(csv(days.slice(0, 300)));
    await append(csv(days.slice(300)));
    const file = barFiles().find((name) => name.endsWith(ending));
    writeFileSync(join(records, 'bars', file), 'rubble');
    await expect(stored()).rejects.toThrow(new RegExp(`damaged .*${file}`));
    await replace(csv(days));
    expect(await stored()).toEqual(expected(days));
  });
});

describe('an append on another clock', () => {
  const stamped = (rows: Row[], timeOf: (row: Row) => string) => [
    HEADER,
    ...rows.map((row) => [timeOf(row), ...row.ohlcv].join()),
  ];
  const atMidnight = (rows: Row[], offset: string) =>
    stamped(rows, ({ Y, M, D }) => `${Y}-${M}-${D} 00:00:00${offset}`);
  const weekdays = withSplit.slice(0, 180).filter(({ ms }) => new Date(ms).getUTCDay() % 6 !== 0);
  const [winter, summer] = [weekdays.slice(0, 65), weekdays.slice(65)];

  test.each([
    ['+01:00', '+02:00'],
    ['+00:00', '+01:00'],
  ])('keeps trading dates when %s becomes %s', async (before, after) => {
    await add(atMidnight(winter, before));
    const dataset = await append(atMidnight(summer, after));
    const dates = [dataset.first, dataset.last, dataset.adjustments[0]].map(({ time }) => tradingDate(dataset, time));
    expect(dates).toEqual(['2024-01-01', '2024-06-28', '2024-05-30']);
    expect((await edit({ split: ['2024-05-30=4:1'] })).adjustments).toMatchObject([{ confirmed: true }]);
  });

  test('is refused where daily bars begin at another time of day, until its zone is given', async () => {
    await add(atMidnight(winter, '+09:00'));
    await expect(append(atMidnight(summer, ''))).rejects.toThrow(/begin at 15:00 UTC and the new ones at 00:00/);
    expect((await append(atMidnight(summer, ''), { zone: 'Asia/Tokyo' })).last.time).toBe('2024-06-27T15:00:00Z');
  });

  test('asks for the zone that the first files named and the new ones do not', async () => {
    await add(stamped(hours.slice(0, 100), ({ iso }) => `${iso.slice(0, 19)}-05:00`));
    const later = stamped(hours.slice(110, 200), ({ iso }) => iso.slice(0, 19));
    await expect(append(later)).rejects.toThrow(/were in America\/New_York\. Give their zone/);
    await append(later, { zone: 'America/New_York' });
    expect((await stored())[100][0]).toBe(hours[115].ms);
  });
});
