import { existsSync, readdirSync, readFileSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { updateDownload } from '../../../src/ingest/download/update';
import { datasetForModel, readDataset, readVersions } from '../../../src/workspace/datasets';
import { markInUse } from '../../../src/workspace/in-use';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../../support/sources/exchange';
import { MockBinance, MockBybit, MockOkx } from '../../support/sources/exchanges';
import { startProxy } from '../../support/sources/proxy';
import { candlesOf, ratesOf, serving } from '../../support/sources/stored';
import { temporaryWorkspace } from '../../support/workspace';

const { workspace, run, start, cli } = temporaryWorkspace();
const BTC = 'BTC/USDT';
let made = 0;
const download = ({ address }, more = {}) =>
  run('download', { source: 'binance', symbols: [BTC], name: `u${++made}`, interval: '1h', address, ...more });
const pagesOf = (mock) => mock.requests.filter(({ pathname }) => pathname.endsWith('klines'));
const failureOf = (promise) =>
  promise.then(
    () => expect.unreachable(),
    (error) => error,
  );

test.each(['2019-06-01T00:30Z', '2090-06-01T00:30Z'])(
  "the exchange's clock says which bar is closed, at %s",
  async (now) => {
    const mock = await serving(new MockOkx());
    mock.now = Date.parse(now);
    mock.market(BTC).listedAt = mock.now - 70 * DAY_MS;
    const dataset = await download(mock, { source: 'okx', from: new Date(mock.now - 71 * DAY_MS).toISOString() });
    expect(await candlesOf(workspace, dataset)).toEqual(mock.closed(BTC, HOUR_MS));
  },
);

test('a bar that closes between the look at the clock and the page is left for the next time', async () => {
  const mock = await serving(new MockBinance());
  mock.now = Date.parse('2024-03-10T12:59:59Z');
  mock.onRequest = ({ pathname }) => void (pathname.endsWith('time') || (mock.now += 300));
  expect((await download(mock, { from: '2024-03-10' })).last.time).toBe('2024-03-10T11:00:00Z');
});

test('a bar with no later one beside it is taken only a minute after its end', async () => {
  const mock = await serving(new MockBinance());
  mock.market(BTC).gaps = [[Date.parse('2024-03-10T12:00Z'), Infinity]];
  const { name, last } = await download(mock, { from: '2024-03-10' });
  expect(last.time).toBe('2024-03-10T10:00:00Z');
  mock.now += MINUTE_MS;
  expect(await updateDownload(workspace, name)).toMatchObject({ added: 1 });
});

test('all history of minute bars is found without a request for each empty page before it', async () => {
  const mock = await serving(new MockBinance());
  mock.market(BTC).listedAt = Date.parse('2024-03-08T17:23Z');
  const dataset = await download(mock, { interval: '1m' });
  expect(await candlesOf(workspace, dataset)).toEqual(mock.closed(BTC, MINUTE_MS));
  expect(pagesOf(mock).length).toBeLessThan(25);
});

test('revised bars are taken and counted, and a restated history is refused', async () => {
  const mock = await serving(new MockBinance());
  const { name, hash } = await download(mock, { from: '2024-03-01' });
  expect(await updateDownload(workspace, name)).toMatchObject({ added: 0, revised: 0, dataset: { hash } });
  expect(await readVersions(workspace, name)).toHaveLength(1);

  const { candles } = mock.market(BTC);
  const recent = mock.closed(BTC, HOUR_MS).slice(-40);
  for (const bar of [recent[0], recent[39]]) candles.set(bar[0], bar.with(5, 999));
  mock.now += HOUR_MS;
  const { dataset, ...counts } = await updateDownload(workspace, name);
  expect(counts).toMatchObject({ added: 1, revised: 2 });
  expect(await candlesOf(workspace, dataset)).toEqual(mock.closed(BTC, HOUR_MS, Date.parse('2024-03-01')));

  for (const [time, ...rest] of recent) candles.set(time, [time, ...rest.map((value) => 1000 * value)]);
  const failure = await failureOf(updateDownload(workspace, name));
  expect(failure.reason.code).toBe('source-disagrees');
  expect((await readDataset(workspace, name)).hash).toBe(dataset.hash);
});

test("a bar that is always unsound goes through the importer's checks, which name it by its time", async () => {
  const mock = await serving(new MockBinance());
  const [one, other] = mock.closed(BTC, HOUR_MS).slice(-5);
  mock.market(BTC).candles.set(one[0], one.with(4, 0)).set(other[0], other.with(2, other[3]).with(3, other[2]));
  // So that the open bar differs in each reply.
  mock.onRequest = () => void (mock.now += MINUTE_MS);
  const { bars, notes } = await download(mock, { from: '2024-03-10' });
  expect(bars).toBe(11);
  expect(notes.join('\n')).toMatch(/1 row.*\(2024-03-10T07:00:00Z\).*1 .*\(2024-03-10T08:00:00Z\)/s);
});

test('a temporary failure is told from a lasting one, and a ban is waited out without a request', async () => {
  const mock = await serving(new MockBinance());
  const { name } = await download(mock, { from: '2024-03-10' });
  const outcome = async (fault) => {
    mock.onRequest = () => fault;
    return (await failureOf(updateDownload(workspace, name))).reason.code;
  };
  expect(await outcome({ status: 503, body: '' })).toBe('source-unavailable');
  expect(await outcome({ body: 'rubble' })).toBe('source-unavailable');
  expect(await outcome({ status: 451, body: { code: 0, msg: 'Restricted' } })).toBe('source-refused');
  mock.requests.length = 0;
  for (let call = 0; call < 2; call++)
    expect(await outcome({ status: 418, headers: { 'retry-after': '600' }, body: '' })).toBe('source-unavailable');
  expect(mock.requests).toHaveLength(1);
});

test('run again, it goes further back, adds members, keeps stated costs and survives a delisting', async () => {
  const mock = await serving(new MockBinance());
  const request = { source: 'binanceusdm', name: 'perps', symbols: ['BTCUSDT,eth/usdt'], from: '2024-03-05' };
  await download(mock, request);
  await run('editDataset', { dataset: 'perps', cost: ['rate=0.0002'] });
  mock.now += DAY_MS;
  const symbols = [...request.symbols, 'SOL/USDT'];
  const { members, changes } = await download(mock, { ...request, symbols, from: '2024-03-01', address: undefined });
  expect(members.map(({ instrument }) => instrument.costs.rate)).toEqual([0.0002, 0.0002, 0.0005]);
  for (const member of members) {
    expect(await candlesOf(workspace, member)).toEqual(mock.closed(member.name, HOUR_MS, Date.parse('2024-03-01')));
    const paid = (rates) => rates.filter(([time]) => time > Date.parse('2024-03-01'));
    expect(paid(await ratesOf(workspace, member))).toEqual(paid(mock.market(member.name).funding(0, mock.now)));
  }
  expect(changes.added).toBe(2 * 120 + 252);

  mock.markets = mock.markets.filter(({ base }) => base !== 'ETH');
  mock.now += HOUR_MS;
  const later = await run('updateDownload', { name: 'perps' });
  expect(later).toMatchObject({ changes: { added: 2 }, warnings: [expect.stringContaining('no longer lists ETH')] });
});

test('a request that does not fit the name or the source is refused with its cause', async () => {
  const mock = await serving(new MockBybit());
  const request = { source: 'bybit', name: 'mine', from: '2024-03-09' };
  await download(mock, request);
  await run('resampleDataset', { dataset: 'mine', interval: '4h' });
  const refusals = [
    [{ interval: '4h' }, 'with the interval 1h'],
    [{ symbols: ['ETH/USDT'] }, 'with the symbol BTC/USDT'],
    [{ source: 'okx' }, 'with the source bybit'],
    [{ name: 'mine-4h' }, '--force'],
    [{ name: 'new', symbols: ['BTCUSDT'] }, 'Write BTC/USDT or BTC/USDT:USDT'],
    [{ name: 'new', interval: '7m' }, 'has no bars of "7m"'],
    [{ name: 'new', from: 'yesterday' }, 'yesterday'],
    [{ name: 'new', address: mock.address.replace('//', '//me:secret@') }, 'no password'],
  ];
  for (const [change, words] of refusals)
    await expect(download(mock, { ...request, ...change })).rejects.toThrow(words);
  await expect(run('updateDownload', { name: 'mine-4h' })).rejects.toThrow('was not downloaded');
  expect(await download(mock, { ...request, interval: '4h', force: true })).toMatchObject({ bars: 9, isNew: true });
});

test('funding that covers only the latest bars does not take the place of the assumed carry', async () => {
  const mock = await serving(new MockOkx());
  mock.market('BTC/USDT:USDT').listedAt = Date.parse('2023-01-01');
  const request = { source: 'okx', symbols: ['BTC-USDT-SWAP'], interval: '1d', from: '2023-01-01' };
  const { instrument, warnings } = await download(mock, request);
  expect([instrument.funding, instrument.costs.carryLong]).toEqual([undefined, 0.11]);
  expect(warnings).toContainEqual(expect.stringContaining('funding rates only from 2023-12-09'));
  await expect(download(mock, { ...request, symbols: ['BTC/USD:BTC'] })).rejects.toThrow('inverse contract');
});

test('a kill loses at most a page, and the command line goes through the proxy', async () => {
  const [mock, proxy] = [await serving(new MockBinance()), await startProxy()];
  const args = ['download', 'binance', BTC, '--name', 'killed', '--interval', '5m', '--from', '2024-02-10'];
  args.push('--address', mock.address);
  for (const pages of [4, 3]) {
    const { child, ended } = start(args, { HTTP_PROXY: `http://${proxy.host}` });
    mock.fail(/klines/, ...Array(pages - 1), (proper) => (child.kill('SIGKILL'), proper));
    await ended;
    // As if it had died in the middle of a write.
    const spool = join(workspace, 'downloads', readdirSync(join(workspace, 'downloads'))[0]);
    if (pages === 4) truncateSync(spool, statSync(spool).size - 100);
  }
  expect(proxy.passed).toHaveLength(mock.requests.length);
  mock.requests.length = 0;
  expect(await cli(...args)).toMatchObject({ status: 0, stdout: expect.stringContaining('8,496') });
  expect(pagesOf(mock)).toHaveLength(9 - 4);
  const dataset = await readDataset(workspace, 'killed');
  expect(await candlesOf(workspace, dataset)).toEqual(mock.closed(BTC, 5 * MINUTE_MS, Date.parse('2024-02-10')));
  expect(existsSync(join(workspace, 'downloads'))).toBe(false);
  expect((await cli(...args)).stdout).toContain('No new bar has closed.');
});

test('a bar that closes at a payment of funding waits for the rate, but not for ever', async () => {
  const mock = await serving(new MockBinance());
  const { name } = await download(mock, { source: 'binanceusdm', from: '2024-03-09' });
  mock.now = Date.parse('2024-03-10T16:00:02Z');
  mock.onRequest = ({ pathname }) => (pathname.endsWith('fundingRate') ? { body: [] } : undefined);
  expect(await updateDownload(workspace, name)).toMatchObject({ added: 3, fundingRates: 0 });
  mock.now += MINUTE_MS;
  expect(await updateDownload(workspace, name)).toMatchObject({ added: 1, fundingRates: 0 });
  mock.onRequest = () => undefined;
  expect(await updateDownload(workspace, name)).toMatchObject({ added: 0, fundingRates: 1 });
  mock.now = Date.parse('2024-03-11T00:00:02Z');
  expect(await updateDownload(workspace, name)).toMatchObject({ added: 8, fundingRates: 1 });
});

const own = temporaryWorkspace();

test('update after update leaves few versions and files, and keeps those that a model was made on', async () => {
  const mock = await serving(new MockBinance());
  const symbol = 'BTC/USDT:USDT';
  const { address } = mock;
  await own.run('download', {
    source: 'binanceusdm',
    symbols: [symbol],
    name: 'followed',
    interval: '1h',
    from: '2024-01-01',
    address,
  });
  async function follow(updates) {
    for (let update = 0; update < updates; update++) {
      mock.now += 4 * HOUR_MS;
      await updateDownload(own.workspace, 'followed');
    }
    const files = (folder) => readdirSync(join(own.workspace, 'datasets', folder)).length;
    return [(await readVersions(own.workspace, 'followed')).length, files('bars'), files('funding')];
  }
  await follow(3);
  await own.run('train', { dataset: 'followed', name: 'model', preset: 'ridge' });
  const { hash, instrument } = await readDataset(own.workspace, 'followed');
  await follow(1);
  await markInUse(own.workspace, 'a refit', await readDataset(own.workspace, 'followed'));
  const counts = await follow(12);
  expect(await follow(8)).toEqual(counts);
  // The latest eight, the first download, the model's and the marked one.
  expect(counts[0]).toBe(11);
  expect(mock.requests.filter(({ pathname }) => pathname.endsWith('exchangeInfo'))).toHaveLength(1);

  for (const version of await readVersions(own.workspace, 'followed'))
    expect(await candlesOf(own.workspace, version)).toEqual(mock.closed(symbol, HOUR_MS).slice(0, version.bars));
  const trainedOn = await datasetForModel(own.workspace, { name: 'followed', hash });
  expect(await ratesOf(own.workspace, trainedOn)).toHaveLength(instrument.funding.count);
  expect(readFileSync(join(own.workspace, 'models', 'model.holdout'), 'latin1')).not.toContain('127.0.0.1');
});
