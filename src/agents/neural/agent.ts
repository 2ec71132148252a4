// What Q-learning, A3C and PPO share: a recurrent network with a policy head and a value head, trained on workers' rollouts.
import { UserError } from '../../contract/errors';
import { type NetworkSpec, networkSpec, type Weights } from '../../contract/members';
import { hasStops } from '../../contract/stops';
import { layoutOf } from '../../nn/spec';
import type { Agent } from '../agent';
import { exporters } from './export';
import { inputWidth } from './inputs';
import { join, type Learning } from './learner';
import { type NeuralDesign, neuralDesign, NeuralPolicy } from './policy';
import { NEURAL_SETTINGS, type NeuralSettings } from './settings';
import { type NeuralTraining, prepare, shardSize, specOf } from './state';

/** By default a short range gets fewer steps, since more passes would only overfit it. */
const DEFAULT_PASSES = 100;
const FEWEST_DEFAULT_STEPS = 200_000;

const shardCount = (settings: NeuralSettings): number => Math.ceil(settings.workers / shardSize(settings));

interface NeuralAlgorithm<Own extends NeuralSettings>
  extends
    Pick<Agent, 'name' | 'label' | 'presets' | 'selectedBy' | 'stepsAccount'>,
    Partial<Pick<Agent, 'settings'>>,
    Learning<Own> {
  /** How many numbers its value head gives. */
  values: NetworkSpec['values'];
  flatten?(design: NeuralDesign, weights: Weights): Weights;
  /** How many updates it makes from each rollout. One, unless it says. */
  epochs?(settings: Own): number;
  /** Refuses settings that it cannot learn with. */
  check?(settings: NeuralSettings): void;
}

function checkNetwork(settings: NeuralSettings, spec: NetworkSpec): void {
  if (settings.cell === 'gru' && settings.units > 0 && settings.backend === 'simd') {
    throw new UserError('gru-needs-tensorflow');
  }
  if (!networkSpec.safeParse(spec).success) {
    throw new UserError('too-many-inputs', { depth: settings.depth, inputs: spec.inputs });
  }
}

function arenaBytes(settings: NeuralSettings, spec: NetworkSpec, threads: number): number {
  const { inputs, dense, recurrent, denseAction, denseValue } = spec;
  const floatsARow =
    4 * (inputs + dense) + recurrent.reduce((sum, units) => sum + 8 * units, 0) + 2 * (denseAction + denseValue) + 64;
  // The optimiser has three copies of the weights and a shard one. A thread has three, and a rollout's activations.
  const copies = 3 + shardCount(settings) + 3 * threads;
  return 4 * (copies * layoutOf(spec).size + threads * shardSize(settings) * (settings.rollout + 1) * floatsARow);
}

export function neuralAgent<Own extends NeuralSettings = NeuralSettings>({
  values,
  update,
  report,
  epochs,
  flatten,
  check,
  ...own
}: NeuralAlgorithm<Own>): Agent<Own, NeuralDesign> {
  return {
    settings: NEURAL_SETTINGS,
    ...own,
    can: { study: true, pause: true, trainFurther: true },
    plan(settings, sources, size) {
      check?.(settings);
      checkNetwork(settings, specOf(settings, size.features, values));
      const enough = Math.max(FEWEST_DEFAULT_STEPS, DEFAULT_PASSES * size.trainBars);
      return sources.steps === 'default' ? { ...settings, steps: Math.min(settings.steps, enough) } : settings;
    },
    isRepeatable: ({ schedule }) => schedule === 'lockstep',
    training: {
      // tfjs-node fails in a second thread.
      threadsFor: (settings) => (settings.backend === 'tensorflow' ? 1 : shardCount(settings)),
      arenaBytes: (settings, { features }, threads) =>
        arenaBytes(settings, specOf(settings, features, values), threads),
      prepare(input, threads) {
        const training = prepare(own.name, values, input, threads);
        const reenters = own.stepsAccount && hasStops(input.account);
        const design = reenters ? { ...training.design, reenters } : training.design;
        return { ...training, design, epochs: epochs?.(input.settings) };
      },
      flatten,
      join: (training: NeuralTraining) => join(training, { update, report } as Learning),
    },
    model: {
      design: neuralDesign,
      fits: ({ depth, network }, features, weights) =>
        network.inputs === inputWidth(features, depth) && weights === layoutOf(network).size,
      createPolicy: NeuralPolicy.create,
      attribution:
        'How far the log odds of long over short move when the input is held at its training mean over the last 128 bars or more.',
      exporters,
    },
  };
}
