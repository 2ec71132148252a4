import type { Network } from '../../nn/network';
import { ACTIONS } from '../../nn/spec';
import { weighted } from './inputs';
import type { Rollout } from './shard';

/** Writes the gradient of `-weight * log p(action) - entropy * H(p)` at one step's logits. */
export function writePolicyGradient(
  { logits, logitGradients }: Network,
  rollout: Rollout,
  step: number,
  weight: number,
  entropy: number,
): void {
  const { probabilities, actions } = rollout;
  const row = rollout.rowOf(step);
  const meanLogit = weighted(probabilities, ACTIONS * step, logits.data, row * logits.stride);
  for (let action = 0; action < ACTIONS; action++) {
    const p = probabilities[ACTIONS * step + action];
    const entropySlope = p * (meanLogit - logits.data[row * logits.stride + action]);
    logitGradients.data[row * logitGradients.stride + action] =
      (p - Number(action === actions[step])) * weight - entropy * entropySlope;
  }
}
