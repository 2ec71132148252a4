import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { formatTime, HOUR } from '../../../src/contract/time';
import { Random } from '../../../src/market/random';
import { simulateMarket } from '../../../src/market/simulated';
import { rivalsPanel } from '../../../src/presentation/rivals';
import { barsOf, FREE, PLANTED_COSTS } from '../../support/markets';
import { walk } from '../../support/walks';
import { temporaryWorkspace } from '../../support/workspace';

function hourly(kind, seed) {
  const { bars } = simulateMarket(kind, seed, 9000);
  return { ...bars, time: bars.time.map((_, bar) => Date.UTC(2024, 0, 1) * 1000 + bar * HOUR) };
}
const bars = hourly('trend', 4);
const SHAPE = { ...PLANTED_COSTS, folds: 2, seeds: 1 };
const STUDY = { dataset: 'bars', name: 's', preset: 'rrl', settings: { ...SHAPE, epochs: 20, starts: 2 } };
const [SLOW, CONTRARY] = ['sign(close - sma(close, 300))', '-sign(ema(close, 3) - ema(close, 30))'];
const byKind = ({ rivals }, kind) => rivals.find((rival) => rival.kind === kind);

function workspaceWith(own = bars) {
  const made = temporaryWorkspace();
  beforeAll(() => made.addDataset('bars', own, { simulated: true, interval: HOUR }));
  const backtest = (rule, more = {}) =>
    made.run('backtest', { dataset: 'bars', rule, settings: PLANTED_COSTS, ...more });
  return { ...made, backtest };
}

describe('a study with rivals', () => {
  const { run, cli, backtest, folder } = workspaceWith();
  let study, period;
  beforeAll(async () => {
    study = await run('study', { ...STUDY, against: [SLOW, CONTRARY, '0'] });
    period = { from: study.folds[0].test.from, to: study.folds[1].test.to };
  });

  test('shows them all, says how it did, and is still one trial', () => {
    const kinds = ['buy-and-hold', 'trend', 'reversal', 'ridge', 'given', 'given', 'given'];
    expect(study.rivals.map(({ kind }) => kind)).toEqual(kinds);
    expect(study.rivals[0].metrics).toEqual(study.buyAndHold);
    for (const { metrics, difference } of study.rivals.filter(({ difference }) => difference))
      expect(difference.sharpe).toBeCloseTo(study.metrics.sharpe - (metrics.sharpe ?? 0), 9);
    expect(study.rivals.slice(5).map(({ standing }) => standing)).toEqual(['ahead', 'ahead']);
    expect(study.rivalsSummary).toMatch(/^The agent .*beat .*the reversal rule/);
    expect(study.trials).toBe(1);
  });

  test('prints them, and exports them', async () => {
    const { stdout } = await cli('studies', 'show', 's');
    expect(stdout).toContain(study.rivalsSummary);
    expect(stdout).toMatch(/^Your rule 3 +flat +0\.00 /m);
    const { file } = await run('exportStudy', { name: 's', file: join(folder, 'report.html') });
    for (const text of [study.rivalsSummary, SLOW]) expect(readFileSync(file, 'utf8')).toContain(text);
  });

  test('takes other rivals later, with no new run, and refuses a mistaken one', async () => {
    await expect(run('resumeStudy', { name: 's', against: ['smaa(close, 3)'] })).rejects.toThrow(/sma/);
    const again = await run('study', { ...STUDY, against: ['sign(change(close, 700))'] });
    expect(again).toMatchObject({ createdAt: study.createdAt, model: study.model, trials: 1 });
    expect(again.rivals.slice(4).map(({ formula }) => formula)).toEqual(['sign(change(close, 700))']);
  });

  test('counts none for its own model, its own record, or a rule that is none of them', async () => {
    expect((await run('backtest', { dataset: 'bars', model: study.model })).trials).toBe(1);
    const source = { kind: 'study', study: 's' };
    const { version } = await run('inspect', { source });
    expect((await run('judgeBacktest', { source, version }))[0].trials).toBe(1);
    expect((await backtest('volume > sma(volume, 7)', period)).trials).toBe(2);
  });

  test('counts each that traded once one is taken up, those since replaced too, and gives the same figures', async () => {
    const traded = 1 + study.rivals.slice(1).filter(({ metrics }) => metrics?.trades).length;
    for (const { formula, metrics } of study.rivals.filter(({ formula, metrics }) => formula && metrics.trades)) {
      const result = await backtest(formula, period);
      expect(result.metrics).toEqual(metrics);
      expect(result.trials).toBe(2 + traded);
    }
    expect((await run('showStudy', { name: 's' })).trials).toBe(2 + traded);
    // Over the bars that the trend rule was chosen on, so do the six that it was chosen from.
    expect((await backtest(byKind(study, 'trend').formula)).trials).toBeGreaterThan(2 + traded + 4);
  });
});

