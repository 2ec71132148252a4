import { readdirSync } from 'node:fs';
import { beforeAll, expect, test } from 'vitest';
import { DAY } from '../../../src/contract/time';
import { EDGES, plantEdge } from '../../../src/market/planting';
import { Random } from '../../../src/market/random';
import { powerSentence } from '../../../src/presentation/power';
import { binomialInterval } from '../../../src/research/statistics';
import { noise } from '../../support/noise';
import { TINY_COSTS } from '../../support/walks';
import { temporaryWorkspace } from '../../support/workspace';

const { run, addDataset, workspace } = temporaryWorkspace();
const request = {
  dataset: 'trending',
  preset: 'ridge',
  settings: TINY_COSTS,
  sharpe: [0.1, 3],
  edge: ['trend'],
  repeats: 4,
};
const files = () => readdirSync(workspace, { recursive: true });

// The real bars have a strong edge, which the control must not inherit.
beforeAll(async () => {
  const { market } = plantEdge(noise(new Random(1), { interval: DAY, count: 3000 }), EDGES.reversal, 4, 1);
  await addDataset('trending', market.bars, { interval: DAY });
});

test('a strong edge is found, a faint one and the control are not, and nothing is stored', async () => {
  const before = files();
  const power = await run('power', request);
  const [control, faint, strong] = power.strengths;
  expect(control).toMatchObject({ sharpe: 0, repeats: 4, found: 0 });
  expect(faint).toMatchObject({ sharpe: 0.1, repeats: 4, found: 0, foundIfKnown: 0 });
  expect(strong.found).toBeGreaterThan(2);
  expect(strong.medianSharpe).toBeGreaterThan(1.5);
  expect(power).toMatchObject({ smallestSharpe: 3, trials: 1, stopped: false, range: { start: 1500, end: 3000 } });
  expect(powerSentence(power)).toMatch(/about 3 before costs: it found that \d of 4 times \(95% interval/);
  const byEdge = [...strong.byEdge, { edge: 'regimes', found: 0, repeats: 3 }];
  expect(powerSentence({ ...power, strengths: [control, faint, { ...strong, byEdge }] })).toContain(
    '). That does not hold for Regimes (0 of 3). At 0.1',
  );
  expect(files()).toEqual(before);
  expect(await run('power', request, { threads: 1 })).toEqual(power);
});

test('costs that no rule could beat are named as the limit', async () => {
  const settings = { 'costs.rate': 0.05, 'costs.slippage': 0 };
  const power = await run('power', { ...request, settings, sharpe: [3], repeats: 2 }, { threads: 1 });
  expect(power.smallestSharpe).toBeNull();
  expect(powerSentence(power)).toContain('passed 0 of 2 times, so the main limit is your costs');
});

test('a stop keeps the repeats that are finished', async () => {
  const stopper = new AbortController();
  const report = ({ stage }) => stage.startsWith('4 of') && stopper.abort();
  const power = await run('power', { ...request, repeats: 50 }, { threads: 1, signal: stopper.signal, report });
  expect(power.stopped).toBe(true);
  expect(power.strengths.map(({ repeats }) => repeats)).toEqual([2, 1, 1]);
});

test("the intervals are Clopper and Pearson's", () => {
  expect(binomialInterval(0, 12)).toEqual({ low: 0, high: expect.closeTo(1 - 0.025 ** (1 / 12), 6) });
  expect(binomialInterval(5, 10)).toEqual({ low: expect.closeTo(0.1871, 4), high: expect.closeTo(0.8129, 4) });
});
