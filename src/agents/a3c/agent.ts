import { neuralAgent } from '../neural/agent';
import { a3cUpdate } from './update';

/** The algorithm as published, with none of the default agent's regularisation. */
export const PLAIN_A3C = {
  critic: 'state',
  rollout: 200,
  learningRate: 0.001,
  sparsity: 0,
  weightDecay: 0,
  averaging: 0,
  caution: 0,
};

export const a3c = neuralAgent({
  name: 'a3c',
  label: 'A3C',
  stepsAccount: true,
  selectedBy: { key: 'critic', value: 'state' },
  presets: {
    a3c: {
      summary: 'Advantage actor-critic with an LSTM, as in the A3C paper, with a fee warm-up so that it keeps trading.',
      settings: { ...PLAIN_A3C, units: 64, gamma: 0.9, feeWarmup: 0.5 },
    },
  },
  values: 1,
  update: a3cUpdate,
});
