// What files of positions and of funding rates have in common.
import { expect, test } from 'vitest';
import { readPositions, readPositionsBySymbol } from '../../../src/ingest/positions/read-file';
import { encoded } from './encodings';
import { csv, HOUR_MS, run, walk, write } from './support';

const hours = walk(48, HOUR_MS);
const positionsOf = async (content, reading = {}) => [...(await readPositions(write(content), reading)).rows.position];

test('a symbol is chosen from a long file or a wide one, and a basket gets them all', async () => {
  const long = [
    'time,ticker,position',
    '2024-01-01,AAA,1',
    '2024-01-01,BBB,-1',
    '2024-01-02,aaa,0',
    '2024-01-02,BBB,0.5',
  ];
  await expect(positionsOf(long)).rejects.toMatchObject({ reason: { fields: { symbols: ['AAA', 'BBB'] } } });
  await expect(positionsOf(long, { symbol: 'CCC' })).rejects.toMatchObject({ reason: { fields: { wanted: 'CCC' } } });
  expect(await positionsOf(long, { symbol: 'bbb' })).toEqual([-1, 0.5]);
  expect(await positionsOf(['time,AAA,BBB', '2024-01-01,1,-1', '2024-01-02,0,0.5'], { symbol: 'BBB' })).toEqual([
    -1, 0.5,
  ]);
  const all = [...(await readPositionsBySymbol(write(long)))].map(([symbol, { rows }]) => [symbol, ...rows.position]);
  expect(all).toEqual([
    ['AAA', 1, 0],
    ['BBB', -1, 0.5],
  ]);
});

test('a backtest takes the symbol, the encoding and the date order, and quotes what it cannot read', async () => {
  await run('importDataset', { name: 'hours', files: [write(csv(hours))] });
  const text = [
    'Дата;Код;Цена;Позиция',
    '01/02/2024 03:00;X;7;',
    '01/02/2024 04:00;X;8;0,500',
    '01/02/2024 09:00;X;9;0',
  ].join('\n');
  const backtest = (content, flags = {}) =>
    run('backtest', { dataset: 'hours', positions: write(content), settings: {}, ...flags });
  await expect(backtest(encoded(text, 'ibm866'), { encoding: 'ibm866' })).rejects.toThrow(/--date-order/);
  const twin = await backtest(
    ['time,ticker,position', '2024-01-02 04:00,A,0.5', '2024-01-02 04:00,B,1', '2024-01-02 09:00,A,0'],
    { symbol: 'A' },
  );
  const { metrics } = await backtest(encoded(text, 'ibm866'), { encoding: 'ibm866', dateOrder: 'mdy' });
  expect([metrics.trades, metrics.netProfit]).toEqual([1, twin.metrics.netProfit]);
  await expect(backtest(['time,position', '2024-01-02 04:00,1', '2024-01-02 05:00,sell'])).rejects.toThrow(
    /line 3: .*not "sell"/,
  );
});

test("funding is taken for the dataset's own symbol, or the one that is named", async () => {
  await run('importDataset', { name: 'perp', files: [write(csv(hours))], symbol: 'ETHUSDT' });
  const rows = [8, 16, 24].flatMap((hour) => [
    `${hours[hour].iso};BTCUSDT;0,010%`,
    `${hours[hour].iso};ETHUSDT;0,020%`,
  ]);
  const funding = write(encoded(['时间;代码;资金费率', ...rows].join('\n'), 'gb18030'));
  const yearly = async (flags) =>
    (await run('editDataset', { dataset: 'perp', funding, encoding: 'gbk', ...flags })).instrument.funding?.annualRate;
  expect(await yearly({})).toBeCloseTo(0.0002 * 3 * 365, 2);
  expect(await yearly({ symbol: 'BTCUSDT' })).toBeCloseTo(0.0001 * 3 * 365, 2);
  await expect(yearly({ symbol: 'SOLUSDT' })).rejects.toThrow(/"BTCUSDT".*"ETHUSDT".*--symbol/);
});

test('rows of funding with no rate are counted', async () => {
  await run('importDataset', { name: 'patchy', files: [write(csv(hours))] });
  const funding = write([
    'time,rate',
    ...[8, 16, 24, 32].map((hour) => `${hours[hour].iso},${hour === 16 ? '#N/A' : 0.0001}`),
  ]);
  expect((await run('editDataset', { dataset: 'patchy', funding })).instrument.funding).toMatchObject({
    count: 3,
    skipped: 1,
  });
});

test('UTF-8 with one sign that is not ASCII is still UTF-8', async () => {
  expect(await positionsOf(['date,position', '2024-01-01,−1', '2024-01-02,0.5'])).toEqual([-1, 0.5]);
});
