import { z } from 'zod';
import { depth, type Weights } from '../../contract/members';
import type { PolicySettings } from '../../contract/settings';
import { BarRule } from '../../market/bars';
import type { Rows } from '../../market/ranges';
import { Arena } from '../../nn/arena';
import {
  type AgentPolicy,
  type Decisions,
  featuresBefore,
  type PolicyInput,
  type PolicyState,
  type RecentInputs,
} from '../policy';
import { lookBackOf, PAIR, BarBlock, TraderPair } from './trader';

/** A pass copies this many bars into the arena at a time. */
const BLOCK = 4096;

/** `skipsNewest` ends the input a bar early, as Koker's post does. */
export const rrlDesign = z.object({ agent: z.string(), depth, skipsNewest: z.boolean() });
export type RrlDesign = z.infer<typeof rrlDesign>;

/** Runs the kernel that training runs, on a block of bars. A step is a block of one. */
export class RrlPolicy implements AgentPolicy {
  readonly outputs = new Float32Array(0);
  private readonly lookBack: number;
  private seen = 0;
  private theta: Weights = new Float64Array(0);
  /** Made by `load`, since only the weights tell how many features there are. */
  private block!: BarBlock;
  private traders!: TraderPair;

  constructor(private readonly design: RrlDesign) {
    this.lookBack = lookBackOf(design);
  }

  load(theta: Weights, { longOnly }: PolicySettings): void {
    const width = (theta.length - 2) / this.design.depth;
    if (theta.length !== this.theta.length || this.block.least !== (longOnly ? 0 : -1)) {
      const view = { ...this.design, inputs: new Float32Array(0), width, rules: null, longOnly };
      const arena = new Arena();
      this.block = new BarBlock(arena, view, BLOCK);
      this.traders = new TraderPair(arena, this.block);
    }
    this.theta = theta;
    this.restore([0, 0, []]);
  }

  step(features: Float32Array, held: number, rules: number): number {
    const { positions } = this.traders;
    // The kernel's own position has more digits than the target that it gave.
    if (Math.fround(positions[0]) !== held) positions[0] = held;
    const target = new Float32Array(1);
    this.stepBlock(features, Uint8Array.of(rules), target);
    return target[0];
  }

  save(): PolicyState {
    const { inputs, width } = this.block;
    return [this.seen, this.traders.positions[0], [...inputs.subarray(0, this.lookBack * width)]];
  }

  restore(state: PolicyState): void {
    const [seen, position, inputs] = state as [number, number, number[]];
    this.seen = seen;
    this.traders.positions.fill(position, 0, PAIR);
    this.block.inputs.fill(0, 0, this.lookBack * this.block.width).set(inputs);
  }

  decide(theta: Weights, { market, features, settings }: PolicyInput, { start, end }: Rows): Decisions {
    const positions = new Float32Array(end);
    this.load(theta, settings);
    this.block.inputs.set(featuresBefore(features, start, this.lookBack));
    this.seen = Math.min(start, this.lookBack);
    for (let first = start; first < end; first += BLOCK) {
      const next = Math.min(end, first + BLOCK);
      const rows = features.data.subarray(first * features.width, next * features.width);
      const rules = market.rules?.subarray(first, next) ?? new Uint8Array(next - first);
      this.stepBlock(rows, rules, positions.subarray(first, next));
    }
    return { positions, outputs: this.outputs, states: new Float32Array(0) };
  }

  /** The terms of the weighted sum themselves. */
  attribute(theta: Weights, { data, width, held }: RecentInputs): number[] {
    const terms: number[] = Array(width + 1).fill(0);
    const from = data.length - (this.lookBack + 1) * width;
    for (let i = 0; from >= 0 && i < this.design.depth * width; i++) terms[i % width] += theta[1 + i] * data[from + i];
    terms[width] = theta[theta.length - 1] * held[held.length - 1];
    return [...terms, theta[0]];
  }

  private stepBlock(features: Float32Array, rules: Uint8Array, targets: Float32Array): void {
    const { block, traders, lookBack } = this;
    const { inputs, width } = block;
    const bars = (block.bars = targets.length);
    inputs.set(features, lookBack * width);
    block.rules.set(rules);
    block.rules.fill(BarRule.flatten, 0, lookBack - this.seen);
    traders.forward([this.theta]);
    for (let bar = 0; bar < bars; bar++) targets[bar] = traders.positions[PAIR * (bar + 1)];
    traders.positions.copyWithin(0, PAIR * bars, PAIR * (bars + 1));
    inputs.copyWithin(0, bars * width, (bars + lookBack) * width);
    this.seen = Math.min(lookBack, this.seen + bars);
  }
}
