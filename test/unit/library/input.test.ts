import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { gzipSync } from 'node:zlib';
import { afterEach, expect, test, vi } from 'vitest';
import { backtest, createSession, HoldoutError, loadBars, loadModel, study, train } from '../../../src';
import { EDIT_OPTIONS, LOAD_OPTIONS } from '../../../src/library/load-bars';
import { temporaryWorkspace } from '../../support/workspace';
import { CHEAP, hourly, rowsOf, writeCsv } from './tables';

const { folder, run } = temporaryWorkspace();
const columns = hourly(600);
const rows = rowsOf(columns);
const file = writeCsv(join(folder, 'bars.csv'), rows);
const bars = await loadBars(file);
afterEach(() => void vi.unstubAllEnvs());

test.each([
  ['a URL', pathToFileURL(file)],
  ['columns', columns],
  ['columns of dates', { ...columns, time: columns.time.map((time) => new Date(time)) }],
  [
    'columns of text',
    {
      ...columns,
      time: columns.time.map((time) => new Date(time).toISOString()),
      close: [...columns.close].map(String),
    },
  ],
  ['seconds', { ...columns, time: columns.time.map((time) => time / 1000) }],
  ['nanoseconds', { ...columns, time: BigInt64Array.from(columns.time, (time) => BigInt(time) * 1_000_000n) }],
  ['rows, newest first and one twice', [...rows, rows[9]].toReversed()],
  ['rows with no names', rows.map((row) => Object.values(row))],
])('%s give the bars that the file does', async (_, source) => {
  const loaded = await loadBars(source);
  expect([loaded.hash, loaded.interval, [...loaded.time], loaded.close]).toEqual([
    bars.hash,
    3_600_000,
    columns.time,
    columns.close,
  ]);
});

test("the hash and the report are an import's, and an archive leaves nothing behind", async () => {
  const [packed, scratch] = [join(folder, 'packed.csv.gz'), join(folder, 'scratch')];
  writeFileSync(packed, gzipSync(readFileSync(file)));
  const imported = await run('importDataset', { files: [packed], name: 'packed', interval: '4h' });
  mkdirSync(scratch);
  for (const name of ['TMPDIR', 'TEMP']) vi.stubEnv(name, scratch);
  const loaded = await loadBars(packed, { interval: '4h' });
  expect([loaded.name, loaded.hash, loaded.notes.map(({ message }) => message)]).toEqual([
    'packed',
    imported.hash,
    imported.notes,
  ]);
  expect(readdirSync(scratch)).toEqual([]);
});

test('changing what was given, or what was handed out, changes no result', async () => {
  const given = structuredClone(columns);
  const own = await loadBars(given);
  const model = await train(own, { preset: 'ridge', settings: CHEAP });
  const first = await backtest(own, { model });
  const before = structuredClone(first);
  for (const values of [given.close, own.close, own.time, first.positions, first.equity]) values.fill(1);
  [model.accounting.costs.perUnit, model.settings.capital, model.seen.to, first.accounting.capital] = [
    9,
    9,
    model.seen.from,
    9,
  ];
  expect(await backtest(own, { model })).toEqual(before);
});

test('calls that share an array, a date and settings each take them as they were at the call', async () => {
  const [positions, from, settings] = [new Float64Array(600), new Date(), { costs: { rate: 0 } }];
  const table = structuredClone(rows);
  const call = (turn) => {
    from.setTime(columns.time[turn]);
    settings.costs.rate = turn / 1000;
    table[9].volume = turn;
    return Promise.all([
      backtest(bars, { positions: positions.fill(1 / turn), from, settings }).then(({ metrics }) => metrics),
      loadBars(table).then(({ hash }) => hash),
    ]);
  };
  expect(await Promise.all([call(1), call(2)])).toEqual([await call(1), await call(2)]);
});

test('an array of positions is warned of where the rows of the bars were sorted', async () => {
  const warned = async (source) => {
    const { warnings } = await backtest(await loadBars(source), { positions: new Float64Array(600) });
    return warnings.some(({ code }) => code === 'bars-were-sorted');
  };
  const sources = [rows, rows.toReversed(), [...rows.slice(300), ...rows.slice(0, 300)]];
  expect(await Promise.all(sources.map(warned))).toEqual([false, true, true]);
});

test('a leaking column and an unsettled split are warned of, in the words of the options', async () => {
  const long = hourly(3000);
  const leaky = await loadBars({ ...long, next: long.close.map((close, row) => long.close[row + 1] - close) });
  expect(leaky.warnings.map(({ code }) => code)).toContain('column-sees-ahead');
  expect((await backtest(leaky, { rule: 'sign(next)', settings: CHEAP })).metrics.suspect).toContain('next');

  const close = columns.close.map((price, day) => (day < 300 ? price : price / 4) / 1000);
  const daily = {
    time: columns.time.map((_, day) => day * 86_400_000 + columns.time[0]),
    open: close,
    high: close.map((price) => price * 1.001),
    low: close,
    close,
    volume: columns.volume.map((volume, day) => (day < 300 ? volume : 4 * volume)),
  };
  expect((await loadBars(daily)).warnings.at(-1).message).toContain("edit: { confirm: ['all'] }");
  const settled = await loadBars(daily, { edit: { confirm: ['all'] } });
  expect([settled.warnings, settled.close[0]]).toEqual([[], close[0] / 4]);
});

