import {
  appendFileSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { afterEach, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { afterBars } from '../../../src/market/open-time';
import { writtenAt } from '../../../src/operations/forward/feeds';
import { nextPull } from '../../../src/operations/forward/run';
import { readVersions } from '../../../src/workspace/datasets';
import { COSTS, csvOf, FIRST_MS, HOUR_MS, rowsOf, wavyBars } from '../../support/forward';
import { instrument } from '../../support/markets';
import { MockBinance } from '../../support/sources/exchanges';
import { MockYahoo } from '../../support/sources/yahoo';
import { temporaryWorkspace } from '../../support/workspace';

const { folder, workspace, run, cli, start: startCli } = temporaryWorkspace();
const BARS = wavyBars(2400);
const RULE = 'sign(close - sma(close, 10))';
const iso = (bar: number) => new Date(FIRST_MS + bar * HOUR_MS).toISOString().replace('.000', '');
const fileOf = (name, file) => join(workspace, 'forward', `${name}.forward`, file);

let files = 0;
function write(text, name = `bars-${files++}.csv`) {
  mkdirSync(join(folder, name, '..'), { recursive: true });
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}
const create = (name, bars, more = {}) => run('importDataset', { files: [write(csvOf(bars))], name, ...more });
const append = (name, bars) => create(name, bars, { append: true });
const journal = async (name) => rowsOf(await run('forwardJournal', { name }));
const step = (name) => run('stepForward', { name });
const decisionsIn = (rows) => rows.map(({ time, position, netProfit, refits }) => [time, position, netProfit, refits]);

/** A dataset and a test of a rule, both of one name. */
async function followRule(name, bars = BARS.slice(0, 1000), more = {}) {
  await create(name, bars);
  return run('startForward', { rule: RULE, dataset: name, name, settings: COSTS, ...more });
}

/** Sets the clock to so many minutes after a bar has closed. */
function clockAt(bar: number, minutes: number) {
  if (!vi.isFakeTimers()) vi.useFakeTimers({ toFake: ['Date'] });
  vi.setSystemTime(FIRST_MS + (bar + 1) * HOUR_MS + 60_000 * minutes);
}
afterEach(() => void vi.useRealTimers());

describe('a model that is fed by appends', () => {
  const settings = { ...COSTS, stopLoss: '2atr', volTarget: 0.3 };
  let rows;
  beforeAll(async () => {
    await create('wave', BARS.slice(0, 2000), { simulated: true });
    await run('train', { dataset: 'wave', name: 'm', preset: 'ridge', settings: COSTS });
    await run('startForward', { model: 'm', name: 'm', settings });
    for (const [from, to] of [
      [2000, 2001],
      [1990, 2002],
      [2002, 2300],
      [2300, 2301],
      [2301, 2400],
    ]) {
      await append('wave', BARS.slice(from, to));
      await step('m');
    }
    rows = await journal('m');
  });

  test("journals each new bar once, with the backtest's decisions and profit", async () => {
    const signals = await run('signals', { model: 'm', dataset: 'wave', settings });
    expect(rows.map(({ time }) => time)).toEqual([...signals.time.slice(2000)]);
    expect(rows.map(({ position }) => position)).toEqual(
      Array.from(signals.position.slice(2000), (one: number) => one + 0),
    );
    expect(rows.map(({ weight }) => weight)).toEqual([...signals.weight.slice(2000)]);
    const { metrics } = await run('backtest', { model: 'm', dataset: 'wave', from: iso(2000), settings });
    const shown = await run('showForward', { name: 'm' });
    expect(shown.netProfit).toBeCloseTo(metrics.netProfit, 6);
    expect(shown.maxDrawdown).toBeCloseTo(metrics.maxDrawdown, 9);
    expect([shown.trades, shown.bars]).toEqual([metrics.trades, 400]);
    expect(metrics.trades).toBeGreaterThan(10);
    expect((await step('m')).decided).toBe(0);
  });

  test('counts bars of the past as late, and none of their profit as a forward result', async () => {
    const shown = await run('showForward', { name: 'm' });
    expect([shown.lateBars, shown.state]).toEqual([400, 'stale']);
    expect(shown.onTimeProfit).toBeCloseTo(0, 6);
    expect(shown.warnings.join()).toMatch(/400 of 400 decisions were made late/);
  });

  test('goes on alike after its snapshot is lost, a line is cut short, and its model is deleted', async () => {
    await create('twin', BARS.slice(0, 2000), { simulated: true });
    await run('duplicateModel', { model: 'm', name: 'copy' });
    await run('startForward', { model: 'copy', dataset: 'twin', name: 'twin', settings });
    await run('deleteModel', { model: 'copy' });
    const early = readFileSync(fileOf('twin', 'snapshot.json'));
    const mishaps = [
      () => rmSync(fileOf('twin', 'snapshot.json')),
      () => appendFileSync(fileOf('twin', 'journal.jsonl'), '{"time":"2023'),
      () => writeFileSync(fileOf('twin', 'snapshot.json'), early),
      () => writeFileSync(fileOf('twin', 'snapshot.json'), early.subarray(0, 99)),
    ];
    for (const [part, mishap] of mishaps.entries()) {
      await append('twin', BARS.slice(2000 + 100 * part, 2100 + 100 * part));
      await step('twin');
      mishap();
    }
    await step('twin');
    expect(decisionsIn(await journal('twin'))).toEqual(decisionsIn(rows));
  });

  test('shows a changed digit of its journal as damage', async () => {
    const path = fileOf('twin', 'journal.jsonl');
    writeFileSync(path, readFileSync(path, 'utf8').replace('"netProfit":0', '"netProfit":9'));
    await expect(journal('twin')).rejects.toThrow(/"twin" is damaged .*journal\.jsonl/);
  });

  test('draws its latest bars, and its profit inside a range', async () => {
    const { candles, profit, range } = await run('forwardCharts', { name: 'm' });
    expect(candles.slice(-400).map(({ close }) => close)).toEqual(BARS.slice(2000).map((bar) => bar[4]));
    expect(candles.at(-401).position).toBeNull();
    expect([profit.bars.at(-1), profit.net.at(-1)]).toEqual([400, rows.at(-1).netProfit]);
    expect(range).toBeNull();
  });

  test('prints its journal as CSV', async () => {
    const [head, first] = (await cli('forward', 'journal', 'm')).stdout.split('\n');
    expect(head).toBe('time,position,weight,decided,late,price,units,netProfit,refits');
    expect(first.split(',').slice(0, 2)).toEqual([iso(2000), String(rows[0].position)]);
  });

  test('is refitted on the bars up to each date, however they arrive, and its account goes on', async () => {
    for (const [name, cuts] of [
      ['once', [2000, 2400]],
      ['often', [2000, 2100, 2168, 2169, 2400]],
    ] as const) {
      await create(name, BARS.slice(0, 2000), { simulated: true });
      await run('startForward', { model: 'm', dataset: name, name, refitEvery: '7d' });
      for (let cut = 1; cut < cuts.length; cut++) {
        await append(name, BARS.slice(cuts[cut - 1], cuts[cut]));
        await step(name);
        if (cut === 3) rmSync(fileOf(name, 'snapshot.json'));
      }
    }
    const once = await journal('once');
    expect(decisionsIn(await journal('often'))).toEqual(decisionsIn(once));
    expect([167, 168, 335, 336].map((row) => once[row].refits)).toEqual([0, 1, 1, 2]);

    await run('refit', { source: 'm', dataset: 'once', until: iso(2167), name: 'second' });
    const { position } = await run('signals', { model: 'second', dataset: 'once' });
    expect(once.slice(168, 336).map((row) => row.position)).toEqual(
      Array.from(position.slice(2168, 2336), (one: number) => one + 0),
    );
    const positions = write(
      ['time,position', ...once.map((row, bar) => `${iso(2000 + bar)},${row.position}`)].join('\n'),
    );
    const { metrics } = await run('backtest', { dataset: 'once', positions, from: iso(2000), settings: COSTS });
    expect(once.at(-1).netProfit).toBeCloseTo(metrics.netProfit, 4);
    expect((await run('listModels', {})).models.map(({ name }) => name).sort()).toEqual(['m', 'second']);
  });
});

test('a study is refitted first, and its test carries the range that the study predicts', async () => {
  await create('studied', BARS.slice(0, 2300), { simulated: true });
  await run('study', { dataset: 'studied', name: 's', preset: 'ridge', settings: { ...COSTS, folds: 2, seeds: 1 } });
  await run('startForward', { study: 's', name: 's' });
  const { expectation } = await run('showModel', { model: 's-refit' });
  await append('studied', BARS.slice(2300, 2350));
  const { expected, capital, standing } = await step('s');
  expect(expected.middle).toBeCloseTo(50 * expectation.mean * capital, 6);
  expect(standing).toBe('inside');

  // Prices that whip about ten times as far as ever before.
  const [, , , , last] = BARS[2349];
  const whipping = BARS.slice(2350).map(([time], bar) => {
    const [open, close] = [bar, bar + 1].map((at) => last * (at % 2 ? 0.9 : 1));
    return [time, open, Math.max(open, close), Math.min(open, close), close, 1000];
  });
  await create('studied', whipping, { append: true, sameInstrument: true });
  const { events, alerts } = await step('s');
  expect(events.map(({ type }) => type)).toEqual(expect.arrayContaining(['range', 'inputs']));
  expect(alerts.join()).toMatch(/outside the range that the model was trained on/);
  expect(alerts.join()).toMatch(/went (below|above) its expected range/);
});

describe('on the clock', () => {
  test('profit is counted apart by whether the decision that earned it was late', async () => {
    clockAt(999, 1);
    await followRule('clock', BARS.slice(0, 1000), { rule: '1', settings: { ...COSTS, 'costs.rate': 0, quantity: 1 } });
    // On time, on time, an outage of three bars, and then one that is fetched after half of the next.
    for (const [from, last, minutes] of [
      [1000, 1000, 1],
      [1001, 1001, 29],
      [1002, 1004, 2],
      [1005, 1005, 31],
      [1006, 1006, 1],
    ]) {
      clockAt(last, minutes);
      await append('clock', BARS.slice(from, last + 1));
      await step('clock');
    }
    const rows = await journal('clock');
    expect(rows.map(({ late }) => late)).toEqual([0, 0, 1, 1, 0, 1, 0]);
    expect(rows[1].decided).toBe(iso(1002).replace(':00:00', ':29:00'));
    const move = (bar) => BARS[bar][4] - BARS[bar - 1][4];
    const { onTimeProfit, lateProfit, state, now } = await run('showForward', { name: 'clock' });
    expect(onTimeProfit).toBeCloseTo(move(1001) + move(1002) + move(1005), 6);
    expect(lateProfit).toBeCloseTo(move(1003) + move(1004) + move(1006), 6);
    expect([state, now.since, now.position]).toEqual(['following', iso(1000), 1]);
  });

  test('a bar that was stored while it formed is decided only when it has come again', async () => {
    const forming = (bar) => [...BARS[bar].slice(0, 2), BARS[bar][1], BARS[bar][1], BARS[bar][1], 5];
    clockAt(998, 10);
    await followRule('forming', [...BARS.slice(0, 999), forming(999)]);
    clockAt(999, 10);
    expect((await step('forming')).decided).toBe(0);
    await append('forming', [BARS[999], forming(1000)]);
    await step('forming');
    expect((await journal('forming')).map(({ price, late }) => [price, late])).toEqual([[BARS[999][4], 0]]);
  });

  test('bars that are stamped hours ahead are never on time, since the next one may be whole', async () => {
    // Each is stored as it closes, with a stamp two hours later.
    clockAt(997, 1);
    await followRule('ahead');
    for (const bar of [1000, 1001]) {
      clockAt(bar - 2, 1);
      await append('ahead', [BARS[bar]]);
      await step('ahead');
    }
    expect((await journal('ahead')).map(({ late }) => late)).toEqual([1, 1]);
    expect((await step('ahead')).alerts.join()).toMatch(/Check the dataset's time zone/);
  });

  test('funding rates that end before the bars are told of, and the bars are counted', async () => {
    const rates = (to) =>
      write(
        ['time,funding_rate', ...Array.from({ length: to / 8 + 1 }, (_, at) => `${iso(8 * at)},0.0001`)].join('\n'),
      );
    await create('funded', BARS.slice(0, 1000));
    await run('editDataset', { dataset: 'funded', funding: rates(1000) });
    await run('startForward', { rule: '1', dataset: 'funded', name: 'funded', settings: COSTS });
    await append('funded', BARS.slice(1000, 1008));
    expect((await step('funded')).alerts.join()).not.toMatch(/funding/);
    await append('funded', BARS.slice(1008, 1011));
    expect((await step('funded')).events).toMatchObject([{ type: 'funding' }]);
    await append('funded', [BARS[1011]]);
    await run('editDataset', { dataset: 'funded', funding: rates(1008) });
    const { alerts, warnings } = await step('funded');
    expect(alerts.join()).not.toMatch(/funding/);
    expect(warnings.join()).toMatch(/3 bars came with no funding rates/);
  });

  test('a decision waits for a joined dataset, though that was behind at the start', async () => {
    const other = wavyBars(1010, { seed: 9 });
    clockAt(999, 1);
    await create('other', other.slice(0, 998));
    const rule = 'sign(of("other", close - open))';
    await followRule('joined', BARS.slice(0, 1000), { rule });
    clockAt(1000, 1);
    await append('joined', [BARS[1000]]);
    expect(await step('joined')).toMatchObject({ decided: 0, alerts: [expect.stringMatching(/bar of "other"/)] });
    await append('other', other.slice(998, 1001));
    expect((await step('joined')).now).toMatchObject({ position: Math.sign(other[1000][4] - other[1000][1]) });
  });

  test('a webhook gets each event once it answers, and its address is nowhere else', async () => {
    const [posts, answers] = [[], [500]];
    const server = createServer(async (request, response) => {
      const [body, status = 204] = [await json(request), answers.shift()];
      if (status === 204) posts.push({ path: request.url, ...(body as object) });
      response.writeHead(status).end();
    });
    await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
    onTestFinished(() => void server.close().closeAllConnections());
    clockAt(999, 1);
    await followRule('hook', BARS.slice(0, 1000), {
      rule: '-1',
      webhook: `http://127.0.0.1:${server.address().port}/s3cret`,
    });
    clockAt(1000, 1);
    await append('hook', [BARS[1000]]);
    const failed = await step('hook');
    expect(failed.events).toMatchObject([
      { id: 1, type: 'position', position: -1, previous: 0, late: false, time: iso(1000) },
    ]);
    expect(failed.alerts.join()).toMatch(/webhook .* answered 500/);

    clockAt(1002, 1);
    expect((await step('hook')).events).toMatchObject([{ type: 'stale' }]);
    expect((await step('hook')).events).toEqual([]);
    await append('hook', BARS.slice(1001, 1003));
    const shown = await step('hook');
    expect(posts.map(({ path, id, type }) => [path, id, type])).toEqual(
      ['position', 'stale', 'recovered'].map((type, at) => ['/s3cret', at + 1, type]),
    );
    expect(shown.alerts.join()).not.toMatch(/webhook/);

    const holding = readdirSync(workspace, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile() && readFileSync(join(entry.parentPath, entry.name)).includes('s3cret'))
      .map(({ name }) => name);
    expect(holding).toEqual(['webhook']);
    expect(JSON.stringify([failed, await run('showForward', { name: 'hook' })])).not.toMatch(/s3cret|127\.0/);
    if (process.platform !== 'win32') expect(statSync(fileOf('hook', 'webhook')).mode & 0o077).toBe(0);
    const refusal = await run('editForward', { name: 'hook', webhook: 'hooks/s3cret' }).catch(({ message }) => message);
    expect(refusal).toBe('A webhook is a whole address that begins with https:// or http://.');
  });

  test('nights and weekends make no feed stale, and no decision late', () => {
    const at = (time) => 1000 * Date.parse(`2024-03-${time}:00-05:00`);
    const shares = {
      ...instrument,
      zone: 'America/New_York',
      daysPerYear: 252,
      hours: { open: '09:30', close: '16:00' },
    };
    expect(afterBars(shares, 3600e6, at('01T16:00'), 0.5)).toBe(at('04T10:00'));
    expect(afterBars(shares, 86400e6, at('01T16:00'), 0.5)).toBe(at('04T12:45'));
    expect(afterBars(shares, 3600e6, at('02T16:00'), 0.5)).toBe(at('02T16:30'));
    expect(afterBars(instrument, 3600e6, at('01T20:00'), 2)).toBe(at('01T22:00'));
  });

  test('a source is asked as a bar closes, and then less and less often', () => {
    expect([1e6, 3600.3e6, 3660e6, 9000e6].map((time) => nextPull(0, 3600e6, time))).toEqual([
      3600.2e6, 3601.3e6, 3690e6, 9900e6,
    ]);
  });
});

describe('when history changes', () => {
  test('a revised bar rewrites no decision, even where the journal is replayed', async () => {
    await followRule('revised');
    await append('revised', BARS.slice(1000, 1100));
    await step('revised');
    const before = await journal('revised');
    const revised = BARS.slice(0, 1200).map((bar, row) =>
      row === 1095 || row === 1099 ? [bar[0], bar[1], 1.1 * bar[2], bar[3], 1.09 * bar[2], bar[5]] : bar,
    );
    await create('revised', revised, { force: true });
    rmSync(fileOf('revised', 'snapshot.json'));
    expect((await step('revised')).warnings.join()).toMatch(/1 bar changed/);
    await followRule('unrevised');
    await append('unrevised', BARS.slice(1000, 1200));
    await step('unrevised');
    const after = await journal('revised');
    expect(after.slice(0, 100)).toEqual(before);
    expect(decisionsIn(after)).toEqual(decisionsIn(await journal('unrevised')));
  });

  test('revised history changes no position or profit of the journal, though the snapshot is lost', async () => {
    const [rule, costless] = ['sign(close - sma(close, 200))', { ...COSTS, 'costs.rate': 0 }];
    const revised = BARS.slice(0, 1021).map(([time, ...rest], row) =>
      row < 900 || row > 990 ? [time, ...rest] : [time, ...rest.map((value) => value * (row % 2 ? 1.15 : 1.19))],
    );
    const low = revised.map(([time, ...rest], row) => [
      time,
      ...rest.map((value, at) => BARS[row][at + 1] ** 2 / value),
    ]);
    for (const [name, settings, other] of [
      ['higher', { ...costless, quantity: 1 }, revised],
      ['lower', { ...costless, quantity: 1 }, low],
      ['sized', { ...costless, volTarget: 0.3 }, revised],
    ] as const) {
      await followRule(name, BARS.slice(0, 1000), { rule, settings });
      await append(name, BARS.slice(1000, 1020));
      const before = await step(name);
      // With a last bar that does not move, the profit must stay as it was.
      const [time, close] = [BARS[1020][0], BARS[1019][4]];
      await create(name, [...other.slice(0, 1020), [time, close, close, close, close, 1000]], { force: true });
      rmSync(fileOf(name, 'snapshot.json'));
      const after = await step(name);
      expect([after.bars, after.trades]).toEqual([21, before.trades]);
      expect(after.netProfit).toBeCloseTo(before.netProfit, 6);
      expect(Math.sign(after.now.holdings[0].units)).toBe(before.now.position);
    }
  });

  test.each([
    ['split', 0.5],
    ['roll', 1.3],
  ])('a %s is no gain or loss', async (kind, ratio) => {
    const moved = BARS.slice(0, 1300).map((bar, row) =>
      row < 1100 ? bar : [bar[0], ...bar.slice(1, 5).map((price) => price * ratio), bar[5]],
    );
    await followRule(kind, moved.slice(0, 1000));
    await append(kind, moved.slice(1000, 1100));
    await step(kind);
    await create(kind, moved.slice(1099, 1200), { append: true, sameInstrument: true });
    await expect(step(kind)).rejects.toThrow(/may have had a split at 2023-02-16T20:00:00Z, and the test waits/);
    expect(await run('showForward', { name: kind })).toMatchObject({ bars: 100, state: 'held-up' });
    await run('editDataset', {
      dataset: kind,
      ...(kind === 'split' ? { split: [`${iso(1100)}=2:1`] } : { roll: [iso(1100)] }),
    });
    await step(kind);
    await append(kind, moved.slice(1200));
    const { netProfit } = await step(kind);
    const { metrics } = await run('backtest', { dataset: kind, rule: RULE, from: iso(1000), settings: COSTS });
    expect(netProfit).toBeCloseTo(metrics.netProfit, 4);
    expect((await journal(kind)).at(-1).price).toBeCloseTo(moved[1299][4], 9);
  });

  test('a corrected zone is refused, since it would make new bars of old ones', async () => {
    const local = write(csvOf(BARS.slice(0, 1000)).replaceAll(/(?:\.000)?Z/g, ''));
    await run('importDataset', { files: [local], name: 'zoned' });
    await run('startForward', { rule: RULE, dataset: 'zoned', name: 'zoned', settings: COSTS });
    await run('rezoneDataset', { dataset: 'zoned', zone: 'UTC-2' });
    await expect(step('zoned')).rejects.toThrow(/no longer holds the prices/);
    await run('rezoneDataset', { dataset: 'zoned', zone: 'UTC' });
    expect((await step('zoned')).bars).toBe(0);
  });

  test('a renamed dataset is still followed, and other prices under its name are refused', async () => {
    await followRule('named');
    await run('renameDataset', { dataset: 'named', name: 'renamed' });
    await append('renamed', BARS.slice(1000, 1010));
    expect((await step('named')).decided).toBe(10);
    await create(
      'renamed',
      wavyBars(1100, { seed: 5 }).map(([time, ...rest]) => [time, ...rest.map((value) => 7 * value)]),
      { force: true },
    );
    await expect(step('named')).rejects.toThrow(/no longer holds the prices that the test saw/);
    expect(await journal('named')).toHaveLength(10);
  });
});

test("a basket is decided as its backtest is, and a row waits for a member's bar", async () => {
  const members = {
    AAA: wavyBars(1200, { seed: 2 }),
    BBB: wavyBars(1200, { seed: 3 }),
    CCC: wavyBars(1200, { seed: 4 }),
  };
  const add = (from, to, more, symbols = Object.keys(members)) =>
    run('importDataset', {
      name: 'three',
      files: symbols.map((one) => write(csvOf(members[one].slice(from, to)), `${files++}/${one}.csv`)),
      ...more,
    });
  const [rule, settings] = ['rank(change(close, 5) / close)', { ...COSTS, volTarget: 0.2 }];
  clockAt(999, 1);
  await add(0, 1000, { basket: true });
  await run('startForward', { rule, dataset: 'three', name: 'three', settings });
  clockAt(1000, 1);
  await add(1000, 1001, { append: true }, ['AAA', 'BBB']);
  expect((await step('three')).decided).toBe(0);
  await add(1000, 1001, { append: true }, ['CCC']);
  expect((await step('three')).events).toMatchObject([{ type: 'position', late: false, members: { length: 2 } }]);
  clockAt(1199, 1);
  await add(1001, 1200, { append: true });
  const { netProfit, now } = await step('three');
  const { metrics } = await run('backtest', { dataset: 'three', rule, from: iso(1000), settings });
  expect(netProfit).toBeCloseTo(metrics.netProfit, 4);
  expect(now.holdings.map(({ symbol }) => symbol)).toEqual(Object.keys(members));
  expect(await journal('three')).toHaveLength(600);
});

describe('a basket in a watched folder', () => {
  const members = { AAA: wavyBars(1100, { seed: 2 }), BBB: wavyBars(1100, { seed: 3 }) };
  function drop(symbol, to) {
    const file = write(csvOf(members[symbol].slice(0, to)), `members/${symbol}.csv`);
    utimesSync(file, new Date(), new Date(Date.now() - 5000));
  }
  const types = ({ events }) => events.map(({ type }) => type);

  test('takes the files that it was made of for no fault', async () => {
    for (const symbol in members) drop(symbol, 1000);
    await run('importDataset', { name: 'pair', files: [join(folder, 'members')], basket: true });
    const request = { rule: '1', dataset: 'pair', name: 'pair', settings: COSTS, folder: join(folder, 'members') };
    expect((await run('startForward', request)).alerts.join()).not.toMatch(/was not added/);
  });

  test('loses no bar of a member whose file comes a moment later, though the bars are old', async () => {
    drop('AAA', 1010);
    expect((await step('pair')).decided).toBe(0);
    drop('BBB', 1010);
    await step('pair');
    expect(await journal('pair')).toHaveLength(20);
  });

  test('tells once of a member that has stopped, and then waits for it no more', async () => {
    drop('AAA', 1020);
    await step('pair');
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + HOUR_MS });
    const { events } = await step('pair');
    expect(events).toContainEqual(expect.objectContaining({ text: expect.stringMatching(/lately for "BBB"/) }));
    drop('AAA', 1021);
    const next = await step('pair');
    expect([next.decided, types(next).includes('stale')]).toEqual([1, false]);
    for (const symbol in members) drop(symbol, 1022);
    expect((await step('pair')).alerts.join()).not.toMatch(/lately/);
  });
});

test('a member that has stopped holds up no more than a row, though each step brings the others a bar', async () => {
  const members = { AAA: wavyBars(1010, { seed: 2 }), BBB: wavyBars(1010, { seed: 3 }) };
  const fileFor = (symbol, from, to) => write(csvOf(members[symbol].slice(from, to)), `${files++}/${symbol}.csv`);
  clockAt(999, 1);
  await run('importDataset', {
    name: 'halted',
    files: ['AAA', 'BBB'].map((one) => fileFor(one, 0, 1000)),
    basket: true,
  });
  await run('startForward', { rule: '1', dataset: 'halted', name: 'halted', settings: COSTS });
  for (let bar = 1000; bar < 1008; bar++) {
    clockAt(bar, 1);
    await run('importDataset', { name: 'halted', files: [fileFor('AAA', bar, bar + 1)], append: true });
    await step('halted');
  }
  expect((await journal('halted')).map(({ late }) => late).join('')).toBe('11111100');
});

test("a member's bars are as old as the newest file that is not another's", () => {
  const files = { 'AAA.csv': { modified: 1 }, 'all.csv': { modified: 2 }, 'BBB_1h.csv': { modified: 3 } };
  const members = [{ name: 'AAA' }, { name: 'BBB' }];
  expect(members.map(writtenAt({ files }, { members }))).toEqual([2000, 3000]);
  expect(writtenAt({ files }, {})({ name: 'AAA' })).toBe(3000);
});

describe('daily bars from Yahoo', () => {
  async function following(name, shares) {
    const yahoo = await new MockYahoo().start();
    onTestFinished(() => yahoo.close());
    for (const [symbol, terms] of Object.entries(shares)) yahoo.add(symbol, terms);
    const setClock = (time) => vi.setSystemTime((yahoo.now = Date.parse(`2024-03-${time}Z`)));
    vi.useFakeTimers({ toFake: ['Date'] });
    setClock('04T23:00');
    await run('download', {
      source: 'yahoo',
      symbols: Object.keys(shares),
      name,
      interval: '1d',
      address: yahoo.address,
    });
    setClock('05T06:00');
    await run('startForward', { rule: '1', dataset: name, name, settings: COSTS });
    return async (...times) => {
      for (const time of times) await (setClock(time), step(name));
      return (await journal(name)).map(({ symbol, late }) => [symbol, late].join(' ').trim());
    };
  }

  test("a row waits for a fund's price, which comes on the next day", async () => {
    const stepAt = await following('funds', { SPY: {}, FUND: { type: 'MUTUALFUND' } });
    expect(await stepAt('05T21:35', '05T23:00', '06T03:00')).toEqual([]);
    expect((await stepAt('06T05:10')).sort()).toEqual(['FUND 0', 'SPY 0']);
  });

  test("a decision is late once half of its own market's next day has passed", async () => {
    const stepAt = await following('tokyo', { '7203.T': { zone: 'Asia/Tokyo', currency: 'JPY', session: [9, 15] } });
    expect(await stepAt('05T23:00', '07T05:00')).toEqual(['0', '1']);
  });
});

test('appends that feed a test leave few versions, and others all stay', async () => {
  await followRule('fed');
  await create('unfed', BARS.slice(0, 1000));
  for (let bar = 1000; bar < 1016; bar++) for (const name of ['fed', 'unfed']) await append(name, [BARS[bar]]);
  const versions = await Promise.all(['fed', 'unfed'].map((name) => readVersions(workspace, name)));
  expect(versions.map(({ length }) => length)).toEqual([9, 17]);
  expect((await step('fed')).decided).toBe(16);
});

test('a watched folder brings its new files, and a bad one is named and holds up no other', async () => {
  const drop = (name, text) =>
    utimesSync(write(text, `inbox/${name}`), new Date(), new Date(Date.now() - 5000 + files++));
  drop('old.csv', csvOf(BARS.slice(900, 1010)));
  await followRule('watched', BARS.slice(0, 1000), { folder: join(folder, 'inbox') });
  drop('daily.csv', csvOf(wavyBars(30, { interval: 24 * HOUR_MS })));
  drop('half.csv.part', 'time,open');
  drop('new.csv', csvOf(BARS.slice(1010, 1020)));
  await expect(step('watched')).rejects.toThrow(/daily\.csv was not added/);
  drop('new.csv', csvOf(BARS.slice(1010, 1030)));
  expect((await step('watched')).decided).toBe(10);
  expect((await journal('watched')).map(({ time }) => time / 1000)).toEqual(
    BARS.slice(1010, 1030).map(([time]) => time),
  );
});

test('an exchange is followed through an outage, and its funding is paid as in a backtest', async () => {
  const exchange = await new MockBinance().start();
  onTestFinished(() => exchange.close());
  const passHours = (hours) => vi.setSystemTime((exchange.now += hours * HOUR_MS));
  vi.useFakeTimers({ toFake: ['Date'] });
  passHours(0);
  await run('download', {
    source: 'binanceusdm',
    symbols: ['BTC/USDT'],
    name: 'perp',
    interval: '1h',
    address: exchange.address,
  });
  passHours(2);
  const { barTime } = await run('startForward', { rule: '1', dataset: 'perp', name: 'perp', settings: COSTS });
  expect(barTime).toBe('2024-03-10T13:00:00Z');
  for (const hours of [1, 1, 1, 12, 1]) {
    passHours(hours);
    await step('perp');
  }
  const rows = await journal('perp');
  expect(rows.map(({ late }) => late).join('')).toBe('0001111111111100');
  const { metrics } = await run('backtest', {
    dataset: 'perp',
    rule: '1',
    from: '2024-03-10T14:00:00Z',
    settings: COSTS,
  });
  expect(rows.at(-1).netProfit).toBeCloseTo(metrics.netProfit, 6);
  expect(metrics.funding).not.toBe(0);
});

test('forward run prints each event as a line, and ends when the test is stopped', async () => {
  await followRule('running', BARS.slice(0, 1000), { rule: '1' });
  const { ended } = startCli(['forward', 'run', 'running']);
  const decided = (bars) => vi.waitFor(async () => expect(await journal('running')).toHaveLength(bars), 20_000);
  for (const bar of [1000, 1001]) {
    await append('running', [BARS[bar]]);
    await decided(bar - 999);
  }
  await expect(run('deleteForward', { name: 'running' })).rejects.toThrow(/Stop it before/);
  await run('stopForward', { name: 'running' });
  const { stdout, stderr, status } = await ended;
  expect([status, stderr]).toEqual([0, '']);
  expect(
    stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).type)
      .sort(),
  ).toEqual(['position', 'stale']);

  await append('running', [BARS[1002]]);
  await expect(step('running')).rejects.toThrow(/is stopped/);
  await run('resumeForward', { name: 'running' });
  expect((await step('running')).bars).toBe(3);
  await run('stopForward', { name: 'running' });
  await run('deleteForward', { name: 'running' });
  await expect(journal('running')).rejects.toThrow(/no forward test called "running"/);
});

test.each([
  [{}, /Name one model/],
  [{ rule: '1' }, /Name one model/],
  [{ model: 'nobody' }, /no model called "nobody"/],
  [{ model: 'm', name: 'm' }, /already a forward test called "m"/],
  [{ model: 'm', refitEvery: '1M' }, /no period for refits/],
  [{ model: 'm', refitEvery: '5m' }, /at least one bar/],
  [{ rule: '1', dataset: 'wave', refitEvery: '7d' }, /learns nothing/],
  [{ model: 'm', folder: '/nowhere' }, /no folder/],
  [{ model: 'm', settings: { steps: 5 } }, /steps/],
])('%j is refused, and leaves no test behind', async (request, refusal) => {
  await expect(run('startForward', { name: 'refused', ...request })).rejects.toThrow(refusal);
  expect(readdirSync(join(workspace, 'forward')).filter((name) => /refused|partial/.test(name))).toEqual([]);
});
