// What a source gets wrong, or changes, is never stored without a word.
import { describe, expect, test } from 'vitest';
import { DAY_MS, HOUR_MS, MockMarket } from '../../support/sources/exchange';
import { MockBinance, MockBybit, MockOkx } from '../../support/sources/exchanges';
import { candlesOf, ratesOf, serving } from '../../support/sources/stored';
import { MockYahoo } from '../../support/sources/yahoo';
import { temporaryWorkspace } from '../../support/workspace';

const { workspace, run } = temporaryWorkspace();
const [BTC, PERPETUAL] = ['BTC/USDT', 'BTC/USDT:USDT'];
let made = 0;
const download = ({ address }, source, symbols, more = {}) =>
  run('download', {
    ...{ source, symbols: [symbols].flat(), name: `s${++made}`, address },
    ...(source === 'yahoo' ? { interval: '1d' } : { interval: '1h', from: '2024-03-05' }),
    ...more,
  });
const update = ({ name }) => run('updateDownload', { name });
/** Changes every reply at a path. */
const always = (mock, path: RegExp, change) =>
  (mock.onRequest = ({ pathname }) => (path.test(pathname) ? (proper) => (change(proper.body), proper) : undefined));

describe.concurrent('an exchange', () => {
  test('that delists a spot market does not go on with its perpetual future', async () => {
    const mock = await serving(new MockBybit());
    const spot = mock.market(BTC);
    const dataset = await download(mock, 'bybit', BTC);
    for (const bar of mock.closed(BTC, HOUR_MS)) mock.market(PERPETUAL).candles.set(bar[0], bar);
    mock.markets = mock.markets.filter((market) => market !== spot);
    mock.now += HOUR_MS;
    // The second time, it has the new list of markets.
    for (let turn = 0; turn < 2; turn++) await expect(update(dataset)).rejects.toThrow('no longer lists BTC/USDT.');
    await expect(download(mock, 'bybit', BTC)).rejects.toThrow('Did you mean BTC/USDT:USDT');
  });

  test('takes symbols as traders type them', async () => {
    const mock = await serving(new MockBybit());
    mock.markets.push(new MockMarket('WIF', 'USDT', true));
    const typed = ['btc-usdt:usdt', 'ethusdt.p', 'SOL-USDT-PERP', 'wifusdt', 'sol/usdt', 'ETH_USDT.P'];
    const { members } = await download(mock, 'bybit', typed);
    expect(members.map(({ name }) => name.replace('/USDT', ''))).toEqual([
      'BTC:USDT',
      'ETH:USDT',
      'SOL',
      'SOL:USDT',
      'WIF:USDT',
    ]);
    await expect(download(mock, 'bybit', 'btc')).rejects.toThrow('Did you mean BTC/USDT or BTC/USDT:USDT?');
  });

  test('that keeps sending two versions of a bar, or one between the hours, is reported', async () => {
    const mock = await serving(new MockBinance());
    const [twice, late] = ['2024-03-06T03:00Z', '2024-03-07T03:00Z'].map(Date.parse);
    always(mock, /klines/, (rows) => {
      for (const row of [...rows]) {
        if (row[0] === twice) rows.push(row.with(4, row[1]));
        if (row[0] === late) row[0] += 14_789;
      }
    });
    const { notes, warnings } = await download(mock, 'binance', BTC);
    expect(notes).toContainEqual(expect.stringMatching(/repeating a time.*2024-03-06T03:00/));
    expect(warnings).toEqual([expect.stringMatching(/1 bar with an opening time between.*2024-03-07T03:00:14/)]);
  });

  test('that garbles a time once is asked again', async () => {
    const mock = await serving(new MockBinance());
    mock.fail(/klines/, (proper) => ((proper.body[7][0] += 1000), proper));
    const dataset = await download(mock, 'binance', BTC);
    expect(await candlesOf(workspace, dataset)).toEqual(mock.closed(BTC, HOUR_MS, Date.parse('2024-03-05')));
  });

  test('has its missing days reported, by an update too, and no gap that it does not have', async () => {
    const mock = await serving(new MockBinance());
    const day = (date: string): [number, number] => [Date.parse(date), Date.parse(date) + DAY_MS];
    Object.assign(mock.market(BTC), {
      listedAt: Date.parse('2023-01-01'),
      gaps: [day('2024-03-02'), day('2024-03-12')],
    });
    const request = { name: 'days', interval: '1d', from: '2023-06-01' };
    const first = await download(mock, 'binance', BTC, request);
    expect(first.notes).toContainEqual(expect.stringMatching(/^1 gap.*before 2024-03-03/));
    mock.now += 5 * DAY_MS;
    const { warnings } = await download(mock, 'binance', BTC, { ...request, from: '2023-05-01' });
    expect(warnings).toEqual([expect.stringMatching(/^1 gap.*before 2024-03-13/)]);
  });

  test('has rates left out that nobody pays', async () => {
    const mock = await serving(new MockBinance());
    const rates = mock.market(PERPETUAL).funding(Date.parse('2024-03-04'), mock.now);
    const sent = { [rates[5][0] + 3]: '12.5', [rates[9][0] + 3]: '' };
    always(mock, /fundingRate/, (rows) =>
      rows.forEach((row) => (row.fundingRate = sent[row.fundingTime] ?? row.fundingRate)),
    );
    const dataset = await download(mock, 'binanceusdm', BTC);
    expect(await ratesOf(workspace, dataset)).toEqual(rates.filter((_, at) => at !== 5 && at !== 9));
    expect(dataset.warnings).toEqual([expect.stringContaining('2 funding rates with no number or over 5%')]);
  });

  test('that has halted a market, or moved a close far, is reported once', async () => {
    const mock = await serving(new MockBinance());
    always(mock, /exchangeInfo/, ({ symbols }) => (symbols[0].status = 'BREAK'));
    const dataset = await download(mock, 'binance', BTC);
    expect(dataset.warnings).toEqual([expect.stringContaining('as not trading now')]);
    const [time, ...rest] = mock.closed(BTC, HOUR_MS).at(-1);
    mock.market(BTC).candles.set(time, [time, ...rest.map((value) => 1.02 * value)]);
    expect((await update(dataset)).warnings).toEqual([expect.stringContaining('moved 1 close by over 1%')]);
  });

  test('OKX is believed that a bar is still open, and asked again after its time-out with the status 400', async () => {
    const mock = await serving(new MockOkx());
    const unconfirmed = (proper) => ((proper.body.data[1][8] = '0'), proper);
    mock.fail(/candles/, { status: 400, body: { code: '50004', msg: 'Timeout', data: [] } }, unconfirmed);
    const dataset = await download(mock, 'okx', BTC);
    expect(dataset.last.time).toBe('2024-03-10T10:00:00Z');
    expect((await update(dataset)).last.time).toBe('2024-03-10T11:00:00Z');
  });
});