describe.each([
  ['inverted and reworded', ({ backtest }) => backtest('sma(close,300) > close ? 0.5 : -0.5')],
  ['as an input', ({ run }) => run('planStudy', { ...STUDY, name: undefined, feature: ['close - sma(close,300)'] })],
])('a rival %s', (_how, takeUp) => {
  const made = workspaceWith();
  test('is taken up too', async () => {
    const { rivals } = await made.run('study', { ...STUDY, against: [SLOW] });
    expect((await takeUp(made)).trials).toBe(2 + rivals.slice(1).filter(({ metrics }) => metrics?.trades).length);
  });
});

describe('the rival ridge', () => {
  const { run, addDataset } = workspaceWith();
  const howItTrades = (study) => rivalsPanel(study).terms.find(({ name }) => name === 'Ridge').text;

  test("is a study of that preset, with the user's own inputs, and such a study takes it up", async () => {
    const [feature, shape] = [['rsi(close, 9)'], { ...SHAPE, window: 'rolling', longOnly: true }];
    const study = await run('study', { ...STUDY, feature, settings: { ...STUDY.settings, ...shape } });
    const { metrics, features } = byKind(study, 'ridge');
    expect([metrics.trades > 0, features]).toEqual([true, expect.stringMatching(/^momentum.*,rsi\(close, 9\)$/)]);
    expect(howItTrades(study)).toBe('A linear forecast from recent returns, and from the inputs that you added');

    const own = await run('study', { dataset: 'bars', preset: 'ridge', feature, settings: shape });
    expect(own.metrics).toEqual(metrics);
    expect(byKind(own, 'ridge').difference).toEqual({ sharpe: 0, low: 0, high: 0 });
    // The two studies and the two rules.
    expect(own.trials).toBe(4);
  });

  test('is not said to read returns where prices reach zero', async () => {
    const closes = [...bars.close].map((close) => close - bars.close[4000]);
    await addDataset('below', barsOf(closes, undefined, HOUR), { simulated: true, interval: HOUR });
    const settings = { ...STUDY.settings, quantity: 1, features: 'zscore(close, 50)' };
    const study = await run('study', { ...STUDY, dataset: 'below', name: 'below', settings });
    expect(byKind(study, 'ridge').features).toBe('zscore(close, 50)');
    expect(howItTrades(study)).toBe('A linear forecast from the inputs that you added');
  });
});

describe('on noise', () => {
  const noise = hourly('noise', 3);
  const later = (name) => noise[name].map((value, bar) => (bar < 4500 ? value : bars[name][bar]));
  const changed = {
    ...noise,
    ...Object.fromEntries(['open', 'high', 'low', 'close'].map((name) => [name, later(name)])),
  };
  const [first, second] = [workspaceWith(noise), workspaceWith(changed)];

  test('a flat agent is compared plainly, and the test bars do not choose the rules', async () => {
    const [flat, other] = [await first.run('study', STUDY), await second.run('study', STUDY)];
    expect(flat.folds[0].test.from).toBe(formatTime(noise.time[4500]));
    expect(flat.rivalsSummary).toMatch(/^The agent made no trade\. Staying flat /);
    expect(flat.rivals[0].difference.sharpe).toBeCloseTo(-flat.buyAndHold.sharpe, 9);
    expect(other.rivals.map(({ formula }) => formula)).toEqual(flat.rivals.map(({ formula }) => formula));
  });
});

