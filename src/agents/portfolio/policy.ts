import { z } from 'zod';
import type { Weights } from '../../contract/members';
import type { PolicySettings } from '../../contract/settings';
import type { Rows } from '../../market/ranges';
import { allowedTarget } from '../../trading/targets';
import {
  type AgentPolicy,
  type Decisions,
  type PolicyInput,
  type PolicyState,
  type RecentInputs,
  stepThrough,
} from '../policy';

/** As a z-score. One member's wild month must not decide the weights of all. */
export const MOST_INPUT = 3;
export const bounded = (input: number): number => Math.max(-MOST_INPUT, Math.min(MOST_INPUT, input));

export const pooledDesign = z.object({ agent: z.string(), smoothing: z.number().min(1) });
export type PooledDesign = z.infer<typeof pooledDesign>;

/** One member's trader. Theta is the bias, and then a weight for each input. */
export class PooledPolicy implements AgentPolicy {
  readonly outputs = new Float32Array(0);
  private theta: Weights = new Float64Array(0);
  private longOnly = false;
  private smoothed = 0;

  constructor(private readonly design: PooledDesign) {}

  load(theta: Weights, { longOnly }: PolicySettings): void {
    [this.theta, this.longOnly, this.smoothed] = [theta, longOnly, 0];
  }

  step(features: Float32Array, held: number, rules: number): number {
    const { theta } = this;
    let sum = theta[0];
    for (let i = 0; i < features.length; i++) sum += theta[i + 1] * bounded(features[i]);
    this.smoothed += (Math.tanh(sum) - this.smoothed) / this.design.smoothing;
    return Math.fround(allowedTarget(rules, this.longOnly, this.smoothed, held));
  }

  save(): PolicyState {
    return [this.smoothed];
  }

  restore([smoothed]: PolicyState): void {
    this.smoothed = smoothed as number;
  }

  decide(theta: Weights, input: PolicyInput, rows: Rows): Decisions {
    this.load(theta, input.settings);
    const made = { positions: new Float32Array(rows.end), outputs: this.outputs, states: new Float32Array(0) };
    stepThrough(this, input, rows, made);
    return made;
  }

  /** The terms of the weighted sum themselves. The position held has none. */
  attribute(theta: Weights, { data, width }: RecentInputs): number[] {
    return [...Array.from(data.subarray(-width), (input, i) => theta[i + 1] * bounded(input)), 0, theta[0]];
  }
}
