import { describe, expect, test } from 'vitest';
import { formatTime } from '../../../src/contract/time';
import { readBars } from '../../../src/workspace/bar-files';
import { readDataset } from '../../../src/workspace/datasets';
import { loadMarket } from '../../../src/workspace/markets';
import { context, csv, DAY_MS, HEADER, HOUR_MS, MINUTE_MS, type Row, run, walk, write } from './support';

const add = (name: string, lines: string[], options = {}) =>
  run('importDataset', { name, files: [write(lines)], ...options });
const resample = (dataset: string, interval: string, more = {}) =>
  run('resampleDataset', { dataset, interval, ...more });
const stored = async (name: string) => readBars(context.workspace, await readDataset(context.workspace, name));
const market = async (name: string) => loadMarket(context.workspace, await readDataset(context.workspace, name));
const onWeekdays = (rows: Row[]) => rows.filter(({ ms }) => ![0, 6].includes(new Date(ms).getUTCDay()));

describe('resampling a dataset', () => {
  test('gives the bars that an import would, and keeps what was settled about the instrument', async () => {
    const rows = walk(24 * 10, HOUR_MS);
    const lines = [
      `${HEADER},trades,funding`,
      ...rows.map((row, i) => [row.iso, ...row.ohlcv, 2, i % 8 === 0 ? i : ''].join()),
    ];
    await add('hours', lines, { instrument: 'crypto', simulated: true });
    const source = await run('editDataset', { dataset: 'hours', cost: ['rate=0.0004'], multiplier: 5 });
    const made = await resample('hours', '4h');

    expect(made).toMatchObject({ name: 'hours-4h', bars: 60, simulated: true, instrument: source.instrument });
    expect(made.source).toBe('Resampled from the 1h bars of hours');
    expect(made.hash).toBe((await add('imported', lines, { interval: '4h' })).hash);
    const { columns } = await stored('hours-4h');
    expect([...columns.get('trades').subarray(0, 3)]).toEqual([8, 8, 8]);
    expect([...columns.get('funding').subarray(0, 3)]).toEqual([0, NaN, 8]);
  });

  test('joins the open, high and low of bids and asks as it does those of prices', async () => {
    const rows = walk(8, HOUR_MS);
    const lines = rows.map((row) => [row.iso, ...row.ohlcv, ...row.ohlcv.slice(0, 4).map((price) => price + 1)].join());
    await add('quoted', [`${HEADER},ask_open,ask_high,ask_low,ask_close`, ...lines]);
    const bars = await stored((await resample('quoted', '4h')).name);
    for (const part of ['open', 'high', 'low', 'close'])
      expect(bars.columns.get(`ask_${part}`)).toEqual(bars[part].map((price) => price + 1));
  });

  test('leaves out an unfinished last bar, and keeps a week that ends on Friday', async () => {
    await add('cut', csv(walk(24 * 5 + 23, HOUR_MS)));
    const days = await resample('cut', '1d');
    expect([days.bars, days.last.time]).toEqual([5, '2024-01-05T00:00:00Z']);
    expect(days.notes).toContain('The last bar, of 2024-01-06, was left out, since the data stops before its end.');

    const weekdays = onWeekdays(walk(28, DAY_MS));
    await add('friday', csv(weekdays), { zone: 'America/New_York' });
    await add('thursday', csv(weekdays.slice(0, -1)));
    // Midnight in UTC is still Sunday in New York, but a daily bar's date is its own.
    expect([...(await stored((await resample('friday', '1w')).name)).open]).toEqual(
      [0, 5, 10, 15].map((day) => weekdays[day].open),
    );
    expect((await resample('thursday', '1w')).bars).toBe(3);
  });

  test("knows that the source's own last bar was unfinished", async () => {
    await add('minutes', csv(walk(60 * 12 - 20, MINUTE_MS)), { interval: '1h' });
    expect((await resample('minutes', '4h')).bars).toBe(2);
  });

  test('makes daily bars of the trading hours alone, and warns that they are not flat by the close', async () => {
    const rows = onWeekdays(walk(48 * 12, 30 * MINUTE_MS, Date.UTC(2024, 0, 8, 5)));
    await add('shares', csv(rows), { instrument: 'us-shares' });
    await run('editDataset', { dataset: 'shares', flatByClose: 'yes' });
    const made = await resample('shares', '1d');
    const at = (time: string) => rows.find(({ iso }) => iso.startsWith(time));
    expect(made.bars).toBe(10);
    expect(made.first).toMatchObject({ open: at('2024-01-08T14:30').open, close: at('2024-01-08T20:30').close });
    expect(made.instrument.flatByClose).toBeUndefined();
    expect(made.notes.join()).toMatch(/held overnight/);
    expect((await resample('shares', '1h')).notes.join()).toMatch(/trading begins at 09:30, inside one of these bars/);
  });

  test('takes no open from a bar in which nothing traded', async () => {
    const rows = walk(16, HOUR_MS);
    rows[4].ohlcv = [...Array(4).fill(rows[3].close), 0];
    await add('idle', csv(rows));
    expect((await stored((await resample('idle', '4h')).name)).open[1]).toBe(rows[5].open);
  });

  test('makes a split inside a longer bar no move, once it is settled', async () => {
    const rows = walk(70, DAY_MS);
    const lines = csv(
      rows.map((row, day) => ({
        ...row,
        ohlcv: row.ohlcv.map((value, i) => (day < 31 ? value : value * (i < 4 ? 0.25 : 4))),
      })),
    );
    await add('split', lines);
    await expect(resample('split', '1w')).rejects.toThrow(/split of 2024-02-01 would fall inside a longer bar/);
    await run('editDataset', { dataset: 'split', confirm: ['all'] });
    const made = await resample('split', '1w');
    expect(made.adjustments).toEqual([{ time: '2024-01-29T00:00:00Z', kind: 'split', ratio: 0.25, confirmed: true }]);

    await add('unsplit', csv(rows), { interval: '1w' });
    const [{ bars }, whole] = [await market('split-1w'), await stored('unsplit')];
    for (const part of ['open', 'high', 'low', 'close'])
      expect(bars[part]).toEqual(whole[part].map((price) => price / 4));
    expect(bars.volume).toEqual(whole.volume.map((volume) => volume * 4));
  });

  test('keeps a quote at the open beside its price, in a bar that holds a roll', async () => {
    const lines = walk(28, DAY_MS).map((row) => [row.iso, ...row.ohlcv, row.open, row.close].join());
    await add('rolled', [`${HEADER},ask_open,ask_close`, ...lines]);
    await run('editDataset', { dataset: 'rolled', roll: ['2024-01-10=1.01'], force: true });
    const { open, columns } = await stored((await resample('rolled', '1w')).name);
    expect(open[1]).toBeCloseTo(1.01 * (await stored('rolled')).open[7], 8);
    expect(columns.get('ask_open')).toEqual(open);
  });

  test("follows a vendor's adjusted close through a bar, and warns of a jump that a bar hides", async () => {
    const rows = walk(28, DAY_MS);
    const written = (row: Row, day: number, from = 10) => [
      row.iso,
      ...row.ohlcv.slice(0, 4).map((price) => price * (day < from ? 1.3 : 1)),
    ];
    await add('vendor', [
      'time,open,high,low,close,adj close',
      ...rows.map((row, day) => [...written(row, day), row.close].join()),
    ]);
    const { bars } = await market((await resample('vendor', '1w')).name);
    expect(bars.open[1]).toBeCloseTo(rows[7].open, 6);
    expect(bars.high[1]).toBeCloseTo(Math.max(...rows.slice(7, 14).map(({ high }) => high)), 6);

    // It comes too early for import to judge it.
    await add('jumping', ['time,open,high,low,close', ...rows.map((row, day) => written(row, day, 3).join())]);
    expect((await resample('jumping', '1w')).notes.join()).toMatch(/hide 1 price jump .* first on 2024-01-04/);
  });

  test('counts its trials with those of its source', async () => {
    await add('tried', csv(walk(24 * 60, HOUR_MS, Date.UTC(2015, 0, 1))));
    await resample('tried', '4h');
    async function trialsOn(dataset: string, every: number) {
      const { time } = await stored(dataset);
      const rows = Array.from(time, (at, bar) => `${formatTime(at)},${Math.floor(bar / every) % 2}`);
      return (await run('backtest', { dataset, positions: write(['time,position', ...rows]) })).trials;
    }
    expect([await trialsOn('tried', 7), await trialsOn('tried-4h', 3), await trialsOn('tried', 11)]).toEqual([1, 2, 3]);
  });

  test('refuses what it cannot make, and is renewed from its source, not appended to', async () => {
    const rows = walk(96, HOUR_MS);
    await add('base', csv(rows.slice(0, 50)));
    await expect(resample('base', '30m')).rejects.toThrow(/only makes longer bars/);
    await expect(resample('base', '90m')).rejects.toThrow(/do not add up to 90m bars/);
    await expect(resample('base', '1w')).rejects.toThrow(/fewer than two whole 1w bars/);
    await expect(resample('base', '4h', { name: 'base', force: true })).rejects.toThrow(/cannot replace "base" itself/);

    await resample('base', '4h');
    await expect(resample('base', '4h')).rejects.toThrow(/already/);
    await expect(add('base-4h', csv(rows.slice(50)), { append: true })).rejects.toThrow(/Append to that/);
    await add('base', csv(rows.slice(50)), { append: true });
    expect((await resample('base', '4h', { force: true })).bars).toBe(24);
    expect((await run('undoDataset', { dataset: 'base-4h' })).bars).toBe(12);
  });
});
