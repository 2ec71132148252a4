import type { TrainingPoint } from '../contract/events';
import { fixed, percent } from './format';

/** The readings that explain a bad run, in a line. Undefined for an agent that reports none. */
export function updateReadings({ reward, entropy, approxKl, clipFraction = 0, explainedVariance = 0 }: TrainingPoint) {
  if (approxKl === undefined) return undefined;
  return [
    `KL ${fixed(approxKl, 4)}`,
    `clipped ${percent(clipFraction, 1)}`,
    `explained variance ${fixed(explainedVariance, 2)}`,
    `entropy ${fixed(entropy ?? 0, 2)}`,
    `reward ${fixed(reward, 4)}`,
  ].join(', ');
}