const released = temporaryWorkspace();
test('a finished study of the first release is given its rivals by resuming it', async () => {
  cpSync(join(import.meta.dirname, '../../fixtures/format-1/workspace'), released.workspace, { recursive: true });
  const before = await released.run('showStudy', { name: 'study' });
  expect(before).toMatchObject({ rivals: null, rivalsSummary: null });
  const after = await released.run('resumeStudy', { name: 'study' });
  expect(after).toMatchObject({ metrics: before.metrics, trials: before.trials, model: before.model });
  expect(after.rivals[0].metrics.netProfit).toBeCloseTo(before.buyAndHold.netProfit, 6);
});

describe('a rival that cannot be believed', () => {
  const { run, cli, addDataset } = temporaryWorkspace();
  const study = (dataset, more = {}) =>
    run('study', { dataset, name: dataset, preset: 'ridge', settings: { ...FREE, folds: 2, seeds: 1 }, ...more });
  const { bars: sound } = walk(new Random(1), { interval: HOUR, days: 250 });
  const gap = sound.close.map((price, bar) => (sound.close[bar + 25] ?? price) / price - 1);

  test('is marked for a column that sees ahead, as its backtest is, and is not compared', async () => {
    await addDataset('leaky', { ...sound, columns: new Map([['gap', gap]]) }, { interval: HOUR });
    const { rivals, rivalsSummary, folds } = await study('leaky', { against: ['sign(gap)'] });
    expect(rivals.map(({ metrics }) => Boolean(metrics.suspect))).toEqual([false, false, false, false, true]);
    expect(rivals[4]).toMatchObject({ difference: null, standing: 'unknown' });
    expect(rivalsSummary).toMatch(/could not be compared with .*your rule \(suspect\)/);
    const { stdout } = await cli('studies', 'show', 'leaky');
    expect(stdout).toMatch(/^Your rule +suspect +\S+ \(suspect\) .* n\/a: it is suspect/m);
    expect(stdout).toMatch(/"gap"\s+knows\s+the\s+price/);

    const period = { from: folds[0].test.from, to: folds[1].test.to };
    const own = await run('backtest', { dataset: 'leaky', rule: 'sign(gap)', settings: FREE, ...period });
    expect(rivals[4].metrics).toEqual(own.metrics);
  });

  test('is marked for prices that bounce', async () => {
    const random = new Random(2);
    const { open, high, low, close } = barsOf(sound.close.map((price) => price * (1 + 0.01 * random.normal())));
    await addDataset('bouncing', { ...sound, open, high, low, close }, { interval: HOUR });
    expect(byKind(await study('bouncing'), 'reversal').metrics.suspect).toMatch(/cannot be traded at/);
  });

  test('is not beaten for a loss to a split, until the user calls the jump real', async () => {
    const halved = (name) => [name, sound[name].map((price, bar) => (bar < 5000 ? price : price / 2))];
    const split = { ...sound, ...Object.fromEntries(['open', 'high', 'low', 'close'].map(halved)) };
    await addDataset('split', split, { interval: HOUR });
    const [held] = (await study('split')).rivals;
    expect(held).toMatchObject({ standing: 'unknown', metrics: { suspect: expect.stringMatching(/may be a split/) } });

    await run('editDataset', { dataset: 'split', drop: [formatTime(sound.time[5000])] });
    const [again] = (await run('resumeStudy', { name: 'split' })).rivals;
    expect([again.metrics.suspect, again.metrics.netProfit]).toEqual([undefined, held.metrics.netProfit]);
  });
});

describe('a column that was a rival', () => {
  const column = bars.close.map((price, bar) => price - (bars.close[bar - 40] ?? price));
  const { run } = workspaceWith({ ...bars, columns: new Map([['tone', column]]) });
  test('is taken up by any input that reads it', async () => {
    const { rivals } = await run('study', { ...STUDY, against: ['sign(tone)'] });
    const trialsWith = async (input) =>
      (await run('planStudy', { ...STUDY, name: undefined, feature: [input] })).trials;
    const all = 2 + rivals.slice(1).filter(({ metrics }) => metrics?.trades).length;
    expect(await Promise.all(['tone', 'zscore(tone, 20)', 'rsi(close, 9)'].map(trialsWith))).toEqual([all, all, 2]);
  });
});
