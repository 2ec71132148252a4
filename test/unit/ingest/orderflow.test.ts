import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { UserError } from '../../../src/contract/errors';
import { featureNames } from '../../../src/features/catalogue';
import { rawFeatures } from '../../../src/features/table';
import { FLAG } from '../../../src/ingest/4-read/order-logs/moex';
import { qsh } from '../../../src/ingest/4-read/order-logs/qsh';
import { loadMarket } from '../../../src/workspace/markets';
import { fuzzing } from '../../support/fuzz';
import { temporaryWorkspace } from '../../support/workspace';

const { run, folder, workspace } = temporaryWorkspace();

/** Moscow time on 3 March 2016, order, amount, deal, deal price, flags. */
const LOG = [
  ['10:00:01', 11, 5, 0, 0, 'FlowStart, Add, Sell, Quote'],
  ['10:00:02', 12, 2, 0, 0, 'Add, Buy, Counter'],
  ['10:00:02', 11, 2, 901, 70.5, 'Fill, Sell, Quote'],
  ['10:00:02', 12, 2, 901, 70.5, 'Fill, Buy, Counter'],
  ['10:00:40', 11, 3, 0, 0, 'Sell, Quote, Moved'],
  ['10:00:40', 13, 3, 0, 0, 'Add, Sell, Quote, Moved'],
  ['10:01:10', 14, 7, 0, 0, 'Add, Buy, Quote'],
  ['10:02:00', 15, 4, 0, 0, 'Add, Sell, Counter'],
  ['10:02:00', 15, 4, 902, 69.75, 'Fill, Sell, Counter'],
  ['10:02:00', 14, 4, 902, 69.75, 'Fill, Buy, Quote'],
  ['10:02:30', 14, 3, 0, 0, 'Buy, Quote, Canceled'],
  ['10:02:31', 16, 9, 903, 50, 'Fill, Buy, NonSystem'],
] as const;
const LATER = [
  ['10:05:00', 20, 1, 0, 0, 'Add, Buy, Counter'],
  ['10:05:00', 20, 1, 904, 71, 'Fill, Buy, Counter'],
] as const;

const asText = (records) =>
  ['Plaza2:X::1:0.25', '', 'Received;ExchTime;OrderId;Price;Amount;AmountRest;DealId;DealPrice;OI;Flags']
    .concat(
      records.map(([clock, order, amount, deal, price, flags]) => {
        const time = `03.03.2016 ${clock}.000`;
        return [time, time, order, 70, amount, 0, deal, String(price).replace('.', ','), 0, flags].join(';');
      }),
    )
    .join('\r\n');

function leb(value, signed = true) {
  const [low, rest] = [((value % 128) + 128) % 128, Math.floor(value / 128)];
  const ends = signed ? rest === (low & 64 ? -1 : 0) : rest === 0;
  return ends ? [low] : [low | 128, ...leb(rest, signed)];
}
const growing = (step) =>
  step >= 0 && step < 268_435_455 ? leb(step, false) : [...leb(268_435_455, false), ...leb(step)];
const text = (words) => [words.length, ...Buffer.from(words)];
const millisecondsAt = (clock) => Date.parse(`2016-03-03T${clock}Z`) + 62_135_596_800_000;

function header(stream) {
  const start = new BigInt64Array([BigInt(millisecondsAt('07:00:00')) * 10_000n]);
  return [
    ...Buffer.from('QScalp History Data'),
    4,
    ...text('test'),
    0,
    ...new Uint8Array(start.buffer),
    1,
    stream,
    ...text('Plaza2:X::1:0.25'),
  ];
}

function asQsh(records) {
  const last = { time: 0, order: 0, deal: 0, price: 0 };
  const step = (field, value) => -last[field] + (last[field] = value);
  const frames = records.flatMap(([clock, order, amount, deal, price, names]) => {
    const flags = names.split(', ').reduce((bits, name) => bits | FLAG[name], 0);
    const fill = deal ? [...growing(step('deal', deal)), ...leb(step('price', price * 4))] : [];
    const id = flags & FLAG.Add ? growing(step('order', order)) : leb(order - last.order);
    return [
      1,
      0b1011 | (deal ? 0b1100000 : 0),
      flags & 255,
      flags >> 8,
      ...growing(step('time', millisecondsAt(clock))),
      ...id,
      ...leb(amount),
      ...fill,
    ];
  });
  return Buffer.from([...header(0x70), ...frames]);
}

async function imported(files: Record<string, string | Buffer>, more = {}) {
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  const paths = Object.keys(files).map((name) => join(folder, name));
  const dataset = await run('importDataset', { files: paths, name: 'log', force: true, ...more });
  const market = await loadMarket(workspace, dataset);
  const names = featureNames('orderflow', dataset.columns);
  const features = Object.fromEntries(
    [...rawFeatures(market, names)].map((values, index) => [names[index], [...values]]),
  );
  return { ...dataset, features };
}

