import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { datasetWarnings } from '../../../src/contract/dataset-warnings';
import { dateShiftOf } from '../../../src/contract/trading-dates';
import { refuseTooLarge } from '../../../src/ingest/basket/limits';
import { symbolsOfFiles } from '../../../src/ingest/basket/symbols';
import { Random } from '../../../src/market/random';
import { simulateBasket } from '../../../src/market/simulated-basket';
import { readDataset } from '../../../src/workspace/datasets';
import { loadMarket } from '../../../src/workspace/markets';
import { temporaryWorkspace } from '../../support/workspace';

const { folder, workspace, run, cli, addBasket } = temporaryWorkspace();

/** Weekdays from Monday 1 January 2024. */
const dateOf = (day: number): string =>
  new Date(Date.UTC(2024, 0, 1 + day + 2 * Math.floor(day / 5))).toISOString().slice(0, 10);
const days = (from: number, to: number): number[] => Array.from({ length: to - from }, (_, index) => from + index);
const closeOf = (symbol: string, day: number): number =>
  days(0, day).reduce((price, step) => price + Math.round(4 * Random.of(step, symbol.charCodeAt(0)).normal()) / 8, 70);

/** B begins late and has a holiday, and C ends early. */
const CALENDARS = { A: days(0, 40), BB: days(10, 40).filter((day) => day !== 20), C: days(0, 22) };
type Calendars = Record<string, number[]>;

let written = 0;
/** Returns the folder. */
function writeAll(files: Record<string, string[]>): string {
  const root = join(folder, `files-${written++}`);
  for (const [name, lines] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), lines.join('\n'));
  }
  return root;
}
const write = (lines: string[], name = 'file.csv'): string => join(writeAll({ [name]: lines }), name);

const own = (symbol: string, calendar: number[], price = closeOf): string[] => [
  'date,close',
  ...calendar.map((day) => `${dateOf(day)},${price(symbol, day)}`),
];
const filesOf = (calendars: Calendars, price = closeOf) =>
  Object.fromEntries(Object.entries(calendars).map(([symbol, has]) => [`${symbol}.csv`, own(symbol, has, price)]));
const long = (calendars: Calendars): string[] => [
  'date,tic,close',
  ...days(0, 60).flatMap((day) =>
    Object.keys(calendars).flatMap((symbol) =>
      calendars[symbol].includes(day) ? `${dateOf(day)},${symbol},${closeOf(symbol, day)}` : [],
    ),
  ),
];
const wideRows = days(0, 40).map((day) =>
  [
    dateOf(day),
    ...Object.entries(CALENDARS).map(([symbol, has]) => (has.includes(day) ? closeOf(symbol, day) : '')),
  ].join(),
);
const TABLE = ['symbol,class,currency,rate,rollsPerYear', 'a,Bond,EUR,0.001,4', 'BB,Metal,,0.002,', 'C,Metal,,0,12'];

const add = (name: string, file: string, more = {}) =>
  run('importDataset', { name, files: [file], basket: true, ...more });
const edit = (dataset: string, change: object) => run('editDataset', { dataset, ...change });
const sizes = ({ members }) => Object.fromEntries(members.map(({ name, bars }) => [name, bars]));
const storedBars = (): string[] =>
  existsSync(join(workspace, 'datasets/bars')) ? readdirSync(join(workspace, 'datasets/bars')) : [];

