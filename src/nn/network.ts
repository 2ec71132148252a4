import type { NetworkSpec } from '../contract/members';
import type { DropoutMask } from './dropout-mask';

/** Row `step * batch + agent` starts at `row * stride`. */
export interface Table {
  readonly data: Float32Array;
  readonly stride: number;
}

export interface NetworkShape {
  spec: NetworkSpec;
  /** Agents stepped together. */
  batch: number;
  /** Steps held at once. */
  steps: number;
  /** Whether dropout is on and gradients can be taken. */
  learning: boolean;
}

/** All that an agent needs of a back end: step a batch forward, then take a rollout's output gradients back. */
export interface Network {
  /** Filled by the caller before each step. `keep` holds dropout's factors, and is null where there is no dropout. */
  readonly inputs: Table;
  readonly keep: DropoutMask | null;
  readonly logits: Table;
  readonly values: Table;
  /** Filled by the caller before `backward`. */
  readonly logitGradients: Table;
  readonly valueGradients: Table;

  /** Weights and gradients are in the layout of `layoutOf`, and in the arena's memory. */
  setWeights(weights: Float32Array): void;
  /** The recurrent state that step 0 starts from: `stateSize` floats for each agent. */
  setState(state: Float32Array): void;
  /** Reads the state that a step starts from. */
  getState(step: number, state: Float32Array): void;
  forward(step: number): void;
  /** Overwrites `gradient` with that of the first `steps` steps. */
  backward(steps: number, gradient: Float32Array): void;
}

export interface Backend {
  /** What it runs on, for the user to read. */
  label: string;
  create(shape: NetworkShape): Network;
}