test("a QSH order log gives the paper's 37 features, and its text export and its gzip give the same bars", async () => {
  const { features, first, last, hash, notes } = await imported({ 'a.qsh': asQsh(LOG) });
  expect([first.time, first.volume, last.time, last.volume]).toEqual([
    '2016-03-03T07:00:00Z',
    2,
    '2016-03-03T07:02:00Z',
    4,
  ]);
  expect(Object.keys(features)).toHaveLength(37);
  expect(features).toMatchObject({
    close: [70.5, 69.75],
    'add.count.buy': [1, 1],
    'add.volume.sell': [8, 4],
    'add.volume.difference': [-6, 3],
    'add.volume.ratio': [-0.75, 0.75],
    'fill.volume.buy': [2, 0],
    'fill.volume.sell': [0, 4],
    'fill.count.ratio': [NaN, -1],
    'cancel.volume.buy': [0, 3],
    'move.volume.sell': [3, 0],
  });
  expect(notes.join(' ')).toMatch(
    /1 record of trades and orders made off the order book.*1 1m bar had orders but no trade/,
  );
  expect((await imported({ 'a.txt': asText(LOG) })).hash).toBe(hash);
  expect((await imported({ 'a.qsh': gzipSync(asQsh(LOG)) })).hash).toBe(hash);
});

test('a file that opens by replaying the last one counts nothing twice, whichever is named first', async () => {
  const whole = await imported({ 'whole.qsh': asQsh([...LOG, ...LATER]) });
  expect((await imported({ 'b.qsh': asQsh([...LOG.slice(6), ...LATER]), 'a.qsh': asQsh(LOG) })).hash).toBe(whole.hash);
});

test('a stream of deals, and trades with a side, give the fill features', async () => {
  const deal = (side, time, price, amount) => [0, side | 4 | 32 | 64, ...growing(time), ...leb(price), ...leb(amount)];
  const deals = Buffer.from([...header(0x20), ...deal(1, millisecondsAt('10:00:05'), 280, 3), ...deal(2, 1000, -2, 6)]);
  const trades = 'time,price,amount,side\n2016-03-03T07:00:05Z,70,3,buy\n2016-03-03T07:00:06Z,69.5,6,sell\n';
  const { features } = await imported({ 'deals.qsh': deals });
  expect(Object.keys(features)).toHaveLength(13);
  expect(features).toMatchObject({ body: [-0.5], 'fill.volume.ratio': [-0.5] });
  expect((await imported({ 'trades.csv': trades }, { interval: '1m' })).features).toEqual(features);
});

describe('LOBSTER messages', () => {
  const messages = [
    '34200.1,1,7,10,1005000,-1',
    '34201.5,4,7,4,1005000,-1',
    '34202.25,2,7,1,1005000,-1',
    '34203.0,5,0,2,1004900,1',
  ].join('\n');
  test('give all but the moves, with a fill on the side opposite to the resting order', async () => {
    const { features, first } = await imported({ 'X_2012-06-21_message_1.csv': messages });
    expect(first).toMatchObject({ time: '2012-06-21T13:30:00Z', open: 100.5, close: 100.49, volume: 6 });
    expect(Object.keys(features)).toHaveLength(29);
    expect(features).toMatchObject({ 'fill.volume.buy': [4], 'fill.volume.sell': [2], 'cancel.volume.sell': [1] });
  });
  test('need the date in their name', () =>
    expect(imported({ 'messages.csv': messages })).rejects.toThrow(/date is only in/));
});

test('a damaged QSH file is read or refused with a reason, and never crashes', async () => {
  const [clean, path] = [asQsh([...LOG, ...LATER]), join(folder, 'fuzz.qsh')];
  const changes = fc.array(fc.tuple(fc.integer({ min: 19, max: clean.length - 1 }), fc.nat(255)), { maxLength: 6 });
  const property = fc.asyncProperty(changes, fc.integer({ min: 19, max: 2 * clean.length }), async (damage, length) => {
    const bytes = Buffer.from(clean);
    for (const [at, value] of damage) bytes[at] = value;
    writeFileSync(path, bytes.subarray(0, length));
    const sink = {
      restart() {},
      skip() {},
      event: (...values) => expect([values[0], values[3], values[4]].every((x) => x >= 0 && x < Infinity)).toBe(true),
    };
    await Array.fromAsync(qsh.read({ path, name: 'fuzz.qsh' }, (time) => time, sink)).catch((error) =>
      expect(error).toBeInstanceOf(UserError),
    );
  });
  await fc.assert(property, fuzzing(400));
});
