// A small workspace with one of everything, and the command line's view of it.
import { watch } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { simulateMarket } from '../../src/market/simulated';
import { PLANTED_COSTS } from '../support/markets';
import { stopAfter } from '../support/workspace';

export const QUICK = { ...PLANTED_COSTS, steps: 20_000, threads: 1 };
export const STUDY = { ...QUICK, folds: 2, seeds: 2 };
export const ENDLESS = { ...QUICK, steps: 1e10 };

export const flags = (settings: object) => Object.entries(settings).flatMap((pair) => ['--set', pair.join('=')]);

/** The dataset "bars", the model "model", the stopped run "stopped" and the study "study". */
export async function furnish({ run, addDataset }) {
  await addDataset('bars', simulateMarket('trend', 1, 6000).bars);
  await run('train', { dataset: 'bars', name: 'model', settings: QUICK });
  await run('train', { dataset: 'bars', name: 'stopped', settings: { ...QUICK, seed: 2 } }, stopAfter(1));
  await run('study', { dataset: 'bars', name: 'study', settings: STUDY });
}

/** Settles once the run has written its first checkpoint. Call it before the run starts. */
export function checkpointOf(workspace: string, name: string) {
  return new Promise<void>((resolve) => {
    const watcher = watch(join(workspace, 'runs'), (_, file) => {
      if (file === `${name}.checkpoint`) resolve(watcher.close());
    });
  });
}

/** The lines of standard error that are not progress. */
export const complaintsIn = (stderr: string) =>
  stderr
    .split('\n')
    .filter(
      (line) =>
        line &&
        !/^(Reading|Checking|Building|Training|Backtesting|Saving|Running|Judging|Measuring|Unpacking|Writing|\d+ of \d+ runs)/.test(
          line,
        ),
    );

export async function expectRefusal(ended, cause: RegExp) {
  const { status, stderr } = await ended;
  expect(complaintsIn(stderr)).toEqual([expect.stringMatching(cause)]);
  expect(stderr).not.toContain('unexpected error');
  expect(status).toBe(1);
}
