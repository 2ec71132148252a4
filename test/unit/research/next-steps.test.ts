import fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { DAY, HOUR } from '../../../src/contract/time';
import { mapColumns } from '../../../src/market/bars';
import { EDGES, plantEdge } from '../../../src/market/planting';
import { Random } from '../../../src/market/random';
import { describeStep } from '../../../src/presentation/next-steps';
import { shapeOf, walkForward } from '../../../src/research/study/folds';
import { readStudy, writeStudy } from '../../../src/workspace/studies';
import { noise } from '../../support/noise';
import { TINY_COSTS } from '../../support/walks';
import { temporaryWorkspace } from '../../support/workspace';

const { run, addDataset, workspace } = temporaryWorkspace();
const LAYOUT = { folds: 2, seeds: 1, seed: 9, gap: 120, testShare: 0.35, validationShare: 0.3, window: 'rolling' };
const COSTS = { 'costs.rate': 0.004, 'costs.slippage': 0.0001 };
const reversing = (interval: number, count: number, sharpe: number) => {
  const { bars } = plantEdge(noise(new Random(2), { interval, count }), EDGES.reversal, sharpe, 2).market;
  return { ...bars, columns: new Map() };
};
const hourly = reversing(HOUR, 6000, 12);

const stages: string[] = [];
const listening = { report: ({ stage }) => stages.push(stage) };
const stepOf = async (code: string, name = 'flat') =>
  (await run('showStudy', { name })).nextSteps.steps.find((step) => step.code === code);

beforeAll(async () => {
  await addDataset('bars', hourly, { interval: HOUR });
  const settings = { ...COSTS, ...LAYOUT, features: 'scaledRange' };
  await run('study', { dataset: 'bars', name: 'flat', preset: 'ridge', settings }, listening);
});

test('a study says what it does after its rivals, and is scanned once', async () => {
  const told = [...new Set(stages.splice(0))];
  expect(told.slice(told.indexOf('Running the rivals') + 1, -1)).toEqual([
    'Measuring which inputs mattered',
    'Scanning',
  ]);
  expect((await run('showStudy', { name: 'flat' }, listening)).nextSteps.scan.findings).not.toEqual([]);
  expect((await run('listStudies', {}, listening)).studies[0].nextSteps).toBeUndefined();
  expect((await run('peekStudy', { name: 'flat' }, listening)).nextSteps).toBeUndefined();
  expect(stages).toEqual([]);
});

test('a study that passed is not scanned', async () => {
  await addDataset('daily', reversing(DAY, 3000, 3), { interval: DAY });
  const settings = { ...TINY_COSTS, folds: 1, seeds: 1 };
  const study = await run('study', { dataset: 'daily', preset: 'ridge', settings }, listening);
  expect([study.verdict, study.nextSteps]).toEqual(['edge', undefined]);
  expect(stages).not.toContain('Scanning');
});

test('the settings that are read from any folds give those folds again', () => {
  const shapes = fc.record({
    folds: fc.integer({ min: 1, max: 9 }),
    window: fc.constantFrom('anchored', 'rolling'),
    gap: fc.option(fc.nat(20)),
    testShare: fc.double({ min: 0.05, max: 0.9, noNaN: true }),
    validationShare: fc.integer({ min: 500, max: 5000 }).map((parts) => parts / 10_000),
  });
  fc.assert(
    fc.property(fc.integer({ min: 1000, max: 2e6 }), shapes, (bars, shape) => {
      const folds = walkForward(bars, shape);
      expect(walkForward(bars, shapeOf({ folds, window: shape.window }))).toEqual(folds);
    }),
    { numRuns: 1000, seed: 1 },
  );
});

test("the steps keep the study's ranges", async () => {
  const { layout, folds } = await run('showStudy', { name: 'flat' });
  expect(layout).toEqual(LAYOUT);
  expect((await run('planStudy', await stepOf('study-input'))).folds).toEqual(folds);
  expect((await stepOf('longer-bars')).settings).toMatchObject({ ...LAYOUT, gap: 30 });
  const power = await run('power', { ...(await stepOf('power')), sharpe: [1], repeats: 1 }, { threads: 1 });
  expect(power).toMatchObject({ folds: 1, seeds: 1, range: { start: folds[0].test.start } });
});

test('after a search, the steps take the settings that were chosen before any test bar', async () => {
  const request = { dataset: 'bars', name: 'search', preset: 'ridge', vary: ['features=["scaledRange","scaled"]'] };
  await run('study', { ...request, settings: { ...COSTS, folds: 2, seeds: 1 } }, { threads: 1 });
  const stored = await readStudy(workspace, 'search');
  stored.results.byFold.forEach((fold, index) => (fold.chosen = index));
  await writeStudy(workspace, 'search', stored);
  expect((await stepOf('power', 'search')).settings.features).toBe('scaledRange');
});

test('longer bars are used again only if they are these bars, as they are now', async () => {
  const longer = async () => (await stepOf('longer-bars')).longer;
  expect(await longer()).toEqual({ name: 'bars-4h', exists: false });
  await addDataset('bars-4h', reversing(4 * HOUR, 1500, 0), { interval: 4 * HOUR });
  const { commands } = describeStep(await stepOf('longer-bars'));
  expect(commands[0]).toBe('holdout datasets resample bars 4h --name bars-4h-2');
  expect(commands[1]).toContain('holdout study bars-4h-2 ');

  await run('resampleDataset', { dataset: 'bars', interval: '4h', name: 'mine' });
  expect(await longer()).toEqual({ name: 'mine', exists: true });
  expect(describeStep(await stepOf('longer-bars')).commands).toHaveLength(1);
  await run('editDataset', { dataset: 'mine', cost: ['carryLong=0'] });
  expect(await longer()).toEqual({ name: 'bars-4h-2', exists: false });

  await run('resampleDataset', { dataset: 'bars', interval: '4h', name: 'fresh' });
  await run('editDataset', { dataset: 'bars', cost: ['carryShort=0.1'] });
  expect(await longer()).toEqual({ name: 'bars-4h-2', exists: false });
});

test('the scan of a step stays before the test ranges when the dataset grows', async () => {
  const early = mapColumns(hourly, (column) => column.subarray(0, 3000));
  await addDataset('early', early, { interval: HOUR });
  const settings = { ...COSTS, folds: 1, seeds: 1 };
  const { folds } = await run('study', { dataset: 'early', name: 'early', preset: 'ridge', settings });
  const scan = await run('scan', { ...(await stepOf('scan', 'early')), dataset: 'bars' });
  expect(scan.range.end).toBe(folds[0].validation.end);
});
