// If one of these fails, users' files would fail too. Mend the product; never make a fixture again.
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { agentFor, catalogue } from '../../src/agents/registry';
import { agentOfFormat1 } from '../../src/training/plan';
import { resultsOfModel, resultsOfWorkspace } from '../fixtures/results';
import { changeForTest } from '../support/change';
import { PLAIN_RRL } from '../support/markets';
import { temporaryWorkspace } from '../support/workspace';

/** These are now measured on capital, so they differ by design where they are worked out afresh. Stored ones must not. */
const REDEFINED = /\/(sharpe|sortino|calmar)$/;
const STORED = /^\/(datasets|models|runs|studies|stored)\//;

/** The first release rounded a flat account to 1e-11 under its peak, and so counted 36 idle half-hours as drawdown. */
const CORRECTED = { '/reopenedModels/session/ranges/2/metrics/drawdownDays': (137 - 36) / 48 };

/** Later versions may add keys. A network's outputs are float32, and processors differ in their last digits. */
function expectSame(found, released, path = '') {
  const kept = CORRECTED[path] ?? released;
  if (REDEFINED.test(path) && !STORED.test(path)) expect(typeof found, path).toBe(typeof kept);
  // More kinds of trial count than did, and none may be forgotten.
  else if (typeof kept === 'number' && path.endsWith('/trials')) expect(found, path).toBeGreaterThanOrEqual(kept);
  else if (typeof kept === 'number') {
    const tolerance = path.includes('probabilities') ? 2e-5 : 1e-9 * Math.max(1, Math.abs(kept));
    expect(found, path).toBeTypeOf('number');
    expect(Math.abs(found - kept), `${path} was ${kept} and is ${found}`).toBeLessThanOrEqual(tolerance);
  } else if (kept && typeof kept === 'object') {
    if (Array.isArray(kept)) expect(found, path).toHaveLength(kept.length);
    for (const key of Object.keys(kept)) expectSame(found?.[key], kept[key], `${path}/${key}`);
  } else expect(found, path).toBe(kept);
}

const fixtureOf = (name: string): string => join(import.meta.dirname, '..', 'fixtures', name);

function copyFrom(fixture: string, part = '') {
  const { workspace, run } = temporaryWorkspace();
  cpSync(join(fixture, 'workspace', part), join(workspace, part), { recursive: true });
  return run;
}

// The first is the first release's own. The other is older, and its study has no pinned settings.
describe.each(['format-1', 'format-1-unpinned'])('%s', (format) => {
  const fixture = fixtureOf(format);
  const expected = JSON.parse(readFileSync(join(fixture, 'expected.json'), 'utf8'));
  const [whole, resumed, barsOnly] = [copyFrom(fixture), copyFrom(fixture), copyFrom(fixture, 'datasets')];

  test('its workspace opens with the same results', async () => expectSame(await resultsOfWorkspace(whole), expected));

  test('its model file gives the same results in another workspace', async () => {
    await barsOnly('importModel', { file: join(fixture, 'model.holdout') });
    expectSame(await resultsOfModel(barsOnly, 'model'), expected.a3c);
  });

  // Training magnifies rounding, so the weights that it ends with are not the same on every processor.
  test('its stopped run goes on from where it was', async () => {
    const before = (await resumed('listModels', {})).models.find(({ name }) => name === 'stopped');
    const after = await resumed('resume', { name: 'stopped' });
    expect(after).toMatchObject({ name: 'stopped', stopped: false, steps: before.settings.steps });
    expect(after.curve[0]).toEqual(before.curve[0]);
  });
});

const released = copyFrom(fixtureOf('format-1'));
test('a command with the settings of a study of format-1 finds it again', async () => {
  const { createdAt } = await released('showStudy', { name: 'sessions' });
  const again = { dataset: 'future', preset: 'rrl', settings: { ...PLAIN_RRL, epochs: 20, folds: 2, seeds: 2 } };
  expect(await released('study', again)).toMatchObject({ name: 'sessions', createdAt });
});

test.each(['default', 'rrl', 'paper-9'])('a plan of format-1 has the agent that its command gives: %s', (preset) => {
  for (const critic of ['actions', 'state']) {
    const run = { preset, settings: { critic } };
    // The default of format 1 is now the preset q-learning.
    expect(agentOfFormat1(run)).toBe(agentFor({ ...run, preset: preset === 'default' ? 'q-learning' : preset }).name);
  }
});

