// Steps learned from a second, through the CLI, against the peers at their best.
import { Random } from '../../src/market/random';
import { simulateMarket } from '../../src/market/simulated';
import { saveDataset } from '../../src/workspace/datasets';
import { instrument, PLANTED_COSTS } from '../support/markets';
import { holdout, peer, settings, times, whole } from './tools';

const BARS = 83_334;

export async function run(workspace) {
  const random = new Random(1);
  const { bars } = simulateMarket('noise', 1, BARS);
  for (let column = 0; column < 37; column++)
    bars.columns.set(
      `x${column}`,
      bars.time.map(() => random.normal()),
    );
  await saveDataset(workspace, bars, { name: 'random', interval: 60e6, instrument, source: 'simulated' });

  const ours = (preset, more) =>
    holdout(
      workspace,
      'train',
      'random',
      '--name',
      'm',
      '--force',
      '--preset',
      preset,
      ...settings({ ...PLANTED_COSTS, ...more }),
    ).output.stepsPerSecond;
  // XLA is often faster held to one core, so it gets both tries.
  const jax = (...shape) =>
    Math.max(...[true, false].map((oneCore) => peer('a2c_jax.py', [...shape, 10], { oneCore }).stepsPerSecond));
  const row = (work, own, other) => [work, whole(own), whole(other), times(own / other)];

  const paper9 = ours('paper-9', { features: 'columns', steps: 6e6 });
  const numba = peer('others.py', ['rrl', Math.round(0.6 * BARS), 8]).numbaStepsPerSecond;
  const rrl = (starts) => ours('rrl', { features: 'return', depth: 8, starts, epochs: 1000 });
  return [
    ['Steps a second', 'Holdout', 'Peer', 'Ratio'],
    row('paper-9, 38 inputs, against JAX', paper9, jax(38, 64, 32)),
    row('paper-8, 228 inputs, against JAX', ours('paper-8', { features: 'columns', steps: 1.5e6 }), jax(228, 128, 0)),
    row('paper-9 against Stable-Baselines3 A2C', paper9, peer('a2c_sb3.py', [], { environment: 'sb3' }).stepsPerSecond),
    row(
      'paper-9 on all its threads against one',
      paper9,
      ours('paper-9', { features: 'columns', steps: 4e6, threads: 1 }),
    ),
    row('RRL, one start, against Numba', rrl(1), numba),
    row('RRL, eight starts, against Numba', rrl(8), numba),
  ];
}
