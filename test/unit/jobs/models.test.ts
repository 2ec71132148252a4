import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { beforeAll, describe, expect, test } from 'vitest';
import { UserError } from '../../../src/contract/errors';
import { resolveSettings } from '../../../src/jobs/resolve';
import { simulateMarket } from '../../../src/market/simulated';
import { decodeModel } from '../../../src/workspace/model-file';
import { instrument, PLANTED_COSTS } from '../../support/markets';
import { temporaryWorkspace } from '../../support/workspace';

const [home, elsewhere] = [temporaryWorkspace(), temporaryWorkspace()];
const file = join(home.folder, 'copy.holdout');
let model;

beforeAll(async () => {
  const { bars } = simulateMarket('trend', 1, 20_000);
  await Promise.all([home.addDataset('trend', bars), elsewhere.addDataset('same', bars)]);
  model = await home.run('train', { dataset: 'trend', name: 'm', settings: { ...PLANTED_COSTS, steps: 200_000 } });
  await home.run('exportModel', { model: 'm', file });
});

function edited(change) {
  const entries = unzipSync(readFileSync(file));
  const manifest = JSON.parse(strFromU8(entries['manifest.json']));
  change(manifest, entries);
  const path = join(home.folder, 'edited.holdout');
  writeFileSync(path, zipSync({ ...entries, 'manifest.json': strToU8(JSON.stringify(manifest)) }));
  return path;
}

test('a model file alone is enough to trade, with the same results', async () => {
  await elsewhere.run('importModel', { file });
  const { metrics, warnings } = await elsewhere.run('backtest', {
    dataset: 'same',
    model: 'copy',
    ...model.ranges.test,
  });
  expect(metrics.trades).toBeGreaterThan(0);
  expect([metrics, warnings]).toEqual([model.metrics.test, []]);
});

test('a range that the model saw is called in sample', async () => {
  expect((await home.run('backtest', { dataset: 'trend', model: 'm' })).warnings).toEqual([
    expect.stringMatching(/in sample/),
  ]);
});

test('a confidence threshold keeps the last position, and training settings are refused', async () => {
  const trades = async (settings) =>
    (await home.run('backtest', { dataset: 'trend', model: 'm', settings })).metrics.trades;
  expect(await trades({ confidence: 0.9 })).toBeLessThan(await trades({}));
  await expect(trades({ gamma: 0.5 })).rejects.toThrow(/gamma shapes training/);
});

describe('a bad model file is refused with the reason', () => {
  test.each([
    [(manifest) => (manifest.format = 2), /format version 2.*Update Holdout/],
    [(manifest) => delete manifest.features, /bad features/],
    [(manifest) => manifest.features.pop(), /scaler does not match/],
    [(manifest) => (manifest.members[0].design.network.dense = 900), /weights do not fit/],
    [(manifest) => (manifest.settings.capital = -1), /capital must be/],
    [(_, entries) => (entries['members/0/weights.f32'][5] ^= 1), /do not match their hash/],
    [(_, entries) => delete entries['members/0/weights.f32'], /has no members/],
  ])('%s', (change, message) => expect(home.run('importModel', { file: edited(change) })).rejects.toThrow(message));

  test('whichever bytes are cut or changed, unless it still opens whole', async () => {
    const bytes = readFileSync(file);
    const damage = fc.array(
      fc.tuple(fc.oneof(fc.nat(bytes.length - 1), fc.integer({ min: -200, max: 60 })), fc.nat(255)),
      { maxLength: 4 },
    );
    const property = fc.asyncProperty(damage, fc.option(fc.nat(bytes.length)), async (changes, cut) => {
      const damaged = Uint8Array.from(bytes);
      for (const [at, value] of changes) damaged[(at + bytes.length) % bytes.length] = value;
      let outcome;
      try {
        outcome = await decodeModel(damaged.subarray(0, cut && changes.length === 0 ? cut : undefined), 'x');
      } catch (error) {
        return error instanceof UserError;
      }
      expect(outcome).toEqual(await decodeModel(bytes, 'x'));
    });
    await fc.assert(property, { seed: 1, numRuns: 500 });
  });

  test('and hides no other model', async () => {
    writeFileSync(join(home.workspace, 'models', 'broken.holdout'), 'not a zip');
    expect(await home.run('listModels', {})).toMatchObject({
      models: [{ name: 'm' }],
      unreadable: [{ name: 'broken' }],
    });
  });
});

test('each setting and each cost comes from the first layer that has it', () => {
  const { settings, accounting } = resolveSettings({
    given: { 'costs.perUnit': 1 },
    model: {
      settings: { 'costs.perUnit': 2, 'costs.carryLong': 2, 'costs.rate': 0.0005 },
      accounting: { assumed: ['rate'] },
    },
    preset: { 'costs.carryLong': 3, 'costs.carryShort': 3 },
    instrument: { ...instrument, costs: { perUnit: 4, carryShort: 4, rate: 0.004 } },
  });
  expect(accounting.costs).toEqual({ perUnit: 1, carryLong: 2, carryShort: 3, rate: 0.004, slippage: 0.0001 });
  expect([accounting.assumed, settings.capital]).toEqual([['slippage'], 100_000]);
});
