import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { DAY } from '../../../src/contract/time';
import { fitScale, standardise } from '../../../src/features/scaler';
import { featureNames, streamOf } from '../../../src/features/catalogue';
import { close, combine, indicator, previous, rma } from '../../../src/features/indicator';
import { FeatureStream } from '../../../src/features/stream';
import { buildFeatures, rawFeatures } from '../../../src/features/table';
import { sliceMarket } from '../../../src/market/ranges';
import { simulateMarket } from '../../../src/market/simulated';
import { barsOf, marketOf } from '../../support/markets';

const names = featureNames('ohlcv,scaled', []);
const { bars } = simulateMarket('trend', 1, 3000);
const train = { start: 0, end: 2000 };
const tableOf = (changed, more?) => buildFeatures(marketOf({ ...bars, ...changed }, more), names, train).table.data;
const scaled = (factor, from = 0) =>
  Object.fromEntries(
    ['open', 'high', 'low', 'close', 'volume'].map((name) => [
      name,
      bars[name].map((x, bar) => (bar < from ? x : x * factor)),
    ]),
  );
const column = (table, name) => table.filter((_, i) => i % names.length === names.indexOf(name));

describe('the scaler', () => {
  test('is fitted on train alone, whatever the test holds', () => {
    const scale = fitScale(Float64Array.of(1, 2, 3));
    expect(standardise(3, scale)).toBeCloseTo(1.224745, 6);
    expect(standardise(10, { ...scale, clip: null })).toBeCloseTo(9.797959, 6);
    expect(standardise(10, scale)).toBe(6);
  });
  test('reads an empty cell as the mean, and ignores a feature that never varied', () => {
    expect(standardise(NaN, fitScale(Float64Array.of(1, NaN, 3)))).toBe(0);
    expect(fitScale(Float64Array.of(1, NaN, 3))).toMatchObject({ mean: 2, deviation: 1 });
    expect(standardise(7, fitScale(new Float64Array(1000).fill(0.1)))).toBe(0);
  });
});

describe('the built-in features', () => {
  test('change at no earlier bar when later bars do', () => {
    const [before, after, cut] = [tableOf({}), tableOf(scaled(1.01, 2500)), 2500 * names.length];
    expect(after.subarray(0, cut)).toEqual(before.subarray(0, cut));
    expect(after.subarray(cut, cut + names.length)).not.toEqual(before.subarray(cut, cut + names.length));
  });
  test.each([1, 700, 2500])('are the same when the bars are cut off after %i', (end) => {
    const all = [...names, 'open', 'high', 'low', 'close', 'body', 'change'];
    const [whole, cut] = [marketOf(bars), sliceMarket(marketOf(bars), { start: 0, end })].map((market) =>
      Array.from(rawFeatures(market, all), (values) => values.slice(0, end)),
    );
    expect(cut).toEqual(whole);
  });
  test('do not depend on the level of prices or volume', () => {
    const [before, after] = [tableOf({}), tableOf(scaled(1e-7))];
    expect(before.reduce((worst, value, i) => Math.max(worst, Math.abs(value - after[i])), 0)).toBeLessThan(1e-4);
  });
  test('each vary', () => {
    const table = tableOf({});
    // The bars span two days, and each opens at the close before it.
    const few = ['direction', 'gap', 'sinWeek', 'cosWeek'];
    expect(names.filter((name) => new Set(column(table, name)).size < 10)).toEqual(few);
    const gapped = tableOf({ open: bars.open.map((price, bar) => price + (bar % 2)) });
    for (const name of few) expect(new Set(column(gapped, name)).size).toBeGreaterThan(1);
  });
  test('are the same with no volume as with zero volume, and finite where volume comes and goes', () => {
    const absent = tableOf({ volume: null });
    expect(absent).toEqual(tableOf({ volume: new Float64Array(3000) }));
    expect(new Set(column(absent, 'volume'))).toEqual(new Set([0]));
    const patchy = tableOf({ volume: bars.volume.map((volume, bar) => (bar < 50 || bar % 3 ? 0 : volume)) });
    expect(patchy.every(Number.isFinite)).toBe(true);
    expect(new Set(column(patchy, 'volume')).size).toBeGreaterThan(10);
  });
  test('have no time of day on daily bars', () => {
    expect(new Set(column(tableOf({}, { interval: DAY }), 'sin24h'))).toEqual(new Set([0]));
  });
});

describe('a stream', () => {
  const market = sliceMarket(marketOf(bars), { start: 0, end: 400 });
  const viaJson = (state) => JSON.parse(JSON.stringify(state));

  test('gives the same bits however the bars are cut, with its state saved and restored at each cut', () => {
    const all = [...names, 'open', 'high', 'low', 'close', 'body', 'change'];
    const whole = Array.from(rawFeatures(market, all), (values) => [...values]);
    const property = fc.property(fc.uniqueArray(fc.integer({ min: 1, max: 399 }), { maxLength: 60 }), (cuts) => {
      const ends = [...cuts.toSorted((a, b) => a - b), 400];
      let state = streamOf(all, []).save();
      const blocks = ends.map((end, index) => {
        const stream = streamOf(all, []);
        stream.restore(viaJson(state));
        const values = [...stream.update(sliceMarket(market, { start: ends[index - 1] ?? 0, end }))];
        state = stream.save();
        return values;
      });
      expect(all.map((_, feature) => blocks.flatMap((block) => [...block[feature]]))).toEqual(whole);
    });
    fc.assert(property, { seed: 1, numRuns: 10 });
  });

  test('works out equal formulas once, though they were written twice', () => {
    let calls = 0;
    const counted = () => indicator('counted', [rma(close, 4)], 0, ([values]) => (calls++, values));
    const [first, second] = new FeatureStream([rma(counted(), 2), rma(counted(), 3)]).update(market);
    expect(calls).toBe(1);
    expect(first).not.toEqual(second);
  });

  test("gives Wilder's average, and remembers an empty value through JSON", () => {
    const blockOf = (...closes) => marketOf(barsOf(closes));
    expect([...new FeatureStream([rma(close, 2)]).update(blockOf(2, 4, 9))]).toEqual([Float64Array.of(2, 3, 6)]);
    const [before, after] = [0, 1].map(() => new FeatureStream([previous(combine('empty', [close], () => NaN))]));
    Array.from(before.update(blockOf(1)));
    after.restore(viaJson(before.save()));
    expect([...after.update(blockOf(1))]).toEqual([Float64Array.of(NaN)]);
  });
});

describe('the features setting', () => {
  test('columns takes the extra columns and nothing else, even one named like a built-in feature', () => {
    const columns = new Map([['return', Float64Array.from(bars.time, (_, bar) => bar % 2)]]);
    const { table } = buildFeatures(marketOf({ ...bars, columns }), featureNames('columns', ['return']), train);
    expect([table.width, ...table.data.subarray(0, 3)]).toEqual([1, -1, 1, -1]);
  });
  test('names what the dataset cannot give', () => {
    expect(() => featureNames('columns', [])).toThrow(/no extra columns/);
    expect(() => featureNames('ohlcv,rsi', ['macd'])).toThrow(/"rsi".*macd/);
  });
});

test('a known scaler gives the same table, to the bit, though its bars are streamed in blocks', () => {
  const market = marketOf(simulateMarket('trend', 3, 20_000).bars);
  const { table, scaler } = buildFeatures(market, names, train);
  const again = buildFeatures(market, names, scaler).table;
  expect(again.data.findIndex((value, index) => value !== table.data[index])).toBe(-1);
});
