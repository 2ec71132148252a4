import type { NetworkSpec } from '../../contract/members';
import { Random } from '../../market/random';
import { Arena, type SharedArena } from '../../nn/arena';
import { createParameters, type Parameters } from '../../nn/optimiser';
import { TILE } from '../../nn/simd/matrix';
import { initialWeights, layoutOf, stateSize } from '../../nn/spec';
import { STOP_STATE_SIZE } from '../../trading/environment';
import type { TrainingState, TrainingInput } from '../agent';
import { pnlTableOf } from '../pnl-table';
import { oneUnitAccount, REWARD_MEMORY, type RewardModel, rewardModelOf } from '../reward';
import { inputWidth } from './inputs';
import type { NeuralSettings } from './settings';

// Slots of what a worker keeps between rollouts, as checkpoints store them. Its last `depth` positions follow from HELD.
export const BAR = 0;
export const UNITS = 1;
export const UNCHANGED = 2;
export const HELD = 3;
// Slots of a shard's running totals.
export const STEPS = 0;
export const REWARD = 1;
export const ENTROPY = 2;
export const DIVERGED = 3;
/** An update rule's own totals begin here. */
export const OWN_TOTALS = 4;
const TOTALS = 16;

/** Free-running workers meet only to report, after about this many steps. */
const FREE_RUN_STEPS = 40_000;

/** A worker's latest rollout. Threads share it, since a later epoch may fall to another. */
export interface Trajectory {
  /** The `depth` positions held into the first step, and then one for each step. */
  held: Float32Array;
  actions: Float32Array;
  /** For an update rule to fill in its first epoch, and read in the rest. */
  oldProbabilities: Float32Array;
  advantages: Float32Array;
  returns: Float32Array;
}

export interface ShardState {
  firstWorker: number;
  workers: Float64Array[];
  /** What each worker's reward remembers of its path, and the levels of its stops. */
  rewardMemories: Float64Array[];
  stops: Float64Array[];
  trajectories: Trajectory[];
  /** The workers' recurrent state, now and at the start of the latest rollout. */
  memory: Float32Array;
  memoryBefore: Float32Array;
  gradient: Float32Array;
  totals: Float64Array;
}

export interface NeuralTraining extends TrainingState<NeuralSettings> {
  arena: SharedArena;
  spec: NetworkSpec;
  rolloutSteps: number;
  reward: RewardModel;
  parameters: Parameters;
  shards: ShardState[];
}

export function specOf(settings: NeuralSettings, features: number, values: NetworkSpec['values']): NetworkSpec {
  const { depth, dense, dropout, cell, units, layers, denseAction, denseValue } = settings;
  const recurrent = units > 0 ? Array.from({ length: layers }, () => units) : [];
  return { inputs: inputWidth(features, depth), dense, dropout, cell, recurrent, denseAction, denseValue, values };
}

/** Fixed by the settings and never by the thread count, so that gradients are always summed in one order. */
export function shardSize({ schedule, backend, workers }: NeuralSettings): number {
  return schedule === 'async' ? 1 : backend === 'tensorflow' ? workers : TILE;
}

export function prepare(
  agent: string,
  values: NetworkSpec['values'],
  input: TrainingInput<NeuralSettings>,
  threads: number,
): NeuralTraining {
  const { settings, train, market, account, features } = input;
  const arena = new Arena();
  const spec = specOf(settings, features.width, values);
  const random = Random.of(settings.seed);
  const parameters = createParameters(
    arena,
    input.startFrom?.subarray(0, layoutOf(spec).size) ?? initialWeights(spec, () => random.uniform()),
  );

  const rolloutSteps = Math.min(settings.rollout, train.end - train.start - 1);
  const trajectory = (): Trajectory => {
    const [actions, oldProbabilities, advantages, returns] = [0, 1, 2, 3].map(() => arena.floats(rolloutSteps));
    return { held: arena.floats(settings.depth + rolloutSteps), actions, oldProbabilities, advantages, returns };
  };
  const shards: ShardState[] = [];
  for (let firstWorker = 0; firstWorker < settings.workers; firstWorker += shardSize(settings)) {
    const size = Math.min(shardSize(settings), settings.workers - firstWorker);
    const workers = Array.from({ length: size }, (_, index) => {
      const kept = arena.doubles(HELD + settings.depth);
      kept[BAR] = train.start + Math.floor(((firstWorker + index) / settings.workers) * (train.end - train.start));
      return kept;
    });
    shards.push({
      firstWorker,
      workers,
      rewardMemories: workers.map(() => arena.doubles(REWARD_MEMORY)),
      stops: workers.map(() => arena.doubles(STOP_STATE_SIZE)),
      trajectories: workers.map(trajectory),
      memory: arena.floats(size * stateSize(spec)),
      memoryBefore: arena.floats(size * stateSize(spec)),
      gradient: arena.floats(parameters.weights.length),
      totals: arena.doubles(TOTALS),
    });
  }

  const stepsPerRound = settings.workers * rolloutSteps;
  const rewardAccount = settings.paperFee === null ? account : oneUnitAccount(market, account, settings.paperFee);
  const reward = rewardModelOf(input, rewardAccount, settings.caution);
  const runsFree = settings.schedule === 'async';
  return {
    ...input,
    reward,
    barDeviation: rewardAccount === account ? reward.unit : pnlTableOf(market, account, train).unit,
    design: { agent, depth: settings.depth, network: spec },
    rounds: Math.ceil(settings.steps / stepsPerRound),
    stepsPerRound,
    roundsAtOnce: runsFree && threads > 1 ? Math.ceil(FREE_RUN_STEPS / stepsPerRound) : 1,
    parts: runsFree ? threads : shards.length,
    candidates: [settings.averaging > 0 ? parameters.average : parameters.weights],
    state: [
      ...Object.values(parameters),
      ...shards.flatMap(({ workers, memory, totals }) => [...workers, memory, totals]),
      // Last, since older checkpoints end before them.
      ...shards.flatMap(({ rewardMemories, stops }) => [...rewardMemories, ...stops]),
    ],
    arena: arena.shared,
    spec,
    rolloutSteps,
    parameters,
    shards,
  };
}