describe('importing a basket', () => {
  test('gives one basket from a folder, a long file and each kind of wide file', async () => {
    const basket = await add('folder', writeAll(filesOf(CALENDARS)));
    expect(sizes(basket)).toEqual({ A: 40, BB: 29, C: 22 });
    expect(basket).toMatchObject({ bars: 40, instrument: { zone: 'UTC', daysPerYear: 252, costs: {} } });
    expect(basket.notes).toEqual(["The bars of 1 member (C) stop before the basket's do."]);
    expect(dateShiftOf(basket)).toBe(0);
    const single = await run('importDataset', { name: 'single', files: [write(own('BB', CALENDARS.BB))] });
    expect(basket.members[1].hash).toBe(single.hash);

    expect(sizes(await add('picked', writeAll(filesOf(CALENDARS)), { symbol: 'C' }))).toEqual({ C: 22 });

    const [header, ...rows] = long(CALENDARS);
    const shapes = [
      [header, ...rows],
      [header, ...rows.toSorted((a, b) => a.slice(11, 12).localeCompare(b.slice(11, 12))), 'Source: a vendor'],
      [header, ...rows.toReversed()],
      ['date,A,BB,C', ...wideRows],
      ['date,A.Close,BB.Close,C.Close', ...wideRows],
      ['Price,Close,Close,Close', 'Ticker,A,BB,C', 'Date,,,', ...wideRows],
      ['Ticker,A,BB,C', 'Price,Close,Close,Close', 'Date,,,', ...wideRows],
    ];
    for (const [index, lines] of shapes.entries())
      expect((await add(`shape-${index}`, write(lines))).hash, lines[0]).toBe(basket.hash);
    const byPeriod = writeAll({ 'early.csv': [header, ...rows.slice(0, 30)], 'late.csv': [header, ...rows.slice(30)] });
    expect((await add('periods', byPeriod)).hash).toBe(basket.hash);

    const { basket: laid } = await loadMarket(workspace, await readDataset(workspace, 'folder'));
    expect([...laid.members[1].slots]).toEqual(CALENDARS.BB);
    expect(laid.members.map(({ end }) => end)).toEqual([Infinity, Infinity, 21]);
  });

  test('does not take a wide file for one instrument because of its tickers or the order of its prices', async () => {
    const symbols = ['AAPL', 'LOW', 'T', 'V'];
    const rows = days(0, 20).map((day) =>
      [dateOf(day), ...symbols.map((one, index) => closeOf(one, day) + 30 * index)].join(),
    );
    expect(sizes(await add('tickers', write([`date,${symbols}`, ...rows])))).toEqual({
      AAPL: 20,
      LOW: 20,
      T: 20,
      V: 20,
    });
  });

  test('names members by their files, less the interval and the period', () => {
    const files = [
      'BTCUSDT-1h-2024-01.zip/BTCUSDT-1h-2024-01.csv',
      'BRK.B.csv.gz',
      'EU-BANKS.csv',
      'HK_2018.csv',
      'SPY_daily.txt',
    ];
    expect(symbolsOfFiles(files)).toEqual(['BTCUSDT', 'BRK.B', 'EU-BANKS', 'HK_2018', 'SPY']);
    expect(symbolsOfFiles(['ES/2023.csv', 'ES/2024.csv', 'NQ/2024.csv'])).toEqual(['ES', 'ES', 'NQ']);
    expect(symbolsOfFiles(['2023/ES.csv', '2024/ES.csv', 'tokyo/1925.csv'])).toEqual(['ES', 'ES', '1925']);
  });

  test("names a bad member with the file's own line, and leaves nothing behind", async () => {
    const before = storedBars();
    const lines = long({ X: days(0, 30), Y: days(0, 30) }).map((line, row) =>
      row > 8 ? line.replace(/Y,.*/, 'Y,x1') : line,
    );
    await expect(add('bad', write(lines), { column: ['close=close'] })).rejects.toThrow(
      /^Member Y: file.csv, line 11: "x1"/,
    );
    const sunk = writeAll({ ...filesOf({ X: days(0, 30) }), ...filesOf({ Y: days(0, 30) }, (_, day) => 10 - day) });
    await expect(add('bad', sunk)).rejects.toThrow(/^Member Y: Its prices go down to -19/);
    const weekly = writeAll(filesOf({ X: days(0, 30), Y: days(0, 10).map((week) => 5 * week) }));
    await expect(add('bad', weekly)).rejects.toThrow('Y has 1w bars and X has 1d bars');
    const trades = ['time,price,side', ...days(0, 9).map((row) => `2024-01-02 10:00:0${row},5,buy`)];
    await expect(add('bad', writeAll({ 'X.csv': trades }))).rejects.toThrow(/^Member X: A basket needs bars/);
    await expect(add('bad', write([...long(CALENDARS), '2024-03-01,,5']))).rejects.toThrow(/line 93: .* no symbol/);
    const shifted = ['date,A,BB,C', ...wideRows, '2024-03-01,1,070.5,71,72'];
    await expect(add('bad', write(shifted))).rejects.toThrow('line 42: the row has 5 cells, not 4');
    expect(storedBars()).toEqual(before);
    expect(readdirSync(join(workspace, 'scratch'))).toEqual([]);
    await expect(readDataset(workspace, 'bad')).rejects.toThrow();
  });

  test('takes a short or holey member at the interval of the others, and notes a column that only some have', async () => {
    const files = filesOf({ HOLEY: [0, 1, 3, 7, 13, 17, 23, 27, 33, 37, 42, 47, 52, 57], LONE: [7], SHORT: [4, 5] });
    files['FULL.csv'] = own('FULL', days(0, 60)).map((line, row) => `${line},${row ? row % 3 : 'carry'}`);
    const basket = await add('holey', writeAll(files));
    expect(basket.members.map(({ interval }) => interval)).toEqual(Array(4).fill(86400e6));
    expect(basket).toMatchObject({ bars: 60, columns: [] });
    expect(basket.notes).toContainEqual(expect.stringContaining('only a few bars in 2 members (LONE, SHORT)'));
    expect(basket.notes).toContain('The column "carry" cannot be an input, since it is only in 1 member (FULL).');
  });

  test('warns where only some members are stamped at the close', async () => {
    const hours = (name: string) => [
      `${name},close`,
      ...days(1, 20).map((hour) => `2024-01-02 ${hour}:00,${50 + (hour % 3)}`),
    ];
    const { notes } = await add('stamps', writeAll({ 'X.csv': hours('time'), 'Y.csv': hours('close time') }));
    expect(notes).toEqual([expect.stringMatching(/^Warning: times were read as the close .* \(Y\)/)]);
  });

  test('is named by a single import of several symbols', async () => {
    const files = [write(long(CALENDARS)), write(['date,AA,BB,CC', ...wideRows]), writeAll(filesOf(CALENDARS))];
    for (const file of files) await expect(add('one', file, { basket: false })).rejects.toThrow('--basket');
  });

  test('has limits that admit 500 members of 20 years, and 50 of a million bars', () => {
    refuseTooLarge({ members: 500, bars: 500 * 5220, cells: 500 * 5220 });
    refuseTooLarge({ members: 50, bars: 50e6, cells: 50e6 });
    expect(() => refuseTooLarge({ cells: 61e6 })).toThrow();
    const many = ['date,tic,close', ...days(0, 2001).map((index) => `2024-01-02,S${index},5`)];
    return expect(add('many', write(many))).rejects.toThrow('at most 2,000 members');
  });
});