const flat = new Float64Array(600);

test.each([
  ['no-such-file', /nowhere\.csv/, () => loadBars('nowhere.csv')],
  ['not-a-table', /object of arrays/, () => loadBars(42)],
  ['not-a-table', /empty/, () => loadBars([])],
  ['not-a-table', /loadBars/, () => loadBars(bars)],
  ['column-lengths-differ', /"close" has 1 values/, () => loadBars({ ...columns, close: [1] })],
  [
    'no-date-column',
    /the option column \(date=COLUMN\)/,
    () => loadBars({ close: columns.close, volume: columns.volume }),
  ],
  ['ambiguous-date', /Set dateOrder to/, () => loadBars({ date: ['01/02/2024', '01/03/2024'], close: [1, 2] })],
  ['symbol-changes', /basket: true/, () => loadBars(rows.map((row, at) => ({ ...row, symbol: at < 300 ? 'A' : 'B' })))],
  ['unknown-option', /"timezone".*zone/, () => loadBars(file, { timezone: 'UTC' })],
  ['unknown-option', /"costs".*cost/, () => loadBars(file, { edit: { costs: [] } })],
  ['option-not-for-loaded-bars', /interval/, () => loadBars({ A: bars }, { interval: '1d' })],
  ['name-taken', /"bars"/, () => loadBars(file, { join: { bars } })],
  ['unknown-option', /"costs".*settings/, () => train(bars, { costs: { rate: 0.001 } })],
  ['unknown-setting', /costs\.fee/, () => train(bars, { settings: { costs: { fee: 0.001 } } })],
  ['bad-setting', /costs\.rate.* not NaN/, () => backtest(bars, { rule: '1', settings: { costs: { rate: NaN } } })],
  ['setting-needs-workspace', /onProgress/, () => train(bars, { settings: { tensorboard: true } })],
  ['not-from-library', /loadBars\(\)/, () => train(loadBars(file))],
  ['not-from-library', /loadModel\(\)/, () => backtest(bars, { model: 'first.holdout' })],
  ['not-one-source', /model, rule, positions/, () => backtest(bars)],
  ['not-one-source', /model.* rule/, () => createSession(bars, {})],
  ['bad-input', /trials/, () => backtest(bars, { rule: '1', trials: -1 })],
  ['bad-input', /milliseconds/, () => backtest(bars, { rule: '1', from: columns.time[300] / 1000 })],
  ['bad-input', /milliseconds/, () => createSession(bars, { rule: '1', from: 300 })],
  ['bad-input', /^5n will not do/, () => backtest(bars, { rule: '1', trials: 5n })],
  ['symbol-needs-positions', /basket/, () => backtest(bars, { rule: '1', symbol: 'A' })],
  ['bad-input', /^Invalid Date .* from/, () => backtest(bars, { rule: '1', from: new Date('soon') })],
  ['bad-input', /AbortSignal/, () => backtest(bars, { rule: '1', signal: new AbortController() })],
  ['bad-formula', /in join/, () => backtest(bars, { rule: 'of("eth", close)' })],
  ['positions-wrong-length', /599.*600/, () => backtest(bars, { positions: flat.subarray(1) })],
  ['bad-position', /\[7\] is 100/, () => backtest(bars, { positions: flat.with(7, 100) })],
  ['bad-position', /\[7\] is NaN/, () => backtest(bars, { positions: flat.with(0, NaN).with(7, NaN) })],
  ['damaged', /bars\.csv/, () => loadModel(file)],
  ['file-failed', /nowhere/, () => loadModel('nowhere.holdout')],
  ['file-exists', /force: true/, async () => (await train(bars, { preset: 'ridge' })).save(file)],
])('%s is refused with its code: %s', async (code, words, call) => {
  const error = await call().catch((error) => error);
  expect(error).toBeInstanceOf(HoldoutError);
  expect(error).toMatchObject({ code, message: expect.stringMatching(words) });
  expect(error.message).not.toMatch(/ --[a-z]|“/);
});

test.each([
  ['loadBars', (options) => loadBars(file, options), () => true],
  ['train', (options) => train(bars, { ...options, settings: { steps: 1e11 } }), ({ stage }) => stage === 'Training'],
  ['study', (options) => study(bars, { ...options, settings: { steps: 1e11, folds: 2, threads: 2 } }), () => true],
  ['backtest', (options) => backtest(bars, { ...options, rule: '1' }), () => true],
  ['createSession', (options) => createSession(bars, { ...options, rule: '1' }), () => true],
])('%s reports progress and can be stopped', async (_, call, isTime) => {
  const stopper = new AbortController();
  const onProgress = (progress) => isTime(progress) && stopper.abort();
  await expect(call({ signal: stopper.signal, onProgress })).rejects.toMatchObject({ code: 'cancelled' });
  await expect(call({ signal: AbortSignal.abort() })).rejects.toMatchObject({ code: 'cancelled' });
  const own = new Error("the caller's own");
  await expect(
    call({
      onProgress: (progress) => {
        if (isTime(progress)) throw own;
      },
    }),
  ).rejects.toBe(own);
});

test('the types name every flag of an import and of an edit', () => {
  const types = readFileSync('dist/index.d.ts', 'utf8');
  expect(Object.keys({ ...LOAD_OPTIONS, ...EDIT_OPTIONS }).filter((key) => !types.includes(` ${key}?:`))).toEqual([]);
});
