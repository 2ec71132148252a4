import { describe, expect, test, vi } from 'vitest';
import { updateDownload } from '../../../src/ingest/download/update';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../../support/sources/exchange';
import { MockBinance, MockBybit, MockCoinbase, MockKraken, MockOkx } from '../../support/sources/exchanges';
import { candlesOf, ratesOf, serving } from '../../support/sources/stored';
import { temporaryWorkspace } from '../../support/workspace';

const { workspace, run } = temporaryWorkspace();
vi.stubEnv('HOLDOUT_TIMEOUT', '2');
// They spend their time in the exchanges' rate limits.
vi.setConfig({ maxConcurrency: 20 });
let made = 0;
const download = ({ address }, source, symbols, more = {}) =>
  run('download', { source, symbols: [symbols].flat(), name: `d${++made}`, interval: '1h', address, ...more });

const CANDLES = /klines?$|candles$|OHLC$/;
const EXCHANGES = [
  { source: 'binance', Mock: MockBinance, symbol: 'BTC/USDT', rate: 0.001, lot: 0.00001 },
  { source: 'binanceus', Mock: MockBinance, symbol: 'BTC/USDT', rate: 0.001, lot: 0.00001 },
  { source: 'binanceusdm', Mock: MockBinance, symbol: 'BTC/USDT:USDT', rate: 0.0005, lot: 0.001 },
  { source: 'bybit', Mock: MockBybit, symbol: 'BTC/USDT', rate: 0.001, lot: 0.000001 },
  { source: 'bybit', Mock: MockBybit, symbol: 'BTC/USDT:USDT', rate: 0.0006, lot: 0.001 },
  { source: 'okx', Mock: MockOkx, symbol: 'BTC/USDT', rate: 0.0015, lot: 1e-8 },
  { source: 'okx', Mock: MockOkx, symbol: 'BTC/USDT:USDT', rate: 0.0005, lot: 0.001 },
  { source: 'coinbase', Mock: MockCoinbase, symbol: 'BTC/USD', rate: 0.006, lot: 1e-8 },
];

describe.concurrent.each(EXCHANGES)('$symbol on $source', ({ source, Mock, symbol, rate, lot }) => {
  test('is whole across a gap of several pages, has no open bar, and later gains only what is new', async () => {
    const mock = await serving(new Mock());
    const market = mock.market(symbol);
    market.gaps = [[Date.parse('2024-01-20T05:00Z'), Date.parse('2024-02-18T00:00Z')]];
    const dataset = await download(mock, source, symbol, { from: '2023-12-01' });
    expect(await candlesOf(workspace, dataset)).toEqual(mock.closed(symbol, HOUR_MS));
    expect(dataset.last.time).toBe('2024-03-10T11:00:00Z');
    expect(dataset.instrument).toMatchObject({ currency: market.quote, multiplier: 1, lot, costs: { rate } });
    expect(dataset.instrument.assumed).toContain('rate');

    mock.now += 13 * HOUR_MS;
    mock.requests.length = 0;
    const { added, revised, dataset: later } = await updateDownload(workspace, dataset.name);
    expect([added, revised]).toEqual([13, 0]);
    expect(await candlesOf(workspace, later)).toEqual(mock.closed(symbol, HOUR_MS));
    expect(mock.requests.filter(({ pathname }) => !/funding/.test(pathname))).toHaveLength(2);
    if (market.isPerpetual) expect(await ratesOf(workspace, later)).toEqual(market.funding(0, mock.now));
    else expect(later.instrument.funding).toBeUndefined();
  });
});

describe.concurrent.each([EXCHANGES[0], EXCHANGES[4], EXCHANGES[6], EXCHANGES[7]])(
  '$source',
  ({ source, Mock, symbol }) => {
    const from = '2024-03-05';
    const expected = (mock, interval = HOUR_MS) => mock.closed(symbol, interval, Date.parse(from));

    test('is exact when the server cuts its pages short, and in days of UTC', async () => {
      const mock = await serving(new Mock());
      mock.mostRows = 50;
      mock.market(symbol).fundingEvery = HOUR_MS;
      const dataset = await download(mock, source, symbol, { from });
      expect(await candlesOf(workspace, dataset)).toEqual(expected(mock));
      if (mock.market(symbol).isPerpetual)
        expect(await ratesOf(workspace, dataset)).toEqual(
          mock.market(symbol).funding(Date.parse(from) - DAY_MS, mock.now),
        );
      const daily = await download(mock, source, symbol, { from, interval: '1d' });
      expect(await candlesOf(workspace, daily)).toEqual(expected(mock, DAY_MS));
    });

    test('is exact through 429s, time-outs, broken connections, garbage and repeats', async () => {
      const mock = await serving(new Mock());
      const inRows = (change) => (proper) => {
        const body = structuredClone(proper.body);
        change(body.result?.list ?? body.data ?? body);
        return { body };
      };
      let earlier;
      const faults = [
        { status: 429, headers: { 'retry-after': '0.05' }, body: 'Too many requests' },
        'hang',
        'cut',
        { body: '<html>Just a moment…</html>' },
        { body: {} },
        { status: 502, body: '' },
        inRows((rows) => (rows[3][4] = 'n/a')),
        inRows((rows) => (rows[3][0] = null)),
        inRows((rows) => rows.splice(5, 0, rows[4].with(4, rows[4][1]))),
        inRows((rows) => rows.splice(5, 0, rows[4])),
        inRows((rows) => rows.splice(0)),
        () => earlier,
      ];
      // Each is met at a request of its own, after one that goes well.
      let turn = 0;
      mock.mostRows = 7;
      mock.onRequest = ({ pathname }) => {
        if (!CANDLES.test(pathname)) return;
        return turn++ % 2 === 0 ? (proper) => (earlier = proper) : faults.shift();
      };
      const dataset = await download(mock, source, symbol, { from });
      expect(faults).toEqual([]);
      expect(await candlesOf(workspace, dataset)).toEqual(expected(mock));
    });
  },
);

test.concurrent('Kraken gives its latest 720 bars and says so, and its last row is never taken', async () => {
  const mock = await serving(new MockKraken());
  mock.lag = 5 * MINUTE_MS;
  mock.fail(/OHLC/, { body: { error: ['EService:Unavailable'] } }, { body: { error: [], result: {} } });
  const dataset = await download(mock, 'kraken', 'XBTUSD', { from: '2024-01-01' });
  expect(dataset).toMatchObject({ symbol: 'BTC/USD', bars: 719, instrument: { costs: { rate: 0.004 } } });
  // The hour to 12:00 is over by its clock, and is still the last row.
  expect(await candlesOf(workspace, dataset)).toEqual(mock.closed('BTC/USD', HOUR_MS).slice(-720, -1));
  expect(dataset.warnings).toEqual([expect.stringContaining('serves only its latest 720 bars')]);

  mock.now += 10 * MINUTE_MS;
  expect(await updateDownload(workspace, dataset.name)).toMatchObject({ added: 1, revised: 0, warnings: [] });
  mock.now += 800 * HOUR_MS;
  expect(await updateDownload(workspace, dataset.name)).toMatchObject({ added: 719, warnings: [{}] });
});