describe('the table of instruments', () => {
  const withTable = (name: string, lines: string[], more = {}) =>
    add(name, write(long(CALENDARS)), { instruments: write(lines, 'table.csv'), ...more });

  test("states costs over a preset's, and reports what does not match", async () => {
    const { members, notes } = await withTable('table', [...TABLE.slice(0, 3), 'GONE,,,,'], { instrument: 'crypto' });
    expect(members[0]).toMatchObject({
      class: 'Bond',
      instrument: { currency: 'EUR', rollsPerYear: 4, costs: { rate: 0.001 } },
    });
    expect(members.map(({ instrument }) => instrument.assumed.includes('rate'))).toEqual([false, false, true]);
    expect(notes).toContain('Warning: table.csv lists 1 symbol with no bars: GONE.');
    expect(notes).toContain('Warning: table.csv has no row for 1 member: C.');
  });

  test('may come from a spreadsheet', async () => {
    const saved = [
      'My costs',
      '',
      'Ticker;Asset class;Currency;Rate;Rolls per year',
      'A;Bond;eur;0,1%;4',
      'BB;Metal;;0,002;',
      'C;Metal;-;0;12',
    ];
    expect((await withTable('saved', saved)).hash).toBe((await withTable('plain', TABLE)).hash);
  });

  test.each([
    [['symbol,rate', 'A,5'], 'table.csv, line 2: "5" is not a possible rate'],
    [['symbol,multiplier', 'A,1', 'A,2'], 'line 3: A already has a row'],
    [['symbol,multiplier', 'A,"1,000"'], /line 2: "1,000"/],
    [['symbol,rate', 'A,0,001'], 'line 2: the row has 3 cells, not 2'],
    [['symbol,rate', 'A,#REF!'], '"#REF!" is not a possible rate'],
    [['market,rate', 'A,0'], 'needs a column named "symbol"'],
    [['symbol,rate', 'Z,0'], 'No symbol of table.csv is in the basket'],
  ])('refuses %j', (lines, reason) => expect(withTable('refused', lines)).rejects.toThrow(reason));

  test('alone gives a member its currency', async () => {
    const { members, notes } = await add('pairs', writeAll(filesOf({ GBPEUR: days(0, 9) })));
    expect(members[0].instrument.currency).toBe('USD');
    expect(notes).toEqual([expect.stringContaining('(GBPEUR) may be quoted in another currency')]);
  });
});

