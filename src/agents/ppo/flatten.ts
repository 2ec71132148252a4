import type { Weights } from '../../contract/members';
import { layoutOf } from '../../nn/spec';
import type { NeuralDesign } from '../neural/policy';

/**
 * The same network with a policy head that prefers flat, whatever it sees. It can still be trained further.
 * On noise a policy gradient settles on a side, since leaving it costs a fee now and saves only a little each bar.
 */
export function flatten({ network }: NeuralDesign, weights: Weights): Weights {
  const flat = weights.slice();
  for (const { name, offset, rows, columns } of layoutOf(network).tensors) {
    if (name === 'logits/kernel') flat.fill(0, offset, offset + rows * columns);
    if (name === 'logits/bias') flat.set([0, 1, 0], offset);
  }
  return flat;
}
