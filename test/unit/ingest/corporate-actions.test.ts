// Splits, rolls and dividends: what is proposed, and that each is applied once.
import { describe, expect, test } from 'vitest';
import { Random } from '../../../src/market/random';
import { adjustmentSize } from '../../../src/presentation/datasets';
import { readDataset } from '../../../src/workspace/datasets';
import { loadMarket } from '../../../src/workspace/markets';
import { context, DAY_MS, HEADER, read, run, write } from './support';

/** A share that moves about 1% a day, as its holder would see it. */
function share(count = 120, seed = 1) {
  const random = new Random(seed);
  let close = 80;
  return Array.from({ length: count }, (_, day) => {
    const open = close * Math.exp(0.003 * random.normal());
    close = open * Math.exp(0.01 * random.normal());
    const prices = [open, Math.max(open, close) * 1.004, Math.min(open, close) / 1.004, close];
    return {
      day,
      date: new Date(Date.UTC(2023, 0, 2) + day * DAY_MS).toISOString().slice(0, 10),
      prices,
      close,
      volume: 5000,
    };
  });
}
const days = share();
type Day = (typeof days)[number];
/** The ratio of each action, by its day. */
type Actions = Record<number, number>;

const later = (actions: Actions, day: number): number =>
  Object.entries(actions).reduce((product, [at, ratio]) => (+at > day ? product * ratio : product), 1);

/** The prices as they were traded. */
const traded = (actions: Actions, extras: Record<string, (day: Day) => unknown> = {}, rows = days) => [
  [HEADER, ...Object.keys(extras)].join(),
  ...rows.map((row) =>
    [
      row.date,
      ...row.prices.map((price) => price / later(actions, row.day)),
      row.volume,
      ...Object.values(extras).map((of) => of(row)),
    ].join(),
  ),
];

let count = 0;
async function add(lines: string[]) {
  const name = `share-${count++}`;
  const dataset = await run('importDataset', { name, files: [write(lines)] });
  const edit = (change) => run('editDataset', { dataset: name, ...change });
  /** How far the prices that training sees are from the holder's, at worst. */
  async function error(): Promise<number> {
    const { close } = (await loadMarket(context.workspace, await readDataset(context.workspace, name))).bars;
    return Math.max(
      ...close.map((price, day) => Math.abs(Math.log(price / close[0] / (days[day].close / days[0].close)))),
    );
  }
  const proposed = dataset.adjustments.map((one) => `${one.kind} ${adjustmentSize(one)} ${one.time.slice(0, 10)}`);
  return { name, notes: dataset.notes.join(), proposed, edit, error };
}

describe('from the prices alone', () => {
  test.each([
    [5, 4],
    [13, 10],
    [4, 3],
    [3, 2],
    [8, 5],
    [5, 2],
    [1, 8],
  ])('a split of %d:%d', async (after, before) => {
    const { proposed, edit, error } = await add(traded({ 60: before / after }));
    expect(proposed).toEqual([`split ${after}:${before} ${days[60].date}`]);
    await edit({ confirm: ['all'] });
    expect(await error()).toBeLessThan(1e-9);
  });

  test('a lone large roll, but not a gap that comes with news', async () => {
    expect((await add(traded({ 60: 1.12 }))).proposed).toEqual([
      expect.stringMatching(`roll \\+1[12]\\.\\d+% ${days[60].date}`),
    ]);
    const heavy = days.map((row) => ({ ...row, volume: row.day === 60 ? 30_000 : 5000 }));
    expect((await add(traded({ 60: 0.8 }, {}, heavy))).proposed).toEqual([]);
    expect((await add(traded({}))).proposed).toEqual([]);
    const closes = days.map(({ date, close, day }) => `${date},${close / later({ 60: 0.8 }, day)}`);
    expect((await add(['date,close', ...closes])).proposed).toEqual([]);
  });
});

describe('from columns', () => {
  const splits = { 30: 20 / 21, 70: 7 / 9, 100: 3 };
  test.each([
    ['Stock Splits', ({ day }) => 1 / (splits[day] ?? Infinity)],
    ['split_coefficient', ({ day }) => 1 / (splits[day] ?? 1)],
    ['AdjustmentFactor', ({ day }) => splits[day] ?? 1],
    ['adj_factor', ({ day }) => 4 * later(splits, day)],
    ['cfacpr', ({ day }) => 1 / later(splits, day)],
  ])('%s', async (name, value) => {
    const { proposed, edit, error } = await add(traded(splits, { [name]: value }));
    expect(proposed.slice(1)).toEqual([`split 9:7 ${days[70].date}`, `split 1:3 ${days[100].date}`]);
    await edit({ confirm: ['all'] });
    expect(await error()).toBeLessThan(1e-9);
    // Beside prices that are adjusted already, the same column proposes nothing.
    expect((await add(traded({}, { [name]: value }))).proposed).toEqual([]);
  });
});