describe('a stored basket', () => {
  test('is appended to, all or nothing, and goes back with undo', async () => {
    const first = await add('growing', write(long({ A: days(0, 30), C: CALENDARS.C })), { instrument: 'crypto' });
    const more = long({ A: days(28, 40), BB: CALENDARS.BB, C: days(20, 22) });
    const wrong = more.map((line) => line.replace(/,C,.*/, ',C,500'));
    const before = storedBars();
    await expect(add('growing', write(wrong), { append: true })).rejects.toThrow(/^Member C: .*differ/);
    expect(storedBars()).toEqual(before);

    const grown = await run('importDataset', { name: 'growing', files: [write(more)], append: true });
    expect(grown.hash).toBe((await add('whole', write(long(CALENDARS)), { instrument: 'crypto' })).hash);
    expect(grown.notes[0]).toBe('Appended 10 bars to 1 member, and added 1 member (BB).');
    await expect(add('growing', write(more), { append: true })).rejects.toThrow('no bar and no member');
    const oneDay = await add(
      'growing',
      write(['date,A,BB', `${dateOf(40)},${closeOf('A', 40)},${closeOf('BB', 40)}`]),
      { append: true },
    );
    expect(sizes(oneDay)).toEqual({ A: 41, BB: 30, C: 22 });
    const named = await add('growing', write(own('A', [41])), { append: true, symbol: 'a' });
    expect(sizes(named)).toEqual({ A: 42, BB: 30, C: 22 });
    for (const { hash } of [oneDay, grown, first])
      expect((await run('undoDataset', { dataset: 'growing' })).hash).toBe(hash);
    expect((await loadMarket(workspace, await readDataset(workspace, 'growing'))).bars.time).toHaveLength(30);
  });

  test('is edited for all members or for one, and each edit is a version', async () => {
    const halved = (symbol: string, day: number) => closeOf(symbol, day) / (symbol === 'A' && day >= 15 ? 2 : 1);
    const files = writeAll(filesOf(CALENDARS, halved));
    const first = await add('edited', files, { instruments: write(TABLE) });
    const warnings = async () => datasetWarnings(await readDataset(workspace, 'edited'));
    expect(await warnings()).toContainEqual({
      code: 'members-unconfirmed',
      fields: { name: 'edited', count: 1, symbols: ['A'] },
    });
    const confirmed = await edit('edited', { confirm: [dateOf(15)] });
    expect((await warnings()).map(({ code }) => code)).not.toContain('members-unconfirmed');
    const { bars } = await loadMarket(workspace, await readDataset(workspace, 'edited'));
    expect(confirmed.last.close).toBe(bars.close.at(-1));
    expect(confirmed.last.close).toBeGreaterThan(first.last.close);

    await edit('edited', { cost: ['slippage=0.0005'] });
    const one = await edit('edited', { symbol: 'bb', multiplier: 50, class: 'Crop' });
    expect(
      one.members.map(({ instrument: { multiplier, rollsPerYear, costs }, class: group }) => [
        multiplier,
        rollsPerYear,
        costs.slippage,
        group,
      ]),
    ).toEqual([
      [1, 4, 0.0005, 'Bond'],
      [50, undefined, 0.0005, 'Crop'],
      [1, 12, 0.0005, 'Metal'],
    ]);
    await edit('edited', { symbol: 'BB', multiplier: 50 });
    expect((await run('showDataset', { dataset: 'edited' })).versions).toBe(4);
    await expect(edit('edited', { split: [`${dateOf(15)}=2:1`] })).rejects.toThrow('--symbol');
    await expect(edit('edited', { symbol: 'Z' })).rejects.toThrow('has no member Z. It has A, BB, C');
    expect(sizes(await edit('edited', { remove: ['A'] }))).toEqual({ BB: 29, C: 22 });
    expect((await run('undoDataset', { dataset: 'edited' })).hash).toBe(one.hash);

    // A replacement keeps what was settled.
    expect((await add('edited', files, { force: true })).hash).toBe(one.hash);
    expect((await add('edited', write(own('A', days(0, 9))), { force: true, basket: false })).members).toBeUndefined();
    expect((await run('undoDataset', { dataset: 'edited' })).hash).toBe(one.hash);
  });

  test.each(['csv', 'csv.gz', 'parquet'])('is exported as %s and imported back the same', async (ending) => {
    const files = filesOf(CALENDARS);
    files['C.csv'] = files['C.csv'].map((line, row) => `${line},${row ? `${100 + row},${row % 3}` : 'volume,carry'}`);
    const { hash } = await add(`out-${ending}`, writeAll(files), { instruments: write(TABLE) });
    const [file, instruments] = [`out.${ending}`, `table-${ending}.csv`].map((name) => join(folder, name));
    expect(await run('exportDataset', { dataset: `out-${ending}`, file, instruments })).toEqual({
      file,
      bars: 91,
      warnings: [],
    });
    expect((await add(`in-${ending}`, file, { instruments })).hash).toBe(hash);
  });

  test("is exported with its members' clocks, and names those whose funding is left behind", async () => {
    const hourly = (symbol) =>
      days(0, 96).map(
        (hour) => `${new Date(3600e3 * (480_000 + hour)).toISOString()},${symbol},${closeOf(symbol, hour)}`,
      );
    await add('timed', write(['time,symbol,close', ...hourly('A'), ...hourly('B')]));
    const clock = { zone: 'America/New_York', dayEnd: '17:00', hours: '09:00-16:00', flatByClose: 'yes' };
    const { members, hash } = await run('editDataset', { dataset: 'timed', symbol: 'A', ...clock });
    const [file, instruments] = ['timed.csv', 'timed-table.csv'].map((name) => join(folder, name));
    await run('exportDataset', { dataset: 'timed', file, instruments });
    const back = await add('timed-again', file, { instruments });
    expect([back.members[0].instrument, back.hash]).toEqual([members[0].instrument, hash]);
    await expect(add('mistimed', file, { instruments: write(['symbol,zone', 'A,Nowhere']) })).rejects.toThrow(
      'Nowhere',
    );

    const rates = days(0, 12).map((at) => `${new Date(3600e3 * (480_000 + 8 * at)).toISOString()},0.0001`);
    await run('editDataset', { dataset: 'timed', symbol: 'B', funding: write(['time,rate', ...rates]) });
    const { warnings } = await run('exportDataset', { dataset: 'timed', file, force: true });
    expect(warnings.join()).toContain('funding rates of B are not in the file');
  });

  test('is made of datasets, whose bars it shares and outlives', async () => {
    for (const name of ['P', 'Q']) await run('importDataset', { name, files: [write(own(name, days(0, 50)))] });
    const format = (name: string) =>
      JSON.parse(readFileSync(join(workspace, 'datasets', `${name}.json`), 'utf8')).format;
    const before = storedBars();
    expect(sizes(await run('makeBasket', { name: 'made', datasets: ['Q', 'P'] }))).toEqual({ P: 50, Q: 50 });
    expect([storedBars(), format('P'), format('made')]).toEqual([before, 2, 3]);
    await expect(run('makeBasket', { name: 'twice', datasets: ['made', 'P'] })).rejects.toThrow(
      'P would be in the basket twice',
    );
    await addBasket('made-up', simulateBasket(1, { members: 2, years: 1 }));
    await expect(run('makeBasket', { name: 'mixed', datasets: ['made-up', 'P'] })).rejects.toThrow(
      'all real or all simulated',
    );

    await run('deleteDataset', { dataset: 'P' });
    await run('renameDataset', { dataset: 'made', name: 'kept' });
    expect((await run('sketchDataset', { dataset: 'kept', symbol: 'P' })).adjusted[0].close).toBe(closeOf('P', 0));
    const weekly = await run('resampleDataset', { dataset: 'kept', interval: '1w' });
    expect([weekly.bars, sizes(weekly)]).toEqual([10, { P: 10, Q: 10 }]);
    const count = storedBars().length;
    await run('deleteDataset', { dataset: 'kept' });
    expect(storedBars()).toHaveLength(count - 1);
    expect((await run('sketchDataset', { dataset: 'Q' })).adjusted).toHaveLength(50);
  });

  test("is listed without its members' reports, and printed as a table", async () => {
    await add('shown', write(long(CALENDARS)), { instruments: write(TABLE) });
    const { datasets } = await run('listDatasets', {});
    expect(datasets.find(({ name }) => name === 'shown').members.flatMap(({ notes }) => notes)).toEqual([]);
    const [all, one] = await Promise.all([
      cli('datasets', 'show', 'shown'),
      cli('datasets', 'show', 'shown', '--symbol', 'C'),
    ]);
    expect(all.stdout).toMatch(/shown \(basket of 3\)[^]*\nA +Bond +EUR +2024-01-01 +2024-02-23 +40 +0.001 +4\n/);
    expect(one.stdout).toMatch(/12 a year[^]*tic/);
  });
});

