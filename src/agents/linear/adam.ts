// Adam, for a handful of weights that climb their gradient.
export const [MOMENTUM, SQUARES_DECAY, EPSILON] = [0.9, 0.99, 1e-12];

export type AdamState = Record<'theta' | 'momentum' | 'squares', Float64Array>;

/** @param update counts from 0 */
export function adam(
  { theta, momentum, squares }: AdamState,
  gradient: Float64Array,
  rate: number,
  update: number,
): void {
  const unbiased = Math.sqrt(1 - SQUARES_DECAY ** (update + 1)) / (1 - MOMENTUM ** (update + 1));
  for (let i = 0; i < theta.length; i++) {
    momentum[i] = MOMENTUM * momentum[i] + (1 - MOMENTUM) * gradient[i];
    squares[i] = SQUARES_DECAY * squares[i] + (1 - SQUARES_DECAY) * gradient[i] ** 2;
    theta[i] += (rate * unbiased * momentum[i]) / (Math.sqrt(squares[i]) + EPSILON);
  }
}
