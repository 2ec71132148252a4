import { mkdirSync, readdirSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { simulateMarket } from '../../../src/market/simulated';
import { remove, whileLocked, writeAtomically } from '../../../src/workspace/files';
import { contentsOf } from '../../faults/support';
import { temporaryWorkspace } from '../../support/workspace';

const { workspace, run, start, addDataset } = temporaryWorkspace();
beforeAll(() => addDataset('bars', simulateMarket('trend', 1, 3000).bars));

const scratch = join(workspace, 'scratch');
const inScratch = (ending: string) =>
  readdirSync(scratch).flatMap((name) => (name.endsWith(ending) ? join(scratch, name) : []));
const set = (...pairs: string[]) => pairs.flatMap((pair) => ['--set', pair]);
const stored = () => Object.entries(contentsOf(workspace)).filter(([path]) => !path.endsWith('.partial'));

/** Suspends the command once it has stored something in this folder, and ages its lock as a long sleep would. */
async function suspended(args: string[], folder: string) {
  const victim = start(args);
  const hasBegun = () => readdirSync(join(workspace, folder)).some((name) => !name.startsWith('.'));
  await expect.poll(hasBegun, { timeout: 60_000, interval: 10 }).toBe(true);
  victim.child.kill('SIGSTOP');
  for (const lock of inScratch('.lock')) utimesSync(lock, new Date(Date.now() - 12_000), new Date(Date.now() - 12_000));
  return victim;
}

describe.skipIf(process.platform === 'win32')('a suspended process', () => {
  const study = (name: string, threads: number) => [
    ...['study', 'bars', '--name', name],
    ...set('steps=20000', 'folds=2', 'seeds=4', `threads=${threads}`),
  ];

  test.each([1, 2])('whose study of %i threads was replaced stops, and writes nothing more', async (threads) => {
    const name = `study${threads}`;
    const { child, ended } = await suspended(study(name, threads), `studies/${name}.study/runs`);
    const settings = { epochs: 3, folds: 2, seeds: 1 };
    await run('study', { dataset: 'bars', name, preset: 'rrl', settings, force: true });
    const before = stored();
    child.kill('SIGCONT');
    expect(await ended).toMatchObject({ status: 1, stdout: '', stderr: expect.stringMatching(/took over the study/) });
    expect(stored()).toEqual(before);
  });

  test('whose study nobody took goes on', async () => {
    const { child, ended } = await suspended(study('patient', 2), 'studies/patient.study/runs');
    child.kill('SIGCONT');
    expect((await ended).status).toBe(0);
    expect((await run('showStudy', { name: 'patient' })).finished).toBe(true);
  });

  test('whose run was replaced stops, and saves no model', async () => {
    const { child, ended } = await suspended(['train', 'bars', '--name', 'run', ...set('steps=1e10')], 'runs');
    await run('train', { dataset: 'bars', name: 'run', preset: 'rrl', settings: { epochs: 3 }, force: true });
    const before = stored();
    child.kill('SIGCONT');
    expect(await ended).toMatchObject({ status: 1, stderr: expect.stringMatching(/took over the run "run"/) });
    expect(stored()).toEqual(before);
  });
});

test("under a lock that is now another's nothing is changed, and that lock is not released", async () => {
  const folder = join(workspace, 'other');
  mkdirSync(folder);
  writeFileSync(join(folder, 'kept'), '');
  const work = whileLocked(workspace, async () => {
    for (const signature of inScratch('.owner')) writeFileSync(signature, '1 another');
    await remove(join(folder, 'kept')).catch(() => {});
    await writeAtomically(join(folder, 'new'), '');
  });
  await expect(work).rejects.toThrow(/took the workspace/);
  expect(readdirSync(folder)).toEqual(['kept']);
  expect([inScratch('.lock').length, inScratch('.owner').length]).toEqual([1, 1]);
});
