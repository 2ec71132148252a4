import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { Random } from '../../../src/market/random';
import { barsOf, FREE } from '../../support/markets';
import { temporaryWorkspace } from '../../support/workspace';

const { run, cli, addDataset, workspace } = temporaryWorkspace();
const BARS = 6000;

/** The column `lead` tells some of the next move, and `noise` tells nothing. Bars from `redrawnFrom` on are others. */
function barsWithLead(redrawnFrom = BARS) {
  const [first, second] = [new Random(1), new Random(2)];
  const [lead, noise, closes] = [new Float64Array(BARS), new Float64Array(BARS), [100]];
  for (let bar = 0; bar < BARS; bar++) {
    const random = bar < redrawnFrom ? first : second;
    if (bar > 0) closes.push(closes[bar - 1] * Math.exp(0.001 * (0.6 * lead[bar - 1] + random.normal())));
    [lead[bar], noise[bar]] = [random.normal(), random.normal()];
  }
  return { ...barsOf(closes), columns: new Map(Object.entries({ lead, noise, spare: noise })) };
}

const settings = { ...FREE, features: 'lead,noise,trend4,trend16,sin1h,cos1h', steps: 150_000 };
const train = (name: string, preset: string, dataset = 'led', more = {}) =>
  run('train', { dataset, name, preset, settings: { ...settings, ...more } });

beforeAll(() => addDataset('led', barsWithLead(), { simulated: true }));

test.each(['default', 'rrl'])('the input that carries the edge matters most to %s, then and later', async (preset) => {
  const { importance, unusedColumns } = await train(preset, preset);
  const [top, second] = importance.inputs;
  expect(top.name).toBe('column:lead');
  expect(top.effect).toBeGreaterThan(2 * second.effect);
  expect(importance.inputs.find(({ name }) => name === 'trend').members).toEqual(['trend4', 'trend16']);
  expect(importance.inputs.find(({ name }) => name === 'clock').members).toEqual(['sin1h', 'cos1h']);
  expect(unusedColumns).toEqual(['spare']);

  rmSync(join(workspace, 'cache'), { recursive: true });
  expect((await run('showModel', { model: preset })).importance).toEqual(importance);
});

test("a model's figures take nothing from its test range, and outlive its dataset as a sentence", async () => {
  await addDataset('redrawn', barsWithLead(0.8 * BARS), { simulated: true });
  const [one, other] = [await train('one', 'rrl'), await train('other', 'rrl', 'redrawn')];
  expect(other.metrics.test.netProfit).not.toBe(one.metrics.test.netProfit);
  expect(other.importance).toEqual(one.importance);

  await run('deleteDataset', { dataset: 'redrawn', force: true });
  expect((await run('showModel', { model: 'other' })).importance.summary).toMatch(/could not be measured.*redrawn/);
});

test('a flat model says that nothing mattered', async () => {
  const { importance } = await train('flat', 'a3c', 'led', { steps: 2000, confidence: 0.99 });
  expect(importance.inputs).toEqual([]);
  expect(importance.summary).toMatch(/^No input mattered: the position was flat/);
});

test('a study shows them for its test ranges, and the command line names the unused columns', async () => {
  const study = await run('study', {
    dataset: 'led',
    name: 's',
    preset: 'rrl',
    settings: { ...settings, folds: 2, seeds: 2 },
  });
  expect(study.importance.inputs[0].name).toBe('column:lead');
  const { stdout } = await cli('studies', 'show', 's');
  expect(stdout).toMatch(/Inputs that mattered +Effect\nlead +\d+%/);
  expect(stdout).toContain('No input reads these columns of the dataset: spare.');
});
