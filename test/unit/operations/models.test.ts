import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { beforeAll, describe, expect, test } from 'vitest';
import { UserError } from '../../../src/contract/errors';
import { answerOf } from '../../../src/presentation/answers';
import { resolveSettings } from '../../../src/simulation/resolve';
import { simulateMarket } from '../../../src/market/simulated';
import { decodeModel } from '../../../src/workspace/model-file';
import { fuzzing } from '../../support/fuzz';
import { instrument, PLANTED_COSTS } from '../../support/markets';
import { stopAfter, temporaryWorkspace } from '../../support/workspace';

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
    [(manifest) => (manifest.format = 3), /format version 3.*Update Holdout/],
    [(manifest) => delete manifest.features, /bad features/],
    [(manifest) => manifest.features.pop(), /scaler does not match/],
    [(manifest) => (manifest.members[0].design.lstm.network.dense = 900), /weights do not fit/],
    [(manifest) => (manifest.members[0].design.sizingInput = 900), /weights do not fit/],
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
    await fc.assert(property, fuzzing(500));
  });

  test('and hides no other model', async () => {
    writeFileSync(join(home.workspace, 'models', 'broken.holdout'), 'not a zip');
    expect(await home.run('listModels', {})).toMatchObject({
      models: [{ name: 'm' }],
      unreadable: [{ name: 'broken' }],
    });
  });
});

describe('managing models', () => {
  const { run, cli, addDataset, workspace, folder } = temporaryWorkspace();
  const listed = async (name) => (await run('listModels', {})).models.find((model) => model.name === name);
  beforeAll(async () => {
    await addDataset('trend', simulateMarket('trend', 1, 20_000).bars);
    await run('importModel', { file, name: 'm' });
  });

  test('a renamed model takes its run along, and keeps its notes when that run finishes', async () => {
    await run('train', { dataset: 'trend', name: 'half', settings: model.settings }, stopAfter(2));
    await run('editModel', { model: 'half', notes: 'mine', tag: ['a'] });
    await expect(run('renameModel', { model: 'half', name: 'm' })).rejects.toThrow('is called "m" already');
    await run('renameModel', { model: 'half', name: 'whole' });
    expect((await run('listUnfinished', {})).runs).toMatchObject([{ name: 'whole' }]);
    await run('resume', { name: 'whole' });
    expect(await listed('whole')).toMatchObject({ weightsHash: model.weightsHash, notes: 'mine', tags: ['a'] });
    expect(await listed('half')).toBeUndefined();
  });

  test('the command line duplicates, tags and annotates, and the original is untouched', async () => {
    await cli('models', 'duplicate', 'm');
    await cli('models', 'edit', 'm-copy', '--tag', 'x', '--tag', '2024', '--notes', 'a note');
    await cli('models', 'edit', 'm-copy', '--untag', 'x');
    expect((await cli('models', 'show', 'm-copy')).stdout).toMatch(/Tags: 2024\s+a note/);
    expect(await listed('m-copy')).toMatchObject({ metrics: model.metrics, weightsHash: model.weightsHash });
    expect((await listed('m')).notes).toBe('');
  });

  test('a comparison lists only what differs, and says when results are not like for like', async () => {
    await run('train', {
      dataset: 'trend',
      name: 'dear',
      settings: { ...model.settings, steps: 5000, 'costs.rate': 0.01 },
    });
    const { differences, warnings } = await run('compareModels', { models: ['m', 'dear'] });
    expect(differences.map(({ key }) => key)).toEqual(['steps', 'costs.rate']);
    expect(differences[0].values).toEqual(['200,000', '5,000']);
    expect(warnings.join()).toMatch(/different costs/);
    expect(warnings.join()).not.toMatch(/different bars/);
  });

  test('the position at the last bar is the last signal, dated from its last change', async () => {
    const rows = (await cli('signals', 'm', 'trend')).stdout
      .trim()
      .split('\n')
      .map((row) => row.split(','));
    const { time, position, since } = await run('lastPosition', { model: 'm' });
    expect([time, String(position)]).toEqual(rows.at(-1));
    const held = rows.slice(rows.findIndex(([time]) => time === since) - 1).map((row) => Number(row[1]) === position);
    expect(held).toEqual([false, ...Array(held.length - 1).fill(true)]);
  });

  test('opening a file finds the same model if it is there, and otherwise makes a name that will do', async () => {
    expect(await run('openModelFile', { file })).toEqual({ name: 'm', isNew: false });
    const odd = join(folder, '#my: model!.holdout');
    writeFileSync(odd, readFileSync(edited((manifest) => (manifest.notes = 'other'))));
    expect(await run('openModelFile', { file: odd })).toEqual({ name: 'my-model', isNew: true });
  });

  test('a file damaged since it was listed is listed as damaged', async () => {
    await run('duplicateModel', { model: 'm', name: 'rots' });
    const bytes = readFileSync((await listed('rots')).file);
    bytes[bytes.length - 2000] ^= 1;
    writeFileSync(join(workspace, 'models', 'rots.holdout'), bytes);
    expect((await run('listModels', {})).unreadable).toMatchObject([{ name: 'rots' }]);
  });

  test('a new process lists many models from the index, and a caller is sent only what has changed', async () => {
    for (let copy = 0; copy < 10; copy++) await run('duplicateModel', { model: 'm' });
    const known = (await run('listModelChanges', { known: [] })).models.map(({ stamp }) => stamp);
    await run('editModel', { model: 'm-copy-5', notes: 'changed' });
    const sent = (await run('listModelChanges', { known })).models.flatMap(({ json }) => JSON.parse(json) ?? []);
    expect(sent).toMatchObject([{ name: 'm-copy-5', notes: 'changed' }]);
    expect(JSON.parse((await cli('models', 'list', '--json')).stdout)).toEqual(await run('listModels', {}));
  });

  test('refusals reach the window without flags', async () => {
    for (const work of [
      () => run('importModel', { file, name: 'm' }),
      () => run('exportModel', { model: 'm', file }),
      () => run('deleteDataset', { dataset: 'trend' }),
    ]) {
      expect((await answerOf(work, 'cli')).failure.message).toContain('--force');
      expect((await answerOf(work, 'window')).failure.message).toMatch(/^((?!--).)*\.$/);
    }
  });
});

test('each setting and each cost comes from the first layer that has it', () => {
  const { settings, accounting } = resolveSettings({
    given: { 'costs.perUnit': 1 },
    model: {
      settings: { 'costs.perUnit': 2, 'costs.carryLong': 2, 'costs.rate': 0.0005 },
      accounting: { assumed: ['rate'], currency: 'USD' },
    },
    preset: { 'costs.carryLong': 3, 'costs.carryShort': 3 },
    instrument: { ...instrument, costs: { perUnit: 4, carryShort: 4, rate: 0.004 } },
  });
  expect(accounting.costs).toEqual({ perUnit: 1, carryLong: 2, carryShort: 3, rate: 0.004, slippage: 0.0001 });
  expect([accounting.assumed, settings.capital]).toEqual([['slippage'], 100_000]);
});
