// If one of these fails, users' files would fail too. Mend the product; never make a fixture again.
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { resultsOfModel, resultsOfWorkspace } from '../fixtures/results';
import { temporaryWorkspace } from '../support/workspace';

/** Later versions may add keys. A network's outputs are float32, and processors differ in their last digits. */
function expectSame(found, kept, path = '') {
  if (typeof kept === 'number') {
    const tolerance = path.includes('probabilities') ? 2e-5 : 1e-9 * Math.max(1, Math.abs(kept));
    expect(found, path).toBeTypeOf('number');
    expect(Math.abs(found - kept), `${path} was ${kept} and is ${found}`).toBeLessThanOrEqual(tolerance);
  } else if (kept && typeof kept === 'object') {
    if (Array.isArray(kept)) expect(found, path).toHaveLength(kept.length);
    for (const key of Object.keys(kept)) expectSame(found?.[key], kept[key], `${path}/${key}`);
  } else expect(found, path).toBe(kept);
}

describe.each(['format-1'])('%s', (format) => {
  const fixture = join(import.meta.dirname, '..', 'fixtures', format);
  const expected = JSON.parse(readFileSync(join(fixture, 'expected.json'), 'utf8'));
  function copyOf(part = '') {
    const { workspace, run } = temporaryWorkspace();
    cpSync(join(fixture, 'workspace', part), join(workspace, part), { recursive: true });
    return run;
  }
  const [whole, resumed, barsOnly] = [copyOf(), copyOf(), copyOf('datasets')];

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
