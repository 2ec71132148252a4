import { z } from 'zod';
import { depth, networkSpec, type Weights } from '../../contract/members';
import type { PolicySettings, Settings } from '../../contract/settings';
import type { Rows } from '../../market/ranges';
import { Arena } from '../../nn/arena';
import { loadBackend } from '../../nn/backends';
import type { Network } from '../../nn/network';
import { ACTIONS, layoutOf, stateSize } from '../../nn/spec';
import { allowedTarget, heldInto } from '../../trading/targets';
import {
  type AgentPolicy,
  type Decisions,
  featuresBefore,
  type PolicyInput,
  type PolicyState,
  type RecentInputs,
  type Stepper,
  stepThrough,
} from '../policy';
import { softmax, weighted, writeInput } from './inputs';

export const neuralDesign = z.object({
  agent: z.string(),
  depth,
  network: networkSpec,
  /** It learned under stops. */
  reenters: z.literal(true).optional(),
});
export type NeuralDesign = z.infer<typeof neuralDesign>;

export const OUTPUTS = ACTIONS + 1;
/** The network holds this many steps at once. A pass keeps the recurrent state at the start of each such block. */
const BLOCK = 128;

/** Takes the likeliest action, with dropout off. */
export class NeuralPolicy implements AgentPolicy {
  readonly outputs = new Float32Array(OUTPUTS);
  /** Of the last step: half of what the value of long is over that of short. 0 for a network with one value. */
  lean = 0;
  private settings: PolicySettings = { longOnly: false, confidence: 0 };
  /** The steps taken in this block. */
  private steps = 0;
  /** The block's bars, after the `depth - 1` before it that its first input reaches back to. */
  private readonly recent: RecentInputs;
  /** The recurrent state at the block's start. */
  private readonly memory: Float32Array;

  private constructor(
    private readonly design: NeuralDesign,
    private readonly network: Network,
    private readonly weights: Float32Array,
  ) {
    const [rows, width] = [design.depth - 1 + BLOCK, design.network.inputs / design.depth - 1];
    this.recent = { data: new Float32Array(rows * width), width, held: new Float32Array(rows) };
    this.memory = new Float32Array(stateSize(design.network));
  }

  static async create(design: NeuralDesign, backend: Settings['backend']): Promise<NeuralPolicy> {
    const arena = new Arena();
    const shape = { spec: design.network, batch: 1, steps: BLOCK, learning: false };
    const network = (await loadBackend(backend, arena)).create(shape);
    return new NeuralPolicy(design, network, arena.floats(layoutOf(design.network).size));
  }

  load(weights: Weights, settings = this.settings): void {
    this.settings = settings;
    this.weights.set(weights);
    this.network.setWeights(this.weights);
    this.restore([[], [], []]);
  }

  step(features: Float32Array, chosen: number, rules: number): number {
    const { outputs, settings } = this;
    const held = heldInto(rules, chosen);
    this.observe(features, held);
    this.forward();
    const [short, flat, long] = [outputs[0], outputs[1], outputs[2]];
    const top = Math.max(short, flat, long);
    const wanted = top < settings.confidence ? held : top === flat ? 0 : top === long ? 1 : -1;
    return allowedTarget(rules, settings.longOnly, wanted, held);
  }

  save(): PolicyState {
    const { data, width, held } = this.recent;
    const rows = this.design.depth - 1;
    this.startBlock();
    return [[...this.memory], [...data.subarray(0, rows * width)], [...held.subarray(0, rows)]];
  }

  restore(state: PolicyState): void {
    const { memory, recent } = this;
    [memory, recent.data, recent.held].forEach((part, index) => part.fill(0).set(state[index] as number[]));
    this.network.setState(memory);
    this.steps = 0;
  }

  /** @param stepper a policy that steps this one, in place of this one itself */
  decide(weights: Weights, input: PolicyInput, { start, end }: Rows, stepper: Stepper = this): Decisions {
    const size = this.memory.length;
    const states = new Float32Array(size * Math.ceil((end - start) / BLOCK));
    const made = { positions: new Float32Array(end), outputs: new Float32Array(OUTPUTS * end), states };
    this.load(weights, input.settings);
    this.recent.data.set(featuresBefore(input.features, start, this.design.depth - 1));
    for (let first = start; first < end; first += BLOCK) {
      this.startBlock();
      states.set(this.memory, (size * (first - start)) / BLOCK);
      stepThrough(stepper, input, { start: first, end: Math.min(end, first + BLOCK) }, made);
    }
    return made;
  }

  /** Replays the last 128 to 256 bars with each input in turn held at its training mean, and the positions as they were. */
  attribute(
    weights: Weights,
    { width, ...recent }: RecentInputs,
    states: Float32Array,
    bar: number,
    of: 'logits' | 'values' = 'logits',
  ): number[] {
    const { network, design } = this;
    const size = this.memory.length;
    const block = Math.max(0, Math.floor(bar / BLOCK) - 1);
    const oldest = bar + 1 - recent.held.length;
    this.load(weights);

    const leanWithout = (input: number): number => {
      const features = { width, data: recent.data.map((value, i) => (i % width === input ? 0 : value)) };
      const held = recent.held.map((position) => (input === width ? 0 : position));
      const state = states.slice(block * size, (block + 1) * size);
      for (let row = block * BLOCK - oldest; row <= bar - oldest; row++) {
        network.setState(state);
        writeInput(network.inputs, 0, features, row, design.depth, held, row);
        network.forward(0);
        network.getState(1, state);
      }
      return network[of].data[2] - network[of].data[0];
    };
    const lean = leanWithout(-1);
    return Array.from({ length: width + 1 }, (_, input) => lean - leanWithout(input));
  }

  /** Writes the network's next input. */
  private observe(features: Float32Array, held: number): void {
    if (this.steps === BLOCK) this.startBlock();
    const { recent, steps } = this;
    const { depth } = this.design;
    if (depth === 1) {
      // No later input reaches back to this bar, so it need not be kept.
      const { data, stride } = this.network.inputs;
      data.set(features, steps * stride);
      data[steps * stride + recent.width] = held;
      return;
    }
    const row = depth - 1 + steps;
    recent.data.set(features, row * recent.width);
    recent.held[row] = held;
    writeInput(this.network.inputs, steps, recent, row, depth, recent.held, row);
  }

  private forward(): void {
    const { network, outputs } = this;
    const { logits, values } = network;
    const step = this.steps++;
    network.forward(step);
    softmax(logits.data, step * logits.stride, outputs, 0);
    const from = step * values.stride;
    const hasOne = this.design.network.values === 1;
    outputs[ACTIONS] = hasOne ? values.data[from] : weighted(outputs, 0, values.data, from);
    this.lean = hasOne ? 0 : (values.data[from + 2] - values.data[from]) / 2;
  }

  /** Makes the next step a block's first. */
  private startBlock(): void {
    const { network, memory, recent, steps } = this;
    network.getState(steps, memory);
    network.setState(memory);
    recent.data.copyWithin(0, steps * recent.width);
    recent.held.copyWithin(0, steps);
    this.steps = 0;
  }
}