describe('dividends', () => {
  const paid = { 20: 0.98, 50: 0.985, 80: 0.98, 110: 0.99 };
  const amounts =
    (actions: Actions) =>
    ({ day }: Day) =>
      paid[day] ? ((1 - paid[day]) * days[day - 1].close) / later(actions, day - 1) : 0;
  const Dividends = amounts(paid);

  test('are proposed where the prices drop by them, with a split on the same day', async () => {
    const all = { ...paid, 50: paid[50] / 2 };
    const { proposed, edit, error } = await add(
      traded(all, { Dividends: amounts(all), split: ({ day }) => (day === 50 ? 2 : 0) }),
    );
    expect(proposed).toHaveLength(5);
    expect(await error()).toBeGreaterThan(0.5);
    await edit({ confirm: ['all'] });
    expect(await error()).toBeLessThan(1e-9);
  });

  test('are only mentioned beside prices that are adjusted already, whatever the seed', async () => {
    for (let seed = 1; seed <= 8; seed++) {
      const { proposed, notes } = await add(traded({}, { Dividends }, share(120, seed)));
      expect([proposed, notes]).toEqual([[], expect.stringContaining('4 dividends that are not counted')]);
    }
  });

  test('are never added to an adjusted close that has them', async () => {
    const { proposed, notes, edit, error } = await add(traded(paid, { Dividends, 'Adj Close': ({ close }) => close }));
    expect([proposed, notes.includes('not counted')]).toEqual([[], false]);
    for (const dividend of ['Dividends', `${days[50].date}=1.2`])
      await expect(edit({ dividend: [dividend] })).rejects.toThrow(/count twice/);
    expect(await error()).toBeLessThan(1e-9);
  });

  test('count once however often they are given, and go on through an append', async () => {
    const file = traded(paid, { Dividends });
    const { name, edit, error } = await add(file.slice(0, 101));
    await edit({ confirm: ['all'] });
    await edit({ dividend: ['Dividends', `${days[50].date}=${Dividends(days[50])}`] });
    const grown = await run('importDataset', { name, files: [write([file[0], ...file.slice(95)])], append: true });
    expect(grown.adjustments.map(({ confirmed }) => confirmed)).toEqual([true, true, true, false]);
    await edit({ confirm: ['all'] });
    expect(await error()).toBeLessThan(1e-9);
  });

  test.each([
    ['an adjusted close', traded(paid, { 'Adj Close': ({ close }) => close })],
    ['adjusted prices', traded({})],
  ])('are removed when the bars are replaced by %s', async (_, file) => {
    const { name, edit, error } = await add(traded(paid, { Dividends }));
    await edit({ confirm: ['all'] });
    expect(
      (await run('importDataset', { name, files: [write(file)], force: true, sameInstrument: true })).adjustments,
    ).toEqual([]);
    expect(await error()).toBeLessThan(1e-9);
  });
});

describe('an adjusted close', () => {
  test('that misses one split of two has it proposed, and takes it by hand too', async () => {
    const file = traded(
      { 30: 0.5, 50: 0.99, 80: 0.2 },
      { 'Adj Close': ({ close, day }) => close / later({ 80: 0.2 }, day) },
    );
    const [one, other] = [await add(file), await add(file)];
    expect(one.proposed).toEqual([`split 5:1 ${days[80].date}`]);
    await one.edit({ confirm: ['all'] });
    await other.edit({ split: [`${days[80].date}=5:1`] });
    await expect(other.edit({ split: [`${days[30].date}=2:1`] })).rejects.toThrow(/count twice/);
    expect(Math.max(await one.error(), await other.error())).toBeLessThan(1e-9);

    const mended = traded({ 30: 0.5, 50: 0.99, 80: 0.2 }, { 'Adj Close': ({ close }) => close });
    await run('importDataset', { name: one.name, files: [write(mended)], force: true });
    expect(await one.error()).toBeLessThan(1e-9);
  });

  test.each([0.9, 0.65])('made by subtraction is worked out with ratios, through zero too (%d)', async (ratio) => {
    const drops = { 25: ratio, 55: ratio, 85: ratio };
    const close = (day: number) => days[day].close / later(drops, day);
    const owed = (day: number) =>
      [25, 55, 85].reduce((sum, at) => sum + (at > day ? (1 - ratio) * close(at - 1) : 0), 0);
    const { notes, error } = await add(
      traded(drops, {
        adj_close: ({ day }) => close(day) - owed(day) - (ratio < 0.8 ? close(10) - owed(10) + 0.01 : 0),
      }),
    );
    expect(notes).toContain('made by subtracting');
    expect(await error()).toBeLessThan(1e-9);
  });

  test.each([
    ['turns negative', ({ close, day }) => close * (day < 40 ? -0.3 : 1)],
    ['is both scaled and shifted', ({ close, day }) => (day < 100 ? close / 2 - 25 : close)],
  ])('that %s is refused', async (_, value) => {
    const file = traded({}, { 'Adj Close': value });
    await expect(read(file)).rejects.toThrow(/not the close times a factor.*--column ignore=/);
    expect((await read(file, { column: ['ignore=Adj Close'] })).bars.adjustedClose).toBeUndefined();
  });

  test('that is only rounded is taken as it is', async () => {
    const { bars } = await read(traded({}, { 'Adj Close': ({ close }) => (close / 40).toFixed(2) }));
    expect(bars.adjustedClose?.[0]).toBe(+(days[0].close / 40).toFixed(2));
  });
});
