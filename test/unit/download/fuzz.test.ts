import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { UserError } from '../../../src/contract/errors';
import { fuzzing } from '../../support/fuzz';
import { MINUTE_MS } from '../../support/sources/exchange';
import { MockBinance, MockBybit, MockCoinbase, MockOkx } from '../../support/sources/exchanges';
import { candlesOf, serving } from '../../support/sources/stored';
import { MockYahoo } from '../../support/sources/yahoo';
import { temporaryWorkspace } from '../../support/workspace';

const { workspace, run } = temporaryWorkspace();
vi.setConfig({ maxConcurrency: 12 });
let made = 0;
const download = ({ address }, source, symbol, more) =>
  run('download', { source, symbols: [symbol], name: `f${++made}`, address, ...more });

const EXCHANGES = [
  ['binance', MockBinance, 'BTC/USDT'],
  ['bybit', MockBybit, 'BTC/USDT'],
  ['okx', MockOkx, 'BTC/USDT'],
  ['coinbase', MockCoinbase, 'BTC/USD'],
] as const;
const minutes = (max: number) => fc.integer({ min: 0, max }).map((count) => count * MINUTE_MS);

const histories = fc.record({
  exchange: fc.constantFrom(...EXCHANGES),
  clock: fc.integer({ min: 0, max: 3_600_000 }),
  asked: minutes(20_000),
  listed: minutes(20_000),
  gaps: fc.array(fc.tuple(minutes(20_000), minutes(6000)), { maxLength: 3 }),
  mostRows: fc.constantFrom(Infinity, 299, 200),
});

test.concurrent.each(fc.sample(histories, { ...fuzzing(20), unbiased: true }))(
  'any start, listing, gaps and page size give exactly the closed bars (%#)',
  async ({ exchange: [source, Mock, symbol], clock, asked, listed, gaps, mostRows }) => {
    const mock = Object.assign(await serving(new Mock()), { mostRows });
    mock.now += clock;
    const before = (ago: number): number => mock.now - 30 * MINUTE_MS - ago;
    mock.market(symbol).listedAt = before(listed);
    mock.market(symbol).gaps = gaps.map(([ago, length]) => [before(ago + length), before(ago)]);
    const dataset = await download(mock, source, symbol, {
      interval: '5m',
      from: new Date(before(asked)).toISOString(),
    });
    expect(await candlesOf(workspace, dataset)).toEqual(mock.closed(symbol, 5 * MINUTE_MS, before(asked)));
  },
);

/** Puts a value at the end of a random walk into a reply. */
function damaged(node, [turn, ...rest]: number[], value: unknown): unknown {
  const keys = typeof node === 'object' && node ? Object.keys(node).filter((key) => node[key] !== null) : [];
  if (turn === undefined || keys.length === 0) return value;
  const key = keys[turn % keys.length];
  return Object.assign(node, { [key]: damaged(node[key], rest, value) });
}

const damages = fc.record({
  exchange: fc.constantFrom(...EXCHANGES, null, null, null),
  request: fc.integer({ min: 0, max: 3 }),
  path: fc.array(fc.nat(), { minLength: 1, maxLength: 8, size: 'max' }),
  value: fc.constantFrom(null, undefined, '', 'x', -1, 0, 1e300, [], {}, true),
});

test.concurrent.each(fc.sample(damages, { ...fuzzing(48), unbiased: true }))(
  'a damaged reply ends in sound bars or in a plain error (%#)',
  async ({ exchange, request, path, value }) => {
    const [source, Mock, symbol] = exchange ?? ['yahoo', MockYahoo, 'ACME'];
    const mock = await serving(new Mock());
    if (mock instanceof MockYahoo) mock.add(symbol, { splits: { '2024-03-04': 2 }, dividends: { '2024-03-06': 1 } });
    mock.fail(/./, ...Array(exchange ? request : 0), ({ body }) => ({ body: damaged(body, path, value) }));
    const outcome = await download(mock, source, symbol, { interval: '1d', from: '2024-02-26' }).catch(
      (error) => error,
    );
    if (outcome instanceof Error) return expect(outcome).toBeInstanceOf(UserError);
    for (const [time, open, high, low, close] of await candlesOf(workspace, outcome))
      expect(
        time < Date.parse('2024-03-10') && low > 0 && low <= Math.min(open, close) && high >= Math.max(open, close),
      ).toBe(true);
  },
);
