// Whole commands, against the part of each that is the work itself.
import { execFileSync } from 'node:child_process';
import { simulateMarket } from '../../src/market/simulated';
import { saveDataset } from '../../src/workspace/datasets';
import { instrument, PLANTED_COSTS } from '../support/markets';
import { bestSeconds, holdout, settings, times } from './tools';

const seconds = (value: number) => `${value.toFixed(2)} s`;

export async function run(workspace: string) {
  const rows = [['Command', 'Whole', 'Against', 'Which took', 'Ratio']];
  const compare = (name, whole, against, part) =>
    rows.push([name, seconds(whole), against, seconds(part), times(whole / part)]);
  const [start, bare] = [
    await bestSeconds(() => holdout(workspace, 'settings')),
    await bestSeconds(() => execFileSync(process.execPath, ['-e', ''])),
  ];
  compare('settings', start, 'an empty script', bare);

  for (const bars of [150_000, 1_500_000]) {
    const name = `bars-${bars}`;
    await saveDataset(workspace, simulateMarket('trend', 7, bars).bars, {
      name,
      interval: 60e6,
      instrument,
      source: 'simulated',
    });
    const { output, seconds: whole } = holdout(workspace, 'train', name, '--name', name, ...settings(PLANTED_COSTS));
    compare(
      `train, ${bars.toLocaleString('en-US')} bars`,
      whole,
      'its steps alone',
      output.steps / output.stepsPerSecond,
    );
  }

  const study = (threads) =>
    holdout(
      workspace,
      'study',
      'bars-150000',
      '--name',
      `on-${threads}`,
      ...settings({ ...PLANTED_COSTS, folds: 2, seeds: 4, threads }),
    ).seconds;
  compare('study of 8 runs, one thread', study(1), 'two threads', study(2));
  return rows;
}
