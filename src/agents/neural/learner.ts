// One thread's part in training a network: it rolls out shards, and applies their gradients with shared RMSProp.
import { Arena } from '../../nn/arena';
import { loadBackend } from '../../nn/backends';
import type { Network } from '../../nn/network';
import { applyGradients, pruneInputs } from '../../nn/optimiser';
import { layoutOf } from '../../nn/spec';
import type { Readings } from '../../contract/events';
import type { Learner } from '../agent';
import type { NeuralSettings } from './settings';
import { Shard, type UpdateRule } from './shard';
import { DIVERGED, ENTROPY, type NeuralTraining, REWARD, type ShardState, STEPS } from './state';

/** Inputs that matter only together take time to show it, so the pull on them rises over this fraction of the run. */
const PRUNING_WARMUP = 0.25;
/** RMSProp also caps what the best input can pull back with. Unchecked, a short range would lose every input. */
const STRONGEST_PULL = 0.4;

/** How an algorithm learns. */
export interface Learning<Own extends NeuralSettings = NeuralSettings> {
  update: UpdateRule<Own>;
  /** Its own readings, from the sum of a slot of the shards' totals. */
  report?(total: (slot: number) => number): Partial<Readings>;
}

export async function join(training: NeuralTraining, { update: rule, report }: Learning): Promise<Learner> {
  const { settings, spec, parameters, shards, rolloutSteps, parts, train } = training;
  const arena = new Arena(training.arena);
  const backend = await loadBackend(settings.backend, arena);
  const [firstLayer] = layoutOf(spec).tensors;
  const built: Shard[] = [];
  // A network holds nothing between rollouts, so a thread's shards share one for each batch size.
  const networks: Network[] = [];

  function learnShard(index: number, round: number, epoch: number): void {
    const batch = shards[index].workers.length;
    networks[batch] ??= backend.create({ spec, batch, steps: rolloutSteps + 1, learning: true });
    const shard = (built[index] ??= new Shard(training, shards[index], networks[batch], rule));
    if (epoch === 0) shard.rollOut(round);
    else shard.replay(epoch);
  }

  function update(from: ShardState[], workers: number, round: number): void {
    const { learningRate: stepSize, weightDecay, averaging, sparsity } = settings;
    // The average reaches back over a fixed fraction of the run so far.
    const follow = Math.min(1, workers / settings.workers / (averaging * (round + 1) * (training.epochs ?? 1)));
    const gradients = from.map(({ gradient }) => gradient);
    // RMSProp scales an update's noise to 1, so this is the standard error of a gradient over the whole range.
    const standardError = Math.sqrt((workers * rolloutSteps) / (train.end - train.start));
    const threshold = sparsity * standardError;
    const warmth = Math.min(1, round / (PRUNING_WARMUP * training.rounds));
    const pull = (warmth * threshold) / Math.hypot(1, threshold / STRONGEST_PULL);
    if (pull > 0) pruneInputs(parameters.weights, firstLayer, stepSize * pull);
    if (!applyGradients(arena, parameters, gradients, workers, { stepSize, weightDecay, follow })) {
      from[0].totals[DIVERGED] = 1;
    }
  }

  /** The paper's schedule: each worker updates the shared weights as soon as its rollout ends, with no lock. */
  function runFree(part: number, first: number, end: number): void {
    for (let round = first; round < end; round++) {
      for (let index = part; index < shards.length; index += parts) {
        learnShard(index, round, 0);
        update([shards[index]], 1, round);
      }
    }
  }

  return {
    backend: backend.label,
    learn: settings.schedule === 'async' ? runFree : (part, round, _end, epoch) => learnShard(part, round, epoch),
    combine(round) {
      if (settings.schedule === 'lockstep') update(shards, settings.workers, round);
      return !shards.some(({ totals }) => totals[DIVERGED]);
    },
    takeMetrics() {
      const total = (slot: number): number => shards.reduce((sum, { totals }) => sum + totals[slot], 0);
      const metrics = {
        reward: total(REWARD) / total(STEPS),
        entropy: total(ENTROPY) / total(STEPS),
        ...report?.(total),
      };
      for (const { totals } of shards) totals.fill(0);
      return metrics;
    },
  };
}
