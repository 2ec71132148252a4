// Steps learned from a second, through the CLI, against the peers at their best. HOLDOUT_ROWS=JAX runs only the rows that match.
import { Random } from '../../src/market/random';
import { simulateMarket } from '../../src/market/simulated';
import { PLAIN_RRL, PLANTED_COSTS } from '../support/markets';
import { holdout, inMegabytes, peer, saveBars, settings, times, whole } from './tools';

/** These leave 50,000 to train on, as the peers have, and ten times as many. */
const [BARS, MORE_BARS] = [83_334, 833_340];
const TRIES = 3;

/** The machine drifts, so both sides take turns and each is given its best. */
function compare(work: string, ours: () => object, theirs: () => object) {
  if (!work.match(process.env.HOLDOUT_ROWS ?? '')) return null;
  const turns = Array.from({ length: TRIES }, () => [ours(), theirs()]);
  const [own, other] = [0, 1].map((side) => fastest(turns.map((turn) => turn[side])));
  const speeds = [own, other].map(({ stepsPerSecond }) => stepsPerSecond);
  const memory = [own, other].map(({ megabytes }) => inMegabytes(megabytes));
  return [work, ...speeds.map(whole), times(speeds[0] / speeds[1]), ...memory];
}

const fastest = (runs) => runs.reduce((best, next) => (next.stepsPerSecond > best.stepsPerSecond ? next : best));

export async function run(workspace) {
  for (const count of [BARS, MORE_BARS]) {
    const [random, { bars }] = [new Random(1), simulateMarket('noise', 1, count)];
    const column = () => bars.time.map(() => random.normal());
    for (let index = 0; index < 37; index++) bars.columns.set(`x${index}`, column());
    await saveBars(workspace, `bars-${count}`, bars);
  }

  const ours =
    (preset, more, bars = BARS) =>
    (bits = '') => {
      process.env.HOLDOUT_VECTOR_BITS = bits;
      const line = ['train', `bars-${bars}`, '--name', 'm', '--force', '--preset', preset];
      const { output, megabytes } = holdout(workspace, ...line, ...settings({ ...PLANTED_COSTS, ...more }));
      return { ...output, megabytes };
    };
  const paper9 = (more = {}, bars = BARS) => ours('paper-9', { features: 'columns', steps: 8e6, ...more }, bars);
  const paper8 = ours('paper-8', { features: 'columns', steps: 1.5e6 });
  const rrl = (starts, bars) =>
    ours('rrl', { ...PLAIN_RRL, features: 'return', depth: 8, starts, epochs: Math.round(8e7 / bars) }, bars);

  // XLA is often faster held to one core, so it gets both tries.
  const jax =
    (...shape) =>
    () =>
      fastest([true, false].map((oneCore) => peer('a2c_jax.py', [...shape, 10], { oneCore })));
  const sb3 = () => peer('a2c_sb3.py', [], { environment: 'sb3' });
  // PyTorch too is often faster on one thread.
  const sb3Ppo = (rollout) => () =>
    fastest([1, 2].map((threads) => peer('ppo_sb3.py', [64, rollout, 3, 200_000, threads], { environment: 'sb3' })));
  const ppo = (more) => ours('ppo', { features: 'columns', steps: 4e6, updateEpochs: 3, ...more });
  const asPeer = { units: 0, denseAction: 64, denseValue: 64 };
  const numba = (bars) => () => peer('others.py', ['rrl', Math.round(0.6 * bars), 8]);

  return [
    ['Steps a second', 'Holdout', 'Peer', 'Ratio', 'Peak memory', "Peer's"],
    compare('paper-9, 38 inputs, against JAX', paper9(), jax(38, 64, 32)),
    compare('paper-8, 228 inputs, against JAX', paper8, jax(228, 128, 0)),
    compare('paper-9 with 128-bit vectors, against JAX', () => paper9()('128'), jax(38, 64, 32)),
    compare('paper-9 against Stable-Baselines3 A2C', paper9(), sb3),
    ...[50, 200].map((rollout) =>
      compare(
        `ppo, rollouts of ${rollout}, against Stable-Baselines3 PPO`,
        ppo({ ...asPeer, rollout }),
        sb3Ppo(rollout),
      ),
    ),
    compare('ppo with its LSTM, against the same with none', ppo({}), sb3Ppo(50)),
    compare('paper-9 on all its threads against one', paper9(), paper9({ threads: 1 })),
    compare('paper-9 on ten times the bars against itself', paper9({}, MORE_BARS), paper9()),
    ...[BARS, MORE_BARS].flatMap((bars) =>
      [1, 8].map((starts) =>
        compare(`RRL, ${whole(bars)} bars, starts=${starts}, against Numba`, rrl(starts, bars), numba(bars)),
      ),
    ),
  ].filter(Boolean);
}
