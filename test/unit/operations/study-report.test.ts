import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { searchChart } from '../../../src/presentation/charts/search';
import { simulateMarket } from '../../../src/market/simulated';
import { permutationChart } from '../../../src/presentation/charts/evidence';
import { signed } from '../../../src/presentation/format';
import { studyReport } from '../../../src/presentation/html/study';
import { PLANTED_COSTS } from '../../support/markets';
import { temporaryWorkspace } from '../../support/workspace';

const { run, cli, addDataset, folder } = temporaryWorkspace();
let study;

beforeAll(async () => {
  await addDataset('trend', simulateMarket('trend', 4, 32_000).bars, { simulated: true });
  const settings = { ...PLANTED_COSTS, steps: 20_000, units: 4, dense: 4, folds: 2, seeds: 2 };
  study = await run('study', { dataset: 'trend', name: 's', settings, vary: ['gamma=0.5,0.9'] });
});

const titled = ({ shapes }, tag) => shapes.filter((shape) => shape.tag === tag && shape.title);

test('the command writes one file with the figures in it, and replaces none unasked', async () => {
  expect(await cli('studies', 'export', 's', 'report.html')).toMatchObject({ status: 0 });
  const page = readFileSync(join(folder, 'report.html'), 'utf8');
  for (const profit of [study.metrics.netProfit, study.evidence.lateProfit, study.byFold[1].netProfit])
    expect(page).toContain(`>${signed(profit)}<`);
  expect(page).toContain('Settings by validation profit');
  expect(page).not.toMatch(/<script|<link|<img|href=|url\(|NaN|undefined|Infinity/);
  expect((await cli('studies', 'export', 's', 'report.html')).stderr).toContain('exists already');
});

test("users' text stays text, in charts too", () => {
  const text = '"><b id=x>';
  const candidates = study.candidates.map((candidate) => ({ ...candidate, varied: { features: text } }));
  const accounting = { ...study.accounting, currency: text };
  const page = studyReport({ ...study, name: text, warnings: [text], axes: ['features'], candidates, accounting });
  expect(page).toContain('b id=x');
  expect(page).not.toContain('<b id');
});

test('an unfinished study says so, and has no verdict', () => {
  const unjudged = { verdict: undefined, evidence: undefined, metrics: null, finished: false, model: null };
  const page = studyReport({ ...study, ...unjudged, byFold: [], runs: { done: 1, total: 8 } });
  expect(page).toContain('Only 1 of 8 runs');
  expect(page).not.toContain('Verdict:');
});

test.each([
  ['spread', 120, [-100, -3, 0, 7, 7, 100]],
  ['all alike, as when nothing is traded', 0, [0, 0, 0]],
])('the histogram holds every copy when they are %s', (_, own, copies) => {
  const bars = titled(permutationChart({ own, copies })(500), 'rect');
  expect(bars.reduce((sum, { title }) => sum + parseInt(title), 0)).toBe(copies.length);
  expect(bars.every(({ attributes: { x, height } }) => x > 0 && x < 500 && height > 0)).toBe(true);
});

test('a grid of two keys is a heat map of mean validation profit, and any other search is lines', () => {
  const points = [
    { a: 2, b: 'x' },
    { a: 10, b: 'x' },
    { a: 2, b: 'y' },
  ];
  const search = {
    candidates: points.map((varied) => ({ varied })),
    byFold: [
      { chosen: 0, validationProfits: [30, -10, null] },
      { chosen: 0, validationProfits: [10, -30, 5] },
    ],
  };
  const cells = titled(searchChart({ ...search, axes: ['a', 'b'] }).chart(600), 'rect');
  expect(cells.map(({ title }) => title)).toEqual([
    'a=2 b=x: mean validation profit +20.00, chosen in 2 of 2 folds',
    'a=10 b=x: mean validation profit −20.00, chosen in 0 of 2 folds',
    'a=2 b=y: diverged, chosen in 0 of 2 folds',
  ]);
  expect(cells[1].attributes.x).toBeGreaterThan(cells[0].attributes.x);
  expect(cells[2].attributes.y).toBeGreaterThan(cells[0].attributes.y);
  expect(titled(searchChart({ ...search, axes: ['a', 'b', 'c'] }).chart(600), 'polyline')).toHaveLength(3);
});
