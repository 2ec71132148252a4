import { describe, expect, test } from 'vitest';
import { callAt, choicesAt } from '../../../renderer/controls/completion';
import { DAY, formatTime, HOUR, MINUTE } from '../../../src/contract/time';
import { formulaValues } from '../../../src/features/formula/values';
import { termsOf } from '../../../src/features/formula/terms';
import { INDICATOR_SETS } from '../../../src/features/indicator-sets';
import { simulateMarket } from '../../../src/market/simulated';
import { barsOf, marketOf } from '../../support/markets';
import { temporaryWorkspace } from '../../support/workspace';

const { run, addDataset } = temporaryWorkspace();

describe('ready-made sets', () => {
  test.each([MINUTE, HOUR, DAY, 7 * DAY])('depend on no level of price or volume, on bars of %d µs', (interval) => {
    const { bars: made } = simulateMarket('trend', 1, interval === MINUTE ? 25_000 : 3000);
    const bars = { ...made, time: made.time.map((_, row) => 4 * DAY + row * interval) };
    const [open, high, low, close] = ['open', 'high', 'low', 'close'].map((part) =>
      bars[part].map((price) => 4 * price),
    );
    const scaled = { ...bars, open, high, low, close, volume: bars.volume.map((volume) => 8 * volume) };
    const formulas = [...INDICATOR_SETS.values()].flatMap((set) => set.formulas(interval));
    const [own, others] = [bars, scaled].map((one) =>
      Array.from(formulaValues(marketOf(one, { interval }), formulas), (values) => values.at(-1)),
    );
    formulas.forEach((formula, index) => expect(others[index], formula).toBeCloseTo(own[index], 8));
  });

  test('are added by name, and say why some bars cannot give them', async () => {
    await addDataset('closes', barsOf(Array.from({ length: 2000 }, (_, bar) => 100 + Math.sin(bar))));
    const { features } = await run('planTraining', { dataset: 'closes', feature: ['ta-oscillators'] });
    const sets = await run('listInputSets', { dataset: 'closes' });
    expect(features.slice(-5)).toEqual(sets.find(({ name }) => name === 'ta-oscillators').members);
    expect(sets.find(({ name }) => name === 'ta-volume').refusal).toMatch(/needs volume/);
    await expect(run('planTraining', { dataset: 'closes', feature: ['ta-trends'] })).rejects.toThrow(/ta-trend\b/);
  });
});

test("a chart's formulas are those of the dataset's bars at any timeframe, and on prices at the candles' level", async () => {
  const closes = Array.from({ length: 3000 }, (_, bar) => (100 + 5 * Math.sin(bar / 7)) / (bar < 1500 ? 1 : 2));
  const bars = barsOf(closes, closes);
  const adjustments = [{ time: formatTime(bars.time[1500]), kind: 'split', ratio: 0.5, confirmed: true }];
  await addDataset('split', bars, { adjustments });
  const request = { source: { kind: 'rule', rule: '1', dataset: 'split' } };
  const { version, rows } = await run('inspect', request);
  const formulas = [
    { formula: 'close', onPrices: true },
    { formula: 'lacking + 1', onPrices: false },
    { formula: 'rsi(close, 100)', onPrices: false },
  ];
  const [{ values: rsi }] = (await run('formula', { dataset: 'split', formulas: ['rsi(close, 100)'] })).columns;

  for (const maxCandles of [30, 2000]) {
    const window = JSON.parse(await run('chartWindow', { ...request, version, view: rows, maxCandles, formulas }));
    expect(window.refusedFormulas).toEqual(['lacking + 1']);
    for (const {
      start,
      end,
      close,
      formulas: [price, own],
    } of window.candles) {
      const known = rsi.slice(start, end).filter(Number.isFinite);
      expect(price.close).toBe(close);
      expect(own).toEqual(
        known.length > 0 ? { close: known.at(-1), low: Math.min(...known), high: Math.max(...known) } : null,
      );
    }
  }
});

test("another dataset's price and a fixed level are drawn where they stood beside the printed close", async () => {
  const [own, other] = [
    [100, 100, 50, 50],
    [120, 30, 30, 30],
  ].map((closes) => barsOf(closes, closes));
  const split = (row: number, ratio: number) => ({
    adjustments: [{ time: formatTime(own.time[row]), kind: 'split', ratio, confirmed: true }],
  });
  await addDataset('halved', own, split(2, 0.5));
  await addDataset('quartered', other, split(1, 0.25));
  const request = { source: { kind: 'rule', rule: '1', dataset: 'halved' } };
  const { version, rows } = await run('inspect', request);
  const formulas = [
    { formula: 'of("quartered", close)', onPrices: false },
    { formula: 'of("quartered", close)', onPrices: true },
    { formula: '80', onPrices: true },
  ];
  const { candles } = JSON.parse(
    await run('chartWindow', { ...request, version, view: rows, maxCandles: 30, formulas }),
  );
  expect(formulas.map((_, line) => candles.map((candle) => candle.formulas[line].close))).toEqual([
    [120, 30, 30, 30],
    [60, 15, 30, 30],
    [40, 40, 80, 80],
  ]);
});

describe('completion', () => {
  const terms = termsOf(['funding rate'], ['eth']);
  const first = (typed: string) => {
    const choice = choicesAt(typed.replace('|', ''), typed.indexOf('|'), terms).at(0);
    return choice && `${choice.text.slice(0, choice.cursor)}|${choice.text.slice(choice.cursor)}`;
  };

  test.each([
    ['1 + RS|', '1 + rsi(|'],
    ['em|x(close, 5)', 'ema|(close, 5)'],
    ['sma(fund|, 5)', 'sma(column("funding rate")|, 5)'],
    ['bollinger|', 'bbUpper(|'],
    ['of("e|', 'of("eth", |'],
    ['of("e|x", close)', 'of("eth"|, close)'],
    ['on("1d|', undefined],
    ['sma(close, 1e|', undefined],
  ])('%s becomes %s', (typed, completed) => expect(first(typed)).toBe(completed));

  test('knows which function the cursor is in', () => {
    expect(callAt('zscore(rsi(close, 14), (1 + ', 28, terms).name).toBe('zscore');
  });
});
