import { expect, test } from 'vitest';
import { backtest, createSession, loadBars, train } from '../../../src';
import { CHEAP, HOUR, hourly, longTable, rowsOf } from './tables';

const RULE = 'sign(close - sma(close, 20))';
const columns = hourly(1500);
const from = columns.time[1200];
const viaJson = (value) => JSON.parse(JSON.stringify(value));

function expectAsBacktest(decisions, result) {
  expect(result.trades.length).toBeGreaterThan(2);
  expect(decisions.map(({ time }) => time)).toEqual([...result.time]);
  expect(decisions.flatMap(({ instruments }) => instruments.map(({ position }) => position + 0))).toEqual(
    Array.from(result.positions, (position) => position + 0),
  );
  decisions.forEach(({ equity }, row) => expect(equity).toBeCloseTo(result.equity[row], 6));
  const closed = decisions.flatMap(({ instruments }) => instruments.flatMap(({ closedTrades }) => closedTrades));
  expect(closed.length).toBe(result.trades.filter(({ exitReason }) => exitReason).length);
}

/** Steps through the loaded bars, and is saved and made again every hundred. */
async function stepped(bars, options) {
  const decisions = [];
  for (let session = await createSession(bars, { ...options, from }), count = 100; count === 100;) {
    const rows = [...session.upcoming()].slice(0, 100);
    for (const row of rows) decisions.push(session.onBar(viaJson(row)));
    session = await createSession(bars, { ...options, state: viaJson(session.save()) });
    count = rows.length;
  }
  return decisions;
}

const split = (row: number) => ({
  ...columns,
  ...Object.fromEntries(
    ['open', 'high', 'low', 'close'].map((name) => [
      name,
      columns[name].map((price, at) => (at < row ? price : price / 2)),
    ]),
  ),
});
const splitAt = (row: number) => ({ edit: { split: [`${new Date(columns.time[row]).toISOString()}=2:1`] } });

test.each([
  ['a model', () => loadBars(columns), { preset: 'default', steps: 20_000 }, {}],
  ['a model across a split', () => loadBars(split(1300), splitAt(1300)), { preset: 'ridge' }, { volTarget: 0.1 }],
  [
    'a rule with stops and hours',
    () => loadBars(columns, { edit: { hours: '02:00-22:00' } }),
    null,
    { stopLoss: '1atr' },
  ],
  ["a basket's model", () => loadBars(longTable(), { basket: true }), { preset: 'ridge' }, {}],
])('%s, stepped and restored, makes the backtest', async (_, load, recipe, more) => {
  const bars = await load();
  const { preset, ...own } = recipe ?? {};
  const source = recipe ? { model: await train(bars, { preset, settings: { ...CHEAP, ...own } }) } : { rule: RULE };
  const options = { ...source, settings: { ...CHEAP, ...more } };
  expectAsBacktest(await stepped(bars, options), await backtest(bars, { ...options, from }));
});

test('bars that it has never had pay their spread and funding, and read their columns', async () => {
  const rows = rowsOf(columns).map((row, at) => ({
    ...row,
    volume: at % 97 === 0 ? 0 : row.volume,
    spread: 0.5 + (at % 3),
    funding_rate: at % 8 === 0 ? 0.00001 : null,
    mood: Math.sin(at / 9),
  }));
  const options = { rule: 'sign(mood)', settings: CHEAP };
  const session = await createSession(await loadBars(rows.slice(0, 1200)), options);
  const feed = rows.slice(1200).map(({ time, open, high, low, close, volume, spread, mood }, at) => ({
    ...{ open, high, low, close, volume, spread },
    time: new Date(time),
    columns: { mood },
    funding: rows[1201 + at]?.funding_rate ?? 0,
  }));
  for (const field of ['volume', 'spread', 'funding', 'columns'])
    expect(() => session.onBar({ ...feed[0], [field]: undefined })).toThrow(new RegExp(`needs ${field}`));
  const result = await backtest(await loadBars(rows), { ...options, from });
  expectAsBacktest(
    feed.map((bar) => session.onBar(bar)),
    result,
  );
  expect(Math.min(result.metrics.spread, Math.abs(result.metrics.funding))).toBeGreaterThan(0);
});

test('a state goes on with bars that have grown, and is refused where it does not fit', async () => {
  const bars = await loadBars(rowsOf(columns).slice(0, 1200));
  const model = await train(bars, { preset: 'ridge', settings: CHEAP });
  const state = (await createSession(bars, { model })).save();
  const grown = await loadBars(columns);
  const session = await createSession(grown, { model, state });
  expectAsBacktest(
    [...session.upcoming()].map((row) => session.onBar(row)),
    await backtest(grown, { model, from }),
  );

  const last = rowsOf(columns).at(-1);
  const refused = (bar, code) =>
    expect(() => session.onBar(bar)).toThrow(expect.objectContaining({ name: 'HoldoutError', code }));
  refused(last, 'bar-out-of-order');
  refused({ ...last, time: last.time + HOUR, close: NaN }, 'impossible-bar');
  refused({ ...last, time: undefined }, 'impossible-bar');
  refused({ ...last, time: 1000 * (last.time + HOUR) }, 'impossible-bar');
  refused(null, 'impossible-bar');
  const opened = (on, options) => createSession(on, { model, state, ...options }).catch(({ code }) => code);
  expect(await opened(grown, { settings: { capital: 5 } })).toBe('session-state-differs');
  expect(await opened(grown, { state: { ...state, json: state.json.replace('1', '2') } })).toBe('bad-session-state');
  expect(await opened(await loadBars(split(1300), { ...splitAt(1300), name: grown.name }))).toBe(
    'session-prices-differ',
  );
  expect((await createSession(bars, { model, from: columns.time[5] })).warnings).toMatchObject([
    { code: 'session-in-sample' },
  ]);
});