test('a default model of format-1 is trained further by its own agent', async () => {
  const { dataset, features, preset } = await released('showModel', { model: 'stopped' });
  const settings = { steps: 1000 };
  const child = await released('train', { dataset: dataset.name, name: 'heir', fromModel: 'stopped', settings });
  expect(preset).toBe('default');
  expect(child.features).toEqual(features);
  expect(child.refit).toBeUndefined();
});

test('a model of format-1 keeps its costs on a dataset that has only grown', async () => {
  const { accounting } = await released('showModel', { model: 'early' });
  expect((await released('backtest', { dataset: 'grown', model: 'early' })).accounting).toMatchObject(accounting);
});

test('a model of format-1 says that its stored ratios are on another base, and a new one does not', async () => {
  await released('train', { dataset: 'grown', name: 'new', preset: 'rrl', settings: { epochs: 2 } });
  const older = expect.stringMatching(/^An older Holdout stored the figures of "early", with Sharpe/);
  expect((await released('showModel', { model: 'early' })).warnings).toContainEqual(older);
  expect((await released('compareModels', { models: ['early', 'new'] })).warnings).toContainEqual(older);
  expect((await released('showModel', { model: 'new' })).warnings).toEqual([]);
});

describe('format-1, once its datasets are edited', () => {
  const fixture = fixtureOf('format-1');
  const expected = JSON.parse(readFileSync(join(fixture, 'expected.json'), 'utf8'));
  const run = copyFrom(fixture);
  beforeAll(async () => {
    await run('editDataset', { dataset: 'future', hours: '10:00-15:00', drop: ['all'], cost: ['rate=0.002'] });
    await run('editDataset', { dataset: 'grown', zone: 'Asia/Tokyo', hours: '09:00-15:00', cost: ['perUnit=2'] });
  });

  test('its models and studies open as they were made', async () => {
    const { reopenedModels, reopenedStudies } = expected;
    expectSame(await resultsOfWorkspace(run), { reopenedModels, reopenedStudies });
    const { warnings } = await run('showModel', { model: 'session' });
    expect(warnings.join()).toMatch(/hours from 09:30-16:00 to 10:00-15:00; the roll .* removed; costs.rate from/);
  });

  test('a cost that a model took from its dataset follows the dataset in a new backtest', async () => {
    expect((await run('backtest', { dataset: 'future', model: 'session' })).accounting.costs.rate).toBe(0.002);
    expect((await run('backtest', { dataset: 'grown', model: 'early' })).accounting.costs.perUnit).toBe(2);
  });

  test('its unfinished study goes on, on the costs that it began with', async () => {
    const { accounting } = expected.stored.studies.unfinished;
    const study = await run('resumeStudy', { name: 'unfinished' });
    expect(study).toMatchObject({ finished: true, accounting });
    expectSame(study.byFold[0], expected.studies.find(({ name }) => name === 'unfinished').byFold[0]);
    expect((await run('showModel', { model: study.model })).accounting).toMatchObject(accounting);
  });
});

describe('format-1, in a later Holdout', () => {
  const fixture = fixtureOf('format-1');
  const expected = JSON.parse(readFileSync(join(fixture, 'expected.json'), 'utf8'));
  const [today, later] = [copyFrom(fixture), copyFrom(fixture)];

  async function finish(run) {
    const { byFold, metrics, trials, model } = await run('resumeStudy', { name: 'unfinished' });
    const models = [await run('showModel', { model }), await run('resume', { name: 'stopped' })];
    const { ranges } = await run('inspect', { source: { kind: 'study', study: 'study' } });
    expectSame(ranges[0].metrics, expected.walkForward);
    return { byFold, metrics, trials, models: models.map(({ settings, weightsHash }) => ({ settings, weightsHash })) };
  }

  test('its runs and studies end the same, though the defaults and the default agent have changed', async () => {
    const unchanged = await finish(today);
    const defaults = { features: 'return', steps: 999, fill: 'close', capital: 1, longOnly: true, confidence: 0.9 };
    for (const [key, value] of Object.entries({ ...defaults, schedule: 'async', backend: 'tensorflow', units: 3 }))
      changeForTest(catalogue.setting(key), 'default', value);
    const [{ agent: neural }, { agent: linear }] = [catalogue.preset('default'), catalogue.preset('rrl')];
    changeForTest(linear, 'presets', { default: linear.presets.rrl });
    changeForTest(neural, 'presets', {});
    expect(await finish(later)).toEqual(unchanged);
  });
});