test('the simulated basket has a trend that only the portfolio shows, or none', () => {
  const sharpe = (profits: number[]): number => {
    const mean = profits.reduce((sum, profit) => sum + profit) / profits.length;
    return mean * Math.sqrt((260 * profits.length) / profits.reduce((sum, profit) => sum + (profit - mean) ** 2, 0));
  };
  function followTrends(edge: number) {
    const portfolio = new Map<number, number>();
    const ratios = simulateBasket(1, { edge }).map(({ bars: { time, close } }) => {
      let [variance, trend] = [1e-4, 0];
      const profits = days(1, close.length).map((row) => {
        const move = (close[row] / close[row - 1] - 1) / Math.sqrt(variance);
        const profit = trend * move;
        portfolio.set(time[row], (portfolio.get(time[row]) ?? 0) + profit);
        [variance, trend] = [variance * (1 + (move ** 2 - 1) / 35), trend + (move - trend) / 90];
        return profit;
      });
      return sharpe(profits);
    });
    return [ratios.reduce((sum, ratio) => sum + ratio) / ratios.length, sharpe([...portfolio.values()])];
  }
  const [[member, whole], [, none]] = [followTrends(1), followTrends(0)];
  expect(Math.abs(member - 0.3)).toBeLessThan(0.1);
  expect(Math.abs(whole - 1.2)).toBeLessThan(0.3);
  expect(Math.abs(none)).toBeLessThan(0.4);
});
