import { Random } from '../../market/random';
import type { Network } from '../../nn/network';
import { ACTIONS } from '../../nn/spec';
import { feeFactor } from '../reward';
import { softmax, weighted, writeInput } from './inputs';
import type { NeuralSettings } from './settings';
import { BAR, ENTROPY, HELD, type NeuralTraining, REWARD, type ShardState, STEPS, type Trajectory } from './state';

/** The slope of a value loss of 0.25 x squared error. */
export const VALUE_SLOPE = 0.5;

/** An algorithm, for one shard's workers. */
export type UpdateRule<Own extends NeuralSettings = NeuralSettings> = (
  training: NeuralTraining & { settings: Own },
  network: Network,
  totals: Float64Array,
) => {
  /** Acts on the position that the policy sampled, and records the outcome in the rollout. */
  act(rollout: Rollout, step: number, wanted: number): void;
  /** Writes the gradient of a finished rollout's loss at the network's outputs. */
  writeGradients(rollout: Rollout, epoch: number): void;
};

/** What happened to one worker during a round. */
export class Rollout {
  firstBar = 0;
  feeFactor = 1;
  random = new Random(0);
  /** What lasts from one rollout to the next. */
  readonly kept: Float64Array;
  readonly rewardMemory: Float64Array;
  readonly stops: Float64Array;
  readonly trajectory: Trajectory;
  readonly held: Float32Array;
  readonly actions: Float32Array;
  readonly rewards: Float64Array;
  readonly probabilities: Float32Array;
  private readonly depth: number;
  private readonly batch: number;

  constructor(
    { rolloutSteps, settings }: NeuralTraining,
    { workers, rewardMemories, stops, trajectories }: ShardState,
    /** Its place in its shard's batch. */
    readonly worker: number,
  ) {
    this.depth = settings.depth;
    this.batch = workers.length;
    this.kept = workers[worker];
    this.rewardMemory = rewardMemories[worker];
    this.stops = stops[worker];
    this.trajectory = trajectories[worker];
    ({ held: this.held, actions: this.actions } = this.trajectory);
    this.rewards = new Float64Array(rolloutSteps);
    this.probabilities = new Float32Array(ACTIONS * rolloutSteps);
  }

  /** A step's row in the network's tables. */
  rowOf(step: number): number {
    return this.worker + step * this.batch;
  }

  heldInto(step: number): number {
    return this.held[this.depth - 1 + step];
  }

  record(step: number, heldAfter: number, reward: number): void {
    this.held[this.depth + step] = heldAfter;
    this.rewards[step] = reward;
  }
}

/** Workers stepped as one batch: they collect a rollout each, and take the gradient of the update rule's loss. */
export class Shard {
  readonly rollouts: Rollout[];
  private readonly rule: ReturnType<UpdateRule>;

  constructor(
    private readonly training: NeuralTraining,
    private readonly state: ShardState,
    private readonly network: Network,
    update: UpdateRule,
  ) {
    this.rollouts = state.workers.map((_, index) => new Rollout(training, state, index));
    this.rule = update(training, network, state.totals);
  }

  /** Leaves the gradient of this round's loss, summed over the shard's workers, in `state.gradient`. */
  rollOut(round: number): void {
    const { training, state, network, rollouts } = this;
    const { rolloutSteps } = training;
    for (const rollout of rollouts) this.begin(rollout, round);
    network.setWeights(training.parameters.weights);
    network.setState(state.memory);
    state.memoryBefore.set(state.memory);

    // The step after the last is taken only for its value.
    for (let step = 0; step <= rolloutSteps; step++) {
      for (const rollout of rollouts) this.observe(rollout, step);
      network.forward(step);
      if (step < rolloutSteps) for (const rollout of rollouts) this.sample(rollout, step);
    }
    network.getState(rolloutSteps, state.memory);

    for (const rollout of rollouts) {
      this.rule.writeGradients(rollout, 0);
      rollout.kept[BAR] = rollout.firstBar + rolloutSteps;
      rollout.kept.set(rollout.held.subarray(rolloutSteps), HELD);
    }
    state.totals[STEPS] += rolloutSteps * rollouts.length;
    network.backward(rolloutSteps, state.gradient);
  }

  /** Takes the gradient of the latest rollouts' loss again, at the weights that the epochs before have left. */
  replay(epoch: number): void {
    const { training, state, network, rollouts } = this;
    const { rolloutSteps } = training;
    for (const rollout of rollouts) rollout.firstBar = rollout.kept[BAR] - rolloutSteps;
    network.setWeights(training.parameters.weights);
    network.setState(state.memoryBefore);
    for (let step = 0; step < rolloutSteps; step++) {
      for (const rollout of rollouts) this.observe(rollout, step);
      network.forward(step);
      for (const rollout of rollouts) this.readProbabilities(rollout, step);
    }
    for (const rollout of rollouts) this.rule.writeGradients(rollout, epoch);
    network.backward(rolloutSteps, state.gradient);
  }

  private begin(rollout: Rollout, round: number): void {
    const { train, rolloutSteps, settings } = this.training;
    const { kept, worker } = rollout;
    rollout.random = Random.of(settings.seed, this.state.firstWorker + worker, round);
    rollout.feeFactor = feeFactor(this.training, round);
    if (kept[BAR] + rolloutSteps >= train.end) {
      // A new pass starts flat, with no memory, and at a varying bar so that rollouts are not always cut alike.
      const size = this.state.memory.length / this.rollouts.length;
      this.state.memory.fill(0, worker * size, (worker + 1) * size);
      for (const part of [kept, rollout.rewardMemory, rollout.stops]) part.fill(0);
      const room = Math.min(rolloutSteps, train.end - train.start - rolloutSteps);
      kept[BAR] = train.start + Math.floor(rollout.random.uniform() * room);
    }
    rollout.firstBar = kept[BAR];
    rollout.held.set(kept.subarray(HELD));
  }

  private observe(rollout: Rollout, step: number): void {
    const { features, settings } = this.training;
    const { inputs, keep } = this.network;
    const row = rollout.rowOf(step);
    writeInput(inputs, row, features, rollout.firstBar + step, settings.depth, rollout.held, settings.depth - 1 + step);
    if (keep) keep.draw(row, rollout.random);
  }

  private readProbabilities(rollout: Rollout, step: number): void {
    const { logits } = this.network;
    softmax(logits.data, rollout.rowOf(step) * logits.stride, rollout.probabilities, ACTIONS * step);
  }

  private sample(rollout: Rollout, step: number): void {
    const { probabilities } = rollout;
    const { logits } = this.network;
    const at = ACTIONS * step;
    const from = rollout.rowOf(step) * logits.stride;
    this.readProbabilities(rollout, step);
    const draw = rollout.random.uniform();
    const action = Number(draw >= probabilities[at]) + Number(draw >= probabilities[at] + probabilities[at + 1]);

    rollout.actions[step] = action;
    this.rule.act(rollout, step, action - 1);
    this.state.totals[REWARD] += rollout.rewards[step];
    this.state.totals[ENTROPY] += entropyOf(probabilities, at, logits.data, from);
  }
}

/** From the likeliest action, which needs one logarithm and never that of zero. */
function entropyOf(p: Float32Array, at: number, logits: Float32Array, from: number): number {
  const top = Math.max(logits[from], logits[from + 1], logits[from + 2]);
  return top - weighted(p, at, logits, from) - Math.log(Math.max(p[at], p[at + 1], p[at + 2]));
}