describe.concurrent('Yahoo', () => {
  const listed = ({ adjustments }) => adjustments.map(({ time, confirmed }) => [time.slice(0, 10), confirmed]);
  const rowOf = ({ timestamp }, date: string) => timestamp.findIndex((time) => 1000 * time > Date.parse(date));

  test('has a dividend counted only if the prices bear it out, and not twice', async () => {
    const mock = await serving(new MockYahoo());
    const dividends = { '2023-03-06': 200, '2023-04-03': 900, '2023-05-08': 3, '2023-05-10': 3, '2023-08-07': 100 };
    mock.add('ACME', { dividends });
    always(
      mock,
      /chart/,
      ({
        chart: {
          result: [reply],
        },
      }) => {
        const { open, high, low, close } = reply.indicators.quote[0];
        for (const prices of [open, high, low, close])
          for (let row = rowOf(reply, '2023-08-07'); row < prices.length; row++) prices[row] *= 0.75;
      },
    );
    const dataset = await download(mock, 'yahoo', 'ACME');
    expect(listed(dataset)).toEqual([
      ['2023-05-08', true],
      ['2023-08-07', true],
    ]);
    expect(dataset.warnings.join('\n')).toMatch(/03-06.*too large.*\n.*04-03.*too large.*\n.*05-10.*repeats/);
  });

  test('keeps a dividend whose day before has no close', async () => {
    const mock = await serving(new MockYahoo());
    mock.add('ACME', { dividends: { '2023-03-07': 2 } });
    always(
      mock,
      /chart/,
      ({
        chart: {
          result: [reply],
        },
      }) => (reply.indicators.quote[0].close[rowOf(reply, '2023-03-06')] = null),
    );
    expect(listed(await download(mock, 'yahoo', 'ACME'))).toEqual([['2023-03-07', true]]);
  });

  test('has a dividend counted once after it corrects the date, or the price on that date', async () => {
    const mock = await serving(new MockYahoo());
    const share = mock.add('ACME', { dividends: { '2024-02-20': 2, '2024-02-27': 2 } });
    const dataset = await download(mock, 'yahoo', 'ACME');
    share.dividends = { '2024-02-20': 2, '2024-02-29': 2 };
    const once = [
      ['2024-02-20', true],
      ['2024-02-29', true],
    ];
    expect(listed(await update(dataset))).toEqual(once);
    always(
      mock,
      /chart/,
      ({
        chart: {
          result: [reply],
        },
      }) => (reply.indicators.quote[0].open[rowOf(reply, '2024-02-29')] *= 0.995),
    );
    expect(listed(await update(dataset))).toEqual(once);
  });

  test('does not join the bars of a company that has taken over a symbol', async () => {
    const mock = await serving(new MockYahoo());
    const [share] = [mock.add('ACME'), mock.add('BRK-B')];
    const [one, basket] = [await download(mock, 'yahoo', 'ACME'), await download(mock, 'yahoo', ['ACME', 'BRK-B'])];
    share.listed = '2024-05-01';
    mock.now += 70 * DAY_MS;
    await expect(update(one)).rejects.toThrow("may now be another instrument's");
    const { members, warnings } = await update(basket);
    expect(members.map(({ last }) => last.time.slice(0, 10))).toEqual(['2024-03-08', '2024-05-17']);
    expect(warnings).toEqual([expect.stringContaining('no longer lists ACME')]);
    await expect(download(mock, 'yahoo', 'brk.b')).rejects.toThrow('Did you mean BRK-B?');
  });
});
