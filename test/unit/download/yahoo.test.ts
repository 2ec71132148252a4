import { expect, test } from 'vitest';
import { updateDownload } from '../../../src/ingest/download/update';
import { loadMarket } from '../../../src/workspace/markets';
import { DAY_MS } from '../../support/sources/exchange';
import { candlesOf, serving } from '../../support/sources/stored';
import { MockYahoo } from '../../support/sources/yahoo';
import { temporaryWorkspace } from '../../support/workspace';

const { workspace, run } = temporaryWorkspace();
let made = 0;
const download = ({ address }, symbols, more = {}) =>
  run('download', { source: 'yahoo', symbols: [symbols].flat(), name: `y${++made}`, interval: '1d', address, ...more });
const listed = ({ adjustments }) =>
  adjustments.map(({ time, kind, confirmed }) => [time.slice(0, 10), kind, confirmed]);

test('prices are stored as traded, with splits and dividends that make the returns of a holder', async () => {
  const mock = await serving(new MockYahoo());
  const share = mock.add('ACME', {
    splits: { '2023-06-05': 4 },
    dividends: { '2023-03-06': 2 },
    holidays: ['2023-07-04'],
  });
  const dataset = await download(mock, 'acme');
  const traded = share.traded(mock.now);
  expect(await candlesOf(workspace, dataset)).toEqual(traded);
  expect(listed(dataset)).toEqual([
    ['2023-03-06', 'dividend', true],
    ['2023-06-05', 'split', true],
  ]);
  expect(dataset.instrument).toMatchObject({ zone: 'America/New_York', currency: 'USD', hours: { close: '16:00' } });
  expect(dataset.instrument.assumed).toContain('perUnit');

  const { close } = (await loadMarket(workspace, dataset)).bars;
  const [paid, split] = ['2023-03-06', '2023-06-05'].map((date) => traded.findIndex(([at]) => at === Date.parse(date)));
  expect(close[paid] / close[paid - 1]).toBeCloseTo(traded[paid][4] / (traded[paid - 1][4] - 2), 6);
  expect(close[split] / close[split - 1]).toBeCloseTo((4 * traded[split][4]) / traded[split - 1][4], 9);
});

test('a later split, which makes Yahoo restate its history, revises no bar; a late dividend is taken up', async () => {
  const mock = await serving(new MockYahoo());
  const share = mock.add('ACME', { splits: { '2024-03-12': 3 } });
  const { name } = await download(mock, 'ACME');
  // In the session of the split, whose own bar is still open.
  mock.now = Date.parse('2024-03-12T15:00Z');
  expect(await updateDownload(workspace, name)).toMatchObject({ added: 1, revised: 0, dataset: { adjustments: [] } });
  mock.now += 2 * DAY_MS;
  const { dataset, ...counts } = await updateDownload(workspace, name);
  expect(counts).toMatchObject({ added: 2, revised: 0 });
  expect(await candlesOf(workspace, dataset)).toEqual(share.traded(mock.now).slice(0, -1));

  share.dividends['2024-03-07'] = 1;
  expect(listed((await updateDownload(workspace, name)).dataset)).toEqual([
    ['2024-03-07', 'dividend', true],
    ['2024-03-12', 'split', true],
  ]);
  await run('editDataset', { dataset: name, drop: ['2024-03-07'] });
  expect(listed((await updateDownload(workspace, name)).dataset)).toEqual([['2024-03-12', 'split', true]]);
});

test("a day's bar waits until after the close, and a fund's until the next day", async () => {
  const mock = await serving(new MockYahoo());
  mock.add('ACME');
  mock.add('FUNDX', { type: 'MUTUALFUND' });
  const lastDates = async (now) => {
    mock.now = Date.parse(now);
    return (await download(mock, ['ACME', 'FUNDX'], { from: '2024-03-01' })).members.map(({ last }) =>
      last.time.slice(8, 10),
    );
  };
  expect(await lastDates('2024-03-12T20:10Z')).toEqual(['11', '11']);
  expect(await lastDates('2024-03-12T20:31Z')).toEqual(['12', '11']);
  expect(await lastDates('2024-03-13T04:01Z')).toEqual(['12', '12']);
});

test('a basket across zones keeps trading dates, and pence are counted in pounds', async () => {
  const mock = await serving(new MockYahoo());
  const shares = [
    mock.add('^N225', { zone: 'Asia/Tokyo', currency: 'JPY', type: 'INDEX', session: [9, 15] }),
    mock.add('AIR.NZ', { zone: 'Pacific/Auckland', currency: 'NZD', session: [10, 16.75] }),
    mock.add('VOD.L', { zone: 'Europe/London', currency: 'GBp', session: [8, 16.5], splits: { '2023-09-04': 0.1 } }),
  ];
  const { members } = await download(
    mock,
    shares.map(({ symbol }) => symbol),
  );
  for (const share of shares) {
    const member = members.find(({ name }) => name === share.symbol);
    const prices = (rows) => rows.map((row) => row.slice(0, 5));
    expect(prices(await candlesOf(workspace, member))).toEqual(prices(share.traded(mock.now)));
    expect(member.instrument.zone).toBe(share.zone);
  }
  expect(members.find(({ name }) => name === 'VOD.L')).toMatchObject({
    class: 'Equity',
    instrument: { currency: 'GBP', multiplier: 0.01 },
    adjustments: [{ kind: 'split', ratio: 10 }],
  });
});

test('it is exact through 429s and garbage, a last day sent twice, and a split that was not restated', async () => {
  const mock = await serving(new MockYahoo());
  const share = mock.add('ACME', { splits: { '2023-06-05': 4 } });
  const changed = (change) => (proper) => (change(proper.body.chart.result[0]), proper);
  mock.fail(
    /chart/,
    { status: 429, headers: { 'retry-after': '0.05' }, body: 'Too Many Requests' },
    { body: '<html>Consent</html>' },
    changed(({ indicators }) => indicators.quote[0].close.pop()),
    changed(({ timestamp, indicators: { quote } }) => {
      const row = timestamp.findIndex((time) => 1000 * time > Date.parse('2023-06-05'));
      for (const [name, values] of Object.entries(quote[0])) {
        for (let at = 0; at < row; at++) values[at] *= name === 'volume' ? 1 / 4 : 4;
        values.splice(-1, 0, 1);
      }
      timestamp.push(timestamp.at(-1) + 6.5 * 3600);
    }),
  );
  expect(await candlesOf(workspace, await download(mock, 'ACME'))).toEqual(share.traded(mock.now));
});

test('a basket that fails at one symbol does not fetch the others again', async () => {
  const mock = await serving(new MockYahoo());
  mock.add('ACME');
  mock.add('CL=F', { type: 'FUTURE' });
  await expect(download(mock, ['ACME', 'NOPE'], { name: 'mine' })).rejects.toThrow('does not list "NOPE"');
  await expect(download(mock, ['ACME', 'CL=F'], { name: 'mine' })).rejects.toThrow('only shares, funds and indexes');
  expect(mock.requests.filter(({ pathname }) => pathname.endsWith('ACME'))).toHaveLength(1);
  await expect(download(mock, 'ACME', { interval: '1h' })).rejects.toThrow('Take 1d');
  await expect(download(mock, 'ACME', { from: '2025-01-01' })).rejects.toThrow(
    'no closed bars of ACME from 2025-01-01',
  );
});
